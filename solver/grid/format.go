// Package grid is the text format of boards made of cells, as the judge writes it and as people
// save it: with any separators, line ends, letter case, blank lines, titles and comments.
//
// A damaged board is one item, and reading goes on with the next. Where text alone cannot tell
// what an odd line is, the reader counts the rows after it to see which reading adds up.
package grid

import (
	"strconv"
	"strings"
	"sync"

	"github.com/boardmill/boardmill/solver"
)

// A Shape says how a board's size is told.
type Shape uint8

// The shapes of a board's text.
const (
	Line      Shape = iota // one line of cells
	Square                 // as many rows as the first has cells
	SizedSide              // a line "N", then N rows of N cells
	SizedBoth              // a line "rows cols", then the rows
)

// A Format implements [solver.Format]. It must not be copied or changed once it is in use.
type Format struct {
	Shape Shape
	// Symbols holds the judge's ASCII symbols for cells. Letters are read in either case.
	Symbols string
	// Spellings holds up to seven other ways to write Symbols, letter for letter. A board keeps to one.
	Spellings []string
	// Empty, if not 0, is the symbol that an empty field of a table stands for.
	Empty byte
	// Spaced tells that the judge puts blanks between cells.
	Spaced bool
	// MinSide and MaxSide bound the number of cells in a row, and the number of rows.
	MinSide, MaxSide int
	// Fold, if not 0, lets a Line also be written as Fold rows of Fold cells.
	Fold int
	// Counted tells that the judge's input starts with the number of boards. Such a line is
	// read whether or not this is set.
	Counted bool
	// Closing, if not empty, is the word that ends the judge's input.
	Closing string

	once  sync.Once
	table alphabet
}

// NewReader implements [solver.Format].
func (f *Format) NewReader(src solver.Source) solver.Reader {
	f.once.Do(func() { f.table.build(append([]string{f.Symbols}, f.Spellings...)) })
	return &reader{Format: f, head: src.Head, maxLine: max(1<<20, f.MaxSide+1<<16), preamble: -1}
}

// Append implements [solver.Format].
func (f *Format) Append(dst []byte, b solver.Board) []byte {
	switch f.Shape {
	case SizedSide:
		dst = append(strconv.AppendInt(dst, int64(b.Rows), 10), '\n')
	case SizedBoth:
		dst = append(strconv.AppendInt(dst, int64(b.Rows), 10), ' ')
		dst = append(strconv.AppendInt(dst, int64(b.Cols), 10), '\n')
	}
	for row := range b.Rows {
		cells := b.Cells[row*b.Cols:][:b.Cols]
		if f.Spaced {
			for _, cell := range cells {
				dst = append(dst, cell, ' ')
			}
			dst[len(dst)-1] = '\n'
		} else {
			dst = append(append(dst, cells...), '\n')
		}
	}
	return dst[:len(dst)-1]
}

// Frame implements [solver.Format].
func (f *Format) Frame(boards int64) (before, after string) {
	if f.Counted {
		before = strconv.FormatInt(boards, 10) + "\n"
	}
	if f.Closing != "" {
		after = f.Closing + "\n"
	}
	return before, after
}

// listed returns one spelling's symbols for a message: "0, 1 or 2".
func (f *Format) listed(spelling int) string {
	symbols := f.Symbols
	if spelling > 0 {
		symbols = f.Spellings[spelling-1]
	}
	last := len(symbols) - 1
	if last == 0 {
		return symbols
	}
	return strings.Join(strings.Split(symbols[:last], ""), ", ") + " or " + symbols[last:]
}
