package bench

import (
	"bytes"
	"cmp"
	"context"
	"errors"
	"fmt"
	"math/rand/v2"
	"slices"
	"strings"

	"golang.org/x/perf/benchfmt"

	"github.com/boardmill/boardmill/bench/internal/gitrepo"
	"github.com/boardmill/boardmill/bench/internal/gotest"
	"github.com/boardmill/boardmill/bench/internal/results"
	"github.com/boardmill/boardmill/internal/store"
)

// BackfillOptions say which commits Backfill measures, and where it records them.
type BackfillOptions struct {
	Suite
	// Range is "A..B" for the commits that B has and A lacks, or one revision for all that lead to it.
	// A merge counts as one commit.
	Range  string
	Rounds int // 0 is 10

	History, Branch, Machine string // as in RecordOptions
}

// A BackfillReceipt says what Backfill did.
type BackfillReceipt struct {
	Commits, Samples int      // recorded
	Warnings         []string // among them the commits that were passed over, and why
}

// mostInTurn is the most commits whose processes are alive and take turns at one time.
const mostInTurn = 16

// A backfill is the commits of a range while they are measured.
type backfill struct {
	*workspace
	sides []*side
	// series holds for each benchmark its version at each commit that has it.
	series  [][]*gotest.Benchmark
	samples map[*gotest.Benchmark][]*benchfmt.Result // one of each round
}

// Backfill measures past commits and adds a run of each to a history. The commits take turns in
// every round, so that a machine whose speed drifts does not look like a change in the code. It
// passes over commits whose benchmarks do not build or fail.
func Backfill(ctx context.Context, options BackfillOptions) (*BackfillReceipt, error) {
	suite, err := options.withDefaults()
	if err != nil {
		return nil, err
	}
	rounds, err := roundsOrDefault(options.Rounds)
	if err != nil {
		return nil, err
	}
	if options.History == "" {
		return nil, errNoHistory
	}
	if _, err := store.LocalFolder(options.History); err != nil {
		return nil, err
	}
	w, err := newWorkspace(ctx, suite)
	if err != nil {
		return nil, err
	}
	defer w.remove()
	commits, branch, err := commitsOf(ctx, w.repo, options.Range)
	if err != nil {
		return nil, err
	}
	b := &backfill{workspace: w, samples: map[*gotest.Benchmark][]*benchfmt.Result{}}
	if err := b.buildAll(ctx, commits); err != nil {
		return nil, err
	}
	if err := b.measure(ctx, rounds); err != nil {
		return nil, err
	}
	return b.record(ctx, RecordOptions{
		History: options.History, Dir: suite.Dir, Branch: cmp.Or(options.Branch, branch), Machine: options.Machine,
	})
}

// commitsOf returns the commits of a range, oldest first, and the branch that its end names.
func commitsOf(ctx context.Context, repo *gitrepo.Repo, commitRange string) (commits []gitrepo.Commit, branch string, err error) {
	if commitRange == "" || strings.Contains(commitRange, "...") {
		return nil, "", fmt.Errorf("a range of %q; expected one such as v1.2.0..main", commitRange)
	}
	var from gitrepo.Commit
	end := commitRange
	if start, rest, bounded := strings.Cut(commitRange, ".."); bounded {
		end = cmp.Or(rest, "HEAD")
		if from, err = repo.Resolve(ctx, cmp.Or(start, "HEAD")); err != nil {
			return nil, "", err
		}
	}
	tip, err := repo.Resolve(ctx, end)
	if err != nil {
		return nil, "", err
	}
	commits, err = repo.Mainline(ctx, from.Hash, tip.Hash)
	if err == nil && len(commits) == 0 {
		err = fmt.Errorf("no commit in %s; expected the older revision first", commitRange)
	}
	return commits, repo.Branch(ctx, end), err
}

func (b *backfill) buildAll(ctx context.Context, commits []gitrepo.Commit) error {
	for _, commit := range commits {
		s, err := b.open(ctx, "commit", commit.Hash)
		if err != nil {
			return err
		}
		err = b.prepare(ctx, s)
		switch {
		case ctx.Err() != nil:
			return ctx.Err()
		case err != nil:
			b.warnings = append(b.warnings, fmt.Sprintf("passed over %s: %s", commit.Short(), brief(err)))
			s.discard()
		default:
			b.add(s)
		}
	}
	if len(b.sides) == 0 {
		return b.nothingMeasured()
	}
	return nil
}

