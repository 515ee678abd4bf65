package folder

import (
	"cmp"
	"context"
	"fmt"
	"maps"
	"path"
	"slices"
	"strings"

	"golang.org/x/sync/errgroup"

	"github.com/boardmill/boardmill/internal/schema"
	"github.com/boardmill/boardmill/internal/store"
	"github.com/boardmill/boardmill/solver"
)

// list finds boardmill's files, and refuses a folder that holds others.
func (f *Folder) list(ctx context.Context) error {
	entries, err := f.store.List(ctx, "")
	if err != nil {
		return fmt.Errorf("cannot read the folder %s: %w", f.store.Path(""), err)
	}
	f.stored = make(map[string]store.Entry, len(entries))
	for _, entry := range entries {
		if f.isOwn(entry.Name) {
			f.stored[entry.Name] = entry
		} else if !f.Force && store.IsObstacle(entry.Name) {
			return f.refuse("holds " + entry.Name + ", which boardmill did not write")
		}
	}
	return nil
}

// isOwn reports whether a name is one that a run gives to its files.
func (f *Folder) isOwn(name string) bool {
	dir := path.Dir(name)
	if dir+"/" == schema.WorkFolder {
		return name == schema.Plan || pieceOf(name) != "" || store.IsTemp(name) || store.IsLock(name)
	}
	if pieceOf(name) != "" {
		return dir == schema.RejectsTable || slices.ContainsFunc(f.Puzzles, func(p *solver.Puzzle) bool { return p.Name == dir })
	}
	return name == schema.Manifest || store.IsLock(name) || strings.HasPrefix(name, schema.Scratch)
}

// has reports whether one of boardmill's files was there when the folder was listed.
func (f *Folder) has(name string) bool {
	_, exists := f.stored[name]
	return exists
}

// isBoardsPart reports whether one of boardmill's files is a part of a puzzle's table.
func isBoardsPart(name string) bool {
	return schema.IsPart(name) && path.Dir(name) != schema.RejectsTable
}

// hasPieces reports whether any part or receipt was there.
func (f *Folder) hasPieces() bool {
	for name := range f.stored {
		if pieceOf(name) != "" {
			return true
		}
	}
	return false
}

// staleRows returns the parts and receipts that no good receipt accounts for. It leaves those of other
// shards to them, as they may be writing new ones under the same names. With spareStreams it leaves
// the rows of a stream, which cannot be had again, until new ones replace them.
func (f *Folder) staleRows(spareStreams bool) []string {
	sparedPieces := map[string]bool{}
	wanted := map[string]bool{}
	for i, p := range f.pieces {
		sparedPieces[p.name] = i < f.first || i >= f.end || p.stream && spareStreams
		if r := f.receipts[i]; r != nil {
			wanted[receiptName(p.name)] = true
			for _, part := range r.Parts {
				wanted[part.Path] = true
			}
		}
	}
	return f.storedWhere(func(name string) bool {
		piece := pieceOf(name)
		return piece != "" && !sparedPieces[piece] && !wanted[name]
	})
}

// temporaryFiles returns the files that were being written when the folder was listed, or when a run was killed.
func (f *Folder) temporaryFiles() []string { return f.storedWhere(store.IsTemp) }

func (f *Folder) storedWhere(matches func(name string) bool) []string {
	names := slices.Sorted(maps.Keys(f.stored))
	return slices.DeleteFunc(names, func(name string) bool { return !matches(name) })
}

func (f *Folder) remove(ctx context.Context, names []string) error {
	return each(ctx, names, f.store.Remove)
}

// requestsAtOnce is how many requests to a store are under way at a time. They mostly wait.
const requestsAtOnce = 16

// each calls do for many items at once. It is for work that mostly waits for a store.
func each[T any](ctx context.Context, items []T, do func(context.Context, T) error) error {
	group, inner := errgroup.WithContext(ctx)
	group.SetLimit(requestsAtOnce)
	for _, item := range items {
		if inner.Err() == nil {
			group.Go(func() error { return do(inner, item) })
		}
	}
	return cmp.Or(group.Wait(), ctx.Err())
}
