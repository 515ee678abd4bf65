package omok

import (
	"testing"

	"github.com/boardmill/boardmill/internal/puzzletest"
	"github.com/boardmill/boardmill/solver"
	"github.com/boardmill/boardmill/solver/internal/fives"
)

// A run is stones from a point, counted from 1.
type run struct {
	row, col  int
	direction fives.Direction
	length    int
	cell      byte
}

func TestTraps(t *testing.T) {
	const none = "winner=none five_row= five_col= direction= both_have_five=false "
	for name, c := range map[string]struct {
		side int
		runs []run
		want string
	}{
		"a six, then a five in its row":    {19, []run{{3, 1, fives.Horizontal, 6, '1'}, {3, 9, fives.Horizontal, 5, '1'}}, "winner=black five_row=3 five_col=9 direction=horizontal both_have_five=false overline=true black_stones=11"},
		"a six, then a five in its column": {19, []run{{1, 19, fives.Vertical, 6, '2'}, {15, 19, fives.Vertical, 5, '2'}}, "winner=white five_row=15 five_col=19 direction=vertical"},
		"a diagonal of eleven":             {19, []run{{2, 2, fives.Falling, 11, '1'}}, none + "overline=true"},
		"a rising six":                     {19, []run{{10, 3, fives.Rising, 6, '2'}}, none + "overline=true"},
		"a rising five starts at the foot": {19, []run{{19, 15, fives.Rising, 5, '2'}}, "five_row=19 five_col=15 direction=rising both_have_five=false overline=false"},
		"a five shares a stone with a six": {19, []run{{1, 1, fives.Horizontal, 6, '1'}, {1, 1, fives.Vertical, 5, '1'}}, "five_row=1 five_col=1 direction=vertical"},
		"reading order decides":            {19, []run{{5, 1, fives.Rising, 5, '1'}, {4, 10, fives.Vertical, 5, '2'}}, "winner=white five_row=4 five_col=10 direction=vertical both_have_five=true"},
		"then the direction":               {19, []run{{6, 1, fives.Rising, 5, '1'}, {6, 1, fives.Falling, 5, '1'}}, "direction=falling both_have_five=false"},
		"colours do not join at column 32": {32, []run{{1, 30, fives.Horizontal, 3, '1'}, {1, 1, fives.Horizontal, 2, '2'}}, none + "overline=false"},
		"nor lengthen a five there":        {32, []run{{32, 28, fives.Horizontal, 5, '1'}, {32, 1, fives.Horizontal, 5, '2'}}, "winner=white five_row=32 five_col=1 direction=horizontal both_have_five=true overline=false"},
	} {
		t.Run(name, func(t *testing.T) {
			var b solver.Board
			b.Reset(c.side, c.side, '0')
			for _, r := range c.runs {
				ray{r.row - 1, r.col - 1, r.direction}.draw(&b, r.length, r.cell)
			}
			puzzletest.Expect(t, Puzzle(), string(Puzzle().Format.Append(nil, b)), c.want)
		})
	}
}

func TestVariantsAgreeOnBoardsWithManyFives(t *testing.T) {
	boards := 3000
	if testing.Short() {
		boards = 300
	}
	p := Puzzle()
	var r solver.Rand
	var b solver.Board
	for range boards {
		side, filled, black := r.Between(minSide, fives.MaxSide), r.Between(30, 100), r.Between(10, 90)
		b.Reset(side, side, '0')
		for i := range b.Cells {
			if r.Percent(filled) {
				b.Cells[i] = "21"[min(black/r.Between(1, 100), 1)]
			}
		}
		puzzletest.Agreed(t, p, b)
	}
}

func TestGeneratedBoardsHaveAtMostOneFive(t *testing.T) {
	for _, kind := range kinds() {
		for _, b := range puzzletest.Generate(&kind, 1, 0, 300) {
			if n := countFives(&b); n > 1 || b.Rows != judgeSide {
				t.Fatalf("%s: %d fives on a board of side %d", kind.Name, n, b.Rows)
			}
		}
	}
}
