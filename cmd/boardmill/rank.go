package main

import (
	"context"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"maps"
	"slices"
	"strings"
	"time"

	"github.com/spf13/cobra"

	"github.com/boardmill/boardmill/bench/rank"
	"github.com/boardmill/boardmill/cmd/internal/cli"
	"github.com/boardmill/boardmill/cmd/internal/program"
	"github.com/boardmill/boardmill/internal/store"
	"github.com/boardmill/boardmill/internal/table"
	"github.com/boardmill/boardmill/internal/terminal"
)

var rankFormats = map[string]func(*rank.Result, io.Writer) error{
	"text":     (*rank.Result).WriteText,
	"markdown": (*rank.Result).WriteMarkdown,
	"json":     (*rank.Result).WriteJSON,
	"go":       (*rank.Result).WriteGo,
}

type rankFlags struct {
	*cli.InputFlags
	job                    rank.Job
	format, output, report string
}

func rankCommand() *cobra.Command {
	cmd := &cobra.Command{
		Use:   "rank [INPUT...]",
		Short: "Find out which variant or program is fastest on your boards",
		Long: `Check the answers of each puzzle's variants, and of your own programs, and rank them by CPU time.

Without an INPUT or piped boards, it generates some. Of many boards it takes a sample.
The exit code is 1 after rejects, or if a solver fails that is not marked as flawed.`,
		Example: `  boardmill rank boards.txt --report rank.html
  boardmill rank -p omok --variant recursive,iterative
  boardmill rank tests/ --against ./a.out --against 'python3 main.py'`,
	}
	f := &rankFlags{InputFlags: cli.AddInputFlags(cmd, builtIn)}
	flags := cmd.Flags()
	flags.StringSliceVar(&f.job.Variants, "variant", nil, "rank only the variants of these `NAMES`, with commas between them")
	flags.StringArrayVar(&f.job.Programs, "against", nil,
		"also rank this shell `COMMAND`, which reads the judge's input and prints its output; may be repeated")
	flags.DurationVar(&f.job.Budget, "budget", rank.DefaultBudget, "the time for everything")
	flags.DurationVar(&f.job.Timeout, "timeout", rank.DefaultTimeout, "the time limit for one run of a command, or for a variant on one board")
	flags.IntVarP(&f.job.Boards, "count", "n", rank.DefaultBoards, "take or generate at most so many boards of each puzzle")
	flags.Uint64Var(&f.job.Seed, "seed", 1, "different seeds give unrelated samples")
	flags.StringVar(&f.format, "format", "text", "print text, markdown, json, or go for benchstat and 'bench record'")
	flags.StringVarP(&f.output, "output", "o", "", "write each solver's time on each board to a `TABLE`: X.parquet, X.csv or X.jsonl")
	flags.StringVar(&f.report, "report", "", "write a `PAGE` of HTML with charts and the slowest boards")
	cli.Complete(cmd, "variant", cli.VariantNames(builtIn)...)
	cli.Complete(cmd, "format", slices.Sorted(maps.Keys(rankFormats))...)
	cmd.RunE = f.run
	return cmd
}

func (f *rankFlags) run(cmd *cobra.Command, args []string) error {
	ctx, job := cmd.Context(), f.job
	if err := f.check(ctx); err != nil {
		return err
	}
	job.Input = f.Input(cmd, args)
	job.Input.Outputs = slices.DeleteFunc([]string{f.output, f.report}, func(name string) bool { return name == "" })
	const hint = "Waiting for boards on standard input; with </dev/null they are generated instead."
	job.Generate = len(args) == 0 && !cli.HasPipedInput(cmd, &job.Input, hint)
	if err := cli.CheckGenerated(job.Input); job.Generate && err != nil {
		return err
	}

	stop := f.showProgress(cmd)
	cli.NewReporter(cmd, &job.Input, true, false) // only for rejects and warnings, so it has no bar to close
	result, err := rank.Run(ctx, job)
	stop()
	if err != nil {
		return err
	}
	err = rankFormats[f.format](result, cmd.OutOrStdout())
	if format, ok := table.FormatOf(f.output); ok {
		err = errors.Join(err, store.Write(ctx, f.output, func(w io.Writer) error { return result.WriteTable(w, string(format)) }))
	}
	if f.report != "" {
		err = errors.Join(err, store.Write(ctx, f.report, result.WritePage))
	}
	if err == nil && (result.Failed() || result.Rejects > 0) {
		return program.ErrFindings
	}
	return err
}

// check rejects values that are out of range, and outputs that cannot be written or are the user's own files.
func (f *rankFlags) check(ctx context.Context) error {
	format, isTable := table.FormatOf(f.output)
	_, reportIsTable := table.FormatOf(f.report)
	switch {
	case rankFormats[f.format] == nil:
		return fmt.Errorf("--format %q; expected text, markdown, json or go", f.format)
	case f.job.Boards < 1:
		return fmt.Errorf("-n %d; expected at least 1", f.job.Boards)
	case f.job.Budget <= 0 || f.job.Timeout <= 0:
		return errors.New("no time to run in; expected a duration such as 2s")
	case slices.ContainsFunc(f.job.Programs, func(command string) bool { return strings.TrimSpace(command) == "" }):
		return errors.New("--against without a command; expected one such as 'python3 main.py'")
	case f.output != "" && !isTable:
		return fmt.Errorf("-o %s; expected a name that ends in .parquet, .csv or .jsonl", f.output)
	case f.report == "-" || reportIsTable:
		return fmt.Errorf("--report %s; expected a page such as rank.html", f.report)
	}
	if err := program.CheckPage(ctx, f.report); err != nil || !isTable {
		return err
	}
	file, err := store.Resolve(ctx, f.output)
	if err != nil {
		return err
	}
	err = file.Inspect(ctx, func(content *io.SectionReader) error {
		if ours, err := rank.IsTable(content, string(format)); err != nil || ours || content.Size() == 0 {
			return err
		}
		return fmt.Errorf("%s exists, and is no table of times; expected another name", f.output)
	})
	if err != nil && !errors.Is(err, fs.ErrNotExist) {
		return err
	}
	return file.Check(ctx)
}

// showProgress draws the percent of the budget that is spent, under the command's messages, until stop is called.
func (f *rankFlags) showProgress(cmd *cobra.Command) (stop func()) {
	if f.Quiet {
		return func() {}
	}
	bar := terminal.NewBar(cmd.ErrOrStderr(), "ranking", terminal.Items)
	cmd.SetErr(bar)
	ctx, cancel := context.WithCancel(cmd.Context())
	go func() {
		const whole = 100
		for start := time.Now(); ctx.Err() == nil; time.Sleep(f.job.Budget / whole) {
			bar.Set(int64(whole*time.Since(start)/f.job.Budget), whole)
		}
	}()
	return func() {
		cancel()
		bar.Close()
	}
}
