package datasets

import (
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"os"
	"path"
	"slices"

	"github.com/boardmill/boardmill/internal/schema"
	"github.com/boardmill/boardmill/internal/store"
)

// A new data set is written whole into the stage, a hidden folder within its own. The staged manifest
// comes last, and is the commit. A build that stops before it has changed nothing. After it, the swap
// moves the staged files into place, and if the build stops there, the next one finishes the swap.
//
// The swap removes the old card, removes the old parts, moves the new parts in, moves the new card in,
// and moves the manifest in. So a card only ever lies over one whole data set, and even a reader that
// ignores the card never finds old and new parts together.

// staged returns the name that a file has in the stage.
func staged(name string) string { return schema.DatasetStage + name }

// publish commits the staged parts with their card, and swaps them into place.
func (f *folder) publish(parts []string, card []byte) error {
	next := manifest{Format: manifestFormat, Job: f.job, Parts: parts, Cards: []string{digestOf(card)}}
	if !f.force {
		if err := f.checkNoPuzzleIsLost(&next); err != nil {
			return err
		}
	}
	if err := f.commit(&next, card); err != nil {
		return err
	}
	return f.finishSwap()
}

func (f *folder) commit(next *manifest, card []byte) error {
	text, err := json.MarshalIndent(next, "", "  ")
	if err != nil {
		return err
	}
	for _, table := range tablesOf(next.Parts) {
		if err := f.checkMovable(table); err != nil {
			return err
		}
	}
	if err := f.stage(schema.DatasetCard, card); err != nil {
		return err
	}
	for _, name := range append(slices.Clip(next.Parts), schema.DatasetCard) {
		store.CopyMode(f.Path(staged(name)), f.Path(name))
	}
	if err := f.stage(schema.DatasetManifest, append(text, '\n')); err != nil {
		return err
	}
	store.CopyMode(f.Path(staged(schema.DatasetManifest)), f.Path(schema.DatasetManifest))
	return nil
}

// trialName is the empty file that checkMovable moves.
const trialName = ".boardmill-trial.tmp"

// checkMovable tries to move a file from the stage into a table's folder. That fails if the name is
// that of a file, of a read-only folder or of a link to another disk, and must not first fail in the swap.
func (f *folder) checkMovable(table string) error {
	if !f.holds(table) {
		return nil
	}
	if err := os.WriteFile(f.Path(staged(trialName)), nil, 0o666); err != nil {
		return err
	}
	target := f.Path(table + "/" + trialName)
	if err := os.Rename(f.Path(staged(trialName)), target); err != nil {
		return fmt.Errorf("cannot move parts into %s: %w", f.Path(table), errors.Unwrap(err))
	}
	return os.Remove(target)
}

func (f *folder) stage(name string, content []byte) error {
	return store.Write(context.Background(), f.Path(staged(name)), func(w io.Writer) error {
		_, err := w.Write(content)
		return err
	})
}

// finishSwap does what remains of the swap, if the stage is committed, and reads the manifest that is then in place.
func (f *folder) finishSwap() error {
	steps, err := f.remainingSteps()
	if err != nil {
		return err
	}
	for _, step := range steps {
		if err := step(); err != nil {
			return fmt.Errorf("%w; the new data set is kept in %s, and the next build moves it into place", err, f.Path(schema.DatasetStage))
		}
	}
	f.current, err = readManifest(f.Path(schema.DatasetManifest))
	return err
}

// A step is one change to the folder. The process may stop between any two.
type step func() error

// remainingSteps works out what remains of the swap from the two manifests and the files that are still staged.
func (f *folder) remainingSteps() (steps []step, err error) {
	if f.current, err = readManifest(f.Path(schema.DatasetManifest)); err != nil {
		return nil, err
	}
	next, err := readManifest(f.Path(staged(schema.DatasetManifest)))
	if err != nil || !next.exists() {
		return nil, err
	}
	// While the new card is staged, any card in the folder is the old one.
	if f.holds(staged(schema.DatasetCard)) {
		steps = append(steps, f.clear(schema.DatasetCard), f.sync(""))
		steps = append(steps, f.stepsForParts(&next)...)
		steps = append(steps, f.moveIn(schema.DatasetCard))
	}
	return append(steps, f.moveIn(schema.DatasetManifest), f.sync("")), nil
}

func (f *folder) stepsForParts(next *manifest) (steps []step) {
	var waiting, outgoing []string
	for _, part := range next.Parts {
		if f.holds(staged(part)) {
			waiting = append(waiting, part)
		}
	}
	// Once a new part is in place, all the old ones have gone.
	if len(waiting) == len(next.Parts) {
		outgoing = slices.DeleteFunc(slices.Clone(f.current.Parts), func(part string) bool { return slices.Contains(waiting, part) })
	}
	for _, part := range slices.Concat(outgoing, waiting) {
		steps = append(steps, f.clear(part))
	}
	for _, table := range tablesOf(outgoing) {
		if !next.hasTable(table) {
			steps = append(steps, f.sync(table), f.removeIfEmpty(table))
		}
	}
	for _, part := range waiting {
		steps = append(steps, f.moveIn(part))
	}
	for _, table := range append(tablesOf(next.Parts), "") {
		steps = append(steps, f.sync(table))
	}
	return steps
}

// tablesOf returns the folders that some parts lie in.
func tablesOf(parts []string) (tables []string) {
	for _, part := range parts {
		if table := path.Dir(part); !slices.Contains(tables, table) {
			tables = append(tables, table)
		}
	}
	return tables
}

// clear frees a name. It removes a file of the old data set, and renames any other.
func (f *folder) clear(name string) step {
	return func() error {
		if !f.holds(name) {
			return nil
		}
		if f.isOwn(name) {
			return os.Remove(f.Path(name))
		}
		renamed := name + ".old1"
		for n := 2; f.holds(renamed); n++ {
			renamed = fmt.Sprintf("%s.old%d", name, n)
		}
		if err := os.Rename(f.Path(name), f.Path(renamed)); err != nil {
			return err
		}
		f.warn("a file that boardmill did not write was in the way, and is now %s", f.Path(renamed))
		return nil
	}
}

func (f *folder) moveIn(name string) step {
	return func() error {
		if err := os.Mkdir(f.Path(path.Dir(name)), 0o777); err != nil && !errors.Is(err, fs.ErrExist) {
			return err
		}
		return os.Rename(f.Path(staged(name)), f.Path(name))
	}
}

// removeIfEmpty removes a table's folder, unless the user keeps something there or it is the user's link.
func (f *folder) removeIfEmpty(table string) step {
	return func() error { return f.Remove(context.Background(), table+"/") }
}

// sync has the earlier steps in a folder stored before the later ones, so that their order survives a loss of power.
func (f *folder) sync(name string) step {
	return func() error {
		store.SyncDir(f.Path(name))
		return nil
	}
}
