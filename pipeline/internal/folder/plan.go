package folder

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"io"
	"path/filepath"

	"github.com/zeebo/xxh3"

	"github.com/boardmill/boardmill/internal/remedy"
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

// from returns the path that opens an input on a file system, if its name is relative to dir.
func (in Input) from(dir string) string {
	path := filepath.FromSlash(in.Name)
	if filepath.IsAbs(path) {
		return path
	}
	return dir + string(filepath.Separator) + path // not cleaned, as ".." may follow a link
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

const (
	// maxPieces keeps the numbers in a part's name to six digits, and so the names in order.
	maxPieces = 1_000_000
	// fileCost is the number of bytes that take about as long to solve as a file takes to open.
	fileCost = 1 << 10
)

var errTooManyPieces = remedy.With(remedy.PieceSize, errors.New("more than a million pieces; expected larger ones"))

// A piece is the unit of commit: consecutive whole files, or a range of one.
type piece struct {
	name string
	// key is a digest of all that decides its rows. A receipt counts only if it has the same.
	key        string
	first, end int   // its inputs
	from, to   int64 // its range; to is 0 for the end of the file
	size       int64
	stream     bool
}

// newPiece returns the piece of a range of some inputs, with that number within its group.
func (p *plan) newPiece(group, number, first, end int, from, to int64) piece {
	pc := piece{name: fmt.Sprintf("%06d-%06d", group, number), first: first, end: end, from: from, to: to}
	text := fmt.Appendf(nil, "%d %s %d %d", Format, p.Options.Key(), from, to)
	for _, in := range p.Inputs[first:end] {
		text = fmt.Appendf(text, "\x00%s\x00%d %s %t", in.Name, in.Size, in.Stamp, in.Named)
		if in.Changed != 0 && !in.Inherited {
			text = fmt.Appendf(text, " %d", in.Changed)
		}
		pc.size += cmp.Or(to, max(in.Size, 0)) - from
		pc.stream = in.Stream && !in.Gone
	}
	pc.key = digest(xxh3.Hash128(text))
	return pc
}

// pieces cuts the plan. The first piece always exists, even without inputs, since it writes the empty tables.
func (p *plan) pieces() ([]piece, error) {
	var pieces []piece
	if len(p.Inputs) == 0 || p.Inputs[0].Group > 0 {
		pieces = append(pieces, p.newPiece(0, 0, 0, 0, 0, 0))
	}
	var groupStart, groupEnd int // the group's first piece, and the end of its inputs
	for first := 0; first < len(p.Inputs); {
		in := p.Inputs[first]
		if first == groupEnd {
			groupStart = len(pieces)
			for groupEnd < len(p.Inputs) && p.Inputs[groupEnd].Group == in.Group {
				groupEnd++
			}
		}
		end := first + p.together(p.Inputs[first:groupEnd])
		ranges := int64(1)
		if in.Cut {
			ranges = (in.Size-1)/p.PieceSize + 1
		}
		if int64(len(pieces))+ranges > maxPieces || in.Group >= maxPieces {
			return nil, errTooManyPieces
		}
		step := (in.Size-1)/ranges + 1 // ranges of one size make fair shares
		for i := range ranges {
			from, to := i*step, (i+1)*step
			if i == ranges-1 {
				to = 0
			}
			pieces = append(pieces, p.newPiece(in.Group, len(pieces)-groupStart, first, end, from, to))
		}
		first = end
	}
	return pieces, nil
}

func digest(sum xxh3.Uint128) string { return fmt.Sprintf("%016x%016x", sum.Hi, sum.Lo) }

// isWhole reports whether the piece is whole files, and no range of one.
func (p *piece) isWhole() bool { return p.from == 0 && p.to == 0 }

// weight is how long a piece takes to solve, in bytes. It is never 0.
func (p *piece) weight() float64 { return float64(p.size + fileCost*int64(p.end-p.first) + 1) }

// A Shard is one of Count fair shares of a job, from 0. The zero Shard is the whole job.
type Shard struct{ Index, Count int }

// of returns the shard's pieces: those whose middle lies in its share of the total weight.
// They are consecutive, so at most the first starts within a file that the shard has not read up to there.
func (s Shard) of(pieces []piece) (first, end int) {
	if s.Count == 0 {
		return 0, len(pieces)
	}
	var total, before float64
	for i := range pieces {
		total += pieces[i].weight()
	}
	for i := range pieces {
		middle := before + pieces[i].weight()/2
		before += pieces[i].weight()
		owner := min(int(middle/total*float64(s.Count)), s.Count-1)
		if owner < s.Index {
			first = i + 1
		}
		if owner <= s.Index {
			end = i + 1
		}
	}
	return first, end
}
