package columnar

import (
	"bytes"
)

// A Vector holds consecutive rows of a column.
type Vector struct {
	*Column
	// The levels of each entry. Repetitions is empty without lists, and Definitions if Defined is 0.
	Repetitions, Definitions []uint8
	// The values are in Data if they have a Width, and otherwise in Strings. Nulls have none.
	Data    []byte
	Strings [][]byte
}

// Reset empties v for the rows of a column, and keeps its memory.
func (v *Vector) Reset(c *Column) {
	clear(v.Strings)
	*v = Vector{c, v.Repetitions[:0], v.Definitions[:0], v.Data[:0], v.Strings[:0]}
}

// Values returns the number of values.
func (v *Vector) Values() int {
	if v.Width == 0 {
		return len(v.Strings)
	}
	return len(v.Data) / v.Width
}

func (v *Vector) value(i int) []byte {
	if v.Width == 0 {
		return v.Strings[i]
	}
	return v.Data[i*v.Width:][:v.Width]
}

// CutRow moves the first row of v, which must have one, to row. The two share their memory.
func (v *Vector) CutRow(row *Vector) {
	row.Column = v.Column
	entries := 1
	row.Repetitions = nil
	if len(v.Lists) > 0 {
		entries += bytes.IndexByte(v.Repetitions[1:], 0)
		if entries == 0 {
			entries = len(v.Repetitions)
		}
		row.Repetitions, v.Repetitions = v.Repetitions[:entries], v.Repetitions[entries:]
	}
	values := entries
	row.Definitions = nil
	if v.Defined > 0 {
		row.Definitions, v.Definitions = v.Definitions[:entries], v.Definitions[entries:]
		values = bytes.Count(row.Definitions, []byte{v.Defined})
	}
	if v.Width == 0 {
		row.Strings, v.Strings = v.Strings[:values], v.Strings[values:]
	} else {
		row.Data, v.Data = v.Data[:values*v.Width], v.Data[values*v.Width:]
	}
}

// IsNull reports whether a single row is null. An empty list is not.
func (v *Vector) IsNull() bool {
	switch {
	case v.Defined == 0:
		return false
	case len(v.Lists) == 0:
		return v.Definitions[0] < v.Defined
	}
	return v.Definitions[0]+1 < v.Lists[0]
}
