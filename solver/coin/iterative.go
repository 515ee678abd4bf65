package coin

import (
	"cmp"
	"slices"

	"github.com/boardmill/boardmill/solver"
	"github.com/boardmill/boardmill/solver/internal/clean"
)

// The iterative search works on a grid with a border of holes as wide as the longest jump, so no
// jump leaves the grid. Each cell has one entry. From the smallest to the largest, an entry is:
//
//   - 0 for a hole;
//   - the number of moves from a finished cell;
//   - unseen, with the cell's jump and index in the lower bits;
//   - onPath for a cell on the search's current path.
//
// So the largest entry of a cell's four targets says what to do. If it is onPath, there is a loop.
// If it is unseen, that target is visited next, and its entry says where it is. Otherwise all four
// are finished, and it is the most moves that can follow.
const (
	border = maxJump

	unseen = 1 << 30
	onPath = 1<<31 - 1

	indexBits = 26 // enough for the largest board with its border
	indexMask = 1<<indexBits - 1
	jumpMask  = 0xF

	// rowSlack is how many cells a kernel may read past a row's end.
	rowSlack = 8
)

// lanes is how many boards the fast path searches in turns. Each step of a search waits for the one
// before, which leaves the processor time for the steps of others.
const lanes = 3

// iterative is a depth-first search with a stack of its own.
type iterative struct{ searches [lanes]search }

// A search is the state of one board's.
type search struct {
	grid   []uint32
	stride int   // from a cell to the one below it
	start  int   // the index of the top left cell
	rows   []int // where each row starts in the text that fills the grid

	// path is the stack, of the entries that its cells had when they were unseen. It starts with
	// onPath, so the search ends when entry is that, whether it has come back or has found a loop.
	path  []uint32
	top   int // the index in path of the cell before the current one
	entry uint32

	row int // of the batch, which waits for the result
}

// layOut makes a grid with the borders above and below. Each row is to be filled with the border after it, which the next shares.
func (s *search) layOut(rows, cols int) {
	s.stride = cols + border
	s.start = border*s.stride + border
	size := (rows+2*border)*s.stride + border
	s.grid = slices.Grow(s.grid[:0], size)[:size]
	clear(s.grid[:s.start])
	clear(s.grid[s.start+rows*s.stride:])
	s.rows = slices.Grow(s.rows[:0], rows)[:rows]
	s.path = slices.Grow(s.path[:0], rows*cols+2)[:rows*cols+2]
}

// begin starts the search of a filled grid.
func (s *search) begin() {
	s.path[0], s.top = onPath, 0
	s.entry = cmp.Or(s.grid[s.start], onPath)
}

func (s *search) isOver() bool { return s.entry == onPath }

// moves finishes the search, and returns the most moves or endless.
func (s *search) moves() int32 {
	if !s.isOver() {
		s.finish()
	}
	if s.grid[s.start] == onPath {
		return endless
	}
	return int32(s.grid[s.start])
}

// solve returns a board's holes, and the most moves or endless.
func (s *search) solve(b solver.Board) (holes int, moves int32) {
	s.layOut(b.Rows, b.Cols)
	for row := range s.rows {
		s.rows[row] = row * b.Cols
	}
	holes = s.fill(b.Cells)
	s.begin()
	return holes, s.moves()
}

func (it *iterative) Solve(b solver.Board, out *solver.Batch) {
	holes, moves := it.searches[0].solve(b)
	addRow(out, b.Rows, b.Cols, holes, moves)
}

func (it *iterative) SolveClean(text []byte, limit int, line int64, out *solver.Batch) (int, int64) {
	at := 0
	busy := 0 // the first so many searches are under way
	for board := clean.Sides(text, 0); at < limit && board.Rows > 0; {
		s := &it.searches[busy]
		end, holes := s.fillClean(text, board)
		next := clean.Sides(text, end)
		if end == 0 || !clean.Ends(text, end, next) {
			break
		}
		s.begin()
		s.row = out.Len()
		addRow(out, board.Rows, board.Cols, holes, 0)
		out.Lines = append(out.Lines, line)
		at = end
		line += int64(board.Rows) + 1
		board = next
		if busy++; busy == lanes {
			busy--
			it.finishOne(out)
		}
	}
	for i := range busy {
		setMoves(out, it.searches[i].row, it.searches[i].moves())
	}
	return at, line
}

// finishOne goes on with all searches until one is over. It gives that its row, and makes it the last.
func (it *iterative) finishOne(out *solver.Batch) {
	for {
		for i := range it.searches {
			if s := &it.searches[i]; s.isOver() {
				setMoves(out, s.row, s.moves())
				*s, it.searches[lanes-1] = it.searches[lanes-1], *s
				return
			}
		}
		finishAny(&it.searches)
	}
}

// fillClean enters a board of clean text. It returns where that ends, or 0 if it is not clean.
func (s *search) fillClean(text []byte, board clean.Size) (end, holes int) {
	s.layOut(board.Rows, board.Cols)
	end = board.Next
	for row := range s.rows {
		s.rows[row] = end
		if end += board.Cols; end < len(text) && text[end] == '\n' {
			end++
		} else if end = clean.LineEnd(text, end); end == 0 {
			return 0, 0
		}
	}
	if holes = s.fill(text); holes < 0 {
		return 0, 0
	}
	return end, holes
}

// noCell marks a byte that is no cell. No symbol's entry has this bit before its index is added.
const noCell = 1

// entries holds each symbol's entry without its index, and noCell for any other byte.
var entries = func() (table [256]uint32) {
	for c := range table {
		table[c] = noCell
	}
	table[hole] = 0
	for jump := range uint32(maxJump) {
		table['1'+jump] = unseen | (jump+1)<<indexBits
	}
	return table
}()

// fillPortable enters the rows of a text. It returns the number of holes, or -1 if a byte is no cell.
func (s *search) fillPortable(text []byte) int {
	var seen uint32 // every bit that any entry had
	cols := s.stride - border
	holes := len(s.rows) * cols
	for r, from := range s.rows {
		at := s.start + r*s.stride
		row := s.grid[at:][:cols]
		for i, cell := range text[from:][:cols] {
			entry := entries[cell]
			// isDigit is 1 or 0, so its negative is a mask that gives the index to digits only, without a branch.
			isDigit := entry / unseen
			row[i] = entry | uint32(at+i)&-isDigit
			seen |= entry
			holes -= int(isDigit)
		}
		clear(s.grid[at+cols:][:border])
	}
	if seen&noCell != 0 {
		return -1
	}
	return holes
}

// finishPortable goes on until the search is over.
func (s *search) finishPortable() {
	grid, path, stride, top := s.grid, s.path, s.stride, s.top
	for entry := s.entry; entry != onPath; {
		at := int(entry & indexMask)
		jump := int(entry >> indexBits & jumpMask)
		most := max(grid[at-jump], grid[at+jump], grid[at-jump*stride], grid[at+jump*stride])
		// The search now descends to an unseen target, or finishes this cell and goes back. Each is about
		// as likely, so a branch would often be mispredicted. Both are computed, and a mask picks one.
		descend := most / unseen // 1 or 0
		mask := -descend
		grid[at] = (most+1)&^mask | onPath&mask
		path[top+1] = entry
		entry = most&mask | path[top]&^mask
		top += 2*int(descend) - 1
	}
	s.entry = onPath
}
