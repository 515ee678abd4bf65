package omok

import (
	"github.com/boardmill/boardmill/solver"
	"github.com/boardmill/boardmill/solver/internal/fives"
)

type iterative struct{}

func (iterative) Solve(b solver.Board, out *solver.Batch) {
	var t tally
	for row := range b.Rows {
		for col, cell := range b.Cells[row*b.Cols:][:b.Cols] {
			if cell == '0' {
				continue
			}
			t.stones[cell-'0']++
			for direction, step := range &fives.Steps {
				if holds(&b, row-step.Row, col-step.Col, cell) {
					continue
				}
				length := 1
				for holds(&b, row+length*step.Row, col+length*step.Col, cell) {
					length++
				}
				t.addRun(length, cell, direction, row, col)
			}
		}
	}
	t.addTo(out, b.Rows)
}
