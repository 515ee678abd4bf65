// Package coin finds the most jumps that a coin can make on a board of digits and holes (BOJ 1103).
package coin

import (
	"bytes"
	"strconv"

	"github.com/boardmill/boardmill/solver"
	"github.com/boardmill/boardmill/solver/grid"
)

const (
	maxSide   = 4000
	judgeSide = 50
	hole      = 'H'
	maxJump   = 9
	// endless stands for the number of moves where the coin can reach a loop.
	endless = -1
	// maxRecursiveCells keeps the deepest search well within a goroutine's stack.
	maxRecursiveCells = 1_000_000
)

const (
	heightColumn = iota
	widthColumn
	holesColumn
	infiniteColumn
	movesColumn
	columnCount
)

// Puzzle returns the coin game.
func Puzzle() *solver.Puzzle {
	return &solver.Puzzle{
		Name:    "coin",
		Summary: "how many jumps can the coin make?",
		Format:  &grid.Format{Shape: grid.SizedBoth, Symbols: "123456789H", MinSide: 1, MaxSide: maxSide},
		Columns: []solver.Column{
			heightColumn:   {Name: "height", Type: solver.Int32},
			widthColumn:    {Name: "width", Type: solver.Int32},
			holesColumn:    {Name: "holes", Type: solver.Int32},
			infiniteColumn: {Name: "infinite", Type: solver.Bool},
			movesColumn:    {Name: "moves", Type: solver.Int32, Nullable: true},
		},
		Variants: []solver.Variant{
			{
				Name:    "iterative",
				Summary: "depth-first search with a memo and its own stack",
				New:     func() solver.Solver { return new(iterative) },
			},
			{
				Name:     "recursive",
				Summary:  "depth-first search with a memo",
				MaxCells: maxRecursiveCells,
				New:      func() solver.Solver { return new(recursive) },
			},
		},
		Answer:  answer,
		Kinds:   kinds(),
		MinSize: 1, MaxSize: maxSide,

		Capabilities: capabilities(),
	}
}

func addRow(out *solver.Batch, rows, cols, holes int, moves int32) {
	c := (*[columnCount]solver.Vector)(out.Columns)
	c[heightColumn].AddInt32(int32(rows))
	c[widthColumn].AddInt32(int32(cols))
	c[holesColumn].AddInt32(int32(holes))
	c[infiniteColumn].AddBool(false)
	c[movesColumn].AddInt32(0)
	setMoves(out, out.Len()-1, moves)
}

// setMoves puts the most moves, or endless, into a row that has been added.
func setMoves(out *solver.Batch, row int, moves int32) {
	if moves == endless {
		out.Columns[infiniteColumn].Codes[row] = 1
		moves = solver.NullInt32
	}
	out.Columns[movesColumn].Int32s[row] = moves
}

func countHoles(b solver.Board) int { return bytes.Count(b.Cells, []byte{hole}) }

func answer(dst []byte, rows *solver.Batch, row int) []byte {
	// An endless game's moves are null, which is stored as a number below endless.
	moves := max(rows.Columns[movesColumn].Int32s[row], endless)
	return append(strconv.AppendInt(dst, int64(moves), 10), '\n')
}

var directions = [4]struct{ row, col int }{{1, 0}, {-1, 0}, {0, 1}, {0, -1}}
