package detect

import (
	"cmp"
	"fmt"
	"maps"
	"slices"
	"strconv"
	"strings"

	"github.com/boardmill/boardmill/internal/human"
	"github.com/boardmill/boardmill/solver"
	"github.com/boardmill/boardmill/solver/grid"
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

// unfit returns the fault of a text that no reading fits. If it has damaged boards that are Strong evidence,
// it gets the code of the first, and so is a reject also in a folder.
func (s *Settings) unfit(trials []*trial) *solver.Fault {
	damaged := matching(trials, (*trial).isDamaged)
	isSure := slices.ContainsFunc(damaged, func(t *trial) bool { return t.firstDamage.Evidence == solver.Strong })
	if !isSure && slices.ContainsFunc(trials, func(t *trial) bool { return t.fits(t.boards) && t.titles <= t.records }) {
		return s.noBoards("cells that do not show their puzzle")
	}
	if len(damaged) == 0 {
		return s.noBoards("other text")
	}
	// A board whose lines add up says more than a block whose lines do not.
	t := slices.MinFunc(damaged, func(a, b *trial) int {
		return cmp.Or(cmp.Compare(a.firstDamage.Evidence, b.firstDamage.Evidence), cmp.Compare(a.firstDamage.Kind, b.firstDamage.Kind))
	})
	name, fault, code := t.reading.Puzzle.Name, t.firstDamage.Fault, solver.NoBoards
	if isSure {
		code = fault.Code
	}
	return solver.Faultf(code, "text that -p %s would mostly reject, first for %s", name, fault.Message)
}

// looksOf says what the values of a column look like that no reading fits.
func looksOf(trials []*trial) string {
	for _, t := range trials {
		if t.damaged > 0 && t.fits(t.boards+t.damaged) {
			found, _, _ := strings.Cut(t.firstDamage.Fault.Message, "; expected")
			return fmt.Sprintf("text that would be mostly damaged as %s, first by %s", t.reading.Puzzle.Name, found)
		}
	}
	return "other text"
}

func ambiguity(a, b *trial) *solver.Fault {
	name := func(t *trial) string {
		if t.table != nil && t.table.width == 1 {
			return fmt.Sprintf("%s (%v, %d in its start)", t.reading.Puzzle.Name, t.table, t.boards)
		}
		if t.table != nil {
			return fmt.Sprintf("%s (%v, in %q)", t.reading.Puzzle.Name, t.table, t.table.describe(t.reading.Table.board))
		}
		layout, _ := t.reading.Describe()
		return fmt.Sprintf("%s (%s)", t.reading.Puzzle.Name, layout)
	}
	if a.table != nil && a.table == b.table && a.reading.Puzzle == b.reading.Puzzle {
		return solver.Faultf(NoColumn, "boards both in the column %q and in %q; expected one choice",
			a.table.describe(a.reading.Table.board), b.table.describe(b.reading.Table.board))
	}
	if a.table != nil && b.table != nil && a.table.dialect != nil && a.table.dialect.Keyed && b.table.binary != nil && a.reading.Puzzle == b.reading.Puzzle {
		return solver.Faultf(Ambiguous, `JSON that has boards both in its rows and in its columns; expected pandas' orient="records"`)
	}
	return solver.Faultf(Ambiguous, "text that reads as %s and as %s; expected one reading", name(a), name(b))
}

// A proposal is the user's settings with some more, and the flags that add those.
type proposal struct {
	Settings
	flags []string
	// isOfTable tells that the flags are meant for a table. Unless one fits, the readings as text need not be tried.
	isOfTable bool
}

// advise adds to a refusal the flags under which the head is read. Any guess will do here,
// since each is put to the same test as the user's own flags.
func (s *Settings) advise(text *Text, v *Verdict) {
	wantsHints := text.Named || v.Fault.Code != solver.NoBoards || hasFewSymbols(text.Head)
	for _, puzzle := range s.candidates() {
		stated := proposal{Settings: *s}
		if s.Stated == nil {
			stated.Stated, stated.flags = puzzle, []string{"-p", puzzle.Name}
			hasBoards := func(t *trial) bool { return t.reading.Puzzle == puzzle && t.boards > 0 }
			// Some value of a table of something else is always a weak board. A whole column of them is worth a warning.
			if v.IsOther && !text.Named {
				hasBoards = func(t *trial) bool { return t.reading.Puzzle == puzzle && t.boards > 1 && t.boards == t.records }
			}
			if slices.ContainsFunc(v.trials, hasBoards) && v.offer(stated, text) {
				continue
			}
		}
		if lister, ok := puzzle.Format.(solver.Lister); ok && wantsHints && !text.isTable {
			for _, hint := range lister.Hints(s.source(text)) {
				if hinted, isNew := stated.with(hint); isNew {
					v.offer(hinted, text)
				}
			}
		}
	}
	for _, t := range text.tables {
		// A skipped file with advice is warned of, so a table of something else gets it only for a column named as the board's.
		if text.Named || !v.IsOther && (t.isDeclared || wantsHints) || t.isDeclared && (s.declaredBoard(t) != nil || text.Array != nil || t.hasGames()) {
			s.adviseColumns(t, v)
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

// adviseColumns offers each place of a table: alone, or else with a puzzle, or else also with one of the puzzle's hints.
func (s *Settings) adviseColumns(t *sampledTable, v *Verdict) {
	text := t.text
	declared := s.declaredBoard(t)
	for _, board := range s.tableProposals(t) {
		base := proposal{Settings: *s, isOfTable: true}
		if name := t.describe(board); text.Array != nil && strings.Contains(text.Name, ".npz/") && declared == nil {
			base.Columns.Board, base.flags = text.arrayName(), []string{"--column", text.arrayName()}
		} else if t.member() != "" && declared != nil && len(text.tables) > 1 {
			base.Columns.Board = t.member() + "." + name
			base.flags = []string{"--column", base.Columns.Board}
		} else if text.Array == nil && !slices.Equal(board, declared) && (t.width > 1 || t.names != nil) {
			base.Columns.Board, base.flags = name, []string{"--column", name}
		}
		if base.flags != nil && v.offer(base, text) {
			continue
		}
		for _, puzzle := range s.candidates() {
			stated := base
			if s.Stated == nil {
				stated.Stated, stated.flags = puzzle, slices.Concat([]string{"-p", puzzle.Name}, base.flags)
				if v.offer(stated, text) {
					continue
				}
			}
			if format, ok := puzzle.Format.(*grid.Format); ok && format.Players != "" && s.Columns.Planes == nil {
				planes := stated
				planes.Columns.Planes, planes.flags = []int{0, 1}, slices.Concat(stated.flags, []string{"--planes", "0,1"})
				v.offer(planes, text)
			}
			for _, hint := range s.hintsOf(t, puzzle, board) {
				if hinted, isNew := stated.with(hint); isNew {
					v.offer(hinted, text)
				}
			}
		}
	}
}

// hasGames reports whether a table has a column or a path that is named as a game's moves are.
func (t *sampledTable) hasGames() bool {
	return slices.ContainsFunc(t.valuePlaces(false), func(p place) bool {
		name := strings.ToLower(t.nameOf(p))
		return strings.HasSuffix(name, "moves") || strings.HasSuffix(name, "history")
	})
}

// hintsOf returns a puzzle's hints for the boards in one place of a table.
func (s *Settings) hintsOf(t *sampledTable, p *solver.Puzzle, board []place) []solver.Hint {
	lister, ok := p.Format.(solver.Lister)
	if !ok {
		return nil
	}
	tried := s.tryTable(t, p, board, true)
	table := tried.reading.Table
	hints := lister.Hints(solver.Source{Head: table.head(tried.rows), Whole: true, Options: s.Options, Cells: s.Cells})
	if tried.side > 0 && slices.ContainsFunc(p.Options, func(o solver.Option) bool { return o.Name == grid.SideOption().Name }) {
		hints = append(hints, solver.Hint{Options: solver.Options{grid.SideOption().Name: strconv.Itoa(tried.side)}})
	}
	return hints
}

// offer adds a proposal's flags to the advice if they give whole boards, and reports whether they do.
func (v *Verdict) offer(p proposal, text *Text) bool {
	if slices.ContainsFunc(v.Try, func(flags []string) bool { return slices.Equal(flags, p.flags) }) {
		return true
	}
	if len(v.Try) == mostAdvice {
		return false
	}
	var verdict Verdict
	if p.isOfTable {
		verdict = p.decideTables(text, nil)
	}
	if !p.isOfTable || verdict.Reading != nil && !text.isTable {
		// Flags can change which line is a header, so the tables are listed anew.
		fresh := *text
		fresh.isListed = fresh.isListed && !p.isOfTable
		verdict = p.decide(&fresh, 0)
	}
	if verdict.Reading == nil {
		return false
	}
	t := verdict.taken
	if t == nil {
		t = &trial{reading: verdict.Reading}
		t.read(text)
	}
	// A skipped file with advice is warned of, and a few weak boards among many titles are no reason for that.
	isNoise := !text.Named && t.titles > t.records && v.Fault.Code == solver.NoBoards
	if isSure := t.hasSureBoard() && len(p.Cells) == 0; !isSure && (!t.fits(t.boards) || isNoise) {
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
