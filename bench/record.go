package bench

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"io"
	"os"
	"os/exec"
	"strings"
	"time"

	"github.com/boardmill/boardmill/bench/internal/gitrepo"
	"github.com/boardmill/boardmill/bench/internal/history"
	"github.com/boardmill/boardmill/internal/remedy"
	"github.com/boardmill/boardmill/internal/store"
)

var errNoHistory = remedy.With(remedy.History, errors.New("no history; expected a folder"))

// RecordOptions say where Record stores samples, and what they are samples of.
type RecordOptions struct {
	History string // a folder; made if need be
	Dir     string // a folder of the repository; "" is the current one

	Revision     string    // "" is the working tree
	RevisionTime time.Time // if set, Revision need not be known to git
	Branch       string    // "" asks git
	Machine      string    // "" is the host's name
}

// An Input is the Go benchmark text of one run.
type Input struct {
	Name string // for messages
	Text io.Reader
}

// A Receipt says what Record did.
type Receipt struct {
	Revision, Machine string
	Runs, Samples     int      // added
	Known             []string // the inputs that the history already held
	Rejects           []string // what was left out, as "name:line: why"
}

// Record adds runs to a history. It adds none unless every input holds results. A run that is
// already there is not added again, unless a Revision is given that it is not yet filed under.
func Record(ctx context.Context, options RecordOptions, inputs ...Input) (*Receipt, error) {
	if options.History == "" {
		return nil, errNoHistory
	}
	if _, err := store.LocalFolder(options.History); err != nil {
		return nil, err
	}
	template, err := options.describe(ctx)
	if err != nil {
		return nil, err
	}
	receipt := &Receipt{Revision: template.Revision, Machine: template.Machine}
	runs := make([][]history.Row, len(inputs))
	for i, input := range inputs {
		rows, rejects, err := history.ParseText(input.Text, input.Name, template)
		if err != nil {
			return nil, err
		}
		runs[i] = rows
		receipt.Rejects = append(receipt.Rejects, rejects...)
	}
	for i, rows := range runs {
		if err := ctx.Err(); err != nil { // the interrupt has also cut short whatever wrote the input
			return nil, err
		}
		id := history.Identify(rows)
		if options.Revision != "" {
			id = rows[0].RunID
		}
		known, err := history.Has(options.History, id)
		if err != nil {
			return nil, err
		}
		if known {
			receipt.Known = append(receipt.Known, inputs[i].Name)
			continue
		}
		if err := history.Add(options.History, rows); err != nil {
			return nil, err
		}
		receipt.Runs++
		receipt.Samples += len(rows)
	}
	return receipt, nil
}

// describe returns the columns that do not come from the benchmark text.
func (o RecordOptions) describe(ctx context.Context) (row history.Row, err error) {
	row = history.Row{Revision: o.Revision, RevisionTime: o.RevisionTime.UTC(), RecordedAt: time.Now().UTC(), Machine: o.Machine}
	if row.Machine == "" {
		if row.Machine, err = os.Hostname(); err != nil {
			return row, remedy.With(remedy.Machine, fmt.Errorf("%w; expected a name for the machine", err))
		}
	}
	goEnv := exec.CommandContext(ctx, "go", "env", "GOVERSION")
	goEnv.Dir = o.Dir
	goVersion, _ := goEnv.Output() // results can be recorded where Go is not installed
	row.GoVersion = cmp.Or(strings.TrimSpace(string(goVersion)), "unknown")

	if err := o.askGit(ctx, &row); err != nil && (o.Revision == "" || o.RevisionTime.IsZero()) {
		err = fmt.Errorf("%w; a revision that git does not know needs a name and a time", err)
		return row, remedy.With(remedy.RevisionTime, err)
	}
	if o.Branch != "" {
		row.Branch = &o.Branch
	}
	return row, nil
}

func (o RecordOptions) askGit(ctx context.Context, row *history.Row) error {
	repo, err := gitrepo.Open(ctx, o.Dir)
	if err != nil {
		return err
	}
	ref := cmp.Or(o.Revision, "HEAD")
	commit, err := repo.Resolve(ctx, ref)
	if err != nil {
		return err
	}
	row.Revision = commit.Hash
	if o.RevisionTime.IsZero() {
		row.RevisionTime = commit.Time
	}
	if branch := repo.Branch(ctx, ref); branch != "" {
		row.Branch = &branch
	}
	if o.Revision == "" {
		changes, err := repo.Changes(ctx)
		row.Dirty = changes != ""
		return err
	}
	return nil
}
