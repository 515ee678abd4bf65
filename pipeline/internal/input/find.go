package input

import (
	"context"
	"fmt"
	"io"
	"io/fs"
	"os"
	"path/filepath"
	"runtime"
	"slices"
	"strings"

	"golang.org/x/sync/errgroup"

	"github.com/boardmill/boardmill/internal/store"
	"github.com/boardmill/boardmill/internal/store/s3store"
)

// StdinName is the source of boards from standard input.
const StdinName = "stdin"

// A Finder turns paths into files.
type Finder struct {
	Stdin  io.Reader
	Filter Filter
	// Outputs holds the files and folders that the run writes, which are never read.
	Outputs []fs.FileInfo
	// OutputURLs holds those in S3.
	OutputURLs []string

	s3 *s3store.Client // nil until it is needed
}

// Find returns the file at path, the files below it in name order, or standard input for "-".
func (f *Finder) Find(ctx context.Context, path string) ([]File, error) {
	if path == "-" {
		file := f.stdin()
		if file.stat != nil {
			if info, err := file.stat(); err == nil && f.isOutput(info) {
				return nil, errIsOutput(StdinName)
			}
		}
		return []File{file}, nil
	}
	if store.IsURL(path) {
		return f.findObjects(ctx, path)
	}
	info, err := os.Stat(path)
	switch {
	case err != nil:
		return nil, &ReadError{path, err}
	case f.isOutput(info):
		return nil, errIsOutput(path)
	}
	absolute, err := filepath.Abs(path)
	if err != nil {
		return nil, &ReadError{path, err}
	}
	file := File{Name: validName(filepath.ToSlash(path)), Path: validName(filepath.ToSlash(absolute)), Filter: f.Filter}
	if info.IsDir() {
		return f.walk(ctx, nil, file, path, []fs.FileInfo{info})
	}
	file.Named = true
	file = file.onDisk(path, info)
	if store.IsStream(path) { // a name such as /dev/stdin leads to another file in each run
		file.Stamp, file.Changed = "", 0
	}
	return []File{file}, nil
}

func errIsOutput(name string) error {
	return fmt.Errorf("%s is both an input and the output; expected an output of its own", name)
}

func (f *Finder) isOutput(info fs.FileInfo) bool { return holdsSame(f.Outputs, info) }

func holdsSame(infos []fs.FileInfo, info fs.FileInfo) bool {
	return slices.ContainsFunc(infos, func(other fs.FileInfo) bool { return os.SameFile(info, other) })
}

// stdin returns standard input. If that is redirected from a file, it is read in parallel like any other.
func (f *Finder) stdin() File {
	file := File{Name: StdinName, Path: StdinName, Size: -1, Named: true, Filter: f.Filter}
	file.Open = func(context.Context) (io.ReadCloser, error) { return io.NopCloser(f.Stdin), nil }
	system, ok := f.Stdin.(*os.File)
	if !ok {
		return file
	}
	info, statErr := system.Stat()
	at, seekErr := system.Seek(0, io.SeekCurrent)
	if statErr != nil || seekErr != nil || !info.Mode().IsRegular() || info.Size() <= at {
		widenPipe(system)
		return file
	}
	file.Size = info.Size() - at
	file.stat, file.found = system.Stat, stateOf(info)
	file.Open = func(context.Context) (io.ReadCloser, error) {
		return section{io.NewSectionReader(system, at, file.Size)}, nil
	}
	return file
}

type section struct{ *io.SectionReader }

func (section) Close() error { return nil }

// onDisk returns the file with the size, the stamp and the content of the one at path.
func (f File) onDisk(path string, info fs.FileInfo) File {
	file := f
	file.Size = -1
	if info.Mode().IsRegular() {
		file.stat = func() (fs.FileInfo, error) { return os.Stat(path) }
		file.found = stateOf(info)
		file.Size, file.Stamp, file.Changed = file.found.size, file.found.modified, file.found.changed
	}
	file.Open = func(context.Context) (io.ReadCloser, error) { return openFile(path, file.Size >= 0) }
	return file
}

func validName(name string) string { return strings.ToValidUTF8(name, "\uFFFD") }

// walk appends the wanted files below a folder, which is at dir. within holds it and the folders above it. Links are followed.
func (f *Finder) walk(ctx context.Context, files []File, folder File, dir string, within []fs.FileInfo) ([]File, error) {
	paths, infos, err := list(ctx, dir)
	if err != nil {
		return nil, err
	}
	for i, path := range paths {
		info := infos[i]
		file := folder.child(validName(filepath.Base(path)))
		if err := file.CheckNotVersioned(); err != nil {
			return nil, err
		}
		switch {
		case info != nil && f.isOutput(info), file.isExcluded():
		case info != nil && info.IsDir() && !holdsSame(within, info):
			files, err = f.walk(ctx, files, file, path, append(within, info))
			if err != nil {
				return nil, err
			}
		case !file.IsWanted():
		case info == nil:
			files = append(files, DanglingLink(file.Name))
		case info.Mode().IsRegular():
			files = append(files, file.onDisk(path, info))
		default: // a pipe, a device, or a link back into a folder above
			files = append(files, file)
		}
	}
	return files, nil
}

// statsPerTask is how many entries one goroutine looks up. In a large folder that takes longer than listing it.
const statsPerTask = 256

// list returns a folder's entries in name order, with a nil FileInfo for a link that leads nowhere.
func list(ctx context.Context, dir string) ([]string, []fs.FileInfo, error) {
	entries, err := os.ReadDir(dir)
	if err != nil {
		return nil, nil, &ReadError{dir, err}
	}
	if !os.IsPathSeparator(dir[len(dir)-1]) {
		dir += string(filepath.Separator)
	}
	paths := make([]string, len(entries))
	infos := make([]fs.FileInfo, len(entries))
	var group errgroup.Group
	group.SetLimit(runtime.GOMAXPROCS(0))
	for first := 0; first < len(entries); first += statsPerTask {
		group.Go(func() error {
			for i := first; i < min(first+statsPerTask, len(entries)) && ctx.Err() == nil; i++ {
				paths[i] = dir + entries[i].Name()
				info, err := os.Stat(paths[i])
				if err == nil {
					infos[i] = info
				} else if entries[i].Type()&fs.ModeSymlink == 0 && !os.IsNotExist(err) {
					return &ReadError{paths[i], err}
				}
			}
			return ctx.Err()
		})
	}
	return paths, infos, group.Wait()
}
