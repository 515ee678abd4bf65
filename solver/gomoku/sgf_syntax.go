package gomoku

import (
	"bytes"
	"unicode/utf8"
)

// A property is an SGF identifier of one or two capitals, as a number; 0 is any other.
type property uint16

const (
	propB  property = 'B'
	propW  property = 'W'
	propAB property = 'A'<<8 | 'B'
	propAW property = 'A'<<8 | 'W'
	propAE property = 'A'<<8 | 'E'
	propCA property = 'C'<<8 | 'A'
	propFF property = 'F'<<8 | 'F'
	propGM property = 'G'<<8 | 'M'
	propHA property = 'H'<<8 | 'A'
	propKM property = 'K'<<8 | 'M'
	propPB property = 'P'<<8 | 'B'
	propPW property = 'P'<<8 | 'W'
	propRE property = 'R'<<8 | 'E'
	propRU property = 'R'<<8 | 'U'
	propSZ property = 'S'<<8 | 'Z'
)

// isRoot reports whether only a game's first node has the property.
func (p property) isRoot() bool { return p == propFF || p == propGM || p == propSZ }

// identifier reads the name at an index, and returns where its first value starts, or else where
// the name ends. Old files spell AB as AddBlack, and some are all in lower case.
func (w *window) identifier(at int) (name property, end int, hasValue bool) {
	const longest = 32
	var capitals, all uint64
	for end = at; end < at+longest; end++ {
		c := w.peek(end)
		if !isLetter(c) && !isDigit(c) {
			break
		}
		if all = all<<8 | uint64(c&^0x20); c < 'a' {
			capitals = capitals<<8 | uint64(c)
		}
	}
	if capitals == 0 {
		capitals = all
	}
	if capitals <= 0xFFFF {
		name = property(capitals)
	}
	if bracket := w.pastSpace(end); end > at && w.peek(bracket) == '[' {
		return name, bracket, true
	}
	return name, end, false
}

// opensSGF reports whether a game tree starts at an index.
func (w *window) opensSGF(at int) bool {
	if w.peek(at) != '(' {
		return false
	}
	if at = w.pastSpace(at + 1); w.peek(at) != ';' {
		return w.isRootNode(at)
	}
	for range 8 {
		if c := w.peek(at); c == ';' || c == '(' {
			at = w.pastSpace(at + 1)
		}
	}
	_, end, hasValue := w.identifier(at)
	return hasValue || end >= len(w.text) || w.peek(at) == '(' || w.peek(at) == ';'
}

// opensRoot reports whether a game tree that cannot be a variation starts at an index.
func (w *window) opensRoot(at int) bool {
	if w.peek(at) != '(' {
		return false
	}
	node := w.pastSpace(at + 1)
	return w.peek(node) == ';' && w.isRootNode(node)
}

// isRootNode reports whether the node at an index soon has a property that only a root has.
func (w *window) isRootNode(at int) bool {
	end := at + 1024
	if w.peek(at) == ';' {
		at++
	}
	for at < end {
		name, bracket, hasValue := w.identifier(w.pastSpace(at))
		if !hasValue || name.isRoot() {
			return hasValue
		}
		for at = bracket + 1; at < end && w.peek(at) != ']'; at++ {
			if w.peek(at) == '[' || w.peek(at) == 0 {
				return false
			}
		}
		at++
	}
	return false
}

// continuesTree reports whether the text at an index can follow a value.
func (w *window) continuesTree(at int) bool {
	at = w.pastSpace(at)
	switch w.peek(at) {
	case 0, '[':
		return true
	case '(', ')', ';':
		at = w.pastSpace(at + 1)
		if c := w.peek(at); c == 0 || c == '(' || c == ')' || c == ';' || w.text[at-1] == '\n' || w.text[at-1] == '\r' {
			return true
		}
	}
	_, _, hasValue := w.identifier(at)
	return hasValue
}

// valueEnd returns the index of the bracket that closes the value after start, or -1 if the text ends first.
//
// In GBK, Big5 and Shift-JIS a character's second byte can be a bracket or a backslash, files misstate
// their charset, and comments have brackets that are not escaped. In those cases what follows decides.
func (w *window) valueEnd(start int) int {
	isUTF8, opened := true, 0
	for from := start; ; {
		end := bytes.IndexByte(w.text[from:], ']')
		if end < 0 {
			w.peek(len(w.text))
			return -1
		}
		end += from
		part := w.text[from:end]
		unescaped := bytes.TrimRight(part, `\`)
		closes := (len(part)-len(unescaped))%2 == 0
		isUTF8 = isUTF8 && utf8.Valid(part)
		opened += bytes.Count(part, []byte("["))
		if !isUTF8 && len(unescaped) > 0 && unescaped[len(unescaped)-1] >= utf8.RuneSelf || closes && opened > 0 {
			closes = w.continuesTree(end + 1)
		}
		if closes {
			return end
		}
		from, opened = end+1, max(opened-1, 0)
	}
}

// gameInValue returns where another game starts in a value that was never closed, or -1. The
// bracket that seemed to close it is then that of the other game's first property.
func (w *window) gameInValue(start, end int) int {
	value := w.text[start:end]
	bracket := bytes.LastIndexByte(value, '[')
	if bracket < 0 || bytes.IndexByte(value[bracket:], ']') >= 0 {
		return -1
	}
	open := bytes.LastIndexByte(value[:bracket], '(')
	if open < 0 {
		return -1
	}
	open += start
	if w.opensRoot(open) || w.text[open-1] == '\n' && w.opensSGF(open) {
		return open
	}
	return -1
}
