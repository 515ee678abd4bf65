package engine

import (
	"slices"

	"github.com/boardmill/boardmill/internal/lines"
	"github.com/boardmill/boardmill/internal/tabular"
	"github.com/boardmill/boardmill/pipeline/internal/detect"
	"github.com/boardmill/boardmill/solver"
)

// A Form says how all of a table's own columns are kept.
type Form uint8

// The forms.
const (
	KeepNothing Form = iota
	KeepText         // each value as plain text
	KeepJSON         // each value as JSON
	KeepTypes        // a Parquet file's columns as they are, and any others as plain text
)

// isExact reports whether a table's columns are kept as they are stored.
func (f Form) isExact(t *detect.Table) bool {
	return f == KeepTypes && t.Binary != nil && t.Binary.Schema != nil
}

// An Original holds the user's own columns of some Rows, which are then all of one source. It has a
// row for each record, solved or rejected.
type Original struct {
	// Schema and Leaves are set if the columns have kept their types, and Text otherwise.
	Schema *tabular.Schema
	Leaves []tabular.Leaf
	Text   []solver.Vector
	// UnknownKey, if not empty, is a key of a record in JSON that Text has no column for.
	UnknownKey string
	// Indexed tells that the table may have labels of rows, which Text has no column for.
	Indexed bool
	// EmptySource, if not empty, is the source, which is a table without rows.
	EmptySource string
}

// OriginalOf returns the user's columns of rows. There are none unless the rows come from a table.
func OriginalOf(rows *Rows) Original { return rows.original }

// TextColumn returns an empty column for the user's text.
func TextColumn(name string) solver.Vector {
	return solver.Vector{Column: solver.Column{Name: name, Type: solver.String, Nullable: true}}
}

// Truncate keeps the first n rows of the Text.
func (o *Original) Truncate(n int) {
	for i := range o.Text {
		o.Text[i].Truncate(n)
	}
}

// emptied returns an empty Original that has the memory of o's leaves.
func (o *Original) emptied() Original { return Original{Leaves: o.Leaves[:0]} }

// start gives an empty Original the columns of a table.
func (o *Original) start(t *detect.Table, form Form) {
	if form.isExact(t) {
		o.Schema = t.Binary.Schema
		o.Leaves = slices.Grow(o.Leaves, len(o.Schema.Leaves))[:len(o.Schema.Leaves)]
		for i, old := range o.Leaves {
			o.Leaves[i] = tabular.Leaf{Repetitions: old.Repetitions[:0], Definitions: old.Definitions[:0], Values: old.Values[:0]}
		}
		return
	}
	o.Indexed = t.Dialect != nil && t.Dialect.Indexed || t.Binary != nil && t.Binary.Indexed
	for _, name := range t.Names {
		o.Text = append(o.Text, TextColumn(string(tabular.UTF8([]byte(name)))))
	}
}

// add appends the rows of a table's batch. That has its Leaves if the form is exact, and otherwise all columns.
func (o *Original) add(t *detect.Table, b *tabular.Batch, form Form) {
	if o.Schema == nil && o.Text == nil {
		o.start(t, form)
	}
	for i := range o.Leaves {
		to, from := &o.Leaves[i], &b.Leaves[i]
		to.Repetitions = append(to.Repetitions, from.Repetitions...)
		to.Definitions = append(to.Definitions, from.Definitions...)
		to.Values = append(to.Values, from.Values...)
		to.Categories = from.Categories
	}
	var text []byte
	for i := range o.Text {
		for _, value := range b.Columns[i] {
			if form == KeepJSON && value.Kind != tabular.Null {
				text = value.AppendJSON(text[:0])
				value = tabular.Value{Text: text, Kind: tabular.String}
			}
			addValue(&o.Text[i], value)
		}
	}
	if o.UnknownKey == "" && b.UnknownKey != "" {
		o.UnknownKey = lines.Quote([]byte(b.UnknownKey))
	}
}

// planRowless lets the consumer know the columns of a table without rows, if all columns are kept.
func (p *planner) planRowless(s *source) error {
	if p.config.KeepAll == KeepNothing || s.err != nil || s.spans[0].From != (Cursor{}) {
		return nil
	}
	table := s.verdict.Rowless()
	if table == nil {
		return nil
	}
	c := &rowlessChunk{name: s.file.Name, table: table}
	if s.verdict.Reading != nil {
		c.puzzle = s.verdict.Reading.Puzzle
	}
	return p.add(c, 0)
}

type rowlessChunk struct {
	name   string
	table  *detect.Table
	puzzle *solver.Puzzle // nil unless the user or the file names one
}

func (*rowlessChunk) work(*task, *worker) error { return nil }

func (c *rowlessChunk) sequence(t *task, _ *worker) (rest chunk, err error) {
	rows := t.newRows(c.puzzle)
	rows.original.start(c.table, t.config.KeepAll)
	rows.original.EmptySource = c.name
	t.emit(rows)
	return nil, nil
}
