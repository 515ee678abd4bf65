package engine

import "github.com/boardmill/boardmill/solver"

const (
	// rejectChunks bounds the memory of one task's rejects, as a multiple of the chunk size. A reject
	// can be a hundred times as large as its text, so the size of the task's text is no bound.
	rejectChunks = 2
	// rejectOverhead is about the memory of a reject besides its text and its message.
	rejectOverhead = 256
)

// A chunk is a share of the input that is read and solved in parallel with others.
type chunk interface {
	// work runs in parallel. It does what it can without knowing what comes before the chunk,
	// and solves into the task's workRows. It stops if the task is full.
	work(*task, *worker) error
	// sequence runs in input order. It numbers the boards and puts them into the task's output.
	// If the task became full first, it returns what is left of the chunk.
	sequence(*task, *worker) (rest chunk, err error)
}

// A task takes consecutive chunks through the four steps of the pool.
// If it becomes full, it ends early and leaves the rest to another task.
type task struct {
	*run
	chunks      []chunk
	worked      int // how many of the chunks have had their work
	rejectBytes int
	working     *Rows // to which work has added last
	output      []*Rows
}

func (r *run) newTask(chunks []chunk) poolTask {
	t := &task{run: r, chunks: chunks}
	return poolTask{Work: t.work, Sequence: t.sequence, Encode: t.encode, Commit: t.commit}
}

func (t *task) isFull() bool { return int64(t.rejectBytes) >= rejectChunks*t.config.ChunkSize }

func (t *task) work(w *worker) error {
	for t.worked < len(t.chunks) && !t.isFull() {
		if err := t.chunks[t.worked].work(t, w); err != nil {
			return err
		}
		t.worked++
	}
	return nil
}

func (t *task) sequence(w *worker) (*poolTask, error) {
	left := t.chunks[t.worked:]
	for i, c := range t.chunks[:t.worked] {
		rest, err := c.sequence(t, w)
		if err != nil {
			return nil, err
		}
		if rest != nil {
			left = append([]chunk{rest}, t.chunks[i+1:]...)
			break
		}
	}
	t.chunks = nil
	if len(left) == 0 {
		return nil, nil
	}
	next := t.newTask(left)
	return &next, nil
}

// encode hands the rows to the consumer.
func (t *task) encode(*worker) error {
	for _, rows := range t.output {
		if rows.isEmpty() || t.consume == nil {
			continue
		}
		if rows.Puzzle != nil {
			if err := rows.Puzzle.CheckRows(rows.Batch, rows.Len()); err != nil {
				return err
			}
		}
		if t.config.Strict && len(rows.Rejects) > 0 {
			rows.stopAtReject()
		}
		rows.listSources()
		rows.keepPartitions(t.config.Columns.Keep)
		var err error
		rows.commit, err = t.consume(rows)
		if err != nil {
			return err
		}
	}
	return nil
}

func (t *task) commit() error {
	for _, rows := range t.output {
		if t.config.OnRows != nil && !rows.isEmpty() {
			t.config.OnRows(rows)
		}
		if rows.commit != nil {
			if err := rows.commit(); err != nil {
				return err
			}
		}
		if t.config.Strict && len(rows.Rejects) > 0 {
			return rows.Rejects[0]
		}
		t.freeRows(rows)
	}
	return nil
}

// workRows returns the Rows into which work solves a puzzle's boards.
// Consecutive chunks share them, so that small files do not make small pages. An Original has only one source.
func (t *task) workRows(p *solver.Puzzle) *Rows {
	if t.working == nil || t.working.Puzzle != p || t.config.KeepAll != KeepNothing {
		t.working = t.newRows(p)
	}
	return t.working
}

// emit makes rows the last of the output, unless they already are.
func (t *task) emit(rows *Rows) {
	if len(t.output) == 0 || t.output[len(t.output)-1] != rows {
		t.output = append(t.output, rows)
	}
}

// lastOutput returns the Rows to which sequence adds a reject of a puzzle. For nil, any will do.
func (t *task) lastOutput(p *solver.Puzzle) *Rows {
	last := len(t.output) - 1
	if last < 0 || p != nil && t.output[last].Puzzle != p {
		t.emit(t.newRows(p))
	}
	return t.output[len(t.output)-1]
}
