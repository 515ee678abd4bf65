package stats

import (
	"math"
	"slices"

	moremath "github.com/aclements/go-moremath/stats"
)

// A Shift is a lasting change of level in a series.
type Shift struct {
	At            int     // the index of the first value at the new level
	Before, After float64 // the medians of the two levels
}

// ShortestLevel is how many values a level must last.
const ShortestLevel = 3

// Shifts finds where a series of costs steps by at least threshold percent and stays there. Spikes
// and gradual drift are no shifts. Risk is about the chance of finding one in mere noise.
func Shifts(values []float64, threshold, risk float64) []Shift {
	if len(values) < 2*ShortestLevel {
		return nil
	}
	logs := make([]float64, len(values))
	for i, value := range values {
		const floor = 1e-3 // a count can be 0, which has no logarithm
		logs[i] = math.Log(max(value, floor))
	}
	noise := noiseOf(logs)
	// The noise is itself estimated, and any index could have been the step.
	critical := moremath.InvCDF(moremath.TDist{V: float64(len(logs)) / 2})(1 - risk/float64(2*len(logs)))

	// strength is 1 or more for a step that is large, lasting and certain enough.
	strength := func(before, after []float64) float64 {
		if min(len(before), len(after)) < ShortestLevel {
			return 0
		}
		const errorOfMedian = 1.25 // the standard error of a median, relative to that of a mean
		margin := critical * errorOfMedian * noise * math.Sqrt(1/float64(len(before))+1/float64(len(after)))
		return math.Abs(Median(after)-Median(before)) / max(margin, math.Log1p(threshold/100))
	}
	bounds := levelBounds(logs, noise)
	for len(bounds) > 2 {
		strengths := make([]float64, len(bounds)-2)
		for i := range strengths {
			strengths[i] = strength(logs[bounds[i]:bounds[i+1]], logs[bounds[i+1]:bounds[i+2]])
		}
		weakest := slices.Index(strengths, slices.Min(strengths))
		if strengths[weakest] >= 1 {
			break
		}
		bounds = slices.Delete(bounds, weakest+1, weakest+2)
	}

	var shifts []Shift
	for i := 1; i < len(bounds)-1; i++ {
		start, at, end := bounds[i-1], bounds[i], bounds[i+1]
		if abrupt(logs[start:at], logs[at:end]) {
			shifts = append(shifts, Shift{At: at, Before: Median(values[start:at]), After: Median(values[at:end])})
		}
	}
	return shifts
}

// RecentShift finds a step among the last values that has not yet lasted ShortestLevel: they all lie more
// than threshold percent above each of the few before them, or all as far below.
func RecentShift(values []float64, threshold float64) (_ Shift, ok bool) {
	const compared = 5
	factor := 1 + threshold/100
	for at := max(len(values)-ShortestLevel+1, 1); at < len(values); at++ {
		before, after := values[max(at-compared, 0):at], values[at:]
		if slices.Min(after) > factor*slices.Max(before) || factor*slices.Max(after) < slices.Min(before) {
			return Shift{At: at, Before: Median(before), After: Median(after)}, true
		}
	}
	return Shift{}, false
}

// noiseOf estimates the standard deviation from the differences between neighbours, without the
// largest quarter, which holds the steps and spikes.
func noiseOf(series []float64) float64 {
	squares := make([]float64, len(series)-1)
	for i := range squares {
		difference := series[i+1] - series[i]
		squares[i] = difference * difference
	}
	slices.Sort(squares)
	const keptVariance = 0.368 // of a normal distribution cut in the same way
	return max(math.Sqrt(moremath.Mean(squares[:len(squares)*3/4])/keptVariance/2), 1e-9)
}

// levelBounds cuts a series into flat levels at the least cost, and returns their starts and the
// series' length. A value costs its distance from its level, up to a limit, and a cut costs more
// than a spike does.
func levelBounds(series []float64, noise float64) []int {
	const limit, cut = 4, 7 // in standard deviations
	// For each value taken as the current level: the cheapest way to be there, and since when.
	cost := make([]float64, len(series))
	since := make([]int, len(series))
	lastStart := make([]int, len(series)) // of the cheapest way to reach each index
	cheapest := 0.0
	for i, value := range series {
		for level := range series {
			if cheapest+cut < cost[level] {
				cost[level] = cheapest + cut
				since[level] = i
			}
			cost[level] += min(math.Abs(value-series[level])/noise, limit)
		}
		cheapest = slices.Min(cost)
		lastStart[i] = since[slices.Index(cost, cheapest)]
	}
	bounds := []int{len(series)}
	for bounds[0] > 0 {
		bounds = slices.Insert(bounds, 0, lastStart[bounds[0]-1])
	}
	return bounds
}

// abrupt reports whether most of the change between two levels happens at their border: whether it
// remains once the slope within the levels is taken out.
func abrupt(before, after []float64) bool {
	const (
		nearby        = 50  // values on each side that count; the slopes cost the square of this
		leastAtBorder = 0.6 // the share of the change that must remain
	)
	before, after = before[max(0, len(before)-nearby):], after[:min(len(after), nearby)]
	var slopes []float64
	for _, level := range [][]float64{before, after} {
		for i := range level {
			for j := range i {
				slopes = append(slopes, (level[i]-level[j])/float64(i-j))
			}
		}
	}
	change := Median(after) - Median(before)
	drift := Median(slopes) * float64(len(before)+len(after)) / 2
	return (change-drift)/change > leastAtBorder
}
