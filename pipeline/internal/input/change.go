package input

import (
	"context"
	"io"
	"io/fs"
	"os"
	"runtime"
	"slices"
	"strconv"

	"golang.org/x/sync/errgroup"

	"github.com/boardmill/boardmill/internal/store"
)

// A state tells a file on disk from what it is after any write. Programs can set the time of
// modification back, as "cp -p" does, but not the time of the last change.
type state struct {
	size     int64
	modified string
	changed  int64
}

func stateOf(info fs.FileInfo) state {
	return state{info.Size(), strconv.FormatInt(info.ModTime().UnixNano(), 10), changeTime(info)}
}

func (f *File) hasChanged() bool {
	info, err := f.stat()
	return err != nil || stateOf(info) != f.found
}

// At returns a file that another process has found, to be read from a path. It opens only if it still is as it was then.
func (f File) At(path string) File {
	f.found = state{f.Size, f.Stamp, f.Changed}
	f.stat = func() (fs.FileInfo, error) { return os.Stat(path) }
	f.Open = func(context.Context) (io.ReadCloser, error) {
		if _, err := f.stat(); err != nil {
			return nil, err
		}
		if f.hasChanged() {
			return nil, store.ErrChanged
		}
		return openFile(path, true)
	}
	return f
}

// CheckUnchanged fails with store.ErrChanged if a file on disk has been written since it was found, as its rows
// may then be a mix of old and new. S3 makes that check with every request.
// Files that were empty or are among the skipped do not count: a run's own log may lie among its inputs.
func CheckUnchanged(files []File, skipped []string) error {
	skipped = slices.Sorted(slices.Values(skipped))
	var group errgroup.Group
	group.SetLimit(runtime.GOMAXPROCS(0))
	for some := range slices.Chunk(files, statsPerTask) {
		group.Go(func() error {
			for _, f := range some {
				if _, isSkipped := slices.BinarySearch(skipped, f.Name); f.found.size > 0 && !isSkipped && f.hasChanged() {
					return &ReadError{f.Name, store.ErrChanged}
				}
			}
			return nil
		})
	}
	return group.Wait()
}

// CheckNotAmong fails if one of the files is an output on disk, under any name or as standard input, or one in S3.
func CheckNotAmong(files []File, outputs []fs.FileInfo, urls []string) error {
	alike := map[state][]fs.FileInfo{}
	for _, info := range outputs {
		alike[stateOf(info)] = append(alike[stateOf(info)], info)
	}
	for _, f := range files {
		isOutput := slices.Contains(urls, f.Name)
		if len(alike[f.found]) > 0 {
			info, err := f.stat()
			isOutput = err == nil && holdsSame(alike[f.found], info)
		}
		if isOutput {
			return errIsOutput(f.Name)
		}
	}
	return nil
}
