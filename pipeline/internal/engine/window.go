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
	// maxKeptWindow is the largest buffer that a worker keeps.
	maxKeptWindow = 16 << 20
	// A window that is too short for an item grows by at least minExtension, so that few reads
	// are needed, and by at most maxExtension, so that little is read beyond the item.
	minExtension = 4 * slack
	maxExtension = 2 * maxKeptWindow
	// maxItem bounds what is held for one item. Every reader's own limit is lower.
	maxItem = 160 << 20
	// A byte's address is equal to its offset in the file, modulo alignment. Otherwise the
	// system's copy is five times slower on some processors.
	alignment = 64
)

// A window is the part of a text that a worker holds.
type window struct {
	text     io.ReaderAt
	store    []byte // holds buf
	buf      []byte
	start    int64 // of buf in the text
	final    bool  // the text ends with buf
	isCutOff bool  // and it ends there because of damage
}

func (w *window) end() int64 { return w.start + int64(len(w.buf)) }

func (w *window) from(offset int64) []byte { return w.buf[min(offset, w.end())-w.start:] }

// open reads a range of a text, and the slack after it. A loaded text is not copied.
func (w *window) open(t *text, from, to int64) error {
	if t.at == nil {
		*w = window{store: w.store, buf: t.loaded, final: true, isCutOff: t.isCutOff}
		return nil
	}
	if len(w.store) > maxKeptWindow {
		w.store = nil
	}
	*w = window{store: w.store, text: t.at}
	return w.read(from, int(min(to-from, wideChunks*chunkSize))+slack)
}

// extend drops what lies before an offset, and about doubles the rest.
func (w *window) extend(offset int64) error {
	w.buf = w.from(offset)
	more := min(max(len(w.buf), minExtension), maxExtension)
	return w.read(offset, min(more, maxItem-len(w.buf)))
}

// read moves buf, which starts at that offset, to the front of the store, and reads more after it.
func (w *window) read(start int64, more int) error {
	held := len(w.buf)
	skew := int(start % alignment)
	if need := skew + held + more; need > len(w.store) {
		size := max(need+need/4, min(2*len(w.store), maxKeptWindow))
		if size > maxKeptWindow {
			// The system gives only the pages that are written to, so the largest size costs no more.
			size = maxItem + alignment
		}
		w.store = input.LargeBuffer(size)
	}
	copy(w.store[skew:], w.buf)
	w.start = start
	n, err := w.text.ReadAt(w.store[skew+held:][:more], start+int64(held))
	w.buf = w.store[skew:][:held+n]
	w.final = err != nil
	switch {
	case err == nil, errors.Is(err, io.EOF):
		return nil
	case input.IsFatal(err), errors.Is(err, errPassed):
		return err
	}
	w.buf = wholeLines(w.buf)
	w.isCutOff = true
	return nil
}

// wholeLines drops the last line of a text that is cut off, since part of a board may pass for a board.
func wholeLines(text []byte) []byte { return text[:bytes.LastIndexAny(text, "\r\n")+1] }
