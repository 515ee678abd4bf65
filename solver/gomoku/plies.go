package gomoku

import (
	"cmp"
	"iter"

	"github.com/boardmill/boardmill/solver"
	"github.com/boardmill/boardmill/solver/internal/fives"
	"github.com/boardmill/boardmill/solver/internal/rules"
	"github.com/boardmill/boardmill/solver/internal/symmetry"
)

// positions yields the position before each move up to the game's end. A foul is such a move,
// but an illegal one, which lays no stone, is not.
func positions(b solver.Board) iter.Seq[solver.Position] {
	return func(yield func(solver.Position) bool) {
		g := rules.GameOf(b)
		v := new(rules.Position).Replay(&g)
		winner := cmp.Or(g.Recorded, v.Winner)
		if v.Ending != rules.Unfinished && winner != v.Winner { // the record or the rule is wrong, and nothing tells which
			winner = rules.NoResult
		}
		stones := make([]fives.Colour, g.Size*g.Size)
		symbols := solver.Board{Rows: g.Size, Cols: g.Size, Cells: make([]byte, len(stones))}
		p := solver.Position{Size: g.Size, Rule: rules.RuleNames[g.Rule], Cells: make([]int8, len(stones))}
		for i := range v.Played() {
			next := g.Steps.At(i)
			if !next.SetUp {
				var signs [3]int8 // by colour
				signs[next.Colour] = 1
				signs[next.Colour.Other()] = -1
				for at, stone := range stones {
					p.Cells[at] = signs[stone]
					symbols.Cells[at] = "O.X"[1+signs[stone]]
				}
				p.Canonical = symmetry.Square(p.Canonical[:0], symbols)
				p.ToMove = rules.ResultNames[next.Colour]
				p.Player = [...][]byte{fives.Black: g.Black, fives.White: g.White}[next.Colour]
				p.Next = solver.Point{Row: int(next.Row), Col: int(next.Col)}
				p.Pass = next.Point == rules.Pass
				p.Outcome = outcomeFor(next.Colour, winner)
				p.Milliseconds = g.Times.At(p.Ply)
				if !yield(p) {
					return
				}
				p.Ply++
			}
			if next.IsOn(g.Size) {
				stones[int(next.Row)*g.Size+int(next.Col)] = next.Colour
			}
		}
	}
}

func outcomeFor(c fives.Colour, winner rules.Result) int32 {
	switch winner {
	case rules.NoResult:
		return solver.NullInt32
	case rules.Draw:
		return 0
	case rules.Result(c):
		return 1
	default:
		return -1
	}
}
