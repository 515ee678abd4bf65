package formats_test

import (
	"fmt"
	"maps"
	"slices"
	"strings"
	"testing"

	"github.com/boardmill/boardmill/internal/puzzletest"
	"github.com/boardmill/boardmill/solver"
	"github.com/boardmill/boardmill/solver/gomoku"
	"github.com/boardmill/boardmill/solver/internal/formats"
)

var puzzle = gomoku.Puzzle()

const (
	blackFive  = "winner=black ending=five"
	unfinished = "winner=none ending=unfinished"
	opening    = "move_list=h8 i9 winner=none"
	nameless   = "black_player= white_player= moves=2 " + opening
	cutOff     = "damaged short_board"
	badCell    = "damaged bad_cell"
	tooLarge   = "damaged too_large"
	asked      = "damaged needs_option"
	strayLine  = "stray stray_line"

	won       = "h8 a1 i8 a3 j8 a5 k8 a7 l8"
	overline  = "e5 a15 f5 a13 g5 a11 i5 a9 j5 a7 h5"
	wonOn19   = "o5 h15 p5 h13 q5 h11 r5 h9 s5"
	wonNoI    = "f8 a1 g8 a3 h8 a5 j8 a7 k8"
	headBytes = 16 << 10
)

func sourceOf(name, text string, options solver.Options) solver.Source {
	return solver.Source{Name: name, Head: []byte(text[:min(len(text), headBytes)]), Whole: len(text) <= headBytes, Options: options}
}

// fitting returns the dialects that the pipeline would take. Unless the puzzle is named, that takes evidence.
func fitting(t testing.TB, src solver.Source, named bool) (fit []solver.Dialect) {
	for _, d := range solver.Dialects(puzzle.Format, src) {
		var whole, records, titles int
		var evidence [solver.Weak + 1]bool
		for _, item := range puzzletest.Items(t, d.NewReader(), src.Head, len(src.Head)) {
			switch item.Kind {
			case solver.Title:
				titles++
				continue
			case solver.Whole:
				whole++
				evidence[item.Evidence] = true
			}
			records++
		}
		isEvident := named || evidence[solver.Strong] || evidence[solver.Slight] && titles <= records
		if d.Declared || whole > 0 && 2*whole >= records && isEvident {
			fit = append(fit, d)
		}
	}
	return fit
}

// describe returns an item as its kind with its fault's code, or a game as its row.
func describe(t testing.TB, item solver.Item) string {
	switch item.Kind {
	case solver.Whole:
		return puzzletest.Agreed(t, puzzle, item.Board)
	case solver.Damaged:
		return "damaged " + item.Fault.Code
	case solver.Stray:
		return "stray " + item.Fault.Code
	default:
		return "title"
	}
}

// read returns the items of a text in the dialect that fits, or else in the first that is listed.
// They must be the same however the text is cut.
func read(t testing.TB, src solver.Source, text string) []puzzletest.Item {
	t.Helper()
	dialects := append(fitting(t, src, true), solver.Dialects(puzzle.Format, src)...)
	if len(dialects) == 0 {
		return nil
	}
	summary := func(items []puzzletest.Item) (all string) {
		for _, item := range items {
			all += fmt.Sprintln(item.Offset, item.Line, item.Fault, item.Evidence, describe(t, item.Item))
		}
		return all
	}
	items := puzzletest.Items(t, dialects[0].NewReader(), []byte(text), len(text))
	for _, step := range []int{1, 3, 7} {
		if got := summary(puzzletest.Items(t, dialects[0].NewReader(), []byte(text), step)); got != summary(items) {
			t.Fatalf("%.500q read whole gives\n%s\nand in steps of %d\n%s", text, summary(items), step, got)
		}
	}
	return items
}

// expect fails unless each item of a text has what is wanted of it.
func expect(t *testing.T, name, text string, want ...string) {
	t.Helper()
	var got []string
	for _, item := range read(t, sourceOf(name, text, nil), text) {
		got = append(got, describe(t, item.Item))
	}
	if !slices.EqualFunc(got, want, func(got, want string) bool { return strings.Contains(" "+got+" ", " "+want+" ") }) {
		t.Errorf("%s: %.400q gives\n\t%.2000s\nwant\n\t%s", name, text, strings.Join(got, "\n\t"), strings.Join(want, "\n\t"))
	}
}

