package folder

import (
	"context"
	"fmt"
	"path"
	"slices"

	"github.com/boardmill/boardmill/internal/human"
	"github.com/boardmill/boardmill/internal/remedy"
	"github.com/boardmill/boardmill/pipeline/internal/input"
)

// A formerInput is an input of the earlier plan, and what has become of it.
type formerInput struct {
	Input
	file    *input.File // of the same name in this job; nil if the input is gone or not named
	hasRows bool        // it is found out only for an input that is gone or has changed
}

func (in *formerInput) hasChanged() bool { return in.file != nil && !in.isSame(describe(in.file)) }

// arrange fills the plan with the job's files: those of the earlier plan where they were, then the new ones.
// Arranging the same files after its own result changes nothing, so shards agree whichever starts first.
//
// The rows of an input that is gone cannot be had again, so they go only with Force. With Append the
// input stays in the plan. Its parts also hold the rows of the others in its group, which must then stay as they are.
func (f *Folder) arrange(ctx context.Context, earlier *plan) error {
	former := f.match(earlier.Inputs)
	if err := f.findRows(ctx, earlier, former); err != nil {
		return err
	}
	kept := map[int]string{} // by group, an input that is gone and keeps its rows
	var lost []string
	for _, in := range former {
		if in.file == nil && in.hasRows {
			kept[in.Group] = in.Name
			lost = append(lost, in.Name)
		}
	}
	if !f.Append {
		clear(kept)
		if err := f.allowRemoval(lost); err != nil {
			return err
		}
	}

	placed := make(map[*input.File]bool, len(former))
	for _, in := range former {
		gone, groupStays := kept[in.Group]
		switch {
		case groupStays && in.hasChanged() && in.hasRows:
			return fmt.Errorf("%s has changed, and its rows in %s share their parts with those of %s, which is gone; "+
				"expected it moved away, which keeps its old rows, or renamed, which also adds the new ones", in.Name, f.store.Path(""), gone)
		case groupStays && (in.file == nil || in.hasChanged()):
			in.Gone = true
			f.place(in.Input, input.File{Name: in.Name})
		case in.file == nil && in.Stamp == "" && !in.Stream && !f.Force:
			// It was passed over unread. Dropping it would only have its piece redone.
			in.Gone = false
			f.place(in.Input, input.File{Name: in.Name})
		case in.file == nil:
		case !f.Force && in.hasRows && in.hasChanged() && !in.file.IsStored():
			return remedy.With(remedy.Replace, fmt.Errorf("%s is no longer a file, and %s holds its rows; "+
				"expected it back, or moved away", in.Name, f.store.Path("")))
		case f.Append && !f.Force && in.hasRows && in.hasChanged():
			return remedy.With(remedy.Replace, fmt.Errorf("%s has changed since its rows went into %s; "+
				"expected a new name for new boards, as appending removes no rows", in.Name, f.store.Path("")))
		default:
			now := in.now(describe(in.file))
			if groupStays {
				now.Named = in.Named // which goes into the key of its piece
			}
			f.place(now, *in.file)
			placed[in.file] = true
		}
	}
	firstNew := len(f.files)
	for i := range f.Files {
		if file := &f.Files[i]; !placed[file] {
			f.place(describe(file), *file)
		}
	}
	if err := f.checkNotMoved(former, f.files[firstNew:]); err != nil {
		return err
	}
	f.plan.assignGroups(firstNew)
	return f.findCuts(ctx, earlier)
}

func (f *Folder) place(in Input, file input.File) {
	f.plan.Inputs = append(f.plan.Inputs, in)
	f.files = append(f.files, file)
	if in.Gone {
		f.plan.Format = appendedFormat
	}
}

// match pairs the earlier inputs with the job's files of the same name. One that was gone has the second choice.
// Nothing tells that two streams are the same, so one takes another's place only with Force.
func (f *Folder) match(earlier []Input) []formerInput {
	byName := map[string][]*input.File{}
	for i := range f.Files {
		byName[f.Files[i].Name] = append(byName[f.Files[i].Name], &f.Files[i])
	}
	former := make([]formerInput, len(earlier))
	for _, gone := range []bool{false, true} {
		for i, in := range earlier {
			former[i].Input = in
			if same := byName[in.Name]; in.Gone == gone && len(same) > 0 && (!in.Stream || f.Force && !f.Append) {
				former[i].file, byName[in.Name] = same[0], same[1:]
			}
		}
	}
	return former
}

