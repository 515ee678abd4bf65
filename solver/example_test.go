package solver_test

import (
	"fmt"
	"log"

	"github.com/boardmill/boardmill/solver"
	"github.com/boardmill/boardmill/solver/bishop"
)

func ExamplePuzzle_Solve() {
	p := bishop.Puzzle()
	board := solver.Board{Rows: 3, Cols: 3, Cells: []byte("111111111")} // or p.Parse(text, nil)
	row, err := p.Solve(board, "matching")
	if err != nil {
		log.Fatal(err)
	}
	for i := range row.Columns {
		fmt.Printf("%s: %s\n", row.Columns[i].Name, row.Columns[i].AppendText(nil, 0))
	}
	// Output:
	// size: 3
	// open_squares: 9
	// bishops: 4
}
