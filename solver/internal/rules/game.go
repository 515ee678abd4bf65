// Package rules holds a game of gomoku, and judges it by the freestyle, standard, caro and renju rules.
// It knows no file format.
package rules

import (
	"encoding/binary"
	"iter"

	"github.com/boardmill/boardmill/solver"
	"github.com/boardmill/boardmill/solver/internal/fives"
)

// The sides of a board.
const (
	MinSize     = 5
	DefaultSize = 15
	MaxSize     = 26 // a letter for each column
)

// A Point counts from 0, from the top left. A move's point may lie off the board.
type Point struct{ Row, Col int8 }

var (
	// Pass is the point of a move that lays no stone.
	Pass = Point{-1, -1}
	// Nowhere stands for every point off the board that a letter and a number cannot name.
	Nowhere = Point{-1, -2}
)

// maxRowNumber is the largest number that a point's name can have.
const maxRowNumber = 99

// PointAt returns the point of a move, however far off the board it is.
func PointAt(row, col, size int) Point {
	if number := size - row; uint(col) >= MaxSize || number < 1 || number > maxRowNumber {
		return Nowhere
	}
	return Point{int8(row), int8(col)}
}

// IsOn reports whether p lies on a board of that size.
func (p Point) IsOn(size int) bool { return uint(p.Row) < uint(size) && uint(p.Col) < uint(size) }

// Points yields the points of a board in reading order.
func Points(size int) iter.Seq[Point] {
	return func(yield func(Point) bool) {
		for i := range size * size {
			if !yield(Point{int8(i / size), int8(i % size)}) {
				return
			}
		}
	}
}

// AppendName appends p as players write it: a column letter, and a row counted from the bottom.
func (p Point) AppendName(dst []byte, size int) []byte {
	number := byte(size - int(p.Row))
	switch {
	case p == Pass:
		return append(dst, "pass"...)
	case p == Nowhere:
		return append(dst, "off"...)
	case number < 10:
		return append(dst, 'a'+byte(p.Col), '0'+number)
	default:
		return append(dst, 'a'+byte(p.Col), '0'+number/10, '0'+number%10)
	}
}

// A Step is a move, or a change of the set-up: a stone added or, with no colour, taken away.
// Set-up steps are on the board.
type Step struct {
	Point
	Colour fives.Colour
	SetUp  bool
}

// Steps holds steps in order, three bytes each.
type Steps []byte

const (
	// StepBytes is the length of one step in Steps.
	StepBytes = 3
	// MaxSteps is how many steps a game may have.
	MaxSteps = 10_000

	setUpBit = 4
)

// Len returns the number of steps.
func (s Steps) Len() int { return len(s) / StepBytes }

// First returns the first n steps.
func (s Steps) First(n int) Steps { return s[:n*StepBytes] }

// At returns a step.
func (s Steps) At(i int) Step {
	b := s[i*StepBytes:][:StepBytes]
	return Step{Point{int8(b[0]), int8(b[1])}, fives.Colour(b[2] &^ setUpBit), b[2]&setUpBit != 0}
}

// With adds a step.
func (s Steps) With(next Step) Steps {
	kind := byte(next.Colour)
	if next.SetUp {
		kind |= setUpBit
	}
	return append(s, byte(next.Row), byte(next.Col), kind)
}

// Set replaces a step.
func (s Steps) Set(i int, next Step) { s.First(i).With(next) }

// WithMove adds a move to a game in which black began and the colours take turns. As a step has
// an odd number of bytes, the length in bytes tells whose turn it is.
func (s Steps) WithMove(p Point) Steps {
	return append(s, byte(p.Row), byte(p.Col), byte(fives.Black)+byte(len(s)&1))
}

// A Game is what a Board holds. [Position.Replay] gives its verdict and final position.
type Game struct {
	Size         int
	Rule         Rule
	Steps        Steps // all that were recorded, also after the game's end
	Black, White []byte
	Recorded     Result
	Times        Times
	Next         fives.Colour // whose turn it is at the end, if the record says so

	AssumedRule  bool // nothing named the rule
	AssumedSize  bool // nothing named the size
	UnusedResult bool // the record has a result that was not understood, or two that differ

	// Judged tells that Verdict is set. A reader replays a game to check what it assumed, and so spares
	// the solver that work. Whoever changes the size, the rule or the steps must clear it.
	Judged  bool
	Verdict Verdict
}

