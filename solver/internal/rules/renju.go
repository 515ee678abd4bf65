package rules

import (
	"math/bits"

	"github.com/boardmill/boardmill/solver/internal/fives"
)

// mayFoul is a quick test that every foul passes: within four points of the black stone at a point,
// two lines have three stones, or one has five.
func (p *Position) mayFoul(at Point) bool {
	h, v, f, r := p.linesThrough(at, fives.Black)
	near := func(stones uint32, bit int8) int {
		// Hex digit n from the right is the weight of n stones: 1 for three or four, and 2 for more.
		const weights = 0x22_2221_1000
		count := bits.OnesCount32(stones << 4 >> (bit & 31) & 0x1FF) // of the nine points around the bit
		return int(uint64(weights) >> (4 * count & 63) & 15)
	}
	return near(*h, at.Col)+near(*v, at.Row)+near(*f, at.Col)+near(*r, at.Col) >= 2
}

// isFoul reports whether the black stone just laid at a point, which makes no five, makes an
// overline, two fours or two threes.
func (p *Position) isFoul(at Point) bool {
	if !p.mayFoul(at) {
		return false
	}
	fours, threes := 0, 0
	var extensions [4][2]int // by direction: the steps to points that make a straight four, or 0
	for d := range fives.Direction(4) {
		stones, bit := p.Line(at, d, fives.Black)
		before, after := runAround(stones, bit)
		if before+after >= 5 {
			return true
		}
		if n, _ := p.fours(at, d, stones, bit); n > 0 {
			fours += n
			continue
		}
		for end, n := range [2]int{-before - 1, after + 1} {
			if p.IsFree(at.Along(d, n)) {
				if _, straight := p.fours(at, d, stones|1<<(bit+n), bit); straight {
					extensions[d][end] = n
				}
			}
		}
		if extensions[d] != [2]int{} {
			threes++
		}
	}
	if fours >= 2 {
		return true
	}
	// A three counts only if black may play one of its extensions.
	for d := fives.Direction(0); d < 4 && threes >= 2; d++ {
		if e := extensions[d]; e != [2]int{} && !p.extends(at, d, e[0]) && !p.extends(at, d, e[1]) {
			threes--
		}
	}
	return threes >= 2
}

// fours counts the fours through a point if its line had these black stones. A straight four,
// which either end makes a five, is one.
func (p *Position) fours(at Point, d fives.Direction, stones uint32, bit int) (count int, straight bool) {
	before, after := runAround(stones, bit)
	for _, n := range [2]int{-before - 1, after + 1} {
		if p.IsFree(at.Along(d, n)) {
			if b, a := runAround(stones|1<<(bit+n), bit); b+a == 4 {
				count++
			}
		}
	}
	if count == 2 && before+after == 3 {
		return 1, true
	}
	return count, false
}

// extends reports whether black can play n steps from a point and have a straight four: the move
// is no foul, and does not make a five instead.
func (p *Position) extends(from Point, d fives.Direction, n int) bool {
	if n == 0 {
		return false
	}
	at := from.Along(d, n)
	p.Put(at, fives.Black)
	_, five := p.win(at, fives.Black)
	allowed := !five && !p.isFoul(at)
	p.Take(at)
	return allowed
}

// Forbids reports whether a stone on a free point would be a foul.
func (p *Position) Forbids(at Point, c fives.Colour) bool {
	if p.rule != Renju || c != fives.Black {
		return false
	}
	p.Put(at, c)
	foul := p.isFoul(at)
	p.Take(at)
	return foul && !p.Wins(at, c)
}

// Fouls returns the indexes, in reading order, of the points that are forbidden to a colour.
func (p *Position) Fouls(c fives.Colour) (indexes []int) {
	if p.rule != Renju || c != fives.Black {
		return nil
	}
	for at := range Points(p.size) {
		if p.IsFree(at) && p.Forbids(at, c) {
			indexes = append(indexes, int(at.Row)*p.size+int(at.Col))
		}
	}
	return indexes
}
