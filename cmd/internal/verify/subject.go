package verify

import (
	"context"
	"slices"
	"strings"

	"github.com/boardmill/boardmill/internal/judge"
	"github.com/boardmill/boardmill/solver"
)

// A Subject is what is being tested: [Variants] or a [Program].
type Subject interface {
	// name tells it from the other subjects of a job.
	name() string
	// reliesOnPromises reports whether it may fail on boards that the judge would not set.
	reliesOnPromises() bool
	// limits returns how many boards, of how many cells in all, go into one trial.
	limits(p *solver.Puzzle) (boards, cells int)
	// defaultBoards returns how many boards to generate if the user does not say.
	defaultBoards(p *solver.Puzzle) int64
	// try runs one trial. It is called from several goroutines.
	try(ctx context.Context, t trial) (verdict, error)
	// describe sums up, in one line, the trials of a puzzle that passed.
	describe(p *solver.Puzzle, passed tally) string
}

// A trial is boards that the subject gets one after another, as one input.
type trial struct {
	puzzle  *solver.Puzzle
	group   string // of all its boards
	boards  []solver.Board
	origins []string // where each board comes from
}

// input returns the trial as the judge's input.
func (t trial) input() []byte { return judge.Input(t.puzzle, t.boards) }

// solve returns the rows that a new solver of a variant gives the boards.
func (t trial) solve(v *solver.Variant) *solver.Batch {
	rows := solver.NewBatch(t.puzzle.Columns)
	s := v.New()
	for _, b := range t.boards {
		s.Solve(b, rows)
	}
	return rows
}

// with returns t with the boards from index from up to index to replaced. A new board inherits the
// origin of the one whose place it takes.
func (t trial) with(from, to int, boards ...solver.Board) trial {
	t.boards = slices.Concat(t.boards[:from], boards, t.boards[to:])
	t.origins = slices.Concat(t.origins[:from+len(boards)], t.origins[to:])
	return t
}

// A tally counts what has been checked.
type tally struct {
	trials, boards, witnesses int64
	tooLarge                  map[string]int64 // by variant, the boards that it does not take
	byGroup                   map[string]int64 // the boards of each group
}

func newTally() *tally { return &tally{tooLarge: map[string]int64{}, byGroup: map[string]int64{}} }

func (t *tally) add(group string, more tally) {
	t.byGroup[group] += more.boards
	t.trials += more.trials
	t.boards += more.boards
	t.witnesses += more.witnesses
	for variant, boards := range more.tooLarge {
		t.tooLarge[variant] += boards
	}
}

// A verdict is the result of a trial, which has passed if failure is nil.
type verdict struct {
	tally
	failure *failure
}

// badWitness is a fault that only variants can have.
const badWitness judge.Fault = "bad witness"

type failure struct {
	fault  judge.Fault // shrinking accepts only inputs with the same fault as the first
	detail string      // such as the exit status
	board  int         // the first board of the trial that may be to blame
	quotes []quote
}

func (f *failure) what() string { return strings.TrimSpace(string(f.fault) + " " + f.detail) }

// A quote is a text to show under a label, such as one of the two answers.
type quote struct{ label, text string }
