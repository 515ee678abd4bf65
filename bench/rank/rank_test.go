package rank

import (
	"fmt"
	"math"
	"math/rand/v2"
	"runtime"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/google/go-cmp/cmp"

	"github.com/boardmill/boardmill/internal/judge"
	"github.com/boardmill/boardmill/pipeline"
	"github.com/boardmill/boardmill/solver"
	"github.com/boardmill/boardmill/solver/all"
	"github.com/boardmill/boardmill/solver/grid"
)

// A counter solves the toy puzzle, whose answer is a line's length.
type counter func(cells int) int

func (c counter) Solve(b solver.Board, out *solver.Batch) {
	out.Columns[0].AddInt32(int32(c(len(b.Cells))))
}

func counting(name string, count counter) solver.Variant {
	return solver.Variant{Name: name, New: func() solver.Solver { return count }}
}

func right(cells int) int { return cells }

// toyJob has a board of each length from 1 on, which is also its line.
func toyJob(boards int, variants ...solver.Variant) Job {
	var text strings.Builder
	for length := range boards {
		text.WriteString(strings.Repeat("L", length+1) + "\n")
	}
	puzzle := &solver.Puzzle{
		Name:     "lamps",
		Format:   &grid.Format{Shape: grid.Line, Symbols: "LD", MinSide: 1, MaxSide: 10_000},
		Columns:  []solver.Column{{Name: "length", Type: solver.Int32}},
		Variants: append([]solver.Variant{counting("right", right)}, variants...),
		Answer: func(dst []byte, rows *solver.Batch, row int) []byte {
			return fmt.Appendln(dst, rows.Columns[0].Int32s[row])
		},
	}
	input := pipeline.Input{Puzzles: solver.Registry{puzzle}, Puzzle: "lamps", Stdin: strings.NewReader(text.String())}
	return Job{Input: input, Boards: DefaultBoards, Budget: time.Hour, Timeout: time.Minute}
}

// ranked checks and times all of a job's boards however slow the machine is, in the fewest rounds.
func ranked(t *testing.T, job Job) (*Result, map[string]*Standing) {
	t.Helper()
	samples, _, err := job.samples(t.Context())
	if err != nil {
		t.Fatal(err)
	}
	r := &Ranking{Puzzle: samples[0].puzzle, sample: samples[0], Standings: job.solvers(samples[0])}
	if err := r.check(t.Context(), time.Hour, time.Hour); err != nil {
		t.Fatal(err)
	}
	if err := r.settle(t.Context(), time.Now(), 0); err != nil {
		t.Fatal(err)
	}
	byName := map[string]*Standing{}
	for _, s := range r.Standings {
		byName[s.Solver] = s
	}
	return &Result{Rankings: []*Ranking{r}}, byName
}

func wrongFrom(length int) counter { return func(cells int) int { return min(cells, length-1) } }

// hasty has a fast path that is wrong.
type hasty struct{ counter }

func (hasty) SolveClean(text []byte, _ int, line int64, out *solver.Batch) (int, int64) {
	out.Columns[0].AddInt32(7)
	return slices.Index(text, '\n') + 1, line + 1
}

func TestASolverThatFailsIsListedWithItsFirstBoardAndNotRanked(t *testing.T) {
	calls := 0
	result, standings := ranked(t, toyJob(40,
		counting("wrong", wrongFrom(12)),
		counting("crashes", func(cells int) int { return make([]int, 30)[cells] + cells }),
		counting("tires", func(cells int) int { calls++; return cells + min(calls/41, 1) }),
		solver.Variant{Name: "hasty", New: func() solver.Solver { return hasty{right} }},
	))
	for name, want := range map[string]string{
		"wrong":   "stdin:12: wrong answer (length = 11); expected (length = 12)",
		"crashes": "stdin:30: crash (runtime error: index out of range [30] with length 30)",
		"tires":   "stdin:1: wrong answer (length = 2); expected (length = 1)",
		"hasty":   "stdin:1: wrong answer (length = 7); expected (length = 1)",
	} {
		if s := standings[name]; s.Failure == nil || s.Failure.Error() != want || s.Rank != 0 || s.Total.Value != 0 {
			t.Errorf("%s has rank %d and the failure %v, want %s", name, s.Rank, s.Failure, want)
		}
	}
	if first := result.Rankings[0].Standings[0]; first.Solver != "right" || first.Rank != 1 || !result.Failed() {
		t.Errorf("%s comes first with rank %d; failed: %v", first.Solver, first.Rank, result.Failed())
	}
}

func TestAVariantThatHangsRunsOutOfTime(t *testing.T) {
	job := toyJob(1, counting("hangs", func(int) int { <-t.Context().Done(); return 0 }))
	job.Variants, job.Timeout = []string{"hangs"}, time.Millisecond
	result, _ := ranked(t, job)
	var text strings.Builder
	if err := result.WriteText(&text); err != nil || text.String() != "lamps: 1 board\n\nhangs fails on stdin:1: time-out after 1ms\n" {
		t.Errorf("%q, %v", &text, err)
	}
}

