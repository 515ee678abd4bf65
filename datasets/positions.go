package datasets

import (
	"bytes"
	"fmt"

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

	duplicates int64  // games
	shared     int64  // the positions left out, since an earlier split has them
	opponents  int64  // the moves left out, since their player belongs to an earlier split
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
		copyRow(t.kept.Columns, e.rows.Kept, row)
		t.groups = append(t.groups, e.groups[row])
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
