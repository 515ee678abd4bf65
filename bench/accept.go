package bench

import (
	"context"
	"fmt"
	"regexp"

	"github.com/boardmill/boardmill/bench/internal/results"
)

const acceptTrailer = "Benchmark-Accept"

// An acceptance lets the intended changes of some benchmarks through the gate.
type acceptance struct {
	pattern *regexp.Regexp
	source  string // where a person finds it
}

type acceptances []acceptance

func acceptancesOf(patterns []string) (all acceptances, err error) {
	for _, pattern := range patterns {
		if pattern == "" { // as an unset variable gives; it would match everything
			continue
		}
		if err := all.add(pattern, "--accept "+pattern); err != nil {
			return nil, err
		}
	}
	return all, nil
}

func (all *acceptances) add(pattern, source string) error {
	compiled, err := regexp.Compile(pattern)
	if err != nil {
		return fmt.Errorf("%s: %w; expected a regular expression for the names of benchmarks", source, err)
	}
	*all = append(*all, acceptance{compiled, source})
	return nil
}

// addTrailers adds those of the commits that the head has and the base lacks. A malformed one
// only gives a warning, since a commit's message may be past mending.
func (all *acceptances) addTrailers(ctx context.Context, w *workspace, base, head Revision) error {
	trailers, err := w.repo.Trailers(ctx, acceptTrailer, base.Commit, head.Commit)
	for _, trailer := range trailers {
		if err := all.add(trailer.Value, fmt.Sprintf("%s: %s in %.7s", acceptTrailer, trailer.Value, trailer.Commit)); err != nil {
			w.warnings = append(w.warnings, err.Error())
		}
	}
	return err
}

// sourceFor returns that of the first acceptance that matches a name, with or without "Benchmark", or "".
func (all acceptances) sourceFor(name Name) string {
	for _, a := range all {
		if a.pattern.MatchString(name.Name) || a.pattern.MatchString(results.Short(name.Name)) {
			return a.source
		}
	}
	return ""
}

// apply lets the accepted benchmarks of a comparison pass.
func (all acceptances) apply(c *Comparison) {
	c.Regressed = false
	for i := range c.Benchmarks {
		change := &c.Benchmarks[i]
		if source := all.sourceFor(change.Name); change.Fails && source != "" {
			change.Fails, change.Accepted = false, source
		}
		c.Regressed = c.Regressed || change.Fails
	}
}
