package bench

import (
	"context"
	"errors"
	"fmt"
	"maps"
	"math"
	"math/rand/v2"
	"slices"
	"time"

	"golang.org/x/perf/benchfmt"

	"github.com/boardmill/boardmill/bench/internal/gate"
	"github.com/boardmill/boardmill/bench/internal/gotest"
	"github.com/boardmill/boardmill/bench/internal/results"
	"github.com/boardmill/boardmill/bench/internal/stats"
	"github.com/boardmill/boardmill/internal/remedy"
	"github.com/boardmill/boardmill/internal/store"
)

// CompareOptions say what Compare compares.
type CompareOptions struct {
	Suite
	Base      string        // a git revision
	Head      string        // a git revision; "" is the working tree
	Threshold float64       // the change in time that matters, in percent
	Budget    time.Duration // the time for measuring; 0 fits it to the suite

	// FailOn says what makes a comparison Regressed: "time", "allocs", "bytes", "missing", "inconclusive"
	// and any unit that a benchmark reports. If it is empty, time, allocs and missing do.
	FailOn []string
	// Accept holds regular expressions for benchmarks that fail nothing, as the trailer
	// "Benchmark-Accept: REGEXP" of any commit from the base to the head does.
	Accept []string
	// HeadBenchmarks runs the head's test files against the code of both sides.
	HeadBenchmarks bool
	// Profile profiles each slower benchmark on both sides. The files go to the folder ProfileDir,
	// or if that is "" to a new temporary one.
	Profile    bool
	ProfileDir string
}

// A Comparison is the outcome of Compare. Its JSON form is that of 'bench compare --format json'.
type Comparison struct {
	Format         int      `json:"format"` // 1
	Base           Revision `json:"base"`
	Head           Revision `json:"head"`
	Threshold      float64  `json:"threshold_percent"`
	Confidence     float64  `json:"confidence_percent"`
	Regressed      bool     `json:"regressed"` // a benchmark fails
	Benchmarks     []Change `json:"benchmarks"`
	Added          []Name   `json:"added"`
	Removed        []Name   `json:"removed"` // those of Benchmarks that are missing
	Warnings       []string `json:"warnings"`
	BuildSeconds   float64  `json:"build_seconds"`
	MeasureSeconds float64  `json:"measure_seconds"` // with the linking of further layouts

	Interrupted  bool           `json:"interrupted"`   // the verdicts are those of the rounds until then
	Metrics      []MetricChange `json:"metrics"`       // of each benchmark, all but time
	ChangedTests []ChangedTests `json:"changed_tests"` // where the sides may not do the same work
	Profiles     []Profile      `json:"profiles"`

	samples []*benchfmt.Result
	isVoid  bool // it ended with errNothingCompared
}

// A Name identifies a benchmark.
type Name struct {
	Package string `json:"package"`
	Name    string `json:"name"`
}

// A Change is the verdict on one benchmark. With no Rounds, its figures are 0.
type Change struct {
	Name
	// Verdict is that on time: "slower", "probably slower", "faster", "same" or "inconclusive". A benchmark
	// that was not measured is "unchanged", "missing" in the head, or "mended" if it fails only on the base.
	Verdict         string    `json:"verdict"`
	Percent         float64   `json:"change_percent"`
	Interval        *Interval `json:"interval_percent"` // nil with too few rounds
	MoreAllocations bool      `json:"more_allocations"`
	Base            Cost      `json:"base"`
	Head            Cost      `json:"head"`
	Rounds          int       `json:"rounds"`
	Pairs           int       `json:"pairs"`
	Pinned          bool      `json:"pinned"`
	Iterations      int       `json:"iterations"` // of one sample
	Fails           bool      `json:"fails"`      // in one of the ways that FailOn names

	// Reason is what a benchmark printed before it skipped itself in the head, or failed on the base.
	Reason string `json:"reason,omitempty"`
	// Accepted, if not empty, says what let a benchmark through that would have failed.
	Accepted string `json:"accepted,omitempty"`

	// Doubt says why the time or a metric in FailOn is inconclusive: "interrupted", "budget" (too few
	// rounds), "metric" (the time is settled), "threshold" (the change is close to it) or "noise".
	Doubt string `json:"doubt,omitempty"`
}

// The verdicts on benchmarks that were not measured.
const (
	verdictUnchanged = "unchanged"
	verdictMissing   = "missing"
	verdictMended    = "mended"
)

func (c Change) isSlower() bool {
	return c.Verdict == string(gate.Slower) || c.Verdict == string(gate.ProbablySlower)
}

