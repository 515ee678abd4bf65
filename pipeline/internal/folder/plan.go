package folder

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"io"
	"maps"
	"slices"
	"strings"

	"github.com/zeebo/xxh3"
	"golang.org/x/sync/errgroup"

	"github.com/boardmill/boardmill/pipeline/internal/input"
)

const (
	defaultPieceSize = 256_000_000
	// pieceFiles is the most files in a piece, since each costs time however small it is.
	pieceFiles = 20_000
	// maxPieces keeps the numbers in a part's name to six digits, and so the names in order.
	maxPieces = 1_000_000
)

// Options are the settings that decide what the rows are.
type Options struct {
	Puzzle        string            `json:"puzzle,omitempty"`
	Variant       string            `json:"variant,omitempty"`
	PuzzleOptions map[string]string `json:"puzzle_options,omitempty"`
	Column        string            `json:"column,omitempty"`
	Keep          []string          `json:"keep,omitempty"`
	WithBoard     bool              `json:"with_board,omitempty"`
}

// String returns the options as flags. It is the same exactly for the same options.
func (o Options) String() string {
	var flags []string
	add := func(name string, values ...string) {
		for _, value := range values {
			if value != "" {
				flags = append(flags, fmt.Sprintf("--%s %q", name, value))
			}
		}
	}
	add("puzzle", o.Puzzle)
	add("variant", o.Variant)
	for _, name := range slices.Sorted(maps.Keys(o.PuzzleOptions)) {
		add(name, o.PuzzleOptions[name])
	}
	add("column", o.Column)
	add("keep", o.Keep...)
	if o.WithBoard {
		flags = append(flags, "--with-board")
	}
	return cmp.Or(strings.Join(flags, " "), "no options")
}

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
	// Stream marks what can be read only once, and Cut a file that is cut into several pieces.
	Stream bool `json:"stream,omitempty"`
	Cut    bool `json:"cut,omitempty"`
}

func describe(f *input.File) Input {
	return Input{Name: f.Name, Size: f.Size, Stamp: f.Stamp, Named: f.Named, Stream: f.Open != nil && f.Stamp == ""}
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
	p.Inputs, ordered = make([]Input, 0, len(files)), make([]input.File, 0, len(files))
	placed := make([]bool, len(files))
	var unknown []int // of the inputs that may have to be cut
	place := func(i int, before Input) {
		in := describe(&files[i])
		if in.Group = before.Group; in.Stamp == before.Stamp && in.Size == before.Size && !in.Stream {
			in.Cut = before.Cut
		} else if in.Size > p.PieceSize {
			unknown = append(unknown, len(ordered))
		}
		p.Inputs, ordered, placed[i] = append(p.Inputs, in), append(ordered, files[i]), true
	}
	for _, before := range earlier {
		if same := byName[before.Name]; len(same) > 0 {
			place(same[0], before)
			byName[before.Name] = same[1:]
		} else {
			gone = append(gone, before)
		}
	}
	kept, group := len(ordered), 0
	if kept > 0 {
		group = p.Inputs[kept-1].Group + 1
	}
	for i := range files {
		if !placed[i] {
			place(i, Input{})
		}
	}
	for rest := p.Inputs[kept:]; len(rest) > 0; group++ {
		n := p.together(rest)
		for i := range n {
			rest[i].Group = group
		}
		rest = rest[n:]
	}
	return ordered, gone, each(ctx, unknown, func(ctx context.Context, i int) (err error) {
		p.Inputs[i].Cut, err = canBeCut(ctx, ordered[i])
		return err
	})
}

// together returns how many of the inputs, at least one, make the next piece.
func (p *plan) together(inputs []Input) int {
	n, size := 1, inputs[0].Size
	for ; n < min(len(inputs), pieceFiles) && !inputs[0].Stream && !inputs[n].Stream; n++ {
		if size += inputs[n].Size; size > p.PieceSize {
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
	return input.IsPlain(start[:n]), nil
}

// each calls do for many items at once. It is for work that mostly waits for a store.
func each[T any](ctx context.Context, items []T, do func(context.Context, T) error) error {
	const atOnce = 16
	group, inner := errgroup.WithContext(ctx)
	group.SetLimit(atOnce)
	for _, item := range items {
		if inner.Err() == nil {
			group.Go(func() error { return do(inner, item) })
		}
	}
	return cmp.Or(group.Wait(), ctx.Err())
}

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

// pieces cuts the plan. The first piece always exists, even without inputs, since it writes the empty tables.
func (p *plan) pieces() ([]piece, error) {
	var pieces []piece
	options, group, number := p.Options.String(), 0, 0
	add := func(first, end int, from, to int64) {
		pc := piece{name: fmt.Sprintf("%06d-%06d", group, number), first: first, end: end, from: from, to: to, size: -from}
		text := fmt.Appendf(nil, "%d %s %d %d", Format, options, from, to)
		for _, in := range p.Inputs[first:end] {
			text = fmt.Appendf(text, "\x00%s\x00%d %s %t", in.Name, in.Size, in.Stamp, in.Named)
			pc.size, pc.stream = pc.size+cmp.Or(to, max(in.Size, 0)), in.Stream
		}
		pc.key = digest(xxh3.Hash128(text))
		pieces, number = append(pieces, pc), number+1
	}
	if len(p.Inputs) == 0 || p.Inputs[0].Group > 0 {
		add(0, 0, 0, 0)
	}
	for first, groupEnd := 0, 0; first < len(p.Inputs); {
		in := p.Inputs[first]
		if first == groupEnd {
			group, number = in.Group, 0
			for groupEnd < len(p.Inputs) && p.Inputs[groupEnd].Group == group {
				groupEnd++
			}
		}
		ranges, end := int64(1), first+p.together(p.Inputs[first:groupEnd])
		if in.Cut {
			ranges = (in.Size-1)/p.PieceSize + 1
		}
		if int64(len(pieces))+ranges > maxPieces || group >= maxPieces {
			return nil, errors.New("more than a million pieces; expected a larger --piece-size")
		}
		// Ranges of one size make fair shares.
		step := (in.Size-1)/ranges + 1
		for i := range ranges - 1 {
			add(first, end, i*step, (i+1)*step)
		}
		add(first, end, (ranges-1)*step, 0)
		first = end
	}
	return pieces, nil
}

func digest(sum xxh3.Uint128) string { return fmt.Sprintf("%016x%016x", sum.Hi, sum.Lo) }

// A Shard is one of Count fair shares of a job, from 0. The zero Shard is the whole job.
type Shard struct{ Index, Count int }

// of returns the shard's pieces. They are consecutive, so that at most one starts within a file
// at a place that the shard has not read up to.
func (s Shard) of(pieces []piece) (first, end int) {
	if s.Count == 0 {
		return 0, len(pieces)
	}
	const fileCost = 1 << 10 // opening a file takes about as long as solving this many bytes
	weight := func(p *piece) float64 { return float64(p.size + fileCost*int64(p.end-p.first) + 1) }
	var total, before float64
	for i := range pieces {
		total += weight(&pieces[i])
	}
	for i := range pieces {
		owner := min(int((before+weight(&pieces[i])/2)/total*float64(s.Count)), s.Count-1)
		if before += weight(&pieces[i]); owner < s.Index {
			first = i + 1
		}
		if owner <= s.Index {
			end = i + 1
		}
	}
	return first, end
}
