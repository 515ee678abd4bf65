package rules

import (
	"math/bits"

	"github.com/boardmill/boardmill/solver"
	"github.com/boardmill/boardmill/solver/internal/fives"
	"github.com/boardmill/boardmill/solver/internal/symmetry"
)

// A Position is a board in play. Beside the stones it keeps each line of the board as a bit set per
// colour, in which the bits rise along the line's fives.Steps. Indexes are masked to spare bounds checks.
type Position struct {
	size   int
	rule   Rule
	stones int
	Board  fives.Board
	lines  [2][4][64]uint32 // by colour, direction and line
}

// Reset makes p an empty board.
func (p *Position) Reset(size int, r Rule) { *p = Position{size: size, rule: r} }

// locate returns the line through a point in one direction, and the point's bit in it.
func locate(at Point, d fives.Direction) (line, bit int) {
	row, col := int(at.Row), int(at.Col)
	switch d {
	case fives.Horizontal:
		return row & 63, col
	case fives.Vertical:
		return col & 63, row
	case fives.Falling:
		return (col - row) & 63, col
	default:
		return (col + row) & 63, col
	}
}

// Along returns the point n steps from p.
func (p Point) Along(d fives.Direction, n int) Point {
	return Point{p.Row + int8(n*fives.Steps[d].Row), p.Col + int8(n*fives.Steps[d].Col)}
}

func (p *Position) at(at Point) fives.Colour { return p.Board.At(int(at.Row), int(at.Col)) }

// IsFree reports whether a point is on the board and empty.
func (p *Position) IsFree(at Point) bool { return at.IsOn(p.size) && p.at(at) == fives.None }

// linesThrough returns a colour's bit sets for the four lines through a point, as locate finds them.
func (p *Position) linesThrough(at Point, c fives.Colour) (horizontal, vertical, falling, rising *uint32) {
	l := &p.lines[(c-1)&1]
	return &l[fives.Horizontal][at.Row&63], &l[fives.Vertical][at.Col&63],
		&l[fives.Falling][(at.Col-at.Row)&63], &l[fives.Rising][(at.Col+at.Row)&63]
}

// Put lays a stone on a free point, and reports whether one of its lines now has five or more in a row.
func (p *Position) Put(at Point, c fives.Colour) bool {
	p.Board.Set(int(at.Row), int(at.Col), c)
	p.stones++
	h, v, f, r := p.linesThrough(at, c)
	colBit := uint32(1) << (at.Col & 31)
	*h |= colBit
	*v |= 1 << (at.Row & 31)
	*f |= colBit
	*r |= colBit
	return fiveStarts(uint64(*h)<<32|uint64(*v))|fiveStarts(uint64(*f)<<32|uint64(*r)) != 0
}

// fiveStarts returns the bits at which five set bits in a row start.
func fiveStarts(stones uint64) uint64 {
	pairs := stones & (stones >> 1)
	return pairs & (pairs >> 2) & (stones >> 4)
}

// Take clears a point of the board.
func (p *Position) Take(at Point) {
	c := p.at(at)
	if c == fives.None {
		return
	}
	p.Board.Set(int(at.Row), int(at.Col), fives.None)
	p.stones--
	for d := range fives.Direction(4) {
		line, bit := locate(at, d)
		p.lines[c-1][d][line] &^= 1 << bit
	}
}

// Line returns a colour's stones on the line through a point, and the point's bit.
func (p *Position) Line(at Point, d fives.Direction, c fives.Colour) (stones uint32, bit int) {
	line, bit := locate(at, d)
	return p.lines[(c-1)&1][d&3][line], bit
}

// runAround returns how many stones in a row lie before and after a bit.
func runAround(stones uint32, bit int) (before, after int) {
	below := uint32(uint64(stones) << 32 >> (bit & 63))
	above := stones >> (bit & 31) >> 1
	return bits.LeadingZeros32(^below), bits.TrailingZeros32(^above)
}

// win returns the winning run through the stone at a point: of several, the one that omok reports.
func (p *Position) win(at Point, c fives.Colour) (best fives.Five, found bool) {
	for d := range fives.Direction(4) {
		before, after := runAround(p.Line(at, d, c))
		length := before + 1 + after
		if length < 5 || length > 5 && !p.rule.OverlineWins(c) {
			continue
		}
		if p.rule == Caro && p.at(at.Along(d, -before-1)) == c.Other() && p.at(at.Along(d, after+1)) == c.Other() {
			continue
		}
		first := at.Along(d, -before)
		five := fives.Five{Colour: c, Direction: d, Row: int(first.Row), Col: int(first.Col)}
		if !found || comesBefore(five, best) {
			best, found = five, true
		}
	}
	return best, found
}

// comesBefore orders runs by their first stones in reading order, and then by direction.
func comesBefore(a, b fives.Five) bool {
	if a.Row != b.Row {
		return a.Row < b.Row
	}
	return a.Col < b.Col || a.Col == b.Col && a.Direction < b.Direction
}

// anyWin returns the first winning run on the whole board.
func (p *Position) anyWin() (best fives.Five, found bool) {
	for rows := p.Board.Candidates(p.size); rows != 0 && !found; rows &= rows - 1 {
		row := bits.TrailingZeros32(rows)
		for col := range p.size {
			at := Point{int8(row), int8(col)}
			if c := p.at(at); c != fives.None {
				if five, wins := p.win(at, c); wins && (!found || comesBefore(five, best)) {
					best, found = five, true
				}
			}
		}
		// A run that only passes through this row may start after one in a later candidate row.
		found = found && best.Row <= row
	}
	return best, found
}

// OverlineWins reports whether six or more in a row win for a colour.
func (r Rule) OverlineWins(c fives.Colour) bool {
	return r == Freestyle || r == Renju && c == fives.White
}

// Wins reports whether a point is free, and a stone there would win.
func (p *Position) Wins(at Point, c fives.Colour) bool {
	if !p.IsFree(at) {
		return false
	}
	_, wins := p.win(at, c)
	return wins
}

// Counts returns the number of stones of each colour.
func (p *Position) Counts() (black, white int) {
	for _, row := range p.lines[0][fives.Horizontal] {
		black += bits.OnesCount32(row)
	}
	return black, p.stones - black
}

// AppendCanonical appends the form that the stones share with their rotations and reflections, in omok's cells.
func (p *Position) AppendCanonical(dst []byte) []byte {
	cells := make([]byte, p.size*p.size)
	for i := range cells {
		cells[i] = '0' + byte(p.Board.At(i/p.size, i%p.size))
	}
	return symmetry.Square(dst, solver.Board{Rows: p.size, Cols: p.size, Cells: cells})
}
