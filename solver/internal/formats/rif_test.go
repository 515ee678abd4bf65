package formats_test

import (
	"strings"
	"testing"

	"github.com/boardmill/boardmill/solver"
)

const (
	rifStart = `<?xml version="1.0"?>
<database version="1.0">
<!-- A game is written as
<game id="0" bresult="1"> -->
<rules>
<rule id="1" name="RIF" category="1"><info>It may open
h8 i9 j10
and so on</info></rule>
<rule id="7" name="Gomoku - Swap2" category="2"/>
</rules>
<players>
<player id="1" name="Ann" surname="Ash"/><player id="2" surname="Bert"/>
<player surname='O&apos;N&#233;' id='3'/>
</players>
<games>
`
	rifGame    = "<game id=\"1\" rule=\"1\" black=\"1\" white=\"2\" bresult=\"0\" alt=\"i8,g6\">\n<move>h8 i9</move>\n</game>\n"
	badRIF     = "damaged bad_rif"
	annAndBert = "rule=renju black_player=Ann Ash white_player=Bert moves=2 " + opening
	rifEnd     = "</games>\n</database>\n"
)

// rifWith returns a database of two games, with one replacement in the first.
func rifWith(from, to string) string {
	return rifStart + strings.Replace(rifGame, from, to, 1) + rifGame + rifEnd
}

var rifCases = map[string][]string{
	rifWith("", ""): {annAndBert, "recorded_winner=white"},
	strings.ReplaceAll(rifWith("", ""), "\n", ""):             {annAndBert, annAndBert},
	rifWith(`rule="1" black="1"`, "rule='7'\n black = \"3\""): {"rule=standard black_player=O'Né", annAndBert},
	rifWith(`rule="1" black="1"`, `rule="99" black="99"`):     {"rule=freestyle black_player= white_player=Bert", annAndBert},
	rifWith(`bresult="0"`, `bresult="0.5"`):                   {"recorded_winner=draw", annAndBert},
	rifWith("h8 i9", "\n h8\n i9\n"):                          {annAndBert, annAndBert},
	rifWith("h8 i9", ""):                                      {"moves=0", annAndBert},
	rifWith("<move>h8 i9</move>", "<move/>"):                  {"moves=0", annAndBert},
	rifWith("</move>", "</move><info>a1 b2\nh8 g7\n</info>"):  {annAndBert, annAndBert},

	rifWith("i9", "i?"):                   {badCell, annAndBert},
	rifWith("i9", "i99"):                  {badCell, annAndBert},
	rifWith(`bresult="0"`, `bresult="x"`): {badRIF, annAndBert},
	rifWith(`black="1"`, `black="1`):      {badRIF, annAndBert},
	rifWith("<game", "game"):              {badRIF, annAndBert},
	rifWith("<move>h8 i9</move>", ""):     {badRIF, annAndBert},
	rifWith("</game>", ""):                {cutOff, annAndBert},
	rifStart + rifGame[:len(rifGame)-18]:  {cutOff},

	rifWith("", "") + "<!-- saved -->\n":      {annAndBert, annAndBert},
	rifWith("", "") + rifWith("", ""):         {annAndBert, annAndBert, "stray bad_rif"},
	rifStart + rifGame + rifWith("", ""):      {annAndBert, "stray bad_rif"},
	rifStart + rifGame:                        {annAndBert, "stray short_board"},
	rifStart + rifGame + "</games>\n":         {annAndBert, "stray short_board"},
	strings.TrimSuffix(rifStart, "<games>\n"): {"stray short_board"},
}

func TestRIF(t *testing.T) {
	expectAll(t, rifCases)
	long := rifStart + strings.Repeat(rifGame, 300) + rifEnd
	if items := read(t, sourceOf("", long+long, nil), long+long); len(items) != 301 || describe(t, items[300].Item) != "stray bad_rif" {
		t.Errorf("two databases of 300 games give %d items", len(items))
	}
}

// However many players a database has, the head must reach its games before they are read.
func TestAHeadWithinRIFsTablesIsPartial(t *testing.T) {
	text := rifWith("", "")
	for head, want := range map[string]bool{text[:strings.Index(text, "Bert")]: true, text: false, rifStart + rifEnd: false} {
		if got := solver.Dialects(puzzle.Format, solver.Source{Head: []byte(head)})[0].Partial; got != want {
			t.Errorf("%q: Partial is %t", head, got)
		}
	}
}
