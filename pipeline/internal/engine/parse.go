package engine

import (
	"context"
	"errors"
	"fmt"
	"strings"
	"unicode/utf8"

	"golang.org/x/text/encoding/charmap"

	"github.com/boardmill/boardmill/internal/lines"
	"github.com/boardmill/boardmill/pipeline/internal/detect"
	"github.com/boardmill/boardmill/pipeline/internal/records"
	"github.com/boardmill/boardmill/solver"
)

// errTooFar ends a guess that would take much memory. The item is then read in order, and so alone.
var errTooFar = errors.New("the item reaches too far")

// A worker is one goroutine's scratch space.
type worker struct {
	window  window
	file    []byte // a small file as it is stored
	text    []byte // and unpacked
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

// A parser reads and solves one stretch of a text.
type parser struct {
	window *window
	reader solver.Reader
	table  *records.Reader // the same reader, if it is one
	solver solver.Solver
	fast   solver.CleanSolver // nil if it cannot be used
	rows   *Rows
	keep   bool // the boards

	// reach, if not 0, is the offset at which to give up with errTooFar.
	reach int64
	// passed, if not nil, is told of offsets that will not be read again.
	passed func(offset int64)
}

func (e *Engine) newParser(w *worker, win *window, reading *detect.Reading, rows *Rows) *parser {
	p := &parser{window: win, reader: reading.NewReader(), solver: w.solver(rows.Variant), rows: rows, keep: e.config.KeepBoards}
	if p.table, _ = p.reader.(*records.Reader); p.table != nil {
		for i := range rows.found {
			rows.found[i] = rows.found[i] || !p.table.Lacks(i)
		}
	} else if !p.keep && rows.Variant.MaxCells == 0 {
		p.fast, _ = p.solver.(solver.CleanSolver)
	}
	return p
}

// parse reads the items that start from one offset up to another.
func (p *parser) parse(ctx context.Context, from, to int64) (s stretch, err error) {
	s = stretch{start: from, end: from, from: p.rows.Len()}
	for continues, items := false, 0; s.end < to || continues; items++ {
		if items%16 == 0 && ctx.Err() != nil {
			return s, ctx.Err()
		}
		if p.fast != nil && !continues {
			if p.solveClean(&s, to); s.end >= to {
				break
			}
		}
		text := p.window.from(s.end)
		var item solver.Item
		if len(text) > 0 {
			item = p.reader.Next(text, s.end, p.window.final)
		} else if p.window.final {
			break
		}
		switch {
		case item.Kind != solver.NeedMore:
			p.take(&s, &item, text)
			continues = item.Continues
		case p.window.final:
			return s, fmt.Errorf("the reader of %s asks for more text at the end", p.rows.Puzzle.Name)
		case len(text) >= maxItem:
			err = p.skipLine(&s)
		default:
			err = p.extend(s.end)
		}
		if err != nil {
			return s, err
		}
	}
	return s, nil
}

func (p *parser) solveClean(s *stretch, to int64) {
	text, before := p.window.from(s.end), p.rows.Len()
	size, line := p.fast.SolveClean(text, int(min(to-s.end, int64(len(text)))), s.lines, p.rows.Batch)
	s.end, s.lines = s.end+int64(size), line
	for i := range p.rows.Kept {
		for range p.rows.Len() - before {
			p.rows.Kept[i].AddNull()
		}
	}
}

func (p *parser) extend(offset int64) error {
	if p.reach != 0 && p.window.end() >= p.reach {
		return errTooFar
	}
	if p.passed != nil {
		p.passed(offset)
	}
	return p.window.extend(offset)
}

func (p *parser) take(s *stretch, item *solver.Item, text []byte) {
	if item.Kind == solver.Whole {
		if item.Fault = p.rows.Variant.Check(item.Board); item.Fault != nil {
			item.Kind = solver.Damaged
		}
	}
	switch item.Kind {
	case solver.Whole:
		p.solve(item.Board, s.lines)
	case solver.Damaged, solver.Stray, solver.Count:
		shown := strings.TrimRight(lines.Valid(text[:item.Size], rejectText), "\r\n")
		s.events = append(s.events, event{item.Kind, p.rows.Len(), s.lines, item.Fault, shown, item.Boards})
	}
	s.end, s.lines = s.end+int64(item.Size), s.lines+int64(item.Lines)
}

func (p *parser) solve(b solver.Board, line int64) {
	p.solver.Solve(b, p.rows.Batch)
	p.rows.Batch.Lines = append(p.rows.Batch.Lines, line)
	if p.keep {
		p.rows.keepBoard(b)
	}
	for i := range p.rows.Kept {
		var value []byte
		present := false
		if p.table != nil {
			value, present = p.table.Kept(i)
		}
		if kept := &p.rows.Kept[i]; !present {
			kept.AddNull()
		} else if utf8.Valid(value) {
			kept.AddString(value)
		} else {
			kept.AddString(fromWindows1252(value))
		}
	}
}

// fromWindows1252 reads text in the charset that a spreadsheet most likely saved it in, as it is not UTF-8.
func fromWindows1252(text []byte) []byte {
	var decoded []byte
	for _, c := range text {
		decoded = utf8.AppendRune(decoded, charmap.Windows1252.DecodeByte(c))
	}
	return decoded
}

// skipLine rejects an item that is larger than any reader should ask for, up to the end of its line.
func (p *parser) skipLine(s *stretch) error {
	fault := solver.Faultf(solver.TooLarge, "a record of more than %d MiB; expected a smaller one", maxItem>>20)
	s.events = append(s.events, event{kind: solver.Damaged, row: p.rows.Len(), line: s.lines, fault: fault, text: lines.Valid(p.window.from(s.end), rejectText)})
	for {
		length, next, whole := lines.Cut(p.window.from(s.end))
		if whole || p.window.final {
			s.end, s.lines = s.end+int64(next), s.lines+int64(min(next-length, 1))
			return nil
		}
		s.end += int64(length)
		if err := p.extend(s.end); err != nil {
			return err
		}
	}
}
