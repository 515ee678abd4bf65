package engine

import (
	"bytes"
	"context"
	"errors"
	"fmt"
	"io"
	"math"
	"time"

	"github.com/boardmill/boardmill/internal/lines"
	"github.com/boardmill/boardmill/pipeline/internal/detect"
	"github.com/boardmill/boardmill/pipeline/internal/input"
	"github.com/boardmill/boardmill/solver"
)

// A Survey is what lies in a range of a text, found without reading what comes before it.
// So many machines can each survey a range, and the surveys joined give the Cursor of any range.
type Survey struct {
	// Start is where the range's first item was taken to start, or -1 if there was no telling.
	Start int64 `json:"start"`
	// End counts its lines and records from Start.
	End Cursor `json:"end"`
}

// After returns the cursor at the survey's end, unless the survey does not start at c.
func (c Cursor) After(s Survey) (Cursor, bool) {
	if c.Ended || s.Start != c.Offset {
		return c, c.Ended
	}
	end := s.End.shifted(c.Lines, c.Records)
	if end.Count == nil {
		end.Count = c.Count
	}
	return end, true
}

func (c Cursor) shifted(lines, records int64) Cursor {
	if c.Lines, c.Records = c.Lines+lines, c.Records+records; c.Count != nil {
		c.Count = &CountLine{Line: c.Count.Line + lines, Boards: c.Count.Boards, Records: c.Count.Records + records}
	}
	return c
}

// A Surveyor surveys one plain text. It is safe for concurrent use.
type Surveyor struct {
	config  Config
	file    input.File
	reading *detect.Reading // nil if the text holds no boards
	rhythm  *rhythm
	variant *solver.Variant // that gets through the text soonest
}

// NewSurveyor reads the head of a file that can be read anywhere.
func (e *Engine) NewSurveyor(ctx context.Context, f input.File) (*Surveyor, error) {
	s := &Surveyor{config: e.config, file: f, variant: &idleVariant}
	s.config.KeepBoards, s.config.Strict = false, false
	return s, s.read(ctx, func(at io.ReaderAt) error {
		verdict, head, err := (&run{Engine: e}).judge(detect.Text{Name: f.Name, Named: f.Named}, at)
		if input.IsFatal(err) {
			return err
		}
		if s.reading = verdict.Reading; s.reading != nil {
			s.rhythm, _ = findRhythms(s.reading.NewReader(), head)
			return s.chooseVariant(ctx, at)
		}
		return nil
	})
}

// chooseVariant tries whether a puzzle's fast path, which solves straight from the text,
// takes less time than its reader does without solving. It often takes a fraction.
func (s *Surveyor) chooseVariant(ctx context.Context, at io.ReaderAt) error {
	const sampleSize, tries = 256 << 10, 3
	fast := &s.reading.Puzzle.Variants[0]
	if _, ok := fast.New().(solver.CleanSolver); !ok || s.reading.Table != nil {
		return nil
	}
	sample := make([]byte, sampleSize)
	n, err := at.ReadAt(sample, 0)
	if input.IsFatal(err) {
		return err
	}
	best := time.Duration(math.MaxInt64)
	for range tries {
		for _, v := range []*solver.Variant{&idleVariant, fast} {
			e, start := s.engine(v), time.Now()
			p := e.newParser(new(worker), &window{buf: sample[:n], final: true}, s.reading, e.newRows(s.reading.Puzzle))
			if _, err := p.parse(ctx, 0, int64(n)); err != nil {
				return err
			}
			if took := time.Since(start); took < best {
				best, s.variant = took, v
			}
		}
	}
	return nil
}

func (s *Surveyor) engine(v *solver.Variant) *Engine {
	e := New(s.config)
	if s.reading != nil {
		e.variants[s.reading.Puzzle] = v
	}
	return e
}

