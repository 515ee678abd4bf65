package report

import (
	"context"
	"errors"
	"maps"
	"os"
	"path/filepath"
	"slices"
	"strconv"
	"strings"

	"github.com/boardmill/boardmill/internal/pathname"
	"github.com/boardmill/boardmill/internal/schema"
	"github.com/boardmill/boardmill/pipeline"
	"github.com/boardmill/boardmill/solver"
	"github.com/boardmill/boardmill/solver/grid"
)

var errNotFound = errors.New("the board is not in its source")

// findInSource reads a row's board again, if its source is still there and gives the same result.
func findInSource(ctx context.Context, p *solver.Puzzle, read schema.Options, row map[string]string) (solver.Board, error) {
	found, err := readAgain(ctx, p, read, row)
	// CSV, JSON Lines and older tables record no options, but may have a column of the same name, such as the rule.
	if shown := optionsOf(p, row); err != nil && len(shown) > 0 {
		read.PuzzleOptions = shown
		return readAgain(ctx, p, read, row)
	}
	return found, err
}

func readAgain(ctx context.Context, p *solver.Puzzle, read schema.Options, row map[string]string) (found solver.Board, err error) {
	// Only the board is wanted, so the switches that add columns to its result stay off.
	options := optionsOf(p, read.PuzzleOptions)
	for _, option := range p.Options {
		if option.Switch {
			delete(options, option.Name)
		}
	}
	p = p.With(options)
	source := row[sourceColumn.Name]
	path, ok := fileOf(source)
	if !ok {
		return found, errNotFound
	}
	record, _ := strconv.ParseInt(row[recordColumn.Name], 10, 64)
	errFound := errors.New("the board is found") // ends the stream
	in := pipeline.Input{
		Puzzles: solver.Registry{p}, Paths: []string{path}, Stdin: strings.NewReader(""),
		Puzzle: read.Puzzle, Options: options, Cells: cellsOf(p, read), Column: read.Column, Planes: read.Planes, Keep: read.Keep,
		Salvage: read.Salvage,
	}
	if p.OnlyByName {
		in.Puzzle = p.Name
	}
	_, err = pipeline.Stream(ctx, in, func(rows *pipeline.Rows) (func() error, error) {
		return func() error {
			for at, name := range rows.All() {
				if rows.Records[at] != record || name != source {
					continue
				}
				if !sameResult(p, rows.Batch, at, row) {
					return errNotFound
				}
				found = rows.Boards[at].Clone()
				return errFound
			}
			return nil
		}, nil
	})
	if !errors.Is(err, errFound) {
		return found, errNotFound
	}
	return found, nil
}

// optionsOf returns those of the values that are options of a puzzle, and that it takes.
func optionsOf(p *solver.Puzzle, values map[string]string) solver.Options {
	options := solver.Options{}
	for _, option := range p.Options {
		value := values[option.Name]
		if value != "" && (option.Check == nil || option.Check(value) == nil) {
			options[option.Name] = value
		}
	}
	return options
}

// cellsOf leaves out the user's words for the cells of other puzzles.
func cellsOf(p *solver.Puzzle, read schema.Options) map[string]string {
	cells := maps.Clone(read.Cells)
	format, isGrid := p.Format.(*grid.Format)
	maps.DeleteFunc(cells, func(_, symbol string) bool { return !isGrid || !format.IsSymbol(symbol) })
	return cells
}

// fileOf returns the plain file that holds a source: the source itself, or the archive that it is in.
func fileOf(source string) (path string, ok bool) {
	for path = source; ; path = filepath.Dir(path) {
		if info, err := os.Stat(path); err == nil {
			return path, info.Mode().IsRegular()
		}
		if filepath.Dir(path) == path {
			return "", false
		}
	}
}

// sameResult reports whether a row of a batch has the stored values. Strings are not compared.
func sameResult(p *solver.Puzzle, rows *solver.Batch, at int, stored map[string]string) bool {
	for i, column := range p.Columns {
		if column.Type != solver.String && string(rows.Columns[i].AppendText(nil, at)) != stored[column.Name] {
			return false
		}
	}
	return true
}

// shownSource returns a source as a page may show it: without the folders above it, but for those that tell it from the others.
// A path that lies within the working folder is shown whole.
func shownSource(source string, others ...string) string {
	if filepath.IsLocal(source) && !strings.Contains(source, "://") {
		return source
	}
	return pathname.New(append(others, source)).Of(filepath.ToSlash(source))
}

// shownSource tells a source from the others of the puzzle's rows.
func (s *puzzleStats) shownSource(source string) string {
	return shownSource(source, slices.Collect(maps.Keys(s.sources.counts))...)
}
