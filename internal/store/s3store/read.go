package s3store

import (
	"bytes"
	"context"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"net/http"
	"runtime"
	"sync"
	"time"

	"github.com/aws/aws-sdk-go-v2/aws"
	"github.com/aws/aws-sdk-go-v2/service/s3"

	"github.com/boardmill/boardmill/internal/store"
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
	// requestTime is how long a request for a few megabytes may take before its connection is given up.
	requestTime = 2 * time.Minute
)

// An object is one version of an object in S3.
type object struct {
	client      *Client
	bucket, key string
	etag        string
	size        int64
}

// open returns the object's content, which is fetched as it is read.
func (o object) open(ctx context.Context) opened {
	ctx, cancel := context.WithCancel(ctx)
	r := &blockCache{object: o, ctx: ctx, blocks: map[int64]*download{}}
	return opened{io.NewSectionReader(r, 0, o.size), cancel}
}

type opened struct {
	*io.SectionReader
	cancel func()
}

func (o opened) Close() error {
	o.cancel()
	return nil
}

// A download is a range of an object that is fetched in the background.
type download struct {
	from int64
	done chan struct{}
	data []byte
	err  error
	used int64 // the blockCache's clock when it was last asked for
}

func (o object) download(ctx context.Context, from, to int64) *download {
	d := &download{from: from, done: make(chan struct{}), data: make([]byte, to-from)}
	go func() {
		defer close(d.done)
		again := len(d.data) > 0
		for try := 0; again && try < transferTries; try++ {
			again, d.err = o.readRange(ctx, d.data, from)
		}
		if errors.Is(d.err, io.EOF) {
			// Callers would take io.EOF for the end of the file.
			d.err = errors.New("the server closed the connection")
		}
	}()
	return d
}

// readRange fills p with one request. brokeOff tells that another try may succeed.
func (o object) readRange(ctx context.Context, p []byte, offset int64) (brokeOff bool, err error) {
	limited, cancel := context.WithTimeout(ctx, requestTime)
	defer cancel()
	answer, err := o.client.get(limited, &s3.GetObjectInput{
		Bucket: &o.bucket, Key: &o.key, IfMatch: aws.String(`"` + o.etag + `"`),
		Range: aws.String(fmt.Sprintf("bytes=%d-%d", offset, offset+int64(len(p))-1)),
	})
	if err == nil {
		defer func() { _ = answer.Body.Close() }()
	}
	switch {
	case statusOf(err) == http.StatusPreconditionFailed, errors.Is(err, fs.ErrNotExist), err == nil && tagOf(answer.ETag) != o.etag:
		return false, store.ErrChanged
	case err != nil:
		return ctx.Err() == nil && limited.Err() != nil, err
	case answer.ContentLength != nil && *answer.ContentLength != int64(len(p)):
		return false, errors.New("the server does not read ranges")
	}
	_, err = io.ReadFull(answer.Body, p)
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

// A blockCache reads a large object in blocks, and fetches ahead of a reader that moves forward.
type blockCache struct {
	object object
	ctx    context.Context

	mu     sync.Mutex
	head   *download
	blocks map[int64]*download
	clock  int64
}

// ReadAt must not be asked for bytes past the end of the object.
func (r *blockCache) ReadAt(p []byte, offset int64) (n int, err error) {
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
func (r *blockCache) covering(from, to int64) *download {
	r.mu.Lock()
	defer r.mu.Unlock()
	if to <= headSize {
		if r.head == nil {
			r.head = r.object.download(r.ctx, 0, min(headSize, r.object.size))
		}
		return r.head
	}
	block := from / blockSize
	// Cached blocks just before this one show that the object is read in order. The more there are,
	// the further ahead it is fetched, and the larger the requests are.
	behind := int64(0)
	for behind < blocksAtOnce && r.blocks[block-behind-1] != nil {
		behind++
	}
	d := r.fetch(block, 1)
	ahead := behind * blocksAhead / blocksAtOnce
	for next := block + 1; next <= block+ahead && next*blockSize < r.object.size; next++ {
		r.fetch(next, behind)
	}
	return d
}

// fetch returns a block's download, and starts one if there is none. A new one also covers the
// blocks that follow, up to the next multiple of blocks or the next one that is cached.
func (r *blockCache) fetch(block, blocks int64) *download {
	d := r.blocks[block]
	if d == nil {
		end := block + 1
		for end%blocks != 0 && r.blocks[end] == nil {
			end++
		}
		r.makeRoom()
		d = r.object.download(r.ctx, block*blockSize, min(end*blockSize, r.object.size))
		for covered := block; covered < end; covered++ {
			r.blocks[covered] = d
		}
	}
	r.clock++
	d.used = r.clock
	return d
}

// makeRoom drops the blocks that have gone unused for longest.
func (r *blockCache) makeRoom() {
	// The cache holds the blocks ahead, a few requests' worth around them, and two for each worker.
	capacity := blocksAhead + 3*blocksAtOnce + 2*runtime.GOMAXPROCS(0)
	for len(r.blocks) >= capacity {
		oldest := int64(-1)
		for block, d := range r.blocks {
			if oldest < 0 || d.used < r.blocks[oldest].used {
				oldest = block
			}
		}
		delete(r.blocks, oldest)
	}
}

// A Reader opens the objects of a run, which are mostly opened in order.
// When a small one is opened, it starts to download the small ones that follow.
type Reader struct {
	objects []object

	mu      sync.Mutex
	started []bool // whether each object has been opened or fetched early
	early   map[int]*download
}

// Reader returns a Reader of objects whose names are their URLs.
func (c *Client) Reader(objects []store.Entry) *Reader {
	p := &Reader{started: make([]bool, len(objects)), early: map[int]*download{}}
	for _, entry := range objects {
		bucket, key := splitURL(entry.Name)
		p.objects = append(p.objects, object{c, bucket, key, entry.Tag, entry.Size})
	}
	return p
}

// Open returns the content of the i-th object, which is also an io.ReaderAt.
// Reading fails with ErrChanged if the object no longer has its Tag.
func (p *Reader) Open(ctx context.Context, i int) (io.ReadCloser, error) {
	o := p.objects[i]
	if o.size > smallObject {
		return o.open(ctx), nil
	}
	var data []byte
	var err error
	early := p.take(ctx, i)
	if early != nil {
		data, err = early.wait(ctx)
	}
	if early == nil || err != nil { // the context of an early fetch may have ended
		data, err = o.download(ctx, 0, o.size).wait(ctx)
	}
	if err != nil {
		return nil, err
	}
	return opened{io.NewSectionReader(bytes.NewReader(data), 0, o.size), func() {}}, nil
}

// take returns an object's early download, if it has one, and starts those of the next.
func (p *Reader) take(ctx context.Context, i int) *download {
	p.mu.Lock()
	defer p.mu.Unlock()
	own := p.early[i]
	delete(p.early, i)
	p.started[i] = true
	// Each worker may be at a place of its own in the list.
	most := objectsAhead * (runtime.GOMAXPROCS(0) + 1)
	for next := range p.early {
		if len(p.early) >= most && (next < i || next > i+objectsAhead) {
			// It probably belongs to a piece that another machine has taken.
			delete(p.early, next)
		}
	}
	for next := i + 1; next < min(i+1+objectsAhead, len(p.objects)); next++ {
		if o := p.objects[next]; !p.started[next] && o.size <= smallObject {
			p.started[next] = true
			p.early[next] = o.download(ctx, 0, o.size)
		}
	}
	return own
}
