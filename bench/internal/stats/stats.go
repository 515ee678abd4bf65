// Package stats holds the estimators behind the gate and the history. All of them resist outliers.
package stats

import (
	"cmp"
	"math"
	"slices"

	moremath "github.com/aclements/go-moremath/stats"
)

// Median returns the middle of values, which must not be empty.
func Median(values []float64) float64 { return Quantile(values, 0.5) }

// Quantile returns the value below which the share q of values lies, interpolating between two.
func Quantile(values []float64, q float64) float64 {
	sorted := slices.Sorted(slices.Values(values))
	at, part := math.Modf(q * float64(len(sorted)-1))
	low := sorted[int(at)]
	if part == 0 {
		return low
	}
	return low + part*(sorted[int(at)+1]-low)
}

// LogTime returns the logarithm of a time in nanoseconds.
func LogTime(nanoseconds float64) float64 {
	const belowAnyClock = 1e-7 // a coarse clock can time a sample as 0
	return math.Log(max(nanoseconds, belowAnyClock))
}

// LogRatios returns log(after[i] / before[i]) for times in nanoseconds.
func LogRatios(before, after []float64) []float64 {
	ratios := make([]float64, len(before))
	for i := range ratios {
		ratios[i] = LogTime(after[i]) - LogTime(before[i])
	}
	return ratios
}

// A Standing is one variant's time among those of others.
type Standing struct {
	Variant  int
	LogRatio Estimate // against the fastest
	// Time is the fastest one's with that ratio applied. The machine's speed varies between rounds,
	// so two variants' own means need not differ by it.
	Time float64
}

// Rank orders variants from the fastest on. Each has a time for every round, and those of one round were taken
// together. Rounds that not all variants have are left out.
func Rank(times [][]float64) []Standing {
	rounds := len(slices.MinFunc(times, func(a, b []float64) int { return len(a) - len(b) }))
	against := func(other int) (standings []Standing) {
		for variant := range times {
			ratio := TrimmedMean(LogRatios(times[other][:rounds], times[variant]))
			standings = append(standings, Standing{variant, ratio, TrimmedMean(times[other]).Centre * math.Exp(ratio.Centre)})
		}
		slices.SortStableFunc(standings, func(a, b Standing) int { return cmp.Compare(a.Time, b.Time) })
		return standings
	}
	return against(against(0)[0].Variant)
}

// An Estimate is the centre of some independent observations, and how well it is known.
type Estimate struct {
	Centre  float64
	stdErr  float64
	freedom int
}

// MinObservations is the fewest from which an Estimate has an interval.
const MinObservations = 3

// TrimmedMean estimates the centre of values by their mean without the lowest and the highest
// fifth. Its error comes from the winsorized variance (Tukey and McLaughlin).
func TrimmedMean(values []float64) Estimate {
	sorted := slices.Sorted(slices.Values(values))
	cut := len(sorted) / 5
	kept := sorted[cut : len(sorted)-cut]
	estimate := Estimate{Centre: moremath.Mean(kept)}
	if len(sorted) < MinObservations {
		return estimate
	}
	for i := range cut {
		sorted[i], sorted[len(sorted)-1-i] = kept[0], kept[len(kept)-1]
	}
	squares := moremath.Variance(sorted) * float64(len(sorted)-1)
	estimate.freedom = len(kept) - 1
	estimate.stdErr = math.Sqrt(squares / float64(len(kept)*estimate.freedom))
	return estimate
}

// Interval returns bounds that each miss the true centre with probability risk.
// They are infinite if there were too few observations.
func (e Estimate) Interval(risk float64) (low, high float64) {
	if e.freedom == 0 {
		return math.Inf(-1), math.Inf(1)
	}
	margin := e.stdErr * moremath.InvCDF(moremath.TDist{V: float64(e.freedom)})(1-risk)
	return e.Centre - margin, e.Centre + margin
}
