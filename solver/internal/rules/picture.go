package rules

import (
	"github.com/boardmill/boardmill/solver"
	"github.com/boardmill/boardmill/solver/internal/fives"
)

// Picture returns the board after some legal steps, with each move's number on its stone.
func Picture(size int, steps Steps) solver.Picture {
	figures := map[Point]solver.Figure{}
	moves := 0
	for i := range steps.Len() {
		step := steps.At(i)
		figure := step.Colour.Figure()
		if !step.SetUp {
			moves++
			figure.Move = moves
		}
		figures[step.Point] = figure
	}
	return solver.Picture{Rows: size, Cols: size, Figure: func(at solver.Point) solver.Figure {
		if figure, ok := figures[Point{int8(at.Row), int8(at.Col)}]; ok {
			return figure
		}
		return fives.None.Figure()
	}}
}
