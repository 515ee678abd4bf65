package formats

import (
	"bytes"
	"strconv"
	"unicode/utf8"

	"golang.org/x/text/encoding/htmlindex"

	"github.com/boardmill/boardmill/internal/lines"
	"github.com/boardmill/boardmill/solver"
	"github.com/boardmill/boardmill/solver/internal/fives"
	"github.com/boardmill/boardmill/solver/internal/rules"
)

// sgf reads SGF. A game is a tree in parentheses, of which the main line is played.
//
//	(;FF[4]GM[4]SZ[15]RU[Renju]PB[Ann]PW[Bo]RE[W+R];B[hh];W[ig](;B[ii])(;B[gg]))
type sgf struct {
	// rooted tells that the source's games have FF, GM or SZ in their first node. Only that tells a game
	// from a variation, so after damage only such a tree starts the next game.
	rooted bool
}

const (
	maxSGF      = 64 << 20
	maxSGFDepth = 1000
)

// A property is an SGF identifier of one or two capitals, as a number; 0 is any other.
type property uint16

const (
	propB  property = 'B'
	propC  property = 'C'
	propN  property = 'N'
	propW  property = 'W'
	propAB property = 'A'<<8 | 'B'
	propAE property = 'A'<<8 | 'E'
	propAW property = 'A'<<8 | 'W'
	propCA property = 'C'<<8 | 'A'
	propFF property = 'F'<<8 | 'F'
	propGC property = 'G'<<8 | 'C'
	propGM property = 'G'<<8 | 'M'
	propKM property = 'K'<<8 | 'M'
	propPB property = 'P'<<8 | 'B'
	propPL property = 'P'<<8 | 'L'
	propPW property = 'P'<<8 | 'W'
	propRE property = 'R'<<8 | 'E'
	propRU property = 'R'<<8 | 'U'
	propSZ property = 'S'<<8 | 'Z'
)

func (p property) isRoot() bool { return p == propFF || p == propGM || p == propSZ }
func (p property) isMove() bool { return p == propB || p == propW }

func (p property) colour() fives.Colour {
	switch p {
	case propB, propAB:
		return fives.Black
	case propW, propAW:
		return fives.White
	}
	return fives.None
}

// sgfInfo holds the values of a main line that can only be understood once all of it is read.
type sgfInfo struct {
	kind, komi, charset, black, white, result []byte

	next      []byte // the last PL, which holds until a move is made
	nextAfter int    // the number of steps before it
}

// nextColour returns whose turn the record says it is after all steps, or None.
func (info *sgfInfo) nextColour(steps rules.Steps) fives.Colour {
	for i := info.nextAfter; i < steps.Len(); i++ {
		if !steps.At(i).SetUp {
			return fives.None
		}
	}
	switch {
	case isWord(info.next, "b", "1"):
		return fives.Black
	case isWord(info.next, "w", "2"):
		return fives.White
	}
	return fives.None
}

func sgfSyntax(s *source) *syntax {
	first := s.head[max(bytes.IndexByte(s.head, '('), 0):]
	f := sgf{rooted: hasRootProperty(s.head) && !startsWith(first, "(;b[") && !startsWith(first, "(;ab[")}
	format := &syntax{name: "SGF", limit: maxSGF, read: f.read, find: f.find}
	if bytes.Contains(s.head, []byte("GM[4]")) {
		return format
	}
	// A file of other games is asked about once, not for each game.
	var refusal *solver.Fault
	for _, item := range s.sample(format, s.head) {
		if item.Kind == solver.Whole {
			return format
		}
		if refusal == nil && item.Fault.Code == otherGame {
			refusal = item.Fault
		}
	}
	format.refusal = refusal
	return format
}

// opensSGF reports whether "(;" and a property start at an index. Before a root's property the semicolon may be missing.
func opensSGF(w *window, at int) bool {
	if w.peek(at) != '(' {
		return false
	}
	at = w.pastSpace(at + 1)
	hasNode := w.peek(at) == ';'
	for end := at + maxLookahead; hasNode && at < end && (w.peek(at) == ';' || w.peek(at) == '('); {
		at = w.pastSpace(at + 1)
	}
	name, _, hasValue := identifier(w, at)
	return hasValue && (hasNode || name.isRoot())
}

