package bench

import (
	"context"
	"errors"
	"time"

	"golang.org/x/perf/benchfmt"

	"github.com/boardmill/boardmill/bench/internal/gate"
	"github.com/boardmill/boardmill/bench/internal/gotest"
	"github.com/boardmill/boardmill/bench/internal/results"
)

// A sampler measures the benchmarks that both sides have, for the gate.
type sampler struct {
	ctx   context.Context
	pairs []*pair
}

// A pair is the base and the head of one benchmark, with the typical sample of each round.
type pair struct {
	gotest.Group
	base, head []*benchfmt.Result
	turns      int
	// baseFailure, if not nil, is why the pair was dropped.
	baseFailure error
}

func newSampler(ctx context.Context, suite Suite, threshold float64, base, head *side) *sampler {
	s := &sampler{ctx: ctx}
	for _, b := range head.benchmarks {
		if old := base.counterpart(b); old != nil {
			group := suite.group(old, b)
			group.Threshold = max(threshold, 1) / 100 // a single pair shows no smaller change
			s.pairs = append(s.pairs, &pair{Group: group})
		}
	}
	return s
}

func (s *sampler) Relink(benchmarks []int) error {
	var packages []*gotest.Package
	for _, i := range benchmarks {
		packages = append(packages, s.pairs[i].Members[0].Package, s.pairs[i].Members[1].Package)
	}
	return link(s.ctx, packages)
}

func (s *sampler) Measure(benchmark int, span time.Duration) (gate.Round, error) {
	p := s.pairs[benchmark]
	samples, err := p.Measure(s.ctx, span)
	if failure, ok := errors.AsType[*gotest.Failure](err); ok && failure.Benchmark == p.Members[0] {
		// The head may have been about to fail in the same way.
		head := gotest.Group{Members: p.Members[1:], SampleTime: gotest.FullLength}
		if _, err = head.Measure(s.ctx, 0); err == nil {
			p.baseFailure, err = failure, gate.ErrDropped
		}
	}
	if err != nil {
		return gate.Round{}, err
	}
	base, head := samples[0], samples[1]
	p.turns += len(base)
	p.base = append(p.base, typicalOf("base", base))
	p.head = append(p.head, typicalOf("head", head))
	return gate.NewRound(base, head, p.Members[1].HigherIsBetter), nil
}

func typicalOf(side string, samples []*benchfmt.Result) *benchfmt.Result {
	typical := results.Typical(samples)
	gotest.Configure(typical, results.SideKey, side)
	return typical
}
