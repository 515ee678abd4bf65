package fives

import (
	"testing"

	"github.com/boardmill/boardmill/solver"
)

func TestCandidatesEqualThePortableOnes(t *testing.T) {
	var r solver.Rand
	withRuns := 0
	for range 5000 {
		var b Board
		side, filled := r.Between(1, MaxSide), r.Between(10, 70)
		for i := range side * side {
			if r.Percent(filled) {
				b.Set(i/side, i%side, Black+Colour(r.Below(2)))
			}
		}
		got, want := b.Candidates(side), b.CandidatesPortable(side)
		if got != want {
			t.Fatalf("the rows %b, want %b, on %x", got, want, b.Rows()[:side])
		}
		withRuns += int(min(want, 1))
	}
	if withRuns < 1000 {
		t.Errorf("only %d boards have a run", withRuns)
	}
}
