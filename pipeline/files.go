package pipeline

import (
	"context"
	"fmt"
	"io"

	"github.com/boardmill/boardmill/pipeline/internal/input"
)

// A File is one file of an Input, or a member of an archive, without its compression. Text is in UTF-8.
type File struct {
	// Name is what a table's column source would hold.
	Name string
	// Named tells that the file is itself among the Input's Paths, and not in a folder or an archive.
	Named bool
	// Content is an *io.SectionReader if it can be read anywhere.
	Content io.Reader
}

// Files finds and opens the files of an input as Run does, for a caller that reads something else than boards from them.
// It calls use in input order, and stops at the first error. A file that cannot be opened is an error too.
func Files(ctx context.Context, in Input, use func(File) error) error {
	r, err := newRunner(&Job{Input: in}, "", false)
	if err != nil {
		return err
	}
	files, err := r.find(ctx)
	if err != nil {
		return err
	}
	r.watch(files)
	for _, f := range files {
		if err := useFile(ctx, f, use); err != nil {
			return err
		}
	}
	return input.CheckUnchanged(files, nil)
}

func useFile(ctx context.Context, f input.File, use func(File) error) error {
	if f.Open == nil {
		return nil
	}
	content, err := input.Open(ctx, f)
	if err != nil {
		return explainFile(f, err)
	}
	defer content.Close()
	switch {
	case content.Skip != "":
		return nil
	case content.Members != nil:
		for member, err := range content.Members {
			if err != nil {
				return explainFile(f, err)
			}
			if err := useFile(ctx, member, use); err != nil {
				return err
			}
		}
		return nil
	case content.At != nil:
		return use(File{Name: f.Name, Named: f.Named, Content: io.NewSectionReader(content.At, 0, content.Size)})
	}
	return use(File{Name: f.Name, Named: f.Named, Content: content.Reader()})
}

func explainFile(f input.File, err error) error {
	if input.IsFatal(err) {
		return err
	}
	return fmt.Errorf("%s: %s", f.Name, input.FaultOf(err).Message)
}
