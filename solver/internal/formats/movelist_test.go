package formats_test

import (
	"strings"
	"testing"

	"github.com/boardmill/boardmill/solver"
)

var listCases = map[string][]string{
	"h8 i9":                       {"size=15 rule=freestyle " + nameless},
	"h8i9\nH8I9\nH8, I9,\n":       {nameless, nameless, nameless},
	"\t\"h8\";\"i9\" # a note\n":  {nameless},
	"h8\u00a0i9\n":                {nameless},
	"h8":                          {"moves=1"},
	"h8h9\nh8h9h10\n":             {"moves=2", "moves=3"},
	"a1 b2\nc3\n":                 {"moves=2", "moves=1"},
	"h8passi9 PASS\n":             {"move_list=h8 pass i9 pass"},
	"1. h8 2. i9\n1.h8 i9\n":      {nameless, nameless},
	"Game 1: h8 i9\n1) h8 i9\n":   {nameless, nameless},
	"1. h8 i9 g7\n2. h8 i9 g6\n":  {"moves=3", "moves=3"},
	"1. h8 i9\n2. g7 j9\n3. f6\n": {"move_list=h8 i9 g7 j9 f6"},
	"Openings\n\n# none\nh8 i9\n---\nSecond part\nh8 i9\n": {"title", nameless, "title", nameless},
	"h8 i9 1-0\nh8 i9 (0:1)\nh8 i9 1/2-1/2\nh8 i9 W+R\nh8 i9, Black wins.\nh8 i9 *\n": {
		"recorded_winner=black", "recorded_winner=white", "recorded_winner=draw", "recorded_winner=white", "recorded_winner=black", "recorded_winner= agrees=",
	},

	"h8 i9 hello g7\n":                                  {badCell},
	"h8 i9\n?8i9g7\nh8 i9 g\nh8 i9\n":                   {nameless, badCell, badCell, nameless},
	"h8 i9 g7 b\nh8 i9 10\nh8 i9 g100\n":                {badCell, badCell, badCell},
	"h8 i9 1-0 g7\n":                                    {badCell},
	"5. h8 i9 6. g7 j9\n":                               {cutOff},
	"1. h8 i9\n3. g7 j9\n4. f6\n1. h8 i9\n":             {badCell, nameless},
	"1. h8 i9\n2? g7 j9\n3. f6\n1. h8 i9\n":             {badCell, nameless},
	"2. g7 j9\n3. f6 k9\n1. h8 i9\n":                    {cutOff, nameless},
	"1. h8 a1 2. i8 ?? 3. a3 j8 4. a5\nl8 0-1\nh8 i9\n": {badCell, nameless},
	"1. h8 i9 3. g7 j9\n":                               {badCell},

	"1. h8 i9 2. g7\nj9 3. f6 k9\n0-1\n\n1. h8 i9\n":         {"move_list=h8 i9 g7 j9 f6 k9", nameless},
	"1. h8 i9\n\n2. g7 j9\n\n3. f6\nBlack wins\n":            {"move_list=h8 i9 g7 j9 f6"},
	"1? h8 i9\n2. g7 j9\n1. h8 i9\n":                         {badCell, nameless},
	"g1,h8 i9 g7\ng2\th8i9g7\nh8,i9 g7,j9\n":                 {"damaged bad_row", "damaged bad_row", "moves=4"},
	"h8 i9\nh8 i9 g":                                         {nameless, badCell},
	"h8 i9\n#N/A\nh8 i9 #7 j9\n":                             {nameless, badCell, badCell},
	"black h8 i9\nWhite\th8 i9\ndraw h8i9\nunknown h8 i9\n":  {"recorded_winner=black", "recorded_winner=white", "recorded_winner=draw", "recorded_winner= agrees="},
	"H8 I9 #B\nh8 i9 #W # late\nh8 i9#D\nh8 i9 #white errs":  {"recorded_winner=black", "recorded_winner=white", "recorded_winner=draw", "recorded_winner= agrees="},
	"h8 -- i9 --\nh8--i9\nh8 --> i9\n":                       {"move_list=h8 pass i9 pass", "move_list=h8 pass i9", badCell},
	"1. h8 a1 2. i8 black\n3. a3 j8 4. a5 k8 5. a7 l8 0-1\n": {"recorded_winner=black agrees=true"},
	"1. h8 a1 2. i8 black\n1. h8 i9\n":                       {"moves=3 move_list=h8 a1 i8", nameless},
}

func TestMoveLists(t *testing.T) { expectAll(t, listCases) }

func TestMovesAsNumbers(t *testing.T) {
	for numbering, cases := range map[string]map[string]string{
		"xy0": {
			"[[7,7],[8,6]]": opening, "[(7, 7), (8, 6)]": opening, "((7,7),(8,6),)": opening, "(7,7) (8,6)": opening,
			"7,7 8,6": opening, "7,7;8,6": opening, `["7,7", "8,6"]`: opening, "[[7. 7.]\n [8. 6.]]": opening, `["h8","i9"]`: opening,
			`[{"x":7,"y":7,"by":"p1"}, {'y': 6, 'x': 8}]`: opening, `[{"row":7,"col":7},{"row":6,"column":8}]`: opening,
			"[7,7,8,6]": badCell, "[[7,7,1],[8,6,2]]": badCell, "[[7,7],[8,6]": badCell, "[[7,7],[8,6": badCell, "[[7,7],[-1,-1]]": badCell, "[[7,7],null]": badCell,
			"[[7,7],[8.5,6]]": badCell, `[{"x":7}]`: badCell, "[]": cutOff, "[[7,7],[8,18]]": asked, "7,7 8,": badCell,
		},
		"xy1":    {"[[8,8],[9,7]]": opening, "[[8,8],[0,7]]": badCell},
		"rc0":    {"[[7,7],[6,8]]": opening, `[{"x":7,"y":7},{"x":8,"y":6}]`: opening},
		"rc1":    {"8,8 7,9": opening},
		"index0": {"[112,98]": opening, "[112  98]": opening, "112, 98": opening, "[112,9": badCell, "[[7,7]]": badCell, "[112,225]": asked, "[112,999]": badCell},
	} {
		for cell, want := range cases {
			if got := describe(t, parseRow(solver.Options{"moves": numbering}, cell, nil)); !strings.Contains(got, want) {
				t.Errorf("%s: %q gives %s; want %s", numbering, cell, got, want)
			}
		}
	}
	if got := describe(t, parseRow(solver.Options{"moves": "index0"}, "[40,32]", map[string]string{"size": "9"})); !strings.Contains(got, "e5 f6") {
		t.Errorf("indexes on 9×9 give %s", got)
	}
}
