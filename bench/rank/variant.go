package rank

import (
	"context"
	"fmt"
	"time"

	"github.com/boardmill/boardmill/internal/judge"
	"github.com/boardmill/boardmill/solver"
)

// A variant is a solver that runs in this process.
type variant struct {
	solver.Variant
	puzzle  *solver.Puzzle
	timeout time.Duration

	solver    solver.Solver // it gets board after board, so that state left over from one shows on the next
	rows      *solver.Batch
	isChecked bool
}

func (v *variant) takes(b *board) bool { return v.Check(b.Board) == nil }

func (v *variant) alone(ctx context.Context, b *board) (float64, error) {
	if v.isChecked {
		return v.solve(b)
	}
	var took float64
	done := make(chan error, 1)
	go func() { done <- v.check(b, &took) }()
	select {
	case err := <-done:
		if err != nil {
			v.solver = nil // it may be in any state
		}
		return took, err
	case <-time.After(v.timeout):
		return 0, newFailure(b, judge.TimeOut, "after "+v.timeout.String())
	case <-ctx.Done():
		return 0, ctx.Err()
	}
}

// check solves a board as it is, which takes took, and then from its text. So it costs about what the board adds to a round.
func (v *variant) check(b *board, took *float64) (err error) {
	defer blame(&err, func() *board { return b })
	if *took, err = v.solve(b); err != nil {
		return err
	}
	if err := v.compare([]*board{b}); err != nil {
		return err
	}
	v.fromText([]solver.Board{b.Board})()
	return v.compare([]*board{b})
}

func (v *variant) solve(b *board) (_ float64, err error) {
	defer blame(&err, func() *board { return b })
	if v.solver == nil {
		v.solver, v.rows = v.New(), solver.NewBatch(v.puzzle.Columns)
	}
	v.rows.Reset()
	return max(stopwatch(func() { v.solver.Solve(b.Board, v.rows) })-stopwatchOverhead(), 1), nil
}

// blame is deferred, and turns a panic into a failure on the current board.
func blame(err *error, current func() *board) {
	if cause := recover(); cause != nil {
		*err = newFailure(current(), judge.Crash, fmt.Sprintf("(%v)", cause))
	}
}

// compare returns a failure unless v.rows holds the right row of each board.
func (v *variant) compare(boards []*board) error {
	if err := v.puzzle.CheckRows(v.rows, len(boards)); err != nil {
		return newFailure(v.current(boards), judge.WrongAnswer, "("+err.Error()+")")
	}
	for row, b := range boards {
		if want, got := judge.Differences(b.want, v.rows, 0, row); want != "" {
			return newFailure(b, judge.WrongAnswer, oneLine(got)+"; expected "+oneLine(want))
		}
	}
	return nil
}

// current returns the board that a pass has come to.
func (v *variant) current(boards []*board) *board { return boards[min(v.rows.Len(), len(boards)-1)] }

func (v *variant) load(_ context.Context, boards []*board) func() (reading, error) {
	v.isChecked = true
	parsed := plain(boards)
	solve := func() {
		v.rows.Reset()
		for _, b := range parsed {
			v.solver.Solve(b, v.rows)
		}
	}
	_, hasFastPath := v.solver.(solver.CleanSolver)
	read := v.fromText(parsed)
	return func() (r reading, err error) {
		defer blame(&err, func() *board { return v.current(boards) })
		r[solving], r[allocations] = repeat(solve, len(boards))
		r[total], _ = repeat(read, len(boards))
		if !hasFastPath {
			r[total] += r[solving]
		}
		return r, v.compare(boards)
	}
}

// fromText returns a function that reads the judge's text of boards as the pipeline does. A solver with a fast
// path solves them as well, since it does both at once. Any other need not spend its time a second time.
func (v *variant) fromText(boards []solver.Board) func() {
	text := judge.Input(v.puzzle, boards)
	before, _ := v.puzzle.Format.Frame(int64(len(boards)))
	reader := v.puzzle.Format.NewReader(solver.Source{Head: text, Whole: true})
	fast, hasFastPath := v.solver.(solver.CleanSolver)
	return func() {
		if hasFastPath {
			v.rows.Reset()
		}
		var item solver.Item
		for at := len(before); at < len(text); at += item.Size {
			if hasFastPath && !item.Continues {
				size, _ := fast.SolveClean(text[at:], len(text)-at, 1, v.rows)
				if at += size; at == len(text) {
					return
				}
			}
			if item = reader.Next(text[at:], int64(at), true); hasFastPath && item.Kind == solver.Whole {
				fast.Solve(item.Board, v.rows)
			}
		}
	}
}
