// Package benchcmd holds the commands of 'boardmill bench', which are also those of the program boardmill-bench.
package benchcmd

import (
	"context"
	"errors"
	"fmt"
	"io"
	"path/filepath"
	"slices"
	"strconv"
	"strings"
	"time"

	"github.com/spf13/cobra"

	"github.com/boardmill/boardmill/bench"
	"github.com/boardmill/boardmill/internal/store"
	"github.com/boardmill/boardmill/internal/terminal"
)

// New returns the command with all others below it. name is how a user calls it, such as "boardmill bench".
func New(name string) *cobra.Command {
	cmd := &cobra.Command{
		Use:   name[strings.LastIndex(name, " ")+1:],
		Short: "Compare Go benchmarks, gate regressions and keep a history",
		Long:  "Compare Go benchmarks, gate regressions and keep a history, in any Go module.",
		Example: `  boardmill bench compare --base main
  boardmill bench bisect --good v1.2.0 --bad main --bench Parse
  boardmill bench run -o bench.txt
  boardmill bench record bench.txt --history history
  boardmill bench report --history history -o history.html`,
		Args: cobra.NoArgs, // or a mistyped subcommand would exit with 0, as a passed gate does
		RunE: func(cmd *cobra.Command, _ []string) error { return cmd.Help() },
	}
	cmd.PersistentFlags().BoolP("quiet", "q", false, "print only results, warnings and errors")
	cmd.AddCommand(compareCommand(), bisectCommand(), runCommand(), recordCommand(), backfillCommand(), reportCommand())
	for _, c := range append(cmd.Commands(), cmd) {
		c.Example = strings.ReplaceAll(c.Example, "boardmill bench", name)
	}
	return cmd
}

// notesOf returns where progress and the summary go.
func notesOf(cmd *cobra.Command) io.Writer {
	if quiet, _ := cmd.Flags().GetBool("quiet"); quiet {
		return io.Discard
	}
	return cmd.ErrOrStderr()
}

func warn(cmd *cobra.Command, warnings []string) {
	for _, warning := range warnings {
		fmt.Fprintf(cmd.ErrOrStderr(), "warning: %s\n", terminal.Printable(warning))
	}
}

func addSuiteFlags(cmd *cobra.Command, suite *bench.Suite) {
	flags := cmd.Flags()
	flags.StringVar(&suite.Bench, "bench", ".", "run the benchmarks that match `REGEXP`, as for 'go test -bench'")
	flags.StringVar(&suite.Skip, "skip", "", "leave out the benchmarks that match `REGEXP`, as for 'go test -skip'")
	flags.DurationVar(&suite.SampleTime, "sample-time", 0, "the least length of a sample (default 60ms, or 500ms if the benchmark needs it)")
	flags.IntSliceVar(&suite.CPU, "cpu", nil, "run each benchmark with each GOMAXPROCS of a `LIST`, as for 'go test -cpu'")
	flags.DurationVar(&suite.Timeout, "timeout", 10*time.Minute, "fail if one sample takes longer")
	flags.BoolVar(&suite.NoPinning, "no-pin", false, "never confine a benchmark to one core")
}

func addRoundsFlag(cmd *cobra.Command, rounds *int) {
	cmd.Flags().IntVar(rounds, "rounds", 10, "the number of rounds, each of which gives one sample")
	cmd.PreRunE = func(*cobra.Command, []string) error {
		if *rounds < 1 {
			return errors.New("--rounds is below 1; expected 1 or more")
		}
		return nil
	}
}

func addVariantFlag(cmd *cobra.Command, key *string) {
	cmd.Flags().StringVar(key, "by", "variant", "set benchmarks side by side that differ only in their `KEY`=value part")
}

func addThresholdFlag(cmd *cobra.Command, threshold *float64, usage string) {
	*threshold = 5
	cmd.Flags().Var((*percentFlag)(threshold), "threshold", usage)
}

// A percentFlag takes "5" and "5%".
type percentFlag float64

func (p *percentFlag) String() string { return fmt.Sprint(float64(*p)) }
func (*percentFlag) Type() string     { return "PERCENT" }

func (p *percentFlag) Set(text string) error {
	value, err := strconv.ParseFloat(strings.TrimSuffix(text, "%"), 64)
	if err != nil {
		return errors.New("expected a percentage such as 5")
	}
	*p = percentFlag(value)
	return nil
}

// showSuiteProgress draws a bar until the returned function is called.
func showSuiteProgress(cmd *cobra.Command, suite *bench.Suite) (stop func()) {
	bar := terminal.NewBar(notesOf(cmd), "building", terminal.Items)
	measuring := false
	suite.Progress = func(done, planned int) {
		if !measuring {
			bar.Close()
			bar = terminal.NewBar(notesOf(cmd), "measuring", terminal.Items)
			measuring = true
		}
		bar.Set(int64(done), int64(planned))
	}
	return func() { bar.Close() }
}

// checkSamplesOutput checks where samples are to go, which is never over a source of the benchmarks.
func checkSamplesOutput(ctx context.Context, name string) error {
	if slices.Contains([]string{".go", ".s", ".mod", ".sum", ".work"}, filepath.Ext(name)) {
		return fmt.Errorf("the output %s is named as a source of Go; expected a name such as samples.txt", name)
	}
	return store.Check(ctx, name)
}
