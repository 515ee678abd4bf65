package rank

import (
	"bufio"
	"cmp"
	"encoding/json"
	"fmt"
	"io"
	"math"
	"net/url"
	"runtime"
	"strings"

	"github.com/boardmill/boardmill/internal/schema"
	"github.com/boardmill/boardmill/internal/table"
	"github.com/boardmill/boardmill/solver"
)

// WriteJSON writes an object a line, one for each solver. A figure that a solver does not have is null.
func (r *Result) WriteJSON(w io.Writer) error {
	type line struct {
		Puzzle      string   `json:"puzzle"`
		Solver      string   `json:"solver"`
		Rank        *int     `json:"rank"`
		Boards      int      `json:"boards"`
		Wrong       bool     `json:"wrong"`
		Failure     *string  `json:"failure"`
		Solve       *float64 `json:"solve_ns"`
		Total       *float64 `json:"total_ns"`
		StartUp     *float64 `json:"startup_ns"`
		Ratio       *float64 `json:"ratio"`
		Low         *float64 `json:"low"`
		High        *float64 `json:"high"`
		Allocations *float64 `json:"allocs"`
		Exponent    *float64 `json:"exponent"`
	}
	encoder := json.NewEncoder(w)
	encoder.SetEscapeHTML(false)
	for _, ranking := range r.Rankings {
		for _, s := range ranking.Standings {
			l := line{
				Puzzle: ranking.Puzzle.Name, Solver: s.Solver, Rank: nullIfZero(s.Rank), Boards: len(s.boards), Exponent: s.Exponent,
				Solve: nullIfZero(s.Solve.Value), Total: nullIfZero(s.Total.Value), StartUp: nullIfZero(s.StartUp.Value),
				Ratio: nullIfZero(s.Ratio.Value), Low: nullIfZero(s.Ratio.Low), High: nullIfZero(s.Ratio.High),
			}
			if s.Failure != nil {
				l.Wrong, l.Failure = true, new(s.Failure.Error())
			} else if l.Solve != nil {
				l.Allocations = &s.Allocations
			}
			if err := encoder.Encode(l); err != nil {
				return err
			}
		}
	}
	return nil
}

func nullIfZero[T int | float64](x T) *T {
	if x == 0 {
		return nil
	}
	return &x
}

// WriteGo writes each round as a result of "go test -bench", in which an operation is a board, or a start-up.
// A name holds the number of boards, so that the times of different samples are not taken for a change in speed.
func (r *Result) WriteGo(w io.Writer) error {
	out := bufio.NewWriter(w)
	fmt.Fprintf(out, "goos: %s\ngoarch: %s\npkg: boardmill/rank\n", runtime.GOOS, runtime.GOARCH)
	for _, ranking := range r.Rankings {
		for _, s := range ranking.contenders() {
			for at, name := range []string{solving: "solve", total: "total", starting: "startup"} {
				for round, time := range filter(s.work.rounds[at], func(time float64) bool { return time > 0 }) {
					fmt.Fprintf(out, "BenchmarkRank/puzzle=%s/boards=%d/variant=%s/step=%s\t%[2]d\t%.2[5]f ns/op",
						ranking.Puzzle.Name, len(s.boards), url.QueryEscape(s.Solver), name, time)
					if figure(at) == solving {
						fmt.Fprintf(out, "\t%.0f allocs/op", s.work.rounds[allocations][round])
					}
					fmt.Fprintln(out)
				}
			}
		}
	}
	return out.Flush()
}

// tableLayout returns the layout of the table of times in a format: "parquet", "csv" or "jsonl".
func tableLayout(format string) *table.Layout {
	return &table.Layout{Format: table.Format(format), Columns: []solver.Column{
		{Name: schema.Puzzle, Type: solver.String},
		{Name: "solver", Type: solver.String},
		{Name: "source", Type: solver.String},
		{Name: schema.Record, Type: solver.Int64},
		{Name: schema.Line, Type: solver.Int64, Nullable: true},
		{Name: "cells", Type: solver.Int64},
		{Name: "ns", Type: solver.Int64},
	}}
}

// IsTable reports whether a file is one that WriteTable has written in that format.
func IsTable(file *io.SectionReader, format string) (bool, error) {
	return tableLayout(format).Wrote(file)
}

// WriteTable writes a row for each ranked solver and each board that it was timed on, as "parquet", "csv" or "jsonl".
func (r *Result) WriteTable(w io.Writer, format string) error {
	if _, known := table.FormatOf("times." + format); !known {
		return fmt.Errorf("the format %q; expected parquet, csv or jsonl", format)
	}
	layout := tableLayout(format)
	columns := table.Vectors(solver.NewBatch(layout.Columns).Columns)
	for _, ranking := range r.Rankings {
		for _, s := range ranking.contenders() {
			for _, b := range s.boards {
				for at, text := range []string{ranking.Puzzle.Name, s.Solver, b.source} {
					columns[at].AddString([]byte(strings.ToValidUTF8(text, "\uFFFD")))
				}
				for at, n := range []int64{b.record, cmp.Or(b.line, solver.NullInt64), int64(b.cells()), int64(math.Round(s.timeOn(b)))} {
					columns[3+at].AddInt64(n)
				}
			}
		}
	}
	block, err := layout.Encode(table.Chunk{Columns: columns})
	if err != nil {
		return err
	}
	writer := layout.NewWriter(w, nil)
	if err := writer.Write(block); err != nil {
		return err
	}
	return writer.Close()
}
