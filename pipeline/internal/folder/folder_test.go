package folder

import (
	"bytes"
	"cmp"
	"context"
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"sync"
	"sync/atomic"
	"syscall"
	"testing"

	"golang.org/x/sync/errgroup"

	"github.com/boardmill/boardmill/internal/foldertest"
	"github.com/boardmill/boardmill/internal/schema"
	"github.com/boardmill/boardmill/internal/store"
	"github.com/boardmill/boardmill/internal/table"
	"github.com/boardmill/boardmill/pipeline/internal/engine"
	"github.com/boardmill/boardmill/pipeline/internal/input"
	"github.com/boardmill/boardmill/pipeline/internal/packtest"
	"github.com/boardmill/boardmill/pipeline/internal/setup"
	"github.com/boardmill/boardmill/solver/all"
)

func must[T any](value T, err error) T {
	if err != nil {
		panic(err)
	}
	return value
}

func check(t *testing.T, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}

// jobOf returns a job for the files that are in a folder now.
func jobOf(in string, pieceSize int64) Job {
	s := must(setup.New(setup.Settings{Puzzles: all.Puzzles(), Format: table.Parquet, Folder: true, Workers: 2}))
	return Job{Setup: s, Paths: []string{filepath.ToSlash(in)}, Files: must(new(input.Finder).Find(context.Background(), in)), PieceSize: pieceSize}
}

func run(t *testing.T, out string, job Job) Outcome {
	t.Helper()
	outcome, err := Run(t.Context(), store.Local(out), job)
	check(t, err)
	return outcome
}

// undisturbed returns the rows of a run that has a single piece.
func undisturbed(t *testing.T, in string) foldertest.Tables {
	out := t.TempDir()
	run(t, out, jobOf(in, 1<<40))
	return foldertest.Read(t, out)
}

// mixed makes a folder with files that are cut, files that share a piece, and one that cannot be cut.
func mixed(t *testing.T) string {
	in := t.TempDir()
	packed := packtest.Gzip(t, foldertest.Text(t, "coin", 3, 60))
	for name, content := range map[string][]byte{
		"a.txt": foldertest.Text(t, "omok", 1, 40), "b.txt": foldertest.Text(t, "tictactoe", 2, 30),
		"c.txt": foldertest.Text(t, "bishop", 2, 30), "d.gz": packed, "e.txt": foldertest.Text(t, "stones", 4, 200),
		"README": []byte("Words about the boards.\n"),
	} {
		foldertest.Write(t, filepath.Join(in, name), content)
	}
	return in
}

// faulty is a store whose n-th step of writing fails. If it lasts, so do all later ones, as when the machine dies.
type faulty struct {
	store.Store
	left  atomic.Int64
	lasts bool
}

func (f *faulty) step() error {
	if left := f.left.Add(-1); left == 0 || left < 0 && f.lasts {
		return syscall.ENOSPC
	}
	return nil
}

func (f *faulty) Remove(ctx context.Context, name string) error {
	if err := f.step(); err != nil {
		return err
	}
	return f.Store.Remove(ctx, name)
}

func (f *faulty) Create(ctx context.Context, name string) (store.Writer, error) {
	if err := f.step(); err != nil {
		return nil, err
	}
	w, err := f.Store.Create(ctx, name)
	return &faultyWriter{Writer: w, faulty: f}, err
}

type faultyWriter struct {
	store.Writer
	faulty *faulty
	writes int
}

func (w *faultyWriter) Write(p []byte) (int, error) {
	w.writes++
	if w.writes%16 == 1 { // of a part's many writes, a few stand for all
		if err := w.faulty.step(); err != nil {
			return must(w.Writer.Write(p[:len(p)/2])), err
		}
	}
	return w.Writer.Write(p)
}

// Commit fails either as a sync or a rename does, or after the file is in place.
func (w *faultyWriter) Commit() (string, error) {
	if err := w.faulty.step(); err != nil {
		return "", err
	}
	tag, err := w.Writer.Commit()
	return tag, errors.Join(err, w.faulty.step())
}

