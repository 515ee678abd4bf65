package bishop

import (
	"fmt"
	"slices"
	"strings"
	"testing"

	"github.com/boardmill/boardmill/internal/puzzletest"
	"github.com/boardmill/boardmill/solver"
)

func TestOpenBoardsHoldTwoFewerThanTwiceTheirSide(t *testing.T) {
	for _, side := range []int{2, 3, 8, 16, 17, 32, 33, 100, maxSide} {
		text := fmt.Sprintf("%d\n%s", side, strings.Repeat(strings.Repeat("1 ", side)+"\n", side))
		puzzletest.Expect(t, Puzzle(), text, fmt.Sprintf("open_squares=%d bishops=%d", side*side, 2*side-2))
	}
}

func TestClosedSquaresDoNotBlock(t *testing.T) {
	puzzletest.Expect(t, Puzzle(), "3\n1 0 0\n0 0 0\n0 0 1", "bishops=1")
	puzzletest.Expect(t, Puzzle(), "1\n0", "bishops=0")
}

func TestBlankLinesAfterABoardAreNoRows(t *testing.T) {
	puzzletest.Expect(t, Puzzle(), "1\n1\n \t\n", "size=1 open_squares=1 bishops=1")
}

// plainMatching is the textbook algorithm, for boards beyond the reach of backtracking.
func plainMatching(b solver.Board) (size int) {
	owners := map[int]int{}
	var augment func(diagonal int, seen map[int]bool) bool
	augment = func(diagonal int, seen map[int]bool) bool {
		for row := max(0, -diagonal); row < b.Rows && row+diagonal < b.Cols; row++ {
			if anti := 2*row + diagonal; b.Cells[row*b.Cols+row+diagonal] == '1' && !seen[anti] {
				seen[anti] = true
				if owner, taken := owners[anti]; !taken || augment(owner, seen) {
					owners[anti] = diagonal
					return true
				}
			}
		}
		return false
	}
	for diagonal := 1 - b.Rows; diagonal < b.Rows; diagonal++ {
		if augment(diagonal, map[int]bool{}) {
			size++
		}
	}
	return size
}

// The boards are solved one by one and in blocks, whose sides are mixed and whose last is not full.
func TestMatchersEqualTheTextbook(t *testing.T) {
	t.Run("fastest", checkMatchers)
	fastExtend, fastAugment := extend, augment
	defer func() { extend, augment = fastExtend, fastAugment }()
	extend, augment = extendPortable, augmentPortable
	t.Run("portable", checkMatchers)
}

func checkMatchers(t *testing.T) {
	var r solver.Rand
	var b solver.Board
	var m matching
	p := Puzzle()
	for most := 2; most <= maxBlockSide+2; most++ {
		var text []byte
		var want []int32
		single, blocks := solver.NewBatch(p.Columns), solver.NewBatch(p.Columns)
		for range r.Between(5*most, 2*blockBoards) {
			side := r.Between(2, most)
			open := min(1+r.Below(400)/side, 100)
			random(1, open, open)(&r, side, &b)
			m.Solve(b, single)
			want = append(want, int32(plainMatching(b)))
			if side <= maxBlockSide {
				text = append(p.Format.Append(text, b), '\n')
				continue
			}
			m.SolveClean(append(text, strings.Repeat("\n", 64)...), len(text), 0, blocks)
			m.Solve(b, blocks)
			text = text[:0]
		}
		m.SolveClean(append(text, strings.Repeat("\n", 64)...), len(text), 0, blocks)
		for _, rows := range []*solver.Batch{single, blocks} {
			if got := rows.Columns[bishopsColumn].Int32s; !slices.Equal(got, want) {
				t.Fatalf("got %v\nwant %v", got, want)
			}
		}
	}
}

func TestBacktrackingRefusesLargeBoardsByName(t *testing.T) {
	var b solver.Board
	b.Reset(11, 11, '1')
	if _, err := Puzzle().Solve(b, "backtrack"); err == nil || !strings.Contains(err.Error(), "at most 100 for the variant backtrack") {
		t.Errorf("got %v", err)
	}
}

func TestBlanksThatAreCellsEndNoBoard(t *testing.T) {
	reader := Puzzle().Format.NewReader(solver.Source{Cells: map[string]string{" ": "0"}})
	for text, want := range map[string]string{"2\n1 \n1 ": "1010", "2\n11\n  \n": "1100", "1\n ": "0"} {
		if item := reader.Parse([]byte(text)); item.Fault != nil || string(item.Board.Cells) != want {
			t.Errorf("%q gives %s, %v; want %s", text, item.Board.Cells, item.Fault, want)
		}
	}
}
