package rank

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"math"
	"math/rand/v2"
	"slices"
	"time"

	"github.com/boardmill/boardmill/internal/judge"
	"github.com/boardmill/boardmill/pipeline"
	"github.com/boardmill/boardmill/solver"
)

// A sample of huge boards ends at mostCells, but not before it has fewestBoards.
const mostCells, fewestBoards = 1 << 24, 8

// generated stands in for the file of a generated board.
const generated = "generated"

// A board is one of a sample.
type board struct {
	solver.Board
	source       string
	record, line int64
	index        int64         // in input order
	lot          uint64        // the sample is the boards with the lowest lots
	want         *solver.Batch // the right row, once it has been checked
}

func (b *board) cells() int { return max(b.Rows*b.Cols, 1) }

// place says where a person finds the board.
func (b *board) place() string {
	if b.line == 0 {
		return fmt.Sprintf("%s board %d", b.source, b.record)
	}
	return fmt.Sprintf("%s:%d", b.source, b.line)
}

// A sample is boards of one puzzle in random order, so that any start of it is a fair sample too.
type sample struct {
	puzzle *solver.Puzzle
	boards []*board
	seed   uint64
	seen   int64 // the boards that it was drawn from; 0 if they were generated
	cut    bool  // the input has more, which there was no time to read

	lots    *rand.PCG
	highest uint64 // no higher lot can be in the sample
}

// samples returns a sample of each puzzle that has boards, and the number of rejects.
func (j Job) samples(ctx context.Context) (samples []*sample, rejects int64, err error) {
	if j.Generate {
		samples, err = j.generate()
		return samples, 0, err
	}
	errEnough := errors.New("half of the budget is spent")
	deadline := time.Now().Add(j.Budget / 2)
	_, err = pipeline.Stream(ctx, j.Input, func(rows *pipeline.Rows) (func() error, error) {
		return func() error {
			rejects += int64(len(rows.Rejects))
			if rows.Len() == 0 {
				return nil
			}
			at := slices.IndexFunc(samples, func(s *sample) bool { return s.puzzle == rows.Puzzle })
			if at < 0 {
				at = len(samples)
				samples = append(samples, &sample{puzzle: rows.Puzzle, seed: j.Seed, lots: rand.NewPCG(j.Seed, 0), highest: math.MaxUint64})
			}
			if s := samples[at]; s.seen > int64(len(s.boards)) && time.Now().After(deadline) {
				return errEnough
			}
			samples[at].draw(rows, j.Boards)
			return nil
		}, nil
	})
	if errors.Is(err, errEnough) {
		for _, s := range samples {
			s.cut = true
		}
		err = nil
	}
	return samples, rejects, err
}

// draw gives each board of rows a lot, and keeps the boards with the lowest so far.
func (s *sample) draw(rows *pipeline.Rows, most int) {
	for row, source := range rows.All() {
		s.seen++
		if lot := s.lots.Uint64(); lot <= s.highest {
			s.boards = append(s.boards, &board{
				Board: rows.Boards[row].Clone(), source: source, record: rows.Records[row], line: rows.Batch.Lines[row], index: s.seen, lot: lot,
			})
		}
	}
	slices.SortFunc(s.boards, func(a, b *board) int { return cmp.Compare(a.lot, b.lot) })
	cells := 0
	for i, b := range s.boards {
		if isFull(i, cells, most) {
			s.boards, s.highest = slices.Delete(s.boards, i, len(s.boards)), b.lot
			return
		}
		cells += len(b.Cells)
	}
}

func isFull(boards, cells, most int) bool {
	return boards >= most || boards >= fewestBoards && cells >= mostCells
}

// generate makes the boards that "boardmill generate" does.
func (j Job) generate() (samples []*sample, err error) {
	puzzles := j.Input.Puzzles
	if j.Input.Puzzle != "" {
		p, err := puzzles.Find(j.Input.Puzzle)
		if err != nil {
			return nil, err
		}
		puzzles = solver.Registry{p}
	}
	for _, p := range puzzles {
		if len(p.Kinds) == 0 {
			continue
		}
		s := &sample{puzzle: p, seed: j.Seed}
		for cells := 0; !isFull(len(s.boards), cells, j.Boards); {
			b := generate(p, j.Seed, int64(len(s.boards)), 0)
			s.boards = append(s.boards, b)
			cells += len(b.Cells)
		}
		samples = append(samples, s)
	}
	return samples, nil
}

func generate(p *solver.Puzzle, seed uint64, index int64, size int) *board {
	b := &board{source: generated, record: index + 1, index: index}
	var r solver.Rand
	r.Seed(seed, index)
	p.Kinds[0].Generate(&r, size, &b.Board)
	return b
}

// smallest returns the sample's smallest board, or a smaller one that the judge could set.
func (s *sample) smallest() *board {
	const sizesTried = 32
	p := s.puzzle
	least := slices.MinFunc(s.boards, func(a, b *board) int { return a.cells() - b.cells() })
	for size := max(p.MinSize, 1); len(p.Kinds) > 0 && size <= min(p.MaxSize, sizesTried); size++ {
		if b := generate(p, s.seed, 0, size); b.cells() < least.cells() && judge.Promised(p, b.Board) {
			b.source, b.index = fmt.Sprintf("%s (--size %d)", generated, size), math.MaxInt64
			least = b
		}
	}
	least.solve(p, p.Variants[0].New())
	return least
}

// solve has the default variant's solver give the board its right row.
func (b *board) solve(p *solver.Puzzle, reference solver.Solver) {
	b.want = solver.NewBatch(p.Columns)
	reference.Solve(b.Board, b.want)
}

// inputsOf divides boards into inputs of the judge.
func inputsOf(p *solver.Puzzle, boards []*board) (inputs [][]*board) {
	mostBoards, room := judge.Limits(p)
	for len(boards) > 0 {
		n, cells := 1, len(boards[0].Cells)
		for ; n < min(mostBoards, len(boards)) && cells+len(boards[n].Cells) <= room; n++ {
			cells += len(boards[n].Cells)
		}
		inputs, boards = append(inputs, boards[:n]), boards[n:]
	}
	return inputs
}

func plain(boards []*board) []solver.Board {
	all := make([]solver.Board, len(boards))
	for i, b := range boards {
		all[i] = b.Board
	}
	return all
}

func filter[T any](all []T, keep func(T) bool) []T {
	return slices.DeleteFunc(slices.Clone(all), func(x T) bool { return !keep(x) })
}
