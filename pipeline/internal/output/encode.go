// Package output turns a run's rows into tables and the judge's text.
package output

import (
	"slices"

	"github.com/boardmill/boardmill/internal/boardid"
	"github.com/boardmill/boardmill/internal/schema"
	"github.com/boardmill/boardmill/internal/table"
	"github.com/boardmill/boardmill/pipeline/internal/engine"
	"github.com/boardmill/boardmill/solver"
)

var (
	recordColumn  = solver.Column{Name: schema.Record, Type: solver.Int64}
	lineColumn    = solver.Column{Name: schema.Line, Type: solver.Int64}
	boardColumn   = solver.Column{Name: schema.Board, Type: solver.String}
	idColumn      = solver.Column{Name: schema.ID, Type: solver.String}
	openingColumn = solver.Column{Name: schema.Opening, Type: solver.String}
)

// Tables says what a run's tables look like.
type Tables struct {
	// With WithBoard or WithID the rows must have their Boards, and with KeepAll their engine.Original.
	schema.Options
	Format table.Format
}

// Boards returns the layout of a puzzle's table. For nil it has only the columns common to all puzzles.
// It lacks the user's columns of KeepAll, which only the rows can tell.
func (t *Tables) Boards(p *solver.Puzzle) *table.Layout {
	columns := []solver.Column{recordColumn, lineColumn}
	if p != nil {
		columns = append(columns, p.Columns...)
	}
	if t.WithID {
		columns = append(columns, idColumns(p)...)
	}
	if t.WithBoard {
		columns = append(columns, boardColumn)
	}
	columns = append(columns, engine.KeptColumns(t.Keep)...)
	if t.KeepAll {
		columns = append(columns, rejectColumn)
	}
	return &table.Layout{Format: t.Format, Sourced: true, Columns: columns}
}

// Rejects returns the layout of the table of rejects.
func (t *Tables) Rejects() *table.Layout {
	return &table.Layout{Format: t.Format, Sourced: true, Columns: table.RejectColumns}
}

// Labels returns the metadata of a puzzle's table.
func (t *Tables) Labels(p *solver.Puzzle, v *solver.Variant) map[string]string {
	labels := map[string]string{schema.PuzzleLabel: p.Name, schema.VariantLabel: v.Name}
	t.AddLabel(labels)
	return labels
}

// Boards is encoded rows of a puzzle's table.
type Boards struct {
	Block  *table.Block // nil for a table of the user's that has no rows
	Layout *table.Layout
	Rows   int
	// Source and Line are those of the first row.
	Source string
	Line   int64
}

// Encode encodes the rows of the puzzle's table and the rejects. Each is nil if there are none.
func (t *Tables) Encode(rows *engine.Rows) (boards *Boards, rejects *table.Block, err error) {
	if t.KeepAll {
		boards, err = t.encodeAll(rows)
	} else if rows.Len() > 0 {
		boards, err = t.encodeBoards(rows)
	}
	if err != nil {
		return nil, nil, err
	}
	if len(rows.Rejects) > 0 {
		rejects, err = t.Rejects().Encode(rejectChunk(rows.Rejects))
	}
	return boards, rejects, err
}

func (t *Tables) encodeBoards(rows *engine.Rows) (b *Boards, err error) {
	b = &Boards{Layout: t.Boards(rows.Puzzle), Rows: rows.Len(), Source: rows.Sources[0].Source}
	chunk := table.Chunk{Sources: rows.Sources, Columns: t.results(rows)}
	if t.Format == table.Parquet && len(chunk.Columns) > 0 {
		chunk.Steps = rows.Steps()
	}
	if chunk.Steps != nil {
		b.Line = chunk.Steps[1].First
	} else {
		records, lines := rows.Numbers()
		b.Line = lines[0]
		chunk.Columns = slices.Insert(chunk.Columns, 0, &solver.Vector{Column: recordColumn, Int64s: records}, &solver.Vector{Column: lineColumn, Int64s: lines})
	}
	b.Block, err = b.Layout.Encode(chunk)
	return b, err
}

// results returns the columns that follow a board's source, record and line.
func (t *Tables) results(rows *engine.Rows) []*solver.Vector {
	columns := table.Vectors(rows.Batch.Columns)
	if t.WithID {
		columns = append(columns, idsOf(rows)...)
	}
	if t.WithBoard {
		columns = append(columns, rows.BoardText(boardColumn))
	}
	return append(columns, table.Vectors(rows.Kept)...)
}

func idColumns(p *solver.Puzzle) []solver.Column {
	if p != nil && p.Opening != nil {
		return []solver.Column{idColumn, openingColumn}
	}
	return []solver.Column{idColumn}
}

// idsOf returns the idColumns of some rows.
func idsOf(rows *engine.Rows) []*solver.Vector {
	p := rows.Puzzle
	columns := table.Vectors(solver.NewBatch(idColumns(p)).Columns)
	var hasher boardid.Hasher
	var text []byte
	for _, b := range rows.Boards {
		text = boardid.Append(text[:0], hasher.Board(p, b))
		columns[0].AddString(text)
		if p.Opening != nil {
			text = p.Opening(text[:0], b)
			columns[1].AddString(text)
		}
	}
	return columns
}

func rejectChunk(rejects []engine.Reject) table.Chunk {
	batch := solver.NewBatch(table.RejectColumns)
	chunk := table.Chunk{Columns: table.Vectors(batch.Columns)}
	for _, r := range rejects {
		chunk.Sources = append(chunk.Sources, table.Run{Source: r.Source, Rows: 1})
		table.AddReject(batch, r.Record, r.Line, r.Puzzle, r.Code, r.Message, r.Text)
	}
	return chunk
}
