package rules

import (
	"encoding/binary"
	"math/bits"

	"github.com/boardmill/boardmill/solver/internal/fives"
)

// An Ending is what ended a game.
type Ending uint8

// The endings.
const (
	Unfinished Ending = iota
	ByFive
	ByFoul
	ByIllegalMove
	ByFullBoard
)

// EndingNames holds the name of each ending.
var EndingNames = [...]string{
	Unfinished: "unfinished", ByFive: "five", ByFoul: "foul", ByIllegalMove: "illegal_move", ByFullBoard: "full_board",
}

// A Verdict is how a game ends on the board.
type Verdict struct {
	Winner Result
	Ending Ending
	Five   fives.Five // the winning run by its first stone, if the game ends ByFive
	Steps  int        // up to the game's end, with the one that ended it
	Moves  int        // among those steps
}

// Played returns the number of steps that took effect: Steps, less an illegal move.
func (v *Verdict) Played() int {
	if v.Ending == ByIllegalMove {
		return v.Steps - 1
	}
	return v.Steps
}

func (v *Verdict) end(winner Result, how Ending) {
	v.Winner = winner
	v.Ending = how
}

func (v *Verdict) endByFive(five fives.Five) {
	v.end(Result(five.Colour), ByFive)
	v.Five = five
}

// Replay plays g up to its end. It leaves p as the final position: with the stone of a foul,
// and without that of an illegal move.
func (p *Position) Replay(g *Game) Verdict {
	p.Reset(g.Size, g.Rule)
	var v Verdict
	for count := g.Steps.Len(); v.Steps < count && v.Ending == Unfinished; {
		next := g.Steps.At(v.Steps)
		v.Steps++
		if !next.SetUp {
			v.Moves++
			p.Play(next.Point, next.Colour, &v)
			continue
		}
		p.Take(next.Point)
		if next.Colour != fives.None {
			p.Put(next.Point, next.Colour)
		}
		if v.Steps == count || !g.Steps.At(v.Steps).SetUp {
			p.judgeSetUp(&v)
		}
	}
	return v
}

// Judge returns what Replay does, and leaves no position in p that could be used.
//
// Most games can end only with their last move. For those it lays the other stones unchecked, and looks for a five once.
func (p *Position) Judge(g *Game) Verdict {
	earlier := g.Steps.Len() - 1
	if g.Rule == Renju || earlier < 0 || earlier >= g.Size*g.Size || !p.lay(g.Steps, g.Size) {
		return p.Replay(g)
	}
	last := g.Steps.At(earlier)
	if last.SetUp || !last.IsOn(g.Size) || p.Board.Candidates(g.Size) != 0 {
		return p.Replay(g)
	}
	p.size, p.rule, p.stones = g.Size, g.Rule, earlier
	p.findLines(last.Point, last.Colour)
	v := Verdict{Steps: earlier + 1, Moves: earlier + 1}
	p.Play(last.Point, last.Colour, &v)
	return v
}

// findLines sets a colour's four lines through a point, as far as Play needs them if no run is longer than four.
// It goes down the nine rows around the point, while left and right follow the two diagonals across the columns.
// A stone keeps its column's bit in every line but the vertical one, where it has its row's.
func (p *Position) findLines(at Point, c fives.Colour) {
	half := 32 * (c - fives.Black) & 63
	var vertical, falling, rising uint64
	column := uint64(1) << (at.Col & 31)
	left, right := bits.RotateLeft64(column, -4), column<<4
	for i, row := range (*[9]uint64)(p.Board[fives.Margin-4+int(at.Row):]) {
		stones := uint64(uint32(row >> half))
		vertical |= bits.RotateLeft64(stones&column, i)
		falling |= stones & left
		rising |= stones & right
		left, right = bits.RotateLeft64(left, 1), right>>1
	}
	h, v, f, r := p.linesThrough(at, c)
	*h, *f, *r = uint32(p.Board.Rows()[at.Row&31]>>half), uint32(falling), uint32(rising)
	*v = uint32(bits.RotateLeft64(vertical, int(at.Row)-4-int(at.Col))) // from the column's bit to the rows'
}

// lay fills p.Board alone, and reports whether all steps but the last are moves to free points.
func (p *Position) lay(steps Steps, size int) bool {
	p.Board = fives.Board{}
	rows := p.Board.Rows()
	// A step is read as its row, its column and its kind, a byte each. Less Black, the kind of a move is 0 or 1.
	const isWhite, soundBits = 1 << 16, 0x01_1F_1F
	var all uint32 // the bits of all steps
	for at := 0; at < len(steps)-3; at += StepBytes {
		step := binary.LittleEndian.Uint32(steps[at:at+4:at+4]) - uint32(fives.Black)<<16
		all |= step
		rows[step&31] |= 1 << ((step>>8 | (step&isWhite)/(isWhite/32)) & 63) // white's columns are 32 bits higher
	}
	// Each move has added a stone on the board, unless its point was taken or off it.
	stones := 0
	for _, row := range rows[:size] {
		stones += bits.OnesCount32(uint32(row|row>>32) & (1<<(size&31) - 1))
	}
	return all&(0xFF_FF_FF&^soundBits) == 0 && stones == steps.Len()-1
}

// Play makes a move, and sets v if that ends the game.
func (p *Position) Play(at Point, c fives.Colour, v *Verdict) {
	if !p.IsFree(at) {
		if at != Pass {
			v.end(Result(c.Other()), ByIllegalMove)
		}
		return
	}
	if p.Put(at, c) {
		if five, wins := p.win(at, c); wins {
			v.endByFive(five)
			return
		}
	}
	if p.rule == Renju && c == fives.Black && p.isFoul(at) {
		v.end(WhiteWins, ByFoul)
	} else if p.stones == p.size*p.size {
		v.end(Draw, ByFullBoard)
	}
}

// judgeSetUp sets v if set-up stones have decided the game. They commit no foul.
func (p *Position) judgeSetUp(v *Verdict) {
	if five, wins := p.anyWin(); wins {
		v.endByFive(five)
	} else if p.stones == p.size*p.size {
		v.end(Draw, ByFullBoard)
	}
}
