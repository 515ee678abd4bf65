package draw

import (
	"bytes"
	"fmt"
	"io"
	"os"
	"strconv"
	"strings"
	"unicode/utf8"

	"golang.org/x/term"

	"github.com/boardmill/boardmill/internal/terminal"
	"github.com/boardmill/boardmill/solver"
)

// A Screen is where text is drawn.
type Screen struct {
	Width  int // in characters
	Colour bool
}

// ScreenOf returns the screen of a terminal, or a wide one without colour for any other writer.
func ScreenOf(w io.Writer) Screen {
	s := Screen{Width: fileWidth, Colour: terminal.WantsColour(w)}
	if file, ok := w.(*os.File); ok {
		if width, _, err := term.GetSize(int(file.Fd())); err == nil && width > 0 {
			s.Width = width
		}
	}
	return s
}

const (
	maxTextSide = 100 // of a larger board, only this many rows and columns are drawn
	maxTextRow  = 600 // of a board of one row, only this many cells
	fileWidth   = 160 // wide enough for the judges' largest boards
)

// Colours of the 256-colour palette. Cells set both text and background, so they look the same in light and dark terminals.
const (
	openBackground, markedBackground, closedBackground = 179, 35, 94
	darkText, faintText, lightText                     = 16, 136, 231
)

// appendPicture appends a picture with numbered rows and columns, and then its caption. A board that is wider
// than the screen comes in strips. Marks stand in brackets, or with colour on green.
func (s Screen) appendPicture(dst []byte, p solver.Picture) []byte {
	const (
		leastCellWidth = 3 // a symbol between the brackets of a mark
		stripStep      = 5 // strips are a multiple of this many cells wide, so that columns are easy to count
		leastMargin    = 2
	)
	v := viewOf(p, maxTextSide, maxTextSide)
	lastNumber := p.Rows
	if p.Rows == 1 {
		v = viewOf(p, 1, maxTextRow)
		lastNumber = p.Cols
	}
	margin := max(len(strconv.Itoa(lastNumber)), leastMargin)
	cell := leastCellWidth
	for at := range v.cells {
		cell = max(cell, len("[]")+utf8.RuneCountInString(v.label(v.Figure(at))))
	}
	strip := max((s.Width-margin-1)/cell, stripStep)
	if v.cols > strip {
		strip -= strip % stripStep
	}
	for from := v.left; from < v.left+v.cols; from += strip {
		to := min(from+strip, v.left+v.cols)
		if p.Rows == 1 { // its lines are numbered by their first cell
			dst = s.appendLabel(dst, fmt.Sprintf("%*d ", margin, from+1))
			dst = s.appendCells(dst, v, 0, from, to, cell)
			continue
		}
		heading := strings.Repeat(" ", margin+1)
		for col := from; col < to; col++ {
			heading += fmt.Sprintf("%2s%*s", v.colName(col), cell-2, "")
		}
		dst = append(s.appendLabel(dst, strings.TrimRight(heading, " ")), '\n')
		for row := v.top; row < v.top+v.rows; row++ {
			dst = s.appendLabel(dst, fmt.Sprintf("%*d ", margin, v.rowNumber(row)))
			dst = s.appendCells(dst, v, row, from, to, cell)
		}
	}
	return append(append(dst, terminal.Printable(v.caption())...), '\n')
}

func (v view) colName(col int) string {
	if v.Notated {
		return string(rune('a' + col))
	}
	return strconv.Itoa((col + 1) % 100)
}

func (v view) rowNumber(row int) int {
	if v.Notated {
		return v.Rows - row
	}
	return row + 1
}

// label returns a cell's symbol. A letter also gets its move's number; stones take that room only if they are Notated.
func (v view) label(f solver.Figure) string {
	if (f.Look == solver.Lettered || v.Notated) && f.Move != 0 {
		return string(f.Symbol) + strconv.Itoa(f.Move)
	}
	return string(f.Symbol)
}

func (s Screen) appendLabel(dst []byte, text string) []byte {
	if s.Colour {
		text = "\x1b[2m" + text + "\x1b[0m"
	}
	return append(dst, text...)
}

func (s Screen) appendCells(dst []byte, v view, row, from, to, width int) []byte {
	for col := from; col < to; col++ {
		at := solver.Point{Row: row, Col: col}
		figure := v.Figure(at)
		layout := " %-*s "
		if s.Colour {
			background, foreground := openBackground, darkText
			switch figure.Look {
			case solver.Vacant:
				figure.Symbol, foreground = '·', faintText
			case solver.Closed:
				background, foreground = closedBackground, faintText
			case solver.BlackStone:
				figure.Symbol = '●'
			case solver.WhiteStone:
				figure.Symbol, foreground = '●', lightText
			}
			if v.marked[at] {
				background = markedBackground
			}
			dst = fmt.Appendf(dst, "\x1b[48;5;%d;38;5;%dm", background, foreground)
		} else if v.marked[at] {
			layout = "[%-*s]"
		}
		dst = fmt.Appendf(dst, layout, width-2, terminal.Printable(v.label(figure)))
	}
	if s.Colour {
		dst = append(dst, "\x1b[0m"...)
	}
	return append(bytes.TrimRight(dst, " "), '\n')
}
