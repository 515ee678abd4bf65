package page

import (
	"math"
	"slices"
)

// A Trend is a chart of values in sequence, each with its spread.
type Trend struct {
	Description string
	Points      []Point // at least one
	Steps       []Step
	Format      func(float64) string // of the values on the axis
}

// A Point of a trend.
type Point struct {
	Label            string // on the axis, for the first and the last point
	Tip              string
	Value, Low, High float64
	Aside            bool // drawn hollow and off the line
}

// A Step marks a point at which the trend changed.
type Step struct {
	At    int
	Label string
	Tone  Tone
}

// The plot's place on its canvas.
const (
	trendWidth, trendHeight = 420.0, 170.0
	plotLeft, plotRight     = 58.0, trendWidth - 4
	plotTop, plotBottom     = 20.0, trendHeight - 22
)

// HTML draws the trend.
func (t Trend) HTML() HTML {
	c := NewCanvas(trendWidth, trendHeight, t.Description)
	ticks := Ticks(t.extent())
	slot := (plotRight - plotLeft) / float64(len(t.Points))
	x := func(i int) float64 { return plotLeft + slot*(float64(i)+0.5) }
	y := func(value float64) float64 {
		share := (value - ticks[0]) / (ticks[len(ticks)-1] - ticks[0])
		return plotBottom - min(max(share, 0), 1)*(plotBottom-plotTop)
	}
	for _, tick := range ticks {
		c.Line("grid", XY{plotLeft, y(tick)}, XY{plotRight, y(tick)})
		c.Label("end", XY{plotLeft - 6, y(tick) + 4}, t.Format(tick))
	}

	var line, lows, highs []XY
	for i, p := range t.Points {
		if !p.Aside {
			line, lows, highs = append(line, XY{x(i), y(p.Value)}), append(lows, XY{x(i), y(p.Low)}), append(highs, XY{x(i), y(p.High)})
		}
	}
	slices.Reverse(lows)
	c.Line("band", append(highs, lows...)...)
	t.drawSteps(c, slot)
	c.Line("line", line...)
	for i, p := range t.Points {
		at := XY{x(i), y(p.Value)}
		if p.Aside || len(line) == 1 {
			c.Line("whisker", XY{at.X, y(p.Low)}, XY{at.X, y(p.High)})
		}
		if p.Aside {
			c.Circle("dot hollow", at, 2.5, "")
		} else if slot >= 6 {
			c.Circle("dot", at, 2, "")
		}
		c.Rect("hover", XY{at.X - slot/2, plotTop}, slot, plotBottom-plotTop, p.Tip)
	}

	const axis = trendHeight - 5
	if last := len(t.Points) - 1; last == 0 {
		c.Label("middle", XY{x(0), axis}, t.Points[0].Label)
	} else {
		c.Label("", XY{plotLeft, axis}, t.Points[0].Label)
		c.Label("end", XY{plotRight, axis}, t.Points[last].Label)
	}
	return c.HTML()
}

// extent is at least a fifth of the values wide, so that a flat trend looks flat. A spread counts
// only near the values, so that one wild sample cannot flatten the rest.
func (t Trend) extent() (low, high float64) {
	least, most, lowest, highest := math.Inf(1), math.Inf(-1), math.Inf(1), math.Inf(-1)
	for _, p := range t.Points {
		least, most = min(least, p.Value), max(most, p.Value)
		lowest, highest = min(lowest, p.Low), max(highest, p.High)
	}
	size := max(math.Abs(least), math.Abs(most))
	low, high = max(lowest, least-size/4), min(highest, most+size/4)
	if lacking := size/5 - (high - low); lacking > 0 {
		low, high = low-lacking/2, high+lacking/2
	}
	return low, high
}

// drawSteps labels the steps from the right, where the latest is, while labels have room.
func (t Trend) drawSteps(c *Canvas, slot float64) {
	const characterWidth = 6.5
	free := trendWidth
	for _, step := range slices.Backward(t.Steps) {
		x, width := plotLeft+slot*float64(step.At), characterWidth*float64(len(step.Label))
		c.Line("step "+string(step.Tone), XY{x, plotTop - 4}, XY{x, plotBottom})
		if end := min(x+width/2, trendWidth); end <= free {
			c.Label("middle "+string(step.Tone), XY{end - width/2, plotTop - 8}, step.Label)
			free = end - width
		}
	}
}
