package datasets

import (
	"context"
	"os"
	"path"
	"path/filepath"
	"slices"

	"github.com/boardmill/boardmill/internal/schema"
	"github.com/boardmill/boardmill/internal/table"
	"github.com/boardmill/boardmill/internal/tabular"
	"github.com/boardmill/boardmill/solver"
)

// draftFolder, within the stage, holds a config's rows while they are written anew. No puzzle has this name.
const draftFolder = "_draft"

// A rowPlacer is given the outcomes of one split's rows in order, and says where each row goes.
type rowPlacer func(outcome []byte) (split uint8, keep bool)

// revise makes the changes that depend on all of a config's rows: it fills empty splits, and balances.
func (b *builder) revise(ctx context.Context, c *config) (err error) {
	if filled := b.splitter.filling(slices.Concat(c.groups...)); len(filled.moved) > 0 {
		rows := c.groups
		c, err = b.rewrite(ctx, c, func(from uint8) rowPlacer {
			next := -1
			return func([]byte) (uint8, bool) {
				next++
				return filled.splitOf(rows[from][next]), true
			}
		})
		if err != nil {
			return err
		}
		b.noteMoved(&c.splitTable, filled)
	}
	if b.Balance {
		_, err = b.rewrite(ctx, c, c.balancer)
	}
	return err
}

// rewrite replaces a config and its parts by one with the rows that are placed.
func (b *builder) rewrite(ctx context.Context, from *config, placerOf func(split uint8) rowPlacer) (*config, error) {
	for _, w := range from.splits {
		if err := w.close(); err != nil {
			return nil, err
		}
	}
	draft := filepath.Join(b.stage, draftFolder)
	if err := os.Rename(filepath.Join(b.stage, from.name), draft); err != nil {
		return nil, err
	}
	to := from.emptyCopy(b.stage, b.Splits)
	b.configs[slices.Index(b.configs, from)] = to
	for split, w := range from.splits {
		place := placerOf(uint8(split))
		for _, name := range w.names {
			if err := to.addPart(ctx, filepath.Join(draft, path.Base(name)), place); err != nil {
				return nil, err
			}
		}
	}
	to.surplus, to.moved = from.total()-to.total(), from.moved
	return to, os.RemoveAll(draft)
}

func (c *config) addPart(ctx context.Context, path string, place rowPlacer) error {
	copyRows := func(rows *solver.Batch) error {
		sources := &rows.Columns[len(c.columns)]
		for row := range rows.Len() {
			split, keep := place(outcomeOf(rows.Columns, row))
			if !keep {
				continue
			}
			rows.Columns[splitColumn].Codes[row] = split
			size := copyRow(c.pending(split), rows.Columns[:len(c.columns)], row)
			if err := c.added(split, string(sources.Bytes(row)), size); err != nil {
				return err
			}
		}
		return ctx.Err()
	}
	columns := append(slices.Clip(c.columns), solver.Column{Name: schema.Source, Type: solver.String})
	return table.Read(path, func(t *tabular.Table) error { return table.Scan(t, columns, "", copyRows) })
}
