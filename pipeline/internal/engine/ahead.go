package engine

import (
	"iter"

	"github.com/boardmill/boardmill/internal/pool"
)

// These sizes are in chunks, so that they shrink with Config.ChunkSize.
const (
	// smallFileChunks is the size of the largest file that is opened ahead, as it is stored.
	smallFileChunks = 2
	// loadChunks is the size of the largest text that is loaded whole. An openTask also stops
	// opening files once it has loaded this much.
	loadChunks = 4
	// openTasksPerChunk makes an openTask's files, as stored, this many times smaller than a chunk.
	// Their texts then fit in loadChunks unless they are compressed more than 16 times.
	openTasksPerChunk = 4
)

// An openTask opens consecutive sources.
type openTask struct {
	sources []*source
	stored  int64         // the size of their files
	opened  int           // how many of them are opened
	done    chan struct{} // closed when the task has ended
}

// An opener opens sources and passes them on in order. Opening and detecting a small file takes
// longer than solving it, so small files are opened ahead of their turn, several to a task and in parallel.
type opener struct {
	*planner
	yield func(*source) bool
	next  openTask    // is being filled
	ahead []*openTask // have been sent to the pool
}

// openAhead is the opening of a run. It stops early if the pool has stopped.
func (p *planner) openAhead(sources iter.Seq[*source]) iter.Seq[*source] {
	return func(yield func(*source) bool) {
		o := &opener{planner: p, yield: yield}
		for s := range sources {
			if !o.take(s) {
				return
			}
		}
		o.drain()
	}
}

// take opens a source, now or soon. Like the other methods, it returns false if no more are wanted.
func (o *opener) take(s *source) bool {
	small := smallFileChunks * o.config.ChunkSize
	s.file = s.file.Detach(o.ctx, small)
	if s.file.Transient || s.file.Size < 0 || s.file.Size > small || !s.isWhole() {
		// Such a file is opened in its turn. It would hold much memory while it waits, or it is
		// a pipe that may not be ready, or its archive cannot go on before it is read.
		if !o.drain() {
			return false
		}
		o.openSource(s, 0)
		return o.yield(s)
	}
	o.next.sources = append(o.next.sources, s)
	o.next.stored += s.file.Size
	if len(o.next.sources) < filesPerTask && o.next.stored < o.config.ChunkSize/openTasksPerChunk {
		return true
	}
	// With this lead the oldest task is nearly always ready, so the planner does not wait.
	return o.sendNext() && (len(o.ahead) < pool.InFlight(o.config.Workers)/2 || o.useOldest())
}

// sendNext hands the openTask that is being filled to the pool.
func (o *opener) sendNext() bool {
	t := o.next
	t.done = make(chan struct{})
	o.next = openTask{}
	o.ahead = append(o.ahead, &t)
	return o.send(poolTask{Work: func(*worker) error {
		defer close(t.done)
		o.openSome(&t)
		return nil
	}}) == nil
}

// useOldest passes on the sources of the oldest task.
func (o *opener) useOldest() bool {
	t := o.ahead[0]
	o.ahead[0] = nil
	o.ahead = o.ahead[1:]
	<-t.done // the pool starts a task before it asks for the next, so this wait ends
	for i, s := range t.sources {
		if i == t.opened { // the task stopped early, and the sources before this one have now been passed on
			o.openSome(t)
		}
		if !o.yield(s) {
			return false
		}
	}
	return true
}

// drain passes on all sources that were taken.
func (o *opener) drain() bool {
	goesOn := len(o.next.sources) == 0 || o.sendNext()
	for goesOn && len(o.ahead) > 0 {
		goesOn = o.useOldest()
	}
	return goesOn
}

// openSome opens more of an openTask's sources, at least one. To bound memory and open files,
// it stops when it has loaded enough, and after a source that stays open.
func (r *run) openSome(t *openTask) {
	maxLoad := int(loadChunks * r.config.ChunkSize)
	for loaded := 0; t.opened < len(t.sources) && loaded < maxLoad; {
		s := t.sources[t.opened]
		r.openSource(s, maxLoad)
		t.opened++
		loaded += len(s.head)
		if s.content != nil {
			return
		}
	}
}

// openSource is Engine.open, after which the run sees to it that the file is closed.
func (r *run) openSource(s *source, maxLoad int) {
	if s.err == nil {
		s.err = r.ctx.Err()
	}
	r.open(r.ctx, s, maxLoad)
	if s.content != nil {
		r.unclosed.add(s)
	}
}
