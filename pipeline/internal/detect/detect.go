// Package detect tells from the head of a text whose boards it holds, and how.
package detect

import (
	"bytes"
	"cmp"
	"path"
	"slices"
	"strings"
	"sync/atomic"

	"github.com/boardmill/boardmill/pipeline/internal/records"
	"github.com/boardmill/boardmill/solver"
)

// HeadSize is how much of a text is looked at first. It is also a solver.Source's Head.
const HeadSize = 16 << 10

// maxPreamble is how far blank lines, comments and titles are searched for a first board.
const maxPreamble = 256 << 10

// The codes of faults of a whole text.
const (
	NoBoards  = "no_boards"
	Ambiguous = "ambiguous_puzzle"
)

// Settings is what the user said of the input.
type Settings struct {
	Puzzles solver.Registry // the candidates
	Stated  bool            // the user named the one candidate
	Options solver.Options
	Columns records.Columns
}

// A Detector judges texts. It is safe for concurrent use.
type Detector struct {
	Settings
	lastPerfect atomic.Int32
}

// A Text is what is known of a text before it is read.
type Text struct {
	Name   string
	Named  bool
	Puzzle string // that the file states, or empty
	Head   []byte
	Final  bool // Head is all of it
}

// A Reading is one way to read a text.
type Reading struct {
	Puzzle *solver.Puzzle
	Table  *records.Layout // nil for the puzzle's own format
	source solver.Source
}

// NewReader returns a reader for one goroutine: a *records.Reader if the text is a table.
func (r *Reading) NewReader() solver.Reader {
	if r.Table != nil {
		return r.Table.NewReader()
	}
	return r.Puzzle.Format.NewReader(r.source)
}

// A Verdict has at most one of Reading, Fault and Skip. With none, the text holds zero boards.
type Verdict struct {
	Reading *Reading
	Fault   *solver.Fault
	Skip    bool
	// Unsure tells that a longer head may give another verdict.
	Unsure bool
}

// Judge tries every reading on the head. A Reading that it returns refers to the head.
func (d *Detector) Judge(text Text) Verdict {
	s := &d.Settings
	puzzles := s.Puzzles
	if stated, err := puzzles.Find(text.Puzzle); text.Puzzle != "" && err == nil {
		puzzles = solver.Registry{stated}
	}
	src := solver.Source{Name: text.Name, Head: text.Head[:min(len(text.Head), HeadSize)], Options: s.Options}
	wantsTable := s.Columns.Board != "" || len(s.Columns.Keep) > 0
	mayBeTable := wantsTable || records.MayNameBoard(text.Head)

	// Files mostly hold what the one before did. Trying that first saves time and changes no verdict.
	trials, perfect, first := make([]trial, len(puzzles)), false, int(d.lastPerfect.Load())
	for n := range puzzles {
		i := (first + n) % len(puzzles)
		if trials[i] = try(&Reading{Puzzle: puzzles[i], source: src}, text, perfect && !mayBeTable); !perfect && trials[i].isPerfect(text) {
			if perfect = true; i != first {
				d.lastPerfect.Store(int32(i))
			}
		}
	}
	var tables tableFindings
	if !perfect || mayBeTable {
		trials, tables = s.tryTables(trials, src, text, wantsTable)
	}
	v := s.decide(trials, tables, text)
	onlyFiller := v.Reading == nil && !slices.ContainsFunc(trials, func(t trial) bool { return t.rejects > 0 })
	v.Unsure = !text.Final && (tables.cut || onlyFiller && len(text.Head) < maxPreamble)
	return v
}

type tableFindings struct {
	fault   *solver.Fault // why the boards in a table cannot be used
	missing *solver.Fault // describes a table in which none were found
	certain bool
	cut     bool
}

// tryTables replaces each puzzle's trial by that of a table, where a table reads better.
func (s *Settings) tryTables(trials []trial, src solver.Source, text Text, wanted bool) ([]trial, tableFindings) {
	var found tableFindings
	samples := records.Samples(text.Head, text.Final, s.Columns)
	found.certain = samples[0].Certain
	textHasBoards := !found.certain && slices.ContainsFunc(trials, func(t trial) bool { return t.boards > 0 })
	for i := range trials {
		best := &trials[i]
		if found.certain {
			*best = trial{reading: best.reading, rejects: 1}
		}
		for _, sample := range samples {
			found.cut = found.cut || sample.Cut && (sample.Certain || sample.NamesBoard())
			layout, fault := sample.Layout(best.reading.Puzzle, src)
			if layout == nil {
				found.fault = cmp.Or(found.fault, fault)
				continue
			}
			t := try(&Reading{Puzzle: best.reading.Puzzle, Table: layout, source: src}, text, false)
			if readsBetter(&t, best, textHasBoards, wanted) {
				*best = t
			}
		}
	}
	if found.fault == nil && (found.certain || samples[0].IsRegular() || s.Columns.Board != "") {
		found.missing = samples[0].Missing()
	}
	return trials, found
}

