// Package boardid computes the ids that data sets and solved tables give to boards. Users store them, so they never change.
// Package datasets describes the canonical forms.
package boardid

import (
	"encoding/hex"

	"github.com/zeebo/xxh3"

	"github.com/boardmill/boardmill/solver"
)

// A Hasher computes ids in memory that it reuses. The zero value is ready, and belongs to one goroutine.
type Hasher struct{ text []byte }

// Board returns the id that a board shares with its images under the puzzle's symmetries.
func (h *Hasher) Board(p *solver.Puzzle, b solver.Board) xxh3.Uint128 {
	h.text = Canonical(p)(h.start(p.Name), b)
	return xxh3.Hash128(h.text)
}

// Form returns the id of a canonical form in the table of that name.
func (h *Hasher) Form(table string, form []byte) xxh3.Uint128 {
	h.text = append(h.start(table), form...)
	return xxh3.Hash128(h.text)
}

func (h *Hasher) start(name string) []byte { return append(append(h.text[:0], name...), '\n') }

// Append appends an id as 32 hex digits.
func Append(dst []byte, id xxh3.Uint128) []byte {
	digits := id.Bytes()
	return hex.AppendEncode(dst, digits[:])
}

// Canonical returns the function that appends the canonical form of a puzzle's board.
func Canonical(p *solver.Puzzle) func(dst []byte, b solver.Board) []byte {
	if p.Canonical == nil {
		return p.Format.Append
	}
	return p.Canonical
}
