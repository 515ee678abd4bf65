package judge

import (
	"cmp"
	"os"
	"os/exec"
	"syscall"

	"golang.org/x/sys/windows"
)

func shell(command string) *exec.Cmd {
	cmd := exec.Command(cmp.Or(os.Getenv("ComSpec"), "cmd.exe"))
	// cmd.exe does not follow the quoting rules that exec applies to arguments.
	cmd.SysProcAttr = &syscall.SysProcAttr{CmdLine: `cmd.exe /D /S /C "` + command + `"`}
	return cmd
}

// notRunnable reports whether an exit code is the shell's for a program that it cannot find.
func notRunnable(code int) bool { return code == 9009 }

// startGroup starts cmd, and returns a function that ends it with all its children.
func startGroup(cmd *exec.Cmd) (endAll func(), err error) {
	job, err := windows.CreateJobObject(nil, nil)
	if err != nil {
		return nil, err
	}
	endAll = func() {
		_ = windows.TerminateJobObject(job, 1)
		_ = windows.CloseHandle(job)
	}
	if err := cmd.Start(); err != nil {
		endAll()
		return nil, err
	}
	// Joining fails only if the command has already ended, or may not join; then it is ended alone.
	var joinErr error
	err = cmd.Process.WithHandle(func(process uintptr) {
		joinErr = windows.AssignProcessToJobObject(job, windows.Handle(process))
	})
	if err != nil || joinErr != nil {
		endAll()
		return func() { _ = cmd.Process.Kill() }, nil
	}
	return endAll, nil
}
