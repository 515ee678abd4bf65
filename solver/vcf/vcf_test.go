package vcf

import (
	"errors"
	"strings"
	"testing"

	"github.com/boardmill/boardmill/internal/puzzletest"
	"github.com/boardmill/boardmill/solver"
	"github.com/boardmill/boardmill/solver/internal/fives"
	"github.com/boardmill/boardmill/solver/internal/rules"
)

// A fullSearch follows the definition word for word: it tries every move and every reply, and knows only Position.Play.
type fullSearch struct {
	rules.Position
	size int
}

// each plays every move of a colour until done is true of one. won tells that it wins, and lost that it is a foul.
func (s *fullSearch) each(c fives.Colour, done func(won, lost bool) bool) bool {
	for at := range rules.Points(s.size) {
		if s.IsFree(at) {
			var v rules.Verdict
			s.Play(at, c, &v)
			isDone := done(v.Ending == rules.ByFive, v.Ending == rules.ByFoul)
			s.Take(at)
			if isDone {
				return true
			}
		}
	}
	return false
}

func (s *fullSearch) winsWithin(c fives.Colour, moves int) bool {
	if s.each(c, func(won, _ bool) bool { return won }) {
		return true
	}
	return moves > 1 && s.each(c, func(_, lost bool) bool {
		return !lost && s.winsWithin(c, 1) &&
			!s.each(c.Other(), func(won, lost bool) bool { return won || !lost && !s.winsWithin(c, moves-1) })
	})
}

func TestVariantsEqualAFullSearch(t *testing.T) {
	const depth = 5
	positions := 200
	if testing.Short() {
		positions = 60
	}
	p := Puzzle().With(solver.Options{"depth": "5"})
	for rule, name := range rules.RuleNames {
		var longWins int
		for i := range positions {
			var r solver.Rand
			r.Seed(uint64(rule), int64(i))
			size, toMove := r.Between(7, 9), fives.Black+fives.Colour(i&1)
			var cells, b solver.Board
			cells.Reset(size, size, unused)
			scatter(&r, cells, size, r.Between(size*size/6, size*size/4), toMove)
			g, full := setUp(cells, rules.Rule(rule)), fullSearch{size: size}
			if check(&g, &full.Position) != nil || i%8 > 1 && full.winsWithin(toMove, 1) {
				continue
			}
			want := 0
			for moves := depth; moves > 0 && full.winsWithin(toMove, moves); moves-- {
				want = moves
			}
			if want > 2 {
				longWins++
			}
			g.Store(&b)
			for _, v := range p.Variants {
				rows, err := p.Solve(b, v.Name)
				if err != nil {
					t.Fatal(err)
				}
				text, got := string(p.Format.Append(nil, b)), string(p.Answer(nil, rows, 0))
				if err := p.Witness.Check(text, got, p.Witness.Append(nil, b, rows, 0)); err != nil || got != string(rune('0'+want))+"\n" {
					t.Fatalf("%s gives %s on %s, want %d; its witness: %v", v.Name, puzzletest.Row(rows, 0), text, want, err)
				}
			}
		}
		if longWins < positions/40 {
			t.Errorf("%s: only %d wins of three moves or more", name, longWins)
		}
	}
}

// gridOf pads rows to a board of 9×9, and evens the counts out with stones in the last two rows.
func gridOf(rows string, toMove byte) []byte {
	cells := []byte(strings.Repeat(".", 81))
	for i, row := range strings.Split(rows, "/") {
		copy(cells[9*i:], row)
	}
	lead := strings.Count(rows, "X") - strings.Count(rows, "O") - strings.IndexByte("XO", toMove)
	for i := range max(lead, -lead) {
		cells[80-2*i] = "XO"[min(max(lead, 0), 1)]
	}
	return cells
}

func TestTraps(t *testing.T) {
	for _, c := range []struct {
		name, rule, rows string
		toMove           byte
		want             string
	}{
		{"a four and a three", "standard", "/OXXX/....XO/....XO", 'X', "e8 f8 e5 e9 e4"},
		{"the block makes a four", "standard", "/OXXX/....XO/....XO/.....O", 'X', ""},
		{"the four must also block", "standard", "/.XXX//XOOOO", 'X', ""},
		{"the only block is a foul", "renju", "/XOOO/....XX/...X.X", 'O', "e8 pass f8"},
		{"the same block is none", "standard", "/XOOO/....XX/...X.X", 'O', ""},
		{"six win", "freestyle", "/OXXXX.X", 'X', "f8"},
		{"six do not win", "standard", "/OXXXX.X", 'X', ""},
		{"an open four", "standard", "/O..XXX.O", 'X', "c8 b8 g8"},
		{"it is met at the row's end", "caro", "/O..XXX.O", 'X', ""},
	} {
		p := Puzzle()
		b, err := p.Parse(gridOf(c.rows, c.toMove), solver.Options{"rule": c.rule})
		if err != nil {
			t.Fatal(c.name, err)
		}
		for _, v := range p.Variants {
			rows, err := p.Solve(b, v.Name)
			if err != nil || string(rows.Columns[lineColumn].Bytes(0)) != c.want {
				t.Errorf("%s: %s gives %s, %v; want the line %q", c.name, v.Name, puzzletest.Row(rows, 0), err, c.want)
			}
		}
	}
}

func TestPositionsThatCannotBeSearchedAreRejected(t *testing.T) {
	for text, want := range map[string]string{
		"XX.../...../...../...../.....": "2 black and 0 white stones",
		"XXXXX/OOOO./...../...../.....": "black has already won by a five",
		"h8 h8":                         "black has already won by an illegal move",
	} {
		_, err := Puzzle().Parse([]byte(text), nil)
		if fault, ok := errors.AsType[*solver.Fault](err); !ok || !strings.Contains(fault.Message, want) {
			t.Errorf("%s: got %v, want %q", text, err, want)
		}
	}
}

func TestARecordMaySayWhoseTurnItIs(t *testing.T) {
	const stones = "AB[hh][ih][jh]AW[ba][ca][da]"
	for nodes, want := range map[string]string{
		stones:                      "g8 f8 k8",
		"PL[W]" + stones:            "e15 a15 f15",
		stones + "AB[oo][om]PL[B]":  "g8 f8 k8",
		"PL[W]" + stones + ";W[oo]": "g8 f8 k8",
		stones + ";B[oo];W[];PL[W]": "e15 a15 f15",
	} {
		p, text := Puzzle(), []byte("(;GM[4]"+nodes+")")
		for range 2 { // as given, and as it is written
			b, err := p.Parse(text, nil)
			if err != nil {
				t.Fatal(nodes, err)
			}
			rows, err := p.Solve(b, "")
			if err != nil || string(rows.Columns[lineColumn].Bytes(0)) != want {
				t.Errorf("%s gives %s, %v; want the line %q", text, puzzletest.Row(rows, 0), err, want)
			}
			text = p.Format.Append(nil, b)
		}
	}
}

func TestAWitnessMustBeForced(t *testing.T) {
	board := string(gridOf("/OXXX/....XO/....XO/.....O", 'X'))
	for answer, line := range map[string]string{"2": "e8 a1 f8", "3": "e8 f8 e5 e9 e4", "4": "a3 a4 e8 f8 e5 e9 e4"} {
		if checkWitness(board, answer, []byte(`{"line":"`+line+`"}`)) == nil {
			t.Errorf("%s passes", line)
		}
	}
}
