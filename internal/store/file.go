package store

import (
	"context"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"os"
	"path/filepath"
)

// A File is where the name of a single output leads. That is one of these:
//
//   - An object in S3.
//   - A stream: a pipe, a device or an open descriptor such as /dev/stdout. It is written
//     as the output is made, and is never replaced, read or removed.
//   - A regular file, which keeps the mode of the one that it replaces. Symbolic links are
//     followed, and missing folders are made.
type File interface {
	// Check finds what it can of the faults that Create or Commit would meet. It changes no file,
	// and so can be called before long work.
	Check(ctx context.Context) error
	// Create starts the output. The caller must Abort the Writer, also after Commit.
	Create(ctx context.Context) (Writer, error)
	// Inspect calls look with the present content. It fails with fs.ErrNotExist if there is none.
	Inspect(ctx context.Context, look func(*io.SectionReader) error) error
	// Remove removes the present content, if there is any. A link that led to it stays.
	Remove(ctx context.Context) error
}

// IsStdout reports whether a name stands for the caller's standard output.
// The other functions of this package do not know that writer, so callers test for it first.
func IsStdout(name string) bool { return name == "" || name == "-" }

// IsStream reports whether a name is that of standard output or of another stream.
func IsStream(name string) bool {
	if IsStdout(name) {
		return true
	}
	_, isStream := streamAt(name)
	return isStream
}

// Resolve returns where the name of a file leads. It creates and opens nothing.
func Resolve(ctx context.Context, name string) (File, error) {
	if IsURL(name) && s3File != nil {
		return s3File(ctx, name)
	}
	if err := checkNoURL(name, anyPlace()); err != nil {
		return nil, err
	}
	if s, isStream := streamAt(name); isStream {
		return s, nil
	}
	info, err := os.Stat(name)
	if err != nil && !errors.Is(err, fs.ErrNotExist) {
		return nil, writeError(name, err)
	}
	path := followLinks(name)
	if _, base := filepath.Split(path); base == "" || info != nil && info.IsDir() {
		return nil, fmt.Errorf("the output %s %w", name, ErrFolder)
	}
	return regularFile(path), nil
}

// Check resolves and checks the name of a file. Standard output always passes.
func Check(ctx context.Context, name string) error {
	if IsStdout(name) {
		return nil
	}
	file, err := Resolve(ctx, name)
	if err != nil {
		return err
	}
	return file.Check(ctx)
}

// Write writes a file with what fill writes. If that fails, an earlier file stays as it was.
func Write(ctx context.Context, name string, fill func(io.Writer) error) error {
	file, err := Resolve(ctx, name)
	if err != nil {
		return err
	}
	w, err := file.Create(ctx)
	if err != nil {
		return err
	}
	defer w.Abort()
	if err := fill(w); err != nil {
		return err
	}
	_, err = w.Commit()
	return err
}

// A regularFile is the path of a file on a file system. Its last element is not a link.
type regularFile string

func (f regularFile) Check(context.Context) error {
	// The folders that are missing are made only with the file, so try the nearest that exists.
	folder := parentOf(string(f))
	for isMissing(folder) && folder != parentOf(folder) {
		folder = parentOf(folder)
	}
	trial, err := createIn(folder, string(f))
	if err == nil {
		trial.Abort()
	}
	return err
}

func (f regularFile) Create(context.Context) (Writer, error) { return CreateLocal(string(f)) }

func (f regularFile) Inspect(_ context.Context, look func(*io.SectionReader) error) error {
	file, err := os.Open(string(f))
	if err != nil {
		return err
	}
	defer func() { _ = file.Close() }()
	info, err := file.Stat()
	if err != nil {
		return err
	}
	return look(io.NewSectionReader(file, 0, info.Size()))
}

func (f regularFile) Remove(context.Context) error { return unlessMissing(os.Remove(string(f))) }
