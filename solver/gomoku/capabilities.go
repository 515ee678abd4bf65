package gomoku

import (
	"bytes"
	"fmt"
	"slices"

	"github.com/boardmill/boardmill/solver"
	"github.com/boardmill/boardmill/solver/internal/checker"
	"github.com/boardmill/boardmill/solver/internal/fives"
	"github.com/boardmill/boardmill/solver/internal/rules"
	"github.com/boardmill/boardmill/solver/internal/shrink"
	"github.com/boardmill/boardmill/solver/internal/symmetry"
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
		Outcome:   "winner",
		Places:    fiveColumns.Places(),
	}
}

// appendFinalPosition appends the canonical form of the stones at a game's end, in omok's cells.
func appendFinalPosition(dst []byte, g *rules.Game) []byte {
	var p rules.Position
	p.Replay(g)
	cells := make([]byte, g.Size*g.Size)
	for i := range cells {
		cells[i] = '0' + byte(p.Board.At(i/g.Size, i%g.Size))
	}
	return symmetry.Square(dst, solver.Board{Rows: g.Size, Cols: g.Size, Cells: cells})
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
	const (
		record = "This is a game of gomoku in SGF. SZ is the board's side, B and W are the moves of black and white, " +
			"AB and AW add stones and AE removes them. A point is two letters, its column and its row from the top left; no letters is a pass. "
		end = " The game ends at the first win, or at a move on a taken point or off the board, which loses; later moves change nothing. " +
			"A full board without a win is a draw. Who has won? Reply black, white or draw, or none if the game is unfinished."
		line = " stones in a row, column or diagonal"
	)
	return [...]string{
		rules.Freestyle: record + "A player wins with five or more" + line + "." + end,
		rules.Standard:  record + "A player wins with exactly five" + line + "; six or more do not win." + end,
		rules.Caro: record + "A player wins with exactly five" + line + ", unless enemy stones block both ends; " +
			"the edge does not block, and six or more do not win." + end,
		rules.Renju: record + "Black wins with exactly five" + line + ", and white with five or more. " +
			"Black loses at once by a move that makes six or more, two fours or two threes, unless it also makes exactly five. " +
			"A four is one move from a five. A three is one move from a straight four, which has two ways to a five, " +
			"and counts only if that move would not itself be such a foul." + end,
	}[rules.GameOf(b).Rule]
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
	p := new(rules.Position)
	v := p.Replay(&g)
	moveAt := map[rules.Point]int{}
	moves := 0
	var last rules.Point
	for i := range v.Steps {
		next := g.Steps.At(i)
		last = next.Point
		if next.SetUp {
			delete(moveAt, last)
			continue
		}
		moves++
		if v.Ending != rules.ByIllegalMove || i < v.Steps-1 { // an illegal move lays no stone
			moveAt[last] = moves
		}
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
	return solver.Picture{
		Rows: g.Size, Cols: g.Size, Marks: marks, Caption: caption,
		Figure: func(at solver.Point) solver.Figure {
			figure := p.Board.At(at.Row, at.Col).Figure()
			figure.Move = moveAt[rules.Point{Row: int8(at.Row), Col: int8(at.Col)}]
			return figure
		},
	}
}
