package grid

import (
	"github.com/boardmill/boardmill/solver"
)

// Boards without a size line may follow each other with nothing between them. So an odd line
// must be given the right number of rows, or every later board is read shifted.

const (
	mostCountDigits = 12
	// boardsAhead is how far the reader counts rows to place an odd line.
	boardsAhead = 256
)

// squareItem reads an item of the shape Square.
func (r *reader) squareItem(first *line) solver.Item {
	second := r.after(first)
	if boards, ok := r.count(first, &second); ok {
		return r.countItem(first, boards)
	}
	side := first.width()
	if !first.isRow() || second.width() != side {
		if r.isWordy(first) && (first.words != second.width() || r.proseOf(first).heading) {
			return r.textItem(first)
		}
		third := r.after(&second)
		switch {
		case first.isRow() && third.likeRow() && second.width()+third.width() == side && r.isRowAfter(&third, side):
			// The second row is broken in two.
		case second.likeRow() && third.width() == second.width() && r.fitsSide(second.width()):
			side = second.width()
			if !r.isFirstRow(first, &second, &third) {
				return r.textItem(first)
			}
		case first.likeRow() && second.likeRow() && third.likeRow() && side+second.width() == third.width():
			side = third.width() // the first row is broken in two
		case !first.likeRow() || side < r.MinSide:
			return r.textItem(first)
		}
	}
	var item solver.Item
	if r.fitsSide(side) {
		item = r.rows(first, side)
	} else {
		end := r.skipWreck(first.next, wreck{rows: side - 1, width: side})
		item = faulty(solver.Damaged, end, r.sideFault(int64(side), int64(side)))
	}
	if item.Size == second.next.at && second.width() == side && r.fitsSide(2*side) && r.isRowAfter(&second, 2*side) {
		return r.rows(first, 2*side) // the first row is broken in the middle
	}
	return item
}

func (r *reader) isRowAfter(l *line, side int) bool {
	next := r.after(l)
	return next.isRowOf(side)
}

// count reads a count line. Digits are a first row instead if the next line has their width.
func (r *reader) count(l, next *line) (int64, bool) {
	values, n := r.numbers(l)
	isRow := l.likeRow() && l.width() >= r.MinSide && next.width() == l.width()
	return values[0], n == 1 && l.width() <= mostCountDigits && !isRow
}

// isFirstRow reports whether an odd line belongs to the board whose rows follow it.
func (r *reader) isFirstRow(odd, second, third *line) bool {
	side := second.width()
	if odd.likeRow() && odd.width() == side {
		return true
	}
	if second.gap > third.gap {
		return false
	}
	if rows, known := r.rowsFrom(*second, side, third.gap); known {
		return rows%side != 0 && (rows%side == side-1 || odd.likeRow())
	}
	return odd.likeRow() || odd.width() == side
}

// rowsFrom counts the rows from l up to a gap wider than usual or a line that is no such row.
// If there are too many to count, known is false.
func (r *reader) rowsFrom(l line, side, usualGap int) (rows int, known bool) {
	for ; rows < boardsAhead*side; rows++ {
		if l.width() != side || !l.likeRow() || l.gap > usualGap {
			return rows, true
		}
		l = r.after(&l)
	}
	return rows, false
}

// rows reads a board of side×side cells. The cells of its first line are in r.cells already.
func (r *reader) rows(first *line, side int) solver.Item {
	var fault *solver.Fault
	l, end, rows, usualGap, spelt := *first, first.start, 0, 0, anySpelling
	for ; rows < side; l = r.significant(end, true) {
		if l.end || l.gap > usualGap && r.gapEndsBoard(l, side, side-rows) {
			return r.short(end, rows, side, fault, !l.end)
		}
		if rows == 1 || l.gap < usualGap {
			usualGap = l.gap
		}
		if rows == side-1 && l.isRowOf(2*side) && r.Shape == Square {
			l = r.firstCells(l, side) // the file had no final newline, and another was joined to it
		}
		worth := 1
		if !l.isRowOf(side) {
			var ours bool
			if worth, ours = r.placeOddLine(&l, side, side-rows, usualGap); !ours {
				return r.short(end, rows, side, fault, false)
			}
			if fault == nil {
				fault = r.rowFault(&l, rows+1, side, r.text[:l.next.at])
			}
		}
		spelt &= l.spellings
		if end, rows = l.next, rows+worth; rows >= side {
			break
		}
	}
	if fault == nil && spelt == 0 {
		fault = r.spellingFault(first.start, end, side)
	}
	if fault != nil {
		return faulty(solver.Damaged, end, fault)
	}
	next := r.significant(end, false)
	abuts := next.likeRow() && next.gap <= usualGap
	if abuts && r.isRowTooMany(&next, side, usualGap) {
		return faulty(solver.Damaged, next.next, longFault(side))
	}
	item := r.whole(end, side, side)
	// Drawn boards have space between them; these may be one-line boards of another puzzle.
	item.Doubtful = abuts && spelt&1 == 0
	return item
}

