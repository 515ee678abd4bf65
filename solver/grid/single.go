package grid

import (
	"bytes"
	"math"

	"github.com/boardmill/boardmill/solver"
)

const probe = 4 << 10

// Parse implements [solver.Reader]. Since the text is one board, its size line is optional,
// its rows may also end with "/" or a written "\n", and a square board may be one flat line.
func (r *reader) Parse(text []byte) (solver.Board, *solver.Fault) {
	// Another puzzle's large board is refused by its start, without a pass over all of it.
	if len(text) > 16*probe {
		if _, fault := r.Parse(bytes.ToValidUTF8(text[:probe], nil)); fault != nil && fault.Code == solver.BadCell && text[probe-1] != '\\' {
			return solver.Board{}, fault
		}
	}
	if bytes.IndexByte(text, '\n') < 0 {
		for _, rowEnd := range []string{`\n`, "/"} {
			if bytes.Contains(text, []byte(rowEnd)) {
				text = bytes.ReplaceAll(text, []byte(rowEnd), []byte{'\n'})
			}
		}
	}
	r.begin(text, true)
	maxLine := r.maxLine
	r.maxLine = len(text) // it is in memory already
	defer func() { r.maxLine = maxLine }()

	l := r.significant(place{}, true)
	rows, cols, sized := r.size(&l)
	if second := r.after(&l); sized && !second.end && !r.isBareBoard(&l, rows, cols) {
		if fault := r.sideFault(rows, cols); fault != nil {
			return solver.Board{}, fault
		}
		r.cells = r.cells[:0]
		l = r.significant(l.next, true)
	} else {
		sized, cols = false, int64(l.width())
	}
	board, fault := r.allRows(l, int(cols))
	switch {
	case fault != nil:
	case !sized:
		fault = r.reshape(&board)
	case int64(board.Rows) != rows:
		fault = rowCountFault(board.Rows, int(rows))
	}
	return board, fault
}

// isBareBoard reports whether a first line that reads as a size is rather the first row.
func (r *reader) isBareBoard(first *line, rows, cols int64) bool {
	following := int64(0)
	l := r.after(first)
	width, words := l.width(), l.words
	for ; !l.end; l = r.after(&l) {
		following++
	}
	return first.isRowOf(width) && first.words == words && (following != rows || int64(width) != cols)
}

// allRows reads every line from l on as a row. The cells of l are in r.cells already.
func (r *reader) allRows(l line, cols int) (solver.Board, *solver.Fault) {
	if l.end {
		return solver.Board{}, solver.Faultf(solver.ShortBoard, "no cells; expected a board")
	}
	start, rows, spelt := l.start, 0, anySpelling
	for ; !l.end; l = r.significant(l.next, true) {
		if rows++; !l.isRowOf(cols) {
			if next := r.after(&l); rows == 1 && next.end {
				rows = 0
			}
			return solver.Board{}, r.rowFault(&l, rows, cols, r.text)
		}
		spelt &= l.spellings
	}
	if spelt == 0 {
		return solver.Board{}, r.spellingFault(start, l.start, cols)
	}
	return solver.Board{Rows: rows, Cols: cols, Cells: r.cells}, nil
}

// reshape gives a board without a size line the shape that its puzzle has.
func (r *reader) reshape(b *solver.Board) *solver.Fault {
	switch r.Shape {
	case Line:
		if b.Rows == r.Fold && b.Cols == r.Fold {
			b.Rows, b.Cols = 1, len(b.Cells)
		}
		if b.Rows > 1 {
			return rowCountFault(b.Rows, 1)
		}
	case Square, SizedSide:
		if side := int(math.Sqrt(float64(b.Cols))); b.Rows == 1 && side*side == b.Cols {
			b.Rows, b.Cols = side, side
		}
		if b.Rows != b.Cols {
			return rowCountFault(b.Rows, b.Cols)
		}
	}
	return r.sideFault(int64(b.Rows), int64(b.Cols))
}

func rowCountFault(rows, want int) *solver.Fault {
	fault := shortFault(rows, want)
	if rows > want {
		fault.Code = solver.LongBoard
	}
	return fault
}
