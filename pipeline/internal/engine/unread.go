package engine

import (
	"github.com/boardmill/boardmill/internal/lines"
	"github.com/boardmill/boardmill/pipeline/internal/detect"
	"github.com/boardmill/boardmill/pipeline/internal/input"
	"github.com/boardmill/boardmill/solver"
)

// noteDamage makes damage the verdict of a source that is not read, since any other was reached on only a part of it.
func (s *source) noteDamage() {
	if s.err != nil && s.text == nil {
		s.verdict = detect.Verdict{Fault: input.FaultOf(s.err)}
	}
}

// isSkipped reports whether a file holds no boards and gives no reject. Folders and archives have
// such files, but one that the user named was meant to be read.
func (s *source) isSkipped() bool {
	return s.verdict.Fault != nil && (s.verdict.Fault.Code == solver.NoBoards || s.verdict.IsOther) && !s.file.Named
}

// An unreadFile is the chunk of a file that is skipped, rejected whole, or empty.
type unreadFile struct {
	name    string
	skipped bool
	warning string // if it is skipped though it may hold boards
	fault   *solver.Fault
	text    string // for the reject
}

func newUnreadFile(s *source) *unreadFile {
	s.noteDamage()
	c := &unreadFile{name: s.file.Name, skipped: s.isSkipped()}
	switch {
	case !c.skipped:
		c.fault = s.verdict.Fault
		c.text = lines.Valid(s.wholeHead(), rejectText)
	case s.isSuspect || len(s.verdict.Try) > 0:
		c.warning = c.name + " is skipped: " + s.verdict.Fault.Message
	}
	return c
}

func (*unreadFile) work(*task, *worker) error { return nil }

func (c *unreadFile) sequence(t *task, _ *worker) (rest chunk, err error) {
	rows := t.lastOutput(nil)
	if c.skipped {
		rows.Skipped = append(rows.Skipped, c.name)
	}
	if c.warning != "" {
		rows.Warnings = append(rows.Warnings, c.warning)
	}
	if c.fault != nil {
		rows.addReject(Reject{Source: c.name, Line: 1, Text: c.text}, nil, c.fault)
	}
	return nil, nil
}
