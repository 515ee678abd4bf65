package all_test

import (
	"bytes"
	"slices"
	"testing"

	"pgregory.net/rapid"

	"github.com/boardmill/boardmill/internal/puzzletest"
	"github.com/boardmill/boardmill/solver"
	"github.com/boardmill/boardmill/solver/all"
)

// checkClean runs every fast path from every item of text, holds what it takes equal to what the
// reader and the last sound variant give, and returns the most boards taken in one call.
func checkClean(t testing.TB, p *solver.Puzzle, text []byte) (most int) {
	dialects := puzzletest.Dialects(p, text)
	if len(dialects) == 0 || !dialects[0].Clean {
		return 0
	}
	items := puzzletest.Items(t, dialects[0].NewReader(), text, len(text)+1)
	for _, v := range p.Variants {
		fast, ok := v.New().(solver.CleanSolver)
		if !ok {
			continue
		}
		for i := 0; i < len(items); i++ {
			rows, start := solver.NewBatch(p.Columns), items[i]
			size, line := fast.SolveClean(slices.Clip(text[start.Offset:]), len(text), start.Line, rows)
			most = max(most, rows.Len())
			if rows.Len() == 0 {
				if size != 0 {
					t.Fatalf("%s took %d bytes and no board", v.Name, size)
				}
				continue
			}
			for row := range rows.Len() {
				for row > 0 && items[i+row].Kind == solver.Filler {
					i++
				}
				item := items[i+row]
				if item.Kind != solver.Whole || item.Line != rows.Lines[row] || item.Open != dialects[0].Open {
					t.Fatalf("%s took a board at line %d, where the reader has %+v, in\n%q", v.Name, rows.Lines[row], item, text)
				}
				if got, want := puzzletest.Row(rows, row), puzzletest.Agreed(t, p, item.Board); got != want {
					t.Fatalf("%s gives %s at line %d, want %s, in\n%q", v.Name, got, item.Line, want, text)
				}
			}
			i += rows.Len() - 1
			if last := items[i]; start.Offset+size != last.Offset+last.Size || line != last.Line+int64(last.Lines) {
				t.Fatalf("%s ends at byte %d, line %d; the reader at %+v, in\n%q", v.Name, start.Offset+size, line, last, text)
			}
		}
	}
	return most
}

func withFastPath() solver.Registry {
	return slices.DeleteFunc(all.Puzzles(), func(p *solver.Puzzle) bool {
		_, ok := p.Variants[0].New().(solver.CleanSolver)
		return !ok
	})
}

func TestFastPathsTakeCleanText(t *testing.T) {
	for _, p := range withFastPath() {
		for _, lineEnd := range []string{"\n", "\r\n", " \n", " \t \r\n"} {
			text := puzzletest.Text(p, puzzletest.Generate(&p.Kinds[0], 3, min(10, p.MaxSize), 300))
			if most := checkClean(t, p, bytes.ReplaceAll(text, []byte("\n"), []byte(lineEnd))); most < 290 {
				t.Errorf("%s with the line end %q: the fast path took %d of 300 boards", p.Name, lineEnd, most)
			}
		}
	}
}

func TestFastPathsEqualTheReader(t *testing.T) {
	for _, p := range withFastPath() {
		t.Run(p.Name, func(t *testing.T) {
			rapid.Check(t, func(r *rapid.T) {
				var boards []solver.Board
				for range rapid.IntRange(1, 5).Draw(r, "boards") {
					size := rapid.IntRange(p.MinSize, min(p.MaxSize, 70)).Draw(r, "size")
					boards = append(boards, puzzletest.Generate(&p.Kinds[0], rapid.Uint64().Draw(r, "seed"), size, 1)...)
				}
				text := puzzletest.Text(p, boards)
				text = bytes.Join(slices.Repeat([][]byte{text}, rapid.IntRange(1, 2).Draw(r, "copies")), []byte("\n \n"))
				for range rapid.IntRange(0, 3).Draw(r, "changes") {
					at := rapid.IntRange(0, len(text)-1).Draw(r, "at")
					c := rapid.OneOf(rapid.Byte(), rapid.SampledFrom([]byte("\n\r 0123H.XW"))).Draw(r, "byte")
					text = slices.Replace(text, at, at+rapid.IntRange(0, 1).Draw(r, "replaced"), c)
				}
				checkClean(t, p, text)
			})
		})
	}
}

// FuzzText holds every reader to its contract, wherever the text is cut, and every fast path equal to it.
func FuzzText(f *testing.F) {
	puzzles := all.Puzzles()
	for i, p := range puzzles {
		text := puzzletest.Text(p, puzzletest.Generate(&p.Kinds[0], 1, max(p.MinSize, min(5, p.MaxSize)), 4))
		f.Add(uint8(i), text)
		f.Add(uint8(i), append([]byte("\uFEFFMy boards\r\n# one\r\n\r\n"), bytes.ReplaceAll(text[:len(text)-7], []byte("\n"), []byte("\r\n\r\n"))...))
	}
	f.Fuzz(func(t *testing.T, which uint8, text []byte) {
		p := puzzles[int(which)%len(puzzles)]
		for _, dialect := range puzzletest.Dialects(p, text) {
			if dialect.Refusal != nil {
				continue
			}
			whole, cut := puzzletest.Items(t, dialect.NewReader(), text, len(text)+1), puzzletest.Items(t, dialect.NewReader(), text, 1)
			if !slices.EqualFunc(whole, cut, func(a, b puzzletest.Item) bool {
				return a.Kind == b.Kind && a.Offset == b.Offset && a.Line == b.Line && a.Open == b.Open && bytes.Equal(a.Board.Cells, b.Board.Cells)
			}) {
				t.Fatalf("read whole: %+v\nread in steps: %+v", whole, cut)
			}
			for _, item := range whole {
				if item.Kind == solver.Whole {
					puzzletest.Agreed(t, p, item.Board)
				}
			}
		}
		checkClean(t, p, text)
		if b, err := p.Parse(text, nil); err == nil {
			puzzletest.Agreed(t, p, b)
		}
	})
}
