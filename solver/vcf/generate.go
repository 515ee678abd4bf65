package vcf

import (
	"fmt"
	"slices"
	"strings"

	"github.com/boardmill/boardmill/solver"
	"github.com/boardmill/boardmill/solver/internal/fives"
	"github.com/boardmill/boardmill/solver/internal/forced"
	"github.com/boardmill/boardmill/solver/internal/group"
	"github.com/boardmill/boardmill/solver/internal/rules"
)

const minGeneratedSize = 9

// A motif is rows of stones: X for the side to move and O for the other. Each x and o is there half of the time.
const (
	counterFour = "....../OXXX../....XO/....XO/.....o/......"
	foulBlock   = "......./OXXX.../....oO./...O.O./......."
	overline    = "......./OXXX..x/....X../....X../......."
	fourThree   = "....../OXXX../....X./....x./......"
	idleFour    = "OXXX.."
)

func kinds() []solver.Kind {
	anyRule := []rules.Rule{rules.Freestyle, rules.Standard, rules.Caro, rules.Renju}
	idle := append([]string{fourThree}, slices.Repeat([]string{idleFour}, 5)...)
	return []solver.Kind{
		{Name: "crowded", Summary: "stones around the centre, under all rules", Generate: generator(anyRule, fives.None)},
		{Name: "counter-four", Summary: "a win, unless the block makes a four", Generate: generator(anyRule, fives.None, counterFour)},
		{Name: "foul-block", Summary: "renju in which black's only block may be a foul", Generate: generator(anyRule[3:], fives.White, foulBlock)},
		{Name: "overline", Summary: "a win, unless its four only leads to six", Generate: generator(anyRule[1:], fives.None, overline)},
		{Name: "idle-fours", Summary: "many fours that lead nowhere, and perhaps a win", Generate: generator(anyRule, fives.None, idle...)},
	}
}

// generator returns a Kind's function. Either side is to move if toMove is None. Without motifs the centre is crowded.
func generator(among []rules.Rule, toMove fives.Colour, motifs ...string) func(*solver.Rand, int, *solver.Board) {
	const (
		crowdSide, leastCrowd, mostCrowd = 9, 7, 14
		leastStones                      = 6 // of each colour
	)
	return func(r *solver.Rand, size int, b *solver.Board) {
		size = r.Size(size, rules.DefaultSize, rules.DefaultSize)
		rule, attacker := among[r.Below(len(among))], toMove
		if attacker == fives.None {
			attacker = fives.Black + fives.Colour(r.Below(2))
		}
		var cells solver.Board
		for {
			cells.Reset(size, size, unused)
			for _, motif := range motifs {
				lay(r, cells, motif, attacker)
			}
			if len(motifs) == 0 {
				scatter(r, cells, crowdSide, r.Between(leastCrowd, mostCrowd), attacker)
			} else {
				scatter(r, cells, size, leastStones, attacker)
			}
			if g := setUp(cells, rule); check(&g, new(rules.Position)) == nil && g.ToMove() == attacker {
				g.Store(b)
				return
			}
		}
	}
}

// unused is an empty cell that no motif needs.
const unused = ' '

// lay lays a motif in any orientation, if a few tries find room for it.
func lay(r *solver.Rand, b solver.Board, motif string, attacker fives.Colour) {
	const tries = 20
	rows := strings.Split(motif, "/")
	height, width, size := len(rows), len(rows[0]), b.Rows
	for range tries {
		top, left, image := r.Below(size-height+1), r.Below(size-width+1), r.Below(8)
		var places []int
		for i := range height * width {
			row, col := top+i/width, left+i%width
			row, col = []int{row, size - 1 - row}[image&1], []int{col, size - 1 - col}[image>>1&1]
			places = append(places, []int{row*size + col, col*size + row}[image>>2])
		}
		if slices.ContainsFunc(places, func(at int) bool { return b.Cells[at] != unused }) {
			continue
		}
		for i, at := range places {
			b.Cells[at] = '0'
			if symbol := rows[i/width][i%width]; symbol == 'X' || symbol == 'x' && r.Percent(50) {
				b.Cells[at] += byte(attacker)
			} else if symbol == 'O' || symbol == 'o' && r.Percent(50) {
				b.Cells[at] += byte(attacker.Other())
			}
		}
		return
	}
}

// scatter adds stones within a central square, as far as it has room, until each colour has at least so many and it is toMove's turn.
func scatter(r *solver.Rand, b solver.Board, side, least int, toMove fives.Colour) {
	var free []int
	margin := (b.Rows - side) / 2
	for i := range side * side {
		if at := (margin+i/side)*b.Rows + margin + i%side; b.Cells[at] == unused {
			free = append(free, at)
		}
	}
	group.Shuffle(r, free)
	black, white := strings.Count(string(b.Cells), "1"), strings.Count(string(b.Cells), "2")
	each := max(least, black, white)
	missing := strings.Repeat("1", each+int(toMove-fives.Black)-black) + strings.Repeat("2", each-white)
	for i := range min(len(free), len(missing)) {
		b.Cells[free[i]] = missing[i]
	}
}

const levelCount = 5

// levelShape returns a level's side, and the shorter of its two lengths of a win.
func levelShape(level int) (side, winIn int) { return 7 + level, 1 + level }

func levels() *solver.Levels {
	l := &solver.Levels{Group: levelGroup}
	for level := 1; level <= levelCount; level++ {
		side, winIn := levelShape(level)
		l.Summaries = append(l.Summaries, fmt.Sprintf("a side of %d; a win in %d, in %d, or none", side, winIn, winIn+1))
	}
	return l
}

// levelGroup moves one stone at a time, and keeps the moves that do not shorten the win. Its position without
// a win is one such move away from one that has it.
func levelGroup(r *solver.Rand, level int) []solver.Board {
	const tries = 150
	side, winIn := levelShape(level)
	toMove := fives.Black + fives.Colour(r.Below(2))
	var cells, b solver.Board
	cells.Reset(side, side, unused)
	scatter(r, cells, side, side*side/6, toMove)
	reached, hasNone := 0, false
	return group.Gather(&b, 3, tries, func() (answer int, ok bool) {
		next := cells.Clone()
		group.Swap(r, next.Cells)
		g := setUp(next, rules.Standard)
		if check(&g, new(rules.Position)) != nil {
			return 0, false
		}
		win := forced.Find(&g, toMove, winIn+1, true)
		if !win.Searched {
			return 0, false
		}
		if win.In >= reached {
			cells, reached = next, win.In
		}
		g.Store(&b)
		if win.In == 0 && reached >= winIn && !hasNone {
			win = forced.Find(&g, toMove, forced.DefaultDepth, true)
			hasNone = win.Searched && win.In == 0
			return 0, hasNone
		}
		return win.In, win.In >= winIn
	})
}
