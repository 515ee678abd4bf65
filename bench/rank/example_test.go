package rank_test

import (
	"bytes"
	"context"
	"fmt"
	"log"
	"os"
	"time"

	"github.com/boardmill/boardmill/bench/rank"
	"github.com/boardmill/boardmill/pipeline"
	"github.com/boardmill/boardmill/solver"
	"github.com/boardmill/boardmill/solver/bishop"
)

// kuhn places bishops by matching diagonals to anti-diagonals, as a textbook would.
type kuhn struct{}

func (kuhn) Solve(b solver.Board, out *solver.Batch) {
	partner := map[int]int{}
	var place func(diagonal int, tried map[int]bool) bool
	place = func(diagonal int, tried map[int]bool) bool {
		for row := range b.Rows {
			col := diagonal - row
			if col < 0 || col >= b.Cols || b.Cells[row*b.Cols+col] != '1' || tried[row-col] {
				continue
			}
			tried[row-col] = true
			if other, taken := partner[row-col]; !taken || place(other, tried) {
				partner[row-col] = diagonal
				return true
			}
		}
		return false
	}
	for diagonal := range 2 * b.Rows {
		place(diagonal, map[int]bool{})
	}
	for column, value := range []int{b.Rows, bytes.Count(b.Cells, []byte("1")), len(partner)} {
		out.Columns[column].AddInt32(int32(value))
	}
}

// To rank a variant of your own, add it to its puzzle.
func ExampleRun() {
	puzzle := bishop.Puzzle()
	puzzle.Variants = append(puzzle.Variants, solver.Variant{Name: "kuhn", New: func() solver.Solver { return kuhn{} }})

	result, err := rank.Run(context.Background(), rank.Job{
		Input:    pipeline.Input{Puzzles: solver.Registry{puzzle}}, // with Paths, in place of Generate, for your own boards
		Generate: true,
		Variants: []string{"matching", "kuhn"},
		Budget:   300 * time.Millisecond,
	})
	if err != nil {
		log.Fatal(err)
	}
	if err := result.WriteText(os.Stderr); err != nil {
		log.Fatal(err)
	}
	fmt.Println("a solver failed:", result.Failed())
	// Output: a solver failed: false
}
