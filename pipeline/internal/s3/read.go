package s3

import (
	"bytes"
	"context"
	"errors"
	"io"
	"runtime"
	"sync"

	"github.com/minio/minio-go/v7"

	"github.com/boardmill/boardmill/pipeline/internal/input"
)

// A request takes tens of milliseconds whatever its size, so requests are made early and many at once.
const (
	blockSize   = 1 << 20
	blocksAhead = 24
	// blocksAtOnce is the most blocks in one request.
	blocksAtOnce = 8
	// headSize is enough to tell what a file holds. Reads within it fetch no more.
	headSize = 64 << 10
	// smallObject is the largest object that is fetched before it is opened, and objectsAhead how many are.
	smallObject  = 512 << 10
	objectsAhead = 32
)

// Attach lets the files that are in S3 be opened. Each has its URL as Name and its ETag as Stamp.
// Reading fails with input.ErrChanged if the object is no longer that one.
func (c *Client) Attach(files []input.File) {
	s := &shelf{client: c, objects: make([]object, len(files)), taken: make([]bool, len(files)), early: map[int]*download{}}
	for i, f := range files {
		if !IsURL(f.Name) || f.Stamp == "" {
			continue
		}
		bucket, key := split(f.Name)
		s.objects[i] = object{bucket, key, f.Stamp, f.Size}
		files[i].Open = func(ctx context.Context) (io.ReadCloser, error) { return s.open(ctx, i) }
	}
}

type object struct {
	bucket, key, etag string
	size              int64
}

// A download is a range that is on its way.
type download struct {
	from int64
	done chan struct{}
	data []byte
	err  error
	used int64 // when it was last asked for
}

func (c *Client) download(ctx context.Context, o object, from, to int64) *download {
	d := &download{from: from, done: make(chan struct{}), data: make([]byte, to-from)}
	go func() {
		defer close(d.done)
		for try, again := 0, len(d.data) > 0; again && try < attempts; try++ {
			again, d.err = c.readRange(ctx, o, d.data, from)
		}
		if errors.Is(d.err, io.EOF) {
			d.err = errors.New("the server closed the connection") // which must not pass for the end of the file
		}
	}()
	return d
}

func (c *Client) readRange(ctx context.Context, o object, p []byte, offset int64) (brokeOff bool, err error) {
	limited, cancel := context.WithTimeout(ctx, stall)
	defer cancel()
	var options minio.GetObjectOptions
	if err := errors.Join(options.SetRange(offset, offset+int64(len(p))-1), options.SetMatchETag(o.etag)); err != nil {
		return false, err
	}
	body, info, _, err := c.core.GetObject(limited, o.bucket, o.key, options)
	if err == nil {
		defer func() { _ = body.Close() }()
	}
	switch code := minio.ToErrorResponse(err).Code; {
	case code == minio.PreconditionFailed, code == minio.NoSuchKey, err == nil && info.ETag != o.etag:
		return false, input.ErrChanged
	case err != nil:
		return ctx.Err() == nil && limited.Err() != nil, explain(err)
	case info.Size >= 0 && info.Size != int64(len(p)):
		return false, errors.New("the server does not read ranges")
	}
	_, err = io.ReadFull(body, p)
	return err != nil && ctx.Err() == nil, err
}

func (d *download) wait(ctx context.Context) ([]byte, error) {
	select {
	case <-d.done:
		return d.data, d.err
	case <-ctx.Done():
		return nil, ctx.Err()
	}
}

// A shelf is objects that are mostly opened in order. Opening a small one fetches the next.
type shelf struct {
	client  *Client
	objects []object

	mu    sync.Mutex
	taken []bool // opened, or fetched early
	early map[int]*download
}

