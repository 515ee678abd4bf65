package datasets

import (
	"github.com/zeebo/xxh3"

	"github.com/boardmill/boardmill/internal/boardid"
	"github.com/boardmill/boardmill/internal/schema"
	"github.com/boardmill/boardmill/pipeline"
	"github.com/boardmill/boardmill/solver"
)

// generatedSource is the source of every generated row.
const generatedSource = "generated"

// The columns that generated rows have in place of kept ones.
const (
	levelColumn = iota
	groupIDColumn
	promptColumn
)

var generatedColumns = []solver.Column{
	levelColumn:   {Name: schema.Level, Type: solver.Int32},
	groupIDColumn: {Name: schema.Group, Type: solver.String},
	promptColumn:  {Name: schema.Prompt, Type: solver.String},
}

// generatedRows holds boards that have been chosen for a data set.
type generatedRows struct {
	puzzle      *solver.Puzzle
	firstRecord int64
	boards      []generatedBoard
}

type generatedBoard struct {
	solver.Board
	level int
	group xxh3.Uint128 // the key of the group's first board
	split uint8
}

func (g *generatedRows) add(c candidate, h hand) {
	for _, b := range c.boards[h.from:h.to] {
		g.boards = append(g.boards, generatedBoard{b, c.dealer.level, c.keys[0], uint8(h.split)})
	}
}

// prepare solves the boards, and makes examples of them.
func (g *generatedRows) prepare(e *examples, builder *builder) error {
	p := g.puzzle
	rows := &pipeline.Rows{
		Puzzle:  p,
		Variant: &p.Variants[0],
		Batch:   solver.NewBatch(p.Columns),
		Sources: []pipeline.SourceRun{{Source: generatedSource, Rows: len(g.boards)}},
		Kept:    solver.NewBatch(generatedColumns).Columns,
	}
	solve := rows.Variant.New()
	var text []byte
	for i, b := range g.boards {
		solve.Solve(b.Board, rows.Batch)
		rows.Boards = append(rows.Boards, b.Board)
		rows.Records = append(rows.Records, g.firstRecord+int64(i))
		rows.Kept[levelColumn].AddInt32(int32(b.level))
		text = boardid.Append(text[:0], b.group)
		rows.Kept[groupIDColumn].AddString(text)
		text = appendPrompt(text[:0], p, b.Board)
		rows.Kept[promptColumn].AddString(text)
	}
	rows.Batch.Lines = rows.Records
	if err := p.CheckRows(rows.Batch, len(g.boards)); err != nil {
		return err
	}
	e.prepare(rows, builder.splitter, &builder.Job)
	for i, b := range g.boards {
		e.splits[i] = b.split
	}
	return nil
}

// appendPrompt appends the question, the board, and the form in which the answer is wanted.
func appendPrompt(dst []byte, p *solver.Puzzle, b solver.Board) []byte {
	question := questionOf(p, b)
	form := "your answer"
	if p.Reply != nil {
		form = p.Reply.Form
		if p.Reply.Question != "" {
			question = p.Reply.Question
		}
	}
	dst = append(dst, question...)
	dst = append(dst, "\n\n"...)
	dst = p.Format.Append(dst, b)
	dst = append(dst, "\n\nEnd your reply with one line of the form \"Answer: …\", where … is "...)
	dst = append(dst, form...)
	return append(dst, '.')
}
