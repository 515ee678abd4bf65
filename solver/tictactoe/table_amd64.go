//go:build !purego

package tictactoe

import "github.com/boardmill/boardmill/solver/internal/clean"

// solveEights is solveLines for as many groups of eight boards as end their lines as the first does.
func (t table) solveEights(text []byte, limit int, to columns) (boards, size int) {
	var lineEnd [16]byte // has ones where a load from the start of a line has its end
	stride := clean.LineEnd(text, cells)
	if !clean.HasAVX2 || stride == 0 || stride > len(lineEnd) {
		return 0, 0
	}
	boards = min(blockBoards, min(limit, len(text)-len(lineEnd))/stride) &^ 7
	if boards <= 0 {
		return 0, 0
	}
	for i := cells; i < stride; i++ {
		lineEnd[i] = 0xFF
	}
	boards = solveEightsAVX2(t.verdicts, &text[0], stride, boards, &lineEnd, &to)
	return boards, boards * stride
}

// solveEightsAVX2 solves so many boards, or stops at the first eight with an unusual one. It returns how many it solved.
//
//go:noescape
func solveEightsAVX2(verdicts *[positions]verdict, text *byte, stride, boards int, lineEnd *[16]byte, to *columns) int