// opensRoot reports whether the parenthesis at an index has FF, GM or SZ in its first node.
func opensRoot(w *window, at int) bool {
	end := at + maxLookahead/2
	at = w.pastSpace(at + 1)
	if w.peek(at) == ';' {
		at++
	}
	for at < end {
		name, bracket, hasValue := identifier(w, w.pastSpace(at))
		if !hasValue || name.isRoot() {
			return hasValue
		}
		for at = bracket + 1; at < end && w.peek(at) != ']'; at++ {
			if c := w.peek(at); c == '[' || c == 0 {
				return false
			}
		}
		at++
	}
	return false
}

func (f sgf) find(w *window, from int) int {
	return w.findStart(from, '(', func(at int) bool {
		return opensRoot(w, at) || !f.rooted && w.startsLine(at) && opensSGF(w, at) && !w.has(at, "(;w[")
	})
}

// hasSGFMove reports whether a line holds a part of a game tree.
func hasSGFMove(text []byte) bool {
	return bytes.Contains(text, []byte(";B[")) || bytes.Contains(text, []byte(";W[")) || bytes.Contains(text, []byte("(;"))
}

func hasRootProperty(text []byte) bool {
	return bytes.Contains(text, []byte("FF[")) || bytes.Contains(text, []byte("GM[")) || bytes.Contains(text, []byte("SZ["))
}

// identifier reads the name at an index, and returns where its first value starts, or else where
// the name ends. Old files spell AB as AddBlack, and some are all in lower case.
func identifier(w *window, at int) (name property, end int, hasValue bool) {
	const longest = 32
	var capitals, all uint64
	for end = at; end < at+longest && (isLetter(w.peek(end)) || isDigit(w.peek(end))); end++ {
		c := w.text[end]
		all = all<<8 | uint64(c&^0x20)
		if c < 'a' {
			capitals = capitals<<8 | uint64(c)
		}
	}
	if capitals == 0 {
		capitals = all
	}
	if capitals>>16 == 0 {
		name = property(capitals)
	}
	if bracket := w.pastSpace(end); end > at && w.peek(bracket) == '[' {
		return name, bracket, true
	}
	return name, end, false
}

func (f sgf) read(r *reader) (kind solver.ItemKind, size int) {
	if r.text[0] != '(' || !opensSGF(&r.window, 0) && r.peek(r.pastSpace(1)) != ';' {
		// Other text may stand before a game in its line.
		text, next := r.line(0)
		if start := bytes.IndexByte(text, '('); start > 0 && !isFiller(text) && opensSGF(&r.window, start) {
			text, next = trim(text[:start]), start
		}
		isCutOff := string(text) == "(" && r.pastSpace(1) == len(r.text)
		if isFiller(text) || !hasSGFMove(text) && !hasRootProperty(text) && !isCutOff {
			return r.readOtherLine(text, next)
		}
		r.fail(badSGF, "an SGF game that starts with %s; expected \"(;\"", lines.Quote(text))
		return solver.Whole, f.find(&r.window, 1)
	}

	var info sgfInfo
	end, hasRoot := r.readTree(&info)
	switch {
	case r.fault != nil || r.needsMore:
	case f.goesOn(&r.window, end):
		r.fail(badSGF, "more of a game after its closing bracket; expected as many \"(\" as \")\"")
	case f.rooted && !hasRoot && len(info.black) == 0:
		r.fail(badSGF, "a variation outside any game; expected FF, GM or SZ, as the other games have")
		return solver.Stray, f.find(&r.window, 1)
	default:
		r.finishSGF(&info)
		return solver.Whole, r.pastLineEnd(end)
	}
	return solver.Whole, f.find(&r.window, 1)
}

// goesOn reports whether more of a game follows the parenthesis that closed it, which ends at an index.
func (f sgf) goesOn(w *window, at int) bool {
	next := w.pastSpace(at)
	if w.has(next, ";w[") || w.has(next, ";b[") && (f.rooted || !w.startsLine(next)) {
		return true
	}
	for ; at < len(w.text) && !isLineEnd(w.text[at]) && w.text[at] != '(' && w.text[at] != '#'; at++ {
		if w.text[at] == ']' {
			return true
		}
	}
	w.peek(at)
	return false
}

