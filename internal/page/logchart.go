package page

import (
	"math"
	"strconv"
)

// A LogChart is curves on two logarithmic axes, where a power law is a straight line.
type LogChart struct {
	Description      string
	Curves           []Curve // with at least one point among them
	FormatX, FormatY func(float64) string
}

// A Curve is points with positive coordinates, from left to right.
type Curve struct {
	Label string
	Tone  Tone
	X, Y  []float64
}

// Series returns the colour of one of several things that are shown together. Colours repeat after eight.
func Series(index int) Tone { return Tone("series" + strconv.Itoa(index%8)) }

// HTML draws the chart, with a legend under it.
func (l LogChart) HTML() HTML {
	c := &canvas{Width: chartWidth, Height: chartHeight, Description: l.Description}
	var xs, ys []float64
	for _, curve := range l.Curves {
		xs, ys = append(xs, curve.X...), append(ys, curve.Y...)
	}
	const roomForLastLabel = 12
	x, xTicks := logAxis(xs, plotLeft, plotRight-roomForLastLabel)
	y, yTicks := logAxis(ys, plotBottom, plotTop)
	for _, tick := range yTicks {
		c.gridLine(y(tick), l.FormatY(tick))
	}
	for _, tick := range xTicks {
		c.label("middle", xy{x(tick), xLabelBaseline}, l.FormatX(tick))
	}
	for _, curve := range l.Curves {
		points := make([]xy, len(curve.X))
		for i := range points {
			points[i] = xy{x(curve.X[i]), y(curve.Y[i])}
			c.circle("dot "+string(curve.Tone), points[i], 2)
		}
		c.line("line "+string(curve.Tone), points...)
	}
	return c.html() + templates.Render("legend", l.Curves)
}

// logAxis returns powers of ten that enclose the values, and a function that places a value between two positions.
func logAxis(values []float64, from, to float64) (place func(float64) float64, ticks []float64) {
	const mostIntervals = 6
	low, high := math.Inf(1), math.Inf(-1)
	for _, value := range values {
		low, high = min(low, math.Floor(math.Log10(value))), max(high, math.Ceil(math.Log10(value)))
	}
	high = max(high, low+1)
	for power := low; power <= high; power += math.Ceil((high - low) / mostIntervals) {
		ticks = append(ticks, math.Pow(10, power))
	}
	return func(value float64) float64 { return from + (to-from)*(math.Log10(value)-low)/(high-low) }, ticks
}
