package benchcmd

import (
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"math"
	"slices"

	"github.com/spf13/cobra"

	"github.com/boardmill/boardmill/bench"
	"github.com/boardmill/boardmill/cmd/internal/program"
	"github.com/boardmill/boardmill/internal/human"
	"github.com/boardmill/boardmill/internal/store"
	"github.com/boardmill/boardmill/internal/terminal"
)

func compareCommand() *cobra.Command {
	var options bench.CompareOptions
	var format, samples string
	cmd := &cobra.Command{
		Use:   "compare --base REF [PACKAGE...]",
		Short: "Fail if benchmarks got slower or allocate more",
		Long: `Measure the benchmarks of two versions of a Go module against each other.

The exit code is 1 if one is slower beyond the threshold, allocates more or is missing in the head
(--fail-on chooses otherwise), and 2 if a build or a benchmark of the head fails or nothing is compared.
A package whose test binary and data are unchanged is not measured.
PACKAGE is a pattern as for 'go test'; the default is ./...`,
		Example: `  boardmill bench compare --base main
  boardmill bench compare --base v1.2.0 --head v1.3.0 --bench Parse --format markdown ./parser`,
		RunE: func(cmd *cobra.Command, packages []string) error {
			write, err := comparisonWriter(format)
			if err != nil {
				return err
			}
			if samples == "-" {
				return errors.New("-o is standard output, where the verdicts go; expected a file")
			}
			if err := checkSamplesOutput(cmd.Context(), samples); err != nil {
				return err
			}
			options.Packages = packages
			stop := showSuiteProgress(cmd, &options.Suite)
			options.Profile = options.Profile || options.ProfileDir != ""
			comparison, failure := bench.Compare(cmd.Context(), options)
			stop()
			if comparison == nil && format == "markdown" && cmd.Context().Err() == nil {
				return errors.Join(failure, bench.WriteMarkdownError(cmd.OutOrStdout(), failure))
			} else if comparison == nil {
				return failure
			}
			if err := write(comparison, cmd.OutOrStdout()); err != nil {
				return err
			}
			if samples != "" && failure == nil {
				if err := store.Write(cmd.Context(), samples, comparison.WriteSamples); err != nil {
					return err
				}
			}
			warn(cmd, comparison.Warnings)
			adviseOn(comparison, notesOf(cmd))
			fmt.Fprintf(notesOf(cmd), "%s; built in %s, measured in %s\n",
				terminal.Printable(comparison.Summary()), human.Seconds(comparison.BuildSeconds), human.Seconds(comparison.MeasureSeconds))
			if failure == nil && comparison.Regressed {
				return program.ErrFindings
			}
			return failure
		},
	}
	flags := cmd.Flags()
	flags.StringVar(&options.Base, "base", "", "the git `REF` to compare against")
	flags.StringVar(&options.Head, "head", "", "the git `REF` to assess (default the working tree)")
	addThresholdFlag(cmd, &options.Threshold, "the change in time that matters")
	flags.DurationVar(&options.Budget, "budget", 0, "the time for measuring (default 4s a benchmark and at least 30s; four times that for one that seems slower)")
	flags.StringSliceVar(&options.FailOn, "fail-on", []string{"time", "allocs", "missing"},
		"what fails the gate: a `LIST` of time, allocs, bytes, missing, inconclusive and units such as syscalls/op")
	flags.StringArrayVar(&options.Accept, "accept", nil,
		"let the benchmarks that match `REGEXP` pass, as a commit's trailer 'Benchmark-Accept: REGEXP' does; repeatable")
	flags.BoolVar(&options.HeadBenchmarks, "head-benchmarks", false, "run the head's test files against the code of both sides")
	flags.BoolVar(&options.Profile, "profile", false, "name the functions whose time grew in each slower benchmark, and save the profiles")
	flags.StringVar(&options.ProfileDir, "profile-dir", "", "as --profile, and save them in `FOLDER` (default a new temporary one)")
	flags.StringVar(&format, "format", "text", "text, markdown or json")
	flags.StringVarP(&samples, "output", "o", "", "save the samples to `FILE`, for 'benchstat -col side'")
	addSuiteFlags(cmd, &options.Suite)
	return cmd
}

// adviseOn names the flags that would settle what a comparison left open.
func adviseOn(c *bench.Comparison, notes io.Writer) {
	if !c.Interrupted && slices.ContainsFunc(c.Benchmarks, func(change bench.Change) bool { return change.Doubt != "" }) {
		const longer = 4 // halves an interval
		minutes := max(math.Ceil(longer*c.MeasureSeconds/60), 1)
		fmt.Fprintf(notes, "to settle what is inconclusive, try --budget %vm, and --bench or --skip to spend it on fewer benchmarks\n", minutes)
	}
	if c.Regressed {
		fmt.Fprintln(notes, "to let an intended change through, end a commit's message with 'Benchmark-Accept: REGEXP', or use --accept")
	}
	if len(c.ChangedTests) > 0 {
		fmt.Fprintln(notes, "to run the same test files on both sides, use --head-benchmarks")
	}
}

func comparisonWriter(format string) (func(*bench.Comparison, io.Writer) error, error) {
	switch format {
	case "text":
		return (*bench.Comparison).WriteText, nil
	case "markdown":
		return (*bench.Comparison).WriteMarkdown, nil
	case "json":
		return func(c *bench.Comparison, w io.Writer) error {
			encoder := json.NewEncoder(w)
			encoder.SetIndent("", "  ")
			return encoder.Encode(c)
		}, nil
	}
	return nil, fmt.Errorf("--format is %q; expected text, markdown or json", format)
}
