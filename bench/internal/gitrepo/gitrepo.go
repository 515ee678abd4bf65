// Package gitrepo reads a git repository through the git program. It never writes to the
// repository or to its working tree.
package gitrepo

import (
	"bytes"
	"context"
	"errors"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"time"
)

// A Repo is a repository as seen from one of its folders.
type Repo struct {
	Root   string // the top of the working tree
	Prefix string // the folder, relative to Root
}

// A Commit is one revision.
type Commit struct {
	Hash    string
	Time    time.Time // the committer's
	Subject string
}

// Open finds the repository that holds dir.
func Open(ctx context.Context, dir string) (*Repo, error) {
	out, err := git(ctx, dir, nil, "rev-parse", "--show-toplevel", "--show-prefix")
	if err != nil {
		return nil, fmt.Errorf("expected a folder in a git repository: %w", err)
	}
	root, prefix, _ := strings.Cut(out, "\n")
	return &Repo{Root: filepath.FromSlash(root), Prefix: filepath.FromSlash(prefix)}, nil
}

// Resolve finds the commit that ref names.
func (r *Repo) Resolve(ctx context.Context, ref string) (Commit, error) {
	hash, err := r.git(ctx, "rev-parse", "--verify", "--quiet", "--end-of-options", ref+"^{commit}")
	if err != nil {
		hint := ""
		if shallow, _ := r.git(ctx, "rev-parse", "--is-shallow-repository"); shallow == "true" {
			hint = " (this clone is shallow: fetch it first, as in 'git fetch --depth=1 origin BRANCH')"
		}
		return Commit{}, fmt.Errorf("no commit %q; expected a branch, tag or hash of this repository%s", ref, hint)
	}
	commits, err := r.log(ctx, []string{hash}, "-1")
	if err != nil {
		return Commit{}, err
	}
	return commits[0], nil
}

// Branch returns the branch that ref names, or "" if it names something else.
func (r *Repo) Branch(ctx context.Context, ref string) string {
	full, _ := r.git(ctx, "rev-parse", "--verify", "--quiet", "--symbolic-full-name", "--end-of-options", ref)
	if branch, ok := strings.CutPrefix(full, "refs/heads/"); ok {
		return branch
	}
	return ""
}

// Changes describes what is not committed: a patch of the tracked files, and the names of new Go
// files. Other new files, such as results, do not count.
func (r *Repo) Changes(ctx context.Context) (string, error) {
	patch, err := r.git(ctx, "diff-index", "--patch", "HEAD", "--") // unlike diff, it never refreshes the index
	if err != nil {
		return "", err
	}
	untracked, err := r.git(ctx, "ls-files", "--others", "--exclude-standard", "--", "*.go")
	return patch + untracked, err
}

// Differences returns the paths, from the root, of the files and submodules that differ between two commits.
// An empty to is the working tree, with its new files that git does not ignore.
func (r *Repo) Differences(ctx context.Context, from, to string) ([]string, error) {
	var changed, added string
	var err, addedErr error
	if to != "" {
		changed, err = r.git(ctx, "diff-tree", "-r", "-z", "--name-only", from, to, "--")
	} else {
		changed, err = r.git(ctx, "diff-index", "-z", "--name-only", from, "--") // it may also list files that were only touched
		added, addedErr = r.git(ctx, "ls-files", "-z", "--others", "--exclude-standard")
	}
	return strings.FieldsFunc(changed+added, func(c rune) bool { return c == 0 }), errors.Join(err, addedErr)
}

// Tracks reports whether the file at path is under version control here.
func (r *Repo) Tracks(ctx context.Context, path string) bool {
	_, err := r.git(ctx, "ls-files", "--error-unmatch", "--", path)
	return err == nil
}

// Export writes the files of a commit to the new folder dest, with those of its submodules that
// are initialised. It uses an index of its own, so even a killed export leaves no trace in the
// repository, which 'git worktree' would.
func (r *Repo) Export(ctx context.Context, hash, dest string) error {
	if err := os.MkdirAll(dest, 0o777); err != nil {
		return err
	}
	index := dest + ".index"
	defer func() { _ = os.Remove(index) }()
	private := func(args ...string) (string, error) {
		settings := []string{"-c", "core.sparseCheckout=false", "-c", "core.splitIndex=false", "-c", "core.fsmonitor=false"}
		return git(ctx, r.Root, []string{"GIT_INDEX_FILE=" + index}, append(settings, args...)...)
	}
	if _, err := private("read-tree", hash); err != nil {
		return err
	}
	if _, err := private("checkout-index", "--all", "--prefix="+filepath.ToSlash(dest)+"/"); err != nil {
		return err
	}
	entries, err := private("ls-files", "--stage", "-z")
	if err != nil {
		return err
	}
	for entry := range strings.SplitSeq(entries, "\x00") {
		link, ok := strings.CutPrefix(entry, "160000 ")
		if !ok {
			continue
		}
		subHash, path, _ := strings.Cut(link, " 0\t")
		sub := &Repo{Root: filepath.Join(r.Root, path)}
		if _, err := os.Stat(filepath.Join(sub.Root, ".git")); err != nil {
			continue
		}
		if err := sub.Export(ctx, subHash, filepath.Join(dest, path)); err != nil {
			return fmt.Errorf("submodule %s: %w", path, err)
		}
	}
	return nil
}

func (r *Repo) git(ctx context.Context, args ...string) (string, error) {
	return git(ctx, r.Root, nil, args...)
}

func git(ctx context.Context, dir string, env []string, args ...string) (string, error) {
	cmd := exec.CommandContext(ctx, "git", args...)
	cmd.Env = append(os.Environ(), env...)
	return output(cmd, dir)
}

func output(cmd *exec.Cmd, dir string) (string, error) {
	cmd.Dir = dir
	out, err := cmd.Output()
	if exit, ok := errors.AsType[*exec.ExitError](err); ok {
		err = fmt.Errorf("git: %s", bytes.TrimSpace(exit.Stderr))
	}
	return strings.TrimSuffix(string(out), "\n"), err
}
