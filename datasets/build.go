package datasets

import (
	"context"
	"errors"
	"fmt"
	"io"
	"maps"
	"regexp"
	"slices"
	"strings"
	"sync"
	"sync/atomic"
	"time"

	"github.com/boardmill/boardmill/internal/contract"
	"github.com/boardmill/boardmill/internal/pathname"
	"github.com/boardmill/boardmill/internal/remedy"
	"github.com/boardmill/boardmill/internal/schema"
	"github.com/boardmill/boardmill/internal/table"
	"github.com/boardmill/boardmill/pipeline"
)

// A Result is what a data set holds.
type Result struct {
	pipeline.Summary
	Configs []Config
}

// A Config is one puzzle's part of a data set, or its positions.
type Config struct {
	Puzzle     string  // with "-positions" after it for those
	Rows       []int64 // in each of the job's splits
	Duplicates int64   // boards, or the repeated games of positions
	Surplus    int64   // the rows that balancing has dropped
	Withheld   int64   // the positions that are left out, since they or their players are in an earlier split
}

// Build writes a folder of Parquet files, a table for each puzzle and split, with a card that
// Hugging Face reads. Of boards that are equal under a puzzle's symmetries it keeps the first.
// It holds about 24 bytes in memory for each board or position that it keeps, and the games of positions.
//
// Build locks the folder, and leaves an earlier data set as it is until the new one is whole.
// If the process is killed while one replaces the other, the folder has no card, and the next Build
// first puts the new data set in place.
func Build(ctx context.Context, job Job) (Result, error) {
	if err := job.complete(); err != nil {
		return Result{}, err
	}
	folder, err := openFolder(ctx, &job)
	if err != nil {
		return Result{}, err
	}
	defer folder.close()
	b := newBuilder(job, folder.Path(schema.DatasetStage))
	defer b.abort()

	var result Result
	if result.Summary, err = b.fill(ctx); err != nil {
		return Result{}, err
	}
	parts, err := b.finish()
	if err != nil {
		return Result{}, err
	}
	if err := folder.publish(parts, b.card(result.Notes)); err != nil {
		return Result{}, err
	}
	if b.rejected > 0 {
		result.RejectsPath = folder.Path(schema.RejectsTable)
	}
	for _, c := range b.configs {
		result.Configs = append(result.Configs, Config{Puzzle: c.name, Rows: c.rows, Duplicates: c.duplicates, Surplus: c.surplus})
	}
	for _, t := range b.positions {
		result.Configs = append(result.Configs, Config{Puzzle: t.name, Rows: t.rows, Duplicates: t.duplicates, Withheld: t.shared + t.opponents})
	}
	return result, nil
}

// A builder writes the pipeline's rows into the stage.
type builder struct {
	Job
	stage    string
	checker  *contract.Checker
	splitter splitter
	names    pathname.Names
	scratch  sync.Pool // of *examples

	configs   []*config // in the order of their first boards
	positions []*positionTable
	generated int64 // rows
	rejects   *partWriter
	rejected  int64
	grouped   bool // some row has a value in the column to split by
	byPlayers bool // some game has none, and is split by its players
}

func newBuilder(job Job, stage string) *builder {
	return &builder{
		Job:      job,
		stage:    stage,
		checker:  contract.NewChecker(job.use()),
		splitter: newSplitter(job.Splits, job.Seed),
		names:    pathname.New(job.Paths),
		scratch:  sync.Pool{New: func() any { return new(examples) }},
		rejects:  newPartWriter(stage, schema.RejectsTable+"/"+schema.PartPrefix, table.RejectColumns, nil, io.Discard),
	}
}

// fill adds all rows, from the input or from the puzzles' levels.
func (b *builder) fill(ctx context.Context) (summary pipeline.Summary, err error) {
	if len(b.Generate) > 0 {
		start := time.Now()
		summary.Boards, err = b.generate(ctx)
		summary.Elapsed = time.Since(start)
		return summary, err
	}
	in := b.Input
	var bytesRead atomic.Int64
	if b.Positions && b.OnProgress != nil {
		// Nearly all of the time goes into writing, so that is what the input's bytes measure.
		in.OnProgress = func(done, total int64) {
			bytesRead.Store(done)
			b.OnProgress(0, total)
		}
	}
	in.OnWarning = func(message string) {
		// Games that name their players need no such column, though it is looked for.
		if !strings.Contains(message, schema.KeptPrefix+schema.Player+" ") || !b.byPlayers {
			b.warn("%s", message)
		}
	}
	if summary, err = pipeline.Stream(ctx, in, b.consume); err != nil {
		return summary, err
	}
	if b.SplitBy != "" && len(b.tables()) > 0 && !b.grouped && !b.byPlayers {
		return summary, remedy.With(remedy.SplitBy, fmt.Errorf(
			"no board has a value in a column %q; expected to split by source, or by a column of the puzzle or of the input", b.SplitBy))
	}
	start := time.Now()
	err = b.settle(ctx, bytesRead.Load())
	summary.Elapsed += time.Since(start)
	return summary, err
}

