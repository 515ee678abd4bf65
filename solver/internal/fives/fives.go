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

// bothColours has the bits of column 0. Multiplying a 32-bit mask by it repeats the mask for both colours.
const bothColours = 1 | 1<<32

// Rows returns the board without its margins.
func (b *Board) Rows() *[MaxSide]uint64 { return (*[MaxSide]uint64)(b[Margin:]) }

// At returns the stone at a point, and None for a point off the board.
func (b *Board) At(row, col int) Colour {
	if uint(row) >= MaxSide || uint(col) >= MaxSide {
		return None
	}
	// Black's bit becomes bit 0 of the Colour, and white's bit 1.
	word := b[Margin+row] >> col
	return Colour(word&1 | word>>31&2)
}

// Set puts a stone on a point, or with None clears it.
func (b *Board) Set(row, col int, c Colour) {
	stone := uint64(c&1) | uint64(c&2)<<31
	b[Margin+row] = b[Margin+row]&^(bothColours<<col) | stone<<col
}

// A Five is a run of exactly five stones, by its first.
type Five struct {
	Colour    Colour
	Direction Direction
	Row, Col  int
}

// A Verdict sums up the runs on a board.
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

// CandidatesPortable returns, as bits, at least every row in which a run of five or more starts. The rows from side on must be empty.
// It is a quick filter for FindRuns. Its shifts let bits of white spill into black's half of the
// word, which can add a row that has no run but never loses one.
func (b *Board) CandidatesPortable(side int) uint32 {
	var rows uint32
	for row := range min(side, MaxSide) {
		// w[4] is this row, with the four above it and the four below.
		w := (*[9]uint64)(b[Margin+row-4:])
		// A bit stays set if the stone k columns to its right, moved onto it by >>k, is there too.
		twos := w[4] & (w[4] >> 1)
		fours := twos & (twos >> 2)
		horizontal := fours & (fours >> 1)
		vertical := w[5] & w[6] & w[7] & w[8]
		falling := (w[5] >> 1) & (w[6] >> 2) & (w[7] >> 3) & (w[8] >> 4)
		rising := (w[3] >> 1) & (w[2] >> 2) & (w[1] >> 3) & (w[0] >> 4)
		if horizontal|w[4]&(vertical|falling|rising) != 0 {
			rows |= 1 << row
		}
	}
	return rows
}

// FindRuns finds the runs that start in the candidate rows, for all columns and both colours of a row at once.
func (b *Board) FindRuns(candidates uint32) Verdict {
	var v Verdict
	var allStarts uint64 // the first stones of the fives of all rows so far
	for ; candidates != 0; candidates &= candidates - 1 {
		row := bits.TrailingZeros32(candidates)
		// w[5] is this row, with the five above it and the five below.
		w := (*[11]uint64)(b[Margin+row-5:])
		// Shifting right brings the stones from further right to a point. The masks drop the points too near
		// the right edge, to which white's stones have come from the other half of the word.
		const fiveFits, sixFits = 0x0FFF_FFFF * bothColours, 0x07FF_FFFF * bothColours
		stones := w[5] & fiveFits
		var exact [4]uint64
		var overlines uint64

		five := stones & (w[5] >> 1) & (w[5] >> 2) & (w[5] >> 3) & (w[5] >> 4)
		exact[Horizontal], overlines = splitRuns(five, right(w[5]), w[5]>>5&sixFits, overlines)
		five = w[5] & w[6] & w[7] & w[8] & w[9]
		exact[Vertical], overlines = splitRuns(five, w[4], w[10], overlines)
		five = stones & (w[6] >> 1) & (w[7] >> 2) & (w[8] >> 3) & (w[9] >> 4)
		exact[Falling], overlines = splitRuns(five, right(w[4]), w[10]>>5&sixFits, overlines)
		five = stones & (w[4] >> 1) & (w[3] >> 2) & (w[2] >> 3) & (w[1] >> 4)
		exact[Rising], overlines = splitRuns(five, right(w[6]), w[0]>>5&sixFits, overlines)

		v.Overline = v.Overline || overlines != 0
		starts := exact[Horizontal] | exact[Vertical] | exact[Falling] | exact[Rising]
		if starts != 0 && allStarts == 0 {
			col := bits.TrailingZeros32(uint32(starts) | uint32(starts>>32))
			// Bit d of each half tells whether a five starts at that point in direction d.
			here := exact[0]>>col&bothColours | exact[1]>>col&bothColours<<1 | exact[2]>>col&bothColours<<2 | exact[3]>>col&bothColours<<3
			direction := Direction(bits.TrailingZeros32(uint32(here | here>>32)))
			v.First = Five{Colour: b.At(row, col), Direction: direction, Row: row, Col: col}
		}
		allStarts |= starts
	}
	v.Both = uint32(allStarts) != 0 && allStarts>>32 != 0
	return v
}

// splitRuns takes the points that start five stones in some direction, and those that have a stone
// of their colour just before and just after these five. It returns the points that start exactly
// five, and overlines with the points that start six added.
func splitRuns(five, before, after, overlines uint64) (exact, moreOverlines uint64) {
	return five &^ before &^ after, overlines | five&after
}

// right moves both colours' stones one column to the right, and drops those that leave their half of the word.
func right(word uint64) uint64 { return word << 1 &^ (1 << 32) }
