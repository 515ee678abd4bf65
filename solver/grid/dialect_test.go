package grid_test

import (
	"fmt"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"

	"github.com/boardmill/boardmill/pipeline"
	"github.com/boardmill/boardmill/solver"
)

// A style writes a square board, given as rows of cells: 0 for empty, 1 and 2 for the players.
type style func(rows [][]int) string

// plain writes each cell as one of three words.
func plain(gap string, words ...string) style {
	return func(rows [][]int) string {
		var text strings.Builder
		for _, row := range rows {
			cells := make([]string, len(row))
			for i, cell := range row {
				cells[i] = words[cell]
			}
			text.WriteString(strings.Join(cells, gap) + "\n")
		}
		return text.String()
	}
}

// framed adds coordinates on the sides that are named by their initials.
func framed(inner style, sides string, column, row func(i, side int) string) style {
	return func(rows [][]int) string {
		side := len(rows)
		ruler := "  "
		for i := range side {
			ruler += " " + column(i, side)
		}
		add := func(initial, text string) string {
			if strings.Contains(sides, initial) {
				return text
			}
			return ""
		}
		text := add("t", ruler+"\n")
		for i, line := range strings.Split(strings.TrimSuffix(inner(rows), "\n"), "\n") {
			text += add("l", fmt.Sprintf("%2s ", row(i, side))) + line + add("r", " "+row(i, side)) + "\n"
		}
		return text + add("b", ruler+"\n")
	}
}

func fromZero(i, _ int) string     { return fmt.Sprint(i) }
func fromOne(i, _ int) string      { return fmt.Sprint(i + 1) }
func downToOne(i, side int) string { return fmt.Sprint(side - i) }
func letters(i, _ int) string      { return string(rune('a' + i)) }
func goLetters(i, _ int) string    { return string("ABCDEFGHJKLMNOPQRST"[i]) }

// printed writes rows in brackets, and wraps them after that many cells as numpy does.
func printed(inner style, before, after, comma string, wrap int) style {
	return func(rows [][]int) string {
		var lines []string
		for line := range strings.Lines(inner(rows)) {
			cells := strings.Fields(line)
			for at := wrap; at < len(cells); at += wrap {
				cells[at] = "\n  " + cells[at]
			}
			lines = append(lines, "["+strings.Join(cells, comma+" ")+"]")
		}
		return before + "[" + strings.Join(lines, comma+"\n ") + "]" + after + "\n"
	}
}

func styles(empty, first, second string) map[string]style {
	drawn := plain(" ", ".", "X", "O")
	signed := plain(" ", "0", "1", "-1")
	return map[string]style{
		"the judge's symbols":        plain(" ", empty, first, second),
		"signed":                     signed,
		"signed with plus":           plain("\t", "0", "+1", "-1"),
		"floats":                     plain(",", "0.0", "1.0", "-1.0"),
		"savetxt":                    plain(" ", "0.000000000000000000e+00", "1.000000000000000000e+00", "-1.000000000000000000e+00"),
		"circles":                    plain(" ", "·", "●", "○"),
		"circles without gaps":       plain("", ".", "●", "○"),
		"dashes":                     plain("", "-", "X", "O"),
		"letters above, rows down":   framed(drawn, "tl", letters, downToOne),
		"all four sides":             framed(drawn, "tlrb", goLetters, downToOne),
		"numbers from 0":             framed(drawn, "tl", fromZero, fromZero),
		"numbers above, letters":     framed(drawn, "tl", fromOne, letters),
		"below and right":            framed(drawn, "rb", letters, fromOne),
		"only labels":                framed(drawn, "l", letters, fromOne),
		"only a ruler":               framed(drawn, "t", letters, fromOne),
		"labels beside digits":       framed(plain(" ", empty, first, second), "tl", fromZero, fromZero),
		"labels beside signed cells": framed(signed, "tl", letters, fromOne),
		"labels beside circles":      framed(plain(" ", "·", "●", "○"), "tlr", letters, downToOne),
		"numpy's print":              printed(plain(" ", "0.", "1.", "-1."), "", "", "", 18),
		"numpy's repr":               printed(signed, "array(", ", dtype=int8)", ",", 4),
		"a tensor":                   printed(plain(" ", "0.", "1.", "-1."), "tensor(", ")", ",", 14),
		"strings in an array":        printed(plain(" ", "'.'", "'X'", "'O'"), "", "", "", 18),
	}
}

