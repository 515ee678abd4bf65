package output

import (
	"cmp"
	"fmt"
	"io"

	"github.com/boardmill/boardmill/internal/remedy"
	"github.com/boardmill/boardmill/internal/schema"
	"github.com/boardmill/boardmill/internal/table"
	"github.com/boardmill/boardmill/pipeline/internal/engine"
	"github.com/boardmill/boardmill/solver"
)

// A Table writes the solved boards as one table. The first board decides its columns.
type Table struct {
	Tables
	To io.Writer
	// Mixed lets boards of other puzzles follow, which only JSON Lines can hold.
	Mixed bool
	// Puzzle, if not nil, gives an empty table its columns.
	Puzzle *solver.Puzzle
	// OnRejects, if not nil, gets the blocks of rejects, in order.
	OnRejects func(*table.Block) error

	layout *table.Layout // of the first rows, or until then of the first table without any
	writer table.Writer
}

// Consume is an engine.Consumer.
func (t *Table) Consume(rows *engine.Rows) (func() error, error) {
	boards, rejects, err := t.Encode(rows)
	return func() error {
		if rejects != nil && t.OnRejects != nil {
			if err := t.OnRejects(rejects); err != nil {
				return err
			}
		}
		if boards == nil {
			return nil
		}
		if boards.Rows == 0 {
			t.layout = cmp.Or(t.layout, boards.Layout)
			return nil
		}
		if t.writer == nil {
			t.Puzzle = rows.Puzzle
			t.layout = boards.Layout
			t.writer = t.layout.NewWriter(t.To, t.Labels(rows.Puzzle, rows.Variant))
		}
		if rows.Puzzle != t.Puzzle && !t.Mixed {
			return remedy.With(remedy.Puzzle, fmt.Errorf(
				"%s:%d: a board of %s after those of %s; expected a folder as the output, or one puzzle in one table",
				boards.Source, boards.Line, rows.Puzzle.Name, t.Puzzle.Name))
		}
		if t.Format != table.JSONL { // in which each row names its own columns
			if err := boards.Fits(t.layout); err != nil {
				return err
			}
		}
		return t.writer.Write(boards.Block)
	}, err
}

// Close completes the table.
func (t *Table) Close() error {
	if t.writer == nil {
		labels := map[string]string{}
		if t.Puzzle != nil {
			labels[schema.PuzzleLabel] = t.Puzzle.Name
		}
		t.writer = cmp.Or(t.layout, t.Boards(t.Puzzle)).NewWriter(t.To, labels)
	}
	return t.writer.Close()
}
