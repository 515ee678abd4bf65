package grid_test

import (
	"fmt"
	"regexp"
	"slices"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"

	"github.com/boardmill/boardmill/internal/puzzletest"
	"github.com/boardmill/boardmill/pipeline"
	"github.com/boardmill/boardmill/solver"
	"github.com/boardmill/boardmill/solver/all"
	"github.com/boardmill/boardmill/solver/grid"
)

var puzzles = all.Puzzles()

func puzzle(t *testing.T, name string) *solver.Puzzle {
	p, err := puzzles.Find(name)
	if err != nil {
		t.Fatal(err)
	}
	return p
}

// A record is a board that was solved, or else a reject.
type record struct {
	number int64
	puzzle *solver.Puzzle
	cells  string
	reject *pipeline.Reject
}

// records runs a text through the pipeline, which settles its dialect and makes one reject of a block that does not add up.
func records(t testing.TB, in pipeline.Input, text string) (all []record) {
	t.Helper()
	in.Puzzles, in.Stdin, in.Workers = puzzles, strings.NewReader(text), 1
	_, err := pipeline.Stream(t.Context(), in, func(rows *pipeline.Rows) (func() error, error) {
		return func() error {
			rejects := slices.Clone(rows.Rejects)
			for row := 0; row <= rows.Len(); row++ {
				for ; len(rejects) > 0 && rejects[0].Before == row; rejects = rejects[1:] {
					all = append(all, record{number: rejects[0].Record, reject: &rejects[0]})
				}
				if row < rows.Len() {
					all = append(all, record{number: rows.Records[row], puzzle: rows.Puzzle, cells: string(rows.Boards[row].Cells)})
				}
			}
			return nil
		}, nil
	})
	if err != nil {
		t.Fatalf("%v\n%.2000s", err, text)
	}
	return all
}

// read returns a word for each record of a text: a board's cells, or a reject's code, with "!" before it if it has a number.
func read(t testing.TB, in pipeline.Input, text string) (words []string) {
	t.Helper()
	for _, r := range records(t, in, text) {
		switch {
		case r.reject == nil:
			words = append(words, r.cells)
		case r.number > 0:
			words = append(words, "!"+r.reject.Code)
		default:
			words = append(words, r.reject.Code)
		}
	}
	return words
}

func stating(puzzle string) pipeline.Input { return pipeline.Input{Puzzle: puzzle} }

func replacing(pairs ...string) func(string) string { return strings.NewReplacer(pairs...).Replace }

var numberLine = regexp.MustCompile(`^(end|[1-9]\d?( [1-9]\d?)?)$`)

// between puts a separator between the cells of every line that is no size, count or closing word.
func between(separator string) func(string) string {
	return func(text string) string {
		lines := strings.Split(text, "\n")
		for i, line := range lines {
			if !numberLine.MatchString(line) {
				lines[i] = strings.Join(strings.Split(strings.ReplaceAll(line, " ", ""), ""), separator)
			}
		}
		return strings.Join(lines, "\n")
	}
}

