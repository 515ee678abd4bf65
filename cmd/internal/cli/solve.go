package cli

import (
	"github.com/spf13/cobra"

	"github.com/boardmill/boardmill/pipeline"
	"github.com/boardmill/boardmill/solver"
)

// SolveFlags are the flags that say what a pipeline.Job does.
type SolveFlags struct {
	*InputFlags
	job pipeline.Job
}

// AddSolveFlags gives a command the input flags and those of a job.
func AddSolveFlags(cmd *cobra.Command, puzzles solver.Registry) *SolveFlags {
	f := &SolveFlags{InputFlags: AddInputFlags(cmd, puzzles)}
	flags := cmd.Flags()
	flags.StringVarP(&f.job.Output, "output", "o", "",
		"the `OUTPUT`: X.parquet, X.csv, X.jsonl or a folder (default: standard output)")
	flags.StringVar(&f.job.Format, "format", "", "the `FORMAT` of standard output or a pipe: judge (default), csv, jsonl or parquet")
	flags.StringVar(&f.input.Variant, "variant", "", "solve with the variant of this `NAME` (see 'boardmill list')")
	flags.BoolVar(&f.job.WithBoard, "with-board", false, "add the column board, with each board's text")
	flags.BoolVar(&f.job.WithID, "with-id", false, "add the column id, as in a data set, and for games opening")
	flags.BoolVar(&f.job.KeepAll, "keep-all", false, "give the input table back: every row and column, then the results")
	flags.BoolVar(&f.input.Strict, "strict", false, "stop at the first reject, with exit code 2")
	flags.BoolVar(&f.job.Force, "force", false,
		"replace a file that is no result; in a folder, remove the rows that this run does not give")
	flags.BoolVar(&f.job.Append, "append", false, "keep a folder's rows of inputs that are gone or not named, and add the new ones")
	flags.Var((*byteSize)(&f.job.PieceSize), "piece-size", "about how much input goes into one part of a folder (default 256MB)")
	Complete(cmd, "format", "judge", "csv", "jsonl", "parquet")
	Complete(cmd, "variant", VariantNames(puzzles)...)
	return f
}

// AddShardFlag gives the command --shard.
func (f *SolveFlags) AddShardFlag(cmd *cobra.Command) {
	cmd.Flags().Var((*shard)(&f.job.Shard), "shard",
		"do only share I of N of a folder, with I from 0; a last run without it completes the folder")
}

// Job returns what the flags and the arguments say.
func (f *SolveFlags) Job(cmd *cobra.Command, args []string) pipeline.Job {
	job := f.job
	job.Input = f.Input(cmd, args)
	job.Stdout = cmd.OutOrStdout()
	return job
}