// A MetricChange is the verdict on one of a benchmark's units other than time.
type MetricChange struct {
	Name
	Unit    string  `json:"unit"`
	Verdict string  `json:"verdict"` // "worse", "better", "same" or "inconclusive"
	Base    float64 `json:"base"`
	Head    float64 `json:"head"`
}

// An Interval is a confidence interval.
type Interval struct {
	Low  float64 `json:"low"`
	High float64 `json:"high"`
}

// A Cost is what one iteration takes.
type Cost struct {
	Nanoseconds float64 `json:"ns_per_op"`
	Allocations float64 `json:"allocs_per_op"`
	Bytes       float64 `json:"bytes_per_op"`
}

var errNothingCompared = errors.New("no benchmark ran on both sides, so nothing was compared; expected at least one")

// Compare measures the benchmarks of two versions of a module against each other. A regression is
// no error; a build failure, a benchmark that fails in the head and a pattern that matches nothing are.
// If nothing could be compared, or ctx ends while it measures, it returns an error with what it has found.
func Compare(ctx context.Context, options CompareOptions) (*Comparison, error) {
	suite, err := options.withDefaults()
	if err != nil {
		return nil, err
	}
	if options.Base == "" {
		return nil, remedy.With(remedy.Base, errors.New("no base; expected a git revision"))
	}
	judge, err := newCriteria(options.Threshold, options.Budget, options.FailOn)
	if err != nil {
		return nil, err
	}
	accepted, err := acceptancesOf(options.Accept)
	if err != nil {
		return nil, err
	}
	if options.Profile && options.ProfileDir != "" {
		if _, err := store.LocalFolder(options.ProfileDir); err != nil {
			return nil, err
		}
	}
	w, err := newWorkspace(ctx, suite)
	if err != nil {
		return nil, err
	}
	defer w.remove()

	start := time.Now()
	changesBefore, _ := w.repo.Changes(ctx) // this fails if there is no commit, and open then gives the better error
	base, head, err := w.openSides(ctx, options.Base, options.Head, options.HeadBenchmarks)
	if err != nil {
		return nil, err
	}
	if err := judge.checkUnits(slices.Concat(base.benchmarks, head.benchmarks, base.unchanged)); err != nil {
		return nil, err
	}
	if err := accepted.addTrailers(ctx, w, base.revision, head.revision); err != nil {
		return nil, err
	}
	buildSeconds := time.Since(start).Seconds()

	c, pairs, err := w.compare(ctx, base, head, judge)
	if err != nil {
		return nil, err
	}
	c.BuildSeconds = buildSeconds
	if accepted.apply(c); c.comparedNothing(accepted) && ctx.Err() == nil {
		c.isVoid = true
		return c, remedy.With(remedy.Accept, errNothingCompared)
	}
	if changes, err := w.repo.Changes(ctx); err == nil && options.Head == "" && changes != changesBefore {
		c.Warnings = append(c.Warnings, "the working tree changed during the comparison, so its rounds measured different code")
	}
	if options.Profile && ctx.Err() == nil {
		if err := c.addProfiles(ctx, pairs, options.ProfileDir); err != nil && ctx.Err() == nil {
			c.Warnings = append(c.Warnings, "profiling failed: "+err.Error()) // the verdicts still hold
		}
	}
	return c, ctx.Err()
}

// comparedNothing reports whether no benchmark was on both sides, and that was not meant for all of them.
func (c *Comparison) comparedNothing(accepted acceptances) bool {
	isCompared := func(row Change) bool { return row.Verdict != verdictMissing && row.Verdict != verdictMended }
	isUnmeant := func(row Change) bool { return accepted.sourceFor(row.Name) == "" }
	return !slices.ContainsFunc(c.Benchmarks, isCompared) && slices.ContainsFunc(c.rows(), isUnmeant)
}

