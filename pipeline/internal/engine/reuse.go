package engine

import (
	"math/bits"
	"sync"

	"github.com/boardmill/boardmill/solver"
)

// spareRows holds Rows for reuse, so that clean input allocates nothing once the run is under way.
type spareRows struct {
	mu       sync.Mutex
	byPuzzle map[*solver.Puzzle][]*Rows
}

// newRows returns empty Rows of a puzzle, which is nil for rejects and skipped files alone.
func (e *Engine) newRows(p *solver.Puzzle) *Rows {
	e.spare.mu.Lock()
	defer e.spare.mu.Unlock()
	if spare := e.spare.byPuzzle[p]; len(spare) > 0 {
		e.spare.byPuzzle[p] = spare[:len(spare)-1]
		return spare[len(spare)-1]
	}
	if p == nil {
		return &Rows{Batch: new(solver.Batch)}
	}
	keep := e.config.Columns.Keep
	return &Rows{
		Puzzle:  p,
		Variant: e.variants[p],
		Batch:   solver.NewBatch(p.Columns),
		Kept:    solver.NewBatch(KeptColumns(keep)).Columns,
		found:   make([]bool, len(keep)),
	}
}

// freeRows empties rows and keeps their memory for newRows.
func (e *Engine) freeRows(r *Rows) {
	r.Batch.Reset()
	for i := range r.Kept {
		r.Kept[i].Reset()
	}
	clear(r.Boards)
	clear(r.found)
	if cap(r.cells) > keptCells { // the memory of a huge board is not kept
		r.cells, r.text = nil, solver.Vector{}
	}
	*r = Rows{
		Puzzle: r.Puzzle, Variant: r.Variant, Batch: r.Batch, Kept: r.Kept, found: r.found, text: r.text,
		original: r.original.emptied(),
		Sources:  r.Sources[:0], records: r.records[:0], Boards: r.Boards[:0], cells: r.cells[:0], segments: r.segments[:0],
	}

	e.spare.mu.Lock()
	defer e.spare.mu.Unlock()
	e.spare.byPuzzle[r.Puzzle] = append(e.spare.byPuzzle[r.Puzzle], r)
}

// minBytes is the least capacity that growBytes gives. It is small, since over a thousand tiny files may be in flight.
const minBytes = 512

// spareBytes[n] holds slices with a capacity of 1<<n. Fresh memory for each small file
// would cost about as much as solving it.
var spareBytes [bits.UintSize]sync.Pool

// growBytes moves the content of old to a slice with at least that capacity.
func growBytes(old []byte, capacity int) []byte {
	class := bits.Len(uint(max(capacity, minBytes) - 1))
	var grown []byte
	if spare, ok := spareBytes[class].Get().(*[]byte); ok {
		grown = *spare
	} else {
		grown = make([]byte, 1<<class)
	}
	grown = append(grown[:0], old...)
	freeBytes(old)
	return grown
}

// freeBytes takes back a slice that growBytes gave, or nil.
func freeBytes(b []byte) {
	if cap(b) > 0 && cap(b) <= maxKeptWindow {
		spareBytes[bits.Len(uint(cap(b)-1))].Put(&b)
	}
}
