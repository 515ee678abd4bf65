// Package columnar is what the readers of typed tables have in common: Parquet files and NumPy arrays.
//
// A [Table] is cut into batches of rows in order, which costs little. Each [Batch] is then loaded, in
// parallel with others, into a [Vector] for each column that was asked for. No other column is read.
package columnar

import (
	"iter"
)

// A Table is an opened file of typed columns.
type Table struct {
	// Format tells a person what kind of table it is.
	Format  string
	Columns []Column
	Groups  []Group
	// Puzzle is the name of the puzzle, if the file states one.
	Puzzle string
	// Batches cuts a group into batches. Nothing follows an error.
	Batches func(group int, r Request) iter.Seq2[Batch, error]
}

// A Group is consecutive rows that can be read without those before them.
type Group struct {
	// Offset is about where the group starts in its file. It lies within the file, and never falls from one group to the next.
	Offset int64
	Rows   int64
}

// A Request says what to read of a group.
type Request struct {
	Columns []int
	// A batch has at most Rows rows. A column of it takes about Bytes, unless a single row takes more.
	Rows, Bytes int
	// Peek says that the rows will be asked for again.
	Peek bool
}

// A Batch is consecutive rows. Any goroutine may use it, while its table's file is open.
type Batch interface {
	Rows() int
	// Load appends the values to a Vector for each column of the Request. They are valid until Release.
	Load([]Vector) error
	Release()
}

// A Kind says how a value's bytes are read. Numbers are little-endian.
type Kind uint8

// The kinds of value.
const (
	Bytes Kind = iota
	Bool       // one byte
	Int
	Uint
	Float
)

// A Column holds values of one type, or lists of them. Each field of a struct is a column of its own.
//
// Nulls and lists are told as in Parquet. A row is one or more entries, each with two levels. Its
// definition level counts the things around it that are there, though they might have been null
// or empty. Its repetition level is the depth of the list that it continues, or 0 if it starts a row.
type Column struct {
	Name string
	Kind Kind
	// Width is the size of a value, or 0 if that varies.
	Width int
	// RowBytes is about the size of a row in the first group, or 0 if that is not known.
	RowBytes int64
	// Defined is the definition level of an entry that has a value.
	Defined uint8
	// Lists holds, from the outermost list on, the definition level from which the list has elements.
	Lists []uint8
	// Format, if not nil, writes a value that is not what it is stored as, such as a date.
	Format func(dst, value []byte) []byte
}

// IsText reports whether each row is one string or null.
func (c *Column) IsText() bool { return c.Width == 0 && len(c.Lists) == 0 && c.Format == nil }
