package folder

import (
	"cmp"
	"context"
	"sync/atomic"

	"golang.org/x/sync/errgroup"

	"github.com/boardmill/boardmill/internal/table"
	"github.com/boardmill/boardmill/pipeline/internal/engine"
	"github.com/boardmill/boardmill/solver"
)

// A pendingPiece is a piece to solve, and where in its file it starts.
type pendingPiece struct {
	piece int
	// continues says that it starts where the one before it ends. Otherwise it starts at start.
	continues bool
	start     engine.Cursor
}

// solveMissing solves the pieces of the run's share that have no receipt.
func (f *Folder) solveMissing(ctx context.Context) error {
	var pending []pendingPiece
	for n, i := range f.missing() {
		next := pendingPiece{piece: i}
		if f.pieces[i].from > 0 {
			next.continues = n > 0 && pending[n-1].piece == i-1
		}
		if f.pieces[i].from > 0 && !next.continues {
			start, err := f.startOf(ctx, i)
			if err != nil {
				return err
			}
			next.start = start
		}
		pending = append(pending, next)
	}
	return f.solve(ctx, pending)
}

// solve runs some pieces, which are in order, in one pass of the engine.
func (f *Folder) solve(ctx context.Context, pending []pendingPiece) error {
	if len(pending) == 0 {
		return nil
	}
	commits, ctx := errgroup.WithContext(ctx)
	commits.SetLimit(commitsAtOnce)
	w := &writer{Folder: f, ctx: ctx, tables: f.Tables(), queue: pending, commits: commits, parts: map[string]*openPart{}}
	w.layouts = map[*solver.Puzzle]*table.Layout{}
	err := f.Engine.Run(ctx, f.spans(pending, w.done), w.consume)
	abort(w.parts)
	// If a commit has failed, that is why the engine was stopped.
	return cmp.Or(commits.Wait(), err)
}

// spans returns what the engine reads for the pieces. The last span of each piece calls done.
func (f *Folder) spans(pending []pendingPiece, done func(engine.Cursor) error) []engine.Span {
	var total int64
	sizeKnown := true
	var read atomic.Int64
	seen := func(bytes int) { f.progress(read.Add(int64(bytes)), total) }

	var spans []engine.Span
	for _, next := range pending {
		p := &f.pieces[next.piece]
		total += p.size
		for _, file := range f.files[p.first:p.end] {
			spans = append(spans, engine.Span{File: file.Watch(seen), From: next.start, Continues: next.continues, To: p.to})
			sizeKnown = sizeKnown && file.Size >= 0
		}
		if p.first == p.end { // a piece without inputs still writes its empty tables
			spans = append(spans, engine.Span{From: engine.Cursor{Ended: true}})
		}
		spans[len(spans)-1].Done = done
	}
	if !sizeKnown {
		total = 0
	}
	return spans
}
