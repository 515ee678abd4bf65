package datasets

import (
	"cmp"
	"maps"
	"math"
	"slices"

	"github.com/zeebo/xxh3"
)

// A group is rows that belong in one split, such as the games of one opening. It is the hash of their key.
type group uint64

// groups holds the groups of one row: those of a game's two players, or else the same one twice.
type groups [2]group

// A splitter gives each group a split. Unless the group has been moved, that depends on nothing but its key, the seed and the splits.
type splitter struct {
	seed  uint64
	ends  []float64 // where each split's interval within [0, 1) ends
	moved map[group]uint8
}

func newSplitter(splits []Split, seed uint64) splitter {
	s := splitter{seed: seed}
	total := totalWeight(splits)
	sum := 0.0
	for _, split := range splits {
		sum += split.Weight
		s.ends = append(s.ends, sum/total)
	}
	return s
}

func (s splitter) groupOf(key []byte) group { return group(xxh3.HashSeed(key, s.seed)) }

func (s splitter) splitOfGroup(g group) uint8 {
	if split, ok := s.moved[g]; ok {
		return split
	}
	// The hash's top bits, as many as a float64 holds exactly, give a point in [0, 1).
	const floatBits = 53
	at := float64(g>>(64-floatBits)) / (1 << floatBits)
	return uint8(slices.IndexFunc(s.ends, func(end float64) bool { return at < end }))
}

// splitOf returns the later of a row's splits, so that no game of a held-out player is in an earlier one.
func (s splitter) splitOf(row groups) uint8 {
	return max(s.splitOfGroup(row[0]), s.splitOfGroup(row[1]))
}

// leastDue is how many rows a split's share must come to for it to be filled. Fewer are missed by chance, whatever the groups.
const leastDue = 10

// filling returns a splitter that moves one group into each split that would get none of these rows.
// That happens where groups are few, as the openings of a tournament are.
func (s splitter) filling(rows []groups) splitter {
	s.moved = map[group]uint8{}
	start := 0.0
	for split, end := range s.ends {
		due := (end - start) * float64(len(rows))
		start = end
		if due < leastDue || slices.ContainsFunc(rows, func(row groups) bool { return s.splitOf(row) == uint8(split) }) {
			continue
		}
		if g, ok := s.spareGroup(rows, due); ok {
			s.moved[g] = uint8(split)
		}
	}
	return s
}

// spareGroup returns, of the split with the most groups, the one whose size is nearest to some number of rows.
func (s splitter) spareGroup(rows []groups, due float64) (spare group, ok bool) {
	sizes := map[group]float64{}
	for _, row := range rows {
		sizes[row[0]] += 0.5
		sizes[row[1]] += 0.5
	}
	bySplit := make([][]group, len(s.ends))
	for _, g := range slices.Sorted(maps.Keys(sizes)) {
		split := s.splitOfGroup(g)
		bySplit[split] = append(bySplit[split], g)
	}
	most := slices.MaxFunc(bySplit, func(a, b []group) int { return cmp.Compare(len(a), len(b)) })
	return slices.MinFunc(most, func(a, b group) int { return cmp.Compare(math.Abs(sizes[a]-due), math.Abs(sizes[b]-due)) }), len(most) > 1
}
