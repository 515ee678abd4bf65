package formats

import (
	"bytes"
	"slices"
	"strings"
	"unicode"
	"unicode/utf8"

	"github.com/boardmill/boardmill/internal/lines"
	"github.com/boardmill/boardmill/solver/internal/rules"
)

// maxLookahead is more bytes than any format needs to tell that a game starts.
const maxLookahead = 4096

// A window is the part of a source that one item is read from. Its methods note when they look
// past its end, so that their callers can read on as if the source ended there.
type window struct {
	text      []byte
	final     bool // the source ends with text
	needsMore bool // the result is void, as it depends on text that is not here yet

	// counted is a stretch whose line ends a format has counted on its way, which saves a second pass.
	counted struct{ from, to, lines int }
}

// lineEnds returns the number of line ends before an index.
func (w *window) lineEnds(end int) int {
	if c := w.counted; c.lines > 0 && c.to <= end {
		return lines.Count(w.text[:c.from]) + c.lines + lines.Count(w.text[c.to:end])
	}
	return lines.Count(w.text[:end])
}

// peek returns the byte at an index, or 0 past the end.
func (w *window) peek(at int) byte {
	if at < len(w.text) {
		return w.text[at]
	}
	w.needsMore = w.needsMore || !w.final
	return 0
}

// end returns the window's length, for an item that lasts as long as the source.
func (w *window) end() int {
	w.peek(len(w.text))
	return len(w.text)
}

// has reports whether a lower-case word stands at an index, in any letter case.
func (w *window) has(at int, word string) bool {
	for i := range len(word) {
		if c := w.peek(at + i); c != word[i] && (!isUpper(c) || c|0x20 != word[i]) {
			return false
		}
	}
	return true
}

// findStart returns the first index from an index on that holds a byte and passes a test, or the end.
func (w *window) findStart(from int, first byte, starts func(at int) bool) int {
	for at := from; at < len(w.text); at++ {
		skip := bytes.IndexByte(w.text[at:], first)
		if skip < 0 {
			break
		}
		at += skip
		if starts(at) {
			return at
		}
	}
	return w.end()
}

// pastSpace returns the first index from at that holds no ASCII white space.
func (w *window) pastSpace(at int) int {
	for isSpace(w.peek(at)) {
		at++
	}
	return at
}

// pastBlanks returns the first index from at that holds no blank, within the line.
func (w *window) pastBlanks(at int) int {
	for c := w.peek(at); c != 0 && !isGraphic(c); c = w.peek(at) {
		if c >= utf8.RuneSelf {
			w.peek(at + len(lines.BOM) - 1) // no blank has more bytes
		}
		size := blankSize(w.text[at:])
		if size == 0 {
			break
		}
		at += size
	}
	return at
}

// pastLineEnd returns the start of the next line if one ends at an index, and otherwise at.
func (w *window) pastLineEnd(at int) int {
	if isLineEnd(w.peek(at)) {
		_, at = w.line(at)
	}
	return at
}

// startsLine reports whether a line end stands before an index. At the end of the text, it tells
// whether the last line has one.
func (w *window) startsLine(at int) bool { return at > 0 && isLineEnd(w.text[at-1]) }

// line returns the line from an index on, without the blanks around it, and where the next one starts.
func (w *window) line(at int) (text []byte, next int) {
	length, next, whole := lines.Cut(w.text[at:])
	if !whole {
		w.end()
	}
	return trim(w.text[at : at+length]), at + next
}

// pastFiller returns the start of the first line from an index on that is no filler, or the end.
func (w *window) pastFiller(at int) int {
	for at < len(w.text) {
		if isLetter(w.text[at]) || isDigit(w.text[at]) {
			return at
		}
		text, next := w.line(at)
		if !isFiller(text) {
			return at
		}
		at = next
	}
	return w.end()
}

// blankSize returns the length of the blank, byte-order mark or DOS end-of-file mark that text starts with.
func blankSize(text []byte) int {
	const dosEOF = 0x1A
	r, size := utf8.DecodeRune(text)
	if r == ' ' || r == '\t' || r == '\f' || r == dosEOF || r == '\uFEFF' || r >= utf8.RuneSelf && unicode.Is(unicode.Zs, r) {
		return size
	}
	return 0
}

