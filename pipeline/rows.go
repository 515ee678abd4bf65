package pipeline

import (
	"errors"
	"fmt"
	"iter"

	"github.com/boardmill/boardmill/pipeline/internal/engine"
	"github.com/boardmill/boardmill/solver"
)

// A Consumer takes the rows of [Stream]. It is called from several goroutines at once, in any order,
// and does there whatever it can. The functions that it returns, which may be nil, are called one at
// a time and in input order. The rows are valid until then, and their memory is reused afterwards.
type Consumer func(*Rows) (commit func() error, err error)

// Rows holds consecutive solved boards of one puzzle, and the rejects and skipped files among them.
// It is stored by column: a board's values are at the same index, its row, in each of them.
type Rows struct {
	// Puzzle may be nil if there are no boards, and Variant, which solved them, is nil if Puzzle is.
	Puzzle  *solver.Puzzle
	Variant *solver.Variant
	// Batch has the puzzle's columns, and in Lines each board's line. It is never nil.
	Batch *solver.Batch
	// Sources names the files that the boards are from, in their order.
	Sources []SourceRun
	// Records holds each board's number in its source, from 1. Damaged boards count too.
	Records []int64
	// Boards holds the boards themselves. It is empty with [StreamResults].
	Boards []solver.Board
	// Kept has a String column for each name in Input.Keep.
	Kept []solver.Vector
	// Rejects is in input order.
	Rejects []Reject
	// Skipped holds the files in folders and archives that hold no boards.
	Skipped []string
}

// A SourceRun is a number of consecutive rows from one file.
type SourceRun struct {
	Source string
	Rows   int
}

// rowsOf returns the public view of the engine's rows, which shares their columns.
func rowsOf(solved *engine.Rows) *Rows {
	rows := &Rows{
		Puzzle: solved.Puzzle, Variant: solved.Variant, Batch: solved.Batch,
		Boards: solved.Boards, Kept: solved.Kept, Skipped: solved.Skipped,
	}
	rows.Records, _ = solved.Numbers()
	for _, run := range solved.Sources {
		rows.Sources = append(rows.Sources, SourceRun(run))
	}
	for _, reject := range solved.Rejects {
		rows.Rejects = append(rows.Rejects, Reject(reject))
	}
	return rows
}

// Len returns the number of solved boards.
func (r *Rows) Len() int { return len(r.Batch.Lines) }

// Source returns the name of the file that a row's board is from, as the column "source" shows it.
// It panics unless the row is at least 0 and less than Len.
func (r *Rows) Source(row int) string {
	end := 0
	for _, run := range r.Sources {
		end += run.Rows
		if 0 <= row && row < end {
			return run.Source
		}
	}
	panic(fmt.Sprintf("pipeline: no row %d among %d", row, end))
}

// All yields each row with its Source.
func (r *Rows) All() iter.Seq2[int, string] {
	return func(yield func(int, string) bool) {
		row := 0
		for _, run := range r.Sources {
			for end := row + run.Rows; row < end; row++ {
				if !yield(row, run.Source) {
					return
				}
			}
		}
	}
}

// A Reject is a board that was not solved, or something else that is wrong with the input.
type Reject struct {
	Source string // the name of the file
	Record int64  // the board's number in its source, from 1; 0 for what is no board
	Line   int64  // the line at which it starts, from 1
	Puzzle string // the name of the puzzle; empty if that is not known
	Code   string // a stable word to group rejects by, such as "bad_cell"
	// Message says what was found and what was expected. If the reject covers several lines,
	// it ends with them, as in "(lines 12-30)".
	Message  string
	Text     string // the start of what was rejected, up to 4 KiB
	Before   int    // the number of solved boards that come before it in its Rows
	LastLine int64  // the last line that it covers; the same as Line for a fault of a whole file
}

// Error returns "source:line: message".
func (r Reject) Error() string { return engine.Reject(r).Error() }

// publicError turns the reject at which a strict run has stopped into a [Reject].
func publicError(err error) error {
	if reject, ok := errors.AsType[engine.Reject](err); ok {
		return Reject(reject)
	}
	return err
}
