// explains the method. The package's test files hold boardmill's own benchmarks.
package bench

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"math"
	"math/rand/v2"
	"os"
	"path/filepath"
	"runtime"
	"strings"
	"time"

	"golang.org/x/sync/errgroup"

	"github.com/boardmill/boardmill/bench/internal/gotest"
)

// defaultVariantKey is the key of the name part in which variants differ, as in Sort/variant=heap.
const defaultVariantKey = "variant"

// A Suite says which benchmarks to measure, and how. Its zero value is every benchmark in and
// below the current folder.
type Suite struct {
	Dir      string   // where to run the go command
	Packages []string // patterns as for 'go test'
	Bench    string   // a pattern as for 'go test -bench'
	Skip     string   // a pattern as for 'go test -skip'; "" leaves none out

	SampleTime time.Duration // the least length of a sample; 0 picks it
	Timeout    time.Duration // the longest wait for one sample; 0 is ten minutes
	NoPinning  bool          // never confine a benchmark to one core

	// Progress, if set, is told how many steps are done and how many are planned; 0 is not known yet.
	Progress func(done, planned int)
}

func (s Suite) withDefaults(sampleTime time.Duration) (Suite, error) {
	if s.SampleTime < 0 || s.Timeout < 0 {
		return s, errors.New("a negative sample time or timeout; expected a duration such as 10ms")
	}
	if len(s.Packages) == 0 {
		s.Packages = []string{"./..."}
	}
	if s.Progress == nil {
		s.Progress = func(int, int) {}
	}
	s.Dir = cmp.Or(s.Dir, ".")
	s.Bench = cmp.Or(s.Bench, ".")
	s.SampleTime = cmp.Or(s.SampleTime, sampleTime)
	s.Timeout = cmp.Or(s.Timeout, 10*time.Minute)
	return s, nil
}

func (s Suite) group(members ...*gotest.Benchmark) gotest.Group {
	return gotest.Group{Members: members, SampleTime: s.SampleTime, MayPin: !s.NoPinning}
}

func (s Suite) nothingMatches() error {
	if s.Skip != "" {
		return fmt.Errorf("no benchmark matches %q and not %q in %s; expected at least one", s.Bench, s.Skip, strings.Join(s.Packages, " "))
	}
	return fmt.Errorf("no benchmark matches %q in %s; expected at least one", s.Bench, strings.Join(s.Packages, " "))
}

func checkThreshold(percent float64) error {
	if math.IsNaN(percent) || math.IsInf(percent, 0) || percent < 0 {
		return fmt.Errorf("a threshold of %v; expected a percentage of 0 or more", percent)
	}
	return nil
}

func noSuchPackage(pattern string) error {
	return fmt.Errorf("no package matches %q; expected a pattern as for 'go test', inside a Go module", pattern)
}

// newScratch makes a folder for all that a command writes. Its path has no symbolic link, so that
// it equals the paths that the go command reports.
func newScratch() (dir string, remove func(), err error) {
	made, err := os.MkdirTemp("", "boardmill-")
	if err != nil {
		return "", nil, err
	}
	remove = func() { _ = os.RemoveAll(made) }
	dir, err = filepath.Abs(made)
	if err == nil {
		dir, err = filepath.EvalSymlinks(dir)
	}
	if err != nil {
		remove()
	}
	return dir, remove, err
}

// link gives the packages one new layout. They share the seed, so that code with the same
// functions lands at the same addresses.
func link(ctx context.Context, packages []*gotest.Package) error {
	seed := 1 + rand.Int32N(math.MaxInt32-1)
	group, ctx := errgroup.WithContext(ctx)
	group.SetLimit(runtime.GOMAXPROCS(0))
	seen := map[*gotest.Package]bool{}
	for _, p := range packages {
		if !seen[p] {
			seen[p] = true
			group.Go(func() error { return p.Link(ctx, seed) })
		}
	}
	return group.Wait()
}

// discover returns the packages' benchmarks, and a warning for each that reports no time.
func discover(
	ctx context.Context, packages []*gotest.Package, suite Suite,
) (timed []*gotest.Benchmark, warnings []string, err error) {
	for _, p := range packages {
		found, err := p.Discover(ctx, suite.Bench, suite.Skip)
		if err != nil {
			return nil, nil, err
		}
		for _, b := range found {
			if b.Timed() {
				timed = append(timed, b)
			} else {
				warnings = append(warnings, fmt.Sprintf("%s of %s reports no ns/op and is left out", b.Name, p.ImportPath))
			}
		}
	}
	return timed, warnings, nil
}
