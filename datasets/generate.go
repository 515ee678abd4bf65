package datasets

import (
	"context"
	"fmt"
	"io"
	"iter"
	"sync"

	"github.com/boardmill/boardmill/internal/pool"
	"github.com/boardmill/boardmill/internal/schema"
	"github.com/boardmill/boardmill/internal/table"
	"github.com/boardmill/boardmill/solver"
)

// A Corpus describes generated boards. Board i depends only on the puzzle, the kind, the size, the seed and i.
type Corpus struct {
	Puzzle *solver.Puzzle
	Boards int64
	Seed   uint64
	// Kind is the puzzle's first if empty.
	Kind string
	// Size is 0 for sizes that vary within the judge's limits.
	Size int
	// Format is "" for the judge's text, or "parquet", "csv" or "jsonl" for a table of board and kind.
	Format string
	// Workers is the number of cores if 0.
	Workers int
	// OnProgress, if not nil, gets the number of boards written.
	OnProgress func(done int64)
}

// Generate writes a corpus, in parallel and in bounded memory.
func Generate(ctx context.Context, c Corpus, w io.Writer) error {
	kind, err := c.check()
	if err != nil {
		return err
	}
	g := &generator{Corpus: c, kind: kind, out: w}
	before, after := c.Puzzle.Format.Frame(c.Boards)
	if c.Format == "" {
		if _, err := io.WriteString(w, before); err != nil {
			return err
		}
	} else {
		g.layout = &table.Layout{Format: table.Format(c.Format), Columns: []solver.Column{
			{Name: schema.Board, Type: solver.String},
			{Name: schema.Kind, Type: solver.Enum, Values: []string{kind.Name}},
		}}
		g.table = g.layout.NewWriter(w, map[string]string{schema.PuzzleLabel: c.Puzzle.Name})
	}
	if err := pool.Run(ctx, c.Workers, g.tasks); err != nil {
		return err
	}
	if g.table != nil {
		return g.table.Close()
	}
	_, err = io.WriteString(w, after)
	return err
}

func (c *Corpus) check() (*solver.Kind, error) {
	_, isTable := table.FormatOf("." + c.Format)
	switch p := c.Puzzle; {
	case c.Boards < 0:
		return nil, fmt.Errorf("%d boards; expected 0 or more", c.Boards)
	case c.Workers < 0:
		return nil, fmt.Errorf("%d workers; expected at least 1", c.Workers)
	case c.Size != 0 && (c.Size < p.MinSize || c.Size > p.MaxSize):
		return nil, fmt.Errorf("a size of %d; expected %d to %d for %s", c.Size, p.MinSize, p.MaxSize, p.Name)
	case c.Format != "" && !isTable:
		return nil, fmt.Errorf("%q is no format; expected one of parquet, csv, jsonl", c.Format)
	}
	return c.Puzzle.Kind(c.Kind)
}

type generator struct {
	Corpus
	kind   *solver.Kind
	out    io.Writer
	layout *table.Layout // nil for the judge's text
	table  table.Writer

	buffers sync.Pool // of *[]byte, for the judge's text
}

// A generatorScratch is one worker's reusable memory.
type generatorScratch struct {
	board solver.Board
	text  []byte
	rows  *solver.Batch
}

const (
	// taskSize is about how many bytes a task generates: enough to hide the pool's costs, in little memory.
	taskSize = 1 << 20
	// sampleBoards is how many boards are generated to estimate their size.
	sampleBoards = 32
)

// boardsPerTask returns how many boards make about taskSize bytes.
func (g *generator) boardsPerTask() int64 {
	if g.Boards <= sampleBoards {
		return 1
	}
	var s generatorScratch
	var boards int64
	var size int
	for ; boards < sampleBoards && size < taskSize; boards++ {
		g.each(&s, boards, boards+1, func() { size += len(s.text) + 1 })
	}
	return max(1, boards*taskSize/int64(size))
}

func (g *generator) tasks(context.Context) iter.Seq2[pool.Task[generatorScratch], error] {
	return func(yield func(pool.Task[generatorScratch], error) bool) {
		count := g.boardsPerTask()
		for from := int64(0); from < g.Boards; {
			to := from + min(count, g.Boards-from)
			if !yield(g.task(from, to), nil) {
				return
			}
			from = to
		}
	}
}

// task generates the boards from one index up to another, as text or as a block of the table.
func (g *generator) task(from, to int64) pool.Task[generatorScratch] {
	var text []byte
	var block *table.Block
	work := func(s *generatorScratch) (err error) {
		if g.layout == nil {
			if reused, ok := g.buffers.Get().(*[]byte); ok {
				text = (*reused)[:0]
			}
			g.each(s, from, to, func() {
				text = append(text, s.text...)
				text = append(text, '\n')
			})
			return nil
		}
		if s.rows == nil {
			s.rows = solver.NewBatch(g.layout.Columns)
		}
		s.rows.Reset()
		g.each(s, from, to, func() {
			s.rows.Columns[0].AddString(s.text)
			s.rows.Columns[1].AddCode(0) // the only kind
		})
		block, err = g.layout.Encode(table.Chunk{Columns: table.Vectors(s.rows.Columns)})
		return err
	}
	commit := func() error {
		if g.OnProgress != nil {
			g.OnProgress(to)
		}
		if block != nil {
			return g.table.Write(block)
		}
		defer g.buffers.Put(&text)
		_, err := g.out.Write(text)
		return err
	}
	return pool.Task[generatorScratch]{Work: work, Commit: commit}
}

// each calls take with each board's text in s.text.
func (g *generator) each(s *generatorScratch, from, to int64, take func()) {
	var r solver.Rand
	for i := from; i < to; i++ {
		r.Seed(g.Seed, i)
		g.kind.Generate(&r, g.Size, &s.board)
		s.text = g.Puzzle.Format.Append(s.text[:0], s.board)
		take()
	}
}
