package datasets

import (
	"context"
	"iter"
	"unsafe"

	"github.com/zeebo/xxh3"

	"github.com/boardmill/boardmill/internal/boardid"
	"github.com/boardmill/boardmill/internal/pool"
	"github.com/boardmill/boardmill/internal/table"
	"github.com/boardmill/boardmill/solver"
)

// A task takes games of about gameBytes in all, whose positions come to about blockBytes.
// Kept values are repeated in every row, so a task also stops, even within a game, once it has copied blockBytes of them.
const gameBytes = 16 << 10

// A positionWriter writes a positionTable's splits one after another. The rows of a split are
// made in parallel, since they depend only on the splits before it.
type positionWriter struct {
	*positionTable
	splitter splitter
	progress func(share float64)

	split uint8
	seen  []idSet // the positions in each split but the last
	done  int     // games
}

// A positionScratch is one worker's.
type positionScratch struct {
	rows   *solver.Batch
	hasher boardid.Hasher
	text   []byte
}

type positionTask = pool.Task[positionScratch]

// write writes all rows. It tells progress what share of the games it has done.
func (t *positionTable) write(ctx context.Context, workers int, splitter splitter, progress func(share float64)) error {
	w := &positionWriter{positionTable: t, splitter: splitter, progress: progress, seen: make([]idSet, len(t.splits)-1)}
	for split := range t.splits {
		w.split = uint8(split)
		if err := pool.Run(ctx, workers, w.tasks); err != nil {
			return err
		}
	}
	return nil
}

// tasks returns those of the current split.
func (w *positionWriter) tasks(context.Context) iter.Seq2[positionTask, error] {
	return func(yield func(positionTask, error) bool) {
		var games []int
		size := 0
		for i, g := range w.games {
			if w.splitter.splitOf(w.groups[i]) == w.split {
				games = append(games, i)
				size += len(g.board.Cells)
			}
			if size >= gameBytes || i == len(w.games)-1 {
				if !yield(w.task(games, 0), nil) {
					return
				}
				games, size = nil, 0
			}
		}
	}
}

// positionRows tells of the rows that a task has made, and of those that it has left out.
type positionRows struct {
	sources           []table.Run
	ids               []xxh3.Uint128
	shared, opponents int64
	keptBytes         int
	games, ply        int // where it has got to: the games that are finished, and the ply of the next
}

// task makes the rows of some games, the first of them from the given ply on.
func (w *positionWriter) task(games []int, ply int) positionTask {
	made := positionRows{ply: ply}
	var block *table.Block
	part := w.splits[w.split]
	work := func(s *positionScratch) (err error) {
		if s.rows == nil {
			s.rows = solver.NewBatch(w.columns)
		}
		s.rows.Reset()
		for made.games < len(games) && w.addGame(s, games[made.games], &made) {
			made.games, made.ply = made.games+1, 0
		}
		block, err = part.layout.Encode(table.Chunk{Sources: made.sources, Columns: table.Vectors(s.rows.Columns)})
		return err
	}
	sequence := func(*positionScratch) (rest *positionTask, err error) {
		if made.games < len(games) {
			task := w.task(games[made.games:], made.ply)
			rest = &task
		}
		return rest, nil
	}
	commit := func() error {
		w.shared += made.shared
		w.opponents += made.opponents
		w.rows[w.split] += int64(len(made.ids))
		w.done += made.games
		w.progress(float64(w.done) / float64(len(w.games)))
		if len(made.ids) == 0 {
			return nil
		}
		if int(w.split) < len(w.seen) {
			for _, id := range made.ids {
				w.seen[w.split].add(id)
			}
		}
		return part.writeBlock(block)
	}
	return positionTask{Work: work, Sequence: sequence, Commit: commit}
}

// addGame adds the positions of a game that no earlier split has, from made.ply on.
// If it stops before the game's end, made.ply is where to go on.
func (w *positionWriter) addGame(s *positionScratch, index int, made *positionRows) (finished bool) {
	g, groups := &w.games[index], w.groups[index]
	var tactics []solver.Tactic
	if w.puzzle.Tactics != nil {
		tactics = w.puzzle.Tactics(g.board)
	}
	before := len(made.ids)
	finished = true
	for p := range w.puzzle.Positions(g.board) {
		if p.Ply < made.ply {
			continue
		}
		if made.keptBytes >= blockBytes {
			made.ply, finished = p.Ply, false
			break
		}
		if hasTwoPlayers := groups[0] != groups[1]; hasTwoPlayers && w.splitter.splitOfGroup(w.splitter.groupOf(p.Player)) != w.split {
			made.opponents++
			continue
		}
		id := s.hasher.Form(w.name, p.Canonical)
		if inAny(w.seen[:w.split], id) {
			made.shared++
			continue
		}
		made.ids = append(made.ids, id)
		s.addRow(g.record, id, w.split, &p)
		if tactics != nil {
			addTactic(s.rows.Columns[firstTacticColumn:], &tactics[p.Ply])
		}
		made.keptBytes += copyRow(s.rows.Columns[w.firstKept:], w.kept.Columns, index)
	}
	made.sources = append(made.sources, table.Run{Source: g.source, Rows: len(made.ids) - before})
	return finished
}

func inAny(sets []idSet, id xxh3.Uint128) bool {
	for i := range sets {
		if sets[i].has(id) {
			return true
		}
	}
	return false
}

func (s *positionScratch) addRow(record int64, id xxh3.Uint128, split uint8, p *solver.Position) {
	to := s.rows.Columns
	to[gameColumn].AddInt64(record)
	s.text = boardid.Append(s.text[:0], id)
	to[positionIDColumn].AddString(s.text)
	to[positionSplitColumn].AddCode(split)
	to[plyColumn].AddInt32(int32(p.Ply))
	to[sizeColumn].AddInt32(int32(p.Size))
	to[ruleColumn].AddString([]byte(p.Rule))
	to[cellsColumn].AddString(unsafe.Slice((*byte)(unsafe.Pointer(unsafe.SliceData(p.Cells))), len(p.Cells))) // the same bits
	to[toMoveColumn].AddString([]byte(p.ToMove))
	if p.Pass {
		to[nextRowColumn].AddNull()
		to[nextColColumn].AddNull()
	} else {
		to[nextRowColumn].AddInt32(int32(p.Next.Row + 1))
		to[nextColColumn].AddInt32(int32(p.Next.Col + 1))
	}
	to[timeColumn].AddInt32(p.Milliseconds)
	if len(p.Player) == 0 {
		to[playerColumn].AddNull()
	} else {
		to[playerColumn].AddString(p.Player)
	}
	to[resultColumn].AddInt32(p.Outcome)
}
