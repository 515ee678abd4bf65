package folder

import (
	"context"
	"errors"
	"io"
	"slices"

	"github.com/zeebo/xxh3"

	"github.com/boardmill/boardmill/internal/human"
)

// hashStep is how much of a part is hashed between two looks at the context.
const hashStep = 8 << 20

// verify finds the pieces of the share that have a receipt and whole parts.
func (f *Folder) verify(ctx context.Context) error {
	f.receipts = make([]*receipt, len(f.pieces))
	damaged := make([]string, len(f.pieces)) // by piece, the name of a part that is not whole
	err := each(ctx, f.missing(), func(ctx context.Context, i int) error {
		if !f.has(receiptName(f.pieces[i].name)) {
			return nil
		}
		r, err := f.receiptOf(ctx, &f.pieces[i])
		if r == nil {
			return err
		}
		for _, p := range r.Parts {
			if intact, err := f.isIntact(ctx, p); !intact {
				damaged[i] = p.Path
				return err
			}
		}
		f.receipts[i] = r
		return nil
	})
	if err != nil {
		return err
	}
	if err := f.checkKeptRows(); err != nil {
		return err
	}
	damaged = slices.DeleteFunc(damaged, func(name string) bool { return name == "" })
	if len(damaged) > 0 {
		f.warn("%s is missing or damaged; redoing %s", f.store.Path(damaged[0]), human.Count(len(damaged), "piece"))
	}

	f.before = f.outcome()
	f.before.PiecesBefore = f.before.Pieces - len(f.missing())
	f.before.BoardsBefore = 0
	for _, boards := range f.before.Tally.Boards {
		f.before.BoardsBefore += boards
	}
	return nil
}

// receiptOf returns nil unless the piece has a receipt for its present inputs.
// That of a stream never counts, since nothing tells whether the stream is the same.
func (f *Folder) receiptOf(ctx context.Context, p *piece) (*receipt, error) {
	r, err := read[receipt](ctx, f.store, receiptName(p.name))
	if r == nil {
		return nil, err
	}
	endsWithinFile := p.to != 0
	if r.Format != Format || r.Key != p.key || p.stream || (r.End != nil) != endsWithinFile {
		return nil, nil
	}
	return r, nil
}

// isIntact reports whether a part is still what was written.
func (f *Folder) isIntact(ctx context.Context, p part) (bool, error) {
	entry, exists := f.stored[p.Path]
	if !exists || entry.Size != p.Size {
		return false, nil
	}
	if entry.Tag != "" && entry.Tag == p.Tag {
		return true, nil
	}
	content, err := f.store.Open(ctx, p.Path)
	if err != nil {
		return false, err
	}
	defer func() { _ = content.Close() }()
	hash := xxh3.New()
	for ctx.Err() == nil {
		_, err := io.CopyN(hash, content, hashStep)
		if errors.Is(err, io.EOF) {
			return digest(hash.Sum128()) == p.Hash, nil
		} else if err != nil {
			return false, err
		}
	}
	return false, ctx.Err()
}
