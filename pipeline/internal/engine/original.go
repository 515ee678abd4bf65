package engine

import (
	"slices"
	"strings"

	"github.com/boardmill/boardmill/internal/table"
	"github.com/boardmill/boardmill/pipeline/internal/columnar"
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

func (o *Original) len() int {
	if len(o.Text) == 0 {
		return 0
	}
	return o.Text[0].Len()
}

// Truncate keeps the first n rows of the Text.
func (o *Original) Truncate(n int) {
	for i := range o.Text {
		o.Text[i].Truncate(n)
	}
}

func (o *Original) addNulls() {
	for i := range o.Text {
		o.Text[i].AddNull()
	}
}

// textOriginal returns the empty columns of a table that is text.
func textOriginal(names []string) (o Original) {
	for _, name := range names {
		o.Text = append(o.Text, TextColumn(strings.ToValidUTF8(name, "\uFFFD")))
	}
	return o
}

// emptied returns an empty Original that has the memory of o's leaves.
func (o *Original) emptied() Original { return Original{Leaves: o.Leaves[:0]} }

// copyTyped copies all columns of a typed table, which have that many rows.
func (o *Original) copyTyped(from *columnar.Table, columns []columnar.Vector, count int, form Form) {
	if form == KeepTypes && from.Schema != nil {
		o.Schema = from.Schema
		o.Leaves = slices.Grow(o.Leaves, len(columns))[:len(columns)]
		for i := range columns {
			columns[i].CopyTo(&o.Leaves[i])
		}
		return
	}
	style := columnar.Plain
	if form == KeepJSON {
		style = columnar.JSON
	}
	var value columnar.Vector
	var text []byte
	for _, rest := range columns {
		column := TextColumn(rest.Name)
		for range count {
			rest.CutRow(&value)
			text = value.AppendText(text[:0], style)
			addText(&column, text, !value.IsNull())
		}
		o.Text = append(o.Text, column)
	}
}
