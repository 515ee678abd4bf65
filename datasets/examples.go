package datasets

import (
	"bytes"
	"slices"
	"strings"

	"github.com/zeebo/xxh3"

	"github.com/boardmill/boardmill/internal/boardid"
	"github.com/boardmill/boardmill/internal/schema"
	"github.com/boardmill/boardmill/pipeline"
	"github.com/boardmill/boardmill/solver"
)

// The columns of a data set that follow the source. Then come the puzzle's and the kept ones.
const (
	recordColumn = iota
	lineColumn
	idColumn
	splitColumn
	boardColumn
	questionColumn
	answerColumn
	witnessColumn
	commonColumns // the number of the above
)

func columnsOf(rows *pipeline.Rows, splits []Split) []solver.Column {
	columns := append([]solver.Column{
		recordColumn:   {Name: schema.Record, Type: solver.Int64},
		lineColumn:     {Name: schema.Line, Type: solver.Int64},
		idColumn:       {Name: schema.ID, Type: solver.String},
		splitColumn:    {Name: schema.Split, Type: solver.Enum, Values: splitNames(splits)},
		boardColumn:    {Name: schema.Board, Type: solver.String},
		questionColumn: {Name: schema.Question, Type: solver.String},
		answerColumn:   {Name: schema.Answer, Type: solver.String},
		witnessColumn:  {Name: schema.Witness, Type: solver.String, Nullable: true},
	}, rows.Puzzle.Columns...)
	for i := range rows.Kept {
		columns = append(columns, rows.Kept[i].Column)
	}
	return columns
}

// examples holds what can be worked out about some rows in parallel, before their duplicates are known.
type examples struct {
	rows      *pipeline.Rows
	ids       []xxh3.Uint128
	groups    []groups
	splits    []uint8
	boards    solver.Vector // in the judge's text
	answers   solver.Vector
	witnesses solver.Vector
	grouped   bool // a row has a value in the column to split by
	byPlayers bool // a game has none, and is split by its players
	hasher    boardid.Hasher
	text      []byte // scratch space
}

// prepare works out each row's id and split, and unless it is a game of positions its texts.
func (e *examples) prepare(rows *pipeline.Rows, splitter splitter, job *Job) {
	p := rows.Puzzle
	e.rows = rows
	e.ids, e.groups, e.splits = e.ids[:0], e.groups[:0], e.splits[:0]
	e.boards.Reset()
	e.answers.Reset()
	e.witnesses.Reset()
	for _, b := range rows.Boards {
		e.ids = append(e.ids, e.hasher.Board(p, b))
	}
	e.findGroups(splitter, job)
	if job.takesPositions(p) {
		return
	}
	for row, b := range rows.Boards {
		e.splits = append(e.splits, splitter.splitOf(e.groups[row]))
		e.text = p.Format.Append(e.text[:0], b)
		e.boards.AddString(e.text)
		e.text = p.Answer(e.text[:0], rows.Batch, row)
		e.answers.AddString(bytes.TrimSuffix(e.text, []byte{'\n'}))
		e.text = e.text[:0]
		if p.Witness != nil {
			e.text = p.Witness.Append(e.text, b, rows.Batch, row)
		}
		e.witnesses.AddString(e.text)
	}
}

