package formats

import (
	"bytes"
	"math"
	"regexp"
	"strconv"
	"strings"

	"github.com/boardmill/boardmill/internal/lines"
	"github.com/boardmill/boardmill/solver"
	"github.com/boardmill/boardmill/solver/internal/rules"
)

// psq reads Piskvork's records: a header, a line for each move, and a trailer of the two players,
// an error code and Gomocup's league. The trailer may be missing in part or whole.
//
//	Piskvorky 15x15, 11:11, 0
//	8,8,0
//	9,7,1520
//	BLACK.zip
//	WHITE.zip
//	-1
//	2,Renju
type psq struct {
	folderRule rules.Rule
	// nameResult is the result in the file's name. Of joined games it can only be the first's, which starts at firstGame.
	nameResult rules.Result
	firstGame  int64
}

const (
	psqExample = "Piskvorky 15x15, 11:11, 0"
	psqWord    = "piskvorky"
	psqPlayers = 2
)

// gomocupName matches a name such as 0_0_10_2.psq: an opening, two engines and the result.
// These are small numbers without leading zeros, unlike a date's.
var gomocupName = regexp.MustCompile(`^(?:(?:0|[1-9]\d?\d?)_){3}([012])\.(?i:psq)(?:\.\w+)?$`)

func psqSyntax(s *source) *syntax {
	p := &psq{folderRule: rules.NoRule, firstGame: int64(findPSQ(&window{text: s.head, final: true}, 0))}
	// Archives made on Windows have either slash.
	path := strings.Split(strings.ReplaceAll(s.name, `\`, "/"), "/")
	if match := gomocupName.FindStringSubmatch(path[len(path)-1]); match != nil {
		p.nameResult = [...]rules.Result{rules.Draw, rules.BlackWins, rules.WhiteWins}[match[1][0]-'0']
	}
	for i := len(path) - 2; i >= 0 && p.folderRule == rules.NoRule; i-- {
		league := strings.TrimRight(path[i], "0123456789_")
		p.folderRule = rules.RuleCalled(league)
		if strings.EqualFold(league, "fastgame") {
			p.folderRule = rules.Freestyle
		}
	}
	return &syntax{name: "Piskvork's psq", limit: maxRecord, read: p.read, find: findPSQ}
}

// opensPSQ reports whether a header starts at an index, up to the first digit of its size.
func opensPSQ(w *window, at int) bool {
	return w.has(at, psqWord) && isDigit(w.peek(w.pastBlanks(at+len(psqWord))))
}

func findPSQ(w *window, from int) int {
	for at := from; at < len(w.text); at++ {
		if w.text[at]|0x20 == 'p' && opensPSQ(w, at) {
			return at
		}
	}
	return w.end()
}

// psqLine is [window.line] up to any header later in the line: a file without a final line end
// has the next one's header in its last line.
func psqLine(w *window, at int) (text []byte, next int) {
	text, next = w.line(at)
	if len(text) <= len(psqWord) {
		return text, next
	}
	if header := findPSQ(&window{text: w.text[:next], final: true}, w.pastBlanks(at)+1); header < next {
		return trim(w.text[at:header]), header
	}
	return text, next
}

// startsPSQ reports whether a line, which ends at next, is a header, whole or damaged. A damaged one has a
// header's punctuation and a move below it, or is the start of a header at which the source ends.
func startsPSQ(w *window, text []byte, next int) bool {
	if opensPSQ(&window{text: text, final: true}, 0) {
		return true
	}
	if !w.startsLine(next) {
		return len(text) > 0 && startsWith(text, psqWord[:min(len(text), len(psqWord))])
	}
	if bytes.IndexByte(text, ':') < 0 || bytes.Count(text, []byte(",")) != 2 {
		return false
	}
	below, _ := w.line(next)
	return isPSQMove(below)
}

func (p *psq) read(r *reader) (kind solver.ItemKind, size int) {
	header, at := psqLine(&r.window, 0)
	switch {
	case startsPSQ(&r.window, header, at):
		r.readPSQHeader(header)
	case isPSQMove(header):
		r.fail(solver.BadSize, "moves without a line such as %q before them; expected one", psqExample)
		at = 0
	default:
		return r.readOtherLine(header, at)
	}

	var t psqTrailer
	for {
		at = r.readPSQMoves(at)
		t = r.readPSQTrailer(at)
		if t.resumes == 0 {
			break
		}
		at = t.resumes
	}
	g := &r.game
	g.Black = appendName(g.Black, t.names[0])
	g.White = appendName(g.White, t.names[1])
	if g.Rule == rules.NoRule {
		g.Rule = p.folderRule
	}
	if r.offset == p.firstGame {
		g.Recorded = p.nameResult
	}
	// Not every program writes a trailer, so it takes another sign to tell that a game is cut off.
	isCell := r.offset < 0
	lacksTrailer := t.end == at && (!r.startsLine(at) && !isCell || g.Recorded != rules.NoResult)
	endsInDamage := r.fault != nil && len(t.names[0]) == 0 && !r.startsLine(t.end) && !isCell
	if endsInDamage || lacksTrailer && r.fault == nil && r.verdict().Ending == rules.Unfinished {
		r.fault = solver.Faultf(solver.ShortBoard, "a psq game that is cut off at move %d; expected more moves, or the players", g.Steps.Len())
	}
	return solver.Whole, t.end
}

func (r *reader) readPSQHeader(header []byte) {
	const mostCommas = 3 // more are those of a move that was joined to it
	size, _, _ := bytes.Cut(header[min(len(header), len(psqWord)):], []byte(","))
	if !startsWith(header, psqWord) || bytes.Count(header, []byte(",")) > mostCommas {
		r.fail(solver.BadSize, "the line %s; expected one such as %q", lines.Quote(header), psqExample)
	}
	r.readSize(trim(size))
}

// readPSQMoves reads the moves from an index on, and returns their end. All have a time or none has,
// since a move that lost a comma looks like one without its time.
func (r *reader) readPSQMoves(at int) (end int) {
	g := &r.game
	for {
		at = r.readPlainPSQMoves(at)
		text, next := psqLine(&r.window, r.pastFiller(at))
		x, y, time, fields := psqMove(text)
		if fields == 0 {
			break
		}
		point := rules.PointAt(y-1, x-1, g.Size)
		g.Steps = g.Steps.WithMove(point)
		if fields == 3 {
			g.Times = g.Times.With(time)
		} else if !point.IsOn(g.Size) {
			r.failPSQMove(text, g.Steps.Len())
		}
		at = next
	}
	if timed := len(g.Times) / 4; 0 < timed && timed < g.Steps.Len() {
		r.fail(solver.BadCell, "%d moves, of which %d have a time; expected x,y,time for all or x,y for all", g.Steps.Len(), timed)
	}
	return at
}

func (r *reader) failPSQMove(text []byte, move int) {
	if r.fault == nil {
		r.fail(solver.BadCell, "%s as move %d; expected x,y,time", lines.Quote(text), move)
	}
}

// readPlainPSQMoves is the fast path of readPSQMoves, for lines exactly as Piskvork writes them.
func (r *reader) readPlainPSQMoves(from int) (end int) {
	const longest = len("15,15,123456789\r\n")
	g := &r.game
	steps, times, text := g.Steps, g.Times, r.text
	for end = from; end+longest <= len(text); {
		line := (*[longest]byte)(text[end:])
		x, i := plainCoordinate(line[:], 0)
		y, j := plainCoordinate(line[:], i)
		time, k := int32(0), j
		for ; k < longest-2 && k < j+9 && isDigit(line[k]); k++ {
			time = time*10 + int32(line[k]-'0')
		}
		hasFields := i > 0 && j > 0 && k > j
		if line[k] == '\r' {
			k++
		}
		if !hasFields || line[k] != '\n' {
			break
		}
		steps = steps.WithMove(rules.PointAt(y-1, x-1, g.Size))
		times = times.With(time)
		end += k + 1
	}
	if end > from {
		r.counted.from, r.counted.to, r.counted.lines = from, end, steps.Len()-g.Steps.Len()
	}
	g.Steps, g.Times = steps, times
	return end
}

// plainCoordinate reads one or two digits and a comma. It returns the index after the comma, or 0.
func plainCoordinate(text []byte, at int) (value, next int) {
	switch {
	case !isDigit(text[at]):
	case text[at+1] == ',':
		return int(text[at] - '0'), at + len("8,")
	case text[at+2] == ',' && isDigit(text[at+1]):
		return int(text[at]-'0')*10 + int(text[at+1]-'0'), at + len("15,")
	}
	return 0, 0
}

// psqMove reads a line "x,y,time" or "x,y", and returns the number of its fields, or 0 for other text.
// Semicolons or blanks may stand for the commas. A number that cannot be a time gives null.
func psqMove(text []byte) (x, y int, time int32, fields int) {
	var values [3]float64
	if !consistsOf(text, "0123456789-.,; \t") || !bytes.ContainsAny(text, ",; \t") {
		return 0, 0, 0, 0
	}
	for len(text) > 0 {
		end := bytes.IndexAny(text, ",; \t")
		if end < 0 {
			end = len(text)
		}
		value, err := strconv.ParseFloat(string(text[:end]), 64)
		if err != nil || fields == len(values) || fields < 2 && bytes.IndexByte(text[:end], '.') >= 0 {
			return 0, 0, 0, 0
		}
		values[fields] = max(-1, min(value, math.MaxInt32))
		fields++
		text = trim(text[end:])
		if len(text) > 1 && (text[0] == ',' || text[0] == ';') {
			text = trim(text[1:])
		}
	}
	if fields < 2 {
		return 0, 0, 0, 0
	}
	time = int32(values[2])
	if time < 0 || time == math.MaxInt32 {
		time = solver.NullInt32
	}
	return int(values[0]), int(values[1]), time, fields
}

func isPSQMove(text []byte) bool {
	_, _, _, fields := psqMove(text)
	return fields > 0
}

// resemblesPSQMove reports whether a line has a comma, and is at least half digits and commas.
func resemblesPSQMove(text []byte) bool {
	others := 0
	for _, c := range text {
		if !isDigit(c) && c != ',' {
			others++
		}
	}
	return 2*others <= len(text) && bytes.IndexByte(text, ',') >= 0
}

// A psqTrailer is what follows a game's moves.
type psqTrailer struct {
	names   [psqPlayers][]byte
	end     int // of the game
	resumes int // where more moves follow, which shows that the lines before them were damaged moves, or 0
}

// readPSQTrailer reads the lines from an index up to the error code or league. If the next game or the
// source's end comes first, two lines of words are the players, and anything else is left to the next item.
func (r *reader) readPSQTrailer(from int) psqTrailer {
	const mostLines = 8
	t := psqTrailer{end: from}
	namesEnd := 0
	move := r.game.Steps.Len() + 1
	for at, count := r.pastFiller(from), 0; at < len(r.text) && count < mostLines; count++ {
		text, next := psqLine(&r.window, at)
		if startsPSQ(&r.window, text, next) {
			break
		}
		below := r.pastFiller(next)
		_, rest, isNumber := number(bytes.TrimPrefix(text, []byte("-")))
		isNumber = isNumber && len(rest) == 0
		isCode := isNumber && (count >= psqPlayers || string(text) == "-1" || string(text) == "0" && !r.isPSQMoveAt(below))
		switch {
		case isPSQMove(text):
			r.failPSQMove(t.names[0], move)
			return psqTrailer{resumes: at}
		case isCode || leagueOf(text) != nil:
			if count > psqPlayers {
				r.failPSQMove(t.names[0], move)
			}
			t.end = next
			if isCode {
				text, next = psqLine(&r.window, below)
			}
			if league := leagueOf(text); league != nil && (isCode || next == t.end) {
				t.end = next
				if rule := ruleIn(league); rule != rules.NoRule {
					r.game.Rule = rule
				}
			}
			return t
		case count == 0 && (resemblesPSQMove(text) || isNumber && !r.startsLine(next)):
			r.failPSQMove(text, move)
			t.end = next
		case count == psqPlayers-1:
			namesEnd = next
		}
		if count < psqPlayers {
			t.names[count] = text
		}
		at = below
	}
	if isTitle(t.names[0]) && isTitle(t.names[1]) {
		return psqTrailer{names: t.names, end: namesEnd}
	}
	return psqTrailer{end: t.end}
}

func (r *reader) isPSQMoveAt(at int) bool {
	text, _ := r.line(at)
	return isPSQMove(text)
}

// leagueOf returns the name in Gomocup's last line, such as "2,Freestyle15_1", or nil for another line.
// The number is an engine's, and says nothing of colours.
func leagueOf(text []byte) []byte {
	_, rest, isNumber := number(bytes.TrimPrefix(text, []byte("-")))
	name, hasComma := bytes.CutPrefix(rest, []byte(","))
	name = trim(name)
	if !isNumber || !hasComma || len(name) < 3 || !isLetter(name[0]) || !isLetter(name[1]) || bytes.IndexByte(name, ',') >= 0 {
		return nil
	}
	return name
}
