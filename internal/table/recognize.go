package table

import (
	"bufio"
	"bytes"
	"context"
	"encoding/csv"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"slices"
	"strings"

	"github.com/boardmill/boardmill/internal/remedy"
	"github.com/boardmill/boardmill/internal/schema"
	"github.com/boardmill/boardmill/internal/store"
	"github.com/boardmill/boardmill/internal/tabular"
	"github.com/boardmill/boardmill/solver"
)

// A Content is what a new table would replace.
type Content int

// The kinds of Content.
const (
	Nothing Content = iota // no file, an empty one, or a stream
	Result                 // see IsResult
	Foreign                // anything else, and what may not be read
)

// ContentOf looks at what an output holds now.
func ContentOf(ctx context.Context, output store.File, puzzles solver.Registry) (Content, error) {
	content := Foreign
	err := output.Inspect(ctx, func(file *io.SectionReader) error {
		isResult, err := IsResult(file, puzzles)
		if isResult {
			content = Result
		} else if file.Size() == 0 {
			content = Nothing
		}
		return err
	})
	switch {
	case errors.Is(err, fs.ErrNotExist):
		return Nothing, nil
	case errors.Is(err, fs.ErrPermission):
		return Foreign, output.Check(ctx)
	}
	return content, err
}

// CheckReplace refuses to replace the user's own file without force.
func (c Content) CheckReplace(name string, force bool) error {
	if c == Foreign && !force {
		return remedy.With(remedy.Replace, fmt.Errorf("%s exists, and is no result of boardmill; expected a new name for the output", name))
	}
	return nil
}

// MaxHeader is how much of a text table is looked at for its first line.
const MaxHeader = 1 << 20

// IsResult reports whether a file is a table that boardmill, in any version, has written about boards:
// solved ones, rejects, scores, or a part of a data set. A table of generated boards is none.
// An error is a failure to read; a damaged file is simply no result.
//
// Parquet names its writer. A text table is told by its columns, so one to which a user has added a column is the user's.
func IsResult(file *io.SectionReader, puzzles solver.Registry) (bool, error) {
	columns, format, err := columnsOf(file)
	switch {
	case format == Parquet:
		return len(columns) > 0 && !slices.Equal(columns, []string{schema.Board, schema.Kind}), err
	case file.Size() == int64(len(strings.Join(columns, ","))+1):
		// A run without boards writes a header that has no puzzle's columns.
		return areResults(columns, append(slices.Clip(puzzles), &solver.Puzzle{})), err
	default:
		return areResults(columns, puzzles), err
	}
}

// StartsResult is IsResult for the first line of a text.
func StartsResult(line []byte, puzzles solver.Registry) bool {
	if !bytes.Contains(line, []byte(schema.Record)) && !bytes.Contains(line, []byte(schema.Extracted)) {
		return false // which spares most files the parsing
	}
	columns, _ := textColumns(line)
	return areResults(columns, puzzles)
}

// Wrote reports whether a file is a table that boardmill has written with this layout.
func (l *Layout) Wrote(file *io.SectionReader) (bool, error) {
	columns, format, err := columnsOf(file)
	return format == l.Format && slices.Equal(columns, l.names()), err
}

// scoreColumns are those of a table of graded replies. Earlier releases wrote all but the last two.
var scoreColumns = []string{schema.ID, schema.Puzzle, schema.Level, schema.Answer, schema.Extracted, schema.Correct, schema.Model, schema.Group}

func isScores(columns []string) bool {
	return slices.Equal(columns, scoreColumns) || slices.Equal(columns, scoreColumns[:len(scoreColumns)-2])
}

// areResults reports whether the columns are those of rejects, of scores, or of a puzzle's solved boards.
func areResults(columns []string, puzzles solver.Registry) bool {
	if slices.Equal(columns, (&Layout{Sourced: true, Columns: RejectColumns}).names()) || isScores(columns) {
		return true
	}
	// Only a table that was given back whole has columns of the user's before the results.
	whole := len(columns) > 0 && schema.PlainName(columns[len(columns)-1]) == schema.Reject
	var names []string
	for _, column := range columns {
		if name := schema.PlainName(column); name != schema.Board && name != schema.Reject && !strings.HasPrefix(name, schema.KeptPrefix) {
			names = append(names, name)
		}
	}
	return slices.ContainsFunc(puzzles.WithSwitches(), func(p *solver.Puzzle) bool {
		want := []string{schema.Source, schema.Record, schema.Line}
		for _, column := range p.Columns {
			want = append(want, column.Name)
		}
		for _, added := range [][]string{{schema.ID}, {schema.ID, schema.Opening}} {
			if withID := slices.Concat(want, added); len(names) >= len(withID) && slices.Equal(names[len(names)-len(withID):], withID) {
				want = withID
			}
		}
		before := len(names) - len(want)
		return (before == 0 || before > 0 && whole) && slices.Equal(names[before:], want)
	})
}

// columnsOf returns the names of a table's columns, or none if boardmill cannot have written it.
func columnsOf(file *io.SectionReader) ([]string, Format, error) {
	start := bufio.NewReader(io.NewSectionReader(file, 0, MaxHeader))
	if magic, _ := start.Peek(len("PAR1")); string(magic) == "PAR1" {
		t, err := tabular.OpenParquet(file, file.Size())
		if _, isDamaged := errors.AsType[*tabular.Error](err); isDamaged {
			return nil, Parquet, nil
		}
		// A tool that rewrites a file may keep its labels, but names itself as the writer.
		if err != nil || !strings.HasPrefix(t.Writer, createdBy) {
			return nil, Parquet, err
		}
		return t.Names(), Parquet, nil
	}
	line, err := start.ReadBytes('\n')
	if errors.Is(err, io.EOF) {
		err = nil
	}
	columns, format := textColumns(line)
	return columns, format, err
}

// textColumns reads a CSV header, or the keys of an object of JSON.
func textColumns(line []byte) (columns []string, format Format) {
	if !bytes.HasPrefix(line, []byte("{")) {
		columns, _ = csv.NewReader(bytes.NewReader(line)).Read()
		return columns, CSV
	}
	if json.Valid(line) {
		for key := range (tabular.Value{Text: line, Kind: tabular.Nested}).Items() {
			columns = append(columns, string(key))
		}
	}
	return columns, JSONL
}
