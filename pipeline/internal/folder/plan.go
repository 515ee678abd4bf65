package folder

import (
	"context"
	"errors"
	"io"

	"github.com/boardmill/boardmill/pipeline/internal/input"
)

const (
	defaultPieceSize = 256_000_000
	// pieceFiles is the most files in a piece, since each costs time however small it is.
	pieceFiles = 20_000
)

// A plan says which inputs go into which parts. The pieces follow from it alone.
type plan struct {
	Format    int     `json:"format"`
	Options   Options `json:"options"`
	PieceSize int64   `json:"piece_size"`
	Inputs    []Input `json:"inputs"`

	saved bool // it was read from its own file
}

// An Input is a file as it was when the plan was made.
type Input struct {
	Name  string `json:"name"`
	Size  int64  `json:"size"`
	Stamp string `json:"stamp,omitempty"`
	// Group is the first number in the names of its parts. An input keeps it for good,
	// so a change to one input moves no other's rows.
	Group int  `json:"group"`
	Named bool `json:"named,omitempty"`
	// Below is the path that patterns are matched with. It is stored only if there are any.
	Below string `json:"below,omitempty"`
	// Stream marks what can be read only once, and Cut a file that is cut into several pieces.
	Stream bool `json:"stream,omitempty"`
	Cut    bool `json:"cut,omitempty"`
}

// describe returns a file as a plan holds it.
func describe(f *input.File) Input {
	in := Input{Name: f.Name, Size: f.Size, Stamp: f.Stamp, Named: f.Named, Stream: f.Open != nil && f.Stamp == ""}
	if !f.Filter.IsZero() {
		in.Below = f.Below
	}
	return in
}

// arrange fills the plan with the files, and returns them in its order: those of the earlier plan
// where they were, then the new ones. It also returns the earlier inputs that are gone.
// Arranging the same files after its own result changes nothing, so shards agree whichever starts first.
func (p *plan) arrange(ctx context.Context, earlier []Input, files []input.File) (ordered []input.File, gone []Input, err error) {
	byName := map[string][]int{}
	if len(earlier) > 0 {
		for i := range files {
			byName[files[i].Name] = append(byName[files[i].Name], i)
		}
	}
	p.Inputs = make([]Input, 0, len(files))
	ordered = make([]input.File, 0, len(files))
	placed := make([]bool, len(files))
	var large []int // the new or changed inputs that are larger than a piece
	place := func(i int, before Input) {
		in := describe(&files[i])
		in.Group = before.Group
		if in.Stamp == before.Stamp && in.Size == before.Size && !in.Stream {
			in.Cut = before.Cut
		} else if in.Size > p.PieceSize {
			large = append(large, len(ordered))
		}
		p.Inputs = append(p.Inputs, in)
		ordered = append(ordered, files[i])
		placed[i] = true
	}
	for _, before := range earlier {
		if same := byName[before.Name]; len(same) > 0 {
			place(same[0], before)
			byName[before.Name] = same[1:]
		} else {
			gone = append(gone, before)
		}
	}
	firstNew := len(ordered)
	for i := range files {
		if !placed[i] {
			place(i, Input{})
		}
	}
	p.assignGroups(firstNew)
	return ordered, gone, each(ctx, large, func(ctx context.Context, i int) (err error) {
		p.Inputs[i].Cut, err = canBeCut(ctx, ordered[i])
		return err
	})
}

// assignGroups puts the inputs from first on into new groups, each of which starts as one piece or one file.
func (p *plan) assignGroups(first int) {
	group := 0
	if first > 0 {
		group = p.Inputs[first-1].Group + 1
	}
	for rest := p.Inputs[first:]; len(rest) > 0; group++ {
		n := p.together(rest)
		for i := range n {
			rest[i].Group = group
		}
		rest = rest[n:]
	}
}

// together returns how many of the inputs, at least one, make the next piece.
func (p *plan) together(inputs []Input) int {
	n, size := 1, inputs[0].Size
	for ; n < min(len(inputs), pieceFiles) && !inputs[0].Stream && !inputs[n].Stream; n++ {
		size += inputs[n].Size
		if size > p.PieceSize {
			break
		}
	}
	return n
}

// canBeCut reports whether a file can be read from anywhere, which no compressed or encoded one can.
func canBeCut(ctx context.Context, f input.File) (bool, error) {
	content, err := f.Watch(func(int) {}).Open(ctx)
	if err != nil {
		return false, err
	}
	defer func() { _ = content.Close() }()
	start := make([]byte, input.SniffSize)
	n, err := input.ReadFull(content, start)
	if err != nil && !errors.Is(err, io.EOF) {
		return false, err
	}
	return input.CanBeCut(start[:n]), nil
}
