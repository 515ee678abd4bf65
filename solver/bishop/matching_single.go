package bishop

import (
	"math/bits"
	"slices"

	"github.com/boardmill/boardmill/solver"
)

// A matcher matches one board of any size, with sets of anti-diagonals as rows of words.
type matcher struct {
	words     int      // in one set
	edges     []uint64 // for each diagonal, the set that it meets in an open square
	free      []uint64 // the set that no diagonal holds
	unseen    []uint64 // the set that this round has not reached
	owner     []int32  // for each anti-diagonal that is not free, the diagonal that holds it
	unmatched []int32  // the diagonals that hold none
}

// match returns the size of a maximum matching.
func (m *matcher) match(b solver.Board) int {
	m.reset(b.Rows)
	m.findEdges(b)
	return m.matchEdges()
}

// matchPacked is match for a board of at most maxBlockSide rows, with bit c for column c. It leaves the rows 0.
func (m *matcher) matchPacked(rows []uint64) int {
	m.reset(len(rows))
	for row, open := range rows {
		edges := m.edges[len(rows)-1-row:] // of one word each, by column
		for ; open != 0; open &= open - 1 {
			edges[bits.TrailingZeros64(open)] |= (open & -open) << (row & 63)
		}
		rows[row] = 0
	}
	return m.matchEdges()
}

func (m *matcher) reset(side int) {
	diagonals := 2*side - 1
	m.words = (diagonals + 63) / 64
	m.edges = filled(m.edges, diagonals*m.words, 0)
	m.free = filled(m.free, m.words, ^uint64(0))
	m.owner = slices.Grow(m.owner[:0], diagonals)[:diagonals]
}

func (m *matcher) matchEdges() int {
	diagonals := len(m.owner)
	m.unmatched = m.unmatched[:0]
	for i := range diagonals {
		diagonal := int32(nthShortest(i, diagonals))
		if !m.takeFree(diagonal) {
			m.unmatched = append(m.unmatched, diagonal)
		}
	}
	// Each round looks for augmenting paths that share no anti-diagonal. If it finds none, the matching is a maximum.
	for before := -1; before != len(m.unmatched); {
		before = len(m.unmatched)
		m.unseen = filled(m.unseen, m.words, ^uint64(0))
		m.unmatched = slices.DeleteFunc(m.unmatched, m.augment)
	}
	return diagonals - len(m.unmatched)
}

// nthShortest returns the diagonal at index n in order of length. The shortest lie in the two corners.
func nthShortest(n, diagonals int) int {
	if n%2 == 1 {
		return diagonals - 1 - n/2
	}
	return n / 2
}

// findEdges works in bands of rows, so that the diagonals' cells stay in the cache.
func (m *matcher) findEdges(b solver.Board) {
	// Each row down a diagonal is two anti-diagonals further, so 32 rows fill one word.
	const band = 32
	side := b.Rows
	for top := 0; top < side; top += band {
		bottom := min(top+band, side)
		for offset := 1 - bottom; offset < side-top; offset++ { // col - row
			edges := m.edgesOf(int32(offset + side - 1))
			first, last := max(top, -offset), min(bottom, side-offset)
			var open uint64
			for row := last - 1; row >= first; row-- {
				open = open<<2 | uint64(b.Cells[row*(side+1)+offset]&1)
			}
			anti := 2*first + offset
			edges[anti/64] |= open << (anti % 64)
			if carry := open >> (64 - anti%64); carry != 0 {
				edges[anti/64+1] |= carry
			}
		}
	}
}

func (m *matcher) edgesOf(diagonal int32) []uint64 {
	return m.edges[int(diagonal)*m.words:][:m.words]
}

// takeFree gives a diagonal a free anti-diagonal, and reports whether it meets one.
func (m *matcher) takeFree(diagonal int32) bool {
	for w, edges := range m.edgesOf(diagonal) {
		if choices := edges & m.free[w]; choices != 0 {
			m.free[w] &^= choices & -choices
			m.owner[64*w+bits.TrailingZeros64(choices)] = diagonal
			return true
		}
	}
	return false
}

// augment gives a diagonal a free anti-diagonal, or else one whose owner can move to another.
func (m *matcher) augment(diagonal int32) bool {
	if m.takeFree(diagonal) {
		return true
	}
	for w, edges := range m.edgesOf(diagonal) {
		for choices := edges & m.unseen[w]; choices != 0; choices = edges & m.unseen[w] {
			m.unseen[w] &^= choices & -choices
			anti := 64*w + bits.TrailingZeros64(choices)
			if m.augment(m.owner[anti]) {
				m.owner[anti] = diagonal
				return true
			}
		}
	}
	return false
}

// filled returns n copies of word, in the memory of words.
func filled(words []uint64, n int, word uint64) []uint64 {
	words = slices.Grow(words[:0], n)[:n]
	for i := range words {
		words[i] = word
	}
	return words
}
