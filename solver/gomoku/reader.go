package gomoku

import (
	"bytes"

	"github.com/boardmill/boardmill/internal/lines"
	"github.com/boardmill/boardmill/solver"
)

// The limits of one record.
const (
	maxLine     = 64 << 10 // of a psq game or a move list
	maxPSQ      = 1 << 20
	maxSGF      = 64 << 20
	maxSGFDepth = 1000
	maxGap      = 100 // blank or comment lines within a psq game
)

// The codes of gomoku's own faults.
const (
	badSGF    = "bad_sgf"
	otherGame = "other_game"
)

// A remainder is what is left of an item that Continues.
type remainder uint8

const (
	nothingLeft remainder = iota
	restOfLine
	restOfGame
)

type reader struct {
	source
	left remainder

	// These hold for one call.
	window
	game  game
	fault *solver.Fault // the game's first

	board    solver.Board
	list     moveList
	position *position // made when first needed
}

func (r *reader) begin(text []byte, final bool) {
	r.window, r.fault = window{text: text, final: final}, nil
	g := &r.game
	*g = game{rule: noRule, steps: g.steps[:0], black: g.black[:0], white: g.white[:0]}
}

// Next implements [solver.Reader].
func (r *reader) Next(text []byte, offset int64, final bool) solver.Item {
	r.begin(text, final)
	left := r.left
	kind, size := r.item(offset)
	if r.starved {
		r.left = left
		return solver.Item{}
	}
	if final && size == len(text) {
		r.left = nothingLeft
	}
	item := solver.Item{Kind: kind, Size: size, Lines: lines.Count(text[:size]), Continues: r.left != nothingLeft}
	switch kind {
	case solver.Whole:
		r.game.store(&r.board)
		item.Board, item.Doubtful = r.board, r.isManual
	case solver.Damaged, solver.Stray:
		item.Fault = r.fault
	}
	return item
}

func (r *reader) item(offset int64) (kind solver.ItemKind, size int) {
	switch r.left {
	case restOfLine:
		return solver.Filler, r.skipLine()
	case restOfGame:
		return solver.Filler, r.skipGame()
	}
	start := r.pastBlanks(0)
	if r.opensSGF(start) || r.peek(start) == ';' && r.isRootNode(start) {
		return r.readSGF(start)
	}
	line, next, long := r.line(0)
	switch {
	case r.starved:
		return solver.NeedMore, 0
	case long:
		return r.longLine(line), next
	case isFiller(line):
		return solver.Filler, next
	case isPSQHeader(line):
		return r.readPSQ(line, next, offset)
	}
	if _, _, ok := psqMove(line); ok && r.holds(psqForm) {
		r.fail(solver.BadSize, "moves without a line before them such as \"Piskvorky 15x15, 11:11, 0\"; expected one")
		return r.readPSQ(nil, 0, offset)
	}
	return r.readLine(line, next)
}

// fail notes a fault, unless the item has one already.
func (r *reader) fail(code, format string, args ...any) {
	if r.fault == nil {
		r.fault = solver.Faultf(code, format, args...)
	}
}

// finish returns the kind of a game that has been read to its end.
func (r *reader) finish() solver.ItemKind {
	if r.game.steps.len() > maxSteps {
		r.fail(solver.TooLarge, "a game of more than %d moves and set-up stones; expected at most that many", maxSteps)
	}
	if r.fault != nil {
		return solver.Damaged
	}
	r.complete(&r.game)
	return solver.Whole
}

// setSize takes the size that a record states.
func (r *reader) setSize(width, height int) {
	switch {
	case width != height:
		r.fail(solver.BadSize, "a size of %d×%d; expected a square board", width, height)
	case width < minSize:
		r.fail(solver.TooSmall, "a size of %d×%d; expected at least %d", width, height, minSize)
	case width > maxSize:
		r.fail(solver.TooLarge, "a size of %d×%d; expected at most %d", width, height, maxSize)
	default:
		r.game.size = width
	}
}

// verdict replays the game read so far, for the few records that only their ending makes clear.
func (r *reader) verdict() verdict {
	if r.position == nil {
		r.position = new(position)
	}
	g := r.game
	r.complete(&g)
	return r.position.replay(&g)
}