func (s *shelf) open(ctx context.Context, i int) (io.ReadCloser, error) {
	o := s.objects[i]
	if o.size > smallObject {
		ctx, cancel := context.WithCancel(ctx)
		r := &ranges{client: s.client, object: o, ctx: ctx, blocks: map[int64]*download{}}
		return opened{io.NewSectionReader(r, 0, o.size), cancel}, nil
	}
	var data []byte
	var err error
	early := s.take(ctx, i)
	if early != nil {
		data, err = early.wait(ctx)
	}
	if early == nil || err != nil { // the context of an early fetch may have ended
		data, err = s.client.download(ctx, o, 0, o.size).wait(ctx)
	}
	if err != nil {
		return nil, err
	}
	return opened{io.NewSectionReader(bytes.NewReader(data), 0, o.size), func() {}}, nil
}

// take returns an object's early download, if it has one, and starts those of the next.
func (s *shelf) take(ctx context.Context, i int) *download {
	s.mu.Lock()
	defer s.mu.Unlock()
	own := s.early[i]
	delete(s.early, i)
	s.taken[i] = true
	most := objectsAhead * (runtime.GOMAXPROCS(0) + 1)
	for next := range s.early {
		if len(s.early) >= most && (next < i || next > i+objectsAhead) {
			delete(s.early, next) // probably of a piece that another machine took
		}
	}
	for next := i + 1; next < min(i+1+objectsAhead, len(s.objects)); next++ {
		if o := s.objects[next]; !s.taken[next] && o.etag != "" && o.size <= smallObject {
			s.taken[next], s.early[next] = true, s.client.download(ctx, o, 0, o.size)
		}
	}
	return own
}

type opened struct {
	*io.SectionReader
	cancel func()
}

func (o opened) Close() error { o.cancel(); return nil }

// ranges reads a large object through a cache of blocks, and ahead of a reader that moves forward.
type ranges struct {
	client *Client
	object object
	ctx    context.Context

	mu     sync.Mutex
	head   *download
	blocks map[int64]*download
	clock  int64
}

// ReadAt is called only within the object.
func (r *ranges) ReadAt(p []byte, offset int64) (n int, err error) {
	for n < len(p) {
		at := offset + int64(n)
		d := r.covering(at, at+int64(len(p)-n))
		data, err := d.wait(r.ctx)
		if err != nil {
			return n, err
		}
		n += copy(p[n:], data[at-d.from:])
	}
	return n, nil
}

// covering returns the download that holds the start of a read.
func (r *ranges) covering(from, to int64) *download {
	r.mu.Lock()
	defer r.mu.Unlock()
	if to <= headSize {
		if r.head == nil {
			r.head = r.client.download(r.ctx, r.object, 0, headSize)
		}
		return r.head
	}
	block := from / blockSize
	// The longer the run of blocks behind it, the further ahead is read, and the more at once.
	behind := int64(0)
	for behind < blocksAtOnce && r.blocks[block-behind-1] != nil {
		behind++
	}
	d := r.fetch(block, 1)
	for next := block + 1; next <= block+behind*blocksAhead/blocksAtOnce && next*blockSize < r.object.size; next++ {
		r.fetch(next, behind)
	}
	return d
}

// fetch returns a block's download. A new one goes on to the next multiple of that many blocks.
func (r *ranges) fetch(block, blocks int64) *download {
	d := r.blocks[block]
	if d == nil {
		end := block + 1
		for end%blocks != 0 && r.blocks[end] == nil {
			end++
		}
		r.makeRoom()
		d = r.client.download(r.ctx, r.object, block*blockSize, min(end*blockSize, r.object.size))
		for covered := block; covered < end; covered++ {
			r.blocks[covered] = d
		}
	}
	r.clock++
	d.used = r.clock
	return d
}

// makeRoom drops the blocks that have gone unused for longest.
func (r *ranges) makeRoom() {
	for len(r.blocks) >= blocksAhead+3*blocksAtOnce+2*runtime.GOMAXPROCS(0) {
		oldest := int64(-1)
		for block, d := range r.blocks {
			if oldest < 0 || d.used < r.blocks[oldest].used {
				oldest = block
			}
		}
		delete(r.blocks, oldest)
	}
}
