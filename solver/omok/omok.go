// Package omok finds who has exactly five stones in a line (BOJ 2615).
package omok

import (
	"strconv"

	"github.com/boardmill/boardmill/solver"
	"github.com/boardmill/boardmill/solver/grid"
	"github.com/boardmill/boardmill/solver/internal/clean"
	"github.com/boardmill/boardmill/solver/internal/fives"
)

const (
	minSide   = 5
	judgeSide = 19
)

const (
	sizeColumn = iota
	winnerColumn
	rowColumn
	colColumn
	directionColumn
	bothColumn
	overlineColumn
	blackColumn
	whiteColumn
	columnCount
)

var winnerNames = []string{fives.None: "none", fives.Black: "black", fives.White: "white"}

// Puzzle returns omok.
func Puzzle() *solver.Puzzle {
	return &solver.Puzzle{
		Name:    "omok",
		Summary: "who has exactly five stones in a line?",
		Options: []solver.Option{grid.SideOption()},
		Format:  grid.Stones(minSide, fives.MaxSide),
		Columns: []solver.Column{
			sizeColumn:      {Name: "size", Type: solver.Int32},
			winnerColumn:    {Name: "winner", Type: solver.Enum, Values: winnerNames},
			rowColumn:       {Name: "five_row", Type: solver.Int32, Nullable: true},
			colColumn:       {Name: "five_col", Type: solver.Int32, Nullable: true},
			directionColumn: {Name: "direction", Type: solver.Enum, Nullable: true, Values: fives.DirectionNames},
			bothColumn:      {Name: "both_have_five", Type: solver.Bool},
			overlineColumn:  {Name: "overline", Type: solver.Bool},
			blackColumn:     {Name: "black_stones", Type: solver.Int32},
			whiteColumn:     {Name: "white_stones", Type: solver.Int32},
		},
		Variants: append(vectorVariants(),
			solver.Variant{
				Name:    "bitboard",
				Summary: "a word a row, runs by shifts",
				New:     newBitboard,
			},
			solver.Variant{
				Name:    "iterative",
				Summary: "a direction table and loops",
				New:     func() solver.Solver { return iterative{} },
			},
			solver.Variant{
				Name:    "recursive",
				Summary: "a recursive walk per stone and direction",
				New:     func() solver.Solver { return recursive{} },
			},
		),
		Answer:  answer,
		Kinds:   kinds(),
		MinSize: minSide, MaxSize: fives.MaxSide,

		Capabilities: capabilities(),
	}
}

// A result is a board's row, less its side.
type result struct {
	row, col, black, white            int32
	winner, direction, both, overline uint8
}

func (r *result) set(v *fives.Verdict, black, white int) {
	// none has all bits set if there is no five. A branch on that would often be mispredicted.
	none := (int32(v.First.Colour) - 1) >> 31
	r.row = int32(v.First.Row+1)&^none | solver.NullInt32&none
	r.col = int32(v.First.Col+1)&^none | solver.NullInt32&none
	r.black, r.white = int32(black), int32(white)
	r.winner, r.direction = uint8(v.First.Colour), uint8(v.First.Direction)|solver.NullCode&uint8(none)
	r.both, r.overline = boolCode(v.Both), boolCode(v.Overline)
}

func boolCode(b bool) uint8 {
	if b {
		return 1
	}
	return 0
}

func addRows(out *solver.Batch, side int, results []result) {
	c, n := (*[columnCount]solver.Vector)(out.Columns), len(results)
	sides, rows, cols := clean.Extend(&c[sizeColumn].Int32s, n), clean.Extend(&c[rowColumn].Int32s, n), clean.Extend(&c[colColumn].Int32s, n)
	black, white := clean.Extend(&c[blackColumn].Int32s, n), clean.Extend(&c[whiteColumn].Int32s, n)
	for i := range results {
		r := &results[i]
		sides[i], rows[i], cols[i], black[i], white[i] = int32(side), r.row, r.col, r.black, r.white
	}
	winners, directions := clean.Extend(&c[winnerColumn].Codes, n), clean.Extend(&c[directionColumn].Codes, n)
	both, overlines := clean.Extend(&c[bothColumn].Codes, n), clean.Extend(&c[overlineColumn].Codes, n)
	for i := range results {
		r := &results[i]
		winners[i], directions[i], both[i], overlines[i] = r.winner, r.direction, r.both, r.overline
	}
}

func answer(dst []byte, rows *solver.Batch, row int) []byte {
	winner := rows.Columns[winnerColumn].Codes[row]
	dst = append(dst, '0'+winner, '\n')
	if fives.Colour(winner) == fives.None {
		return dst
	}
	dst = append(strconv.AppendInt(dst, int64(rows.Columns[rowColumn].Int32s[row]), 10), ' ')
	return append(strconv.AppendInt(dst, int64(rows.Columns[colColumn].Int32s[row]), 10), '\n')
}

// holds reports whether a point is on the board and has that cell.
func holds(b *solver.Board, row, col int, cell byte) bool {
	return uint(row) < uint(b.Rows) && uint(col) < uint(b.Cols) && b.Cells[row*b.Cols+col] == cell
}

// A scanResult gathers what the variants iterative and recursive find. They measure each run from its first stone.
type scanResult struct {
	fives.Verdict
	stones [3]int // by colour
}

func (s *scanResult) addRun(length int, cell byte, direction, row, col int) {
	if length == 5 {
		s.Add(fives.Five{Colour: fives.Colour(cell - '0'), Direction: fives.Direction(direction), Row: row, Col: col})
	} else if length > 5 {
		s.Overline = true
	}
}

func (s *scanResult) addTo(out *solver.Batch, side int) {
	var r [1]result
	r[0].set(&s.Verdict, s.stones[fives.Black], s.stones[fives.White])
	addRows(out, side, r[:])
}
