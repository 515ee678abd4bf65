// Package score grades models' replies to the questions of a data set, and compares the models.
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

	"github.com/boardmill/boardmill/internal/pathname"
	"github.com/boardmill/boardmill/internal/schema"
	"github.com/boardmill/boardmill/internal/table"
	"github.com/boardmill/boardmill/pipeline"
	"github.com/boardmill/boardmill/solver"
)

// A Job says which replies to grade, and against what.
type Job struct {
	// Input has the puzzles and the replies' table. Its OnReject gets the replies that cannot be graded.
	pipeline.Input
	// Replies names the column of replies, or a path into one. It is "reply" if empty.
	Replies string
	// Dataset is the folder that has the answers. Without it each reply has its puzzle and answer.
	Dataset string
	// Split, if not empty, is the only split of the data set that is used.
	Split string
	// Rows, if not nil, gets a table in that Format with a row for each reply.
	// If that is JSON Lines, each line of JSON on standard input is answered before the next is awaited.
	Rows   io.Writer
	Format table.Format
}

// A row is one row of the input. A value that it lacks is empty.
type row struct {
	source string
	line   int64
	model  string
	question
	replies   []string // at least one
	extracted []string // for each reply its answer, or "" if it is unreadable
	fault     error    // why the row cannot be graded
}

type scorer struct {
	Job
	key     *answerKey     // nil without a data set
	names   pathname.Names // of the files that are models
	tally   Tally
	unknown int64
	lists   int64 // the rows with several replies and no id that have been written
	layout  *table.Layout
	writer  table.Writer // nil without Rows
}

// Run grades the replies. Its memory grows with the data set, the ids and the groups, and not with the replies.
func Run(ctx context.Context, job Job) (summary *Summary, err error) {
	job.Replies = cmp.Or(job.Replies, schema.Reply)
	s := &scorer{Job: job, names: pathname.New(job.Paths)}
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
	summary = s.tally.Summary()
	summary.Unknown = s.unknown
	if s.key != nil {
		summary.Missing = s.key.missing(&s.tally)
	}
	return summary, nil
}

// consume grades rows in parallel, and then counts and writes them in order.
func (s *scorer) consume(rows []row) error {
	workers := min(max(cmp.Or(s.Workers, runtime.GOMAXPROCS(0)), 1), len(rows))
	var group sync.WaitGroup
	for worker := range workers {
		group.Go(func() {
			for i := worker * len(rows) / workers; i < (worker+1)*len(rows)/workers; i++ {
				s.grade(&rows[i])
			}
		})
	}
	group.Wait()
	for _, r := range rows {
		if r.fault == nil {
			s.tally.add(r.model, r.question, r.extracted)
			continue
		}
		s.unknown++
		if s.OnReject != nil {
			s.OnReject(pipeline.Reject{Source: r.source, Line: r.line, Message: r.fault.Error()})
		}
	}
	return s.write(rows)
}

// grade completes a row's question, and sets its extracted answers or its fault.
func (s *scorer) grade(r *row) {
	r.extracted = make([]string, len(r.replies))
	if r.fault == nil && s.key != nil {
		r.question, r.fault = s.key.find(r.id)
	}
	if r.fault != nil {
		return
	}
	var parse parser
	if parse, r.fault = r.resolve(s.Puzzles); r.fault != nil {
		return
	}
	for i, reply := range r.replies {
		r.extracted[i] = extract(reply, parse)
	}
}

// resolve puts a question's answer as the judge writes it, and returns the parser of its puzzle.
func (q *question) resolve(puzzles solver.Registry) (parser, error) {
	p, err := puzzles.Find(q.puzzle)
	if err != nil || q.puzzle == "" {
		return nil, fmt.Errorf("the puzzle %.40q; expected the name of one, or a data set to look the id up in", q.puzzle)
	}
	parse := parser(plainWords)
	if p.Reply != nil {
		parse = p.Reply.Parse
	}
	answer, ok := parse(q.answer)
	if !ok {
		return nil, fmt.Errorf("the answer %.40q; expected one that %s can have", q.answer, p.Name)
	}
	q.puzzle, q.answer = p.Name, answer
	return parse, nil
}

// plainWords is the parser of a puzzle that has none. It passes over letter case, spacing and markup at the ends.
func plainWords(text string) (string, bool) {
	words := strings.Join(strings.Fields(strings.Trim(strings.ToLower(text), "*`. \r\n")), " ")
	return words, words != ""
}
