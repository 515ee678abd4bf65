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
	"slices"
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

	CPU []int // values of GOMAXPROCS as for 'go test -cpu'; nil is the machine's

	SampleTime time.Duration // the least length of a sample, which is never below 60 ms
	Timeout    time.Duration // the longest wait for one sample; 0 is ten minutes
	NoPinning  bool          // never confine a benchmark to one core

	// Progress, if set, is told how many steps are done and how many are planned; 0 is not known yet.
	Progress func(done, planned int)
}

func (s Suite) withDefaults() (Suite, error) {
	if s.SampleTime < 0 || s.Timeout < 0 {
		return s, errors.New("a negative sample time or timeout; expected a duration such as 1s")
	}
	if len(s.CPU) == 0 {
		s.CPU = nil
	} else if least := slices.Min(s.CPU); least < 1 {
		return s, fmt.Errorf("%d in the list of CPUs; expected 1 or more", least)
	}
	if len(s.Packages) == 0 {
		s.Packages = []string{"./..."}
	}
	if s.Progress == nil {
		s.Progress = func(int, int) {}
	}
	s.Dir = cmp.Or(s.Dir, ".")
	s.Bench = cmp.Or(s.Bench, ".")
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

// A discovery is what the benchmarks of some packages did when each was run once.
type discovery struct {
	benchmarks []*gotest.Benchmark
	untimed    []string                     // a warning for each benchmark that reports no time
	omissions  map[string][]gotest.Omission // by the package's Folder
	failure    error                        // of the first benchmark that failed
}

func discover(ctx context.Context, packages []*gotest.Package, suite Suite) (discovery, error) {
	d := discovery{omissions: map[string][]gotest.Omission{}}
	for _, p := range packages {
		found, err := p.Discover(ctx, suite.Bench, suite.Skip)
		if err != nil {
			return d, err
		}
		d.omissions[p.Folder], d.failure = found.Omissions, cmp.Or(d.failure, found.Failure)
		for _, b := range found.Benchmarks {
			if b.Timed() {
				d.benchmarks = append(d.benchmarks, b)
			} else {
				d.untimed = append(d.untimed, fmt.Sprintf("%s of %s reports no ns/op and is left out", b.Name, p.ImportPath))
			}
		}
	}
	return d, nil
}

// omissionOf says why a benchmark of another side gave no result here. ok is false if it is not there at all.
func (d *discovery) omissionOf(b *gotest.Benchmark) (_ gotest.Omission, ok bool) {
	for _, omission := range d.omissions[b.Package.Folder] {
		if omission.Covers(b) {
			return omission, true
		}
	}
	return gotest.Omission{}, false
}
