package datasets

import (
	"fmt"
	"slices"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"
	"github.com/google/go-cmp/cmp/cmpopts"

	"github.com/boardmill/boardmill/pipeline"
	"github.com/boardmill/boardmill/solver"
	"github.com/boardmill/boardmill/solver/all"
)

type positionRow struct {
	Ply     int32   `parquet:"ply"`
	Cells   []int8  `parquet:"cells,list"`
	ToMove  string  `parquet:"to_move"`
	NextRow *int32  `parquet:"next_row"`
	NextCol *int32  `parquet:"next_col"`
	MoveMS  *int32  `parquet:"move_ms"`
	Player  *string `parquet:"player"`
	Outcome *int32  `parquet:"outcome"`
}

func TestPositionsFollowTheGame(t *testing.T) {
	cells := func(first ...int8) []int8 { return slices.Concat(first, make([]int8, 25-len(first))) }
	n := func(value int32) *int32 { return &value }
	for game, want := range map[string][]positionRow{
		// Black's second move is on a taken point, which loses and has no row.
		"Piskvorky 5x5, 11:11, 0\n2,1,40\n1,1,7.5\n1,1,9\nann\nbob\n-1\n": {
			{0, cells(), "black", n(1), n(2), n(40), new("ann"), n(-1)},
			{1, cells(0, -1), "white", n(1), n(1), n(7), new("bob"), n(1)},
		},
		// A game that ends on the board takes no outcome from a record that says otherwise, and a resigned one does.
		"(;GM[4]SZ[5]RU[freestyle]RE[W+]AB[aa][ba][ca][da];B[ea])": {{0, cells(1, 1, 1, 1), "black", n(1), n(5), nil, nil, nil}},
		"(;GM[4]SZ[5]RU[freestyle]RE[W+];B[ea])":                   {{0, cells(), "black", n(1), n(5), nil, nil, n(-1)}},
		"(;GM[4]SZ[5]AB[aa]AW[ba];B[];W[ca])": {
			{0, cells(1, -1), "black", nil, nil, nil, nil, nil},
			{1, cells(-1, 1), "white", n(1), n(3), nil, nil, nil},
		},
	} {
		job := Job{Folder: t.TempDir(), Splits: []Split{{"train", 1}}, Positions: true}
		job.Puzzles = all.Puzzles()
		job.Stdin = strings.NewReader(game)
		if _, err := Build(t.Context(), job); err != nil {
			t.Fatal(err)
		}
		if diff := cmp.Diff(want, readTable[positionRow](t, job.Folder, "gomoku-positions")); diff != "" {
			t.Errorf("%s\n%s", game, diff)
		}
	}
}

type placedPosition struct {
	Record int64   `parquet:"record"`
	ID     string  `parquet:"id"`
	Split  string  `parquet:"split"`
	Player *string `parquet:"player"`
	Event  *string `parquet:"input_event"`
}

// tournament returns a table of games that share their first moves, with 20 players and 4 events. Its last game mirrors the first.
func tournament() string {
	text := "event,black_player,white_player,board\n"
	for i := range 400 {
		text += fmt.Sprintf("e%d,p%d,p%d,h8 i9 a%d c%d e%d f1\n", i%4, i%20, i/20, 1+i%5, 1+i/5%10, 1+i/50)
	}
	return text + "e1,p1,p2,h8 g9 o1 m1 k1 j1\n"
}

func positionsOf(t *testing.T, text string, job Job) ([]placedPosition, Config) {
	t.Helper()
	job.Folder, job.Positions = t.TempDir(), true
	job.Puzzles, job.Puzzle, job.Stdin = all.Puzzles(), "gomoku", strings.NewReader(text)
	job.OnWarning = func(message string) {
		if !strings.Contains(message, "few groups") {
			t.Error(message)
		}
	}
	result, err := Build(t.Context(), job)
	if err != nil {
		t.Fatal(err)
	}
	return readTable[placedPosition](t, job.Folder, "gomoku-positions"), result.Configs[0]
}