func TestTextAsPeopleSaveIt(t *testing.T) {
	ways := map[string]func(string) string{
		"CRLF":              replacing("\n", "\r\n"),
		"CR":                replacing("\n", "\r"),
		"CRLF twice":        replacing("\n", "\r\r\n"),
		"trailing blanks":   replacing("\n", " \t\n"),
		"indented":          replacing("\n", "\n    "),
		"double-spaced":     replacing("\n", "\n\n"),
		"padded by a sheet": func(s string) string { return strings.ReplaceAll(between(",")(s), "\n", ",,,\n") + ",,,\n" },
		"commented":         func(s string) string { return "# a remark, 1 0 1\n// and another\n" + s },
		"lower case":        strings.ToLower,
		"upper case":        strings.ToUpper,
		"tabs":              between("\t"),
		"commas and blanks": between(", "),
		"semicolons":        between(";"),
		"no-break spaces":   between("\u00a0"),
		"nothing between":   between(""),
		"blanks":            between(" "),
		"quoted":            between(`","`),
		"byte-order mark":   func(s string) string { return "\uFEFF" + s },
		"no final newline":  func(s string) string { return strings.TrimSuffix(s, "\n") },
		"title":             func(s string) string { return "boards of week 12\n\n" + s },
		"underlined title":  func(s string) string { return "BOJ 2615\n========\n" + s },
		"Korean title":      func(s string) string { return "예제 입력 1\n" + s },
		"fenced":            func(s string) string { return "```text\n" + s + "```\n" },
		"end-of-file mark":  func(s string) string { return s + "\x1a" },
	}
	for _, p := range puzzles {
		if _, ok := p.Format.(*grid.Format); !ok {
			continue
		}
		var boards []solver.Board
		for size := range 30 {
			boards = append(boards, puzzletest.Generate(&p.Kinds[0], uint64(size), min(max(3+size/3, p.MinSize), p.MaxSize), 1)...)
		}
		text := string(puzzletest.Text(p, boards))
		want := read(t, stating(p.Name), text)
		for name, save := range ways {
			if diff := cmp.Diff(want, read(t, stating(p.Name), save(text))); diff != "" {
				t.Errorf("%s, %s: %s", p.Name, name, diff)
			}
		}
		for name, joint := range map[string]string{"plainly": "\n", "with a mark": "\n\uFEFF", "with a title": "\nMore boards\n"} {
			if diff := cmp.Diff(append(want[:len(want):len(want)], want...), read(t, stating(p.Name), strings.TrimSuffix(text, "\n")+joint+text)); diff != "" {
				t.Errorf("%s, joined %s: %s", p.Name, name, diff)
			}
		}
	}
}

func TestItems(t *testing.T) {
	const five, cells = "1 0 0 0 2\n0 1 0 0 0\n0 0 1 0 0\n0 0 0 1 0\n0 0 0 0 1\n", "1000201000001000001000001"
	unspaced := strings.ReplaceAll(five, " ", "")
	for _, c := range []struct{ puzzle, text, want string }{
		{"omok", unspaced, cells},
		{"omok", "1\n" + unspaced, cells},
		{"omok", "1000\n" + unspaced, cells + "|wrong_count"},
		{"omok", replacing("0", ".", "1", "X", "2", "o")(five), cells},
		{"omok", replacing("0", ".", "1", "b", "2", "W")(unspaced), cells},
		{"omok", strings.Replace(five, "0", "O", 1), "!bad_cell"},
		{"omok", strings.Replace(five, "2", "3", 1) + five, "!bad_cell|" + cells},
		{"omok", strings.TrimSuffix(five, "\n") + five, "!short_board"},
		{"omok", five + "oops\n" + five, cells + "|stray_line|" + cells},
		{"omok", five[10:] + "\n" + five, "!short_board|" + cells},
		{"omok", five + five[:10] + "\n" + five, "!short_board|" + cells},
		{"omok", five + five[10:] + five + "\n" + five, "!short_board|" + cells},
		{"omok", five[:20] + "\n" + five[20:] + "\n" + five, "!short_board|!short_board|" + cells},
		{"omok", strings.Repeat(strings.Repeat("0 ", 33)+"\n", 33) + "\n" + five, "!too_large|" + cells},
		{"omok", "1,0,,0,2\n" + five[10:], "!bad_cell"},
		{"omok", five + "\n" + strings.Repeat("0 ", 1<<20) + "\n\n" + five, cells + "|!too_large|" + cells},
		{"tictactoe", "XO.\n.X.\nO.X\n\nxo-\n-x-\no-x\nx o b\nb x b\no b x\n", "XO..X.O.X|XO..X.O.X|XO..X.O.X"},
		{"tictactoe", "X|O|.\n-+-+-\n.|X|.\n-+-+-\nO|.|X\n", "XO..X.O.X"},
		{"tictactoe", "XO.\n.X.\nO.X\n---\nXO.\n.X.\nO.X\n", "XO..X.O.X|XO..X.O.X"},
		{"tictactoe", "XO.\n.X.\n\nXO.\n.X.\nO.X\n", "!short_board|XO..X.O.X"},
		{"tictactoe", "---------\nXO__X_O_X\nend\nXO..X.O.X\nendXO..X.O.X", ".........|XO..X.O.X|XO..X.O.X|!bad_cell"},
		{"tictactoe", "XO..X.O.\nXO..X.O.XX\nXO..Q.O.X\n#O..X.O.X\nABCDEFGHI\nX0..X.0.X\n", "!bad_row|!bad_row|!bad_cell|!bad_cell|stray_line|!bad_cell"},
		{"tictactoe", "tictactoe\nXO..X.O.X\nvalid\n", "XO..X.O.X|stray_line"},
		{"stones", "2\nW.B\nWxB\nWHITE\n1\nb\n", "W.B|!bad_cell|stray_line|B"},
		{"tictactoe", "XOXOXOXOX X Wins Here\nXOXOXOXOX # x wins\n#box\n# XOXOXOXOX\n", "!bad_row|XOXOXOXOX"},
		{"stones", ".W # white wins\nB # . W\nB . #\nW B .\n", ".W|!bad_cell|!bad_cell|WB."},
		{"tictactoe", "Board 1: XXXOO....\nXO..X.O.X\n#N/A\nXO..X.O.X\n", "!bad_row|XO..X.O.X|!bad_cell|XO..X.O.X"},
		{"omok", "#100\n# 0 0 0 0 0\n" + five + "#N/A" + five[1:] + five, cells + "|!bad_cell|" + cells},
		{"stones", "Stones\nWB\nXYZ\nWB?\n", "WB|stray_line|!bad_cell"},
		{"bishop", "1\n1\n1\n0\n2\n1 0\n0 1\n", "1|0|1001"},
		{"bishop", "2\n1 0\n0 1\n2\n\n3\n\n2\n1 1\n1 1\n", "1001|stray_line|!short_board|1111"},
		{"bishop", "2\n1 0\n0 1\n\n1\n0\n1 0 1 1 0 1 1 1 0 1\n", "1001|!bad_size"},
		{"bishop", "2\n1 1\n0\n2\n1 1\n1 1\n", "!bad_row|1111"},
		{"bishop", "2\n2\n1 0\n0 1\n1\n1\n", "1001|1"},
		{"bishop", "2\n1 0\n0 12\n1 1\n1 1\n", "!long_board"},
		{"bishop", "2001\n1 1\n2\n1 0\n0 1\n", "!too_large|1001"},
		{"bishop", "99999999999999999999999\n1 1\n2\n1 0\n0 1\n", "!too_large|1001"},
		{"bishop", "0\n1 1\n2\n1 0\n0 1\n", "!too_small|1001"},
		{"bishop", "-2\n1 1\n1 1\n2\n1 0\n0 1\n", "!bad_size|1001"},
		{"coin", "1 2\n34\n2 1\n1\nh\n", "34|1H"},
		{"coin", "2 2\n12\n1 3\n123\n", "!short_board|123"},
		{"coin", "1 3\n123\n456\n789\n1 1\n1\n", "!long_board|1"},
		{"coin", "1 3\n103\n4001 1\n1\n1 1\n1\n3 3\n", "!bad_cell|!too_large|1|!short_board"},
	} {
		if got := strings.Join(read(t, stating(c.puzzle), c.text), "|"); got != c.want {
			t.Errorf("%s: %.200q\ngives %s\nwant  %s", c.puzzle, c.text, got, c.want)
		}
	}
}

