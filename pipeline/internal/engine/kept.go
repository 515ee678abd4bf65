package engine

import (
	"encoding/hex"
	"slices"
	"strings"

	"github.com/boardmill/boardmill/internal/tabular"
	"github.com/boardmill/boardmill/pipeline/internal/input"
	"github.com/boardmill/boardmill/solver"
)

// addValue adds a user's value to a column of strings.
func addValue(to *solver.Vector, v tabular.Value) {
	switch v.Kind {
	case tabular.Null:
		to.AddNull()
	case tabular.Bytes:
		to.AddString(hex.AppendEncode(nil, v.Text))
	default:
		to.AddString(tabular.UTF8(v.Text))
	}
}

// keepPartitions gives the kept columns, which have those names, the values of the folders that
// their sources lie in. A source's own value comes first. The rows must be numbered.
func (r *Rows) keepPartitions(names []string) {
	for i := range r.Kept {
		values := make([][]byte, len(r.Sources))
		for n, run := range r.Sources {
			for _, p := range input.Partitions(run.Source) {
				if !strings.EqualFold(p.Key, names[i]) {
					continue
				}
				r.found[i] = true
				if !p.Null {
					values[n] = append([]byte{}, p.Value...)
				}
			}
		}
		if slices.ContainsFunc(values, func(value []byte) bool { return value != nil }) {
			r.fillNulls(&r.Kept[i], values)
		}
	}
}

// fillNulls replaces a column's nulls by the value of their source, unless that is nil.
func (r *Rows) fillNulls(column *solver.Vector, values [][]byte) {
	filled := solver.Vector{Column: column.Column}
	row := 0
	for n, run := range r.Sources {
		for end := row + run.Rows; row < end; row++ {
			switch {
			case !column.IsNull(row):
				filled.AddString(column.Bytes(row))
			case values[n] != nil:
				filled.AddString(tabular.UTF8(values[n]))
			default:
				filled.AddNull()
			}
		}
	}
	*column = filled
}
