package main

import (
	"bufio"
	"context"
	"encoding/json"
	"fmt"
	"io"

	"github.com/spf13/cobra"

	"github.com/boardmill/boardmill/cmd/internal/cli"
	"github.com/boardmill/boardmill/cmd/internal/program"
	"github.com/boardmill/boardmill/cmd/internal/score"
	"github.com/boardmill/boardmill/internal/store"
	"github.com/boardmill/boardmill/internal/table"
	"github.com/boardmill/boardmill/internal/terminal"
	"github.com/boardmill/boardmill/pipeline"
)

// shownUnknown is how many of the replies that cannot be graded are printed.
const shownUnknown = 20

type scoreFlags struct {
	job            score.Job
	format, output string
	quiet, force   bool
}

func scoreCommand() *cobra.Command {
	cmd := &cobra.Command{
		Use:   "score REPLIES...",
		Short: "Grade and compare models' replies to the questions of a data set",
		Long: `Find the final answer in each of a model's replies, and compare it with the right one by meaning.

REPLIES is a table, or - for standard input. With --dataset it has the columns id and reply,
and otherwise puzzle, answer and reply. A column model, or else each of several files, gives
a model's scores, and each two models are compared. With - and --format jsonl, each line of
JSON is answered at once, so that a training loop can use the command as its reward function.`,
		Example: `  boardmill score replies.jsonl --dataset puzzles --split test
  boardmill score small.jsonl large.jsonl --dataset puzzles --column response.body.choices.message.content
  echo '{"puzzle":"coin","answer":"7","reply":"Answer: 7"}' | boardmill score - --format jsonl`,
		Args:    cobra.MinimumNArgs(1),
		PreRunE: program.CheckStdout,
	}
	f := &scoreFlags{}
	flags := cmd.Flags()
	flags.StringVar(&f.job.Dataset, "dataset", "", "the `FOLDER` of the data set in which ids are looked up")
	flags.StringVar(&f.job.Split, "split", "", "use only the split of this `NAME`, and expect a reply to all of it")
	flags.StringVar(&f.job.Replies, "column", "reply", "the `NAME` of the replies' column, or a path such as message.content")
	flags.StringVar(&f.format, "format", "text", "print the scores as text or json, or a row for each reply as jsonl")
	flags.StringVarP(&f.output, "output", "o", "", "write a row for each reply to this `TABLE`: .parquet, .csv or .jsonl")
	flags.BoolVar(&f.force, "force", false, "let -o replace a file that is no result")
	cli.AddWorkersFlag(cmd, &f.job.Workers)
	cli.AddQuietFlag(cmd, &f.quiet)
	cli.Complete(cmd, "format", "text", "json", "jsonl")
	cmd.RunE = f.run
	return cmd
}

func (f *scoreFlags) run(cmd *cobra.Command, args []string) error {
	if f.format != "text" && f.format != "json" && f.format != "jsonl" {
		return fmt.Errorf("--format %q; expected text, json or jsonl", f.format)
	}
	f.job.Puzzles = builtIn
	f.job.Paths = args
	f.job.Stdin = cmd.InOrStdin()
	summary, err := f.grade(cmd)
	if err != nil {
		return err
	}
	if err := f.print(cmd, summary); err != nil {
		return err
	}
	if summary.Unknown > 0 {
		return program.ErrFindings
	}
	return nil
}

func (f *scoreFlags) grade(cmd *cobra.Command) (summary *score.Summary, err error) {
	stderr := cmd.ErrOrStderr()
	if !f.quiet && f.format != "jsonl" {
		bar := terminal.NewBar(stderr, "scoring", terminal.Bytes)
		defer bar.Close()
		stderr = bar
		f.job.OnProgress = bar.Set
	}
	f.job.OnWarning = func(message string) { fmt.Fprintln(stderr, "warning:", terminal.Printable(message)) }
	unknown := 0
	f.job.OnReject = func(reject pipeline.Reject) {
		unknown++
		if unknown <= shownUnknown {
			fmt.Fprintln(stderr, terminal.Printable(reject.Error()))
		}
	}
	run := func(rows io.Writer) error {
		f.job.Rows = rows
		summary, err = score.Run(cmd.Context(), f.job)
		return err
	}
	format, isTable := table.FormatOf(f.output)
	switch {
	case f.format == "jsonl" && f.output == "":
		f.job.Format = table.JSONL
		err = run(cmd.OutOrStdout())
	case f.format == "jsonl":
		err = fmt.Errorf("both --format jsonl and -o %s; expected one place for the rows", f.output)
	case f.output == "":
		err = run(nil)
	case !isTable:
		err = fmt.Errorf("-o %s; expected a name that ends in .parquet, .csv or .jsonl", f.output)
	default:
		f.job.Format = format
		var content table.Content
		if content, err = f.checkOutput(cmd.Context()); err != nil {
			return nil, err
		}
		err = store.Write(cmd.Context(), f.output, func(rows io.Writer) error {
			if err := run(rows); err != nil || content == table.Nothing {
				return err
			}
			if len(summary.Scores) == 0 {
				return fmt.Errorf("no reply could be graded; expected at least one, so %s stays as it was", f.output)
			}
			return nil
		})
	}
	return summary, err
}

// checkOutput returns what the rows would replace. That may be nothing that is read, and without --force only an earlier result.
func (f *scoreFlags) checkOutput(ctx context.Context) (content table.Content, err error) {
	if err := program.CheckNotRead(f.output, append([]string{f.job.Dataset}, f.job.Paths...)...); err != nil {
		return content, err
	}
	file, err := store.Resolve(ctx, f.output)
	if err != nil {
		return content, err
	}
	if content, err = table.ContentOf(ctx, file, f.job.Puzzles); err != nil {
		return content, err
	}
	return content, content.CheckReplace(f.output, f.force)
}

func (f *scoreFlags) print(cmd *cobra.Command, summary *score.Summary) error {
	switch f.format {
	case "json":
		encoder := json.NewEncoder(cmd.OutOrStdout())
		encoder.SetIndent("", "  ")
		return encoder.Encode(summary)
	case "jsonl":
		if !f.quiet {
			summary.WriteText(cmd.ErrOrStderr())
		}
		return nil
	default:
		out := bufio.NewWriter(cmd.OutOrStdout())
		summary.WriteText(out)
		return out.Flush()
	}
}
