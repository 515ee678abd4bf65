package benchcmd

import (
	"errors"
	"fmt"

	"github.com/spf13/cobra"

	"github.com/boardmill/boardmill/bench"
	"github.com/boardmill/boardmill/internal/human"
)

func backfillCommand() *cobra.Command {
	var options bench.BackfillOptions
	cmd := &cobra.Command{
		Use:   "backfill RANGE --history FOLDER [PACKAGE...]",
		Short: "Measure past commits and add them to a history",
		Long: `Measure past commits in interleaved rounds, and add a run of each to a history.

RANGE is A..B for the commits after A up to B, or one REF for all that lead to it; a merge counts as
one commit. Commits that do not build are passed over, and the checkout is not touched.
PACKAGE is a pattern as for 'go test'; the default is ./...`,
		Example: "  boardmill bench backfill main~30..main --history history --bench Parse ./parser",
		RunE: func(cmd *cobra.Command, args []string) error {
			if len(args) == 0 {
				return errors.New("no range; expected one such as main~30..main")
			}
			options.Range = args[0]
			options.Packages = args[1:]
			stop := showSuiteProgress(cmd, &options.Suite)
			receipt, err := bench.Backfill(cmd.Context(), options)
			stop()
			if err != nil {
				return err
			}
			warn(cmd, receipt.Warnings)
			fmt.Fprintf(notesOf(cmd), "added %s (%s)\n", human.Count(receipt.Commits, "commit"), human.Count(receipt.Samples, "sample"))
			return nil
		},
	}
	addHistoryFlags(cmd, &options.History, &options.Branch, &options.Machine)
	addRoundsFlag(cmd, &options.Rounds)
	addSuiteFlags(cmd, &options.Suite)
	return cmd
}
