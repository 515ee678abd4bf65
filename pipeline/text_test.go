package pipeline_test

import (
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"

	"github.com/boardmill/boardmill/internal/puzzletest"
	"github.com/boardmill/boardmill/pipeline"
	"github.com/boardmill/boardmill/solver/all"
)

const (
	fiveRows  = "1 0 0 0 0\n0 1 0 0 0\n0 0 1 0 0\n0 0 0 1 0\n0 0 0 0 1\n"
	fiveCells = "1000001000001000001000001"
)

type fileCase struct {
	name, text string
	in         pipeline.Input
	want       string // the outcome's lines, without "f:", joined by "|"
}

func checkFiles(t *testing.T, cases []fileCase) {
	for _, c := range cases {
		for how, lines := range map[string][]string{"file": outcomeOfFile(t, []byte(c.text), c.in), "pipe": outcomeOfPipe(t, []byte(c.text), c.in)} {
			if got := strings.ReplaceAll("|"+strings.Join(lines, "|"), "|f:", "|")[1:]; got != c.want {
				t.Errorf("%s, as a %s:\ngot  %.400s\nwant %s", c.name, how, got, c.want)
			}
		}
	}
}

func TestTellingThePuzzle(t *testing.T) {
	drawn := strings.NewReplacer("0", ".", "1", "B")
	checkFiles(t, []fileCase{
		{name: "a bishop board is not omok with a wrong count", text: "5\n" + fiveRows, want: "1:1 bishop " + fiveCells},
		{name: "omok with a count", text: "1\n" + fiveRows, want: "1:2 omok " + fiveCells},
		{name: "omok with a wrong count", text: "3\n2" + fiveRows[1:], want: "1:2 omok 2" + fiveCells[1:] + "|0:1 wrong_count"},
		{name: "a damaged bishop board or omok", text: "5\n2" + fiveRows[1:], want: "0:1 ambiguous_puzzle"},
		{name: "a damaged bishop board alone", text: "2\n1 x\n1 1\n", want: "0:1 bad_cell"},
		{name: "the same, told", text: "2\n1 x\n1 1\n", in: pipeline.Input{Puzzle: "bishop"}, want: "1:1 bad_cell"},
		{name: "a damaged coin board alone", text: "2 2\n1x\n11\n", want: "0:1 bad_cell"},
		{name: "a damaged omok board alone", text: "2" + fiveRows[11:], want: "0:1 short_board"},
		{name: "a damaged tic-tac-toe board alone", text: "XOXOXOXO\n", want: "0:1 bad_row"},
		{name: "an over-limit board alone", text: "5000 5000\n123\n", in: pipeline.Input{Puzzle: "coin"}, want: "1:1 too_large"},
		{name: "nine empty cells", text: ".........\n", want: "1:1 tictactoe ........."},
		{name: "nine empty cells, told", text: ".........\n", in: pipeline.Input{Puzzle: "stones"}, want: "1:1 stones ........."},
		{name: "nine empty cells with an end", text: ".........\nend\n", want: "1:1 tictactoe ........."},
		{name: "nine empty cells with a count", text: "1\n.........\n", want: "0:1 ambiguous_puzzle"},
		{name: "omok drawn", text: drawn.Replace(fiveRows), want: "1:1 omok " + fiveCells},
		{name: "joined counts", text: "1\nWB\n2\nBW\n", want: "1:2 stones WB|2:4 stones BW|0:3 wrong_count"},
		{name: "empty", text: "", want: ""},
		{name: "blank", text: "\uFEFF\r\n# nothing yet\n", want: ""},
		{name: "a count of none", text: "0\n", want: ""},
		{name: "an end alone", text: "end\n", want: ""},
		{name: "prose", text: "Dear reader,\nthese are no boards.\n", want: "0:1 no_boards"},
		{name: "prose, told", text: "Dear reader,\nthese are no boards.\n", in: pipeline.Input{Puzzle: "omok"}, want: "0:1 no_boards"},
		{name: "binary", text: "\x7fELF\x02\x01\x01\x00\x00\x00\x00\x00\x00\x00\x00\x00\x03\x00", want: "0:1 no_boards"},
		{name: "a game of Go", text: "(;GM[1]SZ[19]KM[6.5]RU[Japanese];B[pd];W[dp])", want: "0:1 other_game"},
		{name: "nothing but blank lines, at length", text: strings.Repeat("\n", 100_000), want: ""},
		{name: "a long preamble", text: strings.Repeat("# a remark\n", 5000) + "WB\n", want: "1:5001 stones WB"},
		{name: "UTF-16", text: "\xff\xfeW\x00B\x00\r\x00\n\x00\xff\xfeB\x00", want: "1:1 stones WB|2:2 stones B"},
		{name: "UTF-16, big end first", text: "\xfe\xff\x00W\x00B\x00\n", want: "1:1 stones WB"},
		{name: "UTF-16 without its mark", text: "W\x00B\x00\n\x00", want: "0:1 unsupported_file"},
	})
}

