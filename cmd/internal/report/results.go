package report

import (
	"errors"
	"iter"
	"slices"

	"github.com/boardmill/boardmill/internal/schema"
	"github.com/boardmill/boardmill/internal/table"
	"github.com/boardmill/boardmill/internal/tabular"
	"github.com/boardmill/boardmill/solver"
)

// A resultTable is a stored table. A user's table that solve gave back whole looks like an
// ordinary result: it has only the solved rows, and only the result's columns, under their usual names.
type resultTable struct {
	tabular.Table
	rejectColumn string // which marks the rows that were not solved, or ""
}

// errEnough ends a scan that has seen what it wanted.
var errEnough = errors.New("no more rows are needed")

// readResults opens a table for use.
func readResults(path string, puzzles solver.Registry, use func(*resultTable) error) error {
	return table.Read(path, func(stored *tabular.Table) error {
		t := &resultTable{Table: *stored}
		t.hideKeptColumns(puzzles)
		return use(t)
	})
}

func (t *resultTable) hideKeptColumns(puzzles solver.Registry) {
	names := t.Names()
	indexes := map[string]int{} // by a column's usual name
	for i, name := range names {
		usual := schema.PlainName(name)
		// A result's column gets prefixes until its name is free, so it has more of them than the user's.
		if other, ok := indexes[usual]; !ok || len(name) > len(names[other]) {
			indexes[usual] = i
		}
	}
	shown := []string{schema.Source, schema.Record, schema.Line, schema.Reject}
	for _, name := range shown {
		if _, ok := indexes[name]; !ok {
			return
		}
	}
	// A board's column without the prefix may be the user's, of any type and content.
	if i, ok := indexes[schema.Board]; ok && names[i] != schema.Board {
		shown = append(shown, schema.Board)
	}
	for _, p := range puzzles {
		for _, column := range p.Columns {
			shown = append(shown, column.Name)
		}
	}
	t.Columns, t.rejectColumn = make([]tabular.Column, len(names)), schema.Reject
	for _, name := range shown {
		if i, ok := indexes[name]; ok {
			t.Columns[i].Name = name
		}
	}
}

func (t *resultTable) has(columns ...solver.Column) bool {
	names := t.Names()
	return !slices.ContainsFunc(columns, func(c solver.Column) bool { return !slices.Contains(names, c.Name) })
}

func (t *resultTable) scan(columns []solver.Column, use func(*solver.Batch) error) error {
	return table.Scan(&t.Table, columns, t.rejectColumn, use)
}

// skipGroups drops the row groups that are known to lie before a row, and returns that row's index among the rest.
func (t *resultTable) skipGroups(row int64) int64 {
	skipped, parts := 0, t.Parts
	for ; t.rejectColumn == "" && len(t.Groups) > 1 && t.Groups[0].Rows <= row; skipped++ {
		row -= t.Groups[0].Rows
		t.Groups = t.Groups[1:]
	}
	t.Parts = func(group int, r tabular.Request) iter.Seq2[tabular.Part, error] { return parts(skipped+group, r) }
	return row
}
