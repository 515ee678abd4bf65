package grid

import (
	"github.com/boardmill/boardmill/solver"
)

// lineItem reads an item of the shape Line.
func (r *reader) lineItem(l *line) solver.Item {
	if l.isRow() && r.fitsSide(l.cells) {
		item := r.whole(l.next, 1, l.cells)
		item.Doubtful = l.spaced() && !r.Spaced && r.MinSide < r.MaxSide
		return item
	}
	values, n := r.numbers(l)
	if n == 1 && !l.likeRow() && (l.width() != r.MaxSide || r.inPreamble(l)) {
		return r.countItem(l, values[0])
	}
	if r.Fold != 0 && r.startsFolded(l) {
		item := r.rows(l, r.Fold)
		item.Board.Rows, item.Board.Cols, item.Doubtful = 1, r.Fold*r.Fold, false
		return item
	}
	if !r.isDamagedLine(l) {
		return r.textItem(l)
	}
	return faulty(solver.Damaged, l.next, r.lineFault(l))
}

func (r *reader) lineFault(l *line) *solver.Fault {
	if l.isRow() {
		return r.sideFault(1, int64(l.cells))
	}
	return r.rowFault(l, 0, l.width(), l.text)
}

// startsFolded reports whether l is the first row, sound or not, of a board written in rows.
func (r *reader) startsFolded(l *line) bool {
	if l.width() > 2*r.Fold || !l.likeRow() || r.isWordy(l) {
		return false
	}
	second := r.after(l)
	if !second.likeRow() || second.width() > 2*r.Fold {
		return false
	}
	third := r.after(&second)
	return l.width() == r.Fold || second.width() == r.Fold || third.width() == r.Fold
}

// isDamagedLine reports whether a line that is no board was meant to be one.
func (r *reader) isDamagedLine(l *line) bool {
	if l.likeRow() && !r.isWordy(l) || r.startsWithRow(l) {
		return true
	}
	p := r.proseOf(l)
	if r.MinSide == r.MaxSide {
		oneCellEach := l.words == 1 || l.words == l.width()
		plainTitle := p.allWord && p.hasLower && r.inPreamble(l)
		return oneCellEach && l.width() == r.MaxSide && !plainTitle
	}
	isWord := p.heading || p.allWord && l.width() > 3
	return !l.spaced() && (!isWord || l.cells > 1 && !p.hasLower) && (l.cells > 0 || !p.hasLower || !r.inPreamble(l))
}
