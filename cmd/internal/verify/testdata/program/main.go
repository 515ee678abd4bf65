// This is the program that the tests of verify check. "program omok" solves omok, and "program omok-wipe" does so with a flaw.
package main

import (
	"bytes"
	"fmt"
	"io"
	"os"
	"strconv"
	"strings"
	"time"
)

func main() {
	input, _ := io.ReadAll(os.Stdin)
	puzzle, flaw, _ := strings.Cut(os.Args[1], "-")
	map[string]func([]string, string){
		"omok": solveOmok, "tictactoe": solveTicTacToe, "bishop": solveBishop, "stones": solveStones, "coin": solveCoin,
	}[puzzle](strings.Fields(string(input)), flaw)
}

func solveOmok(words []string, flaw string) {
	cells := []byte(strings.Join(words, ""))
	at := func(row, col int) byte {
		if uint(row) >= 19 || uint(col) >= 19 {
			return '0'
		}
		return cells[19*row+col]
	}
	counted := map[[3]int]bool{}
	for i := range cells {
		row, col := i/19, i%19
		for d, step := range [][2]int{{0, 1}, {1, 0}, {1, 1}, {-1, 1}} {
			stone, length := at(row, col), 0
			before := [3]int{row - step[0], col - step[1], d}
			if stone == '0' || counted[[3]int{row, col, d}] || at(before[0], before[1]) == stone && !counted[before] {
				continue
			}
			for at(row+length*step[0], col+length*step[1]) == stone && (length < 6 || flaw != "tail" || d != 2) {
				counted[[3]int{row + length*step[0], col + length*step[1], d}] = true
				length++
			}
			if next := i + 5*(19*step[0]+step[1]); flaw == "wrap" && d > 1 && length == 5 && uint(next) < 361 && cells[next] == stone {
				continue
			}
			if length == 5 {
				fmt.Printf("%c\n%d %d\n", stone, row+1, col+1)
				return
			}
			if length > 5 && flaw == "wipe" && d == 0 {
				copy(cells[i:], strings.Repeat("0", 19-col))
			}
		}
	}
	fmt.Println(0)
}

func solveTicTacToe(boards []string, flaw string) {
	var wins [2]bool
	for _, b := range boards[:len(boards)-1] {
		if flaw != "stale" {
			wins = [2]bool{}
		}
		for _, l := range []string{"012", "345", "678", "036", "147", "258", "048", "246"} {
			if c := b[l[0]-'0']; c != '.' && c == b[l[1]-'0'] && c == b[l[2]-'0'] {
				wins[strings.IndexByte("XO", c)] = true
			}
		}
		lead := strings.Count(b, "X") - strings.Count(b, "O")
		switch {
		case flaw == "crash" && b[4] == 'O':
			panic("O in the middle")
		case flaw == "hang" && b[4] == 'O':
			time.Sleep(time.Hour)
		case flaw == "flood" && b[4] == 'O':
			_, _ = os.Stdout.Write(bytes.Repeat([]byte("valid\n"), 1<<20))
			time.Sleep(time.Hour)
		case flaw == "empty" && b == ".........":
			fmt.Println("valid")
		case wins[0] && wins[1] && flaw != "two":
			fmt.Println("invalid")
		case wins[0] && lead == 1, wins[1] && lead == 0, !wins[1] && lead == 1 && !strings.Contains(b, "."):
			fmt.Print("valid \r\n") // any white space will do
		default:
			fmt.Println("invalid")
		}
	}
}

func solveBishop(words []string, flaw string) {
	n, _ := strconv.Atoi(words[0])
	owner := map[int]int{}
	var place func(rising int, seen map[int]bool) bool
	place = func(rising int, seen map[int]bool) bool {
		for row := max(0, rising-n+1); row <= min(rising, n-1); row++ {
			if falling := rising - 2*row; words[1+row*n+rising-row] == "1" && !seen[falling] {
				seen[falling] = true
				if other, taken := owner[falling]; !taken || flaw != "greedy" && place(other, seen) {
					owner[falling] = rising
					return true
				}
			}
		}
		return false
	}
	for rising := range 2*n - 1 {
		place(rising, map[int]bool{})
	}
	if flaw == "one" && n == 1 {
		clear(owner)
	}
	fmt.Println(len(owner))
}

func solveStones(words []string, flaw string) {
	for _, row := range words[1:] {
		if flaw == "longest" {
			row = row[:min(len(row), 499_999)]
		}
		var weight, value int64
		for i := len(row) - 1; i >= 0; i-- {
			switch row[i] {
			case 'W':
				weight = max(weight+1, 0)
			case 'B':
				weight = min(weight-1, 0)
			default:
				value += weight
			}
		}
		if flaw == "32" {
			value = int64(int32(value))
		}
		fmt.Println(map[bool]string{true: "WHITE", false: "BLACK"}[value > 0])
	}
}

func solveCoin(words []string, flaw string) {
	rows, memo, onPath := words[2:], map[[2]int]int{}, map[[2]int]bool{}
	if flaw == "largest" && len(rows) == 50 && len(rows[0]) == 50 {
		panic("too large")
	}
	var longest func(row, col int) int
	longest = func(row, col int) int {
		at := [2]int{row, col}
		if uint(row) >= uint(len(rows)) || uint(col) >= uint(len(rows[0])) || rows[row][col] == 'H' {
			return 0
		}
		if onPath[at] {
			fmt.Println(-1)
			os.Exit(0)
		}
		if jump := int(rows[row][col] - '0'); memo[at] == 0 {
			onPath[at] = true
			memo[at] = 1 + max(longest(row+jump, col), longest(row-jump, col), longest(row, col+jump), longest(row, col-jump))
			onPath[at] = flaw == "meet"
		}
		return memo[at]
	}
	fmt.Println(longest(0, 0))
}
