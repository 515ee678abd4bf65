package grid

import (
	"bytes"
	"maps"
	"math"
	"math/bits"
	"slices"
	"strings"
	"unicode/utf8"

	"github.com/boardmill/boardmill/internal/human"
)

// spellings is a set of ways to write a format's symbols, with a bit for each. The lowest is the judge's.
// No word stands for two symbols, so a board's spelling need not be known before it is read.
type spellings uint16

const anySpelling spellings = math.MaxUint16

// A cell is what a word stands for. Its spellings are empty if the word is no cell.
type cell struct {
	symbol    byte
	spellings spellings
}

// A spelling is one way to write all symbols.
type spelling struct {
	words []string
	// assumed says what is assumed of its meaning, if it is not the puzzle's own.
	assumed string
}

// An alphabet holds the words that stand for a format's cells.
type alphabet struct {
	own       map[string]string
	spellings []spelling
	ascii     [utf8.RuneSelf]cell // the words of one byte
	words     map[string]cell     // all others, in lower case
	blank     cell                // what a blank stands for, if the user said so
	// group is the length of a word that is a row of a board of one line, as in "XO. .X. O.X", or 0.
	group int
}

// crossings are how a drawn board shows its empty points.
const crossings = "┼┌┬┐├┤└┴┘╋┏┯┓┠┨┗┷┛"

func newAlphabet(f *Format, own map[string]string) *alphabet {
	a := &alphabet{own: maps.Clone(own), words: map[string]cell{}, group: f.Fold}
	for _, letters := range append([]string{f.Symbols}, f.Spellings...) {
		a.addSpelling(spelling{words: strings.Split(letters, "")}, f.Symbols)
	}
	if f.Players != "" {
		signed := spelling{[]string{"1", "-1", "0"}, "boards in which 1 was taken for the first player and -1 for the second"}
		a.addSpelling(signed, f.Players+string(f.Empty))
	}
	if f.Colours != "" {
		circles := spelling{[]string{"●", "○", "·"}, "boards in which ● was taken for black and ○ for white"}
		bit := a.addSpelling(circles, f.Colours+string(f.Empty))
		empties := ".+"
		if f.Shape == Square { // around other boards, crossings belong to the frame
			empties += crossings
		}
		for _, empty := range empties {
			a.add(string(empty), cell{f.Empty, bit})
		}
	}
	a.addOwn(f)
	return a
}

// addSpelling adds words for those symbols, in both letter cases, and returns their bit.
func (a *alphabet) addSpelling(s spelling, symbols string) spellings {
	bit := spellings(1) << len(a.spellings)
	a.spellings = append(a.spellings, s)
	for i, word := range s.words {
		a.add(strings.ToLower(word), cell{symbols[i], bit})
		a.add(strings.ToUpper(word), cell{symbols[i], bit})
	}
	return bit
}

// addOwn adds the user's words. They go with any spelling, and replace what a word would mean otherwise.
func (a *alphabet) addOwn(f *Format) {
	for word, to := range a.own {
		meaning := f.alphabetWith(nil).cellOf([]byte(to))
		if meaning.spellings == 0 {
			continue // it is meant for another puzzle
		}
		meaning.spellings = anySpelling
		if word == " " {
			a.blank = meaning
			continue
		}
		a.add(word, meaning)
		for _, other := range []string{strings.ToLower(word), strings.ToUpper(word)} {
			if a.cellOf([]byte(other)).spellings == 0 {
				a.add(other, meaning)
			}
		}
	}
}

func (a *alphabet) add(word string, c cell) {
	if len(word) == 1 && word[0] < utf8.RuneSelf {
		a.ascii[word[0]] = cell{c.symbol, c.spellings | a.ascii[word[0]].spellings}
		return
	}
	word = strings.ToLower(word)
	a.words[word] = cell{c.symbol, c.spellings | a.words[word].spellings}
}

// longestWord is the most bytes that one cell can take.
const longestWord = 64

