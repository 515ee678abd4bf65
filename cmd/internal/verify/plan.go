package verify

import (
	"fmt"
	"iter"
	"slices"
	"strings"

	"github.com/boardmill/boardmill/internal/human"
	"github.com/boardmill/boardmill/internal/judge"
	"github.com/boardmill/boardmill/solver"
)

// A plan is the boards to test on. Its groups are empty if the boards are not known ahead.
type plan struct {
	groups       []group
	cases        caseSource
	promisedOnly bool // whether the groups lack their boards that the judge would not set
}

// A group is boards of one puzzle that are tried one after another, and reported under one name.
type group struct {
	puzzle *solver.Puzzle
	name   string
	boards int64
}

// planFor returns, for one puzzle after another, its corners and then its generated boards.
func (j Job) planFor(subject Subject) plan {
	var groups []group
	var parts []iter.Seq[testCase]
	for _, p := range j.Input.Puzzles {
		if p.Corners != nil && !j.NoCorners {
			cases := corners(p, subject)
			groups = append(groups, groupsOf(cases)...)
			parts = append(parts, cases)
		}
		if len(p.Kinds) > 0 {
			random, cases := generate(p, subject, j.Count, j.Seed)
			groups = append(groups, random)
			parts = append(parts, cases)
		}
	}
	return plan{groups: groups, cases: inOrder(parts...), promisedOnly: subject.reliesOnPromises()}
}

// corners yields those of a puzzle's corners that the subject has to get right.
func corners(p *solver.Puzzle, subject Subject) iter.Seq[testCase] {
	return func(yield func(testCase) bool) {
		made := map[string]int{}
		for name, b := range p.Corners {
			if subject.reliesOnPromises() && !judge.Promised(p, b) {
				continue
			}
			made[name]++
			if !yield(testCase{p, b, name, fmt.Sprintf("corner board %d of %q", made[name], name)}) {
				return
			}
		}
	}
}

// groupsOf counts the cases of one puzzle by group.
func groupsOf(cases iter.Seq[testCase]) (groups []group) {
	for c := range cases {
		i := slices.IndexFunc(groups, func(g group) bool { return g.name == c.group })
		if i < 0 {
			i = len(groups)
			groups = append(groups, group{puzzle: c.puzzle, name: c.group})
		}
		groups[i].boards++
	}
	return groups
}

// boards returns the number of planned boards.
func (p plan) boards() (total int64) {
	for _, g := range p.groups {
		total += g.boards
	}
	return total
}

// coverage says which of a puzzle's groups were tried, how far, and which were not. It continues a line.
func (p plan) coverage(puzzle *solver.Puzzle, passed map[string]int64) (text string) {
	var tried, left []string
	for _, g := range p.groups {
		if g.puzzle != puzzle {
			continue
		}
		switch done := passed[g.name]; done {
		case 0:
			left = append(left, fmt.Sprintf("%s (%s)", g.name, human.Number(g.boards)))
		case g.boards:
			tried = append(tried, fmt.Sprintf("%s (%s)", g.name, human.Number(done)))
		default:
			tried = append(tried, fmt.Sprintf("%s (only %s of %s)", g.name, human.Number(done), human.Number(g.boards)))
		}
	}
	if len(tried) > 0 {
		heading := ". Tried: "
		if p.promisedOnly && puzzle.Judge.Promises != nil {
			heading = ". Tried, within the judge's promises: "
		}
		text += heading + strings.Join(tried, ", ")
	}
	if len(left) > 0 {
		text += ". Not tried: " + strings.Join(left, ", ")
	}
	return text
}
