package page

// A Bar is one row of a bar chart.
type Bar struct {
	Label     string
	Value     float64 // 0 or more
	Low, High float64 // a whisker, if High is above Low
	Tone      Tone
	Figures   []string // columns after the bar
}

// Bars is a chart of horizontal bars that start at zero. Labels are HTML, so that long ones wrap.
func Bars(bars []Bar) HTML {
	const width, height = 100, 14
	var longest float64
	for _, bar := range bars {
		longest = max(longest, bar.Value, bar.High)
	}
	scale := 0.0
	if longest > 0 {
		scale = width / longest
	}
	rows := make([]HTML, len(bars))
	for i, bar := range bars {
		c := &Canvas{shapes: []HTML{markup(`<svg aria-hidden="true" preserveAspectRatio="none" viewBox="0 0 %d %d">`, width, height)}}
		c.Rect("bar "+string(bar.Tone), XY{0, 0}, bar.Value*scale, height, "")
		if bar.High > bar.Low {
			c.Line("whisker", XY{bar.Low * scale, height / 2}, XY{bar.High * scale, height / 2})
		}
		rows[i] = markup(`<tr><th scope="row">%s</th><td class="track">%s</td>`, breakable(bar.Label), c.HTML())
		for _, figure := range bar.Figures {
			rows[i] += `<td class="number">` + Text(figure) + "</td>"
		}
		rows[i] += "</tr>"
	}
	return `<table class="bars">` + Join(rows) + "</table>"
}
