package pipeline

import (
	"context"
	"errors"
	"fmt"
	"io/fs"
	"maps"
	"os"
	"slices"
	"strings"
	"sync/atomic"
	"time"
	"unicode"

	"github.com/boardmill/boardmill/internal/contract"
	"github.com/boardmill/boardmill/internal/human"
	"github.com/boardmill/boardmill/internal/remedy"
	"github.com/boardmill/boardmill/pipeline/internal/detect"
	"github.com/boardmill/boardmill/pipeline/internal/engine"
	"github.com/boardmill/boardmill/pipeline/internal/input"
	"github.com/boardmill/boardmill/solver"
	"github.com/boardmill/boardmill/solver/grid"
)

// needs says what an output needs of the rows besides their results.
type needs struct {
	boards   bool
	original engine.Form
}

// A runner holds the state of one run of a checked Input, whatever the output is.
type runner struct {
	Input
	engine     *engine.Engine
	stated     *solver.Puzzle // nil unless the Input names one
	outputURLs []string
	started    time.Time
	tally      engine.Tally
	seen       map[*solver.Puzzle]bool // the puzzles that have had boards so far
}

// newRunner checks an Input, and sets up its engine for an output that has that use for the puzzles.
func newRunner(in Input, need needs, use contract.Use) (*runner, error) {
	puzzles, err := contract.Readable(in.Puzzles, in.Puzzle)
	if err != nil {
		return nil, err
	}
	in.Puzzles = puzzles
	use.Variant = in.Variant
	checker := contract.NewChecker(use)
	r := &runner{Input: in, started: time.Now(), seen: map[*solver.Puzzle]bool{}}
	if in.Puzzle != "" {
		r.stated, err = puzzles.Find(in.Puzzle)
		if err != nil {
			return nil, err
		}
		// A stated puzzle gets its table even if it has no boards.
		err = checker.Check(r.stated)
		if err != nil {
			return nil, err
		}
		puzzles = solver.Registry{r.stated}
	}
	err = errors.Join(
		checkVariant(puzzles, in.Variant), checkOptions(puzzles, in.Options), checkCells(puzzles, in.Cells), checkKeep(in.Keep),
		in.filter().Check(),
	)
	if err != nil {
		return nil, err
	}
	if in.Workers < 0 {
		return nil, fmt.Errorf("%d workers; expected at least 1", in.Workers)
	}
	r.engine = engine.New(engine.Config{
		Settings: detect.Settings{
			Puzzles: in.Puzzles, Stated: r.stated, Options: in.Options, Cells: in.Cells,
			Columns: detect.Columns{Board: in.Column, Keep: in.Keep},
		},
		Variant: in.Variant, KeepBoards: need.boards, KeepAll: need.original,
		Strict: in.Strict, Salvage: in.Salvage, Workers: in.Workers, OnRows: r.report,
		CheckPuzzle: checker.Check,
	})
	return r, nil
}

// checkVariant wants at least one of the puzzles to have the variant.
func checkVariant(puzzles solver.Registry, name string) error {
	var err error
	for _, p := range puzzles {
		_, err = p.Variant(name)
		if err == nil {
			return nil
		}
	}
	if len(puzzles) > 1 {
		return remedy.With(remedy.Variant, fmt.Errorf("%q is no variant of any puzzle; expected one that a puzzle has", name))
	}
	return err
}

func checkOptions(puzzles solver.Registry, options solver.Options) error {
	for name, value := range options {
		known := false
		for _, p := range puzzles {
			for _, option := range p.Options {
				if option.Name != name {
					continue
				}
				known = true
				if option.Check != nil {
					if err := option.Check(value); err != nil {
						return err
					}
				}
			}
		}
		if !known {
			return fmt.Errorf("the option %q does not apply to %s", name, puzzles[0].Name)
		}
	}
	return nil
}

// checkCells wants each of the user's words to be one word, which stands for a cell of at least one of the puzzles.
func checkCells(puzzles solver.Registry, cells map[string]string) error {
	for _, word := range slices.Sorted(maps.Keys(cells)) {
		if word == "" || word != " " && strings.ContainsFunc(word, unicode.IsSpace) {
			return fmt.Errorf("%q as the word for a cell; expected a single blank, or characters without one", word)
		}
		hasSymbol := func(p *solver.Puzzle) bool {
			format, ok := p.Format.(*grid.Format)
			return ok && format.IsSymbol(cells[word])
		}
		if !slices.ContainsFunc(puzzles, hasSymbol) {
			return fmt.Errorf("%q for the cell %q; expected a symbol of the puzzle's own text", cells[word], word)
		}
	}
	return nil
}

