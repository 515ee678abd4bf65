package gomoku

import (
	"bytes"

	"github.com/boardmill/boardmill/internal/lines"
	"github.com/boardmill/boardmill/solver"
)

// A moveList reads moves such as "h8 i9", and weighs whether the text is a game at all.
type moveList struct {
	size     int
	steps    steps
	recorded result
	ended    bool // by a result

	junk      int    // bytes that belong to no move
	firstJunk []byte // the first such word
	junkMove  int    // the number of the move that it stands for
	leading   int    // plausible moves before it
	plausible int    // moves that fit on the largest board
	onBoard   int
	columns   uint32 // of the plausible moves, as bits
	spaced    bool   // something stands between two moves

	// Numbers before moves: "1. h8 i9 2. g7" or "1. h8 2. i9".
	numbers                 int
	firstNumber, lastNumber int
	sinceNumber             int  // moves
	irregular               bool // a number does not follow the last, or has more than two moves
}

func (l *moveList) reset(size int) { *l = moveList{size: size, steps: l.steps[:0]} }

// read adds the moves of a line.
func (l *moveList) read(line []byte) {
	if len(l.steps) == 0 {
		line = withoutLabel(line)
	}
	for adjoins := false; len(line) > 0; {
		if line[0] == ' ' {
			line, adjoins = line[1:], false
			continue
		}
		size := l.move(line)
		l.spaced = l.spaced || size > 0 && !adjoins && l.steps.len() > 1
		if adjoins = size > 0; !adjoins {
			size = l.other(line)
		}
		line = line[size:]
		if l.junk > 32 && l.junk > 8*l.plausible {
			return // enough to tell that this is no game
		}
	}
}

// mayHaveMove is a quick test that every line of a game passes, and most rows of other puzzles fail.
func mayHaveMove(line []byte) bool {
	for i := 1; i < len(line); i++ {
		if isLetter(line[i-1]) && (isDigit(line[i]) || startsWith(line[i-1:], "pass")) {
			return true
		}
	}
	return false
}

// withoutLabel removes a start such as "Game 12:".
func withoutLabel(line []byte) []byte {
	if !startsWith(line, "game") {
		return line
	}
	_, rest, ok := number(bytes.TrimLeft(line[len("game"):], " #"))
	if !ok || len(rest) == 0 || rest[0] != ':' && rest[0] != '.' {
		return line
	}
	return rest[1:]
}

// pointName reads a letter and one or two digits. Its size is 0 for other text.
func pointName(text []byte) (col, number, size int) {
	if len(text) < 2 || !isLetter(text[0]) || !isDigit(text[1]) {
		return 0, 0, 0
	}
	col, number = int(text[0]|0x20-'a'), int(text[1]-'0')
	if len(text) == 2 || !isDigit(text[2]) {
		return col, number, 2
	}
	if len(text) > 3 && isDigit(text[3]) {
		return 0, 0, 0
	}
	return col, number*10 + int(text[2]-'0'), 3
}

// move reads the move that text starts with, and returns its size or 0.
func (l *moveList) move(text []byte) int {
	at := pass
	col, number, size := pointName(text)
	switch {
	case l.ended:
		return 0
	case size > 0:
		at = pointAt(l.size-number, col, l.size)
		if 1 <= number && number <= maxSize {
			l.plausible++
			l.columns |= 1 << col
			if l.junk == 0 {
				l.leading++
			}
		}
		if at.isOn(l.size) {
			l.onBoard++
		}
	case startsWith(text, "pass") && endsWord(text[len("pass"):]):
		size = len("pass")
	case startsWith(text, "off") && len(l.steps) > 0 && len(text) == len("off"):
		at, size = nowhere, len("off")
	default:
		return 0
	}
	l.steps = l.steps.withMove(at)
	l.sinceNumber++
	return size
}

// endsWord reports whether a word ends before rest, which may be the next move of a list without blanks.
func endsWord(rest []byte) bool {
	_, _, size := pointName(rest)
	return len(rest) == 0 || size > 0 || !isLetter(rest[0]) && !isDigit(rest[0]) || startsWith(rest, "pass")
}

// separatorSize returns the length of the blank or punctuation that text starts with.
func separatorSize(text []byte) int {
	switch text[0] {
	case ',', ';', '|', '"', '\'', '[', ']', '(', ')':
		return 1
	case 0xEF, 0xE3:
		if bytes.HasPrefix(text, []byte("，")) || bytes.HasPrefix(text, []byte("、")) {
			return len("，")
		}
	case '-':
		if bytes.HasPrefix(text, []byte("->")) {
			return len("->")
		}
	}
	return blankSize(text)
}

// other reads what is no move at the start of text, and returns its size.
func (l *moveList) other(text []byte) int {
	if size := separatorSize(text); size > 0 {
		return size
	}
	if isComment(text) && (len(text) == 1 || !isDigit(text[1])) {
		return len(text)
	}
	if n, rest, ok := number(text); ok && len(rest) > 0 && (rest[0] == '.' || rest[0] == ')' || rest[0] == ':') && !l.ended {
		if len(rest) == 1 || !isDigit(rest[1]) {
			l.addNumber(n)
			return len(text) - len(rest) + 1
		}
	}
	size := 1
	for size < len(text) && separatorSize(text[size:]) == 0 && (!isDigit(text[size-1]) || !isLetter(text[size])) {
		size++
	}
	word := text[:size]
	if len(l.steps) > 0 && l.takeResult(word) {
		return size
	}
	if l.junk == 0 {
		l.firstJunk, l.junkMove = word, l.steps.len()+1
	}
	l.junk += size
	return size
}

