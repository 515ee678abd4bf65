package engine

import (
	"bytes"

	"github.com/boardmill/boardmill/solver"
)

// A rhythm guesses where boards start if they follow each other with nothing between them:
// at some place, and then after every period. It counts in bytes if all lines seem to be
// equally long, and otherwise in lines, which costs a pass over each chunk.
type rhythm struct {
	inBytes       bool
	place, period int64
}

// findRhythms returns the rhythms that a head has: none if the reader can guess by itself.
func findRhythms(reader solver.Reader, head []byte) (byLines, byBytes *rhythm) {
	var inLines, inBytes rhythm
	boards, even := 0, true
	for at, line := 0, int64(0); at < len(head); {
		item := reader.Next(head[at:], int64(at), false)
		if item.Kind == solver.NeedMore || item.Continues {
			break
		}
		if item.Kind == solver.Whole {
			if boards++; boards == 2 && reader.Guess(head[at:]) >= 0 {
				return nil, nil
			}
			even = even && (boards <= 2 || int64(at)-inBytes.place == inBytes.period)
			inLines, inBytes = rhythm{false, line, line - inLines.place}, rhythm{true, int64(at), int64(at) - inBytes.place}
		}
		at, line = at+item.Size, line+int64(item.Lines)
	}
	if boards > 1 && inLines.period > 0 {
		byLines = &inLines
	}
	if boards > 2 && even {
		byBytes = &inBytes
	}
	return byLines, byBytes
}

// untilNext returns how far the next board is from a place.
func (r *rhythm) untilNext(place int64) int64 {
	return ((r.place-place)%r.period + r.period) % r.period
}

// after returns the rhythm at the end of a stretch that starts after so many lines and has boards at those.
func (r *rhythm) after(s *stretch, before int64, boards []int64) *rhythm {
	n := len(boards)
	if n < 2 || boards[n-1] == boards[n-2] {
		return r
	}
	period := boards[n-1] - boards[n-2]
	if !r.inBytes {
		return &rhythm{place: before + boards[n-1], period: period}
	}
	next := &rhythm{inBytes: true, place: s.end, period: r.period}
	if size := s.end - s.start; s.lines == int64(n)*period && size%int64(n) == 0 {
		next.period = size / int64(n)
	}
	return next
}

// A lineCount is the number of lines before a chunk. The worker of the chunk before sets it.
type lineCount struct {
	ready chan struct{}
	lines int64 // below 0 if it is not known
}

func newLineCount() *lineCount { return &lineCount{ready: make(chan struct{}), lines: -1} }

// countLines passes the count on to the next chunk, and returns the number of lines before this one, or -1.
func (c *chunk) countLines(win *window, readErr error) int64 {
	if c.before == nil {
		return -1
	}
	defer close(c.after.ready)
	own := win.from(c.from)
	count := bytes.Count(own[:min(int64(len(own)), c.to-c.from)], []byte{'\n'})
	<-c.before.ready // its task has started, and waits for nothing but earlier ones
	if c.before.lines >= 0 && readErr == nil {
		c.after.lines = c.before.lines + int64(count)
	}
	return c.before.lines
}
