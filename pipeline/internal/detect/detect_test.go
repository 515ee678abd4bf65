package detect_test

import (
	"slices"
	"strings"
	"testing"

	"github.com/boardmill/boardmill/pipeline/internal/detect"
	"github.com/boardmill/boardmill/solver"
	"github.com/boardmill/boardmill/solver/all"
)

const (
	omokRows   = "1 0 0 0 2\n0 1 0 0 0\n0 0 1 0 0\n0 0 0 1 0\n0 0 0 0 1\n"
	pythonStub = "    def area(self):\n        ...\n\n"
	goFunction = "func f(b int) {\n\tif b > 0 {\n\t\tg(\n\t\t\tb,\n\t\t\t1,\n\t\t)\n\t}\n}\n"
)

// verdictOf returns the puzzle's name, a fault's code, or "empty".
func verdictOf(v detect.Verdict) string {
	switch {
	case v.Reading != nil:
		return v.Reading.Puzzle.Name
	case v.Fault != nil:
		return v.Fault.Code
	}
	return "empty"
}

// detectAll lengthens the head for as long as the verdict is unsure, as a run does.
func detectAll(d *detect.Detector, text string, named bool) detect.Verdict {
	for size := detect.HeadSize; ; size *= 16 {
		v := d.Detect(detect.Text{Name: "f.txt", Named: named, Head: []byte(text[:min(size, len(text))]), Final: len(text) < size})
		if !v.Unsure {
			return v
		}
	}
}

const noBoards = solver.NoBoards

// drawn returns so many lines of an omok board with that side, written in other symbols.
func drawn(side, lines int, empty, black, white string) (text string) {
	for line := range lines {
		cells := slices.Repeat([]string{empty}, side)
		cells[line%side], cells[(3*line+1)%side] = black, white
		text += strings.Join(cells, "") + "\n"
	}
	return text
}

