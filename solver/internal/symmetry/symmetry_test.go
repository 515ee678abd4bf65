package symmetry

import (
	"bytes"
	"testing"

	"github.com/boardmill/boardmill/solver"
)

func TestImagesGiveTheFormOfSquare(t *testing.T) {
	var r solver.Rand
	for side := 1; side <= 26; side++ {
		b := solver.Board{Rows: side, Cols: side, Cells: bytes.Repeat([]byte{'.'}, side*side)}
		images := NewImages(side, '.')
		for range 200 {
			row, col, symbol := r.Below(side), r.Below(side), "XO."[r.Below(3)]
			b.Cells[row*side+col] = symbol
			images.Set(row, col, symbol)
			if got, want := images.AppendForm(nil), Square(nil, b); !bytes.Equal(got, want) {
				t.Fatalf("%s has the form %s, want %s", b.Cells, got, want)
			}
		}
	}
}
