package grid_test

import (
	"os"
	"regexp"
	"slices"
	"strconv"
	"strings"
	"testing"

	"github.com/boardmill/boardmill/solver"
	"github.com/boardmill/boardmill/solver/grid"
)

// A damage changes one board's lines.
type damage struct {
	name string
	// inRow tells that it leaves the number of lines as it is, and applies to a board of one line too.
	inRow bool
	apply func(r *solver.Rand, lines []string, at int) []string
}

// word matches a cell of a row with gaps, or a number of a size line, with the gap before it.
var word = regexp.MustCompile(`[ \t,]*[^ \t,\[\]()]+`)

// inLine edits one cell, which is a word with the gap before it or else one character.
func inLine(edit func(r *solver.Rand, before, cell, after string) string) func(*solver.Rand, []string, int) []string {
	return func(r *solver.Rand, lines []string, at int) []string {
		line := lines[at]
		cells := word.FindAllStringIndex(line, -1)
		if len(cells) < 2 {
			cells = regexp.MustCompile(`.`).FindAllStringIndex(line, -1)
		}
		cell := cells[r.Below(len(cells))]
		lines[at] = edit(r, line[:cell[0]], line[cell[0]:cell[1]], line[cell[1]:])
		return lines
	}
}

var damages = []damage{
	{"a wrong symbol", true, inLine(func(r *solver.Rand, before, cell, after string) string {
		gap := strings.TrimSuffix(cell, strings.TrimLeft(cell, " \t,"))
		return before + gap + []string{"?", "q", "Z", "#", "\x00", "é", "%"}[r.Below(7)] + after
	})},
	{"a lost cell", true, inLine(func(_ *solver.Rand, before, _, after string) string {
		if before == "" {
			return strings.TrimPrefix(after, ",")
		}
		return before + after
	})},
	{"a doubled cell", true, inLine(func(_ *solver.Rand, before, cell, after string) string { return before + cell + cell + after })},
	{"half a row", true, func(_ *solver.Rand, lines []string, at int) []string {
		lines[at] = lines[at][:(len(lines[at])+1)/2]
		return lines
	}},
	{"a lost row", false, func(_ *solver.Rand, lines []string, at int) []string { return slices.Delete(lines, at, at+1) }},
	{"a doubled row", false, func(_ *solver.Rand, lines []string, at int) []string { return slices.Insert(lines, at, lines[at]) }},
	{"two rows joined", false, func(_ *solver.Rand, lines []string, at int) []string {
		at = min(at, len(lines)-2)
		return slices.Replace(lines, at, at+2, lines[at]+" "+lines[at+1])
	}},
	{"a row broken in two", false, func(_ *solver.Rand, lines []string, at int) []string {
		half := len(lines[at]) / 2
		return slices.Replace(lines, at, at+1, lines[at][:half], lines[at][half:])
	}},
	{"junk for a row", false, func(_ *solver.Rand, lines []string, at int) []string { lines[at] = "?!? %%"; return lines }},
	{"words within", false, func(_ *solver.Rand, lines []string, at int) []string {
		return slices.Insert(lines, max(at, 1), "some words")
	}},
}

// A writing is one way to write a puzzle's boards.
type writing struct {
	name   string
	puzzle *solver.Puzzle
	// draw returns the cells and the text of a board of about that size.
	draw func(r *solver.Rand, size int) (cells, text string)
}

// writings returns the judge's text of each puzzle, also with other gaps, and every style of the square boards.
func writings(t *testing.T) (all []writing) {
	for _, p := range puzzles {
		if _, ok := p.Format.(*grid.Format); !ok {
			continue
		}
		for name, save := range map[string]func(string) string{"judge": replacing(), "packed": between(""), "spaced": between(" "), "commas": between(",")} {
			all = append(all, writing{name, p, func(r *solver.Rand, size int) (string, string) {
				if p.Name == "stones" {
					size += 8 // so that they make no square, which would be a board of omok too
				}
				var b solver.Board
				p.Kinds[0].Generate(r, min(max(size, p.MinSize), p.MaxSize), &b)
				return string(b.Cells), save(string(p.Format.Append(nil, b)))
			}})
		}
	}
	for puzzleName, symbols := range map[string]string{"omok": "012", "tictactoe": ".XO"} {
		for name, write := range styles(symbols[:1], symbols[1:2], symbols[2:]) {
			all = append(all, writing{name, puzzle(t, puzzleName), func(r *solver.Rand, size int) (string, string) {
				if size = max(size, 5); puzzleName == "tictactoe" {
					size = 3
				}
				rows, cells := randomBoard(r, symbols, size)
				return cells, strings.TrimSuffix(write(rows), "\n")
			}})
		}
	}
	return all
}

