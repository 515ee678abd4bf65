package historypage

import (
	"cmp"
	"fmt"
	"maps"
	"math"
	"slices"

	"github.com/boardmill/boardmill/bench/internal/results"
	"github.com/boardmill/boardmill/bench/internal/stats"
	"github.com/boardmill/boardmill/internal/human"
	"github.com/boardmill/boardmill/internal/page"
)

// Options shape a page.
type Options struct {
	Threshold  float64 // the least shift worth naming, in percent
	Last       int     // commits shown for each machine
	VariantKey string
}

// A Shift is a change of level, in words.
type Shift struct {
	Machine, Benchmark    string
	Before, After, Change string
	Commit, Subject       string // the first at the new level
	LastWithout           string
	IsRecent              bool // it is at the newest commits, and not yet confirmed
}

// Page draws the collection, and returns the shifts that it names. The machine with the most runs comes first.
func (c *Collection) Page(options Options) (p page.Page, shifts []Shift) {
	p = page.Page{
		Title: "Benchmark history", Filter: "Filter benchmarks",
		Lead: fmt.Sprintf("%s on %s.", human.Count(len(c.runs), "run"), human.Count(len(c.machines), "machine")),
	}
	if len(c.machines) > 1 {
		p.Lead += " Times from different machines do not compare, so each has its own section."
	}
	machines := slices.SortedFunc(maps.Values(c.machines), func(a, b *machine) int {
		return cmp.Or(cmp.Compare(len(b.runs), len(a.runs)), cmp.Compare(a.name, b.name), cmp.Compare(a.cpu, b.cpu))
	})
	for i, m := range machines {
		section, found := m.section(i+1, m.timeline(options.Last, c.ancestry), options)
		p.Sections = append(p.Sections, section)
		for _, s := range found {
			shifts = append(shifts, Shift{
				Machine: section.Title, Benchmark: s.series.title(),
				Before: s.series.format(s.Before), After: s.series.format(s.After), Change: s.change(),
				Commit: s.first.label(), Subject: s.first.subject, LastWithout: s.from.label(), IsRecent: s.series.recent != nil && s == *s.series.recent,
			})
		}
	}
	return p, shifts
}

// section also returns the machine's shifts, the latest first.
func (m *machine) section(number int, timeline []*commit, options Options) (page.Section, []shift) {
	all := m.analyse(timeline, options.Threshold)
	var shifts, recent []shift
	var cards []page.Card
	benchmarks := 0
	for _, s := range all {
		if s.primary {
			benchmarks++
		}
		if s.recent != nil {
			recent = append(recent, *s.recent)
		}
		if s.primary || len(s.shifts) > 0 || s.recent != nil {
			s.id = fmt.Sprintf("chart-%d-%d", number, len(cards)+1)
			shifts = append(shifts, s.shifts...)
			cards = append(cards, s.card())
		}
	}
	slices.SortStableFunc(shifts, func(a, b shift) int { return b.first.position - a.first.position })
	latest := timeline[len(timeline)-1]
	commits := page.Tile{Value: human.Number(len(timeline)), Label: "commits since " + timeline[0].date()}
	if len(timeline) < len(m.commits) {
		commits.Label += ", of " + human.Number(len(m.commits))
	}
	title := m.name
	if m.cpu != "" {
		title += " · " + m.cpu
	}
	body := page.Tiles(
		page.Tile{Value: human.Number(benchmarks), Label: "benchmarks"}, commits,
		page.Tile{Value: human.Number(len(shifts)), Label: "lasting shifts"},
		page.Tile{Value: latest.label(), Label: "latest, " + latest.date() + ", " + latest.goVersion},
	) +
		recentShifts(recent, options.Threshold) +
		page.Heading("Lasting shifts") + lastingShifts(shifts, timeline, options.Threshold) +
		variantCards(all, options.VariantKey) +
		page.Heading("Over commits") +
		page.Note("The line is the median and the band holds the middle half of the samples. "+
			"A hollow point had uncommitted changes. Axes do not start at zero. "+
			"Units other than time are drawn where they shifted.") +
		page.Cards(cards)
	return page.Section{Title: title, Body: body}, append(recent, shifts...)
}

