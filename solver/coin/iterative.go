package coin

import (
	"slices"

	"github.com/boardmill/boardmill/solver"
	"github.com/boardmill/boardmill/solver/internal/clean"
)

// The iterative search works on a grid with a border of holes as wide as the longest jump, so it
// needs no bounds checks. Its entries are ordered so that the largest of a cell's four targets
// says what to do: a cell on the path is a loop; else an unseen cell is the next to visit, and
// its entry says where it is; else all are done, and the largest has the most moves.
const (
	border = 9

	// A hole is 0, and a finished cell is its number of moves.
	unseen    = 1 << 30 // with the cell's index and jump
	onPath    = 1<<31 - 1
	indexBits = 26
	indexMask = 1<<indexBits - 1

	// rowSlack is how many cells a kernel may read past a row's end, and write as holes.
	rowSlack = 8
)

type iterative struct {
	grid   []uint32
	stride int
	path   []uint32
}

// layOut makes an empty grid, and returns the index of the top left cell. Rows share their borders.
func (s *iterative) layOut(rows, cols int) int {
	s.stride = cols + border
	size := (rows+2*border)*s.stride + border
	s.grid = slices.Grow(s.grid[:0], size)[:size]
	clear(s.grid)
	s.path = slices.Grow(s.path[:0], rows*cols+2)[:rows*cols+2]
	return border*s.stride + border
}

func (s *iterative) Solve(b solver.Board, out *solver.Batch) {
	start := s.layOut(b.Rows, b.Cols)
	holes := 0
	for row := range b.Rows {
		holes += fillRow(s.grid, start+row*s.stride, b.Cells[row*b.Cols:], b.Cols)
	}
	addRow(out, b.Rows, b.Cols, holes, s.longest(start))
}

func (s *iterative) SolveClean(text []byte, limit int, line int64, out *solver.Batch) (int, int64) {
	at := 0
	for board := clean.Sides(text, 0); at < limit && board.Rows > 0; {
		start, end, holes := s.layOut(board.Rows, board.Cols), board.Next, 0
		for row := range board.Rows {
			next := clean.LineEnd(text, end+board.Cols)
			if next == 0 {
				return at, line
			}
			inRow := fillRow(s.grid, start+row*s.stride, text[end:], board.Cols)
			if inRow < 0 {
				return at, line
			}
			end, holes = next, holes+inRow
		}
		next := clean.Sides(text, end)
		if !clean.Ends(text, end, next) {
			break
		}
		addRow(out, board.Rows, board.Cols, holes, s.longest(start))
		out.Lines = append(out.Lines, line)
		at, line, board = end, line+int64(board.Rows)+1, next
	}
	return at, line
}

// entries holds each symbol's entry without its index: 0 for a hole, and 1 for any byte that is no cell.
var entries = func() (table [256]uint32) {
	for c := range table {
		table[c] = 1
	}
	table[hole] = 0
	for jump := range uint32(9) {
		table['1'+jump] = unseen | (jump+1)<<indexBits
	}
	return table
}()

// fillRowPortable enters the first n cells of text from grid[at] on.
// It returns the number of holes, or -1 if a byte is no cell.
func fillRowPortable(grid []uint32, at int, text []byte, n int) int {
	var wrong uint32
	holes, row := n, grid[at:][:n]
	for i, cell := range text[:n] {
		entry := entries[cell]
		isDigit := entry / unseen
		row[i] = entry | uint32(at+i)&-isDigit
		wrong |= entry
		holes -= int(isDigit)
	}
	if wrong&1 != 0 {
		return -1
	}
	return holes
}

func (s *iterative) longest(start int) int32 {
	if s.grid[start] == 0 {
		return 0
	}
	return search(s.grid, s.path, s.stride, s.grid[start])
}

// searchPortable returns the most moves from the unseen cell with that entry, or endless.
// path has room for two more entries than the grid has cells.
func searchPortable(grid, path []uint32, stride int, entry uint32) int32 {
	for depth := 1; ; {
		at, jump := int(entry&indexMask), int(entry>>indexBits&15)
		most := max(grid[at-jump], grid[at+jump], grid[at-jump*stride], grid[at+jump*stride])
		if most == onPath {
			return endless
		}
		// Either way is about as likely, so both are computed and masked.
		descend := most / unseen
		mask := -descend
		grid[at] = (most+1)&^mask | onPath&mask
		path[depth] = entry
		entry = most&mask | path[depth-1]&^mask
		if depth += 2*int(descend) - 1; depth == 0 {
			return int32(most + 1)
		}
	}
}
