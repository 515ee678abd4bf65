package page

import (
	"math"
	"strings"
)

// A Canvas is an SVG drawing that scales with the page. Shapes take their look from classes of
// style.css, so that they follow the light or dark theme.
type Canvas struct {
	shapes []HTML
}

// An XY is a position on a canvas, from its top left corner.
type XY struct{ X, Y float64 }

// NewCanvas starts a drawing. The description is for those who cannot see it.
func NewCanvas(width, height float64, description string) *Canvas {
	return &Canvas{shapes: []HTML{markup(`<svg role="img" aria-label="%s" viewBox="%s">`, Text(description), markup("0 0 %g %g", width, height))}}
}

// HTML returns the drawing.
func (c *Canvas) HTML() HTML { return Join(c.shapes) + "</svg>" }

func (c *Canvas) add(tag HTML, class string, attributes, content HTML) {
	c.shapes = append(c.shapes, markup(`<%s class="%s" %s>%s</%[1]s>`, tag, Text(class), attributes, content))
}

// tooltip shows the lines of tip while the pointer rests on a shape.
func tooltip(tip string) HTML {
	if tip == "" {
		return ""
	}
	var lines HTML
	for line := range strings.SplitSeq(tip, "\n") {
		lines += Text(line) + "\n"
	}
	return "<title>" + lines[:len(lines)-1] + "</title>"
}

// Rect draws a rectangle. The tooltip may be empty.
func (c *Canvas) Rect(class string, corner XY, width, height float64, tip string) {
	c.add("rect", class, markup(`x="%.1f" y="%.1f" width="%.1f" height="%.1f"`, corner.X, corner.Y, width, height), tooltip(tip))
}

// Circle draws a circle. The tooltip may be empty.
func (c *Canvas) Circle(class string, centre XY, radius float64, tip string) {
	c.add("circle", class, markup(`cx="%.1f" cy="%.1f" r="%g"`, centre.X, centre.Y, radius), tooltip(tip))
}

// Line joins points. A class with a fill makes it an area.
func (c *Canvas) Line(class string, points ...XY) {
	parts := make([]HTML, len(points))
	for i, p := range points {
		parts[i] = markup("%.1f,%.1f ", p.X, p.Y)
	}
	c.add("polyline", class, `points="`+Join(parts)+`"`, "")
}

// Label draws text that starts at a point, or, with the class "middle" or "end", is centred or ends there.
func (c *Canvas) Label(class string, at XY, text string) {
	c.add("text", class, markup(`x="%.1f" y="%.1f"`, at.X, at.Y), Text(text))
}

// Ticks returns about five round, evenly spaced values that enclose low and high.
func Ticks(low, high float64) []float64 {
	if high <= low {
		high = low + max(math.Abs(low), 1)
	}
	step := math.Pow(10, math.Floor(math.Log10((high-low)/4)))
	for _, factor := range []float64{1, 2, 5, 10} {
		if (high-low)/(step*factor) <= 4 {
			step *= factor
			break
		}
	}
	const most = 7 // also ends the loop where the range is lost in rounding
	first := math.Floor(low / step)
	ticks := []float64{first * step}
	for len(ticks) < 2 || (ticks[len(ticks)-1] < high && len(ticks) < most) {
		ticks = append(ticks, (first+float64(len(ticks)))*step)
	}
	return ticks
}
