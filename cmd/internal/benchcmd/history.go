package benchcmd

import (
	"bytes"
	"errors"
	"fmt"
	"io"
	"os"
	"time"

	"github.com/spf13/cobra"

	"github.com/boardmill/boardmill/bench"
	"github.com/boardmill/boardmill/cmd/internal/program"
	"github.com/boardmill/boardmill/internal/human"
	"github.com/boardmill/boardmill/internal/store"
	"github.com/boardmill/boardmill/internal/terminal"
)

func recordCommand() *cobra.Command {
	var options bench.RecordOptions
	cmd := &cobra.Command{
		Use:   "record [FILE...] --history FOLDER",
		Short: "Add Go benchmark text to a history",
		Long: `Add Go benchmark text to a history: a folder of Parquet files with one row a sample.

Each FILE is one run; with none, or -, standard input is read. A run that the history already holds
adds nothing. The exit code is 1 if a malformed result had to be left out.`,
		Example: `  go test -run '^$' -bench . -count 10 ./... | boardmill bench record --history history
  boardmill bench record old.txt --history history --revision v1.2.0 --machine ci`,
		RunE: func(cmd *cobra.Command, files []string) error {
			inputs, err := inputsOf(cmd, files)
			if err != nil {
				return err
			}
			receipt, err := bench.Record(cmd.Context(), options, inputs...)
			if err != nil {
				return err
			}
			for _, name := range receipt.Known {
				fmt.Fprintf(notesOf(cmd), "%s: already in the history\n", terminal.Printable(name))
			}
			warn(cmd, receipt.Rejects)
			fmt.Fprintf(notesOf(cmd), "added %s (%s) of %.12s on %s\n", human.Count(receipt.Runs, "run"),
				human.Count(receipt.Samples, "sample"), terminal.Printable(receipt.Revision), terminal.Printable(receipt.Machine))
			if len(receipt.Rejects) > 0 {
				return program.ErrFindings
			}
			return nil
		},
	}
	flags := cmd.Flags()
	addHistoryFlags(cmd, &options.History, &options.Branch, &options.Machine)
	flags.StringVar(&options.Revision, "revision", "", "the git `REF` that was measured (default the working tree)")
	flags.TimeVar(&options.RevisionTime, "revision-time", time.Time{}, []string{time.RFC3339, time.DateOnly},
		"the revision's `DATE`, as 2026-01-31 or 2026-01-31T12:00:00Z, if git does not know it")
	return cmd
}

func addHistoryFlags(cmd *cobra.Command, history, branch, machine *string) {
	flags := cmd.Flags()
	flags.StringVar(history, "history", "", "the history's `FOLDER`; made if need be")
	flags.StringVar(branch, "branch", "", "the branch to record (default what git says)")
	flags.StringVar(machine, "machine", "", "the `NAME` of the machine that measured (default this host's)")
}

func inputsOf(cmd *cobra.Command, files []string) (inputs []bench.Input, err error) {
	if len(files) == 0 {
		files = []string{"-"}
	}
	for _, name := range files {
		if name == "-" {
			if stdin, ok := cmd.InOrStdin().(*os.File); ok && terminal.Is(stdin) {
				return nil, errors.New("no input; expected files, or benchmark text on a pipe")
			}
			inputs = append(inputs, bench.Input{Name: "stdin", Text: cmd.InOrStdin()})
			continue
		}
		text, err := os.ReadFile(name)
		if err != nil {
			return nil, err
		}
		inputs = append(inputs, bench.Input{Name: name, Text: bytes.NewReader(text)})
	}
	return inputs, nil
}

func reportCommand() *cobra.Command {
	var options bench.ReportOptions
	var output string
	cmd := &cobra.Command{
		Use:   "report --history FOLDER -o PAGE.html",
		Short: "Draw a history as one self-contained page",
		Long: `Draw a history as one self-contained page: lasting shifts by commit, variants side by side and
each benchmark over commits, for each machine. The shifts are printed too. Run it in the
repository, whose ancestry orders the commits. The exit code is 1 if a file had to be left out.`,
		Example: "  boardmill bench report --history history -o history.html",
		Args:    cobra.NoArgs,
		RunE: func(cmd *cobra.Command, _ []string) error {
			var summary *bench.ReportSummary
			draw := func(w io.Writer) (err error) {
				summary, err = bench.Report(cmd.Context(), options, w)
				return err
			}
			err := program.CheckPage(cmd.Context(), output)
			switch {
			case err != nil:
			case output == "":
				err = errors.New("no output; expected -o PAGE.html, or -o - for standard output")
			case output == "-":
				err = draw(cmd.OutOrStdout())
			default:
				err = store.Write(cmd.Context(), output, draw)
			}
			if err != nil {
				return err
			}
			shifts := cmd.OutOrStdout()
			if output == "-" {
				shifts = notesOf(cmd)
			}
			if err := summary.WriteShifts(shifts); err != nil {
				return err
			}
			warn(cmd, summary.Skipped)
			fmt.Fprintf(notesOf(cmd), "%s, %s\n", human.Count(summary.Runs, "run"), human.Count(summary.Shifts, "lasting shift"))
			if len(summary.Skipped) > 0 {
				return program.ErrFindings
			}
			return nil
		},
	}
	flags := cmd.Flags()
	flags.StringVar(&options.History, "history", "", "the history's `FOLDER`")
	flags.StringVarP(&output, "output", "o", "", "write the page to `FILE`; - is standard output")
	flags.StringVar(&options.Branch, "branch", "", "draw only the runs of this branch")
	flags.IntVar(&options.Last, "last", 200, "draw each machine's last `N` commits")
	addThresholdFlag(cmd, &options.Threshold, "the least shift worth naming")
	addVariantFlag(cmd, &options.VariantKey)
	return cmd
}
