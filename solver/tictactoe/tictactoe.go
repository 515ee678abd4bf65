// Package tictactoe tells whether a board can be the final position of a game (BOJ 7682).
package tictactoe

import (
	"github.com/boardmill/boardmill/solver"
	"github.com/boardmill/boardmill/solver/grid"
)

const cells = 9

const (
	validColumn = iota
	reasonColumn
	xColumn
	oColumn
	columnCount
)

// A reason says why a board is or is not final. The first that applies counts.
type reason uint8

const (
	badCount reason = iota
	bothWin
	playedOn
	xWins
	oWins
	draw
	unfinished
)

// valid reports whether r is xWins, oWins or draw. A reason below xWins wraps around in the
// subtraction, so one comparison tests both ends of that range.
func (r reason) valid() bool { return r-xWins <= draw-xWins }

// Puzzle returns tic-tac-toe.
func Puzzle() *solver.Puzzle {
	return &solver.Puzzle{
		Name:    "tictactoe",
		Summary: "can this be the final position of a game?",
		Format: &grid.Format{
			Shape: grid.Line, Symbols: "XO.", Spellings: []string{"XOb", "XO-", "XO_"},
			Players: "XO", Colours: "XO",
			Empty: '.', MinSide: cells, MaxSide: cells, Fold: 3, Closing: "end",
		},
		Columns: []solver.Column{
			validColumn: {Name: "valid", Type: solver.Bool},
			reasonColumn: {Name: "reason", Type: solver.Enum, Values: []string{
				badCount: "bad_count", bothWin: "both_win", playedOn: "played_on",
				xWins: "x_wins", oWins: "o_wins", draw: "draw", unfinished: "unfinished",
			}},
			xColumn: {Name: "x_marks", Type: solver.Int32, Small: true},
			oColumn: {Name: "o_marks", Type: solver.Int32, Small: true},
		},
		Variants: []solver.Variant{
			{
				Name:    "table",
				Summary: "one look-up",
				New:     func() solver.Solver { return table{verdicts(), pairs()} },
			},
			{
				Name:    "rules",
				Summary: "count marks and lines",
				New:     func() solver.Solver { return rules{} },
			},
		},
		Answer:  answer,
		Kinds:   kinds(),
		MinSize: 3, MaxSize: 3,

		Capabilities: capabilities(),
	}
}

// A verdict is one row of the result. The assembly relies on the order of its four bytes.
type verdict struct {
	valid  uint8 // 0 or 1, the code of the Bool column
	reason reason
	x, o   uint8 // the numbers of marks
}

func addRow(out *solver.Batch, v verdict) {
	c := (*[columnCount]solver.Vector)(out.Columns)
	c[validColumn].AddCode(v.valid)
	c[reasonColumn].AddCode(uint8(v.reason))
	c[xColumn].AddInt32(int32(v.x))
	c[oColumn].AddInt32(int32(v.o))
}

func answer(dst []byte, rows *solver.Batch, row int) []byte {
	// Cutting "in" off a valid board's answer needs no branch, which mixed boards would mispredict.
	valid := int(rows.Columns[validColumn].Codes[row])
	return append(dst, "invalid\n"[len("in")*valid:]...)
}
