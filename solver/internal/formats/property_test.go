package formats_test

import (
	"fmt"
	"regexp"
	"slices"
	"strings"
	"testing"

	"github.com/boardmill/boardmill/internal/puzzletest"
	"github.com/boardmill/boardmill/solver"
)

var sgfMove = regexp.MustCompile(`;([BW])\[(..)?\]`)

// forms writes a generated game in each way, with its final line end.
var forms = map[string]func(sgf string) string{
	"sgf":  func(sgf string) string { return sgf + "\n" },
	"tree": asTree,
	"psq":  asPSQ,
	"list": func(sgf string) string { return strings.Join(pointNames(sgf), " ") + "\n" },
	// One turn a line, and three.
	"turns":        func(sgf string) string { return asTurns(sgf, 1) },
	"wrapped":      func(sgf string) string { return asTurns(sgf, 3) },
	"result first": func(sgf string) string { return "unknown " + strings.Join(pointNames(sgf), " ") + "\n" },
	"playok":       func(sgf string) string { return playOK(asTurns(sgf, 3) + "1-0") },
	"rif": func(sgf string) string {
		return strings.Replace(rifGame, "h8 i9", strings.Join(pointNames(sgf), " "), 1)
	},
}

func asPSQ(sgf string) string {
	text := "Piskvorky 15x15, 11:11, 0\r\n"
	for i, move := range sgfMove.FindAllStringSubmatch(sgf, -1) {
		text += fmt.Sprintf("%d,%d,%d\r\n", move[2][0]-'a'+1, move[2][1]-'a'+1, i*i*37%20_000)
	}
	return text + "ONE.zip\r\nTWO.zip\r\n-1\r\n1,Freestyle15\r\n"
}

// asTree writes SGF as editors do: on several lines, with players, a comment and variations.
func asTree(sgf string) string {
	moves := sgfMove.FindAllString(sgf, -1)
	root := sgf[:strings.Index(sgf, moves[0])]
	return root + "PB[Ann]PW[Bo]\n" + moves[0] + "C[a good start]" + strings.Join(moves[1:4], "") + "\n" +
		"(" + strings.Join(moves[4:], "") + ")\n(;B[aa];W[bb])\n(;B[cc];W[dd]))\n"
}

func pointNames(sgf string) (names []string) {
	for _, move := range sgfMove.FindAllStringSubmatch(sgf, -1) {
		names = append(names, fmt.Sprintf("%c%d", move[2][0], 15-(move[2][1]-'a')))
	}
	return names
}

