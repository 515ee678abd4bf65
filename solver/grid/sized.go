package grid

import (
	"bytes"

	"github.com/boardmill/boardmill/internal/lines"
	"github.com/boardmill/boardmill/solver"
)

// size reads a size line.
func (r *reader) size(l *line) (rows, cols int64, ok bool) {
	values, n := r.numbers(l)
	if r.Shape == SizedSide {
		return values[0], values[0], n == 1
	}
	return values[0], values[1], r.Shape == SizedBoth && n == 2
}

// opensBoard reports whether l is a size line with a fitting row after it, and not itself
// a row of that width.
func (r *reader) opensBoard(l *line, width int) bool {
	_, cols, ok := r.size(l)
	if !ok {
		return false
	}
	// "10" and "3 4" are also rows of two cells, but not as the judge writes them.
	isRow := l.isRowOf(width)
	if isRow && (width == 1 || l.spaced() == r.Spaced) {
		return false
	}
	next := r.after(l)
	if int64(next.width()) != cols || !next.likeRow() {
		return false
	}
	return !isRow || next.spaced() == r.Spaced && cols > 1
}

// sizedItem reads an item of the shapes SizedSide and SizedBoth.
func (r *reader) sizedItem(first *line) solver.Item {
	r.cells = r.cells[:0]
	second := r.after(first)
	rows, cols, ok := r.size(first)
	if !ok {
		return r.unsizedItem(first, &second)
	}
	width := int(min(cols, int64(r.MaxSide)+1))
	hasRows := !second.end && !r.isWordy(&second) && !r.opensBoard(&second, width)
	if _, _, isSize := r.size(&second); isSize && !second.likeRow() && second.width() != width {
		hasRows = false
	}
	if !hasRows && r.Shape == SizedBoth && bytes.Equal(first.text, second.text) {
		return r.textItem(first)
	}
	fault := r.sideFault(rows, cols)
	if !hasRows && r.Shape == SizedSide {
		if !second.end && r.inPreamble(first) && r.opensBoard(&second, 0) {
			return r.countItem(first, rows)
		}
		if fault == nil || fault.Code != solver.TooLarge {
			fault = solver.Faultf(solver.StrayLine, "the number %d on its own; expected a size with rows after it", rows)
			return faulty(solver.Stray, first.next, fault)
		}
	}
	if fault != nil {
		return faulty(solver.Damaged, r.skipWreck(first.next, wreck{width: second.width()}), fault)
	}
	return r.sizedRows(first, int(rows), int(cols))
}

// unsizedItem reads what starts with a line that is no size.
func (r *reader) unsizedItem(first, second *line) solver.Item {
	rowsFollow := second.likeRow() && !r.isWordy(second) && !r.opensBoard(second, first.width())
	if values, n := r.numbers(first); n == 1 && !rowsFollow {
		if r.inPreamble(first) && !second.end {
			return r.countItem(first, values[0])
		}
		return r.textItem(first)
	}
	if r.isTitle(first) || !rowsFollow && (!first.likeRow() || r.isWordy(first)) {
		return r.textItem(first)
	}
	want := "a line with the size"
	if r.Shape == SizedBoth {
		want = "a line with the numbers of rows and columns"
	}
	fault := solver.Faultf(solver.BadSize, "the line %s; expected %s", lines.Quote(r.trim(first.text)), want)
	if !rowsFollow {
		return faulty(solver.Stray, first.next, fault)
	}
	return faulty(solver.Damaged, r.skipWreck(first.next, wreck{width: second.width()}), fault)
}

func (r *reader) sizedRows(size *line, rows, cols int) solver.Item {
	last, end, spelt := *size, size.next, anySpelling
	for row := range rows {
		l := r.significant(end, true)
		if l.end || r.opensBoard(&l, cols) {
			return faulty(solver.Damaged, end, shortFault(row, rows))
		}
		if row == rows-1 && l.width() > cols {
			l = r.withoutJoinedSize(l, cols)
		}
		if !l.isRowOf(cols) {
			if next := r.after(&l); r.isTitle(&l) && r.opensBoard(&next, cols) {
				return faulty(solver.Damaged, end, shortFault(row, rows))
			}
			fault := r.rowFault(&l, row+1, cols, l.text)
			if l.isRow() && l.cells < cols && l.next.at == len(r.text) && r.final && row < rows-1 {
				fault = shortFault(row, rows)
			}
			return faulty(solver.Damaged, r.skipWreck(l.next, wreck{rows: rows - row - 1, width: cols}), fault)
		}
		last, end, spelt = l, l.next, spelt&l.spellings
	}
	if extra, extraEnd := r.extraRows(&last, rows, cols); extra != 0 && extra != rows {
		return faulty(solver.Damaged, r.skipWreck(extraEnd, wreck{width: cols}), longFault(rows))
	}
	if spelt == 0 {
		return faulty(solver.Damaged, end, r.spellingFault(size.next, end, cols))
	}
	return r.whole(end, rows, cols)
}

// extraRows counts the rows that go on where a board should end, up to one more than it has.
// Exactly as many are another board, which has lost its size line.
func (r *reader) extraRows(last *line, rows, cols int) (int, place) {
	for extra, end := 0, last.next; ; extra++ {
		l := r.significant(end, false)
		if extra > rows || l.gap > last.gap || !l.isRowOf(cols) || l.words != last.words {
			return extra, end
		}
		if _, _, isSize := r.size(&l); isSize {
			return extra, end
		}
		end = l.next
	}
}

// withoutJoinedSize cuts a last row that runs straight into the size line of a joined file.
// It returns any other line as it is.
func (r *reader) withoutJoinedSize(l line, cols int) line {
	size, seen := 0, 0
	for ; seen < cols; size++ {
		switch r.table[l.text[size]].class {
		case symbol:
			seen++
		case junk, wide:
			return l
		}
		if size+1 == len(l.text) {
			return l
		}
	}
	joined := r.scan(place{l.start.at + size, l.start.line}, false)
	if l.text[size]-'0' > 9 || !r.opensBoard(&joined, 0) {
		return l
	}
	if next := r.after(&joined); next.width() == 1 && r.opensBoard(&next, 0) {
		return l // a cell too many, before the next board's size
	}
	l = r.firstCells(l, cols)
	l.junk = 0
	return l
}

func (r *reader) guessSized(l line) int {
	for ; !l.end; l = r.after(&l) {
		if _, cols, ok := r.size(&l); ok && cols > 2 && r.opensBoard(&l, 0) {
			return l.start.at
		}
	}
	return len(r.text)
}
