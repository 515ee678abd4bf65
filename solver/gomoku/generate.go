package gomoku

import (
	"math/bits"

	"github.com/boardmill/boardmill/solver"
	"github.com/boardmill/boardmill/solver/internal/fives"
	"github.com/boardmill/boardmill/solver/internal/rules"
)

func kinds() []solver.Kind {
	all := []solver.Kind{{
		Name:     "played",
		Summary:  "games under all rules: black wins, white wins and unfinished ones in equal shares, and a tenth draws",
		Generate: generator(rules.NoRule, anyGoal),
	}}
	for r, name := range rules.RuleNames {
		all = append(all, solver.Kind{Name: name, Summary: "the same under the " + name + " rule", Generate: generator(rules.Rule(r), anyGoal)})
	}
	return append(all,
		solver.Kind{Name: "fouls", Summary: "renju games that black loses by a foul", Generate: generator(rules.Renju, foulGoal)},
		solver.Kind{Name: "illegal", Summary: "games that end with a move on a taken point", Generate: generator(rules.NoRule, illegalGoal)},
	)
}

// A goal is how a generated game is to end.
type goal struct {
	ending rules.Ending
	mover  fives.Colour // who makes the five or the foul
}

func anyGoal(r *solver.Rand) goal {
	switch n := r.Below(10); {
	case n < 6:
		return goal{rules.ByFive, fives.Black + fives.Colour(n&1)}
	case n < 9:
		return goal{ending: rules.Unfinished}
	default:
		return goal{ending: rules.ByFullBoard}
	}
}

func foulGoal(*solver.Rand) goal    { return goal{rules.ByFoul, fives.Black} }
func illegalGoal(*solver.Rand) goal { return goal{ending: rules.ByIllegalMove} }

// generator returns a Kind's function for one rule, or with NoRule for all.
func generator(fixed rules.Rule, pick func(*solver.Rand) goal) func(*solver.Rand, int, *solver.Board) {
	return func(r *solver.Rand, size int, b *solver.Board) {
		size = r.Size(size, rules.DefaultSize, rules.DefaultSize)
		g := gameBuilder{rand: r, game: rules.Game{Size: size, Rule: fixed, Steps: make(rules.Steps, 0, 256)}}
		if fixed == rules.NoRule {
			g.game.Rule = rules.Rule(r.Below(len(rules.RuleNames)))
		}
		aim := pick(r)
		for attempt := 0; !g.playTo(aim, attempt); {
			attempt++
		}
		g.game.Store(b)
	}
}

// A gameBuilder makes up one game.
type gameBuilder struct {
	rand     *solver.Rand
	game     rules.Game
	position rules.Position
}

func (g *gameBuilder) restart() {
	g.game.Steps = g.game.Steps[:0]
	g.position.Reset(g.game.Size, g.game.Rule)
}

func (g *gameBuilder) mover() fives.Colour { return fives.Black + fives.Colour(g.game.Steps.Len()&1) }

func (g *gameBuilder) add(at rules.Point) {
	g.position.Play(at, g.mover(), new(rules.Verdict))
	g.game.Steps = g.game.Steps.WithMove(at)
}

// try returns how a move on a free point would end the game.
func (g *gameBuilder) try(at rules.Point) rules.Ending {
	var v rules.Verdict
	g.position.Play(at, g.mover(), &v)
	g.position.Take(at)
	return v.Ending
}

// playTo plays a new game, and reports whether it reached the goal.
func (g *gameBuilder) playTo(aim goal, attempt int) bool {
	if aim.ending == rules.ByFullBoard {
		return g.playDraw(attempt)
	}
	g.restart()
	size := g.game.Size
	length := size * size
	if aim.mover == fives.None {
		const shortest, longest = 8, 60 // of a game that ends in no five or foul
		length = g.rand.Between(min(shortest, size), min(longest, size*size/2))
	}
	third := size / 3
	g.add(rules.Point{Row: int8(g.rand.Between(third, size-1-third)), Col: int8(g.rand.Between(third, size-1-third))})
	for g.game.Steps.Len() < length {
		at, end, ok := g.choose(aim)
		if !ok {
			return false
		}
		g.add(at)
		if end != rules.Unfinished {
			return true
		}
	}
	if aim.ending == rules.ByIllegalMove {
		g.add(g.game.Steps.At(g.rand.Below(length)).Point)
	}
	return aim.mover == fives.None
}

