package bench

import (
	"bufio"
	"cmp"
	"context"
	"errors"
	"fmt"
	"io"
	"math"
	"slices"
	"strings"
	"time"

	"github.com/boardmill/boardmill/bench/internal/gate"
	"github.com/boardmill/boardmill/bench/internal/gitrepo"
	"github.com/boardmill/boardmill/bench/internal/gotest"
	"github.com/boardmill/boardmill/bench/internal/results"
	"github.com/boardmill/boardmill/internal/human"
	"github.com/boardmill/boardmill/internal/terminal"
)

// BisectOptions say where Bisect searches, and for what.
type BisectOptions struct {
	Suite
	Good, Bad      string        // git revisions; Good is an ancestor of Bad
	Threshold      float64       // the least slowdown from Good to Bad, in percent
	Budget         time.Duration // for each comparison, as in CompareOptions
	HeadBenchmarks bool          // run the test files of Bad at every commit

	// Log, if set, is told in one line what each comparison found.
	Log func(line string)
}

// A Bisection is the outcome of Bisect.
type Bisection struct {
	Benchmark       Name   // the one that was followed
	Commit, Subject string // the first commit at which it was seen to have regressed
	// Untested are the hashes of the commits just before that one that could not be measured.
	// Any of them may be the cause instead.
	Untested []string
	// Others are the benchmarks that regressed too, and were not followed. Their cause may be another commit.
	Others   []Change
	Warnings []string
}

// A bisector narrows down where one benchmark regressed, by comparing commits with the good one.
type bisector struct {
	*workspace
	options   BisectOptions
	good, bad *side
	unit      string   // in which the benchmark regressed
	step      criteria // for one commit
	result    Bisection
}

// Bisect finds the commit that made a benchmark slower or, if none is, made one allocate more. Of
// several such benchmarks it follows the one that changed most. It passes over commits at which
// the benchmark does not build, fails or is missing.
func Bisect(ctx context.Context, options BisectOptions) (*Bisection, error) {
	suite, err := options.withDefaults()
	if err != nil {
		return nil, err
	}
	if options.Good == "" || options.Bad == "" {
		return nil, errors.New("no good or no bad commit; expected a git revision for each")
	}
	if options.Log == nil {
		options.Log = func(string) {}
	}
	whole, err := newCriteria(options.Threshold, options.Budget, []string{"time", "allocs"})
	if err != nil {
		return nil, err
	}
	w, err := newWorkspace(ctx, suite)
	if err != nil {
		return nil, err
	}
	defer w.remove()
	b := &bisector{workspace: w, options: options}
	if err := b.findRegression(ctx, whole); err != nil {
		return nil, err
	}
	if err := b.search(ctx); err != nil {
		return nil, err
	}
	return &b.result, nil
}

// findRegression compares the two ends, and narrows the suite to the benchmark to follow.
func (b *bisector) findRegression(ctx context.Context, whole criteria) (err error) {
	if b.good, err = b.open(ctx, "good", b.options.Good); err != nil {
		return err
	}
	if b.bad, err = b.open(ctx, "bad", b.options.Bad); err != nil {
		return err
	}
	good, bad := b.good.revision, b.bad.revision
	if good.Commit == bad.Commit || !b.repo.IsAncestor(ctx, good.Commit, bad.Commit) {
		return fmt.Errorf("%s does not come before %s; expected the good commit to be an ancestor of the bad one", good, bad)
	}
	if err := b.buildSides(ctx, b.good, b.bad, b.options.HeadBenchmarks); err != nil {
		return err
	}
	c, pairs, err := b.compare(ctx, b.good, b.bad, whole)
	if err := cmp.Or(ctx.Err(), err); err != nil {
		return err
	}
	if !c.Regressed {
		found := fmt.Sprintf("%s against %s: %s; expected a benchmark that is slower or allocates more", bad, good, c.Summary())
		return errors.New(strings.Join(append([]string{found}, c.Warnings...), "\n"))
	}
	worst := slices.MaxFunc(c.Benchmarks, compareRegressions)
	followed := pairs[slices.Index(c.Benchmarks, worst)].Members[1]
	b.suite.Bench = followed.Pattern()
	b.result = Bisection{Benchmark: worst.Name, Warnings: b.warnings}
	b.result.Others = slices.DeleteFunc(slices.Clone(c.Benchmarks), func(other Change) bool { return !other.Fails || other == worst })
	b.good.benchmarks, b.good.unchanged = []*gotest.Benchmark{b.good.counterpart(followed)}, nil
	for _, changed := range c.ChangedTests {
		if changed.Package == worst.Package {
			b.result.Warnings = append(b.result.Warnings, changed.note(plain.quote))
		}
	}
	b.unit = results.Allocations
	b.step = whole
	if worst.isSlower() {
		// A commit is bad if it has more than half of the slowdown, which is the easiest line to judge against.
		b.unit = results.Time
		b.step.threshold = 100 * (math.Sqrt(1+worst.Percent/100) - 1)
	}
	b.step.units = []string{b.unit}
	b.options.Log(fmt.Sprintf("following %s: %s from %s to %s", results.Short(worst.Name.Name), b.describe(worst), good, bad))
	return nil
}

