package gate

import (
	"errors"
	"math"
	"math/rand/v2"
	"slices"
	"testing"
	"testing/synctest"
	"time"

	"golang.org/x/perf/benchfmt"

	"github.com/boardmill/boardmill/bench/internal/results"
)

// A simulation is a sampler with known truth. Its machine drifts, has outliers, and gives each layout
// a speed of its own. It spends the fake time of a synctest bubble.
type simulation struct {
	random      *rand.Rand
	changes     []float64 // percent
	extraAllocs float64   // of benchmark 0
	allocNoise  int
	layoutNoise float64
	overrun     time.Duration // of benchmark 0
	speed       float64       // a logarithm
}

func simulate(seed uint64, changes ...float64) *simulation {
	return &simulation{random: rand.New(rand.NewPCG(seed, 1)), changes: changes, layoutNoise: 0.02}
}

func (s *simulation) Relink([]int) error {
	time.Sleep(300 * time.Millisecond)
	return nil
}

func (s *simulation) Measure(benchmark int, span time.Duration) (Round, error) {
	extra := 0.0
	if benchmark == 0 {
		extra, span = s.extraAllocs, span+s.overrun
	}
	time.Sleep(span)
	sample := func(factor float64) float64 {
		s.speed += 0.001 + 0.02*s.random.NormFloat64() - 0.002*s.speed
		if s.random.Float64() < 0.1 {
			factor *= 1 + 5*s.random.Float64()
		}
		return factor * math.Exp(s.speed+0.03*s.random.NormFloat64())
	}
	allocs := func() float64 { return float64(100 + s.random.IntN(s.allocNoise+1)) }
	headFactor := (1 + s.changes[benchmark]/100) * math.Exp(s.layoutNoise*s.random.NormFloat64())
	var base, head []*benchfmt.Result
	for range 15 {
		base = append(base, result(sample(1), results.Allocations, allocs()))
		head = append(head, result(sample(headFactor), results.Allocations, allocs()+extra))
	}
	return NewRound(base, head, results.IsRate), nil
}

func result(nanoseconds float64, unit string, value float64) *benchfmt.Result {
	return &benchfmt.Result{Values: []benchfmt.Value{{Value: nanoseconds, Unit: results.Time}, {Value: value, Unit: unit}}}
}

func moreAllocations(a Assessment) bool { return a.Metrics[results.Allocations].Verdict == Worse }

type outcome struct {
	assessments []Assessment
	rounds      [][]Round
	took        time.Duration
}

func (s *simulation) run(t *testing.T, threshold float64, budget time.Duration) (o outcome) {
	synctest.Test(t, func(t *testing.T) {
		rules, start := Rules{Threshold: threshold, Benchmarks: len(s.changes), Gated: []string{results.Time, results.Allocations}}, time.Now()
		var err error
		if o.rounds, err = (Schedule{Rules: rules, Budget: budget}).Run(s); err != nil {
			t.Fatal(err)
		}
		o.took = time.Since(start)
		for _, rounds := range o.rounds {
			o.assessments = append(o.assessments, rules.Assess(rounds))
		}
	})
	return o
}

func TestUnchangedSuitesPass(t *testing.T) {
	runs := uint64(40)
	if testing.Short() {
		runs = 4
	}
	for _, test := range []struct {
		name                   string
		benchmarks             int
		threshold, layoutNoise float64
		mostAlarms             int
	}{
		{"a small suite", 8, 5, 0.02, 0},
		{"layout matters greatly", 8, 5, 0.2, 2},
		{"a large suite and no threshold", 40, 0, 0.02, 3},
	} {
		t.Run(test.name, func(t *testing.T) {
			alarms := 0
			for seed := range runs {
				s := simulate(seed, make([]float64, test.benchmarks)...)
				s.layoutNoise, s.allocNoise = test.layoutNoise, 3
				for _, j := range s.run(t, test.threshold, 0).assessments {
					if j.Regressed {
						alarms++
					}
				}
			}
			if alarms > test.mostAlarms {
				t.Errorf("%d false alarms in %d runs, want at most %d", alarms, runs, test.mostAlarms)
			}
		})
	}
}

