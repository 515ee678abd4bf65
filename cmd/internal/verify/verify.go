// Package verify tests solvers, ours or a user's program, and shrinks the first input that one fails on.
//
// A [Job] takes its boards from the puzzles' corners and generators, or from the user's files. A session
// groups them into trials, each of which is one input of the subject. Trials run in parallel and their
// verdicts are taken in order, so the same boards always lead to the same counterexample.
package verify

import (
	"bufio"
	"cmp"
	"context"
	"crypto/rand"
	"errors"
	"fmt"
	"io"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"time"

	"github.com/boardmill/boardmill/internal/store"
	"github.com/boardmill/boardmill/internal/terminal"
	"github.com/boardmill/boardmill/pipeline"
)

// A Job says what to test, on which boards, and where the results go.
type Job struct {
	Subjects []Subject
	// Input gives the puzzles and the number of workers, and the boards unless they are generated.
	Input pipeline.Input

	Generate  bool
	NoCorners bool  // leaves out the corners that come before generated boards
	Count     int64 // of generated boards for each puzzle; 0 leaves it to the subject
	Seed      uint64

	ShrinkTime time.Duration // how long to look for a smaller counterexample
	// Output is the file for the first counterexample's input. Any other input that is too large
	// to print goes to a temporary file.
	Output string

	Results  io.Writer
	Progress io.Writer
}

// Run tests each subject up to its first failure, and prints the results, also if ctx ends first. It reports
// whether there are findings: a counterexample, an expected output that differs from ours, or a rejected board.
func (j Job) Run(ctx context.Context) (findings bool, err error) {
	if j.Generate {
		return j.testEach(ctx, func(subject Subject) (result, error) {
			r, err := j.test(ctx, subject, j.planFor(subject))
			return r, cmp.Or(err, r.checkedNone())
		})
	}
	return j.runGiven(ctx)
}

func (j Job) runGiven(ctx context.Context) (findings bool, err error) {
	given := &givenBoards{input: j.Input}
	given.expected.onDifference = func(message string) { fmt.Fprintln(j.Results, terminal.Printable(message)) }
	boards := plan{cases: given.cases}
	readFirst := len(j.Subjects) > 1 // a pipe can be read only once, and a reject is to be reported once
	if readFirst {
		boards.cases = inOrder(slices.Values(slices.Collect(given.cases(ctx))))
		if given.err != nil && ctx.Err() == nil {
			return false, given.err
		}
		if err := j.print(ctx, result{lines: given.describe()}); err != nil {
			return false, err
		}
	}
	findings, err = j.testEach(ctx, func(subject Subject) (result, error) {
		r, err := j.test(ctx, subject, boards)
		switch {
		case err != nil || r.counterexample != nil: // either cuts the reading short, so its error means nothing
		case given.err != nil:
			return result{}, given.err
		case r.boards == 0 && given.summary.Rejects > 0:
			r = result{} // the rejects already say why nothing was checked
		default:
			err = r.checkedNone()
		}
		if !readFirst {
			r.lines = append(r.lines, given.describe()...)
		}
		return r, err
	})
	return findings || given.expected.different > 0 || given.summary.Rejects > 0, err
}

// testEach prints the result of test for each subject, and reports whether any has a counterexample.
// A subject that cannot be tested does not stop the others.
func (j Job) testEach(ctx context.Context, test func(Subject) (result, error)) (found bool, err error) {
	several := len(j.Subjects) > 1
	var outcomes []string
	var errs []error
	for _, subject := range j.Subjects {
		name := terminal.Printable(subject.name())
		if ctx.Err() != nil {
			outcomes = append(outcomes, "not tested: "+name)
			errs = append(errs, ctx.Err())
			continue
		}
		if several {
			fmt.Fprintf(j.Results, "== %s\n", name)
		}
		r, err := test(subject)
		errs = append(errs, err, j.print(ctx, r))
		if several {
			fmt.Fprintln(j.Results)
		}
		outcomes = append(outcomes, r.outcome(err)+": "+name)
		if r.counterexample != nil {
			found = true
			j.Output = "" // it keeps the first counterexample
		}
	}
	if several {
		fmt.Fprintln(j.Results, strings.Join(outcomes, "\n"))
	}
	return found, errors.Join(errs...)
}

// test runs a session under a progress bar.
func (j Job) test(ctx context.Context, subject Subject, boards plan) (result, error) {
	bar := terminal.NewBar(j.Progress, "verifying", terminal.Items)
	defer bar.Close()
	total := boards.boards()
	s := session{
		subject:    subject,
		workers:    j.Input.Workers,
		shrinkTime: j.ShrinkTime,
		onProgress: func(passed int64) { bar.Set(passed, total) },
		onFailure: func(what string) {
			bar.Close()
			if j.ShrinkTime > 0 {
				fmt.Fprintf(bar, "%s; shrinking it for up to %s\n", terminal.Printable(what), j.ShrinkTime)
			}
		},
	}
	return s.run(ctx, boards)
}

// print writes a result. A counterexample is printed even if saving it fails, and saved even after an interrupt.
func (j Job) print(ctx context.Context, r result) (err error) {
	out := bufio.NewWriter(j.Results)
	for _, line := range r.lines {
		fmt.Fprintln(out, line)
	}
	if r.counterexample != nil {
		var savedAs string
		savedAs, err = j.save(context.WithoutCancel(ctx), r.counterexample)
		r.counterexample.print(out, savedAs)
	}
	return errors.Join(err, out.Flush())
}

// save writes the counterexample's input if that is asked for or needed. It returns the file, or "".
func (j Job) save(ctx context.Context, c *counterexample) (string, error) {
	path := j.Output
	if path == "" {
		if !c.isLarge() {
			return "", nil
		}
		path = filepath.Join(os.TempDir(), "boardmill-counterexample-"+strings.ToLower(rand.Text()[:8])+".txt")
	}
	err := store.Write(ctx, path, func(w io.Writer) error {
		_, err := w.Write(c.input())
		return err
	})
	if err != nil {
		return "", err
	}
	return path, nil
}
