package grid_test

import (
	"bytes"
	"slices"
	"testing"

	"github.com/boardmill/boardmill/internal/lines"
	"github.com/boardmill/boardmill/internal/puzzletest"
	"github.com/boardmill/boardmill/solver"
	"github.com/boardmill/boardmill/solver/grid"
)

// FuzzReader holds that every line is accounted for, and that the items are the same
// wherever the text is cut and whether or not rows are read by the vector kernel.
func FuzzReader(f *testing.F) {
	names := []string{"omok", "tictactoe", "bishop", "stones", "coin"}
	for _, write := range styles("0", "1", "2") {
		for _, separator := range []string{"", "\n", "Case 1:\n"} {
			text, _ := writeRandom(write, "012", 5, 4, separator)
			f.Add(uint8(0), []byte(text))
			text, _ = writeRandom(write, "012", 3, 3, separator)
			f.Add(uint8(1), []byte(text))
		}
	}
	f.Add(uint8(2), []byte("2\n2\n1 0\n0 1\n1\n1\n3\n101\n0?0\n111\n7\n"))
	f.Add(uint8(3), []byte("Stones\n2\nW.B\n●○·\n"))
	f.Add(uint8(4), []byte("2 2\n3 9\n1 6\n2 2\n? 9\n4 3\n1 3\n12H2 1\n3\n4\n"))
	f.Fuzz(func(t *testing.T, which uint8, text []byte) {
		p := puzzle(t, names[int(which)%len(names)])
		for _, dialect := range puzzletest.Dialects(p, text) {
			checkAccounts(t, p, dialect.NewReader(), text)
			whole := puzzletest.Items(t, dialect.NewReader(), text, len(text)+1)
			for how, items := range map[string][]puzzletest.Item{
				"in steps":   puzzletest.Items(t, dialect.NewReader(), text, 1),
				"row by row": puzzletest.Items(t, grid.WithoutKernel(dialect.NewReader()), text, len(text)+1),
			} {
				if !slices.EqualFunc(whole, items, isSameItem) {
					t.Fatalf("read whole: %+v\nread %s: %+v", whole, how, items)
				}
			}
		}
	})
}

func isSameItem(a, b puzzletest.Item) bool {
	return a.Kind == b.Kind && a.Offset == b.Offset && a.Size == b.Size && a.Line == b.Line &&
		a.Open == b.Open && bytes.Equal(a.Board.Cells, b.Board.Cells)
}

// checkAccounts wants the items to cover the text, each with the lines that it has.
// A board must be one that the puzzle can solve, and one that is passed over must be none.
func checkAccounts(t *testing.T, p *solver.Puzzle, reader solver.Reader, text []byte) {
	line := 0
	for at, continues := 0, false; at < len(text); {
		item := reader.Next(text[at:], int64(at), true)
		if item.Kind == solver.NeedMore || item.Size == 0 && !continues {
			t.Fatalf("no item at byte %d", at)
		}
		switch span := text[at:][:item.Size]; item.Kind {
		case solver.Whole:
			if _, err := p.Solve(item.Board, ""); err != nil || len(item.Board.Cells) > len(span) {
				t.Fatalf("%q gives the board %q: %v", span, item.Board.Cells, err)
			}
		case solver.Title:
			if _, err := p.Parse(span, nil); err == nil && !bytes.Contains(span, []byte("/")) && !bytes.Contains(span, []byte(`\n`)) {
				t.Fatalf("the board %q is passed over as a title", span)
			}
		}
		at += item.Size
		line += item.Lines
		continues = item.Continues
	}
	if want := lines.Count(text); line != want {
		t.Fatalf("the items have %d lines, and the text %d", line, want)
	}
}