func asTurns(sgf string, turnsPerLine int) (text string) {
	var turns []string
	for turn := range slices.Chunk(pointNames(sgf), 2) {
		turns = append(turns, fmt.Sprintf("%d. %s", len(turns)+1, strings.Join(turn, " ")))
	}
	for line := range slices.Chunk(turns, turnsPerLine) {
		text += strings.Join(line, " ") + "\n"
	}
	return text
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

// joined returns games as one file.
func joined(form string, games ...string) string {
	if form == "rif" {
		return rifStart + strings.Join(games, "") + rifEnd
	}
	return strings.Join(games, "")
}

// readerOf returns the reader of the one dialect that fits a text.
func readerOf(t testing.TB, text string, options solver.Options) solver.Reader {
	t.Helper()
	fit := fitting(t, sourceOf("", text, options), false)
	if len(fit) != 1 || fit[0].Refusal != nil {
		t.Fatalf("%.1000q has the dialects %+v", text, fit)
	}
	return fit[0].NewReader()
}

// recordsOf returns the moves of each game in a text, and "damaged" for each that is. It leaves out other items.
func recordsOf(t *testing.T, text string) (records []string) {
	t.Helper()
	for _, item := range puzzletest.Items(t, readerOf(t, text, solver.Options{"letters": "all"}), []byte(text), 64) {
		switch item.Kind {
		case solver.Whole:
			records = append(records, strings.Join(sgfMove.FindAllString(string(puzzle.Format.Append(nil, item.Board)), -1), ""))
		case solver.Damaged:
			records = append(records, "damaged")
		}
	}
	return records
}

func TestFormsGiveTheSameGame(t *testing.T) {
	var want []string
	for _, sgf := range written(t, "sgf", "freestyle", 100) {
		want = append(want, strings.Join(sgfMove.FindAllString(sgf, -1), ""))
	}
	for form := range forms {
		if got := recordsOf(t, joined(form, written(t, form, "freestyle", 100)...)); !slices.Equal(got, want) {
			t.Errorf("%s: %d games differ from the %d that were written", form, len(got), len(want))
		}
	}
}

// damage spoils one byte of a game in a way that no format takes for other moves. A digit is not
// dropped, since h8 for h18 is a sound move, and nor is a line end, which joins two games.
func damage(r *solver.Rand, game string) string {
	for {
		at := r.Below(len(game))
		switch c := game[at]; {
		case c == '\r' || c == '\n':
		case r.Below(3) == 0:
			return game[:at] + "?" + game[at:]
		case r.Below(2) == 0 && strings.IndexByte(`[]()<>",.`, c) >= 0:
			return game[:at] + game[at+1:]
		default:
			return game[:at] + "?" + game[at+1:]
		}
	}
}

// The damaged game is one reject, or else has the moves that were written. The others keep their places.
func TestDamageInventsNoGameAndCostsNoNeighbour(t *testing.T) {
	const count = 5
	rounds := 600
	if testing.Short() {
		rounds = 100
	}
	for form := range forms {
		all := written(t, form, "freestyle", 40)
		truth := recordsOf(t, joined(form, all...))
		failures := 0
		for round := 0; round < rounds && failures < 3; round++ {
			var r solver.Rand
			r.Seed(19, int64(round))
			first, victim := r.Below(len(all)-count), r.Below(count)
			games, want := slices.Clone(all[first:first+count]), slices.Clone(truth[first:first+count])
			games[victim] = damage(&r, games[victim])
			got := recordsOf(t, joined(form, games...))
			if len(got) > victim && got[victim] == "damaged" {
				want[victim] = "damaged"
			}
			if !slices.Equal(got, want) {
				failures++
				t.Errorf("%s: game %d as %q gives %.20q", form, victim+1, games[victim], got)
			}
		}
	}
}

// A move list that is cut between two moves cannot be told from a shorter game. Every other format has an end.
func TestACutOffRecordIsNoGame(t *testing.T) {
	for _, form := range []string{"sgf", "tree", "psq", "playok", "rif"} {
		games := written(t, form, "freestyle", 3)
		whole := joined(form, games[0], games[0], games[1])
		want := recordsOf(t, whole)
		start := strings.LastIndex(whole, games[1])
		for end := start + 1; end < start+len(games[1]); end++ {
			if form == "psq" && strings.ContainsAny(whole[end-1:end], "\r\n") {
				continue // not every program writes the players
			}
			for i, got := range recordsOf(t, whole[:end]) {
				if got != want[i] && (got != "damaged" || i < 2) {
					t.Fatalf("%s: cut to %q, game %d is %s", form, whole[start:end], i+1, got)
				}
			}
		}
	}
}

func TestGuessFindsTheNextGame(t *testing.T) {
	for form := range forms {
		games := written(t, form, "freestyle", 4)
		_, rest, _ := strings.Cut(games[0], "\n")
		if got := readerOf(t, joined(form, games...), nil).Guess([]byte(rest + games[1] + games[2])); got != len(rest) {
			t.Errorf("%s: the guess is %d; want %d", form, got, len(rest))
		}
	}
}

// solveAll reads and solves clean text, and returns the number of games.
func solveAll(reader solver.Reader, s solver.Solver, rows *solver.Batch, text []byte) int {
	rows.Reset()
	for at := 0; at < len(text); {
		item := reader.Next(text[at:], int64(at), true)
		if item.Kind == solver.Whole {
			s.Solve(item.Board, rows)
		}
		at += item.Size
	}
	return rows.Len()
}

func TestCleanGamesAllocateNothing(t *testing.T) {
	for form := range forms {
		text := joined(form, written(t, form, "freestyle", 50)...)
		reader, s, rows, data := readerOf(t, text, nil), puzzle.Variants[0].New(), solver.NewBatch(puzzle.Columns), []byte(text)
		if n := testing.AllocsPerRun(3, func() { solveAll(reader, s, rows, data) }); n != 0 {
			t.Errorf("%s: %v allocations", form, n)
		}
	}
}

func BenchmarkReadAndReplay(b *testing.B) {
	for _, form := range []string{"list", "psq", "sgf", "playok", "rif"} {
		for _, rule := range []string{"freestyle", "renju"} {
			b.Run("form="+form+"/rule="+rule, func(b *testing.B) {
				text := joined(form, written(b, form, rule, 2000)...)
				reader, data := readerOf(b, text, solver.Options{"rule": rule}), []byte(text)
				s, rows, games := puzzle.Variants[0].New(), solver.NewBatch(puzzle.Columns), 0
				b.SetBytes(int64(len(text)))
				for b.Loop() {
					games += solveAll(reader, s, rows, data)
				}
				b.ReportMetric(float64(b.Elapsed().Nanoseconds())/float64(games), "ns/game")
			})
		}
	}
}

// FuzzReader holds every dialect to the reader's contract on any text, and every game to its own text.
func FuzzReader(f *testing.F) {
	for _, cases := range []map[string][]string{psqCases, sgfCases, listCases, pgnCases, rifCases} {
		for text := range cases {
			f.Add(text)
		}
	}
	f.Add(`[{"x":7,"y":7},[8,8],"1,2"]`)
	f.Fuzz(func(t *testing.T, text string) {
		src := sourceOf("", text, nil)
		puzzle.Format.(solver.Lister).Hints(src)
		parseRow(solver.Options{"moves": "xy1"}, text, nil)
		for _, item := range read(t, src, text) {
			if item.Kind != solver.Whole {
				continue
			}
			own := puzzle.Format.Append(nil, item.Board)
			if b, err := puzzle.Parse(own, nil); err != nil || string(puzzle.Format.Append(nil, b)) != string(own) {
				t.Errorf("%q does not read back: %v", own, err)
			}
		}
	})
}
