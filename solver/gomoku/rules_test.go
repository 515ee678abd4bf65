package gomoku_test

import (
	"cmp"
	"fmt"
	"regexp"
	"strconv"
	"strings"
	"testing"

	"github.com/boardmill/boardmill/internal/puzzletest"
	"github.com/boardmill/boardmill/solver"
	"github.com/boardmill/boardmill/solver/gomoku"
)

var puzzle = gomoku.Puzzle()

const (
	blackFive  = "winner=black ending=five"
	whiteFive  = "winner=white ending=five"
	foul       = "winner=white ending=foul"
	unfinished = "winner=none ending=unfinished"
)

// drawn returns a picture, in the top left corner of a 15×15 board turned in one of eight ways, as
// SGF: X and O are set up, and then black plays at * or white at @.
func drawn(picture, rule string, turn int) string {
	var setUp, move string
	for row, line := range strings.Fields(picture) {
		for col, cell := range line {
			x, y := col, row
			if turn&1 != 0 {
				x = 14 - x
			}
			if turn&2 != 0 {
				y = 14 - y
			}
			if turn&4 != 0 {
				x, y = y, x
			}
			switch at := fmt.Sprintf("[%c%c]", 'a'+x, 'a'+y); cell {
			case 'X':
				setUp += "AB" + at
			case 'O':
				setUp += "AW" + at
			case '*':
				move = ";B" + at
			case '@':
				move = ";W" + at
			}
		}
	}
	return "(;GM[4]RU[" + rule + "]" + setUp + move + ")"
}

func TestWhatWinsUnderEachRule(t *testing.T) {
	for _, c := range []struct{ picture, freestyle, standard, caro, renju string }{
		{".XX*XX.", blackFive, blackFive, blackFive, blackFive},
		{".XX*X.X", unfinished, unfinished, unfinished, unfinished},
		{".XXX*XX.", blackFive, unfinished, unfinished, foul},
		{".OOO@OO.", whiteFive, unfinished, unfinished, whiteFive},
		{"OXX*XXO", blackFive, blackFive, unfinished, blackFive},
		{"XOO@OOX", whiteFive, whiteFive, unfinished, whiteFive},
		{"OXX*XX.O", blackFive, blackFive, blackFive, blackFive},
		{"XX*XXO", blackFive, blackFive, blackFive, blackFive},
		{"XXXXX*XXXXX", blackFive, blackFive, blackFive, blackFive}, // the set-up stones have won already
	} {
		for rule, want := range map[string]string{"freestyle": c.freestyle, "standard": c.standard, "caro": c.caro, "renju": c.renju} {
			for turn := range 8 {
				puzzletest.Expect(t, puzzle, drawn(c.picture, rule, turn), want)
			}
		}
	}
}

func TestRenjuFouls(t *testing.T) {
	for _, c := range []struct{ name, want, picture string }{
		{"two threes", foul, `
			.......
			.......
			..*XX..
			..X....
			..X....`},
		{"two threes with gaps", foul, `
			.......
			.*.XX..
			..X....
			.......
			....X..`},
		{"white may make two threes", unfinished, `
			.......
			.......
			..@OO..
			..O....
			..O....`},
		{"a three that white closes is false", unfinished, `
			.......
			.......
			..*XXO.
			..X....
			..X....`},
		{"a three with no room for a straight four is false", unfinished, `
			.......
			.......
			O.*XX.O
			..X....
			..X....`},
		{"a three at the edge is false", unfinished, `
			.....
			.....
			*XX..
			X....
			X....`},
		{"a three that could only grow to six is false", unfinished, `
			.........
			.........
			X..*XX..X
			...X.....
			...X.....`},
		{"a three that can grow to five on one side is true", foul, `
			.........
			.........
			...*XX..X
			...X.....
			...X.....`},
		{"a four and a three", unfinished, `
			.......
			.......
			..*XXX.
			..X....
			..X....`},
		{"a four and two threes", foul, `
			.......
			.......
			..*XXXO
			..XX...
			..X.X..`},
		{"two closed fours", foul, `
			.*XXXO
			.X....
			.X....
			.X....`},
		{"a four that could only become six is none", unfinished, `
			O*XXX.X
			.X.....
			.X.....
			.X.....`},
		{"a straight four is one four", unfinished, ".XX*X."},
		{"two fours in one line, 1-3-1", foul, "X.X*X.X"},
		{"two fours in one line, 2-2-2", foul, "XX.*X.XX"},
		{"two fours in one line, 3-1-3", foul, "XXX.*.XXX"},
		{"one of them could only become six", unfinished, "XX.X*X.X"},
		{"a five overrides an overline", blackFive, `
			XXX*XX
			...X..
			...X..
			...X..
			...X..`},
		{"a five overrides two fours", blackFive, `
			XX*XX.
			..XX..
			..X.X.
			..X..X`},
		{"a five overrides two threes", blackFive, `
			......
			......
			XX*XX.
			..XX..
			..X.X.`},
		{"the only extension of a three is an overline", unfinished, `
			...X...
			...X...
			...X...
			.*X.X..
			.X.X...
			.X.X...`},
		{"without that overline the three is true", foul, `
			.......
			.......
			.......
			.*X.X..
			.X.....
			.X.....`},
		{"the only extension of a three makes two fours", unfinished, `
			...X...
			...X...
			...X...
			.*X.X..
			.X.....
			.X.....`},
		{"one extension is a foul, and the other is not", foul, `
			.....X..
			.....X..
			.....X..
			..*XX...
			..X.....
			..X.....`},
		{"the only extension of a three makes two threes", unfinished, `
			.........
			.........
			.........
			.*X.X....
			.X.XX....
			.X.X.X...`},
		{"one of that extension's threes is false in turn", foul, `
			.........
			.........
			.........
			.*X.X....
			.X.XX....
			.X.X.X...
			...O.....`},
		{"the only extension of a three makes five", unfinished, `
			...X...
			...X...
			...X...
			.*X.X..
			.X.X...
			.X.....`},
	} {
		t.Run(c.name, func(t *testing.T) {
			for turn := range 8 {
				puzzletest.Expect(t, puzzle, drawn(c.picture, "renju", turn), c.want)
			}
		})
	}
}

