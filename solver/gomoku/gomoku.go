// Package gomoku replays recorded games of five in a row and compares each verdict with its record.
//
// It reads Piskvork's psq, SGF and move lists, and judges by the freestyle, standard, caro and
// renju rules. The Cells of its Boards are private to it; Rows and Cols are the board's size.
package gomoku

import (
	"fmt"
	"strconv"

	"github.com/boardmill/boardmill/solver"
	"github.com/boardmill/boardmill/solver/internal/fives"
)

const (
	minSize     = 5
	defaultSize = 15
	maxSize     = 26 // a letter for each column
)

const (
	sizeColumn = iota
	ruleColumn
	blackColumn
	whiteColumn
	movesColumn
	listColumn
	winnerColumn
	endingColumn
	rowColumn
	colColumn
	directionColumn
	recordedColumn
	agreesColumn
	columnCount
)

// The counts of a run's summary.
const (
	disagreeNote = "verdicts that disagree with their records"
	assumedNote  = "games with no known rule, assumed to be freestyle (see --rule)"
	offBoardNote = "games lost by a move off a board assumed to be 15x15 (see --size)"
)

// Puzzle returns gomoku.
func Puzzle() *solver.Puzzle {
	return &solver.Puzzle{
		Name:    "gomoku",
		Summary: "who won a recorded game of five in a row?",
		Format:  format{},
		Columns: []solver.Column{
			sizeColumn:      {Name: "size", Type: solver.Int32},
			ruleColumn:      {Name: "rule", Type: solver.Enum, Values: ruleNames[:]},
			blackColumn:     {Name: "black_player", Type: solver.String, Nullable: true},
			whiteColumn:     {Name: "white_player", Type: solver.String, Nullable: true},
			movesColumn:     {Name: "moves", Type: solver.Int32},
			listColumn:      {Name: "move_list", Type: solver.String},
			winnerColumn:    {Name: "winner", Type: solver.Enum, Values: resultNames[:]},
			endingColumn:    {Name: "ending", Type: solver.Enum, Values: endingNames[:]},
			rowColumn:       {Name: "five_row", Type: solver.Int32, Nullable: true},
			colColumn:       {Name: "five_col", Type: solver.Int32, Nullable: true},
			directionColumn: {Name: "direction", Type: solver.Enum, Nullable: true, Values: fives.DirectionNames},
			recordedColumn:  {Name: "recorded_winner", Type: solver.Enum, Nullable: true, Values: resultNames[:]},
			agreesColumn:    {Name: "agrees", Type: solver.Bool, Nullable: true},
		},
		Variants: []solver.Variant{
			{Name: "replay", Summary: "plays the moves on a word per line", New: func() solver.Solver { return new(referee) }},
		},
		Answer: answer,
		Options: []solver.Option{
			{Name: "rule", Summary: "the rule of gomoku games, whatever their records say: freestyle, standard, caro or renju", Check: checkRule},
			{Name: "size", Summary: "the board size of gomoku games that state none, 5 to 26 (default 15)", Check: checkSize},
		},
		Kinds:   kinds(),
		MinSize: minSize, MaxSize: maxSize,

		Capabilities: capabilities(),
	}
}

func checkRule(value string) error {
	if ruleCalled(value) == noRule {
		return fmt.Errorf("%q is no rule; expected freestyle, standard, caro or renju", value)
	}
	return nil
}

func checkSize(value string) error {
	if size, err := strconv.Atoi(value); err != nil || size < minSize || size > maxSize {
		return fmt.Errorf("%q is no size of a gomoku board; expected %d to %d", value, minSize, maxSize)
	}
	return nil
}

func answer(dst []byte, rows *solver.Batch, row int) []byte {
	return append(rows.Columns[winnerColumn].AppendText(dst, row), '\n')
}

// A referee is the Solver.
type referee struct {
	position position
	list     []byte
}

func (s *referee) Solve(b solver.Board, out *solver.Batch) {
	g := gameOf(b)
	v := s.position.replay(&g)
	s.list = appendMoveList(s.list[:0], g.steps.first(v.steps), g.size)

	c := (*[columnCount]solver.Vector)(out.Columns)
	c[sizeColumn].AddInt32(int32(g.size))
	c[ruleColumn].AddCode(uint8(g.rule))
	addPlayer(&c[blackColumn], g.black)
	addPlayer(&c[whiteColumn], g.white)
	c[movesColumn].AddInt32(int32(v.moves))
	c[listColumn].AddString(s.list)
	c[winnerColumn].AddCode(uint8(v.winner))
	c[endingColumn].AddCode(uint8(v.ending))
	row, col, direction := int32(v.five.Row+1), int32(v.five.Col+1), uint8(v.five.Direction)
	if v.ending != byFive {
		row, col, direction = solver.NullInt32, solver.NullInt32, solver.NullCode
	}
	c[rowColumn].AddInt32(row)
	c[colColumn].AddInt32(col)
	c[directionColumn].AddCode(direction)

	recorded, agrees, disagreements := uint8(g.recorded), uint8(solver.NullCode), int64(0)
	switch {
	case g.recorded == noResult:
		recorded = solver.NullCode
	case v.winner == g.recorded:
		agrees = 1
	case v.ending != unfinished:
		agrees, disagreements = 0, 1
	}
	c[recordedColumn].AddCode(recorded)
	c[agreesColumn].AddCode(agrees)

	if g.recorded != noResult {
		out.Note(disagreeNote, disagreements)
	}
	if g.assumed&assumedRule != 0 {
		out.Note(assumedNote, 1)
	}
	if g.assumed&assumedSize != 0 && v.ending == byIllegalMove && !g.steps.at(v.steps-1).isOn(g.size) {
		out.Note(offBoardNote, 1)
	}
}

func addPlayer(column *solver.Vector, name []byte) {
	if len(name) == 0 {
		column.AddNull()
	} else {
		column.AddString(name)
	}
}