// readTree reads the tree at the start of the window up to its end, or to its first fault.
func (r *reader) readTree(info *sgfInfo) (end int, hasRoot bool) {
	g := &r.game
	depth := 1
	onMain := true          // no variation has been closed yet
	afterVariation := false // so that only another variation may come
	for at := 1; r.fault == nil; {
		switch c := r.peek(at); {
		case at == len(r.text):
			r.fail(solver.ShortBoard, "an SGF game that is cut off; expected its closing \")\"")
		case c == ';' || isSpace(c):
			at++
		case (c == 'B' || c == 'W') && !afterVariation && isPlainMove(r.text[at:]):
			if onMain && len(g.Steps) <= rules.MaxSteps*rules.StepBytes {
				point := rules.Point{Row: int8(r.text[at+3] - 'a'), Col: int8(r.text[at+2] - 'a')}
				g.Steps = g.Steps.With(rules.Step{Point: point, Colour: property(c).colour()})
			}
			at += len("B[hh]")
		case c == '(':
			if opensRoot(&r.window, at) {
				r.fail(solver.ShortBoard, "an SGF game that is cut off by the next; expected its closing \")\"")
			} else if depth == maxSGFDepth {
				r.fail(solver.TooLarge, "SGF variations more than %d deep; expected at most that", maxSGFDepth)
			}
			depth++
			afterVariation = false
			at++
		case c == ')':
			if depth--; depth == 0 {
				return at + 1, hasRoot
			}
			onMain, afterVariation = false, true
			at++
		default:
			name, open, hasValue := identifier(&r.window, at)
			if !hasValue || name.isMove() && afterVariation {
				r.fail(badSGF, "%s; expected a property such as B[hh] within a node", lines.Quote(r.text[at:max(open, at+1)]))
				break
			}
			hasRoot = hasRoot || name.isRoot()
			at = r.readValues(info, name, open, onMain)
		}
	}
	return 0, hasRoot
}

// isPlainMove reports whether text starts with a move of two small letters, with a node or parenthesis after it.
func isPlainMove(m []byte) bool {
	return len(m) >= len("B[hh];") && m[1] == '[' && m[2]-'a' < rules.MaxSize && m[3]-'a' < rules.MaxSize &&
		m[4] == ']' && (m[5] == ';' || m[5] == ')')
}

// readValues reads a property's values from the first one's bracket on, and returns their end.
func (r *reader) readValues(info *sgfInfo, name property, open int, onMain bool) (end int) {
	for count := 1; r.peek(open) == '[' && r.fault == nil; count++ {
		end = valueEnd(&r.window, open+1)
		value := r.text[open+1 : end]
		switch {
		case end == len(r.text):
			r.fail(solver.ShortBoard, "an SGF game that is cut off in a value; expected its closing \"]\"")
			return end
		case endsInProperty(name, value):
			r.fail(badSGF, "a property within the value %s; expected \"]\" before it", lines.Quote(value))
		case name.isMove() && count > 1:
			r.fail(badSGF, "a move with several values; expected one, as in B[hh]")
		case onMain:
			r.takeValue(info, name, value)
		}
		open = r.pastSpace(end + 1)
	}
	return open
}

// valueEnd returns the index of the bracket that closes the value after start, or the window's end.
//
// In GBK, Big5 and Shift-JIS a character's second byte can be a bracket or a backslash, and comments have
// brackets that are not escaped. In those cases a bracket closes the value only if SGF goes on after it.
func valueEnd(w *window, start int) int {
	const mostTrees = 64 // that a comment may quote; the search for a lost bracket must not pass over every later game
	opened, trees := 0, 0
	for at, last := start, byte(0); at < len(w.text); at++ {
		c := w.text[at]
		mayBeSecondByte := last >= utf8.RuneSelf && !endsInRune(w.text[start:at])
		switch {
		case c == '\\' && !mayBeSecondByte:
			at++
		case c == '(' && (w.startsLine(at) && opensSGF(w, at) || opensRoot(w, at)):
			if trees++; trees > mostTrees {
				return len(w.text)
			}
		case c == '[':
			opened++
		case c == ']' && (opened == 0 && !mayBeSecondByte || canFollowValue(w, at+1)):
			return at
		case c == ']':
			opened = max(opened-1, 0)
		}
		last = c
	}
	return w.end()
}

func endsInRune(text []byte) bool {
	_, size := utf8.DecodeLastRune(text)
	return size > 1
}

// canFollowValue reports whether the text at an index can come after a value.
func canFollowValue(w *window, at int) bool {
	at = w.pastSpace(at)
	switch w.peek(at) {
	case 0, '[':
		return true
	case '(', ')', ';':
		at = w.pastSpace(at + 1)
		if c := w.peek(at); c == 0 || c == '(' || c == ')' || c == ';' || w.startsLine(at) {
			return true
		}
	}
	_, _, hasValue := identifier(w, at)
	return hasValue
}

