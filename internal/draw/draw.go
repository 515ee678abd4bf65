// Package draw renders the picture of a board, as text for a terminal and as SVG for a page.
package draw

import (
	"fmt"
	"strings"

	"github.com/boardmill/boardmill/internal/human"
	"github.com/boardmill/boardmill/solver"
)

// A view is the part of a picture that there is room for.
type view struct {
	solver.Picture
	top, left, rows, cols int
	marked                map[solver.Point]bool
}

// viewOf returns at most maxRows rows and maxCols columns of a picture, around its first mark.
func viewOf(p solver.Picture, maxRows, maxCols int) view {
	v := view{Picture: p, rows: min(p.Rows, maxRows), cols: min(p.Cols, maxCols), marked: map[solver.Point]bool{}}
	if len(p.Marks) > 0 {
		v.top = min(max(p.Marks[0].Row-v.rows/2, 0), p.Rows-v.rows)
		v.left = min(max(p.Marks[0].Col-v.cols/2, 0), p.Cols-v.cols)
	}
	for _, at := range p.Marks {
		if v.holds(at) {
			v.marked[at] = true
		}
	}
	return v
}

// cells yields the points of the view, row by row.
func (v view) cells(yield func(solver.Point) bool) {
	for i := range v.rows * v.cols {
		if !yield(solver.Point{Row: v.top + i/v.cols, Col: v.left + i%v.cols}) {
			return
		}
	}
}

func (v view) holds(at solver.Point) bool {
	return uint(at.Row-v.top) < uint(v.rows) && uint(at.Col-v.left) < uint(v.cols)
}

// caption returns the picture's caption, and says which part is shown if not all is.
func (v view) caption() string {
	var shown []string
	add := func(what string, from, n, of int) {
		if n < of {
			first, last := human.Number(from+1), human.Number(from+n)
			shown = append(shown, fmt.Sprintf("%s %s to %s of %s", what, first, last, human.Number(of)))
		}
	}
	add("rows", v.top, v.rows, v.Rows)
	add("columns", v.left, v.cols, v.Cols)
	if len(shown) == 0 {
		return v.Caption
	}
	return v.Caption + " (shown: " + strings.Join(shown, ", ") + ")"
}
