// Package table prints rows of text for a terminal or as Markdown.
package table

import (
	"fmt"
	"io"
	"strings"
	"unicode/utf8"

	"github.com/boardmill/boardmill/internal/terminal"
)

// A Table is a heading and rows of at most as many cells.
type Table struct {
	Rows    [][]string
	heading []string
	right   []bool
}

// New starts a table. A heading that starts with ">" aligns its column to the right.
func New(headings ...string) *Table {
	t := &Table{}
	for _, heading := range headings {
		heading, right := strings.CutPrefix(heading, ">")
		t.heading, t.right = append(t.heading, heading), append(t.right, right)
	}
	return t
}

// Add appends a row.
func (t *Table) Add(cells ...string) { t.Rows = append(t.Rows, cells) }

// WriteText writes aligned columns.
func (t *Table) WriteText(w io.Writer) {
	rows := append([][]string{t.heading}, t.Rows...)
	widths := make([]int, len(t.heading))
	for _, row := range rows {
		for i, cell := range row {
			widths[i] = max(widths[i], utf8.RuneCountInString(cell))
		}
	}
	for _, row := range rows {
		var line strings.Builder
		for i, cell := range row {
			width := widths[i]
			if !t.right[i] {
				width = -width
			}
			fmt.Fprintf(&line, "  %*s", width, terminal.Printable(cell))
		}
		fmt.Fprintln(w, strings.TrimRight(line.String(), " "))
	}
}

// WriteMarkdown writes a table for GitHub. Cells are Markdown: pass users' text through Code.
func (t *Table) WriteMarkdown(w io.Writer) {
	rule := make([]string, len(t.heading))
	for i, right := range t.right {
		if rule[i] = "---"; right {
			rule[i] = "---:"
		}
	}
	for _, row := range append([][]string{t.heading, rule}, t.Rows...) {
		for _, cell := range row {
			fmt.Fprintf(w, "| %s ", strings.ReplaceAll(cell, "|", `\|`))
		}
		fmt.Fprintln(w, "|")
	}
}

// Code makes text a Markdown code span, in which nothing has a meaning.
func Code(text string) string {
	text = terminal.Printable(text)
	fence := "`"
	for strings.Contains(text, fence) {
		fence += "`"
	}
	if len(fence) > 1 {
		text = " " + text + " "
	}
	return fence + text + fence
}
