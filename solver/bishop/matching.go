package bishop

import (
	"github.com/boardmill/boardmill/solver"
	"github.com/boardmill/boardmill/solver/internal/clean"
)

// matching pairs diagonals with the anti-diagonals that they meet in an open square.
// It starts greedily with the shortest diagonals, which leaves few paths to augment.
type matching struct {
	block  block
	single matcher
}

// nthShortest returns the diagonal at index n in order of length. The shortest lie in the two corners.
func nthShortest(n, diagonals int) int {
	if n%2 == 1 {
		return diagonals - 1 - n/2
	}
	return n / 2
}

func (m *matching) Solve(b solver.Board, out *solver.Batch) {
	addRow(out, b.Rows, openSquares(b), m.single.match(b))
}

// SolveClean also passes over blank lines between boards, since a block costs nearly as much for one board as for all.
func (m *matching) SolveClean(text []byte, limit int, line int64, out *solver.Batch) (taken int, nextLine int64) {
	nextLine = line
	board := clean.Side(text, 0)
	for at := 0; at < limit && board.Rows > 0 && board.Rows <= maxBlockSide; {
		rows := &m.block.rows[m.block.boards]
		size, open, twos := clean.Pack(text[board.Next:], board.Rows, rows)
		end := board.Next + size
		next := clean.Side(text, end)
		// On boards of one square, rows and size lines look alike, so only the reader can tell where they end.
		if size == 0 || twos != 0 || !clean.Ends(text, end, next) || board.Rows == 1 && next.Rows == 1 {
			clear(rows[:])
			break
		}
		addRow(out, board.Rows, open, 0)
		out.Lines = append(out.Lines, line)
		m.block.side = max(m.block.side, board.Rows)
		if m.block.boards++; m.block.boards == blockBoards {
			m.finishBlock(out)
		}
		line += int64(board.Rows) + 1
		taken, nextLine = end, line
		for at, board = end, next; board.Rows == 0 && clean.LineEnd(text, at) != 0; line++ {
			at = clean.LineEnd(text, at)
			board = clean.Side(text, at)
		}
	}
	if m.block.boards > 0 {
		m.finishBlock(out)
	}
	return taken, nextLine
}

// finishBlock sets the bishops of the block's boards, which are the last rows of out.
func (m *matching) finishBlock(out *solver.Batch) {
	bishops := out.Columns[bishopsColumn].Int32s
	m.block.match(bishops[len(bishops)-m.block.boards:])
}
