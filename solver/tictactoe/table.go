package tictactoe

import (
	"encoding/binary"
	"slices"
	"sync"

	"github.com/boardmill/boardmill/solver"
	"github.com/boardmill/boardmill/solver/internal/clean"
)

const positions = 19683 // 3^9

// verdicts holds every board's verdict, by the number whose ternary digit i is 1 for an X in cell i and 2 for an O.
var verdicts = sync.OnceValue(func() *[positions]verdict {
	// ternary[marks] reads the binary digits of marks as ternary ones.
	var ternary [1 << cells]int
	for marks := 1; marks < len(ternary); marks++ {
		ternary[marks] = 3*ternary[marks>>1] + marks&1
	}
	all := new([positions]verdict)
	for x := range uint(len(ternary)) {
		free := uint(len(ternary)-1) &^ x
		// Subtracting 1 and masking steps down through all subsets of the free cells.
		for o := free; ; o = (o - 1) & free {
			all[ternary[x]+2*ternary[o]] = verdictOf(x, o)
			if o == 0 {
				break
			}
		}
	}
	return all
})

// table looks each board up in verdicts.
type table struct {
	verdicts *[positions]verdict
	pairs    *[1 << 16]uint16
}

func (t table) Solve(b solver.Board, out *solver.Batch) {
	addRow(out, t.verdicts[t.indexOf((*[cells]byte)(b.Cells))])
}

// pairs holds the two ternary digits of any two bytes, or positions if either is no cell as the judge writes it.
var pairs = sync.OnceValue(func() *[1 << 16]uint16 {
	digits := (*[1 << 16]uint16)(slices.Repeat([]uint16{positions}, 1<<16))
	for low, first := range ".XO" {
		for high, second := range ".XO" {
			digits[first|second<<8] = uint16(low + 3*high)
		}
	}
	return digits
})

// indexOf returns a board's index in verdicts, or at least positions if a cell is not as the judge writes it.
func (t table) indexOf(b *[cells]byte) uint32 {
	eight := binary.LittleEndian.Uint64(b[:])
	return uint32(t.pairs[uint16(eight)]) + 9*uint32(t.pairs[uint16(eight>>16)]) + 81*uint32(t.pairs[uint16(eight>>32)]) +
		729*uint32(t.pairs[eight>>48]) + 6561*uint32(t.pairs['.'<<8|uint16(b[8])])
}

// blockBoards is how many boards SolveClean makes room for at a time.
const blockBoards = 2048

// columns is room for the rows of a block. The assembly uses its fields by name.
type columns struct {
	valid, reasons *[blockBoards]uint8
	x, o           *[blockBoards]int32
}

func (t table) SolveClean(text []byte, limit int, line int64, out *solver.Batch) (int, int64) {
	c := (*[columnCount]solver.Vector)(out.Columns)
	for at := 0; ; {
		most := max(min(limit, len(text))-at, 0) / (cells + 1)
		to := columns{room(&c[validColumn].Codes, most), room(&c[reasonColumn].Codes, most), room(&c[xColumn].Int32s, most), room(&c[oColumn].Int32s, most)}
		boards, size := t.solveEights(text[at:], limit-at, to)
		if boards == 0 {
			boards, size = t.solveLines(text[at:], limit-at, to)
		}
		if boards == 0 {
			return at, line
		}
		clean.Extend(&c[validColumn].Codes, boards)
		clean.Extend(&c[reasonColumn].Codes, boards)
		clean.Extend(&c[xColumn].Int32s, boards)
		clean.Extend(&c[oColumn].Int32s, boards)
		lines := room(&out.Lines, most)
		for i := 0; i < boards && i < blockBoards-3; i += 4 { // the second test spares the bounds checks
			first := line + int64(i)
			*(*[4]int64)(lines[i:]) = [4]int64{first, first + 1, first + 2, first + 3}
		}
		clean.Extend(&out.Lines, boards)
		at += size
		line += int64(boards)
	}
}

// solveLines solves the boards that start before limit, as far as there is room. It returns their number and their bytes.
func (t table) solveLines(text []byte, limit int, to columns) (boards, size int) {
	for limit = min(limit, len(text)-cells); boards < blockBoards && size < limit; boards++ {
		row := (*[cells + 1]byte)(text[size:])
		index := t.indexOf((*[cells]byte)(row[:]))
		next := size + len(row)
		if row[cells] != '\n' {
			next = clean.LineEnd(text, size+cells)
		}
		if index >= positions || next == 0 {
			break
		}
		v := &t.verdicts[index]
		to.valid[boards], to.reasons[boards], to.x[boards], to.o[boards] = v.valid, uint8(v.reason), int32(v.x), int32(v.o)
		size = next
	}
	return boards, size
}

// room returns the memory for a block of values after those of a slice. If that must grow, it does so for the most that may follow.
func room[T uint8 | int32 | int64](s *[]T, most int) *[blockBoards]T {
	*s = slices.Grow(*s, most+blockBoards)
	return (*[blockBoards]T)((*s)[len(*s):cap(*s)])
}
