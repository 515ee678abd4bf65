// Package detect tells from the head of a file whose boards it holds, and how they are written.
//
// It lists the readings of the head, and takes one only if no other is left:
//
//  1. What the file declares comes first: a format's opening words settle its reading.
//  2. Any other reading is tried with the reader that would read the whole file (trial.go). It fits
//     if at least half of the head's records are boards. Unless the user has named the puzzle, one of
//     them must also be evidence, since almost any few digits are a board of some puzzle.
//  3. Exactly one reading must fit. Readings that give the same boards are one. A reading whose count
//     lines are wrong gives way to the others, and the judge's own text wins, unless the text sets each
//     board of another reading apart.
//
// A table's readings (table.go) go by the same rules. A header of words, or keys, declare that a text is a table.
// Without them it is listed both as text and as a table.
//
// Otherwise the file is refused, and advice.go finds the flags under which these same rules read it.
package detect

import (
	"bytes"
	"slices"
	"sync/atomic"

	"github.com/boardmill/boardmill/internal/lines"
	"github.com/boardmill/boardmill/internal/schema"
	"github.com/boardmill/boardmill/internal/tabular"
	"github.com/boardmill/boardmill/solver"
)

// HeadSize is how much of a text is looked at first.
const HeadSize = 16 << 10

// longestHead is how far a text is searched that starts with nothing but comments or titles.
const longestHead = 4 << 20

// longestRecord is how much of a table is held to see its first record.
const longestRecord = 160 << 20

// Ambiguous is the code of a file that fits several readings.
const Ambiguous = "ambiguous_puzzle"

// Settings is what the user said of the input.
type Settings struct {
	Puzzles solver.Registry
	Stated  *solver.Puzzle // the puzzle of all boards, if the user named one
	Options solver.Options
	Cells   map[string]string // see solver.Source
	Columns Columns
}

// Columns is what the user said of a table's columns.
type Columns struct {
	Board string
	Keep  []string
	// Planes is nil, or holds the planes of the first and the second player in a board's list.
	Planes []int
}

// A Detector tells what files hold. It is safe for concurrent use.
type Detector struct {
	Settings
	// lastDeclared is the index of the puzzle to ask first. That saves time and changes no verdict.
	lastDeclared atomic.Int32
}

// A Text is what is known of a file before it is read: the head of its text, or else its Table or its Array.
type Text struct {
	Path string // see solver.Source.Name
	// Named tells that the user gave this very file. That gets it more advice, and makes a board of an array of one axis.
	Named bool
	Head  []byte
	// Final tells that Head is all of it.
	Final bool

	Table *tabular.Table
	Array *tabular.Array
	// Name is the file's as the user sees it.
	Name string
	// Partitions holds the values of the folders named key=value that it lies in.
	Partitions map[string]string

	// tables lists the tables that the file may be, once isListed.
	tables   []*sampledTable
	isListed bool
	// isTable tells that it can be nothing else, and isPartial that the head ends before a record does.
	isTable, isPartial bool
	// err is the first that kept a table's rows from being sampled.
	err error
}

// A Reading is one way to read a text.
type Reading struct {
	Puzzle *solver.Puzzle
	// Of the Dialect of a Table, only Describe and Clean are set.
	solver.Dialect
	Table *Table
	// Starts holds where the first boards of the head start.
	Starts []Start
	// Contested tells that another reading fits too, and that this one won only as the judge's own text.
	Contested bool
}

// Guess is that of the reading's solver.Reader, or of its table's decoder.
func (r *Reading) Guess(text []byte) int {
	if r.Table != nil {
		return r.Table.Dialect.NewDecoder(nil).Guess(text)
	}
	return r.NewReader().Guess(text)
}

// A Start is the place of a board, from 0.
type Start struct{ Offset, Line int64 }

