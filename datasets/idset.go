package datasets

import (
	"math/bits"

	"github.com/zeebo/xxh3"
)

// An idSet holds ids in about 24 bytes each, half of what a map takes at its worst.
// Its shards grow one at a time, so that growing needs little spare memory.
//
// The top 32 bits of each id give way to a tag. The other 96 still tell a billion ids apart but for a chance of 1 in 10^11.
type idSet struct{ shards [256]idShard }

// An idShard is a hash table with linear probing.
type idShard struct {
	slots []idSlot
	used  int
}

type idSlot struct {
	low  uint64
	high uint32
	tag  uint32 // 0 if the slot is free
}

// add reports whether the id is new.
func (s *idSet) add(id xxh3.Uint128) bool {
	isNew, _ := s.addTagged(id, 0)
	return isNew
}

// addTagged reports whether the id is new, and whether it has the tag with which it was first added. A tag's lowest bit does not count.
func (s *idSet) addTagged(id xxh3.Uint128, tag uint32) (isNew, sameTag bool) {
	shard := &s.shards[uint8(id.Hi)]
	if shard.isCrowded() {
		shard.grow()
	}
	slot := shard.slotOf(id.Lo, uint32(id.Hi))
	if isNew = slot.tag == 0; isNew {
		*slot = idSlot{id.Lo, uint32(id.Hi), tag | 1}
		shard.used++
	}
	return isNew, slot.tag == tag|1
}

func (s *idSet) has(id xxh3.Uint128) bool {
	shard := &s.shards[uint8(id.Hi)]
	return shard.used > 0 && shard.slotOf(id.Lo, uint32(id.Hi)).tag != 0
}

// isCrowded reports whether four slots in five are used, beyond which linear probing gets slow.
func (s *idShard) isCrowded() bool { return s.used >= len(s.slots)/5*4 }

// grow adds half as many slots again. Doubling would leave more of them unused.
func (s *idShard) grow() {
	const firstSlots = 16
	old := s.slots
	s.slots = make([]idSlot, len(old)*3/2+firstSlots)
	for _, slot := range old {
		if slot.tag != 0 {
			*s.slotOf(slot.low, slot.high) = slot
		}
	}
}

// slotOf returns the slot that holds an id, or else the free one where it belongs.
func (s *idShard) slotOf(low uint64, high uint32) *idSlot {
	// The high half of the product scales the hash to the number of slots, without a division.
	first, _ := bits.Mul64(low, uint64(len(s.slots)))
	for at := first; ; at++ {
		if at == uint64(len(s.slots)) {
			at = 0
		}
		if slot := &s.slots[at]; slot.tag == 0 || slot.low == low && slot.high == high {
			return slot
		}
	}
}
