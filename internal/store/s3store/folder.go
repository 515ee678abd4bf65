package s3store

import (
	"bytes"
	"context"
	"crypto/md5"
	"encoding/base64"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"os"
	"path"
	"strings"
	"time"

	"github.com/aws/aws-sdk-go-v2/aws"
	"github.com/aws/aws-sdk-go-v2/service/s3"
	"github.com/aws/aws-sdk-go-v2/service/s3/types"

	"github.com/boardmill/boardmill/internal/store"
)

const (
	// inMemory is the size up to which a file is held in memory during its transfer.
	inMemory = 16 << 20
	// largestPut is the most that S3 takes in one request.
	largestPut = 5_000_000_000
	// cleanupTime is how long an interrupted run waits for the removal of an unfinished upload.
	cleanupTime = 2 * time.Second
)

// An s3Folder is the Store of the objects below a prefix.
type s3Folder struct {
	*Client
	bucket, prefix string
}

func openFolder(ctx context.Context, url string) (store.Store, error) { return openS3Folder(ctx, url) }

func openS3Folder(ctx context.Context, url string) (*s3Folder, error) {
	bucket, prefix := splitURL(strings.TrimRight(url, "/") + "/")
	if bucket == "" || !strings.HasPrefix(url, scheme+bucket) {
		return nil, fmt.Errorf("an output in S3 without a bucket; expected %sBUCKET/KEY", scheme)
	}
	client, err := Connect(ctx)
	return &s3Folder{client, bucket, prefix}, err
}

func (f *s3Folder) Path(name string) string {
	return strings.TrimSuffix(scheme+f.bucket+"/"+f.prefix+name, "/")
}

// failure adds the action and the object's URL to an error, which may be nil.
func (f *s3Folder) failure(verb, name string, err error) error {
	if err == nil {
		return nil
	}
	return fmt.Errorf("cannot %s %s: %w", verb, f.Path(name), err)
}

func (f *s3Folder) List(ctx context.Context, prefix string) ([]store.Entry, error) {
	entries, err := f.list(ctx, f.bucket, f.prefix+prefix)
	for i := range entries {
		entries[i].Name = strings.TrimPrefix(entries[i].Name, f.prefix)
	}
	return entries, err
}

// Open reads a small file whole, so that a transfer that breaks off can be tried again.
func (f *s3Folder) Open(ctx context.Context, name string) (io.ReadCloser, error) {
	for try := 1; ; try++ {
		answer, err := f.get(ctx, &s3.GetObjectInput{Bucket: &f.bucket, Key: aws.String(f.prefix + name)})
		if err != nil {
			return nil, f.failure("read", name, err)
		}
		if aws.ToInt64(answer.ContentLength) > inMemory {
			return answer.Body, nil
		}
		content, err := io.ReadAll(answer.Body)
		_ = answer.Body.Close()
		if err == nil || try == transferTries {
			return io.NopCloser(bytes.NewReader(content)), f.failure("read", name, err)
		}
	}
}

func (f *s3Folder) Remove(ctx context.Context, name string) error {
	if strings.HasSuffix(name, "/") {
		return nil // S3 has no empty folders.
	}
	err := f.send(ctx, f.bucket, func(region inRegion) error {
		_, err := f.api.DeleteObject(ctx, &s3.DeleteObjectInput{Bucket: &f.bucket, Key: aws.String(f.prefix + name)}, region)
		return err
	})
	if errors.Is(err, fs.ErrNotExist) {
		return nil
	}
	return f.failure("remove", name, err)
}

func (f *s3Folder) Lock(ctx context.Context, shared bool) (func(), error) {
	return store.Lease(ctx, f, shared)
}

func (f *s3Folder) Create(ctx context.Context, name string) (store.Writer, error) {
	return &upload{folder: f, ctx: ctx, name: name, partSize: largestPut}, nil
}

// An s3File is a single output in S3: a name in the folder of its whole bucket.
type s3File struct {
	folder *s3Folder
	key    string
}

func resolveObject(ctx context.Context, url string) (store.File, error) {
	bucket, key := splitURL(url)
	folder, err := openS3Folder(ctx, scheme+bucket)
	if err != nil {
		return nil, err
	}
	if _, base := path.Split(key); base == "" {
		return nil, fmt.Errorf("the output %s %w", url, store.ErrFolder)
	}
	return s3File{folder, key}, nil
}

// Check makes a request that fails for a wrong endpoint, bucket or credentials.
func (f s3File) Check(ctx context.Context) error {
	_, err := f.folder.List(ctx, f.key+"/")
	return f.folder.failure("write", f.key, err)
}

// Create checks first, since nothing else is sent until all the work is done.
func (f s3File) Create(ctx context.Context) (store.Writer, error) {
	if err := f.Check(ctx); err != nil {
		return nil, err
	}
	return f.folder.Create(ctx, f.key)
}

