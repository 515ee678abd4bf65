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
	var ternary [1 << cells]int
	for marks := 1; marks < len(ternary); marks++ {
		ternary[marks] = 3*ternary[marks>>1] + marks&1
	}
	all := new([positions]verdict)
	for x := range uint(len(ternary)) {
		free := uint(len(ternary)-1) &^ x
		for o := free; ; o = (o - 1) & free {
			if all[ternary[x]+2*ternary[o]] = judge(x, o); o == 0 {
				break
			}
		}
	}
	return all
})

type table struct{ verdicts *[positions]verdict }

func (t table) Solve(b solver.Board, out *solver.Batch) {
	addRow(out, t.verdicts[position((*[cells]byte)(b.Cells))])
}

// lastDigit holds the ninth cell's share of a position, and too much for any other byte.
var lastDigit = func() (shares [256]uint16) {
	for i := range shares {
		shares[i] = positions
	}
	shares['.'], shares['X'], shares['O'] = 0, positions/3, 2*positions/3
	return shares
}()

// position returns a board's index in verdicts, or at least positions if a cell is not as the judge writes it.
func position(board *[cells]byte) uint64 {
	// Of the three symbols only X has bit 4, and only O has bit 0.
	const lowBits = 0x0101_0101_0101_0101
	eight := binary.LittleEndian.Uint64(board[:])
	x := eight >> 4 & lowBits
	o := eight & lowBits &^ x
	if eight != '.'*lowBits+('X'-'.')*x+('O'-'.')*o {
		return positions
	}
	digits := x + 2*o
	pairs := (digits + 3*(digits>>8)) & 0x00FF_00FF_00FF_00FF
	return pairs*(1<<48|9<<32|81<<16|729)>>48 + uint64(lastDigit[board[8]])
}

func (t table) SolveClean(text []byte, limit int, line int64, out *solver.Batch) (int, int64) {
	var block [256]verdict
	at := 0
	for {
		n := 0
		for ; n < len(block) && at < limit && at+cells < len(text); n++ {
			p, next := position((*[cells]byte)(text[at:])), at+cells+1
			if text[at+cells] != '\n' {
				next = clean.LineEnd(text, at+cells)
			}
			if p >= positions || next == 0 {
				break
			}
			block[n], at = t.verdicts[p], next
		}
		if n > 0 {
			addRows(out, block[:n], line)
		}
		if line += int64(n); n < len(block) {
			return at, line
		}
	}
}

// addRows is addRow for boards on consecutive lines.
func addRows(out *solver.Batch, block []verdict, line int64) {
	c, n := (*[columnCount]solver.Vector)(out.Columns), len(block)
	valid, reasons := extend(&c[validColumn].Codes, n), extend(&c[reasonColumn].Codes, n)
	xs, os, lines := extend(&c[xColumn].Int32s, n), extend(&c[oColumn].Int32s, n), extend(&out.Lines, n)
	for i, v := range block {
		valid[i], reasons[i], xs[i], os[i], lines[i] = v.valid, uint8(v.reason), int32(v.x), int32(v.o), line+int64(i)
	}
}

// extend lengthens a slice by n values and returns them.
func extend[T uint8 | int32 | int64](s *[]T, n int) []T {
	had := len(*s)
	*s = slices.Grow(*s, n)[:had+n]
	return (*s)[had:][:n]
}
