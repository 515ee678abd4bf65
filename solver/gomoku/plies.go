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
		views := [...]view{fives.Black: newView(g.Size), fives.White: newView(g.Size)}
		p := solver.Position{Size: g.Size, Rule: rules.RuleNames[g.Rule]}
		for i := range v.Played() {
			next := g.Steps.At(i)
			if !next.SetUp {
				p.Cells = views[next.Colour].cells
				p.Canonical = views[next.Colour].images.AppendForm(p.Canonical[:0])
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
				sign := [...]int8{fives.Black: 1, fives.White: -1}[next.Colour]
				views[fives.Black].set(next.Point, g.Size, sign)
				views[fives.White].set(next.Point, g.Size, -sign)
			}
		}
	}
}

// A view is the board as one side sees it: 1 or X for its own stones, and -1 or O for the other's.
type view struct {
	cells  []int8
	images symmetry.Images
}

func newView(size int) view { return view{make([]int8, size*size), symmetry.NewImages(size, '.')} }

func (v *view) set(at rules.Point, size int, sign int8) {
	v.cells[int(at.Row)*size+int(at.Col)] = sign
	v.images.Set(int(at.Row), int(at.Col), "O.X"[1+sign])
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
