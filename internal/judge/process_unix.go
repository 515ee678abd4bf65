//go:build unix

package judge

import (
	"os/exec"
	"syscall"
)

func shell(command string) *exec.Cmd { return exec.Command("/bin/sh", "-c", command) }

// notRunnable reports whether an exit code is the shell's for a program that it cannot find or start.
func notRunnable(code int) bool { return code == 126 || code == 127 }

// startGroup starts cmd, and returns a function that ends it with all its children.
func startGroup(cmd *exec.Cmd) (endAll func(), err error) {
	cmd.SysProcAttr = &syscall.SysProcAttr{Setpgid: true}
	if err := cmd.Start(); err != nil {
		return nil, err
	}
	group := cmd.Process.Pid
	return func() { _ = syscall.Kill(-group, syscall.SIGKILL) }, nil // it fails if all have ended
}
