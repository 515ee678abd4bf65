// Package score grades a model's replies to the questions of a data set.
//
// A reply is read from a table or a line of JSON, its final answer is extracted, the puzzle says
// what that means, and the result is tallied and perhaps written as a row.
package score

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"io"
	"runtime"
	"strings"
	"sync"

	"github.com/boardmill/boardmill/internal/schema"
	"github.com/boardmill/boardmill/internal/table"
	"github.com/boardmill/boardmill/pipeline"
	"github.com/boardmill/boardmill/solver"
)

// A Job says which replies to grade, and against what.
type Job struct {
	// Input has the puzzles and the replies' table. Its OnReject gets the replies that cannot be graded.
	pipeline.Input
	// Dataset is the folder that has the answers. Without it each reply has its puzzle and answer.
	Dataset string
	// Split, if not empty, is the only split of the data set that is used.
	Split string
	// Rows, if not nil, gets a table in that Format with a row for each reply.
	// If that is JSON Lines, each line of JSON on standard input is answered before the next is awaited.
	Rows   io.Writer
	Format table.Format
}

// A reply is one row of the input. A value that it lacks is empty.
type reply struct {
	source             string
	line               int64
	id, puzzle, answer string
	text               string
	fault              string // why the row could not be read
}

// A grade is a reply's result.
type grade struct {
	reply
	question  *question // in the data set, or nil
	level     int32     // 0 if there is none
	extracted string
	readable  bool
	correct   bool
}

type scorer struct {
	Job
	key    *answerKey // nil without a data set
	tally  tally
	layout *table.Layout
	writer table.Writer // nil without Rows
	// hasText tells that some table has had a reply that is not empty.
	hasText bool
}

// The columns of the table of grades.
const (
	idColumn = iota
	puzzleColumn
	levelColumn
	answerColumn
	extractedColumn
	correctColumn
)

var gradeColumns = []solver.Column{
	idColumn:        {Name: schema.ID, Type: solver.String, Nullable: true},
	puzzleColumn:    {Name: schema.Puzzle, Type: solver.String},
	levelColumn:     {Name: schema.Level, Type: solver.Int32, Nullable: true},
	answerColumn:    {Name: schema.Answer, Type: solver.String},
	extractedColumn: {Name: schema.Extracted, Type: solver.String, Nullable: true},
	correctColumn:   {Name: schema.Correct, Type: solver.Bool},
}

// Run grades the replies. Its memory grows with the data set, and not with them.
func Run(ctx context.Context, job Job) (summary *Summary, err error) {
	s := &scorer{Job: job, tally: tally{groups: map[groupKey]*groupTally{}}}
	if job.Dataset != "" {
		if s.key, err = readAnswerKey(ctx, job.Puzzles, job.Dataset, job.Split); err != nil {
			return nil, err
		}
	} else if job.Split != "" {
		return nil, errors.New("a split without a data set; expected both")
	}
	if job.Rows != nil {
		s.layout = &table.Layout{Format: job.Format, Columns: gradeColumns}
		s.writer = s.layout.NewWriter(job.Rows, nil)
	}
	if err := s.read(ctx); err != nil {
		return nil, err
	}
	if s.writer != nil {
		if err := s.writer.Close(); err != nil {
			return nil, err
		}
	}
	if s.key != nil {
		s.tally.Missing = s.key.missing()
	}
	return s.tally.summary(), nil
}

// consume grades replies in parallel, and then counts and writes them in order.
func (s *scorer) consume(replies []reply) error {
	grades := make([]grade, len(replies))
	workers := min(max(cmp.Or(s.Workers, runtime.GOMAXPROCS(0)), 1), len(replies))
	var group sync.WaitGroup
	for worker := range workers {
		group.Go(func() {
			for i := worker * len(replies) / workers; i < (worker+1)*len(replies)/workers; i++ {
				grades[i] = s.grade(replies[i])
			}
		})
	}
	group.Wait()
	for i := range grades {
		g := &grades[i]
		if g.fault != "" && s.OnReject != nil {
			s.OnReject(pipeline.Reject{Source: g.source, Line: g.line, Message: g.fault})
		}
		s.tally.add(g)
	}
	return s.write(grades)
}

func (s *scorer) grade(r reply) grade {
	g := grade{reply: r}
	if g.fault != "" {
		return g
	}
	if s.key != nil {
		g.question = s.key.find(r.id)
		if g.question == nil {
			g.fault = fmt.Sprintf("the id %.40q; expected one of %s", r.id, s.key.name)
			return g
		}
		solution := s.key.solutions[g.question.solution]
		g.puzzle, g.level, g.answer = solution.puzzle, solution.level, solution.answer
	}
	p, err := s.Puzzles.Find(g.puzzle)
	if err != nil || g.puzzle == "" {
		g.fault = fmt.Sprintf("the puzzle %.40q; expected the name of one, or a data set to look the id up in", g.puzzle)
		return g
	}
	parse := parser(plainWords)
	if p.Reply != nil {
		parse = p.Reply.Parse
	}
	wanted, ok := parse(g.answer)
	if !ok {
		g.fault = fmt.Sprintf("the answer %.40q; expected one that %s can have", g.answer, p.Name)
		return g
	}
	g.answer = wanted
	g.extracted, g.readable = extract(r.text, parse)
	g.correct = g.readable && g.extracted == wanted
	return g
}

// plainWords is the parser of a puzzle that has none. It passes over letter case, spacing and markup at the ends.
func plainWords(text string) (string, bool) {
	words := strings.Join(strings.Fields(strings.Trim(strings.ToLower(text), "*`. \r\n")), " ")
	return words, words != ""
}

func (s *scorer) write(grades []grade) error {
	if s.writer == nil || len(grades) == 0 {
		return nil
	}
	to := solver.NewBatch(gradeColumns).Columns
	addText := func(v *solver.Vector, text string) {
		if text == "" && v.Nullable {
			v.AddNull()
		} else {
			v.AddString([]byte(strings.ToValidUTF8(text, "\uFFFD")))
		}
	}
	for _, g := range grades {
		addText(&to[idColumn], g.id)
		addText(&to[puzzleColumn], g.puzzle)
		addText(&to[answerColumn], g.answer)
		addText(&to[extractedColumn], g.extracted)
		if g.level == 0 {
			to[levelColumn].AddNull()
		} else {
			to[levelColumn].AddInt32(g.level)
		}
		to[correctColumn].AddBool(g.correct)
	}
	block, err := s.layout.Encode(table.Chunk{Columns: table.Vectors(to)})
	if err != nil {
		return err
	}
	return s.writer.Write(block)
}
