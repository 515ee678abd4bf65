// Package grid is the text format of boards made of cells, as the judge writes it and as people save it.
//
// The head of a source settles its dialect (dialect.go), a few plain fields such as whether rows
// have labels. Under that dialect each line is one of a few kinds (line.go), a row is a list of
// cells (cells.go), and a board is the rows that its first line calls for (reader.go).
//
// The reader never searches for a likelier way to cut the lines. It knows the sure boundaries
// between boards: a blank line, a title, the end of a board of one line, and a line that can only
// be a size. The text between two of them is a block. If a block's lines add up to boards, a wrong
// cell costs only its board. If they do not, the reader says so with a [solver.Broken] item, and
// the pipeline makes the whole block one reject.
package grid

import (
	"encoding/binary"
	"fmt"
	"maps"
	"slices"
	"strconv"
	"sync/atomic"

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

func (s Shape) hasSizeLine() bool { return s == SizedSide || s == SizedBoth }

// A Format implements [solver.Lister]. It must not be copied or changed once it is in use.
type Format struct {
	Shape Shape
	// Symbols holds the judge's ASCII symbols for cells. Letters are read in either case.
	Symbols string
	// Spellings holds up to twelve other ways to write Symbols, letter for letter. A board keeps to one.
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
	// Players, if not empty, holds the symbols of the first and the second player.
	// Cells of 1, -1 and 0 are then read as those two and Empty.
	Players string
	// Colours, if not empty, holds the symbols of black and white.
	// Cells drawn as ●, ○ and · are then read as those two and Empty.
	Colours string

	plain   atomic.Pointer[alphabet]
	lastOwn atomic.Pointer[alphabet] // all sources of a run have the same words
}

// Stones returns the format of a square board of five in a row: 0 for empty, 1 for black and 2 for white.
func Stones(minSide, maxSide int) *Format {
	return &Format{
		Shape: Square, Symbols: "012", Spellings: []string{".XO", ".BW", "-XO", "_XO", "+XO", "-BW", "_BW"},
		Players: "12", Colours: "12",
		Empty: '0', Spaced: true, MinSide: minSide, MaxSide: maxSide,
	}
}

// hasAnyLength reports whether a board is a line of no fixed length, so that almost any line of its cells is one.
func (f *Format) hasAnyLength() bool { return f.Shape == Line && f.Fold == 0 }

// SideOption returns the option "side" of a puzzle with square boards. It settles whether rows of
// 25 cells, for example, are the rows of large boards or a table with a small board in each.
func SideOption() solver.Option {
	check := func(value string) error {
		if side, err := strconv.Atoi(value); err != nil || side < 1 {
			return fmt.Errorf("the side %q; expected a number of cells", value)
		}
		return nil
	}
	return solver.Option{Name: sideOption, Summary: "the side of every square board, in cells", Check: check}
}

const sideOption = "side"

// NewReader implements [solver.Format].
func (f *Format) NewReader(src solver.Source) solver.Reader {
	return &reader{dialect: f.judgeDialect(src)}
}

// alphabetWith returns the format's cells with the user's own words, if there are any.
func (f *Format) alphabetWith(own map[string]string) *alphabet {
	cache := &f.plain
	if len(own) > 0 {
		cache = &f.lastOwn
	}
	a := cache.Load()
	if a == nil || !maps.Equal(a.own, own) {
		a = newAlphabet(f, own)
		cache.Store(a)
	}
	return a
}

// IsSymbol reports whether text is a cell, as the judge writes it or in one of the Spellings.
func (f *Format) IsSymbol(text string) bool {
	return f.alphabetWith(nil).cellOf([]byte(text)).spellings != 0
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
			dst = appendSpaced(dst, cells)
		} else {
			dst = append(append(dst, cells...), '\n')
		}
	}
	return dst[:len(dst)-1]
}

// appendSpaced appends a row with blanks between its cells, and a newline.
func appendSpaced(dst, cells []byte) []byte {
	start := len(dst)
	dst = slices.Grow(dst, 2*len(cells))[:start+2*len(cells)]
	text := dst[start:]
	for len(cells) >= 4 {
		// Two shifts move each of four cells to the low byte of 16 bits.
		four := uint64(binary.LittleEndian.Uint32(cells))
		four = (four | four<<16) & 0x0000_FFFF_0000_FFFF
		four = (four | four<<8) & 0x00FF_00FF_00FF_00FF
		binary.LittleEndian.PutUint64(text, four|0x2000_2000_2000_2000)
		cells = cells[4:]
		text = text[8:]
	}
	for i, cell := range cells {
		text[2*i] = cell
		text[2*i+1] = ' '
	}
	dst[len(dst)-1] = '\n'
	return dst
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