func TestChangesAreNamed(t *testing.T) {
	changes, want := []float64{10, -12, 0, 1}, []Verdict{Slower, Faster, Same, Same}
	for seed := range uint64(30) {
		for i, j := range simulate(seed, changes...).run(t, 5, 0).assessments {
			if j.Verdict != want[i] || math.Abs(j.Change-changes[i]) > 5 {
				t.Errorf("seed %d: a change of %v%% is assessed as %+v", seed, changes[i], j)
			}
		}
	}
}

func TestOneMoreAllocationIsCaught(t *testing.T) {
	for seed := range uint64(30) {
		s := simulate(seed, 0, 0)
		s.extraAllocs, s.allocNoise = 1, int(seed%2)
		if j := s.run(t, 5, 0).assessments; !moreAllocations(j[0]) || moreAllocations(j[1]) {
			t.Errorf("seed %d: %+v", seed, j)
		}
	}
}

func TestTimeGoesToOpenVerdicts(t *testing.T) {
	o := simulate(1, 5, 0, 50).run(t, 5, 0)
	if o.assessments[0].Verdict != Inconclusive || len(o.rounds[0]) <= len(o.rounds[1]) || len(o.rounds[2]) != looks[0] {
		t.Errorf("%d, %d and %d rounds: %+v", len(o.rounds[0]), len(o.rounds[1]), len(o.rounds[2]), o.assessments)
	}
	if o.took > suspectBudgetFactor*leastDefaultBudget+2*time.Second {
		t.Errorf("took %v", o.took)
	}
}

// A seesaw is a sampler whose rounds lie far above and far below a ratio in turn.
type seesaw struct{ logRatio, swing float64 }

func (*seesaw) Relink([]int) error { return nil }

func (s *seesaw) Measure(int, time.Duration) (Round, error) {
	time.Sleep(3 * time.Second)
	s.swing = -s.swing
	return Round{LogRatio: s.logRatio + s.swing}, nil
}

func TestAnOpenSlowdownGetsMoreTimeAndThenFails(t *testing.T) {
	for _, c := range []struct {
		logRatio float64
		want     Verdict
		took     time.Duration
	}{{0.3, ProbablySlower, 4 * leastDefaultBudget}, {-0.3, Inconclusive, leastDefaultBudget}} {
		synctest.Test(t, func(t *testing.T) {
			rules, start := Rules{Threshold: 5, Benchmarks: 1, Gated: []string{results.Time}}, time.Now()
			rounds, err := Schedule{Rules: rules}.Run(&seesaw{c.logRatio, 1})
			a := rules.Assess(rounds[0])
			if err != nil || a.Verdict != c.want || a.Regressed != (c.want == ProbablySlower) || time.Since(start) != c.took {
				t.Errorf("after %v: %+v, %v", time.Since(start), a, err)
			}
		})
	}
}

func TestSlowBenchmarks(t *testing.T) {
	slow := func() *simulation {
		s := simulate(1, 0, 0)
		s.overrun, s.layoutNoise = 20*time.Second, 0.3
		return s
	}
	if o := slow().run(t, 5, 0); len(o.rounds[0]) < looks[0] || len(o.rounds[1]) < looks[2] {
		t.Errorf("%d rounds of the slow benchmark and %d of the quick one; want a first look, and no starving", len(o.rounds[0]), len(o.rounds[1]))
	}
	if o := slow().run(t, 5, 30*time.Second); len(o.rounds[0]) != 2 || o.assessments[0].Verdict != Inconclusive {
		t.Errorf("%d rounds of 20 s within a budget of 30 s: %+v", len(o.rounds[0]), o.assessments[0])
	}
}

