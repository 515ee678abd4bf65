package gomoku

import (
	"bytes"

	"github.com/boardmill/boardmill/internal/lines"
	"github.com/boardmill/boardmill/solver"
)

// A tree is the state of reading one SGF game tree.
type tree struct {
	depth     int
	offMain   bool // the main line has ended
	hasRoot   bool // it has a property that only a root has
	variation int  // where the variation starts whose first node this is, or 0
	nodes     int  // since the last opening bracket
	firstFlat int  // where the first variation starts that is at the start of a line, or 0
	info      gameInfo
}

// readSGF reads the game tree at an index.
func (r *reader) readSGF(start int) (solver.ItemKind, int) {
	outer := r.window
	if len(r.text) > maxSGF {
		r.text, r.final = r.text[:maxSGF], false
	}
	var t tree
	if r.text[start] == '(' {
		start++
	} else {
		r.fail(badSGF, "an SGF game that starts with %s; expected \"(;\"", lines.Quote(r.text[start:start+1]))
	}
	end := r.readTree(&t, start)
	if r.starved && len(outer.text) > maxSGF {
		r.fault = solver.Faultf(solver.TooLarge, "an SGF game of more than %d MiB; expected at most that", maxSGF>>20)
		r.window, r.left = outer, restOfGame
		return solver.Damaged, len(bytes.TrimRight(r.text[start:maxSGF], "\r")) + start
	}
	if r.starved {
		return solver.NeedMore, 0
	}
	return r.finishSGF(&t.info), end
}

// readTree reads on from a tree's opening bracket, and returns where the item ends.
func (r *reader) readTree(t *tree, at int) int {
	for t.depth = 1; !r.starved; {
		switch c := r.peek(at); {
		case at == len(r.text):
			return r.unclosed(t, at)
		case c == ';':
			if t.nodes++; t.nodes > 1 {
				t.variation = 0
			}
			at++
		case isSpace(c):
			at++
		case c == '(':
			if t.depth++; t.depth > maxSGFDepth {
				r.fault = solver.Faultf(solver.TooLarge, "SGF variations more than %d deep; expected at most that", maxSGFDepth)
				r.left = restOfGame
				return at
			}
			if t.firstFlat == 0 && r.endsLine(at) {
				t.firstFlat = at
			}
			t.variation, t.nodes = at, 0
			at++
		case c == ')':
			t.offMain, t.variation = true, 0
			at++
			if t.depth > 1 {
				t.depth--
			} else if r.goesOn(at) {
				r.fail(badSGF, "more of a game after its closing bracket; expected as many \"(\" as \")\"")
			} else {
				return r.pastLineEnd(at)
			}
		case (c == 'B' || c == 'W') && r.isCleanMove(at):
			if !t.offMain {
				r.addSGFStep(step{point: point{int8(r.text[at+3] - 'a'), int8(r.text[at+2] - 'a')}, colour: colourOf(property(c))})
			}
			at += len("B[hh]")
		default:
			next, cut := r.readProperty(t, at)
			if cut {
				return r.unclosed(t, next)
			}
			at = next
		}
	}
	return at
}

// isCleanMove reports whether a move at an index is two small letters with a node or bracket after it.
func (r *reader) isCleanMove(at int) bool {
	if at+6 > len(r.text) {
		return false
	}
	m := r.text[at : at+6]
	return m[1] == '[' && m[2]-'a' < 26 && m[3]-'a' < 26 && m[4] == ']' && (m[5] == ';' || m[5] == ')')
}

// readProperty reads a property and returns its end, or with cut where the tree breaks off.
func (r *reader) readProperty(t *tree, at int) (end int, cut bool) {
	name, end, hasValue := r.identifier(at)
	if !hasValue {
		if end > at && r.peek(r.pastSpace(end)) == 0 && r.pastSpace(end) == len(r.text) {
			return len(r.text), true
		}
		if blanks := r.pastBlanks(at); blanks > at {
			return blanks, false
		}
		for i := at; i < end; i++ {
			if r.peek(i + psqHeaderStart); isPSQHeader(r.text[i:]) {
				return i, true
			}
		}
		end = max(end, at+1)
		if r.fault == nil {
			r.fail(badSGF, "%s outside a value; expected a property such as B[hh]", lines.Quote(r.text[at:end]))
		}
		return end, false
	}
	if name.isRoot() {
		if t.variation > 0 && (t.nodes == 1 || r.endsLine(t.variation)) {
			return t.variation, true
		}
		t.hasRoot = true
	}
	for at = end; r.peek(at) == '[' && !r.starved; at = r.pastSpace(end) {
		if end = r.valueEnd(at + 1); end < 0 {
			return len(r.text), true
		}
		if game := r.gameInValue(at+1, end); game >= 0 {
			return game, true
		}
		if !t.offMain {
			r.takeValue(&t.info, name, r.text[at+1:end])
		}
		end++
	}
	return end, false
}

// unclosed notes that a tree breaks off at an index, and returns where its item ends.
func (r *reader) unclosed(t *tree, at int) int {
	if r.starved {
		return at
	}
	r.fault = solver.Faultf(solver.ShortBoard, "an SGF game that is cut off; expected its closing \")\"")
	// Games without a root's properties look like variations of the one that was not closed.
	// Each is read again, so the depth bounds the work.
	if !t.hasRoot && t.firstFlat > 0 && t.depth <= 8 {
		return min(t.firstFlat, at)
	}
	return at
}

// goesOn reports whether a move, or in the same line a value, follows a game's closing bracket.
func (r *reader) goesOn(at int) bool {
	for i := at; i < at+64; i++ {
		if c := r.peek(i); c == ']' {
			return true
		} else if c < ' ' || c == '(' || c == '#' || c == '/' {
			break
		}
	}
	next := r.pastSpace(at)
	if r.peek(next) == ';' {
		if r.isRootNode(next) {
			return false
		}
		next = r.pastSpace(next + 1)
	}
	name, _, hasValue := r.identifier(next)
	return hasValue && (name == propB || name == propW)
}

// resemblesSGF reports whether a line has a move or a root's property.
func resemblesSGF(line []byte) bool {
	for _, sign := range [...]string{";B[", ";W[", "FF[", "GM[", "SZ["} {
		if bytes.Contains(line, []byte(sign)) {
			return true
		}
	}
	return false
}

// pastLineEnd returns the start of the next line if only blanks come before it, and otherwise at.
func (r *reader) pastLineEnd(at int) int {
	end := r.pastBlanks(at)
	if c := r.peek(end); c != '\n' && c != '\r' {
		return at
	}
	_, next, _ := r.line(end)
	return next
}
