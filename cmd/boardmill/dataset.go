package main

import (
	"errors"
	"fmt"
	"io"
	"os"
	"path/filepath"
	"regexp"
	"runtime/debug"
	"strings"

	"github.com/spf13/cobra"

	"github.com/boardmill/boardmill/cmd/internal/cli"
	"github.com/boardmill/boardmill/cmd/internal/program"
	"github.com/boardmill/boardmill/datasets"
	"github.com/boardmill/boardmill/internal/human"
)

// datasetGCPercent keeps the heap from doubling. It is mostly ids, which cost the collector nothing to scan.
const datasetGCPercent = 30

func datasetCommand() *cobra.Command {
	cmd := &cobra.Command{
		Use:   "dataset [INPUT...] -o FOLDER",
		Short: "Build a data set of questions and answers, with splits that do not leak",
		Long: `Build a folder that Hugging Face datasets, DuckDB and Polars load as it is.

Boards that are equal under the puzzle's symmetries count as one, and the first is kept.
A hash of the board gives its split, so it keeps that split when the corpus grows.

With --generate no input is read. Boards of five levels are made in groups that agree in every
count and differ in their answers, each with a prompt whose replies 'boardmill score' grades.`,
		Example: `  boardmill dataset --generate coin,stones --rows train=10000,test=1000 -o puzzles
  boardmill dataset games.csv -o games --split train=90,test=10 --split-by tournament
  boardmill dataset games.zip --positions -o positions`,
	}
	var job datasets.Job
	input := cli.AddInputFlags(cmd, builtIn)
	flags := cmd.Flags()
	flags.StringVarP(&job.Folder, "output", "o", "", "the `FOLDER` to write")
	splits := flags.String("split", datasets.DefaultSplits, "the splits and their `SHARES`")
	flags.StringVar(&job.SplitBy, "split-by", "",
		"keep rows with one value of this `COLUMN` in one split: source, player, the puzzle's, or the input's, which is then kept")
	flags.Uint64Var(&job.Seed, "seed", 1, "different seeds give unrelated splits, and with --generate other boards")
	flags.BoolVar(&job.Force, "force", false, "use a folder that holds something else; only boardmill's own files are removed")
	flags.BoolVar(&job.Balance, "balance", false, "drop rows until the common answers have equally many")
	flags.BoolVar(&job.Positions, "positions", false, "give recorded games a row for each move, in place of one question each")
	flags.StringSliceVar(&job.Generate, "generate", nil, "make boards of these `PUZZLES` instead of reading any")
	rows := flags.String("rows", "", "with --generate: the splits and their `ROWS` of each puzzle, as in train=1000,test=200")
	flags.IntSliceVar(&job.Levels, "levels", nil, "with --generate: only these `LEVELS`, from 1 to 5")
	cli.Complete(cmd, "generate", cli.PuzzleNames(builtIn)...)
	cmd.MarkFlagsRequiredTogether("generate", "rows")
	cmd.MarkFlagsMutuallyExclusive("split", "rows")
	cmd.RunE = func(cmd *cobra.Command, args []string) (err error) {
		if flags.Changed("rows") {
			if len(job.Generate) == 0 || strings.Contains(*rows, "%") {
				return errors.New("no puzzle, or a percentage; expected them as in --generate coin --rows train=1000,test=200")
			}
			splits = rows
		}
		if job.Splits, err = datasets.ParseSplits(*splits); err != nil {
			return err
		}
		job.Input = input.Input(cmd, args)
		job.Command = publicCommand(append([]string{cmd.Root().Name()}, os.Args[1:]...), args, job.Folder)
		if os.Getenv("GOGC") == "" {
			debug.SetGCPercent(datasetGCPercent)
		}
		var reporter *cli.Reporter
		if len(job.Generate) > 0 {
			reporter = cli.NewGeneratingReporter(cmd, &job.Input, input.Quiet)
		} else {
			reporter = cli.NewReporter(cmd, &job.Input, input.Quiet, true)
		}
		defer reporter.Close()
		result, err := datasets.Build(cmd.Context(), job)
		if err != nil {
			return err
		}
		err = reporter.Finish(result.Summary, job.Folder)
		if !input.Quiet {
			printConfigs(cmd.ErrOrStderr(), result.Configs, job.Splits)
		}
		if len(job.Generate) > 0 && lacksRows(result.Configs, job) {
			return program.ErrFindings // Build has warned of it
		}
		return err
	}
	return cmd
}

// flagStart matches the name of a flag that shares a word with its value, as in --output=FOLDER and -qoFOLDER.
var flagStart = regexp.MustCompile(`^(--[\w-]+=|-q*o=?)`)

// publicCommand returns a command line for the card: with only the last name of each path, and only the first few inputs.
func publicCommand(words, inputs []string, folder string) string {
	const mostInputs = 5
	isInput := map[string]bool{}
	for _, input := range inputs {
		isInput[input] = true
	}
	var shown []string
	count := 0
	for _, word := range words {
		flag := flagStart.FindString(word)
		switch value := word[len(flag):]; {
		case isInput[word] && count >= mostInputs:
			continue
		case isInput[word]:
			count++
			word = filepath.Base(filepath.Clean(word))
		case value == folder, filepath.IsAbs(value):
			word = flag + filepath.Base(filepath.Clean(value))
		}
		shown = append(shown, word)
	}
	if more := len(inputs) - mostInputs; more > 0 {
		return human.ShellWords(shown...) + "  # and " + human.Count(more, "more input")
	}
	return human.ShellWords(shown...)
}

// lacksRows reports whether fewer rows were generated than the job asked for.
func lacksRows(configs []datasets.Config, job datasets.Job) bool {
	var missing int64
	for i, split := range job.Splits {
		missing += int64(split.Weight) * int64(len(job.Generate))
		for _, config := range configs {
			missing -= config.Rows[i]
		}
	}
	return missing > 0
}

// printConfigs prints a line for each puzzle, with the rows in each split.
func printConfigs(w io.Writer, configs []datasets.Config, splits []datasets.Split) {
	for _, config := range configs {
		var counts []string
		for i, split := range splits {
			counts = append(counts, human.Number(config.Rows[i])+" "+split.Name)
		}
		dropped := human.Count(config.Duplicates, "duplicate")
		if config.Surplus > 0 {
			dropped += " and " + human.Count(config.Surplus, "row") + " of common answers"
		} else if config.Withheld > 0 {
			dropped += " and " + human.Count(config.Withheld, "row") + " of earlier splits"
		}
		fmt.Fprintf(w, "  %s: %s; %s dropped\n", config.Puzzle, strings.Join(counts, ", "), dropped)
	}
}
