// Package setup checks a run's settings and builds its engine. Every run gets its engine here, also
// that of a cluster's worker, which has only a folder's plan to go by.
package setup

import (
	"errors"
	"fmt"
	"maps"
	"slices"
	"strings"
	"unicode"

	"github.com/boardmill/boardmill/internal/contract"
	"github.com/boardmill/boardmill/internal/remedy"
	"github.com/boardmill/boardmill/internal/schema"
	"github.com/boardmill/boardmill/internal/table"
	"github.com/boardmill/boardmill/pipeline/internal/detect"
	"github.com/boardmill/boardmill/pipeline/internal/engine"
	"github.com/boardmill/boardmill/pipeline/internal/input"
	"github.com/boardmill/boardmill/pipeline/internal/output"
	"github.com/boardmill/boardmill/solver"
	"github.com/boardmill/boardmill/solver/grid"
)

// Settings say what a run's rows are, and where they go.
type Settings struct {
	Puzzles solver.Registry
	Options schema.Options
	// Format is that of the output: a table's, output.JudgeFormat, or "" if the caller takes the rows.
	Format table.Format
	// Folder tells that each puzzle's table is a folder.
	Folder  bool
	Strict  bool
	Workers int
	// OnRows, if not nil, sees all rows in input order.
	OnRows func(*engine.Rows)
}

// A Setup is checked Settings and their engine. Its Puzzles are those whose boards can be read.
type Setup struct {
	Settings
	Engine *engine.Engine
	// Stated is nil unless the options name a puzzle.
	Stated *solver.Puzzle
}

// New checks the settings, and reads no input.
func New(settings Settings) (_ *Setup, err error) {
	s, o := &Setup{Settings: settings}, settings.Options
	if s.Puzzles, err = contract.Readable(s.Puzzles, o.Puzzle); err != nil {
		return nil, err
	}
	for i, p := range s.Puzzles {
		s.Puzzles[i] = p.With(o.PuzzleOptions)
	}
	checker := contract.NewChecker(s.use())
	candidates := slices.DeleteFunc(slices.Clone(s.Puzzles), func(p *solver.Puzzle) bool { return p.OnlyByName })
	if o.Puzzle != "" {
		if s.Stated, err = s.Puzzles.Find(o.Puzzle); err != nil {
			return nil, err
		}
		// A stated puzzle gets its table even if it has no boards.
		if err := checker.Check(s.Stated); err != nil {
			return nil, err
		}
		candidates = solver.Registry{s.Stated}
	}
	err = errors.Join(
		checkVariant(candidates, o.Variant), checkOptions(candidates, o.PuzzleOptions), checkCells(candidates, o.Cells),
		checkKeep(o.Keep), checkPlanes(o.Planes), s.Filter().Check(),
	)
	if err != nil {
		return nil, err
	}
	if s.Workers < 0 {
		return nil, fmt.Errorf("%d workers; expected at least 1", s.Workers)
	}
	s.Engine = engine.New(engine.Config{
		Settings: detect.Settings{
			Puzzles: candidates, Stated: s.Stated, Options: o.PuzzleOptions, Cells: o.Cells,
			Columns: detect.Columns{Board: o.Column, Keep: o.Keep, Planes: o.Planes},
		},
		Variant: o.Variant, KeepBoards: o.WithBoard || o.WithID, KeepAll: output.KeepForm(s.Format, o.KeepAll),
		Strict: s.Strict, Salvage: o.Salvage, Workers: s.Workers, OnRows: s.OnRows,
		CheckPuzzle: checker.Check,
	})
	return s, nil
}

// Tables says what the run's tables look like.
func (s *Settings) Tables() output.Tables { return output.Tables{Options: s.Options, Format: s.Format} }

// Filter says which files of folders and archives the run looks at.
func (s *Settings) Filter() input.Filter {
	return input.Filter{Include: s.Options.Include, Exclude: s.Options.Exclude, Puzzles: s.Puzzles}
}

// use returns what the output needs of the puzzles.
func (s *Settings) use() contract.Use {
	use := contract.Use{Variant: s.Options.Variant, Answers: s.Format == output.JudgeFormat, Folders: s.Folder}
	if s.Format != "" && s.Format != output.JudgeFormat {
		use.Tables, use.Keep = true, s.Options.Keep
		if s.Options.WithBoard {
			use.Columns = []string{schema.Board}
		}
		if s.Options.WithID {
			use.Columns = append(use.Columns, schema.ID, schema.Opening)
		}
	}
	return use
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
				if option.Switch && value != solver.On {
					return fmt.Errorf("%q for the option %q; expected %q, or no such option", value, name, solver.On)
				}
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

func checkPlanes(planes []int) error {
	if planes != nil && (len(planes) != 2 || planes[0] == planes[1] || slices.Min(planes) < 0) {
		return fmt.Errorf("the planes %v; expected two different numbers from 0, of the first and the second player", planes)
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
