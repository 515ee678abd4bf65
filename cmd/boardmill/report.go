package main

import (
	"errors"
	"fmt"
	"io"

	"github.com/spf13/cobra"

	"github.com/boardmill/boardmill/cmd/internal/cli"
	"github.com/boardmill/boardmill/cmd/internal/program"
	"github.com/boardmill/boardmill/cmd/internal/report"
	"github.com/boardmill/boardmill/internal/human"
	"github.com/boardmill/boardmill/internal/store"
	"github.com/boardmill/boardmill/internal/table"
	"github.com/boardmill/boardmill/internal/terminal"
)

func reportCommand() *cobra.Command {
	var output string
	var quiet bool
	cmd := &cobra.Command{
		Use:   "report FOLDER|FILE -o PAGE.html",
		Short: "Make one HTML page about a result, a data set or scores",
		Long: `Make a self-contained HTML page about what 'solve -o' or 'dataset' wrote:
counts, distributions, example boards, and rejects by cause. For what 'score -o' wrote,
it draws each model's accuracy by level.`,
		Example: "  boardmill solve corpus/ -o out\n  boardmill report out -o report.html",
		Args: func(_ *cobra.Command, args []string) error {
			if len(args) != 1 {
				return fmt.Errorf("%s; expected one folder or table", human.Count(len(args), "argument"))
			}
			if output == "" {
				return errors.New("no output; expected -o PAGE.html, or -o - for standard output")
			}
			if _, isTable := table.FormatOf(output); isTable {
				return fmt.Errorf("the output %s is named as a table; expected a page such as report.html", output)
			}
			return nil
		},
		RunE: func(cmd *cobra.Command, args []string) error { return writeReport(cmd, args[0], output, quiet) },
	}
	cmd.Flags().StringVarP(&output, "output", "o", "", "the `PAGE` to write")
	cli.AddQuietFlag(cmd, &quiet)
	return cmd
}

func writeReport(cmd *cobra.Command, path, output string, quiet bool) error {
	if err := program.CheckPage(cmd.Context(), output); err != nil {
		return err
	}
	stderr := cmd.ErrOrStderr()
	if quiet {
		stderr = io.Discard
	}
	bar := terminal.NewBar(stderr, "reading", terminal.Bytes)
	r, err := report.Read(cmd.Context(), path, builtIn, bar.Set)
	bar.Close()
	if err != nil {
		return err
	}
	if store.IsStdout(output) {
		return r.Write(cmd.OutOrStdout())
	}
	if err := store.Write(cmd.Context(), output, r.Write); err != nil {
		return err
	}
	fmt.Fprintf(stderr, "Reported on %s\n  output: %s\n", r.Contents(), terminal.Printable(output))
	return nil
}
