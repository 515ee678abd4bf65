package grid

import (
	"bytes"

	"github.com/boardmill/boardmill/internal/lines"
	"github.com/boardmill/boardmill/solver"
)

// Resemblance helps to tell the puzzle of a text in which no board is whole. It says in percent
// how much a damaged board looks like this format's, by its symbols and its shape, and whether
// it has a size line and no more than a few wrong symbols.
func (f *Format) Resemblance(text []byte, fault *solver.Fault) (percent int, misspelt bool) {
	sized := (f.Shape == SizedSide || f.Shape == SizedBoth) && fault.Code != solver.BadSize
	if sized {
		_, next, _ := lines.Cut(text)
		text = text[next:]
	}
	r := f.NewReader(solver.Source{}).(*reader)
	_, symbols := r.likeliestSpelling(text)
	visible := 0
	for _, c := range text {
		if class := r.table[c].class; class != space && class != delimiter && c != '\r' && c != '\n' {
			visible++
		}
	}
	if visible == 0 {
		return 50, false
	}
	percent = int(100 * int64(symbols) / int64(visible))
	switch rows := 1 + lines.Count(bytes.TrimSpace(text)); {
	case fault.Code == solver.BadSize || fault.Code == solver.TooSmall:
		return percent / 2, false
	case sized:
		return percent + percent/8, fault.Code == solver.BadCell && visible-symbols <= 3 && rows > 1
	case f.Shape == Square:
		return percent * min(100, 200*min(rows, f.MaxSide)/max(visible/rows, 1)) / 100, false
	}
	return percent, false
}
