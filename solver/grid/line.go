package grid

import (
	"bytes"
	"math"
	"slices"

	"github.com/boardmill/boardmill/internal/lines"
)

// A place is a position in the text, with the number of line ends before it.
type place struct{ at, line int }

// A line is one line of text, measured against the alphabet.
type line struct {
	start, next place
	text        []byte // without the line end
	gap         int    // filler lines before it

	cells     int // symbols
	junk      int // other characters, and cells left out
	words     int // runs of symbols and junk
	spellings spellings

	end  bool // there is no line: the text ends, or what comes is too long to hold
	long bool
}

func (l *line) width() int { return l.cells + l.junk }

// isRow reports whether l holds cells and nothing else.
func (l *line) isRow() bool { return l.cells > 0 && l.junk == 0 && l.spellings != 0 }

func (l *line) isRowOf(width int) bool { return l.cells == width && l.isRow() }

// likeRow reports whether l is a row, damaged or not.
func (l *line) likeRow() bool { return l.cells > 0 && l.cells >= l.junk }

func (l *line) spaced() bool { return l.words > 1 }

// scan measures the line at a place. With keep it also appends its cells to r.cells.
func (r *reader) scan(from place, keep bool) line {
	l := line{start: from, next: from, spellings: anySpelling}
	rest := r.text[from.at:]
	rest = rest[:min(len(rest), r.maxLine+8)]
	length, next, whole := lines.Cut(rest)
	l.long = length > r.maxLine
	r.starved = r.starved || !whole && !l.long && !r.final
	if l.end = l.long || r.starved || len(rest) == 0; l.end {
		return l
	}
	l.text, l.next.at = rest[:length], from.at+next
	if next > length {
		l.next.line++
	}
	r.measure(&l, keep)
	return l
}

func (r *reader) measure(l *line, keep bool) {
	var kept []byte
	if keep {
		r.cells = slices.Grow(r.cells, len(l.text))
		kept = r.cells[len(r.cells):][:len(l.text)]
	}
	text := l.text
	cells, step, spelt := r.table.regular(text, kept)
	words, wordEnd, delimiters := min(cells, 1), -1, 0
	if cells > 0 {
		wordEnd = (cells-1)*step + 1
	}
	if step == 2 {
		words = cells
	}
	for i := max(wordEnd, 0); i < len(text); i++ {
		c := &r.table[text[i]]
		class, first := c.class, i
		if class == symbol {
			if keep {
				kept[cells] = c.cell
			}
			cells++
			spelt &= c.spellings
		} else {
			if class == wide {
				if words > 0 && bytes.HasPrefix(text[i:], []byte(lines.BOM)) {
					// A file without a final newline was joined to the next.
					l.text, l.next = text[:i], place{l.start.at + i, l.start.line}
					break
				}
				var size int
				class, size = r.table.at(text[i:])
				i += size - 1
			}
			if class == delimiter {
				delimiters++
			}
			if class != junk {
				continue
			}
			if text[i] == '#' && cells > 0 && l.junk == 0 && first != wordEnd && r.hasWords(text[i+1:]) {
				l.text = text[:i] // a comment after a row
				break
			}
			l.junk++
		}
		if first != wordEnd {
			if delimiters > 1 && words > 0 {
				l.junk += delimiters - 1
			}
			words++
			delimiters = 0
		}
		wordEnd = i + 1
	}
	l.cells, l.words, l.spellings = cells, words, spelt
	if keep {
		r.cells = r.cells[:len(r.cells)+cells]
	}
}

// hasWords reports whether text holds anything but cells.
func (r *reader) hasWords(text []byte) bool {
	return slices.ContainsFunc(text, func(c byte) bool { return r.table[c].class == junk || r.table[c].class == wide })
}

// significant returns the next line that is not filler.
func (r *reader) significant(from place, keep bool) line {
	const mostFiller = 1 << 20 // bytes; what comes after so much belongs to no earlier board
	kept := len(r.cells)
	for gap, at := 0, from; ; gap++ {
		l := r.scan(at, keep)
		l.gap = gap
		if l.end || !r.isFiller(&l) {
			return l
		}
		r.cells, at = r.cells[:kept], l.next
		if at.at-from.at > mostFiller {
			return line{start: at, next: at, end: true}
		}
	}
}

func (r *reader) after(l *line) line {
	if l.end {
		return *l
	}
	return r.significant(l.next, false)
}

// isFiller reports whether l is blank, a comment, or a rule such as "-----" or "```".
func (r *reader) isFiller(l *line) bool {
	if l.junk == 0 && l.cells == 0 {
		return true
	}
	if l.junk == 0 && l.spellings&1 != 0 {
		return false
	}
	text := r.trim(l.text)
	if text[0] == '#' {
		return !r.isRowWithHash(l)
	}
	if bytes.HasPrefix(text, []byte("//")) || bytes.HasPrefix(text, []byte("```")) {
		return true
	}
	if len(text) < 3 || len(bytes.Trim(text, "-=_*~+| ")) > 0 {
		return false
	}
	// Dashes may also spell empty cells.
	return !l.isRow() || l.cells != r.MaxSide && (l.cells != r.Fold || r.headUsesEmpty())
}

// isRowWithHash reports whether a line that starts with '#' is no comment, but a row with a damaged first cell.
func (r *reader) isRowWithHash(l *line) bool {
	if l.junk > 1 || l.cells == 0 || l.words != 1 && l.words != l.width() {
		return false
	}
	switch r.Shape {
	case Line:
		return l.width() == r.MaxSide || r.MinSide < r.MaxSide && l.words == 1
	case Square:
		r.findPreamble()
		return l.width() == r.firstWidth || r.firstWidth == 0 && r.fitsSide(l.width())
	}
	return false // the size line shows the row to be missing
}

func (r *reader) headUsesEmpty() bool {
	return bytes.Count(r.head[:min(len(r.head), 512)], []byte{r.Empty}) > r.Fold
}

// trim returns text without the separators around it.
func (r *reader) trim(text []byte) []byte {
	start, end := len(text), len(text)
	for i := 0; i < len(text); {
		class, size := r.table.at(text[i:])
		if class == symbol || class == junk {
			start, end = min(start, i), i+size
		}
		i += size
	}
	return text[start:end]
}

// numbers reads a line of one or two whole numbers, and returns how many it has: 0 for any
// other line. A number too large for any use is capped.
func (r *reader) numbers(l *line) (values [2]int64, n int) {
	if l.words == 0 || l.words > len(values) || l.width() > 48 {
		return values, 0
	}
	inNumber := false
	for i := 0; i < len(l.text); {
		class, size := r.table.at(l.text[i:])
		switch digit := l.text[i] - '0'; {
		case digit <= 9:
			if !inNumber {
				n++
			} else if values[n-1] == 0 {
				return values, 0 // a leading zero is a cell
			}
			values[n-1] = min(values[n-1], math.MaxInt64/10-1)*10 + int64(digit)
			inNumber = true
		case class == space || class == delimiter:
			inNumber = false
		default:
			return values, 0
		}
		i += size
	}
	return values, n
}
