package tabular

import (
	"bytes"
	"encoding/binary"
	"encoding/json"
	"math/bits"
	"strings"
)

// The functions of this file check JSON and find its values in one pass, without allocating. They also take Python's NaN
// and Infinity, and tell text that is cut short from text that is wrong. gjson needs two passes, and is too slow: see docs/input-tables.md.
//
// Each takes the place where something starts, and returns the place after it or one of these:
const (
	invalid  = -1
	cutShort = -2 // the text ends first
)

// maxDepth bounds the stack. No table nests its values nearly so deep.
const maxDepth = 1000

func skipSpace(text []byte, at int) int {
	for at < len(text) && text[at] <= ' ' && (text[at] == ' ' || text[at] == '\n' || text[at] == '\r' || text[at] == '\t') {
		at++
	}
	return at
}

// scanValue passes over a value within so many others. A number may end with the text.
func scanValue(text []byte, at, depth int) int {
	if at == len(text) {
		return cutShort
	}
	switch text[at] {
	case '"':
		return scanString(text, at)
	case '{', '[':
		if depth == maxDepth {
			return invalid
		}
		return scanItems(text, at, func(_ []byte, at int) int { return scanValue(text, at, depth+1) })
	case 't':
		return scanWord(text, at, "true")
	case 'f':
		return scanWord(text, at, "false")
	case 'n':
		return scanWord(text, at, "null")
	case 'N':
		return scanWord(text, at, "NaN")
	}
	return scanNumber(text, at)
}

// scanItems passes over an object or an array, and has visit pass over each value in it.
// An object's key comes with its quotes.
func scanItems(text []byte, at int, visit func(key []byte, at int) int) int {
	isObject := text[at] == '{'
	closing := byte(']')
	if isObject {
		closing = '}'
	}
	at = skipSpace(text, at+1)
	if at < len(text) && text[at] == closing {
		return at + 1
	}
	for {
		var key []byte
		if isObject {
			key, at = scanKey(text, at)
		}
		if at >= 0 {
			at = visit(key, at)
		}
		if at < 0 {
			return at
		}
		at = skipSpace(text, at)
		switch {
		case at == len(text):
			return cutShort
		case text[at] == closing:
			return at + 1
		case text[at] != ',':
			return invalid
		}
		at = skipSpace(text, at+1)
	}
}

// scanKey passes over a key and its colon. It returns the key with its quotes, and where the value starts.
func scanKey(text []byte, at int) (key []byte, value int) {
	if at == len(text) {
		return nil, cutShort
	}
	if text[at] != '"' {
		return nil, invalid
	}
	end := scanString(text, at)
	if end < 0 {
		return nil, end
	}
	colon := skipSpace(text, end)
	if colon == len(text) {
		return nil, cutShort
	}
	if text[colon] != ':' {
		return nil, invalid
	}
	return text[at:end], skipSpace(text, colon+1)
}

func scanString(text []byte, at int) int {
	for at++; ; {
		at = indexStop(text, at)
		switch {
		case at == len(text):
			return cutShort
		case text[at] == '"':
			return at + 1
		case text[at] != '\\':
			return invalid
		}
		at = scanEscape(text, at)
		if at < 0 {
			return at
		}
	}
}

// escapes holds what each letter after a backslash stands for, and 0 for u and for those that are not allowed.
var escapes = [256]byte{'"': '"', '\\': '\\', '/': '/', 'b': '\b', 'f': '\f', 'n': '\n', 'r': '\r', 't': '\t'}

func scanEscape(text []byte, at int) int {
	const unicodeEscape = len(`\u00e9`)
	switch {
	case at+1 == len(text):
		return cutShort
	case escapes[text[at+1]] != 0:
		return at + 2
	case text[at+1] != 'u':
		return invalid
	case at+unicodeEscape > len(text):
		return cutShort
	}
	for _, c := range text[at+2 : at+unicodeEscape] {
		if strings.IndexByte("0123456789abcdefABCDEF", c) < 0 {
			return invalid
		}
	}
	return at + unicodeEscape
}

