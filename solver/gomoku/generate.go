package gomoku

import (
	"math/bits"

	"github.com/boardmill/boardmill/solver"
	"github.com/boardmill/boardmill/solver/internal/fives"
)

func kinds() []solver.Kind {
	all := []solver.Kind{{
		Name:     "played",
		Summary:  "games under all rules: black wins, white wins and unfinished ones in equal shares, and a tenth draws",
		Generate: generator(noRule, anyGoal),
	}}
	for r, name := range ruleNames {
		all = append(all, solver.Kind{Name: name, Summary: "the same under the " + name + " rule", Generate: generator(rule(r), anyGoal)})
	}
	return append(all,
		solver.Kind{Name: "fouls", Summary: "renju games that black loses by a foul", Generate: generator(renju, foulGoal)},
		solver.Kind{Name: "illegal", Summary: "games that end with a move on a taken point", Generate: generator(noRule, illegalGoal)},
	)
}

// A goal is how a generated game is to end.
type goal struct {
	ending ending
	mover  fives.Colour // who makes the five or the foul
}

func anyGoal(r *solver.Rand) goal {
	switch n := r.Below(10); {
	case n < 6:
		return goal{byFive, fives.Black + fives.Colour(n&1)}
	case n < 9:
		return goal{ending: unfinished}
	default:
		return goal{ending: byFullBoard}
	}
}

func foulGoal(*solver.Rand) goal    { return goal{byFoul, fives.Black} }
func illegalGoal(*solver.Rand) goal { return goal{ending: byIllegalMove} }

// generator returns a Kind's function for one rule, or with noRule for all.
func generator(fixed rule, pick func(*solver.Rand) goal) func(*solver.Rand, int, *solver.Board) {
	return func(r *solver.Rand, size int, b *solver.Board) {
		m := match{rand: r, game: game{size: r.Size(size, defaultSize, defaultSize), rule: fixed, steps: make(steps, 0, 256)}}
		if fixed == noRule {
			m.game.rule = rule(r.Below(len(ruleNames)))
		}
		aim := pick(r)
		for attempt := 0; !m.playTo(aim, attempt); {
			attempt++
		}
		m.game.store(b)
	}
}

// A match is a game being made up.
type match struct {
	rand     *solver.Rand
	game     game
	position position
}

func (m *match) restart() {
	m.game.steps = m.game.steps[:0]
	m.position.reset(m.game.size, m.game.rule)
}

func (m *match) mover() fives.Colour { return fives.Black + fives.Colour(m.game.steps.len()&1) }

func (m *match) add(at point) {
	m.position.play(at, m.mover(), new(verdict))
	m.game.steps = m.game.steps.withMove(at)
}

// try returns how a move on a free point would end the game.
func (m *match) try(at point) ending {
	var v verdict
	m.position.play(at, m.mover(), &v)
	m.position.take(at)
	return v.ending
}

// playTo plays a new game, and reports whether it reached the goal.
func (m *match) playTo(aim goal, attempt int) bool {
	if aim.ending == byFullBoard {
		return m.playDraw(attempt)
	}
	m.restart()
	size := m.game.size
	length := size * size
	if aim.mover == fives.None {
		length = m.rand.Between(min(8, size), min(60, size*size/2))
	}
	third := size / 3
	m.add(point{int8(m.rand.Between(third, size-1-third)), int8(m.rand.Between(third, size-1-third))})
	for m.game.steps.len() < length {
		at, end, ok := m.choose(aim)
		if !ok {
			return false
		}
		if m.add(at); end != unfinished {
			return true
		}
	}
	if aim.ending == byIllegalMove {
		m.add(m.game.steps.at(m.rand.Below(length)).point)
	}
	return aim.mover == fives.None
}

// choose returns the most promising of a few moves near earlier ones. It ends the game only as the goal says.
func (m *match) choose(aim goal) (best point, end ending, ok bool) {
	mover, played := m.mover(), m.game.steps.len()
	wanted, bestScore := 3, -1
	if mover == aim.mover {
		wanted = 10
	}
	for tries := 0; tries < 200 && wanted > 0; tries++ {
		near := m.game.steps.at(played - 1 - m.rand.Below(min(played, 8+tries)))
		at := near.along(fives.Direction(m.rand.Below(4)), m.rand.Between(-2, 2))
		if !m.position.isFree(at) {
			continue
		}
		if end := m.try(at); end != unfinished {
			if end == aim.ending && mover == aim.mover {
				return at, end, true
			}
			continue
		}
		wanted--
		if score := 2*m.promise(at, mover) + m.promise(at, mover.Other()); score > bestScore {
			best, bestScore = at, score
		}
	}
	return best, unfinished, bestScore >= 0
}

// promise grows with the stones of a colour near a point, most if they are in one line.
func (m *match) promise(at point, c fives.Colour) (score int) {
	for d := range fives.Direction(4) {
		stones, bit := m.position.line(at, d, c)
		near := bits.OnesCount32(stones << 3 >> bit & 0x7F)
		score += near * near
	}
	return score
}

// playDraw fills the board in a random order with stones that have no five. Later attempts keep
// closer to a pattern in which no order has a foul.
func (m *match) playDraw(attempt int) bool {
	left := m.drawnStones(m.game.size * m.game.size >> (1 + attempt))
	m.restart()
	for len(left[fives.Black])+len(left[fives.White]) > 0 {
		own := &left[m.mover()]
		if len(*own) == 0 {
			m.add(pass)
			continue
		}
		i := m.rand.Below(len(*own))
		if m.try((*own)[i]) == byFoul {
			return false
		}
		m.add((*own)[i])
		(*own)[i] = (*own)[len(*own)-1]
		*own = (*own)[:len(*own)-1]
	}
	return true
}

// drawnStones returns, by colour, the points of a full board with no run of five: pairs of
// stones in turn, with some tries to swap two.
func (m *match) drawnStones(swaps int) (points [3][]point) {
	m.restart()
	p, size := &m.position, m.game.size
	for row := range size {
		for col := range size {
			at, c := point{int8(row), int8(col)}, fives.Black+fives.Colour(((col+1)/2+row)&1)
			p.put(at, c)
			points[c] = append(points[c], at)
		}
	}
	swap := func(black, white *point) (makesFive bool) {
		p.take(*black)
		p.take(*white)
		*black, *white = *white, *black
		makesFive = p.put(*black, fives.Black)
		return p.put(*white, fives.White) || makesFive
	}
	for range swaps {
		black := &points[fives.Black][m.rand.Below(len(points[fives.Black]))]
		white := &points[fives.White][m.rand.Below(len(points[fives.White]))]
		if swap(black, white) {
			swap(black, white)
		}
	}
	return points
}