// expectAll is expect for texts as they are, after a byte-order mark, and with other line ends.
func expectAll(t *testing.T, cases map[string][]string) {
	t.Helper()
	for text, want := range cases {
		for _, variant := range []string{text, "\uFEFF" + text, strings.ReplaceAll(text, "\n", "\r\n"), strings.ReplaceAll(text, "\n", "\r")} {
			expect(t, "games", variant, want...)
		}
	}
}

// verdictOn says what becomes of a text with no puzzle named: its format, its refusal's code, or "nothing".
func verdictOn(t *testing.T, text string, options solver.Options) string {
	fit := fitting(t, sourceOf("", text, options), false)
	switch {
	case len(fit) == 0:
		return "nothing"
	case len(fit) > 1:
		return "several"
	case fit[0].Refusal != nil:
		return fit[0].Refusal.Code
	}
	layout, _ := fit[0].Describe()
	return layout
}

func TestOrdinaryFilesAreReadWithNoFlag(t *testing.T) {
	preface := strings.Repeat("A line of a long preface\n", 5)
	for want, texts := range map[string][]string{
		"Piskvork's psq": {psqStart, "# saved\n\nRound 1\n" + psqStart, preface + strings.Repeat(psqStart+psqEnd, 5)},
		"SGF":            {sgfGame, "  " + sgfGame, "My games\n" + sgfGame, "(;GM[1]SZ[15];B[hh])", "(;B[hh])"},
		"RenjuNet's RIF": {rifWith("", ""), "<database><rules></rules>"},
		"PGN":            {shortPlayOK, "[Black \"a\"]\n\n" + won + " 1-0", "[Event \"Gomoku open\"]\n1. d4 d5 *"},
		"move lists": {
			"h8 i9", "H8,I9,G7\n", "h8i9g7\n", "1. h8 i9\n2. g7\n", "Openings\nf3 d6 j4\n", "g7, j9, k3 1-0", `["h8","i9"]`,
			"a1 a2 b1 b2 c1 c2 d1 d2 e1", preface + won, "Game 1: h8 i9 g7\n",
		},
	} {
		for _, text := range texts {
			if got := verdictOn(t, text, nil); got != want {
				t.Errorf("%q is %s; want %s", text, got, want)
			}
		}
	}
}

func TestOtherTextHoldsNoGame(t *testing.T) {
	for _, text := range []string{
		"a1, b2\n", "c1,c2,d1\n", "a1b2\n", "a1 b2 c3 d4 e5 f6\n", "G8\nH8\n", "g1," + won, "R1, R2, R3, R4, R5\n", "x1 y1 x2 y2\n",
		"2 4\n1H2H\nH1H2\n", "H8H9\n", "0 1 2 0 0\nX0X0X\n", "XOXOXOXOX\nend\n", "8,8,0\n9,9,0\n", "[[7,7],[8,8]]\n",
		"d41d8cd98f00b204e9800998ecf8427e\n", "e2e4 e7e5 g1f3 b8c6 f1b5 a7a6\n", "1. e4 e5 2. d4 d5\n", "Black h8\nWhite i9\n",
		"func main() {\n\tf1(g1)\n\th8, i9\n\treturn\n\tgoto end\n", "MESSAGE depth 12 ev 35 time 200 best line h8 i9 g7\n",
		"Piskvorky is a game.\nIt runs on x86 x64\n(see below)\n", "(; not a tree)\n", "[Service]\nName=a\n",
		"<database>\n<table name=\"a1\"/>\n<game id=\"1\">\n</game>\n", "<database><players><player id=\"1\"/></players></database>",
		"package psq\n\nconst example = `\n" + psqStart + "`\n", "\"\"\"Reads SGF.\n" + sgfGame + "\n\"\"\"\nimport os\n",
		"A record looks so:\n\n    " + sgfGame + "\n\nand is plain text.\n",
	} {
		if got := verdictOn(t, text, nil); got != "nothing" {
			t.Errorf("%q is %s", text, got)
		}
	}
}

