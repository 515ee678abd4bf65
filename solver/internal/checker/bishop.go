package checker

import (
	"fmt"
	"strconv"
)

// Bishop confirms the maximum: so many bishops fit, and as many diagonals cover every open square.
// A diagonal holds one bishop at most, so no more can fit.
func Bishop(board, answer string, witness []byte) error {
	w, err := decode[struct {
		Bishops []point
		Falling []int // column - row
		Rising  []int // row + column
	}](witness)
	if err != nil {
		return err
	}
	g := readGrid(board, 1)
	falling, rising := map[int]bool{}, map[int]bool{}
	for _, p := range w.Bishops {
		if g.at(p) != '1' {
			return fmt.Errorf("a bishop at %v; expected an open square", p)
		}
		if falling[p.col-p.row] || rising[p.row+p.col] {
			return fmt.Errorf("the bishop at %v under attack; expected one bishop a diagonal", p)
		}
		falling[p.col-p.row], rising[p.row+p.col] = true, true
	}
	if lines := len(w.Falling) + len(w.Rising); lines != len(w.Bishops) {
		return fmt.Errorf("%d diagonals; expected as many as bishops, %d", lines, len(w.Bishops))
	}
	falling, rising = setOf(w.Falling), setOf(w.Rising)
	for row := 1; row <= len(g); row++ {
		for col := 1; col <= len(g); col++ {
			if p := (point{row, col}); g.at(p) == '1' && !falling[col-row] && !rising[row+col] {
				return fmt.Errorf("the open square %v on none of the diagonals; expected all to be covered", p)
			}
		}
	}
	return expectAnswer(answer, strconv.Itoa(len(w.Bishops)))
}

func setOf(numbers []int) map[int]bool {
	set := map[int]bool{}
	for _, n := range numbers {
		set[n] = true
	}
	return set
}
