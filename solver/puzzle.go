// Package solver says what a puzzle is.
//
// A [Puzzle] is data: a [Format] that reads and writes its boards, the [Column]s of its result,
// the [Variant]s that solve a board into a [Batch], and the [Kind]s of board that it can generate.
// A puzzle knows nothing of files, Parquet or the terminal, and starts no goroutine.
// Package grid has a ready Format for boards made of cells; package all has the built-in puzzles.
package solver

import (
	"cmp"
	"fmt"
	"slices"
	"strings"
)

// A Puzzle describes one puzzle. Write it with field names: optional fields may be added.
// It must not change once it is in use. The pipeline checks it before it solves its boards.
type Puzzle struct {
	Name    string // lower-case letters, digits and hyphens; it names the table
	Summary string
	Format  Format
	// Columns declares the result. For a table, their names differ in any letter case from each other
	// and from those that it adds: always source, record and line, and others such as board on request.
	Columns []Column
	// Variants holds at least one way to solve a board. The first is the default.
	Variants []Variant
	// Answer appends the judge's output for one row, with its final newline.
	Answer func(dst []byte, rows *Batch, row int) []byte

	// The rest is optional.

	Options []Option
	// OnlyByName tells that its text is also another puzzle's, so that it is never told from a file.
	OnlyByName bool
	// Slow tells that solving takes far longer than reading, so that workers share the input in smaller chunks.
	Slow bool
	// Kinds holds the generators. The first is the default.
	Kinds []Kind
	// MinSize and MaxSize bound the size that a Kind can be asked for.
	MinSize, MaxSize int
	Capabilities

	plain *Puzzle // the one that With made this of
}

// A Board is Rows×Cols cells in reading order, each the byte that the judge's text has for it.
// A puzzle whose boards are no grids keeps in Cells whatever its Format and Variants agree on.
type Board struct {
	Rows, Cols int
	Cells      []byte
}

// Reset makes b a board of that size with the same cell everywhere. It reuses b's memory.
func (b *Board) Reset(rows, cols int, cell byte) {
	b.Rows, b.Cols = rows, cols
	b.Cells = slices.Grow(b.Cells[:0], rows*cols)[:rows*cols]
	if len(b.Cells) > 0 {
		b.Cells[0] = cell
	}
	// Copies that double the filled part are several times as fast as a loop over the cells.
	for filled := 1; filled < len(b.Cells); filled *= 2 {
		copy(b.Cells[filled:], b.Cells[:filled])
	}
}

// Clone returns a copy that shares no memory with b.
func (b Board) Clone() Board {
	b.Cells = slices.Clone(b.Cells)
	return b
}

// A Variant is one method of solving a puzzle.
type Variant struct {
	Name    string
	Summary string
	// Flaw, if not empty, says which boards this variant is known to get wrong.
	Flaw string
	// MaxCells, if not 0, is the largest board that the method can finish.
	MaxCells int
	// New returns a Solver with scratch space of its own.
	New func() Solver
}

// Check returns the fault of a board that is too large for v, and nil for any other.
func (v *Variant) Check(b Board) *Fault {
	if v.MaxCells == 0 || b.Rows*b.Cols <= v.MaxCells {
		return nil
	}
	return Faultf(TooLarge, "a board of %d cells; expected at most %d for the variant %s",
		b.Rows*b.Cols, v.MaxCells, v.Name)
}

// A Solver solves boards one after another, on one goroutine.
type Solver interface {
	// Solve adds one value to every column of out. The board is one that the puzzle's Format
	// or Kinds gave; Solve neither changes nor keeps it.
	Solve(b Board, out *Batch)
}

// A CleanSolver is a Solver with a fast path that solves straight from the text.
// It must give exactly what the Reader and Solve give together.
type CleanSolver interface {
	Solver
	// SolveClean solves the boards at the start of text, up to the first that begins at or
	// after limit, that text does not hold whole, or that is in any way unusual. It adds each
	// board's line to out.Lines, where text begins at line. It may pass over blank lines between
	// boards. It returns the bytes up to the last board's end, and the line that follows them.
	SolveClean(text []byte, limit int, line int64, out *Batch) (size int, nextLine int64)
}

