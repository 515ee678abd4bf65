package page

import "strconv"

// A Heatmap is a square grid whose cells are darker the larger their value is.
type Heatmap struct {
	Description string
	Side        int
	Values      []float64 // row by row; 0 or more
	Tip         func(row, col int) string
}

// HTML draws the map, with its rows and columns numbered from 1.
func (h Heatmap) HTML() HTML {
	const margin, width = 20.0, 340.0
	c := NewCanvas(width, width, h.Description)
	cell, most := (width-margin)/float64(h.Side), 0.0
	for _, value := range h.Values {
		most = max(most, value)
	}
	for i, value := range h.Values {
		row, col, opacity := i/h.Side, i%h.Side, 0.04
		if value > 0 {
			opacity = 0.08 + 0.92*value/most
		}
		c.add("rect", "dot", markup(`x="%.1f" y="%.1f" width="%.1f" height="%.1f" opacity="%.2f"`,
			margin+cell*float64(col), margin+cell*float64(row), cell-1, cell-1, opacity), tooltip(h.Tip(row, col)))
	}
	for i := 0; i < h.Side; i += 1 + h.Side/16 {
		middle := margin + cell*(float64(i)+0.5)
		c.Label("middle", XY{middle, margin - 6}, strconv.Itoa(i+1))
		c.Label("end", XY{margin - 5, middle + 3}, strconv.Itoa(i+1))
	}
	return c.HTML()
}
