package main

import (
	"errors"
	"fmt"
	"io"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"time"

	"github.com/spf13/cobra"

	"github.com/boardmill/boardmill/cmd/internal/cli"
	"github.com/boardmill/boardmill/cmd/internal/program"
	"github.com/boardmill/boardmill/cmd/internal/verify"
	"github.com/boardmill/boardmill/internal/store"
	"github.com/boardmill/boardmill/pipeline"
	"github.com/boardmill/boardmill/solver"
)

type verifyFlags struct {
	*cli.InputFlags
	job      verify.Job
	variants verify.Variants
	commands []string
	timeout  time.Duration
}

func verifyCommand() *cobra.Command {
	cmd := &cobra.Command{
		Use:   "verify [INPUT...]",
		Short: "Check the variants against each other, or your own program against them",
		Long: `Run all sound variants against each other and check their witnesses, or with --against
test your own program. The first failure is shrunk to a small counterexample.

Without an INPUT or piped boards, it tries the corners of each puzzle's limits and then random boards.
Beside NAME.in, the answers in NAME.out or NAME.ans are checked too.`,
		Example: `  boardmill verify
  boardmill verify tests/
  boardmill verify -p omok --against 'java Main' -o counterexample.txt
  boardmill verify --variant int32`,
	}
	f := &verifyFlags{InputFlags: cli.AddInputFlags(cmd, builtIn)}
	flags := cmd.Flags()
	flags.Int64VarP(&f.job.Count, "count", "n", 0,
		"generate so many random boards of each puzzle (default 1000; with --against, 100 to 500 inputs)")
	flags.BoolVar(&f.job.NoCorners, "no-corners", false, "try only the random boards")
	flags.Uint64Var(&f.job.Seed, "seed", 1, "different seeds give unrelated boards")
	flags.StringVar(&f.variants.Name, "variant", "", "check only the variant of this `NAME`, flawed or not")
	flags.StringArrayVar(&f.commands, "against", nil,
		"test this shell `COMMAND`, which reads the judge's input and prints its output; may be repeated")
	flags.DurationVar(&f.timeout, "timeout", 5*time.Second, "the time limit for one run of the command")
	flags.DurationVar(&f.job.ShrinkTime, "shrink-time", 20*time.Second, "how long to look for a smaller counterexample")
	flags.StringVarP(&f.job.Output, "output", "o", "", "save the first counterexample's input to `FILE`")
	cli.Complete(cmd, "variant", cli.VariantNames(builtIn)...)
	cmd.RunE = func(cmd *cobra.Command, args []string) error {
		job, err := f.makeJob(cmd, args)
		if err != nil {
			return err
		}
		reporter := cli.NewReporter(cmd, &job.Input, true, false) // only for rejects and warnings
		defer reporter.Close()
		findings, err := job.Run(cmd.Context())
		if err == nil && findings {
			return program.ErrFindings
		}
		return err
	}
	return cmd
}

// makeJob checks the flags and the arguments, and returns the job that they describe.
func (f *verifyFlags) makeJob(cmd *cobra.Command, args []string) (job verify.Job, err error) {
	if err := f.check(cmd, args); err != nil {
		return job, err
	}
	job = f.job
	for _, command := range f.commands {
		job.Subjects = append(job.Subjects, verify.Program{Command: command, Timeout: f.timeout})
	}
	if len(f.commands) == 0 {
		job.Subjects = []verify.Subject{f.variants}
	}
	job.Results = cmd.OutOrStdout()
	job.Progress = cmd.ErrOrStderr()
	if f.Quiet {
		job.Progress = io.Discard
	}
	job.Input = f.Input(cmd, args)
	job.Input.Outputs = []string{job.Output, os.Stdout.Name()}
	if job.Input.Puzzles, err = f.puzzles(job.Input); err != nil {
		return job, err
	}

	const hint = "Waiting for boards on standard input; -n or --seed generates them instead."
	asksToGenerate := cmd.Flags().Changed("count") || cmd.Flags().Changed("seed") || f.job.NoCorners
	job.Generate = asksToGenerate || len(args) == 0 && !cli.HasPipedInput(cmd, &job.Input, hint)
	if !job.Generate {
		return job, nil
	}
	switch in := job.Input; {
	case len(args) > 0:
		return job, errors.New("an INPUT with -n, --seed or --no-corners; expected given boards or generated ones")
	case len(f.commands) > 0 && len(in.Puzzles) > 1:
		return job, errors.New("--against without boards or a puzzle; expected -p PUZZLE, to say what the program solves")
	}
	job.Input.Puzzles = slices.DeleteFunc(slices.Clone(job.Input.Puzzles), func(p *solver.Puzzle) bool {
		_, err := p.Variant(f.variants.Name)
		return err != nil
	})
	return job, cli.CheckGenerated(job.Input)
}

