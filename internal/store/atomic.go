package store

import (
	"cmp"
	"crypto/rand"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"strings"

	"golang.org/x/sync/errgroup"
)

const (
	tempPrefix = ".boardmill-"
	tempSuffix = ".tmp"
	// syncEvery is how many bytes are written before they are synced in the background, so that Commit has little left to wait for.
	syncEvery = 1 << 20
)

// An atomicFile is being written. Where the system allows it, it has no name until Commit, so that
// a process that is killed leaves nothing behind. Elsewhere it has a temporary one.
type atomicFile struct {
	temp *os.File
	// tempName is the name from which Commit renames the file. An unnamed file gets it only then.
	tempName string
	unnamed  bool
	path     string
	unsynced int
	syncing  errgroup.Group // has at most one goroutine
}

// CreateLocal starts a file that Commit will put at path, and makes the folders on the way.
// If it replaces a file, it gets that one's mode.
func CreateLocal(path string) (Writer, error) {
	if err := makeFolders(parentOf(path)); err != nil {
		return nil, writeError(path, err)
	}
	return createIn(parentOf(path), path)
}

// createIn starts a file in tempDir, which must be on path's file system.
func createIn(tempDir, path string) (Writer, error) {
	f := &atomicFile{tempName: newTempName(tempDir), path: path}
	f.syncing.SetLimit(1)
	var err error
	f.temp, err = openUnnamed(tempDir, modeFor(path))
	f.unnamed = err == nil
	if !f.unnamed {
		f.temp, err = os.OpenFile(f.tempName, os.O_WRONLY|os.O_CREATE|os.O_EXCL, modeFor(path))
	}
	if err != nil {
		return nil, writeError(path, err)
	}
	CopyMode(f.temp.Name(), path)
	return f, nil
}

func newTempName(dir string) string {
	return dir + string(filepath.Separator) + tempPrefix + rand.Text() + tempSuffix
}

// modeFor returns the mode with which new content for path is at no moment open to more users than the old.
func modeFor(path string) fs.FileMode {
	if old, err := os.Stat(path); err == nil {
		return old.Mode().Perm()
	}
	return 0o666
}

// CopyMode gives the file at path the permissions of the regular file at from, if there is one, and
// its owner and group as far as this process may. Not every file system has these, so it cannot fail.
func CopyMode(path, from string) {
	info, err := os.Stat(from)
	if err != nil || !info.Mode().IsRegular() {
		return
	}
	copyOwner(path, info)
	_ = os.Chmod(path, info.Mode().Perm())
}

// IsTemp reports whether name is that of a temporary file of this package.
func IsTemp(name string) bool {
	name = filepath.Base(name)
	return strings.HasPrefix(name, tempPrefix) && strings.HasSuffix(name, tempSuffix)
}

// Write appends to the file.
func (f *atomicFile) Write(p []byte) (int, error) {
	n, err := f.temp.Write(p)
	if f.unsynced += n; f.unsynced >= syncEvery && f.syncing.TryGo(f.temp.Sync) {
		f.unsynced = 0
	}
	return n, writeError(f.path, err)
}

// Commit syncs the file and renames it into place. On failure an earlier file at the path is unharmed.
func (f *atomicFile) Commit() (tag string, err error) {
	defer f.Abort()
	return "", writeError(f.path, f.putInPlace())
}

func (f *atomicFile) putInPlace() error {
	// The system reports a failed write to one sync only, which may be an earlier one.
	if err := cmp.Or(f.temp.Sync(), f.syncing.Wait()); err != nil {
		return err
	}
	if f.unnamed {
		if err := link(f.temp, f.tempName); err != nil {
			return err
		}
	}
	if err := f.temp.Close(); err != nil {
		return err
	}
	// A table's folder is made only now, because readers fail on an empty one.
	if err := os.MkdirAll(parentOf(f.path), 0o777); err != nil {
		return err
	}
	if err := os.Rename(f.tempName, f.path); err != nil {
		return err
	}
	SyncDir(parentOf(f.path))
	return nil
}

// Abort discards the file. After Commit it does nothing, so it can be deferred.
func (f *atomicFile) Abort() {
	_ = f.syncing.Wait() // Windows cannot remove a file that is in use
	_ = f.temp.Close()
	_ = os.Remove(f.tempName)
}

// SyncDir makes the renames and removals in a folder durable. Some systems cannot sync a folder,
// so a failure is ignored; the files are whole either way.
func SyncDir(path string) {
	if dir, err := os.Open(path); err == nil {
		_ = dir.Sync()
		_ = dir.Close()
	}
}

// writeError words a failure to write the file at path. It leaves out the system call and
// the name that the call was given, which may be a temporary one. For nil it returns nil.
func writeError(path string, err error) error {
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
