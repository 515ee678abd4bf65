package engine

import (
	"fmt"
	"slices"

	"github.com/boardmill/boardmill/internal/schema"
	"github.com/boardmill/boardmill/internal/table"
	"github.com/boardmill/boardmill/solver"
)

// Rows holds consecutive solved boards of one puzzle, and the rejects and skipped files among them.
// It is public as pipeline.Rows, where its exported fields and methods are documented.
type Rows struct {
	// Puzzle and Variant are nil if there are only rejects and skipped files.
	Puzzle  *solver.Puzzle
	Variant *solver.Variant
	// Batch has the puzzle's columns. It is never nil. Its Lines count from the start of a segment until Numbers is called.
	Batch   *solver.Batch
	Sources []table.Run
	// Boards is filled only on request.
	Boards []solver.Board
	// Kept has a column for each one that was asked to be kept.
	Kept    []solver.Vector
	Rejects []Reject
	Skipped []string
	// Warnings tells of the skipped files that may hold boards.
	Warnings []string

	cells    []byte        // holds the cells of the latest Boards
	text     solver.Vector // of BoardText
	segments []segment
	records  []int64 // empty until Numbers is called
	numbered int     // the number of boards that the segments cover
	found    []bool  // which of the columns to keep a source had
	original Original
	commit   func() error
}

// A Reject is a board that was not solved, or something else that is wrong with the input.
// It is public as pipeline.Reject, where its fields are documented.
type Reject struct {
	Source   string
	Record   int64
	Line     int64
	Puzzle   string
	Code     string
	Message  string
	Text     string
	Before   int
	LastLine int64
}

// Error returns the reject as a message for the user.
func (r Reject) Error() string { return fmt.Sprintf("%s:%d: %s", r.Source, r.Line, r.Message) }

// Len returns the number of solved boards.
func (r *Rows) Len() int { return len(r.Batch.Lines) }

func (r *Rows) isEmpty() bool {
	return r.Len() == 0 && len(r.Rejects)+len(r.Skipped) == 0 && r.original.EmptySource == ""
}

// BoardText returns the Boards in the judge's text, as a column that is valid as long as the rows are.
func (r *Rows) BoardText(column solver.Column) *solver.Vector {
	r.text.Reset()
	r.text.Column = column
	var text []byte
	for _, b := range r.Boards {
		text = r.Puzzle.Format.Append(text[:0], b)
		r.text.AddString(text)
	}
	return &r.text
}

// Numbers returns each board's record and line.
func (r *Rows) Numbers() (records, lines []int64) {
	if len(r.records) < r.Len() {
		r.records = slices.Grow(r.records, r.Len())[:r.Len()]
		for _, s := range r.segments {
			records, lines := r.records[s.from:s.to], r.Batch.Lines[s.from:s.to]
			for i := range lines {
				records[i] = s.record + int64(i)
				lines[i] += s.line
			}
		}
	}
	return r.records, r.Batch.Lines
}

// Steps returns the records and the lines without a value for each row. It returns nil unless both rise evenly.
func (r *Rows) Steps() []table.Steps {
	if len(r.segments) != 1 || len(r.records) > 0 {
		return nil
	}
	lines, ok := table.StepsOf(r.Batch.Lines)
	if !ok {
		return nil
	}
	lines.First += r.segments[0].line
	return []table.Steps{{First: r.segments[0].record, Step: 1}, lines}
}

// listSources fills Sources.
func (r *Rows) listSources() {
	for _, s := range r.segments {
		if last := len(r.Sources) - 1; last >= 0 && r.Sources[last].Source == s.source {
			r.Sources[last].Rows += s.to - s.from
		} else {
			r.Sources = append(r.Sources, table.Run{Source: s.source, Rows: s.to - s.from})
		}
	}
}

// A segment is boards with consecutive numbers.
type segment struct {
	source   string
	from, to int   // rows
	record   int64 // of the first
	line     int64 // to add to each board's
}

// stopAtReject drops all that follows the first reject.
func (r *Rows) stopAtReject() {
	r.Rejects = r.Rejects[:1]
	n := r.Rejects[0].Before
	r.truncate(n)
	for i := range r.segments {
		s := &r.segments[i]
		s.from = min(s.from, n)
		s.to = min(s.to, n)
	}
}

// truncate keeps the first n boards.
func (r *Rows) truncate(n int) {
	r.truncateSolved(n)
	for i := range r.Kept {
		r.Kept[i].Truncate(n)
	}
}

// truncateSolved is truncate without the kept columns, which may be filled ahead of the results.
func (r *Rows) truncateSolved(n int) {
	truncateBatch(r.Batch, n)
	r.Boards = r.Boards[:min(n, len(r.Boards))]
}

func truncateBatch(b *solver.Batch, n int) {
	for i := range b.Columns {
		b.Columns[i].Truncate(n)
	}
	b.Lines = b.Lines[:n]
}

// KeptColumns returns the columns in which a table shows the user's.
func KeptColumns(names []string) []solver.Column {
	var columns []solver.Column
	for _, name := range names {
		columns = append(columns, solver.Column{Name: schema.KeptPrefix + name, Type: solver.String, Nullable: true})
	}
	return columns
}