// findRows sets hasRows. An input has rows if its piece has a part of a puzzle's table, unless it is known to hold no boards.
func (f *Folder) findRows(ctx context.Context, earlier *plan, former []formerInput) error {
	withBoards := map[string]bool{}
	for name := range f.stored {
		if isBoardsPart(name) {
			withBoards[pieceOf(name)] = true
		}
	}
	pieces, err := earlier.pieces()
	if err != nil {
		return err
	}
	pieces = slices.DeleteFunc(pieces, func(p piece) bool {
		differs := func(in formerInput) bool { return in.file == nil || in.hasChanged() }
		return !withBoards[p.name] || !slices.ContainsFunc(former[p.first:p.end], differs)
	})
	// The pieces of one file say the same of it.
	pieces = slices.CompactFunc(pieces, func(a, b piece) bool { return a.first == b.first })
	return each(ctx, pieces, func(ctx context.Context, p piece) error {
		r, err := read[receipt](ctx, f.store, receiptName(p.name))
		var skipped []string
		if r != nil && r.Key == p.key {
			if len(r.Boards) == 0 && p.to == 0 { // the part is the empty table of a stated puzzle
				return nil
			}
			skipped = slices.Sorted(slices.Values(r.Skipped))
		}
		for i := p.first; i < p.end; i++ {
			_, isSkipped := slices.BinarySearch(skipped, former[i].Name)
			former[i].hasRows = former[i].Size != 0 && !isSkipped
		}
		return err
	})
}

// allowRemoval lets the rows of inputs that are gone be removed, if the user has asked for that.
func (f *Folder) allowRemoval(gone []string) error {
	if len(gone) == 0 {
		return nil
	}
	what := "the rows of " + gone[0]
	if gone[0] == input.StdinName {
		what = "the rows of an earlier standard input"
	}
	if len(gone) > 1 {
		what += " and " + human.Count(len(gone)-1, "other input")
	}
	if !f.Force {
		return remedy.With(remedy.Append, fmt.Errorf("the folder %s holds %s, which this run does not read; "+
			"expected to be told what becomes of them", f.store.Path(""), what))
	}
	f.removing = what
	return nil
}

// checkNotMoved refuses to append a file whose rows are kept under another path: it was moved, or is named
// through a link or as ./a for a. It is told by its last name, its size and its stamp, so Force overrules that.
func (f *Folder) checkNotMoved(former []formerInput, added []input.File) error {
	if !f.Append || f.Force {
		return nil
	}
	kept := map[Input]string{}
	for _, in := range former {
		if in.file == nil && in.hasRows && !in.Stream {
			kept[Input{Name: path.Base(in.Name), Size: in.Size, Stamp: in.Stamp}] = in.Name
		}
	}
	for _, file := range added {
		if name, ok := kept[Input{Name: path.Base(file.Name), Size: file.Size, Stamp: file.Stamp}]; ok {
			return remedy.With(remedy.Repeat, fmt.Errorf("%s is in %s already, as %s; "+
				"expected it left out or named as it was then, since its rows would be there twice", file.Name, f.store.Path(""), name))
		}
	}
	return nil
}

// findCuts finds out which of the new or changed inputs that are larger than a piece can be cut.
func (f *Folder) findCuts(ctx context.Context, earlier *plan) error {
	known := make(map[Input]bool, len(earlier.Inputs))
	for _, in := range earlier.Inputs {
		known[Input{Name: in.Name, Size: in.Size, Stamp: in.Stamp}] = true
	}
	var large []int
	for i, in := range f.plan.Inputs {
		if in.Size > f.plan.PieceSize && !in.Stream && !known[Input{Name: in.Name, Size: in.Size, Stamp: in.Stamp}] {
			large = append(large, i)
		}
	}
	return each(ctx, large, func(ctx context.Context, i int) (err error) {
		f.plan.Inputs[i].Cut, err = canBeCut(ctx, f.files[i])
		return err
	})
}

// checkKeptRows refuses to redo a piece whose input is gone, which would lose what is left of its rows.
func (f *Folder) checkKeptRows() error {
	for _, i := range f.missing() {
		p := &f.pieces[i]
		gone := slices.DeleteFunc(slices.Clone(f.plan.Inputs[p.first:p.end]), func(in Input) bool { return !in.Gone })
		if len(gone) > 0 {
			return fmt.Errorf("the piece %s of %s is unfinished or damaged, and cannot be redone without %s such as %s; "+
				"expected them back in their place, or the files %s deleted",
				p.name, f.store.Path(""), human.Count(len(gone), "input"), gone[0].Name, partName("*", fmt.Sprintf("%06d-*", gone[0].Group)))
		}
	}
	return nil
}
