package engine

import (
	"bytes"
	"slices"

	"github.com/boardmill/boardmill/solver"
	"github.com/boardmill/boardmill/solver/grid"
)

// A boardKeeper is a fast path that also keeps the boards. A fast path gives only results, so the
// cells are copied from the text that it has taken, which needs none of the general reader's decisions.
type boardKeeper struct {
	solver.CleanSolver
	rows   *Rows
	format *grid.Format
	// isForeign has 1 for each byte that is no symbol of the judge's.
	isForeign [256]byte
	// gaveUp tells that the fast path has taken text that is not the judge's own. It is then used no more.
	gaveUp bool
}

// keepingBoards returns a fast path that adds to the Boards of rows, or nil if the puzzle's boards are no grids.
func keepingBoards(fast solver.CleanSolver, rows *Rows) solver.CleanSolver {
	format, ok := rows.Puzzle.Format.(*grid.Format)
	if !ok {
		return nil
	}
	k := &boardKeeper{CleanSolver: fast, rows: rows, format: format}
	for c := range k.isForeign {
		k.isForeign[c] = 1
	}
	for _, symbol := range []byte(format.Symbols) {
		k.isForeign[symbol] = 0
	}
	return k
}

// SolveClean implements solver.CleanSolver.
func (k *boardKeeper) SolveClean(text []byte, limit int, line int64, out *solver.Batch) (int, int64) {
	if k.gaveUp {
		return 0, line
	}
	first := len(out.Lines)
	size, endLine := k.CleanSolver.SolveClean(text, limit, line, out)
	mostCells := size
	if k.format.Spaced {
		mostCells = size / 2 // a blank or a newline follows each cell
	}
	k.rows.reserveCells(mostCells)
	k.rows.Boards = slices.Grow(k.rows.Boards, len(out.Lines)-first)
	at := 0
	for row := first; row < len(out.Lines); row++ {
		next := endLine
		if row+1 < len(out.Lines) {
			next = out.Lines[row+1]
		}
		length := k.keep(text[at:size], int(next-line))
		if length == 0 {
			k.gaveUp = true
			truncateBatch(out, row)
			return at, line
		}
		at += length
		line = next
	}
	return size, endLine
}

// keep keeps the board that takes so many lines at the start of text, with any blank ones after it, and returns their bytes.
// It returns 0 if the board is not as the judge writes it, but for what ends its lines.
func (k *boardKeeper) keep(text []byte, height int) int {
	at := 0
	if k.format.Shape == grid.SizedSide || k.format.Shape == grid.SizedBoth {
		at = bytes.IndexByte(text, '\n') + 1
		height--
	}
	if height < 1 || k.format.Shape == grid.Line && height > 1 {
		return 0
	}
	start := len(k.rows.cells)
	cells := k.rows.cells[start:cap(k.rows.cells)]
	count := 0
	rows, width := 0, 0
	var foreign byte
	for i := range height {
		length := bytes.IndexByte(text[at:], '\n')
		if length < 0 {
			return 0
		}
		row := text[at : at+length]
		at += length + 1
		for len(row) > 0 && row[len(row)-1] <= ' ' {
			row = row[:len(row)-1]
		}
		if len(row) == 0 {
			continue
		}
		if i != rows || i > 0 && len(row) != width {
			return 0
		}
		rows++
		width = len(row)
		if k.format.Spaced {
			n, wrong := k.copySpaced(cells[count:], row)
			count += n
			foreign |= wrong
			continue
		}
		for _, cell := range row {
			foreign |= k.isForeign[cell]
		}
		count += copy(cells[count:], row)
	}
	if foreign != 0 || count == 0 {
		return 0
	}
	k.rows.cells = k.rows.cells[:start+count]
	k.rows.Boards = append(k.rows.Boards, solver.Board{Rows: rows, Cols: count / rows, Cells: cells[:count:count]})
	return at
}

// copySpaced copies the cells of a row that has a blank between each two. If it has anything else, wrong is not 0.
func (k *boardKeeper) copySpaced(cells, row []byte) (n int, wrong byte) {
	if len(row)%2 == 0 {
		return 0, 1
	}
	last := len(row) / 2
	for i := range cells[:last] {
		cell := row[2*i]
		cells[i] = cell
		wrong |= k.isForeign[cell] | (row[2*i+1] ^ ' ')
	}
	cells[last] = row[2*last]
	return last + 1, wrong | k.isForeign[cells[last]]
}

// keepBoard copies a board.
func (r *Rows) keepBoard(b solver.Board) {
	r.reserveCells(len(b.Cells))
	start := len(r.cells)
	r.cells = append(r.cells, b.Cells...)
	b.Cells = slices.Clip(r.cells[start:])
	r.Boards = append(r.Boards, b)
}

// reserveCells makes room for so many more cells. Boards that were kept before stay where they are.
func (r *Rows) reserveCells(n int) {
	const leastCells = 4 << 10 // spares small boards many small allocations
	if n > cap(r.cells)-len(r.cells) {
		r.cells = make([]byte, 0, max(n+n/8, min(2*cap(r.cells), keptCells), leastCells))
	}
}

// keptCells is the most memory for cells that Rows keep for their next use. It is above the largest chunk.
const keptCells = 4 * chunkSize
