package store

import (
	"context"
	"io"
	"io/fs"
	"os"
	"time"
)

// A stream is a pipe, a device, or a descriptor that the process already has open.
type stream struct {
	name string
	open func() (*os.File, error)
	// standard, if not nil, is the process's own file for the descriptor, and is used instead of open.
	standard *os.File
}

// standardFiles holds standard output and standard error by descriptor. Only a write through these
// very files lets a broken pipe end the process quietly, as a command before "| head" should.
var standardFiles = map[int]*os.File{1: os.Stdout, 2: os.Stderr}

// streamAt returns the stream at a name, if it is one.
func streamAt(name string) (stream, bool) {
	info, err := os.Stat(name)
	if err == nil && info.IsDir() {
		return stream{}, false
	}
	// Standard output may be redirected to a regular file. Writing through the descriptor then keeps
	// its position, and so does not destroy what the shell or other programs have put there.
	if descriptor, ok := descriptorAt(followLinks(name)); ok {
		open := func() (*os.File, error) { return duplicate(descriptor, name) }
		return stream{name: name, open: open, standard: standardFiles[descriptor]}, true
	}
	if err != nil || info.Mode().IsRegular() {
		return stream{}, false
	}
	return stream{name: name, open: func() (*os.File, error) { return os.OpenFile(name, os.O_WRONLY, 0) }}, true
}

// Check does not open the stream, since closing a pipe again would end its reader's input.
func (s stream) Check(context.Context) error {
	_, err := os.Stat(s.name)
	return writeError(s.name, err)
}

// Inspect finds no content: a stream has none that could be lost.
func (s stream) Inspect(context.Context, func(*io.SectionReader) error) error { return fs.ErrNotExist }

func (s stream) Remove(context.Context) error { return nil }

// Create waits until a named pipe has a reader, or until the context ends.
func (s stream) Create(ctx context.Context) (Writer, error) {
	if s.standard != nil {
		return &streamWriter{name: s.name, file: s.standard, release: func() error { return nil }}, nil
	}
	type result struct {
		file *os.File
		err  error
	}
	opened := make(chan result)
	go func() {
		file, err := s.open()
		select {
		case opened <- result{file, err}:
		case <-ctx.Done():
			_ = file.Close()
		}
	}()
	select {
	case <-ctx.Done():
		return nil, ctx.Err()
	case r := <-opened:
		if r.err != nil {
			return nil, writeError(s.name, r.err)
		}
		// The deadline ends a write to a named pipe whose reader has stopped reading.
		stop := context.AfterFunc(ctx, func() { _ = r.file.SetWriteDeadline(time.Now()) })
		release := func() error {
			stop()
			return r.file.Close()
		}
		return &streamWriter{name: s.name, file: r.file, release: release}, nil
	}
}

type streamWriter struct {
	name    string
	file    *os.File
	release func() error
}

func (w *streamWriter) Write(p []byte) (int, error) {
	n, err := w.file.Write(p)
	return n, writeError(w.name, err)
}

// Stat lets a caller recognise the file behind a descriptor.
func (w *streamWriter) Stat() (os.FileInfo, error) { return w.file.Stat() }

func (w *streamWriter) Commit() (tag string, err error) { return "", writeError(w.name, w.release()) }

// Abort can only close the stream: what was written has gone.
func (w *streamWriter) Abort() { _ = w.release() }