func TestGeneratedBoardsAreToldAtEverySize(t *testing.T) {
	sizes, counts := []int{0, 1, 2, 5, 9, 10, 19, 32, 300, 30_000}, []int{1, 5, 9, 200}
	if testing.Short() {
		sizes, counts = []int{0, 2, 9, 19}, []int{1, 9}
	}
	for _, p := range all.Puzzles() {
		if p.OnlyByName {
			continue
		}
		for _, kind := range p.Kinds {
			for _, size := range sizes {
				for _, n := range counts {
					if size != 0 && (size < p.MinSize || size > p.MaxSize) || (size >= 300 || size == 0 && p.Name == "stones") && n > 1 {
						continue
					}
					text := puzzletest.Text(p, puzzletest.Generate(&kind, uint64(n), size, n))
					if lines, summary := outcome(t, "", pipeline.Input{Stdin: strings.NewReader(string(text))}); summary.Boards[p.Name] != int64(n) || summary.Rejects > 0 {
						t.Errorf("%d of %s %s at size %d: %.200q", n, p.Name, kind.Name, size, lines)
					}
				}
			}
		}
	}
}

func TestTicTacToeWithoutAnEndIsNotOmok(t *testing.T) {
	for _, line := range []string{"XO..X.O.X\n", "x o b b x b o b x\n"} {
		for _, n := range []int{8, 18, 9000} {
			if _, summary := outcome(t, "", pipeline.Input{Stdin: strings.NewReader(strings.Repeat(line, n))}); summary.Boards["tictactoe"] != int64(n) {
				t.Errorf("%d times %q: %+v", n, line, summary)
			}
		}
	}
}

func TestFoldersAreWalkedInNameOrderAndSideFilesAreSkipped(t *testing.T) {
	dir := t.TempDir()
	for name, text := range map[string]string{
		"b/2.in": "1 1\n5\n", "b/2.out": "1\n", "b/10.in": "1\n1\n", "b/10.out": "1\n", "a.txt": "XO..X.O.X\n", "c/damaged": "3\n1 1 0\n1 7 1\n0 1 1\n",
		"README.md": "# Boards\n\nSee the folders\n\n    b/\n\nand more.\n", "empty": "", ".git/HEAD": "WB\n", "notes.txt": "To do: more boards.\n3 of them\n",
		"kernel.s":   strings.Repeat("MOVQ AX, R10\nRET\nADD a, b, c\nJMP end\n", 10),
		"copyright":  strings.Repeat("Permission is granted\n", 20) + " .\nTo anyone.\n",
		"changes":    "version 2\n\n  [ Someone ]\n  * Fix it.\n",
		"scores.csv": "name,score\nann,3\nbob,4\n", "config.json": `{"size": 19}`, "Main.java": "class Main {\n  int[][] b = {{0, 1}};\n}\n",
	} {
		must(t, os.MkdirAll(filepath.Dir(filepath.Join(dir, name)), 0o777), os.WriteFile(filepath.Join(dir, name), []byte(text), 0o666))
	}
	got, _ := outcome(t, dir, pipeline.Input{Paths: []string{dir}})
	want := []string{
		"a.txt:1:1 tictactoe XO..X.O.X", "b/10.in:1:1 bishop 1", "b/2.in:1:1 coin 5", "c/damaged:0:1 bad_cell",
		"skipped Main.java", "skipped README.md", "skipped b/10.out", "skipped b/2.out", "skipped changes", "skipped config.json", "skipped copyright", "skipped kernel.s", "skipped notes.txt", "skipped scores.csv",
	}
	if diff := cmp.Diff(want, got); diff != "" {
		t.Error(diff)
	}
}

func TestWordsArePassedOverAndBoardsAreNot(t *testing.T) {
	const (
		omok, omokRow = "1 0 0 0 2\n0 1 0 0 0\n0 0 1 0 0\n0 0 0 1 0\n0 0 0 0 1\n", " omok 1000201000001000001000001"
		a, b          = "XXXOO....", "XOXOXOXOX"
	)
	cases := []fileCase{
		{name: "settings", text: strings.Repeat("lr: 0.001\n", 150) + omok, want: "1:151" + omokRow},
		{name: "a log with commas", text: strings.Repeat("INFO, starting\n", 50) + omok, want: "1:51" + omokRow},
		{name: "a log with calls", text: strings.Repeat("[12:00:01] main(): init\n", 5) + omok, want: "1:6" + omokRow},
		{name: "last digits as coordinates", text: "7 8 9 0 1\n" + omok, want: "1:2" + omokRow},
		{name: "short titles", text: "No. 1\n" + a + "\nP1 vs P2\n" + b + "\n", want: "1:2 tictactoe " + a + "|2:4 tictactoe " + b},
		{name: "an empty board after full ones", text: b + "\n---------\n", want: "1:1 tictactoe " + b + "|2:2 tictactoe ........."},
		{name: "a label before each board", text: "Board 1: " + a + "\nBoard 2: " + b + "\n", want: "0:1 bad_row"},
		{name: "a turn on each line", text: "h8 a1\ni8 a3\nj8 a5\nk8 a7\nl8\n", want: "0:1 no_boards"},
		{name: "Go on a small board", text: "(;GM[1]SZ[11]KM[6.5];B[cc];W[gg])", want: "0:1 other_game"},
	}
	for line, code := range map[string]string{
		"XOXOXOXO invalid": "bad_cell", "ХХХОО....": "bad_cell", "XEEEOEEEE": "bad_cell", "none black white none none black white none none": "bad_cell",
		"Board 3 (XXXOO....)": "bad_row", "Board 5: **XXXOO....**": "bad_row", "Board 3: XXX/OO./...": "bad_row", "XXXOO.... valid": "bad_row",
	} {
		cases = append(cases, fileCase{name: line, text: a + "\n" + line + "\n" + b + "\n", want: "1:1 tictactoe " + a + "|2:2 " + code + "|3:3 tictactoe " + b})
	}
	checkFiles(t, cases)
}