// choose returns the best of a few moves near earlier ones. It ends the game only as the goal says.
func (g *gameBuilder) choose(aim goal) (best rules.Point, end rules.Ending, ok bool) {
	const (
		candidates       = 3
		winnerCandidates = 10 // the side that is to end the game looks at more, and so plays better
		maxTries         = 200
		recentMoves      = 8 // near which the first try is made; each further try goes one move back
	)
	mover := g.mover()
	played := g.game.Steps.Len()
	wanted := candidates
	if mover == aim.mover {
		wanted = winnerCandidates
	}
	bestScore := -1
	for tries := 0; tries < maxTries && wanted > 0; tries++ {
		near := g.game.Steps.At(played - 1 - g.rand.Below(min(played, recentMoves+tries)))
		at := near.Along(fives.Direction(g.rand.Below(4)), g.rand.Between(-2, 2))
		if !g.position.IsFree(at) {
			continue
		}
		if end := g.try(at); end != rules.Unfinished {
			if end == aim.ending && mover == aim.mover {
				return at, end, true
			}
			continue
		}
		wanted--
		if score := 2*g.lineScore(at, mover) + g.lineScore(at, mover.Other()); score > bestScore {
			best, bestScore = at, score
		}
	}
	return best, rules.Unfinished, bestScore >= 0
}

// lineScore rates a point by the stones of a colour near it. Those in one line count most.
func (g *gameBuilder) lineScore(at rules.Point, c fives.Colour) (score int) {
	for d := range fives.Direction(4) {
		stones, bit := g.position.Line(at, d, c)
		near := bits.OnesCount32(stones << 3 >> bit & 0x7F)
		score += near * near
	}
	return score
}

// playDraw fills the board in a random order with stones that have no five. Later attempts keep
// closer to a pattern in which no order has a foul.
func (g *gameBuilder) playDraw(attempt int) bool {
	left := g.drawnStones(g.game.Size * g.game.Size >> (1 + attempt))
	g.restart()
	for len(left[fives.Black])+len(left[fives.White]) > 0 {
		own := &left[g.mover()]
		if len(*own) == 0 {
			g.add(rules.Pass)
			continue
		}
		i := g.rand.Below(len(*own))
		if g.try((*own)[i]) == rules.ByFoul {
			return false
		}
		g.add((*own)[i])
		(*own)[i] = (*own)[len(*own)-1]
		*own = (*own)[:len(*own)-1]
	}
	return true
}

// drawnStones returns, by colour, the points of a full board with no run of five. It starts from a
// pattern of pairs, and that many times swaps two stones unless this makes a five.
func (g *gameBuilder) drawnStones(swaps int) (points [3][]rules.Point) {
	g.restart()
	p := &g.position
	size := g.game.Size
	for row := range size {
		for col := range size {
			at := rules.Point{Row: int8(row), Col: int8(col)}
			c := fives.Black + fives.Colour(((col+1)/2+row)&1)
			p.Put(at, c)
			points[c] = append(points[c], at)
		}
	}
	swap := func(black, white *rules.Point) (makesFive bool) {
		p.Take(*black)
		p.Take(*white)
		*black, *white = *white, *black
		makesFive = p.Put(*black, fives.Black)
		return p.Put(*white, fives.White) || makesFive
	}
	for range swaps {
		black := &points[fives.Black][g.rand.Below(len(points[fives.Black]))]
		white := &points[fives.White][g.rand.Below(len(points[fives.White]))]
		if swap(black, white) {
			swap(black, white)
		}
	}
	return points
}
