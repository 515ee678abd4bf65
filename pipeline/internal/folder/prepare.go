package folder

import (
	"cmp"
	"context"
	"fmt"
	"slices"

	"golang.org/x/sync/errgroup"

	"github.com/boardmill/boardmill/internal/human"
	"github.com/boardmill/boardmill/internal/remedy"
	"github.com/boardmill/boardmill/internal/schema"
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
	earlier, err := f.earlierPlan(ctx)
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
		if found, err := f.HasBoards(ctx, f.files); !found {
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
func (f *Folder) earlierPlan(ctx context.Context) (plan, error) {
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
		obstacle = fmt.Sprintf("was written with %s, and this run has %s", earlier.Options, f.Options)
	case f.PieceSize == 0 || f.PieceSize == earlier.PieceSize:
		return *earlier, nil
	case !f.Force || f.Append:
		f.warn("%s keeps its pieces of %s; %s", f.store.Path(""), human.Count(earlier.PieceSize, "byte"), remedy.ForceResizes)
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
