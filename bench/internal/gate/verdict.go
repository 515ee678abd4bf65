// Package gate decides whether benchmarks got slower, and where to spend the time on finding out.
//
// The unit of evidence is the round. Its pairs share a code layout and a few processes, so they
// are not independent of each other, but rounds are.
package gate

import (
	"math"
	"slices"

	"golang.org/x/perf/benchfmt"

	"github.com/boardmill/boardmill/bench/internal/results"
	"github.com/boardmill/boardmill/bench/internal/stats"
)

// A Verdict says how a benchmark's time or another of its metrics changed, measured against the threshold.
type Verdict string

// The verdicts. Time is slower or faster, and other metrics are worse or better.
const (
	Slower       Verdict = "slower"
	Faster       Verdict = "faster"
	Worse        Verdict = "worse"
	Better       Verdict = "better"
	Same         Verdict = "same"
	Inconclusive Verdict = "inconclusive"
	// ProbablySlower is an open verdict on time whose estimate is past twice the threshold.
	ProbablySlower Verdict = "probably slower"
)

const (
	// Confidence is that of the interval shown, in percent.
	Confidence = 99
	// Risk is the chance that one of its bounds is wrong.
	Risk = (100 - Confidence) / 200.0
	// FewestRounds is how many a benchmark gets before the first look at its verdict.
	FewestRounds = 6
	// suiteRisk bounds the chance that any unchanged benchmark of a suite is called slower.
	suiteRisk = 0.05
	// Allocations have no threshold, so their risk is this many times smaller, to give as few false alarms as time does.
	allocationStrictness = 10
	// Go reports whole allocations, so a mean difference of up to half of one may be rounding.
	leastExtraAllocations = 0.5
	// Bytes are rounded too, so a difference of one says nothing.
	leastExtraBytes = 1
)

// looks are the numbers of rounds after which a benchmark may get its verdict, as in a group
// sequential test. Each look can give a false alarm, so there are few and they share the risk.
var looks = [...]int{FewestRounds, 9, 13, 19, 28, 42, 63}

// A Round sums up the pairs of one benchmark under one layout.
type Round struct {
	LogRatio float64               // the median of log(head time / base time)
	Metrics  map[string]Difference // by unit, all but time
}

// A Difference is the median of a metric on the base, and the median of what the head adds to it.
type Difference struct {
	Base, Extra    float64
	HigherIsBetter bool
}

// NewRound sums up pairs: the samples at one index were taken together.
// A metric counts only in the pairs that have a number for it on both sides.
func NewRound(base, head []*benchfmt.Result, higherIsBetter func(unit string) bool) Round {
	bases := map[string][]float64{}
	extras := map[string][]float64{}
	for i := range base {
		for _, unit := range results.Units(base[i]) {
			before := results.Value(base[i], unit)
			extra := results.Value(head[i], unit) - before
			finite := !math.IsNaN(extra) && !math.IsInf(extra, 0)
			if unit != results.Time && finite && slices.Contains(results.Units(head[i]), unit) {
				bases[unit] = append(bases[unit], before)
				extras[unit] = append(extras[unit], extra)
			}
		}
	}
	round := Round{
		LogRatio: stats.Median(stats.LogRatios(results.Values(base, results.Time), results.Values(head, results.Time))),
		Metrics:  map[string]Difference{},
	}
	for unit := range bases {
		round.Metrics[unit] = Difference{Base: stats.Median(bases[unit]), Extra: stats.Median(extras[unit]), HigherIsBetter: higherIsBetter(unit)}
	}
	return round
}

// Rules decide the verdicts on the benchmarks of a suite.
type Rules struct {
	Threshold  float64  // percent
	Benchmarks int      // how many the suite has
	Gated      []string // the units in which a change for the worse fails the gate
}

// An Assessment is what some rounds of a benchmark show.
type Assessment struct {
	Verdict           Verdict           // on time
	Change, Low, High float64           // percent; with too few rounds High is +Inf
	Metrics           map[string]Metric // by unit, all but time
	Regressed         bool              // a gated unit got worse
	Settled           bool              // neither time nor a gated unit is in doubt
}

