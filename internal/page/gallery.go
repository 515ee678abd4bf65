package page

import "strings"

// Masonry is [Cards] for cards of unequal height: they fill one column after another.
func Masonry(cards []Card) HTML {
	return HTML(strings.Replace(string(Cards(cards)), `class="cards"`, `class="masonry"`, 1))
}

// A Figure is an image with words under it.
type Figure struct {
	Image           HTML
	Caption, Source string
}

// Gallery is a row of figures, which wraps.
func Gallery(figures []Figure) HTML {
	parts := make([]HTML, len(figures))
	for i, f := range figures {
		parts[i] = markup("<figure class=\"card\">%s<figcaption>%s<small>%s</small></figcaption></figure>\n", f.Image, Text(f.Caption), breakable(f.Source))
	}
	return `<div class="gallery">` + Join(parts) + "</div>\n"
}

// Preformatted is text that keeps its lines and blanks.
func Preformatted(text string) HTML {
	var lines []HTML
	for line := range strings.SplitSeq(text, "\n") {
		lines = append(lines, Text(line)+"\n")
	}
	return "<pre>" + Join(lines) + "</pre>"
}