// findGroups takes each row's key from the first of these that it has: the column to split by, its players, its family, its id.
func (e *examples) findGroups(splitter splitter, job *Job) {
	p := e.rows.Puzzle
	column := groupColumn(e.rows, job.SplitBy)
	var players []*solver.Vector
	for i, c := range p.Columns {
		if job.SplitBy == schema.Player && strings.HasSuffix(c.Name, playerSuffix) {
			players = append(players, &e.rows.Batch.Columns[i])
		}
	}
	e.grouped, e.byPlayers = false, false
	for row, source := range e.rows.All() {
		var named []group
		for _, player := range players {
			if hasValue(player, row) {
				named = append(named, splitter.groupOf(player.AppendText(e.text[:0], row)))
			}
		}
		switch {
		case job.SplitBy == schema.Source:
			e.text, e.grouped = append(e.text[:0], source...), true
		case column != nil && hasValue(column, row):
			e.text, e.grouped = column.AppendText(e.text[:0], row), true
		case len(named) > 0:
			e.groups, e.byPlayers = append(e.groups, groups{named[0], named[len(named)-1]}), true
			continue
		case p.Family != nil && !job.takesPositions(p): // what games of one family share is left out of their positions
			e.text = p.Family(e.text[:0], e.rows.Boards[row])
		default:
			e.text = boardid.Append(e.text[:0], e.ids[row])
		}
		g := splitter.groupOf(e.text)
		e.groups = append(e.groups, groups{g, g})
	}
	if len(players) > 0 && job.keepsSplitBy {
		// Games have columns of their own for their players, beside which this one would nearly always be null.
		e.rows.Kept = e.rows.Kept[:len(e.rows.Kept)-1]
	}
}

// playerSuffix ends the names of a puzzle's columns that hold a game's players.
const playerSuffix = "_" + schema.Player

// hasValue reports whether a row is neither null nor an empty string.
func hasValue(v *solver.Vector, row int) bool {
	return !v.IsNull(row) && (v.Type != solver.String || len(v.Bytes(row)) > 0)
}

// groupColumn returns the column of that name: a kept one, with or without its prefix, or else the puzzle's.
func groupColumn(rows *pipeline.Rows, name string) *solver.Vector {
	hasName := func(v solver.Vector) bool { return v.Name == name || v.Name == schema.KeptPrefix+name }
	for _, columns := range [][]solver.Vector{rows.Kept, rows.Batch.Columns} {
		if at := slices.IndexFunc(columns, hasName); at >= 0 {
			return &columns[at]
		}
	}
	return nil
}

// addRow adds one example to the columns of a data set, and returns about how many bytes it takes.
func (e *examples) addRow(to []solver.Vector, row int) (size int) {
	p := e.rows.Puzzle
	board := e.boards.Bytes(row)
	to[recordColumn].AddInt64(e.rows.Records[row])
	to[lineColumn].AddInt64(e.rows.Batch.Lines[row])
	e.text = boardid.Append(e.text[:0], e.ids[row])
	to[idColumn].AddString(e.text)
	to[splitColumn].AddCode(e.splits[row])
	to[boardColumn].AddString(board)

	to[answerColumn].AddString(e.answers.Bytes(row))
	if witness := e.witnesses.Bytes(row); len(witness) > 0 {
		to[witnessColumn].AddString(witness)
	} else {
		to[witnessColumn].AddNull()
	}
	e.text = append(e.text[:0], questionOf(p, e.rows.Boards[row])...)
	e.text = append(e.text, "\n\n"...)
	e.text = append(e.text, board...)
	to[questionColumn].AddString(e.text)
	size = len(e.text) + len(board) + len(e.witnesses.Bytes(row))

	results := e.rows.Batch.Columns
	size += copyRow(to[commonColumns:], results, row)
	return size + copyRow(to[commonColumns+len(results):], e.rows.Kept, row)
}

// copyRow adds a row of some columns to the first of others, and returns about how many bytes it takes.
func copyRow(to, from []solver.Vector, row int) (size int) {
	for i := range from {
		size += copyValue(&to[i], &from[i], row)
	}
	return size
}

func questionOf(p *solver.Puzzle, b solver.Board) string {
	if p.Question == nil {
		return p.Name + ": " + p.Summary
	}
	return p.Question(b)
}

// copyValue adds a row's value to another column, and returns about how many bytes it takes.
func copyValue(to, from *solver.Vector, row int) (size int) {
	const fixedSize = 8 // a number, or a string's offset
	switch {
	case from.IsNull(row):
		to.AddNull()
	case from.Type == solver.String:
		to.AddString(from.Bytes(row))
		size = len(from.Bytes(row))
	case from.Type == solver.Int32:
		to.AddInt32(from.Int32s[row])
	case from.Type == solver.Int64:
		to.AddInt64(from.Int64s[row])
	default:
		to.AddCode(from.Codes[row])
	}
	return size + fixedSize
}
