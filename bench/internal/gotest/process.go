package gotest

import (
	"bytes"
	"context"
	"errors"
	"fmt"
	"io"
	"os"
	"os/exec"
	"regexp"
	"runtime"
	"strings"
	"sync"
	"time"

	"golang.org/x/perf/benchfmt"
)

// A process is a running test binary.
type process struct {
	pkg     *Package
	subject string // what errors call it
	cmd     *exec.Cmd
	kill    context.CancelFunc
	results chan *benchfmt.Result // closed when the process has ended
	ended   chan struct{}
	err     error // set before ended is closed
}

// resultBacklog is more than any sitting asks for, so that the output is always read at once.
const resultBacklog = 1024

// start runs the package's binary with GOMAXPROCS set to cores. The caller must call stop.
func (p *Package) start(ctx context.Context, subject string, cores int, args ...string) (*process, error) {
	ctx, kill := context.WithCancel(ctx)
	// With -test.v a result is printed in one piece, after whatever the benchmark prints itself.
	always := []string{"-test.run=^$", "-test.v", "-test.benchmem", "-test.paniconexit0", fmt.Sprintf("-test.cpu=%d", cores)}
	cmd := p.tree.command(ctx, p.dir, p.binary, append(always, args...)...)
	// Go collects garbage before each sample. If the pages then went back to the system at once,
	// the sample would time their return.
	cmd.Env = append(cmd.Env, "GODEBUG=madvdontneed=0,"+os.Getenv("GODEBUG"))
	proc := &process{
		pkg: p, subject: subject, cmd: cmd, kill: kill,
		results: make(chan *benchfmt.Result, resultBacklog), ended: make(chan struct{}),
	}
	out := &output{emit: func(r *benchfmt.Result) {
		select {
		case proc.results <- r:
		case <-ctx.Done():
		}
	}}
	cmd.Stdout, cmd.Stderr = out, out
	if err := cmd.Start(); err != nil {
		kill()
		return nil, p.tree.errorf("cannot run the benchmarks of %s: %w", p.ImportPath, err)
	}
	go func() {
		err := cmd.Wait()
		if errors.Is(err, exec.ErrWaitDelay) { // a child of the benchmark outlives it
			err = nil
		}
		switch {
		case ctx.Err() != nil:
			proc.err = ctx.Err()
		case err != nil:
			proc.err = p.tree.errorf("%s failed (%w):\n%s", subject, err, out.remarks())
		case out.failed: // only the first of a benchmark's -test.count runs sets the exit code
			proc.err = p.tree.errorf("%s failed:\n%s", subject, out.remarks())
		}
		close(proc.ended)
		close(proc.results)
	}()
	return proc, nil
}

// procs is the GOMAXPROCS in the name of every result, and that of benchmarks that are not pinned.
var procs = sync.OnceValue(func() int { return runtime.GOMAXPROCS(0) })

// next waits for a result. It returns io.EOF once the process has ended well.
func (p *process) next() (*benchfmt.Result, error) {
	select {
	case r, ok := <-p.results:
		switch {
		case ok:
			return r, nil
		case p.err != nil:
			return nil, p.err
		}
		return nil, io.EOF
	case <-time.After(p.pkg.tree.Timeout):
		return nil, p.pkg.tree.errorf("%s gave no result in %v; expected one within --timeout", p.subject, p.pkg.tree.Timeout)
	}
}

// rest lets the process run to its end, so that it cleans up after itself, and returns what it still gave.
func (p *process) rest() ([]*benchfmt.Result, error) {
	p.resume()
	var all []*benchfmt.Result
	for {
		r, err := p.next()
		if errors.Is(err, io.EOF) {
			return all, nil
		} else if err != nil {
			return nil, err
		}
		all = append(all, r)
	}
}

// stop kills the process if it still runs, and waits for it.
func (p *process) stop() {
	p.kill()
	<-p.ended
}

// resultLine also finds a result after text that the benchmark left without a newline.
var resultLine = sync.OnceValue(func() *regexp.Regexp { return regexp.MustCompile(`Benchmark\S* *\t *\d+\t.*`) })

// output picks the results out of what a test binary prints, and keeps some of the rest for errors.
type output struct {
	emit    func(*benchfmt.Result)
	pending []byte
	config  [][2]string
	reader  benchfmt.Reader
	other   []string
	failed  bool

	sinceTrouble int // lines
}

func (o *output) Write(p []byte) (int, error) {
	const longestLine = 16 << 10
	o.pending = append(o.pending, p...)
	for {
		line, rest, whole := bytes.Cut(o.pending, []byte("\n"))
		if !whole {
			o.pending = line[max(0, len(line)-longestLine):]
			return len(p), nil
		}
		o.pending = rest
		o.take(string(line[max(0, len(line)-longestLine):]))
	}
}

func (o *output) take(line string) {
	if text := resultLine().FindString(line); text != "" {
		o.reader.Reset(strings.NewReader(text), "")
		o.reader.Scan()
		if r, ok := o.reader.Result().(*benchfmt.Result); ok {
			o.emit(o.withConfig(r))
			return
		}
	}
	switch key, value, _ := strings.Cut(line, ": "); key {
	case "goos", "goarch", "pkg", "cpu":
		o.config = append(o.config, [2]string{key, strings.TrimSpace(value)})
		return
	case "--- FAIL":
		o.failed = o.failed || strings.HasPrefix(value, "Benchmark")
	}
	if onlyName := strings.HasPrefix(line, "Benchmark") && !strings.Contains(line, " "); onlyName {
		return
	}
	o.remember(line)
}

// remember keeps the last lines, or those up to a little after the first sign of trouble: the cause
// of a crash comes before hundreds of lines of stacks.
func (o *output) remember(line string) {
	const linesKept, linesAfterTrouble = 40, 20
	if o.sinceTrouble > 0 || o.failed || strings.HasPrefix(line, "panic: ") || strings.HasPrefix(line, "fatal error: ") {
		o.sinceTrouble++
	}
	if o.sinceTrouble <= linesAfterTrouble {
		o.other = append(o.other[max(0, len(o.other)+1-linesKept):], line)
	}
}

func (o *output) withConfig(r *benchfmt.Result) *benchfmt.Result {
	r = r.Clone()
	for _, pair := range o.config {
		Configure(r, pair[0], pair[1])
	}
	return r
}

// Configure sets a "key: value" line that is written before the result.
func Configure(r *benchfmt.Result, key, value string) {
	r.SetConfig(key, value)
	if at, ok := r.ConfigIndex(key); ok {
		r.Config[at].File = true
	}
}

func (o *output) remarks() string {
	return strings.TrimRight(strings.Join(append(o.other, string(o.pending)), "\n"), "\n")
}
