package grid

import (
	"bytes"
	"unicode"
	"unicode/utf8"

	"github.com/boardmill/boardmill/internal/lines"
	"github.com/boardmill/boardmill/solver"
)

// textItem reads a line that is no part of a board: a title, or else a stray line.
func (r *reader) textItem(l *line) solver.Item {
	if r.isTitle(l) {
		return upTo(solver.Title, l.next)
	}
	return faulty(solver.Stray, l.next, solver.Faultf(solver.StrayLine, "the line %s; expected a board", lines.Quote(r.trim(l.text))))
}

// isTitle takes any words for a title before the first board or at the start of a joined file,
// and elsewhere only words that look like a heading or that the source began with.
func (r *reader) isTitle(l *line) bool {
	if !r.isWordy(l) {
		return false
	}
	if r.proseOf(l).heading || r.inPreamble(l) || bytes.HasPrefix(l.text, []byte(lines.BOM)) {
		return true
	}
	return bytes.HasPrefix(bytes.TrimPrefix(r.head[:r.preamble], []byte(lines.BOM)), l.text)
}

// inPreamble reports whether no row comes before l.
func (r *reader) inPreamble(l *line) bool {
	r.findPreamble()
	return r.offset+int64(l.start.at) <= int64(r.preamble)
}

func (r *reader) findPreamble() {
	if r.preamble >= 0 {
		return
	}
	ahead := reader{Format: r.Format, head: r.head, maxLine: r.maxLine, text: r.head, final: true, firstWidth: -1}
	first := ahead.significant(place{}, false)
	for ahead.isWordy(&first) {
		first = ahead.after(&first)
	}
	second := ahead.after(&first)
	r.preamble, r.firstWidth = first.start.at, second.width()
}

// prose describes the letters of a line that is no row.
type prose struct {
	hasWord  bool // two letters in a row, or one of a script without case
	hasLower bool
	allWord  bool // nothing but letters
	heading  bool // it looks made to stand above something
}

func (r *reader) proseOf(l *line) prose {
	text := r.trim(l.text)
	p := prose{allWord: true}
	run, foreign := 0, false
	for _, c := range string(text) {
		if !unicode.IsLetter(c) && c != utf8.RuneError {
			run, p.allWord = 0, false
			continue
		}
		run++
		foreign = foreign || c >= utf8.RuneSelf
		p.hasWord = p.hasWord || run > 1 || c > unicode.MaxLatin1 && c != utf8.RuneError
		p.hasLower = p.hasLower || unicode.IsLower(c)
	}
	if p.hasWord {
		first, last := rune(text[0]), rune(text[len(text)-1])
		p.heading = foreign || last == ':' || (p.hasLower || l.spaced()) && (!unicode.IsLower(first) || unicode.IsDigit(last))
	}
	return p
}

// isWordy reports whether l is words rather than cells. "Box 1" is, though B, o, x and 1 are symbols.
func (r *reader) isWordy(l *line) bool {
	if l.end || l.isRow() || r.startsWithRow(l) {
		return false
	}
	p := r.proseOf(l)
	if !l.likeRow() {
		return p.hasWord
	}
	if inWords := l.spaced() && 2*l.words <= l.width(); inWords && p.hasWord && l.junk > 1 && 4*l.junk >= l.width() {
		return true
	}
	_, symbols := r.likeliestSpelling(l.text)
	return p.heading && p.hasLower && 2*symbols <= l.width()
}

// startsWithRow reports whether l is cells with words after them, which must not pass for a title.
func (r *reader) startsWithRow(l *line) bool {
	text := r.trim(l.text)
	cells, step, spelt := r.table.regular(text, nil)
	isWholeWord := step == 1 && cells < len(text) && r.table[text[cells]].class != junk
	return spelt != 0 && (cells >= 6 || r.Shape == Line && isWholeWord && cells >= 3 && spelt&1 != 0)
}
