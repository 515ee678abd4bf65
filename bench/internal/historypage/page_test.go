package historypage

import (
	"fmt"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/boardmill/boardmill/bench/internal/gitrepo"
	"github.com/boardmill/boardmill/bench/internal/history"
)

// run is one commit's samples of two variants; the second takes slow nanoseconds.
func run(machine string, commit int, slow float64) (rows []history.Row) {
	for name, ns := range map[string]float64{"BenchmarkSort/variant=quick-2": 100, "BenchmarkSort/variant=<heap>-2": slow} {
		for _, factor := range []float64{0.9, 1, 1.1} {
			rows = append(rows, history.Row{
				RunID: fmt.Sprint(machine, commit, slow), Revision: fmt.Sprint("v", commit), Machine: machine,
				RevisionTime: time.Date(2026, 1, 1+commit, 0, 0, 0, 0, time.UTC), Benchmark: name, Unit: "ns/op", Sample: ns * factor,
			})
		}
	}
	return rows
}

var options = Options{Threshold: 5, Last: 100, VariantKey: "variant"}

func TestAShiftIsNamedOnItsMachineOnly(t *testing.T) {
	c := NewCollection()
	for commit := 11; commit >= 0; commit-- {
		c.Add(run("old", commit, 200+100*float64(commit/7)))
		if commit > 3 {
			c.Add(run("new", commit, 500))
		}
	}
	p, shifts := c.Page(options)
	if len(shifts) != 1 || len(p.Sections) != 2 {
		t.Fatalf("%d shifts in %d sections", len(shifts), len(p.Sections))
	}
	for section, wanted := range [][]string{
		{"&#43;50.0%", "<code>v7</code></td><td><code>v6</code>", `<th scope="row">&lt;heap&gt;</th>`, "3.00×"},
		{"None found", "5.00×"},
	} {
		for _, want := range wanted {
			if !strings.Contains(string(p.Sections[section].Body), want) {
				t.Errorf("section %q lacks %s", p.Sections[section].Title, want)
			}
		}
	}
}

func TestUncommittedChangesMakeNoShift(t *testing.T) {
	c := NewCollection()
	for commit := range 12 {
		rows := run("m", commit, 200+100*float64(commit/7))
		for i := range rows {
			rows[i].Dirty = commit >= 7
		}
		c.Add(rows)
	}
	if _, shifts := c.Page(options); len(shifts) != 0 {
		t.Errorf("%+v", shifts)
	}
}

func TestCommitsOfOneTimeFollowTheAncestry(t *testing.T) {
	c := NewCollection()
	var ancestry []gitrepo.Commit
	for commit := range 12 {
		rows := run("m", commit, 200+200*float64(commit/7))
		for i := range rows {
			rows[i].RevisionTime = time.Unix(0, 0)
			rows[i].RecordedAt = time.Unix(int64(100-commit), 0)
		}
		c.Add(rows)
		ancestry = append(ancestry, gitrepo.Commit{Hash: rows[0].Revision, Subject: fmt.Sprint("<Step> ", commit)})
	}
	c.Follow(ancestry)
	p, shifts := c.Page(options)
	want := Shift{
		Machine: "m", Benchmark: "Sort/variant=<heap>", Before: "200 ns", After: "400 ns", Change: "+100.0%",
		Commit: "v7", Subject: "<Step> 7", LastWithout: "v6",
	}
	if !slices.Equal(shifts, []Shift{want}) || !strings.Contains(string(p.Sections[0].Body), "&lt;Step&gt; 7") {
		t.Errorf("got %+v", shifts)
	}
}

func TestACopiedRunCountsOnce(t *testing.T) {
	c := NewCollection()
	c.Add(run("m", 0, 200))
	c.Add(run("m", 0, 200))
	c.Add(run("m", 1, 200))
	if p, _ := c.Page(options); strings.Count(string(p.Sections[0].Body), ", 3 samples") != 4 {
		t.Error("want 3 samples")
	}
}

func TestALargeChangeAtTheNewestCommitIsNotYetConfirmed(t *testing.T) {
	c := NewCollection()
	for commit, step := range []struct {
		slow float64
		want string
	}{{200, ""}, {205, ""}, {200, ""}, {300, "v3 recent"}, {300, "v3 recent"}, {300, "v3"}, {300, "v3"}} {
		c.Add(run("m", commit, step.slow))
		p, shifts := c.Page(options)
		got := ""
		for _, s := range shifts {
			if got += s.Commit; s.IsRecent {
				got += " recent"
			}
		}
		body := string(p.Sections[0].Body)
		if got != step.want || strings.Contains(body, "Not yet confirmed") != strings.HasSuffix(got, "recent") {
			t.Errorf("after commit %d: %q, want %q", commit, got, step.want)
		}
		if hasChart := strings.Contains(body, "over commits"); hasChart != (commit > 0) {
			t.Errorf("after commit %d, a chart is drawn: %v", commit, hasChart)
		}
	}
}

// A machine that changes its speed between rounds does not change a ratio.
func TestVariantsAreComparedRoundByRound(t *testing.T) {
	var rows []history.Row
	for name, times := range map[string][]float64{"BenchmarkA/x": {100, 100, 200, 200, 200}, "BenchmarkA/y": {400, 400, 800, 800, 400}} {
		for _, ns := range times {
			rows = append(rows, history.Row{RunID: "1", Revision: "v1", Benchmark: name, Unit: "ns/op", Sample: ns})
		}
	}
	c := NewCollection()
	c.Add(rows)
	if p, _ := c.Page(options); !strings.Contains(string(p.Sections[0].Body), "4.00×") {
		t.Errorf("no ratio of 4 in %s", p.Sections[0].Body)
	}
}

func TestNumbersSortByValue(t *testing.T) {
	if names := []string{padNumbers("n=8/x"), padNumbers("n=16/a"), padNumbers("n=100")}; !slices.IsSorted(names) {
		t.Errorf("%q", names)
	}
}
