package verify

import (
	"cmp"
	"context"
	"fmt"
	"strings"

	"github.com/boardmill/boardmill/internal/human"
	"github.com/boardmill/boardmill/internal/judge"
	"github.com/boardmill/boardmill/solver"
)

// Variants tests a puzzle's own variants against each other, and their witnesses.
type Variants struct {
	// Name is the one variant to test, flawed or not. Without it all sound ones are tested.
	Name string
}

// A trial of the variants has enough boards to show state that is left over from one to the next,
// and few enough cells to keep the trials in flight small.
const variantTrialBoards, variantTrialCells = 32, 1 << 20

func (s Variants) name() string { return cmp.Or(s.Name, "all sound variants") }

func (Variants) reliesOnPromises() bool { return false }

func (Variants) limits(*solver.Puzzle) (boards, cells int) {
	return variantTrialBoards, variantTrialCells
}

func (Variants) defaultBoards(*solver.Puzzle) int64 { return 1000 }

// compared returns the variants that take part. The first is the reference.
func (s Variants) compared(p *solver.Puzzle) (variants []*solver.Variant) {
	// The default variant is itself the reference, so testing it means comparing it with all sound ones.
	allSound := s.Name == "" || s.Name == p.Variants[0].Name
	for i := range p.Variants {
		v := &p.Variants[i]
		if i == 0 || v.Name == s.Name || allSound && v.Flaw == "" {
			variants = append(variants, v)
		}
	}
	return variants
}

func (s Variants) describe(p *solver.Puzzle, passed tally) string {
	var names []string
	for _, v := range s.compared(p) {
		if left := passed.tooLarge[v.Name]; left > 0 && v.Name != s.Name {
			names = append(names, fmt.Sprintf("%s (on the %s that it takes)", v.Name, human.Number(passed.boards-left)))
		} else {
			names = append(names, v.Name)
		}
	}
	boards := human.Count(passed.boards, "board")
	text := fmt.Sprintf("%s, the only sound variant, solves %s", names[0], boards)
	if last := len(names) - 1; last > 0 {
		text = fmt.Sprintf("%s and %s agree on %s", strings.Join(names[:last], ", "), names[last], boards)
	}
	if left := passed.tooLarge[s.Name]; left > 0 {
		text += fmt.Sprintf(" (%s more are too large for %s)", human.Number(left), s.Name)
	}
	if passed.witnesses > 0 && passed.tooLarge[s.Name] == 0 {
		text += "; witnesses confirmed: " + human.Number(passed.witnesses)
	}
	return text
}

func (s Variants) try(ctx context.Context, t trial) (outcome verdict, err error) {
	if _, err := t.puzzle.Variant(s.Name); err != nil {
		return verdict{}, fmt.Errorf("%s is of %s: %w", t.origins[0], t.puzzle.Name, err)
	}
	var running *solver.Variant // the one to blame for a panic
	defer func() {
		if cause := recover(); cause != nil {
			outcome.failure = &failure{fault: judge.Crash, detail: "of " + running.Name}
			outcome.failure.quotes = []quote{{"panic", fmt.Sprint(cause)}}
		}
	}()
	variants := s.compared(t.puzzle)
	running = variants[0]
	want := t.solve(running)
	outcome.tally = tally{trials: 1, boards: int64(len(t.boards)), tooLarge: map[string]int64{}}
	outcome.witnesses, outcome.failure = checkWitnesses(t, want)
	if outcome.failure != nil {
		return outcome, nil
	}
	for _, running = range variants {
		within, indexes := t.within(running)
		outcome.tooLarge[running.Name] = int64(len(t.boards) - len(indexes))
		if running.Name == s.Name {
			outcome.boards = int64(len(indexes))
		}
		results := []*solver.Batch{within.solveClean(running)}
		if running != variants[0] {
			results = append(results, within.solve(running))
		}
		for _, got := range results {
			for row := range got.Len() {
				outcome.failure = compareRows(t.puzzle, running.Name, want, got, indexes[row], row)
				if outcome.failure != nil {
					return outcome, nil
				}
			}
		}
	}
	return outcome, ctx.Err()
}

// within returns the boards that a variant takes, and their indexes in t.
func (t trial) within(v *solver.Variant) (part trial, indexes []int) {
	part.puzzle = t.puzzle
	for i, b := range t.boards {
		if v.Check(b) == nil {
			part.boards = append(part.boards, b)
			indexes = append(indexes, i)
		}
	}
	return part, indexes
}

// solveClean returns the rows of as many boards as a variant's fast path takes from their text.
func (t trial) solveClean(v *solver.Variant) *solver.Batch {
	rows := solver.NewBatch(t.puzzle.Columns)
	if fast, ok := v.New().(solver.CleanSolver); ok && len(t.boards) > 0 {
		before, _ := t.puzzle.Format.Frame(int64(len(t.boards)))
		text := t.input()[len(before):]
		fast.SolveClean(text, len(text), 1, rows)
	}
	return rows
}

func checkWitnesses(t trial, rows *solver.Batch) (confirmed int64, f *failure) {
	p := t.puzzle
	if p.Witness == nil {
		return 0, nil
	}
	for i, b := range t.boards {
		answer := string(p.Answer(nil, rows, i))
		witness := p.Witness.Append(nil, b, rows, i)
		if err := p.Witness.Check(string(p.Format.Append(nil, b)), answer, witness); err != nil {
			return 0, &failure{fault: badWitness, board: i, quotes: []quote{
				{p.Variants[0].Name + " answers", answer}, {"the witness", string(witness)}, {"the checker finds", err.Error()},
			}}
		}
		if len(witness) > 0 {
			confirmed++
		}
	}
	return confirmed, nil
}

// compareRows returns a failure that shows both answers and the columns that differ, if any does.
func compareRows(p *solver.Puzzle, variant string, want, got *solver.Batch, wantRow, gotRow int) *failure {
	wantCells, gotCells := judge.Differences(want, got, wantRow, gotRow)
	if wantCells == "" {
		return nil
	}
	return &failure{fault: judge.WrongAnswer, detail: "from " + variant, board: wantRow, quotes: []quote{
		{p.Variants[0].Name + " answers", string(p.Answer(nil, want, wantRow)) + wantCells},
		{variant + " answers", string(p.Answer(nil, got, gotRow)) + gotCells},
	}}
}
