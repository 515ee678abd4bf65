// Package access tells which files other processes read, by the times of access that a file system keeps.
// Unlike the log of 'go test', those also show what an init function, TestMain or a child process has read.
package access

import (
	"errors"
	"io/fs"
	"os"
	"path"
	"path/filepath"
	"time"
)

// longAgo is before any file was changed. Even a file system that is mounted with relatime then notes the next read.
var longAgo = time.Unix(1, 0)

// Reads calls run, and reports whether any of the files below a folder was read meanwhile, or may be read by a longer run:
// its folder was listed, or a file of its kind beside it was read. Where that cannot be told, it reports true. The names have slashes.
func Reads(folder string, names []string, run func()) bool {
	root, err := os.OpenRoot(folder) // a symbolic link may lead anywhere, and nothing outside may be touched
	if err != nil {
		return true
	}
	defer func() { _ = root.Close() }()
	watched := map[string]bool{}
	for _, name := range names {
		// A name may be that of a submodule, and so of a folder.
		err := fs.WalkDir(root.FS(), name, func(name string, _ fs.DirEntry, err error) error {
			watched[name] = err == nil
			return err
		})
		if err != nil && !errors.Is(err, fs.ErrNotExist) {
			return true
		}
		parent := path.Dir(name)
		for _, err := root.Stat(parent); err != nil && parent != "."; _, err = root.Stat(parent) {
			parent = path.Dir(parent)
		}
		watched[parent] = true
		siblings, _ := fs.ReadDir(root.FS(), parent)
		for _, sibling := range siblings {
			if sibling.Type().IsRegular() && path.Ext(sibling.Name()) == path.Ext(name) {
				watched[path.Join(parent, sibling.Name())] = true
			}
		}
	}
	if len(names) > 0 && !notesReads(root) {
		return true
	}
	for name, exists := range watched {
		if exists && root.Chtimes(name, longAgo, time.Time{}) != nil {
			return true
		}
	}
	run()
	for name, exists := range watched {
		if exists && wasRead(filepath.Join(folder, name)) {
			return true
		}
	}
	return false
}

// notesReads reports whether the file system keeps times of access, which it does not if it is mounted with noatime or nodiratime.
func notesReads(root *os.Root) bool {
	if root.Chtimes(".", longAgo, time.Time{}) != nil || wasRead(root.Name()) {
		return false
	}
	_, err := os.ReadDir(root.Name())
	return err == nil && wasRead(root.Name())
}
