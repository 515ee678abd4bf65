package engine

import (
	"bytes"
	"strings"

	"github.com/boardmill/boardmill/internal/lines"
	"github.com/boardmill/boardmill/internal/tabular"
	"github.com/boardmill/boardmill/pipeline/internal/detect"
	"github.com/boardmill/boardmill/pipeline/internal/input"
	"github.com/boardmill/boardmill/solver"
)

// Every table reaches the solver as batches of columns, through a tableSolver. One that is text is cut into
// chunks like any text, and its parser decodes batches in place of items. A binary one has a chunk for each part.

const (
	// batchBytes is about how much of a table's text is decoded or joined at once. That much stays in the processor's cache.
	batchBytes = 32 << 10
	// partChunks is the size of a column in a part of a binary table, in chunks.
	partChunks = 2
	// fullColumns is how many columns have that size each. More of them share what so many have.
	fullColumns = 4
	// leastRowBytes is what a row counts for at least. That bounds a part's results and rejects.
	leastRowBytes = 32
	// valueBytes is about the memory of a value beside its text.
	valueBytes = 32
	// sharedRowBytes is what a row counts for when the only parts of small tables share a task.
	sharedRowBytes = 1 << 10
)

// A tableSolver solves batches of one table's rows, and adds them to a parsed.
type tableSolver struct {
	*parsed
	task    *task
	reader  *detect.RowReader
	values  *valueSolver
	columns []int // that a batch has
	batch   *tabular.Batch
	text    []byte // that the batch was decoded from, or nil
	// joined holds the boards that wait for the fast path, from the row first on.
	joined *values
	first  int
}

func (t *task) newTableSolver(w *worker, reading *detect.Reading, to *parsed) *tableSolver {
	s := &tableSolver{parsed: to, task: t, reader: reading.Table.NewReader(), columns: t.columnsOf(reading.Table), batch: &w.batch, joined: &w.joined}
	s.values = t.newValueSolver(w, s.reader.Reader, to.rows)
	if !reading.Clean {
		s.values.fast = nil
	}
	for i := range to.rows.found {
		to.rows.found[i] = to.rows.found[i] || reading.Table.Has(i)
	}
	return s
}

// columnsOf returns the columns of a table that are read as values.
func (e *Engine) columnsOf(t *detect.Table) []int {
	if e.config.KeepAll == KeepNothing || e.config.KeepAll.isExact(t) {
		return t.Columns()
	}
	all := make([]int, len(t.Names))
	for i := range all {
		all[i] = i
	}
	return all
}

// solve solves the batch. Its lines count from s.lines.
func (s *tableSolver) solve() {
	before := s.rows.Len()
	s.reader.Use(s.batch, s.columns)
	s.joined.reset()
	for row := range s.batch.Rows {
		text, fault := s.reader.Text(row)
		if fault == nil && s.values.fast != nil && len(text) < chunkSize { // a huge board gains nothing from being copied
			if s.joined.len() == 0 {
				s.first = row
			}
			if s.joined.add(text); len(s.joined.text) >= batchBytes {
				s.solveJoined()
			}
			continue
		}
		s.solveJoined()
		if fault == nil {
			fault = s.values.solveItem(s.reader.Parse(text, row), row)
		}
		if fault != nil {
			s.reject(row, fault)
		}
	}
	s.solveJoined()

	// Each board's line is still its row.
	solved := s.rows.Batch.Lines[before:]
	for i := range s.rows.Kept {
		for _, row := range solved {
			v := s.reader.Kept(i, int(row))
			addValue(&s.rows.Kept[i], v)
			s.rows.found[i] = s.rows.found[i] || v.Kind != tabular.Null
		}
	}
	for i, row := range solved {
		solved[i] = s.lineOf(int(row))
	}
	if form := s.task.config.KeepAll; form != KeepNothing {
		s.rows.original.add(s.reader.Table, s.batch, form)
	}
}

// solveJoined solves the boards that wait for the fast path.
func (s *tableSolver) solveJoined() {
	before := s.rows.Len()
	for i := 0; i < s.joined.len(); i++ {
		var fault *solver.Fault
		if i, fault = s.values.solve(s.joined, i); fault != nil {
			s.reject(s.first+i, fault)
		}
	}
	for i := before; i < s.rows.Len(); i++ {
		s.rows.Batch.Lines[i] += int64(s.first)
	}
	s.joined.reset()
}

func (s *tableSolver) lineOf(row int) int64 {
	if s.text == nil {
		return s.lines + int64(row)
	}
	return s.lines + int64(s.batch.Records[row].Line)
}

// reject notes that a row has no board. The reject shows its record or, in a binary table, the board's values.
func (s *tableSolver) reject(row int, fault *solver.Fault) {
	e := event{kind: solver.Damaged, row: s.rows.Len(), line: s.lineOf(row), lastLine: s.lineOf(row), fault: fault}
	if s.text == nil {
		e.text = lines.Valid(s.reader.Show(row), rejectText)
	} else {
		record := bytes.TrimRight(s.text[s.batch.Records[row].Start:s.batch.Records[row].End], " \t\r\n")
		e.text = strings.TrimRight(lines.Valid(record, rejectText), "\r\n")
		e.lastLine += int64(lines.Count(record))
	}
	s.events = append(s.events, e)
	s.task.rejectBytes += rejectOverhead + len(e.text) + len(fault.Message)
}

