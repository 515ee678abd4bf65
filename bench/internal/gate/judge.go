// Package gate decides whether benchmarks got slower, and where to spend the time on finding out.
//
// The unit of evidence is the round. Its pairs share a code layout and a few processes, so they
// are not independent of each other, but rounds are.
package gate

import (
	"math"

	"github.com/boardmill/boardmill/bench/internal/stats"
)

// A Verdict says how a benchmark's time changed, measured against the threshold.
type Verdict string

// The verdicts.
const (
	Slower       Verdict = "slower"
	Faster       Verdict = "faster"
	Same         Verdict = "same"
	Inconclusive Verdict = "inconclusive"
)

const (
	// Confidence is that of the interval shown, in percent.
	Confidence = 99
	// Risk is the chance that one of its bounds is wrong.
	Risk = (100 - Confidence) / 200.0
	// suiteRisk bounds the chance that any unchanged benchmark of a suite is called slower.
	suiteRisk = 0.05
)

// looks are the numbers of rounds after which a benchmark is judged. Each look is a chance to be
// fooled, so there are few and the risk is divided among them.
var looks = [...]int{6, 9, 13, 19, 28, 42, 63}

// A Round sums up the pairs of one benchmark under one layout.
type Round struct {
	LogRatio    float64 // the median of log(head time / base time)
	ExtraAllocs float64 // the median of head allocations - base allocations
}

// NewRound sums up pairs: the samples at one index were taken one right after the other.
func NewRound(baseTimes, headTimes, baseAllocs, headAllocs []float64) Round {
	extra := make([]float64, len(baseAllocs))
	for i := range extra {
		extra[i] = headAllocs[i] - baseAllocs[i]
	}
	return Round{LogRatio: stats.MedianLogRatio(baseTimes, headTimes), ExtraAllocs: stats.Median(extra)}
}

// Rules are what the benchmarks of a suite are judged by.
type Rules struct {
	Threshold  float64 // percent
	Benchmarks int
}

// A Judgement is what some rounds of a benchmark show.
type Judgement struct {
	Verdict           Verdict
	Change, Low, High float64 // percent; with too few rounds High is +Inf
	MoreAllocations   bool
	Settled           bool // neither time nor allocations are in doubt
}

// Judge calls a benchmark slower if its interval lies beyond the threshold and a stricter one,
// which allows for the size of the suite and for every look, still excludes no change.
func (r Rules) Judge(rounds []Round) Judgement {
	ratios, extra := make([]float64, len(rounds)), make([]float64, len(rounds))
	for i, round := range rounds {
		ratios[i], extra[i] = round.LogRatio, round.ExtraAllocs
	}
	strictRisk := suiteRisk / float64(r.Benchmarks*len(looks))

	time := stats.TrimmedMean(ratios)
	low, high := time.Interval(Risk)
	strictLow, strictHigh := time.Interval(strictRisk)
	j := Judgement{Verdict: Inconclusive, Change: percent(time.Centre), Low: percent(low), High: percent(high)}
	switch {
	case j.Low > r.Threshold && strictLow > 0:
		j.Verdict = Slower
	case j.High < -r.Threshold && strictHigh < 0:
		j.Verdict = Faster
	case j.Low >= -r.Threshold && j.High <= r.Threshold:
		j.Verdict = Same
	}

	// Allocations have no threshold, so their test gets a smaller risk to be as quiet as that of time.
	allocs := stats.TrimmedMean(extra)
	fewest, _ := allocs.Interval(strictRisk / 10)
	suspect := allocs.Centre > 0.5
	j.MoreAllocations = suspect && fewest > 0
	j.Settled = j.Verdict != Inconclusive && suspect == j.MoreAllocations
	return j
}

func percent(logRatio float64) float64 { return 100 * math.Expm1(logRatio) }
