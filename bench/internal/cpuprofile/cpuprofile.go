// Package cpuprofile reads the CPU profiles of benchmarks: on which goroutines the time was spent,
// and in which functions it grew.
package cpuprofile

import (
	"cmp"
	"fmt"
	"os"
	"slices"
	"strings"

	"github.com/google/pprof/profile"
)

// A Stack is a chain of calls, and how often the profiler found it running.
type Stack struct {
	Functions []string // the innermost first; at least one
	Count     int64
}

// A Profile is the stacks of one or more runs.
type Profile []Stack

// Read reads a file that 'go test -cpuprofile' wrote.
func Read(path string) (Profile, error) {
	content, err := os.ReadFile(path)
	if err != nil {
		return nil, err
	}
	parsed, err := profile.ParseData(content)
	if err != nil {
		return nil, fmt.Errorf("%s: %w", path, err)
	}
	var stacks Profile
	for _, sample := range parsed.Sample {
		var functions []string
		for _, location := range sample.Location {
			for _, line := range location.Line {
				functions = append(functions, line.Function.Name)
			}
		}
		if len(functions) > 0 {
			stacks = append(stacks, Stack{Functions: functions, Count: sample.Value[0]})
		}
	}
	return stacks, nil
}

func (s Stack) outermost() string { return s.Functions[len(s.Functions)-1] }

// HasWorkers reports whether a notable part of the time was spent on goroutines that the code under test
// started, as RunParallel does. Other programs change when goroutines run, but not their shares.
func (p Profile) HasWorkers() bool {
	const (
		leastShare   = 0.1 // of the benchmark's own time: more than a ticker or a logger takes
		deepestWhole = 63  // the profiler may cut a deeper stack off, and its goroutine is then unknown
	)
	var own, workers int64
	for _, s := range p {
		switch root := s.outermost(); {
		case slices.Contains(s.Functions, "testing.(*B).runN"):
			own += s.Count
		case strings.HasPrefix(root, "runtime.") || strings.HasPrefix(root, "runtime/"):
		case strings.HasPrefix(root, "testing.") && !strings.Contains(root, "RunParallel"):
		case len(s.Functions) <= deepestWhole:
			workers += s.Count
		}
	}
	return float64(workers) > leastShare*float64(own)
}

// Costs divides the time of one iteration among the functions of a profile of the package importPath.
// Time in the standard library is charged to the function that called into it, since that is the
// one that a commit can have changed. The runtime's own goroutines are charged as a whole.
func (p Profile) Costs(importPath string, nanoseconds float64) map[string]float64 {
	var total int64
	for _, s := range p {
		total += s.Count
	}
	costs := map[string]float64{}
	for _, s := range p {
		charged := s.outermost()
		if at := slices.IndexFunc(s.Functions, func(name string) bool { return !standard(name, importPath) }); at >= 0 {
			charged = s.Functions[at]
		}
		costs[charged] += nanoseconds * float64(s.Count) / float64(total)
	}
	return costs
}

// standard reports whether a function is of the standard library, whose paths start without a
// domain. A module's path may too, so that of the package under test is known by name.
func standard(function, importPath string) bool {
	function, _, _ = strings.Cut(function, "[") // type arguments can hold paths
	first, _, hasSlash := strings.Cut(function, "/")
	if !hasSlash {
		first, _, _ = strings.Cut(function, ".")
	}
	own, _, _ := strings.Cut(importPath, "/")
	return !strings.ContainsAny(first, ".%") && strings.TrimSuffix(first, "_test") != own
}

// Grown returns the functions whose cost grew by a notable part of all growth, the most grown first.
func Grown(before, after map[string]float64) []string {
	const (
		mostNamed  = 5
		leastShare = 0.1 // a profile of a few hundred samples moves by less than this at random
	)
	growth := func(name string) float64 { return after[name] - before[name] }
	var names []string
	var total float64
	for name := range after {
		if growth(name) > 0 {
			names = append(names, name)
			total += growth(name)
		}
	}
	slices.SortFunc(names, func(a, b string) int { return cmp.Or(cmp.Compare(growth(b), growth(a)), cmp.Compare(a, b)) })
	for i, name := range names {
		if i == mostNamed || (i > 0 && growth(name) < leastShare*total) {
			return names[:i]
		}
	}
	return names
}
