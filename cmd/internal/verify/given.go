package verify

import (
	"context"
	"fmt"
	"iter"
	"path/filepath"
	"slices"

	"github.com/boardmill/boardmill/internal/human"
	"github.com/boardmill/boardmill/internal/terminal"
	"github.com/boardmill/boardmill/pipeline"
)

// givenBoards reads the user's boards as test cases.
type givenBoards struct {
	input    pipeline.Input
	expected expectedOutputs

	// summary and err are the result of reading. They are set when the cases have ended.
	summary pipeline.Summary
	err     error
}

// cases yields the boards in input order, and compares their answers with the expected ones as it goes.
func (g *givenBoards) cases(ctx context.Context) iter.Seq[testCase] {
	return func(yield func(testCase) bool) {
		ctx, cancel := context.WithCancel(ctx)
		const readAhead = 64
		cases := make(chan testCase, readAhead)
		go func() {
			defer close(cases)
			g.err = g.read(ctx, cases)
		}()
		// The channel is drained to its end, so that the reader has stopped when this returns.
		for c := range cases {
			if ctx.Err() == nil && !yield(c) {
				cancel()
			}
		}
		cancel()
	}
}

// describe returns lines that say what reading has found. The cases must have ended.
func (g *givenBoards) describe() (lines []string) {
	skipped := slices.DeleteFunc(slices.Clone(g.summary.Skipped), func(name string) bool {
		return slices.Contains(answerExtensions, filepath.Ext(name))
	})
	if len(skipped) > 0 {
		lines = append(lines, fmt.Sprintf("not tried: %s in which no boards were found, such as %s",
			human.Count(len(skipped), "file"), terminal.Printable(skipped[0])))
	}
	e := &g.expected
	if e.matched+e.different > 0 {
		lines = append(lines, fmt.Sprintf("expected outputs: %s the same as ours, %s different",
			human.Number(e.matched), human.Number(e.different)))
	}
	return lines
}

func (g *givenBoards) read(ctx context.Context, cases chan<- testCase) (err error) {
	defer g.expected.closeArchive()
	defer func() { _ = g.expected.closeFile() }()
	g.summary, err = pipeline.Stream(ctx, g.input, func(rows *pipeline.Rows) (func() error, error) {
		return func() error {
			var answer []byte
			for row, source := range rows.All() {
				record, line := rows.Records[row], rows.Batch.Lines[row]
				answer = rows.Puzzle.Answer(answer[:0], rows.Batch, row)
				if err := g.expected.add(source, record, line, answer); err != nil {
					return err
				}
				origin := fmt.Sprintf("board %d (%s:%d)", record, source, line)
				select {
				case cases <- testCase{puzzle: rows.Puzzle, board: rows.Boards[row].Clone(), origin: origin}:
				case <-ctx.Done():
					return ctx.Err()
				}
			}
			return nil
		}, nil
	})
	if err != nil {
		return err
	}
	return g.expected.finish()
}
