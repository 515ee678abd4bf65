package folder

import (
	"cmp"
	"errors"
	"fmt"

	"github.com/zeebo/xxh3"

	"github.com/boardmill/boardmill/internal/remedy"
)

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