// settle does what has to wait for the end of the input.
func (b *builder) settle(ctx context.Context, bytesRead int64) error {
	for _, c := range b.configs {
		if err := b.revise(ctx, c); err != nil {
			return err
		}
	}
	progress := func(share float64) {
		if b.OnProgress != nil {
			b.OnProgress(int64(share*float64(bytesRead)), bytesRead)
		}
	}
	for _, t := range b.positions {
		filled := b.splitter.filling(t.groups)
		b.noteMoved(&t.splitTable, filled)
		if err := t.write(ctx, b.Workers, filled, progress); err != nil {
			return err
		}
	}
	return nil
}

// noteMoved tells the user and the card which of a table's splits had to be filled.
func (b *builder) noteMoved(t *splitTable, filled splitter) {
	for _, split := range slices.Sorted(maps.Values(filled.moved)) {
		name := b.Splits[split].Name
		t.moved = append(t.moved, name)
		b.warn("%s has so few groups that none fell into %s; one was moved there, and may move back when the corpus grows", t.name, name)
	}
}

// consume is a pipeline.Consumer. It works out ids and splits in parallel, and drops duplicates in input order.
func (b *builder) consume(rows *pipeline.Rows) (commit func() error, err error) {
	e := b.scratch.Get().(*examples)
	if rows.Len() > 0 {
		if err := b.checker.Check(rows.Puzzle); err != nil {
			return nil, err
		}
		e.prepare(rows, b.splitter, &b.Job)
		for i, run := range rows.Sources {
			rows.Sources[i].Source = b.names.Of(run.Source)
		}
	}
	return func() error {
		defer b.scratch.Put(e)
		if err := b.addRejects(rows.Rejects); err != nil || rows.Len() == 0 {
			return err
		}
		b.grouped, b.byPlayers = b.grouped || e.grouped, b.byPlayers || e.byPlayers
		if b.takesPositions(rows.Puzzle) {
			b.positionsOf(rows).add(e)
			return nil
		}
		return b.configOf(rows).add(e, b.Splits)
	}, nil
}

// quotation matches what a reject's message quotes of the input.
var quotation = regexp.MustCompile(`"(\\.|[^"\\])*"`)

// addRejects stores where and why records were rejected. Of their text it stores no more than a quoted
// character, since what is no board may be anything, such as an address in the wrong column.
func (b *builder) addRejects(rejects []pipeline.Reject) error {
	for _, r := range rejects {
		b.rejected++
		source := b.names.Of(r.Source)
		message := quotation.ReplaceAllStringFunc(strings.ReplaceAll(r.Message, r.Source, source), func(quoted string) string {
			if len(quoted) > len(`"x"`) {
				return `"…"`
			}
			return quoted
		})
		table.AddReject(b.rejects.pending, r.Record, r.Line, r.Puzzle, r.Code, message, "")
		if err := b.rejects.added(source, len(message)); err != nil {
			return err
		}
	}
	return nil
}

// configOf returns the config of the rows' puzzle, and starts it if these are its first.
func (b *builder) configOf(rows *pipeline.Rows) *config {
	for _, c := range b.configs {
		if c.puzzle == rows.Puzzle {
			return c
		}
	}
	c := newConfig(b.stage, rows, b.Splits)
	b.configs = append(b.configs, c)
	return c
}

// positionsOf returns the table of the positions of the rows' puzzle, and starts it if there is none.
func (b *builder) positionsOf(rows *pipeline.Rows) *positionTable {
	for _, t := range b.positions {
		if t.puzzle == rows.Puzzle {
			return t
		}
	}
	t := newPositionTable(b.stage, rows, b.Splits)
	b.positions = append(b.positions, t)
	return t
}

func (b *builder) tables() (all []*splitTable) {
	for _, c := range b.configs {
		all = append(all, &c.splitTable)
	}
	for _, t := range b.positions {
		all = append(all, &t.splitTable)
	}
	return all
}

func (b *builder) writers() (all []*partWriter) {
	for _, t := range b.tables() {
		all = append(all, t.splits...)
	}
	return append(all, b.rejects)
}

// finish completes the staged parts and returns their names.
func (b *builder) finish() (parts []string, err error) {
	if len(b.tables()) == 0 {
		return nil, errors.New("no boards in the input; expected at least one for a data set")
	}
	b.positions = slices.DeleteFunc(b.positions, func(t *positionTable) bool { return t.total() == 0 })
	if b.Positions && len(b.positions) == 0 {
		return nil, errors.New("no moves in the input; expected recorded games to take positions from")
	}
	if strings.HasSuffix(b.SplitBy, playerSuffix) {
		b.warn("splitting by %s holds out no player's games with another colour; splitting by %s does", b.SplitBy, schema.Player)
	}
	for _, w := range b.writers() {
		if err := w.close(); err != nil {
			return nil, err
		}
		parts = append(parts, w.names...)
	}
	for _, t := range b.tables() {
		for _, split := range t.emptySplits(b.Splits) {
			b.warn("no %s board fell into the split %s, so it is left out", t.name, split)
		}
	}
	for _, c := range b.configs {
		if skew := c.skew(); skew != "" {
			b.warn("%s is skewed: %s", c.name, skew)
		}
	}
	return parts, nil
}

// abort discards the parts that are still open.
func (b *builder) abort() {
	for _, w := range b.writers() {
		w.abort()
	}
}