// readLine reads a line that starts neither a psq game nor SGF.
func (r *reader) readLine(line []byte, next int) (solver.ItemKind, int) {
	if r.list.reset(r.size()); mayHaveMove(line) {
		r.list.read(line)
	}
	if r.list.isPlain() || r.list.isDamaged() || r.list.resemblesGame() && r.holds(listForm) {
		return r.readList(next)
	}
	if at := r.gameWithin(next); at > 0 {
		line, next = trim(r.text[:at]), at
	} else if bytes.IndexByte(line, '[') >= 0 && resemblesSGF(line) && r.holds(sgfForm) {
		start := r.pastBlanks(0)
		if r.text[start] == '(' {
			r.fail(badSGF, "an SGF game that starts with %s; expected \"(;\" and a property", lines.Quote(line))
		}
		return r.readSGF(start)
	}
	switch {
	case len(line) == 0:
		return solver.Filler, next
	case next == len(r.text) && r.final && startsWith(psqWord, string(bytes.ToLower(line))) && r.holds(psqForm):
		r.fail(solver.ShortBoard, "a psq game that ends in its first line; expected a size and moves")
		return solver.Damaged, next
	case hasWord(line) && r.list.plausible < 2 && (!bytes.ContainsAny(line, "[]") || !r.holds(sgfForm)):
		return solver.Title, next
	}
	r.fault = &solver.Fault{Code: solver.StrayLine, Message: "the line " + lines.Quote(line) + "; expected a game"}
	return solver.Stray, next
}

// gameWithin returns where a game starts in the first line after other text, or 0.
func (r *reader) gameWithin(end int) int {
	if at := findPSQHeader(r.text[:end]); at > 0 && r.holds(psqForm) {
		return at
	}
	for at := 1; at < end; at++ {
		skip := bytes.IndexByte(r.text[at:end], '(')
		if skip < 0 || !r.holds(sgfForm) {
			break
		}
		if at += skip; r.opensRoot(at) {
			return at
		}
	}
	return 0
}

func (r *reader) longLine(start []byte) solver.ItemKind {
	r.left = restOfLine
	if start = trim(start); len(start) == 0 || isComment(start) {
		return solver.Filler
	}
	r.fail(solver.TooLarge, "a line of more than %d bytes; expected at most that many", maxLine)
	r.list.reset(r.size())
	if r.list.read(start[:min(len(start), 256)]); r.list.isPlain() || r.list.isDamaged() {
		return solver.Damaged
	}
	return solver.Stray
}

// skipLine passes over as much of a line as is here.
func (r *reader) skipLine() int {
	length, next, whole := lines.Cut(r.text)
	if whole || r.final {
		r.left = nothingLeft
		return next
	}
	r.starved = length == 0
	return length
}

// skipGame passes over what is here of a game past a limit, up to the next psq header or SGF root.
func (r *reader) skipGame() int {
	for at, c := range r.text {
		if c|0x20 == 'p' {
			r.peek(at + psqHeaderStart)
		}
		found := c == '(' && r.opensRoot(at) || c|0x20 == 'p' && isPSQHeader(r.text[at:])
		if r.starved {
			r.starved = at == 0
			return at
		}
		if found {
			r.left = nothingLeft
			return at
		}
	}
	if r.final {
		return len(r.text)
	}
	// A line end is not cut in two, so that it counts once.
	size := len(r.text)
	for size > 0 && size > len(r.text)-8 && r.text[size-1] == '\r' {
		size--
	}
	r.starved = size == 0
	return size
}

// Guess implements [solver.Reader].
func (r *reader) Guess(text []byte) int {
	r.begin(text, true)
	for at := 0; at < len(text); {
		length, next, _ := lines.Cut(text[at:])
		line := trim(text[at : at+min(length, 256)])
		if isPSQHeader(line) || r.opensRoot(r.pastBlanks(at)) {
			return at
		}
		r.list.reset(r.size())
		if r.list.read(line); r.list.leading >= 2 && !r.list.isFragment() {
			return at
		}
		at += next
	}
	return len(text)
}

// Parse implements [solver.Reader]. A move list may fill several lines.
func (r *reader) Parse(text []byte) (solver.Board, *solver.Fault) {
	text = bytes.TrimSpace(trim(text))
	r.begin(text, true)
	left := r.left
	defer func() { r.left = left }()
	kind, size := solver.Whole, len(text)
	switch {
	case len(text) == 0:
		r.fail(solver.ShortBoard, "no text; expected a game")
	case r.opensSGF(0):
		kind, size = r.readSGF(0)
	case isPSQHeader(text):
		header, next, _ := r.line(0)
		kind, size = r.readPSQ(header, next, -1)
	default:
		r.list.reset(r.size())
		for rest := text; len(rest) > 0; {
			length, next, _ := lines.Cut(rest)
			r.list.read(rest[:length])
			rest = rest[next:]
		}
		kind = r.finishList()
	}
	if rest := bytes.TrimSpace(trim(text[size:])); kind == solver.Whole && len(rest) > 0 {
		r.fail(solver.LongBoard, "%s after the game; expected one game", lines.Quote(rest))
	}
	if r.fault != nil {
		return solver.Board{}, r.fault
	}
	r.game.store(&r.board)
	return r.board, nil
}
