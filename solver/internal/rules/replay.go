package rules

import "github.com/boardmill/boardmill/solver/internal/fives"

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
	if g.Rule == Renju || earlier < 0 || earlier >= g.Size*g.Size || !p.lay(g.Steps.First(earlier), g.Size) {
		return p.Replay(g)
	}
	last := g.Steps.At(earlier)
	if last.SetUp || !last.IsOn(g.Size) || p.Board.Candidates(g.Size) != 0 {
		return p.Replay(g)
	}
	p.size, p.rule, p.stones = g.Size, g.Rule, earlier
	// Play needs only the mover's runs next to the point.
	for d := range fives.Direction(4) {
		line, bit := locate(last.Point, d)
		var stones uint32
		for _, way := range [...]int{-1, 1} {
			for n := way; p.at(last.Along(d, n)) == last.Colour; n += way {
				stones |= 1 << (bit + n)
			}
		}
		p.lines[last.Colour-1][d][line] = stones
	}
	v := Verdict{Steps: earlier + 1, Moves: earlier + 1}
	p.Play(last.Point, last.Colour, &v)
	return v
}

// lay fills p.Board alone, and reports whether all steps are moves to free points.
func (p *Position) lay(steps Steps, size int) bool {
	p.Board = fives.Board{}
	rows := p.Board.Rows()
	var twice uint64 // the points that were taken before, in either colour's half
	for ; len(steps) >= StepBytes; steps = steps[StepBytes:] {
		row, col, colour := steps[0], steps[1], steps[2]-byte(fives.Black) // above 1 for a set-up step
		if int(max(row, col)) >= size || colour > 1 {
			return false
		}
		point := uint64(1|1<<32) << (col & 31)
		twice |= rows[row&31] & point
		rows[row&31] |= 1 << ((col + 32*colour) & 63)
	}
	return twice == 0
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
