package engine

import (
	"bytes"
	"errors"
	"io"

	"github.com/boardmill/boardmill/pipeline/internal/input"
)

const (
	// slack is read beyond a chunk's end, for the board that lies across it.
	slack = 16 << 10
	// roomy is the largest buffer that a worker keeps.
	roomy = 16 << 20
	// maxItem bounds what is held for one item. Every reader's own limit is lower.
	maxItem = 160 << 20
)

// A window is the part of a text that a worker holds.
type window struct {
	text  io.ReaderAt
	buf   []byte
	start int64 // of buf in the text
	final bool  // the text ends with buf
}

func (w *window) end() int64 { return w.start + int64(len(w.buf)) }

func (w *window) from(offset int64) []byte { return w.buf[min(offset, w.end())-w.start:] }

// open reads a stretch of a text, and the slack after it.
func (w *window) open(text io.ReaderAt, from, to int64) error {
	if cap(w.buf) > roomy {
		w.buf = nil
	}
	*w = window{text: text, buf: w.buf[:0], start: from}
	return w.read(int(min(to-from, 2*chunkSize)) + slack)
}

// extend drops what lies before an offset, and about doubles the rest.
func (w *window) extend(offset int64) error {
	w.buf, w.start = w.buf[:copy(w.buf, w.from(offset))], offset
	return w.read(min(max(len(w.buf), 4*slack), 2*roomy, maxItem-len(w.buf)))
}

func (w *window) read(more int) error {
	held := len(w.buf)
	if need := held + more; need > cap(w.buf) {
		size := max(need+need/4, min(2*cap(w.buf), roomy))
		if size > roomy {
			size = maxItem // once and for all; the system gives only the pages that are written to
		}
		w.buf = append(make([]byte, 0, size), w.buf...)
	}
	n, err := w.text.ReadAt(w.buf[held:held+more], w.end())
	w.buf, w.final = w.buf[:held+n], err != nil
	switch {
	case err == nil, errors.Is(err, io.EOF):
		return nil
	case input.IsFatal(err), errors.Is(err, errPassed):
		return err
	}
	w.buf = wholeLines(w.buf)
	return nil
}

// wholeLines drops the last line of a text that is cut off, since part of a board may pass for a board.
func wholeLines(text []byte) []byte { return text[:bytes.LastIndexAny(text, "\r\n")+1] }
