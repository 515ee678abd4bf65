package folder

import (
	"cmp"
	"context"
	"maps"
	"slices"

	"github.com/zeebo/xxh3"
	"golang.org/x/sync/errgroup"

	"github.com/boardmill/boardmill/internal/schema"
	"github.com/boardmill/boardmill/internal/store"
	"github.com/boardmill/boardmill/internal/table"
	"github.com/boardmill/boardmill/internal/version"
	"github.com/boardmill/boardmill/pipeline/internal/engine"
	"github.com/boardmill/boardmill/pipeline/internal/input"
	"github.com/boardmill/boardmill/pipeline/internal/output"
	"github.com/boardmill/boardmill/solver"
)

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
	r := &receipt{Format: Format, Version: cmp.Or(w.Version, version.String()), Key: w.pieces[i].key, Tally: w.tally, Parts: []part{}}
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
