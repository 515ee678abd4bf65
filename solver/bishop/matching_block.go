package bishop

import (
	"math/bits"
	"slices"
)

const (
	// blockBoards is how many boards a block holds: one for each bit of a set.
	blockBoards = 256
	// maxBlockSide is the largest side that clean.Pack reads.
	maxBlockSide = 32
)

// A set is some of a block's boards. Board b is bit b%64 of word b/64.
type set [blockBoards / 64]uint64

var allBoards = set(slices.Repeat([]uint64{^uint64(0)}, len(set{})))

// A block matches many boards at once by bit slicing: each fact of the search, such as "this square has a bishop",
// is the set of boards for which it holds. So one operation takes the same step on all boards, and no branch
// depends on a single one. Each board lies in the corner of the largest, and the squares around it are closed.
type block struct {
	lines [2 * maxBlockSide]line // first, so that no set lies across two cache lines
	// rows holds each board's open squares, with bit c for column c. All others are 0.
	rows [blockBoards][maxBlockSide]uint64
	// places has each board's index in the results.
	places       [blockBoards]int
	boards, side int

	edgesBySide [maxBlockSide + 1][]edge
	squares     [maxBlockSide*maxBlockSide + 64]uint64 // scratch space for slice
}

// A line is the diagonal and the anti-diagonal of one number. The assembly uses its fields by name, as those of an edge.
type line struct {
	free        set // the anti-diagonal has no bishop
	reached     set // the search has come to the diagonal
	antiReached set
	moved       set // the diagonal has taken another anti-diagonal since
}

// An edge is a square, which joins a diagonal and an anti-diagonal.
type edge struct {
	open, taken    set
	onPath         set // the search first reached the anti-diagonal through this square
	diagonal, anti *line
	square         int // in reading order
	_              int // makes the size a multiple of a set's
}

// edges returns the squares with the shortest lines first.
func (m *block) edges() []edge {
	side := m.side
	if m.edgesBySide[side] == nil {
		edges := make([]edge, side*side)
		for i := range edges {
			row, col := i/side, i%side
			edges[i] = edge{square: i, diagonal: &m.lines[col-row+side-1], anti: &m.lines[row+col]}
		}
		length := func(e edge) int {
			row, col := e.square/side, e.square%side
			return min(row+col, 2*side-2-row-col) - max(row-col, col-row) // of both lines, less a constant
		}
		slices.SortStableFunc(edges, func(a, b edge) int { return length(a) - length(b) })
		m.edgesBySide[side] = edges
	}
	return m.edgesBySide[side]
}

// match sets the size of a maximum matching at each board's place, and leaves its rows 0.
func (m *block) match(sizes []int32) {
	edges, lines := m.edges(), m.lines[:2*m.side-1]
	m.slice(edges)
	var unmatched [2 * maxBlockSide]set // by diagonal
	for i := range lines {
		unmatched[i], lines[i] = allBoards, line{free: allBoards}
	}
	// At first every open square is an augmenting path, which makes the first round the greedy start.
	for augment(edges) {
		for augment(edges) {
		}
		for i := range lines {
			l := &lines[i]
			for k := range l.moved {
				unmatched[i][k] &^= l.moved[k]
			}
			*l = line{free: l.free, reached: unmatched[i]}
		}
		for i := range edges {
			edges[i].onPath = set{}
		}
		for extend(edges) {
		}
	}
	for first := 0; first < m.boards; first += 64 {
		var held [64]uint64
		for i := range lines {
			held[i] = ^lines[i].free[first/64]
		}
		transpose(&held)
		for b, antis := range held[:min(64, m.boards-first)] {
			sizes[m.places[first+b]] = int32(bits.OnesCount64(antis))
		}
	}
}

// slice moves the open squares from rows to edges. It joins as many rows as a word holds, and transposes them together.
func (m *block) slice(edges []edge) {
	side := m.side
	for i := range edges {
		edges[i].taken, edges[i].open, edges[i].onPath = set{}, set{}, set{}
	}
	squares := &m.squares
	for first := 0; first < m.boards; first += 64 {
		for top := 0; top < side; top += 64 / side {
			words := (*[64]uint64)(squares[top*side:])
			joinRows(words, (*[64][maxBlockSide]uint64)(m.rows[first:]), top, min(top+64/side, side), 1<<side)
			transpose(words)
		}
		for i := range edges {
			e := &edges[i]
			open := squares[e.square]
			e.open[first/64&3], e.onPath[first/64&3] = open, open
		}
	}
}

