package detect

import (
	"github.com/boardmill/boardmill/pipeline/internal/records"
	"github.com/boardmill/boardmill/solver"
	"github.com/boardmill/boardmill/solver/grid"
)

// A trial is how one reading fares on a head.
type trial struct {
	reading *Reading

	boards, damaged, rejects int // rejects include the damaged
	doubts, titles, inexact  int

	boardBytes    int
	misspeltBytes int // of boards that have their shape, and a cell or two wrong
	otherBytes    int // of all else but filler
	likeness      int // the bytes of damaged boards, by how much of them is the puzzle's symbols

	// ownCause is the first stray item that the puzzle knows for what it is, such as another game's record.
	ownCause *solver.Fault
}

// try reads the head. With hasRival it gives up at the first reject, as it can no longer win.
func try(reading *Reading, text Text, hasRival bool) trial {
	t := trial{reading: reading}
	if reading.Table == nil && len(text.Head) > maxPreamble {
		text.Head, text.Final = text.Head[:maxPreamble], false // only a table's first record needs more
	}
	reader, head := reading.NewReader(), text.Head
	table, _ := reader.(*records.Reader)
	promised, counted := int64(-1), 0
	checkCount := func() {
		if promised >= 0 && promised != int64(t.boards+t.damaged-counted) {
			t.rejects++
		}
	}
	last := solver.Filler
	for at := 0; at < min(len(head), maxPreamble); {
		if hasRival && t.rejects > 0 {
			return trial{reading: reading, rejects: t.rejects}
		}
		item := reader.Next(head[at:], int64(at), true)
		if item.Size == 0 && !item.Continues && last == solver.Filler || item.Kind == solver.NeedMore {
			break
		}
		span := head[at : at+item.Size]
		if at += item.Size; !text.Final && at == len(head) && item.Kind != solver.Whole {
			// The head ends within it. Only if it is all there is does it count: as a large board.
			if t.boards+t.damaged > 0 || item.Kind != solver.Damaged || item.Fault.Code != solver.ShortBoard {
				break
			}
			item.Kind = solver.Whole
		}
		if item.Doubtful {
			t.doubts++
		}
		switch last = item.Kind; item.Kind {
		case solver.Whole:
			t.boards, t.boardBytes = t.boards+1, t.boardBytes+len(span)
			if table != nil && item.Fault == nil && t.inexact == 0 && t.boards <= 4 && !table.IsExact(item.Board) {
				t.inexact++
			}
		case solver.Damaged:
			t.addDamaged(item.Fault, span)
		case solver.Stray:
			t.rejects, t.otherBytes = t.rejects+1, t.otherBytes+len(span)
			if code := item.Fault.Code; t.ownCause == nil && code != solver.StrayLine && code != solver.BadSize {
				t.ownCause = item.Fault
			}
		case solver.Title:
			t.titles, t.otherBytes = t.titles+1, t.otherBytes+len(span)
		case solver.Count:
			checkCount()
			promised, counted = item.Boards, t.boards+t.damaged
		}
	}
	if text.Final || promised < int64(t.boards+t.damaged-counted) {
		checkCount()
	}
	return t
}

func (t *trial) addDamaged(fault *solver.Fault, text []byte) {
	t.damaged, t.rejects, t.otherBytes = t.damaged+1, t.rejects+1, t.otherBytes+len(text)
	format, ok := t.reading.Puzzle.Format.(*grid.Format)
	if !ok || t.reading.Table != nil {
		t.likeness += len(text) * 3 / 4
		return
	}
	percent, misspelt := format.Resemblance(text, fault)
	if t.likeness += len(text) * percent / 100; misspelt {
		t.misspeltBytes += len(text)
	}
}

// isPerfect reports whether no other reading can have fewer rejects, or push this one out.
func (t *trial) isPerfect(text Text) bool {
	return t.rejects+t.doubts == 0 && t.boards > 0 && 2*t.boardBytes >= len(text.Head)
}

// isEmpty reports whether the text is sound and holds no boards, such as a header alone.
func (t *trial) isEmpty() bool { return t.boards+t.rejects+t.titles == 0 }

// isWorthReading reports whether a file that nobody named is about boards, rather than
// something else with a line or two that reads as one.
func (t *trial) isWorthReading(text Text) bool {
	if isSideFile(text.Name) && !text.Named {
		return t.rejects == 0 && t.otherBytes == 0 && t.boardBytes >= 8*t.boards
	}
	all := t.boardBytes + t.otherBytes
	if t.boards > 0 {
		return t.rejects == 0 && t.titles <= 2*t.boards+2 || 4*(t.boardBytes+t.likeness) >= all
	}
	return 5*t.likeness >= 3*all
}