func (w *faultyWriter) Abort() {
	if !w.faulty.lasts || w.faulty.left.Load() > 0 {
		w.Writer.Abort()
	}
}

func TestAFailureAtAnyStepLosesNothing(t *testing.T) {
	stride := int64(1)
	if testing.Short() {
		stride = 5
	}
	for _, lasts := range []bool{false, true} {
		t.Run(fmt.Sprint("lasts=", lasts), func(t *testing.T) {
			t.Parallel()
			in, earlier := t.TempDir(), t.TempDir()
			foldertest.Write(t, filepath.Join(in, "a.txt"), foldertest.Text(t, "bishop", 1, 10))
			run(t, earlier, jobOf(in, 10_000))
			foldertest.Write(t, filepath.Join(in, "a.txt"), foldertest.Text(t, "omok", 1, 20))
			want := undisturbed(t, in)
			for step := int64(1); ; step += stride {
				out := t.TempDir()
				check(t, os.CopyFS(out, os.DirFS(earlier)))
				s := &faulty{Store: store.Local(out), lasts: lasts}
				s.left.Store(step)
				_, err := Run(t.Context(), s, jobOf(in, 10_000))
				if s.left.Load() > 0 {
					check(t, err)
					if step < 30 {
						t.Fatalf("only %d steps", step)
					}
					return
				}
				if !errors.Is(err, syscall.ENOSPC) || !strings.Contains(err.Error(), "make room") {
					t.Fatalf("step %d: %v", step, err)
				}
				rows := foldertest.Read(t, out)
				if foldertest.IsComplete(out) && rows.Diff(want) != "" && rows.Diff(foldertest.Read(t, earlier)) != "" {
					t.Fatalf("step %d: complete, with %s", step, rows.Diff(want))
				}
				run(t, out, jobOf(in, 10_000))
				foldertest.Same(t, out, want)
				if left := must(filepath.Glob(filepath.Join(out, "_pieces", "*.tmp"))); len(left) > 0 {
					t.Fatalf("step %d left %v", step, left)
				}
			}
		})
	}
}

func TestResumeRedoesOnlyWhatItMust(t *testing.T) {
	t.Parallel()
	in, out := mixed(t), t.TempDir()
	first := run(t, out, jobOf(in, 4000))
	foldertest.Same(t, out, undisturbed(t, in))
	part := must(filepath.Glob(filepath.Join(out, "omok", "*")))[2]
	receipt := filepath.Join(out, receiptName(pieceOf("omok/"+filepath.Base(part))))
	for _, c := range []struct {
		name   string
		redone int
		change func()
	}{
		{"nothing", 0, func() {}},
		{"a missing part", 1, func() { check(t, os.Remove(part)) }},
		{"a flipped bit", 1, func() {
			content := must(os.ReadFile(part))
			content[20] ^= 1
			foldertest.Write(t, part, content)
		}},
		{"a torn receipt", 1, func() { check(t, os.Truncate(receipt, 20)) }},
		{"no plan", 0, func() { check(t, os.Remove(filepath.Join(out, schema.Plan))) }},
		{"a torn manifest", 0, func() { check(t, os.Truncate(filepath.Join(out, schema.Manifest), 20)) }},
		{"a stray part", 0, func() { foldertest.Write(t, filepath.Join(out, partName("coin", "000900-000000")), nil) }},
		{"a shorter input of another puzzle", 1, func() { foldertest.Write(t, filepath.Join(in, "a.txt"), foldertest.Text(t, "bishop", 9, 5)) }},
		{"an input that outgrows its shared piece", 4, func() { foldertest.Write(t, filepath.Join(in, "b.txt"), foldertest.Text(t, "tictactoe", 9, 1000)) }},
		{"an added input", 1, func() { foldertest.Write(t, filepath.Join(in, "z.txt"), foldertest.Text(t, "coin", 9, 2)) }},
		{"an edit that keeps size and time", 1, func() {
			name := filepath.Join(in, "z.txt")
			before := must(os.Stat(name))
			foldertest.Write(t, name, bytes.Replace(must(os.ReadFile(name)), []byte("H"), []byte("1"), 1))
			check(t, os.Chtimes(name, before.ModTime(), before.ModTime()))
		}},
	} {
		c.change()
		got := run(t, out, jobOf(in, 0))
		if redone := got.Pieces - got.PiecesBefore; redone != c.redone {
			t.Errorf("%s: %d pieces are redone, want %d", c.name, redone, c.redone)
		}
		want := undisturbed(t, in)
		foldertest.Same(t, out, want)
		if int(got.Tally.Rejects) != len(want[schema.RejectsTable]) || !slices.Equal(got.Tally.Skipped, first.Tally.Skipped) {
			t.Errorf("%s: the tally is %+v", c.name, got.Tally)
		}
	}
}