func checkKeep(names []string) error {
	for i, name := range names {
		if name == "" || slices.ContainsFunc(names[:i], func(other string) bool { return strings.EqualFold(other, name) }) {
			return fmt.Errorf("the column %q to keep is empty or given twice; expected different names", name)
		}
	}
	return nil
}

func (in *Input) filter() input.Filter { return input.Filter{Include: in.Include, Exclude: in.Exclude} }

// files finds the inputs, and has them report their progress.
func (r *runner) files(ctx context.Context, outputs ...fs.FileInfo) ([]input.File, error) {
	files, err := r.find(ctx, outputs...)
	r.watch(files)
	return files, err
}

// find finds the inputs. It leaves out the outputs, and what the Input excludes.
func (r *runner) find(ctx context.Context, outputs ...fs.FileInfo) ([]input.File, error) {
	finder := input.Finder{Stdin: r.Stdin, Filter: r.filter(), OutputURLs: r.outputURLs, Outputs: append(outputs, existing(r.Outputs...)...)}
	if finder.Stdin == nil {
		finder.Stdin = os.Stdin
	}
	paths := r.Paths
	if len(paths) == 0 {
		paths = []string{"-"}
	}
	var files []input.File
	for i, path := range paths {
		if path == "-" && slices.Contains(paths[:i], path) {
			return nil, errors.New("standard input is given twice; expected it once")
		}
		found, err := finder.Find(ctx, path)
		if err != nil {
			return nil, err
		}
		files = append(files, found...)
	}
	return files, nil
}

// existing returns the FileInfo of each path that exists.
func existing(paths ...string) []fs.FileInfo {
	var infos []fs.FileInfo
	for _, path := range paths {
		if info, err := os.Stat(path); err == nil {
			infos = append(infos, info)
		}
	}
	return infos
}

// watch has the files report their progress, and makes a failure to read one end the run.
func (r *runner) watch(files []input.File) {
	var total int64
	for _, f := range files {
		total += f.Size
		if f.Size < 0 {
			total = 0
			break
		}
	}
	var done atomic.Int64
	seen := func(bytes int) {
		if r.OnProgress != nil {
			r.OnProgress(done.Add(int64(bytes)), total)
		}
	}
	for i := range files {
		files[i] = files[i].Watch(seen)
	}
}

// report counts rows, and tells the caller of their rejects and of anything amiss with their variant.
func (r *runner) report(rows *engine.Rows) {
	r.tally.Add(rows)
	if rows.Len() > 0 && !r.seen[rows.Puzzle] {
		r.seen[rows.Puzzle] = true
		if r.Variant != "" && r.Variant != rows.Variant.Name {
			r.warn("%s has no variant %s, so its boards are solved with %s", rows.Puzzle.Name, r.Variant, rows.Variant.Name)
		}
		if rows.Variant.Flaw != "" {
			r.warn("the variant %s of %s is flawed: %s", rows.Variant.Name, rows.Puzzle.Name, rows.Variant.Flaw)
		}
	}
	for _, warning := range rows.Warnings {
		r.warn("%s", warning)
	}
	if r.OnReject != nil && !r.Strict {
		for _, reject := range rows.Rejects {
			r.OnReject(reject)
		}
	}
}

func (r *runner) warn(format string, args ...any) {
	if r.OnWarning != nil {
		r.OnWarning(fmt.Sprintf(format, args...))
	}
}

// summary returns the Summary of a finished run, and warns of columns to keep that no input had,
// and of the notes that put results in doubt.
func (r *runner) summary(tally engine.Tally) Summary {
	s := Summary{
		Boards: tally.Boards, Rejects: tally.Rejects, Skipped: tally.Skipped, Notes: tally.Notes,
		Elapsed: time.Since(r.started),
	}
	for i, column := range engine.KeptColumns(r.Keep) {
		if s.Solved() > 0 && !slices.Contains(tally.Kept, column.Name) {
			r.warn("no input has a column %q, so %s is null throughout", r.Keep[i], column.Name)
		}
	}
	for _, puzzle := range r.Puzzles {
		for _, note := range puzzle.Warnings {
			if count := s.Notes[note]; count > 0 {
				r.warn("%s: %s", note, human.Number(count))
			}
		}
	}
	return s
}