// trim removes the blanks around text.
func trim(text []byte) []byte {
	for len(text) > 0 && !isGraphic(text[0]) && blankSize(text) > 0 {
		text = text[blankSize(text):]
	}
	for len(text) > 0 && !isGraphic(text[len(text)-1]) {
		_, size := utf8.DecodeLastRune(text)
		if blankSize(text[len(text)-size:]) == 0 {
			break
		}
		text = text[:len(text)-size]
	}
	return text
}

func isGraphic(c byte) bool { return c-'!' <= '~'-'!' }
func isSpace(c byte) bool   { return c == ' ' || c-'\t' <= '\r'-'\t' }
func isLineEnd(c byte) bool { return c == '\n' || c == '\r' }
func isDigit(c byte) bool   { return c-'0' <= 9 }
func isLetter(c byte) bool  { return c|0x20-'a' < 26 }
func isUpper(c byte) bool   { return c-'A' < 26 }

// startsWith reports whether text starts with a lower-case prefix, in any letter case.
func startsWith(text []byte, prefix string) bool {
	return (&window{text: text, final: true}).has(0, prefix)
}

// isWord reports whether text is one of some lower-case words, in any letter case.
func isWord(text []byte, words ...string) bool {
	return slices.ContainsFunc(words, func(word string) bool { return len(text) == len(word) && startsWith(text, word) })
}

// consistsOf reports whether text has only bytes of a set.
func consistsOf(text []byte, set string) bool {
	return !slices.ContainsFunc(text, func(c byte) bool { return strings.IndexByte(set, c) < 0 })
}

// number reads the digits that text starts with, and returns the text after them. A number too
// large for any use is capped.
func number(text []byte) (value int, rest []byte, ok bool) {
	const largest = 200_000_000
	at := 0
	for ; at < len(text) && isDigit(text[at]); at++ {
		value = min(value*10+int(text[at]-'0'), largest)
	}
	return value, text[at:], at > 0
}

// isSheetError reports whether text starts with what a spreadsheet shows in place of a value.
func isSheetError(text []byte) bool {
	errors := []string{"#n/a", "#name?", "#ref!", "#value!", "#div/0!", "#num!", "#null!", "#spill!", "#error!"}
	return slices.ContainsFunc(errors, func(word string) bool { return startsWith(text, word) })
}

func isComment(text []byte) bool {
	return text[0] == '#' && !isSheetError(text) || bytes.HasPrefix(text, []byte("//"))
}

// isFiller reports whether a trimmed line is blank, a comment, a code fence or a divider such as "-----".
func isFiller(text []byte) bool {
	const shortestDivider = 3
	switch {
	case len(text) == 0:
		return true
	case isLetter(text[0]) || isDigit(text[0]):
		return false
	}
	return isComment(text) || startsWith(text, "```") || len(text) >= shortestDivider && consistsOf(text, "-=_*~+| ")
}

// isTitle reports whether a line is words, and holds neither a game nor a row of another puzzle's cells.
func isTitle(text []byte) bool {
	isOtherScript := func(r rune) bool { return r >= utf8.RuneSelf && (unicode.IsLetter(r) || r == utf8.RuneError) }
	hasWords := bytes.ContainsFunc(text, isOtherScript)
	for i := 1; i < len(text) && !hasWords; i++ {
		hasWords = isLetter(text[i-1]) && isLetter(text[i])
	}
	isCells := func(letters string) bool { return consistsOf(text, letters+"0123456789.,_- \t") }
	return hasWords && !isCells("XOxo") && !isCells("BWbw") && !isCells("Hh") &&
		!isSheetError(text) && !hasSGFMove(text) && !hasAdjacentPoints(text)
}

// appendName appends a player's name as UTF-8 of at most MaxName bytes.
func appendName(dst, name []byte) []byte {
	if len(name) <= rules.MaxName && utf8.Valid(name) {
		return append(dst, name...)
	}
	return append(dst, lines.Valid([]byte(lines.Name(string(name))), rules.MaxName)...)
}

// appendEscapedName is appendName for a value of SGF or PGN: a backslash escapes, and white space is a blank.
func appendEscapedName(dst, value []byte) []byte {
	start := len(dst)
	text := appendName(dst, value)
	dst = text[:start]
	for at := start; at < len(text); at++ {
		escaped := text[at] == '\\' && at+1 < len(text)
		if escaped {
			at++
		}
		c := text[at]
		if c == '\r' && at+1 < len(text) && text[at+1] == '\n' {
			at++
		}
		if !isSpace(c) {
			dst = append(dst, c)
		} else if !escaped || !isLineEnd(c) {
			dst = append(dst, ' ')
		}
	}
	return append(dst[:start], bytes.TrimSpace(dst[start:])...)
}

