package gotest

import (
	"context"
	"math"
	"math/rand/v2"
	"slices"
	"time"

	"golang.org/x/perf/benchfmt"
	"golang.org/x/sync/errgroup"

	"github.com/boardmill/boardmill/bench/internal/results"
)

const (
	// usualLength is that of a sample, unless the benchmark needs longer ones.
	usualLength = 60 * time.Millisecond
	// FullLength is near that of a run of 'go test'.
	FullLength = 500 * time.Millisecond
)

// A Group is benchmarks that are measured against each other: the base and the head of one, or the variants of one job.
type Group struct {
	Members    []*Benchmark
	SampleTime time.Duration // the least length of a sample
	// Threshold, if not 0, is the change in time that matters, as a share, between members that are versions of one benchmark.
	// They then get the same number of iterations, so that a cost which is paid once a sample weighs the same on each.
	Threshold float64
	// MayPin lets the members share one core if none of them uses more.
	MayPin bool

	isPrepared bool
}

// Samples holds a row for each member of a group, and a column for each turn.
type Samples [][]*benchfmt.Result

// Pinned reports whether the members share one core, once the group has been measured.
func (g *Group) Pinned() bool { return g.isPrepared && g.clock() == sharedCore }

// Iterations returns how many the slowest member runs in about d, once the group has been measured. 0 stands for the length of a sample.
func (g *Group) Iterations(d time.Duration) int {
	if d == 0 {
		d = g.length()
	}
	iterations := mostIterations
	for _, member := range g.Members {
		iterations = min(iterations, iterationsIn(d, member.timing.iteration))
	}
	return iterations
}

func (g *Group) iterationsOf(member *Benchmark, d time.Duration) int {
	if g.Threshold != 0 {
		return g.Iterations(d)
	}
	return iterationsIn(d, member.timing.iteration)
}

// clock returns the one that suits all members.
func (g *Group) clock() (c clock) {
	if !g.MayPin {
		c = cpuShare
	}
	for _, member := range g.Members {
		c = max(c, member.timing.clock)
	}
	return c
}

func (g *Group) length() time.Duration {
	if slices.ContainsFunc(g.Members, func(b *Benchmark) bool { return b.timing != nil && b.timing.needsLength }) {
		return max(g.SampleTime, FullLength)
	}
	return max(g.SampleTime, usualLength)
}

// Measure takes turns for about span, and at least one. A turn gives a sample of each member.
func (g *Group) Measure(ctx context.Context, span time.Duration) (Samples, error) {
	if !g.isPrepared {
		// The head comes first, so that a benchmark which fails on both sides fails as the head's.
		for _, member := range slices.Backward(g.Members) {
			if err := member.try(ctx, g.length()); err != nil {
				return nil, err
			}
		}
		if err := g.confirm(ctx); err != nil {
			return nil, err
		}
		g.isPrepared = true
	}
	samples := make(Samples, len(g.Members))
	for begin := time.Now(); ; {
		start := time.Now()
		turn, err := g.turn(ctx, g.length(), false)
		if err != nil {
			return nil, err
		}
		for i, r := range turn {
			if long := g.Members[i].timing.memory; long != nil && g.length() < FullLength {
				results.CopyMemory(r, long)
			}
			samples[i] = append(samples[i], r)
		}
		// Stop if another turn would end further from the deadline than this one.
		if span-time.Since(begin) < time.Since(start)/2 {
			return samples, nil
		}
	}
}

// turn takes a sample of each member, timed by the group's clock. With check, it first makes
// sure that the samples suit that clock, and otherwise goes on to another.
func (g *Group) turn(ctx context.Context, length time.Duration, check bool) ([]*benchfmt.Result, error) {
	used := g.clock()
	take := g.takeApart
	if used == sharedCore {
		take = g.takeTogether
	}
	samples, times, err := take(ctx, length, check)
	for i, member := range g.Members {
		t := member.timing
		switch {
		case used == sharedCore && err != nil && ctx.Err() == nil:
			// Two processes may want the same port, and a name may come from GOMAXPROCS. Any other failure will show again.
			t.clock = cpuShare
		case err != nil || !check:
		case t.waits(samples[i]):
			t.clock = wallClock
		case used == sharedCore && stopsItsTimer(times[i], samples[i].byShare(), samples[i].result.Iters):
			t.clock = cpuShare
		}
	}
	if g.clock() != used {
		return g.turn(ctx, length, check)
	} else if err != nil {
		return nil, err
	}
	turn := make([]*benchfmt.Result, len(samples))
	for i, s := range samples {
		if turn[i] = s.result; used != wallClock {
			results.Retime(s.result, times[i])
		}
	}
	return turn, nil
}

// stopsItsTimer reports whether the CPU time of a full sample is not what its timer measured.
func stopsItsTimer(byCPU, byTimer float64, iterations int) bool {
	const tolerance = 0.05
	return math.Abs(byCPU-byTimer)*float64(iterations) > tolerance*max(float64(FullLength), byTimer*float64(iterations))
}

// takeApart runs the members one after the other. It returns their samples, and the nanoseconds of an iteration by cpuShare.
func (g *Group) takeApart(ctx context.Context, length time.Duration, watch bool) (samples []sample, times []float64, err error) {
	samples, times = make([]sample, len(g.Members)), make([]float64, len(g.Members))
	for _, i := range rand.Perm(len(g.Members)) {
		member := g.Members[i]
		if samples[i], err = member.sample(ctx, g.iterationsOf(member, length), launch{watch: watch}); err != nil {
			return nil, nil, err
		}
		times[i] = samples[i].byShare()
	}
	return samples, times, nil
}

// takeTogether is takeApart for the clock sharedCore. The kernel lets the processes alternate every few milliseconds.
func (g *Group) takeTogether(ctx context.Context, length time.Duration, watch bool) (samples []sample, times []float64, err error) {
	core := anyCore()
	runAll := func(extra func(*Benchmark) int) ([]sample, error) {
		samples := make([]sample, len(g.Members))
		var running errgroup.Group
		for _, i := range rand.Perm(len(g.Members)) {
			running.Go(func() (err error) {
				samples[i], err = g.Members[i].sample(ctx, baselineIterations+extra(g.Members[i]), launch{core: core, watch: watch})
				return err
			})
		}
		return samples, running.Wait()
	}
	baselines, err := runAll(func(*Benchmark) int { return 0 })
	if err != nil {
		return nil, nil, err
	}
	if samples, err = runAll(func(member *Benchmark) int { return g.iterationsOf(member, length) }); err != nil {
		return nil, nil, err
	}
	for i, s := range samples {
		nanoseconds := float64(s.cpu-baselines[i].cpu) / float64(g.iterationsOf(g.Members[i], length))
		if s.cpu-baselines[i].cpu < baselines[i].cpu/4 { // a far faster member, whose time is lost in the noise of starting
			nanoseconds = s.byShare()
		}
		times = append(times, nanoseconds)
	}
	return samples, times, nil
}
