// Boardmill-cluster solves puzzle boards on many machines, through Temporal.
package main

import (
	"os"

	"github.com/spf13/cobra"

	"github.com/boardmill/boardmill/cmd/internal/program"
)

func main() { os.Exit(program.Main(rootCommand())) }

func rootCommand() *cobra.Command {
	root := &cobra.Command{
		Use:   "boardmill-cluster",
		Short: "Solve puzzle boards on many machines, through Temporal",
		Example: `  boardmill-cluster worker --address temporal.internal:7233
  boardmill-cluster solve --address temporal.internal:7233 s3://bucket/corpus -o s3://bucket/out`,
	}
	server := addServerFlags(root)
	root.AddCommand(workerCommand(server), solveCommand(server))
	return root
}
