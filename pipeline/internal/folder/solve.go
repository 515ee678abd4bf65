package folder

import (
	"cmp"
	"context"
	"maps"
	"slices"
	"strings"
	"sync/atomic"

	"github.com/zeebo/xxh3"
	"golang.org/x/sync/errgroup"

	"github.com/boardmill/boardmill/internal/contract"
	"github.com/boardmill/boardmill/internal/schema"
	"github.com/boardmill/boardmill/internal/store"
	"github.com/boardmill/boardmill/internal/table"
	"github.com/boardmill/boardmill/pipeline/internal/engine"
	"github.com/boardmill/boardmill/pipeline/internal/input"
	"github.com/boardmill/boardmill/pipeline/internal/output"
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
func (f *Folder) solveMissing(ctx context.Context) (err error) {
	missing := f.missing()
	defer func() { err = f.withdrawUnsound(ctx, missing, err) }()
	var pending []pendingPiece
	for n, i := range missing {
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

// commitsAtOnce is how many pieces may wait for the disk or the network while the next is solved.
const commitsAtOnce = 4

// A writer puts the engine's rows into the parts of one piece after another.
type writer struct {
	*Folder
	ctx     context.Context
	tables  output.Tables
	layouts map[*solver.Puzzle]*table.Layout // of the puzzles that have had rows
	commits *errgroup.Group

	queue []pendingPiece // the open piece, and those after it
	parts map[string]*openPart
	tally engine.Tally
}

// An openPart is a part that is being written. It counts and hashes its bytes on their way to the file.
type openPart struct {
	part
	file  store.Writer
	hash  *xxh3.Hasher
	table table.Writer
}

func (p *openPart) Write(data []byte) (int, error) {
	p.Size += int64(len(data))
	_, _ = p.hash.Write(data) // it never fails
	return p.file.Write(data)
}

func abort(parts map[string]*openPart) {
	for _, p := range parts {
		p.file.Abort()
	}
}

// consume is an engine.Consumer.
func (w *writer) consume(rows *engine.Rows) (func() error, error) {
	boards, rejects, err := w.tables.Encode(rows)
	if err != nil {
		return nil, err
	}
	return func() error {
		w.tally.Add(rows)
		if err := w.addBoards(rows.Puzzle, boards); err != nil {
			return err
		}
		return w.add(nil, rejects, len(rows.Rejects))
	}, nil
}

// addBoards writes a puzzle's rows, unless there are none. Its first rows decide its columns.
func (w *writer) addBoards(puzzle *solver.Puzzle, boards *output.Boards) error {
	if boards == nil || boards.Rows == 0 {
		return nil
	}
	if w.layouts[puzzle] == nil {
		w.layouts[puzzle] = boards.Layout
	}
	if err := boards.Fits(w.layouts[puzzle]); err != nil {
		return err
	}
	return w.add(puzzle, boards.Block, boards.Rows)
}

// add writes a block of that many rows, unless it is nil, to the part of a puzzle.
func (w *writer) add(puzzle *solver.Puzzle, block *table.Block, rows int) error {
	if block == nil {
		return nil
	}
	p, err := w.part(puzzle)
	if err != nil {
		return err
	}
	p.Rows += int64(rows)
	return p.table.Write(block)
}

// part returns the open piece's part of a puzzle's table, or of the rejects for nil. It starts the part if need be.
func (w *writer) part(puzzle *solver.Puzzle) (*openPart, error) {
	name := schema.RejectsTable
	if puzzle != nil {
		name = puzzle.Name
	}
	if p := w.parts[name]; p != nil {
		return p, nil
	}
	path := partName(name, w.pieces[w.queue[0].piece].name)
	file, err := w.store.Create(w.ctx, path)
	if err != nil {
		return nil, err
	}
	p := &openPart{part: part{Path: path}, file: file, hash: xxh3.New()}
	if puzzle == nil {
		p.table = w.tables.Rejects().NewWriter(p, nil)
	} else {
		labels := w.tables.Labels(puzzle, w.Engine.Variant(puzzle))
		p.table = cmp.Or(w.layouts[puzzle], w.tables.Boards(puzzle)).NewWriter(p, labels)
	}
	w.parts[name] = p
	return p, nil
}

// done closes the open piece, and has it committed in the background.
func (w *writer) done(end engine.Cursor) error {
	i := w.queue[0].piece
	if i == 0 {
		if err := w.addEmptyTables(); err != nil {
			return err
		}
	}
	parts := w.parts
	r := &receipt{Format: Format, Version: w.version(), Key: w.pieces[i].key, Tally: w.tally, Parts: []part{}}
	if w.pieces[i].to != 0 {
		r.End = &end
	}
	w.queue = w.queue[1:]
	w.parts = map[string]*openPart{}
	w.tally = engine.Tally{}
	w.commits.Go(func() error {
		defer abort(parts)
		return w.commit(i, parts, r)
	})
	return nil
}

// addEmptyTables makes the tables that queries may count on: the rejects, and that of a stated puzzle,
// unless its columns are the user's and so not known.
func (w *writer) addEmptyTables() error {
	if w.Stated != nil && !w.Options.KeepAll {
		if _, err := w.part(w.Stated); err != nil {
			return err
		}
	}
	_, err := w.part(nil)
	return err
}

// commit puts the parts of a piece in place, and then writes its receipt.
func (w *writer) commit(i int, parts map[string]*openPart, r *receipt) error {
	if err := input.CheckUnchanged(w.files[w.pieces[i].first:w.pieces[i].end], r.Skipped); err != nil {
		return err
	}
	names := slices.Sorted(maps.Keys(parts))
	err := each(w.ctx, names, func(_ context.Context, name string) (err error) {
		p := parts[name]
		if err := p.table.Close(); err != nil {
			return err
		}
		p.Hash = digest(p.hash.Sum128())
		p.Tag, err = p.file.Commit()
		return err
	})
	if err != nil {
		return err
	}
	for _, name := range names {
		r.Parts = append(r.Parts, parts[name].part)
	}
	if err := write(w.ctx, w.store, receiptName(w.pieces[i].name), r); err != nil {
		return err
	}
	w.receipts[i] = r
	return nil
}

// complete clears away all but the tables and the records, and then writes the manifest.
// Every piece must have its receipt.
func (f *Folder) complete(ctx context.Context) error {
	tally := f.outcome().Tally
	if err := f.clear(ctx, &tally); err != nil {
		return err
	}
	m := f.newManifest()
	m.Complete = true
	m.Skipped = append(m.Skipped, tally.Skipped...)
	m.Kept = tally.Kept
	m.Counts = &counts{Boards: map[string]int64{}, Rejects: tally.Rejects, Notes: tally.Notes}
	maps.Copy(m.Counts.Boards, tally.Boards)
	for _, r := range f.receipts {
		m.Parts = append(m.Parts, r.Parts...)
	}
	slices.SortFunc(m.Parts, func(a, b part) int { return strings.Compare(a.Path, b.Path) })
	return write(ctx, f.store, schema.Manifest, m)
}

// clear removes stale, temporary and scratch files, and then the folders that this may have left empty.
func (f *Folder) clear(ctx context.Context, tally *engine.Tally) error {
	scratch, err := f.store.List(ctx, schema.Scratch)
	if err != nil {
		return err
	}
	files := append(f.staleRows(false), f.temporaryFiles()...)
	for _, entry := range scratch {
		files = append(files, entry.Name)
	}
	if err := f.remove(ctx, files); err != nil {
		return err
	}
	folders := []string{schema.Scratch}
	for _, p := range f.Puzzles {
		if tally.Boards[p.Name] == 0 && contract.IsTableName(p.Name) {
			folders = append(folders, p.Name+"/")
		}
	}
	return f.remove(ctx, folders)
}
