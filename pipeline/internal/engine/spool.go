package engine

import (
	"context"
	"errors"
	"io"
	"sync"

	"github.com/boardmill/boardmill/pipeline/internal/input"
)

const (
	spoolBlock = 256 << 10
	readAhead  = 2 * chunkSize
)

// errPassed answers a read of text that the run is already past.
var errPassed = errors.New("the text has been passed")

// A spool lets workers read a stream as they would a file. It holds the bytes from the last
// released offset to a little beyond the furthest that was asked for, and reads on its own goroutine.
type spool struct {
	mu       sync.Mutex
	changed  sync.Cond
	blocks   [][]byte // all full but the last
	free     [][]byte
	first    int64 // the offset of blocks[0]
	size     int64
	wanted   int64
	released int64
	copying  int   // reads under way; their blocks may not be reused
	err      error // why the stream ended
	stopped  bool

	reading sync.WaitGroup
}

func newSpool(ctx context.Context, r io.Reader) *spool {
	s := new(spool)
	s.changed.L = &s.mu
	s.reading.Go(func() { s.fill(ctx, r) })
	return s
}

func (s *spool) fill(ctx context.Context, r io.Reader) {
	s.mu.Lock()
	defer s.mu.Unlock()
	defer s.changed.Broadcast()
	for s.err == nil {
		for s.size >= s.wanted+readAhead && !s.stopped {
			s.changed.Wait()
		}
		if s.stopped || ctx.Err() != nil {
			s.err = context.Canceled
			return
		}
		block := s.takeBlock()
		s.mu.Unlock()
		n, err := input.ReadFull(r, block)
		s.mu.Lock()
		if n > 0 {
			s.blocks = append(s.blocks, block[:n])
		}
		s.size, s.err = s.size+int64(n), err
		s.changed.Broadcast()
	}
}

func (s *spool) takeBlock() []byte {
	for s.copying == 0 && len(s.blocks) > 0 && s.first+spoolBlock <= s.released {
		s.free, s.blocks, s.first = append(s.free, s.blocks[0]), s.blocks[1:], s.first+spoolBlock
	}
	if last := len(s.free) - 1; last >= 0 {
		block := s.free[last]
		s.free = s.free[:last]
		return block
	}
	return make([]byte, spoolBlock)
}

// await returns, with the lock held, once the stream has reached an offset or ended.
func (s *spool) await(offset int64) {
	s.mu.Lock()
	if offset > s.wanted {
		s.wanted = offset
		s.changed.Broadcast()
	}
	for s.size < offset && s.err == nil {
		s.changed.Wait()
	}
}

// has reports whether the stream has a byte at an offset.
func (s *spool) has(offset int64) bool {
	s.await(offset + 1)
	defer s.mu.Unlock()
	return offset < s.size
}

// ReadAt implements io.ReaderAt. A short read's error is what ended the stream.
func (s *spool) ReadAt(p []byte, offset int64) (n int, err error) {
	s.await(offset + int64(len(p)))
	if offset < s.released {
		s.mu.Unlock()
		return 0, errPassed
	}
	blocks, at, ended := s.blocks, offset-s.first, s.err
	s.copying++
	s.mu.Unlock()

	for i, skip := int(at/spoolBlock), int(at%spoolBlock); i < len(blocks) && n < len(p) && skip <= len(blocks[i]); i, skip = i+1, 0 {
		n += copy(p[n:], blocks[i][skip:])
	}
	s.mu.Lock()
	s.copying--
	s.mu.Unlock()
	if n < len(p) {
		return n, ended
	}
	return n, nil
}

// release says that nothing before an offset is needed any more.
func (s *spool) release(offset int64) {
	s.mu.Lock()
	defer s.mu.Unlock()
	s.released = max(s.released, offset)
}

// failure returns why the stream ended early, or nil.
func (s *spool) failure() error {
	s.mu.Lock()
	defer s.mu.Unlock()
	if errors.Is(s.err, io.EOF) {
		return nil
	}
	return s.err
}

// stop returns when the stream is no longer being read.
func (s *spool) stop() {
	s.mu.Lock()
	s.stopped = true
	s.changed.Broadcast()
	s.mu.Unlock()
	s.reading.Wait()
}
