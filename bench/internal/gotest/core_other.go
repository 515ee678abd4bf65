//go:build !linux

package gotest

import "time"

const canPin = false

func anyCore() int                     { return 0 }
func (*process) pin(int)               {}
func (*process) demand() time.Duration { return 0 }
