package grid

import (
	"bytes"
	"math"
	"strconv"
	"unicode"

	"github.com/boardmill/boardmill/internal/lines"
)

// A kind says what a line is under a dialect.
type kind uint8

const (
	endOfText kind = iota
	blank          // or a comment, a rule, coordinates or the closing word: a boundary
	title          // a boundary
	spacer         // what the dialect has between rows; no boundary
	number         // one or two numbers that are no row
	cells          // a row, sound or not; it may also read as numbers
	tooLong
)

// A line is one line of a text, or the several over which numpy has wrapped one row.
type line struct {
	kind kind
	text []byte
	// start and next are where this line and the next one start, and ends counts the line ends between them.
	start, next, ends int

	row
	firstSymbol int // the index of the row's symbols in those of its reader
	label       int // the row's label as a number, if the dialect has labels

	// numbers holds the line's values if it is one or two whole numbers, and count tells how many.
	numbers [2]int64
	count   int
}

func (l *line) isBoundary() bool { return l.kind == endOfText || l.kind == blank || l.kind == title }

// isRowLike reports whether at least half of a line is cells.
func (l *line) isRowLike() bool { return l.kind == cells && 2*l.bad <= l.width }

// longestLine returns the most bytes that a line may have.
func (d *dialect) longestLine() int {
	const usual, padding = 1 << 20, 64 << 10
	return max(usual, d.MaxSide+padding)
}

// scan reads the line at an index of the text. The symbols of a row are added to the reader's.
func (r *reader) scan(at int, allowed spellings) line {
	l := r.cutLine(at)
	if l.kind != cells {
		return l
	}
	l.firstSymbol = len(r.symbols)
	text := r.withoutComment(l.text)
	l.numbers, l.count = r.numbersIn(text)
	r.symbols, l.row = r.readRow(r.symbols, r.withoutLabels(withoutBrackets(text), &l), allowed)
	if l.kind = r.kindOf(&l, text); l.kind != cells {
		r.symbols = r.symbols[:l.firstSymbol]
	}
	return l
}

// cutLine finds the end of a line. Its kind is cells unless there is no line, or it is too long.
func (r *reader) cutLine(at int) line {
	l := line{kind: cells, start: at, next: at}
	limit := min(len(r.text), at+r.longestLine()+len("\r\r\n"))
	for {
		length, next, whole := lines.Cut(r.text[l.next:limit])
		text := r.text[at : l.next+length]
		switch {
		case len(text) > r.longestLine():
			return line{kind: tooLong, start: at, next: at + r.longestLine(), text: text}
		case !whole && !r.final && limit == len(r.text):
			r.starved = true
			return line{start: at, next: at}
		case next == 0 && l.next == at:
			return line{start: at, next: at}
		case l.next > at && !isRestOfRow(text[l.next-at:]):
			return l
		}
		l.text = text
		l.next += next
		l.ends += min(next-length, 1)
		const mostWraps = 100
		if l.ends > mostWraps || !isWrapped(l.text) {
			return l
		}
	}
}

// withoutBrackets returns what stands within the brackets of a row as numpy or PyTorch prints it, and any other text as it is.
func withoutBrackets(text []byte) []byte {
	inner, isArray := cutBracket(text)
	end := bytes.LastIndexByte(inner, ']')
	if !isArray || end < 0 {
		return text
	}
	// The array's type may follow after a comma. Other words make it a line of a log, as in "[12:00:01] start".
	if after := bytes.TrimSpace(inner[end+1:]); len(after) > 0 && after[0] != ',' && bytes.ContainsFunc(after, unicode.IsLetter) {
		return text
	}
	return inner[:end]
}

// cutBracket returns what follows the opening bracket of an array's row.
func cutBracket(text []byte) (inner []byte, isArray bool) {
	before, inner, isArray := bytes.Cut(text, []byte{'['})
	if !isArray {
		return nil, false
	}
	prefix := string(bytes.TrimSpace(before))
	return inner, prefix == "" || prefix == "array(" || prefix == "tensor("
}

// isWrapped reports whether text is an array's row that goes on in the next line.
func isWrapped(text []byte) bool {
	inner, isArray := cutBracket(text)
	return isArray && bytes.IndexByte(inner, ']') < 0 && len(bytes.Trim(inner, "[ \t")) > 0
}

// isRestOfRow reports whether a line is indented and opens no row of its own.
func isRestOfRow(text []byte) bool {
	return len(text) > 0 && text[0] <= ' ' && bytes.IndexByte(text, '[') < 0
}

// withoutComment cuts off a comment. "#N/A" and the like are a spreadsheet's errors, and no comments.
// Nor is a "#" within a row that only cells follow.
func (d *dialect) withoutComment(text []byte) []byte {
	if bytes.HasPrefix(bytes.TrimLeft(text, " \t"+lines.BOM), []byte("//")) {
		return nil
	}
	at := bytes.IndexByte(text, '#')
	if at < 0 || d.ascii['#'].spellings != 0 {
		return text
	}
	before, after := text[:at], text[at+1:]
	if len(bytes.Trim(before, " \t"+lines.BOM)) == 0 {
		if len(after) == 0 || !unicode.IsUpper(rune(after[0])) {
			return nil
		}
	} else if before[at-1] <= ' ' && len(after) > 0 && after[0] == ' ' {
		if _, rest := d.readRow(nil, after, anySpelling); rest.bad > 0 {
			return before
		}
	}
	return text
}

