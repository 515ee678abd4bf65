package bench

import (
	"cmp"
	"fmt"
	"slices"
	"strings"
	"time"

	"github.com/boardmill/boardmill/bench/internal/gotest"
	"github.com/boardmill/boardmill/bench/internal/results"
)

// criteria say what fails a comparison, and how long it may take to find out.
type criteria struct {
	threshold    float64 // percent
	budget       time.Duration
	units        []string // in which a change for the worse fails
	inconclusive bool     // a verdict in doubt fails
	missing      bool     // a benchmark that the head lacks or skips fails
}

var unitNames = map[string]string{"time": results.Time, "allocs": results.Allocations, "bytes": results.Bytes}

func newCriteria(threshold float64, budget time.Duration, failOn []string) (criteria, error) {
	c := criteria{threshold: threshold, budget: budget}
	if budget < 0 {
		return c, fmt.Errorf("a budget of %v; expected a duration such as 2m", budget)
	}
	if len(failOn) == 0 {
		failOn = []string{"time", "allocs", verdictMissing}
	}
	for _, name := range failOn {
		switch name = strings.TrimSpace(name); name {
		case "inconclusive":
			c.inconclusive = true
		case verdictMissing:
			c.missing = true
		default:
			c.units = append(c.units, cmp.Or(unitNames[name], name))
		}
	}
	return c, checkThreshold(threshold)
}

// checkUnits refuses a unit that no benchmark reports: a mistyped one would never fail.
func (c criteria) checkUnits(benchmarks []*gotest.Benchmark) error {
	var reported []string
	for _, b := range benchmarks {
		reported = append(reported, b.Units...)
	}
	slices.Sort(reported)
	reported = slices.Compact(reported)
	for _, unit := range c.units {
		if !slices.Contains(reported, unit) {
			return fmt.Errorf("cannot fail on %q, which no benchmark reports; expected time, allocs, bytes, missing, inconclusive or one of %s",
				unit, strings.Join(reported, ", "))
		}
	}
	return nil
}

// unjudged warns of each unit that could fail the comparison, but that only one side of a benchmark reports.
func (c criteria) unjudged(base, head *gotest.Benchmark) (warnings []string) {
	for _, unit := range c.units {
		if slices.Contains(base.Units, unit) != slices.Contains(head.Units, unit) {
			warnings = append(warnings, fmt.Sprintf("only one side of %s reports %s, so it was not compared", results.Short(head.Name), unit))
		}
	}
	return warnings
}
