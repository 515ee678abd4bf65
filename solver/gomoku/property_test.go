package gomoku_test

import (
	"bytes"
	"fmt"
	"slices"
	"strings"
	"testing"
	"unicode/utf8"

	"github.com/boardmill/boardmill/internal/lines"
	"github.com/boardmill/boardmill/internal/puzzletest"
	"github.com/boardmill/boardmill/solver"
)

// forms writes a generated game in each way, with its final line end.
var forms = map[string]func(sgf string) string{
	"sgf": func(sgf string) string { return sgf + "\n" },
	"psq": func(sgf string) string {
		text := "Piskvorky 15x15, 11:11, 0\r\n"
		for i, move := range sgfMove.FindAllStringSubmatch(sgf, -1) {
			text += fmt.Sprintf("%d,%d,%d\r\n", move[2][0]-'a'+1, move[2][1]-'a'+1, i*i*37%20_000)
		}
		return text + "ONE.zip\r\nTWO.zip\r\n-1\r\n1,Freestyle15\r\n"
	},
	"list": func(sgf string) string {
		var names []string
		for _, move := range sgfMove.FindAllStringSubmatch(sgf, -1) {
			names = append(names, fmt.Sprintf("%c%d", move[2][0], 15-(move[2][1]-'a')))
		}
		return strings.Join(names, " ") + "\n"
	},
}

// written returns up to n generated games of a kind in one form. It leaves out those with a pass.
func written(t testing.TB, form, kindName string, n int) (games []string) {
	kind, err := puzzle.Kind(kindName)
	if err != nil {
		t.Fatal(err)
	}
	for _, b := range puzzletest.Generate(kind, 5, 0, n) {
		if sgf := string(puzzle.Format.Append(nil, b)); !strings.Contains(sgf, "[]") {
			games = append(games, forms[form](sgf))
		}
	}
	return games
}

func TestFormsGiveTheSameGame(t *testing.T) {
	var want []solver.Board
	for form := range forms {
		items := puzzletest.Items(t, puzzle, "games", []byte(strings.Join(written(t, form, "freestyle", 100), "")), 64)
		for i, item := range items {
			if len(want) == i {
				want = append(want, item.Board)
			}
			if item.Kind != solver.Whole || !bytes.Equal(puzzle.Format.Append(nil, item.Board), puzzle.Format.Append(nil, want[i])) {
				t.Fatalf("%s: game %d is %s", form, i+1, describe(t, item.Item))
			}
		}
		if len(items) != len(want) || len(items) < 80 {
			t.Fatalf("%s: %d games of %d", form, len(items), len(want))
		}
	}
}

func TestADamagedGameCostsNoNeighbour(t *testing.T) {
	for form := range forms {
		games := written(t, form, "freestyle", 40)
		for i := range 4000 {
			var r solver.Rand
			r.Seed(9, int64(i))
			three := slices.Clone(games[r.Below(len(games)-2):][:3])
			body := strings.TrimRight(three[1], "\r\n")
			at, junk := r.Below(len(body)), string(`?x7 ,;()[]\-`[r.Below(12)])
			three[1] = []string{body[:at] + junk + body[at+1:], body[:at] + junk + body[at:], body[:at] + body[at+1:], body[:at]}[i%4] + "\n"
			text := strings.Join(three, "")

			var records []string
			for _, item := range puzzletest.Items(t, puzzle, "games", []byte(text), 100) {
				if item.Kind == solver.Whole || item.Kind == solver.Damaged {
					records = append(records, describe(t, item.Item))
				}
			}
			alone := func(game string) string {
				return describe(t, puzzletest.Items(t, puzzle, "games", []byte(game), len(game))[0].Item)
			}
			// Too little may be left of a game to call it one.
			counted := len(records) == 3 || len(records) == 2 && len(three[1]) < 12
			if !counted || records[0] != alone(three[0]) || records[len(records)-1] != alone(three[2]) {
				t.Fatalf("with %q in the middle the games are\n%s", three[1], strings.Join(records, "\n"))
			}
		}
	}
}

func TestGuessFindsTheNextGame(t *testing.T) {
	for form := range forms {
		games := written(t, form, "freestyle", 4)
		_, rest, _ := strings.Cut(games[0], "\n")
		if got := puzzle.Format.NewReader(solver.Source{}).Guess([]byte(rest + games[1] + games[2])); got != len(rest) {
			t.Errorf("%s: the guess is %d; want %d", form, got, len(rest))
		}
	}
}