// check rejects values that are out of range, flags that exclude each other, and an output that cannot be written.
func (f *verifyFlags) check(cmd *cobra.Command, args []string) error {
	switch {
	case f.job.Count < 1 && cmd.Flags().Changed("count"):
		return fmt.Errorf("-n %d; expected at least 1", f.job.Count)
	case f.timeout <= 0 || f.job.ShrinkTime < 0:
		return errors.New("no time to run in; expected a duration such as 2s")
	case slices.ContainsFunc(f.commands, func(command string) bool { return strings.TrimSpace(command) == "" }):
		return errors.New("--against without a command; expected one such as 'python3 main.py'")
	case f.job.Output == "-":
		return errors.New("-o -; expected a file, as the counterexample is printed anyway")
	case len(f.commands) > 0 && f.variants.Name != "":
		return errors.New("--against with --variant; expected one of them")
	}
	reads := []string{"-"} // and the pipeline knows of the inputs themselves
	for _, name := range args {
		reads = append(reads, verify.AnswerFiles(name)...)
	}
	if err := program.CheckNotRead(f.job.Output, reads...); err != nil {
		return err
	}
	if err := checkNotLikeInputs(f.job.Output, args); err != nil {
		return err
	}
	for word := range strings.FieldsSeq(strings.Join(f.commands, " ")) {
		if f.job.Output != "" && filepath.Clean(word) == filepath.Clean(f.job.Output) {
			return fmt.Errorf("%s is both a part of the program and the output; expected an output of its own", word)
		}
	}
	return store.Check(cmd.Context(), f.job.Output)
}

// checkNotLikeInputs refuses to replace a file that has the folder and the extension of an input, as after "-o tests/*.in".
// A counterexample is an input like any other, so its content cannot tell an earlier one from the user's own.
func checkNotLikeInputs(output string, inputs []string) error {
	written, _ := os.Stat(output) // nil if there is nothing to lose
	if written == nil || written.Size() == 0 {
		return nil
	}
	for _, name := range inputs {
		isAlike := filepath.Dir(name) == filepath.Dir(output) && filepath.Ext(name) == filepath.Ext(output)
		if input, err := os.Stat(name); isAlike && err == nil && !input.IsDir() && !os.SameFile(input, written) {
			return fmt.Errorf("the output %s exists, and is named like the input %s; expected it removed, or another name", output, name)
		}
	}
	return nil
}

// puzzles returns the stated puzzle, or else all. It fails unless one of them has the stated variant.
func (f *verifyFlags) puzzles(in pipeline.Input) (solver.Registry, error) {
	variant := f.variants.Name
	if in.Puzzle == "" {
		if variant != "" && !slices.Contains(cli.VariantNames(in.Puzzles), variant) {
			return nil, fmt.Errorf("%q is no variant of any puzzle; expected one that 'boardmill list' shows", variant)
		}
		return in.Puzzles, nil
	}
	p, err := in.Puzzles.Find(in.Puzzle)
	if err != nil {
		return nil, err
	}
	_, err = p.Variant(variant)
	return solver.Registry{p}, err
}
