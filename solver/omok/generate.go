package omok

import (
	"github.com/boardmill/boardmill/solver"
	"github.com/boardmill/boardmill/solver/internal/fives"
)

// Every kind keeps the judge's promise: a board has at most one five.
func kinds() []solver.Kind {
	return []solver.Kind{
		{Name: "scattered", Summary: "random stones; no five, a black or a white one in equal shares", Generate: planted(plantOutcome, 5, 60)},
		{Name: "played", Summary: "a game of moves near each other, up to its first five", Generate: played},
		{Name: "overlines", Summary: "sixes, elevens, and fives that share a line or a stone with them", Generate: planted(plantOverline, 0, 15)},
		{Name: "edges", Summary: "fives and fours that touch an edge, or go on in the next row", Generate: planted(plantAtEdge, 0, 30)},
		{Name: "crowded", Summary: "nearly full boards, the worst case of a scan", Generate: planted(plantOutcome, 300, 400)},
		{Name: "six-and-five", Summary: "a six and a true five in one line", Generate: planted(plantSixAndFive, 0, 15)},
		{Name: "elevens", Summary: "a run of ten to twelve, whose tail is no five", Generate: planted(plantEleven, 0, 15)},
	}
}

// planted returns a generator that lays a pattern, and then tries to add stones (so many per
// hundred points) wherever they neither make nor lengthen a run of five.
func planted(plant func(*solver.Rand, *solver.Board), fewest, most int) func(*solver.Rand, int, *solver.Board) {
	return func(r *solver.Rand, size int, b *solver.Board) {
		side := r.Size(size, judgeSide, judgeSide)
		for {
			b.Reset(side, side, '0')
			if plant(r, b); countFives(b) <= 1 {
				break
			}
		}
		for tries := side * side * r.Between(fewest, most) / 100; tries > 0; tries-- {
			row, col, cell := r.Below(side), r.Below(side), byte('1'+tries%2)
			if holds(b, row, col, '0') && longestThrough(b, row, col, cell) < 5 {
				b.Cells[row*side+col] = cell
			}
		}
	}
}

// runThrough returns the length of the run that a stone at a point would be in.
func runThrough(b *solver.Board, row, col int, direction fives.Direction, cell byte) int {
	step := fives.Steps[direction]
	return walk(b, row, col, step.Row, step.Col, cell) + walk(b, row, col, -step.Row, -step.Col, cell) - 1
}

func longestThrough(b *solver.Board, row, col int, cell byte) (longest int) {
	for direction := range fives.Direction(4) {
		longest = max(longest, runThrough(b, row, col, direction, cell))
	}
	return longest
}

// fivesThrough returns the number of fives that a stone at a point would be in.
func fivesThrough(b *solver.Board, row, col int, cell byte) (count int) {
	for direction := range fives.Direction(4) {
		if runThrough(b, row, col, direction, cell) == 5 {
			count++
		}
	}
	return count
}

func countFives(b *solver.Board) int {
	stonesInFives := 0
	for at, cell := range b.Cells {
		if cell != '0' {
			stonesInFives += fivesThrough(b, at/b.Cols, at%b.Cols, cell)
		}
	}
	return stonesInFives / 5
}

// A stroke is a line of points from its first.
type stroke struct {
	row, col  int
	direction fives.Direction
}

// randomStroke returns a stroke with room for length points, or for as many as the board allows.
func randomStroke(r *solver.Rand, side int, direction fives.Direction, length int) stroke {
	reach, step := min(length, side)-1, fives.Steps[direction]
	s := stroke{r.Below(side - reach*step.Row*step.Row), r.Below(side - reach*step.Col), direction}
	if step.Row < 0 {
		s.row += reach
	}
	return s
}

func (s stroke) from(points int) stroke {
	step := fives.Steps[s.direction]
	return stroke{s.row + points*step.Row, s.col + points*step.Col, s.direction}
}

func (s stroke) draw(b *solver.Board, length int, cell byte) {
	for i := range length {
		if p := s.from(i); uint(p.row) < uint(b.Rows) && uint(p.col) < uint(b.Cols) {
			b.Cells[p.row*b.Cols+p.col] = cell
		}
	}
}