// joinRows moves each board's rows from top up to bottom into a word, as its digits in that base.
func joinRows(words *[64]uint64, boards *[64][maxBlockSide]uint64, top, bottom int, base uint64) {
	for b := range words {
		var word uint64
		rows := boards[b][top:bottom]
		for i := len(rows) - 1; i >= 0; i-- {
			word = word*base + rows[i]
			rows[i] = 0
		}
		words[b] = word
	}
}

// extend and augment are the fastest kernels that the processor runs. They need at least one edge.
var extend, augment = extendPortable, augmentPortable

// extendPortable lengthens the alternating paths that start at unmatched diagonals, by one pass over the edges.
// A path goes to an anti-diagonal through any open square, and on to a diagonal through a taken one.
// It reports whether any path has grown.
func extendPortable(edges []edge) bool {
	var grown uint64
	for i := range edges {
		e := &edges[i]
		for k := range e.open {
			back := e.taken[k] & e.anti.antiReached[k] &^ e.diagonal.reached[k]
			forth := e.open[k] & e.diagonal.reached[k] &^ e.anti.antiReached[k]
			e.diagonal.reached[k] |= back
			e.anti.antiReached[k] |= forth
			e.onPath[k] |= forth
			grown |= back | forth
		}
	}
	return grown != 0
}

// augmentPortable lets each diagonal move, once, to a free anti-diagonal that was reached through it. That frees the
// one it held for the diagonal before it on the path, and so on until an unmatched diagonal has its turn.
// It makes one pass over the edges, and reports whether anything has changed. If no path ends at a free
// anti-diagonal, nothing does, and all matchings are at their maximum.
func augmentPortable(edges []edge) bool {
	var changed uint64
	for i := range edges {
		e := &edges[i]
		for k := range e.open {
			takes := e.onPath[k] & e.anti.free[k] &^ e.diagonal.moved[k]
			flips := takes | e.taken[k]&e.diagonal.moved[k]&^e.onPath[k]
			e.diagonal.moved[k] |= takes
			e.anti.free[k] ^= flips
			e.taken[k] ^= flips
			changed |= flips
		}
	}
	return changed != 0
}

// transpose swaps bit j of word i with bit i of word j, by one binary digit of these numbers at a time.
func transpose(words *[64]uint64) {
	for i := range 32 {
		swapBits(words, i, 32, 0x0000_0000_FFFF_FFFF)
	}
	for half := 0; half < 64; half += 32 {
		for i := half; i < half+8; i++ {
			swapBits(words, i, 16, 0x0000_FFFF_0000_FFFF)
			swapBits(words, i+8, 16, 0x0000_FFFF_0000_FFFF)
			swapBits(words, i, 8, 0x00FF_00FF_00FF_00FF)
			swapBits(words, i+16, 8, 0x00FF_00FF_00FF_00FF)
		}
	}
	for i := 0; i < 64; i += 8 {
		for j := i; j < i+4; j++ {
			swapBits(words, j, 4, 0x0F0F_0F0F_0F0F_0F0F)
		}
	}
	for i := 0; i < 64; i += 4 {
		swapBits(words, i, 2, 0x3333_3333_3333_3333)
		swapBits(words, i+1, 2, 0x3333_3333_3333_3333)
		swapBits(words, i, 1, 0x5555_5555_5555_5555)
		swapBits(words, i+2, 1, 0x5555_5555_5555_5555)
	}
}

// swapBits swaps the bits of word i that are not in mask with those of word i+distance that are.
func swapBits(words *[64]uint64, i, distance int, mask uint64) {
	a, b := words[i&63], words[(i+distance)&63]
	differs := (a>>distance ^ b) & mask
	words[i&63], words[(i+distance)&63] = a^differs<<distance, b^differs
}