// A damagedText is some boards, one of which has been damaged.
type damagedText struct {
	text   string
	cells  []string // of each board as it was
	victim int
}

func drawDamaged(w writing, d damage, separator string, seed uint64) (dt damagedText) {
	var r solver.Rand
	r.Seed(seed, -1)
	size := r.Between(3, 12)
	dt.cells = make([]string, r.Between(3, 8))
	dt.victim = r.Below(len(dt.cells))
	for i := range dt.cells {
		var text string
		dt.cells[i], text = w.draw(&r, size)
		if lines := strings.Split(text, "\n"); i == dt.victim && (d.inRow || len(lines) > 1) {
			text = strings.Join(d.apply(&r, lines, r.Below(len(lines))), "\n")
		}
		dt.text += separator + text + "\n"
	}
	return dt
}

// eachDamaged calls check for seeded texts of each writing, damage and separator. DAMAGE_SEEDS sets how many.
func eachDamaged(t *testing.T, separators []string, check func(t *testing.T, w writing, d damage, dt damagedText)) {
	seeds := uint64(3)
	if testing.Short() {
		seeds = 1
	}
	if many, err := strconv.ParseUint(os.Getenv("DAMAGE_SEEDS"), 10, 64); err == nil {
		seeds = many
	}
	for _, w := range writings(t) {
		t.Run(w.puzzle.Name+"/"+w.name, func(t *testing.T) {
			t.Parallel()
			for i, d := range damages {
				for j, separator := range separators {
					for seed := range seeds {
						check(t, w, d, drawDamaged(w, d, separator, seed<<8+uint64(i<<2+j)))
					}
				}
			}
		})
	}
}

// Whatever is read of a damaged text, with or without the puzzle's name, is a board that was written.
func TestNoRowThatNobodyWrote(t *testing.T) {
	eachDamaged(t, []string{"", "\n", "Case 1:\n"}, func(t *testing.T, w writing, d damage, dt damagedText) {
		for _, stated := range []string{w.puzzle.Name, ""} {
			if stated == "" && w.puzzle.Name == "omok" && len(dt.cells[0]) == 9*9 {
				continue // rows of nine cells are tic-tac-toe's own text too
			}
			for _, r := range records(t, stating(stated), dt.text) {
				// A row of stones with a cell more or less is a row of stones too.
				isVictim := w.puzzle.Name == "stones" && r.number == int64(dt.victim+1) && d.name != "a wrong symbol"
				if r.reject == nil && (r.puzzle != w.puzzle || !slices.Contains(dt.cells, r.cells) && !isVictim) {
					t.Fatalf("%s in board %d, with -p %q: record %d is the %s board %s\n%q", d.name, dt.victim+1, stated, r.number, r.puzzle.Name, r.cells, dt.text)
				}
			}
		}
	})
}

// Where something stands between the boards, damage to one costs no other.
func TestDamageStaysInItsBlock(t *testing.T) {
	eachDamaged(t, []string{"\n", "Case 1:\n"}, func(t *testing.T, w writing, d damage, dt damagedText) {
		got := read(t, stating(w.puzzle.Name), dt.text)
		for i, cells := range dt.cells {
			if i != dt.victim && !slices.Contains(got, cells) {
				t.Fatalf("%s in board %d costs board %d: %q\n%q", d.name, dt.victim+1, i+1, got, dt.text)
			}
		}
	})
}
