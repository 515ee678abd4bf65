package gotest

import (
	"slices"
	"testing"

	"golang.org/x/perf/benchfmt"

	"github.com/boardmill/boardmill/bench/internal/results"
)

func TestOutputFindsResultsAmongOtherText(t *testing.T) {
	const text = "pkg: example.com/p\nBenchmarkA\nstatus: starting\nBenchmarks are fun\nUnit hits assume=exact better=higher\n" +
		"no newline, BenchmarkA-2   \t      10\t  25.5 ns/op\t 3 allocs/op\nBenchmarkB\n    a_test.go:9: wrong\n--- FAIL: BenchmarkB-2\n"
	out := &output{onResult: func() {}}
	for i := range len(text) {
		_, _ = out.Write([]byte{text[i]})
	}
	got := out.results
	if len(got) != 1 || got[0].Name.String() != "A-2" || results.Value(got[0], results.Time) != 25.5 ||
		got[0].GetConfig("pkg") != "example.com/p" || got[0].GetConfig("status") != "" || out.better["hits"] != "higher" {
		t.Errorf("got %+v, and the units %v", got, out.better)
	}
	if want := (Omission{Name: "BenchmarkB-2", Failed: true, Reason: "a_test.go:9: wrong"}); !slices.Equal(out.omitted, []Omission{want}) {
		t.Errorf("omitted %+v", out.omitted)
	}
}

func TestShortSamplesMustAgreeWithFullOnes(t *testing.T) {
	// turnsOf returns a turn for each base time, head time and head allocations.
	turnsOf := func(figures ...[3]float64) (all turns) {
		result := func(ns, allocations float64) *benchfmt.Result {
			return &benchfmt.Result{Values: []benchfmt.Value{{Value: ns, Unit: results.Time}, {Value: allocations, Unit: results.Allocations}}}
		}
		for _, f := range figures {
			all = append(all, []*benchfmt.Result{result(f[0], 0), result(f[1], f[2])})
		}
		return all
	}
	same := turnsOf([3]float64{100, 100})
	for _, c := range []struct {
		name        string
		usual, full turns
		want        bool
	}{
		{"a machine that drifts", same, turnsOf([3]float64{112, 113}), true},
		{"a late cost", same, turnsOf([3]float64{100, 106}), false},
		{"a late cost on both sides", same, turnsOf([3]float64{150, 150}), false},
		{"a cost in each sample", turnsOf([3]float64{100, 115}), same, false},
		{"allocations before the loop", turnsOf([3]float64{100, 100, 2}), same, false},
		{"one disturbed turn", turnsOf([3]float64{100, 110}, [3]float64{100, 101}, [3]float64{100, 99}), same, true},
		{"turns too noisy to tell", same, turnsOf([3]float64{100, 130}, [3]float64{100, 100}), false},
		{"a large change", turnsOf([3]float64{100, 200}), turnsOf([3]float64{100, 190}), true},
	} {
		g := Group{Members: make([]*Benchmark, 2), Threshold: 0.05}
		if got := g.agree(c.usual, c.full); got != c.want {
			t.Errorf("%s: %v", c.name, got)
		}
	}
}

func TestUnitsOfTimeAreKnown(t *testing.T) {
	for unit, want := range map[string]bool{"ns/item": true, "p99-ms": true, "sec/op": true, "µs": true, "MB/s": false, "syscalls/op": false, "boards/s": false} {
		if got := duration.MatchString(unit); got != want {
			t.Errorf("%s: %v", unit, got)
		}
	}
}
