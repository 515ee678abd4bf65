// Package input finds files and opens them down to UTF-8 text or typed columns, through
// compression and archives. What a file is, is told from its first bytes. Text is UTF-8, or UTF-16
// with a byte-order mark; no charset is guessed.
//
// A [Finder] lists the [File]s that a [Filter] takes, and [Open] gives a file's [Content]. An error is
// either fatal ([IsFatal]) or a fault of that one file ([FaultOf]), and [IsCutOff] tells whether what
// was read before it can be trusted.
package input

import (
	"bytes"
	"context"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"strings"
)

// A File is something to read: a file, standard input, or a member of an archive.
type File struct {
	Name string // as the tables show it
	// Path is the absolute path, with forward slashes, or the URL. A member's path follows its archive's.
	// It does not depend on the working directory, as Name does. For standard input it is Name.
	Path string
	Size int64 // -1 if it is not known
	// Stamp changes when the content may have. It is empty for what can be read only once.
	Stamp string
	// Changed is the time in nanoseconds at which a file on disk last changed in any way, or 0.
	Changed int64
	// Named tells that the user gave this very file, rather than a folder or an archive that holds it.
	Named bool
	// Below is the end of Name: the path below the folder or archive that the user gave. It is empty for a Named file.
	Below string
	// Filter has chosen this file, and chooses among its members if it is an archive.
	Filter Filter
	// Open returns the content. If that is also an io.ReaderAt and Size is known, it is read in parallel.
	// Open is nil for an entry that is passed over unread.
	Open func(context.Context) (io.ReadCloser, error)

	// Transient marks a member that can be opened only once, and only until the next is asked for.
	Transient bool
	layers    int     // how many archives and compressions are around it
	budget    *budget // of the outermost archive around it, or nil

	// stat describes a file on disk as it is now, and found as it was.
	stat  func() (fs.FileInfo, error)
	found state
}

// IsStored reports whether the file has content that can be read again, which a stream or a dangling link has not.
func (f File) IsStored() bool { return f.Stamp != "" && f.Stamp != DanglingStamp }

// child returns the File of an entry of the folder or archive f, as yet without a size or content.
func (f File) child(name string) File {
	return File{
		Name: join(f.Name, name), Path: join(f.Path, name), Below: join(f.Below, name),
		Filter: f.Filter, layers: f.layers, budget: f.budget,
	}
}

// join is path.Join without the cleaning, so that a name starts as the user wrote it.
func join(folder, name string) string {
	if folder == "" || strings.HasSuffix(folder, "/") {
		return folder + name
	}
	return folder + "/" + name
}

// InMemory returns f with its content at hand.
func (f File) InMemory(content []byte) File {
	f.Size = int64(len(content))
	f.Transient = false
	f.Open = func(context.Context) (io.ReadCloser, error) { return memoryFile{bytes.NewReader(content)}, nil }
	return f
}

// Detach reads a Transient member of at most limit bytes into memory, so that its archive can go on.
// A member that is larger or damaged stays Transient, and can still be read from its start.
// Any other file is returned as it is.
func (f File) Detach(ctx context.Context, limit int64) File {
	if !f.Transient || f.Size > limit {
		return f
	}
	rest, err := f.Open(ctx)
	if err != nil {
		f.Open = func(context.Context) (io.ReadCloser, error) { return nil, err }
		return f
	}
	start := bytes.NewBuffer(make([]byte, 0, max(f.Size, 0)+bytes.MinRead))
	n, err := start.ReadFrom(io.LimitReader(rest, limit+1))
	if err == nil && n <= limit {
		return f.InMemory(start.Bytes())
	}
	joined := io.MultiReader(start, rest)
	if err != nil {
		joined = io.MultiReader(start, Failing{err})
	}
	f.Open = func(context.Context) (io.ReadCloser, error) { return io.NopCloser(joined), nil }
	return f
}

// Preview reads a stream ahead, and leaves it to be read again from its start. If it ends within limit
// bytes, Preview returns all of it as a file of its own. A failure is left to be met by the later read too.
func (f *File) Preview(ctx context.Context, limit int) (whole File, ok bool) {
	stream, err := f.Open(ctx)
	if err != nil {
		return File{}, false
	}
	start := make([]byte, limit)
	n, err := newInterruptible(ctx, stream).Read(start)
	rest := io.Reader(stream)
	if err != nil {
		rest = Failing{err}
	}
	f.Open = func(context.Context) (io.ReadCloser, error) {
		return struct {
			io.Reader
			io.Closer
		}{io.MultiReader(bytes.NewReader(start[:n]), rest), stream}, nil
	}
	return f.InMemory(start[:n]), errors.Is(err, io.EOF)
}

type memoryFile struct{ *bytes.Reader }

func (memoryFile) Close() error { return nil }

// A ReadError is a failure of the system to deliver a file's bytes. It ends the run,
// while any other error from this package is a fault of the content.
type ReadError struct {
	Name string
	Err  error
}

func (e *ReadError) Error() string {
	err := e.Err
	if pathErr, ok := errors.AsType[*fs.PathError](err); ok {
		err = pathErr.Err
	}
	return fmt.Sprintf("cannot read %s: %v", e.Name, err)
}

func (e *ReadError) Unwrap() error { return e.Err }

// IsFatal reports whether err ends the run.
func IsFatal(err error) bool {
	_, isReadError := errors.AsType[*ReadError](err)
	return isReadError || errors.Is(err, context.Canceled) || errors.Is(err, context.DeadlineExceeded)
}

// Watch returns f with every failure of its Open and its reads made a ReadError,
// and with the bytes of each read reported to seen.
func (f File) Watch(seen func(bytes int)) File {
	open := f.Open
	if open == nil || f.Stamp == DanglingStamp {
		return f
	}
	f.Open = func(ctx context.Context) (io.ReadCloser, error) {
		content, err := open(ctx)
		if err != nil {
			return nil, &ReadError{f.Name, err}
		}
		w := watched{content, f.Name, seen}
		if at, ok := content.(io.ReaderAt); ok && f.Size >= 0 {
			return watchedAt{w, at, f.Size}, nil
		}
		return w, nil
	}
	return f
}

// watched and watchedAt are the contents that Watch opens.
type watched struct {
	io.ReadCloser
	name string
	seen func(int)
}

func (w watched) Read(p []byte) (int, error) { return w.report(w.ReadCloser.Read(p)) }

func (w watched) report(n int, err error) (int, error) {
	w.seen(n)
	if err != nil && !errors.Is(err, io.EOF) {
		err = &ReadError{w.name, err}
	}
	return n, err
}

type watchedAt struct {
	watched
	at   io.ReaderAt
	size int64
}

func (w watchedAt) ReadAt(p []byte, offset int64) (int, error) {
	if offset < 0 || offset > w.size {
		return 0, io.EOF // a damaged archive may point anywhere, which is no failure of the system
	}
	n, err := w.at.ReadAt(p, offset)
	if n < len(p) && errors.Is(err, io.EOF) && offset+int64(n) < w.size {
		err = errors.New("it has become shorter since the run began")
	}
	return w.report(n, err)
}