func TestFlawedAndLimitedVariantsFailNothing(t *testing.T) {
	flawed, small := counting("flawed", wrongFrom(5)), counting("small", wrongFrom(9))
	flawed.Flaw, small.MaxCells = "it stops at four", 8
	result, standings := ranked(t, toyJob(20, flawed, small))
	if result.Failed() || standings["flawed"].Rank != 0 || standings["small"].Rank == 0 {
		t.Errorf("failed: %v; ranks %d and %d", result.Failed(), standings["flawed"].Rank, standings["small"].Rank)
	}
	notes := result.Rankings[0].notes(strings.ToUpper)
	for _, want := range []string{"SMALL takes only the smallest 8 boards, and is compared with RIGHT on those.", "FLAWED is marked as flawed: it stops at four."} {
		if !slices.Contains(notes, want) {
			t.Errorf("%q lacks %q", notes, want)
		}
	}
}

func TestAllocationsAreCountedForABoard(t *testing.T) {
	var kept []byte
	_, standings := ranked(t, toyJob(20, counting("allocates", func(cells int) int { kept = make([]byte, 100+cells); return len(kept) - 100 })))
	if one, none := standings["allocates"].Allocations, standings["right"].Allocations; math.Round(one) != 1 || math.Round(none) != 0 {
		t.Errorf("%v and %v allocations, want 1 and 0", one, none)
	}
}

// The time with reading is right only if the text gives each board back, whatever the sizes next to it.
func TestEveryPuzzleIsReadBackFromItsText(t *testing.T) {
	for _, p := range all.Puzzles() {
		var boards []*board
		for i := range 30 {
			b := generate(p, 1, int64(i), min(p.MinSize+i%4*i%11, p.MaxSize))
			b.solve(p, p.Variants[0].New())
			boards = append(boards, b)
		}
		for _, boards := range [][]*board{boards, boards[:1]} {
			v := &variant{puzzle: p, solver: slowPath{p.Variants[0].New()}, rows: solver.NewBatch(p.Columns)}
			v.fromText(plain(boards))()
			if err := v.compare(boards); err != nil {
				t.Errorf("%s: %v in\n%s", p.Name, err, judge.Input(p, plain(boards)))
			}
		}
	}
}

// slowPath has a fast path that leaves every board to the reader.
type slowPath struct{ solver.Solver }

func (slowPath) SolveClean(_ []byte, _ int, line int64, _ *solver.Batch) (int, int64) { return 0, line }

func TestASampleDependsOnlyOnItsSeed(t *testing.T) {
	lines := func(most int, seed uint64) (lines []int64) {
		job := toyJob(3000) // several chunks
		job.Boards, job.Seed = most, seed
		samples, _, err := job.samples(t.Context())
		if err != nil || samples[0].seen != 3000 {
			t.Fatal(samples, err)
		}
		for _, b := range samples[0].boards {
			if int64(len(b.Cells)) != b.line {
				t.Errorf("line %d has %d cells", b.line, len(b.Cells))
			}
			lines = append(lines, b.line)
		}
		return lines
	}
	sample := lines(100, 1)
	if diff := cmp.Diff(lines(500, 1)[:100], sample); diff != "" {
		t.Errorf("a sample is not the start of a larger one:\n%s", diff)
	}
	if slices.Equal(sample, lines(100, 2)) {
		t.Error("two seeds give one sample")
	}
	if late := len(filter(sample, func(line int64) bool { return line > 1500 })); late < 35 || late > 65 {
		t.Errorf("%d of 100 boards are from the second half", late)
	}
}

// planted returns a solver with made-up times: a function of the cells, on boards of 2 to 4,096.
func planted(startUp float64, time func(cells float64) float64) *Standing {
	s := &Standing{StartUp: Estimate{Value: startUp}, times: map[*board][]float64{}}
	for cells := 2; cells <= 4096; cells++ {
		b := &board{Board: solver.Board{Rows: 1, Cols: cells}}
		s.boards, s.times[b] = append(s.boards, b), []float64{startUp + time(float64(cells))}
	}
	return s
}

func TestGrowthAndOvertaking(t *testing.T) {
	linear := planted(0, func(n float64) float64 { return 30 + 100*n })
	quadratic := planted(0, func(n float64) float64 { return 30 + n*n })
	for s, want := range map[*Standing]float64{linear: 1, quadratic: 2, planted(1e6, func(n float64) float64 { return n * n }): 2} {
		if got := s.exponent(); got == nil || math.Abs(*got-want) > 0.02 {
			t.Errorf("exponent %v, want %v", got, want)
		}
	}
	if got := planted(1e6, func(n float64) float64 { return n }).exponent(); got != nil {
		t.Errorf("exponent %v of times that are lost in the start-up", *got)
	}
	if cells, ok := linear.overtakes(quadratic); !ok || math.Abs(cells-100) > 10 {
		t.Errorf("linear overtakes quadratic at %v (%v), want 100", cells, ok)
	}
	if _, ok := quadratic.overtakes(linear); ok {
		t.Error("quadratic overtakes linear")
	}
}

