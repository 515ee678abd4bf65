package omok

import (
	"bytes"
	"encoding/binary"
	"math/bits"

	"github.com/boardmill/boardmill/solver"
	"github.com/boardmill/boardmill/solver/internal/clean"
	"github.com/boardmill/boardmill/solver/internal/fives"
)

// bitboard is the variants bitboard and avx2, which differ in their kernels.
type bitboard struct {
	pack       clean.Packer
	candidates func(b *fives.Board, side int) uint32

	// The board that was packed last, as bits.
	board        fives.Board
	side         int // the rows from here on are empty
	black, white int // the numbers of stones

	// results are not yet in the batch, since adding many at once costs less. They share one side, so flush comes before resize.
	results []result
}

func (s *bitboard) resize(side int) {
	s.side = side
	clear(s.board.Rows()[side:])
}

func newBitboard() solver.Solver {
	return &bitboard{pack: clean.PackPortable, candidates: (*fives.Board).CandidatesPortable}
}

func vectorVariants() []solver.Variant {
	if !clean.HasAVX2 {
		return nil
	}
	return []solver.Variant{{
		Name: "avx2", Summary: "the bitboard, packed and scanned with vector instructions",
		New: func() solver.Solver { return &bitboard{pack: clean.Pack, candidates: (*fives.Board).Candidates} },
	}}
}

func (s *bitboard) Solve(b solver.Board, out *solver.Batch) {
	s.resize(b.Rows)
	s.black, s.white = 0, 0
	for row := range b.Rows {
		word := packRow(b.Cells[row*b.Cols:], b.Cols)
		s.board.Rows()[row] = word
		s.black += bits.OnesCount32(uint32(word))
		s.white += bits.OnesCount32(uint32(word >> 32))
	}
	s.solvePacked()
	s.flush(out)
}

func (s *bitboard) solvePacked() {
	var verdict fives.Verdict
	if rows := s.candidates(&s.board, s.side); rows != 0 {
		verdict = s.board.FindRuns(rows)
	}
	s.results = append(s.results, result{})
	s.results[len(s.results)-1].set(&verdict, s.black, s.white)
}

func (s *bitboard) flush(out *solver.Batch) {
	addRows(out, s.side, s.results)
	s.results = s.results[:0]
}

// packRow returns the first n cells as a row of a fives.Board. It may read the cells after them.
//
// Of the digits 0, 1 and 2, only black's has bit 0 and only white's has bit 1. Multiplying by
// collect moves bit 0 of byte i to bit 56+i, so the top byte of the product has eight cells.
func packRow(cells []byte, n int) uint64 {
	const lowBits, collect = 0x0101_0101_0101_0101, 0x0102_0408_1020_4080
	var word uint64
	at := 0
	for ; at < n && at+8 <= len(cells); at += 8 {
		eight := binary.LittleEndian.Uint64(cells[at:])
		black := (eight & lowBits) * collect >> 56
		white := (eight >> 1 & lowBits) * collect >> 56
		word |= (black | white<<32) << at
	}
	for ; at < n; at++ {
		word |= (uint64(cells[at]&1) | uint64(cells[at]&2)<<31) << at
	}
	// Drop the cells that were read past the row's end, in both colours' halves.
	return word & ((1<<n - 1) * (1 | 1<<32))
}

func (s *bitboard) SolveClean(text []byte, limit int, line int64, out *solver.Batch) (int, int64) {
	at := 0
	for at < limit {
		size := s.packNext(text[at:], out)
		if size == 0 {
			break
		}
		// Whatever follows, this is a board. If its block does not add up, the pipeline takes it back.
		s.solvePacked()
		out.Lines = append(out.Lines, line)
		at += size
		line += int64(s.side)
	}
	s.flush(out)
	return at, line
}

// packNext packs the board at the start of text and returns its bytes, or 0. Most boards have
// the size of those before, so that is tried before a row is measured.
func (s *bitboard) packNext(text []byte, out *solver.Batch) (size int) {
	if s.side != 0 {
		size, s.black, s.white = s.pack(text, s.side, s.board.Rows())
		if size != 0 {
			return size
		}
	}
	side := firstRowCells(text)
	if side == s.side || side < minSide || side > fives.MaxSide {
		return 0
	}
	s.flush(out)
	s.resize(side)
	size, s.black, s.white = s.pack(text, side, s.board.Rows())
	return size
}

// firstRowCells returns how many cells the first line has if it is a clean row.
func firstRowCells(text []byte) int {
	// The widest row takes two bytes a cell; as much again leaves room for trailing blanks.
	const longestLine = 4 * fives.MaxSide
	end := bytes.IndexByte(text[:min(len(text), longestLine)], '\n')
	for end > 0 && text[end-1] <= ' ' {
		end--
	}
	return (end + 1) / 2
}