// compareRegressions ranks slower benchmarks above those that only allocate more, and those above the rest.
func compareRegressions(a, b Change) int {
	slowdown := func(c Change) float64 {
		if c.isSlower() {
			return c.Percent
		}
		return 0
	}
	extra := func(c Change) float64 {
		if c.MoreAllocations {
			return c.Head.Allocations - c.Base.Allocations
		}
		return 0
	}
	return cmp.Or(cmp.Compare(slowdown(a), slowdown(b)), cmp.Compare(extra(a), extra(b)))
}

func (b *bisector) describe(c Change) string {
	if b.unit == results.Time {
		return human.Change(c.Percent)
	}
	return countCell(c.Base.Allocations, c.Head.Allocations) + " " + results.Allocations
}

// search halves the suspects until only the bad commit is left, and those that cannot be measured.
func (b *bisector) search(ctx context.Context) error {
	bad := b.bad.revision.Commit
	good := []string{b.good.revision.Commit}
	passedOver := map[string]bool{}
	for {
		suspects, err := b.repo.Suspects(ctx, bad, good)
		if err != nil {
			return err
		}
		suspects = slices.DeleteFunc(suspects, func(hash string) bool { return hash == bad })
		next := slices.IndexFunc(suspects, func(hash string) bool { return !passedOver[hash] })
		if next < 0 {
			commit, err := b.repo.Resolve(ctx, bad)
			b.result.Commit = commit.Hash
			b.result.Subject = commit.Subject
			b.result.Untested = suspects
			return err
		}
		commit, err := b.repo.Resolve(ctx, suspects[next])
		if err != nil {
			return err
		}
		c, err := b.measure(ctx, commit)
		switch {
		case ctx.Err() != nil:
			return ctx.Err()
		case err != nil:
			passedOver[commit.Hash] = true
			b.options.Log(fmt.Sprintf("passed over  %s: %s", commit.Short(), brief(err)))
		case b.isBad(commit, c):
			bad = commit.Hash
			b.options.Log(fmt.Sprintf("bad  %8s  %s", b.describe(c.Benchmarks[0]), commit.Short()))
		default:
			good = append(good, commit.Hash)
			b.options.Log(fmt.Sprintf("good %8s  %s", b.describe(c.Benchmarks[0]), commit.Short()))
		}
	}
}

// measure compares a commit with the good one, in the one benchmark that is followed.
func (b *bisector) measure(ctx context.Context, commit gitrepo.Commit) (*Comparison, error) {
	s, err := b.open(ctx, "commit", commit.Hash)
	if err != nil {
		return nil, err
	}
	defer s.discard()
	if b.options.HeadBenchmarks {
		if err := s.takeTests(b.bad); err != nil {
			return nil, err
		}
	}
	if err := b.list(ctx, s); err != nil {
		return nil, err
	}
	folder := b.good.benchmarks[0].Package.Folder
	s.packages = slices.DeleteFunc(s.packages, func(p *gotest.Package) bool { return p.Folder != folder })
	if err := b.build(ctx, s); err != nil {
		return nil, err
	}
	c, _, err := b.compare(ctx, b.good, s, b.step)
	if err != nil {
		return nil, err
	}
	if len(c.Benchmarks) == 0 || c.Benchmarks[0].Rounds == 0 {
		return nil, errors.New("the benchmark is not there, or the budget gave it no round")
	}
	return c, nil
}

// isBad goes by the estimate where the verdict on the unit that is followed is in doubt, and warns of that.
func (b *bisector) isBad(commit gitrepo.Commit, step *Comparison) bool {
	c := step.Benchmarks[0]
	verdict := c.Verdict
	for _, metric := range step.Metrics {
		if metric.Unit == b.unit {
			verdict = metric.Verdict
		}
	}
	if verdict != string(gate.Inconclusive) && verdict != string(gate.ProbablySlower) {
		return c.Fails
	}
	b.result.Warnings = append(b.result.Warnings, fmt.Sprintf(
		"%.7s was inconclusive at %s, so it was taken for the nearer of good and bad; confirm the result with a comparison",
		commit.Hash, b.describe(c)))
	if b.unit == results.Time {
		return c.Percent > b.step.threshold
	}
	return math.Round(c.Head.Allocations) > math.Round(c.Base.Allocations)
}

// brief returns the start of an error on one line.
func brief(err error) string {
	const mostLines = 3 // what failed, the package, and the compiler's first complaint
	lines := strings.Split(err.Error(), "\n")
	return strings.Join(lines[:min(len(lines), mostLines)], " ")
}

// WriteText writes the outcome. Its last line names the commit by hash and subject.
func (b *Bisection) WriteText(w io.Writer) error {
	out := bufio.NewWriter(w)
	for _, other := range b.Others {
		change := human.Change(other.Percent)
		if !other.isSlower() {
			change = countCell(other.Base.Allocations, other.Head.Allocations) + " " + results.Allocations
		}
		fmt.Fprintf(out, "not followed: %s of %s, %s\n", terminal.Printable(results.Short(other.Name.Name)), other.Package, change)
	}
	if len(b.Untested) > 0 {
		fmt.Fprintf(out, "the cause may also be a commit before it that could not be measured: %s\n", strings.Join(b.Untested, " "))
	}
	fmt.Fprintf(out, "first bad commit: %s %s\n", b.Commit, terminal.Printable(b.Subject))
	return out.Flush()
}
