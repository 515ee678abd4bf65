package grid

import (
	"github.com/boardmill/boardmill/solver"
	"github.com/boardmill/boardmill/solver/internal/clean"
)

// WithoutKernel returns a reader of the same dialect that reads every row cell by cell.
func WithoutKernel(r solver.Reader) solver.Reader {
	d := *r.(*reader).dialect
	d.even = clean.Rows{}
	return &reader{dialect: &d}
}
