package report

import (
	"math"
	"os"
	"path/filepath"
	"strconv"
	"strings"
	"testing"

	"pgregory.net/rapid"

	"github.com/boardmill/boardmill/pipeline"
	"github.com/boardmill/boardmill/solver"
	"github.com/boardmill/boardmill/solver/all"
)

func TestBinsCountEachNumberWhereItLies(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		var s distribution
		var r solver.Rand
		numbers := rapid.SliceOfN(rapid.Int64Range(math.MinInt64/2, math.MaxInt64/2), 1, 5).Draw(t, "numbers")
		reach := rapid.IntRange(1, 1<<30).Draw(t, "reach")
		for range rapid.SampledFrom([]int{0, 0, 0, 100, 2 * mostKeys}).Draw(t, "more") {
			numbers = append(numbers, numbers[0]+int64(r.Below(reach)))
		}
		for _, n := range numbers {
			s.add(n)
		}
		bins, total := s.bins(50), int64(0)
		for _, b := range bins {
			var want int64
			for _, n := range numbers {
				if b.first <= n && n <= b.last {
					want++
				}
			}
			total += want
			if b.count != want {
				t.Fatalf("%+v, want %d", b, want)
			}
		}
		if total != int64(len(numbers)) || len(bins) > 51 || len(s.others) > mostKeys {
			t.Fatalf("%d bins hold %d of %d numbers", len(bins), total, len(numbers))
		}
	})
}

func TestCounterIsBounded(t *testing.T) {
	var c counter
	for i := range 2 * mostKeys {
		c.add([]byte(strconv.Itoa(i)))
		c.add([]byte("often"))
	}
	if top := c.top(1); len(c.counts) != mostKeys || top[0] != (share{"often", 2 * mostKeys}) || top[1].count != 2*mostKeys {
		t.Errorf("%d keys, %v", len(c.counts), top)
	}
}

func solvedFile(t *testing.T, puzzles solver.Registry, text string) string {
	t.Helper()
	job := pipeline.Job{Input: pipeline.Input{Puzzles: puzzles, Stdin: strings.NewReader(text)}, Output: filepath.Join(t.TempDir(), "out.parquet"), WithBoard: true}
	if _, err := pipeline.Run(t.Context(), job); err != nil {
		t.Fatal(err)
	}
	return job.Output
}

func pageOf(t *testing.T, path string, puzzles solver.Registry) (string, error) {
	r, err := Read(t.Context(), path, puzzles, func(_, _ int64) {})
	if err != nil {
		return "", err
	}
	var page strings.Builder
	err = r.Write(&page)
	return page.String(), err
}

func TestExamplesAreFoundWithTheOptionsOfTheRun(t *testing.T) {
	const game = "h8 a1 i8 a2 j8 a3 k8 a4 l8\n"
	renju := pipeline.Input{Options: solver.Options{"rule": "renju"}}
	for _, c := range []struct {
		name, text, output string
		in                 pipeline.Input
	}{
		{"a column", "before,after\nXO..X.O..,XO..X.O.X\n", "out.parquet", pipeline.Input{Column: "after"}},
		{"cells", "XOeeXeOeX\n", "out/", pipeline.Input{Cells: map[string]string{"e": ".", "hole": "H"}}},
		{"a puzzle", "101\n010\n101\n", "out.parquet", pipeline.Input{Puzzle: "bishop"}},
		{"a rule", game, "out/", renju},
		{"a rule in CSV", game, "out.csv", renju},
	} {
		dir := t.TempDir()
		job := pipeline.Job{Input: c.in, Output: dir + "/" + c.output}
		job.Puzzles = all.Puzzles()
		job.Paths = []string{filepath.Join(dir, "boards")}
		if err := os.WriteFile(job.Paths[0], []byte(c.text), 0o666); err != nil {
			t.Fatal(err)
		}
		if _, err := pipeline.Run(t.Context(), job); err != nil {
			t.Fatal(err)
		}
		if page, err := pageOf(t, job.Output, job.Puzzles); !strings.Contains(page, "boards, record\u00a01") {
			t.Errorf("with %s, the page has no example (%v)", c.name, err)
		}
	}
}

func TestAUsersOwnTableGivesThePageOfItsResults(t *testing.T) {
	const own = `{"board":null,"valid":"?","Source":1,"split":[1],"reject":"no"}
{"board":[[1,-1,0],[0,1,0],[-1,0,1]],"valid":"?","Source":2,"split":[2],"reject":"no"}
{"board":[[1,1,1],[1,1,1],[1,1,0]],"valid":"?","Source":3,"split":[3],"reject":"no"}
`
	t.Chdir(t.TempDir())
	if err := os.WriteFile("boards", []byte(own), 0o666); err != nil {
		t.Fatal(err)
	}
	for _, output := range []string{"out.parquet", "out.csv", "out.jsonl"} {
		pages := map[bool]string{}
		for _, keepAll := range []bool{false, true} {
			in := pipeline.Input{Puzzles: all.Puzzles(), Paths: []string{"boards"}, Puzzle: "tictactoe"}
			_, err := pipeline.Run(t.Context(), pipeline.Job{Input: in, Output: output, KeepAll: keepAll})
			if err != nil {
				t.Fatal(err)
			}
			if pages[keepAll], err = pageOf(t, output, in.Puzzles); err != nil {
				t.Fatal(err)
			}
		}
		if pages[true] != pages[false] || !strings.Contains(pages[true], "boards, record\u00a03") {
			t.Errorf("%s: the page differs from that of the plain result, or lacks an example", output)
		}
	}
}

func TestARareOutcomeInALaterRowGroupIsShown(t *testing.T) {
	p, _ := all.Puzzles().Find("tictactoe")
	p.Capabilities = solver.Capabilities{}
	puzzles := solver.Registry{p}
	page, err := pageOf(t, solvedFile(t, puzzles, strings.Repeat("XXXOO....\n", 1_200_000)+"XXXOOO...\n"), puzzles)
	for _, want := range []string{"<strong>1,200,001</strong>", "<pre>XXXOOO...\n</pre><figcaption>answer: invalid<small>stdin, record\u00a01200001"} {
		if !strings.Contains(page, want) {
			t.Errorf("the page lacks %q (%v)", want, err)
		}
	}
}

func TestADamagedTableIsAnErrorOrAPage(t *testing.T) {
	path := solvedFile(t, all.Puzzles(), strings.Repeat("1 1 1 1 1\n", 5))
	whole, err := os.ReadFile(path)
	if err != nil {
		t.Fatal(err)
	}
	failures, step := 0, 3
	if testing.Short() {
		step = 17
	}
	for at := 0; at < len(whole); at += step {
		whole[at] ^= 0x15
		if err := os.WriteFile(path, whole, 0o666); err != nil {
			t.Fatal(err)
		}
		if _, err := pageOf(t, path, all.Puzzles()); err != nil {
			failures++
			if !strings.HasPrefix(err.Error(), path) {
				t.Errorf("byte %d: the error %q does not name the file", at, err)
			}
		}
		whole[at] ^= 0x15
	}
	if failures == 0 {
		t.Error("no damage is noticed")
	}
}
