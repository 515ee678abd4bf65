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

	// The fast path packs a board while it holds the one before.
	boards [2]packedBoard
}

type packedBoard struct {
	fives.Board
	side         int // the rows from here on are empty
	black, white int
}

func (p *packedBoard) resize(side int) {
	p.side = side
	clear(p.Rows()[side:])
}

func newBitboard() solver.Solver {
	return &bitboard{pack: clean.PackPortable, candidates: (*fives.Board).Candidates}
}

func (s *bitboard) Solve(b solver.Board, out *solver.Batch) {
	p := &s.boards[0]
	p.resize(b.Rows)
	p.black, p.white = 0, 0
	for row := range b.Rows {
		word := packRow(b.Cells[row*b.Cols:], b.Cols)
		p.Rows()[row] = word
		p.black += bits.OnesCount32(uint32(word))
		p.white += bits.OnesCount32(uint32(word >> 32))
	}
	s.judge(p, out)
}

func (s *bitboard) judge(p *packedBoard, out *solver.Batch) {
	var verdict fives.Verdict
	if rows := s.candidates(&p.Board, p.side); rows != 0 {
		verdict = p.Judge(rows)
	}
	addRow(out, p.side, &verdict, p.black, p.white)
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
	at, board, next := 0, &s.boards[0], &s.boards[1]
	for size := s.packNext(text, board); size != 0 && at < limit; board, next = next, board {
		// If neither a board nor a blank line follows, this board may have a row too many.
		nextSize := s.packNext(text[at+size:], next)
		if nextSize == 0 && clean.LineEnd(text, at+size) == 0 {
			break
		}
		s.judge(board, out)
		out.Lines = append(out.Lines, line)
		at, line, size = at+size, line+int64(board.side), nextSize
	}
	return at, line
}

// packNext packs the board at the start of text and returns its bytes, or 0. Most boards have
// the size of those before, so that is tried before a row is measured.
func (s *bitboard) packNext(text []byte, p *packedBoard) (size int) {
	if p.side != 0 {
		if size, p.black, p.white = s.pack(text, p.side, p.Rows()); size != 0 {
			return size
		}
	}
	side := firstRowCells(text)
	if side == p.side || side < minSide || side > fives.MaxSide {
		return 0
	}
	p.resize(side)
	size, p.black, p.white = s.pack(text, side, p.Rows())
	return size
}

// firstRowCells returns how many cells the first line has if it is a clean row.
func firstRowCells(text []byte) int {
	end := bytes.IndexByte(text[:min(len(text), 4*fives.MaxSide)], '\n')
	for end > 0 && text[end-1] <= ' ' {
		end--
	}
	return (end + 1) / 2
}