// A Verdict has a Reading or a Fault. With neither, the text is empty or has only comments.
type Verdict struct {
	Reading *Reading
	// Fault says why the file is refused. With the code solver.NoBoards, it is skipped unless the user named it.
	Fault *solver.Fault
	// Try holds lists of flags. Each, added to those given, reads the head of a refused file.
	Try [][]string
	// Reason says to a person why a Reading was taken.
	Reason func() string
	// Unsure tells that a longer head may give another verdict.
	Unsure bool
	// IsOther tells that the file is a table of something else, which is skipped as solver.NoBoards is.
	IsOther bool
	// Err is a failure to read the first rows of a binary table.
	Err error

	taken  *trial // of Reading, unless that is declared
	trials []*trial
}

// Detect returns the verdict on a text. A Reading refers to the head.
func (d *Detector) Detect(text Text) Verdict {
	if isBinary(text.Head) {
		return Verdict{Fault: d.noBoards("binary data")}
	}
	if !text.Final {
		if end := bytes.LastIndexAny(text.Head, "\r\n"); end >= len(text.Head)/2 {
			text.Head = text.Head[:end+1]
		}
	}
	settings := &d.Settings
	if text.Table != nil && d.Stated == nil && text.Table.Labels[schema.PuzzleLabel] != "" {
		if p, err := d.Puzzles.Find(text.Table.Labels[schema.PuzzleLabel]); err == nil {
			settings = new(d.Settings)
			settings.Stated = p
		}
	}
	first := int(d.lastDeclared.Load())
	verdict := settings.decide(&text, first)
	verdict.Err = text.err
	switch r := verdict.Reading; {
	case verdict.Fault != nil && !verdict.Unsure:
		settings.advise(&text, &verdict)
	case r != nil && r.Table != nil:
		return settings.finishTable(&text, verdict)
	case r != nil && r.Declared && d.Stated == nil && d.Puzzles[first] != r.Puzzle:
		d.lastDeclared.Store(int32(slices.Index(d.Puzzles, r.Puzzle)))
	}
	return verdict
}

func isBinary(head []byte) bool {
	// A damaged text may have a zero byte here and there.
	const bytesPerZero = 1000
	return bytes.Count(head, []byte{0}) > 1+len(head)/bytesPerZero
}

// candidates returns the puzzles that a file may hold.
func (s *Settings) candidates() solver.Registry {
	if s.Stated != nil {
		return solver.Registry{s.Stated}
	}
	return s.Puzzles
}

func (s *Settings) source(text *Text) solver.Source {
	return solver.Source{Name: text.Path, Head: text.Head, Whole: text.Final, Options: s.Options, Cells: s.Cells}
}

// decide applies the rules of the package comment. It lists the readings from the puzzle at an index on.
func (s *Settings) decide(text *Text, first int) Verdict {
	// A head that has grown to hold an object of JSON has no opening words, and is slow to list as text.
	isLongObject := len(text.Head) > longestHead && bytes.HasPrefix(text.Head, []byte(`{"`))
	if text.Table != nil || text.Array != nil || isLongObject {
		text.isTable = true
		return s.decideTables(text, nil)
	}
	puzzles := s.candidates()
	byPuzzle := make([][]*trial, len(puzzles))
	for n := range puzzles {
		i := (first + n) % len(puzzles)
		for _, dialect := range solver.Dialects(puzzles[i].Format, s.source(text)) {
			reading := &Reading{Puzzle: puzzles[i], Dialect: dialect}
			if dialect.Declared {
				return declared(reading, text)
			}
			byPuzzle[i] = append(byPuzzle[i], &trial{reading: reading})
		}
	}
	return s.decideTables(text, slices.Concat(byPuzzle...))
}

// decideTables is decide for a file with no opening words. Its readings as text, which are not yet tried, meet those as a table.
func (s *Settings) decideTables(text *Text, asText []*trial) Verdict {
	if !text.isListed {
		text.tables, text.isListed = s.tablesOf(text), true
	}
	if text.isPartial && !text.Final && len(text.Head) < longestRecord {
		return Verdict{Unsure: true}
	}
	asTable, isNamed := s.tableTrials(text.tables)
	if text.isTable {
		verdict := s.decideTable(text, asTable, isNamed)
		if verdict.IsOther && !isNamed {
			if below := s.belowTable(text, asText); len(below) > 0 {
				return s.choose(below)
			}
		}
		return verdict
	}
	for _, t := range asText {
		t.read(text)
	}
	if isNamed {
		if verdict, isSettled := s.decideHeading(text, asTable, asText); isSettled {
			return verdict
		}
		asTable = nil
	}
	verdict := s.choose(append(matching(asTable, s.isFitting), asText...))
	verdict = s.preferText(verdict, asText)
	verdict.trials = asText
	if verdict.Reading == nil && !text.Final && len(text.Head) < longestHead/2 {
		verdict.Unsure = slices.ContainsFunc(asText, func(t *trial) bool { return t.records == t.boards && !t.isEvidence() })
	}
	if verdict.Reading == nil && text.Final && slices.ContainsFunc(asText, (*trial).isEmpty) {
		return Verdict{}
	}
	return verdict
}

