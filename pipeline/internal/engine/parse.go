package engine

import (
	"bytes"
	"errors"
	"fmt"
	"maps"
	"strings"

	"github.com/boardmill/boardmill/internal/lines"
	"github.com/boardmill/boardmill/internal/tabular"
	"github.com/boardmill/boardmill/pipeline/internal/detect"
	"github.com/boardmill/boardmill/solver"
)

// itemsPerCheck is how many items are read between two looks at the context, which cost about as much as a small item.
const itemsPerCheck = 16

// longestBlock is the size in bytes up to which a block that does not add up is sure to be one reject.
// Of a longer one, rows may have gone out before its end is seen.
const longestBlock = chunkSize

// errTooFar ends a guess that would take much memory. The item is then read in order, and so alone.
var errTooFar = errors.New("the item reaches too far")

// A worker is one goroutine's scratch space.
type worker struct {
	window  window
	batch   tabular.Batch
	joined  values
	solvers map[*solver.Variant]solver.Solver
}

func (w *worker) solver(v *solver.Variant) solver.Solver {
	if w.solvers[v] == nil {
		if w.solvers == nil {
			w.solvers = map[*solver.Variant]solver.Solver{}
		}
		w.solvers[v] = v.New()
	}
	return w.solvers[v]
}

// A parsed is a range of text that has been read and solved, before it is known which line
// and record the range starts at.
type parsed struct {
	start, end int64
	lines      int64
	// Its boards are those of rows that come before endRow and are not yet numbered.
	rows   *Rows
	endRow int
	events []event
	// inBlock says that the last item was solver.Item.Open.
	inBlock bool
	// brokenStart is set if the first block does not add up. That block may have begun before the range.
	brokenStart *event
	// exhausted says that the text ended before the range did.
	exhausted bool
}

// An event is an item that numbering must know of, other than a solved board.
type event struct {
	kind           solver.ItemKind
	row            int   // of the next solved board
	line, lastLine int64 // counted from 0 at the start of the parsed text
	fault          *solver.Fault
	text           string
	boards         int64 // of a count line
}

// A parser reads and solves one range of a text.
type parser struct {
	parsed
	task    *task
	window  *window
	reading *detect.Reading
	reader  solver.Reader
	values  *valueSolver
	block   block
	// table is set in place of reader and values if the text is a table.
	table *tableSolver

	// inEvent says that the item that is being read is the last event.
	inEvent bool
	// reach, if not 0, is the offset at which to give up with errTooFar.
	reach int64
	// passed, if not nil, is told of offsets that will not be read again.
	passed func(offset int64)
}

// A block is where the last block starts in the parsed text: the place to go back to if it does not add up.
type block struct {
	offset, line int64
	row, event   int
	notes        map[string]int64
}

// newParser returns a parser that reads from the worker's window and adds its boards to rows.
func (t *task) newParser(w *worker, reading *detect.Reading, rows *Rows) *parser {
	p := &parser{task: t, window: &w.window, reading: reading}
	p.rows = rows
	if reading.Table != nil {
		p.table = t.newTableSolver(w, reading, &p.parsed)
	} else {
		p.reader = reading.NewReader()
		p.values = t.newValueSolver(w, p.reader, rows)
	}
	return p
}

// parse reads the items that start from one offset up to another. It stops sooner, between
// two items, if the task is full. It reads on if it would stop in a block that does not add up.
func (p *parser) parse(from, to int64) (*parsed, error) {
	p.start, p.end = from, from
	err := p.read(to, true)
	if err == nil && p.inBlock && !p.exhausted {
		if to, err = p.brokenEnd(); err == nil && to > p.end {
			err = p.read(to, false)
		}
	}
	if err != nil {
		return nil, err
	}
	p.endRow = p.rows.Len()
	return &p.parsed, nil
}

func (p *parser) read(to int64, stopsIfFull bool) error {
	if p.table != nil {
		return p.readRecords(to)
	}
	continues := false // the last item is too large to hold, and more of it follows
	for items := 0; continues || p.end < to && (!stopsIfFull || !p.task.isFull()); items++ {
		if items%itemsPerCheck == 0 && p.task.ctx.Err() != nil {
			return p.task.ctx.Err()
		}
		if p.values.fast != nil && p.reading.Clean && !continues {
			p.solveClean(to)
			if p.end >= to {
				break
			}
		}
		text := p.window.from(p.end)
		var item solver.Item
		if len(text) > 0 {
			item = p.reader.Next(text, p.end, p.window.final)
		} else if p.window.final {
			p.exhausted = true
			break
		}
		var err error
		switch {
		case item.Kind != solver.NeedMore:
			p.take(&item, text[:item.Size], continues)
			continues = item.Continues
		case p.window.final:
			err = fmt.Errorf("the reader of %s asks for more text at the end", p.rows.Puzzle.Name)
		case len(text) >= maxItem:
			err = p.skipLine()
		default:
			err = p.extend()
		}
		if err != nil {
			return err
		}
	}
	return nil
}

// brokenEnd looks ahead through the open block. If that does not add up, it returns an offset within
// its last item, and otherwise 0. So a block of up to longestBlock is one reject, wherever chunks end.
func (p *parser) brokenEnd() (int64, error) {
	reader := p.reading.NewReader()
	for at := p.end; at < p.block.offset+longestBlock && !p.task.config.Salvage; {
		text := p.window.from(at)
		var item solver.Item
		if len(text) > 0 {
			item = reader.Next(text, at, p.window.final)
		}
		switch {
		case item.Kind == solver.Broken:
			return at + 1, nil
		case item.Kind == solver.NeedMore && !p.window.final:
			if err := p.extend(); err != nil {
				return 0, err
			}
		case !item.Open:
			return 0, nil
		}
		at += int64(item.Size)
	}
	return 0, nil
}

