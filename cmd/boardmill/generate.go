package main

import (
	"fmt"
	"io"
	"time"

	"github.com/spf13/cobra"

	"github.com/boardmill/boardmill/cmd/internal/cli"
	"github.com/boardmill/boardmill/datasets"
	"github.com/boardmill/boardmill/internal/human"
	"github.com/boardmill/boardmill/internal/store"
	"github.com/boardmill/boardmill/internal/table"
	"github.com/boardmill/boardmill/internal/terminal"
)

func generateCommand() *cobra.Command {
	var corpus datasets.Corpus
	var output string
	var quiet bool
	cmd := &cobra.Command{
		Use:   "generate PUZZLE -n COUNT",
		Short: "Generate boards, the same on every machine",
		Long: `Generate boards in the judge's text, or as a table of board and kind.

Board i depends only on the puzzle, the kind, the size, the seed and i.
'boardmill list' shows each puzzle's kinds.`,
		Example: `  boardmill generate omok -n 1000000 -o omok.txt
  boardmill generate stones -n 10 --kind overflow --seed 7
  boardmill generate bishop -n 500 --size 40 -o bishops.parquet`,
		ValidArgs: cli.PuzzleNames(builtIn),
		Args: func(_ *cobra.Command, args []string) (err error) {
			if len(args) != 1 || args[0] == "" {
				return fmt.Errorf("%s; expected one puzzle (see 'boardmill list')", human.Count(len(args), "argument"))
			}
			corpus.Puzzle, err = builtIn.Find(args[0])
			return err
		},
		RunE: func(cmd *cobra.Command, _ []string) error { return generate(cmd, corpus, output, quiet) },
	}
	flags := cmd.Flags()
	flags.Int64VarP(&corpus.Boards, "count", "n", 1, "the number of boards")
	flags.Uint64Var(&corpus.Seed, "seed", 1, "different seeds give unrelated boards")
	flags.IntVar(&corpus.Size, "size", 0, "every board's side or length (default: varied, within the judge's limits)")
	flags.StringVar(&corpus.Kind, "kind", "", "the `KIND` of board (default: the puzzle's first)")
	flags.StringVarP(&output, "output", "o", "", "write to `FILE`; X.parquet, X.csv and X.jsonl are tables")
	cli.AddWorkersFlag(cmd, &corpus.Workers)
	cli.AddQuietFlag(cmd, &quiet)
	var kinds []string
	for _, p := range builtIn {
		for _, kind := range p.Kinds {
			kinds = append(kinds, kind.Name+"\t"+p.Name)
		}
	}
	cli.Complete(cmd, "kind", kinds...)
	return cmd
}

func generate(cmd *cobra.Command, corpus datasets.Corpus, output string, quiet bool) error {
	if store.IsStdout(output) {
		return datasets.Generate(cmd.Context(), corpus, cmd.OutOrStdout())
	}
	if format, isTable := table.FormatOf(output); isTable {
		corpus.Format = string(format)
	}
	started := time.Now()
	stderr := cmd.ErrOrStderr()
	if quiet {
		stderr = io.Discard
	}
	bar := terminal.NewBar(stderr, "generating", terminal.Items)
	corpus.OnProgress = func(done int64) { bar.Set(done, corpus.Boards) }
	err := store.Write(cmd.Context(), output, func(w io.Writer) error { return datasets.Generate(cmd.Context(), corpus, w) })
	bar.Close()
	if err != nil {
		return err
	}
	speed := human.Throughput(corpus.Boards, "boards", time.Since(started))
	fmt.Fprintf(stderr, "Generated %s (%s) in %s\n  output: %s\n",
		human.Count(corpus.Boards, "board"), corpus.Puzzle.Name, speed, terminal.Printable(output))
	return nil
}