// belowTable returns the readings of a text that starts like CSV of something else, as a log may, and goes on with boards.
// They are no rows of that table, since they lack its delimiter.
func (s *Settings) belowTable(text *Text, asText []*trial) []*trial {
	if len(text.tables) == 0 || text.tables[0].dialect == nil || text.tables[0].dialect.Syntax != tabular.CSV {
		return nil
	}
	return matching(asText, func(t *trial) bool {
		if t.read(text); !t.hasSureBoard() {
			return false
		}
		first := text.Head[t.reading.Starts[0].Offset:]
		length, _, _ := lines.Cut(first)
		return bytes.IndexByte(first[:length], text.tables[0].dialect.Comma) < 0
	})
}

func declared(r *Reading, text *Text) Verdict {
	if r.Refusal != nil {
		return Verdict{Fault: r.Refusal, Unsure: r.Partial && !text.Final}
	}
	return Verdict{Reading: r, Unsure: r.Partial && !text.Final, Reason: func() string { return "its opening words name its format" }}
}

// choose takes the one reading that fits.
func (s *Settings) choose(trials []*trial) Verdict {
	fitting := matching(trials, s.isFitting)
	// Where the user has said what the file holds, rejects of its boards say more than a refusal.
	if len(fitting) == 0 && s.Stated != nil {
		fitting = matching(trials, func(t *trial) bool {
			return t.fits(t.boards+t.shifted+t.damaged) || t.hasSureBoard()
		})
	}
	if len(fitting) == 0 {
		return Verdict{Fault: s.unfit(trials)}
	}

	// Size lines pass for counts, and then the rows after them for boards of a puzzle without size lines.
	if counted := matching(fitting, func(t *trial) bool { return t.wrongCounts == 0 || t.evidence == solver.Strong }); len(counted) > 0 {
		fitting = counted
	}
	taken := fitting[0]
	if own := matching(fitting, (*trial).isJudges); len(own) == 1 && !slices.ContainsFunc(fitting, own[0].yieldsTo) {
		taken = own[0]
		taken.reading.Contested = slices.ContainsFunc(fitting, taken.differs)
	} else if rivals := matching(fitting, taken.differs); len(rivals) > 0 {
		return Verdict{Fault: ambiguity(taken, rivals[0])}
	}
	// A wrong count may as well be the size line of another puzzle's damaged board.
	if rivals := matching(trials, (*trial).isDamaged); len(rivals) > 0 && taken.wrongCounts > 0 && s.Stated == nil && rivals[0].firstDamage.Kind == solver.Damaged {
		return Verdict{Fault: solver.Faultf(Ambiguous, "text that is %s after a wrong count, or else a damaged board of %s; expected one reading",
			taken.reading.Puzzle.Name, rivals[0].reading.Puzzle.Name)}
	}
	return s.take(taken)
}

func (s *Settings) take(t *trial) Verdict {
	return Verdict{Reading: t.reading, Reason: t.describe, taken: t}
}

// isFitting reports whether a reading fits, and may be taken. Boards count even if their block does not
// add up, or else one lost row would leave the other rows to be read as another puzzle's boards.
func (s *Settings) isFitting(t *trial) bool {
	return t.fits(t.boards+t.shifted) && (s.Stated != nil || t.isEvidence())
}

func matching(trials []*trial, keep func(*trial) bool) (kept []*trial) {
	for _, t := range trials {
		if keep(t) {
			kept = append(kept, t)
		}
	}
	return kept
}
