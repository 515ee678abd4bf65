package engine

import (
	"bytes"
	"cmp"
	"errors"
	"io"
	"sync/atomic"

	"github.com/boardmill/boardmill/internal/lines"
	"github.com/boardmill/boardmill/pipeline/internal/detect"
	"github.com/boardmill/boardmill/pipeline/internal/input"
	"github.com/boardmill/boardmill/solver"
)

const (
	chunkSize = 1 << 20
	// A file of large boards is cut into chunks this many times as large, which spreads the cost
	// of a chunk's pages over more rows. With small boards the rows would outgrow the cache.
	wideChunks = 3
	largeBoard = 256 // bytes
	// guessReach is how far beyond its chunk a worker reads for a board that starts in it.
	guessReach = 9 << 20
)

// A text is a source that is read in chunks.
type text struct {
	name    string
	at      io.ReaderAt
	size    int64
	wide    bool
	spool   *spool // nil for a file that can be read anywhere
	reading *detect.Reading

	cursor    Cursor       // belongs to the step that runs in order
	confirmed atomic.Int64 // its offset, for the workers
	// rhythm is set if boards follow each other with nothing to tell where one starts.
	rhythm atomic.Pointer[rhythm]
}

func (t *text) begin(reading *detect.Reading, head []byte, from *Cursor) {
	if t.reading = reading; from != nil {
		t.cursor = *from
	}
	t.confirmed.Store(t.cursor.Offset)
	t.wide = t.spool == nil && hasLargeBoards(reading.NewReader(), head)
	byLines, byBytes := findRhythms(reading.NewReader(), head)
	t.rhythm.Store(cmp.Or(byBytes, byLines))
}

func hasLargeBoards(reader solver.Reader, head []byte) bool {
	const items = 16
	at := 0
	for range items {
		if at >= len(head) {
			break
		}
		item := reader.Next(head[at:], int64(at), false)
		if at += item.Size; item.Kind == solver.NeedMore {
			return true
		}
	}
	return at >= items*largeBoard
}

// A chunk is the items that start in one range of a text.
type chunk struct {
	result
	text     *text
	from, to int64
	exact    bool       // an item starts at from
	before   *lineCount // nil without a rhythm in lines
	after    *lineCount

	guess *stretch // nil if there was none
	rows  *Rows    // of the guess
}

func (p *planner) chunks(spans []Span, t *text) error {
	at, exact, size := t.cursor.Offset, true, p.config.ChunkSize
	if t.wide {
		size *= wideChunks
	}
	var counted *lineCount
	if beat := t.rhythm.Load(); beat != nil && !beat.inBytes {
		counted = newLineCount()
		counted.lines = t.cursor.Lines
		close(counted.ready)
	}
	for _, span := range spans {
		end := t.size
		if span.To != 0 && t.spool == nil {
			end = min(span.To, t.size)
		}
		for ; at < end && (t.spool == nil || t.spool.has(at)); exact = false {
			c := &chunk{result: result{run: p.run, ctx: p.ctx}, text: t, from: at, to: min(at+size, end), exact: exact, before: counted}
			if counted != nil {
				c.after = newLineCount()
			}
			if err := p.send(task{Work: c.work, Sequence: c.sequence, Encode: c.encode, Commit: c.commit}); err != nil {
				return err
			}
			at, counted = c.to, c.after
		}
		if err := p.endSpan(span, t, end == t.size); err != nil {
			return err
		}
	}
	return nil
}

func (p *planner) endSpan(span Span, t *text, last bool) error {
	out := &result{run: p.run, ctx: p.ctx}
	var end Cursor
	sequence := func(*worker) error {
		if last && !t.cursor.Ended {
			var err error
			if t.spool != nil {
				err = t.spool.failure()
			}
			if input.IsFatal(err) {
				return err
			}
			t.cursor.finish(t.name, out.rowsFor(t.reading.Puzzle), faultOf(err))
		}
		end = t.cursor
		return nil
	}
	commit := func() error {
		if err := out.commit(); err != nil || span.Done == nil {
			return err
		}
		return span.Done(end)
	}
	return p.send(task{Sequence: sequence, Encode: out.encode, Commit: commit})
}

// work solves the chunk from a guess at its first item.
func (c *chunk) work(w *worker) error {
	start := c.from
	if !c.exact {
		start-- // to see whether a line starts at from
	}
	err := w.window.open(c.text.at, start, c.to)
	line := c.countLines(&w.window, err)
	if err == nil && c.text.confirmed.Load() < c.to {
		c.rows = c.newRows(c.text.reading.Puzzle)
		p := c.newParser(w, &w.window, c.text.reading, c.rows)
		p.reach = c.to + guessReach
		if start = c.firstItem(p, line); start < c.to {
			var s stretch
			if s, err = p.parse(c.ctx, start, c.to); err == nil {
				c.guess = &s
			}
		}
	}
	if errors.Is(err, errPassed) || errors.Is(err, errTooFar) {
		return nil
	}
	return err
}

// firstItem guesses where the chunk's first item starts, given the number of lines before the chunk.
func (c *chunk) firstItem(p *parser, line int64) int64 {
	if c.exact {
		return c.from
	}
	text := p.window.buf
	at := bytes.IndexByte(text, '\n') + 1
	if at == 0 || at == len(text) {
		return c.to
	}
	if guess := p.reader.Guess(text[at:]); guess >= 0 {
		return p.window.start + int64(at+guess)
	}
	switch beat := c.text.rhythm.Load(); {
	case beat != nil && beat.inBytes:
		return c.from + beat.untilNext(c.from)
	case beat != nil && line >= 0:
		if at > 1 {
			line++
		}
		for range beat.untilNext(line) {
			_, next, _ := lines.Cut(text[at:])
			at += next
		}
		return p.window.start + int64(at)
	}
	return c.to
}

// sequence takes the guess if the text before it ends where it starts, and reads whatever else is left.
func (c *chunk) sequence(w *worker) error {
	cursor := &c.text.cursor
	if c.guess != nil {
		if err := c.readUpTo(w, c.guess.start); err != nil {
			return err
		}
	}
	if c.guess != nil && cursor.Offset == c.guess.start {
		c.accept(c.guess, c.rows)
	} else if c.rows != nil {
		c.recycle(c.rows)
	}
	return c.readUpTo(w, c.to)
}

func (c *chunk) readUpTo(w *worker, to int64) error {
	t := c.text
	from := t.cursor.Offset
	if from >= to {
		return nil
	}
	if err := w.window.open(t.at, from, to); err != nil {
		return err
	}
	rows := c.newRows(t.reading.Puzzle)
	p := c.newParser(w, &w.window, t.reading, rows)
	if t.spool != nil {
		p.passed = t.spool.release
	}
	s, err := p.parse(c.ctx, from, to)
	if err == nil {
		c.accept(&s, rows)
	}
	return err
}

func (c *chunk) accept(s *stretch, rows *Rows) {
	t := c.text
	if beat := t.rhythm.Load(); beat != nil {
		t.rhythm.Store(beat.after(s, t.cursor.Lines, rows.Batch.Lines))
	}
	t.cursor.advance(s, t.name, rows)
	t.confirmed.Store(s.end)
	if t.spool != nil {
		t.spool.release(min(s.end, c.to-1))
	}
	c.parts = append(c.parts, rows)
}
