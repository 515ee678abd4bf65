package rank

import (
	"cmp"
	"math"
	"slices"
	"strings"
	"time"

	"github.com/boardmill/boardmill/bench/internal/gate"
	"github.com/boardmill/boardmill/bench/internal/stats"
	"github.com/boardmill/boardmill/internal/judge"
	"github.com/boardmill/boardmill/solver"
)

// threshold is by how many percent a solver must surely be slower to get a rank of its own. Where the linker
// puts a function changes its time by a few percent, which more rounds do not average out.
const threshold = 5

// A Ranking is the result for one puzzle.
type Ranking struct {
	Puzzle *solver.Puzzle
	// Standings starts with the fastest, and ends with the solvers that have no rank.
	Standings []*Standing
	Rounds    int

	sample  *sample
	checked int // how many of the sample's boards
	timed   []*board
	pacer   *Standing // what solvers are held against that take only some boards
	basis   figure    // what the ranks go by
}

// A Standing is the result of one solver. Times are nanoseconds.
type Standing struct {
	Solver string // a variant's name, or a command
	// Rank counts from 1, and is shared by solvers that cannot be told apart. It is 0, as all figures are,
	// if the solver has failed or takes none of the boards.
	Rank    int
	Failure *Failure

	// Solve and Total are the mean time for a board, without and with reading. A program has only the Total,
	// which includes its start-up. StartUp is that of one run.
	Solve, Total, StartUp Estimate
	// Ratio is the time as a multiple of the fastest solver's. It goes by Solve, or by Total if a program is ranked.
	Ratio       Estimate
	Allocations float64 // for a board; 0 for a program
	// Exponent is the power of a board's cells with which the time grows, or nil if sizes vary too little.
	Exponent *float64

	flaw     string
	runner   runner
	checking time.Duration        // that has passed in its check
	boards   []*board             // that it is timed on, in input order
	times    map[*board][]float64 // of each board alone
	work     *workload
	pace     *workload // the pacer on the same boards
	rounds   []float64 // the times that it is ranked by, scaled to all of the pacer's boards
}

// An Estimate is a figure with its 99% interval.
type Estimate struct{ Value, Low, High float64 }

// A Failure is the first board on which a solver was wrong, crashed or ran out of time.
type Failure struct {
	Board solver.Board
	Place string // as "file:line"
	What  string

	board *board
	fault judge.Fault
}

func newFailure(b *board, fault judge.Fault, detail string) *Failure {
	return &Failure{Board: b.Board, Place: b.place(), What: strings.TrimSpace(string(fault) + " " + detail), board: b, fault: fault}
}

func (f *Failure) Error() string { return f.Place + ": " + f.What }

// order gives the solvers their figures and ranks, and sorts them.
func (r *Ranking) order() {
	solvers := r.contenders()
	if len(solvers) == 0 {
		return
	}
	if slices.ContainsFunc(solvers, (*Standing).isProgram) {
		r.basis = total
	}
	times := make([][]float64, len(solvers))
	for i, s := range solvers {
		for round, own := range s.work.rounds[r.basis] {
			times[i] = append(times[i], own*r.pacer.work.rounds[r.basis][round]/s.pace.rounds[r.basis][round])
		}
		s.Solve, s.Total, s.StartUp = typical(s.work.rounds[solving]), typical(s.work.rounds[total]), typical(s.work.rounds[starting])
		s.Allocations, s.Exponent = stats.Median(s.work.rounds[allocations]), s.exponent()
	}
	var ranked []*Standing
	for _, place := range stats.Rank(times) {
		s := solvers[place.Variant]
		s.Ratio, s.rounds = fromLogs(place.LogRatio), times[place.Variant]
		ranked = append(ranked, s)
	}
	giveRanks(ranked, 1)
	r.Standings = append(ranked, filter(r.Standings, func(s *Standing) bool { return s.Rank == 0 })...)
}

// giveRanks takes solvers from the fastest on. They share the rank unless one is surely slower than another.
// Then they part at the widest gap, so that the nearest stay together and a noisy one cannot join two that differ.
func giveRanks(solvers []*Standing, rank int) {
	gap := func(i int) float64 { return solvers[i].Ratio.Value / solvers[i-1].Ratio.Value }
	widest, differ := 1, false
	for i, s := range solvers {
		s.Rank = rank
		differ = differ || slices.ContainsFunc(solvers[:i], s.isSlowerThan)
		if i > 0 && gap(i) > gap(widest) {
			widest = i
		}
	}
	if differ {
		giveRanks(solvers[:widest], rank)
		giveRanks(solvers[widest:], rank+widest)
	}
}

func (s *Standing) isProgram() bool {
	_, is := s.runner.(*program)
	return is
}

// isSlowerThan reports whether all of the 99% interval of their ratio lies above the threshold.
func (s *Standing) isSlowerThan(other *Standing) bool {
	return fromLogs(stats.TrimmedMean(stats.LogRatios(other.rounds, s.rounds))).Low > 1+threshold/100.0
}

// typical sums up the times of all rounds. It is zero if they are.
func typical(times []float64) Estimate {
	if times[0] == 0 {
		return Estimate{}
	}
	logs := make([]float64, len(times))
	for i, t := range times {
		logs[i] = stats.LogTime(t)
	}
	return fromLogs(stats.TrimmedMean(logs))
}

func fromLogs(e stats.Estimate) Estimate {
	low, high := e.Interval(gate.Risk)
	return Estimate{math.Exp(e.Centre), math.Exp(low), math.Exp(high)}
}

// timeOn returns the lower quartile of a board's times, as whatever disturbs a time adds to it.
func (s *Standing) timeOn(b *board) float64 {
	return slices.Sorted(slices.Values(s.times[b]))[len(s.times[b])/4]
}

// slowest returns the few boards that took a solver longest.
func (s *Standing) slowest() []*board {
	const few = 3
	return s.slowestFirst()[:min(few, len(s.boards))]
}

func (s *Standing) slowestFirst() []*board {
	return slices.SortedStableFunc(slices.Values(s.boards), func(a, b *board) int { return cmp.Compare(s.timeOn(b), s.timeOn(a)) })
}