func (s *Surveyor) read(ctx context.Context, use func(io.ReaderAt) error) error {
	content, err := input.Open(ctx, s.file)
	if err != nil {
		return err
	}
	defer content.Close()
	if content.At == nil || content.Members != nil {
		return fmt.Errorf("%s can only be read in order; expected plain text, as when the run was planned", s.file.Name)
	}
	if err := use(content.At); !errors.Is(err, io.EOF) {
		return err
	}
	return nil
}

// NeedsLines reports whether only its line number tells where a board starts.
func (s *Surveyor) NeedsLines() bool { return s.rhythm != nil }

// CountLines returns the number of line ends in a range.
func (s *Surveyor) CountLines(ctx context.Context, from, to int64) (count int64, err error) {
	err = s.read(ctx, func(at io.ReaderAt) error {
		for buffer := make([]byte, min(chunkSize/4, max(to-from, 0))); from < to && ctx.Err() == nil; {
			n, err := at.ReadAt(buffer[:min(int64(len(buffer)), to-from)], from)
			if count, from = count+int64(bytes.Count(buffer[:n], []byte{'\n'})), from+int64(n); err != nil {
				return err
			}
		}
		return ctx.Err()
	})
	return count, err
}

// Guess surveys a range from a guess at its first item. The lines before it matter only with NeedsLines.
func (s *Surveyor) Guess(ctx context.Context, from, to, linesBefore int64) (Survey, error) {
	if s.reading == nil {
		return Survey{Start: -1}, nil
	}
	for reach := int64(slack); reach <= maxItem; reach *= 8 {
		start, found, err := s.itemBefore(ctx, from, reach, linesBefore)
		if err != nil {
			return Survey{}, err
		}
		if !found {
			continue
		}
		// On the way to the range a wrong guess mostly falls into step.
		if start, err = s.skim(ctx, start, from); err != nil {
			return Survey{}, err
		}
		return s.Exact(ctx, start, to)
	}
	return Survey{Start: -1}, nil
}

// itemBefore guesses the start of an item within some reach before an offset.
func (s *Surveyor) itemBefore(ctx context.Context, offset, reach, linesBefore int64) (c Cursor, found bool, err error) {
	if offset <= reach {
		return Cursor{}, true, nil
	}
	text := make([]byte, reach)
	if err := s.read(ctx, func(at io.ReaderAt) error { _, err := at.ReadAt(text, offset-reach); return err }); err != nil {
		return c, false, err
	}
	_, text, _ = bytes.Cut(text, []byte{'\n'})
	line := func() int64 { return linesBefore - int64(bytes.Count(text, []byte{'\n'})) }
	if len(text) == 0 {
		return c, false, nil
	}
	if guess := s.reading.NewReader().Guess(text); guess >= 0 {
		text = text[guess:]
	} else if beat := s.rhythm; beat != nil {
		for range beat.untilNext(line()) {
			_, next, _ := lines.Cut(text)
			text = text[next:]
		}
	}
	return Cursor{Offset: offset - int64(len(text)), Lines: line()}, len(text) > 0, nil
}

// Exact surveys from a known cursor up to an offset.
func (s *Surveyor) Exact(ctx context.Context, from Cursor, to int64) (Survey, error) {
	end, err := s.skim(ctx, Cursor{Offset: from.Offset, Lines: from.Lines}, to)
	return Survey{Start: from.Offset, End: end.shifted(-from.Lines, 0)}, err
}

// skim is a run whose rows are dropped.
func (s *Surveyor) skim(ctx context.Context, from Cursor, to int64) (end Cursor, err error) {
	span := Span{File: s.file, From: &from, To: to, Done: func(c Cursor) error { end = c; return nil }}
	err = s.engine(s.variant).Run(ctx, []Span{span}, func(*Rows) (func() error, error) { return nil, nil })
	return end, err
}

var idleVariant = solver.Variant{New: func() solver.Solver { return idle{} }}

type idle struct{}

func (idle) Solve(solver.Board, *solver.Batch) {}
