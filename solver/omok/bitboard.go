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

	board fives.Board
	side  int // the rows from here on are empty
}

func newBitboard() solver.Solver {
	return &bitboard{pack: clean.PackPortable, candidates: (*fives.Board).Candidates}
}

func (s *bitboard) resize(side int) {
	s.side = side
	clear(s.board.Rows()[side:])
}

func (s *bitboard) Solve(b solver.Board, out *solver.Batch) {
	s.resize(b.Rows)
	black, white := 0, 0
	for row := range b.Rows {
		word := packRow(b.Cells[row*b.Cols:], b.Cols)
		s.board.Rows()[row] = word
		black += bits.OnesCount32(uint32(word))
		white += bits.OnesCount32(uint32(word >> 32))
	}
	addRow(out, s.side, s.board.Judge(s.candidates(&s.board, s.side)), black, white)
}

// packRow returns the first n cells as a row of a fives.Board.
func packRow(cells []byte, n int) uint64 {
	const lowBits, collect = 0x0101_0101_0101_0101, 0x0102_0408_1020_4080
	var word uint64
	at := 0
	for ; at < n && at+8 <= len(cells); at += 8 {
		eight := binary.LittleEndian.Uint64(cells[at:])
		word |= (eight&lowBits*collect>>56 | eight>>1&lowBits*collect>>56<<32) << at
	}
	for ; at < n; at++ {
		word |= (uint64(cells[at]&1) | uint64(cells[at]&2)<<31) << at
	}
	return word & ((1<<n - 1) * (1 | 1<<32))
}

func (s *bitboard) SolveClean(text []byte, limit int, line int64, out *solver.Batch) (int, int64) {
	at := 0
	for size, black, white := s.packNext(text); size != 0 && at < limit; {
		side, verdict := s.side, s.board.Judge(s.candidates(&s.board, s.side))
		// If neither a board nor a blank line follows, this board may have a row too many.
		nextSize, nextBlack, nextWhite := s.packNext(text[at+size:])
		if nextSize == 0 && clean.LineEnd(text, at+size) == 0 {
			break
		}
		addRow(out, side, verdict, black, white)
		out.Lines = append(out.Lines, line)
		at, line = at+size, line+int64(side)
		size, black, white = nextSize, nextBlack, nextWhite
	}
	return at, line
}

// packNext packs the board at the start of text. Most boards have the size of the one before,
// so that is tried before a row is measured.
func (s *bitboard) packNext(text []byte) (size, black, white int) {
	if s.side != 0 {
		if size, black, white = s.pack(text, s.side, s.board.Rows()); size != 0 {
			return size, black, white
		}
	}
	side := firstRowCells(text)
	if side == s.side || side < minSide || side > fives.MaxSide {
		return 0, 0, 0
	}
	s.resize(side)
	return s.pack(text, side, s.board.Rows())
}

// firstRowCells returns how many cells the first line has if it is a clean row.
func firstRowCells(text []byte) int {
	end := bytes.IndexByte(text[:min(len(text), 4*fives.MaxSide)], '\n')
	for end > 0 && text[end-1] <= ' ' {
		end--
	}
	return (end + 1) / 2
}
