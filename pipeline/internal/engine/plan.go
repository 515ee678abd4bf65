package engine

import (
	"errors"
	"iter"

	"github.com/boardmill/boardmill/internal/pool"
	"github.com/boardmill/boardmill/pipeline/internal/input"
	"github.com/boardmill/boardmill/solver"
)

const (
	// chunkSize is about how much text a task takes.
	chunkSize = 1 << 20
	// A file of large boards is cut into chunks this many times as large, which spreads the cost
	// of a chunk's pages over more rows.
	wideChunks = 3
	// A file of small boards in the judge's text is cut this many times as fine, so that the text and its rows stay in a core's own cache.
	narrowParts = 4
	// The text of a Slow puzzle is cut this many times as fine, so that all workers get a share of even a small input.
	slowParts = 32
	// filesPerTask bounds the files that share a task, since each costs time however small it is.
	filesPerTask = 128
)

var errStopped = errors.New("the pool has stopped")

// A planner turns sources into tasks, one at a time as the pool asks for them.
type planner struct {
	*run
	yield   func(poolTask, error) bool
	stopped bool

	// pending holds the chunks of the next task, and pendingBytes is the size of their text.
	pending      []chunk
	pendingBytes int64
}

// tasks returns all tasks of the run, in input order.
func (r *run) tasks(spans []Span) iter.Seq2[poolTask, error] {
	return func(yield func(poolTask, error) bool) {
		p := &planner{run: r, yield: yield}
		err := p.planAll(spans)
		if err != nil && !p.stopped {
			yield(poolTask{}, err)
		}
	}
}

func (p *planner) planAll(spans []Span) error {
	for s := range walk(sourcesOf(spans), p.openAhead) {
		if err := p.plan(s); err != nil {
			return err
		}
	}
	return p.flush()
}

// plan makes the tasks of an opened source.
func (p *planner) plan(s *source) error {
	err := p.planRowless(s)
	switch {
	case err != nil:
		return err
	case input.IsFatal(s.err):
		return s.err
	case s.text != nil:
		return p.planText(s)
	case s.isBinaryTable():
		return p.planTable(s)
	case s.members != nil:
		err = p.endArchive(s)
	case s.spans[0].From == Cursor{}: // otherwise the file's first span has told why it is not read
		err = p.planUnread(s)
	}
	if err != nil {
		return err
	}
	for _, span := range s.spans {
		if err := p.endSpan(span, &Cursor{Ended: true}); err != nil {
			return err
		}
	}
	return nil
}

// checkPuzzle is the first step for a source that holds boards.
func (p *planner) checkPuzzle(s *source) error {
	s.noteRows()
	if check := p.config.CheckPuzzle; check != nil {
		return check(s.verdict.Reading.Puzzle)
	}
	return nil
}

// planText cuts the spans of a text into chunks. Each span gets at least one, which may be empty.
func (p *planner) planText(s *source) error {
	t := s.text
	if err := p.checkPuzzle(s); err != nil {
		return err
	}
	t.cursor = s.spans[0].From
	t.confirmed.Store(t.cursor.Offset)
	size := t.size
	var lines *lineCount
	if !t.isLoaded() {
		size, lines = p.prepareGuesses(s)
	}

	at := t.cursor.Offset
	exact := true // only the first chunk is known to start with an item
	for i, span := range s.spans {
		end := t.size
		if span.To != 0 && t.stream == nil {
			end = min(span.To, t.size)
		}
		for more := true; more; {
			c := &textChunk{source: s, from: at, to: max(at, min(at+size, end)), exact: exact, linesBefore: lines}
			if lines != nil {
				c.linesAfter = newLineCount()
			}
			more = c.to < end && (t.stream == nil || t.stream.has(c.to))
			c.endsText = !more && end == t.size
			c.closesSource = !more && i == len(s.spans)-1
			at = c.to
			lines = c.linesAfter
			exact = false
			if err := p.addText(c); err != nil {
				return err
			}
		}
		if err := p.endSpan(span, &t.cursor); err != nil {
			return err
		}
	}
	return nil
}

