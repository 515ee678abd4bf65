package engine

import (
	"bytes"
	"errors"
	"io"
	"sync/atomic"

	"github.com/boardmill/boardmill/pipeline/internal/detect"
	"github.com/boardmill/boardmill/pipeline/internal/input"
	"github.com/boardmill/boardmill/solver"
)

// guessReach is how far beyond its chunk a worker reads for a board that starts in it.
// It bounds each worker's memory: a larger board is read in order, and so one at a time.
const guessReach = 9 << 20

// A text is the content of a source that holds boards.
type text struct {
	reading *detect.Reading
	size    int64 // math.MaxInt64 for a stream
	// Either all of the text is loaded, or it is read from at.
	loaded   []byte
	isCutOff bool // damage has ended the loaded text early
	at       io.ReaderAt
	stream   *streamBuffer // the same as at, if the text can only be read in order

	// cursor is how far the text is numbered. It belongs to the step that runs in order.
	cursor Cursor
	// exhausted says that the cursor is at the end of the text. It belongs to the same step.
	exhausted bool
	// confirmed is the cursor's offset, for the steps that run in parallel.
	confirmed atomic.Int64
	// stride is set if boards follow each other with nothing to tell where one starts.
	stride atomic.Pointer[stride]
}

func (t *text) isLoaded() bool { return t.at == nil }

// A textChunk is the items that start in one range of a text.
type textChunk struct {
	*source
	from, to     int64
	exact        bool // an item is known to start at from
	endsText     bool // no text follows
	closesSource bool // no chunk follows
	// linesBefore and linesAfter are nil unless the guess needs a line number.
	linesBefore, linesAfter *lineCount

	guess *parsed // the result of work, or nil if it has none
}

// work solves the chunk from a guess at its first item.
func (c *textChunk) work(t *task, w *worker) error {
	if c.linesAfter != nil {
		defer c.linesAfter.set(unknownLines) // so that the next chunk does not wait if this one fails
	}
	err := c.solveFromGuess(t, w)
	if errors.Is(err, errPassed) || errors.Is(err, errTooFar) {
		return nil // sequence reads whatever is left
	}
	return err
}

func (c *textChunk) solveFromGuess(t *task, w *worker) error {
	start := c.from
	if !c.exact {
		start-- // the byte before tells whether a line starts at from
	}
	if err := w.window.open(c.text, start, c.to); err != nil {
		return err
	}
	line := c.countLines(&w.window)
	if c.text.confirmed.Load() >= c.to {
		return nil // the chunk is empty, or lies within an item that has been read
	}
	reading := c.text.reading
	if !c.exact {
		text := w.window.buf
		if line != unknownLines && bytes.HasPrefix(text, newline) {
			line-- // the byte before from belongs to the line before
		}
		guess, ok := guessStart(reading, c.text.stride.Load(), text, start, line)
		start += int64(guess)
		if !ok || start >= c.to {
			return nil
		}
	}
	p := t.newParser(w, reading, t.workRows(reading.Puzzle))
	p.reach = c.to + guessReach
	var err error
	c.guess, err = p.parse(start, c.to)
	return err
}

// countLines passes the number of lines on to the next chunk, and returns that before this one.
func (c *textChunk) countLines(win *window) int64 {
	if c.linesBefore == nil {
		return unknownLines
	}
	own := win.from(c.from)
	count := bytes.Count(own[:min(int64(len(own)), c.to-c.from)], newline)
	before := c.linesBefore.wait()
	if before == unknownLines {
		c.linesAfter.set(unknownLines)
	} else {
		c.linesAfter.set(before + int64(count))
	}
	return before
}

// sequence takes the guess if the text before it ends where it starts, and reads whatever else is left.
func (c *textChunk) sequence(t *task, w *worker) (rest chunk, err error) {
	cursor := &c.text.cursor
	if c.guess != nil {
		if err := c.readUpTo(t, w, c.guess.start); err != nil {
			return nil, err
		}
		if cursor.Offset == c.guess.start {
			if err := c.accept(t, c.guess); err != nil {
				return nil, err
			}
		} else {
			t.freeRows(c.guess.rows)
		}
	}
	if err := c.readUpTo(t, w, c.to); err != nil {
		return nil, err
	}
	if cursor.Offset < c.to && !c.text.exhausted {
		return &textChunk{
			source: c.source, from: cursor.Offset, to: c.to, exact: true,
			endsText: c.endsText, closesSource: c.closesSource,
		}, nil
	}
	if c.endsText && !cursor.Ended {
		if err := c.finish(t); err != nil {
			return nil, err
		}
	}
	if c.closesSource {
		t.close(c.source)
	}
	return nil, nil
}

// readUpTo reads and solves in order, from the cursor up to an offset or until the task is full.
func (c *textChunk) readUpTo(t *task, w *worker, to int64) error {
	from := c.text.cursor.Offset
	if from >= to || c.text.exhausted || t.isFull() {
		return nil
	}
	if err := w.window.open(c.text, from, to); err != nil {
		return err
	}
	reading := c.text.reading
	p := t.newParser(w, reading, t.newRows(reading.Puzzle))
	if c.text.stream != nil {
		p.passed = c.text.stream.release
	}
	result, err := p.parse(from, to)
	if err != nil {
		return err
	}
	return c.accept(t, result)
}

// accept numbers parsed text that starts at the cursor, and puts it into the task's output.
func (c *textChunk) accept(t *task, p *parsed) error {
	text := c.text
	if e := p.brokenStart; e != nil && text.cursor.InBlock {
		message := "boards with nothing between them whose lines do not add up, and end with " + e.fault.Message + " (--salvage keeps them as they are cut)"
		return &UnsoundError{Reject{Source: c.file.Name, Line: text.cursor.Lines + 1 + e.lastLine, Code: e.fault.Code, Message: message}}
	}
	if s := text.stride.Load(); s != nil {
		text.stride.Store(s.after(p, text.cursor.Lines))
	}
	text.cursor.advance(p, c.file.Name)
	text.exhausted = p.exhausted
	text.confirmed.Store(p.end)
	if text.stream != nil {
		text.stream.release(min(p.end, c.to-1)) // the next chunk looks at the byte before its start
	}
	t.emit(p.rows)
	return nil
}

// finish adds the rejects that only the end of the text can tell.
func (c *textChunk) finish(t *task) error {
	err := c.err
	if c.text.stream != nil {
		err = c.text.stream.failure()
	}
	if input.IsFatal(err) {
		return err
	}
	cursor := &c.text.cursor
	end := Reject{Source: c.file.Name, Line: cursor.Lines + 1}
	var damage *solver.Fault
	if err != nil {
		damage = input.FaultOf(err)
		end.Code, end.Message = damage.Code, damage.Message
	} else if wrong := cursor.wrongCount(); wrong != nil && c.text.reading.Contested && !t.config.Salvage {
		// Only its count made this the judge's text, and not another puzzle's.
		end.Code, end.Message = wrong.Code, wrong.Message+", or -p to name the puzzle"
		return &UnsoundError{end}
	}
	if t.spoilsRows(err) {
		return &UnsoundError{end}
	}
	cursor.finish(c.file.Name, t.lastOutput(c.text.reading.Puzzle), damage)
	return nil
}

// An UnsoundError ends a run in which the end of a file has put rows in doubt that have already gone out.
type UnsoundError struct{ Reject }

func (e *UnsoundError) Error() string {
	return e.Reject.Error() + ". The run cannot go on, as this puts the file's earlier rows in doubt"
}
