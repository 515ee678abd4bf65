package datasets

import (
	"context"
	"fmt"
	"os"
	"path"
	"slices"

	"github.com/boardmill/boardmill/internal/remedy"
	"github.com/boardmill/boardmill/internal/schema"
	"github.com/boardmill/boardmill/internal/store"
)

// A folder is where a data set goes, locked for one build. See swap.go for how its content is replaced.
type folder struct {
	store.Local
	job   string // the build's identity
	force bool
	warn  func(format string, args ...any)

	current manifest // of the data set that is in place
	unlock  func()
	unmake  func()
}

// openFolder locks the job's folder, mends what a killed build has left, and checks that the job may
// use it. The caller must close the folder.
func openFolder(ctx context.Context, job *Job) (*folder, error) {
	identity, err := job.identity()
	if err != nil {
		return nil, err
	}
	local, err := store.LocalFolder(job.Folder)
	if err != nil {
		return nil, err
	}
	f := &folder{Local: local, job: identity, force: job.Force, warn: job.warn}
	// The check comes before the lock so as to leave solve's work folder alone, and again after it.
	if err := f.checkNotSolves(); err != nil {
		return nil, err
	}
	if f.unmake, err = store.MakeFolder(job.Folder); err != nil {
		return nil, err
	}
	if f.unlock, err = f.Lock(ctx, false); err != nil {
		f.unmake()
		return nil, fmt.Errorf("the folder %s: %w", f.Local, err)
	}
	if err := f.prepare(ctx); err != nil {
		f.close()
		return nil, err
	}
	return f, nil
}

func (f *folder) prepare(ctx context.Context) error {
	if err := f.checkNotSolves(); err != nil {
		return err
	}
	if err := f.finishSwap(); err != nil {
		return err
	}
	entries, err := f.List(ctx, "")
	if err != nil {
		return fmt.Errorf("cannot read the folder %s: %w", f.Local, err)
	}
	if !f.force {
		if err := f.checkContent(entries); err != nil {
			return err
		}
	}
	if err := f.removeTemporaries(entries); err != nil {
		return err
	}
	return os.Mkdir(f.Path(schema.DatasetStage), 0o777)
}

// checkNotSolves refuses the output of solve even with force, since its parts would be read as the data set's.
func (f *folder) checkNotSolves() error {
	if f.holds(schema.Manifest) {
		return fmt.Errorf("%s holds the results of solve; expected a folder of its own for the data set", f.Local)
	}
	return nil
}

// checkContent refuses a folder that holds another job's data set, or foreign files that are an obstacle.
func (f *folder) checkContent(entries []store.Entry) error {
	if f.current.exists() && f.current.Job != f.job {
		return f.refuse("a data set built from other inputs or options")
	}
	for _, entry := range entries {
		switch {
		case f.isOwn(entry.Name) || !store.IsObstacle(entry.Name):
		case entry.Name == schema.DatasetCard && f.current.exists():
			return f.refuse("a " + schema.DatasetCard + " that has been edited")
		default:
			return f.refuse(entry.Name + ", which boardmill did not write")
		}
	}
	return nil
}

// checkNoPuzzleIsLost refuses to replace the rows of a puzzle with none. Any two pipes look like
// the same job, so this is the only sign that they are not.
func (f *folder) checkNoPuzzleIsLost(next *manifest) error {
	for _, part := range f.current.Parts {
		if table := path.Dir(part); table != schema.RejectsTable && !next.hasTable(table) {
			return f.refuse("a data set of " + table + ", which these inputs lack")
		}
	}
	return nil
}

func (f *folder) refuse(content string) error {
	return remedy.With(remedy.Force, fmt.Errorf("the folder %s holds %s; expected an empty one or this job's output", f.Local, content))
}

// isOwn reports whether a file belongs to the data set that is in place.
func (f *folder) isOwn(name string) bool {
	if name == schema.DatasetCard {
		card, err := os.ReadFile(f.Path(name))
		return err == nil && slices.Contains(f.current.Cards, digestOf(card))
	}
	return name == schema.DatasetManifest || slices.Contains(f.current.Parts, name)
}

// holds reports whether anything has that name, be it a dangling link.
func (f *folder) holds(name string) bool {
	_, err := os.Lstat(f.Path(name))
	return err == nil
}

// removeTemporaries removes the temporary files and folders of builds that were killed.
func (f *folder) removeTemporaries(entries []store.Entry) error {
	top, err := os.ReadDir(f.Path(""))
	if err != nil {
		return err
	}
	var stale []string
	for _, entry := range top {
		if store.IsTemp(entry.Name()) {
			stale = append(stale, entry.Name())
		}
	}
	// Any other temporary file in a folder below may belong to another run.
	for _, entry := range entries {
		if path.Base(entry.Name) == trialName {
			stale = append(stale, entry.Name)
		}
	}
	for _, name := range stale {
		if err := os.RemoveAll(f.Path(name)); err != nil {
			return err
		}
	}
	return nil
}

// close unlocks the folder. It removes a stage that is not committed, and the folder itself if that is new and empty.
func (f *folder) close() {
	if !f.holds(staged(schema.DatasetManifest)) {
		_ = os.RemoveAll(f.Path(schema.DatasetStage)) // if it stays, the next build removes it
	}
	f.unlock()
	f.unmake()
}
