// Package fives is the board that omok and gomoku share: stones as bits, and the runs among them.
package fives

import "math/bits"

// MaxSide is the side of the largest board.
const MaxSide = 32

// A Colour is a side, or None. Its value is the digit in omok's text.
type Colour uint8

// The colours.
const (
	None Colour = iota
	Black
	White
)

// Other returns the opponent of Black or White.
func (c Colour) Other() Colour { return Black + White - c }

// A Direction is a line through the board. Lower ones win a tie.
type Direction uint8

// The directions.
const (
	Horizontal Direction = iota
	Vertical
	Falling
	Rising
)

// DirectionNames holds the name of each Direction.
var DirectionNames = []string{"horizontal", "vertical", "falling", "rising"}

// Steps holds each Direction's step from a run's first stone, the leftmost or else the topmost.
var Steps = [4]struct{ Row, Col int }{{0, 1}, {1, 0}, {1, 1}, {-1, 1}}

// Margin is the number of empty rows before a Board's first.
const Margin = 8

// A Board holds a row in each word: bit c is a black stone in column c, and bit 32+c a white one.
// Empty rows on both sides let a scan read past the edges. Rows and columns count from 0.
type Board [Margin + MaxSide + Margin]uint64

// Rows returns the board without its margins.
func (b *Board) Rows() *[MaxSide]uint64 { return (*[MaxSide]uint64)(b[Margin:]) }

// At returns the stone at a point, and None for a point off the board.
func (b *Board) At(row, col int) Colour {
	if uint(row) >= MaxSide || uint(col) >= MaxSide {
		return None
	}
	word := b[Margin+row] >> col
	return Colour(word&1 | word>>31&2)
}

// Set puts a stone on a point, or with None clears it.
func (b *Board) Set(row, col int, c Colour) {
	const both = 1 | 1<<32
	b[Margin+row] = b[Margin+row]&^(both<<col) | (uint64(c&1)|uint64(c&2)<<31)<<col
}

// A Five is a run of exactly five stones, by its first.
type Five struct {
	Colour    Colour
	Direction Direction
	Row, Col  int
}

// A Verdict is what the runs on a board come to.
type Verdict struct {
	First    Five // in reading order, then by Direction; its Colour is None if there is no five
	Both     bool // each colour has a five
	Overline bool
}

// Add takes a five into account. Fives must come in the order that breaks ties.
func (v *Verdict) Add(five Five) {
	if v.First.Colour == None {
		v.First = five
	} else if five.Colour != v.First.Colour {
		v.Both = true
	}
}

// Candidates returns, as bits, at least every row below side in which a run of five or more starts.
func (b *Board) Candidates(side int) uint32 {
	var rows uint32
	for row := range min(side, MaxSide) {
		w := (*[9]uint64)(b[Margin+row-4:])
		across := w[4] & (w[4] >> 1)
		across &= across >> 2
		runs := across & (across >> 1)
		runs |= w[4] & (w[5]&w[6]&w[7]&w[8] |
			(w[5]>>1)&(w[6]>>2)&(w[7]>>3)&(w[8]>>4) |
			(w[3]>>1)&(w[2]>>2)&(w[1]>>3)&(w[0]>>4))
		if runs != 0 {
			rows |= 1 << row
		}
	}
	return rows
}

// Judge finds the runs that start in the candidate rows.
func (b *Board) Judge(candidates uint32) Verdict {
	var v Verdict
	var colours uint64
	for ; candidates != 0; candidates &= candidates - 1 {
		row := bits.TrailingZeros32(candidates)
		w := (*[11]uint64)(b[Margin+row-5:])
		var exact [4]uint64
		var over uint64
		exact[Horizontal], over = runs(right(w[5]), w[5], left(w[5], 1)&left(w[5], 2)&left(w[5], 3)&left(w[5], 4), left(w[5], 5), over)
		exact[Vertical], over = runs(w[4], w[5], w[6]&w[7]&w[8]&w[9], w[10], over)
		exact[Falling], over = runs(right(w[4]), w[5], left(w[6], 1)&left(w[7], 2)&left(w[8], 3)&left(w[9], 4), left(w[10], 5), over)
		exact[Rising], over = runs(right(w[6]), w[5], left(w[4], 1)&left(w[3], 2)&left(w[2], 3)&left(w[1], 4), left(w[0], 5), over)
		v.Overline = v.Overline || over != 0
		starts := exact[0] | exact[1] | exact[2] | exact[3]
		if starts != 0 && colours == 0 {
			col := bits.TrailingZeros32(uint32(starts) | uint32(starts>>32))
			point := uint64(1|1<<32) << col
			var direction Direction
			for exact[direction]&point == 0 {
				direction++
			}
			v.First = Five{b.At(row, col), direction, row, col}
		}
		colours |= starts
	}
	v.Both = uint32(colours) != 0 && colours>>32 != 0
	return v
}

// runs takes the stones before, at, within four after and five after each point, and returns
// where exact fives start, and over with the starts of longer runs added.
func runs(before, first, middle, after, over uint64) (exact, moreOver uint64) {
	five := first & middle
	return five &^ before &^ after, over | five&after
}

// left moves both colours' stones n columns to the left; right moves them one to the right.
func left(word uint64, n int) uint64 { return word >> n & (0xFFFFFFFF >> n * (1 | 1<<32)) }
func right(word uint64) uint64       { return word << 1 &^ (1 << 32) }
