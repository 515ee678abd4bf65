package draw

import (
	"fmt"
	"html"
	"strings"

	"github.com/boardmill/boardmill/internal/page"
	"github.com/boardmill/boardmill/solver"
)

const (
	unit        = 20 // a cell's side
	maxSVGSide  = 32
	foldedWidth = 12 // cells a line, for a board of one row

	woodFill, lineStroke, closedFill = "#e9c98b", "#b8975a", "#7a5c30"
	darkFill, lightFill              = "#1d1d1f", "#fdfdfb"
	markFill, markStroke             = "#7fd6a4", "#0a7a43"
)

// svg returns a picture as an inline image.
func svg(p solver.Picture) page.Figure {
	v := viewOf(p, maxSVGSide, maxSVGSide)
	rows, cols := v.rows, v.cols
	if p.Rows == 1 {
		v = viewOf(p, 1, foldedWidth*foldedWidth)
		rows, cols = (v.cols+foldedWidth-1)/foldedWidth, min(v.cols, foldedWidth)
	}
	corner := func(at solver.Point) (x, y int) {
		i := (at.Row-v.top)*v.cols + at.Col - v.left
		return i % cols * unit, i / cols * unit
	}

	var ground, figures, route strings.Builder
	for i := range v.rows * v.cols {
		at := solver.Point{Row: v.top + i/v.cols, Col: v.left + i%v.cols}
		x, y := corner(at)
		figure := v.Figure(at)
		if v.marked[at] {
			writeSquare(&ground, x, y, markFill)
		} else if figure.Look == solver.Closed {
			writeSquare(&ground, x, y, closedFill)
		}
		writeFigure(&figures, figure, x+unit/2, y+unit/2, v.marked[at])
	}
	for i, at := range v.Marks {
		if v.Joined && i > 0 && v.holds(at) && v.holds(v.Marks[i-1]) {
			fromX, fromY := corner(v.Marks[i-1])
			x, y := corner(at)
			fmt.Fprintf(&route, "M%d %dL%d %d", fromX+unit/2, fromY+unit/2, x+unit/2, y+unit/2)
		}
	}

	var lines strings.Builder
	for row := range rows + 1 {
		fmt.Fprintf(&lines, "M0 %dh%d", row*unit, cols*unit)
	}
	for col := range cols + 1 {
		fmt.Fprintf(&lines, "M%d 0v%d", col*unit, rows*unit)
	}
	rest := v.rows * v.cols % cols // cells on the last line of a folded row, if it is not full
	outline := fmt.Sprintf("0 0,%[1]d 0,%[1]d %[2]d,%[3]d %[2]d,%[3]d %[4]d,0 %[4]d", cols*unit, (rows-min(rest, 1))*unit, rest*unit, rows*unit)
	if rest > 0 {
		lines.Reset()
		for i := range v.cols {
			fmt.Fprintf(&lines, "M%d %dh%[3]dv%[3]dh-%[3]dz", i%cols*unit, i/cols*unit, unit)
		}
	}
	image := fmt.Sprintf(`<svg class="board" role="img" aria-label="%s" viewBox="-1 -1 %d %d" text-anchor="middle">`+
		`<polygon points="%s" fill="%s"/>%s<path d="%s" fill="none" stroke="%s" stroke-width=".6"/>`+
		`<path d="%s" stroke="%s" stroke-opacity=".45" stroke-width="3" stroke-linecap="round"/>%s</svg>`,
		html.EscapeString(v.Caption), cols*unit+2, rows*unit+2,
		outline, woodFill, &ground, &lines, lineStroke, &route, markStroke, &figures)
	return page.Figure{Image: page.HTML(image), Caption: v.caption()}
}

func writeSquare(w *strings.Builder, x, y int, fill string) {
	fmt.Fprintf(w, `<rect x="%d" y="%d" width="%d" height="%[3]d" fill="%s"/>`, x, y, unit, fill)
}

func writeFigure(w *strings.Builder, f solver.Figure, x, y int, marked bool) {
	text := func(x, y, size int, fill, content string) {
		fmt.Fprintf(w, `<text x="%d" y="%d" dy=".35em" style="font-size:%dpx;fill:%s">%s</text>`, x, y, size, fill, html.EscapeString(content))
	}
	switch f.Look {
	case solver.BlackStone, solver.WhiteStone:
		fill, pen, edge := darkFill, lightFill, `stroke="`+darkFill+`" stroke-width=".6"`
		if f.Look == solver.WhiteStone {
			fill, pen = pen, fill
		}
		if marked {
			edge = `stroke="` + markStroke + `" stroke-width="2.5"`
		}
		fmt.Fprintf(w, `<circle cx="%d" cy="%d" r="8" fill="%s" %s/>`, x, y, fill, edge)
		if f.Move != 0 {
			text(x, y, 8, pen, fmt.Sprint(f.Move))
		}
	case solver.Lettered:
		text(x, y, 13, darkFill, string(f.Symbol))
		if f.Move != 0 {
			text(x+7, y+6, 5, markStroke, fmt.Sprint(f.Move))
		}
	}
}