func TestAFileThatIsReadInOrderIsOnePiece(t *testing.T) {
	t.Parallel()
	if got := run(t, t.TempDir(), jobOf(filepath.Join(mixed(t), "d.gz"), 100)); got.Pieces != 1 || got.Tally.Boards["coin"] == 0 {
		t.Errorf("got %+v", got)
	}
}

func TestASecondRunIsTold(t *testing.T) {
	t.Parallel()
	in, out := mixed(t), t.TempDir()
	job := jobOf(in, 0)
	tries := 0
	startOthers := sync.OnceFunc(func() {
		for _, shard := range []Shard{{}, {0, 2}} {
			second := jobOf(in, 0)
			second.Shard = shard
			tries++
			if _, err := Run(t.Context(), store.Local(out), second); !errors.Is(err, store.ErrBusy) {
				t.Errorf("a second run as %v: %v", shard, err)
			}
		}
	})
	job.OnProgress = func(_, _ int64) { startOthers() }
	defer func() {
		if tries == 0 {
			t.Error("no second run was started")
		}
	}()
	run(t, out, job)
	foldertest.Same(t, out, undisturbed(t, in))
}

func files(out string) []string {
	var names []string
	for _, entry := range must(store.Local(out).List(context.Background(), "")) {
		names = append(names, entry.Name)
	}
	return names
}

func TestShardsEndAsOneRunDoes(t *testing.T) {
	inputs := map[string]func(in string){
		"many small files": func(in string) {
			for i := range 150 {
				foldertest.Write(t, filepath.Join(in, fmt.Sprint(i)), foldertest.Text(t, "omok", uint64(i), 2))
			}
		},
		"omok that falls out of step": func(in string) {
			foldertest.Write(t, filepath.Join(in, "a"), slices.Concat(foldertest.Text(t, "omok", 1, 100), []byte("\n"), foldertest.Text(t, "omok", 2, 300)))
		},
		"wrong count lines": func(in string) {
			foldertest.Write(t, filepath.Join(in, "a"), slices.Concat(foldertest.Text(t, "stones", 1, 900), []byte("BWB\n"), foldertest.Text(t, "stones", 2, 900), []byte("BWB\n")))
		},
	}
	for puzzle, boards := range map[string]int{"omok": 200, "coin": 200, "tictactoe": 12_000, "bishop": 1500} {
		inputs[puzzle] = func(in string) { foldertest.Write(t, filepath.Join(in, "a"), foldertest.Text(t, puzzle, 1, boards)) }
	}
	for name, fill := range inputs {
		if testing.Short() && name != "omok that falls out of step" && name != "coin" {
			continue
		}
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			const shards, pieceSize = 3, 20_000
			in, plain := t.TempDir(), t.TempDir()
			fill(in)
			want, pieces := undisturbed(t, in), run(t, plain, jobOf(in, pieceSize)).Pieces
			for _, atOnce := range []int{shards, 1} {
				out := t.TempDir()
				var group errgroup.Group
				group.SetLimit(atOnce)
				for _, i := range []int{1, 2, 0} {
					group.Go(func() error {
						job := jobOf(in, pieceSize)
						job.Shard = Shard{i, shards}
						got, err := Run(t.Context(), store.Local(out), job)
						if got.Pieces < pieces/shards-1 || got.Pieces > pieces/shards+1 {
							t.Errorf("shard %d has %d of %d pieces", i, got.Pieces, pieces)
						}
						return err
					})
				}
				check(t, group.Wait())
				if foldertest.IsComplete(out) {
					t.Error("a shard has completed the manifest")
				}
				if last := run(t, out, jobOf(in, pieceSize)); last.PiecesBefore != pieces {
					t.Errorf("the last run found %d of %d pieces done", last.PiecesBefore, pieces)
				}
				foldertest.Same(t, out, want)
				if !slices.Equal(files(out), files(plain)) {
					t.Errorf("the files are %v, want %v", files(out), files(plain))
				}
			}
		})
	}
}

