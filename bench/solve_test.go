package bench_test

import (
	"fmt"
	"testing"

	"github.com/boardmill/boardmill/solver"
	"github.com/boardmill/boardmill/solver/all"
)

type workload struct {
	kind string
	size int
}

// workloads holds the boards to measure on. A puzzle that is not here gets its default kind.
var workloads = map[string][]workload{
	"omok":      {{kind: "scattered"}, {kind: "played"}, {kind: "crowded"}},
	"tictactoe": {{kind: "mixed"}, {kind: "uniform"}},
	"bishop":    {{kind: "mixed", size: 6}, {kind: "dense", size: 8}, {kind: "sparse", size: 10}, {kind: "mixed", size: 200}},
	"stones":    {{kind: "short"}, {kind: "long"}, {kind: "overflow"}},
	"coin":      {{kind: "mixed"}, {kind: "long-path"}, {kind: "many-paths"}},
}

// BenchmarkSolve solves boards that are already parsed. An operation is one pass over them.
func BenchmarkSolve(b *testing.B) {
	for _, p := range all.Puzzles() {
		loads := workloads[p.Name]
		if loads == nil {
			loads = []workload{{kind: p.Kinds[0].Name}}
		}
		for _, load := range loads {
			kind := load.kind
			if load.size != 0 {
				kind = fmt.Sprintf("%s%d", kind, load.size)
			}
			for _, v := range p.Variants {
				if takes(p, &v, load) {
					b.Run(fmt.Sprintf("puzzle=%s/kind=%s/variant=%s", p.Name, kind, v.Name), func(b *testing.B) {
						solveAll(b, p, &v, corpus(b, p, load.kind, load.size))
					})
				}
			}
		}
	}
}

// takes reports whether a variant's size limit admits a workload.
func takes(p *solver.Puzzle, v *solver.Variant, load workload) bool {
	if p.Name == "stones" && v.MaxCells != 0 {
		return load.kind == "short"
	}
	return v.Check(solver.Board{Rows: load.size, Cols: load.size}) == nil
}

func solveAll(b *testing.B, p *solver.Puzzle, v *solver.Variant, boards []solver.Board) {
	if p.Name == "bishop" {
		boards = boards[:min(len(boards), 64)] // backtracking takes up to a millisecond a board
	}
	s, rows := v.New(), solver.NewBatch(p.Columns)
	measure(b, len(boards), func() {
		rows.Reset()
		for _, board := range boards {
			s.Solve(board, rows)
		}
	})
}
