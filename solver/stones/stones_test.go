package stones

import (
	"bytes"
	"strings"
	"testing"

	"github.com/boardmill/boardmill/internal/puzzletest"
	"github.com/boardmill/boardmill/solver"
)

func TestVariantsEqualTheSearchOnEveryShortBoard(t *testing.T) {
	p := Puzzle()
	for length, boards := 1, 3; length <= 8; length, boards = length+1, boards*3 {
		for n := range boards {
			b := solver.Board{Rows: 1, Cols: length}
			for rest := n; len(b.Cells) < length; rest /= 3 {
				b.Cells = append(b.Cells, "WB."[rest%3])
			}
			puzzletest.Agreed(t, p, b)
		}
	}
}

func TestValuesPast32Bits(t *testing.T) {
	p, text := Puzzle(), strings.Repeat(".", 250_000)+strings.Repeat("W", 249_999)+"B"
	puzzletest.Expect(t, p, text, "length=500000 winner=white value=62499500000 white_stones=249999 black_stones=1")
	rows, err := p.Solve(solver.Board{Rows: 1, Cols: len(text), Cells: []byte(text)}, "int32")
	if err != nil || string(p.Answer(nil, rows, 0)) != "BLACK\n" {
		t.Errorf("int32 does not reproduce the overflow: %v", err)
	}
}

func TestTheLongestBoard(t *testing.T) {
	if testing.Short() {
		t.Skip("the board has millions of cells")
	}
	cells := bytes.Repeat([]byte{'.'}, maxLength)
	copy(cells[maxLength/2:], bytes.Repeat([]byte{'B'}, maxLength/2))
	if got, _ := scanBlocks(cells); got.value != -maxLength/2*(maxLength/2) {
		t.Errorf("the value is %d", got.value)
	}
}

func FuzzKernel(f *testing.F) {
	f.Add([]byte(strings.Repeat("W.BB.WB..WWW", 16)), int64(0))
	f.Add([]byte(strings.Repeat("WB", 64)), int64(-3))
	f.Add([]byte(strings.Repeat("W.3", 64)), int64(1))
	f.Fuzz(func(t *testing.T, cells []byte, weight int64) {
		cells = cells[:len(cells)/blockCells*blockCells]
		checkKernel(t, cells, weight%maxLength)
		sound := make([]byte, len(cells))
		for i, c := range cells {
			sound[i] = "WB."[c%3]
		}
		checkKernel(t, sound, weight%maxLength)
		if got, _ := scanBlocks(sound); got.value != scanValue[int64](sound) {
			t.Fatalf("the value %d of %s is not the scan's", got.value, sound)
		}
	})
}

func checkKernel(t *testing.T, cells []byte, weight int64) {
	fast, portable := scanState{weight: weight}, scanState{weight: weight}
	fastOK, portableOK := fast.addBlocks(cells), portable.addBlocksPortable(cells)
	if sound := len(bytes.Trim(cells, "WB.")) == 0; fastOK != sound || portableOK != sound || sound && fast != portable {
		t.Fatalf("%q gives %v %+v and, in plain Go, %v %+v", cells, fastOK, fast, portableOK, portable)
	}
}

func TestKernelsKnowEveryByte(t *testing.T) {
	for c := range 256 {
		for at := range blockCells {
			cells := bytes.Repeat([]byte(".W.B"), blockCells/4)
			cells[at] = byte(c)
			checkKernel(t, cells, 0)
		}
	}
}