// An Option is a setting that changes how a puzzle's input is read, or through Apply how it is solved.
type Option struct {
	Name    string
	Summary string
	// Check returns an error for a value that the option does not take.
	Check func(value string) error
	// Switch tells that the option is [On] or not set.
	Switch bool
	// Apply, if not nil, changes a copy of the puzzle when the option is set. It must replace slices,
	// not write to them, and take values that Check refuses.
	Apply func(p *Puzzle, options Options)
}

// On is the value of an option that is a Switch.
const On = "true"

// Options holds the values of the options that were set, by name.
type Options map[string]string

// Variant returns the variant of that name, or the default for "".
func (p *Puzzle) Variant(name string) (*Variant, error) {
	return pick(p.Variants, func(v *Variant) string { return v.Name }, name, "variant of "+p.Name)
}

// With returns the puzzle as these options, and no earlier ones, make it.
func (p *Puzzle) With(options Options) *Puzzle {
	plain := cmp.Or(p.plain, p)
	p = plain
	for _, option := range plain.Options {
		if option.Apply != nil && options[option.Name] != "" {
			p = new(*p)
			p.plain = plain
			option.Apply(p, options)
		}
	}
	return p
}

// Kind returns the kind of that name, or the default for "".
func (p *Puzzle) Kind(name string) (*Kind, error) {
	return pick(p.Kinds, func(k *Kind) string { return k.Name }, name, "kind of "+p.Name)
}

// Parse reads one board from its text.
func (p *Puzzle) Parse(text []byte, options Options) (Board, error) {
	item := p.Format.NewReader(Source{Options: options}).Parse(text)
	if item.Fault != nil {
		return Board{}, item.Fault
	}
	return item.Board, nil
}

// Solve solves one board with the named variant, or the default for "", and returns its row.
// With a grid.Format or a built-in puzzle's, a board that the Format would not give, such as one of
// the wrong size or with a foreign cell, is an error that holds a [*Fault]. Any other Format is not
// asked, so its boards must be sound.
func (p *Puzzle) Solve(b Board, variant string) (*Batch, error) {
	v, err := p.Variant(variant)
	if err != nil {
		return nil, err
	}
	if fault := v.Check(b); fault != nil {
		return nil, fault
	}
	if v.New == nil {
		return nil, fmt.Errorf("the variant %q of %s has no New; expected a function that returns its Solver", v.Name, p.Name)
	}
	if reader := p.roundTripper(); reader != nil {
		b, err = p.readBack(reader, b)
		if err != nil {
			return nil, err
		}
	}
	out := NewBatch(p.Columns)
	v.New().Solve(b, out)
	if err := p.CheckRows(out, 1); err != nil {
		return nil, err
	}
	return out, nil
}

// A Registry is the set of puzzles that a program knows.
type Registry []*Puzzle

// Find returns the puzzle of that name.
func (r Registry) Find(name string) (*Puzzle, error) {
	found, err := pick(r, func(p **Puzzle) string { return (*p).Name }, name, "puzzle")
	if err != nil {
		return nil, err
	}
	return *found, nil
}

// WithSwitches returns each puzzle without options and with each of its switches, which may add columns.
func (r Registry) WithSwitches() (all Registry) {
	for _, p := range r {
		all = append(all, p.With(nil))
		for _, option := range p.Options {
			if option.Switch {
				all = append(all, p.With(Options{option.Name: On}))
			}
		}
	}
	return all
}

// pick returns the item of that name, or the first for "". what says in an error what the items are.
func pick[T any](items []T, nameOf func(*T) string, name, what string) (*T, error) {
	var names []string
	for i := range items {
		if name == "" || nameOf(&items[i]) == name {
			return &items[i], nil
		}
		names = append(names, nameOf(&items[i]))
	}
	if len(names) == 0 {
		return nil, fmt.Errorf("there is no %s", what)
	}
	return nil, fmt.Errorf("%q is no %s; expected one of %s", name, what, strings.Join(names, ", "))
}
