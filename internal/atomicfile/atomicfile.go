// Package atomicfile writes files that appear under their final name only when whole and synced.
package atomicfile

import (
	"crypto/rand"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"os"
	"path/filepath"
	"strings"
)

const (
	tempPrefix = ".boardmill-"
	tempSuffix = ".tmp"
)

// A File is being written under a temporary name.
type File struct {
	temp    *os.File
	path    string
	written int64
	flushed int64
}

// Create starts a file that Commit will put at path.
func Create(path string) (*File, error) { return CreateIn(filepath.Dir(path), path) }

// CreateIn is Create with the temporary file in tempDir, which must be on path's file system.
func CreateIn(tempDir, path string) (*File, error) {
	name := filepath.Join(tempDir, tempPrefix+rand.Text()+tempSuffix)
	temp, err := os.OpenFile(name, os.O_WRONLY|os.O_CREATE|os.O_EXCL, 0o666)
	if err != nil {
		return nil, describe(path, err)
	}
	return &File{temp: temp, path: path}, nil
}

// IsTemp reports whether name is that of a temporary file of this package.
func IsTemp(name string) bool {
	name = filepath.Base(name)
	return strings.HasPrefix(name, tempPrefix) && strings.HasSuffix(name, tempSuffix)
}

// Write appends to the file. It has the system start writing every few megabytes,
// so that Commit has little left to wait for.
func (f *File) Write(p []byte) (int, error) {
	const flushEvery = 1 << 20
	n, err := f.temp.Write(p)
	if f.written += int64(n); f.written-f.flushed >= flushEvery {
		startFlush(f.temp, f.flushed, f.written-f.flushed)
		f.flushed = f.written
	}
	return n, describe(f.path, err)
}

// Commit syncs the file and renames it into place. On failure an earlier file at the path is unharmed.
func (f *File) Commit() error {
	defer f.Abort()
	if err := f.temp.Sync(); err != nil {
		return describe(f.path, err)
	}
	if err := f.temp.Close(); err != nil {
		return describe(f.path, err)
	}
	if err := os.Rename(f.temp.Name(), f.path); err != nil {
		return describe(f.path, err)
	}
	syncDir(filepath.Dir(f.path))
	return nil
}

// Abort discards the file. After Commit it does nothing, so it can be deferred.
func (f *File) Abort() {
	_ = f.temp.Close()
	_ = os.Remove(f.temp.Name())
}

// Write puts what fill writes at path, or nothing if it fails.
func Write(path string, fill func(io.Writer) error) error {
	f, err := Create(path)
	if err != nil {
		return err
	}
	defer f.Abort()
	if err := fill(f); err != nil {
		return err
	}
	return f.Commit()
}

// syncDir makes a rename durable. Some systems cannot sync a folder; the file is whole either way.
func syncDir(path string) {
	if dir, err := os.Open(path); err == nil {
		_ = dir.Sync()
		_ = dir.Close()
	}
}

// describe names the final path in place of the temporary one.
func describe(path string, err error) error {
	if err == nil {
		return nil
	}
	if pathErr, ok := errors.AsType[*fs.PathError](err); ok {
		err = pathErr.Err
	} else if linkErr, ok := errors.AsType[*os.LinkError](err); ok {
		err = linkErr.Err
	}
	return fmt.Errorf("cannot write %s: %w", path, err)
}
