package draw

import (
	_ "embed"
	"fmt"
	"strconv"

	"github.com/boardmill/boardmill/internal/page"
	"github.com/boardmill/boardmill/solver"
)

const (
	cellSide   = 20 // in the image's units
	maxSVGSide = 26 // of a larger board, only this many rows and columns are drawn

	// A board of one row is wrapped like text, into at most this many lines of this many cells.
	wrappedLines, wrappedWidth = 8, 12

	// The image brings its own colours, which suit light and dark pages alike.
	darkColour, lightColour, markColour = "#1d1d1f", "#fdfdfb", "#0a7a43"
)

//go:embed board.tmpl
var templateSource string

var templates = page.NewTemplates(templateSource)

// An svgBoard is what board.tmpl draws.
type svgBoard struct {
	Description          string
	Width, Height        int
	Open, Closed, Marked string // the outlines of the cells of each kind, as SVG paths
	Route, RouteColour   string // the path that joins the marks
	Stones               []svgStone
	Texts                []svgText
}

type svgStone struct {
	X, Y       int
	Fill, Edge string
	EdgeWidth  float64
}

type svgText struct {
	X, Y, Size   int
	Colour, Text string
}

// SVG returns a picture as an inline image.
func SVG(p solver.Picture) page.Figure {
	v := viewOf(p, maxSVGSide, maxSVGSide)
	rows, cols := v.rows, v.cols
	lineHeight := cellSide
	if p.Rows == 1 {
		v = viewOf(p, 1, wrappedWidth*wrappedLines)
		rows = (v.cols + wrappedWidth - 1) / wrappedWidth
		cols = min(v.cols, wrappedWidth)
		lineHeight = cellSide * 3 / 2
	}
	centre := func(at solver.Point) (x, y int) {
		i := (at.Row-v.top)*v.cols + at.Col - v.left
		return i%cols*cellSide + cellSide/2, i/cols*lineHeight + cellSide/2
	}

	const border = 2 // room for the outer cells' lines
	b := svgBoard{
		Description: v.Caption, RouteColour: markColour,
		Width: cols*cellSide + border, Height: (rows-1)*lineHeight + cellSide + border,
	}
	for at := range v.cells {
		x, y := centre(at)
		b.addCell(v.Figure(at), x, y, v.marked[at])
	}
	for i, at := range v.Marks {
		if v.Joined && i > 0 && v.holds(at) && v.holds(v.Marks[i-1]) {
			fromX, fromY := centre(v.Marks[i-1])
			x, y := centre(at)
			b.Route += fmt.Sprintf("M%d %dL%d %d", fromX, fromY, x, y)
		}
	}
	return page.Figure{Image: templates.Render("board", b), Caption: v.caption()}
}

// addCell adds the cell whose centre is at x and y, and what stands on it.
func (b *svgBoard) addCell(f solver.Figure, x, y int, marked bool) {
	outline := fmt.Sprintf("M%d %dh%[3]dv%[3]dh-%[3]dz", x-cellSide/2, y-cellSide/2, cellSide)
	switch {
	case marked:
		b.Marked += outline
	case f.Look == solver.Closed:
		b.Closed += outline
	default:
		b.Open += outline
	}

	move := svgText{X: x, Y: y, Size: 8, Colour: lightColour, Text: strconv.Itoa(f.Move)}
	switch f.Look {
	case solver.BlackStone, solver.WhiteStone:
		stone := svgStone{X: x, Y: y, Fill: darkColour, Edge: darkColour, EdgeWidth: 0.6}
		if f.Look == solver.WhiteStone {
			stone.Fill = lightColour
			move.Colour = darkColour
		}
		if marked {
			stone.Edge = markColour
			stone.EdgeWidth = 2.5
		}
		b.Stones = append(b.Stones, stone)
	case solver.Lettered:
		b.Texts = append(b.Texts, svgText{X: x, Y: y, Size: 13, Colour: darkColour, Text: string(f.Symbol)})
		move = svgText{X: x + 7, Y: y + 6, Size: 5, Colour: markColour, Text: move.Text} // as a subscript
	default:
		return
	}
	if f.Move != 0 {
		b.Texts = append(b.Texts, move)
	}
}