func (b *backfill) nothingMeasured() error {
	return errors.New(strings.Join(append([]string{"no commit could be measured"}, b.warnings...), "\n"))
}

// prepare builds a commit and samples each of its benchmarks once. One that fails only when it runs
// for longer than in its discovery thus costs its own commit, and not the rounds of all.
func (b *backfill) prepare(ctx context.Context, s *side) error {
	if err := b.list(ctx, s); err != nil {
		return err
	}
	if err := b.build(ctx, s); err != nil {
		return err
	}
	if len(s.benchmarks) == 0 {
		return b.suite.nothingMatches()
	}
	for _, benchmark := range s.benchmarks {
		group := b.suite.group(benchmark)
		if _, err := group.Measure(ctx, 0); err != nil {
			return err
		}
	}
	return nil
}

func (b *backfill) add(s *side) {
	b.sides = append(b.sides, s)
	for _, benchmark := range s.benchmarks {
		at := slices.IndexFunc(b.series, func(versions []*gotest.Benchmark) bool { return sameBenchmark(versions[0], benchmark) })
		if at < 0 {
			at = len(b.series)
			b.series = append(b.series, nil)
		}
		b.series[at] = append(b.series[at], benchmark)
	}
}

func (b *backfill) measure(ctx context.Context, rounds int) error {
	var packages []*gotest.Package
	for _, benchmark := range slices.Concat(b.series...) {
		packages = append(packages, benchmark.Package)
	}
	done := 0
	for round := range rounds {
		if round > 0 {
			if err := link(ctx, packages); err != nil {
				return err
			}
		}
		for _, versions := range b.series {
			// New company in every round keeps neighbouring commits from sharing their luck.
			rand.Shuffle(len(versions), func(i, j int) { versions[i], versions[j] = versions[j], versions[i] })
			for members := range slices.Chunk(versions, mostInTurn) {
				if err := b.measureInTurn(ctx, members); err != nil {
					return err
				}
				done += len(members)
				b.suite.Progress(done, rounds*len(packages))
			}
		}
	}
	if len(b.samples) == 0 {
		return b.nothingMeasured()
	}
	return nil
}

// measureInTurn gives each member one more sample. If one fails, the group is halved until that one
// is alone, so that it costs no other commit a round.
func (b *backfill) measureInTurn(ctx context.Context, members []*gotest.Benchmark) error {
	group := b.suite.group(members...)
	samples, err := group.Measure(ctx, 0)
	switch {
	case ctx.Err() != nil:
		return ctx.Err()
	case err == nil:
		for i, member := range members {
			b.samples[member] = append(b.samples[member], samples[i]...)
		}
	case len(members) > 1:
		half := len(members) / 2
		if err := b.measureInTurn(ctx, members[:half]); err != nil {
			return err
		}
		return b.measureInTurn(ctx, members[half:])
	default:
		if warning := "left out the rounds that failed: " + brief(err); !slices.Contains(b.warnings, warning) {
			b.warnings = append(b.warnings, warning)
		}
	}
	return nil
}

// record goes from the oldest commit on, so that the order of recording is right even without git.
func (b *backfill) record(ctx context.Context, options RecordOptions) (*BackfillReceipt, error) {
	total := &BackfillReceipt{Warnings: b.warnings}
	for _, s := range b.sides {
		var samples []*benchfmt.Result
		for _, benchmark := range s.benchmarks {
			samples = append(samples, b.samples[benchmark]...)
		}
		if len(samples) == 0 {
			total.Warnings = append(total.Warnings, fmt.Sprintf("passed over %s: every round failed", s.revision))
			continue
		}
		var text bytes.Buffer
		if err := results.Write(&text, samples); err != nil {
			return nil, err
		}
		options.Revision = s.revision.Commit
		receipt, err := Record(ctx, options, Input{Name: s.revision.String(), Text: &text})
		if err != nil {
			return nil, err
		}
		total.Commits += receipt.Runs
		total.Samples += receipt.Samples
		total.Warnings = append(total.Warnings, receipt.Rejects...)
	}
	return total, nil
}
