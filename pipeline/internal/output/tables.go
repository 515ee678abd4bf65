// Package output turns a run's rows into tables and the judge's text.
package output

import (
	"slices"

	"github.com/boardmill/boardmill/internal/table"
	"github.com/boardmill/boardmill/pipeline/internal/engine"
	"github.com/boardmill/boardmill/solver"
)

var (
	recordColumn = solver.Column{Name: "record", Type: solver.Int64}
	lineColumn   = solver.Column{Name: "line", Type: solver.Int64}
	boardColumn  = solver.Column{Name: "board", Type: solver.String}

	rejectColumns = []solver.Column{
		{Name: "record", Type: solver.Int64, Nullable: true},
		lineColumn,
		{Name: "puzzle", Type: solver.String, Nullable: true},
		{Name: "code", Type: solver.String},
		{Name: "message", Type: solver.String},
		{Name: "text", Type: solver.String},
	}
)

// Tables says what a run's tables look like.
type Tables struct {
	Format    table.Format
	WithBoard bool // the rows must then have their Boards
	Keep      []string
}

// Boards returns the layout of a puzzle's table; for nil, only the columns that all have.
func (t *Tables) Boards(p *solver.Puzzle) *table.Layout {
	columns := []solver.Column{recordColumn, lineColumn}
	if p != nil {
		columns = append(columns, p.Columns...)
	}
	if t.WithBoard {
		columns = append(columns, boardColumn)
	}
	return &table.Layout{Format: t.Format, Sourced: true, Columns: append(columns, engine.KeptColumns(t.Keep)...)}
}

// Rejects returns the layout of the table of rejects.
func (t *Tables) Rejects() *table.Layout {
	return &table.Layout{Format: t.Format, Sourced: true, Columns: rejectColumns}
}

// Labels returns the metadata of a puzzle's table.
func Labels(rows *engine.Rows) map[string]string {
	return map[string]string{"puzzle": rows.Puzzle.Name, "variant": rows.Variant.Name}
}

// Encode returns the blocks of the solved boards and of the rejects. Each is nil if there are none.
func (t *Tables) Encode(rows *engine.Rows) (boards, rejects *table.Block, err error) {
	if rows.Len() > 0 {
		if boards, err = t.encodeBoards(rows); err != nil {
			return nil, nil, err
		}
	}
	if len(rows.Rejects) > 0 {
		rejects, err = t.Rejects().Encode(rejectChunk(rows.Rejects))
	}
	return boards, rejects, err
}

func (t *Tables) encodeBoards(rows *engine.Rows) (*table.Block, error) {
	columns := slices.Concat(
		[]*solver.Vector{{Column: recordColumn, Int64s: rows.Records}, {Column: lineColumn, Int64s: rows.Batch.Lines}},
		table.Vectors(rows.Batch.Columns),
	)
	if t.WithBoard {
		columns = append(columns, rows.BoardText(boardColumn))
	}
	return t.Boards(rows.Puzzle).Encode(table.Chunk{Sources: rows.Sources, Columns: append(columns, table.Vectors(rows.Kept)...)})
}

func rejectChunk(rejects []engine.Reject) table.Chunk {
	chunk := table.Chunk{Columns: table.Vectors(solver.NewBatch(rejectColumns).Columns)}
	record, line, texts := chunk.Columns[0], chunk.Columns[1], chunk.Columns[2:]
	for _, r := range rejects {
		chunk.Sources = append(chunk.Sources, table.Run{Source: r.Source, Rows: 1})
		if r.Record == 0 {
			record.AddNull()
		} else {
			record.AddInt64(r.Record)
		}
		line.AddInt64(r.Line)
		for i, text := range []string{r.Puzzle, r.Code, r.Message, r.Text} {
			if texts[i].Nullable && text == "" {
				texts[i].AddNull()
			} else {
				texts[i].AddString([]byte(text))
			}
		}
	}
	return chunk
}
