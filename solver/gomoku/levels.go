package gomoku

import (
	"fmt"

	"github.com/boardmill/boardmill/solver"
	"github.com/boardmill/boardmill/solver/internal/fives"
	"github.com/boardmill/boardmill/solver/internal/group"
	"github.com/boardmill/boardmill/solver/internal/rules"
)

// levelShapes gives each level's size, and how many more fours of each colour are laid.
var levelShapes = []struct{ size, misses int }{{6, 0}, {9, 1}, {12, 2}, {rules.DefaultSize, 4}, {19, 6}}

func levels() *solver.Levels {
	l := &solver.Levels{Group: levelGroup}
	for _, shape := range levelShapes {
		l.Summaries = append(l.Summaries, fmt.Sprintf("a side of %d; fours of each colour: %d", shape.size, 1+shape.misses))
	}
	return l
}

// levelGroup returns three games that differ in their last move: it makes a five, leaves the game
// unfinished, or loses on a taken point. So their length does not tell the winner.
func levelGroup(r *solver.Rand, level int) []solver.Board {
	shape := levelShapes[level-1]
	near, ok := group.NewNearFives(r, shape.size, shape.misses, group.Fours)
	if !ok {
		return nil
	}
	pointOf := func(cell int) rules.Point { return rules.PointAt(cell/shape.size, cell%shape.size, shape.size) }
	var stones [2][]rules.Point // black's and white's
	for at, cell := range near.Cells {
		if cell != group.Empty {
			colour := cell - group.Stones[0]
			stones[colour] = append(stones[colour], pointOf(at))
		}
	}
	mover := r.Below(2)
	if mover == 1 {
		stones[0] = append(stones[0], pointOf(near.Spare[0]))
	}
	group.Shuffle(r, stones[0])
	group.Shuffle(r, stones[1])
	var opening rules.Steps
	for i := range len(stones[0]) + len(stones[1]) {
		opening = opening.WithMove(stones[i%2][i/2])
	}

	colour := fives.Black + fives.Colour(mover)
	lastMoves := []struct {
		at     rules.Point
		winner rules.Result
	}{
		{pointOf(near.Gap[mover]), rules.Result(colour)},
		{pointOf(near.Spare[mover]), rules.NoResult},
		{opening.At(r.Below(opening.Len())).Point, rules.Result(colour.Other())},
	}
	boards := make([]solver.Board, len(lastMoves))
	var p rules.Position
	for i, last := range lastMoves {
		g := rules.Game{Size: shape.size, Rule: rules.Standard, Steps: opening.WithMove(last.at)}
		if v := p.Replay(&g); v.Winner != last.winner || v.Steps != g.Steps.Len() {
			return nil
		}
		g.Store(&boards[i])
	}
	return boards
}
