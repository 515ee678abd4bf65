package checker

import (
	"go/build"
	"strings"
	"testing"
)

func TestImportsOnlyTheStandardLibrary(t *testing.T) {
	pkg, err := build.ImportDir(".", 0)
	if err != nil {
		t.Fatal(err)
	}
	for _, path := range pkg.Imports {
		if strings.Contains(path, ".") {
			t.Errorf("the checkers import %s", path)
		}
	}
}

// A claim is a board with "/" between its lines, an answer, a witness, and a part of the error or "".
type claim struct{ board, answer, witness, fault string }

func expect(t *testing.T, check func(board, answer string, witness []byte) error, claims []claim) {
	t.Helper()
	for _, c := range claims {
		err := check(strings.ReplaceAll(c.board, "/", "\n"), c.answer, []byte(c.witness))
		if (err == nil) != (c.fault == "") || err != nil && !strings.Contains(err.Error(), c.fault) {
			t.Errorf("%+v: %v", c, err)
		}
	}
}

func TestOmok(t *testing.T) {
	const board = "1 1 1 1 1 1/2 2 2 2 2 0/1 1 2 1 1 0/0 0 0 0 0 0/0 0 0 0 0 0/0 0 0 0 0 0"
	const five = `{"five":[[2,1],[2,2],[2,3],[2,4],[2,5]]}`
	expect(t, Omok, []claim{
		{board, "2\n2 1\n", five, ""},
		{board, "1\n2 1", five, "the answer"},
		{board, "2\n2 5", five, "the answer"},
		{board, "0", five, "expected none"},
		{board, "2\n2 1", "", "no witness"},
		{board, "2\n2 5", `{"five":[[2,5],[2,4],[2,3],[2,2],[2,1]]}`, "a step"},
		{board, "2\n2 1", `{"five":[[2,1],[2,2],[2,3],[2,4]]}`, "4 cells"},
		{board, "2\n2 1", `{"five":[[2,1],[2,2],[3,3],[2,4],[2,5]]}`, "the cell 3,3"},
		{board, "2\n2 1", `{"five":[[2,1,9],[2,2],[2,3],[2,4],[2,5]]}`, "[row, column]"},
		{board, "1\n1 1", `{"five":[[1,1],[1,2],[1,3],[1,4],[1,5]]}`, "six or more"},
		{board, "1\n1 2", `{"five":[[1,2],[1,3],[1,4],[1,5],[1,6]]}`, "six or more"},
		{board, "1\n3 1", `{"five":[[3,1],[3,2],[3,3],[3,4],[3,5]]}`, "the cell 3,3"},
		{board, "0\n4 1", `{"five":[[4,1],[4,2],[4,3],[4,4],[4,5]]}`, "no stone"},
	})
}

func TestTicTacToe(t *testing.T) {
	expect(t, TicTacToe, []claim{
		{"XXXOO....", "valid", `{"moves":[[1,1],[2,1],[1,2],[2,2],[1,3]]}`, ""},
		{"XXXOO....", "invalid", `{"moves":[[1,1],[2,1],[1,2],[2,2],[1,3]]}`, "expected none"},
		{"XXXOO....", "valid", `{"moves":[[1,1],[2,1],[1,2],[2,3],[1,3]]}`, "lead to"},
		{"XXXOO....", "valid", `{"moves":[[1,1],[2,1],[1,1],[2,2],[1,3]]}`, "an empty cell"},
		{"XXXOO....", "valid", `{"moves":[[1,1],[1,4],[1,2],[2,2],[1,3]]}`, "an empty cell"},
		{"XXXOOO...", "valid", `{"moves":[[1,1],[2,1],[1,2],[2,2],[1,3],[2,3]]}`, "after the game's end"},
		{"XX.OO....", "valid", `{"moves":[[1,1],[2,1],[1,2],[2,2]]}`, "goes on"},
	})
}

