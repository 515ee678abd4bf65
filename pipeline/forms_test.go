package pipeline_test

import (
	"path/filepath"
	"strings"
	"testing"

	"github.com/boardmill/boardmill/pipeline"
)

// TestTextThatIsEasilyMisread solves files of damaged boards, and of boards in other forms than the judge's.
func TestTextThatIsEasilyMisread(t *testing.T) {
	const omok, tictactoe = "2 5 2 1 7 2 1 7 3 1 3 2", "invalid valid valid valid"
	stated := func(puzzle string) pipeline.Input { return pipeline.Input{Puzzle: puzzle} }
	for name, c := range map[string]struct {
		in      pipeline.Input
		answers string
		rejects int
	}{
		"coin-neighbour.txt":             {stated("coin"), "-1 error 1", 1},
		"coin-count-first-row-short.txt": {rejects: 1},
		"coin-small-spaced.txt":          {stated("coin"), "1 error 1 2 1 1 2 1", 1},
		"bishop-side-one.txt":            {stated("bishop"), "1 error 0 1 0 1 0 1", 1},
		"bishop-doubled-row.txt":         {answers: "error 2", rejects: 1},
		"bishop-without-size.txt":        {stated("bishop"), "8 7 8", 0},
		"stones-wrong-letter.txt":        {answers: "BLACK WHITE error BLACK", rejects: 1},
		"tictactoe-doubled-row.txt":      {answers: "valid valid error", rejects: 1},
		"tictactoe-then-coin.txt":        {answers: "error -1 -1", rejects: 1},
		"tictactoe-signed-label.txt":     {pipeline.Input{Column: "1..9"}, tictactoe, 0},
		"tictactoe-spaces-label.txt":     {answers: tictactoe},
		"omok-first-row-short.txt":       {answers: "error 2 6 2 0 0", rejects: 1},
		"omok-then-games.txt":            {answers: omok, rejects: 2},
		"omok-nine-drawn.txt":            {rejects: 1},
		"omok-coordinates.txt":           {answers: omok},
		"omok-numbered.txt":              {answers: omok},
		"omok-circles.txt":               {answers: omok},
		"omok-signed.txt":                {answers: omok},
		"omok-savetxt.txt":               {answers: "2 5 2"},
		"omok-savetxt-flat.txt":          {pipeline.Input{Puzzle: "omok", Column: "1..49"}, omok, 0},
		"omok-numpy-print.txt":           {answers: omok},
		"omok-numpy-elided.txt":          {rejects: 1},
		"omok-own-symbols.txt":           {pipeline.Input{Puzzle: "omok", Cells: map[string]string{"e": "0", "@": "1", "*": "2"}}, omok, 0},
		"no-boards":                      {},
	} {
		c.in.Paths = []string{filepath.Join("testdata", "text", name)}
		got, rejects := answers(t, c.in, "")
		if got = strings.Join(strings.Fields(got), " "); got != c.answers || len(rejects) != c.rejects {
			t.Errorf("%s: %q with the rejects %v; want %q with %d", name, got, rejects, c.answers, c.rejects)
		}
	}
}
