// Package page builds self-contained HTML pages: a frame with light and dark styles, a few blocks,
// and charts as inline SVG. A page loads nothing from anywhere.
//
// Every string given to this package is text and is escaped. Only a value of type HTML is markup.
package page

import (
	"bufio"
	"crypto/sha256"
	_ "embed"
	"encoding/base64"
	"fmt"
	"io"

	"github.com/boardmill/boardmill/internal/version"
)

var (
	//go:embed style.css
	style string
	//go:embed filter.js
	filterScript string
)

// A Page is a whole document.
type Page struct {
	Title    string
	Lead     string // a sentence under the title
	Filter   string // if set, the prompt of a box that hides the cards and rows that do not match
	Sections []Section
}

// A Section has a heading, and a link at the top if the page has several.
type Section struct {
	Title string
	Body  HTML
}

// Write writes the document.
func (p Page) Write(w io.Writer) error {
	out := bufio.NewWriter(w)
	digest := sha256.Sum256([]byte(filterScript))
	fmt.Fprintf(out, `<!doctype html>
<html lang="en">
<head>
<meta charset="utf-8">
<meta name="viewport" content="width=device-width, initial-scale=1">
<meta http-equiv="Content-Security-Policy" content="default-src 'none'; style-src 'unsafe-inline'; script-src 'sha256-%s'">
<title>%s</title>
<style>%s</style>
</head>
<body>
<header><h1>%[2]s</h1>%[4]s`, base64.StdEncoding.EncodeToString(digest[:]), Text(p.Title), style, Note(p.Lead))
	if len(p.Sections) > 1 {
		fmt.Fprint(out, "<nav>")
		for i, section := range p.Sections {
			fmt.Fprint(out, Link(sectionID(i), section.Title))
		}
		fmt.Fprint(out, "</nav>")
	}
	if p.Filter != "" {
		fmt.Fprintf(out, `<input id="filter" type="search" placeholder="%s" aria-label="%[1]s" hidden>`, Text(p.Filter))
	}
	fmt.Fprint(out, "</header>\n<main>\n")
	for i, section := range p.Sections {
		fmt.Fprintf(out, "<section id=%q><h2>%s</h2>\n%s</section>\n", sectionID(i), Text(section.Title), section.Body)
	}
	fmt.Fprintf(out, "</main>\n<footer>Made by boardmill %s</footer>\n", Text(version.String()))
	if p.Filter != "" {
		fmt.Fprintf(out, "<script>%s</script>\n", filterScript)
	}
	fmt.Fprint(out, "</body>\n</html>\n")
	return out.Flush()
}

func sectionID(index int) string { return fmt.Sprintf("section-%d", index+1) }
