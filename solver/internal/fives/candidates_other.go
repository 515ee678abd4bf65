//go:build !amd64 || purego

package fives

// Candidates is CandidatesPortable with the fastest kernel that the processor runs.
func (b *Board) Candidates(side int) uint32 { return b.CandidatesPortable(side) }
