package benchcmd

import (
	"errors"
	"fmt"
	"io"
	"time"

	"github.com/spf13/cobra"

	"github.com/boardmill/boardmill/bench"
	"github.com/boardmill/boardmill/internal/human"
	"github.com/boardmill/boardmill/internal/store"
)

func runCommand() *cobra.Command {
	var options bench.RunOptions
	var output, format string
	cmd := &cobra.Command{
		Use:   "run [PACKAGE...]",
		Short: "Measure benchmarks and set their variants side by side",
		Long: `Measure benchmarks in interleaved rounds, and set their variants side by side.

PACKAGE is a pattern as for 'go test'; the default is ./...`,
		Example: `  boardmill bench run --bench Solve/puzzle=omok ./bench
  boardmill bench run -o - | boardmill bench record --history history`,
		RunE: func(cmd *cobra.Command, packages []string) error {
			write, ok := map[string]func(*bench.Results, io.Writer) error{
				"text": (*bench.Results).WriteText, "markdown": (*bench.Results).WriteMarkdown,
				"json": (*bench.Results).WriteJSON, "go": (*bench.Results).WriteSamples,
			}[format]
			if !ok {
				return fmt.Errorf("--format is %q; expected text, markdown, json or go", format)
			}
			if err := checkSamplesOutput(cmd.Context(), output); err != nil {
				return err
			}
			options.Packages = packages
			start := time.Now()
			stop := showSuiteProgress(cmd, &options.Suite)
			results, err := bench.Run(cmd.Context(), options)
			stop()
			if err != nil {
				return err
			}
			switch output {
			case "":
				err = write(results, cmd.OutOrStdout())
			case "-":
				err = results.WriteSamples(cmd.OutOrStdout())
			default:
				err = errors.Join(store.Write(cmd.Context(), output, results.WriteSamples), write(results, cmd.OutOrStdout()))
			}
			if err != nil {
				return err
			}
			warn(cmd, results.Warnings)
			fmt.Fprintf(notesOf(cmd), "%s, %s in %s\n", human.Count(results.Benchmarks(), "benchmark"),
				human.Count(options.Rounds, "round"), human.Seconds(time.Since(start).Seconds()))
			return nil
		},
	}
	cmd.Flags().StringVarP(&output, "output", "o", "", "save Go benchmark text to `FILE`; - prints it in place of the table")
	cmd.Flags().StringVar(&format, "format", "text", "text, markdown, json (an object a line) or go (for benchstat)")
	addRoundsFlag(cmd, &options.Rounds)
	addVariantFlag(cmd, &options.VariantKey)
	addSuiteFlags(cmd, &options.Suite)
	return cmd
}
