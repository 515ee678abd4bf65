package report

import (
	"context"
	"errors"
	"fmt"
	"slices"
	"time"

	"github.com/boardmill/boardmill/internal/draw"
	"github.com/boardmill/boardmill/internal/page"
	"github.com/boardmill/boardmill/internal/schema"
	"github.com/boardmill/boardmill/solver"
)

const (
	examplesShown = 6
	// searchTime bounds the search for a puzzle's examples in their sources.
	searchTime = 3 * time.Second
)

// A rowRef says where a row is.
type rowRef struct {
	path string
	row  int64
}

// candidates holds the rows that may become examples: the first few of each of the first few outcomes.
type candidates struct {
	outcomes []string
	refs     [][]rowRef // by outcome
}

func (c *candidates) add(outcome *solver.Vector, path string, rowsBefore int64) {
	var text []byte
	for row := 0; row < outcome.Len() && len(c.outcomes) < examplesShown; row++ {
		text = outcome.AppendText(text[:0], row)
		at := slices.IndexFunc(c.outcomes, func(known string) bool { return known == string(text) })
		if at < 0 {
			at = len(c.outcomes)
			c.outcomes = append(c.outcomes, string(text))
			c.refs = append(c.refs, nil)
		}
		if len(c.refs[at]) < examplesShown {
			c.refs[at] = append(c.refs[at], rowRef{path, rowsBefore + int64(row)})
		}
	}
}

// chosen returns the examples. It takes the outcomes in turn, so that rare ones are shown too.
func (c *candidates) chosen() (refs []rowRef) {
	for turn := range examplesShown {
		for _, ofOutcome := range c.refs {
			if turn < len(ofOutcome) && len(refs) < examplesShown {
				refs = append(refs, ofOutcome[turn])
			}
		}
	}
	return refs
}

// fetchExamples draws the chosen rows' boards, from their table or else from their sources.
func (s *puzzleStats) fetchExamples(ctx context.Context) error {
	searching, cancel := context.WithTimeout(ctx, searchTime)
	defer cancel()
	if s.games != nil { // first, as these come early in their sources
		if err := s.games.fetchMissed(searching, s.placeOf); err != nil {
			return err
		}
	}
	for _, at := range s.candidates.chosen() {
		row, read, err := readRow(at, s.puzzle)
		if err != nil {
			return err
		}
		if figure, ok := s.drawRow(searching, row, read); ok { // or else the page says what it takes to have examples
			figure.Source = s.placeOf(row)
			s.examples = append(s.examples, figure)
		}
	}
	return ctx.Err()
}

func (s *puzzleStats) drawRow(ctx context.Context, row map[string]string, read schema.Options) (figure page.Figure, ok bool) {
	if s.puzzle.Format == nil {
		picture, ok := positionPicture(row)
		if ok {
			figure = draw.SVG(picture)
		}
		return figure, ok
	}
	b, err := boardOf(ctx, s.puzzle, read, row)
	if err != nil {
		return figure, false
	}
	p := s.puzzle.With(optionsOf(s.puzzle, read.PuzzleOptions))
	solved, err := p.Solve(b, "")
	if err != nil {
		return figure, false
	}
	return draw.Figure(p, b, solved, 0), true
}

// boardOf returns a row's board, from its table or else from its source.
func boardOf(ctx context.Context, p *solver.Puzzle, read schema.Options, row map[string]string) (solver.Board, error) {
	if text, ok := row[boardColumn.Name]; ok {
		return p.Parse([]byte(text), optionsOf(p, read.PuzzleOptions))
	}
	return findInSource(ctx, p, read, row)
}

// placeOf says where a row's board is from, if its table tells.
func (s *puzzleStats) placeOf(row map[string]string) string {
	if row[recordColumn.Name] == "" {
		return ""
	}
	return fmt.Sprintf("%s, record\u00a0%s", s.shownSource(row[sourceColumn.Name]), row[recordColumn.Name])
}

// readRow returns, as text by name, a row's result and what its table has of its source, record
// and board, and the options that made the table.
func readRow(at rowRef, p *solver.Puzzle) (values map[string]string, read schema.Options, err error) {
	values = map[string]string{}
	columns := append(slices.Clone(p.Columns), sourceColumn, recordColumn, boardColumn)
	if p.Format == nil {
		columns = append(columns, cellsColumn)
	}
	err = readResults(at.path, solver.Registry{p}, func(t *resultTable) error {
		// A label that cannot be read costs at most the examples.
		read, _ = schema.ParseOptions(t.Labels[schema.OptionsLabel])
		columns = slices.DeleteFunc(columns, func(c solver.Column) bool { return !t.has(c) })
		row := t.skipGroups(at.row)
		return t.scan(columns, func(rows *solver.Batch) error {
			if row >= int64(rows.Len()) {
				row -= int64(rows.Len())
				return nil
			}
			for i := range rows.Columns {
				values[columns[i].Name] = string(rows.Columns[i].AppendText(nil, int(row)))
			}
			return errEnough
		})
	})
	if errors.Is(err, errEnough) {
		err = nil
	}
	return values, read, err
}
