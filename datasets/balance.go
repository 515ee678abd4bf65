package datasets

import "slices"

// rareRatio makes an outcome rare if the second most common has more than so many times its rows.
// Cutting all outcomes down to a rare one, such as a few draws, would leave almost nothing.
const rareRatio = 10

// balancer keeps equally many rows of each common outcome in a split. Those that it keeps are spread evenly over the input.
func (c *config) balancer(split uint8) rowPlacer {
	counts := make([]int64, len(c.baselines.outcomes))
	for key, tally := range c.baselines.rules[0].tallies {
		counts[key.outcome] = tally[split]
	}
	limit := balancedLimit(counts)
	// Each row adds the limit to its outcome's credit, and one is taken whenever that reaches the outcome's count.
	credits := make([]int64, len(counts))
	return func(outcome []byte) (uint8, bool) {
		i, known := c.baselines.indexes[string(outcome)]
		if !known || counts[i] <= limit {
			return split, true
		}
		credits[i] += limit
		if credits[i] < counts[i] {
			return split, false
		}
		credits[i] -= counts[i]
		return split, true
	}
}

// balancedLimit returns how many rows of an outcome are kept at most: as many as the least common one has that is not rare.
func balancedLimit(counts []int64) int64 {
	counts = slices.DeleteFunc(slices.Sorted(slices.Values(counts)), func(n int64) bool { return n == 0 })
	if len(counts) < 2 {
		return sum(counts)
	}
	second := counts[len(counts)-2]
	return counts[slices.IndexFunc(counts, func(n int64) bool { return n*rareRatio >= second })]
}