// endsInProperty reports whether a value has lost its closing bracket, so that it ends with that of a later
// property. A comment may speak of properties, so there it takes the start of a node.
func endsInProperty(owner property, value []byte) bool {
	bracket := bytes.LastIndexByte(value, '[')
	if bracket < 1 || !isUpper(value[bracket-1]) || bytes.IndexByte(value[bracket:], ']') >= 0 {
		return false
	}
	isComment := owner == propC || owner == propGC || owner == propN
	return !isComment || bytes.HasSuffix(bytes.TrimRight(value[:bracket], "BWFGMSZ \r\n"), []byte(";"))
}

// takeValue takes one value of a property in the main line.
func (r *reader) takeValue(info *sgfInfo, name property, raw []byte) {
	value := bytes.TrimSpace(raw)
	switch name {
	case propB, propW:
		r.takeMove(name.colour(), value)
	case propAB, propAW, propAE:
		r.takeSetUp(name.colour(), value)
	case propSZ:
		if len(value) > 0 {
			r.readSize(value)
		}
	case propRU:
		if rule := sgfRule(value); rule != rules.NoRule {
			r.game.Rule = rule
		}
	case propRE:
		info.result = value
	case propPB:
		info.black = raw
	case propPW:
		info.white = raw
	case propPL:
		info.next, info.nextAfter = value, r.game.Steps.Len()
	case propGM:
		info.kind = value
	case propKM:
		info.komi = value
	case propCA:
		info.charset = value
	}
}

// sgfRule returns the rule that RU names, by Gomocup's number or by a word.
func sgfRule(value []byte) rules.Rule {
	switch string(value) {
	case "0":
		return rules.Freestyle
	case "1":
		return rules.Standard
	case "4":
		return rules.Renju
	case "9":
		return rules.Caro
	}
	return ruleIn(value)
}

// sgfPoint reads two letters. No board here is so large that capitals would name other points.
func sgfPoint(value []byte) (rules.Point, bool) {
	if len(value) != 2 || !isLetter(value[0]) || !isLetter(value[1]) {
		return rules.Point{}, false
	}
	return rules.Point{Row: int8(value[1] | 0x20 - 'a'), Col: int8(value[0] | 0x20 - 'a')}, true
}

// numberedRow marks, until the size is known, a row that was written as a number from the bottom.
const numberedRow = -128

func (r *reader) takeMove(colour fives.Colour, value []byte) {
	at, ok := sgfPoint(value)
	col, number, size := pointName(value)
	switch {
	case ok:
	case len(value) == 0 || isWord(value, "pass"):
		at = rules.Pass
	case size == len(value):
		at = rules.Point{Row: int8(numberedRow + number), Col: int8(col)}
	default:
		r.fail(solver.BadCell, "%s as a move; expected two letters", lines.Quote(value))
	}
	r.addStep(rules.Step{Point: at, Colour: colour})
}

// takeSetUp takes a point, or a rectangle such as "aa:cb".
func (r *reader) takeSetUp(colour fives.Colour, value []byte) {
	if len(value) == 0 {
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
	}
	for row := min(from.Row, to.Row); row <= max(from.Row, to.Row) && r.game.Steps.Len() <= rules.MaxSteps; row++ {
		for col := min(from.Col, to.Col); col <= max(from.Col, to.Col); col++ {
			r.addStep(rules.Step{Point: rules.Point{Row: row, Col: col}, Colour: colour, SetUp: true})
		}
	}
}

// addStep adds a step, unless the game is past its limit already.
func (r *reader) addStep(next rules.Step) {
	if r.game.Steps.Len() <= rules.MaxSteps {
		r.game.Steps = r.game.Steps.With(next)
	}
}

// finishSGF applies a game's info, once its tree has been read to the end.
func (r *reader) finishSGF(info *sgfInfo) {
	g := &r.game
	needed, move := r.placeSteps()
	if r.isOtherGame(info) {
		r.fault = solver.Faultf(otherGame, "an SGF record with no sign of gomoku, such as GM[4] or its rule; expected --rule if it is gomoku")
		r.remedy = remedy{ruleOption, rules.RuleNames[:]}
	}
	if needed > 0 && g.Size == 0 && r.size == 0 {
		r.askForSize(needed, move)
	}
	g.Next = info.nextColour(g.Steps)
	g.Black = appendEscapedName(g.Black, decoded(info.black, info.charset))
	g.White = appendEscapedName(g.White, decoded(info.white, info.charset))
	takeResult(g, decoded(info.result, info.charset))
}

