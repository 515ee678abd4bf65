package gomoku

import (
	"bytes"

	"github.com/boardmill/boardmill/internal/lines"
	"github.com/boardmill/boardmill/solver"
)

const (
	psqWord        = "piskvorky"
	psqHeaderStart = len(psqWord) + 4 // the bytes that tell a header
)

// isPSQHeader reports whether text starts as "Piskvorky 15x15, 11:11, 0" does, up to its first digit.
func isPSQHeader(text []byte) bool {
	if !startsWith(text, psqWord) {
		return false
	}
	rest := bytes.TrimLeft(text[len(psqWord):min(len(text), psqHeaderStart)], " \t\u00A0")
	return len(rest) > 0 && isDigit(rest[0])
}

// findPSQHeader returns where the first header in text starts, or -1.
func findPSQHeader(text []byte) int {
	if bytes.IndexByte(text, 'P') < 0 && bytes.IndexByte(text, 'p') < 0 {
		return -1
	}
	for at, c := range text {
		if c|0x20 == 'p' && isPSQHeader(text[at:]) {
			return at
		}
	}
	return -1
}

// psqMove reads a line "x,y,ms". The time may be missing.
func psqMove(line []byte) (x, y int, ok bool) {
	var values [3]int
	for i := range values {
		negative := len(line) > 0 && line[0] == '-'
		if negative {
			line = line[1:]
		}
		if values[i], line, ok = number(line); !ok {
			return 0, 0, false
		}
		if negative {
			values[i] = -values[i]
		}
		if i == 2 && len(line) > 0 && line[0] == '.' {
			_, line, _ = number(line[1:])
		}
		if len(line) == 0 {
			return values[0], values[1], i > 0
		}
		rest := trim(line)
		if len(rest) > 0 && (rest[0] == ',' || rest[0] == ';') {
			rest = trim(rest[1:])
		}
		if len(rest) == len(line) {
			break
		}
		line = rest
	}
	return 0, 0, false
}

// cleanPSQMove reads a move and its line end as Piskvork writes them. Its size is 0 for other text.
func cleanPSQMove(text []byte) (x, y, size int) {
	text = text[:min(len(text), 32)]
	x, rest, okX := number(text)
	if !okX || len(rest) == 0 || rest[0] != ',' {
		return 0, 0, 0
	}
	y, rest, okY := number(rest[1:])
	if !okY || len(rest) == 0 || rest[0] != ',' {
		return 0, 0, 0
	}
	at := 1
	for at < len(rest) && isDigit(rest[at]) {
		at++
	}
	if at == 1 {
		return 0, 0, 0
	}
	if at < len(rest) && rest[at] == '\r' {
		at++
	}
	if at == len(rest) || rest[at] != '\n' {
		return 0, 0, 0
	}
	return x, y, len(text) - len(rest) + at + 1
}

func isInteger(line []byte) bool {
	_, rest, ok := number(bytes.TrimPrefix(line, []byte("-")))
	return ok && len(rest) == 0
}

// league returns the name in Gomocup's last line, such as "2,Freestyle15_1". The digit is an
// engine's, and says nothing of colours.
func league(line []byte) (name []byte, ok bool) {
	_, rest, ok := number(bytes.TrimPrefix(line, []byte("-")))
	if !ok || len(rest) == 0 || rest[0] != ',' {
		return nil, false
	}
	name = trim(rest[1:])
	return name, hasWord(name) && bytes.IndexByte(name, ',') < 0
}

// resemblesPSQMove reports whether a line has a comma and is at least half digits and commas.
func resemblesPSQMove(line []byte) bool {
	commas := bytes.Count(line, []byte(","))
	if commas == 0 {
		return false
	}
	digits := 0
	for _, c := range line {
		if isDigit(c) {
			digits++
		}
	}
	return 2*(digits+commas) >= len(line) || commas == 2 && isDigit(line[0])
}

// A psqTrailer is what follows the moves: the players, Piskvork's error code and Gomocup's league.
// Any of them may be missing. Until it is closed, its lines may yet turn out to be damaged moves.
type psqTrailer struct {
	names  [2][]byte
	count  int // of lines that may be names
	code   []byte
	closed bool
	end    int // of the game, if no more of it comes
}

// readPSQ reads the game whose header ends at an index.
func (r *reader) readPSQ(header []byte, at int, offset int64) (solver.ItemKind, int) {
	if second := findPSQHeader(header[min(len(header), 1):]); second >= 0 {
		r.fail(solver.ShortBoard, "a psq game that ends in its first line; expected moves")
		first := findPSQHeader(r.text)
		return solver.Damaged, first + 1 + second
	}
	if header != nil {
		r.readPSQHeader(header, at)
	}
	t := r.readPSQBody(at)
	if r.starved {
		return solver.NeedMore, 0
	}
	g := &r.game
	g.recorded = r.recordedAt(offset)
	if t.count >= 2 || t.closed {
		g.black, g.white = appendName(g.black, t.names[0], nil), appendName(g.white, t.names[1], nil)
	}
	// Not every program writes a trailer. Without one, a game that has not ended was cut off if its
	// last line was, or if it is Gomocup's.
	bare := !t.closed && t.count == 0
	if bare && r.fault == nil && (!r.endsLine(t.end) && offset >= 0 || g.recorded != noResult) && r.verdict().ending == unfinished {
		r.fail(solver.ShortBoard, "a psq game that is cut off at move %d; expected more moves, or the players", g.steps.len())
	}
	return r.finish(), t.end
}

