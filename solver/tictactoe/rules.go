package tictactoe

import (
	"math/bits"

	"github.com/boardmill/boardmill/solver"
)

type rules struct{}

func (rules) Solve(b solver.Board, out *solver.Batch) { addRow(out, judge(marksOf(b.Cells))) }

// marksOf returns each side's marks, with bit i for cell i.
func marksOf(board []byte) (x, o uint) {
	for i, cell := range board {
		switch cell {
		case 'X':
			x |= 1 << i
		case 'O':
			o |= 1 << i
		}
	}
	return x, o
}

func hasLine(marks uint) bool {
	rows := marks & (marks >> 1) & (marks >> 2) & 0o111
	columns := marks & (marks >> 3) & (marks >> 6)
	return rows|columns != 0 || marks&0o421 == 0o421 || marks&0o124 == 0o124
}

func judge(x, o uint) verdict {
	v := verdict{x: uint8(bits.OnesCount(x)), o: uint8(bits.OnesCount(o))}
	xLine, oLine, xMovedLast := hasLine(x), hasLine(o), v.x == v.o+1
	switch {
	case v.x != v.o && !xMovedLast:
		v.reason = badCount
	case xLine && oLine:
		v.reason = bothWin
	case xLine && !xMovedLast, oLine && xMovedLast:
		v.reason = playedOn
	case xLine:
		v.reason = xWins
	case oLine:
		v.reason = oWins
	case v.x+v.o == cells:
		v.reason = draw
	default:
		v.reason = unfinished
	}
	if v.reason.valid() {
		v.valid = 1
	}
	return v
}
