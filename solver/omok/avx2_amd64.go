//go:build !purego

package omok

import (
	"github.com/boardmill/boardmill/solver"
	"github.com/boardmill/boardmill/solver/internal/clean"
	"github.com/boardmill/boardmill/solver/internal/fives"
)

func vectorVariants() []solver.Variant {
	if !clean.HasAVX2 {
		return nil
	}
	return []solver.Variant{{
		Name: "avx2", Summary: "the bitboard, packed and scanned with vector instructions",
		New: func() solver.Solver { return &bitboard{pack: clean.Pack, candidates: candidatesAVX2} },
	}}
}

// candidatesAVX2 is fives.Board.Candidates, four rows a step. The rows from side on must be empty.
//
//go:noescape
func candidatesAVX2(b *fives.Board, side int) uint32
