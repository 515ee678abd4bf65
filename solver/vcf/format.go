package vcf

import (
	"fmt"
	"slices"

	"github.com/boardmill/boardmill/solver"
	"github.com/boardmill/boardmill/solver/grid"
	"github.com/boardmill/boardmill/solver/internal/fives"
	"github.com/boardmill/boardmill/solver/internal/formats"
	"github.com/boardmill/boardmill/solver/internal/rules"
)

// The codes of positions that cannot be searched.
const (
	badCount = "bad_count"
	gameOver = "game_over"
)

// ruleName is that of the option and of a table's column.
const ruleName = "rule"

// A format reads gomoku's games and omok's grids. It writes SGF, which unlike a grid holds the rule.
type format struct {
	formats.Format
	grids *grid.Format
}

// Append adds whose turn it is to gomoku's SGF, if the record said so.
func (f format) Append(dst []byte, b solver.Board) []byte {
	dst = f.Format.Append(dst, b)
	if g := rules.GameOf(b); g.Next != fives.None {
		return fmt.Appendf(dst[:len(dst)-len(")")], ";PL[%c])", " BW"[g.Next])
	}
	return dst
}

func (f format) NewReader(src solver.Source) solver.Reader {
	games := f.Format.NewReader(src).(solver.RecordParser)
	return &cellReader{reader: newReader(games, src, false), games: games, grids: newReader(f.grids.NewReader(src), src, true)}
}

func (f format) Dialects(src solver.Source) []solver.Dialect {
	games := f.Format.Dialects(src)
	all := slices.Concat(games, f.grids.Dialects(src))
	for i, d := range all {
		all[i].NewReader = func() solver.Reader { return newReader(d.NewReader(), src, i >= len(games)) }
		all[i].Clean = false
	}
	return all
}

// A reader turns another's games or grids into positions.
type reader struct {
	solver.Reader
	isGrid bool
	rule   rules.Rule // of the option, or NoRule

	position rules.Position
	board    solver.Board
}

func newReader(inner solver.Reader, src solver.Source, isGrid bool) *reader {
	return &reader{Reader: inner, isGrid: isGrid, rule: rules.RuleCalled(src.Options[ruleName])}
}

func (r *reader) Next(text []byte, offset int64, final bool) solver.Item {
	return r.convert(r.Reader.Next(text, offset, final), rules.NoRule)
}

func (r *reader) Parse(text []byte) solver.Item { return r.convert(r.Reader.Parse(text), rules.NoRule) }

// convert makes a whole item a position, or else damaged. A grid has the rule of its row, unless the option gives one.
func (r *reader) convert(item solver.Item, ofRow rules.Rule) solver.Item {
	if item.Kind != solver.Whole {
		return item
	}
	var g rules.Game
	switch {
	case !r.isGrid:
		g = rules.GameOf(item.Board)
	case r.rule != rules.NoRule:
		g = setUp(item.Board, r.rule)
	case ofRow != rules.NoRule:
		g = setUp(item.Board, ofRow)
	default:
		g = setUp(item.Board, rules.Freestyle)
		g.AssumedRule = true
	}
	if item.Fault = check(&g, &r.position); item.Fault != nil {
		item.Kind, item.Board = solver.Damaged, solver.Board{}
		return item
	}
	g.Store(&r.board)
	item.Board = r.board
	return item
}

// setUp returns the game that has a grid's stones.
func setUp(b solver.Board, rule rules.Rule) rules.Game {
	g := rules.Game{Size: b.Rows, Rule: rule}
	for _, c := range []fives.Colour{fives.Black, fives.White} {
		for i, cell := range b.Cells {
			if cell == '0'+byte(c) {
				g.Steps = g.Steps.With(rules.Step{Point: rules.PointAt(i/g.Size, i%g.Size, g.Size), Colour: c, SetUp: true})
			}
		}
	}
	return g
}

// check returns the fault of a game whose last position cannot be searched. It drops the moves after a full board.
func check(g *rules.Game, p *rules.Position) *solver.Fault {
	v := p.Replay(g)
	g.Steps = g.Steps.First(v.Steps)
	switch {
	case v.Ending != rules.Unfinished && v.Ending != rules.ByFullBoard:
		how := map[rules.Ending]string{rules.ByFive: "a five", rules.ByFoul: "a foul", rules.ByIllegalMove: "an illegal move"}[v.Ending]
		return solver.Faultf(gameOver, "a position that %s has already won by %s; expected one still in play, or --tactics for the positions of a game",
			rules.ResultNames[v.Winner], how)
	case g.ToMove() == fives.None:
		black, white := p.Counts()
		return solver.Faultf(badCount, "%d black and %d white stones; expected equally many, or one more of black's", black, white)
	default:
		return nil
	}
}

// A cellReader reads a table's cells, each a game or a grid. It implements [solver.RecordParser].
type cellReader struct {
	*reader
	games solver.RecordParser
	grids *reader
}

// RoundTrips tells solver.Puzzle.Solve that Parse reads all that Append writes.
func (*cellReader) RoundTrips() {}

func (r *cellReader) Fields() [][]string { return r.games.Fields() }

func (r *cellReader) Parse(text []byte) solver.Item { return r.ParseRecord(text, nil) }

func (r *cellReader) ParseRecord(text []byte, fields [][]byte) solver.Item {
	asGame := r.games.ParseRecord(text, fields)
	if asGame.Kind == solver.Whole {
		return r.convert(asGame, rules.NoRule)
	}
	rule := rules.NoRule
	if fields != nil {
		at := slices.IndexFunc(r.Fields(), func(names []string) bool { return names[0] == ruleName })
		if rule = rules.RuleCalled(string(fields[at])); rule == rules.NoRule && len(fields[at]) > 0 && r.rule == rules.NoRule {
			fault := solver.Faultf(solver.BadCell, "the rule %.20q; expected freestyle, standard, caro or renju, or --rule", fields[at])
			return solver.Item{Kind: solver.Damaged, Fault: fault}
		}
	}
	asGrid := r.grids.Reader.Parse(text)
	if asGrid.Kind != solver.Whole && asGame.Evidence < asGrid.Evidence {
		return asGame
	}
	return r.grids.convert(asGrid, rule)
}
