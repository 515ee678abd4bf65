package datasets

import (
	"bytes"
	"slices"

	"github.com/zeebo/xxh3"

	"github.com/boardmill/boardmill/internal/boardid"
	"github.com/boardmill/boardmill/internal/schema"
	"github.com/boardmill/boardmill/pipeline"
	"github.com/boardmill/boardmill/solver"
)

// The card lists at most so many sources and classes, and sums up the others, so that it stays readable.
const (
	maxSources = 20
	maxClasses = 30
)

// A config is one puzzle's part of a data set: its splits, and what the card says of them.
type config struct {
	splitTable
	puzzle *solver.Puzzle
	labels map[string]string
	seen   idSet
	// groups holds those of each split's rows as long as a split is empty, so that one can be moved there.
	groups [][]groups
	hasher boardid.Hasher
	text   []byte // scratch space

	question     string // the first board's, without the board
	duplicates   int64
	surplus      int64 // the rows that balancing has dropped
	baselines    baselines
	outcome      int                // the index of the puzzle's column whose values are the classes
	classes      map[string][]int64 // the rows of each class, by split
	otherClasses []int64            // the rows of the classes beyond maxClasses, by split
	sources      []sourceCount
	otherRows    int64 // of the sources beyond maxSources
}

type sourceCount struct {
	name string
	rows int64
}

func newConfig(root string, first *pipeline.Rows, splits []Split) *config {
	p := first.Puzzle
	model := config{
		splitTable: splitTable{columns: columnsOf(first, splits)},
		puzzle:     p,
		labels:     map[string]string{schema.PuzzleLabel: p.Name, schema.VariantLabel: first.Variant.Name},
		question:   questionOf(p, first.Boards[0]),
	}
	c := model.emptyCopy(root, splits)
	c.groups = make([][]groups, len(splits))
	return c
}

// emptyCopy returns a config for the same input that has no rows yet.
func (c *config) emptyCopy(root string, splits []Split) *config {
	return &config{
		splitTable:   newSplitTable(root, c.puzzle.Name, c.columns, c.labels, splits),
		puzzle:       c.puzzle,
		labels:       c.labels,
		question:     c.question,
		duplicates:   c.duplicates,
		baselines:    newBaselines(c.puzzle.Counts, c.columns),
		outcome:      c.puzzle.OutcomeColumn(),
		classes:      map[string][]int64{},
		otherClasses: make([]int64, len(splits)),
	}
}

// add writes the examples whose boards are new.
func (c *config) add(e *examples, splits []Split) error {
	for row, source := range e.rows.All() {
		if !c.isNew(&e.ids[row], e.answers.Bytes(row)) {
			c.duplicates++
			continue
		}
		split := e.splits[row]
		if c.groups != nil {
			c.groups[split] = append(c.groups[split], e.groups[row])
		}
		size := e.addRow(c.pending(split), row)
		if err := c.added(split, source, size); err != nil {
			return err
		}
	}
	if len(c.emptySplits(splits)) == 0 {
		c.groups = nil
	}
	return nil
}

// isNew reports whether no earlier board has this id and the first line of this answer. A further line, as omok's
// place of the five, changes under symmetries. A board whose id is taken by one with another answer gets a new id.
func (c *config) isNew(id *xxh3.Uint128, answer []byte) bool {
	outcome, _, _ := bytes.Cut(answer, []byte{'\n'})
	isNew, sameOutcome := c.seen.addTagged(*id, uint32(xxh3.Hash(outcome)))
	if sameOutcome {
		return isNew
	}
	*id = c.hasher.Form(string(boardid.Append(nil, *id)), outcome)
	return c.seen.add(*id)
}

// added counts the last of a split's pending rows for the card, and passes it on.
func (c *config) added(split uint8, source string, size int) error {
	columns := c.pending(split)
	row := columns[recordColumn].Len() - 1
	c.countSource(source)
	c.text = columns[commonColumns+c.outcome].AppendText(c.text[:0], row)
	c.classOf(c.text)[split]++
	c.baselines.add(columns, row, split, len(c.splits))
	return c.splitTable.added(split, source, size)
}

func (c *config) countSource(name string) {
	switch at := slices.IndexFunc(c.sources, func(s sourceCount) bool { return s.name == name }); {
	case at >= 0:
		c.sources[at].rows++
	case len(c.sources) < maxSources:
		c.sources = append(c.sources, sourceCount{name, 1})
	default:
		c.otherRows++
	}
}

// classOf returns the counts, by split, to which a row with that outcome adds.
func (c *config) classOf(outcome []byte) []int64 {
	counts := c.classes[string(outcome)]
	if counts != nil {
		return counts
	}
	if len(c.classes) == maxClasses {
		return c.otherClasses
	}
	counts = make([]int64, len(c.rows))
	c.classes[string(outcome)] = counts
	return counts
}
