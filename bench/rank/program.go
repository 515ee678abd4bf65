package rank

import (
	"context"
	"errors"
	"fmt"
	"strings"
	"time"

	"github.com/boardmill/boardmill/internal/judge"
	"github.com/boardmill/boardmill/solver"
)

// A program is a solver that runs as a shell command, once for each input of the judge.
type program struct {
	puzzle   *solver.Puzzle
	command  string
	timeout  time.Duration
	smallest *board // on which its start-up is timed
}

func (*program) takes(*board) bool { return true }

func (p *program) alone(ctx context.Context, b *board) (float64, error) {
	return p.run(ctx, []*board{b})
}

func (p *program) load(ctx context.Context, boards []*board) func() (reading, error) {
	return func() (r reading, err error) {
		for _, input := range inputsOf(p.puzzle, boards) {
			took, err := p.run(ctx, input)
			if err != nil {
				return r, err
			}
			r[total] += took / float64(len(boards))
		}
		r[starting], err = p.alone(ctx, p.smallest)
		return r, err
	}
}

// check runs the program on one input. A crash loses the output that was buffered, so it does not tell
// its board. That is the last of the shortest start of the input that fails too, which bisection finds.
func (p *program) check(ctx context.Context, boards []*board) error {
	_, err := p.run(ctx, boards)
	failure, ok := errors.AsType[*Failure](err)
	if !ok || failure.fault != judge.Crash {
		return err
	}
	for right, failing := 0, len(boards); failing-right > 1; {
		half := (right + failing) / 2
		if _, err := p.run(ctx, boards[:half]); err == nil {
			right = half
		} else if shorter, ok := errors.AsType[*Failure](err); ok {
			failure, failing = shorter, half
		} else {
			return err
		}
	}
	return failure
}

// run returns the nanoseconds that the program takes on one input. It checks the answers every time.
func (p *program) run(ctx context.Context, boards []*board) (float64, error) {
	answers := make([][]byte, len(boards))
	for i, b := range boards {
		answers[i] = p.puzzle.Answer(nil, b.want, 0)
	}
	ran, err := judge.Run(ctx, p.command, judge.Input(p.puzzle, plain(boards)), answers, p.timeout)
	if err != nil || ran.Fault == "" {
		return float64(ran.Time), err
	}
	b, detail := boards[ran.Board], ran.Detail
	switch {
	case ran.Fault == judge.Crash:
		b = boards[len(boards)-1]
		if said := strings.TrimSpace(string(ran.Stderr)); said != "" {
			detail += fmt.Sprintf(" after %.100q", said[strings.LastIndexByte(said, '\n')+1:])
		}
	case ran.Fault == judge.TimeOut && ran.Board < len(boards)-1:
		detail += fmt.Sprintf(", on this board or a later one of an input of %d", len(boards))
	case ran.Fault == judge.WrongAnswer:
		// The answers to the boards before it were right, word for word.
		words := strings.Fields(string(ran.Stdout))
		for _, answer := range answers[:ran.Board] {
			words = words[len(strings.Fields(string(answer))):]
		}
		want := oneLine(string(answers[ran.Board]))
		if ran.Board < len(boards)-1 {
			words = words[:min(len(words), len(strings.Fields(want)))]
		}
		detail = fmt.Sprintf("%.60q; expected %.60q", strings.Join(words, " "), want)
	}
	if !judge.Promised(p.puzzle, b.Board) {
		detail += "; the judge would not set this board"
	}
	return 0, newFailure(b, ran.Fault, detail)
}

func oneLine(text string) string { return strings.Join(strings.Fields(text), " ") }