// chunkSizeOf returns about how much of a source that holds boards goes into a task.
func (e *Engine) chunkSizeOf(s *source) int64 {
	if s.verdict.Reading.Puzzle.Slow {
		return max(e.config.ChunkSize/slowParts, 1)
	}
	return e.config.ChunkSize
}

// prepareGuesses sets up a text that takes several chunks. It returns their size,
// and the number of lines before the first if the guesses need lines to be counted.
func (p *planner) prepareGuesses(s *source) (size int64, lines *lineCount) {
	t := s.text
	layout := layoutOf(t.reading, s.sample)
	size = p.chunkSizeOf(s)
	switch r := t.reading; {
	case t.stream != nil: // it holds the chunks in flight in memory
	case layout.largeBoards:
		size *= wideChunks
	case r.Clean && r.Table == nil && !r.Open: // in an open block, each chunk would look ahead to longestBlock
		size = max(size/narrowParts, 1)
	}
	switch {
	case layout.byteStride != nil:
		t.stride.Store(layout.byteStride)
	case layout.lineStride != nil:
		t.stride.Store(layout.lineStride)
		lines = newLineCount()
		lines.set(t.cursor.Lines)
	}
	return size, lines
}

// endArchive plans what is left of an archive after its members.
func (p *planner) endArchive(archive *source) error {
	var fault *solver.Fault
	switch {
	case archive.err != nil:
		fault = input.FaultOf(archive.err)
		if isCompressed := len(archive.layers) > 1; isCompressed && archive.hasRows && p.spoilsRows(archive.err) {
			return &UnsoundError{Reject{Source: archive.file.Name, Line: 1, Code: fault.Code, Message: fault.Message}}
		}
	case archive.file.Named && archive.hasMembers && !archive.hasRows:
		fault = solver.Faultf(solver.NoBoards, "an archive in which no file holds boards; expected at least one that does")
	}
	if fault != nil {
		archive.noteRows()
		if err := p.add(&unreadFile{name: archive.file.Name, fault: fault}, 0); err != nil {
			return err
		}
	}
	return p.sendInOrder(poolTask{Commit: func() error {
		p.close(archive)
		return nil
	}})
}

// planUnread plans the outcome of a file that is skipped, rejected whole, or empty.
func (p *planner) planUnread(s *source) error {
	c := newUnreadFile(s)
	p.close(s)
	if c.fault != nil {
		s.noteRows()
	}
	return p.add(c, 0)
}

// endSpan has a span's Done called with what the cursor holds once the span's chunks are sequenced.
func (p *planner) endSpan(span Span, cursor *Cursor) error {
	if span.Done == nil {
		return nil
	}
	var end Cursor
	return p.sendInOrder(poolTask{
		Sequence: func(*worker) (*poolTask, error) {
			end = *cursor
			return nil, nil
		},
		Commit: func() error { return span.Done(end) },
	})
}

// addText lets a loaded text share its task. Any other chunk gets a task of its own,
// since its rows may have to be thrown away.
func (p *planner) addText(c *textChunk) error {
	if c.text.isLoaded() {
		return p.add(c, c.to-c.from)
	}
	return p.sendInOrder(p.newTask([]chunk{c}))
}

// add puts a chunk with that much text into the next task, and sends the task if it has enough.
func (p *planner) add(c chunk, size int64) error {
	p.pending = append(p.pending, c)
	p.pendingBytes += size
	if len(p.pending) < filesPerTask && p.pendingBytes < p.config.ChunkSize {
		return nil
	}
	return p.flush()
}

// flush sends the pending chunks as a task.
func (p *planner) flush() error {
	if len(p.pending) == 0 {
		return nil
	}
	t := p.newTask(p.pending)
	p.pending, p.pendingBytes = nil, 0
	return p.send(t)
}

// sendInOrder sends a task that comes after all chunks so far.
func (p *planner) sendInOrder(t poolTask) error {
	if err := p.flush(); err != nil {
		return err
	}
	return p.send(t)
}

func (p *planner) send(t poolTask) error {
	p.stopped = p.stopped || !p.yield(t, nil)
	if p.stopped {
		return errStopped
	}
	return nil
}

type poolTask = pool.Task[worker]