func TestMessages(t *testing.T) {
	for _, c := range []struct{ puzzle, text, want string }{
		{"bishop", "2\n1 1\n1 x\n", `1: "x" in row 2, column 2; expected 0 or 1 (lines 1-3)`},
		{"coin", "2 3\n123\n12\n", "1: row 2 of 2 cells; expected 3 (lines 1-3)"},
		{"tictactoe", "XO..X.O.\n", "1: a line of 8 cells; expected 9"},
		{"omok", strings.Repeat("0 0 0 0 0\n", 4), "1: a board of 4 rows; expected 5 (lines 1-4)"},
		{"omok", strings.Repeat("0 0 1 2 0\n", 14), "1: lines that do not add up to whole boards, and end with a board of 4 rows; expected 5 (lines 1-14)"},
		{"omok", "[[0 0 0 ... 0 1 0]\n" + strings.Repeat(" [0 2 0 ... 0 0 0]\n", 6), `1: "..." where numpy has left out a part of the array; expected all of it (print it with threshold=sys.maxsize) (lines 1-7)`},
	} {
		got := records(t, stating(c.puzzle), c.text)
		if len(got) != 1 || got[0].reject == nil || got[0].reject.Error() != "stdin:"+c.want {
			t.Errorf("%q gives %d records, first %v; want %s", c.text, len(got), got[0].reject, c.want)
		}
	}
}

