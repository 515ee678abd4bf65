package historypage

import (
	"cmp"
	"fmt"
	"maps"
	"math"
	"slices"
	"strings"

	"github.com/boardmill/boardmill/bench/internal/results"
	"github.com/boardmill/boardmill/bench/internal/stats"
	"github.com/boardmill/boardmill/internal/human"
	"github.com/boardmill/boardmill/internal/page"
)

// A series is one unit of one benchmark over the commits of one machine.
type series struct {
	seriesKey
	bare     string // the name without a GOMAXPROCS suffix that all benchmarks share
	hasProcs bool   // they share none, so bare may have one
	prefix   string // the package, where there are several
	id       string
	primary  bool // its benchmark's time, or whatever it reports in place of that
	points   []point
	shifts   []shift
	// recent, if not nil, is a large change at the newest commits, which is too young to be a shift.
	recent *shift
}

type point struct {
	*commit
	low, median, high float64 // quartiles
	samples           []float64
}

type shift struct {
	stats.Shift
	series      *series
	from, first *commit // the last commit at the old level, and the first at the new
}

// pageRisk is the chance that a machine's section names a shift in mere noise.
const pageRisk = 0.1

// recentFactor is how many times the threshold a change must be to be flagged before it has lasted.
const recentFactor = 2

// analyse returns the machine's series over a timeline, in name order.
func (m *machine) analyse(timeline []*commit, threshold float64) []*series {
	keys := slices.SortedFunc(maps.Keys(m.samples), func(a, b seriesKey) int {
		return cmp.Or(
			cmp.Compare(a.pkg, b.pkg),
			cmp.Compare(padNumbers(a.name), padNumbers(b.name)),
			cmp.Compare(a.name, b.name),
			cmp.Compare(a.unit, b.unit),
		)
	})
	var all []*series
	packages := map[string]bool{}
	suffixes := map[string]bool{}
	drawn := map[benchmarkKey]bool{}
	for _, key := range keys {
		s := &series{seriesKey: key}
		for _, at := range timeline {
			if samples := m.samples[key][at]; samples != nil {
				low, high := stats.Quantile(samples, 0.25), stats.Quantile(samples, 0.75)
				s.points = append(s.points, point{at, low, stats.Median(samples), high, samples})
			}
		}
		timed := m.samples[seriesKey{key.benchmarkKey, results.Time}] != nil
		if len(s.points) == 0 || (timed && key.unit == "MB/s") { // a rate only mirrors the time
			continue
		}
		s.primary = key.unit == results.Time || (!timed && !drawn[key.benchmarkKey])
		_, suffix := results.CutProcs(key.name)
		packages[key.pkg] = true
		suffixes[suffix] = true
		drawn[key.benchmarkKey] = true
		all = append(all, s)
	}
	newest := 0
	for _, at := range timeline {
		if !at.dirty {
			newest = at.position
		}
	}
	for _, s := range all {
		s.bare, s.hasProcs = s.name, len(suffixes) > 1
		if !s.hasProcs {
			s.bare, _ = results.CutProcs(s.name)
		}
		if len(packages) > 1 {
			s.prefix = s.pkg + " "
		}
		s.findShifts(threshold, pageRisk/float64(len(drawn)), newest)
	}
	return all
}

// padNumbers makes size=8 sort before size=16.
func padNumbers(name string) string {
	var padded strings.Builder
	for name != "" {
		rest := strings.TrimLeft(name, "0123456789")
		if digits := name[:len(name)-len(rest)]; digits != "" {
			fmt.Fprintf(&padded, "%020s", digits)
		} else {
			padded.WriteByte(name[0])
			rest = name[1:]
		}
		name = rest
	}
	return padded.String()
}

// findShifts leaves out runs with uncommitted changes, since a shift in those belongs to no commit.
// newest is the position of the last commit without any.
func (s *series) findShifts(threshold, risk float64, newest int) {
	clean := slices.DeleteFunc(slices.Clone(s.points), func(p point) bool { return p.dirty })
	medians := make([]float64, len(clean))
	for i, p := range clean {
		medians[i] = p.median
	}
	for _, found := range stats.Shifts(medians, threshold, risk) {
		s.shifts = append(s.shifts, shift{found, s, clean[found.At-1].commit, clean[found.At].commit})
	}
	if found, ok := stats.RecentShift(medians, recentFactor*threshold); ok && clean[len(clean)-1].position >= newest {
		s.recent = &shift{found, s, clean[found.At-1].commit, clean[found.At].commit}
	}
}

func (s *series) title() string {
	if s.unit == results.Time {
		return s.prefix + results.Short(s.bare)
	}
	return s.prefix + results.Short(s.bare) + ", " + s.unit
}

func (s *series) latest() point { return s.points[len(s.points)-1] }

func (s *series) format(value float64) string {
	const shortenFrom = 1e6 // longer numbers would not fit beside the axis
	switch {
	case s.unit == results.Time:
		return human.Nanoseconds(value)
	case math.Abs(value) >= shortenFrom:
		return human.SI(value)
	case value == math.Trunc(value):
		return human.Fixed(value, 0)
	}
	return human.Digits(value)
}

func (s *series) card() page.Card {
	card := page.Card{ID: s.id, Title: s.title(), Aside: page.Text(s.format(s.latest().median))}
	if len(s.points) == 1 {
		card.Body = page.Note("Measured only at " + s.latest().label() + ".")
		return card
	}
	trend := page.Trend{Description: s.title() + " over commits", Format: s.format}
	for _, p := range s.points {
		trend.Points = append(trend.Points, page.Point{
			Label: p.label() + " · " + p.date(), Value: p.median, Low: p.low, High: p.high, Aside: p.dirty,
			Tip: fmt.Sprintf("%s · %s\n%s (%s to %s), %s", p.label(), p.date(),
				s.format(p.median), s.format(p.low), s.format(p.high), human.Count(len(p.samples), "sample")),
		})
	}
	for _, found := range s.shifts {
		at := slices.IndexFunc(s.points, func(p point) bool { return p.commit == found.first })
		label := found.first.label() + " " + found.change()
		trend.Steps = append(trend.Steps, page.Step{At: at, Label: label, Tone: found.tone()})
	}
	card.Body = trend.HTML()
	return card
}

func (s shift) change() string {
	if s.Before == 0 {
		return "from 0"
	}
	return human.Change(100 * (s.After/s.Before - 1))
}

// tone knows that a cost per operation should fall and a rate should rise. Other units get no colour.
func (s shift) tone() page.Tone {
	cost, rate := strings.HasSuffix(s.series.unit, "/op"), results.IsRate(s.series.unit)
	switch {
	case !cost && !rate:
		return page.Muted
	case cost == (s.After > s.Before):
		return page.Bad
	}
	return page.Good
}