// placeSteps settles the points whose meaning depends on the size. If some are below or beside the board,
// it returns the size that would hold them, and the first.
func (r *reader) placeSteps() (needed int, first []byte) {
	steps, size := r.game.Steps, r.boardSize()
	for i := range steps.Len() {
		s := steps.At(i)
		switch {
		case s.IsOn(size) || s.Point == rules.Pass:
			continue
		case s.Point == rules.Point{Row: 't' - 'a', Col: 't' - 'a'} && !s.SetUp: // the old way to write a pass
			s.Point = rules.Pass
		case s.Row < 0:
			s.Point = rules.PointAt(size-(int(s.Row)-numberedRow), int(s.Col), size)
		default:
			letters := []byte{'a' + byte(s.Col), 'a' + byte(s.Row)}
			if s.SetUp {
				r.fail(solver.BadCell, "the set-up stone %q; expected one on the %d×%d board, or another --size", letters, size, size)
				return 0, nil
			}
			if needed == 0 {
				first = letters
			}
			needed = max(needed, int(s.Row)+1, int(s.Col)+1)
			s.Point = rules.PointAt(int(s.Row), int(s.Col), size)
		}
		steps.Set(i, s)
	}
	return needed, first
}

// isOtherGame reports whether a record shows no sign of gomoku. Gomoku programs write GM[4], GM[5] or,
// as Go has it, GM[1]. A sign is then a rule, a size that Go does not have, or a five at the game's end.
func (r *reader) isOtherGame(info *sgfInfo) bool {
	g := &r.game
	switch {
	case r.rule != rules.NoRule || g.Rule != rules.NoRule || isWord(info.kind, "4", "5"):
		return false
	case !isWord(info.kind, "", "1"):
		return true
	}
	saysGo := len(info.kind) > 0 || bytes.ContainsAny(info.komi, "123456789")
	hasGoSize := g.Size == 9 || g.Size == 13 || g.Size == 19 || saysGo && g.Size != 15 && g.Size != 20
	return hasGoSize && (r.fault != nil || !r.endsInFive())
}

// decoded returns a value in UTF-8, if the record's charset is known. Files misstate it, so UTF-8 stays as it is.
func decoded(value, charset []byte) []byte {
	if utf8.Valid(value) {
		return value
	}
	if encoding, err := htmlindex.Get(string(charset)); err == nil {
		if text, err := encoding.NewDecoder().Bytes(value[:min(len(value), 2*rules.MaxName)]); err == nil {
			return text
		}
	}
	return value
}

// Append appends a game as one line of SGF, without its players and recorded result.
func (Format) Append(dst []byte, b solver.Board) []byte {
	g := rules.GameOf(b)
	dst = append(dst, "(;FF[4]GM[4]SZ["...)
	dst = strconv.AppendInt(dst, int64(g.Size), 10)
	dst = append(dst, "]RU["...)
	dst = append(dst, rules.RuleNames[g.Rule]...)
	dst = append(dst, ']')
	var last rules.Step
	var used [3]bool // by colour: this node has that set-up property, which SGF allows once
	for i := range g.Steps.Len() {
		next := g.Steps.At(i)
		switch {
		case !next.SetUp:
			dst = append(dst, ';', " BW"[next.Colour])
		case !last.SetUp || last.Colour != next.Colour:
			afterMove := !last.SetUp && last.Colour != fives.None
			if used[next.Colour] || afterMove {
				dst = append(dst, ';')
				used = [3]bool{}
			}
			dst = append(dst, 'A', "EBW"[next.Colour])
			used[next.Colour] = true
		}
		dst = append(dst, '[')
		dst = appendSGFPoint(dst, next.Point, g.Size)
		dst = append(dst, ']')
		last = next
	}
	return append(dst, ')')
}

// appendSGFPoint appends two letters, or nothing for a pass. SGF has no letters for a point above
// the board, so that keeps its name in a move list.
func appendSGFPoint(dst []byte, p rules.Point, size int) []byte {
	switch {
	case p == rules.Pass:
		return dst
	case p == rules.Nowhere:
		return append(dst, "a0"...)
	case p.Row < 0:
		return p.AppendName(dst, size)
	default:
		return append(dst, 'a'+byte(p.Col), 'a'+byte(p.Row))
	}
}
