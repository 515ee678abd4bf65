package gotest

import (
	"context"
	"path/filepath"
	"regexp"
	"slices"
	"time"

	"golang.org/x/perf/benchfmt"

	"github.com/boardmill/boardmill/bench/internal/cpuprofile"
	"github.com/boardmill/boardmill/bench/internal/results"
)

// A clock is a way to time a benchmark. Each suits more benchmarks than the one before, and is noisier.
type clock int

const (
	// sharedCore runs the members of a group at the same time on one core, so that all meet the machine in the same
	// state. The time is the CPU time of a process, less that of one which runs only baselineIterations.
	sharedCore clock = iota
	// cpuShare runs one member after the other. The time is the one reported, less the share for which the process had no core.
	cpuShare
	// wallClock takes the time as it is reported.
	wallClock
)

const (
	// baselineIterations is the fewest for which Go does all that it does around a longer run.
	baselineIterations = 2
	// 'go test' runs no more iterations than this either.
	mostIterations = 1_000_000_000
)

// A timing says how a benchmark is sampled.
type timing struct {
	clock     clock
	iteration float64       // about the nanoseconds that one takes
	setUpWait time.Duration // for which a process sleeps outside its iterations

	// The rest is known once isConfirmed, when it has been run at length.
	isConfirmed bool
	needsLength bool             // shorter samples give another result
	memory      *benchfmt.Result // if not nil, a long sample whose allocations stand for those of the others
}

func iterationsIn(d time.Duration, nanoseconds float64) int {
	return int(min(max(float64(d)/nanoseconds, 1), mostIterations))
}

// try finds, the first time, how long an iteration takes and which clock suits the benchmark.
func (b *Benchmark) try(ctx context.Context, length time.Duration) error {
	if b.timing != nil {
		return nil
	}
	// A benchmark can report any figure as ns/op, but it did run for discoveryTime.
	t := &timing{iteration: float64(max(timeTaken(b.first), discoveryTime)) / float64(max(b.first.Iters, 1))}
	if t.iteration >= float64(time.Second) { // 'go test' would stop after this one iteration too
		t.clock, b.timing = wallClock, t
		return nil
	}
	baseline, err := b.sample(ctx, baselineIterations, launch{watch: true})
	if err != nil {
		return err
	}
	t.setUpWait = baseline.asleep
	t.iteration = min(t.iteration, max(baseline.timedIfIdle()/baselineIterations, 1))

	// The first guess holds whatever is done on first use, and nothing of what is done while the timer is stopped.
	// So the trial goes by what more iterations add to the baseline, timed or not.
	const firstLength, mostUntimed = 4 * time.Millisecond, 4
	profilePath := filepath.Join(b.Package.tree.Scratch, "trial.pprof")
	var s sample
	for more := iterationsIn(firstLength, t.iteration); ; {
		if s, err = b.sample(ctx, baselineIterations+more, launch{watch: true, args: []string{"-test.cpuprofile=" + profilePath}}); err != nil {
			return err
		}
		took := max(s.timedIfIdle()-baseline.timedIfIdle(), float64(s.spent()-baseline.spent())/mostUntimed, 1)
		t.iteration = took / float64(more)
		const mostGrowth = 20 // the time of a few iterations says little
		next := min(iterationsIn(length, t.iteration), mostGrowth*more)
		if took >= max(float64(length)/2, baseline.timedIfIdle()) || next <= more {
			break
		}
		more = next
	}

	const mostBaseline, mostCores = 3, 1.25
	profile, _ := cpuprofile.Read(profilePath) // a benchmark may run a profiler of its own
	switch {
	case profile.HasWorkers(), t.waits(s), b.makesUpItsTime(baseline, s):
		t.clock = wallClock
	case float64(s.cpu) > mostCores*float64(s.wall), // the collector is a second worker
		baseline.cpu > mostBaseline*length, // its noise would drown the sample
		b.Package.tree.CPU != nil && b.procs > 1,
		slices.ContainsFunc(b.Units, func(unit string) bool { return unit != results.Time && duration.MatchString(unit) }):
		t.clock = cpuShare
	}
	b.timing = t
	return nil
}

// timedIfIdle returns about the nanoseconds that a watched sample would have reported on an idle machine.
func (s sample) timedIfIdle() float64 {
	if s.timed() > s.wall { // it is made up
		return float64(s.timed())
	}
	return float64(s.timed()) * float64(s.spent()) / float64(s.wall)
}

// duration matches a benchmark's own unit of time, such as ns/item or p99-ms, which a shared core would double.
var duration = regexp.MustCompile(`^([^/]*[-_])?(ns|[uµm]?s|secs?|seconds)([-_/].*)?$`)

// waits reports whether a watched sample slept for a notable part of its time, which CPU time would miss.
func (t *timing) waits(s sample) bool {
	const share, least = 0.02, 10 * time.Millisecond
	return s.asleep-t.setUpWait > max(time.Duration(share*float64(s.cpu)), least)
}

// makesUpItsTime reports whether the ns/op of two samples come from ReportMetric, and not from the clock.
func (b *Benchmark) makesUpItsTime(one, other sample) bool {
	first := results.Value(b.first, results.Time)
	isConstant := results.Value(one.result, results.Time) == first && results.Value(other.result, results.Time) == first
	return isConstant || other.timed() > 2*other.wall
}

// byShare returns the nanoseconds of an iteration by the clock cpuShare. A process that sleeps in its set-up must have been watched.
func (s sample) byShare() float64 {
	return results.Value(s.result, results.Time) * min(float64(s.cpu)/float64(max(s.wall-s.asleep, 1)), 1)
}
