package pipeline

import (
	"context"
	"errors"
	"fmt"
	"path/filepath"
	"strings"

	"github.com/boardmill/boardmill/internal/schema"
	"github.com/boardmill/boardmill/internal/store"
	"github.com/boardmill/boardmill/pipeline/internal/engine"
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
	folderJob := folder.Job{
		Setup: r.Setup, Files: files, PieceSize: job.PieceSize, Force: job.Force, Append: job.Append, Shard: folder.Shard(job.Shard),
		HasBoards: r.hasBoards, OnWarning: job.OnWarning, OnProgress: job.OnProgress,
	}
	for _, path := range job.Paths {
		folderJob.Paths = append(folderJob.Paths, filepath.ToSlash(path))
	}
	var outcome folder.Outcome
	if job.Cluster != nil {
		outcome, err = folder.Submit(ctx, out, folderJob, job.Cluster)
	} else {
		outcome, err = folder.Run(ctx, out, folderJob)
	}
	if errors.Is(err, folder.ErrNoBoards) {
		return Summary{Unwritten: true}, nil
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
		r.willWrite(job.Output, true)
		files, err := r.find(ctx)
		return out, files, err
	}
	// The folder must exist to be recognised among the inputs. Another shard may make it at any moment.
	undo, err := store.MakeFolder(job.Output)
	if err != nil {
		return nil, nil, err
	}
	r.willWrite(job.Output, true)
	files, err := r.find(ctx)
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

// longestPreview is how much of a stream is held in memory to see whether it has boards.
const longestPreview = 16 << 20

// hasBoards reports whether any file would be read. A stream can be read only once, so one that is too long to hold counts.
func (r *runner) hasBoards(ctx context.Context, files []input.File) (bool, error) {
	var stored []input.File
	for i := range files {
		switch file := &files[i]; {
		case file.Stamp != "" || file.Size > 0:
			stored = append(stored, file.Watch(func(int) {}))
		case file.Open != nil:
			whole, ok := file.Preview(ctx, longestPreview)
			if !ok {
				return true, ctx.Err()
			}
			stored = append(stored, whole)
		}
	}
	errFound := errors.New("boards are found") // ends the search
	err := r.Engine.Inspect(ctx, stored, func(found engine.Finding) error {
		if inspectionOf(found).Status == "read" {
			return errFound
		}
		return nil
	})
	if errors.Is(err, errFound) {
		return true, nil
	}
	return false, err
}
