// Package forced finds victories by continuous fours in positions of gomoku.
//
// The search is depth-first and keeps a table of dead ends (search.go). Unrelated fours can be played
// in any subset, so before it branches it asks whether an easier game, in which they need no trying, can be won (relaxed.go).
package forced

import (
	"slices"
	"sync"

	"github.com/boardmill/boardmill/solver/internal/fives"
	"github.com/boardmill/boardmill/solver/internal/rules"
)

const (
	// budget is how many nodes one position may take: those of the search, and the fours of the relaxed game.
	budget = 1 << 21
	// never is more moves than any win takes.
	never     = 255
	tableBits = 18
)

// A Win is what the search found in a position.
type Win struct {
	// In is the fewest moves in which the side to move wins by fours, or 0.
	In int
	// Line has both sides' moves. Of equally good ones it takes the first in reading order. A defender with no legal block passes.
	Line rules.Steps
	// Searched is false if the budget ended first. Nothing else is set then.
	Searched bool
}

// A search holds the state of one game's searches.
type search struct {
	board
	attacker fives.Colour
	pruned   bool
	budget   int
	nodes    int // that are left of it
	relaxed  relaxed

	hash uint64
	// table holds a position's hash and, in its low byte, the fewest moves that a win may take. Each game has
	// its own salt in the hashes, so that no result depends on which games this search has had before.
	table [1 << tableBits]uint64
	salt  uint64
}

var searches = sync.Pool{New: func() any { return new(search) }}

// newSearch returns a search on an empty board, which is to be put back into searches.
func newSearch(size int, rule rules.Rule, pruned bool) *search {
	s := searches.Get().(*search)
	s.Reset(size, rule)
	s.setShape(size, rule)
	s.pruned, s.budget, s.hash = pruned, budget, 0
	s.salt += 0x9e3779b97f4a7c15
	return s
}

// keyOf returns the hash of a stone.
func keyOf(at rules.Point, c fives.Colour) uint64 {
	z := (uint64(uint8(at.Row))<<16 | uint64(uint8(at.Col))<<8 | uint64(c)) * 0x9e3779b97f4a7c15
	z = (z ^ z>>30) * 0xbf58476d1ce4e5b9
	z = (z ^ z>>27) * 0x94d049bb133111eb
	return z ^ z>>31
}

func (s *search) put(at rules.Point, c fives.Colour) {
	s.Put(at, c)
	s.hash ^= keyOf(at, c)
}

func (s *search) take(at rules.Point) {
	if c := s.Board.At(int(at.Row), int(at.Col)); c != fives.None {
		s.Take(at)
		s.hash ^= keyOf(at, c)
	}
}

// find searches the position for a colour. It also reports whether the other could win at once.
func (s *search) find(attacker fives.Colour, depth int) (win Win, threatened bool) {
	s.attacker, s.nodes = attacker, s.budget
	threats := s.wins(nil, s.lines, attacker.Other())
	threatened = len(threats) > 0
	if wins := s.wins(nil, s.lines, attacker); len(wins) > 0 {
		return Win{In: 1, Line: rules.Steps{}.With(rules.Step{Point: wins[0], Colour: attacker}), Searched: true}, threatened
	}
	moves := s.shortest(depth, threats)
	if s.nodes < 0 {
		return Win{}, threatened
	}
	if moves > depth {
		return Win{Searched: true}, threatened
	}
	s.nodes = 1 << 30 // the line only retraces what the budget has allowed
	return Win{In: moves, Line: s.appendLine(nil, moves, threats), Searched: true}, threatened
}

// shortest is attack for the fewest moves. Most positions have no win, so it goes to the full depth
// at once, unless there is a short one, which a deep search might be long in finding.
func (s *search) shortest(depth int, threats []rules.Point) int {
	const short = 4
	moves := s.attack(min(short, depth), threats, &plan{})
	if moves > short && moves <= depth {
		moves = s.attack(depth, threats, &plan{})
	}
	for moves <= depth {
		fewer := s.attack(moves-1, threats, &plan{})
		if fewer >= moves {
			break
		}
		moves = fewer
	}
	return moves
}