// cellOf returns what a word stands for.
func (a *alphabet) cellOf(word []byte) cell {
	if len(word) == 1 && word[0] < utf8.RuneSelf {
		return a.ascii[word[0]]
	}
	if len(word) > longestWord {
		return cell{}
	}
	if c, ok := a.words[string(word)]; ok {
		return c
	}
	if plain := plainNumber(word); len(plain) < len(word) {
		return a.cellOf(plain)
	}
	if len(a.own) > 0 {
		return a.words[string(bytes.ToLower(word))]
	}
	return cell{}
}

// plainNumber returns "1" for "+1", "1." and "1.000e+00", and "-1" for "-1.0".
// It returns any word that is no whole number of one digit as it is.
func plainNumber(word []byte) []byte {
	digit := 0
	if len(word) > 1 && (word[0] == '+' || word[0] == '-') {
		digit = 1
	}
	if len(word) < 2 || !isDigit(word[digit]) {
		return word
	}
	rest := word[digit+1:]
	if len(rest) > 0 && rest[0] == '.' {
		rest = bytes.TrimLeft(rest[1:], "0")
	}
	if len(rest) > 1 && (rest[0] == 'e' || rest[0] == 'E') {
		rest = bytes.TrimLeft(rest[1:], "+-0")
	}
	switch {
	case len(rest) > 0:
		return word
	case word[0] == '-' && word[1] != '0':
		return word[:2]
	}
	return word[digit : digit+1]
}

func isDigit(c byte) bool { return '0' <= c && c <= '9' }

// spellingOf returns the first spelling of a set that is not empty.
func (a *alphabet) spellingOf(set spellings) *spelling {
	return &a.spellings[bits.TrailingZeros16(uint16(set))]
}

func (s *spelling) String() string { return human.List(s.words, "or") }

// A class says what a character is to the words of a line.
type class uint8

const (
	inWord    class = iota
	gap             // any number of these part two words
	delimiter       // one of these parts two words; between two, a cell is missing
)

var asciiClasses = func() (classes [utf8.RuneSelf]class) {
	for _, c := range " \t\r\n\x1a\"'[]" {
		classes[c] = gap
	}
	for _, c := range ",;|" {
		classes[c] = delimiter
	}
	return classes
}()

// classAt returns the class and the size of the character at the start of text. A cell is always in a word.
func (a *alphabet) classAt(text []byte) (class, int) {
	if c := text[0]; c < utf8.RuneSelf {
		if a.ascii[c].spellings != 0 {
			return inWord, 1
		}
		return asciiClasses[c], 1
	}
	r, size := utf8.DecodeRune(text)
	switch r {
	case '\u00a0', '\u3000', '\ufeff', '─', '━', '═':
		return gap, size
	case '│', '┃', '║':
		return delimiter, size
	}
	return inWord, size
}

// cutWord returns the first word of text, which is empty if there is none, the number of delimiters before it, and the rest.
func (a *alphabet) cutWord(text []byte) (word []byte, delimiters int, rest []byte) {
	start := 0
	for start < len(text) {
		class, size := a.classAt(text[start:])
		if class == inWord {
			break
		}
		if class == delimiter {
			delimiters++
		}
		start += size
	}
	end := start
	for end < len(text) {
		if c := text[end]; c < utf8.RuneSelf && a.ascii[c].spellings != 0 {
			end++
			continue
		}
		class, size := a.classAt(text[end:])
		if class != inWord {
			break
		}
		end += size
	}
	return text[start:end], delimiters, text[end:]
}

// splitWords returns the first words of text, at most so many.
func (a *alphabet) splitWords(text []byte, most int) (words [][]byte) {
	for len(words) < most {
		word, _, rest := a.cutWord(text)
		if len(word) == 0 {
			break
		}
		words, text = append(words, word), rest
	}
	return words
}

// A row is a line read as cells.
type row struct {
	width int // in cells, sound or not
	bad   int
	// firstBad is the first word that is no cell, or is of another spelling than those before it.
	firstBad       []byte
	firstBadColumn int
	// spellings holds those that have all of the row's sound cells.
	spellings spellings
	spaced    bool // it has several words
}

func (r *row) isSound() bool { return r.width > 0 && r.bad == 0 }

