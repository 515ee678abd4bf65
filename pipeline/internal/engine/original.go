package engine

import (
	"strings"

	"github.com/boardmill/boardmill/internal/lines"
	"github.com/boardmill/boardmill/internal/table"
	"github.com/boardmill/boardmill/internal/tabular"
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

// An Original holds the user's own columns of some Rows, which are then all of one source. It has a
// row for each record, solved or rejected.
type Original struct {
	// Schema and Leaves are set if the columns have kept their types, and Text otherwise.
	Schema *table.Schema
	Leaves []table.Leaf
	Text   []solver.Vector
	// UnknownKey, if not empty, is a key of a record in JSON that Text has no column for.
	UnknownKey string
	scratch    []byte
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

// add appends a batch that has all columns of a table. The table is nil if it is text.
func (o *Original) add(_ *tabular.Table, names []string, b *tabular.Batch, form Form) {
	for _, name := range names[len(o.Text):] {
		o.Text = append(o.Text, TextColumn(strings.ToValidUTF8(name, "\uFFFD")))
	}
	for i, values := range b.Columns {
		for _, v := range values {
			if form == KeepJSON && v.Kind != tabular.Null {
				o.scratch = v.AppendJSON(o.scratch[:0])
				v = tabular.Value{Text: o.scratch, Kind: tabular.String}
			}
			addValue(&o.Text[i], v)
		}
	}
	if o.UnknownKey == "" {
		o.UnknownKey = lines.Valid([]byte(b.UnknownKey), rejectText)
	}
}
