package page

import (
	"fmt"
	"html"
	"strings"

	"github.com/boardmill/boardmill/internal/terminal"
)

// HTML is markup. Fragments are joined with +. Never convert a user's text to it: use Text.
type HTML string

// A Tone is a colour with a meaning.
type Tone string

// The tones. The zero Tone is Accent.
const (
	Accent Tone = ""
	Good   Tone = "good"
	Bad    Tone = "bad"
	Muted  Tone = "muted"
)

// Text escapes s.
func Text(s string) HTML { return HTML(html.EscapeString(terminal.Printable(s))) }

func markup[T HTML | float64 | int](format string, args ...T) HTML {
	values := make([]any, len(args))
	for i, arg := range args {
		values[i] = arg
	}
	return HTML(fmt.Sprintf(format, values...))
}

// Join is + for many fragments.
func Join(parts []HTML) HTML {
	var joined strings.Builder
	for _, part := range parts {
		joined.WriteString(string(part))
	}
	return HTML(joined.String())
}

// Heading is a heading within a section.
func Heading(text string) HTML { return "<h3>" + Text(text) + "</h3>\n" }

// Note is a paragraph of explanation, or nothing for no text.
func Note(text string) HTML {
	if text == "" {
		return ""
	}
	return `<p class="note">` + Text(text) + "</p>\n"
}

// Code is text in a fixed-width font.
func Code(text string) HTML { return "<code>" + Text(text) + "</code>" }

// Badge is a short coloured label.
func Badge(tone Tone, text string) HTML {
	return markup(`<span class="badge %s">%s</span>`, Text(string(tone)), Text(text))
}

// Link leads to the element of the page with that id.
func Link(id, text string) HTML { return markup(`<a href="#%s">%s</a>`, Text(id), breakable(text)) }

// breakable lets a long path wrap after its slashes.
func breakable(text string) HTML { return HTML(strings.ReplaceAll(string(Text(text)), "/", "/<wbr>")) }

// A Tile is a headline figure.
type Tile struct{ Value, Label string }

// Tiles is a row of headline figures.
func Tiles(tiles ...Tile) HTML {
	row := HTML(`<div class="tiles">`)
	for _, tile := range tiles {
		row += markup("<div><strong>%s</strong>%s</div>", Text(tile.Value), Text(tile.Label))
	}
	return row + "</div>\n"
}

// A Card is a titled box, usually around a chart.
type Card struct {
	ID    string // for Link; may be empty
	Title string
	Aside HTML // beside the title
	Body  HTML
}

// Cards is a grid of as many columns as fit.
func Cards(cards []Card) HTML {
	parts := make([]HTML, len(cards))
	for i, card := range cards {
		var id HTML
		if card.ID != "" {
			id = ` id="` + Text(card.ID) + `"`
		}
		parts[i] = markup("<article class=\"card\"%s><div class=\"top\"><h4>%s</h4><span>%s</span></div>%s</article>\n",
			id, breakable(card.Title), card.Aside, card.Body)
	}
	return `<div class="cards">` + Join(parts) + "</div>\n"
}

// A Column of a table.
type Column struct {
	Title   string
	Numeric bool // aligned to the right
}

// Table is a table whose rows each have a cell for every column.
func Table(columns []Column, rows [][]HTML) HTML {
	cell := func(tag HTML, column int, content HTML) HTML {
		if columns[column].Numeric {
			return markup(`<%s class="number">%s</%[1]s>`, tag, content)
		}
		return markup("<%s>%s</%[1]s>", tag, content)
	}
	parts := []HTML{`<div class="scroll"><table><thead><tr>`}
	for i, column := range columns {
		parts = append(parts, cell("th", i, Text(column.Title)))
	}
	parts = append(parts, "</tr></thead><tbody>\n")
	for _, row := range rows {
		parts = append(parts, "<tr>")
		for i, content := range row {
			parts = append(parts, cell("td", i, content))
		}
		parts = append(parts, "</tr>\n")
	}
	return Join(parts) + "</tbody></table></div>\n"
}
