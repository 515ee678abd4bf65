package benchcmd

import (
	"errors"
	"fmt"

	"github.com/spf13/cobra"

	"github.com/boardmill/boardmill/bench"
	"github.com/boardmill/boardmill/internal/terminal"
)

func bisectCommand() *cobra.Command {
	var options bench.BisectOptions
	cmd := &cobra.Command{
		Use:   "bisect --good REF --bad REF --bench REGEXP [PACKAGE...]",
		Short: "Find the commit that made a benchmark slower",
		Long: `Find the commit that made a benchmark slower or allocate more, by comparing commits with the good one.

Commits that do not build are passed over, and the checkout is not touched. The last line names the
commit. The exit code is 2 if the bad commit is not found to be worse than the good one.
PACKAGE is a pattern as for 'go test'; the default is ./...`,
		Example: "  boardmill bench bisect --good v1.2.0 --bad main --bench Parse ./parser",
		RunE: func(cmd *cobra.Command, packages []string) error {
			if options.Good == "" || options.Bad == "" {
				return errors.New("--good or --bad is missing; expected both, as in --good v1.2.0 --bad main")
			}
			options.Packages = packages
			options.Log = func(line string) { fmt.Fprintln(notesOf(cmd), terminal.Printable(line)) }
			bisection, err := bench.Bisect(cmd.Context(), options)
			if err != nil {
				return err
			}
			warn(cmd, bisection.Warnings)
			return bisection.WriteText(cmd.OutOrStdout())
		},
	}
	flags := cmd.Flags()
	flags.StringVar(&options.Good, "good", "", "a git `REF` before the regression")
	flags.StringVar(&options.Bad, "bad", "", "a git `REF` that has the regression")
	addThresholdFlag(cmd, &options.Threshold, "the least slowdown from good to bad")
	flags.DurationVar(&options.Budget, "budget", 0, "the time for each comparison (default as for compare)")
	flags.BoolVar(&options.HeadBenchmarks, "head-benchmarks", false, "run the bad commit's test files at every commit")
	addSuiteFlags(cmd, &options.Suite)
	return cmd
}
