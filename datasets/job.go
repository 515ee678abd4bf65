package datasets

import (
	"encoding/json"
	"errors"
	"fmt"
	"math"
	"slices"
	"strings"

	"github.com/boardmill/boardmill/internal/contract"
	"github.com/boardmill/boardmill/internal/remedy"
	"github.com/boardmill/boardmill/internal/schema"
	"github.com/boardmill/boardmill/internal/store"
	"github.com/boardmill/boardmill/internal/table"
	"github.com/boardmill/boardmill/pipeline"
	"github.com/boardmill/boardmill/solver"
)

// A Job says which boards make a data set, and where it goes.
type Job struct {
	pipeline.Input
	// Folder is a path on a file system. It is made if it is missing.
	Folder string
	// Splits is [DefaultSplits] if empty.
	Splits []Split
	// SplitBy names a column whose rows with one value stay in one split: "source", a puzzle's
	// column, or an input table's, which is then kept. For games, "player" is not kept unasked,
	// and without a value there it holds out players of either colour.
	SplitBy string
	// Seed changes which split a board is in, and not its id.
	Seed uint64
	// Force lets a folder be used though it holds something else than this job's earlier output.
	Force bool
	// Command is shown in the card as it is, so it should hold no private path.
	Command string

	// Balance drops rows, after duplicates, until the common answers have equally many in each split.
	Balance bool
	// Positions gives recorded games a row for each move, in place of one question each.
	Positions bool

	// Generate names puzzles whose boards are made and not read. Each split's Weight is then its
	// number of rows of each puzzle, Seed chooses the boards, and OnProgress counts rows.
	Generate []string
	// Levels holds the levels to generate, from 1. If it is empty, all are.
	Levels []int

	keepsSplitBy bool // the last of Keep is there only to split by
}

// complete checks a job and fills in what follows from it.
func (job *Job) complete() (err error) {
	if store.IsStdout(job.Folder) {
		return remedy.With(remedy.Output, errors.New("no output folder; expected one"))
	}
	if _, isTable := table.FormatOf(job.Folder); isTable {
		return fmt.Errorf("the output %s is named as a table; expected a folder", job.Folder)
	}
	if err := job.checkModes(); err != nil {
		return err
	}
	if len(job.Splits) == 0 {
		if job.Splits, err = ParseSplits(DefaultSplits); err != nil {
			return err
		}
	}
	job.Outputs = append(slices.Clip(job.Outputs), job.Folder)
	if job.SplitBy != "" && !job.hasColumn(job.SplitBy) {
		job.Keep, job.keepsSplitBy = append(slices.Clip(job.Keep), job.SplitBy), true
	}
	if _, err := contract.Readable(job.Puzzles, job.Puzzle); err != nil {
		return err
	}
	if err := checkSplits(job.Splits); err != nil {
		return err
	}
	return job.checkGenerated()
}

// checkModes refuses settings that exclude each other.
func (job *Job) checkModes() error {
	generates := len(job.Generate) > 0
	readsInput := len(job.Paths)+len(job.Keep)+len(job.Planes)+len(job.Options) > 0 || job.Puzzle != "" || job.Column != "" || job.Variant != ""
	switch {
	case generates && (readsInput || job.SplitBy != "" || job.Balance || job.Positions):
		return errors.New("puzzles to generate, and also inputs or settings for them; expected one or the other")
	case generates && len(job.Splits) == 0:
		return remedy.With(remedy.Rows, errors.New("no numbers of rows to generate; expected one for each split"))
	case !generates && len(job.Levels) > 0:
		return errors.New("levels without puzzles to generate; expected both, as boards that are read have no level")
	case job.Balance && job.Positions:
		return errors.New("both balancing and positions; expected one, as positions come from every game")
	}
	return nil
}

