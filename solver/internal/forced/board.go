package forced

import (
	"math/bits"
	"slices"

	"github.com/boardmill/boardmill/solver/internal/fives"
	"github.com/boardmill/boardmill/solver/internal/rules"
)

// A board is a position that can list its threats. A window is five points in a row that could become a five of one colour.
type board struct {
	rules.Position
	size   int
	rule   rules.Rule
	lines  []line            // those of five points or more
	inside [4][32][32]uint32 // by direction and point, the bits of its line that are on the board
}

// A line is given by any of its points.
type line struct {
	at rules.Point
	d  fives.Direction
}

// setShape lists the lines of a board of that size.
func (b *board) setShape(size int, rule rules.Rule) {
	b.rule = rule
	if size == b.size {
		return
	}
	b.size, b.lines = size, b.lines[:0]
	for d := range fives.Direction(4) {
		for first := range rules.Points(size) {
			if first.Along(d, -1).IsOn(size) {
				continue
			}
			length := 0
			for first.Along(d, length).IsOn(size) {
				length++
			}
			_, bit := b.Line(first, d, fives.Black)
			for i := range length {
				at := first.Along(d, i)
				b.inside[d][at.Row][at.Col] = (1<<length - 1) << bit
			}
			if length >= 5 {
				b.lines = append(b.lines, line{first, d})
			}
		}
	}
}

// room returns the points of a line that are free or have a colour's stones.
func (b *board) room(l line, c fives.Colour) uint32 {
	other, _ := b.Line(l.at, l.d, c.Other())
	return b.inside[l.d&3][l.at.Row&31][l.at.Col&31] &^ other
}

// windows returns the first bits of a colour's windows on a line that has its stones own.
func (b *board) windows(l line, c fives.Colour, own uint32) uint32 {
	starts := runs(b.room(l, c))
	if !b.rule.OverlineWins(c) {
		starts &^= own<<1 | own>>5
	}
	return starts
}

// runs returns the bits at which five set bits in a row start.
func runs(set uint32) uint32 { return set & (set >> 1) & (set >> 2) & (set >> 3) & (set >> 4) }

// holding returns the bits from which exactly n of five bits are set, for an n of 3 or 4.
func holding(set uint32, n int) uint32 {
	if bits.OnesCount32(set) < n { // as on most lines, which this spares the call
		return 0
	}
	return addFives(set, n)
}

// addFives is holding by two full adders.
func addFives(set uint32, n int) uint32 {
	a, b, c, d, e := set, set>>1, set>>2, set>>3, set>>4
	sum, carry := a^b^c, a&b|c&(a^b)
	odd, secondCarry := sum^d^e, sum&d|e&(sum^d)
	if n == 3 {
		return odd & (carry ^ secondCarry)
	}
	return carry & secondCarry &^ odd
}

// addGaps adds the free points of a line's windows with n stones to a list in reading order.
func (b *board) addGaps(list []rules.Point, l line, c fives.Colour, n int) []rules.Point {
	own, bit := b.Line(l.at, l.d, c)
	starts := holding(own, n)
	if starts == 0 {
		return list
	}
	starts &= b.windows(l, c, own)
	for gaps := (starts | starts<<1 | starts<<2 | starts<<3 | starts<<4) &^ own; gaps != 0; gaps &= gaps - 1 {
		list = insert(list, l.at.Along(l.d, bits.TrailingZeros32(gaps)-bit))
	}
	return list
}

// insert adds a point to a list in reading order, unless it is there.
func insert(list []rules.Point, at rules.Point) []rules.Point {
	i := 0
	for i < len(list) && (list[i].Row < at.Row || list[i].Row == at.Row && list[i].Col < at.Col) {
		i++
	}
	if i < len(list) && list[i] == at {
		return list
	}
	return slices.Insert(list, i, at)
}

// fours lists the points that may make a four. Like the next two, it fills an empty list.
func (b *board) fours(list []rules.Point, c fives.Colour) []rules.Point {
	for _, l := range b.lines {
		list = b.addGaps(list, l, c, 3)
	}
	return list
}

// wins lists the points on some lines at which a colour wins at once.
func (b *board) wins(list []rules.Point, lines []line, c fives.Colour) []rules.Point {
	for _, l := range lines {
		list = b.addGaps(list, l, c, 4)
	}
	if b.rule != rules.Caro { // under which alone a full window may be no win
		return list
	}
	return slices.DeleteFunc(list, func(at rules.Point) bool { return !b.Wins(at, c) })
}

// winsNear lists the wins on the lines through a point.
func (b *board) winsNear(list []rules.Point, at rules.Point, c fives.Colour) []rules.Point {
	return b.wins(list, []line{{at, 0}, {at, 1}, {at, 2}, {at, 3}}, c)
}

// stops reports whether a stone of c on a free point leaves the other colour none of its wins.
func (b *board) stops(at rules.Point, c fives.Colour, wins []rules.Point) bool {
	if b.rule != rules.Caro {
		return len(wins) == 0 || len(wins) == 1 && wins[0] == at
	}
	b.Put(at, c)
	defer b.Take(at)
	return !slices.ContainsFunc(wins, func(win rules.Point) bool { return b.Wins(win, c.Other()) })
}

// blocks lists the legal moves of c that stop all the other colour's wins, of which there is at least one.
func (b *board) blocks(list []rules.Point, c fives.Colour, wins []rules.Point) []rules.Point {
	list = append(list, wins[0])
	for d := fives.Direction(0); d < 4 && b.rule == rules.Caro; d++ {
		for _, step := range [2]int{-1, 1} {
			end := wins[0].Along(d, step)
			for b.Board.At(int(end.Row), int(end.Col)) == c.Other() {
				end = end.Along(d, step)
			}
			if b.IsFree(end) {
				list = insert(list, end)
			}
		}
	}
	return slices.DeleteFunc(list, func(at rules.Point) bool { return !b.stops(at, c, wins) || b.Forbids(at, c) })
}
