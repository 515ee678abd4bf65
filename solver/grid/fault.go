package grid

import (
	"fmt"

	"github.com/boardmill/boardmill/internal/lines"
	"github.com/boardmill/boardmill/solver"
)

func (r *reader) countSpelt(text []byte, spelling int) int {
	count := 0
	for _, c := range text {
		count += int(r.table[c].spellings >> spelling & 1)
	}
	return count
}

// likeliestSpelling returns the spelling that most of text's symbols belong to, and their number.
func (r *reader) likeliestSpelling(text []byte) (best, count int) {
	for spelling := range 1 + len(r.Spellings) {
		if n := r.countSpelt(text, spelling); n > count {
			best, count = spelling, n
		}
	}
	return best, count
}

// rowFault says what is wrong with a row (counted from 1, or 0 in a board of one line) that
// should have width cells, spelt as most of the board's text is. It returns nil if nothing is.
func (r *reader) rowFault(l *line, row, width int, board []byte) *solver.Fault {
	where, name := "", "a line"
	if row > 0 {
		where, name = fmt.Sprintf("row %d, ", row), fmt.Sprintf("row %d", row)
	}
	spelling, _ := r.likeliestSpelling(board)
	column, delimiters := 0, 0
	for i := 0; i < len(l.text); {
		class, size := r.table.at(l.text[i:])
		switch class {
		case delimiter:
			delimiters++
		case symbol, junk:
			column++
			if delimiters > 1 && column > 1 {
				return solver.Faultf(solver.BadCell, "nothing in %scolumn %d; expected %s", where, column, r.listed(spelling))
			}
			if delimiters = 0; r.table[l.text[i]].spellings>>spelling&1 == 0 {
				return solver.Faultf(solver.BadCell, "%s in %scolumn %d; expected %s", lines.Quote(l.text[i:i+size]), where, column, r.listed(spelling))
			}
		}
		i += size
	}
	if column != width {
		return solver.Faultf(solver.BadRow, "%s of %s; expected %d", name, counted(column, "cell"), width)
	}
	return nil
}

// spellingFault finds the cell that is spelt unlike the others, in rows that are sound one by one.
func (r *reader) spellingFault(from, to place, width int) *solver.Fault {
	l := r.significant(from, false)
	for row := 1; !l.end && l.start.at < to.at; row++ {
		if fault := r.rowFault(&l, row, width, r.text[from.at:to.at]); fault != nil {
			return fault
		}
		l = r.after(&l)
	}
	return solver.Faultf(solver.BadCell, "cells in several spellings; expected %s", r.listed(0))
}

// sideFault returns the fault of a size outside the limits, or nil.
func (r *reader) sideFault(rows, cols int64) *solver.Fault {
	if r.Shape == Line {
		rows = cols
	}
	tooLarge := max(rows, cols) > int64(r.MaxSide)
	if !tooLarge && min(rows, cols) >= int64(r.MinSide) {
		return nil
	}
	size := fmt.Sprintf("a size of %d×%d", rows, cols)
	if r.Shape == Line {
		size = "a line of " + counted(int(cols), "cell")
	}
	switch {
	case r.MinSide == r.MaxSide:
		return solver.Faultf(solver.BadRow, "%s; expected %d", size, r.MinSide)
	case tooLarge:
		return solver.Faultf(solver.TooLarge, "%s; expected at most %d", size, r.MaxSide)
	default:
		return solver.Faultf(solver.TooSmall, "%s; expected at least %d", size, r.MinSide)
	}
}

func (r *reader) fitsSide(n int) bool { return r.MinSide <= n && n <= r.MaxSide }

func shortFault(rows, want int) *solver.Fault {
	return solver.Faultf(solver.ShortBoard, "a board of %s; expected %d", counted(rows, "row"), want)
}

func longFault(want int) *solver.Fault {
	return solver.Faultf(solver.LongBoard, "a board of more than %s; expected %d", counted(want, "row"), want)
}

func counted(n int, noun string) string {
	if n == 1 {
		return "1 " + noun
	}
	return fmt.Sprintf("%d %ss", n, noun)
}
