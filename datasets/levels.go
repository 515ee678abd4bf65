package datasets

import (
	"context"
	"fmt"
	"iter"
	"slices"
	"strings"
	"sync/atomic"

	"github.com/zeebo/xxh3"

	"github.com/boardmill/boardmill/internal/boardid"
	"github.com/boardmill/boardmill/internal/human"
	"github.com/boardmill/boardmill/internal/pool"
	"github.com/boardmill/boardmill/solver"
)

// maxLevel is the hardest level that a puzzle can have.
const maxLevel = 5

// triesPerTask is how many groups of each level one task tries to make: enough to hide the pool's costs.
const triesPerTask = 64

// A levelRun generates one puzzle's rows. Tasks make groups in parallel, the dealers choose among them
// in order, and the chosen boards are solved and written as those of an input are.
type levelRun struct {
	*builder
	puzzle  *solver.Puzzle
	dealers []*dealer
	rows    int64 // chosen so far
}

// A candidate is one try at a group.
type candidate struct {
	dealer *dealer
	boards []solver.Board
	keys   []xxh3.Uint128
}

// generate makes the rows of all the job's puzzles, and returns their numbers.
func (b *builder) generate(ctx context.Context) (map[string]int64, error) {
	made := map[string]int64{}
	for _, name := range b.Generate {
		p, err := b.Puzzles.Find(name)
		if err != nil {
			return nil, err
		}
		run := &levelRun{builder: b, puzzle: p}
		for _, level := range b.levelsOf(p) {
			run.dealers = append(run.dealers, &dealer{level: level, quotas: make([]quota, len(b.Splits))})
		}
		// There is a further pass only if a level is used up, and others must make up for it.
		for share(run.dealers, b.Splits) {
			if err := pool.Run(ctx, b.Workers, run.tasks); err != nil {
				return nil, err
			}
		}
		run.warnOfShortage()
		made[name] = run.rows
	}
	return made, nil
}

// levelsOf returns the job's levels that a puzzle has.
func (job *Job) levelsOf(p *solver.Puzzle) (levels []int) {
	for level := 1; level <= len(p.Levels.Summaries); level++ {
		if len(job.Levels) == 0 || slices.Contains(job.Levels, level) {
			levels = append(levels, level)
		}
	}
	return levels
}

func (run *levelRun) tasks(context.Context) iter.Seq2[pool.Task[struct{}], error] {
	return func(yield func(pool.Task[struct{}], error) bool) {
		// The tasks in flight may see this list late. That wastes work, and changes no row.
		var active atomic.Pointer[[]*dealer]
		publish := func() {
			needy := slices.DeleteFunc(slices.Clone(run.dealers), func(d *dealer) bool { return !d.needsMore() })
			active.Store(&needy)
		}
		for _, d := range run.dealers {
			if d.isShort() {
				d.restart()
			}
		}
		publish()
		for first := int64(0); len(*active.Load()) > 0; first += triesPerTask {
			if !yield(run.task(*active.Load(), first, publish), nil) {
				return
			}
		}
	}
}

// task makes the tries from first on, of each level in turn, so that the levels are mixed in the rows.
func (run *levelRun) task(dealers []*dealer, first int64, afterDealing func()) pool.Task[struct{}] {
	var candidates []candidate
	chosen := generatedRows{puzzle: run.puzzle}
	e := new(examples)
	return pool.Task[struct{}]{
		Work: func(*struct{}) error {
			for try := first; try < first+triesPerTask; try++ {
				for _, d := range dealers {
					candidates = append(candidates, run.try(d, try))
				}
			}
			return nil
		},
		Sequence: func(*struct{}) (*pool.Task[struct{}], error) {
			chosen.firstRecord = run.rows + 1
			for _, c := range candidates {
				if h, ok := c.dealer.deal(c.keys, run.Splits); ok {
					chosen.add(c, h)
				}
			}
			run.rows += int64(len(chosen.boards))
			afterDealing()
			return nil, nil
		},
		Encode: func(*struct{}) error { return chosen.prepare(e, run.builder) },
		Commit: func() error {
			if len(chosen.boards) == 0 {
				return nil
			}
			run.generated += int64(len(chosen.boards))
			if run.OnProgress != nil {
				run.OnProgress(run.generated, int64(totalWeight(run.Splits))*int64(len(run.Generate)))
			}
			return run.configOf(e.rows).add(e, run.Splits)
		},
	}
}

// try makes a group that depends only on the puzzle, the seed, the level and the number of the try.
func (run *levelRun) try(d *dealer, number int64) candidate {
	var r solver.Rand
	r.Seed(xxh3.HashSeed([]byte{byte(d.level)}, run.Seed), number)
	c := candidate{dealer: d, boards: run.puzzle.Levels.Group(&r, d.level)}
	// A board's place in its group must not tell its answer.
	for i := range c.boards {
		j := r.Below(i + 1)
		c.boards[i], c.boards[j] = c.boards[j], c.boards[i]
	}
	appendKey := run.puzzle.Levels.Key
	if appendKey == nil {
		appendKey = boardid.Canonical(run.puzzle)
	}
	var text []byte
	for _, b := range c.boards {
		text = appendKey(text[:0], b)
		c.keys = append(c.keys, xxh3.Hash128(text))
	}
	return c
}

func (run *levelRun) warnOfShortage() {
	var limits, usedUp []string
	for i, split := range run.Splits {
		var taken int64
		for _, d := range run.dealers {
			taken += d.quotas[i].taken
		}
		if taken < int64(split.Weight) {
			limits = append(limits, human.Count(taken, "row")+" in "+split.Name)
		}
	}
	for _, d := range run.dealers {
		if d.usedUp {
			usedUp = append(usedUp, fmt.Sprint(d.level))
		}
	}
	if len(limits) > 0 {
		run.warn("%s has too few boards: there can be only %s", run.puzzle.Name, strings.Join(limits, " and "))
	} else if len(usedUp) > 0 {
		run.warn("%s has too few boards of level %s for equal shares, so other levels have more", run.puzzle.Name, strings.Join(usedUp, " and "))
	}
}