// compare measures two sides that are built. The pairs are those of the comparison's first benchmarks.
// The end of ctx is no error, but makes the comparison Interrupted.
func (w *workspace) compare(ctx context.Context, base, head *side, judge criteria) (*Comparison, []*pair, error) {
	changedTests, err := changedTests(base, head)
	if err != nil {
		return nil, nil, err
	}
	c := &Comparison{
		Format: 1, Base: base.revision, Head: head.revision, Threshold: judge.threshold, Confidence: gate.Confidence,
		Benchmarks: []Change{}, Added: []Name{}, Removed: []Name{},
		Warnings: append([]string{}, w.warnings...),
		Metrics:  []MetricChange{}, ChangedTests: changedTests, Profiles: []Profile{},
	}
	start := time.Now()
	measured := newSampler(ctx, w.suite, judge.threshold, base, head)
	rules := gate.Rules{Threshold: judge.threshold, Benchmarks: len(measured.pairs), Gated: judge.units}
	schedule := gate.Schedule{Rules: rules, Budget: judge.budget, Seed: rand.Uint64(), Progress: w.suite.Progress}
	rounds, err := schedule.Run(measured)
	c.Interrupted = ctx.Err() != nil
	if err != nil && !c.Interrupted {
		return nil, nil, err
	}
	c.MeasureSeconds = time.Since(start).Seconds()
	for i, p := range measured.pairs {
		if p.baseFailure != nil {
			c.addMended(p.Members[1], brief(p.baseFailure))
			continue
		}
		change := c.assess(rules, p, rounds[i])
		change.Fails = change.Fails || (judge.inconclusive && change.Doubt != "")
		c.Benchmarks = append(c.Benchmarks, change)
		c.Warnings = append(c.Warnings, judge.unjudged(p.Members[0], p.Members[1])...)
		c.samples = slices.Concat(c.samples, p.base, p.head)
	}
	c.addUnmeasured(base, head, judge)
	c.Regressed = slices.ContainsFunc(c.Benchmarks, func(change Change) bool { return change.Fails })
	c.Warnings = append(c.Warnings, explainDoubts(c.Benchmarks)...)
	return c, measured.pairs, nil
}

// addUnmeasured adds the benchmarks that are unchanged, and those that only one side has run.
func (c *Comparison) addUnmeasured(base, head *side, judge criteria) {
	for _, b := range base.benchmarks {
		if head.counterpart(b) == nil {
			omission, _ := head.omissionOf(b)
			c.Benchmarks = append(c.Benchmarks, Change{Name: nameOf(b), Verdict: verdictMissing, Reason: omission.Reason, Fails: judge.missing})
			c.Removed = append(c.Removed, nameOf(b))
		}
	}
	for _, b := range head.benchmarks {
		if base.counterpart(b) != nil {
			continue
		}
		if omission, ok := base.omissionOf(b); ok && omission.Failed {
			c.addMended(b, omission.Reason)
		} else {
			c.Added = append(c.Added, nameOf(b))
		}
	}
	for _, b := range base.unchanged {
		c.Benchmarks = append(c.Benchmarks, Change{Name: nameOf(b), Verdict: verdictUnchanged})
	}
}

func (c *Comparison) addMended(b *gotest.Benchmark, reason string) {
	c.Benchmarks = append(c.Benchmarks, Change{Name: nameOf(b), Verdict: verdictMended, Reason: reason})
	c.Warnings = append(c.Warnings, fmt.Sprintf("%s fails on the base, so it was not compared: %s", results.Short(b.Name), reason))
}

// assess returns the verdict on a pair's time, and adds those on its other metrics.
func (c *Comparison) assess(rules gate.Rules, p *pair, rounds []gate.Round) Change {
	change := Change{
		Name: nameOf(p.Members[1]), Verdict: string(gate.Inconclusive),
		Rounds: len(rounds), Pairs: p.turns, Pinned: p.Pinned(),
	}
	if len(rounds) == 0 {
		change.Doubt = c.doubt(change)
		return change
	}
	a := rules.Assess(rounds)
	change.Verdict = string(a.Verdict)
	change.Percent = a.Change
	change.Iterations = p.Iterations(0)
	change.Fails = a.Regressed
	if !math.IsInf(a.High, 0) {
		change.Interval = &Interval{Low: a.Low, High: a.High}
	}
	// The machine's speed varies between rounds, so two medians need not differ by the paired change.
	// The head's figures are therefore the base's with the change applied.
	allocations := a.Metrics[results.Allocations]
	bytes := a.Metrics[results.Bytes]
	nanoseconds := stats.Median(results.Values(p.base, results.Time))
	change.MoreAllocations = allocations.Verdict == gate.Worse
	change.Base = Cost{Nanoseconds: nanoseconds, Allocations: allocations.Base, Bytes: bytes.Base}
	change.Head = Cost{Nanoseconds: nanoseconds * (1 + a.Change/100), Allocations: onHead(allocations), Bytes: onHead(bytes)}
	for _, unit := range slices.Sorted(maps.Keys(a.Metrics)) {
		metric := a.Metrics[unit]
		c.Metrics = append(c.Metrics, MetricChange{
			Name: change.Name, Unit: unit, Verdict: string(metric.Verdict), Base: metric.Base, Head: onHead(metric),
		})
	}
	if !a.Settled {
		change.Doubt = c.doubt(change)
	}
	return change
}

func onHead(m gate.Metric) float64 { return m.Base + m.Extra }

func nameOf(b *gotest.Benchmark) Name { return Name{Package: b.Package.ImportPath, Name: b.Name} }
