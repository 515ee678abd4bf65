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
	i := Inspection{Source: found.Name, Containers: append([]string{}, found.Layers...), Reason: verdict.Reason()}
	switch {
	case verdict.Reading != nil:
		i.Status = "read"
		i.Charset = cmp.Or(found.Charset, "UTF-8")
		i.Puzzle = verdict.Reading.Puzzle.Name
		i.Layout, i.Cells, i.Column = verdict.Reading.Describe()
	case verdict.Fault != nil:
		i.Status = "rejected"
		i.Code = verdict.Fault.Code
	case verdict.Skip:
		i.Status = "skipped"
	default:
		i.Status = "empty"
	}
	return i
}
