package main

import (
	"context"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"path/filepath"
	"runtime/pprof"

	pprofile "github.com/google/pprof/profile"
	"github.com/spf13/cobra"

	"github.com/boardmill/boardmill/cmd/internal/cli"
	"github.com/boardmill/boardmill/internal/human"
	"github.com/boardmill/boardmill/internal/remedy"
	"github.com/boardmill/boardmill/internal/store"
	"github.com/boardmill/boardmill/pipeline"
)

func solveCommand() *cobra.Command {
	cmd := &cobra.Command{
		Use:   "solve [INPUT...]",
		Short: "Solve boards from files, folders, archives or standard input",
		Long: `Solve boards, and write one row for each in input order.

An INPUT is a file, a folder, or - for standard input, which is also read if there is none.
A board that cannot be solved is a reject: it is reported, the others are solved, and the
exit code is 1.

An INPUT or the OUTPUT may also be s3://BUCKET/KEY. Run again on a folder, the same command
does only what is missing. No input is ever replaced, and without --force only an earlier result is.`,
		Example: `  boardmill solve boards.txt
  boardmill solve corpus/ -o out
  boardmill solve inbox/ -o out --append
  boardmill solve games.csv.gz --keep id --with-board -o games.parquet`,
	}
	flags := cli.AddSolveFlags(cmd, builtIn)
	flags.AddShardFlag(cmd)
	profile := cmd.Flags().String("cpuprofile", "", "write a CPU profile to `FILE`, for 'go tool pprof'")
	cmd.RunE = func(cmd *cobra.Command, args []string) error {
		job := flags.Job(cmd, args)
		job.Outputs = []string{*profile}
		if err := checkProfile(cmd.Context(), *profile, job); err != nil {
			return err
		}
		reporter := cli.NewReporter(cmd, &job.Input, flags.Quiet, !store.IsStream(job.Output))
		defer reporter.Close()
		reporter.Partial = job.Shard.Count > 0
		var summary pipeline.Summary
		err := profiled(cmd.Context(), *profile, func() (err error) {
			summary, err = pipeline.Run(cmd.Context(), job)
			return err
		})
		if err != nil {
			return err
		}
		if job.Shard.Count > 0 {
			job.Output += fmt.Sprintf(" (shard %d/%d, %s; when all are done, a run without --shard completes it)",
				job.Shard.Index, job.Shard.Count, human.Count(summary.Pieces, "piece"))
			if summary.Pieces == 0 {
				reporter.Warn("this shard has no pieces; use fewer shards or a smaller --piece-size")
			}
		}
		return reporter.Finish(summary, job.Output)
	}
	return cmd
}

// checkProfile refuses a path for the profile that is the job's output or, without force, holds anything but an earlier profile.
func checkProfile(ctx context.Context, path string, job pipeline.Job) error {
	if path == "" {
		return nil
	}
	if filepath.Clean(path) == filepath.Clean(job.Output) {
		return fmt.Errorf("%s is both the output and the profile; expected a file for each", path)
	}
	file, err := store.Resolve(ctx, path)
	if err != nil || job.Force {
		return err
	}
	err = file.Inspect(ctx, func(content *io.SectionReader) error {
		if _, err := pprofile.Parse(content); err != nil && content.Size() > 0 {
			return remedy.With(remedy.Replace, fmt.Errorf("%s exists, and is no profile; expected a new name for --cpuprofile", path))
		}
		return nil
	})
	if errors.Is(err, fs.ErrNotExist) {
		return nil
	}
	return err
}

// profiled does the work, and writes its CPU profile to path unless that is empty.
func profiled(ctx context.Context, path string, work func() error) error {
	if path == "" {
		return work()
	}
	return store.Write(ctx, path, func(w io.Writer) error {
		if err := pprof.StartCPUProfile(w); err != nil {
			return err
		}
		defer pprof.StopCPUProfile()
		return work()
	})
}
