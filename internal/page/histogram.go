package page

// A Histogram is a chart of counts in adjacent bins.
type Histogram struct {
	Description string
	Bins        []Bin                // at least one
	FirstBin    int64                // its number, counted from the bin that starts at 0, so that round values get the labels
	Format      func(float64) string // of the counts on the axis
}

// A Bin of a histogram.
type Bin struct {
	Label string // on the axis, where there is room
	Tip   string
	Count float64
}

// HTML draws the histogram.
func (h Histogram) HTML() HTML {
	const characterWidth, leastTop = 7.0, 4 // an axis up to 4 has whole ticks
	c := NewCanvas(trendWidth, trendHeight, h.Description)
	most, longest := float64(leastTop), 0
	for _, bin := range h.Bins {
		most, longest = max(most, bin.Count), max(longest, len(bin.Label))
	}
	ticks := Ticks(0, most)
	y := func(count float64) float64 { return plotBottom - count/ticks[len(ticks)-1]*(plotBottom-plotTop/2) }
	for _, tick := range ticks {
		c.Line("grid", XY{plotLeft, y(tick)}, XY{plotRight, y(tick)})
		c.Label("end", XY{plotLeft - 6, y(tick) + 4}, h.Format(tick))
	}
	slot := (plotRight - plotLeft) / float64(len(h.Bins))
	labelEvery := 1
	for _, round := range []int{2, 5, 10, 20, 50} {
		if slot*float64(labelEvery) < characterWidth*float64(longest+1) {
			labelEvery = round
		}
	}
	for i, bin := range h.Bins {
		left := plotLeft + slot*float64(i)
		if bin.Count > 0 {
			height := max(plotBottom-y(bin.Count), 1) // so that a rare value shows
			c.Rect("bar", XY{left + slot*0.08, plotBottom - height}, slot*0.84, height, "")
		}
		c.Rect("hover", XY{left, plotTop / 2}, slot, plotBottom-plotTop/2, bin.Tip)
		if (h.FirstBin+int64(i))%int64(labelEvery) == 0 && left+slot/2+characterWidth*float64(len(bin.Label))/2 < trendWidth+characterWidth {
			c.Label("middle", XY{left + slot/2, trendHeight - 5}, bin.Label)
		}
	}
	return c.HTML()
}
