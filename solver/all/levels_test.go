package all

import (
	"bytes"
	"slices"
	"testing"

	"github.com/boardmill/boardmill/solver"
)

func TestGroupsAgreeInCountsAndDifferInAnswers(t *testing.T) {
	for _, p := range Puzzles() {
		tries, leastGroups := 200, 20
		if p.Slow {
			tries, leastGroups = 30, 3
		}
		for level := 1; level <= len(p.Levels.Summaries); level++ {
			groups := 0
			for i := range int64(tries) {
				var r solver.Rand
				r.Seed(1, i)
				if boards := p.Levels.Group(&r, level); boards != nil {
					groups++
					checkGroup(t, p, boards)
				}
			}
			if groups < leastGroups {
				t.Errorf("%s, level %d: %d groups in %d tries", p.Name, level, groups, tries)
			}
		}
	}
}

func checkGroup(t *testing.T, p *solver.Puzzle, boards []solver.Board) {
	t.Helper()
	var answers []string
	var firstCounts []int32
	for i, b := range boards {
		rows, err := p.Solve(b, "")
		if err != nil {
			t.Fatal(err)
		}
		var counts []int32
		for _, column := range rows.Columns {
			if slices.Contains(p.Counts, column.Name) {
				counts = append(counts, column.Int32s[0])
			}
		}
		if i == 0 {
			firstCounts = counts
		}
		answer := string(bytes.TrimSpace(p.Answer(nil, rows, 0)))
		if len(counts) != len(p.Counts) || !slices.Equal(counts, firstCounts) || slices.Contains(answers, answer) {
			t.Fatalf("%s: counts %v after %v, and the answer %q after %q", p.Name, counts, firstCounts, answer, answers)
		}
		answers = append(answers, answer)
		if meant, ok := p.Reply.Parse(answer); !ok || meant != answer {
			t.Fatalf("%s: the judge's %q is read as %q", p.Name, answer, meant)
		}
	}
}
