// Package program holds what all boardmill programs share, whether or not they read boards: exit codes, signals and checks of outputs.
package program

import (
	"context"
	"errors"
	"fmt"
	"os"
	"os/signal"
	"syscall"

	"github.com/spf13/cobra"

	"github.com/boardmill/boardmill/internal/version"
)

const (
	exitOK          = 0
	exitFindings    = 1
	exitFailed      = 2
	exitInterrupted = 130
)

// ErrFindings makes the program exit with 1. A command returns it when it has finished its
// work and has already reported rejects, a counterexample or a regression.
var ErrFindings = errors.New("finished with findings")

// Main runs root on the process's arguments and returns the exit code. The first
// interrupt cancels the command's context; a second one ends the process at once.
func Main(root *cobra.Command) int {
	ctx, stop := signal.NotifyContext(context.Background(), os.Interrupt, syscall.SIGTERM)
	defer stop()
	context.AfterFunc(ctx, stop)

	root.Version = version.String()
	root.SilenceErrors, root.SilenceUsage = true, true
	root.SetFlagErrorFunc(func(cmd *cobra.Command, err error) error {
		return fmt.Errorf("%w; see '%s --help'", err, cmd.CommandPath())
	})
	addCompletionCommand(root)

	cmd, err := root.ExecuteContextC(ctx)
	switch {
	case err == nil:
		return exitOK
	case errors.Is(err, ErrFindings):
		return exitFindings
	case ctx.Err() != nil:
		fmt.Fprintf(root.ErrOrStderr(), "%s: interrupted\n", root.Name())
		return exitInterrupted
	default:
		fmt.Fprintf(root.ErrOrStderr(), "%s: %s\n", root.Name(), explain(cmd, err))
		return exitFailed
	}
}

// addCompletionCommand adds cobra's own command, with an example as every other command has.
func addCompletionCommand(root *cobra.Command) {
	root.InitDefaultCompletionCmd()
	for _, cmd := range root.Commands() {
		if cmd.Name() == "completion" {
			cmd.Example = fmt.Sprintf("  source <(%s completion bash)", root.Name())
		}
	}
}
