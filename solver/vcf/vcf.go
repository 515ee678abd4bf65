// Package vcf tells whether the side to move in a position of gomoku has a victory by continuous fours.
//
// Its Boards hold games, as gomoku's do, that nobody has won. A grid becomes a game of set-up stones.
// The search is in solver/internal/forced.
package vcf

import (
	"fmt"
	"strings"

	"github.com/boardmill/boardmill/solver"
	"github.com/boardmill/boardmill/solver/grid"
	"github.com/boardmill/boardmill/solver/internal/forced"
	"github.com/boardmill/boardmill/solver/internal/formats"
	"github.com/boardmill/boardmill/solver/internal/rules"
	"github.com/boardmill/boardmill/solver/internal/words"
)

const (
	sizeColumn = iota
	ruleColumn
	toMoveColumn
	winInColumn
	lineColumn
	searchedColumn
)

const assumedNote = "positions with no known rule, assumed to be freestyle (see --rule)"

// Puzzle returns vcf.
func Puzzle() *solver.Puzzle {
	vocabulary := words.Vocabulary{
		Integers: true,
		Phrases:  map[string]string{"none": "0", "no": "0", "no forced": "0"},
		Skip:     strings.Fields("win wins in move moves"),
	}
	p := &solver.Puzzle{
		Name:    "vcf",
		Summary: "in how many moves can the side to move win at gomoku by fours alone?",
		Format:  format{grids: grid.Stones(rules.MinSize, rules.MaxSize)},
		Columns: []solver.Column{
			sizeColumn:     {Name: "size", Type: solver.Int32},
			ruleColumn:     {Name: "rule", Type: solver.Enum, Values: rules.RuleNames[:]},
			toMoveColumn:   {Name: "to_move", Type: solver.Enum, Values: rules.ResultNames[rules.BlackWins:rules.Draw]},
			winInColumn:    {Name: "win_in", Type: solver.Int32, Nullable: true},
			lineColumn:     {Name: "win_line", Type: solver.String, Nullable: true},
			searchedColumn: {Name: "searched", Type: solver.Bool},
		},
		Answer:     answer,
		Options:    append(formats.Options(), grid.SideOption(), forced.DepthOption(setDepth)),
		OnlyByName: true,
		Slow:       true,
		Kinds:      kinds(),
		MinSize:    minGeneratedSize,
		MaxSize:    rules.MaxSize,
		Capabilities: solver.Capabilities{
			Witness:   witness(),
			Canonical: canonical,
			Outcome:   "win_in",
			Counts:    []string{"size"},
			Levels:    levels(),
			Reply:     &solver.Reply{Form: "the number of moves, or 0", Parse: vocabulary.Parse},
		},
	}
	setDepth(p, forced.DefaultDepth)
	return p
}

func setDepth(p *solver.Puzzle, depth int) {
	p.Variants = []solver.Variant{
		{Name: "pruned", Summary: "first asks which fours can build on each other", New: func() solver.Solver { return searcher{depth, true} }},
		{Name: "plain", Summary: "tries every order of fours, with a table of dead ends", New: func() solver.Solver { return searcher{depth, false} }},
	}
	p.Question = func(b solver.Board) string { return question(b, depth) }
	p.Draw = func(b solver.Board, rows *solver.Batch, row int) solver.Picture { return picture(b, rows, row, depth) }
}

// A searcher implements [solver.Solver].
type searcher struct {
	depth  int
	pruned bool
}

func (s searcher) Solve(b solver.Board, out *solver.Batch) {
	g := rules.GameOf(b)
	toMove := g.ToMove()
	win := forced.Find(&g, toMove, s.depth, s.pruned)
	c := out.Columns
	c[sizeColumn].AddInt32(int32(g.Size))
	c[ruleColumn].AddCode(uint8(g.Rule))
	c[toMoveColumn].AddCode(uint8(toMove) - uint8(rules.BlackWins))
	if win.In > 0 {
		c[winInColumn].AddInt32(int32(win.In))
		c[lineColumn].AddString(rules.AppendMoveList(nil, win.Line, g.Size))
	} else {
		c[winInColumn].AddNull()
		c[lineColumn].AddNull()
	}
	c[searchedColumn].AddBool(win.Searched)
	if !win.Searched {
		out.Note(forced.UnsearchedNote, 1)
	}
	if g.AssumedRule {
		out.Note(assumedNote, 1)
	}
}

func answer(dst []byte, rows *solver.Batch, row int) []byte {
	switch winIn := &rows.Columns[winInColumn]; {
	case rows.Columns[searchedColumn].Codes[row] == 0:
		return append(dst, "unknown\n"...)
	case winIn.IsNull(row):
		return append(dst, "0\n"...)
	default:
		return append(winIn.AppendText(dst, row), '\n')
	}
}

func canonical(dst []byte, b solver.Board) []byte {
	g := rules.GameOf(b)
	var p rules.Position
	p.Replay(&g)
	return p.AppendCanonical(fmt.Appendf(dst, "%s %s ", rules.RuleNames[g.Rule], rules.ResultNames[g.ToMove()]))
}

func question(b solver.Board, depth int) string {
	g := rules.GameOf(b)
	return fmt.Sprintf("This is a position of gomoku in SGF. %s%s It is %s's turn. "+
		"In how few of its own moves, the winning one included, can it win against every reply, "+
		"if after each move but the last it must threaten to win with the next? "+
		"Reply with that number, or 0 if there is no such win within %d moves.",
		formats.SGFText, g.Rule.Text(), rules.ResultNames[g.ToMove()], depth)
}

func picture(b solver.Board, rows *solver.Batch, row, depth int) solver.Picture {
	g := rules.GameOf(b)
	line, _ := parseLine(string(rows.Columns[lineColumn].Bytes(row)), &g) // Solve has written it
	win := forced.Win{In: (line.Len() + 1) / 2, Line: line, Searched: rows.Columns[searchedColumn].Codes[row] != 0}
	return forced.Picture(&g, g.ToMove(), win, depth)
}
