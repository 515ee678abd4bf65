package grid

import (
	"bytes"
	"slices"
	"unicode"
	"unicode/utf8"
)

// isTitle reports whether a line at an offset is words that can be passed over. A line that holds something like
// a board is not. Once the boards have begun, neither is source code, so that it counts against the boards that
// it seems to hold, nor a word on its own, which is more likely a missing value or an answer.
func (d *dialect) isTitle(text []byte, offset int64) bool {
	text = bytes.TrimSpace(text)
	if !d.hasWord(text) || d.holdsBoard(text) || isRepetitive(text) {
		return false
	}
	isLoneWord := !bytes.ContainsFunc(bytes.Trim(text, `",;`), func(c rune) bool { return c >= utf8.RuneSelf || !isLetter(byte(c)) })
	return offset < d.firstRecord || !isLoneWord && !isCode(text)
}

// hasWord reports whether text has a letter beyond ASCII, or two different letters in a row that are not both cells.
func (d *dialect) hasWord(text []byte) bool {
	var last rune
	isError := false // the word is a spreadsheet's, such as #VALUE!
	for _, c := range string(text) {
		switch {
		case !unicode.IsLetter(c):
			last, isError = 0, c == '#'
		case isError && unicode.IsUpper(c):
		case c >= utf8.RuneSelf:
			return true
		case last != 0 && last|0x20 != c|0x20 && (d.ascii[last].spellings == 0 || d.ascii[c].spellings == 0):
			return true
		default:
			last = c
		}
	}
	return false
}

// isCode reports whether a line has a call or an index, as in "f(" and "a[", or ends by opening a bracket.
func isCode(text []byte) bool {
	for i, c := range text {
		if (c == '(' || c == '[' || c == '{') && (i == len(text)-1 || i > 0 && isLetter(text[i-1])) {
			return true
		}
	}
	return false
}

// isAroundCells reports whether a character may stand around a board within a line of words, or between its rows.
func isAroundCells(c rune) bool {
	switch c {
	case ' ', '\t', ',', ';', '|', '"', '\'', '[', ']', '(', ')', '<', '>', '`', '*', ':', '=':
		return true
	}
	return false
}

// holdsBoard reports whether a line has as many cells in a row as a board of one line, as in "Board 1: XXXOO....".
func (d *dialect) holdsBoard(text []byte) bool {
	fewest := max(d.MinSide, 2)
	if d.Shape != Line {
		fewest = max(d.MinSide*d.MinSide, 5*5)
	}
	if len(text) < fewest {
		return false
	}
	var scratch [64]byte
	run := 0
	for word := range bytes.FieldsFuncSeq(text, func(c rune) bool { return isAroundCells(c) || c == '/' && d.Fold > 0 }) {
		_, r := d.readRow(scratch[:0], word, anySpelling)
		if run += r.width; r.bad > 0 {
			run = 0
		} else if run >= fewest {
			return true
		}
	}
	return false
}

// isRepetitive reports whether a line has a long word of few different characters, or is many words of few
// different ones. That is a damaged board, or one in unknown symbols, and no language.
func isRepetitive(text []byte) bool {
	const long, few = 7, 3
	words := make([][]byte, 0, few+1) // the different ones
	count := 0
	for word := range bytes.FieldsFuncSeq(text, isAroundCells) {
		if count++; len(words) <= few && !slices.ContainsFunc(words, func(known []byte) bool { return bytes.Equal(known, word) }) {
			words = append(words, word)
		}
		if len(word) >= long && utf8.RuneCount(word) >= long && hasFewCharacters(word, few) && bytes.ContainsFunc(word, unicode.IsLetter) {
			return true
		}
	}
	return count >= long && len(words) <= few
}

func hasFewCharacters(word []byte, few int) bool {
	seen := make([]rune, 0, 8)
	for _, c := range string(word) {
		if !slices.Contains(seen, c) {
			if seen = append(seen, c); len(seen) > few {
				return false
			}
		}
	}
	return true
}
