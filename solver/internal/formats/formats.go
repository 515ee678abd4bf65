// Package formats reads recorded games of gomoku. Each format has a file: psq.go, sgf.go, pgn.go, rif.go,
// and movelist.go, whose moves numbers.go reads if they are written as numbers.
//
// One source holds one format. This file tells which: a record format is declared by its opening words,
// and move lists, which have none, are left for the pipeline to try. The format's function then reads one
// item at a time, strictly. A game that it cannot read is one damaged item, which ends where the next game
// starts. reader.go has what all formats share: the limits, and the rule and size that a game is judged by.
package formats

import (
	"bytes"
	"fmt"
	"maps"
	"slices"
	"strconv"
	"strings"
	"sync"

	"github.com/boardmill/boardmill/solver"
	"github.com/boardmill/boardmill/solver/internal/rules"
)

// The names of the options.
const (
	ruleOption    = "rule"
	sizeOption    = "size"
	lettersOption = "letters"
	movesOption   = "moves"
)

// Options returns the settings that change how games are read.
func Options() []solver.Option {
	return []solver.Option{{
		Name:    ruleOption,
		Summary: "the rule of all games, whatever their records say: freestyle, standard, caro or renju",
		Check:   oneOf("rule", rules.RuleNames[:]...),
	}, {
		Name:    sizeOption,
		Summary: "the board size of games that state none, 5 to 26 (default 15)",
		Check:   checkSize,
	}, {
		Name:    lettersOption,
		Summary: "the columns of move lists: all (default), or skip-i if they run a to h, and then j",
		Check:   oneOf("way to name the columns", allLetters, skipI),
	}, {
		Name:    movesOption,
		Summary: "moves that are numbers, from 0 or 1 at the top left: xy0, xy1 (column first), rc0, rc1 (row first) or index0",
		Check:   oneOf("way to number moves", numberings...),
	}}
}

func oneOf(what string, values ...string) func(string) error {
	return func(value string) error {
		if !slices.Contains(values, strings.ToLower(value)) {
			return fmt.Errorf("%q is no %s; expected one of %s", value, what, strings.Join(values, ", "))
		}
		return nil
	}
}

func checkSize(value string) error {
	if size, err := strconv.Atoi(value); err != nil || size < rules.MinSize || size > rules.MaxSize {
		return fmt.Errorf("%q is no size of a gomoku board; expected %d to %d", value, rules.MinSize, rules.MaxSize)
	}
	return nil
}

// A source is a [solver.Source] with its options parsed. All its readers share it, and none changes it.
type source struct {
	name      string
	head      []byte
	whole     bool
	rule      rules.Rule // of --rule, or NoRule
	size      int        // of --size, or 0
	letters   string
	numbering string

	// lettersInDoubt reports whether the head's move lists seem to leave out the column i.
	lettersInDoubt func() bool
}

func sourceOf(src solver.Source) *source {
	s := &source{
		name: src.Name, head: src.Head, whole: src.Whole,
		rule:      rules.RuleCalled(src.Options[ruleOption]),
		letters:   strings.ToLower(src.Options[lettersOption]),
		numbering: strings.ToLower(src.Options[movesOption]),
	}
	if size := src.Options[sizeOption]; size != "" && checkSize(size) == nil {
		s.size, _ = strconv.Atoi(size)
	}
	s.lettersInDoubt = sync.OnceValue(func() bool { return seemsToSkipI(s, s.head) })
	return s
}

// A syntax is one format, with what it knows of one source.
type syntax struct {
	name string
	// limit is the most bytes that an item may have.
	limit int
	// read reads the item at the start of the reader's window, which is no blank. It returns Whole for a
	// game that it has read to its end, also if it has noted a fault.
	read func(r *reader) (kind solver.ItemKind, size int)
	// find returns the first index from an index on at which a game surely starts, or the window's length.
	find func(w *window, from int) int
	// refusal and partial are those of [solver.Dialect].
	refusal *solver.Fault
	partial bool
}

// records lists the formats that have opening words.
var records = [...]struct {
	opens  func(w *window, at int) bool
	first  byte // of those words
	syntax func(*source) *syntax
}{
	{opensPSQ, 'P', psqSyntax},
	{opensSGF, '(', sgfSyntax},
	{opensPGN, '[', pgnSyntax},
	{opensRIF, '<', rifSyntax},
}

// declared returns the format that the head's opening words name, or nil. Before them may stand filler
// and a short title. Words after source code, or indented below prose, are only quoted.
func (s *source) declared() *syntax {
	const mostTitles = 2
	w := window{text: s.head, final: true}
	for at, titles := 0, 0; at < len(w.text) && titles <= mostTitles; {
		start := w.pastBlanks(at)
		for _, format := range &records {
			if (start == at || titles == 0) && format.opens(&w, start) {
				return format.syntax(s)
			}
		}
		text, next := w.line(at)
		if !isFiller(text) {
			if !isTitle(text) || bytes.ContainsAny(text, "={") || opensString(text) {
				break
			}
			titles++
		}
		at = next
	}
	return nil
}

