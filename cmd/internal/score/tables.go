package score

import (
	"context"
	"errors"
	"fmt"

	"github.com/boardmill/boardmill/internal/schema"
	"github.com/boardmill/boardmill/pipeline"
	"github.com/boardmill/boardmill/solver"
)

// readTables has the pipeline read the replies, so that they can be in any table and container that boards can.
// The column that every row must have takes the place of the board, and the others are kept beside it.
func (s *scorer) readTables(ctx context.Context) error {
	in := s.Input
	in.Puzzles = solver.Registry{cellPuzzle}
	in.Puzzle = cellPuzzle.Name
	in.Column = schema.ID
	in.Keep = []string{schema.Reply}
	if s.key == nil {
		in.Column = schema.Puzzle
		in.Keep = append(in.Keep, schema.Answer, schema.ID)
	}
	in.OnReject = nil
	in.OnWarning = nil // the id may well be absent, and the lack of other columns is told below
	hasText := false
	_, err := pipeline.Stream(ctx, in, func(rows *pipeline.Rows) (func() error, error) {
		replies := repliesOf(rows)
		commit := s.consume(replies)
		return func() error {
			for _, r := range rows.Rejects {
				if r.Record == 0 && r.Code != solver.StrayLine {
					return fmt.Errorf("%s is no table with the columns %s: %s", r.Source, s.wantedColumns(), r.Message)
				}
			}
			for _, r := range replies {
				hasText = hasText || r.text != ""
			}
			return commit()
		}, nil
	})
	if err == nil && !hasText {
		return errors.New("no replies; expected a table with the columns " + s.wantedColumns())
	}
	return err
}

func (s *scorer) wantedColumns() string {
	if s.key != nil {
		return "id and reply"
	}
	return "puzzle, answer and reply, or else a data set"
}

// repliesOf returns the rows, with the damaged ones in their places.
func repliesOf(rows *pipeline.Rows) (replies []reply) {
	rejects := rows.Rejects
	for row := 0; ; row++ {
		for ; len(rejects) > 0 && rejects[0].Before == row; rejects = rejects[1:] {
			replies = append(replies, reply{source: rejects[0].Source, line: rejects[0].Line, fault: rejects[0].Message})
		}
		if row == rows.Len() {
			return replies
		}
		r := reply{source: rows.Source(row), line: rows.Batch.Lines[row], text: string(rows.Kept[0].Bytes(row))}
		if len(rows.Kept) == 1 {
			r.id = string(rows.Boards[row].Cells)
		} else {
			r.puzzle = string(rows.Boards[row].Cells)
			r.answer = string(rows.Kept[1].Bytes(row))
			r.id = string(rows.Kept[2].Bytes(row))
		}
		replies = append(replies, r)
	}
}

// cellPuzzle takes the text of any cell of a table for a board, and nothing outside a table.
var cellPuzzle = &solver.Puzzle{
	Name:     "replies",
	Format:   cell{},
	Columns:  []solver.Column{{Name: "read", Type: solver.Bool}},
	Variants: []solver.Variant{{Name: "read", New: func() solver.Solver { return cell{} }}},
}

// cell is the Format, Reader and Solver of cellPuzzle.
type cell struct{}

func (cell) NewReader(solver.Source) solver.Reader    { return cell{} }
func (cell) Append(dst []byte, b solver.Board) []byte { return append(dst, b.Cells...) }
func (cell) Frame(int64) (before, after string)       { return "", "" }
func (cell) Guess([]byte) int                         { return 0 }
func (cell) Solve(_ solver.Board, out *solver.Batch)  { out.Columns[0].AddBool(true) }

func (cell) Next(text []byte, _ int64, _ bool) solver.Item {
	return solver.Item{Kind: solver.Stray, Size: len(text), Fault: solver.Faultf(solver.BadRow, "plain text; expected a table")}
}

func (cell) Parse(text []byte) solver.Item {
	return solver.Item{Kind: solver.Whole, Board: solver.Board{Rows: 1, Cols: len(text), Cells: text}}
}
