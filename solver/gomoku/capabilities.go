package gomoku

import (
	"bytes"
	"fmt"
	"slices"

	"github.com/boardmill/boardmill/solver"
	"github.com/boardmill/boardmill/solver/internal/checker"
	"github.com/boardmill/boardmill/solver/internal/fives"
	"github.com/boardmill/boardmill/solver/internal/forced"
	"github.com/boardmill/boardmill/solver/internal/formats"
	"github.com/boardmill/boardmill/solver/internal/rules"
	"github.com/boardmill/boardmill/solver/internal/shrink"
)

// familyMoves is how many first moves make games one family. Tournaments reuse a dozen openings.
const familyMoves = 4

var fiveColumns = fives.Columns{Size: sizeColumn, Row: rowColumn, Col: colColumn, Direction: directionColumn}

func capabilities() solver.Capabilities {
	return solver.Capabilities{
		Witness: &solver.Witness{
			Summary: "`five` lists the first five cells of the winning run. It proves that no win or illegal move came earlier and that " +
				"the run wins under the game's rule; renju fouls are not checked. A game that ends otherwise has no witness.",
			Append: fiveColumns.AppendWitness,
			Check:  checker.Gomoku,
		},
		Canonical: func(dst []byte, b solver.Board) []byte {
			g := rules.GameOf(b)
			dst = append(dst, rules.RuleNames[g.Rule]...)
			return appendFinalPosition(append(dst, ' '), &g)
		},
		Family:    appendFamily,
		Opening:   appendOpening,
		Question:  question,
		Shrink:    shrink.By(dropSteps),
		Draw:      picture,
		Counts:    []string{"size", "moves"},
		Levels:    levels(),
		Reply:     reply(),
		Positions: positions,
		DrawPly:   plyDrawer(forced.DefaultDepth),
		Outcome:   "winner",
		Places:    fiveColumns.Places(),
	}
}

// appendFinalPosition appends the canonical form of the stones at a game's end, in omok's cells.
func appendFinalPosition(dst []byte, g *rules.Game) []byte {
	var p rules.Position
	p.Replay(g)
	return p.AppendCanonical(dst)
}

// appendFamily appends the canonical form of the position after a game's first moves.
func appendFamily(dst []byte, b solver.Board) []byte {
	g := rules.GameOf(b)
	steps := 0
	for moves := 0; moves < familyMoves && steps < g.Steps.Len(); steps++ {
		if !g.Steps.At(steps).SetUp {
			moves++
		}
	}
	g.Steps = g.Steps.First(steps)
	return appendFinalPosition(dst, &g)
}

// appendOpening appends a game's first three moves, in that rotation or reflection whose text is first in byte order.
func appendOpening(dst []byte, b solver.Board) []byte {
	const moves = 3
	g := rules.GameOf(b)
	last := int8(g.Size - 1)
	var least, text []byte
	for image := range 8 {
		var steps rules.Steps
		for i := 0; i < g.Steps.Len() && steps.Len() < moves; i++ {
			step := g.Steps.At(i)
			if step.SetUp {
				continue
			}
			if step.IsOn(g.Size) {
				rows, cols := [...]int8{step.Row, last - step.Row}, [...]int8{step.Col, last - step.Col}
				step.Row, step.Col = rows[image&1], cols[image>>1&1]
				if image&4 != 0 {
					step.Row, step.Col = step.Col, step.Row
				}
			}
			steps = steps.With(step)
		}
		if text = rules.AppendMoveList(text[:0], steps, g.Size); image == 0 || bytes.Compare(text, least) < 0 {
			least, text = text, least
		}
	}
	return append(dst, least...)
}

func question(b solver.Board) string {
	const end = " The game ends at the first win, or at a move on a taken point or off the board, which loses; later moves change nothing. " +
		"A full board without a win is a draw. Who has won? Reply black, white or draw, or none if the game is unfinished."
	return "This is a game of gomoku in SGF. " + formats.SGFText + rules.GameOf(b).Rule.Text() + end
}

// dropSteps yields a game with stretches left out. Those before its end have an even length, so that
// the colours still take turns.
func dropSteps(b solver.Board, yield func(solver.Board) bool) bool {
	g := rules.GameOf(b)
	g.Judged = false
	all := g.Steps
	for from, to := range shrink.Spans(all.Len()) {
		if to < all.Len() {
			to += (to - from) % 2
		}
		g.Steps = slices.Concat(all.First(from), all[to*rules.StepBytes:])
		if g.Steps.Len() == 0 {
			continue
		}
		var simpler solver.Board
		g.Store(&simpler)
		if !yield(simpler) {
			return false
		}
	}
	return true
}

func picture(b solver.Board, rows *solver.Batch, row int) solver.Picture {
	g := rules.GameOf(b)
	v := new(rules.Position).Replay(&g)
	var last rules.Point
	if v.Steps > 0 {
		last = g.Steps.At(v.Steps - 1).Point
	}
	marks, _ := fiveColumns.AppendCells(nil, rows, row)
	if (v.Ending == rules.ByFoul || v.Ending == rules.ByIllegalMove) && last.IsOn(g.Size) {
		marks = []solver.Point{{Row: int(last.Row), Col: int(last.Col)}}
	}
	winner := rules.ResultNames[v.Winner]
	caption := rules.RuleNames[g.Rule] + ": " + [...]string{
		rules.Unfinished:    fmt.Sprintf("unfinished at move %d", v.Moves),
		rules.ByFive:        fmt.Sprintf("%s wins at move %d with a %s five", winner, v.Moves, fives.DirectionNames[v.Five.Direction]),
		rules.ByFoul:        fmt.Sprintf("%s wins, as move %d is a foul", winner, v.Moves),
		rules.ByIllegalMove: fmt.Sprintf("%s wins, as move %d is illegal", winner, v.Moves),
		rules.ByFullBoard:   "a draw on a full board",
	}[v.Ending]
	if g.Recorded != rules.NoResult && g.Recorded != v.Winner {
		caption += "; the record says " + rules.ResultNames[g.Recorded]
	}
	drawn := rules.Picture(g.Size, g.Steps.First(v.Played()))
	drawn.Marks, drawn.Caption = marks, caption
	return drawn
}
