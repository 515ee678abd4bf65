package gomoku

import (
	"bytes"
	"unicode"
	"unicode/utf8"

	"github.com/boardmill/boardmill/internal/lines"
)

// A window is the part of a source that one item is read from.
type window struct {
	text    []byte
	final   bool
	starved bool // the result is void: it depends on text that is not here yet
}

// peek returns the byte at an index, or 0 past the end.
func (w *window) peek(at int) byte {
	if at < len(w.text) {
		return w.text[at]
	}
	w.starved = w.starved || !w.final
	return 0
}

// pastSpace returns the first index from at that holds no white space. It gives up after more
// than any writer leaves, so that looking ahead stays cheap.
func (w *window) pastSpace(at int) int {
	for end := at + 1024; at < end && isSpace(w.peek(at)); {
		at++
	}
	return at
}

// pastBlanks returns the first index from at that holds no blank, within the line.
func (w *window) pastBlanks(at int) int {
	for end := at + 1024; at < end; {
		if c := w.peek(at); c >= utf8.RuneSelf {
			w.peek(at + 2)
		} else if c > ' ' || c == 0 {
			break
		}
		size := blankSize(w.text[at:])
		if size == 0 {
			break
		}
		at += size
	}
	return at
}

// line returns the line at an index without the blanks around it, and where the next one starts.
// A line of more than maxLine bytes is long, and only its start is returned.
func (w *window) line(at int) (line []byte, next int, long bool) {
	rest := w.text[at:min(len(w.text), at+maxLine+8)]
	length, next, whole := lines.Cut(rest)
	if length > maxLine {
		return rest[:maxLine], at + maxLine, true
	}
	w.starved = w.starved || !whole && !w.final
	return trim(rest[:length]), at + next, false
}

// blankSize returns the length of the blank, byte-order mark or DOS end-of-file mark that text starts with.
func blankSize(text []byte) int {
	if c := text[0]; c < utf8.RuneSelf {
		if c == ' ' || c == '\t' || c == '\f' || c == 0x1A {
			return 1
		}
		return 0
	}
	if r, size := utf8.DecodeRune(text); r == '\uFEFF' || unicode.Is(unicode.Zs, r) {
		return size
	}
	return 0
}

func trim(text []byte) []byte {
	for len(text) > 0 && !isGraphic(text[0]) {
		size := blankSize(text)
		if size == 0 {
			break
		}
		text = text[size:]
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
func isDigit(c byte) bool   { return c-'0' <= 9 }
func isLetter(c byte) bool  { return c|0x20-'a' < 26 }
func isUpper(c byte) bool   { return c-'A' < 26 }

// startsWith reports whether text starts with a lower-case prefix, in either case of ASCII letters.
func startsWith[T string | []byte](text T, prefix string) bool {
	if len(text) < len(prefix) {
		return false
	}
	for i := range len(prefix) {
		if c := text[i]; c != prefix[i] && (!isUpper(c) || c|0x20 != prefix[i]) {
			return false
		}
	}
	return true
}

func isWord(text []byte, word string) bool { return len(text) == len(word) && startsWith(text, word) }

// number reads the digits that text starts with, and returns the text after them. A number too
// large for any use is capped.
func number(text []byte) (value int, rest []byte, ok bool) {
	at := 0
	for ; at < len(text) && isDigit(text[at]); at++ {
		value = min(value*10+int(text[at]-'0'), 100_000_000)
	}
	return value, text[at:], at > 0
}

func isComment(text []byte) bool { return text[0] == '#' || bytes.HasPrefix(text, []byte("//")) }

// isFiller reports whether a trimmed line is blank, a comment, or a rule such as "-----" or "```".
func isFiller(line []byte) bool {
	if len(line) == 0 || isLetter(line[0]) || isDigit(line[0]) {
		return len(line) == 0
	}
	return isComment(line) || bytes.HasPrefix(line, []byte("```")) || len(line) >= 3 && len(bytes.Trim(line, "-=_*~+| ")) == 0
}

// hasWord reports whether a line has two letters in a row, or one that is not ASCII.
func hasWord(line []byte) bool {
	for i, c := range line {
		if c >= utf8.RuneSelf || i > 0 && isLetter(c) && isLetter(line[i-1]) {
			return true
		}
	}
	return false
}
