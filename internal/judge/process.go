package judge

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"io"
	"os"
	"os/exec"
	"runtime"
	"sync"
	"time"
)

var (
	errTimeLimit   = errors.New("time limit")
	errOutputLimit = errors.New("output limit")
)

// An execution is the output of one run of a command, and how it ended.
type execution struct {
	stdout, stderr []byte
	// ended is nil, errTimeLimit, errOutputLimit or an *exec.ExitError.
	ended error
	time  time.Duration
}

// execute runs a shell command on an input. When it returns, the command and its children have ended.
func execute(ctx context.Context, command string, input []byte, timeLimit time.Duration, outputLimit int) (execution, error) {
	// A judge gives a file, which fast programs map into memory or ask for its size.
	stdin, err := os.CreateTemp("", "boardmill-input-")
	if err != nil {
		return execution{}, err
	}
	defer func() {
		_ = stdin.Close()
		_ = os.Remove(stdin.Name())
	}()
	if _, err := stdin.Write(input); err != nil {
		return execution{}, err
	}
	if _, err := stdin.Seek(0, io.SeekStart); err != nil {
		return execution{}, err
	}

	running, stop := context.WithCancelCause(ctx)
	defer stop(nil)
	var ran execution
	stdout, err := drain(func(r io.Reader) {
		ran.stdout, _ = io.ReadAll(io.LimitReader(r, int64(outputLimit)+1))
		if len(ran.stdout) > outputLimit {
			stop(errOutputLimit)
		}
	})
	if err != nil {
		return execution{}, err
	}
	defer stdout.finish()
	stderr, err := drain(func(r io.Reader) { ran.stderr = readEnds(r) })
	if err != nil {
		return execution{}, err
	}
	defer stderr.finish()

	cmd := shell(command)
	cmd.Stdin, cmd.Stdout, cmd.Stderr = stdin, stdout.in, stderr.in
	start := time.Now()
	endAll, err := startGroup(cmd)
	if err != nil {
		return execution{}, fmt.Errorf("cannot run %q: %w", command, err)
	}
	endAll = sync.OnceFunc(endAll)
	context.AfterFunc(running, endAll)
	timer := time.AfterFunc(timeLimit, func() { stop(errTimeLimit) })
	ended := cmd.Wait()
	elapsed := time.Since(start)
	timer.Stop()
	endAll()
	stdout.finish()
	stderr.finish()

	if ctx.Err() != nil {
		return execution{}, ctx.Err()
	}
	if _, exited := errors.AsType[*exec.ExitError](ended); ended != nil && !exited {
		return execution{}, ended
	}
	ran.ended = cmp.Or(context.Cause(running), ended)
	ran.time = cmd.ProcessState.UserTime() + cmd.ProcessState.SystemTime()
	if runtime.GOOS == "windows" { // there a shell's times leave out those of its children
		ran.time = elapsed
	}
	return ran, nil
}

// A pipe takes one of a command's outputs to a goroutine.
type pipe struct {
	in *os.File
	// finish waits for the goroutine. It may be called more than once.
	finish func()
}

func drain(read func(io.Reader)) (pipe, error) {
	out, in, err := os.Pipe()
	if err != nil {
		return pipe{}, err
	}
	var reading sync.WaitGroup
	reading.Go(func() { read(out) })
	return pipe{in, sync.OnceFunc(func() {
		// A child that has left its process group may hold the pipe open for ever.
		const grace = 2 * time.Second
		timer := time.AfterFunc(grace, func() { _ = out.Close() })
		_ = in.Close()
		reading.Wait()
		timer.Stop()
		_ = out.Close()
	})}, nil
}

// readEnds reads everything, and keeps the start and the end: Java names an exception first, Python last.
func readEnds(r io.Reader) []byte {
	const each = 4096
	var kept []byte
	for buffer := make([]byte, each); ; {
		n, err := r.Read(buffer)
		kept = append(kept, buffer[:n]...)
		if len(kept) > 2*each {
			kept = append(kept[:each], kept[len(kept)-each:]...)
		}
		if err != nil {
			return kept
		}
	}
}
