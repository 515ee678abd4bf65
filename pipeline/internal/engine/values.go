package engine

import (
	"bytes"

	"github.com/boardmill/boardmill/solver"
)

// valuePadding is the number of blank lines after the last value. Some fast paths take a board only if they
// see what follows it, and vector kernels load up to this many bytes from the start of a row.
const valuePadding = 64

// values holds a batch of a table's values, each the text of one board. They are joined as a judge's
// input would have them, so that a fast path can take many in one call.
type values struct {
	text []byte // each value, and a newline after it unless it ends with one
	ends []int  // where each value's newline ends
	// added tells for each value whether its newline was added.
	added []bool
}

// add copies a value.
func (v *values) add(value []byte) {
	v.text = append(v.text, value...)
	lacksNewline := len(value) == 0 || value[len(value)-1] != '\n'
	if lacksNewline {
		v.text = append(v.text, '\n')
	}
	v.added = append(v.added, lacksNewline)
	v.ends = append(v.ends, len(v.text))
}

func (v *values) len() int { return len(v.ends) }

func (v *values) reset() {
	v.text = v.text[:0]
	v.ends = v.ends[:0]
	v.added = v.added[:0]
}

func (v *values) start(i int) int {
	if i == 0 {
		return 0
	}
	return v.ends[i-1]
}

// at returns the i-th value as it was added.
func (v *values) at(i int) []byte {
	if v.added[i] {
		return v.text[v.start(i) : v.ends[i]-1]
	}
	return v.text[v.start(i):v.ends[i]]
}

// padded returns the text from the i-th value on, with blank lines after it.
func (v *values) padded(i int) []byte {
	size := len(v.text)
	if cap(v.text)-size < valuePadding || !bytes.Equal(v.text[size:size+valuePadding], blankLines) {
		v.text = append(v.text, blankLines...)[:size]
	}
	return v.text[v.start(i) : size+valuePadding]
}

var blankLines = bytes.Repeat([]byte{'\n'}, valuePadding)

// A valueSolver solves a table's values. Each gives exactly what Parse and Solve give for it alone,
// but those in the judge's own text go through the puzzle's fast path.
type valueSolver struct {
	rows       *Rows
	reader     solver.Reader
	solver     solver.Solver
	fast       solver.CleanSolver // nil if it cannot be used
	keepBoards bool
	// step is how many values the fast path is offered at once. It starts again at 1 when results had
	// to be dropped, which bounds the lost work by the work that was kept.
	step int
}

// newValueSolver returns a solver that adds to rows. Unusual values go to the reader's Parse.
func (t *task) newValueSolver(w *worker, reader solver.Reader, rows *Rows) *valueSolver {
	s := &valueSolver{rows: rows, reader: reader, solver: w.solver(rows.Variant), keepBoards: t.config.KeepBoards, step: 1}
	// The user's words for cells may give the judge's symbols another meaning.
	if len(t.config.Cells) == 0 && rows.Variant.MaxCells == 0 {
		s.fast, _ = s.solver.(solver.CleanSolver)
	}
	if s.fast != nil && s.keepBoards {
		s.fast = keepingBoards(s.fast, rows)
	}
	return s
}

// solve solves the values from an index on, up to the first that is no board. It returns that value's
// index and fault, or the number of values and nil.
//
// Each board's entry in Batch.Lines is the index of its value, for the caller to turn into a line.
// The caller also fills Kept.
func (s *valueSolver) solve(v *values, from int) (int, *solver.Fault) {
	for i := from; i < v.len(); {
		if taken := s.solveClean(v, i); taken > 0 {
			i += taken
			continue
		}
		if fault := s.solveItem(s.reader.Parse(v.at(i)), i); fault != nil {
			return i, fault
		}
		i++
	}
	return v.len(), nil
}

// solveItem adds the row of a parsed value with that index, or returns its fault.
func (s *valueSolver) solveItem(item solver.Item, index int) *solver.Fault {
	if item.Fault == nil {
		item.Fault = s.rows.Variant.Check(item.Board)
	}
	if item.Fault == nil {
		s.addBoard(item.Board, item.Assumed, int64(index))
	}
	return item.Fault
}

// addBoard adds the row of a board. The assumption is what was assumed of its cells, or empty.
func (s *valueSolver) addBoard(b solver.Board, assumption string, line int64) {
	batch := s.rows.Batch
	s.solver.Solve(b, batch)
	batch.Lines = append(batch.Lines, line)
	if assumption != "" {
		batch.Note(assumption, 1)
	}
	if s.keepBoards {
		s.rows.keepBoard(b)
	}
}

// solveClean offers the values from an index on to the fast path, and returns how many it solved.
// The fast path knows nothing of values, so only those results stay whose board is exactly one value.
func (s *valueSolver) solveClean(v *values, from int) int {
	if s.fast == nil {
		return 0
	}
	batch := s.rows.Batch
	before := s.rows.Len()
	limit := v.start(min(from+s.step, v.len())) - v.start(from)
	size, endLine := s.fast.SolveClean(v.padded(from), limit, 0, batch)
	starts := batch.Lines[before:]
	taken := v.matching(from, starts, size, endLine)
	if taken < len(starts) {
		s.rows.truncateSolved(before + taken)
		s.step = 1
	} else if taken == s.step {
		s.step *= 2
	}
	for i := range taken {
		starts[i] = int64(from + i)
	}
	return taken
}

// matching returns how many boards, from the first on, have the lines of one value each. The boards
// start at those lines, counted from the value at an index, and end after size bytes, at endLine.
func (v *values) matching(from int, starts []int64, size int, endLine int64) int {
	boards := min(len(starts), v.len()-from)
	// If n values take n lines, each has one. That spares boards of one line the counting.
	if int64(boards) == endLine && v.start(from+boards)-v.start(from) == size {
		return boards
	}
	for i := range boards {
		next := endLine
		if i+1 < len(starts) {
			next = starts[i+1]
		}
		if int64(bytes.Count(v.text[v.start(from+i):v.ends[from+i]], newline)) != next-starts[i] {
			return i
		}
	}
	return boards
}