// attack returns at most limit if the attacker wins in that many moves, and otherwise the fewest that a win may take.
// The attacker is to move and cannot win at once. threats holds the points at which the defender could.
func (s *search) attack(limit int, threats []rules.Point, known *plan) int {
	if limit < 2 {
		return 2
	}
	hash := s.hash ^ keyOf(rules.Pass, s.attacker)
	entry, key := &s.table[hash>>(64-tableBits)], (hash^s.salt)<<8
	if least := *entry ^ key; least <= never && int(least) > limit {
		return int(least)
	}
	if s.nodes--; s.nodes < 0 {
		return never
	}
	least := 0
	if s.pruned && len(threats) == 0 && !known.holds(s, limit) {
		known = &plan{}
		least = s.relax(limit, known)
	}
	if least <= limit {
		least = never
		moves := threats
		if len(threats) == 0 || s.rule == rules.Caro {
			moves = s.fours(make([]rules.Point, 0, 32), s.attacker)
		}
		for _, at := range moves {
			if least = min(least, s.four(at, limit, threats, known)); least <= limit {
				return least
			}
		}
	}
	if s.nodes >= 0 {
		*entry = key | uint64(least)
	}
	return least
}

// four is attack for the wins that start at one point.
func (s *search) four(at rules.Point, limit int, threats []rules.Point, known *plan) int {
	defender := s.attacker.Other()
	if !s.stops(at, s.attacker, threats) || s.Forbids(at, s.attacker) {
		return never
	}
	s.put(at, s.attacker)
	defer s.take(at)
	wins := s.winsNear(make([]rules.Point, 0, 8), at, s.attacker)
	if len(wins) == 0 {
		return never
	}
	most := 2
	for _, block := range s.blocks(make([]rules.Point, 0, 9), defender, wins) {
		if most = max(most, 1+s.afterBlock(block, limit-1, known)); most > limit {
			break
		}
	}
	return min(most, never)
}

// afterBlock is attack after a move of the defender.
func (s *search) afterBlock(block rules.Point, limit int, known *plan) int {
	if limit < 2 {
		return 2
	}
	s.put(block, s.attacker.Other())
	defer s.take(block)
	return s.attack(limit, s.winsNear(make([]rules.Point, 0, 8), block, s.attacker.Other()), known)
}

// appendLine appends the line of a win that takes exactly so many moves, at least two.
func (s *search) appendLine(line rules.Steps, moves int, threats []rules.Point) rules.Steps {
	defender := s.attacker.Other()
	fours := s.fours(nil, s.attacker)
	at := fours[slices.IndexFunc(fours, func(at rules.Point) bool { return s.four(at, moves, threats, &plan{}) <= moves })]
	s.put(at, s.attacker)
	defer s.take(at)
	wins := s.winsNear(nil, at, s.attacker)

	blocks := s.blocks(nil, defender, wins)
	if moves == 2 { // nothing helps, so the defender takes one of the wins if it may
		blocks = slices.DeleteFunc(slices.Clone(wins), func(at rules.Point) bool { return s.Forbids(at, defender) })
	}
	block := rules.Pass
	if i := slices.IndexFunc(blocks, func(at rules.Point) bool { return s.afterBlock(at, moves-2, &plan{}) > moves-2 }); i >= 0 {
		block = blocks[i]
		s.put(block, defender)
		defer s.take(block)
	}
	line = line.With(rules.Step{Point: at, Colour: s.attacker}).With(rules.Step{Point: block, Colour: defender})
	if moves == 2 {
		return line.With(rules.Step{Point: s.winsNear(nil, at, s.attacker)[0], Colour: s.attacker})
	}
	return s.appendLine(line, moves-1, s.winsNear(nil, block, defender))
}
