//go:build unix

package all_test

import (
	"bytes"
	"os"
	"testing"

	"golang.org/x/sys/unix"

	"github.com/boardmill/boardmill/internal/puzzletest"
	"github.com/boardmill/boardmill/solver"
)

// TestFastPathsStayInTheirText puts every prefix of a text against a page that may not be touched,
// on either side. A kernel that reads a byte too far ends the test.
func TestFastPathsStayInTheirText(t *testing.T) {
	page := os.Getpagesize()
	memory, err := unix.Mmap(-1, 0, 4*page, unix.PROT_NONE, unix.MAP_ANON|unix.MAP_PRIVATE)
	if err != nil {
		t.Fatal(err)
	}
	t.Cleanup(func() { _ = unix.Munmap(memory) })
	usable := memory[page : 3*page : 3*page]
	if err := unix.Mprotect(usable, unix.PROT_READ|unix.PROT_WRITE); err != nil {
		t.Fatal(err)
	}
	for _, p := range withFastPath() {
		for _, lineEnd := range []string{"\n", "  \r\n"} {
			var text []byte
			for _, size := range []int{1, 7, 19, 5, 9} {
				b := puzzletest.Generate(&p.Kinds[0], 1, min(max(size, p.MinSize), p.MaxSize), 1)[0]
				text = append(p.Format.Append(text, b), '\n')
			}
			text = bytes.ReplaceAll(text, []byte("\n"), []byte(lineEnd))
			fast, solved := p.Variants[0].New().(solver.CleanSolver), 0
			for n := 1; n <= len(text); n++ {
				var sizes [2]int
				for i, place := range [][]byte{usable[:n:n], usable[len(usable)-n:]} {
					rows := solver.NewBatch(p.Columns)
					sizes[i], _ = fast.SolveClean(place[:copy(place, text)], n, 1, rows)
					solved = rows.Len()
				}
				if sizes[0] != sizes[1] {
					t.Fatalf("%s takes %v of the same %d bytes", p.Name, sizes, n)
				}
			}
			if solved < 3 {
				t.Errorf("%s: the fast path solved only %d boards", p.Name, solved)
			}
		}
	}
}