func TestWhatIsAskedAboutHasHintsThatWork(t *testing.T) {
	for _, c := range []struct{ text, verdict, hints string }{
		{wonOn19, "nothing", "size=19 size=20"},
		{"(;GM[4];B[pp];W[tc])", "SGF", "size=20"},
		{overline + " a14 o1 a12 0-1", "nothing", "rule=standard rule=caro"},
		{overline + " 0-1", "nothing", "rule=standard rule=caro rule=renju"},
		{wonNoI + "\nh8 j9\n", "needs_option", "letters=skip-i letters=all"},
		{strings.Repeat("h8 j9 h7 j7\n", 3), "needs_option", "letters=skip-i letters=all"},
		{wonNoI + "\nh8 i9 g7\n", "move lists", ""},
		{"(;GM[1]SZ[19];B[pd];W[dp])", "other_game", "rule=freestyle rule=standard rule=caro rule=renju"},
		{"[White \"0#A\"]\n[Black \"1#B\"]\n[Result \"1-0\"]\n\n1. d4 d5 1-0\n", "no_boards", ""},
		{"[Event \"Caro-Kann\"]\n\n1. e4 c6 2. Nf3 d5 1-0\n", "no_boards", ""},
		{"[Site \"PlayOK\"]\n[Black \"b\"]\n\n1. f5 d6 2. c3 d3 1-0\n", "no_boards", ""},
		{"[[7,7],[8,8]]\n", "nothing", "moves=xy0 moves=xy1 moves=rc0 moves=rc1"},
		{"[(0, 7), (8, 8)]\n", "nothing", "moves=xy0 moves=rc0"},
		{"[112,113]\n", "nothing", "moves=index0"},
		{"[112,380]\n", "nothing", "moves=index0,size=20"},
		{"0 0 1 2 0\n", "nothing", ""},
	} {
		var hints []string
		for _, hint := range puzzle.Format.(solver.Lister).Hints(sourceOf("", c.text, nil)) {
			var words []string
			for _, name := range slices.Sorted(maps.Keys(hint.Options)) {
				words = append(words, name+"="+hint.Options[name])
			}
			hints = append(hints, strings.Join(words, ","))
			src := sourceOf("", c.text, hint.Options)
			if fit := fitting(t, src, true); len(fit) != 1 || fit[0].Refusal != nil || read(t, src, c.text)[0].Kind != solver.Whole {
				t.Errorf("%q is not read with %v", c.text, hint.Options)
			}
		}
		if got := verdictOn(t, c.text, nil); got != c.verdict || strings.Join(hints, " ") != c.hints {
			t.Errorf("%q is %s with the hints %v; want %s with %s", c.text, got, hints, c.verdict, c.hints)
		}
	}
}

func TestAnAssumptionStandsWhileTheRecordAgrees(t *testing.T) {
	expectAll(t, map[string][]string{
		overline + " 1-0\n" + overline + " a14 1-0\n" + overline + " a14": {blackFive, asked, blackFive},
		won + " a9 a11\n" + won + " 0-1\n":                                {"moves=9", "recorded_winner=white agrees=false"},
		won + " t20\n" + wonOn19 + "\nh8 i9 h0 g7\n":                      {blackFive, asked, "move_list=h8 i9 off"},
		"(;SZ[15];B[pa])(;GM[4];B[ap])":                                   {"ending=illegal_move", asked},
	})
}

