//go:build !purego

package stones

import "github.com/boardmill/boardmill/solver/internal/clean"

func (t *tally) addBlocks(cells []byte) bool {
	if !clean.HasAVX2 {
		return t.addBlocksPortable(cells)
	}
	const step = 1 << 20 // assembly cannot be preempted
	for ; len(cells) > step; cells = cells[:len(cells)-step] {
		if !addBlocksAVX2(t, cells[len(cells)-step:]) {
			return false
		}
	}
	return addBlocksAVX2(t, cells)
}

// addBlocksAVX2 is addBlocksPortable. If it returns false, t is void.
//
//go:noescape
func addBlocksAVX2(t *tally, cells []byte) bool
