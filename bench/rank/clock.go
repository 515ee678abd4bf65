package rank

import (
	"runtime"
	"sync"
	"time"

	"github.com/boardmill/boardmill/bench/internal/stats"
)

// stopwatch returns the nanoseconds that f takes. The wall clock is finer than the thread's, but goes on
// while other programs have the core. Neither can show too little, so the lesser counts.
func stopwatch(f func()) float64 {
	runtime.LockOSThread()
	defer runtime.UnlockOSThread()
	cpu := threadTime()
	start := time.Now()
	f()
	wall := time.Since(start)
	return float64(min(wall, threadTime()-cpu))
}

var stopwatchOverhead = sync.OnceValue(func() float64 {
	times := make([]float64, 101)
	for i := range times {
		times[i] = stopwatch(func() {})
	}
	return stats.Median(times)
})

// repeat runs a pass over that many boards for some milliseconds, and returns the nanoseconds and the allocations for one board.
func repeat(pass func(), boards int) (nanoseconds, allocations float64) {
	// The clock is read only after a lap of passes, which grows until the clock's own cost does not count.
	const shortestTurn, shortestLap = float64(3 * time.Millisecond), float64(200 * time.Microsecond)
	var before, after runtime.MemStats
	runtime.ReadMemStats(&before)
	solved := 0.0
	for lap := 1; nanoseconds < shortestTurn; {
		took := stopwatch(func() {
			for range lap {
				pass()
			}
		})
		nanoseconds, solved = nanoseconds+took, solved+float64(lap*boards)
		if took < shortestLap {
			lap *= 2
		}
	}
	runtime.ReadMemStats(&after)
	return nanoseconds / solved, float64(after.Mallocs-before.Mallocs) / solved
}