func anyDirection(r *solver.Rand) fives.Direction { return fives.Direction(r.Below(4)) }
func anyStone(r *solver.Rand) byte                { return byte('1' + r.Below(2)) }

func plantOutcome(r *solver.Rand, b *solver.Board) {
	if b.Rows > 5 && r.Percent(15) {
		length := r.Between(6, 8)
		randomStroke(r, b.Rows, anyDirection(r), length).draw(b, length, anyStone(r))
	}
	if winner := byte('0' + r.Below(3)); winner != '0' {
		randomStroke(r, b.Rows, anyDirection(r), 5).draw(b, 5, winner)
	}
}

func plantSixAndFive(r *solver.Rand, b *solver.Board) {
	cell, space, first := anyStone(r), r.Between(1, 3), r.Between(5, 6)
	s := randomStroke(r, b.Rows, anyDirection(r), 11+space)
	s.draw(b, first, cell)
	s.from(first+space).draw(b, 11-first, cell)
}

// plantEleven lays a long run, whose tail is a five if its first six are erased.
func plantEleven(r *solver.Rand, b *solver.Board) {
	length := [...]int{10, 11, 11, 12}[r.Below(4)]
	randomStroke(r, b.Rows, anyDirection(r), length).draw(b, length, anyStone(r))
}

func plantOverline(r *solver.Rand, b *solver.Board) {
	cell := anyStone(r)
	switch r.Below(5) {
	case 0:
		plantSixAndFive(r, b)
	case 1:
		plantEleven(r, b)
	case 2: // a rising six, which a scan from the top meets at its end
		randomStroke(r, b.Rows, fives.Rising, 6).draw(b, 6, cell)
	case 3: // a five that shares a stone with a six
		six := randomStroke(r, b.Rows, anyDirection(r), 6)
		six.draw(b, 6, cell)
		five := six.from(r.Below(6))
		five.direction = (six.direction + fives.Direction(r.Between(1, 3))) % 4
		five.from(-r.Below(5)).draw(b, 5, cell)
	default: // an overline, and a five of either colour elsewhere
		length := r.Between(6, 9)
		randomStroke(r, b.Rows, anyDirection(r), length).draw(b, length, cell)
		randomStroke(r, b.Rows, anyDirection(r), 5).draw(b, 5, anyStone(r))
	}
}

func plantAtEdge(r *solver.Rand, b *solver.Board) {
	side, cell := b.Rows, anyStone(r)
	if r.Percent(25) { // five neighbours in memory, but not on the board
		at := r.Between(1, side-1)*side - r.Between(1, 4)
		for i := range 5 {
			b.Cells[at+i] = cell
		}
		return
	}
	length := min(r.Between(4, 7), 5)
	for {
		first := randomStroke(r, side, anyDirection(r), length)
		last := first.from(length - 1)
		if min(first.row, first.col, last.row) == 0 || max(first.row, last.row, last.col) == side-1 {
			first.draw(b, length, cell)
			return
		}
	}
}

// played lets each side go on from one of its stones, mostly lengthening a run.
func played(r *solver.Rand, size int, b *solver.Board) {
	side := r.Size(size, judgeSide, judgeSide)
	b.Reset(side, side, '0')
	var moves [fives.MaxSide * fives.MaxSide]stroke
	count, stop := 0, r.Between(5, side*side/4)
	for tries := 0; count < stop && tries < 20*stop; tries++ {
		move, cell := stroke{side/2 + r.Between(-1, 1), side/2 + r.Between(-1, 1), anyDirection(r)}, byte('1'+count%2)
		if count >= 2 {
			move = moves[count-2*r.Between(1, min(count/2, 4))]
			if r.Percent(45) {
				move.direction = anyDirection(r)
			}
			move = move.from(r.Between(-2, 2))
		}
		made := fivesThrough(b, move.row, move.col, cell)
		if !holds(b, move.row, move.col, '0') || made > 1 {
			continue
		}
		b.Cells[move.row*side+move.col], moves[count] = cell, move
		if count++; made == 1 {
			return
		}
	}
}
