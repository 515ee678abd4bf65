//go:build !unix

package gotest

import "os/exec"

const canPause = false

func isolate(*exec.Cmd)  {}
func (*process) pause()  {}
func (*process) resume() {}
