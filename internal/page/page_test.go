package page

import (
	"encoding/xml"
	"errors"
	"io"
	"math"
	"slices"
	"strconv"
	"strings"
	"testing"

	"pgregory.net/rapid"
)

func format(x float64) string { return strconv.FormatFloat(x, 'g', -1, 64) }

func TestTextStaysText(t *testing.T) {
	const text = `"'><img src=x>&%s`
	trend := Trend{
		Description: text, Format: func(float64) string { return text },
		Points: []Point{{Label: text, Tip: text + "\n" + text, Value: 1}, {Value: 2}},
		Steps:  []Step{{At: 1, Label: text, Tone: text}},
	}
	body := Heading(text) + Note(text) + Code(text) + Badge(text, text) + Link(text, text) + Tiles(Tile{text, text}) +
		Cards([]Card{{ID: text, Title: text, Body: trend.HTML()}}) +
		Table([]Column{{Title: text}}, [][]HTML{{Text(text)}}) +
		Bars([]Bar{{Label: text, Value: 1, Tone: text, Figures: []string{text}}})
	var out strings.Builder
	if err := (Page{Title: text, Lead: text, Filter: text, Sections: []Section{{text, body}, {text, ""}}}).Write(&out); err != nil {
		t.Fatal(err)
	}
	for _, leak := range []string{"<img", `"'>`, "%!"} {
		if strings.Contains(out.String(), leak) {
			t.Errorf("the page holds %q", leak)
		}
	}
	if !strings.Contains(out.String(), "<h1>&#34;&#39;&gt;&lt;img src=x&gt;&amp;%s</h1>") {
		t.Error("the title is missing")
	}
}

func TestTicks(t *testing.T) {
	if got, want := Ticks(93, 118), []float64{90, 100, 110, 120}; !slices.Equal(got, want) {
		t.Errorf("got %v, want %v", got, want)
	}
	rapid.Check(t, func(t *rapid.T) {
		low := float64(rapid.IntRange(-1e9, 1e9).Draw(t, "low")) / 1000
		high := low + float64(rapid.IntRange(0, 1e9).Draw(t, "width"))/1000
		ticks := Ticks(low, high)
		if !slices.IsSorted(ticks) || ticks[0] > low+math.Abs(low)*1e-12 || ticks[len(ticks)-1] < high {
			t.Fatalf("%v do not enclose %v and %v", ticks, low, high)
		}
	})
}

func TestChartsOfFlatDataAreWellFormed(t *testing.T) {
	for _, chart := range []HTML{
		Trend{Points: []Point{{}}, Format: format}.HTML(),
		Trend{Points: []Point{{Value: 3, Low: 3, High: 3, Aside: true}, {Value: 3, Low: 3, High: 3}}, Format: format}.HTML(),
		Bars([]Bar{{}, {}}),
	} {
		if strings.Contains(string(chart), "NaN") || strings.Contains(string(chart), "Inf") {
			t.Errorf("not a number in %s", chart)
		}
		var err error
		for decoder := xml.NewDecoder(strings.NewReader(string(chart))); err == nil; {
			_, err = decoder.Token()
		}
		if !errors.Is(err, io.EOF) {
			t.Errorf("%v in %s", err, chart)
		}
	}
}
