//go:build !purego

package fives

import "github.com/boardmill/boardmill/solver/internal/clean"

// Candidates is CandidatesPortable with the fastest kernel that the processor runs.
func (b *Board) Candidates(side int) uint32 {
	if clean.HasAVX2 {
		return candidatesAVX2(b.Rows(), side)
	}
	return b.CandidatesPortable(side)
}

// candidatesAVX2 takes four rows a step, and reads into the margins.
//
//go:noescape
func candidatesAVX2(rows *[MaxSide]uint64, side int) uint32
