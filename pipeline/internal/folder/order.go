package folder

import (
	"context"
	"crypto/rand"
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"unicode/utf8"

	"github.com/zeebo/xxh3"

	"github.com/boardmill/boardmill/internal/human"
	"github.com/boardmill/boardmill/internal/schema"
	"github.com/boardmill/boardmill/internal/store"
	"github.com/boardmill/boardmill/pipeline/internal/engine"
	"github.com/boardmill/boardmill/pipeline/internal/input"
)

// The stages of an Order. All tasks of one are done before the next begins.
const (
	stageCount    = iota // count a piece's lines, if its file's boards are found by their line
	stageScan            // scan a piece
	stageJoin            // join the scans of consecutive pieces, and store their starts
	stageSolve           // solve a piece
	stageComplete        // check every part, and write the manifest
	stages
)

// A Cluster has the tasks of an Order done by a Worker each, on other machines.
type Cluster interface {
	// Run returns when the order is done. If one is already under way for the folder, it joins that one.
	Run(context.Context, Submission) (Order, error)
}

// A Submission is a job that is offered to a Cluster.
type Submission struct {
	// Folder is the same for every submission to one folder.
	Folder string
	// Compare says how an order that is under way differs from this job, or returns "" if it can be joined.
	Compare func(context.Context, Order) (difference string, err error)
	// Prepare is called unless an order is joined. An Order without Tasks needs no workers.
	Prepare  func(context.Context) (Order, error)
	Progress func(done, total int64)
}

// An Order is all that workers are told of a job. It is small, since the plan and the tasks are in the folder.
type Order struct {
	ID       string `json:"id"`
	Identity string `json:"identity"`
	Folder   string `json:"folder"`
	// Dir is what the names of inputs are relative to.
	Dir    string `json:"dir"`
	Plan   string `json:"plan"` // a digest of all pieces
	Strict bool   `json:"strict,omitempty"`
	// Tasks is the number of tasks in each stage, and Bytes the sum of what they return.
	Tasks []int `json:"tasks"`
	Bytes int64 `json:"bytes"`

	Pieces       int   `json:"pieces"`
	PiecesBefore int   `json:"pieces_before"`
	BoardsBefore int64 `json:"boards_before"`
}

func (o *Order) tasksName() string { return schema.Scratch + "tasks-" + o.ID }

// A task is a piece, and the anchor of the index that has its start.
type task struct {
	Piece  int `json:"piece"`
	Anchor int `json:"anchor"`
}

// Submit is Run on a cluster. The store's paths must hold on every machine.
func Submit(ctx context.Context, s store.Store, job Job, cluster Cluster) (Outcome, error) {
	dir, err := os.Getwd()
	if err != nil {
		return Outcome{}, err
	}
	f := &Folder{Job: job, store: s}
	unlock := func() {}
	defer func() { unlock() }()
	compare := func(ctx context.Context, running Order) (string, error) { return f.compare(ctx, &running, dir) }
	prepare := func(ctx context.Context) (Order, error) {
		if i := slices.IndexFunc(job.Files, hasReplacedName); i >= 0 {
			return Order{}, fmt.Errorf("the name of %s is not UTF-8; expected one that workers can be told", job.Files[i].Name)
		}
		release, err := f.open(ctx, true)
		if err != nil {
			return Order{}, err
		}
		unlock = release
		return f.order(ctx, dir)
	}
	order, err := cluster.Run(ctx, Submission{Folder: s.Path(""), Compare: compare, Prepare: prepare, Progress: job.progress})
	if err != nil {
		return Outcome{}, err
	}
	m, err := read[manifest](ctx, s, schema.Manifest)
	if err != nil {
		return Outcome{}, err
	}
	if m == nil || m.Counts == nil {
		return Outcome{}, fmt.Errorf("the workers are done, and %s is not complete; "+
			"expected a folder that they share with this machine",
			s.Path(schema.Manifest))
	}
	tally := engine.Tally{Boards: m.Counts.Boards, Rejects: m.Counts.Rejects, Notes: m.Counts.Notes, Skipped: m.Skipped, Kept: m.Kept}
	return Outcome{Tally: tally, Pieces: order.Pieces, PiecesBefore: order.PiecesBefore, BoardsBefore: order.BoardsBefore}, nil
}

