package main

import (
	"errors"
	"fmt"
	"time"

	"github.com/spf13/cobra"

	"github.com/boardmill/boardmill/bench"
	"github.com/boardmill/boardmill/internal/human"
	"github.com/boardmill/boardmill/internal/store"
)

func benchRunCommand() *cobra.Command {
	var options bench.RunOptions
	var output string
	cmd := &cobra.Command{
		Use:   "run [PACKAGE...]",
		Short: "Measure benchmarks and set their variants side by side",
		Long: `Measure benchmarks in interleaved rounds, and set their variants side by side.

PACKAGE is a pattern as for 'go test'; the default is ./...`,
		Example: `  boardmill bench run --bench Solve/puzzle=omok ./bench
  boardmill bench run -o - | boardmill bench record --history history`,
		RunE: func(cmd *cobra.Command, packages []string) error {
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
				err = results.WriteText(cmd.OutOrStdout())
			case "-":
				err = results.WriteSamples(cmd.OutOrStdout())
			default:
				err = errors.Join(store.Write(cmd.Context(), output, results.WriteSamples), results.WriteText(cmd.OutOrStdout()))
			}
			if err != nil {
				return err
			}
			benchWarn(cmd, results.Warnings)
			fmt.Fprintf(benchNotes(cmd), "%s, %s in %s\n", human.Count(results.Benchmarks(), "benchmark"),
				human.Count(options.Rounds, "round"), human.Seconds(time.Since(start).Seconds()))
			return nil
		},
	}
	cmd.Flags().StringVarP(&output, "output", "o", "", "save Go benchmark text to `FILE`; - prints it in place of the table")
	addRoundsFlag(cmd, &options.Rounds)
	addVariantFlag(cmd, &options.VariantKey)
	addSuiteFlags(cmd, &options.Suite, "3ms")
	return cmd
}
