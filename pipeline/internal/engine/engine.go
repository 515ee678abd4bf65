// Package engine turns files into solved rows: in parallel, in bounded memory, and in input order.
//
// Small files are solved whole, several to a task. A large text is cut into chunks. Where a board
// starts depends on all that came before, so a worker guesses its chunk's first boundary and solves
// from there. A short step in input order then checks the guess against the end of the chunk before,
// reads again whatever the guess missed, and gives out line and record numbers.
package engine

import (
	"context"
	"iter"
	"sync"

	"github.com/boardmill/boardmill/internal/pool"
	"github.com/boardmill/boardmill/pipeline/internal/detect"
	"github.com/boardmill/boardmill/pipeline/internal/input"
	"github.com/boardmill/boardmill/solver"
)

// Config is how a run reads and solves.
type Config struct {
	detect.Settings
	// Variant is used for the puzzles that have it; the others use their default.
	Variant    string
	KeepBoards bool
	// Strict ends the run, with the Reject as its error, once the rows before the first reject are committed.
	Strict  bool
	Workers int
	// ChunkSize replaces the usual size, so that tests can put a boundary anywhere.
	ChunkSize int64
}

// A Consumer takes a run's rows. It is called from several goroutines at once, in any order,
// and does there whatever it can. The functions that it returns, which may be nil, are called one
// at a time and in input order. The rows are valid until then.
type Consumer func(*Rows) (commit func() error, err error)

// A Span is a file, or a stretch of one.
type Span struct {
	File input.File
	// From is where to start: nil for the start, or a Cursor at which an earlier span ended.
	// With Continues, it is where the span before, of the same file, ends.
	From      *Cursor
	Continues bool
	// To, if not 0, ends the span before the first item that starts at or after it. A file that
	// can only be read in order is read to its end by its first span, which leaves the others empty.
	To int64
	// Done, if not nil, is called in input order, after all commits of the span and before any later one.
	Done func(end Cursor) error
}

// Whole returns a span for each file.
func Whole(files []input.File) []Span {
	spans := make([]Span, len(files))
	for i, f := range files {
		spans[i].File = f
	}
	return spans
}

// An Engine runs spans. It may be used for several runs, one after another.
type Engine struct {
	config   Config
	detector detect.Detector
	variants map[*solver.Puzzle]*solver.Variant
	store    rowStore
}

// New returns an Engine.
func New(config Config) *Engine {
	e := &Engine{config: config, detector: detect.Detector{Settings: config.Settings}, variants: map[*solver.Puzzle]*solver.Variant{}}
	if config.ChunkSize == 0 {
		e.config.ChunkSize = chunkSize
	}
	e.store.free = map[*solver.Puzzle][]*Rows{}
	for _, p := range config.Puzzles {
		v, err := p.Variant(config.Variant)
		if err != nil {
			v = &p.Variants[0]
		}
		e.variants[p] = v
	}
	return e
}

// Variant returns the variant that solves a puzzle.
func (e *Engine) Variant(p *solver.Puzzle) *solver.Variant { return e.variants[p] }

// Run solves the spans and hands their rows to consume.
func (e *Engine) Run(ctx context.Context, spans []Span, consume Consumer) error {
	r := &run{Engine: e, consume: consume, open: map[*func()]bool{}}
	defer r.closeAll()
	return r.spans(ctx, spans)
}

type task = pool.Task[worker]

type run struct {
	*Engine
	consume Consumer
	output  int64 // rows and rejects that are committed

	mu   sync.Mutex
	open map[*func()]bool
}

func (r *run) spans(ctx context.Context, spans []Span) error {
	return pool.Run(ctx, r.config.Workers, func(ctx context.Context) iter.Seq2[task, error] {
		return func(yield func(task, error) bool) {
			p := &planner{run: r, ctx: ctx, yield: yield}
			if err := p.plan(spans); err != nil && !p.stopped {
				yield(task{}, err)
			}
		}
	})
}

// hold returns a function that calls release. If the run fails before that, the run calls it.
func (r *run) hold(release func()) func() {
	r.mu.Lock()
	defer r.mu.Unlock()
	r.open[&release] = true
	return func() {
		r.mu.Lock()
		delete(r.open, &release)
		r.mu.Unlock()
		release()
	}
}

func (r *run) closeAll() {
	for release := range r.open {
		(*release)()
	}
}

// A result is the rows of one task, on their way out.
type result struct {
	*run
	ctx   context.Context
	parts []*Rows
}

func (r *result) encode(*worker) (err error) {
	for _, rows := range r.parts {
		if rows.isEmpty() {
			continue
		}
		if r.config.Strict && len(rows.Rejects) > 0 {
			rows.stopAtReject()
		}
		rows.fill()
		if rows.commit, err = r.consume(rows); err != nil {
			return err
		}
	}
	return nil
}

func (r *result) commit() (err error) {
	for _, rows := range r.parts {
		if rows.deferred != nil {
			// All that comes before it is committed, so it can have a pool of its own.
			err = r.spans(r.ctx, []Span{{File: *rows.deferred, To: inChunks}})
		} else if rows.commit != nil {
			err = rows.commit()
		}
		if err != nil {
			return err
		}
		if r.config.Strict && len(rows.Rejects) > 0 {
			return rows.Rejects[0]
		}
		r.output += int64(rows.Len() + len(rows.Rejects))
		r.recycle(rows)
	}
	return nil
}

// rowsFor returns the Rows to which a puzzle's boards are added next. For nil any will do.
func (r *result) rowsFor(p *solver.Puzzle) *Rows {
	if last := len(r.parts) - 1; last >= 0 && r.parts[last].deferred == nil && (p == nil || r.parts[last].Puzzle == p) {
		return r.parts[last]
	}
	r.parts = append(r.parts, r.newRows(p))
	return r.parts[len(r.parts)-1]
}
