package formats

import (
	"bytes"

	"github.com/boardmill/boardmill/internal/lines"
	"github.com/boardmill/boardmill/solver"
	"github.com/boardmill/boardmill/solver/internal/rules"
)

// With --moves, a game may be numbers as JSON or Python writes them. Nothing in them tells what they
// count or from where, so without that option they are never a game.
//
//	[[7,7],[8,8]]    [(7, 7), (8, 8)]    [{"x":7,"y":7}]    7,7 8,8    [112,113]

// numberings holds the values of --moves: what is counted, and from which number.
var numberings = []string{"xy0", "xy1", "rc0", "rc1", byIndex}

const byIndex = "index0"

// hasNumbers reports whether a game is to be read as numbers. Names such as h8 are read also with --moves.
func (r *reader) hasNumbers(text []byte) bool {
	if r.numbering == "" || len(text) == 0 || !isDigit(text[0]) && closerOf(text[0]) == 0 {
		return false
	}
	return !hasPointName(text) || bytes.IndexByte(text, '{') >= 0
}

// closerOf returns the byte that ends a group which starts with c, or 0.
func closerOf(c byte) byte {
	switch c {
	case '[':
		return ']'
	case '(':
		return ')'
	case '{':
		return '}'
	case '"', '\'':
		return c
	}
	return 0
}

// readNumbers reads text as one game.
func (r *reader) readNumbers(text []byte) {
	r.list.inNumbers = true
	g := &r.game
	size := r.boardSize()
	needed, farthest := 0, text // the side that a board must have, and the move that says so
	for rest := withoutListBrackets(text); ; {
		var move []byte
		if move, rest = r.cutMove(rest); len(move) == 0 {
			break
		}
		row, col, side, ok := r.placeOf(move, size)
		if !ok {
			r.fail(solver.BadCell, "%s as move %d; expected a point as --moves %s has it", lines.Quote(move), g.Steps.Len()+1, r.numbering)
			break
		}
		if side > needed {
			needed, farthest = side, move
		}
		g.Steps = g.Steps.WithMove(rules.PointAt(row, col, size))
	}
	if len(g.Steps) == 0 {
		r.fail(solver.ShortBoard, "no moves; expected points as --moves %s has them", r.numbering)
	}
	// One move may be any point, and the cells of a board repeat their values.
	isRepeated := func(v *rules.Verdict) bool { return v.Ending == rules.ByIllegalMove && needed <= size }
	if g.Steps.Len() < 2 || r.fault != nil || needed > rules.MaxSize || isRepeated(r.verdict()) && r.verdict().Steps < g.Steps.Len() {
		r.evidence = solver.Weak
	}
	if needed > size && g.Size == 0 && r.size == 0 {
		r.askForSize(needed, farthest)
	}
	if needed > size && r.numbering == byIndex {
		r.fail(solver.BadCell, "the move %s; expected an index below %d", lines.Quote(farthest), size*size)
	}
}

// withoutListBrackets removes the brackets around a whole list, but not those of its first and last move.
func withoutListBrackets(text []byte) []byte {
	last := len(text) - 1
	if text[0] != '[' && text[0] != '(' || text[last] != closerOf(text[0]) {
		return text
	}
	inner := bytes.TrimSpace(text[1:last])
	if len(inner) > 0 && closerOf(inner[0]) == 0 && bytes.IndexByte(inner, text[last]) >= 0 {
		return text
	}
	return inner
}

// cutMove returns the text of the next move, with its brackets if it has any, and what follows it.
func (r *reader) cutMove(text []byte) (move, rest []byte) {
	const separators = ", \t\r\n;"
	text = bytes.TrimLeft(text, separators)
	if len(text) == 0 {
		return nil, nil
	}
	var end int
	switch closer := closerOf(text[0]); {
	case closer != 0:
		end = bytes.IndexByte(text[1:], closer) + len("[]")
	case r.numbering == byIndex:
		end = bytes.IndexAny(text, separators)
	default:
		end = bytes.IndexAny(text, separators[1:]) // a comma joins a pair
	}
	if end < 0 {
		end = len(text)
	}
	return text[:end], text[end:]
}

// placeOf returns a move's row and column from 0, and the side of the smallest board that has it.
func (r *reader) placeOf(move []byte, size int) (row, col, side int, ok bool) {
	if r.numbering == byIndex {
		index, ok := wholeNumber(move)
		for side = size; side <= rules.MaxSize && side*side <= index; {
			side++
		}
		return index / size, index % size, side, ok
	}
	inner := move
	if closerOf(move[0]) != 0 && len(move) > 1 {
		inner = move[1 : len(move)-1]
	}
	if move[0] == '{' {
		row, col, ok = placeByKeys(inner)
	} else {
		inner = bytes.Trim(inner, ", \t\r\n")
		between := max(bytes.IndexAny(inner, ", \t\r\n"), 0)
		var hasRow, hasCol bool
		row, hasRow = wholeNumber(inner[:between])
		col, hasCol = wholeNumber(bytes.TrimPrefix(bytes.TrimSpace(inner[between:]), []byte(",")))
		ok = hasRow && hasCol
		if r.numbering[0] == 'x' {
			row, col = col, row
		}
	}
	first := int(r.numbering[2] - '0')
	row, col = row-first, col-first
	return row, col, max(row, col) + 1, ok && min(row, col) >= 0
}

// placeByKeys reads the members of an object. Its keys, not the option, say which number is the row.
func placeByKeys(members []byte) (row, col int, ok bool) {
	rows, cols := 0, 0
	for member := range bytes.SplitSeq(members, []byte(",")) {
		key, value, _ := bytes.Cut(member, []byte(":"))
		key = bytes.Trim(key, "\"' \t\r\n")
		n, isNumber := wholeNumber(value)
		switch {
		case !isNumber:
		case isWord(key, "y", "row"):
			row = n
			rows++
		case isWord(key, "x", "col", "column"):
			col = n
			cols++
		}
	}
	return row, col, rows == 1 && cols == 1
}

// wholeNumber reads a number that is not negative, also in quotes or written as a float.
func wholeNumber(text []byte) (int, bool) {
	n, rest, ok := number(bytes.Trim(text, "\"' \t\r\n"))
	return n, ok && isWord(rest, "", ".", ".0")
}
