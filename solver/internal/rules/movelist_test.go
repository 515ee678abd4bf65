package rules

import (
	"slices"
	"strings"
	"testing"
)

// Each point's name is tried as it is, and with every byte replaced by every other.
func TestOnlyThePointsOfTheBoardAreCutFromAMoveList(t *testing.T) {
	for _, size := range []int{MinSize, 9, 10, DefaultSize, MaxSize} {
		points := map[string]Point{}
		for p := range Points(size) {
			name := string(p.AppendName(nil, size)) + " "
			points[name], points[strings.ToUpper(name)] = p, p
		}
		first := Steps{}.WithMove(Pass)
		for p := range Points(min(size+1, MaxSize)) {
			if p.Col != 0 && int(p.Col) < size-1 && p.Row > 0 {
				continue
			}
			for change := range 4 * 256 {
				text := append(p.AppendName(nil, min(size+1, MaxSize)), " ?"...)
				text[change/256] = byte(change)
				want, wantRest := first, string(text)
				for _, length := range []int{len("h8 "), len("h10 ")} {
					if at, ok := points[string(text[:length])]; ok {
						want, wantRest = slices.Clip(first).WithMove(at), string(text[length:])
					}
				}
				if got, rest := CutMoveList(slices.Clip(first), text, size); !slices.Equal(got, want) || string(rest) != wantRest {
					t.Fatalf("%q on %d gives %v and %q; want %v and %q", text, size, got, rest, want, wantRest)
				}
			}
		}
	}
}
