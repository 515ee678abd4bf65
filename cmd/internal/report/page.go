package report

import (
	"cmp"
	"fmt"
	"io"
	"maps"
	"math"
	"slices"

	"github.com/boardmill/boardmill/internal/human"
	"github.com/boardmill/boardmill/internal/page"
	"github.com/boardmill/boardmill/solver"
)

// Write writes the page.
func (r *Report) Write(w io.Writer) error {
	p := page.Page{
		Title: "Report on " + r.shown(r.path),
		Lead:  r.Contents() + ".",
	}
	if r.unfinished {
		p.Lead += " The run is not complete: these are the parts that it has written so far."
	}
	if n := len(r.skipped); n > 0 {
		p.Lead += fmt.Sprintf(" Left out: %s of something else, such as %s.", human.Count(n, "table"), r.skipped[0])
	}
	for _, s := range r.stats {
		p.Sections = append(p.Sections, page.Section{Title: s.puzzle.Name, Body: s.html()})
	}
	if len(r.scores.Scores) > 0 {
		p.Sections = append(p.Sections, page.Section{Title: "Scores", Body: scoresHTML(r.scores)})
	}
	if r.rejects.rows > 0 {
		p.Sections = append(p.Sections, page.Section{Title: "Rejects", Body: r.rejects.html()})
	}
	return p.Write(w)
}

func (s *puzzleStats) html() page.HTML {
	if s.rows == 0 {
		return page.Note("No boards.")
	}
	body := page.Note(s.puzzle.Summary) + page.Tiles(s.tiles()...)
	if s.games != nil {
		body += s.games.html()
	}
	return body + s.examplesHTML() +
		page.Heading("Distributions") + page.Masonry(slices.Concat(s.placeCards(), s.columnCards()))
}

func (s *puzzleStats) examplesHTML() page.HTML {
	if len(s.examples) == 0 {
		return page.Heading("Examples") +
			page.Note("The table holds no boards, and they were not found again: their sources have moved or changed, "+
				"or were read with options that the table does not record. Solve with --with-board to see some here.")
	}
	return page.Heading("Examples") + page.Gallery(s.examples)
}

// columnCards returns histograms and then bar charts, with the outcome first among its kind.
// It leaves out the columns that a heat map shows.
func (s *puzzleStats) columnCards() []page.Card {
	const mostSplits = 8
	outcome := s.puzzle.OutcomeColumn()
	order := []int{outcome}
	for i, column := range s.puzzle.Columns {
		if i != outcome && (s.puzzle.Places == nil || !slices.Contains(s.puzzle.Places.Columns, column.Name)) {
			order = append(order, i)
		}
	}
	var histograms, barCharts []page.Card
	for _, i := range order {
		column := s.puzzle.Columns[i]
		counts := &s.columns[i]
		switch numbers := &counts.numbers; {
		case column.Type == solver.String, counts.codes[solver.NullCode] == s.rows: // nothing to chart
		case column.Type == solver.Bool || column.Type == solver.Enum:
			barCharts = append(barCharts, page.Card{Title: column.Name, Body: bars(counts.shares(column), s.rows)})
		case numbers.count > 0 && numbers.low < numbers.high:
			histograms = append(histograms, histogram(column.Name, numbers, s.rows))
		}
	}
	if len(s.splits.counts) > 0 {
		barCharts = append(barCharts, page.Card{Title: splitColumn.Name, Body: bars(s.splits.top(mostSplits), s.rows)})
	}
	return append(histograms, barCharts...)
}

// tiles holds the counts, the largest classes, and the columns that have one value, which need no chart.
func (s *puzzleStats) tiles() []page.Tile {
	const mostClasses = 4
	tiles := []page.Tile{{Value: human.Number(s.rows), Label: "boards"}}
	if n := len(s.sources.counts); s.sources.rest > 0 {
		tiles = append(tiles, page.Tile{Value: "over " + human.Number(n), Label: "sources"})
	} else if n > 1 {
		tiles = append(tiles, page.Tile{Value: human.Number(n), Label: "sources"})
	}
	at := s.puzzle.OutcomeColumn()
	outcome := s.puzzle.Columns[at]
	classes := s.columns[at].shares(outcome)
	slices.SortStableFunc(classes, func(a, b share) int { return cmp.Compare(b.count, a.count) })
	for _, class := range classes[:min(len(classes), mostClasses)] {
		if class.count > 0 {
			tiles = append(tiles, page.Tile{Value: human.Share(class.count, s.rows), Label: outcome.Name + ": " + class.label})
		}
	}
	for i, column := range s.puzzle.Columns {
		if numbers := &s.columns[i].numbers; numbers.count > 0 && numbers.low == numbers.high {
			tiles = append(tiles, page.Tile{Value: human.Number(numbers.low), Label: column.Name})
		} else if i == at && numbers.count > 0 {
			tiles = append(tiles, page.Tile{Value: numbers.mean(), Label: column.Name + " on average"})
		}
	}
	return tiles
}

