// Package rank finds out which solver is fastest on given boards: a puzzle's variants, a caller's own, or outside programs.
//
// It checks each solver's answers against those of the default variant. The right ones then take turns of a few
// milliseconds in random order, so that a change in the machine's speed hits all alike. Turns are summed up in rounds,
// and the rounds are compared in pairs, as in the regression gate. Times are CPU times, so other load changes them little.
package rank

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"slices"
	"strings"
	"time"

	"github.com/boardmill/boardmill/internal/remedy"
	"github.com/boardmill/boardmill/pipeline"
)

// The defaults of a Job.
const (
	DefaultBoards  = 1024
	DefaultBudget  = 20 * time.Second
	DefaultTimeout = 5 * time.Second
)

// A Job says which solvers to rank on which boards.
type Job struct {
	// Input gives the puzzles with their variants, and the boards unless they are generated.
	Input pipeline.Input
	// Generate takes boards of each puzzle's first kind, and reads none.
	Generate bool
	// Boards is the most boards of a puzzle to take. Seed chooses them, or generates them.
	Boards int
	Seed   uint64

	// Variants names the variants that take part. Without it all do.
	Variants []string
	// Programs holds shell commands that read the judge's input and print the judge's output.
	Programs []string

	// Budget is the time for all of the job. It is overrun by time-outs, by an input that is slow to give
	// the sample, and to give each solver three rounds on a few boards.
	Budget time.Duration
	// Timeout limits a program on one input, and a variant on one board. A variant cannot be stopped:
	// one that hangs keeps a goroutine busy until the process ends.
	Timeout time.Duration
}

// A Result holds a Ranking for each puzzle of which there were boards.
type Result struct {
	Rankings []*Ranking
	Rejects  int64 // of the input
}

// Failed reports whether any solver has failed that is not marked as flawed.
func (r *Result) Failed() bool {
	return slices.ContainsFunc(r.Rankings, func(ranking *Ranking) bool {
		return slices.ContainsFunc(ranking.Standings, func(s *Standing) bool { return s.Failure != nil && s.flaw == "" })
	})
}

// Run checks and times the solvers. One that fails is no error: its Standing says so.
func Run(ctx context.Context, job Job) (*Result, error) {
	if job.Boards < 0 || job.Budget < 0 || job.Timeout < 0 {
		return nil, errors.New("a negative number of boards, budget or time limit; expected 0 for the default, or more")
	}
	job.Boards = cmp.Or(job.Boards, DefaultBoards)
	job.Budget = cmp.Or(job.Budget, DefaultBudget)
	job.Timeout = cmp.Or(job.Timeout, DefaultTimeout)
	deadline := time.Now().Add(job.Budget)
	samples, rejects, err := job.samples(ctx)
	if err != nil {
		return nil, err
	}
	if samples, err = job.contested(samples); err != nil {
		return nil, err
	}
	result := &Result{Rejects: rejects}
	for i, s := range samples {
		ranking := &Ranking{Puzzle: s.puzzle, sample: s, Standings: job.solvers(s)}
		if err := ranking.compete(ctx, time.Until(deadline)/time.Duration(len(samples)-i)); err != nil {
			return nil, err
		}
		result.Rankings = append(result.Rankings, ranking)
	}
	return result, nil
}

// contested returns the samples that have a solver. It fails if a solver has no sample, or a program has several.
func (j Job) contested(samples []*sample) ([]*sample, error) {
	if len(samples) == 0 {
		return nil, errors.New("found no board; expected some to rank the solvers on")
	}
	var known []string
	for _, s := range samples {
		for _, v := range s.puzzle.Variants {
			if v.New == nil {
				return nil, fmt.Errorf("the variant %q has no New; expected a function that returns its Solver", v.Name)
			}
			if !slices.Contains(known, v.Name) {
				known = append(known, v.Name)
			}
		}
	}
	for _, name := range j.Variants {
		if !slices.Contains(known, name) {
			return nil, fmt.Errorf("%q is no variant for these boards; expected one of %s", name, strings.Join(known, ", "))
		}
	}
	if len(j.Programs) > 0 && len(samples) > 1 {
		return nil, remedy.With(remedy.Puzzle, errors.New("a program, and boards of several puzzles; expected only the one that it solves"))
	}
	return slices.DeleteFunc(samples, func(s *sample) bool { return len(j.solvers(s)) == 0 }), nil
}

// solvers returns a blank Standing for each solver of a sample's puzzle.
func (j Job) solvers(s *sample) (standings []*Standing) {
	variants := s.puzzle.Variants
	if len(j.Variants) > 0 {
		variants = nil
		for _, name := range j.Variants {
			if v, err := s.puzzle.Variant(name); err == nil {
				variants = append(variants, *v)
			}
		}
	}
	for _, v := range variants {
		run := &variant{puzzle: s.puzzle, Variant: v, timeout: j.Timeout}
		standings = append(standings, &Standing{Solver: v.Name, flaw: v.Flaw, runner: run, times: map[*board][]float64{}})
	}
	for _, command := range j.Programs {
		run := &program{puzzle: s.puzzle, command: command, timeout: j.Timeout, smallest: s.smallest()}
		standings = append(standings, &Standing{Solver: command, runner: run, times: map[*board][]float64{}})
	}
	return standings
}

// A runner runs one solver. Its errors are a *Failure if the solver is to blame.
type runner interface {
	takes(b *board) bool
	// alone returns the nanoseconds that one board takes. Until load is called, it checks the answer.
	alone(ctx context.Context, b *board) (float64, error)
	// load returns a function that takes one turn on boards that have been checked.
	load(ctx context.Context, boards []*board) (turn func() (reading, error))
}

// A reading holds the figures of one turn. Those that a solver does not have are 0.
type reading [figures]float64

type figure int

const (
	solving     figure = iota // nanoseconds for a board that is already parsed
	total                     // the same from the judge's text
	starting                  // nanoseconds for a program's run on a smallest board
	allocations               // for solving a board
	figures
)
