package bench_test

import (
	"strings"
	"testing"

	"github.com/boardmill/boardmill/bench"
)

func TestMarkdownKeepsNamesFromTheCodeAsText(t *testing.T) {
	name := bench.Name{Package: "m", Name: "BenchmarkA"}
	c := bench.Comparison{
		Regressed:    true,
		Benchmarks:   []bench.Change{{Name: name, Verdict: "same", Rounds: 6, Interval: &bench.Interval{}, Fails: true}},
		Metrics:      []bench.MetricChange{{Name: name, Unit: "<b>/op", Verdict: "worse", Base: 1, Head: 2}},
		ChangedTests: []bench.ChangedTests{{Package: "m", Files: []string{"<b>_test.go"}}},
		Profiles:     []bench.Profile{{Name: name, Functions: []bench.FunctionCost{{Function: "<b>", Base: 1, Head: 3}}}},
	}
	var out strings.Builder
	if err := c.WriteMarkdown(&out); err != nil {
		t.Fatal(err)
	}
	for _, want := range []string{"1 with worse `<b>/op`", "**same, worse `<b>/op`**", "same work: `<b>_test.go`", "| `<b>` |"} {
		if !strings.Contains(out.String(), want) {
			t.Errorf("no %q in:\n%s", want, &out)
		}
	}
	if strings.Count(out.String(), "<b>") != strings.Count(out.String(), "`<b>") {
		t.Errorf("a name stands outside a code span:\n%s", &out)
	}
}

func TestTheMarkdownHeadingAgreesWithTheRows(t *testing.T) {
	for _, test := range []struct {
		row         bench.Change
		allocations string
		want        string
	}{
		{bench.Change{Verdict: "same"}, "same", "no regression found"},
		{bench.Change{Verdict: "slower"}, "same", "passed"},
		{bench.Change{Verdict: "slower", Fails: true, Doubt: "metric"}, "inconclusive", "regression"},
		{bench.Change{Verdict: "inconclusive", Fails: true, Doubt: "noise"}, "worse", "regression"},
		{bench.Change{Verdict: "inconclusive", Fails: true, Doubt: "noise"}, "same", "failed"},
		{bench.Change{Verdict: "inconclusive", Doubt: "noise"}, "same", "passed, with open verdicts"},
		{bench.Change{Verdict: "probably slower", Fails: true, Doubt: "noise"}, "same", "regression"},
	} {
		c := bench.Comparison{
			Regressed:  test.row.Fails,
			Benchmarks: []bench.Change{test.row},
			Metrics:    []bench.MetricChange{{Unit: "allocs/op", Verdict: test.allocations}},
		}
		var out strings.Builder
		if err := c.WriteMarkdown(&out); err != nil {
			t.Fatal(err)
		}
		if isFolded := strings.Contains(out.String(), "<details>"); isFolded != (test.want == "no regression found") {
			t.Errorf("%+v is folded: %v", test.row, isFolded)
		}
		if got, _, _ := strings.Cut(out.String(), "\n"); got != "### Benchmarks: "+test.want {
			t.Errorf("%+v with allocations %s: got %q, want %q", test.row, test.allocations, got, test.want)
		}
	}
}