func TestBishop(t *testing.T) {
	const board = "2/1 1/1 0"
	expect(t, Bishop, []claim{
		{board, "2", `{"bishops":[[1,1],[1,2]],"falling":[0],"rising":[3]}`, ""},
		{board, "3", `{"bishops":[[1,1],[1,2]],"falling":[0],"rising":[3]}`, "the answer"},
		{board, "1", `{"bishops":[[1,1]],"falling":[0],"rising":[3]}`, "2 diagonals"},
		{board, "1", `{"bishops":[[1,1]],"falling":[0],"rising":[]}`, "on none of the diagonals"},
		{board, "2", `{"bishops":[[2,2],[1,2]],"falling":[0],"rising":[3]}`, "an open square"},
		{board, "3", `{"bishops":[[1,1],[1,2],[2,1]],"falling":[0,1,-1],"rising":[]}`, "under attack"},
		{"2/1 0/0 1", "2", `{"bishops":[[1,1],[2,2]],"falling":[],"rising":[2,4]}`, "under attack"},
	})
}

func TestCoin(t *testing.T) {
	expect(t, Coin, []claim{
		{"1 4/2H19", "3", `{"path":[[1,1],[1,3],[1,4]]}`, ""},
		{"1 4/2H19", "4", `{"path":[[1,1],[1,3],[1,4]]}`, "the answer"},
		{"1 4/2H19", "2", `{"path":[[1,1],[1,3]]}`, "could go on"},
		{"1 4/2H19", "2", `{"path":[[1,3],[1,4]]}`, "the coin at 1,3"},
		{"1 4/2H19", "2", `{"path":[[1,1],[1,4]]}`, "the coin at 1,4"},
		{"1 4/2H19", "3", `{"path":[[1,1],[1,3],[1,2]]}`, "the coin at 1,2"},
		{"1 4/2H19", "-1", `{"path":[[1,1]],"loop":[[1,3],[1,4]]}`, "the coin at 1,3"},
		{"1 4/2H19", "0", `{"path":[]}`, "no jump"},
		{"1 4/2H11", "-1", `{"path":[[1,1]],"loop":[[1,3],[1,4]]}`, ""},
		{"1 4/9H11", "-1", `{"path":[],"loop":[[1,3],[1,4]]}`, "the coin at 1,3"},
		{"1 1/H", "0", `{"path":[]}`, ""},
	})
}

func TestStones(t *testing.T) {
	expect(t, Stones, []claim{
		{".W.WBB", "WHITE", `{"move":2}`, ""},
		{".W.WBB", "WHITE", `{"move":4}`, "Black wins"},
		{".WW.WB", "WHITE", `{"move":2}`, ""},
		{".WW.WB", "WHITE", `{"move":3}`, "a white stone"},
		{".WW.WB", "WHITE", `{"move":7}`, "a white stone"},
		{".WW.WB", "BLACK", `{"move":2}`, "expected none"},
		{".WW.WB", "WHITE", "", "no witness"},
		{".W.B", "WHITE", `{"move":2}`, "Black wins"},
	})
}

func TestGomoku(t *testing.T) {
	game := func(rule, steps string) string { return "(;FF[4]GM[4]SZ[15]RU[" + rule + "]" + steps + ")" }
	const four, five = "AB[ba][ca][da][ea]", `{"five":[[1,2],[1,3],[1,4],[1,5],[1,6]]}`
	expect(t, Gomoku, []claim{
		{game("standard", four+";W[];B[fa];W[fa]"), "black", five, ""},
		{game("standard", four+"[fa];W[oo]"), "black", five, ""},
		{game("standard", four+";B[fa];AE[fa]"), "black", five, ""},
		{game("standard", four+";B[fa]"), "white", five, "the answer"},
		{game("standard", four+";W[fa]"), "black", five, "the cell 1,6"},
		{game("standard", four+";W[ba];B[fa]"), "black", five, "an illegal move"},
		{game("standard", four+"AW[bc][cc][dc][ec];W[fc];B[fa]"), "black", five, "the cell 1,6"},
		{game("standard", four+"[ga];B[fa]"), "black", five, "wins under the standard rule"},
		{game("renju", four+"[ga];B[fa]"), "black", five, "wins under the renju rule"},
		{game("freestyle", four+"[ga];B[fa]"), "black", five, ""},
		{game("freestyle", four+"[aa];B[fa]"), "black", five, "the cell 1,6"},
		{game("caro", four+"AW[aa];B[fa]"), "black", five, ""},
		{game("caro", four+"AW[aa][ga];B[fa]"), "black", five, "wins under the caro rule"},
	})
}
