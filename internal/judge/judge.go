// Package judge holds a solver's answers against the right ones. It runs an outside program as an online judge does.
package judge

import (
	"bytes"
	"cmp"
	"context"
	"errors"
	"fmt"
	"math"
	"os/exec"
	"slices"
	"strings"
	"time"

	"github.com/boardmill/boardmill/internal/terminal"
	"github.com/boardmill/boardmill/solver"
)

// outputSlack is how much more a program may print than the expected output.
const outputSlack = 1 << 20

// A Fault is a way to fail.
type Fault string

// The faults of a run.
const (
	WrongAnswer   Fault = "wrong answer"
	Crash         Fault = "crash"
	TimeOut       Fault = "time-out"
	TooMuchOutput Fault = "too much output"
)

// Promised reports whether the judge could set that board.
func Promised(p *solver.Puzzle, b solver.Board) bool {
	return p.Judge.Promises == nil || p.Judge.Promises(b)
}

// Limits returns how many boards, of how many cells in all, go into one input.
func Limits(p *solver.Puzzle) (boards, cells int) {
	return max(p.Judge.Boards, 1), cmp.Or(p.Judge.Cells, math.MaxInt)
}

// Input returns boards as the judge's input.
func Input(p *solver.Puzzle, boards []solver.Board) []byte {
	before, after := p.Format.Frame(int64(len(boards)))
	text := []byte(before)
	for _, b := range boards {
		text = append(p.Format.Append(text, b), '\n')
	}
	return append(text, after...)
}

// An Outcome tells how one run of a program went.
type Outcome struct {
	Fault          Fault  // empty if the program was right
	Detail         string // such as the exit status
	Board          int    // the first of the input that may be to blame
	Stdout, Stderr []byte
	// Time is the CPU time of the program and of the children that it waited for. On Windows it is the time that passed.
	Time time.Duration
}

// Run runs a shell command on an input, and compares what it prints with the answers, one for each board.
// An error means that the command could not be run.
func Run(ctx context.Context, command string, input []byte, answers [][]byte, timeout time.Duration) (Outcome, error) {
	ran, err := execute(ctx, command, input, timeout, len(bytes.Join(answers, nil))+outputSlack)
	if err != nil {
		return Outcome{}, err
	}
	wrongFrom, right := firstWrong(answers, ran.stdout)
	o := Outcome{Board: wrongFrom, Stdout: ran.stdout, Stderr: ran.stderr, Time: ran.time}
	if exit, ok := errors.AsType[*exec.ExitError](ran.ended); ok {
		if notRunnable(exit.ExitCode()) {
			why := cmp.Or(strings.TrimSpace(string(ran.stderr)), exit.Error())
			return Outcome{}, fmt.Errorf("cannot run %q: %s", command, terminal.Printable(why))
		}
		o.Fault, o.Detail = Crash, "("+exit.Error()+")"
	} else if errors.Is(ran.ended, errTimeLimit) {
		o.Fault, o.Detail = TimeOut, "after "+timeout.String()
	} else if errors.Is(ran.ended, errOutputLimit) {
		o.Fault, o.Detail = TooMuchOutput, "(over 1 MiB)"
	} else if !right {
		o.Fault = WrongAnswer
	}
	return o, nil
}

// firstWrong compares output with the answers word for word, and returns the first that differs.
func firstWrong(answers [][]byte, output []byte) (index int, allRight bool) {
	words := bytes.Fields(output)
	for i, answer := range answers {
		want := bytes.Fields(answer)
		if len(words) < len(want) || !slices.EqualFunc(words[:len(want)], want, bytes.Equal) {
			return i, false
		}
		words = words[len(want):]
	}
	return len(answers) - 1, len(words) == 0
}

// Differences returns a line "(column = value)" of each of two rows for every column in which they differ.
func Differences(want, got *solver.Batch, wantRow, gotRow int) (wantCells, gotCells string) {
	var a, b []byte
	for i := range want.Columns {
		a = want.Columns[i].AppendText(a[:0], wantRow)
		b = got.Columns[i].AppendText(b[:0], gotRow)
		if !bytes.Equal(a, b) {
			wantCells += fmt.Sprintf("(%s = %s)\n", want.Columns[i].Name, a)
			gotCells += fmt.Sprintf("(%s = %s)\n", want.Columns[i].Name, b)
		}
	}
	return wantCells, gotCells
}
