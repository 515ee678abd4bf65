package report

import (
	"context"
	"fmt"
	"slices"

	"github.com/boardmill/boardmill/internal/page"
	"github.com/boardmill/boardmill/internal/schema"
	"github.com/boardmill/boardmill/solver"
)

// puzzleStats sums up the rows of one puzzle. Its size does not grow with their number.
type puzzleStats struct {
	puzzle          *solver.Puzzle
	rows            int64
	columns         []columnStats
	sources, splits counter
	places          map[int][]int64 // by a board's side, how often each cell is in a result
	candidates      candidates
	examples        []page.Figure
	games           *gameStats // nil unless the boards are recorded games
}

type columnStats struct {
	codes   [256]int64 // of a Bool or Enum
	numbers distribution
}

// The columns that a table may have beside its puzzle's.
var (
	sourceColumn = solver.Column{Name: schema.Source, Type: solver.String}
	recordColumn = solver.Column{Name: schema.Record, Type: solver.Int64, Nullable: true}
	lineColumn   = solver.Column{Name: schema.Line, Type: solver.Int64, Nullable: true}
	splitColumn  = solver.Column{Name: schema.Split, Type: solver.String}
	boardColumn  = solver.Column{Name: schema.Board, Type: solver.String}
)

func newPuzzleStats(p *solver.Puzzle) *puzzleStats {
	return &puzzleStats{puzzle: p, columns: make([]columnStats, len(p.Columns)), places: map[int][]int64{}, games: newGameStats(p)}
}

func (s *puzzleStats) addTable(ctx context.Context, path string, t *resultTable) error {
	columns := slices.Clone(s.puzzle.Columns)
	own := len(columns)
	var counters []*counter
	for column, c := range map[*solver.Column]*counter{&sourceColumn: &s.sources, &splitColumn: &s.splits} {
		if t.has(*column) {
			columns = append(columns, *column)
			counters = append(counters, c)
		}
	}
	var before int64 // rows of this table, in earlier batches
	return t.scan(columns, func(rows *solver.Batch) error {
		for i := range s.columns {
			s.columns[i].add(&rows.Columns[i])
		}
		for i, c := range counters {
			for row := range rows.Len() {
				c.add(rows.Columns[own+i].Bytes(row))
			}
		}
		if err := s.addPlaces(rows); err != nil {
			return err
		}
		s.candidates.add(&rows.Columns[s.puzzle.OutcomeColumn()], path, before)
		if s.games != nil {
			s.games.add(rows, path, before)
		}
		s.rows += int64(rows.Len())
		before += int64(rows.Len())
		return ctx.Err()
	})
}

func (c *columnStats) add(v *solver.Vector) {
	for _, code := range v.Codes {
		c.codes[code]++
	}
	for row, n := range v.Int32s {
		if !v.IsNull(row) {
			c.numbers.add(int64(n))
		}
	}
	for row, n := range v.Int64s {
		if !v.IsNull(row) {
			c.numbers.add(n)
		}
	}
}

// addPlaces counts the cells that the results name, for the heat maps.
func (s *puzzleStats) addPlaces(rows *solver.Batch) error {
	const largestMap = 100 // the cells of a larger map would be too small to see
	if s.puzzle.Places == nil {
		return nil
	}
	var points []solver.Point
	for row := range rows.Len() {
		var side int
		points, side = s.puzzle.Places.Append(points[:0], rows, row)
		if len(points) == 0 || side > largestMap {
			continue
		}
		counts := s.places[side]
		for _, at := range points {
			if min(at.Row, at.Col) < 0 || max(at.Row, at.Col) >= side {
				return fmt.Errorf("a result at row %d, column %d; expected one on its board of side %d",
					at.Row+1, at.Col+1, side)
			}
			if counts == nil {
				counts = make([]int64, side*side)
				s.places[side] = counts
			}
			counts[at.Row*side+at.Col]++
		}
	}
	return nil
}
