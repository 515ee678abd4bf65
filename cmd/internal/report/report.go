// Package report makes one HTML page about a result, a data set or a table of scores.
//
// It reads each table once, a batch at a time, into counts of bounded size, and then
// fetches the few boards that it draws.
package report

import (
	"context"
	"fmt"
	"path/filepath"
	"slices"

	"github.com/boardmill/boardmill/cmd/internal/score"
	"github.com/boardmill/boardmill/internal/human"
	"github.com/boardmill/boardmill/internal/schema"
	"github.com/boardmill/boardmill/solver"
)

// A Report sums up the tables at a path.
type Report struct {
	path       string
	puzzles    solver.Registry
	stats      []*puzzleStats
	rejects    rejectStats
	grades     score.Tally
	scores     *score.Summary
	skipped    []string // tables of something else
	unfinished bool
}

// Read sums up a table and the rejects beside it, or every table in a folder.
// It tells progress how many of the tables' bytes it has read.
func Read(ctx context.Context, path string, puzzles solver.Registry, progress func(done, total int64)) (*Report, error) {
	puzzles = puzzles.WithSwitches()
	for _, p := range puzzles {
		if p.Positions != nil && p.Tactics == nil {
			puzzles = append(puzzles, positionPuzzles(p)...)
		}
	}
	files, err := findTables(path)
	if err != nil {
		return nil, err
	}
	r := &Report{path: path, puzzles: puzzles, rejects: rejectStats{first: map[string]string{}}, unfinished: isUnfinished(path)}
	var done, total int64
	for _, file := range files {
		total += file.size
	}
	for _, file := range files {
		progress(done, total)
		if err := readResults(file.path, puzzles, func(t *resultTable) error { return r.add(ctx, file.path, t) }); err != nil {
			return nil, err
		}
		done += file.size
	}
	if len(r.skipped) == len(files) {
		return nil, fmt.Errorf("%s: no table of solved boards; expected what 'solve -o', 'dataset' or 'score -o' writes", path)
	}
	r.scores = r.grades.Summary()
	slices.SortFunc(r.stats, func(a, b *puzzleStats) int {
		return slices.Index(puzzles, a.puzzle) - slices.Index(puzzles, b.puzzle)
	})
	for _, s := range r.stats {
		if err := s.fetchExamples(ctx); err != nil {
			return nil, err
		}
	}
	return r, nil
}

// shown returns a path from the name of the report's input down, since a page is passed on to other people.
func (r *Report) shown(path string) string {
	below, _ := filepath.Rel(r.path, path) // every table lies in or beside the input
	return filepath.ToSlash(filepath.Join(filepath.Base(r.path), below))
}

// Contents says what the tables hold, as in "3 boards and 0 rejects".
func (r *Report) Contents() string {
	var boards, replies int64
	for _, s := range r.stats {
		boards += s.rows
	}
	for _, model := range r.scores.Overall {
		replies += model.Replies
	}
	var counts []string
	if replies == 0 || boards+r.rejects.rows > 0 {
		counts = append(counts, human.Count(boards, "board"), human.Count(r.rejects.rows, "reject"))
	}
	if replies > 0 {
		counts = append(counts, human.Count(replies, "grade")+" of "+human.Count(len(r.scores.Overall), "model"))
	}
	return human.List(counts, "and")
}

func (r *Report) add(ctx context.Context, path string, t *resultTable) error {
	if t.has(rejectColumns...) {
		return r.rejects.addTable(ctx, t)
	}
	if score.HoldsGrades(&t.Table) {
		return r.grades.AddGrades(ctx, &t.Table, r.shown(path), r.puzzles)
	}
	p := r.puzzleOf(t)
	if p == nil {
		if !isEmptyResult(t) {
			r.skipped = append(r.skipped, r.shown(path))
		}
		return nil
	}
	at := slices.IndexFunc(r.stats, func(s *puzzleStats) bool { return s.puzzle == p })
	if at < 0 {
		at = len(r.stats)
		r.stats = append(r.stats, newPuzzleStats(p))
	}
	return r.stats[at].addTable(ctx, path, t)
}

// isEmptyResult reports whether a table is that of a run without boards, which has no puzzle's columns.
func isEmptyResult(t *resultTable) bool {
	noRows := func(rows *solver.Batch) error {
		if rows.Len() > 0 {
			return errEnough
		}
		return nil
	}
	return len(t.Columns) == 0 || t.scan([]solver.Column{sourceColumn, recordColumn, lineColumn}, noRows) == nil
}

// puzzleOf returns a puzzle whose columns are all in the table, or nil. Of several it prefers the one
// that the table's metadata names, and then the one with the most columns.
func (r *Report) puzzleOf(t *resultTable) (best *solver.Puzzle) {
	isNamed := func(p *solver.Puzzle) bool { return p.Name == t.Labels[schema.PuzzleLabel] }
	for _, p := range r.puzzles {
		if !t.has(p.Columns...) {
			continue
		}
		if best == nil || isNamed(p) && !isNamed(best) || isNamed(p) == isNamed(best) && len(p.Columns) > len(best.Columns) {
			best = p
		}
	}
	return best
}