// readsBetter reports whether a table's trial beats the best so far of its puzzle.
// Rows of cells with commas between are text as well as a table, and the text comes first.
func readsBetter(table, best *trial, textHasBoards, wanted bool) bool {
	layout := table.reading.Table
	switch {
	case best.reading.Table != nil:
		return table.boards > 0 && (best.boards == 0 || table.rejects < best.rejects)
	case textHasBoards && !wanted && !layout.HasHeader() && layout.IsGrid():
		return false
	case table.boards == 0:
		return layout.HasHeader() && !textHasBoards
	case best.boards == 0, layout.NamesBoard():
		return true
	case wanted:
		return table.rejects <= best.rejects
	}
	return table.rejects < best.rejects && (layout.HasHeader() || best.rejects > best.boards)
}

func (s *Settings) decide(trials []trial, tables tableFindings, text Text) Verdict {
	candidates := candidatesOf(trials)
	slices.SortStableFunc(candidates, compare)
	if len(candidates) > 0 && (text.Named || candidates[0].isWorthReading(text)) {
		if len(candidates) > 1 && compare(candidates[0], candidates[1]) == 0 {
			return Verdict{Fault: solver.Faultf(Ambiguous, "text that reads equally well as %s and as %s; expected one puzzle (choose it with -p)",
				candidates[0].reading.Puzzle.Name, candidates[1].reading.Puzzle.Name)}
		}
		return Verdict{Reading: candidates[0].reading}
	}
	// Nothing in the head is a whole board.
	if slices.ContainsFunc(trials, func(t trial) bool { return t.isEmpty() }) && text.Final {
		return Verdict{}
	}
	if tables.fault != nil {
		return Verdict{Fault: tables.fault}
	}
	likeliest := slices.MaxFunc(trials, func(a, b trial) int { return cmp.Compare(a.likeness, b.likeness) })
	switch binary := bytes.Count(text.Head, []byte{0}) > 1+len(text.Head)/1000; {
	case binary:
	case likeliest.damaged > 0 && likeliest.isWorthReading(text):
		return Verdict{Reading: likeliest.reading}
	case text.Named && tables.missing != nil:
		return Verdict{Fault: tables.missing}
	case text.Named && s.Stated && (likeliest.damaged > 0 || !text.Final):
		return Verdict{Reading: likeliest.reading}
	}
	if !text.Named {
		return Verdict{Skip: true}
	}
	for _, t := range trials {
		if t.ownCause != nil {
			return Verdict{Fault: t.ownCause}
		}
	}
	return Verdict{Fault: solver.Faultf(NoBoards, "no boards; expected those of %s", s.names())}
}

func (s *Settings) names() string {
	var names []string
	for _, p := range s.Puzzles {
		names = append(names, p.Name)
	}
	if last := len(names) - 1; last > 0 {
		return strings.Join(names[:last], ", ") + " or " + names[last]
	}
	return names[0]
}

// candidatesOf leaves out the readings that find a board only by accident.
func candidatesOf(trials []trial) []trial {
	most := slices.MaxFunc(trials, func(a, b trial) int { return cmp.Compare(a.boardBytes, b.boardBytes) }).boardBytes
	return slices.DeleteFunc(slices.Clone(trials), func(t trial) bool {
		return most == 0 || 2*(t.boardBytes+t.misspeltBytes) < most
	})
}

// compare puts the better reading first.
func compare(a, b trial) int {
	return cmp.Or(cmp.Compare(a.rejects+a.doubts, b.rejects+b.doubts), cmp.Compare(a.titles+a.inexact, b.titles+b.inexact))
}

// isSideFile reports whether a name is that of answers or notes, which may read as boards by accident.
func isSideFile(name string) bool {
	name = strings.ToLower(path.Base(name))
	return slices.Contains([]string{".out", ".ans", ".md", ".rst", ".html"}, path.Ext(name)) || strings.HasPrefix(name, "readme")
}