// solveAll reads and solves clean text, and returns the number of games.
func solveAll(reader solver.Reader, s solver.Solver, rows *solver.Batch, text []byte) int {
	rows.Reset()
	for at := 0; at < len(text); {
		item := reader.Next(text[at:], int64(at), true)
		s.Solve(item.Board, rows)
		at += item.Size
	}
	return rows.Len()
}

func TestCleanGamesAllocateNothing(t *testing.T) {
	for form := range forms {
		text := []byte(strings.Join(written(t, form, "renju", 50), ""))
		reader, s, rows := puzzle.Format.NewReader(solver.Source{Name: "renju/games", Head: text}), puzzle.Variants[0].New(), solver.NewBatch(puzzle.Columns)
		if n := testing.AllocsPerRun(3, func() { solveAll(reader, s, rows, text) }); n != 0 {
			t.Errorf("%s: %v allocations", form, n)
		}
	}
}

func BenchmarkReadAndReplay(b *testing.B) {
	for _, form := range []string{"list", "psq", "sgf"} {
		for _, rule := range []string{"freestyle", "renju"} {
			b.Run("form="+form+"/rule="+rule, func(b *testing.B) {
				text := []byte(strings.Join(written(b, form, rule, 2000), ""))
				reader := puzzle.Format.NewReader(solver.Source{Head: text[:1<<14], Options: solver.Options{"rule": rule}})
				s, rows, games := puzzle.Variants[0].New(), solver.NewBatch(puzzle.Columns), 0
				b.SetBytes(int64(len(text)))
				for b.Loop() {
					games += solveAll(reader, s, rows, text)
				}
				b.ReportMetric(float64(b.Elapsed().Nanoseconds())/float64(games), "ns/game")
			})
		}
	}
}

// fuzz holds the reader to its contract on any text, and every game to reading back as itself.
func fuzz(f *testing.F, name string, seeds map[string][]string) {
	for text := range seeds {
		f.Add(text)
	}
	f.Fuzz(func(t *testing.T, text string) {
		reader := puzzle.Format.NewReader(solver.Source{Name: name})
		if guess := reader.Guess([]byte(text)); guess < 0 || guess > len(text) {
			t.Fatalf("the guess is %d", guess)
		}
		if b, fault := reader.Parse([]byte(text)); fault == nil {
			checkReadsBack(t, b)
		}
		for _, item := range read(t, name, text) {
			if want := 1 + int64(lines.Count([]byte(text[:item.Offset]))); item.Line != want {
				t.Fatalf("the item at %d has the line %d; want %d", item.Offset, item.Line, want)
			}
			if !utf8.ValidString(fmt.Sprint(item.Fault, describe(t, item.Item))) {
				t.Fatalf("the item at %d gives text that is not UTF-8", item.Offset)
			}
			if item.Kind == solver.Whole {
				checkReadsBack(t, item.Board)
			}
		}
	})
}

func checkReadsBack(t *testing.T, b solver.Board) {
	text := puzzle.Format.Append(nil, b)
	again, err := puzzle.Parse(text, nil)
	if err != nil {
		t.Fatalf("%s: %v", text, err)
	}
	verdict := func(b solver.Board) string {
		row := puzzletest.Agreed(t, puzzle, b)
		return row[strings.LastIndex(row, " moves="):strings.LastIndex(row, " recorded_winner=")]
	}
	if got := puzzle.Format.Append(nil, again); !bytes.Equal(got, text) || verdict(again) != verdict(b) {
		t.Fatalf("%s, with%s,\nreads back as\n%s, with%s", text, verdict(b), got, verdict(again))
	}
}

func FuzzPSQ(f *testing.F)      { fuzz(f, "renju/0_1_2_1.psq", psqCases) }
func FuzzSGF(f *testing.F)      { fuzz(f, "games.sgf", sgfCases) }
func FuzzMoveList(f *testing.F) { fuzz(f, "games.txt", listCases) }

// BenchmarkOtherText is what gomoku adds to telling the puzzle of a small file.
func BenchmarkOtherText(b *testing.B) {
	for name, text := range map[string]string{
		"omok":      strings.Repeat("0 0 0 1 0 2 0 0 0 0 1 0 0 2 0 0 0 0 0\n", 19),
		"coin":      "20 20\n" + strings.Repeat("12H4567H91234H678912\n", 20),
		"tictactoe": strings.Repeat("XO.XO.X..\n", 20),
	} {
		b.Run("puzzle="+name, func(b *testing.B) {
			head := []byte(text)
			for b.Loop() {
				reader := puzzle.Format.NewReader(solver.Source{Name: "boards/one.txt", Head: head})
				for at := 0; at < len(head); {
					at += reader.Next(head[at:], int64(at), true).Size
				}
			}
		})
	}
}