// shares returns the counts of a Bool or an Enum, and nothing for another column.
func (c *columnStats) shares(column solver.Column) (shares []share) {
	labels := column.Values
	if column.Type == solver.Bool {
		labels = []string{"false", "true"}
	}
	for code, label := range labels {
		shares = append(shares, share{label, c.codes[code]})
	}
	if nulls := c.codes[solver.NullCode]; nulls > 0 {
		shares = append(shares, share{nullLabel, nulls})
	}
	return shares
}

const nullLabel = "(null)"

func bars(shares []share, total int64) page.HTML {
	rows := make([]page.Bar, len(shares))
	for i, s := range shares {
		figures := []string{human.Number(s.count), human.Share(s.count, total)}
		rows[i] = page.Bar{Label: s.label, Value: float64(s.count), Figures: figures}
		if s.label == nullLabel {
			rows[i].Tone = page.Muted
		}
	}
	return page.Bars(rows)
}

func (d *distribution) mean() string {
	const wholeFrom = 1000 // from here on a decimal adds nothing
	mean := d.sum / float64(d.count)
	if math.Abs(mean) >= wholeFrom {
		return human.Compact(int64(mean))
	}
	return human.Fixed(mean, 1)
}

func histogram(name string, numbers *distribution, rows int64) page.Card {
	const mostBins = 50
	chart := page.Histogram{Description: "How many boards have each " + name, Format: human.SI}
	for i, b := range numbers.bins(mostBins) {
		if i == 0 {
			chart.FirstBin = b.first / (b.last - b.first + 1)
		}
		values := human.Number(b.first)
		if b.last > b.first {
			values += " to " + human.Number(b.last)
		}
		chart.Bins = append(chart.Bins, page.Bin{
			Label: human.SI(float64(b.first)), Count: float64(b.count),
			Tip: fmt.Sprintf("%s %s\n%s (%s)", name, values, human.Count(b.count, "board"), human.Share(b.count, rows)),
		})
	}
	body := chart.HTML()
	if nulls := rows - numbers.count; nulls > 0 {
		body += page.Note(fmt.Sprintf("Null for %s (%s).", human.Count(nulls, "board"), human.Share(nulls, rows)))
	}
	return page.Card{
		Title: name, Body: body,
		Aside: page.Text(fmt.Sprintf("%s to %s, mean %s",
			human.Compact(numbers.low), human.Compact(numbers.high), numbers.mean())),
	}
}

// placeCards returns heat maps for the sizes of board that have the most results.
func (s *puzzleStats) placeCards() (cards []page.Card) {
	const mostMaps = 2
	weight := func(side int) (sum int64) {
		for _, count := range s.places[side] {
			sum += count
		}
		return sum
	}
	sides := slices.Sorted(maps.Keys(s.places))
	slices.SortStableFunc(sides, func(a, b int) int { return cmp.Compare(weight(b), weight(a)) })
	for _, side := range sides[:min(len(sides), mostMaps)] {
		counts := s.places[side]
		chart := page.Heatmap{Description: s.puzzle.Places.Title, Side: side, Tip: func(row, col int) string {
			return fmt.Sprintf("row %d, column %d\n%s", row+1, col+1, human.Count(counts[row*side+col], "board"))
		}}
		for _, count := range counts {
			chart.Values = append(chart.Values, float64(count))
		}
		cards = append(cards, page.Card{
			Title: s.puzzle.Places.Title, Aside: page.Text(fmt.Sprintf("%d×%[1]d", side)),
			Body: chart.HTML() + page.Note("The strongest colour is "+human.Count(slices.Max(counts), "board")+"."),
		})
	}
	return cards
}
