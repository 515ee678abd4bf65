package bishop

import (
	"github.com/boardmill/boardmill/solver"
	"github.com/boardmill/boardmill/solver/internal/clean"
)

// matching pairs diagonals with the anti-diagonals that they meet in an open square.
// It starts greedily with the shortest diagonals, which leaves few paths to augment.
type matching struct {
	small smallMatcher
	large largeMatcher
}

// nthShortest returns the diagonal at index n in order of length. The shortest lie in the two corners.
func nthShortest(n, diagonals int) int {
	if n%2 == 1 {
		return diagonals - 1 - n/2
	}
	return n / 2
}

func (m *matching) Solve(b solver.Board, out *solver.Batch) {
	if b.Rows > maxSmallSide {
		addRow(out, b.Rows, openSquares(b), m.large.match(b))
		return
	}
	for row := range b.Rows {
		var open uint64
		for col, cell := range b.Cells[row*b.Cols:][:b.Cols] {
			open |= uint64(cell&1) << (col & 63) // of the two digits, only 1 is odd
		}
		m.small.rows[row] = open
	}
	addRow(out, b.Rows, openSquares(b), m.small.match(b.Rows))
}

func (m *matching) SolveClean(text []byte, limit int, line int64, out *solver.Batch) (int, int64) {
	at := 0
	board := clean.Side(text, 0)
	for at < limit && board.Rows > 0 && board.Rows <= maxSmallSide {
		size, open, twos := clean.Pack(text[board.Next:], board.Rows, &m.small.rows)
		end := board.Next + size
		next := clean.Side(text, end)
		if size == 0 || twos != 0 || !clean.Ends(text, end, next) {
			break
		}
		if board.Rows == 1 && next.Rows == 1 { // rows and size lines look alike, so only the reader can tell where the block ends
			break
		}
		addRow(out, board.Rows, open, m.small.match(board.Rows))
		out.Lines = append(out.Lines, line)
		at = end
		line += int64(board.Rows) + 1
		board = next
	}
	return at, line
}
