package rank

import (
	"cmp"
	"context"
	"errors"
	"math/rand/v2"
	"slices"
	"time"

	"github.com/boardmill/boardmill/bench/internal/stats"
	"github.com/boardmill/boardmill/internal/judge"
)

const (
	// mostRounds is few, so that a round outlasts the machine's short moods and rounds are nearly independent.
	mostRounds = 20
	// A board is timed alone up to mostPasses times.
	mostPasses = 15
	// leastForPasses is a solver's time for them even after the budget: a quick board's first time is mostly cold caches.
	leastForPasses = 10 * time.Millisecond
)

// errDropped ends a timing in which a solver has failed. The others start again without it.
var errDropped = errors.New("a solver has failed")

// compete checks and times the solvers in about that time, and ranks them.
func (r *Ranking) compete(ctx context.Context, budget time.Duration) error {
	deadline := time.Now().Add(budget)
	// What is left after the check is then enough for eight rounds.
	if err := r.check(ctx, budget/3, budget/14); err != nil {
		return err
	}
	// Time-outs may have used up the budget, which is not to spoil the times of the others.
	return r.settle(ctx, deadline, budget/4)
}

// settle times the solvers up to the deadline, or for the least time if that is longer, and ranks them.
func (r *Ranking) settle(ctx context.Context, deadline time.Time, least time.Duration) error {
	for {
		err := r.measure(ctx, max(time.Until(deadline), least))
		if err == nil {
			r.order()
		}
		if !errors.Is(err, errDropped) {
			return err
		}
	}
}

// check gives the solvers the sample's boards, until those that are right have had the allowed time between them.
// The boards up to the time of one round are those to be timed. The one that overruns it is among them:
// to leave it out would flatter a solver that is slow on just a few boards.
func (r *Ranking) check(ctx context.Context, allowed, round time.Duration) error {
	reference := r.Puzzle.Variants[0].New()
	for _, input := range inputsOf(r.Puzzle, r.sample.boards) {
		isTimed := r.checked == 0 || r.checking() < round && len(r.timed) == r.checked
		for _, b := range input {
			b.solve(r.Puzzle, reference)
		}
		if err := r.checkEach(func(s *Standing) error { return s.check(ctx, input) }); err != nil {
			return err
		}
		// A program has had the input as a whole. A run for each board costs far more, so the time may end amid them.
		end := r.checking() + allowed
		for i := 0; isTimed && i < len(input) && (len(r.timed) < fewestBoards || r.checking() <= end); i++ {
			r.timed = append(r.timed, input[i])
			if err := r.checkEach(func(s *Standing) error {
				if s.Failure != nil || len(s.times[input[i]]) > 0 {
					return nil
				}
				return s.check(ctx, input[i:i+1])
			}); err != nil {
				return err
			}
		}
		if r.checked += len(input); r.checking() > allowed {
			break
		}
	}
	slices.SortFunc(r.timed, inInputOrder)
	return nil
}

// checkEach runs a check on each solver, and keeps its failure and the time that it took.
func (r *Ranking) checkEach(check func(*Standing) error) error {
	for _, s := range r.Standings {
		start := time.Now()
		if err := s.note(check(s)); err != nil && !errors.Is(err, errDropped) {
			return err
		}
		s.checking += time.Since(start)
	}
	return nil
}

// checking returns the time that the check has taken for the solvers that are right.
func (r *Ranking) checking() (spent time.Duration) {
	for _, s := range r.Standings {
		if s.Failure == nil {
			spent += s.checking
		}
	}
	return spent
}

func inInputOrder(a, b *board) int { return cmp.Compare(a.index, b.index) }

// check tries one input. After a failure it tries only boards that come earlier in the user's files, to find the first.
func (s *Standing) check(ctx context.Context, input []*board) error {
	boards := filter(input, func(b *board) bool {
		return s.runner.takes(b) && (s.Failure == nil || s.Failure.fault != judge.TimeOut && b.index < s.Failure.board.index)
	})
	slices.SortFunc(boards, inInputOrder)
	if p, ok := s.runner.(*program); ok && len(boards) > 1 {
		return p.check(ctx, boards)
	}
	return s.runAlone(ctx, boards)
}

// runAlone adds a time to those of each board.
func (s *Standing) runAlone(ctx context.Context, boards []*board) error {
	for _, b := range boards {
		took, err := s.runner.alone(ctx, b)
		if err = cmp.Or(ctx.Err(), err); err != nil {
			return err
		}
		s.times[b] = append(s.times[b], took)
	}
	return nil
}

