package detect

import (
	"fmt"
	"maps"
	"slices"
	"strings"

	"github.com/boardmill/boardmill/internal/human"
	"github.com/boardmill/boardmill/solver"
)

// The messages here are stored as rejects and read by people, so they name flags.

// mostAdvice is how many lists of flags a refusal offers.
const mostAdvice = 6

func (s *Settings) noBoards(looks string) *solver.Fault {
	var names []string
	for _, p := range s.candidates() {
		names = append(names, p.Name)
	}
	return solver.Faultf(solver.NoBoards, "%s; expected boards of %s", looks, human.List(names, "or"))
}

// looksOf says what a text looks like that no reading fits.
func looksOf(trials []*trial) string {
	for _, t := range trials {
		if t.damaged > 0 && t.fits(t.boards+t.shifted+t.damaged) {
			found, _, _ := strings.Cut(t.firstDamage.Message, "; expected")
			return fmt.Sprintf("text that would be mostly damaged as %s, first by %s", t.reading.Puzzle.Name, found)
		}
	}
	return "other text"
}

func ambiguity(a, b *trial) *solver.Fault {
	name := func(t *trial) string {
		layout, _ := t.reading.Describe()
		return fmt.Sprintf("%s (%s)", t.reading.Puzzle.Name, layout)
	}
	return solver.Faultf(Ambiguous, "text that reads as %s and as %s; expected one reading", name(a), name(b))
}

// A proposal is the user's settings with some more, and the flags that add those.
type proposal struct {
	Settings
	flags []string
}

// advise adds to a refusal the flags under which the head is read. Any guess will do here,
// since each is put to the same test as the user's own flags.
func (s *Settings) advise(text Text, v *Verdict) {
	wantsHints := text.Named || v.Fault.Code != solver.NoBoards || hasFewSymbols(text.Head)
	for _, puzzle := range s.candidates() {
		stated := proposal{Settings: *s}
		if s.Stated == nil {
			stated.Stated, stated.flags = puzzle, []string{"-p", puzzle.Name}
			hasBoards := func(t *trial) bool { return t.reading.Puzzle == puzzle && t.fits(t.boards) }
			if slices.ContainsFunc(v.trials, hasBoards) && v.offer(stated, text) {
				continue
			}
		}
		if lister, ok := puzzle.Format.(solver.Lister); ok && wantsHints {
			for _, hint := range lister.Hints(s.source(text)) {
				if hinted, isNew := stated.with(hint); isNew {
					v.offer(hinted, text)
				}
			}
		}
	}
	if len(v.Try) == 0 {
		return
	}
	var choices []string
	for _, flags := range v.Try {
		choices = append(choices, human.ShellWords(flags...))
	}
	v.Fault = solver.Faultf(v.Fault.Code, "%s (try %s)", v.Fault.Message, strings.Join(choices, ", or "))
}

// hasFewSymbols reports whether a head has too few different characters for prose or source code.
// Hints take time, so they are not sought for every file of a folder.
func hasFewSymbols(head []byte) bool {
	const most = 32
	var seen [256]bool
	count := 0
	for _, c := range head {
		if !seen[c] {
			seen[c] = true
			count++
		}
	}
	return count <= most
}

// offer adds a proposal's flags to the advice if they give whole boards, and reports whether they do.
func (v *Verdict) offer(p proposal, text Text) bool {
	reading := p.decide(text, 0).Reading
	if reading == nil || len(v.Try) == mostAdvice {
		return false
	}
	t := trial{reading: reading}
	if t.read(text); !t.fits(t.boards) {
		return false
	}
	v.Try = append(v.Try, p.flags)
	return true
}

// with returns the proposal with a puzzle's hint. isNew is false if the user has set one of its settings already.
func (p proposal) with(hint solver.Hint) (_ proposal, isNew bool) {
	p.flags = slices.Clone(p.flags)
	options := solver.Options{}
	maps.Copy(options, p.Options)
	for _, name := range slices.Sorted(maps.Keys(hint.Options)) {
		if _, isSet := options[name]; isSet {
			return p, false
		}
		options[name] = hint.Options[name]
		p.flags = append(p.flags, "--"+name, hint.Options[name])
	}
	p.Options = options
	if len(hint.Cells) > 0 {
		var pairs []string
		for _, word := range slices.Sorted(maps.Keys(hint.Cells)) {
			if len(p.Cells) > 0 || strings.ContainsAny(word, `=,"`) { // the flag has no way to write these
				return p, false
			}
			pairs = append(pairs, word+"="+hint.Cells[word])
		}
		p.Cells = hint.Cells
		p.flags = append(p.flags, "--cells", strings.Join(pairs, ","))
	}
	return p, true
}
