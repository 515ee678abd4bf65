package detect

import (
	"fmt"
	"slices"

	"github.com/zeebo/xxh3"

	"github.com/boardmill/boardmill/internal/human"
	"github.com/boardmill/boardmill/solver"
)

// mostStarts is how many boards' places a Reading keeps.
const mostStarts = 64

// mostStrays is the number of lines that are nothing like a board after which a trial has seen enough.
const mostStrays = 100

// A trial is what one reading makes of a head.
type trial struct {
	reading *Reading

	// records counts the boards and the rejects. Of those, boards are whole, shifted are whole
	// in a block that does not add up, and damaged are like boards but for a fault.
	records, boards, shifted, damaged int
	titles                            int
	// evidence is the strongest of any whole board.
	evidence solver.Evidence
	// digest is the same for readings that give the same boards.
	digest uint64
	// firstDamage is the first damaged board or block.
	firstDamage solver.Item
	// wrongCounts is the number of count lines that disagree with the boards after them. They are records too.
	wrongCounts int
	// apart and abutting count the boards that follow a boundary, and those that follow another record directly.
	apart, abutting int
	// firsts holds a hash of each of the first boards.
	firsts []uint64

	// table and rows are nil unless the reading is of a table.
	table *sampledTable
	rows  *sample
	// isExact tells that a column that is named as the board's has them as the judge writes them.
	isExact bool
	// side is the number of rows of the last board.
	side int
}

// add counts an item.
func (t *trial) add(item *solver.Item) {
	switch item.Kind {
	case solver.Title:
		t.titles++
	case solver.Whole:
		if t.boards+t.shifted == 0 || item.Evidence < t.evidence {
			t.evidence = item.Evidence
		}
		t.records++
		t.boards++
		t.digest = xxh3.HashSeed(item.Board.Cells, t.digest)
		if len(t.firsts) < sampleRows {
			t.firsts = append(t.firsts, t.digest)
		}
	case solver.Damaged, solver.Broken:
		if item.Evidence != solver.Weak {
			if t.damaged++; t.damaged == 1 {
				t.firstDamage = *item
			}
		}
		t.records++
	case solver.Stray:
		t.records++
	}
}

// read tries the reading on a head.
func (t *trial) read(text *Text) {
	reader := t.reading.NewReader()
	var at, line int64
	var block struct{ boards, strays int } // of the open block
	var promised int64                     // the boards that the last count line still calls for
	hasCount := false
	last := solver.Item{Open: true}
	for at < int64(len(text.Head)) {
		item := reader.Next(text.Head[at:], at, true)
		if item.Size == 0 && !last.Continues {
			break
		}
		if isCut := !text.Final && at+int64(item.Size) == int64(len(text.Head)); isCut && item.Fault != nil {
			if t.records > 0 {
				break // the fault may only be the head's end
			}
			if item.Fault.Code == solver.ShortBoard && item.Evidence == solver.Strong {
				item = solver.Item{Kind: solver.Whole, Size: item.Size} // a board that is larger than the head
			}
		}
		t.add(&item)
		switch item.Kind {
		case solver.Count:
			t.checkCount(promised != 0 && hasCount)
			promised, hasCount = item.Boards, true
		case solver.Broken:
			t.boards -= block.boards
			t.shifted += block.boards
			t.records -= block.strays
			promised += int64(block.boards) - 1
		case solver.Stray:
			block.strays++
		case solver.Whole:
			block.boards++
			t.place(Start{at, line}, &last)
			fallthrough
		case solver.Damaged:
			promised--
		}
		if !item.Open {
			block.boards, block.strays = 0, 0
		}
		at += int64(item.Size)
		line += int64(item.Lines)
		last = item
		// A long head is read only for as far as its first boards go.
		starts := t.reading.Starts
		if len(starts) > 0 && at > starts[0].Offset+HeadSize || t.records-t.boards-t.shifted-t.damaged > mostStrays {
			break
		}
	}
	t.checkCount(hasCount && (promised < 0 || promised > 0 && text.Final && at == int64(len(text.Head))))
}

func (t *trial) checkCount(isWrong bool) {
	if isWrong {
		t.wrongCounts++
		t.records++
	}
}

// place notes where a board starts, and what came before it.
func (t *trial) place(start Start, before *solver.Item) {
	if len(t.reading.Starts) < mostStarts {
		t.reading.Starts = append(t.reading.Starts, start)
	}
	switch before.Kind {
	case solver.Whole:
		t.abutting++
	case solver.Filler, solver.Title:
		t.apart++
	}
}

// fits reports whether so many boards are at least half of the records.
func (t *trial) fits(boards int) bool { return boards > 0 && 2*boards >= t.records }

// isEvidence reports whether the boards show, without the user's word, that the text is meant as the puzzle's.
func (t *trial) isEvidence() bool {
	if t.boards+t.shifted == 0 {
		return false
	}
	isNothingElse := t.isJudges() && t.titles == 0 && t.records == t.boards
	return isNothingElse || t.evidence == solver.Strong || t.evidence == solver.Slight && t.titles <= t.records && t.wrongCounts <= 1
}

func (t *trial) isJudges() bool { return t.reading.Judge && t.wrongCounts == 0 }

// isDamaged reports whether the text is nothing but boards, which are too damaged for the reading to fit.
func (t *trial) isDamaged() bool {
	return t.damaged > 0 && t.boards+t.shifted+t.damaged == t.records && t.titles <= t.records
}

// hasSureBoard reports whether the text has a board that can hardly be anything else, whatever stands around it.
func (t *trial) hasSureBoard() bool {
	return t.table == nil && t.boards > 0 && t.evidence == solver.Strong
}

// isEmpty reports whether the text is sound and holds no boards.
func (t *trial) isEmpty() bool { return t.records+t.titles == 0 }

// differs reports whether another reading gives other boards.
func (t *trial) differs(other *trial) bool {
	if t.table == nil && other.table == nil {
		return t.reading.Puzzle != other.reading.Puzzle || t.digest != other.digest
	}
	// A table's sample may end before or after another's.
	both := min(len(t.firsts), len(other.firsts))
	return t.reading.Puzzle != other.reading.Puzzle || !slices.Equal(t.firsts[:both], other.firsts[:both])
}

// yieldsTo reports whether the text is not the judge's after all: the judge puts nothing
// between boards, and this text sets each board of another reading apart.
func (t *trial) yieldsTo(other *trial) bool {
	return t.differs(other) && other.fits(other.boards) && other.apart > 0 && other.abutting == 0 && t.abutting > 0
}

func (t *trial) describe() string {
	return fmt.Sprintf("its start reads as %s of %s with %s",
		human.Count(t.boards, "board"), t.reading.Puzzle.Name, human.Count(t.records-t.boards-t.shifted, "reject"))
}