func TestParseTakesACellOfATable(t *testing.T) {
	for _, c := range []struct{ puzzle, text, want string }{
		{"tictactoe", "XO./.X./O.X", "1×9"},
		{"omok", strings.Repeat("01200", 5), "5×5"},
		{"bishop", "1 0\n0 1", "2×2"},
		{"bishop", "10\n01", "2×2"},
		{"bishop", `2\n1 0\n0 1`, "2×2"},
		{"bishop", "1\n0", "1×1"},
		{"coin", "123\n456", "2×3"},
		{"coin", "1 2\n34", "1×2"},
		{"coin", "2 2\n34", "a board of 1 row; expected 2"},
		{"stones", "W.\nB.", "a board of 2 rows; expected 1"},
		{"stones", " ", "no cells; expected a board"},
	} {
		b, err := puzzle(t, c.puzzle).Parse([]byte(c.text), nil)
		got := fmt.Sprintf("%d×%d", b.Rows, b.Cols)
		if err != nil {
			got = err.Error()
		}
		if got != c.want {
			t.Errorf("%s: %q gives %s, want %s", c.puzzle, c.text, got, c.want)
		}
	}
}

func TestWhatStandsBetweenBoardsCostsNone(t *testing.T) {
	const board, cells = "0 0 0 0 0\n1 1 1 1 1\n0 2 2 0 0\n0 2 2 0 0\n0 0 0 0 0\n", "0000011111022000220000000"
	for _, between := range []string{"0\n", "3\n", "1\n2 1\n", "2\n13 12\n", "oops\n", "?!\n", strings.Repeat("7\n", 100)} {
		for _, boards := range []int{2, 3, 30} {
			for _, text := range []string{strings.Repeat(board+between, boards-1) + board, board + between + strings.Repeat(board, boards-1)} {
				got := read(t, stating("omok"), text)
				numbered := slices.DeleteFunc(got, func(word string) bool { return word != cells && word[0] != '!' })
				if !slices.Equal(numbered, slices.Repeat([]string{cells}, boards)) {
					t.Errorf("%d boards and %.20q: %.300s", boards, between, strings.Join(numbered, "|"))
				}
			}
		}
	}
}

func TestDamageInArraysAndFrames(t *testing.T) {
	const list, cells = "[[0,0,0,0,0],[1,1,1,1,1],[0,2,0,0,0],[0,0,0,0,0],[0,0,0,0,0]]", "0000011111020000000000000"
	const labelled = "1 . . . . .\n2 X X X X X\n3 . O . . .\n4 . . . . .\n5 . . . . .\n"
	for _, c := range []struct{ puzzle, text, want string }{
		{"omok", "[" + list + ",null," + list + "]", "B|!bad_record|B"},
		{"omok", "[" + list + "," + strings.Replace(list, "],[", ",", 1) + "," + list + "]", "B|!bad_row|B"},
		{"omok", list + "\n" + list + "\n?" + list[1:] + "\n" + list, "B|B|!bad_cell|B"},
		{"omok", labelled + labelled[:12] + labelled + labelled, "!short_board"},
		{"omok", labelled[:12] + labelled[24:] + "\n" + labelled + "\n" + labelled, "!short_board|B|B"},
		{"omok", labelled[:12] + labelled[:12] + labelled[24:] + labelled, "!bad_row|B"},
		{"omok", "┌─┬─┬─┬─┐\n●─●─●─●─●\n├─○─┼─┼─┤\n├─┼─┼─┼─┤\n└─┴─┴─┴─┘\n", "B"},
		{"tictactoe", "┌─┬─┬─┐\n│X│O│X│\n├─┼─┼─┤\n│X│O│O│\n├─┼─┼─┤\n│O│X│X│\n└─┴─┴─┘\n", "XOXXOOOXX"},
		{"coin", "3 4\n  1 2 3 4\na 3 9 H 2\nb 1 2 3 4\nc 5 H 1 1\n", "39H212345H11"},
		{"coin", "2 2\n11\n11\n2 2\n11\nabc\n11\n", "1111|!bad_cell"},
	} {
		got := strings.ReplaceAll(strings.Join(read(t, stating(c.puzzle), c.text), "|"), cells, "B")
		if got != c.want {
			t.Errorf("%s: %q\ngives %s\nwant  %s", c.puzzle, c.text, got, c.want)
		}
	}
}
