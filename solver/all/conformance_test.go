package all_test

import (
	"bytes"
	"fmt"
	"regexp"
	"testing"

	"github.com/google/go-cmp/cmp"

	"github.com/boardmill/boardmill/internal/puzzletest"
	"github.com/boardmill/boardmill/solver"
	"github.com/boardmill/boardmill/solver/all"
)

// eachKind runs a test on boards of every kind of every puzzle, at the judge's sizes and at others.
func eachKind(t *testing.T, test func(t *testing.T, p *solver.Puzzle, boards []solver.Board)) {
	for _, p := range all.Puzzles() {
		for _, kind := range p.Kinds {
			t.Run(p.Name+"/"+kind.Name, func(t *testing.T) {
				t.Parallel()
				n := 150
				if len(puzzletest.Generate(&kind, 1, 0, 1)[0].Cells) > 50_000 {
					n = 4
				}
				boards := puzzletest.Generate(&kind, 1, 0, n)
				for _, size := range []int{p.MinSize, 2, 7, 16, 17, 21, 31, 32, 33, 64, 65, 130} {
					if p.MinSize <= size && size <= p.MaxSize {
						boards = append(boards, puzzletest.Generate(&kind, uint64(size), size, 6)...)
					}
				}
				test(t, p, boards)
			})
		}
	}
}

func TestVariantsAgree(t *testing.T) {
	eachKind(t, func(t *testing.T, p *solver.Puzzle, boards []solver.Board) {
		// One solver takes all boards in turn, so that anything left over from the last shows.
		reused, rows := p.Variants[0].New(), solver.NewBatch(p.Columns)
		for i, b := range boards {
			reused.Solve(b, rows)
			if got, want := puzzletest.Row(rows, i), puzzletest.Agreed(t, p, b); got != want {
				t.Fatalf("board %d: a reused solver gives %s, a new one %s", i, got, want)
			}
			if answer := p.Answer(nil, rows, i); !bytes.HasSuffix(answer, []byte("\n")) {
				t.Fatalf("the answer %q has no final newline", answer)
			}
		}
	})
}

func TestTextReadsBack(t *testing.T) {
	eachKind(t, func(t *testing.T, p *solver.Puzzle, boards []solver.Board) {
		var got []string
		for _, item := range puzzletest.Items(t, p.Format.NewReader(solver.Source{}), puzzletest.Text(p, boards), 1000) {
			if item.Kind != solver.Count {
				if item.Kind != solver.Whole {
					t.Fatalf("line %d: %+v", item.Line, item.Fault)
				}
				got = append(got, string(p.Format.Append(nil, item.Board)))
			}
		}
		var want []string
		for _, b := range boards {
			text := p.Format.Append(nil, b)
			want = append(want, string(text))
			if parsed, err := p.Parse(text, nil); err != nil || !bytes.Equal(p.Format.Append(nil, parsed), text) {
				t.Fatalf("%.500s\nparses as %.500s, %v", text, parsed.Cells, err)
			}
		}
		if diff := cmp.Diff(want, got); diff != "" {
			t.Fatal(diff)
		}
	})
}

func TestGeneratorsDependOnSeedAndIndexAlone(t *testing.T) {
	wholeCells := cmp.Comparer(bytes.Equal) // cmp takes seconds to go through them one by one
	for _, p := range all.Puzzles() {
		kind := &p.Kinds[0]
		first := puzzletest.Generate(kind, 7, 0, 40)
		var reused solver.Board
		for i := len(first) - 1; i >= 0; i-- {
			var r solver.Rand
			r.Seed(7, int64(i))
			kind.Generate(&r, 0, &reused)
			if !cmp.Equal(reused, first[i], wholeCells) {
				t.Errorf("%s: board %d depends on the board before it", p.Name, i)
			}
		}
		next := puzzletest.Generate(kind, 8, 0, 40)
		if cmp.Equal(first, next, wholeCells) || cmp.Equal(first[1:], next[:39], wholeCells) {
			t.Errorf("%s: the seeds 7 and 8 give related boards", p.Name)
		}
	}
}

func TestNamesAreUsable(t *testing.T) {
	usable := regexp.MustCompile(`^[a-z][a-z0-9_-]*$`)
	seen := map[string]bool{}
	check := func(scope, name string) {
		if key := fmt.Sprint(scope, "/", name); seen[key] || !usable.MatchString(name) {
			t.Errorf("%s is used twice or is no plain name", key)
		} else {
			seen[key] = true
		}
	}
	for _, p := range all.Puzzles() {
		check("puzzle", p.Name)
		for _, v := range p.Variants {
			check(p.Name+" variant", v.Name)
		}
		for _, k := range p.Kinds {
			check(p.Name+" kind", k.Name)
		}
		for _, c := range p.Columns {
			check(p.Name+" column", c.Name)
		}
		if p.Variants[0].Flaw != "" || p.Variants[0].MaxCells != 0 {
			t.Errorf("%s: the default variant must solve every board", p.Name)
		}
	}
}