func recentShifts(shifts []shift, threshold float64) page.HTML {
	if len(shifts) == 0 {
		return ""
	}
	rule := fmt.Sprintf("These are %v%% or more beyond each of the commits before them, but have not yet lasted %d commits. "+
		"A busy machine looks the same.", recentFactor*threshold, stats.ShortestLevel)
	return page.Heading("Not yet confirmed") + page.Note(rule) + shiftTable(shifts)
}

func lastingShifts(shifts []shift, timeline []*commit, threshold float64) page.HTML {
	if len(timeline) < 2*stats.ShortestLevel {
		return page.Note(fmt.Sprintf("Finding shifts takes at least %d commits.", 2*stats.ShortestLevel))
	}
	rule := fmt.Sprintf("A shift is a step of %v%% or more that stands out from the noise and holds for at least %d commits.",
		threshold, stats.ShortestLevel)
	if len(shifts) == 0 {
		return page.Note("None found. " + rule)
	}
	return page.Note(rule) + shiftTable(shifts)
}

func shiftTable(shifts []shift) page.HTML {
	rows := make([][]page.HTML, len(shifts))
	for i, s := range shifts {
		where := page.Code(s.first.label())
		if s.first.subject != "" {
			where += " " + page.Text(s.first.subject)
		}
		if s.first.goVersion != s.from.goVersion {
			where += " " + page.Badge(page.Muted, s.from.goVersion+" → "+s.first.goVersion)
		}
		rows[i] = []page.HTML{
			page.Link(s.series.id, s.series.title()), page.Badge(s.tone(), s.change()),
			page.Text(s.series.format(s.Before)), page.Text(s.series.format(s.After)),
			where, page.Code(s.from.label()), page.Text(s.first.date()),
		}
	}
	return page.Table([]page.Column{
		{Title: "benchmark"}, {Title: "change", Numeric: true}, {Title: "before", Numeric: true}, {Title: "after", Numeric: true},
		{Title: "first seen at"}, {Title: "last without"}, {Title: "date", Numeric: true},
	}, rows)
}

func variantCards(all []*series, key string) page.HTML {
	var timed []*series
	var names []string
	for _, s := range all {
		if s.unit == results.Time {
			timed = append(timed, s)
			names = append(names, s.bare)
		}
	}
	var cards []page.Card
	for start, end := 0, 0; start < len(timed); start = end {
		for end < len(timed) && timed[end].pkg == timed[start].pkg {
			end++
		}
		for _, family := range results.Families(names[start:end], key, timed[start].hasProcs) {
			if card, ok := variantCard(family, timed[start:end]); ok {
				cards = append(cards, card)
			}
		}
	}
	if len(cards) == 0 {
		return ""
	}
	return page.Heading("Variants") +
		page.Note("Time per operation at the latest commit, and as a multiple of the fastest. "+
			"The whisker holds the middle half of the samples.") +
		page.Cards(cards)
}

// variantCard compares the members that the family's latest commit has.
func variantCard(family results.Family, timed []*series) (page.Card, bool) {
	var latest *commit
	for _, member := range family.Members {
		if at := timed[member].latest().commit; latest == nil || at.position > latest.position {
			latest = at
		}
	}
	var members []page.Bar
	var times [][]float64
	for i, member := range family.Members {
		if p := timed[member].latest(); p.commit == latest && p.median > 0 {
			members = append(members, page.Bar{Label: family.Variants[i], Low: p.low, High: p.high})
			times = append(times, p.samples)
		}
	}
	if len(members) < 2 {
		return page.Card{}, false
	}
	var bars []page.Bar
	for _, standing := range stats.Rank(times) {
		bar := members[standing.Variant]
		bar.Value = standing.Time
		bar.Figures = []string{human.Nanoseconds(standing.Time), human.Digits(math.Exp(standing.LogRatio.Centre)) + "×"}
		bars = append(bars, bar)
	}
	bars[0].Tone = page.Good
	title := timed[0].prefix + results.Short(family.Name)
	return page.Card{Title: title, Aside: page.Code(latest.label()), Body: page.Bars(bars)}, true
}