// solveClean takes the puzzle's fast path for as many boards as it can.
func (p *parser) solveClean(to int64) {
	text := p.window.from(p.end)
	before := p.rows.Len()
	if p.reading.Open {
		p.enterBlock()
	}
	size, line := p.values.fast.SolveClean(text, int(min(to-p.end, int64(len(text)))), p.lines, p.rows.Batch)
	if size > 0 {
		p.inBlock = p.reading.Open
	}
	p.end += int64(size)
	p.lines = line
	p.keepNulls(p.rows.Len() - before)
}

// keepNulls fills the kept columns of so many boards, since a text has none.
func (p *parser) keepNulls(boards int) {
	for i := range p.rows.Kept {
		for range boards {
			p.rows.Kept[i].AddNull()
		}
	}
}

// enterBlock notes that a block starts here, unless one is open.
func (p *parser) enterBlock() {
	if p.inBlock {
		return
	}
	p.block = block{offset: p.end, line: p.lines, row: p.rows.Len(), event: len(p.events)}
	if len(p.rows.Batch.Notes) > 0 {
		p.block.notes = maps.Clone(p.rows.Batch.Notes)
	}
}

// takeBack makes one reject of the block that the last event has shown not to add up.
// Where damage has cut the text off, that explains the fault, and the boards before it stand.
func (p *parser) takeBack(isAtEnd bool) {
	if p.task.config.Salvage || isAtEnd && p.window.isCutOff {
		return
	}
	e := p.events[len(p.events)-1]
	if p.block.offset == p.start {
		p.brokenStart = new(e)
	}
	if boards := p.rows.Len() - p.block.row; boards > 0 {
		e.fault = solver.Faultf(e.fault.Code, "lines that do not add up to whole boards, and end with %s", e.fault.Message)
	}
	if p.block.offset >= p.window.start {
		earlier := p.window.from(p.block.offset)[:p.end-p.block.offset]
		e.text = lines.Valid([]byte(lines.Valid(earlier, rejectText)+e.text), rejectText)
	}
	e.row, e.line = p.block.row, p.block.line
	p.rows.truncate(p.block.row)
	p.rows.Batch.Notes = p.block.notes
	p.events = append(p.events[:p.block.event], e)
}

// extend gets more text for the item that starts at p.end.
func (p *parser) extend() error {
	if p.reach != 0 && p.window.end() >= p.reach {
		return errTooFar
	}
	if p.passed != nil {
		p.passed(p.end)
	}
	return p.window.extend(p.end)
}

// take moves over an item, and solves or notes it. isRest says that it is more of the item before.
func (p *parser) take(item *solver.Item, text []byte, isRest bool) {
	if item.Kind == solver.Whole {
		item.Fault = p.rows.Variant.Check(item.Board)
		if item.Fault != nil {
			item.Kind = solver.Damaged
		}
	}
	if !isRest {
		p.inEvent = false
	}
	if item.Open || item.Kind == solver.Broken {
		p.enterBlock()
	}
	switch item.Kind {
	case solver.Whole:
		p.values.addBoard(item.Board, item.Assumed, p.lines)
		p.keepNulls(1)
	case solver.Damaged, solver.Stray, solver.Count:
		p.addEvent(item, text)
	case solver.Broken:
		p.addEvent(item, text)
		p.takeBack(p.end+int64(item.Size) == p.window.end())
	}
	p.inBlock = item.Open
	if p.inEvent {
		p.coverLines(item, text)
	}
	p.end += int64(item.Size)
	p.lines += int64(item.Lines)
}

func (p *parser) addEvent(item *solver.Item, text []byte) {
	e := event{kind: item.Kind, row: p.rows.Len(), line: p.lines, lastLine: p.lines, fault: item.Fault, boards: item.Boards}
	e.text = strings.TrimRight(lines.Valid(text, rejectText), "\r\n")
	p.events = append(p.events, e)
	p.inEvent = true
	p.task.rejectBytes += rejectOverhead + len(e.text)
	if e.fault != nil {
		p.task.rejectBytes += len(e.fault.Message)
	}
}

// coverLines extends the last event to the last line of an item that is not blank.
func (p *parser) coverLines(item *solver.Item, text []byte) {
	if filled := len(bytes.TrimRight(text, " \t\r\n")); filled > 0 {
		p.events[len(p.events)-1].lastLine = p.lines + int64(item.Lines-lines.Count(text[filled:]))
	}
}

// skipLine rejects an item that is larger than any reader should ask for, up to the end of its line.
func (p *parser) skipLine() error {
	fault := solver.Faultf(solver.TooLarge, "a record of more than %d MiB; expected a smaller one", maxItem>>20)
	p.addEvent(&solver.Item{Kind: solver.Damaged, Fault: fault}, p.window.from(p.end))
	p.inBlock = false
	for {
		length, next, whole := lines.Cut(p.window.from(p.end))
		if whole || p.window.final {
			p.end += int64(next)
			if next > length {
				p.lines++
			}
			return nil
		}
		p.end += int64(length)
		if err := p.extend(); err != nil {
			return err
		}
	}
}
