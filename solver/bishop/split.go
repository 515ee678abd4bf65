package bishop

import "github.com/boardmill/boardmill/solver"

// split searches the two colours of square apart, as their diagonals never meet.
type split struct{}

func (split) Solve(b solver.Board, out *solver.Batch) {
	addRow(out, b.Rows, openSquares(b), mostBishops(b, 0, 2)+mostBishops(b, 1, 2))
}
