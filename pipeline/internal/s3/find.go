package s3

import (
	"context"
	"errors"
	"fmt"
	"io/fs"
	"slices"
	"strings"

	"github.com/minio/minio-go/v7"

	"github.com/boardmill/boardmill/pipeline/internal/input"
)

// Find returns the object at a URL, or else those below it, in the order in which a folder is walked.
// It leaves out the outputs, which are URLs of objects or folders.
func (c *Client) Find(ctx context.Context, url string, outputs []string) ([]input.File, error) {
	isOutput := func(name string) bool {
		return slices.ContainsFunc(outputs, func(output string) bool { return strings.HasPrefix(name+"/", strings.TrimSuffix(output, "/")+"/") })
	}
	if isOutput(url) {
		return nil, fmt.Errorf("%s is both an input and the output; expected an output of its own", url)
	}
	files, err := c.describe(ctx, url)
	if err != nil {
		return nil, &input.ReadError{Name: url, Err: err}
	}
	files = slices.DeleteFunc(files, func(f input.File) bool { return isOutput(f.Name) })
	c.Attach(files)
	return files, nil
}

func (c *Client) describe(ctx context.Context, url string) ([]input.File, error) {
	bucket, key := split(url)
	if key != "" && !strings.HasSuffix(key, "/") {
		object, err := c.core.StatObject(ctx, bucket, key, minio.StatObjectOptions{})
		// Some servers show a folder as an empty object.
		if err = explain(err); err == nil && (object.Size > 0 || object.ETag != "" && !strings.Contains(object.ContentType, "directory")) {
			return []input.File{{Name: url, Size: object.Size, Stamp: object.ETag, Named: true}}, nil
		} else if err != nil && !errors.Is(err, fs.ErrNotExist) {
			return nil, err
		}
		key += "/"
	}
	objects, err := c.list(ctx, bucket, key)
	if err != nil {
		return nil, err
	}
	if len(objects) == 0 && key != "" {
		return nil, errors.New("no such object or folder")
	}
	files := make([]input.File, len(objects))
	for i, object := range objects {
		files[i] = input.File{Name: scheme + bucket + "/" + object.Key, Size: object.Size, Stamp: object.ETag}
		steps := strings.Split(strings.TrimPrefix(object.Key, key), "/")
		if hidden := slices.IndexFunc(steps, input.IsHidden); hidden >= 0 {
			files[i] = input.File{Name: scheme + bucket + "/" + key + strings.Join(steps[:hidden+1], "/")}
		}
	}
	slices.SortStableFunc(files, func(a, b input.File) int { return compareAsWalked(a.Name, b.Name) })
	return slices.CompactFunc(files, func(a, b input.File) bool { return a.Name == b.Name }), nil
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
