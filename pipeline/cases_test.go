package pipeline_test

import (
	"bytes"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/boardmill/boardmill/pipeline"
	"github.com/boardmill/boardmill/solver"
	"github.com/boardmill/boardmill/solver/all"
)

// published returns a path among other people's cases, which lie beside the checkout if they are there at all.
func published(t *testing.T, path ...string) string {
	dir := filepath.Join("..", "..", "shared", "cases")
	if _, err := os.Stat(dir); err != nil {
		t.Skip("the published cases are not part of the project, and are not beside it: ", err)
	}
	return filepath.Join(dir, filepath.Join(path...))
}

func answers(t *testing.T, in pipeline.Input, format string) (string, []pipeline.Reject) {
	var out bytes.Buffer
	var rejects []pipeline.Reject
	in.Puzzles, in.OnReject = all.Puzzles(), func(r pipeline.Reject) { rejects = append(rejects, r) }
	_, err := pipeline.Run(t.Context(), pipeline.Job{Input: in, Stdout: &out, Format: format})
	must(t, err)
	return out.String(), rejects
}

func TestPublishedAnswers(t *testing.T) {
	inputs, err := filepath.Glob(published(t, "judge", "*", "*.in"))
	if err != nil || len(inputs) == 0 {
		t.Fatal("no cases: ", err)
	}
	for _, path := range inputs {
		want, err := os.ReadFile(strings.TrimSuffix(path, ".in") + ".out")
		p, findErr := all.Puzzles().Find(filepath.Base(filepath.Dir(path)))
		must(t, err, findErr)
		for _, v := range p.Variants {
			for _, stated := range []string{p.Name, ""} {
				got, rejects := answers(t, pipeline.Input{Paths: []string{path}, Puzzle: stated, Variant: v.Name}, "")
				beyondLimit := v.MaxCells > 0 && len(rejects) > 0 && rejects[0].Code == solver.TooLarge
				if !beyondLimit && (got != string(want) || len(rejects) > 0) {
					t.Errorf("%s with %s, -p %q: got %.40q and %v, want %.40q", path, v.Name, stated, got, rejects, want)
				}
			}
		}
	}
}

func TestFilesAsPeopleSavedThem(t *testing.T) {
	for name, want := range map[string]struct {
		answers string
		rejects int
	}{
		"omok-bom-count.txt":             {"1 5 1", 0},
		"omok-count-too-high.txt":        {"1 9 3", 1},
		"omok-crlf.txt":                  {"1 8 3", 0},
		"omok-no-blanks.txt":             {"1 19 1 1 15 15 1 5 1 2 5 15 0", 0},
		"omok-three-boards.txt":          {"0 2 3 2 0", 0},
		"omok-no-final-newline.txt":      {"2 3 3", 0},
		"omok-both-win.txt":              {"1 3 2", 0},
		"bishop-answers-between.txt":     {"7 4 6 8 18", 5},
		"coin-many-paths.txt":            {"30", 0},
		"tictactoe-no-final-newline.txt": {"invalid valid invalid valid valid invalid invalid invalid", 0},
	} {
		got, rejects := answers(t, pipeline.Input{Paths: []string{published(t, "as-saved", name)}}, "")
		if strings.Join(strings.Fields(got), " ") != want.answers || len(rejects) != want.rejects {
			t.Errorf("%s: got %q and %v", name, got, rejects)
		}
	}
}

func TestUCITables(t *testing.T) {
	for name, label := range map[string]string{"uci.data": "10", "uci-header.csv": "class", "uci-header-too-short.csv": "class", "uci.arff": "class"} {
		got, rejects := answers(t, pipeline.Input{Paths: []string{published(t, "as-saved", name)}, Keep: []string{label}}, "csv")
		agreeing := 0
		for line := range strings.Lines(got) {
			if strings.Contains(line, ",true,") && strings.Contains(line, "x_wins") == strings.Contains(line, "positive") {
				agreeing++
			}
		}
		if agreeing != 958 || strings.Count(got, "positive") != 626 || len(rejects) > 0 {
			t.Errorf("%s: %d valid boards agree with their labels; rejects: %v", name, agreeing, rejects)
		}
	}
}
