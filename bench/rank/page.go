package rank

import (
	"io"

	"github.com/boardmill/boardmill/internal/draw"
	"github.com/boardmill/boardmill/internal/human"
	"github.com/boardmill/boardmill/internal/page"
)

// WritePage writes the result as one page of HTML, which loads nothing.
func (r *Result) WritePage(w io.Writer) error {
	p := page.Page{
		Title: "Which solver is fastest?",
		Lead:  "Times are CPU time for a board, with 99% intervals. Solvers that cannot be told apart share a rank.",
	}
	for _, ranking := range r.Rankings {
		p.Sections = append(p.Sections, page.Section{Title: ranking.Puzzle.Name, Body: ranking.html()})
	}
	return p.Write(w)
}

func (r *Ranking) html() page.HTML {
	asIs := func(text string) string { return text } // package page escapes it
	var bars []page.Bar
	var curves []page.Curve
	var failing, slowest []page.Figure
	for i, s := range r.Standings {
		if s.Failure != nil {
			failing = append(failing, r.figure(s.Failure.board, s.Solver+": "+s.Failure.What))
		}
		if s.Rank == 0 {
			continue
		}
		bars = append(bars, page.Bar{
			Label: s.Solver, Value: s.Ratio.Value, Low: s.Ratio.Low, High: s.Ratio.High, Tone: page.Series(i),
			Figures: []string{human.Digits(s.Ratio.Value) + "×"},
		})
		curve := page.Curve{Label: s.Solver, Tone: page.Series(i)}
		for _, c := range s.classes() {
			curve.X, curve.Y = append(curve.X, c.cells), append(curve.Y, c.time)
		}
		curves = append(curves, curve)
		for _, b := range s.slowest() {
			slowest = append(slowest, r.figure(b, s.Solver+": "+human.Nanoseconds(s.timeOn(b))))
		}
	}

	body, bySize := page.Note(r.lead()), r.bySize(asIs)
	if len(bars) > 0 {
		cards := []page.Card{{Title: "Time against the fastest", Body: page.Bars(bars)}}
		if len(bySize.rows) > 0 {
			const title = "Time by a board's cells"
			chart := page.LogChart{Description: title, Curves: curves, FormatX: human.SI, FormatY: human.Nanoseconds}
			cards = append(cards, page.Card{Title: title, Body: chart.HTML()})
		}
		body += page.Cards(cards) + page.Heading("Ranks") + r.standings(asIs).html()
	}
	for _, note := range r.notes(asIs) {
		body += page.Note(note)
	}
	if len(failing) > 0 {
		body += page.Heading("First failing boards") + page.Gallery(failing)
	}
	if len(bySize.rows) > 0 {
		body += page.Heading("By size") + bySize.html()
	}
	if len(slowest) > 0 {
		body += page.Heading("Slowest boards") + page.Gallery(slowest)
	}
	return body
}

func (r *Ranking) figure(b *board, caption string) page.Figure {
	figure := draw.Figure(r.Puzzle, b.Board, b.want, 0)
	figure.Caption, figure.Source = caption, b.place()+": "+figure.Caption
	return figure
}

func (g sheet) html() page.HTML {
	var columns []page.Column
	for i, title := range g.rows[0] {
		columns = append(columns, page.Column{Title: title, Numeric: i >= g.words})
	}
	rows := make([][]page.HTML, len(g.rows)-1)
	for i := range rows {
		for _, cell := range g.rows[i+1] {
			rows[i] = append(rows[i], page.Text(cell))
		}
	}
	return page.Table(columns, rows)
}
