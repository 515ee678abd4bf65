package bench

import (
	"fmt"
	"strings"

	"github.com/boardmill/boardmill/bench/internal/gate"
	"github.com/boardmill/boardmill/bench/internal/results"
	"github.com/boardmill/boardmill/internal/human"
)

// The values of Change.Doubt.
const (
	doubtInterrupted = "interrupted"
	doubtBudget      = "budget"
	doubtMetric      = "metric"
	doubtThreshold   = "threshold"
	doubtNoise       = "noise"
)

// explanations say of each doubt why it arose and what to try. Each takes a number of benchmarks.
var explanations = []struct{ doubt, format string }{
	{doubtInterrupted, "the run was interrupted before %s could be judged"},
	{doubtBudget, "the budget ran out before %s could be judged; try a larger one"},
	{doubtMetric, "allocations or another metric vary too much in %s; try a larger budget"},
	{doubtThreshold, "the change is too close to the threshold in %s; try a larger budget or another threshold"},
	{doubtNoise, "the rounds differ too much in %s; try a quieter machine, a larger budget or a higher threshold"},
}

// doubt says why a benchmark is not settled.
func (c *Comparison) doubt(change Change) string {
	switch {
	case c.Interrupted:
		return doubtInterrupted
	case change.Rounds < gate.FewestRounds:
		return doubtBudget
	case change.Verdict != string(gate.Inconclusive) && change.Verdict != string(gate.ProbablySlower):
		return doubtMetric
	case change.Interval.High-change.Interval.Low < 2*c.Threshold: // as narrow an interval around 0 would be settled
		return doubtThreshold
	}
	return doubtNoise
}

// explainDoubts returns a warning for each kind of doubt, with the first few benchmarks that have it.
func explainDoubts(changes []Change) (warnings []string) {
	const mostNamed = 3
	for _, explanation := range explanations {
		var names []string
		for _, change := range changes {
			if change.Doubt == explanation.doubt {
				names = append(names, results.Short(change.Name.Name))
			}
		}
		if len(names) == 0 {
			continue
		}
		warning := fmt.Sprintf(explanation.format, human.Count(len(names), "benchmark"))
		if len(names) > mostNamed {
			names = append(names[:mostNamed], "...")
		}
		warnings = append(warnings, warning+" ("+strings.Join(names, ", ")+")")
	}
	return warnings
}
