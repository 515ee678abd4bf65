package forced

import (
	"testing"

	"github.com/boardmill/boardmill/solver"
	"github.com/boardmill/boardmill/solver/internal/fives"
	"github.com/boardmill/boardmill/solver/internal/rules"
)

// crowded returns a search with stones near the centre of a board, and no five.
func crowded(r *solver.Rand, rule rules.Rule, pruned bool) *search {
	s := newSearch(rules.DefaultSize, rule, pruned)
	for i := range r.Between(20, 50) {
		at, c := rules.Point{Row: int8(r.Between(2, 12)), Col: int8(r.Between(2, 12))}, fives.Black+fives.Colour(i&1)
		if s.IsFree(at) {
			if s.put(at, c); len(s.winsNear(nil, at, c)) > 0 {
				s.take(at)
			}
		}
	}
	return s
}

// A full search cannot reach the long wins of large boards, where most is pruned.
func TestNeitherPruningNorASmallBudgetChangesAWin(t *testing.T) {
	positions := 2000
	if testing.Short() {
		positions = 200
	}
	var longWins, givenUp int
	for i := range positions {
		rule, attacker := rules.Rule(i%4), fives.Black+fives.Colour(i/4%2)
		var r solver.Rand
		r.Seed(1, int64(i))
		same := r
		plain, pruned := crowded(&r, rule, false), crowded(&same, rule, true)
		want, _ := plain.find(attacker, DefaultDepth)
		if want.In > 4 {
			longWins++
		}
		// Each try finds the table as the one that gave up has left it.
		var got Win
		for pruned.budget = 10; !got.Searched; pruned.budget *= 4 {
			if got, _ = pruned.find(attacker, DefaultDepth); !got.Searched {
				givenUp++
			}
		}
		if want.Searched && (got.In != want.In || string(got.Line) != string(want.Line)) {
			t.Fatalf("position %d: got %+v, want %+v", i, got, want)
		}
		searches.Put(plain)
		searches.Put(pruned)
	}
	if longWins < positions/200 || givenUp < positions/50 {
		t.Errorf("only %d long wins and %d searches given up", longWins, givenUp)
	}
}
