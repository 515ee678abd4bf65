package datasets

import (
	"context"
	"os"
	"path/filepath"
	"slices"

	"github.com/boardmill/boardmill/internal/schema"
	"github.com/boardmill/boardmill/internal/table"
	"github.com/boardmill/boardmill/internal/tabular"
	"github.com/boardmill/boardmill/solver"
)

// unbalancedFolder, within the stage, holds all rows until their outcomes have been counted. No puzzle has this name.
const unbalancedFolder = "_unbalanced"

// rareRatio makes an outcome rare if the second most common has more than so many times its rows.
// Cutting all outcomes down to a rare one, such as a few draws, would leave almost nothing.
const rareRatio = 10

// balance replaces each config with one that has the same number of rows of each common outcome in a split.
func (b *builder) balance(ctx context.Context) error {
	for i, all := range b.configs {
		for _, w := range all.splits {
			if err := w.close(); err != nil {
				return err
			}
		}
		even := all.emptyCopy(b.stage, b.Splits)
		b.configs[i] = even
		for split := range b.Splits {
			if err := even.addBalanced(ctx, all, uint8(split)); err != nil {
				return err
			}
		}
		even.surplus = all.total() - even.total()
	}
	return os.RemoveAll(filepath.Join(b.stage, unbalancedFolder))
}

// addBalanced copies rows from a split of another config. Those that it takes of an outcome are spread evenly over the input.
func (c *config) addBalanced(ctx context.Context, from *config, split uint8) error {
	counts := make([]int64, len(from.baselines.outcomes))
	for key, tally := range from.baselines.rules[0].tallies {
		counts[key.outcome] = tally[split]
	}
	limit := balancedLimit(counts)
	// Each row adds the limit to its outcome's credit, and one is taken whenever that reaches the outcome's count.
	credits := make([]int64, len(counts))
	isTaken := func(outcome []byte) bool {
		i, known := from.baselines.indexes[string(outcome)]
		if !known || counts[i] <= limit {
			return true
		}
		credits[i] += limit
		if credits[i] < counts[i] {
			return false
		}
		credits[i] -= counts[i]
		return true
	}
	copyRows := func(rows *solver.Batch) error {
		sources := &rows.Columns[len(c.columns)]
		for row := range rows.Len() {
			if !isTaken(outcomeOf(rows.Columns, row)) {
				continue
			}
			size := copyRow(c.pending(split), rows.Columns[:len(c.columns)], row)
			if err := c.added(split, string(sources.Bytes(row)), size); err != nil {
				return err
			}
		}
		return ctx.Err()
	}
	columns := append(slices.Clip(c.columns), solver.Column{Name: schema.Source, Type: solver.String})
	for _, name := range from.splits[split].names {
		path := filepath.Join(from.splits[split].root, name)
		if err := table.Read(path, func(t *tabular.Table) error { return table.Scan(t, columns, "", copyRows) }); err != nil {
			return err
		}
	}
	return nil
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