// opensString reports whether text has the quotes with which source code starts a string of several lines.
func opensString(text []byte) bool {
	return bytes.IndexByte(text, '`') >= 0 || bytes.Contains(text, []byte(`"""`))
}

// candidates lists the formats to try on a head that declares none: those whose opening words start one
// of its lines, as below a long title or a damaged first game, and move lists.
func (s *source) candidates() (found []*syntax) {
	w := window{text: s.head, final: true}
	for _, format := range &records {
		opensLine := func(at int) bool { return w.startsLine(at) && format.opens(&w, at) }
		if at := w.findStart(0, format.first, opensLine); at < len(w.text) && !opensString(s.head[:at]) {
			found = append(found, format.syntax(s))
		}
	}
	// The moves within PGN and RIF look like move lists, and must not be read without their record.
	holdsMoves := func(f *syntax) bool { return f.name == pgnName || f.name == rifName }
	if !slices.ContainsFunc(found, holdsMoves) && (hasPointName(s.head) || s.numbering != "") {
		found = append(found, listSyntax(s))
	}
	return found
}

// SGFText explains in a question what Append writes.
const SGFText = "SZ is the board's side, B and W are the moves of black and white, " +
	"AB and AW add stones and AE removes them. A point is two letters, its column and its row from the top left; no letters is a pass. "

// Format implements [solver.Lister]. Its own text is one line of SGF for each game.
type Format struct{}

// NewReader returns a reader of the format that the source declares, and else of SGF.
func (Format) NewReader(src solver.Source) solver.Reader {
	s := sourceOf(src)
	format := s.declared()
	if format == nil {
		format = sgfSyntax(s)
	}
	return newReader(s, format)
}

// Frame returns nothing, as no lines stand around the games.
func (Format) Frame(int64) (before, after string) { return "", "" }

// Dialects returns the format that a source declares, or else those that it may have.
func (Format) Dialects(src solver.Source) []solver.Dialect {
	s := sourceOf(src)
	if format := s.declared(); format != nil {
		return []solver.Dialect{s.dialect(format, true)}
	}
	var dialects []solver.Dialect
	for _, format := range s.candidates() {
		switch {
		case format.refusal == nil:
			dialects = append(dialects, s.dialect(format, false))
		case format.name == listName:
			return []solver.Dialect{s.dialect(format, true)}
		}
	}
	return dialects
}

func (s *source) dialect(format *syntax, declared bool) solver.Dialect {
	return solver.Dialect{
		NewReader: func() solver.Reader {
			r := newReader(s, format)
			r.undeclared = !declared && format.name != listName
			return r
		},
		Describe: func() (layout, cells string) {
			if format.name == listName && s.letters == skipI {
				cells = "columns without the letter i"
			}
			return format.name, cells
		},
		Declared: declared,
		Refusal:  format.refusal,
		Partial:  format.partial,
	}
}

// Hints returns the options that the faults of the head's games name, and the values of --moves
// under which the head's numbers are games.
func (Format) Hints(src solver.Source) (hints []solver.Hint) {
	add := func(options solver.Options) {
		if !slices.ContainsFunc(hints, func(h solver.Hint) bool { return maps.Equal(h.Options, options) }) {
			hints = append(hints, solver.Hint{Options: options})
		}
	}
	s := sourceOf(src)
	if format := s.declared(); format != nil {
		s.advise(format, add)
		return hints
	}
	for _, format := range s.candidates() {
		s.advise(format, add)
	}
	if s.lettersInDoubt() {
		add(solver.Options{lettersOption: skipI})
		add(solver.Options{lettersOption: allLetters})
	}
	if s.numbering != "" {
		return hints
	}
	for _, numbering := range numberings {
		numbered := *s
		numbered.numbering = numbering
		format := listSyntax(&numbered)
		for r, item := range numbered.sample(format, s.head) {
			const shortestGame = 5 // any few numbers would be a shorter one, unless they are written as a list
			if !r.list.inNumbers || item.Evidence == solver.Weak || r.game.Steps.Len() < shortestGame && bytes.IndexByte(s.head, '[') < 0 {
				continue
			}
			if item.Kind == solver.Whole {
				add(solver.Options{movesOption: numbering})
			}
			for _, value := range r.remedy.values {
				add(solver.Options{movesOption: numbering, r.remedy.option: value})
			}
		}
	}
	return hints
}

// advise passes on each setting that the fault of a game in the head names.
func (s *source) advise(format *syntax, add func(solver.Options)) {
	for r, item := range s.sample(format, s.head) {
		for _, value := range r.remedy.values {
			if item.Evidence != solver.Weak {
				add(solver.Options{r.remedy.option: value})
			}
		}
	}
}
