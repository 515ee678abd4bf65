package stones

import (
	"math"

	"github.com/boardmill/boardmill/solver"
)

// search finds the value from the moves alone: it is the simplest number above all
// that White can move to and below all that Black can.
type search map[position]int

type position struct{ white, black uint32 } // bit i is cell i

func (s search) Solve(b solver.Board, out *solver.Batch) {
	var start position
	for i, cell := range b.Cells {
		switch cell {
		case 'W':
			start.white |= 1 << i
		case 'B':
			start.black |= 1 << i
		}
	}
	clear(s)
	addCounted(out, b.Cells, int64(s.value(start)))
}

func (s search) value(p position) int {
	if known, ok := s[p]; ok {
		return known
	}
	canMove := ^(p.white | p.black) << 1
	low, high := math.MinInt32, math.MaxInt32
	for stones := p.white & canMove; stones != 0; stones &= stones - 1 {
		stone := stones & -stones
		low = max(low, s.value(position{p.white ^ stone ^ stone>>1, p.black}))
	}
	for stones := p.black & canMove; stones != 0; stones &= stones - 1 {
		stone := stones & -stones
		high = min(high, s.value(position{p.white, p.black ^ stone ^ stone>>1}))
	}
	s[p] = min(max(0, low+1), high-1)
	return s[p]
}