var cases = []struct {
	name, text string
	want       string
	try        string // the first flags that a refusal offers
}{
	{"boards", omokRows, "omok", ""},
	{"a damaged board alone", "2\n1 1\n1 7\n", solver.BadCell, ""},
	{"mostly damaged lines", strings.Repeat("XXXOO.XX?\nXXXOO.XX?\nXXXOO.XXX\n", 600), solver.BadCell, "-p tictactoe"},
	{"a damaged board of bishop, or a wrong count and one of coin", "2\n1 2\n1 1\n", detect.Ambiguous, "-p coin"},
	{"ones and zeros", strings.Repeat("1,0,0,1,0\n", 5), noBoards, "-p omok"},
	{"answers", "-1\n", noBoards, ""},
	{"tic-tac-toe with commas, and its closing word", strings.Repeat("X,O,.,.,X,.,O,.,X\n", 20) + "end\n", "tictactoe", ""},
	{"a list of boards", "[" + strings.Repeat("[[1,0,0,0,2],[0,1,0,0,0],[0,0,1,0,0],[0,0,0,1,0],[0,0,0,0,1]],", 5) + "[[1,0]]]", "omok", ""},
	{"comments first", strings.Repeat("# a remark\n", 2000) + omokRows, "omok", ""},
	{"a long header of a log", strings.Repeat("Starting the engine with its usual settings\n", 2000) + omokRows, "omok", ""},
	{"nulls first", "id,board\n" + strings.Repeat("7,\n", 6000) + "8,XO..X.O.X\n", "tictactoe", ""},
	{"a label after blanks", "x o b b x b o b x yes\nx o x o x o x o x no\n", "tictactoe", ""},
	{"comments alone", "# to come\n", "empty", ""},
	{"two puzzles", ".........\n", "tictactoe", ""},
	{"omok in the symbols of stones", drawn(19, 38, ".", "B", "W"), detect.Ambiguous, "-p omok"},
	{"the same with a lost row", drawn(19, 37, ".", "B", "W"), detect.Ambiguous, "-p stones"},
	{"circles with a lost row", drawn(12, 35, ".", "●", "○"), detect.Ambiguous, "-p stones"},
	{"nine dashes a row with a lost row", drawn(9, 26, "-", "X", "O"), detect.Ambiguous, "-p tictactoe"},
	{"the judge's tic-tac-toe under a title", "My boards\n" + drawn(9, 12, ".", "X", "O"), "tictactoe", ""},
	{"the same lines, nine and nine apart", strings.Repeat("\n"+drawn(9, 9, ".", "X", "O"), 3), detect.Ambiguous, "-p omok"},
	{"Python", "class Shape:\n" + strings.Repeat(pythonStub, 8), noBoards, "-p stones"},
	{"Go", strings.Repeat(goFunction, 30), noBoards, ""},
	{"a letter", "b\n", noBoards, "-p stones"},
	{"a table of numbers", strings.Repeat("1801,1506,255,1431,198,9,82,6,5008,177,\n", 40), noBoards, ""},
	{"a log", "INFO start\nstep 1\n0 0 0 0 0\nWARN x\n...\n...\n...\ndone\n", noBoards, "-p stones"},
	{"an underline", "Notes\n---------\nBuy milk\n", noBoards, ""},
	{"points", "x,y\n2,2\n1,3\n1,1\n", noBoards, ""},
	{"years", "2024\n2025\n2026\n", noBoards, ""},
	{"coin arrays", "[[3,9],[1,2]]\n[[1,1],[2,2]]\n", noBoards, "-p coin"},
	{"a bishop array", "[[1,1,0,1],[0,1,1,1],[1,0,1,0],[1,1,1,1]]\n", noBoards, "-p bishop"},
	{"answers between boards", strings.Repeat(omokRows+"1\n3 2\n", 3), noBoards, "-p omok"},
	{"a board that is too large", omokRows + "\n" + strings.Repeat(strings.Repeat("0 ", 40)+"\n", 40) + "\n" + omokRows, "omok", ""},
	{"nine signed cells a line", strings.Repeat("1 -1 0 0 1 0 -1 0 1\n", 2700), detect.Ambiguous, "-p omok"},
	{"binary", "\x7fELF\x02\x01\x01\x00\x00\x00\x00", noBoards, ""},
	{"another table", "name,score\nann,31\nbob,42\n", detect.NoColumn, ""},
	{"unknown symbols", "e e @ e *\ne @ e e *\n@ e e e *\ne e e e e\ne e e e e\n", noBoards, "-p omok --cells *=1,@=2,e=0"},
	{"bishops without a size", "1 0 1 1\n0 1 0 0\n1 1 0 1\n0 0 0 1\n\n1 0 1 1\n0 1 0 0\n1 1 0 1\n0 0 0 1\n", noBoards, "-p bishop"},
	{"a game of one move", "G8\n", noBoards, "-p gomoku"},
}

func newDetector() *detect.Detector {
	return &detect.Detector{Settings: detect.Settings{Puzzles: all.Puzzles()}}
}

func TestVerdicts(t *testing.T) {
	for _, c := range cases {
		named := detectAll(newDetector(), c.text, true)
		try := ""
		if len(named.Try) > 0 {
			try = strings.Join(named.Try[0], " ")
		}
		if got := verdictOf(named); got != c.want || try != c.try {
			t.Errorf("%s: %s (%v); want %s (try %s)", c.name, got, named.Fault, c.want, c.try)
		}
		if got := verdictOf(detectAll(newDetector(), c.text, false)); got != verdictOf(named) {
			t.Errorf("%s: %s in a folder, and %s when it is named", c.name, got, verdictOf(named))
		}
	}
}

func TestAVerdictDoesNotDependOnTheFileBefore(t *testing.T) {
	for _, before := range []string{omokRows, "h8 i9 g7\n", "(;GM[4];B[hh];W[ii])"} {
		d := newDetector()
		for _, c := range cases {
			detectAll(d, before, true)
			if got := verdictOf(detectAll(d, c.text, true)); got != c.want {
				t.Errorf("%s after %q: %s, want %s", c.name, before, got, c.want)
			}
		}
	}
}
