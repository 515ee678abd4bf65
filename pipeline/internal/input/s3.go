package input

import (
	"context"
	"io"
	"slices"
	"strings"

	"github.com/boardmill/boardmill/internal/store"
	"github.com/boardmill/boardmill/internal/store/s3store"
)

// findObjects returns the object at a URL, or else the wanted ones below it, in the order in which a folder is walked.
// Each has its URL as Name and its ETag as Stamp.
func (f *Finder) findObjects(ctx context.Context, url string) ([]File, error) {
	if f.isOutputURL(url) {
		return nil, errIsOutput(url)
	}
	if err := f.connect(ctx); err != nil {
		return nil, err
	}
	objects, err := f.s3.Find(ctx, url)
	if err != nil {
		return nil, &ReadError{url, err}
	}
	var files []File
	for _, object := range objects {
		file := File{Name: object.Name, Path: object.Name, Size: object.Size, Stamp: object.Tag, Named: object.Name == url, Filter: f.Filter}
		file.Below = strings.TrimPrefix(object.Name[len(url):], "/")
		if err := file.CheckNotVersioned(); err != nil {
			return nil, err
		}
		if file.IsWanted() && !f.isOutputURL(file.Name) {
			files = append(files, file)
		}
	}
	// A walk puts "a/b" before "a.txt", and S3's listing does not.
	slices.SortFunc(files, func(a, b File) int {
		return strings.Compare(strings.ReplaceAll(a.Name, "/", "\x00"), strings.ReplaceAll(b.Name, "/", "\x00"))
	})
	return files, f.OpenObjects(ctx, files)
}

// isOutputURL reports whether a URL is that of an output, or lies below one.
func (f *Finder) isOutputURL(url string) bool {
	return slices.ContainsFunc(f.OutputURLs, func(output string) bool {
		return strings.HasPrefix(url+"/", strings.TrimSuffix(output, "/")+"/")
	})
}

func (f *Finder) connect(ctx context.Context) (err error) {
	if f.s3 == nil {
		f.s3, err = s3store.Connect(ctx)
	}
	return err
}

// OpenObjects gives the files that are in S3 their Open. Reading one fails with store.ErrChanged if it no longer has its Stamp.
func (f *Finder) OpenObjects(ctx context.Context, files []File) error {
	var objects []store.Entry
	var reader *s3store.Reader
	for i, file := range files {
		if store.IsURL(file.Name) && file.Stamp != "" {
			n := len(objects)
			objects = append(objects, store.Entry{Name: file.Name, Size: file.Size, Tag: file.Stamp})
			files[i].Open = func(ctx context.Context) (io.ReadCloser, error) { return reader.Open(ctx, n) }
		}
	}
	if len(objects) == 0 {
		return nil
	}
	if err := f.connect(ctx); err != nil {
		return err
	}
	reader = f.s3.Reader(objects)
	return nil
}
