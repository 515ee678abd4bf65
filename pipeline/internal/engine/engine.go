// Package engine turns files into solved rows: in parallel, in bounded memory, and in input order.
//
// Every file takes the same path, and takes it once:
//
//   - open.go opens it, loads the head of its text, and detects what the text holds.
//     ahead.go has that done in parallel for small files.
//   - walk.go yields the opened files in input order, with the members of an archive among them.
//   - plan.go cuts each text into chunks and puts those into tasks. A small file is one chunk,
//     and shares its task with others.
//   - chunk.go and parse.go read and solve a chunk, in parallel with others. Where a board starts
//     depends on all that came before, so a chunk within a text is read from a guess (guess.go).
//     A short step in input order checks the guess, reads whatever it missed, and gives out line
//     and record numbers (cursor.go).
//   - table.go solves the rows of tables. One that is text is cut like any text. The chunks of a
//     binary one are parts of it, whose numbers are known, so that nothing is guessed.
//   - task.go hands the rows to the Consumer, and then commits them in input order.
//
// scan.go uses the same path to find the line and record numbers at a place in the middle of a file.
package engine

import (
	"context"
	"iter"

	"github.com/boardmill/boardmill/internal/pool"
	"github.com/boardmill/boardmill/pipeline/internal/detect"
	"github.com/boardmill/boardmill/pipeline/internal/input"
	"github.com/boardmill/boardmill/solver"
)

// Config is how a run reads and solves.
type Config struct {
	detect.Settings
	// Variant is used for the puzzles that have it; the others use their default.
	Variant    string
	KeepBoards bool
	// KeepAll has the rows of tables come with their Original.
	KeepAll Form
	// Strict ends the run, with the Reject as its error, once the rows before the first reject are committed.
	Strict bool
	// Salvage keeps the rows of a file whose damage cannot be located.
	Salvage bool
	Workers int
	// CheckPuzzle, if not nil, sees the puzzle of each text before it is solved. Its error ends the run.
	CheckPuzzle func(*solver.Puzzle) error
	// OnRows, if not nil, sees all rows in input order, just before they are committed.
	OnRows func(*Rows)
	// ChunkSize replaces the usual size, so that tests can put a boundary anywhere.
	ChunkSize int64
}

// A Consumer takes a run's rows. It is called from several goroutines at once, in any order,
// and does there whatever it can. The functions that it returns, which may be nil, are called one
// at a time and in input order. The rows are valid until then.
type Consumer func(*Rows) (commit func() error, err error)

// A Span is what a run is asked to read of one file: all of it, or a range.
type Span struct {
	File input.File
	// From is where to start: the zero Cursor, or one at which an earlier span ended.
	From Cursor
	// Continues says that the span starts where the one before it, of the same file, ends.
	Continues bool
	// To, if not 0, ends the span before the first item that starts at or after it. A file that
	// can only be read in order is read to its end by its first span, which leaves the others empty.
	To int64
	// Done, if not nil, is called in input order, after all commits of the span and before any later one.
	Done func(end Cursor) error
}

// Whole returns a span for each file.
func Whole(files []input.File) []Span {
	spans := make([]Span, len(files))
	for i, f := range files {
		spans[i].File = f
	}
	return spans
}

// An Engine runs spans. It may be used for several runs.
type Engine struct {
	config   Config
	detector detect.Detector
	variants map[*solver.Puzzle]*solver.Variant
	spare    spareRows
}

// New returns an Engine.
func New(config Config) *Engine {
	if config.ChunkSize == 0 {
		config.ChunkSize = chunkSize
	}
	e := &Engine{
		config:   config,
		detector: detect.Detector{Settings: config.Settings},
		variants: map[*solver.Puzzle]*solver.Variant{},
		spare:    spareRows{byPuzzle: map[*solver.Puzzle][]*Rows{}},
	}
	for _, p := range config.Puzzles {
		v, err := p.Variant(config.Variant)
		if err != nil {
			v = &p.Variants[0]
		}
		e.variants[p] = v
	}
	return e
}

// Variant returns the variant that solves a puzzle.
func (e *Engine) Variant(p *solver.Puzzle) *solver.Variant { return e.variants[p] }

// A run is one call of Engine.Run.
type run struct {
	*Engine
	ctx      context.Context // the pool's, which ends at the first error
	consume  Consumer
	unclosed sourceSet
}

// Run solves the spans and hands their rows to consume. If that is nil, the rows are dropped.
func (e *Engine) Run(ctx context.Context, spans []Span, consume Consumer) error {
	r := &run{Engine: e, consume: consume}
	defer r.unclosed.closeAll()
	return pool.Run(ctx, e.config.Workers, func(ctx context.Context) iter.Seq2[poolTask, error] {
		r.ctx = ctx
		return r.tasks(spans)
	})
}
