package engine

import (
	"bytes"

	"github.com/boardmill/boardmill/pipeline/internal/detect"
)

// largeBoard is the mean size in bytes from which a chunk of the usual size has too few rows for good pages.
const largeBoard = 256

// A layout is all that the engine needs to know of a text to cut it into chunks. It only affects speed.
type layout struct {
	largeBoards bool
	// The strides are nil if the reader can guess where a board starts, or if the boards have none.
	lineStride, byteStride *stride
}

// layoutOf takes the layout from the boards that detection found in a head.
func layoutOf(reading *detect.Reading, head []byte) layout {
	starts := reading.Starts
	if len(starts) < 2 {
		return layout{largeBoards: true}
	}
	first, last := starts[0], starts[len(starts)-1]
	hasLongLines := len(head) >= largeBoard*bytes.Count(head, newline) // also in a board that the head cuts off
	l := layout{largeBoards: hasLongLines || last.Offset-first.Offset >= largeBoard*int64(len(starts)-1)}
	if reading.Guess(head[starts[1].Offset:]) >= 0 {
		return l
	}
	before := starts[len(starts)-2]
	if last.Line > before.Line {
		l.lineStride = &stride{start: last.Line, step: last.Line - before.Line}
	}
	step := last.Offset - before.Offset
	if len(starts) > 2 && last.Offset-first.Offset == step*int64(len(starts)-1) {
		l.byteStride = &stride{inBytes: true, start: last.Offset, step: step}
	}
	return l
}
