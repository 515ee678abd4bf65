// Package folder writes a job's tables as parts, so that it can be resumed and shared out.
//
// A plan cuts the inputs into pieces. A piece writes at most one part for each table and then a
// receipt, which is its commit. Every run, be it the first, a resumed one, a shard or a cluster's,
// looks which of its pieces lack a good receipt and hands those to the one engine.
// The manifest is made from the receipts at the very end.
//
// A run goes through prepare.go and solve.go. arrange.go decides what becomes of the rows
// of earlier runs, and index.go finds where a piece starts within its file. unsound.go takes back the
// pieces of a file whose end puts them in doubt. On a cluster, order.go lists the tasks and worker.go does them.
//
// A group is one large file, or consecutive files that made one piece when they were first seen. A part's
// name has the number of its group and that of its piece within the group, so parts in name order give
// the rows in input order, and a change to one input moves no other's rows. The pieces follow from the
// plan alone, never from the number of workers or shards. records.go has the stored formats.
package folder

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"syscall"

	"github.com/boardmill/boardmill/internal/store"
	"github.com/boardmill/boardmill/internal/version"
	"github.com/boardmill/boardmill/pipeline/internal/engine"
	"github.com/boardmill/boardmill/pipeline/internal/input"
	"github.com/boardmill/boardmill/pipeline/internal/setup"
)

// ErrNoBoards ends a run that would replace a folder's rows with none, as after a command before
// a pipe has failed, or on a disk that is not mounted. The folder is then as it was.
var ErrNoBoards = errors.New("no boards to replace the rows with")

// A Job is what a folder is to hold.
type Job struct {
	*setup.Setup
	// Paths are the inputs as the user gave them, and Files what was found there.
	Paths     []string
	Files     []input.File
	PieceSize int64
	Force     bool
	Append    bool
	Shard     Shard

	// Version is the program's in the receipts, if it is known more exactly than by version.String.
	Version string
	// HasBoards, if not nil, is asked before rows are removed. It may change how a stream is opened.
	HasBoards func(context.Context, []input.File) (bool, error)
	// OnWarning and OnProgress are the user's, and may be nil.
	OnWarning  func(message string)
	OnProgress func(done, total int64)
}

func (j *Job) version() string { return cmp.Or(j.Version, version.String()) }

func (j *Job) warn(format string, args ...any) {
	if j.OnWarning != nil {
		j.OnWarning(fmt.Sprintf(format, args...))
	}
}

func (j *Job) progress(done, total int64) {
	if j.OnProgress != nil {
		j.OnProgress(done, total)
	}
}

// An Outcome is what a run's share of a folder holds.
type Outcome struct {
	Tally  engine.Tally
	Pieces int
	// PiecesBefore and BoardsBefore are what was done when the run began.
	PiecesBefore int
	BoardsBefore int64
}

// A Folder is a run's view of its output.
type Folder struct {
	Job
	store  store.Store
	plan   plan
	files  []input.File // in the plan's order
	pieces []piece

	first, end int                    // the run's share of the pieces
	receipts   []*receipt             // by piece; nil if the piece is missing or not in the share
	stored     map[string]store.Entry // boardmill's files, when the run began
	removing   string                 // describes the rows of inputs that are gone, if they are to be removed
	before     Outcome                // of the pieces that were done when the run began
}

// Run does what is missing of a job. Unless it is a shard, it leaves the folder complete.
func Run(ctx context.Context, s store.Store, job Job) (Outcome, error) {
	f := &Folder{Job: job, store: s}
	unlock, err := f.open(ctx, job.Shard.Count > 0)
	if err != nil {
		return Outcome{}, withAdvice(err)
	}
	defer unlock()
	if err := f.solveMissing(ctx); err != nil {
		return Outcome{}, withAdvice(err)
	}
	if job.Shard.Count == 0 {
		err = f.complete(ctx)
	}
	return f.outcome(), withAdvice(err)
}

// withAdvice tells how to go on after a full disk.
func withAdvice(err error) error {
	if errors.Is(err, syscall.ENOSPC) || errors.Is(err, syscall.EDQUOT) {
		return fmt.Errorf("%w; finished pieces are kept, so make room and run the same command again", err)
	}
	return err
}

// missing returns the pieces of the run's share that have no receipt.
func (f *Folder) missing() []int {
	var missing []int
	for i := f.first; i < f.end; i++ {
		if f.receipts[i] == nil {
			missing = append(missing, i)
		}
	}
	return missing
}

// outcome adds up the receipts.
func (f *Folder) outcome() Outcome {
	o := Outcome{Pieces: f.end - f.first, PiecesBefore: f.before.PiecesBefore, BoardsBefore: f.before.BoardsBefore}
	for _, r := range f.receipts {
		if r != nil {
			o.Tally.Merge(r.Tally)
		}
	}
	return o
}
