package coin

import (
	"fmt"

	"github.com/boardmill/boardmill/solver"
	"github.com/boardmill/boardmill/solver/internal/group"
	"github.com/boardmill/boardmill/solver/internal/symmetry"
)

// levelShapes gives each level's sides, and the jumps of its games that end.
var levelShapes = []struct{ leastSide, mostSide, leastJumps, mostJumps int }{
	{4, 5, 2, 6}, {6, 7, 5, 10}, {8, 10, 9, 16}, {11, 14, 14, 24}, {15, 18, 22, 36},
}

func levels() *solver.Levels {
	l := &solver.Levels{Group: levelGroup, Key: appendReachable}
	for _, s := range levelShapes {
		l.Summaries = append(l.Summaries,
			fmt.Sprintf("sides of %d to %d; %d to %d jumps, or a loop", s.leastSide, s.mostSide, s.leastJumps, s.mostJumps))
	}
	return l
}

// levelGroup grows a board with a long game, and swaps cells of it until it has met four answers.
func levelGroup(r *solver.Rand, level int) []solver.Board {
	shape := levelShapes[level-1]
	var d draft
	d.Reset(r.Between(shape.leastSide, shape.mostSide), r.Between(shape.leastSide, shape.mostSide), hole)
	if !d.grow(r, r.Between((shape.leastJumps+shape.mostJumps)/2, shape.mostJumps)) {
		return nil
	}
	// The cells out of reach are filled too, so that they do not give the route away.
	reached := d.reach.of(d.Board)
	grown := d.Clone()
	for i := range grown.Cells {
		grown.Cells[i] = d.anyCell(r)
	}
	for _, at := range reached {
		grown.Cells[at] = d.Cells[at]
	}
	const size, tries = 4, 200
	return group.Gather(&d.Board, size, tries, func() (int, bool) {
		copy(d.Cells, grown.Cells)
		i, j := reached[r.Below(len(reached))], r.Below(len(d.Cells))
		d.Cells[i], d.Cells[j] = d.Cells[j], d.Cells[i]
		jumps := d.jumps()
		return jumps, jumps == endless || shape.leastJumps <= jumps && jumps <= shape.mostJumps
	})
}

// A draft is a board that is being changed, with the means to solve it.
type draft struct {
	solver.Board
	search search
	reach  reach
}

func (d *draft) anyCell(r *solver.Rand) byte {
	const holePercent = 35 // with fewer holes, a long game nearly always meets a loop
	if r.Percent(holePercent) {
		return hole
	}
	return byte('0' + r.Between(1, min(maxJump, max(d.Rows, d.Cols)-1)))
}

func (d *draft) jumps() int {
	_, moves := d.search.solve(d.Board)
	return int(moves)
}

// grow starts from a board of holes. It changes cells within the coin's reach, and keeps each change that neither shortens the game
// nor makes a loop. It reports whether the game has come to that many jumps.
func (d *draft) grow(r *solver.Rand, wanted int) bool {
	const triesPerJump = 30
	jumps := 0
	reached := d.reach.of(d.Board)
	for tries := triesPerJump * wanted; tries > 0 && jumps < wanted; tries-- {
		// The cells that are reached last are the likeliest to lengthen the game.
		at := reached[max(r.Below(len(reached)), r.Below(len(reached)))]
		old := d.Cells[at]
		d.Cells[at] = d.anyCell(r)
		if d.Cells[at] == old {
			continue
		}
		if now := d.jumps(); now >= jumps && now <= wanted {
			jumps = now
			reached = d.reach.of(d.Board)
		} else {
			d.Cells[at] = old
		}
	}
	return jumps == wanted
}

// A reach is the memory of a breadth-first search.
type reach struct {
	seen  []bool
	cells []int
}

// of returns the cells that the coin can come to, holes included, the nearest first. They are valid until the next call.
func (s *reach) of(b solver.Board) []int {
	if len(s.seen) != len(b.Cells) {
		s.seen = make([]bool, len(b.Cells))
		s.cells = make([]int, len(b.Cells))
	}
	seen := s.seen
	clear(seen)
	seen[0] = true
	reached := append(s.cells[:0], 0)
	for i := 0; i < len(reached); i++ {
		from := reached[i]
		if b.Cells[from] == hole {
			continue
		}
		jump := int(b.Cells[from] - '0')
		fromRow, fromCol := from/b.Cols, from%b.Cols
		for _, direction := range directions {
			row, col := fromRow+jump*direction.row, fromCol+jump*direction.col
			to := row*b.Cols + col
			if uint(row) < uint(b.Rows) && uint(col) < uint(b.Cols) && !seen[to] {
				seen[to] = true
				reached = append(reached, to)
			}
		}
	}
	return reached
}

// appendReachable appends the canonical form of a board with holes wherever the coin cannot come.
func appendReachable(dst []byte, b solver.Board) []byte {
	var part solver.Board
	part.Reset(b.Rows, b.Cols, hole)
	for _, at := range new(reach).of(b) {
		part.Cells[at] = b.Cells[at]
	}
	return symmetry.Transposed(dst, part)
}
