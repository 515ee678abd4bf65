package gomoku

import (
	"bytes"

	"github.com/boardmill/boardmill/internal/lines"
	"github.com/boardmill/boardmill/solver"
	"github.com/boardmill/boardmill/solver/internal/fives"
)

// gameInfo holds the values of a main line that can only be understood once all of it is read.
type gameInfo struct {
	kind, charset []byte // GM and CA
	black, white  []byte
	likeGo        bool // it has komi, a handicap or a score
}

// numberedRow marks, until the size is known, a row that was written as a number from the bottom.
const numberedRow = -128

func colourOf(name property) fives.Colour {
	switch name {
	case propB, propAB:
		return fives.Black
	case propW, propAW:
		return fives.White
	}
	return fives.None
}

// takeValue takes one value of a property in the main line.
func (r *reader) takeValue(info *gameInfo, name property, raw []byte) {
	value := bytes.TrimSpace(raw)
	switch name {
	case propB, propW:
		r.takeMove(colourOf(name), value)
	case propAB, propAW, propAE:
		r.takeSetUp(colourOf(name), value)
	case propSZ:
		r.takeSize(value)
	case propRU:
		r.game.rule = recordedRule(value[:min(len(value), 256)])
	case propRE:
		r.game.recorded = resultOf(value)
		_, margin, _ := bytes.Cut(value, []byte("+"))
		info.likeGo = info.likeGo || bytes.HasSuffix(margin, []byte(".5"))
	case propKM, propHA:
		info.likeGo = info.likeGo || bytes.ContainsAny(value, "123456789")
	case propPB:
		info.black = raw
	case propPW:
		info.white = raw
	case propGM:
		info.kind = value
	case propCA:
		info.charset = value
	}
}

func (r *reader) addSGFStep(next step) {
	if len(r.game.steps) <= maxSteps*stepBytes {
		r.game.steps = r.game.steps.with(next)
	}
}

// sgfPoint reads two letters. No board here is so large that capitals would name other points.
func sgfPoint(value []byte) (point, bool) {
	if len(value) != 2 || !isLetter(value[0]) || !isLetter(value[1]) {
		return point{}, false
	}
	return point{int8(value[1] | 0x20 - 'a'), int8(value[0] | 0x20 - 'a')}, true
}

func (r *reader) takeMove(colour fives.Colour, value []byte) {
	at, ok := sgfPoint(value)
	switch col, number, size := pointName(value); {
	case ok:
	case len(value) == 0 || isWord(value, "pass"):
		at = pass
	case size == len(value):
		at = point{int8(numberedRow + number), int8(col)}
	case r.fault == nil:
		r.fail(solver.BadCell, "%s as a move; expected two letters", lines.Quote(value))
	}
	r.addSGFStep(step{point: at, colour: colour})
}

// takeSetUp takes a point, or a rectangle such as "aa:cb".
func (r *reader) takeSetUp(colour fives.Colour, value []byte) {
	if len(value) == 0 || r.fault != nil {
		return
	}
	first, second, isRectangle := bytes.Cut(value, []byte(":"))
	if !isRectangle {
		second = first
	}
	from, okFrom := sgfPoint(first)
	to, okTo := sgfPoint(second)
	if !okFrom || !okTo {
		r.fail(solver.BadCell, "%s as a set-up stone; expected two letters", lines.Quote(value))
		return
	}
	for row := min(from.row, to.row); row <= max(from.row, to.row) && r.game.steps.len() <= maxSteps; row++ {
		for col := min(from.col, to.col); col <= max(from.col, to.col); col++ {
			r.addSGFStep(step{point{row, col}, colour, true})
		}
	}
}

func (r *reader) takeSize(value []byte) {
	width, rest, ok := number(value)
	height := width
	if ok && len(rest) > 0 && (rest[0] == ':' || rest[0]|0x20 == 'x') {
		height, rest, ok = number(rest[1:])
	}
	if ok && len(rest) == 0 {
		r.setSize(width, height)
	} else if len(value) > 0 {
		r.fail(solver.BadSize, "%s as the size; expected a number", lines.Quote(value))
	}
}

// finishSGF returns the kind of a game tree that has been read to its end.
func (r *reader) finishSGF(info *gameInfo) solver.ItemKind {
	// Gomoku is game 4, but its programs also write 1, which is Go, and 5.
	if kind, rest, ok := number(info.kind); ok && len(rest) == 0 && kind != 1 && kind != 4 && kind != 5 && r.game.rule == noRule && r.optionRule == noRule {
		r.fault = solver.Faultf(otherGame, "an SGF record of game %d; expected gomoku, GM[4], or --rule to judge it anyway", kind)
		return solver.Stray
	}
	g := &r.game
	size := g.size
	if size == 0 {
		size = r.size()
	}
	r.placeSteps(size)
	if r.fault == nil && r.isGo(info) {
		r.fault = solver.Faultf(otherGame, "what looks like a game of Go; expected gomoku, or --rule to judge it anyway")
		return solver.Stray
	}
	g.black, g.white = appendSGFName(g.black, info.black, info.charset), appendSGFName(g.white, info.white, info.charset)
	return r.finish()
}

// placeSteps settles the points whose meaning depends on the size.
func (r *reader) placeSteps(size int) {
	all := r.game.steps
	for i := range all.len() {
		s := all.at(i)
		switch {
		case s.isOn(size) || s.point == pass:
			continue
		case s.setUp:
			r.fail(solver.BadCell, "the set-up stone \"%c%c\"; expected one on the %d×%d board", 'a'+rune(s.col), 'a'+rune(s.row), size, size)
			return
		case s.point == point{'t' - 'a', 't' - 'a'}:
			s.point = pass
		case s.row < 0:
			s.point = pointAt(size-(int(s.row)-numberedRow), int(s.col), size)
		default:
			s.point = pointAt(int(s.row), int(s.col), size)
		}
		all.first(i).with(s) // in place
	}
}

// isGo reports whether a record that nothing calls gomoku has one of Go's sizes and one of its
// signs, and does not end with a five. A point that is played again is the sign of a capture.
func (r *reader) isGo(info *gameInfo) bool {
	g := &r.game
	if string(info.kind) != "1" && len(info.kind) > 0 || g.rule != noRule || r.optionRule != noRule || r.folderRule != noRule {
		return false
	}
	if g.size != 0 && g.size != 9 && g.size != 13 && g.size != 19 {
		return false
	}
	if !info.likeGo && (len(info.kind) == 0 || !hasRepeatedPoint(g.steps)) {
		return false
	}
	v := r.verdict()
	return v.ending != byFive || v.steps < g.steps.len()
}

func hasRepeatedPoint(all steps) bool {
	var seen fives.Board
	for i := range all.len() {
		if s := all.at(i); s.isOn(maxSize) && !s.setUp {
			if seen.At(int(s.row), int(s.col)) != fives.None {
				return true
			}
			seen.Set(int(s.row), int(s.col), s.colour)
		}
	}
	return false
}
