package bench

import (
	"cmp"
	"context"
	"fmt"
	"math/rand/v2"

	"github.com/boardmill/boardmill/bench/internal/gotest"
	"github.com/boardmill/boardmill/bench/internal/results"
)

const defaultRounds = 10

// RunOptions say what Run measures.
type RunOptions struct {
	Suite
	Rounds     int    // 0 is 10
	VariantKey string // variants differ in the name part KEY=...; "" is "variant"
}

// Results are the outcome of Run.
type Results struct {
	Warnings []string
	families []*family
}

// A family is the variants of one job, which are measured together.
type family struct {
	results.Family
	gotest.Group
	pkg     *gotest.Package
	samples gotest.Samples // a column for each round
}

// Run measures every benchmark once a round, the variants of one job together.
func Run(ctx context.Context, options RunOptions) (*Results, error) {
	suite, err := options.withDefaults()
	if err != nil {
		return nil, err
	}
	rounds, err := roundsOrDefault(options.Rounds)
	if err != nil {
		return nil, err
	}
	scratch, remove, err := newScratch()
	if err != nil {
		return nil, err
	}
	defer remove()
	r, packages, err := findFamilies(ctx, suite, scratch, cmp.Or(options.VariantKey, defaultVariantKey))
	if err != nil {
		return nil, err
	}
	for round := range rounds {
		if round > 0 {
			if err := link(ctx, packages); err != nil {
				return nil, err
			}
		}
		for done, i := range rand.Perm(len(r.families)) {
			f := r.families[i]
			samples, err := f.Measure(ctx, 0)
			if err != nil {
				return nil, err
			}
			for variant := range samples {
				f.samples[variant] = append(f.samples[variant], samples[variant]...)
			}
			suite.Progress(round*len(r.families)+done+1, rounds*len(r.families))
		}
	}
	return r, nil
}

func roundsOrDefault(rounds int) (int, error) {
	if rounds < 0 {
		return 0, fmt.Errorf("%d rounds; expected 1 or more", rounds)
	}
	return cmp.Or(rounds, defaultRounds), nil
}

// findFamilies builds the suite and groups its benchmarks. used holds the package of each family.
func findFamilies(ctx context.Context, suite Suite, scratch, key string) (r *Results, used []*gotest.Package, err error) {
	tree := &gotest.Tree{Dir: suite.Dir, Scratch: scratch, Timeout: suite.Timeout, CPU: suite.CPU}
	packages, unmatched, err := tree.Packages(ctx, suite.Packages)
	if err != nil {
		return nil, nil, err
	}
	if len(unmatched) > 0 {
		return nil, nil, noSuchPackage(unmatched[0])
	}
	if err := link(ctx, packages); err != nil {
		return nil, nil, err
	}
	r = &Results{}
	for _, pkg := range packages {
		found, err := discover(ctx, []*gotest.Package{pkg}, suite)
		if err := cmp.Or(err, found.failure); err != nil {
			return nil, nil, err
		}
		r.Warnings = append(r.Warnings, found.untimed...)
		names := make([]string, len(found.benchmarks))
		for i, b := range found.benchmarks {
			names[i] = b.Name
		}
		for _, named := range results.Families(names, key, suite.CPU != nil) {
			f := &family{Family: named, pkg: pkg, Group: suite.group(), samples: make(gotest.Samples, len(named.Members))}
			for _, i := range named.Members {
				f.Group.Members = append(f.Group.Members, found.benchmarks[i])
			}
			r.families = append(r.families, f)
			used = append(used, pkg)
		}
	}
	if len(r.families) == 0 {
		return nil, nil, suite.nothingMatches()
	}
	return r, used, nil
}

// Benchmarks returns how many benchmarks were measured.
func (r *Results) Benchmarks() (n int) {
	for _, f := range r.families {
		n += len(f.Variants)
	}
	return n
}
