package folder

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"io"
	"maps"
	"path"
	"slices"
	"strings"

	"github.com/zeebo/xxh3"
	"golang.org/x/sync/errgroup"

	"github.com/boardmill/boardmill/internal/human"
	"github.com/boardmill/boardmill/internal/remedy"
	"github.com/boardmill/boardmill/internal/schema"
	"github.com/boardmill/boardmill/internal/store"
	"github.com/boardmill/boardmill/solver"
)

// open locks the folder and prepares it. With shared, other shards or workers may use it at the same time.
func (f *Folder) open(ctx context.Context, shared bool) (unlock func(), err error) {
	for _, file := range f.Files {
		if shared && describe(&file).Stream {
			return nil, fmt.Errorf("%s can be read only once; expected files, which shards and workers can share", file.Name)
		}
	}
	unlock, err = f.store.Lock(ctx, shared)
	if err != nil {
		return nil, fmt.Errorf("the folder %s: %w", f.store.Path(""), err)
	}
	if err := f.prepare(ctx, shared); err != nil {
		unlock()
		return nil, err
	}
	return unlock, nil
}

// prepare brings the plan up to date, finds the pieces that are done, and removes the rows that no longer belong.
func (f *Folder) prepare(ctx context.Context, shared bool) error {
	if err := f.list(ctx); err != nil {
		return err
	}
	earlier, err := f.earlierPlan(ctx, shared)
	if err != nil {
		return err
	}
	if err := f.makePlan(ctx, &earlier); err != nil {
		return err
	}
	if err := f.verify(ctx); err != nil {
		return err
	}
	if rejects := f.before.Tally.Rejects; f.Strict && rejects > 0 {
		err := fmt.Errorf("%s in %s from an earlier run; expected none in a strict run",
			human.Count(rejects, "reject"), f.store.Path(schema.RejectsTable))
		return remedy.With(remedy.Strict, err)
	}

	if !f.Append && f.HasBoards != nil && slices.ContainsFunc(f.staleRows(false), isBoardsPart) {
		if found, err := f.HasBoards(ctx, f.files); err != nil || !found {
			return cmp.Or(err, ErrNoBoards)
		}
	}
	if f.removing != "" {
		f.warn("removing %s", f.removing)
	}
	stale := f.staleRows(earlier.Format != 0)
	var temporary []string
	if !shared { // otherwise they may be another shard's
		temporary = f.temporaryFiles()
	}
	samePlan := earlier.saved && slices.Equal(earlier.Inputs, f.plan.Inputs)
	if samePlan && len(stale)+len(temporary) == 0 && f.before.PiecesBefore == f.before.Pieces {
		return nil
	}
	// Temporary files go first, since they may be what fills the disk.
	if err := f.remove(ctx, temporary); err != nil {
		return err
	}
	// No row goes before the manifest says that the folder is incomplete.
	if err := f.savePlan(ctx); err != nil {
		return err
	}
	return f.remove(ctx, stale)
}

// earlierPlan returns the plan to go on from, which is empty for a fresh start.
func (f *Folder) earlierPlan(ctx context.Context, shared bool) (plan, error) {
	earlier, err := readPlan(ctx, f.store)
	if err != nil {
		return plan{}, err
	}
	var obstacle string
	switch {
	case earlier == nil && f.has(schema.Manifest) && !f.has(schema.Plan):
		return plan{}, fmt.Errorf("%s is not boardmill's; expected a folder without it, as it would be overwritten",
			f.store.Path(schema.Manifest))
	case earlier == nil:
		if f.hasPieces() {
			obstacle = "holds parts of an unknown job"
		}
	case earlier.Format > appendedFormat:
		obstacle = fmt.Sprintf("has the format %d of a later boardmill", earlier.Format)
	case earlier.Options.Key() != f.Options.Key():
		// A failed run that has left no rows may be tried again with the options that its message advised.
		if f.hasPieces() || shared {
			obstacle = fmt.Sprintf("was written with %s, and this run has %s", earlier.Options, f.Options)
		}
	case f.PieceSize == 0 || f.PieceSize == earlier.PieceSize:
		return *earlier, nil
	case !f.Force || f.Append:
		f.warn("%s keeps its pieces of %s; --force starts it again with the new size", f.store.Path(""), human.Count(earlier.PieceSize, "byte"))
		return *earlier, nil
	}
	if obstacle != "" && f.Append {
		return plan{}, fmt.Errorf("the folder %s %s; expected one that this run can append to", f.store.Path(""), obstacle)
	}
	if obstacle != "" && !f.Force {
		return plan{}, f.refuse(obstacle)
	}
	return plan{}, nil
}

