package output

import (
	"context"

	"github.com/boardmill/boardmill/internal/store"
	"github.com/boardmill/boardmill/solver"
)

// A File is a table in a file, with its rejects in another. Neither is in place before Commit.
type File struct {
	Table
	file    store.Writer
	rejects *RejectsFile
}

// NewFile starts a table. The caller must Abort it, also after Commit.
func NewFile(ctx context.Context, to store.File, rejects *RejectsFile, tables Tables, puzzle *solver.Puzzle) (*File, error) {
	file, err := to.Create(ctx)
	if err != nil {
		return nil, err
	}
	return &File{
		Table:   Table{Tables: tables, To: file, Puzzle: puzzle, OnRejects: rejects.writer(ctx)},
		file:    file,
		rejects: rejects,
	}, nil
}

// Commit puts the files in place. New rejects come before the table and earlier ones are removed
// after it, so that a table with rejects is at no moment without a file of them.
func (f *File) Commit(ctx context.Context) error {
	if err := f.Close(); err != nil {
		return err
	}
	if err := f.rejects.commit(ctx); err != nil {
		return err
	}
	if _, err := f.file.Commit(); err != nil {
		return err
	}
	return f.rejects.removeIfStale(ctx)
}

// Abort discards whatever is not committed.
func (f *File) Abort() {
	f.file.Abort()
	f.rejects.abort()
}
