package all_test

import (
	"testing"

	"github.com/boardmill/boardmill/internal/puzzletest"
	"github.com/boardmill/boardmill/solver/all"
)

func TestDefaultKindsAreBalanced(t *testing.T) {
	const boards = 900
	for name, c := range map[string]struct {
		column   string
		outcomes int
	}{"omok": {"winner", 3}, "tictactoe": {"valid", 2}, "stones": {"winner", 2}, "coin": {"infinite", 2}} {
		p, err := all.Puzzles().Find(name)
		if err != nil {
			t.Fatal(err)
		}
		counts := map[string]int{}
		for _, b := range puzzletest.Generate(&p.Kinds[0], 1, 0, boards) {
			rows, _ := p.Solve(b, "")
			for i := range rows.Columns {
				if rows.Columns[i].Name == c.column {
					counts[string(rows.Columns[i].AppendText(nil, 0))]++
				}
			}
		}
		for _, n := range counts {
			if share := boards / c.outcomes; len(counts) != c.outcomes || n < share*8/10 || n > share*12/10 {
				t.Errorf("%s: %v", name, counts)
			}
		}
	}
}