func TestOptionsAndNotes(t *testing.T) {
	const (
		disagree = "verdicts that disagree with their records"
		assumed  = "games with no known rule, assumed to be freestyle (see --rule)"
		noSize   = "games with no known size, assumed to be 15×15 (see --size)"
		unused   = "recorded results that were not understood, or that contradict the game's own"
	)
	for _, c := range []struct {
		text    string
		options solver.Options
		want    string
		notes   map[string]int64
	}{
		{"h8 t20", solver.Options{"size": "15"}, "ending=illegal_move", map[string]int64{assumed: 1}},
		{"h8\nt20", solver.Options{"size": "20", "rule": "Caro"}, "size=20 rule=caro", nil},
		{"(;SZ[19]RU[renju]RE[B+];B[aa])", solver.Options{"size": "20", "rule": "standard"}, "size=19 rule=standard", map[string]int64{disagree: 0}},
		{"(;RU[1]RE[W+];B[aa];W[aa])", nil, "agrees=false", map[string]int64{noSize: 1, disagree: 1}},
		{"(;RU[1]RE[a close one])", nil, "recorded_winner= ", map[string]int64{noSize: 1, unused: 1}},
		{"black h8 i9 0-1", nil, "recorded_winner=black", map[string]int64{assumed: 1, noSize: 1, unused: 1, disagree: 0}},
		{"h8 j8 p1", solver.Options{"letters": "skip-i"}, "move_list=h8 i8 o1", map[string]int64{assumed: 1, noSize: 1}},
		{wonNoI, solver.Options{"letters": "all"}, unfinished, map[string]int64{assumed: 1, noSize: 1}},
		{playOK("1. i8 j8 *"), solver.Options{"letters": "skip-i"}, "move_list=i8 j8", nil},
		{psqStart, nil, nameless, map[string]int64{assumed: 1}},
	} {
		b, err := puzzle.Parse([]byte(c.text), c.options)
		if err != nil {
			t.Fatalf("%q: %v", c.text, err)
		}
		rows, _ := puzzle.Solve(b, "")
		if got := puzzletest.Row(rows, 0); !strings.Contains(got, c.want) || !maps.Equal(rows.Notes, c.notes) {
			t.Errorf("%q gives %s, %v; want %s, %v", c.text, got, rows.Notes, c.want, c.notes)
		}
	}
	for _, text := range []string{"", "words", "h8 ?", sgfGame + sgfGame, "(;B[hh]", wonNoI, "[[7,7],[8,8]]", "112 113"} {
		if _, err := puzzle.Parse([]byte(text), nil); err == nil {
			t.Errorf("%q parses as one game", text)
		}
	}
	for _, option := range formats.Options() {
		for _, value := range []string{"", "4", "27", "go"} {
			if option.Check(value) == nil {
				t.Errorf("--%s takes %q", option.Name, value)
			}
		}
	}
}

// parseRow reads a cell with the columns of its row, as a table does.
func parseRow(options solver.Options, cell string, row map[string]string) solver.Item {
	parser := puzzle.Format.NewReader(solver.Source{Options: options}).(solver.RecordParser)
	var fields [][]byte
	for _, names := range parser.Fields() {
		var field []byte
		if i := slices.IndexFunc(names, func(name string) bool { _, has := row[name]; return has }); i >= 0 {
			field = []byte(row[names[i]])
		}
		fields = append(fields, field)
	}
	return parser.ParseRecord([]byte(cell), fields)
}

func TestATablesColumnsAreTheRecordsOwn(t *testing.T) {
	type row = map[string]string
	for _, c := range []struct {
		options solver.Options
		cell    string
		row     row
		want    string
	}{
		{nil, overline, row{"rule": "Renju"}, "winner=white ending=foul"},
		{solver.Options{"rule": "standard"}, overline, row{"rule": "renju"}, unfinished},
		{nil, "(;RU[caro]SZ[9];B[aa])", row{"rule": "renju", "size": "15"}, "size=9 rule=caro"},
		{nil, wonOn19, row{"size": "19.0"}, blackFive},
		{solver.Options{"size": "20"}, wonOn19, row{"size": "1 KB"}, "size=20"},
		{nil, won, row{"size": "large"}, "damaged bad_size"},
		{nil, won, row{"black_player": "Ann", "white_player": "B\xf6", "result": "Ann"}, "black_player=Ann white_player=B%F6"},
		{nil, won, row{"black_player": "Ann", "white_player": "Bo", "winner": "Bo"}, "recorded_winner=white agrees=false"},
		{nil, won, row{"winner": "black", "recorded_winner": ""}, "recorded_winner= agrees="},
		{nil, won, row{"result": "0"}, "recorded_winner= agrees="},
		{nil, "e15", row{"winner": "black", "ending": "five"}, badCell}, // the verdict on set-up stones
	} {
		if got := describe(t, parseRow(c.options, c.cell, c.row)); !strings.Contains(got, c.want) {
			t.Errorf("%q with %v gives %s; want %s", c.cell, c.row, got, c.want)
		}
	}
	for cell, want := range map[string]solver.Evidence{"g1": solver.Weak, "H8": solver.Weak, `["h8","i9"]`: solver.Slight, won: solver.Strong} {
		if item := parseRow(nil, cell, nil); item.Kind != solver.Whole || item.Evidence != want {
			t.Errorf("%q gives %+v; want the evidence %d", cell, item, want)
		}
	}
}

