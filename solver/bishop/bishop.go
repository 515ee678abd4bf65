// Package bishop finds the most bishops that fit on a board's open squares (BOJ 1799).
//
// A bishop at (row, col) takes the diagonal col-row+side-1 and the anti-diagonal row+col,
// and no two may share either. So the answer is the size of a maximum matching between diagonals
// and anti-diagonals, in which each open square is an edge.
//
// Sets of anti-diagonals are bits. For such a set s, s&-s is its lowest member and s&(s-1) is the rest.
package bishop

import (
	"bytes"
	"strconv"

	"github.com/boardmill/boardmill/solver"
	"github.com/boardmill/boardmill/solver/grid"
)

const (
	maxSide   = 2000
	judgeSide = 10

	// Backtracking takes exponential time, which is too long past these sides.
	maxBacktrackSide = 10
	maxSplitSide     = 14
)

const (
	sizeColumn = iota
	openColumn
	bishopsColumn
	columnCount
)

// Puzzle returns the bishops puzzle.
func Puzzle() *solver.Puzzle {
	return &solver.Puzzle{
		Name:    "bishop",
		Summary: "the most bishops on the open squares, no two on a diagonal",
		Options: []solver.Option{grid.SideOption()},
		Format:  &grid.Format{Shape: grid.SizedSide, Symbols: "01", Spaced: true, MinSide: 1, MaxSide: maxSide},
		Columns: []solver.Column{
			sizeColumn:    {Name: "size", Type: solver.Int32},
			openColumn:    {Name: "open_squares", Type: solver.Int32},
			bishopsColumn: {Name: "bishops", Type: solver.Int32},
		},
		Variants: []solver.Variant{
			{
				Name:    "matching",
				Summary: "a maximum matching of diagonals to anti-diagonals",
				New:     func() solver.Solver { return new(matching) },
			},
			{
				Name: "split", Summary: "backtracking on the light and the dark squares apart",
				MaxCells: maxSplitSide * maxSplitSide, New: func() solver.Solver { return split{} },
			},
			{
				Name: "backtrack", Summary: "backtracking over the whole board",
				MaxCells: maxBacktrackSide * maxBacktrackSide, New: func() solver.Solver { return backtrack{} },
			},
		},
		Answer:  answer,
		Kinds:   kinds(),
		MinSize: 1, MaxSize: maxSide,

		Capabilities: capabilities(),
	}
}

func addRow(out *solver.Batch, side, open, bishops int) {
	c := (*[columnCount]solver.Vector)(out.Columns)
	c[sizeColumn].AddInt32(int32(side))
	c[openColumn].AddInt32(int32(open))
	c[bishopsColumn].AddInt32(int32(bishops))
}

func openSquares(b solver.Board) int { return bytes.Count(b.Cells, []byte{'1'}) }

func answer(dst []byte, rows *solver.Batch, row int) []byte {
	return append(strconv.AppendInt(dst, int64(rows.Columns[bishopsColumn].Int32s[row]), 10), '\n')
}