// readRecords is parser.read for a table that is text.
func (p *parser) readRecords(to int64) error {
	s := p.table
	decoder := s.reader.Dialect.NewDecoder(s.columns)
	for decoder.Continues() || p.end < to && !p.task.isFull() {
		if err := p.task.ctx.Err(); err != nil {
			return err
		}
		s.text = p.window.from(p.end)
		if len(s.text) == 0 && p.window.final {
			p.exhausted = true
			break
		}
		limit := min(max(to-p.end, 1), batchBytes)
		size, lineEnds := decoder.Decode(s.batch, s.text, p.end, int(limit), p.window.final)
		s.solve()
		p.end += int64(size)
		p.lines += int64(lineEnds)
		if size > 0 {
			continue
		}
		if p.window.final { // within the header, since the file has changed
			p.exhausted = true
			break
		}
		if err := p.extend(); err != nil {
			return err
		}
	}
	return nil
}

// planTable makes a chunk of each part of a binary table. A span has the groups that start in it.
// Since the table tells how many rows come before each, a cursor within it is only an offset.
func (p *planner) planTable(s *source) error {
	if err := p.checkPuzzle(s); err != nil {
		return err
	}
	groups := s.verdict.Reading.Table.Binary.Groups
	from := s.spans[0].From.Offset
	var group int
	var before int64
	for i, span := range s.spans {
		for ; group < len(groups) && (span.To == 0 || groups[group].Offset < span.To); group++ {
			if groups[group].Offset >= from {
				if err := p.planGroup(s, group, before); err != nil {
					return err
				}
			}
			before += groups[group].Rows
		}
		if i == len(s.spans)-1 {
			if err := p.add(tableEnd{s}, s.file.Size); err != nil {
				return err
			}
		}
		if err := p.endSpan(span, &Cursor{Offset: span.To, Ended: span.To == 0}); err != nil {
			return err
		}
	}
	return nil
}

// planGroup plans a group that comes after that many rows.
func (p *planner) planGroup(s *source, group int, before int64) error {
	table := s.verdict.Reading.Table
	size := int(p.chunkSizeOf(s))
	request := tabular.Request{Columns: p.columnsOf(table), Rows: size/leastRowBytes + 1, Bytes: partChunks * size}
	columns := len(request.Columns)
	if request.Exact = p.config.KeepAll.isExact(table); request.Exact {
		columns = len(table.Binary.Schema.Leaves)
	}
	if columns > fullColumns {
		request.Bytes = request.Bytes/columns*fullColumns + 1
		request.Rows = min(request.Rows, request.Bytes/valueBytes+1)
	}
	rows := table.Binary.Groups[group].Rows
	end := before + rows
	for part, damage := range table.Binary.Parts(group, request) {
		c := &tableChunk{source: s, part: part, before: before, rows: end - before, damage: damage}
		if damage == nil {
			c.rows = int64(part.Rows)
		}
		before += c.rows
		var err error
		if c.rows == rows && len(table.Binary.Groups) == 1 {
			err = p.add(c, min(rows, int64(size))*sharedRowBytes)
		} else {
			err = p.sendInOrder(p.newTask([]chunk{c}))
		}
		if err != nil {
			return err
		}
	}
	return nil
}

// A tableChunk is consecutive rows of a binary table. A row's number is both its line and its record.
type tableChunk struct {
	*source
	part         tabular.Part
	before, rows int64
	// damage, if not nil, is why the rows cannot be read. It costs no others.
	damage error
	solved parsed
}

func (c *tableChunk) work(t *task, w *worker) error {
	if c.damage != nil {
		return nil
	}
	defer c.part.Release()
	if c.damage = c.part.Load(&w.batch); c.damage == nil {
		c.solved.rows = t.workRows(c.verdict.Reading.Puzzle)
		t.newTableSolver(w, c.verdict.Reading, &c.solved).solve()
		c.solved.lines, c.solved.endRow = c.rows, c.solved.rows.Len()
	}
	return nil
}

func (c *tableChunk) sequence(t *task, _ *worker) (rest chunk, err error) {
	if input.IsFatal(c.damage) {
		return nil, c.damage
	}
	if c.damage != nil {
		puzzle := c.verdict.Reading.Puzzle
		t.lastOutput(puzzle).addReject(Reject{Source: c.file.Name, Line: c.before + 1, LastLine: c.before + c.rows}, puzzle, input.FaultOf(c.damage))
		return nil, nil
	}
	cursor := Cursor{Lines: c.before, Records: c.before}
	cursor.advance(&c.solved, c.file.Name)
	t.emit(c.solved.rows)
	return nil, nil
}

// A tableEnd closes a table, once all chunks before it have had their work.
type tableEnd struct{ *source }

func (tableEnd) work(*task, *worker) error { return nil }

func (c tableEnd) sequence(t *task, _ *worker) (rest chunk, err error) {
	t.close(c.source)
	return nil, nil
}
