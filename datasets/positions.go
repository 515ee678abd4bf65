package datasets

import (
	"bytes"
	"context"
	"errors"
	"fmt"
	"slices"

	"github.com/zeebo/xxh3"

	"github.com/boardmill/boardmill/internal/boardid"
	"github.com/boardmill/boardmill/internal/human"
	"github.com/boardmill/boardmill/internal/schema"
	"github.com/boardmill/boardmill/internal/table"
	"github.com/boardmill/boardmill/pipeline"
	"github.com/boardmill/boardmill/solver"
)

// The columns of a table of positions that follow the source.
const (
	gameColumn = iota
	positionIDColumn
	positionSplitColumn
	plyColumn
	sizeColumn
	ruleColumn
	cellsColumn
	toMoveColumn
	nextRowColumn
	nextColColumn
	timeColumn
	playerColumn
	resultColumn
	firstTacticColumn // and after those come the kept ones
)

func positionColumns(splits []Split) []solver.Column {
	return []solver.Column{
		gameColumn:          {Name: schema.Record, Type: solver.Int64},
		positionIDColumn:    {Name: schema.ID, Type: solver.String},
		positionSplitColumn: {Name: schema.Split, Type: solver.Enum, Values: splitNames(splits)},
		plyColumn:           {Name: schema.Ply, Type: solver.Int32},
		sizeColumn:          {Name: schema.Size, Type: solver.Int32},
		ruleColumn:          {Name: schema.Rule, Type: solver.String},
		cellsColumn:         {Name: schema.Cells, Type: solver.String},
		toMoveColumn:        {Name: schema.ToMove, Type: solver.String},
		nextRowColumn:       {Name: schema.NextRow, Type: solver.Int32, Nullable: true},
		nextColColumn:       {Name: schema.NextCol, Type: solver.Int32, Nullable: true},
		timeColumn:          {Name: schema.MoveMS, Type: solver.Int32, Nullable: true},
		playerColumn:        {Name: schema.Player, Type: solver.String, Nullable: true},
		resultColumn:        {Name: schema.Outcome, Type: solver.Int32, Nullable: true},
	}
}

// A positionTable has a row for each move of each game of one puzzle. It holds the games, which take
// less memory than the ids of their positions, and writes the splits in order once it has them all.
type positionTable struct {
	splitTable
	puzzle    *solver.Puzzle
	games     []game
	groups    []groups      // of each game
	kept      *solver.Batch // with a row for each game
	firstKept int           // the index of its first column in the table

	// endings has the first game that ends in each position, and plays the moves of those games that share one.
	endings map[xxh3.Uint128]int
	plays   idSet

	duplicates int64 // games
	shared     int64 // the positions left out, since an earlier split has them
	opponents  int64 // the moves left out, since their player belongs to an earlier split
	hasher     boardid.Hasher
	text       []byte // scratch space
}

type game struct {
	board  solver.Board
	source string
	record int64
}

func newPositionTable(root string, first *pipeline.Rows, splits []Split) *positionTable {
	var kept []solver.Column
	for i := range first.Kept {
		kept = append(kept, first.Kept[i].Column)
	}
	columns := positionColumns(splits)
	if first.Puzzle.Tactics != nil {
		columns = append(columns, tacticColumns...)
	}
	t := &positionTable{
		firstKept:  len(columns),
		splitTable: newSplitTable(root, first.Puzzle.Name+schema.PositionsSuffix, append(columns, kept...), nil, splits),
		puzzle:     first.Puzzle,
		kept:       solver.NewBatch(kept),
		endings:    map[xxh3.Uint128]int{},
	}
	for _, w := range t.splits {
		w.layout.Lists = map[string]table.Element{schema.Cells: table.Int8, schema.Forbidden: table.Int32}
	}
	return t
}

// add takes the games that are new.
func (t *positionTable) add(e *examples) {
	for row, source := range e.rows.All() {
		b := e.rows.Boards[row]
		if !t.isNew(e.ids[row], b) {
			t.duplicates++
			continue
		}
		t.games = append(t.games, game{b.Clone(), source, e.rows.Records[row]})
		t.groups = append(t.groups, e.groups[row])
		copyRow(t.kept.Columns, e.rows.Kept, row)
	}
}

// isNew reports whether no earlier game has the same positions, up to symmetry. Only games with one ending need to be replayed for that.
func (t *positionTable) isNew(ending xxh3.Uint128, b solver.Board) bool {
	first, ok := t.endings[ending]
	if !ok {
		t.endings[ending] = len(t.games)
		return true
	}
	if first >= 0 {
		t.plays.add(t.playOf(ending, t.games[first].board))
		t.endings[ending] = -1
	}
	return t.plays.add(t.playOf(ending, b))
}

