package engine

import (
	"fmt"

	"github.com/boardmill/boardmill/internal/human"
	"github.com/boardmill/boardmill/solver"
)

const (
	// WrongCount is the code of a count line that the boards after it do not match.
	WrongCount = "wrong_count"
	// rejectText is how much of the input a reject shows.
	rejectText = 4 << 10
)

// A Cursor is a place between two items of a text, with all that reading on from there needs.
// Its zero value is the start.
type Cursor struct {
	Offset  int64 `json:"offset"`
	Lines   int64 `json:"lines"`   // before it
	Records int64 `json:"records"` // before it
	// Count is the last count line, which is checked at the next one or at the end.
	Count *CountLine `json:"count,omitempty"`
	// InBlock tells that the item before it was solver.Item.Open.
	InBlock bool `json:"in_block,omitempty"`
	// Ended tells that nothing of the file is left.
	Ended bool `json:"ended,omitempty"`
}

// A CountLine is a line that says how many boards follow.
type CountLine struct {
	Line    int64 `json:"line"`
	Boards  int64 `json:"boards"`
	Records int64 `json:"records"` // before it
}

// advance moves c over parsed text, and gives its boards their numbers and its events their rejects.
// Since it runs in order, it takes time only for each event, and not for each board.
func (c *Cursor) advance(p *parsed, source string) {
	rows := p.rows
	for _, e := range p.events {
		c.number(source, rows, e.row)
		reject := Reject{Source: source, Line: c.Lines + 1 + e.line, LastLine: c.Lines + 1 + e.lastLine, Text: e.text}
		switch e.kind {
		case solver.Count:
			c.closeCount(source, rows)
			c.Count = &CountLine{Line: reject.Line, Boards: e.boards, Records: c.Records}
		case solver.Damaged, solver.Broken:
			c.Records++
			reject.Record = c.Records
			rows.addReject(reject, rows.Puzzle, e.fault)
		default:
			rows.addReject(reject, rows.Puzzle, e.fault)
		}
	}
	c.number(source, rows, p.endRow)
	if p.end > c.Offset {
		c.InBlock = p.inBlock
	}
	c.Offset = p.end
	c.Lines += p.lines
}

// number gives the next record numbers to the boards before a row that have none yet.
func (c *Cursor) number(source string, rows *Rows, end int) {
	if end == rows.numbered {
		return
	}
	s := segment{source: source, from: rows.numbered, to: end, record: c.Records + 1, line: c.Lines + 1}
	rows.segments = append(rows.segments, s)
	rows.numbered = end
	c.Records += int64(s.to - s.from)
}

// wrongCount returns the fault of the last count line if the boards after it do not match it, or nil.
func (c *Cursor) wrongCount() *solver.Fault {
	if c.Count == nil || c.Count.Boards == c.Records-c.Count.Records {
		return nil
	}
	found := human.Count(c.Records-c.Count.Records, "board")
	return solver.Faultf(WrongCount, "%s after a count of %d; expected the two to agree", found, c.Count.Boards)
}

// closeCount checks the last count line, and forgets it.
func (c *Cursor) closeCount(source string, rows *Rows) {
	if fault := c.wrongCount(); fault != nil {
		rows.addReject(Reject{Source: source, Line: c.Count.Line, Text: fmt.Sprint(c.Count.Boards)}, rows.Puzzle, fault)
	}
	c.Count = nil
}

// finish closes a text that has been read to its end, which came early if damage is not nil.
func (c *Cursor) finish(source string, rows *Rows, damage *solver.Fault) {
	if damage != nil {
		rows.addReject(Reject{Source: source, Line: c.Lines + 1}, rows.Puzzle, damage)
	}
	c.closeCount(source, rows)
	c.Ended = true
}

// addReject completes a reject and adds it after the boards that are numbered so far.
// The puzzle is nil if it is not known.
func (r *Rows) addReject(reject Reject, puzzle *solver.Puzzle, fault *solver.Fault) {
	reject.Before = r.numbered
	reject.Code, reject.Message = fault.Code, fault.Message
	reject.LastLine = max(reject.LastLine, reject.Line)
	if reject.LastLine > reject.Line {
		reject.Message = fmt.Sprintf("%s (lines %d-%d)", fault.Message, reject.Line, reject.LastLine)
	}
	if puzzle != nil {
		reject.Puzzle = puzzle.Name
	}
	r.Rejects = append(r.Rejects, reject)
}
