package all_test

import (
	"errors"
	"slices"
	"strings"
	"testing"

	"pgregory.net/rapid"

	"github.com/boardmill/boardmill/internal/puzzletest"
	"github.com/boardmill/boardmill/solver"
	"github.com/boardmill/boardmill/solver/all"
)

func find(t *testing.T, name string) *solver.Puzzle {
	t.Helper()
	p, err := all.Puzzles().Find(name)
	if err != nil {
		t.Fatal(err)
	}
	return p
}

func board(rows, cols int, cells string) solver.Board {
	return solver.Board{Rows: rows, Cols: cols, Cells: []byte(cells)}
}

func TestSolveRefusesBoardsThatTheFormatWouldNotGive(t *testing.T) {
	for name, boards := range map[string][]solver.Board{
		"omok": {
			board(4, 4, strings.Repeat("0", 16)),
			board(33, 33, strings.Repeat("0", 33*33)),
			board(5, 6, strings.Repeat("0", 30)),
			board(5, 5, strings.Repeat("0", 24)),
			board(5, 5, strings.Repeat("0", 26)),
			board(5, 5, strings.Repeat("0", 24)+"3"),
			board(5, 5, strings.Repeat(".", 25)),
		},
		"tictactoe": {board(1, 3, "XOX"), board(1, 9, "xoxoxoxox"), board(1, 10, "XOXOXOXOX "), board(1, 9, "XOXOXOXOQ")},
		"bishop":    {board(2, 3, "111111"), board(2, 2, "1121")},
		"stones":    {board(2, 2, "WBWB"), board(1, 3, "W B"), board(1, 4, "W.B")},
		"coin":      {board(1, 2, "10"), board(1, 2, "1h"), board(2, 2, "11")},
		"gomoku":    {board(15, 15, strings.Repeat("0", 225)), board(15, 15, "h8"), board(40, 40, "\x00\x00\x00\x00\x00\x00\x00")},
	} {
		p := find(t, name)
		for _, b := range append(boards, solver.Board{}, board(-1, -1, "1"), board(1<<30, 0, "")) {
			for _, v := range p.Variants {
				_, err := p.Solve(b, v.Name)
				if _, isFault := errors.AsType[*solver.Fault](err); !isFault {
					t.Errorf("%s %s on %d×%d %.30q: got %v, want a fault", name, v.Name, b.Rows, b.Cols, b.Cells, err)
				}
			}
		}
	}
}

func TestSolveTakesBoardsWhoseTextReadsBackOtherwise(t *testing.T) {
	if got := puzzletest.Agreed(t, find(t, "tictactoe"), board(3, 3, "XXXOO....")); !strings.Contains(got, "reason=x_wins") {
		t.Errorf("three rows of three give %s", got)
	}
	gomoku := find(t, "gomoku")
	puzzletest.Expect(t, gomoku, "(;GM[4]PB[Ann]RE[W+R];B[hh];W[])", "black_player=Ann")
	puzzletest.Expect(t, gomoku, "(;GM[4]SZ[15])", "moves=0")
	puzzletest.Expect(t, gomoku, "h8 i9 z99", "ending=illegal_move")
	// Six moves take as many bytes as this board has points, which must not make it a grid.
	puzzletest.Expect(t, gomoku, "(;GM[4]SZ[5]PB[Ann];B[aa];W[ab];B[ac];W[ad];B[ae];W[ba])", "moves=6")
}

func TestSolveNeverPanicsOnAChangedBoard(t *testing.T) {
	for _, p := range all.Puzzles() {
		t.Run(p.Name, rapid.MakeCheck(func(t *rapid.T) {
			b := puzzletest.Generate(&p.Kinds[0], rapid.Uint64().Draw(t, "seed"), max(p.MinSize, 3), 1)[0]
			at := rapid.IntRange(0, len(b.Cells)-1).Draw(t, "at")
			switch rapid.IntRange(0, 3).Draw(t, "change") {
			case 0:
				b.Cells[at] = rapid.Byte().Draw(t, "cell")
			case 1:
				b.Cells = slices.Delete(b.Cells, at, at+1)
			case 2:
				b.Rows = rapid.IntRange(-1, 40).Draw(t, "rows")
			case 3:
				b.Cols = rapid.IntRange(-1, 40).Draw(t, "cols")
			}
			if rows, err := p.Solve(b, ""); err == nil && len(p.Answer(nil, rows, 0)) == 0 {
				t.Fatal("neither an error nor an answer")
			}
		}))
	}
}

// ownFormat writes boards as the embedded Format does, and has a Reader of its own.
type ownFormat struct {
	solver.Format
	newReader func() solver.Reader
}

func (f ownFormat) NewReader(solver.Source) solver.Reader { return f.newReader() }

type refusingReader struct{ solver.Reader }

func (refusingReader) Parse([]byte) solver.Item {
	return solver.Item{Kind: solver.Damaged, Fault: solver.Faultf(solver.BadSize, "no size; expected the option size")}
}

func TestSolveDoesNotRelyOnTheReaderOfAnotherFormat(t *testing.T) {
	own := find(t, "tictactoe").Format
	for name, format := range map[string]solver.Format{
		"no Format":             nil,
		"NewReader panics":      ownFormat{own, func() solver.Reader { panic("not written yet") }},
		"no Reader":             ownFormat{own, func() solver.Reader { return nil }},
		"Parse needs an option": ownFormat{own, func() solver.Reader { return refusingReader{} }},
	} {
		p := *find(t, "tictactoe")
		p.Format = format
		rows, err := p.Solve(board(1, 9, "XXXOO...."), "")
		if err != nil || string(p.Answer(nil, rows, 0)) != "valid\n" {
			t.Errorf("%s: got %v, %v", name, rows, err)
		}
	}
}
