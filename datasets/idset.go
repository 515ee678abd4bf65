package datasets

import (
	"math/bits"

	"github.com/zeebo/xxh3"
)

// An idSet holds ids in about 24 bytes each, half of what a map takes at its worst.
// Its shards grow one at a time, so that growing needs little spare memory.
type idSet struct {
	shards  [256]idShard
	hasZero bool
}

// An idShard is a hash table with linear probing, in which a free slot is zero.
type idShard struct {
	slots []xxh3.Uint128
	used  int
}

// add reports whether the id is new.
func (s *idSet) add(id xxh3.Uint128) bool {
	if id == (xxh3.Uint128{}) {
		isNew := !s.hasZero
		s.hasZero = true
		return isNew
	}
	shard := &s.shards[uint8(id.Hi)]
	if shard.used >= len(shard.slots)/5*4 {
		old := shard.slots
		shard.slots, shard.used = make([]xxh3.Uint128, len(old)*3/2+16), 0
		for _, held := range old {
			if held != (xxh3.Uint128{}) {
				shard.add(held)
			}
		}
	}
	return shard.add(id)
}

func (s *idShard) add(id xxh3.Uint128) bool {
	for at, _ := bits.Mul64(id.Lo, uint64(len(s.slots))); ; at++ {
		if at == uint64(len(s.slots)) {
			at = 0
		}
		switch s.slots[at] {
		case id:
			return false
		case xxh3.Uint128{}:
			s.slots[at] = id
			s.used++
			return true
		}
	}
}
