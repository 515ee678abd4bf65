package score

import (
	"cmp"
	"context"
	"slices"
	"strconv"
	"strings"

	"github.com/boardmill/boardmill/internal/schema"
	"github.com/boardmill/boardmill/internal/table"
	"github.com/boardmill/boardmill/internal/tabular"
	"github.com/boardmill/boardmill/solver"
)

// The columns of the table of grades, which has a row for each reply. Earlier releases wrote those before the model.
const (
	idColumn = iota
	puzzleColumn
	levelColumn
	answerColumn
	extractedColumn
	correctColumn
	modelColumn
	groupColumn
)

var gradeColumns = []solver.Column{
	idColumn:        {Name: schema.ID, Type: solver.String, Nullable: true},
	puzzleColumn:    {Name: schema.Puzzle, Type: solver.String},
	levelColumn:     {Name: schema.Level, Type: solver.Int32, Nullable: true},
	answerColumn:    {Name: schema.Answer, Type: solver.String},
	extractedColumn: {Name: schema.Extracted, Type: solver.String, Nullable: true},
	correctColumn:   {Name: schema.Correct, Type: solver.Bool},
	modelColumn:     {Name: schema.Model, Type: solver.String, Nullable: true},
	groupColumn:     {Name: schema.Group, Type: solver.String, Nullable: true},
}

// write adds graded rows to the table of grades, if there is one.
func (s *scorer) write(rows []row) error {
	if s.writer == nil || len(rows) == 0 {
		return nil
	}
	to := solver.NewBatch(gradeColumns).Columns
	addText := func(column int, text string) {
		if text == "" && to[column].Nullable {
			to[column].AddNull()
		} else {
			to[column].AddString([]byte(strings.ToValidUTF8(text, "\uFFFD")))
		}
	}
	for _, r := range rows {
		if len(r.extracted) > 1 && r.id == "" && r.group == "" {
			// Nothing else would tell a reader of the table that these replies are to one question.
			s.lists++
			r.group = "list " + strconv.FormatInt(s.lists, 10)
		}
		for _, extracted := range r.extracted {
			addText(idColumn, r.id)
			addText(puzzleColumn, r.puzzle)
			addText(answerColumn, r.answer)
			addText(extractedColumn, extracted)
			addText(modelColumn, r.model)
			addText(groupColumn, r.group)
			if r.level == 0 {
				to[levelColumn].AddNull()
			} else {
				to[levelColumn].AddInt32(r.level)
			}
			to[correctColumn].AddBool(extracted != "" && extracted == r.answer)
		}
	}
	block, err := s.layout.Encode(table.Chunk{Columns: table.Vectors(to)})
	if err != nil {
		return err
	}
	return s.writer.Write(block)
}

// HoldsGrades reports whether a table is one that Run has written.
func HoldsGrades(t *tabular.Table) bool { return len(presentColumns(t, gradeColumns)) >= modelColumn }

// presentColumns returns the columns up to the first that a table lacks.
func presentColumns(t *tabular.Table, columns []solver.Column) []solver.Column {
	names := t.Names()
	if i := slices.IndexFunc(columns, func(c solver.Column) bool { return !slices.Contains(names, c.Name) }); i >= 0 {
		return columns[:i]
	}
	return columns
}

// AddGrades counts a table that [HoldsGrades]. Its rows that name no model are those of the given one.
func (t *Tally) AddGrades(ctx context.Context, grades *tabular.Table, model string, puzzles solver.Registry) error {
	return table.Scan(grades, presentColumns(grades, gradeColumns), "", func(rows *solver.Batch) error {
		for row := range rows.Len() {
			text := func(column int) string {
				if column >= len(rows.Columns) {
					return ""
				}
				return string(rows.Columns[column].Bytes(row))
			}
			q := question{id: text(idColumn), puzzle: text(puzzleColumn), answer: text(answerColumn), group: text(groupColumn)}
			if level := rows.Columns[levelColumn].Int32s[row]; level != solver.NullInt32 {
				q.level = level
			}
			if _, err := q.resolve(puzzles); err == nil { // the others were unknown, and not scored
				t.add(cmp.Or(text(modelColumn), model), q, []string{text(extractedColumn)})
			}
		}
		return ctx.Err()
	})
}
