package coin

import (
	"fmt"
	"slices"
	"strings"
	"testing"

	"github.com/boardmill/boardmill/internal/puzzletest"
	"github.com/boardmill/boardmill/solver"
)

func TestRules(t *testing.T) {
	for text, want := range map[string]string{
		"1 1\nH":                      "holes=1 infinite=false moves=0",
		"1 1\n1":                      "moves=1",
		"1 2\n11":                     "infinite=true moves=",
		"1 4\n3HH9":                   "holes=2 infinite=false moves=2",
		"2 3\n9H1\nHH1":               "infinite=false moves=1",
		"3 3\n2H1\nHH9\n199":          "infinite=false moves=3",
		"4 4\n12H9\n2HH2\nHHHH\n92H1": "infinite=false",
	} {
		puzzletest.Expect(t, Puzzle(), text, want)
	}
}

func TestTheLargestBoard(t *testing.T) {
	if testing.Short() {
		t.Skip("the board has millions of cells")
	}
	// Junctions three cells apart: two jumps from each to the next, and two more off the last.
	rows := []string{strings.Repeat("12H", maxSide)[:maxSide], strings.Repeat("2HH", maxSide)[:maxSide], strings.Repeat("H", maxSide)}
	var text strings.Builder
	fmt.Fprintln(&text, maxSide, maxSide)
	for row := range maxSide {
		text.WriteString(rows[row%3] + "\n")
	}
	puzzletest.Expect(t, Puzzle(), text.String(), fmt.Sprintf("infinite=false moves=%d", 4*(maxSide/3)+1))
}

func TestKernelsEqualPlainGo(t *testing.T) {
	var r solver.Rand
	var fast, portable search // both are reused, so that what one board leaves behind would show
	for c := range 256 * 8 {
		rows, cols := r.Between(1, 12), r.Between(1, 40)
		text := make([]byte, rows*cols+rowSlack)
		for i := range text {
			text[i] = "123456789HHHHH"[r.Below(14)]
		}
		if c >= 256*4 {
			text[r.Below(len(text))] = byte(c)
		}
		for _, s := range []*search{&fast, &portable} {
			s.layOut(rows, cols)
			for row := range rows {
				s.rows[row] = row * cols
			}
		}
		got, want := fast.fill(text), portable.fillPortable(text)
		if got != want || want >= 0 && !slices.Equal(fast.grid, portable.grid) {
			t.Fatalf("rows of %d in %q give %d %x, want %d %x", cols, text, got, fast.grid, want, portable.grid)
		}
		if want < 0 {
			continue
		}
		fast.begin()
		portable.begin()
		portable.finishPortable()
		if got, want := fast.moves(), portable.moves(); got != want || !slices.Equal(fast.grid, portable.grid) {
			t.Fatalf("rows of %d in %q give %d moves, want %d", cols, text, got, want)
		}
	}
}

func TestLoopFreeKindsAreFinite(t *testing.T) {
	p := Puzzle()
	for _, name := range []string{"long-path", "many-paths", "far-loop"} {
		kind, _ := p.Kind(name)
		for _, b := range puzzletest.Generate(kind, 1, 0, 100) {
			if row := puzzletest.Agreed(t, p, b); !strings.Contains(row, "infinite=false") || b.Cells[0] == hole {
				t.Fatalf("%s: %s", name, row)
			}
		}
	}
}
