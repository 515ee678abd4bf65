package gotest

import (
	"bytes"
	"fmt"
	"math/rand/v2"
	"os"
	"os/exec"
	"runtime"
	"time"

	"golang.org/x/sys/unix"
)

// anyCore picks one of the cores that this program may use.
func anyCore() *int {
	var allowed unix.CPUSet
	if unix.SchedGetaffinity(0, &allowed) != nil {
		return nil
	}
	skip := rand.N(allowed.Count())
	for core := 0; ; core++ {
		if allowed.IsSet(core) {
			if skip == 0 {
				return &core
			}
			skip--
		}
	}
}

// startOn starts a command that is confined to a core, unless that is nil. A process inherits the cores
// of the thread that starts it. Where the kernel refuses, samples are only noisier.
func startOn(cmd *exec.Cmd, core *int) error {
	runtime.LockOSThread()
	defer runtime.UnlockOSThread()
	var before, only unix.CPUSet
	if core != nil && unix.SchedGetaffinity(0, &before) == nil {
		only.Set(*core)
		_ = unix.SchedSetaffinity(0, &only)
		defer func() { _ = unix.SchedSetaffinity(0, &before) }()
	}
	return cmd.Start()
}

// watchSleep looks at a process now and then until stop is called, which returns for how long it was found asleep.
// A process that other programs keep from the cores is not asleep, so a busy machine does not change the result.
func watchSleep(pid int) (stop func() time.Duration) {
	const interval = 2 * time.Millisecond
	ended, total := make(chan struct{}), make(chan time.Duration)
	go func() {
		ticker := time.NewTicker(interval)
		defer ticker.Stop()
		var asleep time.Duration
		var since time.Time // of the last look, if it found the process asleep
		for {
			select {
			case <-ticker.C:
				switch now := time.Now(); {
				case !isAsleep(pid):
					since = time.Time{}
				case since.IsZero():
					asleep, since = asleep+interval, now
				default: // a busy machine lets ticks pass
					asleep, since = asleep+now.Sub(since), now
				}
			case <-ended:
				total <- asleep
				return
			}
		}
	}()
	return func() time.Duration {
		close(ended)
		return <-total
	}
}

// isAsleep reports whether every thread of a process waits for something else than a core.
func isAsleep(pid int) bool {
	threads, err := os.ReadDir(fmt.Sprintf("/proc/%d/task", pid))
	if err != nil {
		// The process has ended, unless there is no /proc. Then the wall clock is right for any benchmark.
		_, err = os.Stat("/proc/self")
		return err != nil
	}
	for _, thread := range threads {
		stat, _ := os.ReadFile(fmt.Sprintf("/proc/%d/task/%s/stat", pid, thread.Name()))
		state := stat[bytes.LastIndexByte(stat, ')')+1:] // it follows the name, which may hold anything
		if !bytes.HasPrefix(state, []byte(" S")) && !bytes.HasPrefix(state, []byte(" D")) {
			return false
		}
	}
	return true
}