// add appends a cell to the row and its symbol to symbols.
func (r *row) add(symbols []byte, c cell, word []byte) []byte {
	r.width++
	if c.spellings&r.spellings != 0 {
		r.spellings &= c.spellings
	} else if r.bad++; r.bad == 1 {
		r.firstBad, r.firstBadColumn = word, r.width
	}
	return append(symbols, c.symbol)
}

// readRow appends a symbol for each cell of a line. If the line has several words, each is a cell.
// Otherwise each character is. Only cells of the allowed spellings are sound.
func (a *alphabet) readRow(symbols, text []byte, allowed spellings) ([]byte, row) {
	if a.blank.spellings != 0 {
		r := row{spellings: allowed}
		return a.readWithBlanks(symbols, text, &r), r
	}
	if symbols, r := a.readPlainRow(symbols, text, allowed); r.isSound() {
		return symbols, r
	}
	return a.readWords(symbols, text, allowed)
}

// readPlainRow is the fast path of readWords, for cells of one byte with single blanks between them,
// or with none in a row too long to be one cell. For any other text the row is not sound.
func (a *alphabet) readPlainRow(symbols, text []byte, allowed spellings) ([]byte, row) {
	text = bytes.TrimRight(text, " ")
	r, step := row{width: len(text), spaced: len(text) > 1 && text[1] == ' '}, 1
	if r.spaced {
		r.width, step = (len(text)+1)/2, 2
	} else if len(text) <= longestWord {
		return nil, row{}
	}
	symbols = slices.Grow(symbols, r.width)[:len(symbols)+r.width]
	cells := symbols[len(symbols)-r.width:]
	for i := range cells {
		c := text[i*step]
		if c >= utf8.RuneSelf || r.spaced && i*2+1 < len(text) && text[i*2+1] != ' ' {
			return nil, row{}
		}
		if allowed &= a.ascii[c].spellings; allowed == 0 {
			return nil, row{}
		}
		cells[i] = a.ascii[c].symbol
	}
	r.spellings = allowed
	return symbols, r
}

func (a *alphabet) readWords(symbols, text []byte, allowed spellings) ([]byte, row) {
	r := row{spellings: allowed}
	word, _, rest := a.cutWord(text)
	for len(word) > 0 {
		next, delimiters, after := a.cutWord(rest)
		r.spaced = r.spaced || len(next) > 0
		if c := a.cellOf(word); c.spellings != 0 || r.spaced && len(word) != a.group {
			symbols = r.add(symbols, c, word)
		} else {
			symbols = a.readCharacters(symbols, word, &r)
		}
		for ; delimiters > 1 && len(next) > 0; delimiters-- {
			symbols = r.add(symbols, cell{}, nil)
		}
		word, rest = next, after
	}
	return symbols, r
}

func (a *alphabet) readCharacters(symbols, word []byte, r *row) []byte {
	for len(word) > 0 {
		switch c := word[0]; {
		case c == ' ':
			symbols, word = r.add(symbols, a.blank, nil), word[1:]
		case c < utf8.RuneSelf:
			symbols, word = r.add(symbols, a.ascii[c], word[:1]), word[1:]
		default:
			_, size := utf8.DecodeRune(word)
			symbols, word = r.add(symbols, a.cellOf(word[:size]), word[:size]), word[size:]
		}
	}
	return symbols
}

// readWithBlanks reads a row in which a blank is a cell, so that only delimiters can part its cells.
func (a *alphabet) readWithBlanks(symbols, text []byte, r *row) []byte {
	at := bytes.IndexAny(text, ",;|│")
	if at < 0 {
		return a.readCharacters(symbols, text, r)
	}
	r.spaced = true
	_, size := utf8.DecodeRune(text[at:])
	separator := text[at : at+size]
	if isFramed := at == 0 && !bytes.ContainsAny(separator, ",;"); isFramed {
		text = bytes.TrimSuffix(text[size:], separator)
	}
	for field := range bytes.SplitSeq(text, separator) {
		c := a.blank
		if word, _, rest := a.cutWord(field); len(word) > 0 {
			c = a.cellOf(word)
			if more, _, _ := a.cutWord(rest); len(more) > 0 {
				c = cell{}
			}
		}
		symbols = r.add(symbols, c, field)
	}
	return symbols
}
