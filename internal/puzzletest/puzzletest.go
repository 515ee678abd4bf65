// Package puzzletest holds what tests of puzzles share.
package puzzletest

import (
	"strings"
	"testing"

	"github.com/boardmill/boardmill/solver"
)

// Generate returns the first n boards of a kind.
func Generate(kind *solver.Kind, seed uint64, size, n int) []solver.Board {
	boards := make([]solver.Board, n)
	for i := range boards {
		var r solver.Rand
		r.Seed(seed, int64(i))
		kind.Generate(&r, size, &boards[i])
	}
	return boards
}

// Text returns boards as the judge's input.
func Text(p *solver.Puzzle, boards []solver.Board) []byte {
	before, after := p.Format.Frame(int64(len(boards)))
	text := []byte(before)
	for _, b := range boards {
		text = append(p.Format.Append(text, b), '\n')
	}
	return append(text, after...)
}

// Row returns a row as "name=value" pairs, with nothing for the value of a null.
func Row(rows *solver.Batch, row int) string {
	var pairs []string
	for i := range rows.Columns {
		pairs = append(pairs, rows.Columns[i].Name+"="+string(rows.Columns[i].AppendText(nil, row)))
	}
	return strings.Join(pairs, " ")
}

// Agreed solves a board with every sound variant that takes it, fails unless all agree, and returns the row.
// It leaves out a variant for boards in the top third of its size limit, where it may take seconds.
func Agreed(t testing.TB, p *solver.Puzzle, b solver.Board) string {
	t.Helper()
	want := ""
	for _, v := range p.Variants {
		isSlow := v.MaxCells != 0 && 3*b.Rows*b.Cols > 2*v.MaxCells
		if v.Flaw != "" || isSlow {
			continue
		}
		rows, err := p.Solve(b, v.Name)
		if err != nil {
			t.Fatal(err)
		}
		if got := Row(rows, 0); want == "" {
			want = got
		} else if got != want {
			t.Fatalf("%s gives %s\n%s gives %s\non\n%.2000s", p.Variants[0].Name, want, v.Name, got, p.Format.Append(nil, b))
		}
	}
	return want
}

// Expect fails unless every variant gives the board in text a row that contains want.
func Expect(t *testing.T, p *solver.Puzzle, text, want string) {
	t.Helper()
	b, err := p.Parse([]byte(text), nil)
	if err != nil {
		t.Fatalf("%.200q: %v", text, err)
	}
	if got := Agreed(t, p, b); !strings.Contains(" "+got+" ", " "+want+" ") {
		t.Errorf("%.2000s\ngives %s\nwant  %s", text, got, want)
	}
}

// An Item is a solver.Item with its place, and with a board that stays valid.
type Item struct {
	solver.Item
	Offset int
	Line   int64
}

// Dialects lists the dialects of a text, from as much of it as the pipeline looks at first.
func Dialects(p *solver.Puzzle, text []byte) []solver.Dialect {
	const headSize = 16 << 10
	return solver.Dialects(p.Format, solver.Source{Head: text[:min(len(text), headSize)], Whole: len(text) <= headSize})
}

// Items reads a whole text, and fails if the reader breaks its contract. It leaves out filler.
// The reader first gets step bytes, and twice as many whenever it needs more.
func Items(t testing.TB, reader solver.Reader, text []byte, step int) []Item {
	t.Helper()
	var items []Item
	continued := false
	line := int64(1)
	size := step
	for at := 0; at < len(text); {
		end := at + min(size, len(text)-at)
		item := reader.Next(text[at:end:end], int64(at), end == len(text))
		if item.Kind == solver.NeedMore && end < len(text) {
			size *= 2
			continue
		}
		isFaulty := item.Kind == solver.Damaged || item.Kind == solver.Stray || item.Kind == solver.Broken
		if item.Kind == solver.NeedMore || item.Size < 1 && !continued || item.Size > end-at || isFaulty != (item.Fault != nil) {
			t.Fatalf("at %d of %.300q: the item %+v breaks the contract", at, text, item)
		}
		if item.Kind != solver.Filler {
			item.Board = item.Board.Clone()
			items = append(items, Item{item, at, line})
		}
		at += item.Size
		line += int64(item.Lines)
		size = step
		continued = item.Continues
	}
	return items
}
