package engine

import (
	"bytes"
	"context"
	"errors"
	"io"
	"math"
	"slices"

	"github.com/boardmill/boardmill/pipeline/internal/detect"
	"github.com/boardmill/boardmill/pipeline/internal/input"
)

const (
	// smallFile is the largest file that one worker takes whole, and smallText the most that it may unpack to.
	smallFile = 2 << 20
	smallText = 4 << 20
	// groupFiles is the most files in one task.
	groupFiles = 128
)

// addIfSmall puts a small file in the next task. A transient one is read here, since its archive
// moves on; if it is not small after all, f is changed so that it can still be read from its start.
func (p *planner) addIfSmall(f *input.File) (bool, error) {
	limit := min(smallFile, 2*p.config.ChunkSize)
	if f.Open != nil && (f.Size > limit || f.Size < 0 && !f.Transient) {
		return false, nil
	}
	if f.Open != nil && f.Transient {
		content, err := f.Open(p.ctx)
		if err != nil {
			return false, err
		}
		start, err := readUpTo(nil, content, f.Size, int(limit))
		if err != nil {
			f.Open = func(context.Context) (io.ReadCloser, error) { return resumed(start, content, err), nil }
			return false, nil
		}
		*f = f.InMemory(start)
	}
	p.group, p.groupSize = append(p.group, *f), p.groupSize+f.Size
	if len(p.group) < groupFiles && p.groupSize < p.config.ChunkSize {
		return true, nil
	}
	return true, p.flush()
}

var errNotSmall = errors.New("not small")

// readUpTo reads all of r into buf, or fails with errNotSmall. size is a hint.
func readUpTo(buf []byte, r io.Reader, size int64, limit int) ([]byte, error) {
	buf = slices.Grow(buf[:0], int(max(size, 0))+1)
	for len(buf) <= limit {
		n, err := input.ReadFull(r, buf[len(buf):cap(buf)])
		if buf = buf[:len(buf)+n]; errors.Is(err, io.EOF) {
			return buf, nil
		} else if err != nil {
			return buf, err
		}
		buf = slices.Grow(buf, max(len(buf), 4096))
	}
	return buf, errNotSmall
}

// resumed joins what readUpTo has read to the rest, or to the error that it met.
func resumed(start []byte, rest io.Reader, err error) io.ReadCloser {
	if !errors.Is(err, errNotSmall) {
		rest = input.Failing{Err: err}
	}
	return io.NopCloser(io.MultiReader(bytes.NewReader(start), rest))
}

func (p *planner) flush() error {
	if len(p.group) == 0 {
		return nil
	}
	files, out := p.group, &result{run: p.run, ctx: p.ctx}
	p.group, p.groupSize = nil, 0
	work := func(w *worker) error {
		budget := smallText
		for i := range files {
			if err := out.solveSmall(w, &files[i], &budget); err != nil {
				return err
			}
		}
		return nil
	}
	return p.send(task{Work: work, Encode: out.encode, Commit: out.commit})
}

// solveSmall solves a whole file. One that is an archive, or unpacks to more than is left of the budget, is deferred.
func (r *result) solveSmall(w *worker, f *input.File, budget *int) error {
	if f.Open == nil {
		r.rowsFor(nil).addUnread(f.Name, nil, detect.Verdict{Skip: true}, nil)
		return nil
	}
	text, err := w.load(r.ctx, *f, budget)
	switch {
	case input.IsFatal(err):
		return err
	case errors.Is(err, errNotSmall):
		r.parts = append(r.parts, r.newRows(nil))
		r.parts[len(r.parts)-1].deferred = f
		return nil
	case err != nil:
		text.Head = wholeLines(text.Head)
	}
	all, damage := text.Head, faultOf(err)
	var verdict detect.Verdict
	for size := detect.HeadSize; ; size *= 16 {
		text.Head, text.Final = all[:min(size, len(all))], len(all) < size
		if verdict = r.detector.Judge(text); !verdict.Unsure {
			break
		}
	}
	if verdict.Reading == nil {
		r.rowsFor(nil).addUnread(f.Name, text.Head, verdict, damage)
		return nil
	}
	rows := r.rowsFor(verdict.Reading.Puzzle)
	s, err := r.newParser(w, &window{buf: all, final: true}, verdict.Reading, rows).parse(r.ctx, 0, math.MaxInt64)
	var cursor Cursor
	cursor.advance(&s, f.Name, rows)
	cursor.finish(f.Name, rows, damage)
	return err
}

// load returns a small file with all its text as the Head, in the worker's memory.
func (w *worker) load(ctx context.Context, f input.File, budget *int) (text detect.Text, err error) {
	text = detect.Text{Name: f.Name, Named: f.Named}
	stored, err := f.Open(ctx)
	if err != nil {
		return text, err
	}
	w.file, err = readUpTo(w.file, stored, f.Size, smallFile)
	_ = stored.Close() // it was only read
	if text.Head = w.file; input.IsPlain(w.file) {
		return text, err
	}
	if err != nil {
		return text, errNotSmall // damage within damage takes the general way
	}
	content, err := input.Open(ctx, f.InMemory(w.file))
	if text.Head = nil; err != nil {
		return text, err
	}
	defer content.Close()
	if content.Members != nil {
		return text, errNotSmall
	}
	w.text, err = readUpTo(w.text, content.Stream, 0, *budget)
	text.Head, text.Puzzle = w.text, content.Puzzle
	*budget -= len(w.text)
	return text, err
}
