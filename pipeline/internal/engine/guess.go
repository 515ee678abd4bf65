package engine

import (
	"bytes"
	"sync"

	"github.com/boardmill/boardmill/internal/lines"
	"github.com/boardmill/boardmill/pipeline/internal/detect"
)

// unknownLines stands for a number of lines that was not counted.
const unknownLines = -1

var newline = []byte{'\n'}

// guessStart guesses where the first item starts in text, after its first line end. The text lies
// at offset in its source, after that many lines. A wrong guess costs time, and changes no row.
//
// The reader is asked first, unless the stride is sure, and then the stride, which may be nil.
// If neither can tell, ok is false and at is the start of the second line.
func guessStart(reading *detect.Reading, s *stride, text []byte, offset, linesBefore int64) (at int, ok bool) {
	at = bytes.IndexByte(text, '\n') + 1
	if at == 0 || at == len(text) {
		return len(text), false
	}
	if s == nil || !s.isSure {
		if guess := reading.Guess(text[at:]); guess >= 0 {
			return at + guess, true
		}
	}
	switch {
	case s != nil && s.inBytes:
		at += int(s.untilNext(offset + int64(at)))
	case s != nil && linesBefore != unknownLines:
		for range s.untilNext(linesBefore + 1) {
			_, next, _ := lines.Cut(text[at:])
			at += next
		}
	default:
		return at, false
	}
	return min(at, len(text)), at < len(text)
}

// A stride says where boards start if they follow each other with nothing between them: at start,
// and at every multiple of step from there. It counts in bytes if all boards seem to have the same
// size, and otherwise in lines, which costs a pass over each chunk.
type stride struct {
	inBytes     bool
	isSure      bool // all boards of the last chunk had that size
	start, step int64
}

// untilNext returns how far the next board is from a position.
func (s *stride) untilNext(position int64) int64 {
	return ((s.start-position)%s.step + s.step) % s.step
}

// after returns the stride at the end of parsed text that starts after that many lines.
// So the guesses recover from a stray line, and follow a change in the size of the boards.
func (s *stride) after(p *parsed, linesBefore int64) *stride {
	boards := p.rows.Batch.Lines
	n := int64(len(boards))
	if n < 2 || boards[n-1] == boards[n-2] {
		return &stride{inBytes: s.inBytes, start: s.start, step: s.step}
	}
	boardLines := boards[n-1] - boards[n-2]
	if !s.inBytes {
		return &stride{start: linesBefore + boards[n-1], step: boardLines}
	}
	next := &stride{inBytes: true, start: p.end, step: s.step}
	size := p.end - p.start
	if p.lines == n*boardLines && size%n == 0 {
		next.step, next.isSure = size/n, size/n == s.step
	}
	return next
}

// A lineCount is the number of lines before a chunk. The worker of the chunk before sets it.
type lineCount struct {
	once  sync.Once
	ready chan struct{}
	lines int64
}

func newLineCount() *lineCount { return &lineCount{ready: make(chan struct{})} }

// set sets the count, unless it is set already.
func (c *lineCount) set(lines int64) {
	c.once.Do(func() {
		c.lines = lines
		close(c.ready)
	})
}

// wait returns the count. The task that sets it has started, and waits only for earlier ones.
func (c *lineCount) wait() int64 {
	<-c.ready
	return c.lines
}
