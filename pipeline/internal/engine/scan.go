package engine

import (
	"bytes"
	"context"
	"errors"
	"fmt"
	"io"

	"github.com/boardmill/boardmill/internal/pool"
	"github.com/boardmill/boardmill/pipeline/internal/detect"
	"github.com/boardmill/boardmill/pipeline/internal/input"
	"github.com/boardmill/boardmill/solver"
)

const (
	// unknownStart is the Start of a Scan that found no item to start from.
	unknownStart = -1
	// lookBackGrowth is the factor by which a scan looks further back while it finds no item's start.
	lookBackGrowth = 8
	// countBuffer is how much is read at a time to count lines. It stays in the cache.
	countBuffer = 256 << 10
)

// A Scan counts the lines and records in a range of a text, without reading what comes before it.
// So many machines can each scan a range, and the scans joined give the Cursor of any range.
type Scan struct {
	// Start is where the range's first item was taken to start, or -1 if none was found.
	Start int64 `json:"start"`
	// End counts its lines and records from Start.
	End Cursor `json:"end"`
}

// After returns the cursor at the end of a scan, and false if the scan does not start at c.
func (c Cursor) After(s Scan) (Cursor, bool) {
	if c.Ended || s.Start != c.Offset {
		return c, c.Ended
	}
	end := s.End.shifted(c.Lines, c.Records)
	if end.Offset == c.Offset {
		end.InBlock = c.InBlock
	}
	if end.Count == nil {
		end.Count = c.Count
	}
	return end, true
}

// shifted returns c as it is with that many more lines and records before it.
func (c Cursor) shifted(lines, records int64) Cursor {
	c.Lines += lines
	c.Records += records
	if c.Count != nil {
		c.Count = &CountLine{Line: c.Count.Line + lines, Boards: c.Count.Boards, Records: c.Count.Records + records}
	}
	return c
}

// A Scanner scans one plain text or typed table. It is safe for concurrent use.
type Scanner struct {
	engine  *Engine
	file    input.File
	reading *detect.Reading // nil if the text holds no boards
	// isTable says that the file is a typed table, in which a cursor is only an offset.
	isTable bool
	// stride counts lines. One in bytes would be out of step for good after a single short line.
	stride *stride
}

// NewScanner reads the head of a file that can be read anywhere.
func (e *Engine) NewScanner(ctx context.Context, f input.File) (*Scanner, error) {
	config := e.config
	config.KeepBoards, config.Strict, config.OnRows = false, false, nil
	config.KeepAll = KeepNothing
	s := &Scanner{engine: New(config), file: f}
	src := &source{file: f, spans: []Span{{}}}
	defer src.closeFile()
	return s, pool.Catch(func() error {
		s.engine.open(ctx, src, 0)
		s.isTable = src.isBinaryTable()
		if input.IsFatal(src.err) {
			return src.err
		}
		if src.text == nil {
			return nil
		}
		s.reading = src.text.reading
		s.stride = layoutOf(s.reading, src.sample).lineStride
		s.engine.variants[s.reading.Puzzle] = scanVariant(s.reading)
		return nil
	})
}

// scanVariant returns the variant that gets through a text soonest. A puzzle's fast path solves
// boards in less time than its reader takes to read them. Without one, nothing is solved.
func scanVariant(reading *detect.Reading) *solver.Variant {
	fast := &reading.Puzzle.Variants[0]
	if _, ok := fast.New().(solver.CleanSolver); ok && reading.Clean {
		return fast
	}
	return &solver.Variant{New: func() solver.Solver { return noSolver{} }}
}

type noSolver struct{}

func (noSolver) Solve(solver.Board, *solver.Batch) {}

// read opens the file for use, which may end with io.EOF.
func (s *Scanner) read(ctx context.Context, use func(io.ReaderAt) error) error {
	content, err := input.Open(ctx, s.file)
	if err != nil {
		return err
	}
	defer content.Close()
	if content.At == nil || content.Members != nil {
		return fmt.Errorf("%s can only be read in order; expected plain text, as when the run was planned", s.file.Name)
	}
	err = pool.Catch(func() error { return use(content.At) })
	if errors.Is(err, io.EOF) {
		return nil
	}
	return err
}

// NeedsLines reports whether only its line number tells where a board starts.
func (s *Scanner) NeedsLines() bool { return s.stride != nil }

// CountLines returns the number of line ends in a range.
func (s *Scanner) CountLines(ctx context.Context, from, to int64) (count int64, err error) {
	err = s.read(ctx, func(at io.ReaderAt) error {
		buffer := make([]byte, min(countBuffer, max(to-from, 0)))
		for from < to && ctx.Err() == nil {
			n, err := at.ReadAt(buffer[:min(int64(len(buffer)), to-from)], from)
			count += int64(bytes.Count(buffer[:n], newline))
			from += int64(n)
			if err != nil {
				return err
			}
		}
		return ctx.Err()
	})
	return count, err
}

// Guess scans a range from a guess at its first item. The lines before it matter only with NeedsLines.
//
// It starts to read a little before the range, since after a wrong guess the reader mostly
// recovers within a few boards.
func (s *Scanner) Guess(ctx context.Context, from, to, linesBefore int64) (Scan, error) {
	if s.isTable {
		return s.Exact(ctx, Cursor{Offset: from}, to)
	}
	for back := int64(slack); s.reading != nil && back <= maxItem; back *= lookBackGrowth {
		start, found, err := s.startWithin(ctx, from-back, from, linesBefore)
		if err != nil {
			return Scan{}, err
		}
		if !found {
			continue
		}
		start, err = s.advance(ctx, start, from)
		if err != nil {
			return Scan{}, err
		}
		return s.Exact(ctx, start, to)
	}
	return Scan{Start: unknownStart}, nil
}

// startWithin returns a cursor at the guessStart of a range that ends after that many lines.
func (s *Scanner) startWithin(ctx context.Context, from, to, lines int64) (c Cursor, found bool, err error) {
	if from <= 0 {
		return Cursor{}, true, nil
	}
	err = s.read(ctx, func(file io.ReaderAt) error {
		text := make([]byte, to-from)
		if _, err := file.ReadAt(text, from); err != nil {
			return err
		}
		linesBefore := func(at int) int64 { return lines - int64(bytes.Count(text[at:], newline)) }
		at, _ := guessStart(s.reading, s.stride, text, from, linesBefore(0))
		c = Cursor{Offset: from + int64(at), Lines: linesBefore(at)}
		found = at < len(text)
		return nil
	})
	return c, found, err
}

// Exact scans from a known cursor up to an offset.
func (s *Scanner) Exact(ctx context.Context, from Cursor, to int64) (Scan, error) {
	if s.isTable {
		return Scan{Start: from.Offset, End: Cursor{Offset: to}}, nil
	}
	end, err := s.advance(ctx, Cursor{Offset: from.Offset, Lines: from.Lines}, to)
	return Scan{Start: from.Offset, End: end.shifted(-from.Lines, 0)}, err
}

// advance returns the cursor at the end of a run whose rows are dropped.
func (s *Scanner) advance(ctx context.Context, from Cursor, to int64) (end Cursor, err error) {
	done := func(c Cursor) error {
		end = c
		return nil
	}
	err = s.engine.Run(ctx, []Span{{File: s.file, From: from, To: to, Done: done}}, nil)
	return end, err
}
