package folder

import (
	"context"
	"errors"
	"io"
	"path/filepath"
	"strings"
	"unicode/utf8"

	"github.com/boardmill/boardmill/internal/store"
	"github.com/boardmill/boardmill/pipeline/internal/input"
)

// file returns a planned input, which opens only if it still is as it was then.
func (in Input) file(dir string, filter input.Filter) input.File {
	if in.Stamp == input.DanglingStamp {
		return input.DanglingLink(in.Name)
	}
	f := input.File{Name: in.Name, Size: in.Size, Stamp: in.Stamp, Named: in.Named, Below: in.Below, Filter: filter}
	path := filepath.FromSlash(in.Name)
	if !filepath.IsAbs(path) {
		path = dir + string(filepath.Separator) + path // not cleaned, as ".." may follow a link
	}
	f.Path = filepath.ToSlash(filepath.Clean(path))
	if store.IsURL(in.Name) {
		f.Path = in.Name
	}
	if in.Stamp == "" {
		return f
	}
	f.Open = func(ctx context.Context) (io.ReadCloser, error) {
		found, err := new(input.Finder).Find(ctx, path)
		if readErr, ok := errors.AsType[*input.ReadError](err); ok {
			return nil, readErr.Err
		} else if err != nil {
			return nil, err
		}
		if len(found) != 1 || found[0].Size != in.Size || found[0].Stamp != in.Stamp {
			return nil, store.ErrChanged
		}
		return found[0].Open(ctx)
	}
	return f
}

// hasReplacedName reports whether a file's name was not UTF-8 and has been replaced, so that a worker cannot open it by that name.
func hasReplacedName(f input.File) bool {
	return f.Open != nil && !store.IsURL(f.Name) && strings.ContainsRune(f.Name, utf8.RuneError)
}
