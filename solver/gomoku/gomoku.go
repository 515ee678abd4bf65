// Package gomoku replays recorded games of five in a row and compares each verdict with its record.
//
// It reads Piskvork's psq, SGF, PlayOK's PGN, RenjuNet's RIF and move lists, and judges by the
// freestyle, standard, caro and renju rules. The Cells of its Boards are private to it; Rows and Cols
// are the board's size.
//
// The game and its rules are in solver/internal/rules, and the file formats in solver/internal/formats. This package
// makes a puzzle of them: the columns, the generators and the capabilities.
package gomoku

import (
	"github.com/boardmill/boardmill/solver"
	"github.com/boardmill/boardmill/solver/internal/fives"
	"github.com/boardmill/boardmill/solver/internal/formats"
	"github.com/boardmill/boardmill/solver/internal/rules"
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
	sizeNote     = "games with no known size, assumed to be 15×15 (see --size)"
	playedOnNote = "games that go on after a five of assumed freestyle, and may have another rule (see --rule)"
	unusedNote   = "recorded results that were not understood, or that contradict the game's own"
)

// Puzzle returns gomoku.
func Puzzle() *solver.Puzzle {
	return &solver.Puzzle{
		Name:    "gomoku",
		Summary: "who won a recorded game of five in a row?",
		Format:  formats.Format{},
		Columns: []solver.Column{
			sizeColumn:      {Name: "size", Type: solver.Int32},
			ruleColumn:      {Name: "rule", Type: solver.Enum, Values: rules.RuleNames[:]},
			blackColumn:     {Name: "black_player", Type: solver.String, Nullable: true},
			whiteColumn:     {Name: "white_player", Type: solver.String, Nullable: true},
			movesColumn:     {Name: "moves", Type: solver.Int32},
			listColumn:      {Name: "move_list", Type: solver.String},
			winnerColumn:    {Name: "winner", Type: solver.Enum, Values: rules.ResultNames[:]},
			endingColumn:    {Name: "ending", Type: solver.Enum, Values: rules.EndingNames[:]},
			rowColumn:       {Name: "five_row", Type: solver.Int32, Nullable: true},
			colColumn:       {Name: "five_col", Type: solver.Int32, Nullable: true},
			directionColumn: {Name: "direction", Type: solver.Enum, Nullable: true, Values: fives.DirectionNames},
			recordedColumn:  {Name: "recorded_winner", Type: solver.Enum, Nullable: true, Values: rules.ResultNames[:]},
			agreesColumn:    {Name: "agrees", Type: solver.Bool, Nullable: true},
		},
		Variants: []solver.Variant{
			{Name: "replay", Summary: "plays the moves on a word per line", New: func() solver.Solver { return new(replayer) }},
		},
		Answer:  answer,
		Options: append(formats.Options(), tacticsOptions()...),
		Kinds:   kinds(),
		MinSize: rules.MinSize,
		MaxSize: rules.MaxSize,

		Capabilities: capabilities(),
	}
}

func answer(dst []byte, rows *solver.Batch, row int) []byte {
	return append(rows.Columns[winnerColumn].AppendText(dst, row), '\n')
}

// A replayer implements [solver.Solver].
type replayer struct {
	position rules.Position
	list     []byte
}

func (s *replayer) Solve(b solver.Board, out *solver.Batch) {
	g := rules.GameOf(b)
	v := g.Verdict
	if !g.Judged {
		v = s.position.Judge(&g)
	}
	s.list = rules.AppendMoveList(s.list[:0], g.Steps.First(v.Steps), g.Size)

	c := (*[columnCount]solver.Vector)(out.Columns)
	c[sizeColumn].AddInt32(int32(g.Size))
	c[ruleColumn].AddCode(uint8(g.Rule))
	addPlayer(&c[blackColumn], g.Black)
	addPlayer(&c[whiteColumn], g.White)
	c[movesColumn].AddInt32(int32(v.Moves))
	c[listColumn].AddString(s.list)
	c[winnerColumn].AddCode(uint8(v.Winner))
	c[endingColumn].AddCode(uint8(v.Ending))
	if v.Ending == rules.ByFive {
		c[rowColumn].AddInt32(int32(v.Five.Row + 1))
		c[colColumn].AddInt32(int32(v.Five.Col + 1))
		c[directionColumn].AddCode(uint8(v.Five.Direction))
	} else {
		c[rowColumn].AddInt32(solver.NullInt32)
		c[colColumn].AddInt32(solver.NullInt32)
		c[directionColumn].AddCode(solver.NullCode)
	}
	addRecorded(out, g.Recorded, &v)

	if g.AssumedRule {
		out.Note(assumedNote, 1)
		if v.Ending == rules.ByFive && v.Steps < g.Steps.Len() {
			out.Note(playedOnNote, 1)
		}
	}
	if g.AssumedSize {
		out.Note(sizeNote, 1)
	}
	if g.UnusedResult {
		out.Note(unusedNote, 1)
	}
}

// addRecorded adds the recorded result and whether the verdict agrees with it.
func addRecorded(out *solver.Batch, recorded rules.Result, v *rules.Verdict) {
	agrees := &out.Columns[agreesColumn]
	if recorded == rules.NoResult {
		out.Columns[recordedColumn].AddCode(solver.NullCode)
		agrees.AddCode(solver.NullCode)
		return
	}
	out.Columns[recordedColumn].AddCode(uint8(recorded))
	var disagreements int64 // the summary also shows a count of 0
	switch {
	case v.Winner == recorded:
		agrees.AddBool(true)
	case v.Ending == rules.Unfinished:
		agrees.AddCode(solver.NullCode)
	default:
		agrees.AddBool(false)
		disagreements = 1
	}
	out.Note(disagreeNote, disagreements)
}

func addPlayer(column *solver.Vector, name []byte) {
	if len(name) == 0 {
		column.AddNull()
	} else {
		column.AddString(name)
	}
}