func (t *positionTable) playOf(ending xxh3.Uint128, b solver.Board) xxh3.Uint128 {
	t.text = boardid.Append(t.text[:0], ending)
	for p := range t.puzzle.Positions(b) {
		t.text = append(t.text, p.Canonical...)
	}
	return xxh3.Hash128(t.text)
}

// write writes all rows. It tells progress what share of the games it has done.
func (t *positionTable) write(ctx context.Context, splitter splitter, progress func(share float64)) error {
	seen := make([]idSet, len(t.splits))
	done := 0
	for split := range uint8(len(t.splits)) {
		for i := range t.games {
			if splitter.splitOf(t.groups[i]) != split {
				continue
			}
			if err := errors.Join(ctx.Err(), t.writeGame(i, splitter, seen)); err != nil {
				return err
			}
			done++
			progress(float64(done) / float64(len(t.games)))
		}
	}
	return nil
}

// writeGame writes the positions of a game that no earlier split has. seen holds the positions in each split.
func (t *positionTable) writeGame(index int, splitter splitter, seen []idSet) error {
	g, groups := &t.games[index], t.groups[index]
	split := splitter.splitOf(groups)
	var tactics []solver.Tactic
	if t.puzzle.Tactics != nil {
		tactics = t.puzzle.Tactics(g.board)
	}
	for p := range t.puzzle.Positions(g.board) {
		if hasTwoPlayers := groups[0] != groups[1]; hasTwoPlayers && splitter.splitOfGroup(splitter.groupOf(p.Player)) != split {
			t.opponents++
			continue
		}
		id := t.hasher.Form(t.name, p.Canonical)
		if inAny(seen[:split], id) {
			t.shared++
			continue
		}
		seen[split].add(id)
		t.addRow(g.record, id, split, &p)
		if tactics != nil {
			addTactic(t.pending(split)[firstTacticColumn:], &tactics[p.Ply])
		}
		const otherBytes = 100 // about, of the columns of fixed size
		size := len(p.Cells) + len(p.Player) + otherBytes + copyRow(t.pending(split)[t.firstKept:], t.kept.Columns, index)
		if err := t.added(split, g.source, size); err != nil {
			return err
		}
	}
	return nil
}

func inAny(sets []idSet, id xxh3.Uint128) bool {
	for i := range sets {
		if sets[i].has(id) {
			return true
		}
	}
	return false
}

func (t *positionTable) addRow(record int64, id xxh3.Uint128, split uint8, p *solver.Position) {
	to := t.pending(split)
	to[gameColumn].AddInt64(record)
	t.text = boardid.Append(t.text[:0], id)
	to[positionIDColumn].AddString(t.text)
	to[positionSplitColumn].AddCode(split)
	to[plyColumn].AddInt32(int32(p.Ply))
	to[sizeColumn].AddInt32(int32(p.Size))
	to[ruleColumn].AddString([]byte(p.Rule))
	t.text = slices.Grow(t.text[:0], len(p.Cells))[:len(p.Cells)]
	for i, cell := range p.Cells {
		t.text[i] = byte(cell)
	}
	to[cellsColumn].AddString(t.text)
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

func (t *positionTable) describe(w *bytes.Buffer) {
	fmt.Fprintf(w, "\n## %s\n\n%s from %s; %s dropped.\n", t.name,
		human.Count(t.total(), "row"), human.Count(len(t.games), "game"), human.Count(t.duplicates, "repeated game"))
	fmt.Fprintf(w, "Left out, since an earlier split has them: %s.\n", human.Count(t.shared, "held-out position"))
	if t.opponents > 0 {
		fmt.Fprintf(w, "Left out, since their players belong to an earlier split: %s.\n", human.Count(t.opponents, "move"))
	}
	t.describeMoved(w)
	w.WriteString(`
| column | type | meaning |
| --- | --- | --- |
| source, record | string, int64 | the game's file, and its number there |
| id | string | a hash of the cells, up to symmetry |
| split | string | the split that holds the row |
| ply | int32 | the number of moves before the position |
| size, rule | int32, string | the board's side, and the game's rule |
| cells | list of int8 | in reading order: 1 for the side to move, -1 for the other, 0 for empty |
| to_move | string | the side to move |
| next_row, next_col | int32 or null | its move, from 1 at the top left; null for a pass |
| move_ms | int32 or null | the milliseconds that the move took |
| player | string or null | who made it |
| outcome | int32 or null | 1, 0 or -1 if that side won, drew or lost: as recorded, or else on the board. Null if the two differ, or neither tells |
`)
	if t.puzzle.Tactics != nil {
		w.WriteString(tacticsLegend)
	}
	describeColumns(w, t.columns[t.firstKept:])
}