// A failingSampler fails after some measurements.
type failingSampler struct {
	*simulation
	left int
}

var errBroken = errors.New("broken")

func (f *failingSampler) Measure(benchmark int, span time.Duration) (Round, error) {
	if f.left == 0 {
		return Round{}, errBroken
	}
	f.left--
	return f.simulation.Measure(benchmark, span)
}

func TestAFailureEndsTheScheduleAndKeepsItsRounds(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		rounds, err := Schedule{Rules: Rules{Benchmarks: 2}}.Run(&failingSampler{simulate(1, 0, 0), 4})
		if !errors.Is(err, errBroken) || len(rounds[0]) != 2 || len(rounds[1]) != 2 {
			t.Errorf("got %v with %v", err, rounds)
		}
	})
}

func TestTheVerdictFollowsFromTheIntervalShown(t *testing.T) {
	random := rand.New(rand.NewPCG(1, 1))
	seen := map[Verdict]bool{}
	for range 2000 {
		rounds := make([]Round, 3+random.IntN(6))
		centre, noise := random.NormFloat64(), random.Float64()*random.Float64()
		for i := range rounds {
			rounds[i].LogRatio = (centre + random.NormFloat64()) * noise
		}
		a := Rules{Threshold: 5, Benchmarks: 50}.Assess(rounds)
		seen[a.Verdict] = true
		if (a.Low > 5) != (a.Verdict == Slower) || (a.High < -5) != (a.Verdict == Faster) {
			t.Fatalf("%+v", a)
		}
	}
	if len(seen) != 5 {
		t.Errorf("only %v came up", seen)
	}
}

func TestMetrics(t *testing.T) {
	for _, test := range []struct {
		unit       string
		base, head float64
		want       Verdict
	}{
		{"B/op", 64, 1024, Worse},
		{"B/op", 1000, 1040, Same},
		{"B/op", 0, 1, Same},
		{"B/op", 0, 8, Worse},
		{"allocs/op", 1000, 1001, Worse},
		{"allocs/op", 2, 1, Better},
		{"syscalls/op", 3, 30, Worse},
		{"balance", -10, -20, Better},
		{"MB/s", 100, 50, Worse},
		{"boards/s", 100, 200, Better},
		{"ratio", 1, math.NaN(), ""},
	} {
		round := NewRound([]*benchfmt.Result{result(1, test.unit, test.base)}, []*benchfmt.Result{result(1, test.unit, test.head)}, results.IsRate)
		for _, gated := range []string{test.unit, results.Time} {
			a := Rules{Threshold: 5, Benchmarks: 1, Gated: []string{gated}}.Assess(slices.Repeat([]Round{round}, FewestRounds))
			if a.Metrics[test.unit].Verdict != test.want || a.Regressed != (test.want == Worse && gated == test.unit) {
				t.Errorf("%+v, failing on %s: %+v", test, gated, a)
			}
		}
	}
}

func TestOnlyAGatedMetricKeepsAVerdictOpen(t *testing.T) {
	var rounds []Round
	for i := range FewestRounds {
		rounds = append(rounds, Round{Metrics: map[string]Difference{"p99-ns": {Base: 100, Extra: float64(10 * i)}}})
	}
	for gated, want := range map[string]bool{"p99-ns": false, results.Time: true} {
		if a := (Rules{Threshold: 5, Benchmarks: 1, Gated: []string{gated}}).Assess(rounds); a.Settled != want {
			t.Errorf("failing on %s: %+v", gated, a)
		}
	}
}

func TestASmallSlowdownIsCaughtAtALowThreshold(t *testing.T) {
	const runs = 20
	caught := 0
	for seed := range uint64(runs) {
		if simulate(seed, 3, 0, 0, 0, 0, 0, 0, 0).run(t, 1, 40*time.Second).assessments[0].Verdict == Slower {
			caught++
		}
	}
	if caught < 18 {
		t.Errorf("caught in %d of %d runs", caught, runs)
	}
}
