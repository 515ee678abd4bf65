package folder

import (
	"cmp"
	"context"
	"errors"
	"path"
	"slices"
	"time"

	"github.com/zeebo/xxh3"

	"github.com/boardmill/boardmill/internal/schema"
	"github.com/boardmill/boardmill/pipeline/internal/engine"
)

// A file can turn out unsound when its earlier pieces have long been committed. They are then withdrawn.
//
// Other shards or workers may be amid further pieces of it. So the run that finds the fault first leaves
// a mark and then removes the pieces, and every run first commits its pieces and then looks for the mark.
// Whatever their order, one of the two sees the other's files. The piece with the fault never gets a
// receipt, so the folder stays incomplete, and after a kill the next run comes to the same end.

// withdrawTime is how long a run that has been stopped may still take to withdraw its pieces.
const withdrawTime = 5 * time.Second

// withdrawUnsound ends the work on some pieces, which has failed unless failure is nil. It withdraws
// all pieces of those of their files that any run has found unsound, and returns the run's error.
func (f *Folder) withdrawUnsound(ctx context.Context, worked []int, failure error) error {
	if ctx.Err() != nil { // as it is for all workers of a cluster, once one has failed
		var cancel func()
		ctx, cancel = context.WithTimeout(context.WithoutCancel(ctx), withdrawTime)
		defer cancel()
	}
	found, _ := errors.AsType[*engine.UnsoundError](failure)
	for _, pieces := range f.cutFiles(worked) {
		// The key holds the options and the file's stamp. Another version may read the file differently.
		mark := schema.Scratch + "unsound-" + digest(xxh3.HashString128(f.version()+pieces[0].key))
		if found != nil && found.Source == f.files[pieces[0].first].Name {
			if err := write(ctx, f.store, mark, found); err != nil {
				return errors.Join(failure, err)
			}
		}
		marked, err := read[engine.UnsoundError](ctx, f.store, mark)
		if err != nil {
			return cmp.Or(failure, err)
		}
		if marked != nil {
			failure = errors.Join(marked, f.withdraw(ctx, pieces))
		}
	}
	return failure
}

// cutFiles returns all pieces of each file that is cut into several, if one of them is among some pieces in order.
func (f *Folder) cutFiles(some []int) (files [][]piece) {
	end := 0
	for _, first := range some {
		if first < end || f.pieces[first].isWhole() {
			continue
		}
		for f.pieces[first].from > 0 {
			first--
		}
		end = first + 1 + slices.IndexFunc(f.pieces[first:], func(p piece) bool { return p.to == 0 })
		files = append(files, f.pieces[first:end])
	}
	return files
}

// withdraw removes the receipts of some pieces, then their parts, and then the folders that this leaves empty.
func (f *Folder) withdraw(ctx context.Context, pieces []piece) error {
	entries, err := f.store.List(ctx, "")
	if err != nil {
		return err
	}
	withdrawn := map[string]bool{}
	for _, p := range pieces {
		withdrawn[p.name] = true
	}
	var receipts, parts, tables []string
	for _, entry := range entries {
		switch name := entry.Name; {
		case !withdrawn[pieceOf(name)] || !f.isOwn(name):
		case schema.IsPart(name):
			parts = append(parts, name)
			tables = append(tables, path.Dir(name)+"/")
		default:
			receipts = append(receipts, name)
		}
	}
	for _, names := range [][]string{receipts, parts, slices.Compact(tables)} {
		if err := f.remove(ctx, names); err != nil {
			return err
		}
	}
	return nil
}
