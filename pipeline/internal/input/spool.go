package input

import (
	"bytes"
	"context"
	"errors"
	"fmt"
	"io"
	"os"

	"github.com/boardmill/boardmill/solver"
)

const (
	// spoolInMemory is the size of the largest stream that is spooled without a temporary file.
	spoolInMemory = 1 << 20
	// maxSpool bounds a temporary file.
	maxSpool = 4 << 30
)

// spool sets At, for a format that cannot be read in order. It copies a Stream of at most limit bytes
// to a temporary file, which Close removes. A failure to write that file is fatal.
func (c *Content) spool(ctx context.Context, name string, limit int64) error {
	if c.At != nil {
		return nil
	}
	start, err := io.ReadAll(io.LimitReader(c.Stream, spoolInMemory+1))
	if err != nil {
		return err
	}
	if len(start) <= spoolInMemory {
		c.At, c.Size, c.Stream = bytes.NewReader(start), int64(len(start)), nil
		return nil
	}
	failed := func(err error) error {
		// The error is not wrapped, since a ReadError would leave out the temporary file's path.
		return &ReadError{name, fmt.Errorf("copying it to a temporary file: %s (TMPDIR names the folder)", err.Error())}
	}
	file, err := os.CreateTemp("", "boardmill-*")
	if err != nil {
		return failed(err)
	}
	// Where an open file can be removed, even a run that is killed leaves nothing behind.
	isRemoved := os.Remove(file.Name()) == nil
	c.closers = append(c.closers, func() {
		_ = file.Close()
		if !isRemoved {
			_ = os.Remove(file.Name())
		}
	})
	var size int64
	for block, end := start, error(nil); ctx.Err() == nil; {
		if size += int64(len(block)); size > limit {
			return solver.Faultf(solver.TooLarge,
				"more than %d MiB in a format that cannot be read in order, on a pipe or packed; expected it as a file of its own", limit>>20)
		}
		if _, err := file.Write(block); err != nil {
			return failed(err)
		}
		if errors.Is(end, io.EOF) {
			c.At, c.Size, c.Stream = file, size, nil
			return nil
		} else if end != nil {
			return end
		}
		var n int
		n, end = ReadFull(c.Stream, start)
		block = start[:n]
	}
	return ctx.Err()
}
