package solver

import (
	"math"
	"slices"
	"strconv"
)

// A Type is the type of a Column.
type Type uint8

// The types of a Column.
const (
	Bool Type = iota
	Enum      // one of at most 255 strings
	Int32
	Int64
	String
)

// String returns the name of the type that a table's reader sees.
func (t Type) String() string {
	return [...]string{Bool: "bool", Enum: "string", Int32: "int32", Int64: "int64", String: "string"}[t]
}

// A Column declares one column of a table.
type Column struct {
	Name     string
	Type     Type
	Nullable bool
	Values   []string // of an Enum, by code
	// Small promises that an Int32's values are from 0 to 127, which Parquet then stores in less time and space.
	Small bool
}

// The values that stand for null in a nullable column.
const (
	NullCode  = math.MaxUint8
	NullInt32 = math.MinInt32
	NullInt64 = math.MinInt64
)

// A Vector holds the values of one column, in the slice that its Type uses.
type Vector struct {
	Column
	Codes  []uint8 // Bool (0 or 1) and Enum
	Int32s []int32
	Int64s []int64

	text []byte // the strings, joined
	ends []int  // where each string ends in text; for a null, the bitwise complement of that

	// rowsToWrongNull, if not 0, counts the rows up to and including the first null that was added
	// though the column is not Nullable. The values cannot tell, since NullInt32 is also a number.
	rowsToWrongNull int
}

// AddBool adds a value to a Bool column.
func (v *Vector) AddBool(b bool) {
	var code uint8
	if b {
		code = 1
	}
	v.Codes = append(v.Codes, code)
}

// AddCode adds a value to an Enum column.
func (v *Vector) AddCode(code uint8) { v.Codes = append(v.Codes, code) }

// AddInt32 adds a value to an Int32 column.
func (v *Vector) AddInt32(n int32) { v.Int32s = append(v.Int32s, n) }

// AddInt64 adds a value to an Int64 column.
func (v *Vector) AddInt64(n int64) { v.Int64s = append(v.Int64s, n) }

// AddString adds a copy of s, which is valid UTF-8, to a String column.
func (v *Vector) AddString(s []byte) {
	if len(s) > cap(v.text)-len(v.text) {
		v.text = slices.Grow(v.text, len(v.text)+len(s)) // append's smaller steps would leave four times the text as garbage
	}
	v.text = append(v.text, s...)
	v.ends = append(v.ends, len(v.text))
}

// AddNull adds a null to a nullable column.
func (v *Vector) AddNull() {
	if !v.Nullable && v.rowsToWrongNull == 0 {
		v.rowsToWrongNull = v.Len() + 1
	}
	switch v.Type {
	case Bool, Enum:
		v.Codes = append(v.Codes, NullCode)
	case Int32:
		v.Int32s = append(v.Int32s, NullInt32)
	case Int64:
		v.Int64s = append(v.Int64s, NullInt64)
	case String:
		v.ends = append(v.ends, ^len(v.text))
	}
}

// Len returns the number of values.
func (v *Vector) Len() int { return len(v.Codes) + len(v.Int32s) + len(v.Int64s) + len(v.ends) }

// IsNull reports whether a row's value is null.
func (v *Vector) IsNull(row int) bool {
	if !v.Nullable {
		return false
	}
	switch v.Type {
	case Int32:
		return v.Int32s[row] == NullInt32
	case Int64:
		return v.Int64s[row] == NullInt64
	case String:
		return v.ends[row] < 0
	default:
		return v.Codes[row] == NullCode
	}
}

// Bytes returns a row's value in a String column. It is valid until v is truncated.
func (v *Vector) Bytes(row int) []byte { return v.text[v.start(row):v.start(row+1)] }

// start returns where a row's string starts in text, which is where the one before ends.
func (v *Vector) start(row int) int {
	if row == 0 {
		return 0
	}
	// Of an end and its complement, the offset is the one that is not negative.
	return max(v.ends[row-1], ^v.ends[row-1])
}

// AppendText appends a row's value as plain text, and nothing for a null.
func (v *Vector) AppendText(dst []byte, row int) []byte {
	if v.IsNull(row) {
		return dst
	}
	switch v.Type {
	case Bool:
		return strconv.AppendBool(dst, v.Codes[row] != 0)
	case Enum:
		return append(dst, v.Values[v.Codes[row]]...)
	case Int32:
		return strconv.AppendInt(dst, int64(v.Int32s[row]), 10)
	case Int64:
		return strconv.AppendInt(dst, v.Int64s[row], 10)
	default:
		return append(dst, v.Bytes(row)...)
	}
}

// Truncate keeps the first n values, and the memory of the rest.
func (v *Vector) Truncate(n int) {
	v.Codes = v.Codes[:min(n, len(v.Codes))]
	v.Int32s = v.Int32s[:min(n, len(v.Int32s))]
	v.Int64s = v.Int64s[:min(n, len(v.Int64s))]
	v.ends = v.ends[:min(n, len(v.ends))]
	v.text = v.text[:v.start(len(v.ends))]
	if n < v.rowsToWrongNull {
		v.rowsToWrongNull = 0
	}
}

// Reset empties v and keeps its memory.
func (v *Vector) Reset() { v.Truncate(0) }

// A Batch holds the results of consecutive boards, column by column.
type Batch struct {
	Columns []Vector
	// Lines holds the line at which each board starts. Whoever reads the text fills it.
	Lines []int64
	// Notes holds counts for a run's summary, by what they count.
	Notes map[string]int64
}

// NewBatch returns an empty batch of those columns.
func NewBatch(columns []Column) *Batch {
	b := &Batch{Columns: make([]Vector, len(columns))}
	for i, column := range columns {
		b.Columns[i].Column = column
	}
	return b
}

// Len returns the number of rows.
func (b *Batch) Len() int {
	if len(b.Columns) == 0 {
		return 0
	}
	return b.Columns[0].Len()
}

// Note adds n to a count that the summary shows as "what: total".
func (b *Batch) Note(what string, n int64) {
	if b.Notes == nil {
		b.Notes = map[string]int64{}
	}
	b.Notes[what] += n
}

// Reset empties b and keeps its memory.
func (b *Batch) Reset() {
	for i := range b.Columns {
		b.Columns[i].Reset()
	}
	b.Lines = b.Lines[:0]
	clear(b.Notes)
}
