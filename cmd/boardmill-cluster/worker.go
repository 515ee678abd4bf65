package main

import (
	"fmt"
	"log/slog"

	"github.com/spf13/cobra"

	"github.com/boardmill/boardmill/cmd/internal/cli"
	"github.com/boardmill/boardmill/pipeline/cluster"
	"github.com/boardmill/boardmill/solver/all"
)

func workerCommand(server *serverFlags) *cobra.Command {
	cmd := &cobra.Command{
		Use:   "worker",
		Short: "Solve the pieces of submitted jobs until stopped",
		Long: `Solve the pieces of submitted jobs until stopped. Run one on each machine.

A worker reads and writes whatever paths a job names, with its own rights and its own
AWS credentials. It may be stopped or killed at any time: its pieces go to the others.
It takes only the jobs of submitters of its own version.`,
		Example: "  boardmill-cluster worker --address temporal.internal:7233",
		Args:    cobra.NoArgs,
	}
	worker := cluster.Worker{Puzzles: all.Puzzles()}
	var quiet bool
	cli.AddWorkersFlag(cmd, &worker.Workers)
	cli.AddQuietFlag(cmd, &quiet)
	cmd.Flags().IntVar(&worker.Slots, "slots", 2, "take `N` pieces at once")
	cmd.RunE = func(cmd *cobra.Command, _ []string) error {
		if worker.Slots < 1 {
			return fmt.Errorf("%d slots; expected at least 1", worker.Slots)
		}
		c, err := server.dial(cmd, slog.LevelWarn)
		if err != nil {
			return err
		}
		defer c.Close()
		worker.TaskQueue = server.taskQueue
		if !quiet {
			fmt.Fprintln(cmd.ErrOrStderr(), "Taking pieces from the task queue", worker.TaskQueue)
		}
		return cluster.Work(cmd.Context(), c, worker)
	}
	return cmd
}