func TestAShardReadsOnlyItsShareAndTheOneBefore(t *testing.T) {
	if testing.Short() {
		t.Skip("it needs shares that are larger than a chunk")
	}
	for puzzle, boards := range map[string]int{"omok": 20_000, "coin": 8000} {
		t.Run(puzzle, func(t *testing.T) {
			t.Parallel()
			const shards = 12
			in, out, text := t.TempDir(), t.TempDir(), foldertest.Text(t, puzzle, 1, boards)
			foldertest.Write(t, filepath.Join(in, "a"), text)
			for i := range shards {
				var read atomic.Int64
				job := jobOf(in, int64(len(text)/shards+1))
				job.Shard, job.Files[0] = Shard{i, shards}, job.Files[0].Watch(func(n int) { read.Add(int64(n)) })
				run(t, out, job)
				// Its own share once; the one before it to scan, and an earlier one to count lines.
				// Each of three passes over boards with nothing between them looks a chunk ahead for their block's end.
				lookAhead := map[string]int{"omok": 3 << 20}[puzzle]
				if read.Load() > int64(4*len(text)/shards+lookAhead) {
					t.Errorf("shard %d read %d of %d bytes", i, read.Load(), len(text))
				}
				for _, name := range must(filepath.Glob(filepath.Join(out, "_pieces", "0*.json"))) {
					check(t, os.Remove(name)) // as if all had started together
				}
			}
		})
	}
}

// inTurn is a Cluster of two workers that take turns, and do every task twice.
type inTurn struct{ between func(stage int) }

func (c inTurn) Run(ctx context.Context, s Submission) (Order, error) {
	order, err := s.Prepare(ctx)
	workers := []*Worker{{Puzzles: all.Puzzles()}, {Puzzles: all.Puzzles()}}
	for stage, tasks := range order.Tasks {
		c.between(stage)
		for try := 0; try < 2*tasks && err == nil; try++ {
			_, err = workers[(try+1)/2%2].Do(ctx, order, stage, tasks-1-try/2)
		}
	}
	return order, err
}

func TestWorkersEndAsOneRunDoes(t *testing.T) {
	t.Parallel()
	in, out := mixed(t), t.TempDir()
	want := undisturbed(t, in)
	losePart := func(stage int) {
		if stage == stageComplete {
			check(t, os.Remove(must(filepath.Glob(filepath.Join(out, "stones", "*")))[1]))
		}
	}
	got, err := Submit(t.Context(), store.Local(out), jobOf(in, 4000), inTurn{losePart})
	check(t, err)
	foldertest.Same(t, out, want)
	if int(got.Tally.Rejects) != len(want[schema.RejectsTable]) {
		t.Errorf("the tally is %+v", got.Tally)
	}
	for _, part := range must(filepath.Glob(filepath.Join(out, "omok", "*")))[2:6] {
		check(t, os.Remove(part))
	}
	got, err = Submit(t.Context(), store.Local(out), jobOf(in, 4000), inTurn{func(int) {}})
	check(t, err)
	foldertest.Same(t, out, want)
	if got.Pieces-got.PiecesBefore != 4 {
		t.Errorf("%d of %d pieces were done", got.PiecesBefore, got.Pieces)
	}
}