// A Metric is the verdict on one unit other than time.
type Metric struct {
	Verdict Verdict
	Difference
}

// Assess gives the verdicts that the rounds allow, of which there must be one or more.
func (r Rules) Assess(rounds []Round) Assessment {
	ratios := make([]float64, len(rounds))
	differences := map[string][]Difference{}
	for i, round := range rounds {
		ratios[i] = round.LogRatio
		for unit, difference := range round.Metrics {
			differences[unit] = append(differences[unit], difference)
		}
	}
	time := stats.TrimmedMean(ratios)
	low, high := r.interval(time, percent, r.Threshold)
	a := Assessment{
		Verdict: judge(low, high, r.Threshold, Slower, Faster),
		Change:  percent(time.Centre), Low: low, High: high, Metrics: map[string]Metric{},
	}
	a.Settled = a.Verdict != Inconclusive
	if !a.Settled && len(rounds) >= stats.MinObservations && a.Change > 2*r.Threshold && r.Threshold > 0 {
		a.Verdict = ProbablySlower
	}
	a.Regressed = (a.Verdict == Slower || a.Verdict == ProbablySlower) && slices.Contains(r.Gated, results.Time)
	for unit := range differences {
		metric := r.assessMetric(unit, differences[unit])
		a.Metrics[unit] = metric
		if slices.Contains(r.Gated, unit) {
			a.Regressed = a.Regressed || metric.Verdict == Worse
			a.Settled = a.Settled && metric.Verdict != Inconclusive
		}
	}
	return a
}

func (r Rules) assessMetric(unit string, differences []Difference) Metric {
	bases := make([]float64, len(differences))
	extras := make([]float64, len(differences))
	for i, d := range differences {
		bases[i] = d.Base
		extras[i] = d.Extra
	}
	extra := stats.TrimmedMean(extras)
	metric := Metric{Difference: Difference{Base: stats.Median(bases), Extra: extra.Centre}}
	if unit == results.Allocations {
		metric.Verdict = r.judgeAllocations(extra)
		return metric
	}
	tolerance := math.Abs(metric.Base) * r.Threshold / 100
	if unit == results.Bytes {
		tolerance = max(tolerance, leastExtraBytes)
	}
	low, high := r.interval(extra, func(x float64) float64 { return x }, tolerance)
	if differences[0].HigherIsBetter {
		metric.Verdict = judge(low, high, tolerance, Better, Worse)
	} else {
		metric.Verdict = judge(low, high, tolerance, Worse, Better)
	}
	return metric
}

// judgeAllocations has no threshold: one more allocation is worse, once it is certain.
func (r Rules) judgeAllocations(extra stats.Estimate) Verdict {
	if math.Abs(extra.Centre) <= leastExtraAllocations {
		return Same
	}
	fewest, most := extra.Interval(r.strictRisk() / allocationStrictness)
	switch {
	case fewest > 0:
		return Worse
	case most < 0:
		return Better
	case extra.Centre < 0:
		return Same // no rise, which is all that is worth more rounds
	}
	return Inconclusive
}

// strictRisk is one benchmark's share of the suite's risk, at one look.
func (r Rules) strictRisk() float64 { return suiteRisk / float64(r.Benchmarks*len(looks)) }

// interval returns the bounds from which the verdict follows, converted to the tolerance's scale. An
// interval beyond the tolerance must hold at the strict risk too: if that one includes no change, it is returned.
func (r Rules) interval(e stats.Estimate, convert func(float64) float64, tolerance float64) (low, high float64) {
	low, high = e.Interval(Risk)
	strictLow, strictHigh := e.Interval(r.strictRisk())
	beyond := convert(low) > tolerance || convert(high) < -tolerance
	if beyond && strictLow <= 0 && strictHigh >= 0 {
		return convert(strictLow), convert(strictHigh)
	}
	return convert(low), convert(high)
}

func judge(low, high, tolerance float64, above, below Verdict) Verdict {
	switch {
	case low > tolerance:
		return above
	case high < -tolerance:
		return below
	case low >= -tolerance && high <= tolerance:
		return Same
	}
	return Inconclusive
}

func percent(logRatio float64) float64 { return 100 * math.Expm1(logRatio) }
