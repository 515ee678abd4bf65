package grid

import (
	"bytes"

	"github.com/boardmill/boardmill/internal/lines"
	"github.com/boardmill/boardmill/solver"
)

type reader struct {
	*Format
	head    []byte
	maxLine int
	// preamble is the bytes of head before the first row, or -1 until it is needed.
	preamble   int
	firstWidth int // of the first rows

	// These hold for one call.
	text    []byte
	offset  int64
	final   bool
	starved bool // the result is void: it needed text that is not here yet
	cells   []byte

	// These hold while an item Continues.
	inLongLine bool
	wreck      *wreck
}

func (r *reader) begin(text []byte, final bool) {
	r.text, r.final, r.starved, r.cells = text, final, false, r.cells[:0]
}

// Next implements [solver.Reader].
func (r *reader) Next(text []byte, offset int64, final bool) solver.Item {
	r.begin(text, final)
	r.offset = offset
	inLongLine, wreck := r.inLongLine, r.wreck
	item := r.item()
	if r.starved {
		r.inLongLine, r.wreck = inLongLine, wreck
		return solver.Item{}
	}
	item.Continues = r.inLongLine || r.wreck != nil
	return item
}

func (r *reader) item() solver.Item {
	if r.inLongLine {
		return upTo(solver.Filler, r.skipLongLine())
	}
	if r.wreck != nil {
		return upTo(solver.Filler, r.skipWreck(place{}, *r.wreck))
	}
	first := r.scan(place{}, true)
	switch {
	case first.long:
		fault := solver.Faultf(solver.TooLarge, "a line of more than %d bytes; expected at most %d cells", r.maxLine, r.MaxSide)
		return faulty(solver.Damaged, r.skipLongLine(), fault)
	case first.end:
		return solver.Item{}
	case r.isFiller(&first):
		return upTo(solver.Filler, first.next)
	}
	if end, ok := r.closing(&first); ok {
		return upTo(solver.Filler, end)
	}
	switch r.Shape {
	case Line:
		return r.lineItem(&first)
	case Square:
		return r.squareItem(&first)
	default:
		return r.sizedItem(&first)
	}
}

func upTo(kind solver.ItemKind, end place) solver.Item {
	return solver.Item{Kind: kind, Size: end.at, Lines: end.line}
}

func faulty(kind solver.ItemKind, end place, fault *solver.Fault) solver.Item {
	return solver.Item{Kind: kind, Size: end.at, Lines: end.line, Fault: fault}
}

func (r *reader) whole(end place, rows, cols int) solver.Item {
	return solver.Item{Kind: solver.Whole, Size: end.at, Lines: end.line, Board: solver.Board{Rows: rows, Cols: cols, Cells: r.cells}}
}

// countItem doubts a count line where people rarely write one.
func (r *reader) countItem(l *line, boards int64) solver.Item {
	return solver.Item{Kind: solver.Count, Size: l.next.at, Lines: l.next.line, Boards: boards, Doubtful: !r.Counted && r.Shape != Square}
}

// skipLongLine passes over as much of a line as is here.
func (r *reader) skipLongLine() place {
	length, next, whole := lines.Cut(r.text)
	if r.inLongLine = !whole && !r.final; r.inLongLine {
		r.starved = length == 0
		return place{at: length}
	}
	return place{next, min(next-length, 1)}
}

// closing tells where the closing word ends, if l is that word or has a joined file's first board after it.
func (r *reader) closing(l *line) (place, bool) {
	if r.Closing == "" || l.junk == 0 {
		return place{}, false
	}
	if bytes.EqualFold(r.trim(l.text), []byte(r.Closing)) {
		return l.next, true
	}
	joined := bytes.HasPrefix(l.text, []byte(r.Closing)) && l.width() == len(r.Closing)+r.MaxSide
	return place{l.start.at + len(r.Closing), l.start.line}, joined
}

// Guess implements [solver.Reader].
func (r *reader) Guess(text []byte) int {
	if r.Shape == Line && r.Fold == 0 {
		return 0
	}
	r.begin(text, false)
	first := r.significant(place{}, false)
	switch {
	case r.Shape == Line && first.width() != r.Fold:
		return 0
	case r.Shape == Line || r.Shape == Square:
		return r.guessSquare(first)
	default:
		return r.guessSized(first)
	}
}
