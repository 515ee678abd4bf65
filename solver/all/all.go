// Package all is the registry of the built-in puzzles.
package all

import (
	"github.com/boardmill/boardmill/solver"
	"github.com/boardmill/boardmill/solver/bishop"
	"github.com/boardmill/boardmill/solver/coin"
	"github.com/boardmill/boardmill/solver/gomoku"
	"github.com/boardmill/boardmill/solver/omok"
	"github.com/boardmill/boardmill/solver/stones"
	"github.com/boardmill/boardmill/solver/tictactoe"
	"github.com/boardmill/boardmill/solver/vcf"
)

// Puzzles returns the built-in puzzles. The caller may append its own.
func Puzzles() solver.Registry {
	return solver.Registry{
		omok.Puzzle(),
		tictactoe.Puzzle(),
		bishop.Puzzle(),
		stones.Puzzle(),
		coin.Puzzle(),
		gomoku.Puzzle(),
		vcf.Puzzle(),
	}
}
