package verify

import (
	"bytes"
	"context"
	"errors"
	"fmt"
	"slices"
	"strconv"
	"strings"
	"testing"

	"github.com/boardmill/boardmill/internal/judge"
	"github.com/boardmill/boardmill/pipeline"
	"github.com/boardmill/boardmill/solver"
)

// A weakness tells the boards that a program gets wrong, from the board and its right answer.
type weakness func(b solver.Board, answer string) bool

func sized(rows, cols int) weakness {
	return func(b solver.Board, _ string) bool { return b.Rows == rows && b.Cols == cols }
}

func exactly(cells string) weakness {
	return func(b solver.Board, _ string) bool { return string(b.Cells) == cells }
}

func (w weakness) answering(want string) weakness {
	return func(b solver.Board, answer string) bool { return answer == want && w(b, answer) }
}

// stonesAt holds for omok boards with these stones, a step apart in memory.
func stonesAt(stone byte, first, step, count int) weakness {
	return func(b solver.Board, _ string) bool {
		for i := range count {
			if at := first + i*step; at < 0 || at >= len(b.Cells) || b.Cells[at] != stone {
				return false
			}
		}
		return true
	}
}

// omokWeaknesses has, for each colour, direction and first stone at which the edge matters: the five itself,
// the five with a sixth stone next to it only in memory, five stones that are in a line only in memory, and the six.
func omokWeaknesses() map[string]weakness {
	const side = 19
	all := map[string]weakness{
		"empty": exactly(strings.Repeat("0", side*side)),
		"full":  weakness(func(b solver.Board, _ string) bool { return !bytes.Contains(b.Cells, []byte("0")) }).answering("0"),
	}
	for _, stone := range []byte("12") {
		for _, d := range []solver.Point{{Col: 1}, {Row: 1}, {Row: 1, Col: 1}, {Row: -1, Col: 1}} {
			for at := range side * side {
				row, col, step := at/side, at%side, d.Row*side+d.Col
				on := func(i int) bool { return uint(row+i*d.Row) < side && uint(col+i*d.Col) < side }
				inMemory := func(i int) bool { return uint(at+i*step) < side*side }
				name := fmt.Sprintf(" of %c from %d %d along %v", stone, row+1, col+1, d)
				five := fmt.Sprintf("%c %d %d", stone, row+1, col+1)
				if on(4) && (!on(-1) || !on(5)) {
					all["five"+name] = stonesAt(stone, at, step, 5).answering(five)
				}
				if on(4) && !on(-1) && inMemory(-1) {
					all["false sixth before a five"+name] = stonesAt(stone, at-step, step, 6).answering(five)
				}
				if on(4) && !on(5) && inMemory(5) {
					all["false sixth after a five"+name] = stonesAt(stone, at, step, 6).answering(five)
				}
				if !on(4) && inMemory(4) {
					all["false five"+name] = isolated(stone, at, step, 5)
				}
				if on(5) && (!on(-1) || !on(6)) {
					all["six"+name] = isolated(stone, at, step, 6)
				}
			}
		}
	}
	return all
}

// isolated holds for omok boards without a winner that have these stones, and no more in their line.
func isolated(stone byte, first, step, count int) weakness {
	run, before, after := stonesAt(stone, first, step, count), stonesAt(stone, first-step, 0, 1), stonesAt(stone, first+count*step, 0, 1)
	return func(b solver.Board, answer string) bool {
		return answer == "0" && run(b, answer) && !before(b, answer) && !after(b, answer)
	}
}

func coinWeaknesses() map[string]weakness {
	all := map[string]weakness{
		"a deep search": func(_ solver.Board, answer string) bool {
			jumps, _ := strconv.Atoi(answer)
			return jumps > 1400
		},
		"only nines": exactly(strings.Repeat("9", 2500)),
		"only holes": exactly("1" + strings.Repeat("H", 2499)),
	}
	for _, rows := range []int{1, 2, 49, 50} {
		for _, cols := range []int{1, 2, 49, 50} {
			all[fmt.Sprintf("%d×%d", rows, cols)] = sized(rows, cols).answering("1")
			if rows*cols > 1 {
				all[fmt.Sprintf("a loop on %d×%d", rows, cols)] = sized(rows, cols).answering("-1")
			}
		}
	}
	return all
}

