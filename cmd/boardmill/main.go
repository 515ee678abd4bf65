// Boardmill solves puzzle boards in bulk and writes the results to Parquet.
package main

import (
	"os"

	"github.com/spf13/cobra"

	"github.com/boardmill/boardmill/cmd/internal/benchcmd"
	"github.com/boardmill/boardmill/cmd/internal/program"
)

func main() { os.Exit(program.Main(rootCommand())) }

func rootCommand() *cobra.Command {
	root := &cobra.Command{
		Use:     "boardmill",
		Short:   "Solve puzzle boards in bulk and write the results to Parquet",
		Example: "  boardmill generate omok -n 1000 | boardmill solve -o omok.parquet",
	}
	root.AddCommand(
		solveCommand(), inspectCommand(), generateCommand(), listCommand(), showCommand(),
		verifyCommand(), rankCommand(), datasetCommand(), scoreCommand(), reportCommand(), benchcmd.New("boardmill bench"),
	)
	return root
}
