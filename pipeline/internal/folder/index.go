package folder

import (
	"context"
	"errors"
	"math/rand/v2"
	"sync"

	"github.com/boardmill/boardmill/internal/schema"
	"github.com/boardmill/boardmill/internal/store"
	"github.com/boardmill/boardmill/pipeline/internal/engine"
)

// An index finds where pieces start within a file, going on from its anchor: a piece whose start is known.
// A board's record and line depend on all that comes before it, so that text must be scanned.
// Where boards have nothing between them, a scan finds them by their line numbers, which takes one more pass to count lines.
//
// It scans each piece on its own, and joins the scans in order. Line counts and scans are cached
// in the folder, and whoever needs one that is not there makes it. So shards that run together
// share the work, and none ever waits for another.
type index struct {
	*Folder
	anchor  int
	start   engine.Cursor // of the anchor
	scanner *engine.Scanner

	mu    sync.Mutex
	lines []int64 // before the range of each piece from the anchor on, as far as they are known
}

// startOf returns the cursor at which a piece starts within its file.
func (f *Folder) startOf(ctx context.Context, i int) (engine.Cursor, error) {
	if before := f.receipts[i-1]; before != nil {
		return *before.End, nil
	}
	// The anchor is the nearest piece that starts the file or follows one with a receipt.
	anchor := i
	for ; f.pieces[anchor].from > 0; anchor-- {
		if !f.has(receiptName(f.pieces[anchor-1].name)) {
			continue
		}
		if r, err := f.receiptOf(ctx, &f.pieces[anchor-1]); err != nil {
			return engine.Cursor{}, err
		} else if r != nil {
			break
		}
	}
	x, err := f.newIndex(ctx, anchor)
	if err != nil {
		return engine.Cursor{}, err
	}
	starts, err := x.startsUpTo(ctx, i)
	if err != nil {
		return engine.Cursor{}, err
	}
	return starts[i-anchor], nil
}

// newIndex takes an anchor that is the first of its file or follows a piece with a receipt.
// Should that receipt have gone, it starts from an earlier one.
func (f *Folder) newIndex(ctx context.Context, anchor int) (x *index, err error) {
	p := &f.pieces[anchor]
	x = &index{Folder: f, anchor: anchor}
	if p.from > 0 {
		before, err := f.receiptOf(ctx, &f.pieces[anchor-1])
		if err != nil {
			return nil, err
		}
		if before != nil {
			x.start = *before.End
		} else {
			x.start, err = f.startOf(ctx, anchor)
		}
		if err != nil {
			return nil, err
		}
	}
	x.scanner, err = f.Engine.NewScanner(ctx, f.files[p.first].Watch(func(int) {}))
	return x, err
}

// startsUpTo returns the start of each piece from the anchor to the last.
func (x *index) startsUpTo(ctx context.Context, last int) ([]engine.Cursor, error) {
	if last > x.anchor { // the line counts are shared out among the shards too, so they are collected at once
		if _, err := x.linesBefore(ctx, last-1); err != nil {
			return nil, err
		}
	}
	scans, err := collect(ctx, x.Folder, scanPrefix, x.anchor, last, x.scan)
	if err != nil {
		return nil, err
	}
	starts := []engine.Cursor{x.start}
	for n, scan := range scans {
		next, fits := starts[n].After(scan)
		if !fits {
			p := &x.pieces[x.anchor+n]
			// The guess was wrong. Another shard may have put that right by now.
			rescan := func() (engine.Scan, error) { return x.scanner.Exact(ctx, starts[n], p.to) }
			scan, err = cached(ctx, x.store, exactPrefix+p.key, rescan)
			if err != nil {
				return nil, err
			}
			next, _ = starts[n].After(scan)
		}
		starts = append(starts, next)
	}
	return starts, nil
}

