package all_test

import (
	"bytes"
	"regexp"
	"slices"
	"strconv"
	"strings"
	"testing"

	"github.com/boardmill/boardmill/internal/puzzletest"
	"github.com/boardmill/boardmill/solver"
	"github.com/boardmill/boardmill/solver/all"
)

func solved(t *testing.T, p *solver.Puzzle, b solver.Board) *solver.Batch {
	t.Helper()
	rows, err := p.Solve(b, "")
	if err != nil {
		t.Fatal(err)
	}
	return rows
}

func TestWitnessesHoldAndTamperedOnesDoNot(t *testing.T) {
	number := regexp.MustCompile(`-?\d+`)
	eachKind(t, func(t *testing.T, p *solver.Puzzle, boards []solver.Board) {
		if p.Witness == nil {
			t.Skip("the puzzle has no witnesses")
		}
		for _, b := range boards {
			rows := solved(t, p, b)
			text, answer, witness := string(p.Format.Append(nil, b)), string(p.Answer(nil, rows, 0)), p.Witness.Append(nil, b, rows, 0)
			if err := p.Witness.Check(text, answer, witness); err != nil {
				t.Fatalf("%.2000s\n%s%.500s: %v", text, answer, witness, err)
			}
			if len(witness) == 0 {
				continue
			}
			tampered := [][]byte{witness[:len(witness)-1], slices.Concat(witness, witness), []byte(`{"other":1}`)}
			if at := number.FindIndex(witness); at != nil {
				tampered = append(tampered, []byte("{}"), slices.Concat(witness[:at[0]], []byte("0"), witness[at[1]:]))
			}
			for _, wrong := range tampered {
				if p.Witness.Check(text, answer, wrong) == nil {
					t.Fatalf("%.2000s\n%.500s passes in place of %.500s", text, wrong, witness)
				}
			}
			if p.Witness.Check(text, "1"+answer, witness) == nil {
				t.Fatalf("%.2000s\n%.500s supports the answer 1%s", text, witness, answer)
			}
		}
	})
}

func TestGeneratedBoardsKeepTheJudgesPromises(t *testing.T) {
	for _, p := range all.Puzzles() {
		for _, kind := range p.Kinds {
			for i, b := range puzzletest.Generate(&kind, 3, 0, 30) {
				if p.Judge.Promises != nil && !p.Judge.Promises(b) {
					t.Errorf("%s: board %d of the kind %s breaks a promise", p.Name, i, kind.Name)
				}
			}
		}
	}
}

func TestShrinkingGivesBoardsAndComesToAnEnd(t *testing.T) {
	for _, p := range all.Puzzles() {
		if p.Shrink == nil {
			continue
		}
		for i, b := range puzzletest.Generate(&p.Kinds[0], 5, 0, 5) {
			seen := map[string]bool{}
			for steps := []solver.Board{b}; len(steps) > 0; steps = slices.Collect(p.Shrink(b)) {
				b = steps[(i+len(seen))*7%len(steps)]
				text := p.Format.Append(nil, b)
				if parsed, err := p.Parse(text, nil); err != nil || !bytes.Equal(p.Format.Append(nil, parsed), text) {
					t.Fatalf("%s: %s does not read back: %v", p.Name, text, err)
				}
				if seen[string(text)] {
					t.Fatalf("%s: shrinking leads back to\n%s", p.Name, text)
				}
				seen[string(text)] = true
				solved(t, p, b)
			}
		}
	}
}

func TestPicturesStayOnTheBoard(t *testing.T) {
	eachKind(t, func(t *testing.T, p *solver.Puzzle, boards []solver.Board) {
		if p.Draw == nil {
			t.Skip("the puzzle has no pictures")
		}
		for _, b := range boards {
			picture := p.Draw(b, solved(t, p, b), 0)
			for _, at := range append(picture.Marks, solver.Point{}, solver.Point{Row: picture.Rows - 1, Col: picture.Cols - 1}) {
				if min(at.Row, at.Col) < 0 || at.Row >= picture.Rows || at.Col >= picture.Cols || picture.Figure(at).Symbol == 0 {
					t.Fatalf("%.2000s\nhas no figure at %v", p.Format.Append(nil, b), at)
				}
			}
			if picture.Caption == "" {
				t.Fatalf("%.2000s\nhas no caption", p.Format.Append(nil, b))
			}
		}
	})
}

func TestOutcomeNamesAColumn(t *testing.T) {
	for _, p := range all.Puzzles() {
		if got := p.Columns[p.OutcomeColumn()].Name; p.Outcome != "" && got != p.Outcome {
			t.Errorf("%s has no column %s", p.Name, p.Outcome)
		}
	}
}

func parsed(t *testing.T, puzzle, text string) (*solver.Puzzle, solver.Board) {
	t.Helper()
	p, err := all.Puzzles().Find(puzzle)
	if err != nil {
		t.Fatal(err)
	}
	b, err := p.Parse([]byte(strings.ReplaceAll(text, "/", "\n")), nil)
	if err != nil {
		t.Fatal(err)
	}
	return p, b
}

// Ids of published data sets depend on these forms.
func TestCanonicalForms(t *testing.T) {
	for want, boards := range map[string][]string{
		"3x3:.......OX":                          {"tictactoe", "XO.......", ".OX......", "X..O.....", "...O..X..", "..X..O...", ".....O..X", "......XO.", ".......OX"},
		"3x3:.....O.X.":                          {"tictactoe", ".X.O.....", ".O.X....."},
		"3x3:000000011":                          {"bishop", "3/0 0 1/0 0 1/0 0 0", "3/1 1 0/0 0 0/0 0 0"},
		"2x3:12H456":                             {"coin", "2 3/12H/456", "3 2/14/25/H6"},
		"2x2:1234":                               {"coin", "2 2/12/34", "2 2/13/24"},
		"2x2:2143":                               {"coin", "2 2/21/43"},
		"standard 5x5:0000000000000000000000021": {"gomoku", "(;GM[4]SZ[5]RU[standard];B[aa];W[ab])", "(;GM[4]SZ[5]RU[standard];W[da];B[ea])"},
		"5x5:0000000000000000000000021":          {"omok", "1 0 0 0 0/2 0 0 0 0/0 0 0 0 0/0 0 0 0 0/0 0 0 0 0"},
	} {
		for _, text := range boards[1:] {
			if p, b := parsed(t, boards[0], text); string(p.Canonical(nil, b)) != want {
				t.Errorf("%s has the form %s, want %s", text, p.Canonical(nil, b), want)
			}
		}
	}
}

// The counts are published: 958 final positions, and 138 up to symmetry.
func TestEveryFinalTicTacToeBoardHasAGame(t *testing.T) {
	p, b := parsed(t, "tictactoe", ".........")
	games, forms := 0, map[string]bool{}
	for n := range 19683 {
		for i, digit := range strconv.FormatInt(int64(19683+n), 3)[1:] {
			b.Cells[i] = ".XO"[digit-'0']
		}
		if witness := p.Witness.Append(nil, b, solved(t, p, b), 0); p.Witness.Check(string(b.Cells), "valid", witness) == nil {
			games++
			forms[string(p.Canonical(nil, b))] = true
		}
	}
	if games != 958 || len(forms) != 138 {
		t.Errorf("%d games in %d forms, want 958 in 138", games, len(forms))
	}
}
