package folder

import (
	"context"
	"errors"
	"io"

	"github.com/boardmill/boardmill/internal/schema"
	"github.com/boardmill/boardmill/pipeline/internal/input"
)

const (
	defaultPieceSize = 256_000_000
	// pieceFiles is the most files in a piece, since each costs time however small it is.
	pieceFiles = 20_000
)

// A plan says which inputs go into which parts. The pieces follow from it alone.
type plan struct {
	Format    int            `json:"format"`
	Options   schema.Options `json:"options"`
	PieceSize int64          `json:"piece_size"`
	Inputs    []Input        `json:"inputs"`

	saved bool // it was read from its own file
}

// An Input is a file as it was when the plan was made.
type Input struct {
	Name  string `json:"name"`
	Size  int64  `json:"size"`
	Stamp string `json:"stamp,omitempty"`
	// Changed is the file's change time, which shows an edit that keeps its size and Stamp.
	Changed int64 `json:"changed,omitempty"`
	// Inherited tells that a version which stored no change time has planned it, so that its receipts' keys have none.
	Inherited bool `json:"inherited,omitempty"`
	// Gone marks an input that is no longer read, and whose rows are kept.
	Gone bool `json:"gone,omitempty"`
	// Group is the first number in the names of its parts. An input keeps it for good,
	// so a change to one input moves no other's rows.
	Group int  `json:"group"`
	Named bool `json:"named,omitempty"`
	// Below is the path that patterns are matched with. It is stored only if it matters.
	Below string `json:"below,omitempty"`
	// Stream marks what can be read only once, and Cut a file that is cut into several pieces.
	Stream bool `json:"stream,omitempty"`
	Cut    bool `json:"cut,omitempty"`
}

// describe returns a file as a plan holds it.
func describe(f *input.File) Input {
	in := Input{Name: f.Name, Size: f.Size, Stamp: f.Stamp, Changed: f.Changed, Named: f.Named, Stream: f.Open != nil && f.Stamp == ""}
	if !f.Filter.IsZero() || f.IsNamedPart() {
		in.Below = f.Below
	}
	return in
}

// isSame reports whether a file is still the one that was planned, as far as the plan can tell.
func (in Input) isSame(now Input) bool {
	return in.Size == now.Size && in.Stamp == now.Stamp && (in.Changed == 0 || in.Changed == now.Changed)
}

// now returns the plan's entry for what has become of an input.
func (in Input) now(now Input) Input {
	now.Group = in.Group
	now.Cut = in.Cut && in.Size == now.Size && in.Stamp == now.Stamp
	now.Inherited = in.isSame(now) && now.Changed != 0 && (in.Changed == 0 || in.Inherited)
	return now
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
