//go:build unix

package store

import (
	"context"
	"errors"
	"io"
	"os"
	"os/exec"
	"path/filepath"
	"syscall"
	"testing"
	"time"
)

func newPipe(t *testing.T) string {
	path := filepath.Join(t.TempDir(), "pipe")
	if err := syscall.Mkfifo(path, 0o600); err != nil {
		t.Fatal(err)
	}
	return path
}

func TestAPipeWithoutAReaderDoesNotOutlastAnInterrupt(t *testing.T) {
	pipe := newPipe(t)
	if err := Check(t.Context(), pipe); err != nil {
		t.Errorf("the check gives %v", err)
	}
	ctx, cancel := context.WithCancel(t.Context())
	cancel()
	if err := Write(ctx, pipe, func(io.Writer) error { return nil }); !errors.Is(err, context.Canceled) {
		t.Errorf("got %v", err)
	}
}

func TestAPipeThatNobodyEmptiesDoesNotOutlastAnInterrupt(t *testing.T) {
	pipe := newPipe(t)
	reader, err := os.OpenFile(pipe, os.O_RDONLY|syscall.O_NONBLOCK, 0)
	if err != nil {
		t.Fatal(err)
	}
	defer func() { _ = reader.Close() }()
	if err := reader.SetReadDeadline(time.Time{}); err != nil {
		t.Skip("named pipes have no deadlines on this system")
	}
	ctx, cancel := context.WithCancel(t.Context())
	defer cancel()
	err = Write(ctx, pipe, func(w io.Writer) error {
		cancel()
		_, err := w.Write(make([]byte, 8<<20))
		return err
	})
	if !errors.Is(err, os.ErrDeadlineExceeded) {
		t.Errorf("got %v", err)
	}
}

func TestABrokenPipeBehindDevStdoutEndsTheProcessQuietly(t *testing.T) {
	const asChild = "BOARDMILL_TEST_WRITE_STDOUT"
	if os.Getenv(asChild) != "" {
		_ = Write(t.Context(), "/dev/stdout", func(w io.Writer) error {
			_, err := io.WriteString(w, "row\n")
			return err
		})
		os.Exit(2)
	}
	r, w, err := os.Pipe()
	if err != nil {
		t.Fatal(err)
	}
	_ = r.Close()
	defer func() { _ = w.Close() }()
	child := exec.CommandContext(t.Context(), os.Args[0], "-test.run=^"+t.Name()+"$")
	child.Env = append(os.Environ(), asChild+"=1")
	child.Stdout = w
	err = child.Run()
	if child.ProcessState == nil || child.ProcessState.Sys().(syscall.WaitStatus).Signal() != syscall.SIGPIPE {
		t.Errorf("got %v, want the signal SIGPIPE", err)
	}
}
