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

// blockBoards is how many verdicts SolveClean gathers on its stack, so that the columns grow once for all of them.
const blockBoards = 256

func (t table) SolveClean(text []byte, limit int, line int64, out *solver.Batch) (int, int64) {
	var block [blockBoards]verdict
	at := 0
	limit = min(limit, len(text)-cells)
	for {
		n := 0
		for ; n < len(block) && at < limit; n++ {
			row := (*[cells + 1]byte)(text[at : at+cells+1])
			index := t.indexOf((*[cells]byte)(row[:]))
			next := at + len(row)
			if row[cells] != '\n' {
				next = clean.LineEnd(text, at+cells)
			}
			if index >= positions || next == 0 {
				break
			}
			block[n] = t.verdicts[index]
			at = next
		}
		if n > 0 {
			addRows(out, block[:n], line)
		}
		line += int64(n)
		if n < len(block) {
			return at, line
		}
	}
}

// addRows is addRow for boards on consecutive lines.
func addRows(out *solver.Batch, block []verdict, line int64) {
	c := (*[columnCount]solver.Vector)(out.Columns)
	n := len(block)
	valid := extend(&c[validColumn].Codes, n)
	reasons := extend(&c[reasonColumn].Codes, n)
	xMarks := extend(&c[xColumn].Int32s, n)
	oMarks := extend(&c[oColumn].Int32s, n)
	lines := extend(&out.Lines, n)
	for i, v := range block {
		valid[i] = v.valid
		reasons[i] = uint8(v.reason)
		xMarks[i] = int32(v.x)
		oMarks[i] = int32(v.o)
		lines[i] = line + int64(i)
	}
}

// extend lengthens a slice by n values and returns them.
func extend[T uint8 | int32 | int64](s *[]T, n int) []T {
	had := len(*s)
	*s = slices.Grow(*s, n)[:had+n]
	return (*s)[had:][:n]
}
