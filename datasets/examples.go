package datasets

import (
	"bytes"
	"encoding/hex"
	"slices"

	"github.com/zeebo/xxh3"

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
	splits    []uint8
	boards    solver.Vector // in the judge's text
	witnesses solver.Vector
	grouped   bool   // a row has a value in the column to split by
	text      []byte // scratch space
}

// prepare works out each row's id, split and witness.
func (e *examples) prepare(rows *pipeline.Rows, splitter splitter, job *Job) {
	p := rows.Puzzle
	splitBy := job.SplitBy
	// Positions are kept apart one by one. Keeping whole families apart as well would often leave a split empty.
	byFamily := p.Family != nil && !job.takesPositions(p)
	e.rows = rows
	e.ids = e.ids[:0]
	e.splits = e.splits[:0]
	e.grouped = false
	e.boards.Reset()
	e.witnesses.Reset()
	canonical := canonicalOf(p)
	group := groupColumn(rows, splitBy)
	for row, source := range rows.All() {
		b := rows.Boards[row]
		e.text = p.Format.Append(e.text[:0], b)
		e.boards.AddString(e.text)

		e.text = append(e.text[:0], p.Name...)
		e.text = append(e.text, '\n')
		e.text = canonical(e.text, b)
		id := xxh3.Hash128(e.text)
		e.ids = append(e.ids, id)

		// Rows with the same key get the same split.
		switch {
		case splitBy == schema.Source:
			e.text = append(e.text[:0], source...)
			e.grouped = true
		case group != nil && hasValue(group, row):
			e.text = group.AppendText(e.text[:0], row)
			e.grouped = true
		case byFamily:
			e.text = p.Family(e.text[:0], b)
		default:
			e.text = appendID(e.text[:0], id)
		}
		e.splits = append(e.splits, splitter.splitOf(e.text))

		e.text = e.text[:0]
		if p.Witness != nil {
			e.text = p.Witness.Append(e.text, b, rows.Batch, row)
		}
		e.witnesses.AddString(e.text)
	}
}

func canonicalOf(p *solver.Puzzle) func(dst []byte, b solver.Board) []byte {
	if p.Canonical == nil {
		return p.Format.Append
	}
	return p.Canonical
}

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

func appendID(dst []byte, id xxh3.Uint128) []byte {
	digits := id.Bytes()
	return hex.AppendEncode(dst, digits[:])
}

// addRow adds one example to the columns of a data set, and returns about how many bytes it takes.
func (e *examples) addRow(to []solver.Vector, row int) (size int) {
	p := e.rows.Puzzle
	board := e.boards.Bytes(row)
	to[recordColumn].AddInt64(e.rows.Records[row])
	to[lineColumn].AddInt64(e.rows.Batch.Lines[row])
	e.text = appendID(e.text[:0], e.ids[row])
	to[idColumn].AddString(e.text)
	to[splitColumn].AddCode(e.splits[row])
	to[boardColumn].AddString(board)

	e.text = p.Answer(e.text[:0], e.rows.Batch, row)
	to[answerColumn].AddString(bytes.TrimSuffix(e.text, []byte{'\n'}))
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
