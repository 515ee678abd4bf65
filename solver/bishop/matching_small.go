package bishop

import "math/bits"

const maxSmallSide = 32

// A smallMatcher matches a board whose anti-diagonals fit in one word: the even ones in the low
// half and the odd ones in the high half.
type smallMatcher struct {
	rows   [maxSmallSide]uint64 // the open squares, bit c for column c
	edges  [64]uint64           // the anti-diagonals that each diagonal meets in an open square
	owner  [128]uint8           // the diagonal that holds each anti-diagonal; 64 is written to for none
	free   uint64
	unseen uint64
}

// spread moves bit i of a byte to the lowest bit of byte i.
var spread = func() (table [256]uint64) {
	for b := 1; b < len(table); b++ {
		table[b] = table[b>>1]<<8 | uint64(b&1)
	}
	return table
}()

var shortestFirst = func() (orders [maxSmallSide + 1][2 * maxSmallSide]uint8) {
	for side := 1; side <= maxSmallSide; side++ {
		for i := range 2*side - 1 {
			orders[side][i] = uint8(nthShortest(i, 2*side-1))
		}
	}
	return orders
}()

func (m *smallMatcher) match(side int) int {
	m.findEdges(side)
	var reached, waiting uint64
	free := ^uint64(0)
	for _, diagonal := range shortestFirst[side][:2*side-1] {
		edges := m.edges[diagonal&63]
		choices := edges & free
		m.owner[bits.TrailingZeros64(choices)&127] = diagonal
		free &^= choices & -choices
		reached |= edges
		// Bit 63 is no anti-diagonal, so subtracting 1 sets it in an empty set only.
		waiting |= (choices - 1) &^ (edges - 1) >> 63 << (diagonal & 63)
	}
	m.free, m.unseen = free&reached, ^uint64(0)
	for ; waiting != 0; waiting &= waiting - 1 {
		diagonal := uint8(bits.TrailingZeros64(waiting))
		colour := uint64(0xFFFF_FFFF) << (32 * ((uint(diagonal) + uint(side) + 1) & 1))
		// What a failed search has seen leads to no free anti-diagonal, so it stays seen.
		if m.free&colour != 0 && m.augment(diagonal) {
			m.unseen = ^uint64(0)
		}
	}
	return bits.OnesCount64(reached &^ m.free)
}

// findEdgesPortable shears the rows so that diagonals become columns, and transposes them eight by eight.
func (m *smallMatcher) findEdgesPortable(side int) {
	diagonals := 2*side - 1
	for first := 0; first < diagonals; first += 8 {
		var rowsOf [maxSmallSide / 8]uint64 // byte d of word k: the open rows 8k to 8k+7 of diagonal first+d
		for row, open := range m.rows[:side] {
			rowsOf[row>>3&3] |= spread[uint8(open<<((side-1-row)&63)>>(first&63))] << (row & 7)
		}
		for d := range 8 {
			at := 8 * d & 63
			rows := rowsOf[0]>>at&0xFF | rowsOf[1]>>at&0xFF<<8 | rowsOf[2]>>at&0xFF<<16 | rowsOf[3]>>at&0xFF<<24
			// In row r the diagonal meets the anti-diagonal 2r+offset.
			offset := first + d - side + 1
			m.edges[(first+d)&63] = bits.RotateLeft64(rows, offset>>1+32*(offset&1))
		}
	}
}

func (m *smallMatcher) augment(diagonal uint8) bool {
	edges := m.edges[diagonal&63]
	if choices := edges & m.free; choices != 0 {
		m.owner[bits.TrailingZeros64(choices)&127] = diagonal
		m.free &^= choices & -choices
		return true
	}
	// All of them are marked at once: a deeper search gains nothing by taking one of them.
	choices := edges & m.unseen
	for m.unseen &^= choices; choices != 0; choices &= choices - 1 {
		if anti := bits.TrailingZeros64(choices) & 127; m.augment(m.owner[anti]) {
			m.owner[anti] = diagonal
			return true
		}
	}
	return false
}