// ToMove returns Next, or else the side that did not make the last move. If set-up stones came last, it is black
// if both have equally many, white if black has one more, and otherwise None.
func (g *Game) ToMove() fives.Colour {
	if g.Next != fives.None {
		return g.Next
	}
	if n := g.Steps.Len(); n > 0 && !g.Steps.At(n-1).SetUp {
		return g.Steps.At(n - 1).Colour.Other()
	}
	var p Position
	p.Replay(g)
	switch black, white := p.Counts(); black - white {
	case 0:
		return fives.Black
	case 1:
		return fives.White
	default:
		return fives.None
	}
}

// Times holds the milliseconds that the first moves took, if they were recorded, four bytes each.
type Times []byte

// With adds the time of the next move.
func (t Times) With(milliseconds int32) Times {
	return binary.LittleEndian.AppendUint32(t, uint32(milliseconds))
}

// At returns the time of a move, or null.
func (t Times) At(move int) int32 {
	if move >= len(t)/4 {
		return solver.NullInt32
	}
	return int32(binary.LittleEndian.Uint32(t[4*move:]))
}

// MaxName is the length of a player's name in bytes, at most.
const MaxName = 4096

// A Board's Cells are a header, the steps, the two names and the times. These are the places in the header.
const (
	ruleAt = iota
	recordedAt
	nextAt
	assumedRuleAt
	assumedSizeAt
	unusedAt
	judgedAt
	winnerAt
	endingAt
	directionAt
	rowAt
	colAt
	countsAt // of two bytes each: the lengths of the steps and the names, and the verdict's steps and moves

	headerBytes = countsAt + 2*5
)

// GameOf returns the game in b, which shares b's memory.
func GameOf(b solver.Board) Game {
	h, rest := b.Cells[:headerBytes], b.Cells[headerBytes:]
	count := func(i int) int { return int(binary.LittleEndian.Uint16(h[countsAt+2*i:])) }
	stepsEnd := count(0)
	blackEnd := stepsEnd + count(1)
	whiteEnd := blackEnd + count(2)
	return Game{
		Size: b.Rows, Rule: Rule(h[ruleAt]), Recorded: Result(h[recordedAt]), Next: fives.Colour(h[nextAt]),
		Steps: rest[:stepsEnd:stepsEnd], Black: rest[stepsEnd:blackEnd], White: rest[blackEnd:whiteEnd], Times: rest[whiteEnd:],
		AssumedRule: h[assumedRuleAt] != 0, AssumedSize: h[assumedSizeAt] != 0, UnusedResult: h[unusedAt] != 0, Judged: h[judgedAt] != 0,
		Verdict: Verdict{
			Winner: Result(h[winnerAt]), Ending: Ending(h[endingAt]), Steps: count(3), Moves: count(4),
			Five: fives.Five{
				Colour: fives.Colour(h[winnerAt]), Direction: fives.Direction(h[directionAt]), Row: int(h[rowAt]), Col: int(h[colAt]),
			},
		},
	}
}

// Store makes b hold g, which has at most MaxSteps steps and shares no memory with b.
func (g *Game) Store(b *solver.Board) {
	v := &g.Verdict
	header := [countsAt]byte{
		ruleAt: byte(g.Rule), recordedAt: byte(g.Recorded), nextAt: byte(g.Next),
		assumedRuleAt: flag(g.AssumedRule), assumedSizeAt: flag(g.AssumedSize), unusedAt: flag(g.UnusedResult), judgedAt: flag(g.Judged),
		winnerAt: byte(v.Winner), endingAt: byte(v.Ending),
		directionAt: byte(v.Five.Direction), rowAt: byte(v.Five.Row), colAt: byte(v.Five.Col),
	}
	cells := append(b.Cells[:0], header[:]...)
	for _, count := range [...]int{len(g.Steps), len(g.Black), len(g.White), v.Steps, v.Moves} {
		cells = binary.LittleEndian.AppendUint16(cells, uint16(count))
	}
	cells = append(cells, g.Steps...)
	cells = append(cells, g.Black...)
	cells = append(cells, g.White...)
	b.Rows, b.Cols = g.Size, g.Size
	b.Cells = append(cells, g.Times...)
}

func flag(set bool) byte {
	if set {
		return 1
	}
	return 0
}
