package pipeline

import (
	"context"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"sync/atomic"
	"time"

	"github.com/boardmill/boardmill/internal/schema"
	"github.com/boardmill/boardmill/internal/store"
	"github.com/boardmill/boardmill/internal/table"
	"github.com/boardmill/boardmill/pipeline/internal/engine"
	"github.com/boardmill/boardmill/pipeline/internal/input"
	"github.com/boardmill/boardmill/pipeline/internal/setup"
	"github.com/boardmill/boardmill/solver"
)

// A runner holds the state of one run of a checked Input, whatever the output is.
type runner struct {
	*setup.Setup
	in     Input
	finder input.Finder
	// written and writtenURLs hold what the run may add to, replace or remove. None of them may be an input.
	written     []fs.FileInfo
	writtenURLs []string
	started     time.Time
	tally       engine.Tally
	seen        map[*solver.Puzzle]bool // the puzzles that have had boards so far
}

// newRunner checks a job for an output of a format, which is "" if the caller takes the rows.
func newRunner(job *Job, format table.Format, toFolder bool) (r *runner, err error) {
	r = &runner{in: job.Input, started: time.Now(), seen: map[*solver.Puzzle]bool{}}
	options := schema.Options{
		Puzzle: job.Puzzle, Variant: job.Variant, PuzzleOptions: job.Options, Cells: job.Cells, Column: job.Column, Planes: job.Planes, Keep: job.Keep,
		WithBoard: job.WithBoard, WithID: job.WithID, KeepAll: job.KeepAll, Include: job.Include, Exclude: job.Exclude, Salvage: job.Salvage,
	}
	r.Setup, err = setup.New(setup.Settings{
		Puzzles: job.Puzzles, Options: options, Format: format, Folder: toFolder, Strict: job.Strict, Workers: job.Workers, OnRows: r.report,
	})
	if err != nil {
		return nil, err
	}
	r.finder = input.Finder{Stdin: job.Stdin, Filter: r.Filter()}
	if job.Stdin == nil {
		r.finder.Stdin = os.Stdin
	}
	for _, name := range job.Outputs {
		r.willWrite(name, false)
	}
	return r, nil
}

// willWrite keeps an output apart from the inputs. Where it lies in a folder of inputs, it is left out if it is
// a folder, empty, or disposable. Otherwise it is an input, and the run is refused.
func (r *runner) willWrite(name string, disposable bool) {
	if store.IsURL(name) {
		r.writtenURLs = append(r.writtenURLs, name)
		if disposable {
			r.finder.OutputURLs = append(r.finder.OutputURLs, name)
		}
		return
	}
	info, err := os.Stat(name)
	if name == os.Stdout.Name() { // which is no path on some systems
		info, err = os.Stdout.Stat()
	}
	if err != nil {
		return
	}
	r.willWriteTo(info, disposable)
	if info.IsDir() {
		own, _ := fs.Glob(os.DirFS(name), "*/*") // it fails only for a malformed pattern
		for _, file := range append(own, schema.Manifest, schema.DatasetManifest) {
			if !schema.IsPart(file) && !schema.IsRecord(file) {
				continue
			}
			if info, err := os.Stat(filepath.Join(name, file)); err == nil {
				r.written = append(r.written, info)
			}
		}
	}
}

// willWriteTo is willWrite for what may have no name. A terminal or a socket can well be both read and written.
func (r *runner) willWriteTo(info fs.FileInfo, disposable bool) {
	switch {
	case info.IsDir(), info.Mode().IsRegular() && (disposable || info.Size() == 0):
		r.finder.Outputs = append(r.finder.Outputs, info)
	case info.Mode().IsRegular():
		r.written = append(r.written, info)
	}
}

// find finds the inputs.
func (r *runner) find(ctx context.Context) ([]input.File, error) {
	paths := r.in.Paths
	if len(paths) == 0 {
		paths = []string{"-"}
	}
	var files []input.File
	for i, path := range paths {
		if path == "-" && slices.Contains(paths[:i], path) {
			return nil, errors.New("standard input is given twice; expected it once")
		}
		found, err := r.finder.Find(ctx, path)
		if err != nil {
			return nil, err
		}
		files = append(files, found...)
	}
	return files, input.CheckNotAmong(files, r.written, r.writtenURLs)
}

// solve hands the rows of whole files to consume.
func (r *runner) solve(ctx context.Context, files []input.File, consume engine.Consumer) (Summary, error) {
	r.watch(files)
	if err := r.Engine.Run(ctx, engine.Whole(files), consume); err != nil {
		return Summary{}, err
	}
	if err := input.CheckUnchanged(files, r.tally.Skipped); err != nil {
		return Summary{}, err
	}
	return r.summary(r.tally), nil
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
		if r.in.OnProgress != nil {
			r.in.OnProgress(done.Add(int64(bytes)), total)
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
		if r.in.Variant != "" && r.in.Variant != rows.Variant.Name {
			r.warn("%s has no variant %s, so its boards are solved with %s", rows.Puzzle.Name, r.in.Variant, rows.Variant.Name)
		}
		if rows.Variant.Flaw != "" {
			r.warn("the variant %s of %s is flawed: %s", rows.Variant.Name, rows.Puzzle.Name, rows.Variant.Flaw)
		}
	}
	for _, warning := range rows.Warnings {
		r.warn("%s", warning)
	}
	if r.in.OnReject != nil && !r.Strict {
		for _, reject := range rows.Rejects {
			r.in.OnReject(Reject(reject))
		}
	}
}

func (r *runner) warn(format string, args ...any) {
	if r.in.OnWarning != nil {
		r.in.OnWarning(fmt.Sprintf(format, args...))
	}
}

// summary returns the Summary of a finished run, and warns of columns to keep that no input had.
func (r *runner) summary(tally engine.Tally) Summary {
	s := Summary{
		Boards: tally.Boards, Rejects: tally.Rejects, Skipped: tally.Skipped, Notes: tally.Notes,
		Elapsed: time.Since(r.started),
	}
	for i, column := range engine.KeptColumns(r.in.Keep) {
		if s.Solved() > 0 && !slices.Contains(tally.Kept, column.Name) {
			r.warn("no input has a column %q, so %s is null throughout", r.in.Keep[i], column.Name)
		}
	}
	return s
}