// scan scans a piece: from its start if it is the anchor, and otherwise from a guess.
func (x *index) scan(ctx context.Context, i int) (engine.Scan, error) {
	p := &x.pieces[i]
	if i == x.anchor {
		return x.scanner.Exact(ctx, x.start, p.to)
	}
	lines, err := x.linesBefore(ctx, i)
	if err != nil {
		return engine.Scan{}, err
	}
	scan, err := x.scanner.Guess(ctx, p.from, p.to, lines)
	if _, isUnsound := errors.AsType[*engine.UnsoundError](err); isUnsound {
		// From a wrong guess the lines of a sound file do not add up either. This scan fits no start, so an exact one decides.
		return engine.Scan{Start: -1}, nil
	}
	return scan, err
}

func (x *index) countLines(ctx context.Context, i int) (int64, error) {
	return x.scanner.CountLines(ctx, x.pieces[i].from, x.pieces[i].to)
}

// linesBefore returns the number of lines before a piece's range, or 0 if no guess needs it.
func (x *index) linesBefore(ctx context.Context, i int) (int64, error) {
	if !x.scanner.NeedsLines() {
		return 0, nil
	}
	x.mu.Lock()
	defer x.mu.Unlock()
	if x.lines == nil {
		within, err := x.scanner.CountLines(ctx, x.pieces[x.anchor].from, x.start.Offset)
		if err != nil {
			return 0, err
		}
		x.lines = []int64{x.start.Lines - within}
	}
	counts, err := collect(ctx, x.Folder, linesPrefix, x.anchor+len(x.lines)-1, i, x.countLines)
	if err != nil {
		return 0, err
	}
	for _, count := range counts {
		x.lines = append(x.lines, x.lines[len(x.lines)-1]+count)
	}
	return x.lines[i-x.anchor], nil
}

// A result in the scratch folder is named by one of these and the key of its piece.
// They are part of the folder's format.
const (
	linesPrefix  = "lines-"  // the number of line ends in the piece
	scanPrefix   = "survey-" // its scan
	exactPrefix  = "exact-"  // its scan from its true start, after a wrong guess
	startsPrefix = "starts-" // the starts of the pieces from this one on
)

// cached returns a result from the scratch folder. If it is not there, it computes and stores it.
func cached[T any](ctx context.Context, s store.Store, name string, compute func() (T, error)) (result T, err error) {
	stored, err := read[T](ctx, s, schema.Scratch+name)
	if err != nil {
		return result, err
	}
	if stored != nil {
		return *stored, nil
	}
	result, err = compute()
	if err != nil {
		return result, err
	}
	return result, write(ctx, s, schema.Scratch+name, result)
}

// collect returns a cached result for each piece from first up to end.
//
// Shards that start together all need the results of the pieces before their own. So that each
// is computed about once, a shard begins with the share of the shard before it. By then the other
// shards have mostly stored the rest. It computes what is still missing in a random order.
func collect[T any](
	ctx context.Context, f *Folder, prefix string, first, end int, compute func(context.Context, int) (T, error),
) ([]T, error) {
	if end <= first {
		return nil, nil
	}
	results := make([]T, end-first)
	get := func(i int) (err error) {
		results[i-first], err = cached(ctx, f.store, prefix+f.pieces[i].key, func() (T, error) { return compute(ctx, i) })
		return err
	}

	share := f.end - f.first
	othersEnd := max(first, end-share)
	for i := end - 1; i >= othersEnd; i-- {
		if err := get(i); err != nil {
			return nil, err
		}
	}

	others := rand.Perm(othersEnd - first) // counted from first
	found := make([]bool, len(others))
	err := each(ctx, others, func(ctx context.Context, n int) error {
		stored, err := read[T](ctx, f.store, schema.Scratch+prefix+f.pieces[first+n].key)
		if stored != nil {
			results[n] = *stored
			found[n] = true
		}
		return err
	})
	for _, n := range others {
		if err == nil && !found[n] {
			err = get(first + n)
		}
	}
	return results, err
}
