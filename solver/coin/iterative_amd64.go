//go:build !purego

package coin

import "github.com/boardmill/boardmill/solver/internal/clean"

// Assembly cannot be preempted, so a grid that may take long stays in Go.
const maxAssemblyCells = 1 << 20

func (s *search) fill(text []byte) int {
	if end := s.rows[len(s.rows)-1] + s.stride - border; !clean.HasAVX2 || len(text) < end+rowSlack || len(s.grid) > maxAssemblyCells {
		return s.fillPortable(text)
	}
	return fillAVX2(s, &text[0])
}

func (s *search) finish() {
	if len(s.grid) > maxAssemblyCells {
		s.finishPortable()
	} else {
		finishCMOV(s)
	}
}

// finishCMOV is finishPortable with conditional moves, which the compiler never uses for an index.
//
//go:noescape
func finishCMOV(s *search)

// finishAny takes a step of each search in turn, until one is over. None may be over before.
//
//go:noescape
func finishAny(all *[lanes]search)

// fillAVX2 is fillPortable, eight cells a step.
//
//go:noescape
func fillAVX2(s *search, text *byte) int