func TestDialectsReadAsTheJudgesText(t *testing.T) {
	for _, c := range []struct {
		puzzle, symbols string
		sides           []int
	}{{"omok", "012", []int{5, 9, 15, 19}}, {"tictactoe", ".XO", []int{3}}} {
		for name, write := range styles(c.symbols[:1], c.symbols[1:2], c.symbols[2:]) {
			for _, side := range c.sides {
				for _, separator := range []string{"", "\n", "Case 1:\n"} {
					for _, boards := range []int{1, 7} {
						text, want := writeRandom(write, c.symbols, side, boards, separator)
						if diff := cmp.Diff(want, read(t, stating(c.puzzle), text)); diff != "" {
							t.Errorf("%s, %s, %d of side %d after %q:\n%.600s\n%.600s", c.puzzle, name, boards, side, separator, text, diff)
						}
					}
				}
			}
		}
	}
}

// randomBoard returns a board that has both players, as rows for a style and as the judge's symbols.
func randomBoard(r *solver.Rand, symbols string, side int) (rows [][]int, cells string) {
	rows = make([][]int, side)
	for y := range rows {
		for x := range side {
			cell := max(0, r.Below(5)-2)
			if y == 1 && x < 2 {
				cell = x + 1
			}
			rows[y] = append(rows[y], cell)
			cells += symbols[cell : cell+1]
		}
	}
	return rows, cells
}

// writeRandom returns the text of some boards, and their cells.
func writeRandom(write style, symbols string, side, boards int, separator string) (text string, cells []string) {
	for i := range boards {
		var r solver.Rand
		r.Seed(uint64(side), int64(i))
		rows, board := randomBoard(&r, symbols, side)
		text += separator + write(rows)
		cells = append(cells, board)
	}
	return text, cells
}

func TestJoinedFilesMayChangeTheirCells(t *testing.T) {
	all := styles("0", "1", "2")
	names := []string{"the judge's symbols", "signed", "circles", "savetxt", "numpy's print", "only a ruler"}
	for _, first := range names {
		for _, second := range names {
			text, want := writeRandom(all[first], "012", 7, 40, "\n")
			more, wantMore := writeRandom(all[second], "012", 9, 3, "\n")
			if diff := cmp.Diff(append(want, wantMore...), read(t, stating("omok"), text+more)); diff != "" {
				t.Errorf("%s, then %s: %.500s", first, second, diff)
			}
		}
	}
}

func TestWhatTheUserSays(t *testing.T) {
	type cells = map[string]string
	for _, c := range []struct {
		puzzle     string
		cells      cells
		text, want string
	}{
		{"bishop", nil, "1 0 1\n0 1 0\n1 1 0\n\n1 0\n0 1\n", "101010110|1001"},
		{"", nil, "1 0 1\n0 1 0\n1 1 0\n", "no_boards"},
		{"bishop", nil, "1 0 1\n0 1 0\n1 1 0\n2\n1 0\n0 1\n", "!bad_size|1001"},
		{"tictactoe", nil, "1 0 1\n0 1 0\n1 1 0\n", "X.X.X.XX."},
		{"tictactoe", cells{"e": "."}, "xoe.xeoex\n", "XO..X.O.X"},
		{"tictactoe", cells{"0": ".", "1": "X", "2": "O"}, "120010201\n", "XO..X.O.X"},
		{"tictactoe", cells{"-1": "X", "1": "O"}, "-1 1 0\n0 -1 0\n1 0 -1\n", "XO..X.O.X"},
		{"tictactoe", cells{"none": "."}, "X,O,None,None,X,None,O,None,X\n", "XO..X.O.X"},
		{"tictactoe", cells{"❌": "X", "⭕": "O", "□": "."}, "❌⭕□\n□❌□\n⭕□❌\n", "XO..X.O.X"},
		{"tictactoe", cells{" ": "."}, "X|O| \n-+-+-\n |X| \n-+-+-\nO| |X\n", "XO..X.O.X"},
		{"bishop", cells{"#": "0", ".": "1"}, "2\n#.\n.#\n", "0110"},
		{"bishop", cells{"0": "1", "1": "0"}, "2\n1 0\n0 0\n", "0111"},
		{"tictactoe", cells{"o": "X"}, "oO.oO.o..\n", "XO.XO.X.."},
		{"coin", cells{"0": "H"}, "1 3\n103\n", "1H3"},
	} {
		if got := strings.Join(read(t, pipeline.Input{Puzzle: c.puzzle, Cells: c.cells}, c.text), "|"); got != c.want {
			t.Errorf("%q with %v: %q\ngives %s\nwant  %s", c.puzzle, c.cells, c.text, got, c.want)
		}
	}
}
