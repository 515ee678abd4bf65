package datasets

import (
	"encoding/binary"

	"github.com/boardmill/boardmill/internal/schema"
	"github.com/boardmill/boardmill/solver"
)

// The columns that a puzzle's Tactics add to its positions.
const (
	winInColumn = iota
	winLineColumn
	searchedColumn
	missedColumn
	mustBlockColumn
	forbiddenColumn
)

var tacticColumns = []solver.Column{
	winInColumn:     {Name: schema.WinIn, Type: solver.Int32, Nullable: true},
	winLineColumn:   {Name: schema.WinLine, Type: solver.String, Nullable: true},
	searchedColumn:  {Name: schema.Searched, Type: solver.Bool},
	missedColumn:    {Name: schema.Missed, Type: solver.Bool},
	mustBlockColumn: {Name: schema.MustBlock, Type: solver.Bool},
	forbiddenColumn: {Name: schema.Forbidden, Type: solver.String},
}

const tacticsLegend = `| win_in | int32 or null | the fewest moves in which the side to move wins by fours alone, the five included |
| win_line | string or null | both sides' moves of that win: a column's letter, and a row from the bottom |
| searched | bool | false if the search gave up; the two before are then null |
| missed | bool | there was such a win, and the side then lost or had none in its next position |
| must_block | bool | the other side could win at once |
| forbidden | list of int32 | the indexes into cells that would be fouls for the side to move |
`

func addTactic(to []solver.Vector, t *solver.Tactic) {
	if t.WinIn > 0 {
		to[winInColumn].AddInt32(int32(t.WinIn))
		to[winLineColumn].AddString(t.WinLine)
	} else {
		to[winInColumn].AddNull()
		to[winLineColumn].AddNull()
	}
	to[searchedColumn].AddBool(t.Searched)
	to[missedColumn].AddBool(t.Missed)
	to[mustBlockColumn].AddBool(t.MustBlock)
	var forbidden []byte
	for _, index := range t.Forbidden {
		forbidden = binary.LittleEndian.AppendUint32(forbidden, uint32(index))
	}
	to[forbiddenColumn].AddString(forbidden)
}
