package folder

import (
	"context"
	"fmt"
	"os"
	"path/filepath"
	"slices"

	"github.com/zeebo/xxh3"

	"github.com/boardmill/boardmill/internal/human"
	"github.com/boardmill/boardmill/internal/store"
	"github.com/boardmill/boardmill/pipeline/internal/input"
)

// identity is the same for jobs with the same options and names of inputs.
func (j *Job) identity() string {
	return digest(xxh3.HashString128(fmt.Sprintf("%s %q %t", j.Options.Key(), j.Paths, j.Append)))
}

// compare says how a running order differs from the job, or returns "" if the job can join it.
// dir is what the job's names are relative to.
func (f *Folder) compare(ctx context.Context, o *Order, dir string) (difference string, err error) {
	p, err := readPlan(ctx, f.store)
	if err != nil {
		return "", err
	}
	namesAnother := func(path string) bool { return isRelative(path) && !sameFrom(o.Dir, dir, path) }
	resizes := p != nil && f.PieceSize != 0 && f.PieceSize != p.PieceSize
	switch {
	case p == nil:
		return "its plan is no longer in the folder", nil
	case p.Options.Key() != f.Options.Key():
		return fmt.Sprintf("it has %s, and this run has %s", p.Options, f.Options), nil
	case o.Strict != f.Strict:
		return "only one of it and this run is strict", nil
	case o.Identity != f.identity():
		return "it names other inputs, or only one of it and this run appends", nil
	case slices.ContainsFunc(f.Paths, namesAnother):
		return fmt.Sprintf("its inputs are relative to %s, and this run's to %s", o.Dir, dir), nil
	case resizes && f.Force:
		return "it has pieces of " + human.Count(p.PieceSize, "byte"), nil
	}
	if resizes {
		f.warn("the running job keeps its pieces of %s", human.Count(p.PieceSize, "byte"))
	}
	if added := p.lacks(f.Files); len(added) > 0 {
		f.warn("the running job began without %s, such as %s; run this command again when it has ended",
			human.Count(len(added), "input"), added[0])
	}
	return "", nil
}

// lacks returns the names of the files that the plan does not hold.
func (p *plan) lacks(files []input.File) (names []string) {
	planned := make(map[string]bool, len(p.Inputs))
	for _, in := range p.Inputs {
		planned[in.Name] = true
	}
	for _, file := range files {
		if !planned[file.Name] {
			names = append(names, file.Name)
		}
	}
	return names
}

func isRelative(path string) bool { return !store.IsURL(path) && !filepath.IsAbs(path) }

// sameFrom reports whether a relative path leads to the same place from two folders.
func sameFrom(a, b, path string) bool {
	if a == b {
		return true
	}
	// The paths are not cleaned, as ".." may follow a link.
	infoA, errA := os.Stat(a + "/" + path)
	infoB, errB := os.Stat(b + "/" + path)
	return errA == nil && errB == nil && os.SameFile(infoA, infoB)
}
