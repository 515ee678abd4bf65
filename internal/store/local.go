package store

import (
	"context"
	"errors"
	"io"
	"io/fs"
	"os"
	"path/filepath"
	"strings"

	"github.com/boardmill/boardmill/internal/schema"
)

// Local is the folder at a path.
type Local string

// Path implements Store.
func (l Local) Path(name string) string { return filepath.Join(string(l), filepath.FromSlash(name)) }

// List implements Store. It goes one folder deep, which is as deep as tables lie.
func (l Local) List(ctx context.Context, prefix string) ([]Entry, error) {
	found, err := os.ReadDir(l.Path(prefix))
	if err != nil {
		return nil, unlessMissing(err)
	}
	var entries []Entry
	for _, entry := range found {
		name := prefix + entry.Name()
		info, err := os.Stat(l.Path(name))
		switch {
		case ctx.Err() != nil:
			return nil, ctx.Err()
		case errors.Is(err, fs.ErrNotExist):
			// Another shard has just renamed it, or it is a dangling link.
		case err != nil:
			return nil, err
		case !info.IsDir():
			entries = append(entries, Entry{Name: name, Size: info.Size()})
		case prefix != "":
			entries = append(entries, Entry{Name: name + "/"})
		default:
			below, err := l.List(ctx, name+"/")
			if errors.Is(err, fs.ErrPermission) {
				below = []Entry{{Name: name + "/"}}
			} else if err != nil {
				return nil, err
			}
			entries = append(entries, below...)
		}
	}
	return entries, nil
}

func unlessMissing(err error) error {
	if errors.Is(err, fs.ErrNotExist) {
		return nil
	}
	return err
}

// Open implements Store.
func (l Local) Open(_ context.Context, name string) (io.ReadCloser, error) {
	f, err := os.Open(l.Path(name))
	if err != nil {
		return nil, err
	}
	return f, nil
}

// Create implements Store.
func (l Local) Create(_ context.Context, name string) (Writer, error) {
	if err := os.MkdirAll(l.Path(schema.WorkFolder), 0o777); err != nil {
		return nil, err
	}
	return createIn(l.Path(schema.WorkFolder), l.Path(name))
}

// Remove implements Store.
func (l Local) Remove(_ context.Context, name string) error {
	if !strings.HasSuffix(name, "/") {
		return unlessMissing(os.Remove(l.Path(name)))
	}
	if info, err := os.Lstat(l.Path(name)); err == nil && info.IsDir() {
		_ = os.Remove(l.Path(name)) // it fails if the user keeps something there
	}
	return nil
}

// MakeFolder makes a local folder if it is missing. A run that fails can call undo, which
// removes the folder again if it was made here and is still empty.
func MakeFolder(name string) (undo func(), err error) {
	path := filepath.Clean(name) // as Local does
	isNew := isMissing(path)
	if err := makeFolders(path); err != nil {
		return nil, writeError(path, err)
	}
	return func() {
		if isNew {
			_ = os.Remove(followLinks(path))
		}
	}, nil
}

// maxLinks ends a loop of links. The system's own limit is lower, so os.Stat reports such a loop.
const maxLinks = 255

// followLinks returns the path at the end of a chain of symbolic links, where nothing need exist.
// It stops at the name of a descriptor. It never cleans a path, because ".." may follow a link.
func followLinks(path string) string {
	for range maxLinks {
		if _, isDescriptor := descriptorAt(path); isDescriptor {
			break
		}
		target, err := os.Readlink(path)
		if err != nil {
			break
		}
		if !filepath.IsAbs(target) {
			folder, _ := filepath.Split(path)
			target = folder + target
		}
		path = target
	}
	return path
}

// makeFolders is os.MkdirAll, but also makes the folders that dangling links lead to.
func makeFolders(path string) error {
	if isMissing(path) {
		path = followLinks(trimSeparators(path))
		if parent := parentOf(path); parent != path {
			if err := makeFolders(parent); err != nil {
				return err
			}
		}
	}
	return os.MkdirAll(path, 0o777)
}

func isMissing(path string) bool {
	_, err := os.Stat(path)
	return errors.Is(err, fs.ErrNotExist)
}

// parentOf returns a path without its last element, and does not clean the rest.
func parentOf(path string) string {
	parent, _ := filepath.Split(trimSeparators(path))
	if parent == "" {
		return "."
	}
	return parent
}

// trimSeparators removes the separators at the end of a path that is not a root.
func trimSeparators(path string) string {
	root := len(filepath.VolumeName(path)) + 1
	for len(path) > root && os.IsPathSeparator(path[len(path)-1]) {
		path = path[:len(path)-1]
	}
	return path
}
