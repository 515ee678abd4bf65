//go:build !linux

package gotest

import (
	"os/exec"
	"time"
)

// Only Linux tells whether a process waits, so elsewhere every benchmark seems to, and goes by the wall clock.
func watchSleep(int) (stop func() time.Duration) {
	start := time.Now()
	return func() time.Duration { return time.Since(start) }
}

func anyCore() *int { return nil }

func startOn(cmd *exec.Cmd, _ *int) error { return cmd.Start() }
