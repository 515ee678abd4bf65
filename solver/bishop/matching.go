package bishop

import (
	"github.com/boardmill/boardmill/solver"
	"github.com/boardmill/boardmill/solver/internal/clean"
)

// matching pairs diagonals with the anti-diagonals that they meet in an open square.
// It starts greedily with the shortest diagonals, which leaves few paths to augment.
type matching struct {
	// Boards of more than half the largest side have their own block, so that a rare one does not slow the small ones.
	blocks [2]*block
	single matcher
}

func (m *matching) Solve(b solver.Board, out *solver.Batch) {
	addRow(out, b.Rows, openSquares(b), m.single.match(b))
}

// SolveClean also passes over blank lines between boards, so that they fill its blocks.
func (m *matching) SolveClean(text []byte, limit int, line int64, out *solver.Batch) (taken int, nextLine int64) {
	if m.blocks[0] == nil {
		m.blocks = [2]*block{new(block), new(block)}
	}
	nextLine = line
	board := clean.Side(text, 0)
	for at := 0; at < limit && board.Rows > 0 && board.Rows <= maxBlockSide; {
		b := m.blocks[(board.Rows-1)/(maxBlockSide/2)]
		rows := &b.rows[b.boards]
		size, open, twos := clean.Pack(text[board.Next:], board.Rows, rows)
		end := board.Next + size
		next := clean.Side(text, end)
		// On boards of one square, rows and size lines look alike, so only the reader can tell where they end.
		if size == 0 || twos != 0 || !clean.Ends(text, end, next) || board.Rows == 1 && next.Rows == 1 {
			clear(rows[:])
			break
		}
		b.places[b.boards], b.side = out.Len(), max(b.side, board.Rows)
		addRow(out, board.Rows, open, 0)
		out.Lines = append(out.Lines, line)
		if b.boards++; b.boards == blockBoards {
			m.finishBlock(b, out)
		}
		line += int64(board.Rows) + 1
		taken, nextLine = end, line
		for at, board = end, next; board.Rows == 0; line++ {
			if at = clean.LineEnd(text, at); at == 0 {
				break
			}
			board = clean.Side(text, at)
		}
	}
	m.finishBlock(m.blocks[0], out)
	m.finishBlock(m.blocks[1], out)
	return taken, nextLine
}

// finishBlock sets the bishops of a block's boards, and empties it. A block costs nearly as much for one board
// as for all: about as much as matching 2×side boards one by one.
func (m *matching) finishBlock(b *block, out *solver.Batch) {
	bishops := out.Columns[bishopsColumn].Int32s
	if b.boards > 2*b.side {
		b.match(bishops)
	} else {
		for i, place := range b.places[:b.boards] {
			bishops[place] = int32(m.single.matchPacked(b.rows[i][:b.side]))
		}
	}
	b.boards, b.side = 0, 0
}