func TestWorkersAppendToTheRowsOfInputsThatAreGone(t *testing.T) {
	t.Parallel()
	in, out := mixed(t), t.TempDir()
	run(t, out, jobOf(in, 4000))
	foldertest.Write(t, filepath.Join(in, "z.txt"), foldertest.Text(t, "omok", 9, 30))
	want := undisturbed(t, in)
	for _, name := range []string{"a.txt", "b.txt", "d.gz"} {
		check(t, os.Remove(filepath.Join(in, name)))
	}
	job := jobOf(in, 0)
	job.Append = true
	_, err := Submit(t.Context(), store.Local(out), job, inTurn{func(int) {}})
	check(t, err)
	foldertest.Same(t, out, want)
}

func TestAnInputThatChangesUnderTheWorkersIsNotRetried(t *testing.T) {
	t.Parallel()
	in := mixed(t)
	change := func(int) { foldertest.Write(t, filepath.Join(in, "b.txt"), []byte("XXXOO.XXX\n")) }
	if _, err := Submit(t.Context(), store.Local(t.TempDir()), jobOf(in, 4000), inTurn{change}); !errors.Is(err, store.ErrChanged) || !IsLasting(err) {
		t.Errorf("got %v", err)
	}
}

// The fixture is "boardmill solve boards.txt --piece-size 30" with the stamp that is given here.
func TestAFolderOfFormat1IsResumed(t *testing.T) {
	t.Parallel()
	out := t.TempDir()
	check(t, os.CopyFS(out, os.DirFS("testdata/format1")))
	want := foldertest.Read(t, out)
	check(t, os.Remove(filepath.Join(out, partName("tictactoe", "000000-000002"))))
	job := jobOf("testdata/boards.txt", 0)
	job.Files[0].Name, job.Files[0].Stamp = "boards.txt", "1700000000000000000"
	if got := run(t, out, job); got.Pieces != 3 || got.PiecesBefore != 2 || got.Tally.Boards["tictactoe"] != 7 || got.Tally.Rejects != 1 {
		t.Errorf("got %+v", got)
	}
	foldertest.Same(t, out, want)

	// The change time that the first run has seen counts from then on.
	for _, step := range []struct{ later, done int }{{0, 3}, {1, 0}, {0, 3}} {
		job.Files[0].Changed += int64(step.later)
		if got := run(t, out, job); got.PiecesBefore != step.done {
			t.Errorf("%+v: %d pieces were done", step, got.PiecesBefore)
		}
	}

	foldertest.Write(t, filepath.Join(out, schema.Plan), []byte(`{"format":3}`))
	if _, err := Run(t.Context(), store.Local(out), job); err == nil || !strings.Contains(err.Error(), "format 3") {
		t.Errorf("a later format: %v", err)
	}
}

// withUnsoundFile returns a folder of inputs, and what is left of their rows once b.txt is withdrawn.
// That file is boards with nothing between them. It lacks a line, which shows only at its end.
func withUnsoundFile(t *testing.T) (in string, left foldertest.Tables) {
	in = t.TempDir()
	foldertest.Write(t, filepath.Join(in, "a.txt"), foldertest.Text(t, "coin", 1, 30))
	left = undisturbed(t, in)
	board := strings.Repeat(strings.Repeat("0 ", 18)+"0\n", 19)
	foldertest.Write(t, filepath.Join(in, "b.txt"), []byte(strings.Repeat(board, 3000)+board[38:]+board))
	return in, left
}

