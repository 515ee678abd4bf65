package tictactoe

import (
	"strings"
	"testing"

	"github.com/boardmill/boardmill/internal/puzzletest"
	"github.com/boardmill/boardmill/solver"
)

func TestTotalsOverAllBoards(t *testing.T) {
	p, totals := Puzzle(), map[string]int{}
	for n := range positions {
		b := solver.Board{Rows: 1, Cols: cells}
		for rest := n; len(b.Cells) < cells; rest /= 3 {
			b.Cells = append(b.Cells, "XO."[rest%3])
		}
		fields := strings.Fields(puzzletest.Agreed(t, p, b))
		totals[fields[0]]++
		totals[fields[1]]++
	}
	for what, want := range map[string]int{"valid=true": 958, "reason=x_wins": 626, "reason=o_wins": 316, "reason=draw": 16, "reason=unfinished": 4520} {
		if totals[what] != want {
			t.Errorf("%d boards have %s, want %d", totals[what], what, want)
		}
	}
}

func TestTheFirstReasonCounts(t *testing.T) {
	for board, want := range map[string]string{
		"XXXOOOO..": "valid=false reason=bad_count x_marks=3 o_marks=4",
		"XXXOOO...": "valid=false reason=both_win",
		"XXXOO.O..": "valid=false reason=played_on",
		"OOOXX.XX.": "valid=false reason=played_on",
		"XOXOXOXOX": "valid=true reason=x_wins x_marks=5 o_marks=4",
		".........": "valid=false reason=unfinished",
	} {
		puzzletest.Expect(t, Puzzle(), board, want)
	}
}