func scanWord(text []byte, at int, word string) int {
	length := min(len(word), len(text)-at)
	if string(text[at:at+length]) != word[:length] {
		return invalid
	}
	if length < len(word) {
		return cutShort
	}
	return at + length
}

func scanNumber(text []byte, at int) int {
	if text[at] == '-' {
		at++
	}
	if at < len(text) && text[at] == 'I' {
		return scanWord(text, at, "Infinity")
	}
	if at < len(text) && text[at] == '0' {
		at++
	} else {
		at = scanDigits(text, at)
	}
	if 0 <= at && at < len(text) && text[at] == '.' {
		at = scanDigits(text, at+1)
	}
	if 0 <= at && at < len(text) && (text[at] == 'e' || text[at] == 'E') {
		at++
		if at < len(text) && (text[at] == '+' || text[at] == '-') {
			at++
		}
		at = scanDigits(text, at)
	}
	return at
}

// scanDigits passes over at least one digit.
func scanDigits(text []byte, start int) int {
	if start == len(text) {
		return cutShort
	}
	at := start
	for at < len(text) && '0' <= text[at] && text[at] <= '9' {
		at++
	}
	if at == start {
		return invalid
	}
	return at
}

// scanField passes over a value and sets v to it.
func (b *Batch) scanField(v *Value, text []byte, at int) int {
	if at < len(text) && text[at] == '"' {
		v.Kind = String
		return b.decodeString(&v.Text, text, at)
	}
	end := scanValue(text, at, 1)
	if end < 0 {
		return end
	}
	*v = Value{Text: text[at:end], Kind: Number}
	switch text[at] {
	case 'n':
		*v = Value{}
	case 't', 'f':
		v.Kind = Bool
	case '[', '{':
		v.Kind = Nested
	}
	return end
}

// decodeString passes over a string and sets value to what it stands for.
func (b *Batch) decodeString(value *[]byte, text []byte, quote int) int {
	start := len(b.text)
	for from := quote + 1; ; {
		at := indexStop(text, from)
		if at < len(text) && text[at] == '"' {
			*value = text[from:at]
			if len(b.text) > start {
				b.text = append(b.text, *value...)
				*value = b.text[start:]
			}
			return at + 1
		}
		if at+1 >= len(text) || text[at] != '\\' || escapes[text[at+1]] == 0 {
			return decodeRareString(value, text, quote)
		}
		b.text = append(b.text, text[from:at+1]...)
		b.text[len(b.text)-1] = escapes[text[at+1]]
		from = at + 2
	}
}

// decodeRareString is decodeString for a string that is faulty or has an escape with \u.
func decodeRareString(value *[]byte, text []byte, quote int) int {
	end := scanString(text, quote)
	if end < 0 {
		return end
	}
	var decoded string
	if json.Unmarshal(text[quote:end], &decoded) != nil {
		return invalid
	}
	*value = []byte(decoded)
	return end
}

// keyName returns what a key that scanKey returned stands for.
func keyName(key []byte) []byte {
	name := key[1 : len(key)-1]
	if bytes.IndexByte(name, '\\') >= 0 {
		decodeRareString(&name, key, 0)
	}
	return name
}

// indexStop returns the first place from at on that holds a quote, a backslash or a control character, or len(text).
// It tests eight bytes at a time, and unlike bytes.IndexAny it has no set-up that a short string would pay for.
func indexStop(text []byte, at int) int {
	const lowBits, highBits = 0x0101_0101_0101_0101, 0x8080_8080_8080_8080
	for ; at+8 <= len(text); at += 8 {
		word := binary.LittleEndian.Uint64(text[at:])
		// A subtraction sets the high bit of a byte that is too small. The borrow spoils only later bytes.
		found := ((word ^ lowBits*'"') - lowBits) | ((word ^ lowBits*'\\') - lowBits) | (word - lowBits*' ')
		if found &= highBits &^ word; found != 0 {
			return at + bits.TrailingZeros64(found)/8
		}
	}
	for at < len(text) && text[at] != '"' && text[at] != '\\' && text[at] >= ' ' {
		at++
	}
	return at
}
