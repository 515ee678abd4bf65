// Package pool runs tasks on a fixed number of workers and finishes them in order.
//
// No goroutine is set aside for the steps that run in order: whichever worker finds one due runs
// it. So no worker sleeps while there is work, and one worker means one core.
package pool

import (
	"context"
	"fmt"
	"iter"
	"runtime"
	"sync"

	"golang.org/x/sync/errgroup"
)

// A Task is up to four steps, which run one after another. Any may be nil.
// W is a worker's scratch space; the steps of a task may get different ones.
type Task[W any] struct {
	Work     func(*W) error // in parallel; it starts before that of any later task
	Sequence func(*W) error // in order
	Encode   func(*W) error // in parallel
	Commit   func() error   // in order
}

const (
	work = iota
	sequence
	encode
	commit
	done
)

type entry[W any] struct {
	Task[W]
	step    int
	running bool
}

type pool[W any] struct {
	next  func() (Task[W], error, bool)
	limit int

	mu        sync.Mutex
	changed   sync.Cond
	queue     []*entry[W]
	pulling   bool
	exhausted bool
}

// Workers returns n, or the number of cores for 0.
func Workers(n int) int {
	if n <= 0 {
		return runtime.GOMAXPROCS(0)
	}
	return n
}

// Run runs the tasks, of which only a few for each worker exist at a time. It stops at the first
// error, and returns when no step is running. The tasks get a context that ends then.
func Run[W any](ctx context.Context, workers int, tasks func(context.Context) iter.Seq2[Task[W], error]) error {
	workers = Workers(workers)
	group, ctx := errgroup.WithContext(ctx)
	next, stop := iter.Pull2(tasks(ctx))
	defer stop()

	p := &pool[W]{next: next, limit: 2*min(workers, 2*runtime.GOMAXPROCS(0)) + 4}
	p.changed.L = &p.mu
	defer context.AfterFunc(ctx, func() {
		p.mu.Lock()
		defer p.mu.Unlock()
		p.changed.Broadcast()
	})()
	for range min(workers, p.limit) {
		group.Go(func() error { return p.serve(ctx, new(W)) })
	}
	return group.Wait()
}

func (p *pool[W]) serve(ctx context.Context, scratch *W) error {
	p.mu.Lock()
	defer p.mu.Unlock()
	for !p.exhausted || len(p.queue) > 0 {
		err := ctx.Err()
		if err != nil {
			return err
		}
		if e := p.due(); e != nil {
			err = p.advance(e, scratch)
		} else if !p.pulling && !p.exhausted && len(p.queue) < p.limit {
			err = p.pull(scratch)
		} else {
			p.changed.Wait()
		}
		if err != nil {
			return err // the failed step stays marked as running, so nothing after it commits
		}
	}
	return nil
}

// due returns the oldest task with a step that can run.
func (p *pool[W]) due() *entry[W] {
	sequenced := true
	for i, e := range p.queue {
		if !e.running && (e.step == sequence && sequenced || e.step == encode || e.step == commit && i == 0) {
			return e
		}
		sequenced = sequenced && e.step > sequence
	}
	return nil
}

// pull starts the next task. Like advance, it is called and returns with the lock held.
func (p *pool[W]) pull(scratch *W) error {
	p.pulling = true
	p.mu.Unlock()
	task, err, ok := p.next()
	p.mu.Lock()
	if err != nil {
		return err
	}
	p.pulling, p.exhausted = false, !ok
	p.changed.Broadcast()
	if !ok {
		return nil
	}
	e := &entry[W]{Task: task}
	p.queue = append(p.queue, e)
	return p.advance(e, scratch)
}

func (p *pool[W]) advance(e *entry[W], scratch *W) error {
	e.running = true
	p.mu.Unlock()
	err := e.run(scratch)
	p.mu.Lock()
	if err != nil {
		return err
	}
	if e.running, e.step = false, e.step+1; e.step == done {
		p.queue[0], p.queue = nil, p.queue[1:]
	}
	p.changed.Broadcast()
	return nil
}

// run makes a panic an error, so that the caller still cleans up after itself.
func (e *entry[W]) run(scratch *W) (err error) {
	defer func() {
		if cause := recover(); cause != nil {
			err = fmt.Errorf("internal error, please report it with the input: %v", cause)
		}
	}()
	if e.step == commit {
		if e.Commit != nil {
			return e.Commit()
		}
	} else if step := [...]func(*W) error{e.Work, e.Sequence, e.Encode}[e.step]; step != nil {
		return step(scratch)
	}
	return nil
}
