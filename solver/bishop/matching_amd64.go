//go:build !purego

package bishop

import "github.com/boardmill/boardmill/solver/internal/clean"

func init() {
	if clean.HasAVX2 {
		extend, augment = extendAVX2, augmentAVX2
	}
}

func extendAVX2(edges []edge) bool

func augmentAVX2(edges []edge) bool
