package gomoku_test

import (
	"fmt"
	"slices"
)

// An oracle judges by the words of the rules, slowly. It shares no code with the package.
type oracle struct {
	size       int
	rule       string
	cells      [26][26]byte // 'B', 'W' or 0
	falseThree bool         // a three did not count because of its extension
}

type spot struct{ row, col int }

var directions = []struct {
	name string
	spot
}{{"horizontal", spot{0, 1}}, {"vertical", spot{1, 0}}, {"falling", spot{1, 1}}, {"rising", spot{-1, 1}}}

func (s spot) plus(d spot, n int) spot { return spot{s.row + n*d.row, s.col + n*d.col} }

func (o *oracle) at(s spot) byte {
	if s.row < 0 || s.col < 0 || s.row >= o.size || s.col >= o.size {
		return '#'
	}
	return o.cells[s.row][s.col]
}

func (o *oracle) set(s spot, stone byte) { o.cells[s.row][s.col] = stone }

// run returns the unbroken row of stones through s.
func (o *oracle) run(s, d spot) (row []spot) {
	stone := o.at(s)
	for o.at(s.plus(d, -1)) == stone {
		s = s.plus(d, -1)
	}
	for ; o.at(s) == stone; s = s.plus(d, 1) {
		row = append(row, s)
	}
	return row
}

// fours returns each set of four black stones with s that one more makes exactly five, and in how many ways.
func (o *oracle) fours(s, d spot) map[[4]spot]int {
	found := map[[4]spot]int{}
	for n := -4; n <= 4; n++ {
		if added := s.plus(d, n); o.at(added) == 0 {
			o.set(added, 'B')
			if row := o.run(s, d); len(row) == 5 && slices.Contains(row, added) {
				found[[4]spot(slices.DeleteFunc(row, func(t spot) bool { return t == added }))]++
			}
			o.set(added, 0)
		}
	}
	return found
}

func (o *oracle) hasRun(s spot, fits func(length int) bool) bool {
	for _, d := range directions {
		if fits(len(o.run(s, d.spot))) {
			return true
		}
	}
	return false
}

func (o *oracle) makesFive(s spot) bool { return o.hasRun(s, func(n int) bool { return n == 5 }) }

func (o *oracle) hasThree(s, d spot) (three bool) {
	for n := -4; n <= 4 && !three; n++ {
		if added := s.plus(d, n); o.at(added) == 0 {
			o.set(added, 'B')
			for stones, ways := range o.fours(s, d) {
				if ways == 2 && slices.Contains(stones[:], added) {
					three = !o.makesFive(added) && !o.isFoul(added)
					o.falseThree = o.falseThree || !three
				}
			}
			o.set(added, 0)
		}
	}
	return three
}

func (o *oracle) isFoul(s spot) bool {
	if o.makesFive(s) {
		return false
	}
	fours, threes := 0, 0
	for _, d := range directions {
		fours += len(o.fours(s, d.spot))
	}
	if fours >= 2 || o.hasRun(s, func(n int) bool { return n > 5 }) {
		return true
	}
	for _, d := range directions {
		if o.hasThree(s, d.spot) {
			threes++
		}
	}
	return threes >= 2
}

var colourNames = map[byte]string{'B': "black", 'W': "white"}

// five describes the first winning row on the whole board, or returns "".
func (o *oracle) five() string {
	for i := range o.size * o.size {
		s := spot{i / o.size, i % o.size}
		stone := o.at(s)
		for _, d := range directions {
			if stone == 0 || o.at(s.plus(d.spot, -1)) == stone || o.at(s.plus(d.spot, 4)) != stone {
				continue
			}
			n, enemy := len(o.run(s, d.spot)), 'B'+'W'-stone
			wins := map[string]bool{
				"freestyle": n >= 5,
				"standard":  n == 5,
				"caro":      n == 5 && (o.at(s.plus(d.spot, -1)) != enemy || o.at(s.plus(d.spot, 5)) != enemy),
				"renju":     n == 5 || n > 5 && stone == 'W',
			}
			if wins[o.rule] {
				return fmt.Sprintf("winner=%s ending=five five_row=%d five_col=%d direction=%s", colourNames[stone], s.row+1, s.col+1, d.name)
			}
		}
	}
	return ""
}

// play makes a move, and describes the game's end or returns "".
func (o *oracle) play(s spot, stone byte) string {
	if o.at(s) != 0 {
		return "winner=" + colourNames['B'+'W'-stone] + " ending=illegal_move"
	}
	o.set(s, stone)
	if five := o.five(); five != "" {
		return five
	}
	if o.rule == "renju" && stone == 'B' && o.isFoul(s) {
		return "winner=white ending=foul"
	}
	for row := range o.size {
		if slices.Contains(o.cells[row][:o.size], 0) {
			return ""
		}
	}
	return "winner=draw ending=full_board"
}
