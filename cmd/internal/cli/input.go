// Package cli holds what the commands that read boards share: flags, progress and the summary.
package cli

import (
	"cmp"
	"errors"
	"fmt"
	"slices"

	"github.com/spf13/cobra"

	"github.com/boardmill/boardmill/cmd/internal/program"
	"github.com/boardmill/boardmill/pipeline"
	"github.com/boardmill/boardmill/solver"
)

// InputFlags are the flags of every command that reads boards.
type InputFlags struct {
	Quiet bool

	input   pipeline.Input
	options map[string]*string
}

// AddInputFlags gives a command the flags that say what to read and how, -j, -q and a flag for each option of a puzzle.
func AddInputFlags(cmd *cobra.Command, puzzles solver.Registry) *InputFlags {
	f := &InputFlags{input: pipeline.Input{Puzzles: puzzles}, options: map[string]*string{}}
	cmd.PreRunE = func(cmd *cobra.Command, args []string) error {
		return cmp.Or(f.checkDepth(cmd), program.CheckStdout(cmd, args))
	}
	flags := cmd.Flags()
	flags.StringVarP(&f.input.Puzzle, "puzzle", "p", "", "the `PUZZLE` of all boards (default: told from each file)")
	flags.StringToStringVar(&f.input.Cells, "cells", nil,
		"your own words for cells, and the puzzle's symbols that they stand for: `FROM=TO,...`")
	flags.Lookup("cells").DefValue = ""
	flags.StringVar(&f.input.Column, "column", "", "a table's column of boards: a `NAME`, a path such as game.moves, a number, FIRST..LAST for a column per cell, or an .npz's array")
	flags.IntSliceVar(&f.input.Planes, "planes", nil, "in boards that are lists of planes, the planes of the first and the second player: `A,B`, from 0")
	flags.StringSliceVar(&f.input.Keep, "keep", nil, "a table's columns to carry into the result, as input_`NAME`")
	flags.StringArrayVar(&f.input.Include, "include", nil, "in folders and archives, look only at files that match `GLOB`; repeatable")
	flags.StringArrayVar(&f.input.Exclude, "exclude", nil, "in folders and archives, leave out files that match `GLOB`; repeatable")
	flags.BoolVar(&f.input.Salvage, "salvage", false, "keep the rows of a file whose damage cannot be located")
	AddWorkersFlag(cmd, &f.input.Workers)
	AddQuietFlag(cmd, &f.Quiet)
	for _, p := range puzzles {
		for _, option := range p.Options {
			if f.options[option.Name] == nil {
				f.options[option.Name] = flags.String(option.Name, "", p.Name+": "+option.Summary)
				if option.Switch {
					flags.Lookup(option.Name).Value = (*onOff)(f.options[option.Name])
					flags.Lookup(option.Name).NoOptDefVal = solver.On
				}
			} else {
				shared := flags.Lookup(option.Name)
				shared.Usage = p.Name + ", " + shared.Usage
			}
		}
	}
	Complete(cmd, "puzzle", PuzzleNames(puzzles)...)
	return f
}

// checkDepth refuses a --depth that no search would use.
func (f *InputFlags) checkDepth(cmd *cobra.Command) error {
	flags := cmd.Flags()
	if flags.Changed("depth") && f.input.Puzzle != "vcf" && *f.options["tactics"] != solver.On && !flags.Changed("ply") {
		return errors.New("--depth without a search; expected --tactics, -p vcf or show --ply with it")
	}
	return nil
}

// AddWorkersFlag gives a command -j.
func AddWorkersFlag(cmd *cobra.Command, workers *int) {
	cmd.Flags().VarP((*workerCount)(workers), "workers", "j", "the number of workers (default: one for each core)")
}

// AddQuietFlag gives a command -q.
func AddQuietFlag(cmd *cobra.Command, quiet *bool) {
	cmd.Flags().BoolVarP(quiet, "quiet", "q", false, "print only warnings and errors to standard error")
}

// Input returns what the flags and the arguments say.
func (f *InputFlags) Input(cmd *cobra.Command, args []string) pipeline.Input {
	in := f.input
	in.Paths = args
	in.Stdin = cmd.InOrStdin()
	in.Options = solver.Options{}
	for name, value := range f.options {
		if flag := cmd.Flags().Lookup(name); flag.Changed && (*value != "" || flag.NoOptDefVal == "") {
			in.Options[name] = *value
		}
	}
	return in
}

// Complete has the shell offer values for a flag.
func Complete(cmd *cobra.Command, flag string, values ...string) {
	offer := cobra.FixedCompletions(values, cobra.ShellCompDirectiveNoFileComp)
	if err := cmd.RegisterFlagCompletionFunc(flag, offer); err != nil {
		panic(fmt.Sprintf("completing --%s: %v", flag, err)) // the flag does not exist
	}
}

// PuzzleNames returns the names of all puzzles.
func PuzzleNames(puzzles solver.Registry) []string {
	var names []string
	for _, p := range puzzles {
		names = append(names, p.Name)
	}
	return names
}

// VariantNames returns the names of all puzzles' variants, each once.
func VariantNames(puzzles solver.Registry) []string {
	var names []string
	for _, p := range puzzles {
		for _, v := range p.Variants {
			names = append(names, v.Name)
		}
	}
	slices.Sort(names)
	return slices.Compact(names)
}
