//go:build !linux && !darwin

package rank

import "time"

var epoch = time.Now()

// threadTime is the wall clock where a thread's CPU time is too coarse for short turns.
func threadTime() time.Duration { return time.Since(epoch) }
