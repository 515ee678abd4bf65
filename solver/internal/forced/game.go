package forced

import (
	"fmt"
	"strconv"

	"github.com/boardmill/boardmill/solver"
	"github.com/boardmill/boardmill/solver/internal/fives"
	"github.com/boardmill/boardmill/solver/internal/rules"
)

// The most moves of a win that is looked for.
const (
	DefaultDepth = 10
	maxDepth     = 50
	depthOption  = "depth"
)

// UnsearchedNote is the count in a run's summary of the positions that are not Searched.
const UnsearchedNote = "positions not searched to the end (see --depth)"

// DepthOption returns the option that DepthOf reads. apply gives a puzzle its value.
func DepthOption(apply func(p *solver.Puzzle, depth int)) solver.Option {
	check := func(value string) error {
		if depth, err := strconv.Atoi(value); err != nil || depth < 1 || depth > maxDepth {
			return fmt.Errorf("%q is no depth; expected 1 to %d moves", value, maxDepth)
		}
		return nil
	}
	return solver.Option{
		Name: depthOption, Summary: "the most moves of a forced win, the five included (default 10)", Check: check,
		Apply: func(p *solver.Puzzle, options solver.Options) { apply(p, DepthOf(options)) },
	}
}

// DepthOf returns the depth that the options ask for.
func DepthOf(options solver.Options) int {
	if depth, err := strconv.Atoi(options[depthOption]); err == nil {
		return depth
	}
	return DefaultDepth
}

// apply takes a legal step.
func (s *search) apply(step rules.Step) {
	if step.Point == rules.Pass {
		return
	}
	s.take(step.Point)
	if step.Colour != fives.None {
		s.put(step.Point, step.Colour)
	}
}

// Find searches the last position of a game that nobody has won. Only its speed depends on pruned, and so whether it is Searched.
func Find(g *rules.Game, toMove fives.Colour, depth int, pruned bool) Win {
	s := newSearch(g.Size, g.Rule, pruned)
	defer searches.Put(s)
	for i := range g.Steps.Len() {
		s.apply(g.Steps.At(i))
	}
	win, _ := s.find(toMove, depth)
	return win
}

// A Turn is the position before a move of a game.
type Turn struct {
	Win
	ToMove fives.Colour
	// Missed tells that there was a win, and that the side then lost, or had none in its next position.
	Missed    bool
	MustBlock bool
}

// Review searches the position before each move up to a game's end, but for an illegal one. They share the table of dead ends.
func Review(g *rules.Game, v *rules.Verdict, depth int) []Turn {
	s := newSearch(g.Size, g.Rule, true)
	defer searches.Put(s)
	turns := make([]Turn, 0, v.Moves)
	var winning [3]*Turn // by colour, its last turn if that had a win
	next := func(c fives.Colour) Turn {
		turn := Turn{ToMove: c}
		turn.Win, turn.MustBlock = s.find(c, depth)
		if winning[c] != nil {
			winning[c].Missed = turn.Searched && turn.In == 0
		}
		winning[c] = nil
		return turn
	}
	for i := range v.Played() {
		step := g.Steps.At(i)
		if !step.SetUp {
			if turns = append(turns, next(step.Colour)); turns[len(turns)-1].In > 0 {
				winning[step.Colour] = &turns[len(turns)-1]
			}
		}
		s.apply(step)
	}
	if v.Ending == rules.ByFive || v.Ending == rules.ByFoul {
		if last := winning[fives.Colour(v.Winner).Other()]; last != nil {
			last.Missed = true
		}
	} else if len(turns) > 0 {
		if c := turns[len(turns)-1].ToMove.Other(); winning[c] != nil {
			next(c)
		}
	}
	return turns
}

// Picture draws the last position of a game that nobody has won, and a win from it. Moves are numbered, and the win's are marked.
func Picture(g *rules.Game, toMove fives.Colour, win Win, depth int) solver.Picture {
	caption := fmt.Sprintf("%s: %s to move ", rules.RuleNames[g.Rule], rules.ResultNames[toMove])
	switch {
	case win.In > 0:
		caption += fmt.Sprintf("wins in %d: %s", win.In, rules.AppendMoveList(nil, win.Line, g.Size))
	case win.Searched:
		caption += fmt.Sprintf("has no win by fours within %d", depth)
	default:
		caption += "was not searched to the end"
	}
	picture := rules.Picture(g.Size, append(g.Steps[:len(g.Steps):len(g.Steps)], win.Line...))
	picture.Caption, picture.Notated = caption, true
	for i := range win.Line.Len() {
		if at := win.Line.At(i).Point; at != rules.Pass {
			picture.Marks = append(picture.Marks, solver.Point{Row: int(at.Row), Col: int(at.Col)})
		}
	}
	return picture
}