func TestPositionsLeakNothing(t *testing.T) {
	for splitBy, heldOut := range map[string]func(placedPosition) string{
		"":       func(p placedPosition) string { return p.ID },
		"event":  func(p placedPosition) string { return *p.Event },
		"player": func(p placedPosition) string { return *p.Player },
	} {
		rows, config := positionsOf(t, tournament(), Job{SplitBy: splitBy})
		splits := map[string]string{}
		for _, p := range rows {
			for _, key := range []string{fmt.Sprint("game ", p.Record), p.ID, heldOut(p)} {
				if split, known := splits[key]; known && split != p.Split {
					t.Fatalf("split by %q: %s is in %s and in %s", splitBy, key, split, p.Split)
				}
				splits[key] = p.Split
			}
		}
		if slices.Contains(config.Rows, 0) || config.Duplicates != 1 || config.Withheld == 0 || int64(len(rows))+config.Withheld != 400*6 {
			t.Errorf("split by %q: %d rows, and %+v", splitBy, len(rows), config)
		}
		if config.Rows[0]%6 != 0 {
			t.Errorf("split by %q: a game in train has lost positions: %+v", splitBy, config)
		}
	}
}

// A task ends within a game once it has copied a block of kept values, and another takes the rest.
func TestLargeKeptValuesChangeNoPosition(t *testing.T) {
	const games = "event,board\nX,h8 i9 a1 c2 e3 f1 g7\ny,h8 i9 b1\nX,h8 j9 d4 d5\n"
	job := Job{Input: pipeline.Input{Keep: []string{"event"}}, Splits: []Split{{"train", 1}}}
	want, _ := positionsOf(t, games, job)
	large := strings.Repeat("x", blockBytes/3)
	for i := range want {
		want[i].Event = new(strings.ReplaceAll(*want[i].Event, "X", large))
	}
	got, _ := positionsOf(t, strings.ReplaceAll(games, "X", large), job)
	if len(got) != 14 || !cmp.Equal(got, want) {
		t.Errorf("the %d rows differ from the %d with small values", len(got), len(want))
	}
}

func TestGamesThatOnlyEndAlikeAreNotRepeated(t *testing.T) {
	rows, config := positionsOf(t, "h8 i9 a1 c2\na1 c2 h8 i9\na1 c2 h8 i9\n", Job{Splits: []Split{{"train", 1}}})
	if len(rows) != 8 || config.Duplicates != 1 {
		t.Errorf("%d rows, and %+v", len(rows), config)
	}
}

func TestNoGameOfAHeldOutPlayerIsInTrain(t *testing.T) {
	job := Job{Input: pipeline.Input{Puzzle: "gomoku"}, SplitBy: "player", Splits: []Split{{"train", 8}, {"test", 2}}}
	trained := map[int64]bool{}
	var tested [][2]int64
	for _, e := range built(t, tournament(), job) {
		if black, white := (e.Record-1)%20, (e.Record-1)/20; e.Split == "train" {
			trained[black], trained[white] = true, true
		} else {
			tested = append(tested, [2]int64{black, white})
		}
	}
	if len(trained) == 0 || len(tested) == 0 || slices.ContainsFunc(tested, func(game [2]int64) bool { return trained[game[0]] && trained[game[1]] }) {
		t.Errorf("train has the players %v, and test the games %v", trained, tested)
	}
}

func TestTacticsFollowTheGame(t *testing.T) {
	type row struct {
		WinIn     *int32  `parquet:"win_in"`
		WinLine   *string `parquet:"win_line"`
		Missed    bool    `parquet:"missed"`
		MustBlock bool    `parquet:"must_block"`
		Forbidden []int32 `parquet:"forbidden,list"`
	}
	job := Job{Folder: t.TempDir(), Splits: []Split{{"train", 1}}, Positions: true}
	job.Puzzles, job.Options = all.Puzzles(), solver.Options{"tactics": solver.On}
	// The centre is black's double three. White has a three at the top, makes a four of it that one move stops, and so loses the win.
	job.Stdin = strings.NewReader("(;GM[4]SZ[19]RU[renju]AB[hj][ij][jh][ji]AW[ca][da][ea];W[ga];B[fa];W[ss])")
	if _, err := Build(t.Context(), job); err != nil {
		t.Fatal(err)
	}
	want := []row{{WinIn: new(int32(2)), WinLine: new("b19 a19 f19"), Missed: true}, {MustBlock: true, Forbidden: []int32{9*19 + 9}}, {}}
	if diff := cmp.Diff(want, readTable[row](t, job.Folder, "gomoku-positions"), cmpopts.EquateEmpty()); diff != "" {
		t.Error(diff)
	}
}