// order stores the tasks that the missing pieces take. If there are none, it completes the folder itself.
func (f *Folder) order(ctx context.Context, dir string) (Order, error) {
	o := Order{
		ID: rand.Text(), Identity: f.identity(), Folder: f.store.Path(""), Dir: dir, Plan: f.digest(), Strict: f.Strict,
		Pieces: f.before.Pieces, PiecesBefore: f.before.PiecesBefore, BoardsBefore: f.before.BoardsBefore,
	}
	missing := f.missing()
	if len(missing) == 0 {
		return o, f.complete(ctx)
	}
	for _, i := range missing {
		o.Bytes += f.pieces[i].size
	}
	tasks := f.tasksFor(missing)
	for _, list := range tasks {
		o.Tasks = append(o.Tasks, len(list))
	}
	if err := write(ctx, f.store, planMark, o.Plan); err != nil {
		return o, err
	}
	return o, write(ctx, f.store, o.tasksName(), tasks)
}

// tasksFor returns the tasks of each stage. Consecutive pieces of one file share an anchor, the first of them.
func (f *Folder) tasksFor(pieces []int) (tasks [stages][]task) {
	for len(pieces) > 0 {
		anchor := pieces[0]
		run := []task{{anchor, anchor}}
		for _, i := range pieces[1:] {
			if i != anchor+len(run) || f.pieces[i].from == 0 {
				break
			}
			run = append(run, task{i, anchor})
		}
		// A piece's start takes the scans of the pieces before it, and a scan the line counts of those before it.
		if last := len(run) - 1; last > 0 {
			tasks[stageCount] = append(tasks[stageCount], run[:last-1]...)
			tasks[stageScan] = append(tasks[stageScan], run[:last]...)
			tasks[stageJoin] = append(tasks[stageJoin], run[last])
		}
		tasks[stageSolve] = append(tasks[stageSolve], run...)
		pieces = pieces[len(run):]
	}
	tasks[stageComplete] = []task{{}}
	return tasks
}

// digest identifies the plan by its pieces.
func (f *Folder) digest() string {
	var all strings.Builder
	for _, p := range f.pieces {
		all.WriteString(p.name + p.key)
	}
	return digest(xxh3.HashString128(all.String()))
}

// hasReplacedName reports whether a file's name was not UTF-8 and has been replaced, so that a worker cannot open it by that name.
func hasReplacedName(f input.File) bool {
	return f.Open != nil && !store.IsURL(f.Name) && strings.ContainsRune(f.Name, utf8.RuneError)
}

// identity is the same for jobs with the same options and names of inputs.
func (j *Job) identity() string {
	return digest(xxh3.HashString128(fmt.Sprintf("%s %q %t", j.Options.Key(), j.Paths, j.Append)))
}

// compare says how a running order differs from the job, or returns "" if the job can join it.
// dir is what the job's names are relative to.
func (f *Folder) compare(ctx context.Context, o *Order, dir string) (difference string, err error) {
	p, err := readPlan(ctx, f.store)
	if err != nil {
		return "", err
	}
	namesAnother := func(path string) bool { return isRelative(path) && !sameFrom(o.Dir, dir, path) }
	resizes := p != nil && f.PieceSize != 0 && f.PieceSize != p.PieceSize
	switch {
	case p == nil:
		return "its plan is no longer in the folder", nil
	case p.Options.Key() != f.Options.Key():
		return fmt.Sprintf("it has %s, and this run has %s", p.Options, f.Options), nil
	case o.Strict != f.Strict:
		return "only one of it and this run is strict", nil
	case o.Identity != f.identity():
		return "it names other inputs, or only one of it and this run appends", nil
	case slices.ContainsFunc(f.Paths, namesAnother):
		return fmt.Sprintf("its inputs are relative to %s, and this run's to %s", o.Dir, dir), nil
	case resizes && f.Force:
		return "it has pieces of " + human.Count(p.PieceSize, "byte"), nil
	}
	if resizes {
		f.warn("the running job keeps its pieces of %s", human.Count(p.PieceSize, "byte"))
	}
	if added := p.lacks(f.Files); len(added) > 0 {
		f.warn("the running job began without %s, such as %s; run this command again when it has ended",
			human.Count(len(added), "input"), added[0])
	}
	return "", nil
}

// lacks returns the names of the files that the plan does not hold.
func (p *plan) lacks(files []input.File) (names []string) {
	planned := make(map[string]bool, len(p.Inputs))
	for _, in := range p.Inputs {
		planned[in.Name] = true
	}
	for _, file := range files {
		if !planned[file.Name] {
			names = append(names, file.Name)
		}
	}
	return names
}

func isRelative(path string) bool { return !store.IsURL(path) && !filepath.IsAbs(path) }

// sameFrom reports whether a relative path leads to the same place from two folders.
func sameFrom(a, b, path string) bool {
	if a == b {
		return true
	}
	// The paths are not cleaned, as ".." may follow a link.
	infoA, errA := os.Stat(a + "/" + path)
	infoB, errB := os.Stat(b + "/" + path)
	return errA == nil && errB == nil && os.SameFile(infoA, infoB)
}
