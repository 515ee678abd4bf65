package bench

import (
	"bytes"
	"errors"
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"github.com/boardmill/boardmill/bench/internal/gotest"
)

// ChangedTests are the test files of a package that differ between the sides of a comparison, or
// that one side lacks: its _test.go files and those in its testdata folder.
type ChangedTests struct {
	Package string   `json:"package"`
	Files   []string `json:"files"`
}

// changedTests looks at the packages that have a benchmark on both sides.
func changedTests(base, head *side) ([]ChangedTests, error) {
	changed := []ChangedTests{}
	seen := map[*gotest.Package]bool{}
	for _, b := range head.benchmarks {
		old := base.counterpart(b)
		if old == nil || seen[b.Package] {
			continue
		}
		seen[b.Package] = true
		files, err := differingTestFiles(old.Package.Dir(), b.Package.Dir())
		if err != nil {
			return nil, err
		}
		if len(files) > 0 {
			changed = append(changed, ChangedTests{Package: b.Package.ImportPath, Files: files})
		}
	}
	return changed, nil
}

func differingTestFiles(oneDir, otherDir string) ([]string, error) {
	one, oneErr := testFiles(oneDir)
	other, otherErr := testFiles(otherDir)
	names := slices.Compact(slices.Sorted(slices.Values(slices.Concat(one, other))))
	return slices.DeleteFunc(names, func(name string) bool {
		a, aErr := os.ReadFile(filepath.Join(oneDir, name))
		b, bErr := os.ReadFile(filepath.Join(otherDir, name))
		return (aErr == nil) == (bErr == nil) && bytes.Equal(a, b)
	}), errors.Join(oneErr, otherErr)
}

// testFiles returns the paths of a package's test files within its folder, which need not exist.
func testFiles(dir string) (names []string, err error) {
	err = fs.WalkDir(os.DirFS(dir), ".", func(name string, entry fs.DirEntry, err error) error {
		isData := name == "testdata" || strings.HasPrefix(name, "testdata/")
		switch {
		case errors.Is(err, fs.ErrNotExist):
		case err != nil:
			return err
		case entry.IsDir() && name != "." && !isData:
			return fs.SkipDir
		case !entry.IsDir() && (isData || strings.HasSuffix(name, "_test.go")):
			names = append(names, name)
		}
		return nil
	})
	return names, err
}

// takeTests replaces the test files of an exported side with those of another side's packages.
// A package whose code this side lacks is left out, so that its benchmarks count as added.
func (s *side) takeTests(from *side) error {
	s.tree.Label += " with the test files of " + from.revision.String()
	s.tree.BuildAdvice = "all test files of a package must build on both sides: commit the change to the benchmarks " +
		"on its own and take that commit as the base, or put the tests of new code behind a build tag"
	// A commit can hold a symbolic link that leads anywhere, and nothing outside the export may be written.
	export, err := os.OpenRoot(s.tree.CopyRoot)
	if err != nil {
		return err
	}
	defer func() { _ = export.Close() }()
	for _, p := range from.packages {
		folder, err := filepath.Rel(from.root, p.Dir())
		if err != nil || !filepath.IsLocal(folder) {
			continue // a dependency
		}
		if holdsCode(p.Dir()) && !holdsCode(filepath.Join(s.root, folder)) {
			continue
		}
		if err := copyTestFiles(export, folder, p.Dir()); err != nil {
			return err
		}
	}
	return nil
}

func holdsCode(dir string) bool {
	entries, _ := os.ReadDir(dir) // a folder that is not there holds none
	return slices.ContainsFunc(entries, func(e fs.DirEntry) bool {
		return strings.HasSuffix(e.Name(), ".go") && !strings.HasSuffix(e.Name(), "_test.go")
	})
}

// copyTestFiles makes the test files in a folder of root the same as those in the folder source.
func copyTestFiles(root *os.Root, folder, source string) error {
	names, err := differingTestFiles(filepath.Join(root.Name(), folder), source)
	if err != nil {
		return err
	}
	for _, name := range names {
		path := filepath.Join(folder, name)
		if err := root.RemoveAll(path); err != nil {
			return err
		}
		content, err := os.ReadFile(filepath.Join(source, name))
		if errors.Is(err, fs.ErrNotExist) {
			continue
		} else if err != nil {
			return err
		}
		if err := root.MkdirAll(filepath.Dir(path), 0o777); err != nil {
			return err
		}
		if err := root.WriteFile(path, content, 0o777); err != nil { // test data can be a program
			return err
		}
	}
	return nil
}