// note keeps an error that is the solver's failure, and returns errDropped for it.
func (s *Standing) note(err error) error {
	if failure, ok := errors.AsType[*Failure](err); ok {
		s.Failure, s.boards = failure, nil
		return errDropped
	}
	return err
}

// measure times the solvers that have not failed: in rounds, and then board by board.
func (r *Ranking) measure(ctx context.Context, budget time.Duration) error {
	deadline := time.Now().Add(budget)
	r.Rounds = 0
	for _, s := range r.Standings {
		s.boards = filter(r.timed, func(b *board) bool { return s.Failure == nil && s.runner.takes(b) })
	}
	solvers := r.contenders()
	if len(solvers) == 0 {
		return nil
	}
	// A solver that takes only some boards is held against one that takes the most, on the same boards.
	// Of several, that is the first, which is the default variant if it takes part.
	r.pacer = slices.MaxFunc(solvers, func(a, b *Standing) int { return len(a.boards) - len(b.boards) })
	var loads []*workload
	load := func(s *Standing, boards []*board) *workload {
		loads = append(loads, &workload{solver: s, turn: s.runner.load(ctx, boards)})
		return loads[len(loads)-1]
	}
	for _, s := range solvers {
		s.work = load(s, s.boards)
	}
	for _, s := range solvers {
		if s.pace = r.pacer.work; len(s.boards) < len(r.pacer.boards) {
			s.pace = load(r.pacer, s.boards)
		}
	}

	roundsEnd := deadline.Add(-budget / 10)
	var last time.Duration
	for ; r.Rounds < stats.MinObservations || r.Rounds < mostRounds && time.Until(roundsEnd) > last/2; r.Rounds++ {
		start := time.Now()
		if err := playRound(ctx, loads, time.Until(roundsEnd)/time.Duration(mostRounds-r.Rounds)); err != nil {
			return err
		}
		last = time.Since(start)
	}
	for _, s := range slices.SortedFunc(slices.Values(solvers), func(a, b *Standing) int { return cmp.Compare(a.checking, b.checking) }) {
		if err := s.note(s.timeBoards(ctx, max(time.Until(deadline)/2, leastForPasses))); err != nil {
			return err
		}
	}
	return nil
}

// timeBoards adds passes to that of the check, over as many of the quickest boards as fit the time; the others need
// them least. A pass takes each board once, since a processor learns the branches of one that is repeated.
// It starts anywhere, as its first board finds cold caches.
func (s *Standing) timeBoards(ctx context.Context, allowed time.Duration) error {
	const fewestPasses = 3
	var quick []*board
	room := float64(allowed / fewestPasses)
	for _, b := range slices.Backward(s.slowestFirst()) {
		if room -= s.timeOn(b); room >= 0 {
			quick = append(quick, b)
		}
	}
	slices.SortFunc(quick, inInputOrder)
	for n, start := 1, time.Now(); n < mostPasses && len(quick) > 0 && time.Since(start) < allowed; n++ {
		first := rand.N(len(quick))
		if err := s.runAlone(ctx, slices.Concat(quick[first:], quick[:first])); err != nil {
			return err
		}
	}
	return nil
}

// contenders returns the solvers that are timed.
func (r *Ranking) contenders() []*Standing {
	return filter(r.Standings, func(s *Standing) bool { return len(s.boards) > 0 })
}

// A workload is a solver on some boards, with what each round has measured.
type workload struct {
	solver *Standing
	turn   func() (reading, error)
	rounds [figures][]float64
}

// playRound has the workloads take turns in random order. Each gets an equal part of span, and at least one turn.
func playRound(ctx context.Context, loads []*workload, span time.Duration) error {
	spent := make([]time.Duration, len(loads))
	readings := make([][figures][]float64, len(loads))
	share := span / time.Duration(len(loads))
	for played := true; played; {
		played = false
		for _, i := range rand.Perm(len(loads)) {
			// A further turn must fit, if it takes as long as the others did.
			if turns := len(readings[i][total]); turns > 0 && spent[i]+spent[i]/time.Duration(turns) > share {
				continue
			}
			start := time.Now()
			got, err := loads[i].turn()
			if err = cmp.Or(ctx.Err(), err); err != nil {
				return loads[i].solver.note(err)
			}
			spent[i], played = spent[i]+time.Since(start), true
			for f, value := range got {
				readings[i][f] = append(readings[i][f], value)
			}
		}
	}
	for i, w := range loads {
		for f, values := range readings[i] {
			w.rounds[f] = append(w.rounds[f], stats.TrimmedMean(values).Centre)
		}
	}
	return nil
}
