package engine

import (
	"context"
	"errors"
	"io"
	"math"

	"github.com/boardmill/boardmill/pipeline/internal/detect"
	"github.com/boardmill/boardmill/pipeline/internal/input"
	"github.com/boardmill/boardmill/solver"
)

// inChunks, as a Span's To, has even a small file opened by the planner.
const inChunks = math.MaxInt64

var errStopped = errors.New("the pool has stopped")

// A planner turns spans into tasks, one at a time as the pool asks for them.
type planner struct {
	*run
	ctx     context.Context
	yield   func(task, error) bool
	stopped bool

	group     []input.File // small files that are not yet in a task
	groupSize int64
}

func (p *planner) send(t task) error {
	if p.stopped = p.stopped || !p.yield(t, nil); p.stopped {
		return errStopped
	}
	return nil
}

// inOrder has do called when all that is planned so far is committed.
func (p *planner) inOrder(do func() error) error {
	if err := p.flush(); err != nil {
		return err
	}
	return p.send(task{Commit: do})
}

func (p *planner) plan(spans []Span) error {
	for len(spans) > 0 {
		n := 1
		for n < len(spans) && spans[n].Continues {
			n++
		}
		if err := p.file(spans[:n]); err != nil {
			return err
		}
		spans = spans[n:]
	}
	return p.flush()
}

// file plans consecutive spans of one file.
func (p *planner) file(spans []Span) error {
	first := spans[0]
	if first.From != nil && first.From.Ended {
		return p.ended(spans, *first.From)
	}
	if first.From == nil && first.To == 0 {
		if added, err := p.addIfSmall(&first.File); err != nil {
			return err
		} else if added {
			return p.ended(spans, Cursor{Ended: true})
		}
	}
	if err := p.flush(); err != nil {
		return err
	}
	ctx, cancel := context.WithCancel(p.ctx)
	content, err := input.Open(ctx, first.File)
	if err != nil {
		cancel()
		if err = p.unread(first.File, nil, detect.Verdict{}, err); err != nil {
			return err
		}
		return p.ended(spans, Cursor{Ended: true})
	}
	text := &text{name: first.File.Name, at: content.At, size: content.Size}
	if content.Members == nil && content.Stream != nil {
		text.spool = newSpool(ctx, content.Stream)
		text.at, text.size = text.spool, math.MaxInt64
	}
	release := p.hold(func() {
		if cancel(); text.spool != nil {
			text.spool.stop()
		}
		content.Close()
	})
	if content.Members != nil {
		err = p.archive(spans, content)
	} else {
		err = p.text(spans, text, content.Puzzle)
	}
	if err != nil {
		return err
	}
	return p.inOrder(func() error { release(); return nil })
}

// ended closes spans that have nothing left to read.
func (p *planner) ended(spans []Span, end Cursor) error {
	for _, span := range spans {
		if span.Done == nil {
			continue
		}
		if err := p.inOrder(func() error { return span.Done(end) }); err != nil {
			return err
		}
	}
	return nil
}

// unread plans the outcome of a file that is not read: its verdict, or else the error that it gave.
func (p *planner) unread(f input.File, head []byte, verdict detect.Verdict, err error) error {
	if input.IsFatal(err) {
		return err
	}
	if flushErr := p.flush(); flushErr != nil {
		return flushErr
	}
	out := &result{run: p.run, ctx: p.ctx}
	out.rowsFor(nil).addUnread(f.Name, head, verdict, faultOf(err))
	return p.send(task{Encode: out.encode, Commit: out.commit})
}

func faultOf(err error) *solver.Fault {
	if err == nil || errors.Is(err, io.EOF) {
		return nil
	}
	return input.FaultOf(err)
}

func (p *planner) archive(spans []Span, content *input.Content) error {
	archive, members := spans[0].File, 0
	var before int64
	if err := p.inOrder(func() error { before = p.output; return nil }); err != nil {
		return err
	}
	for member, damage := range content.Members {
		var err error
		if damage != nil {
			err = p.unread(archive, nil, detect.Verdict{}, damage)
		} else {
			err = p.file([]Span{{File: member}})
		}
		if members++; err != nil {
			return err
		}
	}
	if archive.Named && members > 0 {
		err := p.inOrder(func() error {
			out := &result{run: p.run, ctx: p.ctx}
			if p.output == before {
				fault := solver.Faultf(detect.NoBoards, "an archive in which no file holds boards; expected at least one that does")
				out.rowsFor(nil).addUnread(archive.Name, nil, detect.Verdict{Fault: fault}, nil)
			}
			if err := out.encode(nil); err != nil {
				return err
			}
			return out.commit()
		})
		if err != nil {
			return err
		}
	}
	return p.ended(spans, Cursor{Ended: true})
}

// judge reads as much of a text's head as it takes to tell what it holds. The error is what cut the head short.
func (r *run) judge(text detect.Text, at io.ReaderAt) (detect.Verdict, []byte, error) {
	for size := detect.HeadSize; ; size = min(16*size, maxItem) {
		head := make([]byte, size)
		n, err := at.ReadAt(head, 0)
		if text.Head, text.Final = head[:n], err != nil; input.IsFatal(err) {
			return detect.Verdict{}, nil, err
		}
		if faultOf(err) != nil {
			text.Head = wholeLines(text.Head)
		}
		if verdict := r.detector.Judge(text); !verdict.Unsure || size == maxItem {
			return verdict, text.Head, err
		}
	}
}

func (p *planner) text(spans []Span, t *text, puzzle string) error {
	f := spans[0].File
	verdict, head, err := p.judge(detect.Text{Name: f.Name, Named: f.Named, Puzzle: puzzle}, t.at)
	if verdict.Reading == nil {
		if t.spool != nil {
			t.spool.stop() // an archive goes on to its next member
		}
		if spans[0].From == nil || input.IsFatal(err) {
			if err := p.unread(f, head, verdict, err); err != nil {
				return err
			}
		}
		return p.ended(spans, Cursor{Ended: true})
	}
	t.begin(verdict.Reading, head, spans[0].From)
	return p.chunks(spans, t)
}
