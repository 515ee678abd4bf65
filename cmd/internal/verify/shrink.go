package verify

import (
	"context"
	"iter"

	"github.com/zeebo/xxh3"

	"github.com/boardmill/boardmill/internal/judge"
)

// shrink moves to simpler trials that fail in the same way, until there is none or the time is up.
// With an error it still returns the simplest so far.
func (s session) shrink(ctx context.Context, start failedTrial) (*counterexample, error) {
	s.onFailure(start.puzzle.Name + ": " + start.what() + " on " + start.origins[start.board])
	budget, cancel := context.WithTimeout(ctx, s.shrinkTime)
	defer cancel()

	c := &counterexample{failedTrial: start}
	ruledOut := map[xxh3.Uint128]bool{}
	// After a step the search resumes at the same index, since the larger steps before it have just
	// been tried. It ends when a search from index 0 finds nothing.
	from := 0
	for {
		found, index, err := s.firstSimpler(budget, c.failedTrial, from, ruledOut)
		switch {
		case ctx.Err() != nil:
			c.cutShort = "Shrinking was interrupted."
			return c, ctx.Err()
		case found != nil:
			from = index
			if len(found.boards) < len(c.boards) {
				from = 0 // with fewer boards, the indexes mean other steps
			}
			c.failedTrial = *found
			c.shrunk = true
		case budget.Err() != nil:
			if s.shrinkTime > 0 {
				c.cutShort = "Shrinking ran out of time; a longer --shrink-time may find a smaller input."
			}
			return c, nil
		case err != nil:
			return c, err
		case from == 0:
			return c, nil
		default:
			from = 0
		}
	}
}

// firstSimpler returns the first trial of simpler(f), from an index on, that has the same fault, and
// its index. ruledOut holds the hashes of inputs that lack the fault: it skips those, and adds to them.
func (s session) firstSimpler(
	ctx context.Context, f failedTrial, from int, ruledOut map[xxh3.Uint128]bool,
) (found *failedTrial, index int, err error) {
	var started []int // the indexes of the trials that were handed out
	candidates := func(ctx context.Context) iter.Seq[trial] {
		return func(yield func(trial) bool) {
			at := -1
			for t := range simpler(f) {
				at++
				if at < from || ruledOut[xxh3.Hash128(t.input())] {
					if ctx.Err() != nil {
						return
					}
					continue
				}
				started = append(started, at)
				if !yield(t) {
					return
				}
			}
		}
	}
	// Another goroutine reads ruledOut during the search, so new hashes wait here until it has ended.
	var lacking []xxh3.Uint128
	found, err = s.firstFailure(ctx, candidates, func(t trial, v verdict) bool {
		if v.failure != nil && v.failure.fault == f.fault {
			return true
		}
		lacking = append(lacking, xxh3.Hash128(t.input()))
		return false
	})
	for _, hash := range lacking {
		ruledOut[hash] = true
	}
	if found == nil {
		return nil, 0, err
	}
	return found, started[len(lacking)], nil
}

// simpler yields trials with fewer boards, and then with simpler ones.
// If a board is one that the judge may set, so is each board that replaces it.
func simpler(f failedTrial) iter.Seq[trial] {
	return func(yield func(trial) bool) {
		n := len(f.boards)
		if n > 1 && !yield(f.with(f.board+1, n).with(0, f.board)) {
			return
		}
		for size := n / 2; size > 0; size /= 2 {
			for to := n; to > 0; to -= size {
				if !yield(f.with(max(to-size, 0), to)) {
					return
				}
			}
		}
		p := f.puzzle
		for i := n - 1; i >= 0 && p.Shrink != nil; i-- {
			wasPromised := judge.Promised(p, f.boards[i])
			for b := range p.Shrink(f.boards[i]) {
				if (!wasPromised || judge.Promised(p, b)) && !yield(f.with(i, i+1, b)) {
					return
				}
			}
		}
	}
}
