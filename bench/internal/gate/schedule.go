package gate

import (
	"errors"
	"math/rand/v2"
	"slices"
	"time"
)

// A Sampler measures the benchmarks of a suite, which are known by their index.
type Sampler interface {
	// Relink gives the benchmarks a new code layout.
	Relink(benchmarks []int) error
	// Measure runs pairs of one benchmark for about span, and at least one.
	Measure(benchmark int, span time.Duration) (Round, error)
}

// ErrDropped is the error of a Sampler that gives up one benchmark. The others go on.
var ErrDropped = errors.New("the benchmark cannot be measured")

const (
	// shortestSpan is the least time for which a benchmark is measured in a round.
	shortestSpan = 100 * time.Millisecond
	// A benchmark that seems slower is measured at least this many times as long, since its verdict matters most.
	suspectSpanFactor = 3
	// A benchmark waits while it has overrun more than twice as much as another open one, and this much more.
	overrunSlack = 3 * time.Second

	defaultBudgetEach  = 4 * time.Second
	leastDefaultBudget = 30 * time.Second
	// A benchmark that seems slower goes on for this many times the default budget.
	suspectBudgetFactor = 4
)

// A Schedule runs rounds until every verdict is settled or the time is spent.
type Schedule struct {
	Rules
	// Budget is the time after which no measurement starts. If it is 0, one is chosen to fit the
	// suite, and stretched for the first look and for benchmarks that seem slower.
	Budget time.Duration
	// Seed decides the order of the benchmarks in each round.
	Seed uint64
	// Progress is told after each measurement how many are done, and how many are planned so far.
	Progress func(done, planned int)
}

// A candidate is the state of one benchmark.
type candidate struct {
	rounds  []Round
	overrun time.Duration // taken beyond the spans that it was given
	closed  bool          // it gets no more rounds
	suspect bool          // so far it seems slower
}

// nextLook returns the number of rounds at which the benchmark is assessed next.
func (c *candidate) nextLook() int {
	at, _ := slices.BinarySearch(looks[:], len(c.rounds)+1)
	return looks[at]
}

// Run returns each benchmark's rounds; with an error, those measured until then. The sampler
// starts with a layout in place.
func (s Schedule) Run(sampler Sampler) ([][]Round, error) {
	candidates := make([]candidate, s.Benchmarks)
	err := s.run(sampler, candidates)
	rounds := make([][]Round, len(candidates))
	for i, c := range candidates {
		rounds[i] = c.rounds
	}
	return rounds, err
}

func (s Schedule) run(sampler Sampler, candidates []candidate) error {
	budget := s.Budget
	if budget == 0 {
		budget = max(leastDefaultBudget, time.Duration(s.Benchmarks)*defaultBudgetEach)
	}
	begin := time.Now()
	deadline := begin.Add(budget)
	random := rand.New(rand.NewPCG(s.Seed, 0))
	for round := 0; ; round++ {
		// Under the default budget, the rounds up to the first look run however long they take. Half as
		// long again is left after them, so that the budget grows with the load on the machine.
		guaranteed := s.Budget == 0 && round < looks[0]
		if s.Budget == 0 && round == looks[0] {
			deadline = begin.Add(max(budget, time.Since(begin)*3/2))
		}
		inTime := func(c *candidate) bool {
			isExtended := s.Budget == 0 && c.suspect && time.Since(begin) < suspectBudgetFactor*deadline.Sub(begin)
			return guaranteed || isExtended || time.Now().Before(deadline)
		}
		for i := range candidates {
			candidates[i].closed = candidates[i].closed || !inTime(&candidates[i])
		}
		due := due(candidates, random, round)
		if len(due) == 0 {
			return nil
		}
		start := time.Now()
		if round > 0 {
			if err := sampler.Relink(due); err != nil {
				return err
			}
		}
		// When few benchmarks are left, measure each for longer, or linking would take most of the time.
		span := max(shortestSpan, time.Since(start)/time.Duration(len(due)))
		for _, i := range due {
			if !inTime(&candidates[i]) {
				continue
			}
			if err := s.measure(sampler, i, &candidates[i], span); err != nil {
				return err
			}
			s.tellProgress(candidates)
		}
	}
}

// due returns the benchmarks of a round in random order. After the first look, one that has overrun
// far more than another open one waits, so that a slow benchmark cannot starve the rest. And every
// other round is left to those that seem slower, if there are any.
func due(candidates []candidate, random *rand.Rand, round int) []int {
	var open []int
	var least time.Duration
	for _, i := range random.Perm(len(candidates)) {
		if c := candidates[i]; !c.closed {
			if len(open) == 0 || c.overrun < least {
				least = c.overrun
			}
			open = append(open, i)
		}
	}
	if round < looks[0] {
		return open
	}
	open = slices.DeleteFunc(open, func(i int) bool { return candidates[i].overrun > 2*least+overrunSlack })
	suspects := slices.DeleteFunc(slices.Clone(open), func(i int) bool { return !candidates[i].suspect })
	if len(suspects) > 0 && round%2 == 1 {
		return suspects
	}
	return open
}

func (s Schedule) measure(sampler Sampler, index int, c *candidate, span time.Duration) error {
	start := time.Now()
	look := c.nextLook()
	if c.suspect {
		span = max(span, suspectSpanFactor*shortestSpan)
	}
	round, err := sampler.Measure(index, span)
	if errors.Is(err, ErrDropped) {
		c.closed, c.rounds = true, nil
		return nil
	} else if err != nil {
		return err
	}
	c.rounds = append(c.rounds, round)
	if len(c.rounds) > 1 { // the first round also sizes the samples, which is not done again
		c.overrun += max(time.Since(start)-span, 0)
	}
	if len(c.rounds) < looks[0] {
		return nil
	}
	// Calling a benchmark the same raises no alarm, so that need not wait for a look.
	a := s.Assess(c.rounds)
	mayClose := len(c.rounds) == look || (a.Verdict == Same && !a.Regressed)
	c.closed = (a.Settled && mayClose) || len(c.rounds) == looks[len(looks)-1]
	c.suspect = a.Change > s.Threshold
	return nil
}

func (s Schedule) tellProgress(candidates []candidate) {
	if s.Progress == nil {
		return
	}
	var done, planned int
	for _, c := range candidates {
		done += len(c.rounds)
		if c.closed {
			planned += len(c.rounds)
		} else {
			planned += c.nextLook()
		}
	}
	s.Progress(done, planned)
}