func (l *moveList) addNumber(n int) {
	if l.numbers == 0 {
		l.firstNumber = n
	} else if n != l.lastNumber+1 || l.sinceNumber < 1 || l.sinceNumber > 2 {
		l.irregular = true
	}
	l.numbers, l.lastNumber, l.sinceNumber = l.numbers+1, n, 0
}

// takeResult reads a word of the result after the moves. A score has black's points first.
func (l *moveList) takeResult(word []byte) bool {
	word = bytes.TrimSuffix(word, []byte("."))
	if l.ended {
		return isWord(word, "wins") || isWord(word, "won") || isWord(word, "win")
	}
	l.recorded = resultOf(word)
	// A lone B, W or 0 is more likely what is left of a move.
	l.ended = l.recorded != noResult && len(word) > 1 || string(word) == "*"
	return l.ended
}

// resultOf reads a result as SGF's RE has it, or as a score or a word.
func resultOf(text []byte) result {
	switch string(text) {
	case "1-0", "1:0":
		return blackWins
	case "0-1", "0:1":
		return whiteWins
	case "0", "1/2-1/2", "1/2", "½-½", "0.5-0.5", "0.5:0.5":
		return draw
	}
	names := func(letter, colour, chinese string) bool {
		return isWord(text, letter) || startsWith(text, letter+"+") || isWord(text, colour) || startsWith(text, colour+"+") ||
			startsWith(text, colour+" win") || startsWith(text, colour+" won") || startsWith(text, chinese+"胜")
	}
	switch {
	case len(text) == 0:
	case names("b", "black", "黑"):
		return blackWins
	case names("w", "white", "白"):
		return whiteWins
	case isWord(text, "draw") || isWord(text, "d") || isWord(text, "jigo") || isWord(text, "tie") || startsWith(text, "和"):
		return draw
	}
	return noResult
}

// isVaried reports whether the moves are unlike a row of coin, or names such as "c1 c2 c3".
func (l *moveList) isVaried() bool { return l.columns&(l.columns-1) != 0 }

func (l *moveList) opensAtCentre() bool {
	return len(l.steps) > 0 && l.steps.at(0).point == point{int8(l.size / 2), int8(l.size / 2)}
}

// isPlain reports whether the text is a game in any company.
func (l *moveList) isPlain() bool {
	if l.junk > 0 || l.plausible < 2 || !l.isVaried() && (!l.spaced || !l.opensAtCentre()) {
		return false
	}
	return l.onBoard >= 2 && 2*l.onBoard > l.steps.len() || l.plausible >= 5 && 2*l.plausible > l.steps.len()
}

// isDamaged reports whether the text is a damaged game in any company.
func (l *moveList) isDamaged() bool {
	return l.junk > 0 && l.isVaried() && (l.spaced && l.leading >= 2 && l.onBoard >= 2 || l.onBoard >= 3 && 2*l.onBoard >= 3*l.junk)
}

// resemblesGame reports whether the text is a game, damaged or not, if it stands among move lists.
func (l *moveList) resemblesGame() bool {
	return len(l.steps) > 0 && (l.junk == 0 || l.plausible > 0 && 2*l.plausible >= l.junk) || l.leading >= 2 || l.plausible >= 3
}

// countsMoves reports whether the numbers are those of moves or turns. A single one may be the game's.
func (l *moveList) countsMoves() bool { return l.numbers > 0 && !l.irregular && l.sinceNumber <= 2 }

// isFragment reports whether the moves are numbered and the first are missing.
func (l *moveList) isFragment() bool { return l.numbers > 1 && l.firstNumber > 1 }

// readList reads the game whose first line is in r.list and ends at next. A game with numbered
// moves goes on for as long as the numbers do.
func (r *reader) readList(next int) (solver.ItemKind, int) {
	for l := &r.list; l.countsMoves() && !l.ended && (l.firstNumber == 1 || l.numbers > 1) && next <= maxPSQ; {
		line, after, long := r.line(next)
		before := *l
		l.read(line)
		// Without a number of its own, a line can only finish the last turn or give the result.
		numbered := l.numbers > before.numbers
		finishes := before.numbers > 1 && l.junk == before.junk && (l.ended || len(l.steps) > len(before.steps))
		if long || r.starved || !l.countsMoves() || !numbered && !finishes || l.junk > before.junk && len(l.steps) == len(before.steps) {
			*l = before
			break
		}
		next = after
	}
	if l := &r.list; l.junk == 1 && !l.ended && !r.endsLine(next) && isLetter(l.firstJunk[0]) && l.junkMove > l.steps.len() {
		r.fail(solver.ShortBoard, "a move list that is cut off in move %d; expected a point such as h8", l.junkMove)
	}
	return r.finishList(), next
}

func (r *reader) finishList() solver.ItemKind {
	switch l := &r.list; {
	case l.junk > 0:
		r.fail(solver.BadCell, "%s as move %d; expected a point such as h8", lines.Quote(l.firstJunk), l.junkMove)
	case len(l.steps) == 0:
		r.fail(solver.ShortBoard, "no moves; expected points such as h8")
	case l.isFragment():
		r.fail(solver.ShortBoard, "moves numbered from %d; expected them from 1", l.firstNumber)
	case l.numbers > 1 && (l.irregular || l.sinceNumber > 2):
		r.fail(solver.BadCell, "move numbers that do not fit the moves; expected 1, 2, 3 and so on, each with one move or two")
	}
	r.game.steps, r.game.recorded = append(r.game.steps, r.list.steps...), r.list.recorded
	return r.finish()
}