// isRowTooMany reports whether a line right after a board is a row with a separator after it.
func (r *reader) isRowTooMany(l *line, side, usualGap int) bool {
	if !l.isRowOf(side) {
		return false
	}
	next := r.after(l)
	if next.likeRow() && next.width() == side {
		return next.gap > usualGap && r.gapEndsBoard(next, side, side-1)
	}
	return r.isWordy(&next) && r.proseOf(&next).heading
}

// firstCells cuts a line, whose cells are the last in r.cells, after n of them.
func (r *reader) firstCells(l line, n int) line {
	r.cells = r.cells[:len(r.cells)-l.cells+n]
	size := 0
	for seen := 0; seen < n; size++ {
		if r.table[l.text[size]].class == symbol {
			seen++
		}
	}
	l.text, l.cells, l.next = l.text[:size], n, place{l.start.at + size, l.start.line}
	return l
}

// short returns the item of a board that ends early.
func (r *reader) short(end place, rows, side int, fault *solver.Fault, atGap bool) solver.Item {
	if fault == nil || !atGap && fault.Code == solver.BadRow {
		fault = shortFault(rows, side)
		if !atGap {
			fault.Message += " (where boards have no separators, a row may be missing further up, and earlier boards may be shifted)"
		}
	}
	return faulty(solver.Damaged, end, fault)
}

// gapEndsBoard reports whether the gap before l separates two boards, though the first still
// needs rows. Blank lines may stand anywhere, so it takes evidence: the rows up to the end do not
// add up otherwise, or the gaps that follow cut the rows into whole boards.
func (r *reader) gapEndsBoard(l line, side, need int) bool {
	const runsAhead, wholeRunsWanted = 8, 6
	gap := l.gap
	total, run, firstRun, runs, wholeRuns := 0, 0, 0, 0, 0
	for l.likeRow() && l.width() == side {
		total, run = total+1, run+1
		l = r.after(&l)
		if run > 2*side {
			return false
		}
		if l.gap < gap && l.likeRow() && l.width() == side {
			continue
		}
		if runs++; runs == 1 {
			firstRun = run
		}
		if run == side {
			wholeRuns++
		}
		if firstRun <= need {
			return false
		}
		if run = 0; runs == runsAhead {
			return wholeRuns >= wholeRunsWanted
		}
	}
	if l.likeRow() {
		if next := r.after(&l); next.width() != l.width() {
			return firstRun == side || wholeRuns > 0 // a damaged row spoils the sum
		}
	}
	return total > 0 && total%side != need%side
}

// placeOddLine tells how many of a board's rows a line stands for, or that it is not the board's.
// It joins to l the other half of a row that was broken in two.
func (r *reader) placeOddLine(l *line, side, need, usualGap int) (rows int, ours bool) {
	next := r.after(l)
	_, isClosing := r.closing(l)
	switch {
	case l.likeRow() && l.width() == side && !isClosing:
		return 1, true
	case l.likeRow() && next.likeRow() && l.width()+next.width() == side && l.spaced() == next.spaced():
		l.next = next.next
		return 1, true
	case l.likeRow() && l.width() == 2*side && need > 1 && next.width() != l.width():
		return 2, true
	case need == side:
		return 1, true
	case isClosing, l.isRow() && r.fitsSide(l.cells) && (r.Shape == Line || next.isRowOf(l.cells)):
		return 0, false
	}
	_, isCount := r.count(l, &next)
	opens := r.isTitle(l) || isCount && next.likeRow() && (!l.isRow() || need > 1)
	following, known := r.rowsFrom(next, side, usualGap)
	switch following %= side; {
	case known && following == need:
		return 0, true
	case known && following == need-1 && (need > 1 || !opens):
		return 1, true
	case known && following == 0:
		return 0, false
	}
	return 1, !opens || l.isRow()
}

// guessSquare looks for a line that follows a separator or changes the width.
func (r *reader) guessSquare(l line) int {
	for range 2*max(r.Fold, min(l.width(), r.MaxSide)) + 2 {
		next := r.after(&l)
		if next.end {
			break
		}
		if beyond := r.after(&next); next.width() != l.width() || next.gap > beyond.gap {
			return next.start.at
		}
		l = next
	}
	return -1
}
