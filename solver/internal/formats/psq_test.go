package formats_test

import (
	"slices"
	"strings"
	"testing"

	"github.com/boardmill/boardmill/solver"
)

const (
	psqHeader = "Piskvorky 15x15, 11:11, 0\n"
	psqStart  = psqHeader + "8,8,0\n9,7,120\n"
	psqWon    = psqHeader + "1,1,0\n1,2,0\n2,1,5\n2,2,5\n3,1,5\n3,2,5\n4,1,5\n4,2,5\n5,1,5\n"
	psqEnd    = "ONE.zip\nTWO.zip\n-1\n"
	named     = "black_player=ONE.zip white_player=TWO.zip moves=2 " + opening
)

var psqCases = map[string][]string{
	psqStart + psqEnd:                     {"size=15 rule=freestyle " + named},
	psqStart + psqEnd + "2,Renju\n":       {"rule=renju " + named},
	psqStart + psqEnd + "1,Standard1":     {"rule=standard " + named},
	psqStart + psqEnd + "1,Final\n":       {"rule=freestyle " + named},
	psqStart + "0\n":                      {nameless},
	psqStart + "-1":                       {nameless},
	psqStart:                              {nameless},
	psqStart + "ONE.zip\nTWO.zip":         {named},
	psqStart + "ONE.zip\n\n0\n":           {"black_player=ONE.zip white_player= moves=2"},
	psqStart + "1\n2\n-1\n":               {"black_player=1 white_player=2"},
	"PISKVORKY 15X15\n8, 8\n9, 7\n":       {nameless},
	"Piskvorky 20x20, 7:7, 1\n8,8,0\n0\n": {"size=20 rule=freestyle black_player= white_player= moves=1 move_list=h13"},
	strings.TrimSpace(psqWon):             {blackFive},
	psqStart + "16,3,0\n0\n":              {"move_list=h8 i9 p13 winner=white ending=illegal_move"},
	psqStart + "-1,-1,0\n0\n":             {"move_list=h8 i9 off winner=white ending=illegal_move"},

	psqStart + psqEnd + psqStart + "0\n" + psqStart: {named, nameless, nameless},
	psqStart + "ONE.zip\nTWO.zip\n-1" + psqStart:    {named, nameless},
	psqStart + psqEnd + "1,Caro\uFEFF" + psqStart:   {"rule=caro " + named, nameless},
	"Round 1\n" + psqStart + "Round 2\n" + psqStart: {"title", nameless, "title", nameless},
	psqStart + psqEnd + "Round 2\n" + psqStart:      {named, "title", nameless},

	psqStart + "7,":             {cutOff},
	psqStart + "7,1":            {cutOff},
	psqStart + "7,1,2":          {cutOff},
	psqStart + "7":              {cutOff},
	"Piskvorky 15x1":            {cutOff},
	psqStart + psqEnd + "Piskv": {named, cutOff},
	psqStart + "7," + psqStart:  {cutOff, nameless},
	psqHeader + "8,8,67\n32,711\n7,7,912\n" + psqEnd:           {badCell},
	psqHeader + "88,67\n3,2,711\n" + psqEnd:                    {badCell},
	psqHeader + "88,67\n" + psqEnd:                             {badCell},
	psqStart + "1,10\n" + psqEnd:                               {badCell},
	"Piskvorky 15x15, 11:11, 08,8,0\n9,7,120\n" + psqEnd:       {"damaged bad_size"},
	"Pis?vorky 15x15, 11:11, 0\n8,8,0\n" + psqEnd + psqStart:   {"damaged bad_size", nameless},
	psqStart + "?iskvorky 15x15, 11:11, 0\n8,8,0\n" + psqStart: {nameless, "damaged bad_size", nameless},
	strings.Repeat(psqStart+psqEnd, 3) + psqStart:              {named, named, named, nameless},
	psqStart + "7,1\n":                                         {badCell},
	psqStart + "7,x,0\n1,1,0\n" + psqEnd + psqStart:            {badCell, nameless},
	psqStart + "what\n1,1,0\n" + psqEnd + psqStart:             {badCell, nameless},
	psqStart + "0\n1,1,0\n" + psqEnd + psqStart:                {badCell, nameless},
	psqStart + "what\n" + psqEnd + psqStart:                    {badCell, nameless},
	psqStart + psqEnd + "8,8,0\n" + psqEnd + psqStart:          {named, "damaged bad_size", nameless},
	"Piskvorky 15x20, 0:0, 0\n8,8,0\n0\n" + psqStart:           {"damaged bad_size", nameless},
	"Piskvorky 100x100, 0:0, 0\n88,88,0\n0\n" + psqStart:       {"damaged too_large", nameless},

	psqStart + "Jos\xe9\n五子\n0\n":         {"black_player=Jos%E9 white_player=五子"},
	psqHeader + "8,8\n9,7,120\n" + psqEnd: {badCell},
	psqStart + psqEnd + "1,Caroline\n":    {"rule=freestyle"},
}

func TestPSQ(t *testing.T) {
	expectAll(t, psqCases)
	expect(t, "games", strings.ReplaceAll(psqStart+psqEnd+psqStart, "\n", " \n\n"), named, nameless)
}

func TestThePathGivesAPSQsRuleAndResult(t *testing.T) {
	const noResult = "recorded_winner= agrees="
	game := psqWon + psqEnd
	for name, want := range map[string]string{
		"/Caro/x.zip/RENJU_2/round1/a.psq": "rule=renju",
		`C:\games\Standard1\a.psq`:         "rule=standard",
		"/renju/fastgame3/a.psq":           "rule=freestyle",
		"/home/caroline/renju.psq":         "rule=freestyle",
		"/renju-games/a.psq":               "rule=freestyle",
		"/0_0_10_1.psq":                    "recorded_winner=black agrees=true",
		"/a/11_0_10_2.PSQ.gz":              "recorded_winner=white agrees=false",
		"/0_0_10_0.psq":                    "recorded_winner=draw agrees=false",
		"/1x0-16(2).psq":                   noResult,
		"/game_1.psq":                      noResult,
		"/2024_11_17_2.psq":                noResult,
		"/24_05_17_2.psq":                  noResult,
	} {
		expect(t, name, game, want)
	}
	expect(t, "/caro/a.psq", game+"1,Renju\n", "rule=renju")
	expect(t, "/caro/a.sgf", sgfGame, "rule=freestyle")
	expect(t, "/caro/a.txt", won, "rule=freestyle")
	expect(t, "/0_0_1_1.psq", "\n"+game+game, "recorded_winner=black", noResult)
	expect(t, "/0_0_1_1.psq", psqStart, cutOff)
}

func TestPositionsHaveTheMovesTimes(t *testing.T) {
	b, err := puzzle.Parse([]byte(psqStart+"1,1,123456789\n2, 2, 7.5\n3,3,-4\n4,4,99999999999\n"+psqEnd), nil)
	if err != nil {
		t.Fatal(err)
	}
	var got []int32
	for p := range puzzle.Positions(b) {
		got = append(got, p.Milliseconds)
	}
	if want := []int32{0, 120, 123456789, 7, solver.NullInt32, solver.NullInt32}; !slices.Equal(got, want) {
		t.Errorf("got %v; want %v", got, want)
	}
}
