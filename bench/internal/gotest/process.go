package gotest

import (
	"context"
	"errors"
	"fmt"
	"os/exec"
	"time"

	"github.com/boardmill/boardmill/internal/remedy"
)

// A launch says how to run a test binary once.
type launch struct {
	subject string // what errors call it
	procs   int    // its GOMAXPROCS
	args    []string
	// core, if not nil, is the one core that it may use.
	core *int
	// watch asks for the run's asleep, which takes some time to find.
	watch bool
}

// A run is a test binary that has ended.
type run struct {
	output
	cpu, wall time.Duration
	// asleep is how long none of its threads ran or was ready to. Where the system does not tell, it is all of wall.
	asleep time.Duration
}

// spent returns about how long the run would have taken on an idle machine, if it was watched.
func (r *run) spent() time.Duration { return min(r.wall, r.cpu+r.asleep) }

// errFailed is wrapped by the error of a test binary that has started, and then failed, crashed or timed out.
var errFailed = errors.New("failed")

// run runs the package's binary to its end. After errFailed it also returns what the binary printed.
func (p *Package) run(ctx context.Context, l launch) (*run, error) {
	running, kill := context.WithCancel(ctx)
	defer kill()
	// With -test.v a result is printed in one piece, after whatever the benchmark prints itself.
	always := []string{"-test.run=^$", "-test.v", "-test.benchmem", "-test.paniconexit0", fmt.Sprintf("-test.cpu=%d", l.procs)}
	cmd := p.tree.command(running, p.dir, p.binary, append(always, l.args...)...)
	// -test.cpu takes hold only after a parent has named its sub-benchmarks.
	cmd.Env = append(cmd.Env, fmt.Sprintf("GOMAXPROCS=%d", l.procs))

	timeout := time.AfterFunc(p.tree.Timeout, kill)
	defer timeout.Stop()
	r := &run{output: output{onResult: func() { timeout.Reset(p.tree.Timeout) }}}
	cmd.Stdout, cmd.Stderr = &r.output, &r.output
	if err := startOn(cmd, l.core); err != nil {
		return nil, p.tree.errorf("cannot run the benchmarks of %s: %w", p.ImportPath, err)
	}
	start := time.Now()
	stopWatch := func() time.Duration { return 0 }
	if l.watch {
		stopWatch = watchSleep(cmd.Process.Pid)
	}
	err := cmd.Wait()
	r.wall, r.asleep = time.Since(start), stopWatch()

	switch {
	case ctx.Err() != nil:
		return nil, ctx.Err()
	case running.Err() != nil:
		err = p.tree.errorf("%s %w: it gave no result in %v; expected one within the timeout", l.subject, errFailed, p.tree.Timeout)
		return r, remedy.With(remedy.Timeout, err)
	case err != nil && !errors.Is(err, exec.ErrWaitDelay): // which only says that a child of the benchmark outlives it
		return r, p.tree.errorf("%s %w (%w):\n%s", l.subject, errFailed, err, r.tail())
	case r.hasFailure():
		return r, p.tree.errorf("%s %w:\n%s", l.subject, errFailed, r.tail())
	}
	r.cpu = cmd.ProcessState.UserTime() + cmd.ProcessState.SystemTime()
	return r, nil
}