func TestOurOwnRowsReadBack(t *testing.T) {
	boards := puzzletest.Generate(&puzzle.Kinds[0], 2, 0, 60)
	for _, text := range []string{
		"(;SZ[19]RU[1]PB[Ann]PW[Bo]RE[W+T])", "(;SZ[9]RU[1];B[];W[aa];B[az])", "(;SZ[15];B[az])", "(;SZ[15];B[hh];W[za])", "(;SZ[15];B[])",
		"(;SZ[15];B[fh];W[aa];B[gh];W[ac];B[hh];W[ae];B[jh];W[ag];B[kh])",
	} {
		b, err := puzzle.Parse([]byte(text), nil)
		if err != nil {
			t.Fatal(err)
		}
		boards = append(boards, b)
	}
	for _, b := range boards {
		rows, _ := puzzle.Solve(b, "")
		row := map[string]string{}
		for i := range rows.Columns {
			row[rows.Columns[i].Name] = string(rows.Columns[i].AppendText(nil, 0))
		}
		if got, want := describe(t, parseRow(nil, row["move_list"], row)), puzzletest.Row(rows, 0); got != want {
			t.Errorf("%s\nreads back as\n%s", want, got)
		}
	}
}

func TestALineIsATitleOnlyIfItIsWords(t *testing.T) {
	for _, game := range []string{sgfGame + "\n", psqStart + psqEnd, "h8 i9\n", shortPlayOK} {
		for _, title := range []string{"Case 2:", "Board a1", "No. 5", "Bob", "第一局", "Piskvorky", "Round 1: A1 vs B2"} {
			expect(t, "games", game+title+"\n"+game, opening, "title", opening)
		}
		for _, other := range []string{"XO.XO.X..", "WB..BW", "● ○ ·", "#N/A", "#REF!", "Ann vs Bo, round 3: h8 i9", "see (;B[hh]"} {
			text := game + other + "\n" + game
			items := read(t, sourceOf("", text, nil), text)
			if !slices.ContainsFunc(items, func(item puzzletest.Item) bool { return item.Fault != nil }) {
				t.Errorf("%q has no reject", text)
			}
		}
	}
}

func TestOneFileHoldsOneFormat(t *testing.T) {
	expectAll(t, map[string][]string{
		psqStart + sgfGame + "\nh8 i9\n" + psqStart: {nameless, strayLine, strayLine, nameless},
		sgfGame + "\nGame 1: h8 i9 g7\n" + sgfGame:  {nameless, strayLine, nameless},
		"h8 i9\nh8 i9\n" + sgfGame + "\nh8 i9\n":    {nameless, nameless, strayLine, nameless},
	})
}

func TestLimitsCostNoNeighbour(t *testing.T) {
	nested := func(depth int) string {
		return "(;GM[4]" + strings.Repeat("(;C[]\r\n", depth-1) + strings.Repeat(")", depth) + "\r\n"
	}
	expect(t, "games", nested(1000)+nested(1001)+sgfGame, "moves=0", tooLarge, nameless)
	expect(t, "games", "(;GM[4]"+strings.Repeat(";B[]", 10_000)+")", "moves=10000")
	expect(t, "games", "(;GM[4]"+strings.Repeat(";B[]", 10_001)+")"+sgfGame, tooLarge, nameless)
	expect(t, "games", "(;SZ[26]"+strings.Repeat("AB[aa:zz]", 10_000)+")"+sgfGame, tooLarge, nameless)
	expect(t, "games", "h8 i9\n"+strings.Repeat("h8 i9 ", 400_000)+"\r\nh8 i9", nameless, tooLarge, nameless)
	expect(t, "games", psqHeader+strings.Repeat("1,1,1000000\r\n", 200_000)+psqStart, tooLarge, nameless)
	unclosed := []byte(strings.Repeat("(;GM[", 20_000) + "\n" + sgfGame)
	if items := puzzletest.Items(t, puzzletest.Dialects(puzzle, unclosed)[0].NewReader(), unclosed, 1); items[len(items)-1].Kind != solver.Whole {
		t.Error("a game after many values without an end is lost")
	}
	if testing.Short() {
		return
	}
	huge := []byte("(;GM[4]C[" + strings.Repeat("x", 64<<20) + "])\n" + sgfGame)
	items := puzzletest.Items(t, puzzletest.Dialects(puzzle, huge)[0].NewReader(), huge, len(huge))
	if len(items) != 2 || describe(t, items[0].Item) != tooLarge || items[1].Kind != solver.Whole || items[1].Line != 2 {
		t.Errorf("a game past 64 MiB and a small one give %d items", len(items))
	}
}