// makePlan plans the job's files after an earlier plan, and finds the run's share of the pieces.
func (f *Folder) makePlan(ctx context.Context, earlier *plan) error {
	f.plan = plan{Format: Format, Options: f.Options, PieceSize: cmp.Or(earlier.PieceSize, f.PieceSize, defaultPieceSize)}
	f.plan.Inputs = make([]Input, 0, len(f.Files))
	err := f.arrange(ctx, earlier)
	if err != nil {
		return err
	}
	f.pieces, err = f.plan.pieces()
	f.first, f.end = f.Shard.of(f.pieces)
	return err
}

// savePlan writes the plan and an incomplete manifest, and removes the mark of any earlier order.
func (f *Folder) savePlan(ctx context.Context) error {
	var group errgroup.Group
	group.Go(func() error { return write(ctx, f.store, schema.Plan, &f.plan) })
	group.Go(func() error { return write(ctx, f.store, schema.Manifest, f.newManifest()) })
	group.Go(func() error { return f.store.Remove(ctx, planMark) })
	return group.Wait()
}

// refuse returns the error for a folder that only Force can use. The obstacle follows the folder's name.
func (f *Folder) refuse(obstacle string) error {
	err := fmt.Errorf("the folder %s %s; expected an empty one or this job's output", f.store.Path(""), obstacle)
	return remedy.With(remedy.Force, err)
}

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

// hashStep is how much of a part is hashed between two looks at the context.
const hashStep = 8 << 20

// verify finds the pieces of the share that have a receipt and whole parts.
func (f *Folder) verify(ctx context.Context) error {
	f.receipts = make([]*receipt, len(f.pieces))
	damaged := make([]string, len(f.pieces)) // by piece, the name of a part that is not whole
	err := each(ctx, f.missing(), func(ctx context.Context, i int) error {
		if !f.has(receiptName(f.pieces[i].name)) {
			return nil
		}
		r, err := f.receiptOf(ctx, &f.pieces[i])
		if r == nil {
			return err
		}
		for _, p := range r.Parts {
			if intact, err := f.isIntact(ctx, p); !intact {
				damaged[i] = p.Path
				return err
			}
		}
		f.receipts[i] = r
		return nil
	})
	if err != nil {
		return err
	}
	if err := f.checkKeptRows(); err != nil {
		return err
	}
	damaged = slices.DeleteFunc(damaged, func(name string) bool { return name == "" })
	if len(damaged) > 0 {
		f.warn("%s is missing or damaged; redoing %s", f.store.Path(damaged[0]), human.Count(len(damaged), "piece"))
	}

	f.before = f.outcome()
	f.before.PiecesBefore = f.before.Pieces - len(f.missing())
	f.before.BoardsBefore = 0
	for _, boards := range f.before.Tally.Boards {
		f.before.BoardsBefore += boards
	}
	return nil
}

// receiptOf returns nil unless the piece has a receipt for its present inputs.
// That of a stream never counts, since nothing tells whether the stream is the same.
func (f *Folder) receiptOf(ctx context.Context, p *piece) (*receipt, error) {
	r, err := read[receipt](ctx, f.store, receiptName(p.name))
	if r == nil {
		return nil, err
	}
	endsWithinFile := p.to != 0
	if r.Format != Format || r.Key != p.key || p.stream || (r.End != nil) != endsWithinFile {
		return nil, nil
	}
	return r, nil
}

// isIntact reports whether a part is still what was written.
func (f *Folder) isIntact(ctx context.Context, p part) (bool, error) {
	entry, exists := f.stored[p.Path]
	if !exists || entry.Size != p.Size {
		return false, nil
	}
	if entry.Tag != "" && entry.Tag == p.Tag {
		return true, nil
	}
	content, err := f.store.Open(ctx, p.Path)
	if err != nil {
		return false, err
	}
	defer func() { _ = content.Close() }()
	hash := xxh3.New()
	for ctx.Err() == nil {
		_, err := io.CopyN(hash, content, hashStep)
		if errors.Is(err, io.EOF) {
			return digest(hash.Sum128()) == p.Hash, nil
		} else if err != nil {
			return false, err
		}
	}
	return false, ctx.Err()
}