// ruleWords holds the words that name a rule. Of several in one value the first here decides,
// so that "Standard Renju" is renju.
var ruleWords = [...]struct {
	word string
	rule rules.Rule
}{
	{"freestyle", rules.Freestyle}, {"renju", rules.Renju}, {"caro", rules.Caro}, {"standard", rules.Standard},
	{"free", rules.Freestyle}, {"fastgame", rules.Freestyle},
	{"无禁", rules.Freestyle}, {"無禁", rules.Freestyle}, {"有禁", rules.Renju}, {"连珠", rules.Renju}, {"連珠", rules.Renju},
	// Renju's opening rules.
	{"rif", rules.Renju}, {"sakata", rules.Renju}, {"soosyrv", rules.Renju},
	{"taraguchi", rules.Renju}, {"tarannikov", rules.Renju}, {"yamaguchi", rules.Renju},
}

// ruleIn returns the rule that a whole word of a record's value names, or NoRule.
func ruleIn(value []byte) rules.Rule {
	w := window{text: value[:min(len(value), maxLookahead)], final: true}
	best := len(ruleWords)
	for at := range w.text {
		if at > 0 && isLetter(w.text[at-1]) {
			continue
		}
		for i, known := range ruleWords[:best] {
			if w.has(at, known.word) && !isLetter(w.peek(at+len(known.word))) {
				best = i
				break
			}
		}
	}
	if best == len(ruleWords) {
		return rules.NoRule
	}
	return ruleWords[best].rule
}

// takeResult takes a value that is meant as the game's result, which may also be the winner's name.
// One that is not understood, or that contradicts an earlier one, is counted in the summary.
func takeResult(g *rules.Game, value []byte) {
	if len(value) == 0 || isWord(value, "?", "*", "-", "none", "unknown", "unfinished", "void") {
		return
	}
	stated := resultOf(value)
	switch {
	case stated != rules.NoResult || bytes.Equal(g.Black, g.White):
	case bytes.Equal(value, g.Black):
		stated = rules.BlackWins
	case bytes.Equal(value, g.White):
		stated = rules.WhiteWins
	}
	if g.Recorded == rules.NoResult {
		g.Recorded = stated
	}
	g.UnusedResult = g.UnusedResult || stated == rules.NoResult || stated != g.Recorded
}

// scoreOf reads a result such as 1-0, which has black's points first.
func scoreOf(text []byte) rules.Result {
	switch string(text) {
	case "1-0", "1:0":
		return rules.BlackWins
	case "0-1", "0:1":
		return rules.WhiteWins
	case "1/2-1/2", "1/2", "½-½", "0.5-0.5", "0.5:0.5":
		return rules.Draw
	}
	return rules.NoResult
}

// resultOf reads a result as SGF's RE has it, or as a score or in words.
func resultOf(text []byte) rules.Result {
	names := func(colour string) bool {
		if !startsWith(text, colour) {
			return startsWith(text, colour[:1]) && (len(text) == 1 || text[1] == '+')
		}
		rest := text[len(colour):]
		verb := bytes.TrimLeft(rest, " _-")
		return len(rest) == 0 || rest[0] == '+' || startsWith(verb, "win") || startsWith(verb, "won")
	}
	switch {
	case names("black"):
		return rules.BlackWins
	case names("white"):
		return rules.WhiteWins
	case isWord(text, "0", "draw", "d", "jigo", "tie"):
		return rules.Draw
	case len(text) > 0 && text[0] >= utf8.RuneSelf && scoreOf(text) == rules.NoResult:
		return eastAsianResult(string(text))
	}
	return scoreOf(text)
}

// eastAsianResult reads a result in Chinese, Japanese or Korean: a word for a draw, or a colour
// and later a word for a win or a loss, as in 黑中盘胜.
func eastAsianResult(text string) rules.Result {
	for _, word := range [...]string{"和", "平局", "満局", "引分", "引き分け", "무승부"} {
		if strings.HasPrefix(text, word) {
			return rules.Draw
		}
	}
	colour := rules.NoResult
	for _, c := range text {
		switch c {
		case '黑', '黒', '흑':
			colour = rules.BlackWins
		case '白', '백':
			colour = rules.WhiteWins
		case '胜', '勝', '승':
			return colour
		case '负', '負', '输', '輸', '패':
			return colour.Opposite()
		}
	}
	return rules.NoResult
}
