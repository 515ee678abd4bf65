package folder

import (
	"context"
	"errors"
	"fmt"
	"path/filepath"
	"slices"
	"sync"

	"github.com/boardmill/boardmill/internal/contract"
	"github.com/boardmill/boardmill/internal/schema"
	"github.com/boardmill/boardmill/internal/store"
	"github.com/boardmill/boardmill/internal/table"
	"github.com/boardmill/boardmill/pipeline/internal/engine"
	"github.com/boardmill/boardmill/pipeline/internal/input"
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
	_, isUnsound := errors.AsType[*engine.UnsoundError](err)
	return isReject || isMistake || isUnsound || errors.Is(err, store.ErrChanged) || errors.Is(err, errReplanned)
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
	var bytes int64
	switch stage {
	case stageCount:
		if x.scanner.NeedsLines() {
			_, err = cached(ctx, f.store, linesPrefix+p.key, func() (int64, error) { return x.countLines(ctx, t.Piece) })
		}
	case stageScan:
		_, err = cached(ctx, f.store, scanPrefix+p.key, func() (engine.Scan, error) { return x.scan(ctx, t.Piece) })
	case stageJoin:
		_, err = a.startOf(ctx, x, t.Piece)
	case stageSolve:
		bytes, err = p.size, a.solve(ctx, &f, x, t.Piece)
	}
	return bytes, f.withdrawUnsound(ctx, []int{t.Piece}, err)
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

// An assignment is what a Worker keeps of an order from one task to the next.
type assignment struct {
	id     string
	folder Folder

	mu     sync.Mutex
	tasks  *[stages][]task
	index  *index          // the last that was used
	starts []engine.Cursor // of that index, if they are known
}

// newAssignment reads an order's plan, and sets up its inputs and the engine's settings.
func (w *Worker) newAssignment(ctx context.Context, o *Order) (*assignment, error) {
	a := &assignment{id: o.ID}
	f := &a.folder
	var err error
	f.store, err = store.Folder(ctx, o.Folder)
	if err != nil {
		return nil, err
	}
	err = f.load(ctx, o)
	if err != nil {
		return nil, err
	}
	s, err := setup.New(setup.Settings{
		Puzzles: w.Puzzles, Options: f.plan.Options, Format: table.Parquet, Folder: true, Strict: o.Strict, Workers: w.Workers,
	})
	if err != nil {
		return nil, err
	}
	// The submitter has looked for foreign files, so Force spares the workers from refusing them again.
	f.Job = Job{Setup: s, Force: true, Version: w.Version}
	f.receipts = make([]*receipt, len(f.pieces))
	for _, in := range f.plan.Inputs {
		f.files = append(f.files, in.file(o.Dir, s.Filter()))
	}
	return a, new(input.Finder).OpenObjects(ctx, f.files)
}

// file returns a planned input, for a worker whose names are relative to dir. One in S3 cannot be opened yet.
func (in Input) file(dir string, filter input.Filter) input.File {
	if in.Gone || in.Stamp == "" {
		return input.File{Name: in.Name}
	}
	if in.Stamp == input.DanglingStamp {
		return input.DanglingLink(in.Name)
	}
	f := input.File{
		Name: in.Name, Path: in.Name, Size: in.Size, Stamp: in.Stamp, Changed: in.Changed, Named: in.Named, Below: in.Below, Filter: filter,
	}
	if store.IsURL(in.Name) {
		return f
	}
	f.Path = filepath.ToSlash(filepath.Clean(in.from(dir)))
	return f.At(in.from(dir))
}

// load reads the plan, which must be the order's.
func (f *Folder) load(ctx context.Context, o *Order) error {
	p, err := readPlan(ctx, f.store)
	if err != nil {
		return err
	}
	if p == nil {
		return fmt.Errorf("no plan in %s; expected a folder that this worker shares with the submitter", o.Folder)
	}
	if p.Format > appendedFormat {
		return fmt.Errorf("the folder %s: %w", o.Folder, errReplanned)
	}
	f.plan = *p
	f.pieces, err = p.pieces()
	if err == nil && f.digest() != o.Plan {
		return fmt.Errorf("the folder %s: %w", o.Folder, errReplanned)
	}
	return err
}

// task looks a task up. Its index is nil if the piece is no range of a file.
func (a *assignment) task(ctx context.Context, o *Order, stage, n int) (t task, x *index, err error) {
	a.mu.Lock()
	defer a.mu.Unlock()
	f := &a.folder
	if a.tasks == nil {
		a.tasks, err = read[[stages][]task](ctx, f.store, o.tasksName())
		if err != nil {
			return t, nil, err
		}
		if a.tasks == nil {
			return t, nil, fmt.Errorf("the folder %s: %w", o.Folder, errReplanned)
		}
	}
	if stage < 0 || stage >= stages || n < 0 || n >= len(a.tasks[stage]) {
		return t, nil, fmt.Errorf("no task %d in stage %d; expected one of the order's", n, stage)
	}
	t = a.tasks[stage][n]
	if f.pieces[t.Piece].isWhole() {
		return t, nil, nil
	}
	if a.index == nil || a.index.anchor != t.Anchor {
		x, err = f.newIndex(ctx, t.Anchor)
		if err != nil {
			return t, nil, err
		}
		a.index = x
		a.starts = nil
	}
	return t, a.index, nil
}

// startOf returns the cursor at which a piece of an index starts.
func (a *assignment) startOf(ctx context.Context, x *index, i int) (engine.Cursor, error) {
	if i == x.anchor {
		return x.start, nil
	}
	a.mu.Lock()
	defer a.mu.Unlock()
	n := i - x.anchor
	if a.index == x && n < len(a.starts) {
		return a.starts[n], nil
	}
	starts, err := joinedStarts(ctx, x, i)
	if err != nil {
		return engine.Cursor{}, err
	}
	if a.index == x {
		a.starts = starts
	}
	return starts[n], nil
}

// joinedStarts returns the stored starts of the pieces from the anchor to at least the last.
// If nobody has stored that many, it joins the scans and stores them.
func joinedStarts(ctx context.Context, x *index, last int) ([]engine.Cursor, error) {
	name := schema.Scratch + startsPrefix + x.pieces[x.anchor].key
	stored, err := read[[]engine.Cursor](ctx, x.store, name)
	if err != nil {
		return nil, err
	}
	if stored != nil && last-x.anchor < len(*stored) {
		return *stored, nil
	}
	starts, err := x.startsUpTo(ctx, last)
	if err != nil {
		return nil, err
	}
	return starts, write(ctx, x.store, name, starts)
}

// solve solves a piece, unless an earlier try has written its receipt. Its parts are checked at the end.
func (a *assignment) solve(ctx context.Context, f *Folder, x *index, i int) error {
	done, err := f.receiptOf(ctx, &f.pieces[i])
	if done != nil || err != nil {
		return err
	}
	next := pendingPiece{piece: i}
	if f.pieces[i].from > 0 {
		next.start, err = a.startOf(ctx, x, i)
		if err != nil {
			return err
		}
	}
	return f.solve(ctx, []pendingPiece{next})
}
