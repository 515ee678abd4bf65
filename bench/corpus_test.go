package bench_test

import (
	"testing"

	"github.com/boardmill/boardmill/solver"
)

// Every benchmark builds its input inside its own b.Run, so that running one alone is quick.

// corpus returns boards of a kind: 512, or fewer if they have that many cells.
// That is enough to defeat the branch predictor, and little enough to stay in the cache.
func corpus(b *testing.B, p *solver.Puzzle, kindName string, size int) []solver.Board {
	const mostBoards, mostCells = 512, 300_000
	kind, err := p.Kind(kindName)
	if err != nil {
		b.Fatal(err)
	}
	var boards []solver.Board
	for cells := 0; len(boards) < mostBoards && cells < mostCells; {
		var r solver.Rand
		var board solver.Board
		r.Seed(1, int64(len(boards)))
		kind.Generate(&r, size, &board)
		boards, cells = append(boards, board), cells+len(board.Cells)
	}
	return boards
}

// measure runs op, which handles that many boards, and reports allocations and boards/s.
// A first run is not timed: it lets scratch space grow.
func measure(b *testing.B, boards int, op func()) {
	op()
	b.ReportAllocs()
	for b.Loop() {
		op()
	}
	b.ReportMetric(float64(boards)*float64(b.N)/b.Elapsed().Seconds(), "boards/s")
}
