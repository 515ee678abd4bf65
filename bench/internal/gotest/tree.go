// Package gotest builds the test binaries of a source tree and samples their benchmarks.
//
// A Tree lists its Packages, a Package is linked afresh for every round, and Discover names its
// Benchmarks. A trial finds how each can be timed, and a Group measures several against each other.
package gotest

import (
	"bytes"
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"
	"time"
)

// A Tree is one version of the source.
type Tree struct {
	Label   string // names the tree in errors; may be empty
	Dir     string // where the go command runs
	Scratch string // an existing folder for binaries and temporary files
	Env     []string
	Timeout time.Duration // the longest that a benchmark may take for one sample
	CPU     []int         // the values of GOMAXPROCS to run with, as for 'go test -cpu'; nil is the machine's

	// BuildAdvice, if not empty, is added to the error of a package that does not build.
	BuildAdvice string

	// If the tree is a copy of a repository, these are the roots of the copy and of the original.
	CopyRoot, OriginalRoot string

	linkFlags  []string
	randLayout bool
}

// A Package is a package that has benchmarks.
type Package struct {
	ImportPath string
	Folder     string // relative to the tree's Dir: the same on both sides even if the module was renamed

	tree   *Tree
	dir    string
	module string // where the go command finds it
	binary string
}

type listedPackage struct {
	ImportPath, Dir                    string
	GoFiles, TestGoFiles, XTestGoFiles []string
	InvalidGoFiles                     []string
}

// Packages returns the packages with benchmarks that patterns match, and the patterns that match
// no package at all. Unlike for 'go test', a pattern may lead into another module.
func (t *Tree) Packages(ctx context.Context, patterns []string) (found []*Package, unmatched []string, err error) {
	if err := t.chooseLinkFlags(ctx); err != nil {
		return nil, nil, err
	}
	here, err := filepath.Abs(t.Dir)
	if err != nil {
		return nil, nil, err
	}
	for _, pattern := range patterns {
		module, within := locate(here, pattern)
		listed, err := t.list(ctx, module, within)
		if err != nil {
			return nil, nil, err
		}
		if len(listed) == 0 {
			unmatched = append(unmatched, pattern)
		}
		for _, l := range listed {
			known := slices.ContainsFunc(found, func(p *Package) bool { return p.dir == l.Dir })
			if known || !l.mayHoldBenchmark() {
				continue
			}
			folder, err := filepath.Rel(here, l.Dir)
			if err != nil || (!filepath.IsLocal(folder) && !isPath(pattern)) {
				folder = l.ImportPath
			}
			found = append(found, &Package{
				ImportPath: l.ImportPath, Folder: folder, tree: t, dir: l.Dir, module: module,
				binary: filepath.Join(t.Scratch, fmt.Sprintf("%d.test.exe", len(found))),
			})
		}
	}
	return found, unmatched, nil
}

// list returns the packages with Go files that a pattern matches from the folder dir.
func (t *Tree) list(ctx context.Context, dir, pattern string) ([]listedPackage, error) {
	if err := t.keepOutsideReplacements(ctx, dir); err != nil {
		return nil, err
	}
	const fields = "-json=ImportPath,Dir,GoFiles,TestGoFiles,XTestGoFiles,InvalidGoFiles"
	out, err := t.goIn(ctx, dir, "list", "-e", fields, "--", pattern)
	if err != nil {
		return nil, err
	}
	var all []listedPackage
	for decoder := json.NewDecoder(bytes.NewReader(out)); decoder.More(); {
		var listed listedPackage
		if err := decoder.Decode(&listed); err != nil {
			return nil, fmt.Errorf("reading go list: %w", err)
		}
		if len(listed.tests())+len(listed.GoFiles) > 0 {
			all = append(all, listed)
		}
	}
	return all, nil
}

func (l listedPackage) tests() []string {
	return slices.Concat(l.TestGoFiles, l.XTestGoFiles, l.InvalidGoFiles)
}

