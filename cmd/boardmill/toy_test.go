package main

import (
	"bytes"
	"path/filepath"
	"strconv"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"
	"github.com/parquet-go/parquet-go"

	"github.com/boardmill/boardmill/pipeline"
	"github.com/boardmill/boardmill/solver"
	"github.com/boardmill/boardmill/solver/all"
	"github.com/boardmill/boardmill/solver/grid"
)

// lamps is a puzzle made from exported names alone: how many lamps are lit, and which is the first?
func lamps() *solver.Puzzle {
	return &solver.Puzzle{
		Name:     "lamps",
		Format:   &grid.Format{Shape: grid.Line, Symbols: "LD", MinSide: 1, MaxSide: 100},
		Columns:  []solver.Column{{Name: "lit", Type: solver.Int32}, {Name: "first", Type: solver.Int64, Nullable: true}},
		Variants: []solver.Variant{{Name: "count", New: func() solver.Solver { return lampCounter{} }}},
		Answer: func(dst []byte, rows *solver.Batch, row int) []byte {
			return append(strconv.AppendInt(dst, int64(rows.Columns[0].Int32s[row]), 10), '\n')
		},
	}
}

type lampCounter struct{}

func (lampCounter) Solve(b solver.Board, out *solver.Batch) {
	out.Columns[0].AddInt32(int32(bytes.Count(b.Cells, []byte("L"))))
	if first := bytes.IndexByte(b.Cells, 'L'); first >= 0 {
		out.Columns[1].AddInt64(int64(first))
	} else {
		out.Columns[1].AddNull()
	}
}

func TestAPuzzleFromOutsideRunsToParquet(t *testing.T) {
	job := pipeline.Job{
		Input:  pipeline.Input{Puzzles: append(all.Puzzles(), lamps()), Stdin: strings.NewReader("LDL\nDD?D\n\nd d\n")},
		Output: filepath.Join(t.TempDir(), "lamps.parquet"),
	}
	summary, err := pipeline.Run(t.Context(), job)
	if err != nil || summary.Rejects != 1 {
		t.Fatalf("%+v, %v", summary, err)
	}
	type row struct {
		Record int64  `parquet:"record"`
		Line   int64  `parquet:"line"`
		Lit    int32  `parquet:"lit"`
		First  *int64 `parquet:"first"`
	}
	got, err := parquet.ReadFile[row](job.Output)
	if diff := cmp.Diff([]row{{1, 1, 2, new(int64(0))}, {3, 4, 0, nil}}, got); diff != "" || err != nil {
		t.Error(diff, err)
	}
}
