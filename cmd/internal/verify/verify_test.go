package verify

import (
	"bytes"
	"fmt"
	"log"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"testing"
	"time"

	"github.com/boardmill/boardmill/internal/judge"
	"github.com/boardmill/boardmill/solver"
	"github.com/boardmill/boardmill/solver/all"
)

// programPath is the build of testdata/program. The tests start it a thousand times, and it starts far sooner than this binary would.
var programPath string

func TestMain(m *testing.M) {
	dir, err := os.MkdirTemp("", "verify-")
	if err != nil {
		log.Fatal(err)
	}
	defer func() { _ = os.RemoveAll(dir) }()
	programPath = filepath.Join(dir, "program.exe")
	if output, err := exec.Command("go", "build", "-o", programPath, "./testdata/program").CombinedOutput(); err != nil {
		log.Panicf("%v: %s", err, output)
	}
	m.Run()
}

func find(t *testing.T, name string) *solver.Puzzle {
	t.Helper()
	p, err := all.Puzzles().Find(name)
	if err != nil {
		t.Fatal(err)
	}
	return p
}

func program(name string) Program {
	return Program{Command: fmt.Sprintf(`"%s" %s`, programPath, name), Timeout: time.Minute}
}

func run(t *testing.T, p *solver.Puzzle, subject Subject, boards int64, shrinkTime time.Duration) result {
	t.Helper()
	s := session{subject: subject, shrinkTime: shrinkTime, onProgress: func(int64) {}, onFailure: func(string) {}}
	_, cases := generate(p, subject, boards, 0)
	r, err := s.run(t.Context(), plan{cases: inOrder(cases)})
	if err != nil {
		t.Fatal(err)
	}
	return r
}

func printed(t *testing.T, r result) string {
	t.Helper()
	if r.counterexample == nil {
		t.Fatalf("no counterexample: %q", r.lines)
	}
	var text strings.Builder
	r.counterexample.print(&text, "saved.txt")
	return text.String()
}

func TestFaultsAreFoundAndShrunk(t *testing.T) {
	for _, c := range []struct {
		program          string
		fault            judge.Fault
		boards, mostFull int // cells that are not empty
	}{
		{"omok-wipe", judge.WrongAnswer, 1, 12},
		{"omok-tail", judge.WrongAnswer, 1, 11},
		{"tictactoe-two", judge.WrongAnswer, 1, 6},
		{"tictactoe-stale", judge.WrongAnswer, 2, 8},
		{"tictactoe-crash", judge.Crash, 1, 1},
		{"tictactoe-flood", judge.TooMuchOutput, 1, 1},
		{"bishop-greedy", judge.WrongAnswer, 1, 5},
		{"coin-meet", judge.WrongAnswer, 1, 12},
	} {
		t.Run(c.program, func(t *testing.T) {
			t.Parallel()
			p := find(t, strings.Split(c.program, "-")[0])
			r := run(t, p, program(c.program), 0, time.Minute)
			text, found, full := printed(t, r), r.counterexample, 0
			for _, b := range found.boards {
				full += len(b.Cells) - bytes.Count(b.Cells, []byte(".")) - bytes.Count(b.Cells, []byte("0")) - bytes.Count(b.Cells, []byte("H"))
				if p.Judge.Promises != nil && !p.Judge.Promises(b) {
					t.Errorf("the judge would not give\n%s", text)
				}
			}
			if found.fault != c.fault || len(found.boards) != c.boards || full > c.mostFull {
				t.Errorf("want a %s on %d boards with at most %d full cells; got %d in\n%s", c.fault, c.boards, c.mostFull, full, text)
			}
		})
	}
}

func TestOverflowIsFound(t *testing.T) {
	if testing.Short() {
		t.Skip("it shrinks a board of 500,000 cells")
	}
	p := find(t, "stones")
	if text := printed(t, run(t, p, program("stones-32"), 0, 0)); !strings.Contains(text, "wrong answer on board") || !strings.Contains(text, "--kind overflow") {
		t.Error(text)
	}
	r := run(t, p, Variants{Name: "int32"}, 0, time.Minute)
	text := printed(t, r)
	if !strings.Contains(text, "WHITE") || !strings.Contains(text, "BLACK") || !r.counterexample.isLarge() {
		t.Errorf("want both winners named for a large board; got\n%s", text)
	}
}

func TestRightProgramsPass(t *testing.T) {
	for _, name := range []string{"omok", "tictactoe", "bishop", "stones", "coin"} {
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			if r := run(t, find(t, name), program(name), 60, 0); r.counterexample != nil {
				t.Error(printed(t, r))
			} else if r.boards != 60 {
				t.Errorf("%d boards passed, want 60", r.boards)
			}
		})
	}
}

func TestTimeOut(t *testing.T) {
	hang := program("tictactoe-hang")
	hang.Timeout = 100 * time.Millisecond
	if text := printed(t, run(t, find(t, "tictactoe"), hang, 0, 0)); !strings.Contains(text, "time-out after 100ms") || !strings.Contains(text, "--timeout") {
		t.Error(text)
	}
}

type solverFunc func(solver.Board, *solver.Batch)

func (f solverFunc) Solve(b solver.Board, out *solver.Batch) { f(b, out) }

func TestFaultsOfOurOwnAreFound(t *testing.T) {
	// broken returns bishop with one more variant, which does harm to the rows of boards with three open squares or more.
	broken := func(harm func(bishops *int32)) *solver.Puzzle {
		p := find(t, "bishop")
		sound := p.Variants[0].New
		p.Variants = append(p.Variants[:1:1], solver.Variant{Name: "broken", New: func() solver.Solver {
			return solverFunc(func(b solver.Board, out *solver.Batch) {
				sound().Solve(b, out)
				if bytes.Count(b.Cells, []byte("1")) >= 3 {
					harm(&out.Columns[2].Int32s[out.Len()-1])
				}
			})
		}})
		return p
	}
	wrongDefault := broken(func(bishops *int32) { *bishops++ })
	wrongDefault.Variants = wrongDefault.Variants[1:]
	for want, p := range map[string]*solver.Puzzle{
		"wrong answer from broken": broken(func(bishops *int32) { *bishops++ }),
		"crash of broken":          broken(func(*int32) { panic("lost") }),
		"bad witness":              wrongDefault,
	} {
		r := run(t, p, Variants{}, 0, time.Minute)
		if text := printed(t, r); !strings.Contains(text, want) || bytes.Count(r.counterexample.boards[0].Cells, []byte("1")) != 3 {
			t.Errorf("want a %s on three open squares; got\n%s", want, text)
		}
	}
}

func TestPuzzleWithoutCapabilities(t *testing.T) {
	p := find(t, "tictactoe")
	p.Capabilities = solver.Capabilities{}
	if r := run(t, p, Variants{}, 50, 0); len(r.lines) != 1 || r.lines[0] != "tictactoe: table and rules agree on 50 boards" {
		t.Errorf("%+v", r)
	}
	if text := printed(t, run(t, p, program("tictactoe-two"), 0, time.Minute)); strings.Contains(text, "shrunk") {
		t.Error(text)
	}
}
