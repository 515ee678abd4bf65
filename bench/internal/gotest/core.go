package gotest

import (
	"context"
	"time"
)

// An account is how long a thread has run, and how long it has waited for a core.
type account struct{ running, waiting time.Duration }

// usesOneCore reports whether the benchmark keeps just one core busy, so that pinning it to one
// changes little. Other programs can make it seem to want more, so a no is worth asking again.
// It watches the second of three samples, which has the start-up behind it.
func (b *Benchmark) usesOneCore(ctx context.Context) (bool, error) {
	const watchFor = 8 * time.Millisecond
	proc, err := b.start(ctx, procs(), int(max(watchFor/b.iteration, 1)), 3)
	if err != nil {
		return false, err
	}
	defer proc.stop()
	if _, err := proc.first(); err != nil {
		return false, err
	}
	proc.pause()
	time.Sleep(time.Millisecond) // a thread's account is settled when it stops
	before, start := proc.accounts(), time.Now()
	proc.resume()
	r, err := proc.first()
	if err != nil {
		return false, err
	}
	proc.pause()
	passed := time.Since(start)
	time.Sleep(time.Millisecond)
	wanted := demand(before, proc.accounts())
	_, err = proc.rest()
	return wanted > passed*2/3 && wanted < passed+min(timeTaken(r), passed)/3, err
}

// demand returns how long the working threads ran or waited for a core between two readings. Unlike
// CPU time, it shows a parallel benchmark on a busy machine too. Threads that hardly ran are the
// runtime's helpers, whose waiting says nothing.
func demand(before, after map[int]account) (total time.Duration) {
	var busiest time.Duration
	for thread, a := range after {
		busiest = max(busiest, a.running-before[thread].running)
	}
	for thread, a := range after {
		running := a.running - before[thread].running
		if total += running; running > busiest/4 {
			total += a.waiting - before[thread].waiting
		}
	}
	return total
}