func TestRanksHoldWhileTheMachinesSpeedChanges(t *testing.T) {
	random := rand.New(rand.NewPCG(1, 2))
	load := func() *workload { return &workload{} }
	pacer, onSmall := load(), load()
	costs := map[*workload]float64{pacer: 200, onSmall: 2}
	r := &Ranking{pacer: &Standing{work: pacer}}
	add := func(name string, cost float64, work, pace *workload) {
		s := planted(0, math.Sqrt)
		s.Solver, s.work, s.pace, costs[work] = name, work, pace, cost
		r.Standings = append(r.Standings, s)
	}
	add("pacer", 200, pacer, pacer)
	add("only small boards", 20, load(), onSmall)
	add("near", 103, load(), pacer)
	add("fast", 100, load(), pacer)
	for range mostRounds {
		speed := 1 + 3*random.Float64()
		for w, cost := range costs {
			for f := range figures {
				w.rounds[f] = append(w.rounds[f], cost*speed*(1+random.Float64()/200))
			}
		}
	}
	r.order()
	var got []string
	for _, s := range r.Standings {
		got = append(got, fmt.Sprintf("%d %s %.2g", s.Rank, s.Solver, s.Ratio.Value))
	}
	if diff := cmp.Diff([]string{"1 fast 1", "1 near 1", "3 pacer 2", "4 only small boards 20"}, got); diff != "" {
		t.Error(diff)
	}
}

func TestANoisySolverDoesNotJoinTwoThatDiffer(t *testing.T) {
	for name, c := range map[string]struct {
		rounds [][]float64
		want   []int
	}{
		"a noisy one between": {[][]float64{{100, 100, 100}, {140, 280, 560}, {300, 301, 299}}, []int{1, 2, 2}},
		"small steps":         {[][]float64{{100, 100, 100}, {103, 103, 103}, {107, 107, 107}, {110, 110, 110}}, []int{1, 1, 3, 3}},
		"only noise":          {[][]float64{{100, 100, 100}, {140, 280, 560}}, []int{1, 1}},
	} {
		var solvers []*Standing
		for _, rounds := range c.rounds {
			solvers = append(solvers, &Standing{rounds: rounds, Ratio: typical(rounds)})
		}
		giveRanks(solvers, 1)
		var got []int
		for _, s := range solvers {
			got = append(got, s.Rank)
		}
		if !slices.Equal(got, c.want) {
			t.Errorf("%s: ranks %v, want %v", name, got, c.want)
		}
	}
}

// withProgram gives a toy job a program, which gets all boards in one input.
func withProgram(t *testing.T, job Job, command string) Job {
	t.Helper()
	if runtime.GOOS == "windows" {
		t.Skip("the program needs a Unix shell")
	}
	job.Input.Puzzles[0].Judge.Boards, job.Programs = 100, []string{command}
	return job
}

// lengths solves the toy puzzle. It prints only at the end, as a program does whose output is buffered.
const lengths = `awk 'length == 23 && crash { print "first\nno room" > "/dev/stderr"; out = ""; exit 3 } /L/ { out = out " " length } END { print out }'`

func TestACrashIsBlamedOnItsOwnBoard(t *testing.T) {
	command := lengths + " crash=1"
	_, standings := ranked(t, withProgram(t, toyJob(40), command))
	const want = `stdin:23: crash (exit status 3) after "no room"`
	if got := standings[command].Failure; got == nil || got.Error() != want {
		t.Errorf("%v, want %s", got, want)
	}
}

func TestWithNoTimeAFewBoardsAreStillRanked(t *testing.T) {
	job := withProgram(t, toyJob(40), lengths)
	job.Budget = time.Nanosecond
	result, err := Run(t.Context(), job)
	if err != nil {
		t.Fatal(err)
	}
	for _, s := range result.Rankings[0].Standings {
		if s.Rank == 0 || len(s.boards) != fewestBoards {
			t.Errorf("%s has rank %d on %d boards, and the failure %v", s.Solver, s.Rank, len(s.boards), s.Failure)
		}
	}
}

func TestACheckThatIsCutShortSaysSo(t *testing.T) {
	job := toyJob(40)
	job.Budget = time.Nanosecond
	result, err := Run(t.Context(), job)
	if err != nil {
		t.Fatal(err)
	}
	const want = "There was time to check only 1 of 40 boards;"
	if notes := result.Rankings[0].notes(strings.ToUpper); !strings.HasPrefix(notes[0], want) {
		t.Errorf("%q does not start with %q", notes, want)
	}
}

func TestABoardWhoseFirstTimeWasDisturbedIsTimedAgain(t *testing.T) {
	_, standings := ranked(t, toyJob(100))
	s := standings["right"]
	for _, b := range s.boards {
		s.times[b] = []float64{1}
	}
	cold := s.boards[0]
	s.times[cold] = []float64{float64(time.Minute)}
	if err := s.timeBoards(t.Context(), time.Hour); err != nil || len(s.times[cold]) != mostPasses {
		t.Errorf("it has %d times, want %d; %v", len(s.times[cold]), mostPasses, err)
	}
}