// checkGenerated checks that the puzzles, levels and rows to generate can be had.
func (job *Job) checkGenerated() error {
	const mostRows = 1 << 40 // far beyond any disk, and exact in a float64
	if len(job.Generate) == 0 {
		return nil
	}
	for _, split := range job.Splits {
		if split.Weight != math.Trunc(split.Weight) || split.Weight > mostRows {
			return fmt.Errorf("%v rows for %s; expected a whole number up to %d", split.Weight, split.Name, int64(mostRows))
		}
	}
	for _, level := range job.Levels {
		if level < 1 || level > maxLevel {
			return fmt.Errorf("the level %d; expected 1 to %d", level, maxLevel)
		}
	}
	use := job.use()
	use.Columns = append(use.Columns, schema.Level, schema.Group, schema.Prompt)
	for i, name := range job.Generate {
		if _, err := contract.Readable(job.Puzzles, name); err != nil {
			return err
		}
		p, err := job.Puzzles.Find(name)
		switch {
		case err != nil:
			return err
		case name == "" || slices.Contains(job.Generate[:i], name):
			return fmt.Errorf("the puzzles %q; expected different names", strings.Join(job.Generate, ","))
		case p.Levels == nil || p.Levels.Group == nil:
			return fmt.Errorf("%s has no levels; expected a puzzle that can be generated", name)
		case len(job.levelsOf(p)) == 0:
			return fmt.Errorf("%s has none of these levels; expected 1 to %d", name, len(p.Levels.Summaries))
		}
		if err := contract.NewChecker(use).Check(p); err != nil {
			return err
		}
	}
	return nil
}

// use returns what a data set needs of the puzzles that occur in it.
func (job *Job) use() contract.Use {
	return contract.Use{
		Variant:  job.Variant,
		Answers:  true,
		Outcomes: true,
		Tables:   true,
		Folders:  true,
		Columns:  []string{schema.ID, schema.Split, schema.Board, schema.Question, schema.Answer, schema.Witness},
		Keep:     job.Keep,
	}
}

func (job *Job) takesPositions(p *solver.Puzzle) bool { return job.Positions && p.Positions != nil }

// hasColumn reports whether the rows will have a column: the source, a kept one or a puzzle's.
func (job *Job) hasColumn(name string) bool {
	isKept := slices.Contains(job.Keep, name) || slices.Contains(job.Keep, strings.TrimPrefix(name, schema.KeptPrefix))
	if isKept || name == schema.Source {
		return true
	}
	for _, p := range job.Puzzles {
		// A nil puzzle is refused later, when the columns to keep are known.
		mayOccur := p != nil && (job.Puzzle == "" || job.Puzzle == p.Name)
		if mayOccur && slices.ContainsFunc(p.With(job.Options).Columns, func(c solver.Column) bool { return c.Name == name }) {
			return true
		}
	}
	return false
}

// identity is the same for two jobs of which one may replace the other's data set unasked. No row is ever reused.
// Manifests hold it, so the names and the order of these fields must stay, and Cells must stay out.
func (job *Job) identity() (string, error) {
	text, err := json.Marshal(struct {
		Inputs, Keep                     []string       `json:",omitempty"`
		Puzzle, Column, Variant, SplitBy string         `json:",omitempty"`
		Options                          solver.Options `json:",omitempty"`
		Splits                           []Split
		Seed                             uint64
		Balance, Positions               bool     `json:",omitempty"`
		Generate                         []string `json:",omitempty"`
		Levels                           []int    `json:",omitempty"`
		Planes                           []int    `json:",omitempty"`
		Include, Exclude                 []string `json:",omitempty"`
		Salvage                          bool     `json:",omitempty"`
	}{
		job.Paths, job.Keep, job.Puzzle, job.Column, job.Variant, job.SplitBy, job.Options, job.Splits, job.Seed,
		job.Balance, job.Positions, job.Generate, job.Levels, job.Planes, job.Include, job.Exclude, job.Salvage,
	})
	return digestOf(text), err
}

func (job *Job) warn(format string, args ...any) {
	if job.OnWarning != nil {
		job.OnWarning(fmt.Sprintf(format, args...))
	}
}