func TestTheGameEndsAtItsFirstEnd(t *testing.T) {
	for text, want := range map[string]string{
		"a1 a2 b1 b2 c1 c2 d1 d2 e1 e2 e2": "moves=9 move_list=a1 a2 b1 b2 c1 c2 d1 d2 e1 " + blackFive + " five_row=15 five_col=1 direction=horizontal",
		"a1 o1 b2 o2 c3 o3 d4 o4 e5":       blackFive + " five_row=15 five_col=1 direction=rising",
		"a1 o1 b2 o2 c3 o3 d4 o4 pass o5":  whiteFive + " five_row=11 five_col=15 direction=vertical",
		"h8 h8 i9":                         "moves=2 move_list=h8 h8 winner=black ending=illegal_move five_row= five_col= direction=",
		"h8 h0":                            "move_list=h8 off winner=black ending=illegal_move",
		"(;SZ[15];B[hh];W[ig];B[ph])":      "moves=3 move_list=h8 i9 p8 winner=white ending=illegal_move",
		"(;SZ[15];B[hh];W[h16])":           "move_list=h8 h16 winner=black ending=illegal_move",
	} {
		puzzletest.Expect(t, puzzle, text, want)
	}
}

var sgfMove = regexp.MustCompile(`;([BW])\[(..)?\]`)

func TestGeneratedGamesAgreeWithTheOracle(t *testing.T) {
	work := 200
	if testing.Short() {
		work = 30
	}
	header := regexp.MustCompile(`SZ\[(\d+)\]RU\[(\w+)\]`)
	for _, kind := range puzzle.Kinds {
		for _, size := range []int{5, 8, 15, 26} {
			for _, b := range puzzletest.Generate(&kind, 3, size, work/size) {
				text := string(puzzle.Format.Append(nil, b))
				o := oracle{rule: header.FindStringSubmatch(text)[2]}
				o.size, _ = strconv.Atoi(header.FindStringSubmatch(text)[1])
				end := ""
				for _, move := range sgfMove.FindAllStringSubmatch(text, -1) {
					if end != "" {
						t.Fatalf("%s goes on after %s", text, end)
					}
					if at := move[2]; at != "" {
						end = o.play(spot{int(at[1] - 'a'), int(at[0] - 'a')}, move[1][0])
					}
				}
				puzzletest.Expect(t, puzzle, text, cmp.Or(end, unfinished))
			}
		}
	}
}

// Boards crowded with black stones are where threes depend on each other.
func TestCrowdedPositionsAgreeWithTheOracle(t *testing.T) {
	if testing.Short() {
		t.Skip("it takes thousands of positions to meet the rare ones")
	}
	seen := map[string]int{}
	for i := range 12_000 {
		var r solver.Rand
		r.Seed(1, int64(i))
		o := oracle{size: r.Between(7, 11), rule: []string{"freestyle", "standard", "caro", "renju"}[min(i%12, 3)]}
		move := spot{r.Between(1, o.size-2), r.Between(1, o.size-2)}
		black, white := r.Between(15, 40), r.Between(0, 8)
		if o.rule != "renju" {
			black, white = 50, 40
		}
		var text strings.Builder
		fmt.Fprintf(&text, "(;GM[4]SZ[%d]RU[%s]", o.size, o.rule)
		for j := range o.size * o.size {
			if s, n := (spot{j / o.size, j % o.size}), r.Below(100); s != move && n < black+white {
				o.set(s, "BW"[min(n/black, 1)])
				fmt.Fprintf(&text, "A%c[%c%c]", o.at(s), 'a'+s.col, 'a'+s.row)
			}
		}
		fmt.Fprintf(&text, ";B[%c%c])", 'a'+move.col, 'a'+move.row)
		want := o.five()
		if want == "" {
			want = cmp.Or(o.play(move, 'B'), unfinished)
		}
		puzzletest.Expect(t, puzzle, text.String(), want)
		if o.falseThree {
			seen[want]++
		}
	}
	if seen[foul] < 20 || seen[unfinished] < 20 {
		t.Errorf("too few positions have a three with a forbidden extension: %v", seen)
	}
}

func TestKindsKeepTheirPromises(t *testing.T) {
	balanced := map[string]int{blackFive: 30, whiteFive: 30, unfinished: 30, "winner=draw ending=full_board": 10}
	for name, shares := range map[string]map[string]int{
		"played": balanced, "caro": balanced, "renju": balanced, "fouls": {foul: 100}, "illegal": {"ending=illegal_move": 100},
	} {
		kind, err := puzzle.Kind(name)
		if err != nil {
			t.Fatal(err)
		}
		var rows strings.Builder
		for _, b := range puzzletest.Generate(kind, 1, 0, 500) {
			rows.WriteString(puzzletest.Agreed(t, puzzle, b))
		}
		for end, want := range shares {
			if got := strings.Count(rows.String(), end) / 5; got < want-6 || got > want+6 || want == 100 && got != 100 {
				t.Errorf("%s: %d%% have %s; want %d%%", name, got, end, want)
			}
		}
	}
}