func TestNothingIsKeptOfAFileThatTurnsOutUnsound(t *testing.T) {
	const pieceSize = 400_000
	shard := func(t *testing.T, in, out string, i int) error {
		job := jobOf(in, pieceSize)
		job.Shard = Shard{i, 3}
		_, err := Run(t.Context(), store.Local(out), job)
		return err
	}
	for name, solve := range map[string]func(t *testing.T, in, out string) error{
		"one run": func(t *testing.T, in, out string) error {
			_, err := Run(t.Context(), store.Local(out), jobOf(in, pieceSize))
			return err
		},
		"shards, of which one comes late": func(t *testing.T, in, out string) error {
			_ = shard(t, in, out, 0) // it fails only once the fault is known
			if shard(t, in, out, 2) == nil {
				t.Error("the last shard has not failed")
			}
			return shard(t, in, out, 1)
		},
		"workers, which go on after the failure": func(t *testing.T, in, out string) error {
			_, err := Submit(t.Context(), store.Local(out), jobOf(in, pieceSize), heedless{})
			return err
		},
	} {
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			in, left := withUnsoundFile(t)
			out := t.TempDir()
			for range 2 {
				err := solve(t, in, out)
				if _, ok := errors.AsType[*engine.UnsoundError](err); !ok || !IsLasting(err) || !strings.Contains(err.Error(), "b.txt:57020: ") {
					t.Fatalf("got %v", err)
				}
				if diff := foldertest.Read(t, out).Diff(left); diff != "" || foldertest.IsComplete(out) {
					t.Fatalf("the folder is complete, or has %s", diff)
				}
				if _, err := os.Stat(filepath.Join(out, "omok")); err == nil {
					t.Error("an empty table is left, on which readers fail")
				}
			}
			// Once the file is moved away, there are no rows of it to ask about or to keep.
			check(t, os.Remove(filepath.Join(in, "b.txt")))
			run(t, out, jobOf(in, pieceSize))
			foldertest.Same(t, out, left)
		})
	}
}

func TestAWrongGuessDoesNotMakeAFileUnsound(t *testing.T) {
	t.Parallel()
	// The first blank line puts the guesses out of step, and the second ends their block several chunks into a piece.
	board := strings.Repeat(strings.Repeat("0 ", 18)+"0\n", 19)
	name := filepath.Join(t.TempDir(), "a.txt")
	foldertest.Write(t, name, []byte(strings.Repeat(board, 500)+"\n"+strings.Repeat(board, 11_000)+"\n"+strings.Repeat(board, 6500)))
	job := jobOf(name, 4_400_000)
	job.Shard = Shard{2, 3}
	if got := run(t, t.TempDir(), job); got.Tally.Boards["omok"] != 6000 || got.Tally.Rejects != 0 {
		t.Errorf("got %+v", got.Tally)
	}
}

// heedless is a Cluster that does the tasks of a stage out of order, and all of them though one has failed.
type heedless struct{}

func (heedless) Run(ctx context.Context, s Submission) (Order, error) {
	order, err := s.Prepare(ctx)
	worker := Worker{Puzzles: all.Puzzles()}
	for stage := 0; stage < stageComplete; stage++ {
		for n, tasks := 0, order.Tasks[stage]; n < tasks; n++ {
			_, failure := worker.Do(ctx, order, stage, (n+tasks/2)%tasks)
			err = cmp.Or(err, failure)
		}
	}
	return order, err
}

func TestAnUnsoundFileIsSalvagedOrMended(t *testing.T) {
	t.Parallel()
	in, _ := withUnsoundFile(t)
	name := filepath.Join(in, "b.txt")
	failed := func() (out string) {
		out = t.TempDir()
		if _, err := Run(t.Context(), store.Local(out), jobOf(name, 400_000)); err == nil {
			t.Fatal("the file has passed")
		}
		return out
	}
	job := jobOf(name, 400_000)
	job.Options.Salvage = true
	job.Setup = must(setup.New(job.Settings))
	out := failed()
	run(t, out, job)
	if rows := foldertest.Read(t, out); len(rows["omok"]) != 3001 || len(rows[schema.RejectsTable]) != 1 {
		t.Errorf("salvaged %d boards, with the rejects %q", len(rows["omok"]), rows[schema.RejectsTable])
	}

	out = failed()
	check(t, os.Truncate(name, 3000*19*38))
	run(t, out, jobOf(name, 400_000))
	foldertest.Same(t, out, undisturbed(t, name))
}