func (f s3File) Inspect(ctx context.Context, look func(*io.SectionReader) error) error {
	o, err := f.folder.stat(ctx, f.folder.bucket, f.key)
	if err == nil {
		content := o.open(ctx)
		defer content.cancel()
		err = look(content.SectionReader)
	}
	return f.folder.failure("read", f.key, err)
}

func (f s3File) Remove(ctx context.Context) error { return f.folder.Remove(ctx, f.key) }

// An upload gathers a file and sends it in one request, if S3 takes that much. A process that is killed
// then leaves nothing in the bucket, whereas the parts of a multipart upload would stay there.
type upload struct {
	folder   *s3Folder
	ctx      context.Context
	name     string
	partSize int64
	size     int64
	memory   []byte
	temp     *os.File // nil while the content fits in memory
}

func (u *upload) Write(p []byte) (int, error) {
	u.size += int64(len(p))
	if u.size <= inMemory {
		u.memory = append(u.memory, p...)
		return len(p), nil
	}
	if u.temp == nil {
		if err := u.moveToDisk(); err != nil {
			return 0, u.folder.failure("write", u.name, err)
		}
	}
	n, err := u.temp.Write(p)
	return n, u.folder.failure("write", u.name, err)
}

func (u *upload) moveToDisk() (err error) {
	if u.temp, err = os.CreateTemp("", "boardmill-"); err != nil {
		return err
	}
	// Where an open file can be removed, removing it now means that a crash leaves none behind.
	_ = os.Remove(u.temp.Name())
	_, err = u.temp.Write(u.memory)
	u.memory = nil
	return err
}

func (u *upload) Commit() (tag string, err error) {
	defer u.Abort()
	send := u.sendWhole
	if u.size > u.partSize {
		send = u.sendInParts
	}
	err = u.folder.send(u.ctx, u.folder.bucket, func(region inRegion) (err error) {
		tag, err = send(&u.folder.bucket, aws.String(u.folder.prefix+u.name), region)
		return err
	})
	return tag, u.folder.failure("write", u.name, err)
}

// part returns what one request sends from an offset on, and its MD5 sum, which every maker's server checks.
func (u *upload) part(offset int64) (body io.Reader, sum *string, err error) {
	var content io.ReaderAt = bytes.NewReader(u.memory)
	if u.temp != nil {
		content = u.temp
	}
	size := min(u.partSize, u.size-offset)
	hash := md5.New()
	_, err = io.Copy(hash, io.NewSectionReader(content, offset, size))
	return io.NewSectionReader(content, offset, size), aws.String(base64.StdEncoding.EncodeToString(hash.Sum(nil))), err
}

func (u *upload) sendWhole(bucket, key *string, region inRegion) (tag string, err error) {
	body, sum, err := u.part(0)
	if err != nil {
		return "", err
	}
	answer, err := u.folder.api.PutObject(u.ctx, &s3.PutObjectInput{Bucket: bucket, Key: key, Body: body, ContentMD5: sum}, region)
	if err != nil {
		return "", err
	}
	return tagOf(answer.ETag), nil
}

func (u *upload) sendInParts(bucket, key *string, region inRegion) (tag string, err error) {
	api := u.folder.api
	begun, err := api.CreateMultipartUpload(u.ctx, &s3.CreateMultipartUploadInput{Bucket: bucket, Key: key}, region)
	if err != nil {
		return "", err
	}
	defer func() {
		if err != nil { // an interrupt may have ended the upload's own context
			ctx, cancel := context.WithTimeout(context.WithoutCancel(u.ctx), cleanupTime)
			defer cancel()
			_, _ = api.AbortMultipartUpload(ctx, &s3.AbortMultipartUploadInput{Bucket: bucket, Key: key, UploadId: begun.UploadId}, region)
		}
	}()
	sent := &types.CompletedMultipartUpload{}
	for offset := int64(0); offset < u.size; offset += u.partSize {
		request := &s3.UploadPartInput{Bucket: bucket, Key: key, UploadId: begun.UploadId, PartNumber: aws.Int32(int32(len(sent.Parts) + 1))}
		if request.Body, request.ContentMD5, err = u.part(offset); err != nil {
			return "", err
		}
		answer, err := api.UploadPart(u.ctx, request, region)
		if err != nil {
			return "", err
		}
		sent.Parts = append(sent.Parts, types.CompletedPart{ETag: answer.ETag, PartNumber: request.PartNumber})
	}
	answer, err := api.CompleteMultipartUpload(u.ctx,
		&s3.CompleteMultipartUploadInput{Bucket: bucket, Key: key, UploadId: begun.UploadId, MultipartUpload: sent}, region)
	if err != nil {
		return "", err
	}
	return tagOf(answer.ETag), nil
}

func (u *upload) Abort() {
	u.memory = nil
	if u.temp != nil {
		_ = u.temp.Close()
		_ = os.Remove(u.temp.Name())
	}
}
