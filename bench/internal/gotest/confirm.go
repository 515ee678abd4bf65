package gotest

import (
	"context"
	"math"
	"slices"

	"golang.org/x/perf/benchfmt"

	"github.com/boardmill/boardmill/bench/internal/results"
	"github.com/boardmill/boardmill/bench/internal/stats"
)

// turns holds a row for each turn, and a column for each member of a group.
type turns [][]*benchfmt.Result

// confirm checks samples of the usual length against those of the full one, and makes the group go on with full ones
// if they disagree. So a cost that comes late or seldom counts, and one that is paid once a sample is spread thin.
func (g *Group) confirm(ctx context.Context) error {
	isKnown := g.Threshold == 0 && !slices.ContainsFunc(g.Members, func(b *Benchmark) bool { return !b.timing.isConfirmed })
	switch {
	case isKnown, g.clock() == wallClock && g.Iterations(0) >= g.Iterations(FullLength):
		return nil
	case g.length() >= FullLength: // only the clock is left to check
		_, err := g.turn(ctx, g.length(), true)
		return err
	}
	// Full samples are dear, so a disagreement gets a second try with more samples of both lengths.
	var usual, full turns
	agreed := false
	for _, usualTurns := range []int{1, 2} {
		turn, err := g.turn(ctx, FullLength, true)
		if err != nil {
			return err
		}
		full = append(full, turn)
		for range usualTurns {
			if turn, err = g.turn(ctx, g.length(), false); err != nil {
				return err
			}
			usual = append(usual, turn)
		}
		if agreed = g.agree(usual, full); agreed {
			break
		}
	}
	for i, member := range g.Members {
		t := member.timing
		t.isConfirmed, t.needsLength, t.memory = true, !agreed, nil
		if !sameMemory(usual[0][i], full[0][i]) {
			// Allocations before the loop are spread too thickly. Unless there is a change to judge, one full sample tells them.
			t.memory = full[0][i]
			t.needsLength = t.needsLength || g.Threshold != 0 && slices.ContainsFunc(full[0], func(r *benchfmt.Result) bool { return !sameMemory(r, t.memory) })
		}
	}
	return nil
}

// agree reports whether two lengths give each member about the same time, and versions the same change in time and allocations.
func (g *Group) agree(usual, full turns) bool {
	const (
		drift = 0.35 // by which the machine's speed may change between two turns
		// Of the threshold and of the change itself, this much may be missed.
		ofThreshold, ofChange = 0.6, 0.1
		rounding              = 0.5 // of allocations, which Go reports whole
	)
	for i := range g.Members {
		logTime := func(turn []*benchfmt.Result) float64 { return stats.LogTime(results.Value(turn[i], results.Time)) }
		change := func(turn []*benchfmt.Result) float64 {
			return logTime(turn) - stats.LogTime(results.Value(turn[0], results.Time))
		}
		allocations := func(turn []*benchfmt.Result) float64 {
			return results.Value(turn[i], results.Allocations) - results.Value(turn[0], results.Allocations)
		}
		if gap(usual, full, logTime) > drift {
			return false
		}
		tolerance := ofThreshold*g.Threshold + ofChange*math.Abs(change(full[0]))
		if g.Threshold != 0 && (gap(usual, full, change) > tolerance || gap(usual, full, allocations) > rounding) {
			return false
		}
	}
	return true
}

// gap returns how far apart the medians of a figure lie in two sets of turns. Noise widens it, so that samples which show nothing are made longer.
func gap(one, other turns, figure func([]*benchfmt.Result) float64) float64 {
	median := func(set turns) float64 {
		var figures []float64
		for _, turn := range set {
			figures = append(figures, figure(turn))
		}
		return stats.Median(figures)
	}
	return math.Abs(median(one) - median(other))
}

// sameMemory reports whether two samples have the same allocations, and about the same bytes.
func sameMemory(a, b *benchfmt.Result) bool {
	const tolerance = 0.02
	bytesA, bytesB := results.Value(a, results.Bytes), results.Value(b, results.Bytes)
	return results.Value(a, results.Allocations) == results.Value(b, results.Allocations) && math.Abs(bytesA-bytesB) <= tolerance*bytesA+1
}