// Corners do not depend on the seed, so a weakness that one of them has is found with every seed.
func TestAProgramGetsEveryCorner(t *testing.T) {
	for puzzle, weaknesses := range map[string]map[string]weakness{
		"omok":      omokWeaknesses(),
		"coin":      coinWeaknesses(),
		"tictactoe": {"empty": exactly("........."), "full": exactly("OOOOOOOOO"), "a draw": exactly("XOXXOOOXX")},
		"bishop": {
			"one open": exactly("1"), "one closed": exactly("0"), "a ring": exactly("111101111"),
			"empty": sized(10, 10).answering("0"), "full": exactly(strings.Repeat("1", 100)),
			"nearly the largest": exactly(strings.Repeat("1", 81)), "the last square": exactly(strings.Repeat("0", 99) + "1"),
		},
		"stones": {
			"shortest": exactly("BW"), "eight cells": exactly("B.WW.B.W"),
			"longest, white": sized(1, 500_000).answering("WHITE"), "longest, black": sized(1, 500_000).answering("BLACK"),
			"nearly the longest": sized(1, 499_999),
			"2 to the 32":        exactly("B" + strings.Repeat(".", 1<<16) + strings.Repeat("W", 1<<16)),
		},
	} {
		p := find(t, puzzle)
		for c := range corners(p, Program{}) {
			if !judge.Promised(p, c.board) {
				t.Fatalf("%s: the judge would not give %s", puzzle, c.origin)
			}
			rows := trial{puzzle: p, boards: []solver.Board{c.board}}.solve(&p.Variants[0])
			answer := strings.Join(strings.Fields(string(p.Answer(nil, rows, 0))), " ")
			for name, isWrong := range weaknesses {
				if isWrong(c.board, answer) {
					delete(weaknesses, name)
				}
			}
		}
		for name := range weaknesses {
			t.Errorf("%s: no corner has the weakness %q", puzzle, name)
		}
	}
}

func TestEveryTicTacToeBoardIsACorner(t *testing.T) {
	seen := map[string]bool{}
	for c := range corners(find(t, "tictactoe"), Program{}) {
		seen[string(c.board.Cells)] = true
	}
	if len(seen) != 19_683 {
		t.Errorf("%d boards, want 19,683", len(seen))
	}
}

func generating(results *strings.Builder, puzzles solver.Registry, subjects ...Subject) Job {
	return Job{
		Subjects: subjects, Input: pipeline.Input{Puzzles: puzzles}, Generate: true, Seed: 1,
		Results: results, Progress: new(strings.Builder),
	}
}

func TestProgramsWrongInOneCornerAreCaught(t *testing.T) {
	for _, name := range []string{"omok-wrap", "tictactoe-empty", "bishop-one", "stones-longest", "coin-largest"} {
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			var results strings.Builder
			job := generating(&results, solver.Registry{find(t, strings.Split(name, "-")[0])}, program(name))
			job.Output = t.TempDir() + "/found.txt"
			if found, err := job.Run(t.Context()); !found || err != nil || !strings.Contains(results.String(), " on corner board ") {
				t.Errorf("%v, %v\n%s", found, err, &results)
			}
		})
	}
}

// interrupting is the variants, until they have had so many trials.
type interrupting struct {
	Variants
	trialsLeft *int
	interrupt  func()
}

func (s interrupting) try(ctx context.Context, t trial) (verdict, error) {
	if *s.trialsLeft == 0 {
		s.interrupt()
	}
	*s.trialsLeft--
	return s.Variants.try(ctx, t)
}

func TestAnInterruptedRunSaysHowFarItCame(t *testing.T) {
	ctx, cancel := context.WithCancel(t.Context())
	defer cancel()
	var results strings.Builder
	job := generating(&results, solver.Registry{find(t, "tictactoe"), find(t, "coin")},
		interrupting{trialsLeft: new(3), interrupt: cancel}, Variants{Name: "rules"})
	job.Input.Workers = 1
	if found, err := job.Run(ctx); found || !errors.Is(err, context.Canceled) {
		t.Errorf("%v, %v", found, err)
	}
	for _, want := range []string{
		"Interrupted after 65 boards, with no failure so far.\n",
		"all boards (only 64 of 19,683). Not tried: random boards of --seed 1 (1,000)\ncoin: not reached\n",
		"interrupted: all sound variants\nnot tested: rules\n",
	} {
		if !strings.Contains(results.String(), want) {
			t.Errorf("no %q in\n%s", want, &results)
		}
	}
}

func TestInterruptedShrinkingKeepsTheCounterexample(t *testing.T) {
	ctx, cancel := context.WithCancel(t.Context())
	defer cancel()
	s := session{subject: Variants{Name: "int32"}, onProgress: func(int64) {}, onFailure: func(string) { cancel() }}
	r, err := s.run(ctx, plan{cases: inOrder(corners(find(t, "stones"), s.subject))})
	if !errors.Is(err, context.Canceled) || !slices.Contains(strings.Split(printed(t, r), "\n"), "Shrinking was interrupted.") {
		t.Errorf("%v\n%s", err, printed(t, r))
	}
}