// withoutLabels cuts off the labels that the dialect has, and notes their value.
func (d *dialect) withoutLabels(text []byte, l *line) []byte {
	if d.rightLabels {
		text = bytes.TrimRight(text, " \t,;|│")
		at := bytes.LastIndexFunc(text, func(c rune) bool { return !unicode.IsLetter(c) && !unicode.IsDigit(c) }) + 1
		text, l.label = text[:at], labelOf(text[at:])
	}
	if d.leftLabels {
		word, _, rest := d.cutWord(text)
		text, l.label = rest, labelOf(word)
	}
	return text
}

// noLabel is the value of a word that is no coordinate.
const noLabel = math.MinInt32

// labelOf returns the value of a coordinate: a number, or a letter's code, which is above any number.
func labelOf(word []byte) int {
	const firstLetter = 1 << 20
	word = bytes.TrimRight(word, ":.)")
	if len(word) == 1 && isLetter(word[0]) {
		return firstLetter + int(word[0]|0x20-'a')
	}
	if len(word) > 0 && isDigit(word[0]) {
		if n, err := strconv.Atoi(string(word)); err == nil && n < firstLetter {
			return n
		}
	}
	return noLabel
}

func isLetter(c byte) bool { return 'a' <= c|0x20 && c|0x20 <= 'z' }

// stepOf returns 1 or -1 if two labels are neighbours, and otherwise 0. Go programs leave out the letter i,
// and narrow columns have only a number's last digit.
func stepOf(from, to int) int {
	h, j := labelOf([]byte{'h'}), labelOf([]byte{'j'})
	switch {
	case to == from+1, from == h && to == j, from == 9 && to == 0:
		return 1
	case to == from-1, from == j && to == h:
		return -1
	}
	return 0
}

// numbersIn reads a line of one or two whole numbers. A number too large for any use is capped.
func (d *dialect) numbersIn(text []byte) (numbers [2]int64, count int) {
	for ; ; count++ {
		word, _, rest := d.cutWord(text)
		if len(word) == 0 {
			return numbers, count
		}
		if count == len(numbers) || word[0] == '0' && len(word) > 1 { // cells may start with a zero, and numbers do not
			return numbers, 0
		}
		for _, c := range word {
			if !isDigit(c) {
				return numbers, 0
			}
			numbers[count] = min(numbers[count], math.MaxInt64/10-1)*10 + int64(c-'0')
		}
		text = rest
	}
}

// kindOf tells what a line is that has been read as numbers and as a row. text is without its comment.
func (r *reader) kindOf(l *line, text []byte) kind {
	hasLabels := r.leftLabels || r.rightLabels
	switch {
	case l.count > 0 && !r.isAlsoRow(l):
		return number
	case isRule(text) && (!l.isSound() || l.width != r.dashes || l.spaced != r.spaced):
		isEmpty := len(bytes.Trim(l.text, " \t,;")) == 0
		if isEmpty && r.doubleSpaced || !isEmpty && len(text) > 0 && r.ruled {
			return spacer
		}
		return blank
	case l.isSound() && !hasLabels:
		return cells
	case r.isCoordinates(text):
		if r.shape == Square {
			return blank
		}
		return spacer // it may stand between a size line and the rows
	case r.Closing != "" && bytes.EqualFold(bytes.Trim(text, " \t,;\"\x1a"), []byte(r.Closing)):
		return blank
	case 3*l.bad > l.width && r.isTitle(text, r.offset+int64(l.start)), l.width == 0 && r.isTitle(text, 0):
		return title
	}
	return cells
}

// isAlsoRow reports whether a line of numbers is also a row, written as the dialect writes its rows.
// So "10" is no row where cells have gaps between them, and "3 4" is none where they have not.
func (d *dialect) isAlsoRow(l *line) bool {
	if d.shape.hasSizeLine() || l.count == 2 {
		return l.isSound() && (l.width == 1 || l.spaced == d.spaced)
	}
	// Without size lines, digits as many as a row has cells are a row even if one of them is wrong.
	return !d.spaced && l.width >= d.minSide && 2*l.bad < l.width
}

// isRule reports whether a line is empty, a drawn line, or a code fence.
func isRule(text []byte) bool {
	for _, c := range string(text) {
		switch c {
		case ' ', '\t', '\u00a0', '\ufeff', '\x1a', ',', ';', '"', '[', ']', '-', '=', '_', '+', '*', '~', '|', ':':
		default:
			if c < '─' || c > '╬' { // Unicode's box drawing
				return bytes.HasPrefix(text, []byte("```"))
			}
		}
	}
	return true
}

// isCoordinates reports whether a line is at least three labels in order.
func (d *dialect) isCoordinates(text []byte) bool {
	const fewest = 3
	last := noLabel
	for count := 0; ; count++ {
		word, _, rest := d.cutWord(text)
		if len(word) == 0 {
			return count >= fewest
		}
		label := labelOf(word)
		if label == noLabel || count > 0 && stepOf(last, label) != 1 {
			return false
		}
		text, last = rest, label
	}
}
