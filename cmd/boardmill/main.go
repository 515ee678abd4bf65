// Boardmill solves puzzle boards in bulk and writes the results to Parquet.
package main

import (
	"os"
	"runtime"
	"runtime/debug"

	"github.com/spf13/cobra"

	"github.com/boardmill/boardmill/cmd/internal/benchcmd"
	"github.com/boardmill/boardmill/cmd/internal/program"
	"github.com/boardmill/boardmill/solver/all"
)

var builtIn = all.Puzzles()

func main() {
	if len(os.Args) > 1 && os.Args[1] == "solve" {
		delayFirstCollection() // before the commands are built, which would start it
	}
	os.Exit(program.Main(rootCommand()))
}

// delayFirstCollection lets the heap grow to 32 MB, and not 4, before garbage is first collected. A run's buffers
// fill that at once and are then reused, so the collections on the way would find little.
func delayFirstCollection() {
	if os.Getenv("GOGC") == "" {
		usual := debug.SetGCPercent(800)
		runtime.AddCleanup(new([64]byte), func(percent int) { debug.SetGCPercent(percent) }, usual)
	}
}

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
