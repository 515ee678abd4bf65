package pipeline

import (
	"cmp"
	"context"

	"github.com/boardmill/boardmill/pipeline/internal/engine"
)

// An Inspection says how one file would be read, and why. Its descriptions are for people, and may be reworded.
type Inspection struct {
	Source string `json:"source"`
	// Status is "read", "empty", "skipped" or "rejected".
	Status string `json:"status"`
	// Containers names the archives and compressions around the text, the outermost first.
	Containers []string `json:"containers"`
	Charset    string   `json:"charset,omitempty"`
	Puzzle     string   `json:"puzzle,omitempty"`
	Layout     string   `json:"layout,omitempty"`
	Cells      string   `json:"cells,omitempty"`
	// Column describes the columns of a table that hold the boards.
	Column string `json:"column,omitempty"`
	// Code is that of the reject, for a file that is rejected.
	Code   string `json:"code,omitempty"`
	Reason string `json:"reason"`
	// Try holds lists of flags for a file that is rejected or skipped. Each, added to those given, reads the file's start.
	Try [][]string `json:"try,omitempty"`
}

// Inspect looks at the start of each file of the input, and of each member of an archive, and solves nothing.
// It calls report in input order, and stops at the first error that report returns.
func Inspect(ctx context.Context, in Input, report func(Inspection) error) error {
	r, err := newRunner(&Job{Input: in}, "", false)
	if err != nil {
		return err
	}
	files, err := r.find(ctx)
	if err != nil {
		return err
	}
	r.watch(files)
	return r.Engine.Inspect(ctx, files, func(found engine.Finding) error { return report(inspectionOf(found)) })
}

func inspectionOf(found engine.Finding) Inspection {
	verdict := found.Verdict
	i := Inspection{Source: found.Name, Containers: append([]string{}, found.Layers...), Try: verdict.Try}
	switch {
	case verdict.Reading != nil:
		i.Status = "read"
		i.Charset = cmp.Or(found.Charset, "UTF-8")
		i.Puzzle = verdict.Reading.Puzzle.Name
		i.Layout, i.Cells = verdict.Reading.Describe()
		i.Reason = verdict.Reason()
		if table := verdict.Reading.Table; table != nil {
			i.Column = table.Column
		}
	case found.Skipped:
		i.Status = "skipped"
		i.Reason = verdict.Fault.Message
	case verdict.Fault != nil:
		i.Status = "rejected"
		i.Code, i.Reason = verdict.Fault.Code, verdict.Fault.Message
	default:
		i.Status = "empty"
		i.Reason = "it is empty, or has only comments or a header"
	}
	return i
}
