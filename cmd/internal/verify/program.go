package verify

import (
	"bytes"
	"context"
	"fmt"
	"time"

	"github.com/boardmill/boardmill/internal/human"
	"github.com/boardmill/boardmill/internal/judge"
	"github.com/boardmill/boardmill/solver"
)

// A Program is a shell command that reads the judge's input and prints the judge's output.
type Program struct {
	Command string
	Timeout time.Duration // for one run
}

func (p Program) name() string { return p.Command }

func (Program) reliesOnPromises() bool { return true }

func (Program) limits(p *solver.Puzzle) (boards, cells int) { return judge.Limits(p) }

func (Program) defaultBoards(p *solver.Puzzle) int64 {
	// Each run starts a process, so the number of runs decides the time.
	const runsOfManyBoards, runsOfOneBoard = 100, 500
	if p.Judge.Boards > 1 {
		return runsOfManyBoards * int64(p.Judge.Boards)
	}
	return runsOfOneBoard
}

func (Program) describe(_ *solver.Puzzle, passed tally) string {
	return fmt.Sprintf("the program gave our answers on %s in %s", human.Count(passed.boards, "board"), human.Count(passed.trials, "run"))
}

func (p Program) try(ctx context.Context, t trial) (verdict, error) {
	rows := t.solve(&t.puzzle.Variants[0])
	answers := make([][]byte, len(t.boards))
	for i := range answers {
		answers[i] = t.puzzle.Answer(nil, rows, i)
	}
	ran, err := judge.Run(ctx, p.Command, t.input(), answers, p.Timeout)
	if err != nil {
		return verdict{}, err
	}
	if ran.Fault == "" {
		return verdict{tally: tally{trials: 1, boards: int64(len(t.boards))}}, nil
	}
	f := &failure{fault: ran.Fault, detail: ran.Detail, board: ran.Board}
	f.quotes = []quote{{"expected", string(bytes.Join(answers, nil))}, {"the program printed", string(ran.Stdout)}}
	if len(ran.Stderr) > 0 {
		f.quotes = append(f.quotes, quote{"on standard error", string(ran.Stderr)})
	}
	return verdict{failure: f}, nil
}
