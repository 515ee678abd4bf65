//go:build !unix

package gotest

import "os/exec"

func isolate(*exec.Cmd) {}
