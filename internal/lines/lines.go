// Package lines cuts text into lines as people save them.
package lines

import (
	"bytes"
	"fmt"
	"strconv"
	"strings"
	"unicode/utf8"
)

// BOM is the byte-order mark in UTF-8. Joined files have one at each joint.
const BOM = "\uFEFF"

// Cut returns the length of text's first line, and where the next one starts. A line ends with
// LF, with CR, or with any number of CR and then LF. If text ends first, so that more of it
// could change the result, whole is false; for final text the result then stands.
func Cut(text []byte) (length, next int, whole bool) {
	const step = 4096 // keeps the search for LF linear in a file that has none
	for from := 0; from < len(text); from += step {
		block := text[from:min(from+step, len(text))]
		end := bytes.IndexByte(block, '\n')
		if end >= 0 {
			block = block[:end]
		}
		if cr := bytes.IndexByte(block, '\r'); cr >= 0 {
			next, whole = afterCR(text, from+cr)
			return from + cr, next, whole
		}
		if end >= 0 {
			return from + end, from + end + 1, true
		}
	}
	return len(text), len(text), false
}

func afterCR(text []byte, cr int) (next int, whole bool) {
	const mostCRs = 4 // a file converted to CRLF twice has two
	for at := cr + 1; at <= cr+mostCRs; at++ {
		switch {
		case at == len(text):
			return cr + 1, false
		case text[at] == '\n':
			return at + 1, true
		case text[at] != '\r':
			return cr + 1, true
		}
	}
	return cr + 1, true
}

// Count returns the number of line ends in text.
func Count(text []byte) int {
	if bytes.IndexByte(text, '\r') < 0 {
		return bytes.Count(text, []byte{'\n'})
	}
	count := 0
	for len(text) > 0 {
		length, next, _ := Cut(text)
		if next > length {
			count++
		}
		text = text[next:]
	}
	return count
}

// Quote returns the start of a user's text, quoted for a message.
func Quote(text []byte) string {
	const most = 40
	if len(text) <= most {
		return strconv.Quote(string(text))
	}
	return strconv.Quote(Valid(text, most) + "…")
}

// Valid returns at most limit bytes of text as valid UTF-8.
func Valid(text []byte, limit int) string {
	s := strings.ToValidUTF8(string(text[:min(len(text), limit+utf8.UTFMax)]), "\uFFFD")
	if len(s) <= limit {
		return s
	}
	for !utf8.RuneStart(s[limit]) {
		limit--
	}
	return s[:limit]
}

// Name returns a name of unknown charset as UTF-8, so that two names stay two. Unless it is UTF-8 already,
// its bytes beyond ASCII are written as in a URL. So is its backslash, which may be half of a character.
func Name(name string) string {
	if utf8.ValidString(name) {
		return name
	}
	var escaped []byte
	for _, b := range []byte(name) {
		if b >= utf8.RuneSelf || b == '%' || b == '\\' {
			escaped = fmt.Appendf(escaped, "%%%02X", b)
		} else {
			escaped = append(escaped, b)
		}
	}
	return string(escaped)
}

// Plural returns a noun as it stands after the number n in a message. Its plural is a plain "s".
func Plural[T int | int64](n T, noun string) string {
	if n == 1 {
		return noun
	}
	return noun + "s"
}
