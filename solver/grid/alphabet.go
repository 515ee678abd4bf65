package grid

import (
	"unicode"
	"unicode/utf8"
)

// A class is what a character is to the reader.
type class uint8

const (
	junk      class = iota
	symbol          // a cell
	space           // may stand anywhere
	delimiter       // may stand between cells, once: two in a row leave a cell out
	wide            // the first byte of a character beyond ASCII
)

// spellings is a set of a Format's ways to write cells; bit 0 is the judge's.
type spellings uint8

const anySpelling = ^spellings(0)

type letter struct {
	class     class
	cell      byte // the judge's symbol
	spellings spellings
	_         byte // an index is quicker with a size of four
}

type alphabet [256]letter

func (a *alphabet) build(all []string) {
	// Quotes and brackets come with cells that were saved as CSV or printed as lists.
	for _, c := range []byte(" \t\v\f\x1a\"'[]|") {
		a[c].class = space
	}
	a[','].class, a[';'].class = delimiter, delimiter
	for c := utf8.RuneSelf; c < len(a); c++ {
		a[c].class = wide
	}
	for i, spelling := range all {
		for j, c := range spelling {
			for _, cased := range []rune{unicode.ToUpper(c), unicode.ToLower(c)} {
				a[cased] = letter{class: symbol, cell: all[0][j], spellings: a[cased].spellings | 1<<i}
			}
		}
	}
}

// at returns the class and the length of the character at the start of text.
func (a *alphabet) at(text []byte) (class, int) {
	if c := a[text[0]].class; c != wide {
		return c, 1
	}
	const latin1NoBreakSpace, zeroWidthSpace = 0xA0, '\u200B'
	r, size := utf8.DecodeRune(text)
	if unicode.IsSpace(r) || r == zeroWidthSpace || r == '\uFEFF' || text[0] == latin1NoBreakSpace {
		return space, size
	}
	return junk, size
}

// regular reads the cells at the start of text for as long as they follow each other directly
// (step 1) or with one and the same separator (step 2). It copies them to kept unless that is nil.
func (a *alphabet) regular(text, kept []byte) (cells, step int, spelt spellings) {
	spelt = anySpelling
	if len(text) < 2 || a[text[1]].class != space && a[text[1]].class != delimiter {
		for ; cells < len(text) && a[text[cells]].class == symbol; cells++ {
			c := &a[text[cells]]
			if spelt &= c.spellings; cells < len(kept) {
				kept[cells] = c.cell
			}
		}
		return cells, 1, spelt
	}
	for at, separator := 0, text[1]; at < len(text) && a[text[at]].class == symbol; at += 2 {
		c := &a[text[at]]
		if spelt &= c.spellings; cells < len(kept) {
			kept[cells] = c.cell
		}
		if cells++; at+1 == len(text) || text[at+1] != separator {
			break
		}
	}
	return cells, 2, spelt
}