func (r *reader) endsLine(at int) bool { return r.text[at-1] == '\n' || r.text[at-1] == '\r' }

func (r *reader) readPSQHeader(header []byte, end int) {
	width, rest, _ := number(trim(header[len(psqWord):]))
	rest = trim(rest)
	height, _, ok := number(bytes.TrimLeft(rest, "xX× "))
	switch {
	case !r.endsLine(end):
		r.fail(solver.ShortBoard, "a psq game that ends in its first line; expected moves")
	case !ok:
		r.fail(solver.BadSize, "the line %s; expected a size such as 15x15", lines.Quote(header))
	default:
		r.setSize(width, height)
	}
}

func (r *reader) addPSQMove(x, y int) {
	r.game.steps = r.game.steps.withMove(pointAt(y-1, x-1, r.game.size))
}

func (r *reader) failPSQMove(line []byte) {
	r.fail(solver.BadCell, "%s as move %d; expected x,y,time", lines.Quote(line), r.game.steps.len()+1)
}

func (r *reader) readPSQBody(at int) psqTrailer {
	const mostOddLines = 8
	t := psqTrailer{end: at}
	for gap := 0; gap <= maxGap && t.count <= mostOddLines; {
		for t.count == 0 && !t.closed && at <= maxPSQ {
			x, y, size := cleanPSQMove(r.text[at:])
			if size == 0 {
				break
			}
			r.addPSQMove(x, y)
			at += size
			t.end, gap = at, 0
		}
		if at > maxPSQ {
			r.fail(solver.TooLarge, "a psq game of more than %d bytes; expected at most that many", maxPSQ)
			r.left, t.end = restOfGame, at
			break
		}
		line, next, long := r.line(at)
		if r.starved || next == at || long && t.closed || r.opensSGF(r.pastBlanks(at)) {
			break
		}
		if isFiller(line) {
			at, gap = next, gap+1
			continue
		}
		// A file without a final newline has the next one's header in its last line.
		joined := findPSQHeader(line)
		if joined == 0 {
			break
		}
		if joined > 0 {
			next = at + findPSQHeader(r.text[at:next])
			line = trim(r.text[at:next])
		}
		if long {
			r.failPSQMove(line)
			r.left, t.end = restOfGame, next
			break
		}
		if !r.takePSQLine(&t, line, next) {
			break
		}
		at, gap = next, 0
	}
	return t
}

// takePSQLine reads a line that ends at next, and reports whether more of the game may follow.
func (r *reader) takePSQLine(t *psqTrailer, line []byte, next int) bool {
	if name, ok := league(line); ok && (t.closed || t.count >= 2 || leagueRule(name) != noRule) {
		r.game.rule, t.closed, t.end = leagueRule(name), true, next
		return false
	}
	cutOff := !r.endsLine(next)
	x, y, isMove := psqMove(line)
	switch {
	case t.closed && (!isMove || string(t.code) != "0" || t.count > 0):
		return false
	case isMove:
		if t.closed {
			r.failPSQMove(t.code)
		} else if t.count > 0 {
			r.failPSQMove(t.names[0])
		}
		if cutOff && bytes.Count(line, []byte(",")) == 1 && r.game.steps.len() > 0 && hasTimes(r.text[:t.end]) {
			r.fail(solver.ShortBoard, "a psq game that is cut off in move %d; expected x,y,time", r.game.steps.len()+1)
		}
		r.addPSQMove(x, y)
		*t = psqTrailer{end: next}
	case t.count == 0 && cutOff && isDigit(line[0]) && string(line) != "0":
		r.fail(solver.ShortBoard, "a psq game that is cut off in move %d; expected x,y,time", r.game.steps.len()+1)
		t.end = next
	case t.count == 0 && resemblesPSQMove(line):
		r.failPSQMove(line)
		t.end = next
	case isInteger(line) && (t.count >= 2 || string(line) == "-1" || string(line) == "0"):
		if t.count > 2 {
			r.failPSQMove(t.names[0])
		}
		t.code, t.closed, t.end = line, true, next
	default:
		r.list.reset(r.size())
		if r.list.read(line); r.list.isPlain() && r.list.plausible > 2 {
			return false
		}
		if t.count < 2 {
			t.names[t.count] = line
			// One line alone is an error code, a name that is cut off, or else the next game's title.
			if t.count == 1 || isInteger(line) || cutOff {
				t.end = next
			}
		}
		t.count++
	}
	return true
}

// hasTimes reports whether the last move in text has three numbers.
func hasTimes(text []byte) bool {
	text = bytes.TrimSpace(text)
	return bytes.Count(text[bytes.LastIndexAny(text, "\r\n")+1:], []byte(",")) == 2
}
