package tictactoe

import (
	"slices"
	"strings"
	"testing"

	"github.com/boardmill/boardmill/internal/puzzletest"
	"github.com/boardmill/boardmill/solver"
	"github.com/boardmill/boardmill/solver/internal/clean"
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

// Every byte of a text is in turn every other, so that each lane of the kernel meets each fault.
func TestTheKernelEqualsThePlainLoop(t *testing.T) {
	solve := table{verdicts(), pairs()}
	newColumns := func() columns {
		return columns{new([blockBoards]uint8), new([blockBoards]uint8), new([blockBoards]int32), new([blockBoards]int32)}
	}
	fast, plain := newColumns(), newColumns()
	for _, lineEnd := range []string{"\n", " \t\r\n"} {
		var text []byte
		for _, b := range puzzletest.Generate(&Puzzle().Kinds[0], 1, 3, 18) {
			text = append(append(text, b.Cells...), lineEnd...)
		}
		if n, _ := solve.solveEights(text, len(text), fast); clean.HasAVX2 && n != 16 {
			t.Fatalf("the kernel took %d of 18 boards, want 16", n)
		}
		for at, sound := range text {
			for c := range 256 {
				text[at] = byte(c)
				n, size := solve.solveEights(text, len(text), fast)
				m, plainSize := solve.solveLines(text, size, plain)
				if n != m || size != plainSize || !slices.Equal(fast.valid[:n], plain.valid[:n]) || !slices.Equal(fast.reasons[:n], plain.reasons[:n]) ||
					!slices.Equal(fast.x[:n], plain.x[:n]) || !slices.Equal(fast.o[:n], plain.o[:n]) {
					t.Fatalf("the kernel's %d boards are not the loop's %d in %q", n, m, text)
				}
			}
			text[at] = sound
		}
	}
}
