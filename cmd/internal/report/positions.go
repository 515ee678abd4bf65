package report

import (
	"encoding/json"
	"fmt"
	"math"
	"slices"

	"github.com/boardmill/boardmill/internal/schema"
	"github.com/boardmill/boardmill/solver"
)

var cellsColumn = solver.Column{Name: schema.Cells, Type: solver.String}

// positionPuzzles returns stand-ins for the tables of a game's positions, without tactics and with them.
// They have only the columns that are worth a chart, and no Format.
func positionPuzzles(game *solver.Puzzle) solver.Registry {
	plain := solver.Puzzle{
		Name: game.Name + schema.PositionsSuffix, Summary: "the position before each move of recorded games",
		Columns: []solver.Column{
			{Name: schema.ToMove, Type: solver.Enum, Values: []string{"black", "white"}},
			{Name: schema.Ply, Type: solver.Int32},
			{Name: schema.Size, Type: solver.Int32},
			{Name: schema.Outcome, Type: solver.Int32, Nullable: true},
		},
	}
	if at := slices.IndexFunc(game.Columns, func(c solver.Column) bool { return c.Name == schema.Rule }); at >= 0 {
		plain.Columns = append(plain.Columns, game.Columns[at])
	}
	plain.Outcome = schema.Ply
	tactical := plain
	tactical.Outcome = schema.WinIn
	tactical.Columns = slices.Concat(plain.Columns, []solver.Column{
		{Name: schema.WinIn, Type: solver.Int32, Nullable: true},
		{Name: schema.WinLine, Type: solver.String, Nullable: true},
		{Name: schema.Missed, Type: solver.Bool},
		{Name: schema.MustBlock, Type: solver.Bool},
		{Name: schema.Searched, Type: solver.Bool},
	})
	return solver.Registry{&plain, &tactical}
}

// positionPicture draws a row of positions. It is not ok if the cells are no square.
func positionPicture(row map[string]string) (p solver.Picture, ok bool) {
	var cells []int8
	err := json.Unmarshal([]byte(row[schema.Cells]), &cells)
	side := int(math.Sqrt(float64(len(cells))))
	caption := fmt.Sprintf("ply %s: %s to move", row[schema.Ply], row[schema.ToMove])
	if row[schema.WinIn] != "" {
		caption += fmt.Sprintf(" wins in %s: %s", row[schema.WinIn], row[schema.WinLine])
	}
	figure := func(at solver.Point) solver.Figure {
		switch cell := cells[at.Row*side+at.Col]; {
		case cell == 0:
			return solver.Figure{}
		case cell > 0 == (row[schema.ToMove] == "black"):
			return solver.Figure{Look: solver.BlackStone}
		default:
			return solver.Figure{Look: solver.WhiteStone}
		}
	}
	return solver.Picture{Rows: side, Cols: side, Figure: figure, Caption: caption}, err == nil && side > 1 && side*side == len(cells)
}
