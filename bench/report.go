package bench

import (
	"bufio"
	"cmp"
	"context"
	"errors"
	"fmt"
	"io"
	"slices"
	"strings"

	"github.com/boardmill/boardmill/bench/internal/gitrepo"
	"github.com/boardmill/boardmill/bench/internal/history"
	"github.com/boardmill/boardmill/bench/internal/historypage"
	"github.com/boardmill/boardmill/internal/terminal"
	"github.com/boardmill/boardmill/internal/texttable"
)

// ReportOptions say what Report draws.
type ReportOptions struct {
	History    string  // a folder that Record wrote
	Branch     string  // if set, only runs of this branch
	Last       int     // the commits shown for each machine; 0 is 200
	Threshold  float64 // the least shift worth naming, in percent
	VariantKey string  // as in RunOptions
	// Dir is a folder of the repository, whose ancestry orders the commits; "" is the current one.
	// Without one, the history's own folder is tried, and then the commits' times decide.
	Dir string
}

// A ReportSummary says what a report holds.
type ReportSummary struct {
	Runs, Shifts int      // the shifts that have lasted
	Skipped      []string // the files that could not be read, and why

	shifts []historypage.Shift
}

// WriteShifts writes a table of each machine's shifts, the latest first.
func (s *ReportSummary) WriteShifts(w io.Writer) error {
	out := bufio.NewWriter(w)
	for rest := s.shifts; len(rest) > 0; {
		machine := rest[0].Machine
		t := texttable.New(
			texttable.Left("benchmark"), texttable.Right("before"), texttable.Right("after"), texttable.Right("change"),
			texttable.Left("last without"), texttable.Left("first seen at"),
		)
		for ; len(rest) > 0 && rest[0].Machine == machine; rest = rest[1:] {
			shift := rest[0]
			if shift.IsRecent {
				shift.Change += ", not yet confirmed"
			}
			t.Add(shift.Benchmark, shift.Before, shift.After, shift.Change, shift.LastWithout, strings.TrimSpace(shift.Commit+" "+shift.Subject))
		}
		fmt.Fprintln(out, terminal.Printable(machine))
		t.WriteText(out)
	}
	return out.Flush()
}

// Report writes a history as one self-contained HTML page.
func Report(ctx context.Context, options ReportOptions, w io.Writer) (*ReportSummary, error) {
	if err := checkThreshold(options.Threshold); err != nil {
		return nil, err
	}
	switch {
	case options.History == "":
		return nil, errNoHistory
	case options.Last < 0:
		return nil, fmt.Errorf("the last %d commits; expected 1 or more", options.Last)
	}
	collection := historypage.NewCollection()
	skipped, err := history.Walk(options.History, func(rows []history.Row) error {
		collection.Add(slices.DeleteFunc(rows, func(row history.Row) bool {
			return options.Branch != "" && (row.Branch == nil || *row.Branch != options.Branch)
		}))
		return ctx.Err()
	})
	if err != nil {
		return nil, err
	}
	if collection.Runs() == 0 {
		found := options.History + ": no runs"
		if options.Branch != "" {
			found += fmt.Sprintf(" of branch %q", options.Branch)
		}
		found += "; expected a history from 'boardmill bench record'"
		return nil, errors.New(strings.Join(append([]string{found}, skipped...), "\n"))
	}
	collection.Follow(ancestry(ctx, collection.Revisions(), options.Dir, options.History))
	page, shifts := collection.Page(historypage.Options{
		Threshold: options.Threshold, Last: cmp.Or(options.Last, 200), VariantKey: cmp.Or(options.VariantKey, defaultVariantKey),
	})
	lasting := slices.DeleteFunc(slices.Clone(shifts), func(s historypage.Shift) bool { return s.IsRecent })
	return &ReportSummary{Runs: collection.Runs(), Shifts: len(lasting), Skipped: skipped, shifts: shifts}, page.Write(w)
}

// ancestry asks the first of the folders' repositories that knows any of the revisions.
// A history can be drawn without git, so a failure only means that nothing is known.
func ancestry(ctx context.Context, revisions []string, folders ...string) []gitrepo.Commit {
	for _, folder := range folders {
		repo, err := gitrepo.Open(ctx, folder)
		if err != nil {
			continue
		}
		if commits, _ := repo.Ancestry(ctx, revisions); len(commits) > 0 {
			return commits
		}
	}
	return nil
}
