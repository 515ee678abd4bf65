package table

import (
	"github.com/boardmill/boardmill/internal/schema"
	"github.com/boardmill/boardmill/solver"
)

// RejectColumns holds the columns that follow the source in a table of rejects.
var RejectColumns = []solver.Column{
	{Name: schema.Record, Type: solver.Int64, Nullable: true},
	{Name: schema.Line, Type: solver.Int64},
	{Name: schema.Puzzle, Type: solver.String, Nullable: true},
	{Name: schema.Code, Type: solver.String},
	{Name: schema.Message, Type: solver.String},
	{Name: schema.Text, Type: solver.String},
}

// AddReject adds a row to a batch of RejectColumns. A record of 0 and an empty puzzle are null.
func AddReject(to *solver.Batch, record, line int64, puzzle, code, message, text string) {
	if record == 0 {
		record = solver.NullInt64
	}
	to.Columns[0].AddInt64(record)
	to.Columns[1].AddInt64(line)
	for i, value := range []string{puzzle, code, message, text} {
		if column := &to.Columns[2+i]; column.Nullable && value == "" {
			column.AddNull()
		} else {
			column.AddString([]byte(value))
		}
	}
}
