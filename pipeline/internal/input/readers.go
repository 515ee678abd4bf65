package input

import (
	"bufio"
	"context"
	"io"
)

// buffered reads r in large steps, but takes no more memory than a small file of that size needs.
func buffered(r io.Reader, size int64) *bufio.Reader {
	const most = 1 << 18
	if size <= 0 {
		size = most
	}
	return bufio.NewReaderSize(r, int(min(size+1, most)))
}

// interruptible is a reader that gives up when its context ends, though a read from a pipe or
// a terminal is still blocked. That read may yet write to its buffer, which must be dropped.
type interruptible struct {
	ctx     context.Context
	r       io.Reader
	results chan readResult
}

type readResult struct {
	n   int
	err error
}

func newInterruptible(ctx context.Context, r io.Reader) io.Reader {
	return &interruptible{ctx, r, make(chan readResult, 1)}
}

// Read fills p, so that the cost of a goroutine is paid once for many reads from a pipe.
func (i *interruptible) Read(p []byte) (int, error) {
	if err := i.ctx.Err(); err != nil {
		return 0, err
	}
	go func() {
		n, err := ReadFull(i.r, p)
		if err != nil {
			i.r = Failing{err} // a terminal would wait for more after its end of input
		}
		i.results <- readResult{n, err}
	}()
	select {
	case result := <-i.results:
		return result.n, result.err
	case <-i.ctx.Done():
		return 0, i.ctx.Err()
	}
}
