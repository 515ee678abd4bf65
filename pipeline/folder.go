package pipeline

import (
	"context"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"github.com/boardmill/boardmill/internal/schema"
	"github.com/boardmill/boardmill/internal/store"
	"github.com/boardmill/boardmill/pipeline/internal/folder"
	"github.com/boardmill/boardmill/pipeline/internal/input"
)

// isFolder reports whether the name of an output that is no stream asks for a folder.
func isFolder(name string) bool {
	isBucket := store.IsURL(name) && strings.Count(name, "/") == 2
	extension := filepath.Ext(name)
	return isBucket || extension == "" || extension == "."
}

func (r *runner) toFolder(ctx context.Context, job *Job) (Summary, error) {
	switch shard := job.Shard; {
	case job.PieceSize < 0:
		return Summary{}, fmt.Errorf("pieces of %d bytes; expected at least 1", job.PieceSize)
	case shard != Shard{} && (shard.Index < 0 || shard.Index >= shard.Count):
		return Summary{}, fmt.Errorf("the shard %d/%d; expected I/N with I from 0 to N-1", shard.Index, shard.Count)
	case shard != Shard{} && job.Cluster != nil:
		return Summary{}, errors.New("a shard on a cluster; expected one or the other")
	}
	out, files, err := r.folderAndInputs(ctx, job)
	if err != nil {
		return Summary{}, err
	}
	var outcome folder.Outcome
	if job.Cluster != nil {
		outcome, err = folder.Submit(ctx, out, r.folderJob(job, files), job.Cluster)
	} else {
		outcome, err = folder.Run(ctx, out, r.folderJob(job, files))
	}
	if err != nil {
		return Summary{}, err
	}
	summary := r.summary(outcome.Tally)
	summary.Pieces = outcome.Pieces
	summary.PiecesBefore = outcome.PiecesBefore
	summary.SolvedBefore = outcome.BoardsBefore
	summary.RejectsPath = out.Path(schema.RejectsTable)
	return summary, nil
}

// folderAndInputs returns the job's folder, and the inputs without any that lie in it.
func (r *runner) folderAndInputs(ctx context.Context, job *Job) (store.Store, []input.File, error) {
	out, err := store.Folder(ctx, job.Output)
	if errors.Is(err, store.ErrFile) {
		return nil, nil, fmt.Errorf("%w, or a name that ends with .parquet, .csv or .jsonl", err)
	} else if err != nil {
		return nil, nil, err
	}
	local, isLocal := out.(store.Local)
	if !isLocal {
		r.outputURLs = []string{job.Output}
		files, err := r.find(ctx)
		return out, files, err
	}
	// The folder must exist to be recognised among the inputs. Another shard may make it at any moment.
	undo, err := store.MakeFolder(job.Output)
	if err != nil {
		return nil, nil, err
	}
	files, err := r.findOutside(ctx, local)
	if err != nil {
		undo()
		return nil, nil, err
	}
	if job.Cluster == nil {
		return local, files, nil
	}
	// Workers have working directories of their own.
	path, err := filepath.Abs(job.Output)
	return store.Local(path), files, err
}

func (r *runner) folderJob(job *Job, files []input.File) folder.Job {
	j := folder.Job{
		Puzzles: r.Puzzles, Files: files, PieceSize: job.PieceSize, Force: job.Force, Strict: r.Strict, Shard: folder.Shard(job.Shard),
		Options: folder.Options{
			Variant: r.Variant, PuzzleOptions: r.Options, Cells: r.Cells, Column: r.Column, Keep: r.Keep, WithBoard: job.WithBoard,
			KeepAll: job.KeepAll, Include: r.Include, Exclude: r.Exclude, Salvage: r.Salvage,
		},
		Engine: r.engine, OnWarning: r.OnWarning, OnProgress: r.OnProgress,
	}
	if r.stated != nil {
		j.Options.Puzzle = r.stated.Name
	}
	for _, path := range r.Paths {
		j.Paths = append(j.Paths, filepath.ToSlash(path))
	}
	return j
}

// findOutside finds the inputs, and refuses any that is a part of the output.
func (r *runner) findOutside(ctx context.Context, out store.Local) ([]input.File, error) {
	own := existing(out.Path(schema.Manifest), out.Path(schema.RejectsTable), out.Path(schema.WorkFolder))
	for _, p := range r.Puzzles {
		own = append(own, existing(out.Path(p.Name))...)
	}
	files, err := r.find(ctx, append(existing(out.Path("")), own...)...)
	if err != nil {
		return nil, err
	}
	for _, path := range r.Paths {
		if path != "-" && liesIn(path, own) {
			return nil, fmt.Errorf("%s is both an input and a part of the output; expected an output of its own", path)
		}
	}
	return files, nil
}

// liesIn reports whether a file lies directly in one of the folders.
func liesIn(path string, folders []fs.FileInfo) bool {
	if resolved, err := filepath.EvalSymlinks(path); err == nil {
		path = resolved
	}
	parent, err := os.Stat(filepath.Dir(path))
	return err == nil && slices.ContainsFunc(folders, func(folder fs.FileInfo) bool { return os.SameFile(parent, folder) })
}
