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
	// A byte lies in memory as it does in the file, modulo alignment. Otherwise the
	// system's copy is five times slower on some processors.
	alignment = 64
)

// A window is the part of a text that a worker holds.
type window struct {
	text  io.ReaderAt
	store []byte // holds buf
	buf   []byte
	start int64 // of buf in the text
	final bool  // the text ends with buf
}

func (w *window) end() int64 { return w.start + int64(len(w.buf)) }

func (w *window) from(offset int64) []byte { return w.buf[min(offset, w.end())-w.start:] }

// open reads a stretch of a text, and the slack after it.
func (w *window) open(text io.ReaderAt, from, to int64) error {
	if len(w.store) > roomy {
		w.store = nil
	}
	w.text, w.buf = text, nil
	return w.read(from, int(min(to-from, wideChunks*chunkSize))+slack)
}

// extend drops what lies before an offset, and about doubles the rest.
func (w *window) extend(offset int64) error {
	w.buf = w.from(offset)
	return w.read(offset, min(max(len(w.buf), 4*slack), 2*roomy, maxItem-len(w.buf)))
}

// read moves buf, which starts at that offset, to the front of the store, and reads more after it.
func (w *window) read(start int64, more int) error {
	held, skew := len(w.buf), int(start%alignment)
	if need := skew + held + more; need > len(w.store) {
		size := max(need+need/4, min(2*len(w.store), roomy))
		if size > roomy {
			size = maxItem + alignment // once and for all; the system gives only the pages that are written to
		}
		w.store = make([]byte, size)
	}
	w.buf, w.start = w.store[skew:][:copy(w.store[skew:], w.buf)], start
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
