package bench

import (
	"cmp"
	"context"
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"github.com/boardmill/boardmill/bench/internal/gitrepo"
	"github.com/boardmill/boardmill/bench/internal/gotest"
)

// A workspace builds versions of one repository's code, outside its checkout.
type workspace struct {
	repo     *gitrepo.Repo
	suite    Suite
	scratch  string
	env      []string
	warnings []string
	remove   func()
}

// A side is one version of the code, such as the base or the head of a comparison.
type side struct {
	revision  Revision
	root      string // of its copy of the repository, or of the checkout
	scratch   string // holds all that was written for it
	tree      *gotest.Tree
	packages  []*gotest.Package
	unmatched []string
	discovery
	// unchanged holds the benchmarks of the packages that the other side of a comparison has alike. Only a base has any.
	unchanged []*gotest.Benchmark
}

// A Revision is the version of the code on one side.
type Revision struct {
	Ref    string `json:"ref"`    // as given; empty for the working tree
	Commit string `json:"commit"` // for the working tree, the commit checked out
}

func (r Revision) String() string {
	short := r.Commit[:min(len(r.Commit), 7)]
	switch {
	case r.Ref == "":
		return "the working tree"
	case strings.HasPrefix(r.Commit, r.Ref):
		return short
	}
	return fmt.Sprintf("%s (%s)", r.Ref, short)
}

// newWorkspace takes a suite with its defaults. The caller must call remove.
func newWorkspace(ctx context.Context, suite Suite) (*workspace, error) {
	repo, err := gitrepo.Open(ctx, suite.Dir)
	if err != nil {
		return nil, err
	}
	w := &workspace{repo: repo, suite: suite}
	if w.scratch, w.remove, err = newScratch(); err != nil {
		return nil, err
	}
	if err := w.chooseGoWork(ctx); err != nil {
		w.remove()
		return nil, err
	}
	return w, nil
}

// chooseGoWork turns off a go.work file that git does not track: only the working tree would be built with it.
func (w *workspace) chooseGoWork(ctx context.Context) error {
	out, err := (&gotest.Tree{Dir: w.suite.Dir, Scratch: w.scratch}).Go(ctx, "env", "GOWORK")
	if err != nil {
		return err
	}
	switch goWork := strings.TrimSpace(string(out)); {
	case goWork == "" || goWork == "off":
	case w.repo.Tracks(ctx, goWork):
		w.env = []string{"GOWORK=auto"} // each side finds its own
	default:
		w.env = []string{"GOWORK=off"}
		w.warnings = append(w.warnings, goWork+" is not in the repository, so both sides are built without it")
	}
	return nil
}

// openSides opens and builds the base and the head of a comparison. With headTests, the base gets the head's test files.
func (w *workspace) openSides(ctx context.Context, baseRef, headRef string, headTests bool) (base, head *side, err error) {
	if base, err = w.open(ctx, "base", baseRef); err != nil {
		return nil, nil, err
	}
	if head, err = w.open(ctx, "head", headRef); err != nil {
		return nil, nil, err
	}
	return base, head, w.buildSides(ctx, base, head, headTests)
}

func (w *workspace) buildSides(ctx context.Context, base, head *side, headTests bool) error {
	if err := w.list(ctx, head); err != nil {
		return err
	}
	if headTests {
		if err := base.takeTests(head); err != nil {
			return err
		}
	}
	if err := w.list(ctx, base); err != nil {
		return err
	}
	for _, pattern := range head.unmatched {
		if slices.Contains(base.unmatched, pattern) {
			return noSuchPackage(pattern)
		}
	}
	if err := w.setUnchangedAside(ctx, base, head); err != nil {
		return err
	}
	if err := link(ctx, slices.Concat(head.packages, base.packages)); err != nil {
		return err
	}
	if err := w.discover(ctx, head); err != nil || head.failure != nil {
		return cmp.Or(err, head.failure)
	}
	if err := w.discover(ctx, base); err != nil {
		return err
	}
	if len(head.benchmarks)+len(base.benchmarks)+len(base.unchanged) == 0 {
		return w.suite.nothingMatches()
	}
	w.warnings = append(w.warnings, head.untimed...)
	return nil
}

// build links the packages that are listed for a side, and finds their benchmarks, none of which may fail.
func (w *workspace) build(ctx context.Context, s *side) error {
	if err := link(ctx, s.packages); err != nil {
		return err
	}
	err := w.discover(ctx, s)
	return cmp.Or(err, s.failure)
}

// open returns the side of a git revision, exported to a scratch folder, or for "" that of the
// working tree. Errors call it by its role.
func (w *workspace) open(ctx context.Context, role, ref string) (*side, error) {
	commit, err := w.repo.Resolve(ctx, cmp.Or(ref, "HEAD"))
	if err != nil {
		return nil, err
	}
	s := &side{revision: Revision{Ref: ref, Commit: commit.Hash}, root: w.repo.Root}
	if s.scratch, err = os.MkdirTemp(w.scratch, role); err != nil {
		return nil, err
	}
	s.tree = &gotest.Tree{Label: fmt.Sprintf("%s, %s", role, s.revision), Scratch: s.scratch, Env: w.env, Timeout: w.suite.Timeout, CPU: w.suite.CPU}
	if ref != "" {
		s.root = s.scratch + "-source" // not within scratch, where the go command would ignore its go.mod
		if err := w.repo.Export(ctx, commit.Hash, s.root); err != nil {
			return nil, fmt.Errorf("%s: %w", s.tree.Label, err)
		}
		s.tree.CopyRoot = s.root
		s.tree.OriginalRoot = w.repo.Root
	}
	s.tree.Dir = filepath.Join(s.root, w.repo.Prefix)
	return s, os.MkdirAll(s.tree.Dir, 0o777) // the folder may be newer than the commit
}

// discard frees the disk space of a side before the workspace is removed.
func (s *side) discard() {
	_ = os.RemoveAll(s.scratch)
	if s.tree.CopyRoot != "" {
		_ = os.RemoveAll(s.tree.CopyRoot)
	}
}

func (w *workspace) list(ctx context.Context, s *side) error {
	patterns := slices.Clone(w.suite.Packages)
	for i, pattern := range patterns { // an absolute path would lead back to the working tree
		if relative, err := filepath.Rel(filepath.Join(w.repo.Root, w.repo.Prefix), pattern); err == nil {
			patterns[i] = "./" + filepath.ToSlash(relative)
		}
	}
	packages, unmatched, err := s.tree.Packages(ctx, patterns)
	s.packages = packages
	for _, pattern := range unmatched {
		s.unmatched = append(s.unmatched, w.suite.Packages[slices.Index(patterns, pattern)])
	}
	return err
}

func (w *workspace) discover(ctx context.Context, s *side) (err error) {
	s.discovery, err = discover(ctx, s.packages, w.suite)
	return err
}

// counterpart returns the side's benchmark that stands for b, or nil.
func (s *side) counterpart(b *gotest.Benchmark) *gotest.Benchmark {
	for _, own := range s.benchmarks {
		if sameBenchmark(own, b) {
			return own
		}
	}
	return nil
}

func sameBenchmark(a, b *gotest.Benchmark) bool {
	return a.Name == b.Name && a.Package.Folder == b.Package.Folder
}
