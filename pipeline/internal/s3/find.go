// Package s3 finds and reads inputs in S3.
package s3

import (
	"context"
	"errors"
	"fmt"
	"io/fs"
	"slices"
	"strings"

	"github.com/minio/minio-go/v7"

	"github.com/boardmill/boardmill/internal/s3store"
	"github.com/boardmill/boardmill/pipeline/internal/input"
)

var errEmpty = errors.New("no such object or folder")

// IsURL reports whether a path is one in S3.
func IsURL(path string) bool { return s3store.IsURL(path) }

// A Client reads inputs from one endpoint.
type Client struct{ endpoint *s3store.Client }

// Connect returns a Client that is set up by the AWS environment variables. It sends nothing yet.
func Connect() (*Client, error) {
	client, err := s3store.Connect()
	if err != nil {
		return nil, err
	}
	return &Client{client}, nil
}

// Find returns the object at a URL, or else those below it, in the order in which a folder is walked.
// It leaves out what the filter does not take, and the outputs, which are URLs of objects or folders.
func (c *Client) Find(ctx context.Context, url string, filter input.Filter, outputs []string) ([]input.File, error) {
	if isWithin(url, outputs) {
		return nil, fmt.Errorf("%s is both an input and the output; expected an output of its own", url)
	}
	files, err := c.describe(ctx, url)
	if err != nil {
		return nil, &input.ReadError{Name: url, Err: err}
	}
	for i := range files {
		files[i].Path, files[i].Filter = files[i].Name, filter
	}
	files = slices.DeleteFunc(files, func(f input.File) bool { return !f.IsWanted() || isWithin(f.Name, outputs) })
	c.Attach(files)
	return files, nil
}

// isWithin reports whether a URL is one of the others, or lies below one.
func isWithin(url string, others []string) bool {
	return slices.ContainsFunc(others, func(other string) bool {
		return strings.HasPrefix(url+"/", strings.TrimSuffix(other, "/")+"/")
	})
}

func (c *Client) describe(ctx context.Context, url string) ([]input.File, error) {
	bucket, key := s3store.Split(url)
	if key == "" || strings.HasSuffix(key, "/") {
		return c.describeFolder(ctx, bucket, key)
	}
	object, err := c.endpoint.Stat(ctx, bucket, key)
	switch {
	case err == nil && !isFolderMarker(object):
		return []input.File{{Name: url, Size: object.Size, Stamp: object.ETag, Named: true}}, nil
	case err == nil, errors.Is(err, fs.ErrNotExist):
		return c.describeFolder(ctx, bucket, key+"/")
	case !errors.Is(err, fs.ErrPermission):
		return nil, err
	}
	// A policy for "corpus/*" does not cover the key "corpus" itself.
	files, listErr := c.describeFolder(ctx, bucket, key+"/")
	switch {
	case errors.Is(listErr, errEmpty):
		return nil, fmt.Errorf("there is no such folder, and as an object: %w", err)
	case errors.Is(listErr, fs.ErrPermission):
		return nil, fmt.Errorf("both as an object and as a folder: %w", listErr)
	}
	return files, listErr
}

// isFolderMarker reports whether an object is the empty one by which some servers show a folder.
func isFolderMarker(object minio.ObjectInfo) bool {
	return object.Size <= 0 && (object.ETag == "" || strings.Contains(object.ContentType, "directory"))
}

// describeFolder returns the objects below a prefix.
func (c *Client) describeFolder(ctx context.Context, bucket, prefix string) ([]input.File, error) {
	objects, err := c.endpoint.Objects(ctx, bucket, prefix)
	if err != nil {
		return nil, err
	}
	if len(objects) == 0 && prefix != "" {
		return nil, errEmpty
	}
	root := s3store.Scheme + bucket + "/"
	files := make([]input.File, len(objects))
	for i, object := range objects {
		files[i] = input.File{Name: root + object.Key, Below: strings.TrimPrefix(object.Key, prefix), Size: object.Size, Stamp: object.ETag}
	}
	slices.SortStableFunc(files, func(a, b input.File) int { return compareAsWalked(a.Name, b.Name) })
	return files, nil
}

// compareAsWalked puts "a/b" before "a.txt", as a file system's walk does and S3's listing does not.
func compareAsWalked(a, b string) int {
	for i := range min(len(a), len(b)) {
		switch {
		case a[i] == b[i]:
		case a[i] == '/':
			return -1
		case b[i] == '/':
			return 1
		default:
			return int(a[i]) - int(b[i])
		}
	}
	return len(a) - len(b)
}
