package folder

import (
	"context"
	"errors"
	"fmt"
	"slices"
	"sync"

	"github.com/boardmill/boardmill/internal/contract"
	"github.com/boardmill/boardmill/internal/store"
	"github.com/boardmill/boardmill/pipeline/internal/engine"
	"github.com/boardmill/boardmill/pipeline/internal/setup"
	"github.com/boardmill/boardmill/solver"
)

// cachedOrders is how many orders a Worker holds the plans of.
const cachedOrders = 4

var errReplanned = errors.New("another run has changed its plan; expected this job alone")

// IsLasting reports whether a task would fail in the same way on every try.
func IsLasting(err error) bool {
	_, isReject := errors.AsType[engine.Reject](err)
	_, isMistake := errors.AsType[*contract.Error](err)
	return isReject || isMistake || errors.Is(err, store.ErrChanged) || errors.Is(err, errReplanned)
}

// A Worker does the tasks of orders. It is safe for concurrent use.
// Doing a task twice, even at the same time, does no harm.
type Worker struct {
	Puzzles solver.Registry
	// Workers is the number of cores for each task, or 0 for all.
	Workers int
	// Version goes into the receipts.
	Version string

	mu     sync.Mutex
	orders []*assignment
}

// assignment returns what the worker holds of an order, and loads it for the order's first task.
func (w *Worker) assignment(ctx context.Context, o *Order) (*assignment, error) {
	w.mu.Lock()
	defer w.mu.Unlock()
	for _, a := range w.orders {
		if a.id == o.ID {
			return a, nil
		}
	}
	a, err := w.newAssignment(ctx, o)
	if err != nil {
		return nil, err
	}
	if len(w.orders) == cachedOrders {
		w.orders = slices.Delete(w.orders, 0, 1)
	}
	w.orders = append(w.orders, a)
	return a, nil
}

// Do does the n-th task of a stage, and returns its share of the order's Bytes.
func (w *Worker) Do(ctx context.Context, o Order, stage, n int) (int64, error) {
	a, err := w.assignment(ctx, &o)
	if err != nil {
		return 0, err
	}
	f := a.folder // a copy, which this task may change
	unlock, err := f.store.Lock(ctx, true)
	if err != nil {
		return 0, fmt.Errorf("the folder %s: %w", o.Folder, err)
	}
	defer unlock()
	if err := f.checkOrder(ctx, &o); err != nil {
		return 0, err
	}
	if f.Setup, err = setup.New(f.Settings); err != nil { // tasks that run at once have an engine each
		return 0, err
	}
	f.receipts = make([]*receipt, len(f.pieces))
	if stage == stageComplete {
		return 0, f.finish(ctx)
	}
	t, x, err := a.task(ctx, &o, stage, n)
	if err != nil {
		return 0, err
	}
	p := &f.pieces[t.Piece]
	switch stage {
	case stageCount:
		_, err = cached(ctx, f.store, linesPrefix+p.key, func() (int64, error) { return x.countLines(ctx, t.Piece) })
	case stageScan:
		_, err = cached(ctx, f.store, scanPrefix+p.key, func() (engine.Scan, error) { return x.scan(ctx, t.Piece) })
	case stageJoin:
		_, err = a.startOf(ctx, x, t.Piece)
	case stageSolve:
		return p.size, a.solve(ctx, &f, x, t.Piece)
	}
	return 0, err
}

// checkOrder makes sure that no other run has taken the folder between two tasks.
// Such a run removes the mark; only then is the whole plan read again.
func (f *Folder) checkOrder(ctx context.Context, o *Order) error {
	mark, err := read[string](ctx, f.store, planMark)
	if err != nil {
		return err
	}
	if mark != nil && *mark == o.Plan {
		return nil
	}
	now := Folder{store: f.store}
	return now.load(ctx, o)
}

// finish checks every part, redoes what is not whole, and completes the folder.
func (f *Folder) finish(ctx context.Context) error {
	f.first, f.end = 0, len(f.pieces)
	if err := f.list(ctx); err != nil {
		return err
	}
	if err := f.verify(ctx); err != nil {
		return err
	}
	if err := f.solveMissing(ctx); err != nil {
		return err
	}
	return f.complete(ctx)
}
