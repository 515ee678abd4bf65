package bench

import (
	"bytes"
	"context"
	"os"
	"path"
	"runtime"
	"slices"

	"golang.org/x/sync/errgroup"

	"github.com/boardmill/boardmill/bench/internal/access"
	"github.com/boardmill/boardmill/bench/internal/gotest"
)

// setUnchangedAside takes the packages that need no measuring off both sides, and notes their benchmarks in the base.
// Those have the same test binary and test files on both sides, and read no other file that differs.
func (w *workspace) setUnchangedAside(ctx context.Context, base, head *side) error {
	headCommit := head.revision.Commit
	if head.revision.Ref == "" {
		headCommit = ""
	}
	differing, err := w.repo.Differences(ctx, base.revision.Commit, headCommit)
	if err != nil {
		return err
	}
	alike := make([]bool, len(base.packages))
	group, groupCtx := errgroup.WithContext(ctx)
	group.SetLimit(runtime.GOMAXPROCS(0))
	for i, old := range base.packages {
		if at := slices.IndexFunc(head.packages, func(p *gotest.Package) bool { return p.Folder == old.Folder }); at >= 0 {
			group.Go(func() (err error) {
				alike[i], err = base.buildsAlike(groupCtx, old, head.packages[at], differing)
				return err
			})
		}
	}
	if err := group.Wait(); err != nil {
		return err
	}

	// Only running its benchmarks shows which files a package reads. If one fails here, the usual binary must tell why.
	for i, old := range slices.Clone(base.packages) {
		if !alike[i] {
			continue
		}
		var found discovery
		isRead := access.Reads(base.root, differing, func() { found, err = discover(ctx, []*gotest.Package{old}, w.suite) })
		if isRead || err != nil || found.failure != nil {
			continue
		}
		base.unchanged = append(base.unchanged, found.benchmarks...)
		isIt := func(p *gotest.Package) bool { return p.Folder == old.Folder }
		base.packages, head.packages = slices.DeleteFunc(base.packages, isIt), slices.DeleteFunc(head.packages, isIt)
	}
	return ctx.Err()
}

// buildsAlike reports whether a package of this side and its later version have the same test files and
// test binary, which does not name a file that only the later one can open.
func (s *side) buildsAlike(ctx context.Context, old, later *gotest.Package, differing []string) (bool, error) {
	if files, err := differingTestFiles(old.Dir(), later.Dir()); err != nil || len(files) > 0 {
		return false, err
	}
	laterBinary, err := later.LinkReproducibly(ctx)
	if err != nil {
		return false, err
	}
	binary, err := old.LinkReproducibly(ctx)
	namesNewFile := func(name string) bool {
		return path.Ext(name) != ".go" && s.lacks(name) && bytes.Contains(binary, []byte(path.Base(name)))
	}
	return bytes.Equal(binary, laterBinary) && !slices.ContainsFunc(differing, namesNewFile), err
}

// lacks reports whether the side has no file at a path from the repository's root.
func (s *side) lacks(name string) bool {
	_, err := os.Lstat(path.Join(s.root, name))
	return err != nil
}
