package datasets

import (
	"bytes"
	"fmt"
	"slices"

	"github.com/zeebo/xxh3"

	"github.com/boardmill/boardmill/internal/human"
	"github.com/boardmill/boardmill/internal/schema"
	"github.com/boardmill/boardmill/solver"
)

// positionsSuffix follows a puzzle's name in that of its table of positions.
const positionsSuffix = "-positions"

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

// A positionTable has a row for each move of each game of one puzzle.
type positionTable struct {
	splitTable
	seen []idSet // the positions in each split
	text []byte  // scratch space
}

func newPositionTable(root string, p *solver.Puzzle, splits []Split) *positionTable {
	t := &positionTable{
		splitTable: newSplitTable(root, p.Name+positionsSuffix, positionColumns(splits), nil, splits),
		seen:       make([]idSet, len(splits)),
	}
	for _, w := range t.splits {
		w.layout.Lists = []string{schema.Cells}
	}
	return t
}

// add writes the positions of all the games, be they duplicates or not.
func (t *positionTable) add(e *examples) error {
	for row, source := range e.rows.All() {
		for p := range e.rows.Puzzle.Positions(e.rows.Boards[row]) {
			t.text = append(t.text[:0], t.name...)
			t.text = append(t.text, '\n')
			t.text = append(t.text, p.Canonical...)
			id := xxh3.Hash128(t.text)
			split := t.place(id, e.splits[row])
			t.addRow(e.rows.Records[row], id, split, &p)
			const otherBytes = 100 // about, of all columns but these two
			if err := t.added(split, source, len(p.Cells)+len(p.Player)+otherBytes); err != nil {
				return err
			}
		}
	}
	return nil
}

// place returns a position's split, which is that of the first game that had it.
func (t *positionTable) place(id xxh3.Uint128, gameSplit uint8) uint8 {
	for split := range t.seen {
		if t.seen[split].has(id) {
			return uint8(split)
		}
	}
	t.seen[gameSplit].add(id)
	return gameSplit
}

func (t *positionTable) addRow(record int64, id xxh3.Uint128, split uint8, p *solver.Position) {
	to := t.pending(split)
	to[gameColumn].AddInt64(record)
	t.text = appendID(t.text[:0], id)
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
	fmt.Fprintf(w, "\n## %s\n\n%s, one for each move of each game, duplicates included. ", t.name, human.Count(t.total(), "row"))
	w.WriteString(`The table has these columns and no others:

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
| outcome | int32 or null | 1, 0 or -1 if that side won, drew or lost: as recorded, or else on the board |
`)
}
