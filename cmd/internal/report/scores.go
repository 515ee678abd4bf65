package report

import (
	"cmp"
	"fmt"
	"slices"
	"strings"

	"github.com/boardmill/boardmill/cmd/internal/score"
	"github.com/boardmill/boardmill/internal/page"
)

func scoresHTML(s *score.Summary) page.HTML {
	body := page.Note("Accuracy by level, with 95% intervals. Unreadable replies count as wrong.") + page.Cards(accuracyCards(s.Scores))
	if len(s.Differences) > 0 {
		body += page.Heading("Differences") + page.Note("In percentage points, on the questions that both models answered.") +
			tableHTML(s.DifferenceTable())
	}
	return body + page.Heading("All scores") + tableHTML(s.ScoreTable())
}

// accuracyCards returns a chart for each puzzle, in which the models of one level stand together.
func accuracyCards(scores []score.Score) (cards []page.Card) {
	scores = slices.SortedStableFunc(slices.Values(scores), func(a, b score.Score) int {
		return cmp.Or(strings.Compare(a.Puzzle, b.Puzzle), cmp.Compare(a.Level, b.Level))
	})
	var bars []page.Bar
	for i, s := range scores {
		bar := page.Bar{
			Label: s.Model, Value: s.Accuracy, Low: s.Low, High: s.High,
			Figures: []string{score.Percent(s.Accuracy), score.Percent(s.Low) + " to " + score.Percent(s.High)},
		}
		if s.Level != 0 {
			bar.Label, bar.Tone = fmt.Sprintf("level %d: %s", s.Level, s.Model), page.Muted
		}
		bars = append(bars, bar)
		if i+1 == len(scores) || scores[i+1].Puzzle != s.Puzzle {
			cards, bars = append(cards, page.Card{Title: s.Puzzle, Body: page.Bars(bars)}), nil
		}
	}
	return cards
}

func tableHTML(t score.Table) page.HTML {
	columns := make([]page.Column, len(t.Titles))
	for i, title := range t.Titles {
		columns[i] = page.Column{Title: title, Numeric: i >= t.Words}
	}
	rows := make([][]page.HTML, len(t.Rows))
	for i, row := range t.Rows {
		for _, cell := range row {
			rows[i] = append(rows[i], page.Text(cell))
		}
	}
	return page.Table(columns, rows)
}
