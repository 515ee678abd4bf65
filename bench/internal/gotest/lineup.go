package gotest

import (
	"context"
	"errors"
	"io"
	"math/rand/v2"
	"slices"
	"strings"
	"time"

	"golang.org/x/perf/benchfmt"
)

const (
	// From this length on, a sample is long enough to need no warm-up.
	longSample = 20 * time.Millisecond
	// From this length on, starting a process for each iteration costs less than a warm-up would.
	slowIteration = 100 * time.Millisecond

	turnsPerSitting = 16
	mostTurns       = 200
)

// A Lineup is benchmarks that are measured against each other: the base and the head of one, or
// the variants of one job. They take turns, so that whatever disturbs the machine disturbs all alike.
type Lineup struct {
	Members    []*Benchmark
	SampleTime time.Duration
	// SameCount gives all members the same number of iterations, so that a cost paid once a
	// sample weighs the same on each.
	SameCount bool
	// MayPin lets the members share one core if none of them uses more.
	MayPin bool

	iterations []int
	alone      bool // a process for every sample
	pinned     bool
	unproven   []*Benchmark // not yet seen to use one core
	refusals   int
	startUp    time.Duration // of all members' processes, in the last sitting
	turn       time.Duration // of one turn each, in the last sitting
	perTurn    int           // samples that a turn uses up
}

// Samples holds a row for each member of a lineup, and a column for each turn.
type Samples [][]*benchfmt.Result

// Pinned reports whether the members were confined to one core.
func (l *Lineup) Pinned() bool { return l.pinned }

// Measure takes turns for about span, and at least one.
func (l *Lineup) Measure(ctx context.Context, span time.Duration) (Samples, error) {
	if l.iterations == nil {
		l.prepare()
	}
	if err := l.tryPinning(ctx); err != nil {
		return nil, err
	}
	samples := make(Samples, len(l.Members))
	for deadline := time.Now().Add(span); ; {
		start := time.Now()
		var err error
		if l.alone {
			err = l.turnAlone(ctx, samples)
		} else if err = l.sit(ctx, samples, span); err == nil && len(samples[0]) == 0 {
			err = l.turnAlone(ctx, samples) // the processes ran out of samples before they could be paused
		}
		if err != nil || time.Until(deadline) < time.Since(start)/2 {
			return samples, err
		}
	}
}

func (l *Lineup) prepare() {
	var slowest time.Duration
	for _, member := range l.Members {
		slowest = max(slowest, member.iteration)
	}
	for _, member := range l.Members {
		iteration := member.iteration
		if l.SameCount {
			iteration = slowest
		}
		iterations := max(l.SampleTime/iteration, 1)
		l.iterations = append(l.iterations, int(iterations))
		l.turn += 2 * iterations * member.iteration
	}
	l.perTurn = 2
	l.alone = !canPause || slowest >= slowIteration
	l.unproven = slices.Clone(l.Members)
}

// tryPinning pins the lineup from now on once each member has been seen to use one core.
func (l *Lineup) tryPinning(ctx context.Context) error {
	const mostRefusals = 6
	if !canPin || !l.MayPin || l.alone || l.refusals == mostRefusals {
		return nil
	}
	for len(l.unproven) > 0 {
		one, err := l.unproven[0].usesOneCore(ctx)
		if err != nil {
			return err
		}
		if one {
			l.unproven = l.unproven[1:]
		} else if l.refusals++; l.refusals%2 == 0 {
			return nil // until the next round, when the machine may be quieter
		}
	}
	l.pinned = true
	return nil
}

func (l *Lineup) turnAlone(ctx context.Context, samples Samples) error {
	for _, i := range rand.Perm(len(l.Members)) {
		r, err := l.Members[i].sampleAlone(ctx, l.iterations[i])
		if err != nil {
			return err
		}
		samples[i] = append(samples[i], r)
	}
	return nil
}

// sit starts a process for each member, and lets one run at a time until any has no samples left.
// A set-up outside the benchmark's own function is thus paid once for many samples.
func (l *Lineup) sit(ctx context.Context, samples Samples, span time.Duration) error {
	// Sittings are short, as each process has a speed of its own, but worth their start-up.
	turns := min(int(span/l.turn), turnsPerSitting)
	turns = min(max(turns, int(l.startUp/l.turn), 1), mostTurns)
	if l.startUp == 0 {
		turns = min(turns, 3) // the costs are not known yet
	}

	start, core, cores := time.Now(), anyCore(), procs()
	if l.pinned {
		cores = 1 // or the collector's threads would spin, waiting for each other
	}
	running := make([]*process, len(l.Members))
	for _, i := range rand.Perm(len(running)) {
		proc, err := l.Members[i].start(ctx, cores, l.iterations[i], 1+turns*l.perTurn)
		if err != nil {
			return err
		}
		defer proc.stop()
		if _, err := proc.first(); err != nil {
			return err
		}
		proc.pause()
		if l.pinned {
			proc.pin(core)
		}
		running[i] = proc
	}
	l.startUp = time.Since(start)

	if err := l.takeTurns(running, samples); !errors.Is(err, io.EOF) {
		return err
	}
	for _, proc := range running {
		if _, err := proc.rest(); err != nil {
			return err
		}
	}
	return nil
}

// takeTurns returns io.EOF when a process has no samples left. The order is drawn once: a process
// that ran twice in a row would find its caches warmer than its rival does.
func (l *Lineup) takeTurns(running []*process, samples Samples) error {
	start, order := time.Now(), rand.Perm(len(running))
	for taken := 1; ; taken++ {
		column, perTurn := make([]*benchfmt.Result, len(running)), 1
		for _, i := range order {
			r, used, err := running[i].takeTurn()
			if err != nil {
				if taken == 1 {
					l.perTurn = 2
				}
				return err
			}
			column[i], perTurn = r, max(perTurn, used)
		}
		for i, r := range column {
			// Pinned or not, a benchmark keeps one name in benchstat and in the history.
			r.Name = benchfmt.Name(strings.TrimPrefix(l.Members[i].Name, "Benchmark") + procsSuffix())
			samples[i] = append(samples[i], r)
		}
		l.turn, l.perTurn = time.Since(start)/time.Duration(taken), perTurn
	}
}

// takeTurn resumes the process for one clean sample, and says how many samples that used up. The
// first to arrive may have been timed across the pause and has cold caches, so it serves as the
// warm-up, unless it was long in coming and its timer started after the pause.
func (p *process) takeTurn() (r *benchfmt.Result, used int, err error) {
	for len(p.results) > 0 {
		<-p.results // taken before the pause took hold
	}
	start := time.Now()
	p.resume()
	defer p.pause()
	if r, err = p.next(); err != nil {
		return nil, 0, err
	}
	if passed := time.Since(start); passed >= longSample && timeTaken(r) < passed {
		return r, 1, nil
	}
	r, err = p.next()
	return r, 2, err
}
