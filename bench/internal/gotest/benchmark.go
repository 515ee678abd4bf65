package gotest

import (
	"context"
	"errors"
	"fmt"
	"regexp"
	"runtime"
	"slices"
	"strings"
	"time"

	"golang.org/x/perf/benchfmt"

	"github.com/boardmill/boardmill/bench/internal/results"
)

// A Benchmark is one benchmark or sub-benchmark that gives a result, at one value of GOMAXPROCS.
type Benchmark struct {
	Package *Package
	Name    string   // in full. It has a suffix such as "-4" only if the tree has a list of CPU values
	Units   []string // those that it reports

	bare   string // the name without any suffix
	procs  int
	better map[string]string
	first  *benchfmt.Result // from its discovery
	timing *timing          // nil until it is first measured
}

// An Omission is a benchmark that gave no result, since it skipped itself or failed.
type Omission struct {
	Name   string // without a suffix; empty if the binary fails outside any benchmark
	Failed bool
	Reason string // the last line that it printed
}

// Covers reports whether a benchmark is the one omitted, or lies below it.
func (o Omission) Covers(b *Benchmark) bool {
	return o.Name == "" || strings.HasPrefix(b.bare+"/", o.Name+"/")
}

// A Discovery is what a package's benchmarks did when each was run once.
type Discovery struct {
	Benchmarks []*Benchmark
	Omissions  []Omission
	// Failure is the error of the first run in which a benchmark failed, or nil.
	Failure error
}

// discoveryTime is enough for a first guess at the time of an iteration.
const discoveryTime = time.Millisecond

// Discover runs, once and briefly, the benchmarks that pattern matches and skip does not, as for 'go test -bench -skip'.
// An empty skip leaves none out.
func (p *Package) Discover(ctx context.Context, pattern, skip string) (d Discovery, err error) {
	list := p.tree.CPU
	if list == nil {
		list = []int{runtime.GOMAXPROCS(0)}
	}
	for _, procs := range list {
		if err := p.discover(ctx, &d, procs, pattern, skip); err != nil {
			return d, err
		}
	}
	return d, nil
}

func (p *Package) discover(ctx context.Context, d *Discovery, procs int, pattern, skip string) error {
	args := []string{"-test.bench=" + pattern, "-test.benchtime=" + discoveryTime.String()}
	if skip != "" {
		args = append(args, "-test.skip="+skip)
	}
	r, err := p.run(ctx, launch{subject: "a benchmark of " + p.ImportPath, procs: procs, args: args})
	if err != nil && !errors.Is(err, errFailed) {
		return err
	}
	if err != nil && r.current == "" && !r.hasFailure() {
		r.omitted = append(r.omitted, Omission{Failed: true, Reason: r.said})
	}
	if d.Failure == nil {
		d.Failure = err
	}
	for _, result := range r.results {
		b := &Benchmark{Package: p, Units: results.Units(result), procs: procs, better: r.better, first: result}
		b.bare = "Benchmark" + strings.TrimSuffix(result.Name.String(), procsSuffix(procs))
		if b.Name = b.bare; p.tree.CPU != nil {
			b.Name += procsSuffix(procs)
		}
		if !slices.ContainsFunc(d.Benchmarks, func(known *Benchmark) bool { return known.Name == b.Name }) {
			d.Benchmarks = append(d.Benchmarks, b)
		}
	}
	for _, omission := range r.omitted {
		omission.Name = strings.TrimSuffix(omission.Name, procsSuffix(procs))
		d.Omissions = append(d.Omissions, omission)
	}
	// A crash has ended the process, so the benchmarks after it need another.
	if crashed := namePattern(r.current); err != nil && r.current != "" && !strings.Contains(skip, crashed) {
		d.Omissions = append(d.Omissions, Omission{Name: r.current, Failed: true, Reason: r.said})
		return p.discover(ctx, d, procs, pattern, strings.TrimPrefix(skip+"|"+crashed, "|"))
	}
	return nil
}

func procsSuffix(procs int) string {
	if procs == 1 {
		return ""
	}
	return fmt.Sprintf("-%d", procs)
}

// Timed reports whether the benchmark gives ns/op, which it can suppress.
func (b *Benchmark) Timed() bool { return slices.Contains(b.Units, results.Time) }

// HigherIsBetter reports that of a unit. Unless the benchmark has printed its direction, it holds for rates.
func (b *Benchmark) HigherIsBetter(unit string) bool {
	if direction, ok := b.better[unit]; ok {
		return direction == "higher"
	}
	return results.IsRate(unit)
}

// Pattern returns the pattern for 'go test -bench' that matches this benchmark, and those below it.
func (b *Benchmark) Pattern() string { return namePattern(b.bare) }

func namePattern(name string) string {
	return "^" + strings.ReplaceAll(regexp.QuoteMeta(name), "/", "$/^") + "$"
}

// A Failure is the error of a benchmark that passed its discovery and failed later.
type Failure struct {
	Benchmark *Benchmark
	error
}

func (f *Failure) Unwrap() error { return f.error }

// A sample is one result of a benchmark, from a process of its own.
type sample struct {
	*run
	result *benchfmt.Result
}

// timed returns the length of the sample as it was reported.
func (s sample) timed() time.Duration { return timeTaken(s.result) }

func timeTaken(r *benchfmt.Result) time.Duration {
	return time.Duration(results.Value(r, results.Time) * float64(r.Iters))
}

// sample runs so many iterations of this benchmark alone. It fills in the launch, and on one core GOMAXPROCS is 1.
func (b *Benchmark) sample(ctx context.Context, iterations int, l launch) (sample, error) {
	l.subject, l.procs = b.Name+" of "+b.Package.ImportPath, b.procs
	l.watch = l.watch || b.timing != nil && b.timing.setUpWait > 0
	if l.core != nil {
		l.procs = 1 // or the collector's threads would spin, waiting for each other
	}
	l.args = append(slices.Clip(l.args), "-test.bench="+b.Pattern(), fmt.Sprintf("-test.benchtime=%dx", iterations))
	if strings.Contains(b.bare, "/") { // siblings can be named "a/b" and "a/" beside "a"
		l.args = append(l.args, "-test.skip="+b.Pattern()+"/.*")
	}
	r, err := b.Package.run(ctx, l)
	switch {
	case errors.Is(err, errFailed):
		return sample{}, &Failure{b, err}
	case err != nil:
		return sample{}, err
	case len(r.results) == 0:
		return sample{}, &Failure{b, b.Package.tree.errorf("%s gave no result when run alone; expected a name that is the same in every run", l.subject)}
	}
	// On one core or not, a benchmark keeps one name in benchstat and in the history.
	r.results[0].Name = b.first.Name
	return sample{r, r.results[0]}, nil
}

// Profile runs the benchmark for some iterations, and writes its CPU profile to an absolute path.
func (b *Benchmark) Profile(ctx context.Context, iterations int, path string) error {
	_, err := b.sample(ctx, iterations, launch{args: []string{"-test.cpuprofile=" + path}})
	return err
}
