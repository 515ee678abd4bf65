package draw

import (
	"fmt"
	"strings"

	"github.com/boardmill/boardmill/internal/page"
	"github.com/boardmill/boardmill/internal/terminal"
	"github.com/boardmill/boardmill/solver"
)

// AppendBoard appends a solved board under a title: its picture, or for a puzzle that has none its text and answer.
func (s Screen) AppendBoard(dst []byte, title string, p *solver.Puzzle, b solver.Board, rows *solver.Batch, row int) []byte {
	if p.Draw != nil {
		return s.AppendPicture(dst, title, p.Draw(b, rows, row))
	}
	dst = s.appendTitle(dst, title)
	text, caption := plain(p, b, rows, row)
	for line := range strings.SplitSeq(text+"\n"+caption, "\n") {
		dst = fmt.Appendln(dst, terminal.Printable(line))
	}
	return dst
}

// AppendPicture appends a picture under a title.
func (s Screen) AppendPicture(dst []byte, title string, p solver.Picture) []byte {
	return s.appendPicture(s.appendTitle(dst, title), p)
}

func (s Screen) appendTitle(dst []byte, title string) []byte {
	title = terminal.Printable(title)
	if s.Colour {
		title = "\x1b[1m" + title + "\x1b[0m"
	}
	return fmt.Appendln(dst, title)
}

// Figure returns a solved board for a page.
func Figure(p *solver.Puzzle, b solver.Board, rows *solver.Batch, row int) page.Figure {
	if p.Draw != nil {
		return SVG(p.Draw(b, rows, row))
	}
	text, caption := plain(p, b, rows, row)
	return page.Figure{Image: page.Preformatted(text), Caption: caption}
}

// plain returns the text and the answer of a board whose puzzle cannot draw it.
func plain(p *solver.Puzzle, b solver.Board, rows *solver.Batch, row int) (text, caption string) {
	const mostBytes = 10_000
	text = string(p.Format.Append(nil, b))
	if len(text) > mostBytes {
		text = strings.ToValidUTF8(text[:mostBytes], "") + "…"
	}
	return text, "answer: " + strings.Join(strings.Fields(string(p.Answer(nil, rows, row))), " ")
}
