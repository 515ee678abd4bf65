package rules

import (
	"testing"

	"github.com/boardmill/boardmill/solver"
	"github.com/boardmill/boardmill/solver/internal/fives"
)

// Each game is judged at every length, so that every way to end is once its last step, and once lies before.
func TestJudgeEqualsReplay(t *testing.T) {
	var r solver.Rand
	var judging, replaying Position
	endings := map[Ending]int{}
	for game := range 2000 {
		g := Game{Size: []int{MinSize, 6, 7, 9, MaxSize}[r.Below(5)], Rule: []Rule{Freestyle, Standard, Caro, Renju}[r.Below(4)]}
		side := min(g.Size, 9) // stones lie close, in the corner of the highest bits
		taken := map[Point]bool{}
		for len(taken) < side*side {
			next := Step{Point: Point{int8(g.Size - 1 - r.Below(side)), int8(g.Size - 1 - r.Below(side))}, Colour: fives.Black + fives.Colour(g.Steps.Len()%2)}
			switch odd := r.Below(400); {
			case odd == 0:
				next.Point = Pass
			case odd == 1:
				next.Col = int8(g.Size)
			case odd == 2:
				next.SetUp, next.Colour = true, fives.Colour(r.Below(3))
			case odd > 3 && taken[next.Point]:
				continue
			default:
				taken[next.Point] = true
			}
			g.Steps = g.Steps.With(next)
			got, want := judging.Judge(&g), replaying.Replay(&g)
			if got != want {
				t.Fatalf("game %d, %s on %d: %+v, want %+v", game, AppendMoveList(nil, g.Steps, g.Size), g.Size, got, want)
			}
			endings[want.Ending]++
		}
	}
	if len(endings) != len(EndingNames) {
		t.Errorf("the games end in %v, want every ending", endings)
	}
}