// mayHoldBenchmark reports true for an unreadable file too, so that the compiler reports it.
func (l listedPackage) mayHoldBenchmark() bool {
	return slices.ContainsFunc(l.tests(), func(name string) bool {
		source, err := os.ReadFile(filepath.Join(l.Dir, name))
		return err != nil || bytes.Contains(source, []byte("func Benchmark"))
	})
}

// Dir returns the package's folder.
func (p *Package) Dir() string { return p.dir }

// chooseLinkFlags uses what this tree's linker knows: -randlayout came with Go 1.23, -funcalign with 1.25.
func (t *Tree) chooseLinkFlags(ctx context.Context) error {
	goflags, err := t.Go(ctx, "env", "GOFLAGS")
	if err != nil {
		return err
	}
	t.linkFlags = []string{"-s", "-w"}
	for flag := range strings.FieldsSeq(string(goflags)) {
		if own, ok := strings.CutPrefix(flag, "-ldflags="); ok {
			t.linkFlags = append(t.linkFlags, own)
		}
	}
	usage, _ := t.command(ctx, t.Dir, "go", "tool", "link", "-help").CombinedOutput() // -help is a failure to the linker
	if bytes.Contains(usage, []byte("-funcalign")) {
		t.linkFlags = append(t.linkFlags, "-funcalign=64")
	}
	t.randLayout = bytes.Contains(usage, []byte("-randlayout"))
	return nil
}

// Link builds the package's test binary with its functions in the order that seed picks, each at
// the start of a cache line.
func (p *Package) Link(ctx context.Context, seed int32) error {
	flags := strings.Join(p.tree.linkFlags, " ")
	if p.tree.randLayout {
		flags += fmt.Sprintf(" -randlayout=%d", seed)
	}
	return p.build(ctx, "-ldflags="+flags)
}

// LinkReproducibly builds the package's test binary so that it does not depend on where its source lies, and returns
// its content. Such a binary does not find files through runtime.Caller, so it is not the one to measure.
func (p *Package) LinkReproducibly(ctx context.Context) ([]byte, error) {
	if err := p.build(ctx, "-trimpath", "-ldflags=-buildid= "+strings.Join(p.tree.linkFlags, " ")); err != nil {
		return nil, err
	}
	return os.ReadFile(p.binary)
}

func (p *Package) build(ctx context.Context, flags ...string) error {
	_, err := p.tree.goIn(ctx, p.module, slices.Concat([]string{"test", "-c", "-o", p.binary, "-vet=off"}, flags, []string{p.ImportPath})...)
	if err != nil && p.tree.BuildAdvice != "" {
		return fmt.Errorf("%w\n%s", err, p.tree.BuildAdvice)
	}
	return err
}

// Go runs the go command in the tree and returns its standard output.
func (t *Tree) Go(ctx context.Context, args ...string) ([]byte, error) {
	return t.goIn(ctx, t.Dir, args...)
}

func (t *Tree) goIn(ctx context.Context, dir string, args ...string) ([]byte, error) {
	out, err := t.command(ctx, dir, "go", args...).Output()
	if exit, ok := errors.AsType[*exec.ExitError](err); ok {
		err = t.errorf("go %s failed:\n%s", args[0], bytes.TrimSpace(exit.Stderr))
	}
	return out, err
}

// command returns a command whose process is ended with its children when ctx ends.
// Its temporary files go to the scratch folder, as it then has no chance to remove them.
func (t *Tree) command(ctx context.Context, dir, program string, args ...string) *exec.Cmd {
	cmd := exec.CommandContext(ctx, program, args...)
	cmd.Dir = dir
	cmd.Env = slices.Concat(cmd.Environ(), t.Env, []string{"TMPDIR=" + t.Scratch, "TMP=" + t.Scratch, "GOTMPDIR=" + t.Scratch})
	cmd.WaitDelay = time.Second
	isolate(cmd)
	return cmd
}

func (t *Tree) errorf(format string, args ...any) error {
	if t.Label == "" {
		return fmt.Errorf(format, args...)
	}
	return fmt.Errorf("%s: %w", t.Label, fmt.Errorf(format, args...))
}
