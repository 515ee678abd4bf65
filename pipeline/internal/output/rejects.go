package output

import (
	"context"
	"errors"
	"fmt"
	"io"
	"io/fs"

	"github.com/boardmill/boardmill/internal/remedy"
	"github.com/boardmill/boardmill/internal/schema"
	"github.com/boardmill/boardmill/internal/store"
	"github.com/boardmill/boardmill/internal/table"
)

// A RejectsFile is the table of rejects beside a table in a file.
//
// The user did not choose its name, so a file there may be the user's own. It replaces or removes
// only a table of rejects that boardmill wrote, and looks at the content each time just before.
type RejectsFile struct {
	Name   string
	layout *table.Layout
	to     store.File // nil if a folder has the name

	file  store.Writer // nil until there is a reject
	table table.Writer
}

// RejectsBeside returns the file for the rejects of the table of that name. It creates nothing.
func RejectsBeside(ctx context.Context, name string, tables Tables) (*RejectsFile, error) {
	r := &RejectsFile{Name: schema.RejectsBeside(name), layout: tables.Rejects()}
	var err error
	r.to, err = store.Resolve(ctx, r.Name)
	if err != nil && !errors.Is(err, store.ErrFolder) {
		return nil, err
	}
	return r, nil
}

// An occupant is what has the name of the rejects.
type occupant int

const (
	vacant occupant = iota // nothing that could be lost: no file, or a stream
	earlierRejects
	foreign
)

func (r *RejectsFile) occupant(ctx context.Context) (occupant, error) {
	if r.to == nil {
		return foreign, nil
	}
	var isOwn bool
	err := r.to.Inspect(ctx, func(content *io.SectionReader) (err error) {
		isOwn, err = r.layout.Wrote(content)
		return err
	})
	switch {
	case errors.Is(err, fs.ErrNotExist):
		return vacant, nil
	case errors.Is(err, fs.ErrPermission):
		return foreign, nil
	case isOwn:
		return earlierRejects, err
	default:
		return foreign, err
	}
}

// IsTaken reports whether something that boardmill did not write has the name.
func (r *RejectsFile) IsTaken(ctx context.Context) (bool, error) {
	found, err := r.occupant(ctx)
	return found == foreign, err
}

func (r *RejectsFile) checkNotTaken(ctx context.Context) error {
	if taken, err := r.IsTaken(ctx); err != nil || !taken {
		return err
	}
	return remedy.With(remedy.Output, fmt.Errorf(
		"the rejects would replace %s, which boardmill did not write as rejects; expected it moved away, or another output", r.Name))
}

// writer returns a function that adds a block of rejects.
func (r *RejectsFile) writer(ctx context.Context) func(*table.Block) error {
	return func(block *table.Block) error {
		if r.file == nil {
			if err := r.create(ctx); err != nil {
				return err
			}
		}
		return r.table.Write(block)
	}
}

func (r *RejectsFile) create(ctx context.Context) error {
	if err := r.checkNotTaken(ctx); err != nil {
		return err
	}
	file, err := r.to.Create(ctx)
	if err != nil {
		return err
	}
	r.file = file
	r.table = r.layout.NewWriter(file, nil)
	return nil
}

// commit puts the rejects in place, if there were any.
func (r *RejectsFile) commit(ctx context.Context) error {
	if r.file == nil {
		return nil
	}
	if err := r.table.Close(); err != nil {
		return err
	}
	if err := r.checkNotTaken(ctx); err != nil {
		return err
	}
	_, err := r.file.Commit()
	return err
}

// removeIfStale removes the rejects of an earlier run, if this run had none.
func (r *RejectsFile) removeIfStale(ctx context.Context) error {
	if r.file != nil {
		return nil
	}
	if found, err := r.occupant(ctx); err != nil || found != earlierRejects {
		return err
	}
	return r.to.Remove(ctx)
}

func (r *RejectsFile) abort() {
	if r.file != nil {
		r.file.Abort()
	}
}
