package score

import (
	"bufio"
	"bytes"
	"context"
	"errors"
	"fmt"
	"io"
	"slices"
	"strings"

	"github.com/boardmill/boardmill/internal/schema"
	"github.com/boardmill/boardmill/internal/table"
	"github.com/boardmill/boardmill/internal/tabular"
	"github.com/boardmill/boardmill/pipeline"
)

// replyColumns are the columns that a reply is read from.
var replyColumns = []string{schema.ID, schema.Puzzle, schema.Answer, schema.Reply}

// set takes the value of the column with that index among the replyColumns.
func (r *reply) set(column int, value tabular.Value) {
	switch text := string(tabular.UTF8(value.Text)); replyColumns[column] {
	case schema.ID:
		r.id = text
	case schema.Puzzle:
		r.puzzle = text
	case schema.Answer:
		r.answer = text
	case schema.Reply:
		r.text = text
	}
}

// read grades all replies.
func (s *scorer) read(ctx context.Context) error {
	if s.Rows != nil && s.Format == table.JSONL && slices.Equal(s.Paths, []string{"-"}) {
		const bufferSize = 64 << 10
		stdin := bufio.NewReaderSize(interruptible(ctx, s.Stdin), bufferSize)
		s.Stdin = stdin
		if first, err := stdin.Peek(1); err != nil || bytes.ContainsAny(first, "{ \t\r\n") {
			return s.answerLines(stdin)
		}
	}
	err := pipeline.Files(ctx, s.Input, func(file pipeline.File) error {
		if err := s.readFile(ctx, file); err != nil {
			return fmt.Errorf("%s: %w", file.Name, err)
		}
		return nil
	})
	if err == nil && !s.hasText {
		return errors.New("no replies; expected a table with the columns " + s.wantedColumns())
	}
	return err
}

func (s *scorer) wantedColumns() string {
	if s.key != nil {
		return "id and reply"
	}
	return "puzzle, answer and reply, or else a data set"
}

// readFile grades a table. In a folder or an archive, a file that has no column of replies is passed over.
func (s *scorer) readFile(ctx context.Context, file pipeline.File) error {
	t, err := tabular.Open(file.Content, replyColumns...)
	if fault, ok := errors.AsType[*tabular.Error](err); ok && fault.Code == tabular.Unsupported {
		t, err = new(tabular.Table), nil
	}
	if err != nil {
		return err
	}
	has := func(name string) bool {
		i := tabular.Find(t.Names(), name)
		return i >= 0 && !t.Columns[i].Unseen
	}
	switch {
	case !has(schema.Reply) && !file.Named:
		if s.OnWarning != nil {
			s.OnWarning(file.Name + " has no column reply, and is skipped")
		}
		return nil
	case !has(schema.Reply), s.key != nil && !has(schema.ID), s.key == nil && !has(schema.Puzzle):
		return errors.New("no replies; expected a table with the columns " + s.wantedColumns())
	}
	return s.readTable(ctx, file.Name, t)
}

func (s *scorer) readTable(ctx context.Context, source string, t *tabular.Table) error {
	var inTable, inReply []int // the indexes of the columns that the table has
	for column, name := range replyColumns {
		if i := tabular.Find(t.Names(), name); i >= 0 {
			inTable, inReply = append(inTable, i), append(inReply, column)
		}
	}
	var rows int64
	for batch, err := range t.Scan(inTable) {
		if err != nil {
			return err
		}
		replies := make([]reply, batch.Rows)
		for row := range replies {
			rows++
			r := &replies[row]
			r.source, r.line = source, rows
			for i, column := range inReply {
				r.set(column, batch.Columns[i][row])
			}
			s.hasText = s.hasText || r.text != ""
		}
		for row, record := range batch.Records {
			replies[row].line = int64(record.Line) + 1
			if record.Fault != nil {
				replies[row].fault = record.Fault.Message
			}
		}
		if err := errors.Join(ctx.Err(), s.consume(replies)); err != nil {
			return err
		}
	}
	return nil
}

// interruptible returns a reader whose reads fail when ctx ends, even one that is waiting.
func interruptible(ctx context.Context, in io.Reader) io.Reader {
	r, w := io.Pipe()
	context.AfterFunc(ctx, func() { w.CloseWithError(ctx.Err()) })
	go func() {
		_, err := io.Copy(w, in)
		w.CloseWithError(err)
	}()
	return r
}

// answerLines serves a caller that waits for each answer before it sends more. So nothing is read ahead to
// tell the format or the columns, and every line that is not blank gets an answer, whatever it holds.
func (s *scorer) answerLines(in *bufio.Reader) error {
	const mostReplies = 1024 // that are answered in one write
	decoder := (&tabular.Dialect{Syntax: tabular.JSONLines, Width: 1}).NewDecoder(nil)
	var batch tabular.Batch
	var replies []reply
	for number := int64(1); ; number++ {
		line, readErr := in.ReadBytes('\n')
		if line = bytes.TrimSpace(line); len(line) > 0 {
			r := reply{source: "stdin", line: number, fault: `a line without a reply; expected a JSON object with the key "reply"`}
			if decoder.Decode(&batch, line, 0, len(line), true); batch.Rows == 1 && batch.Records[0].Fault == nil {
				r.setMembers(tabular.Value{Text: line, Kind: tabular.Nested})
			}
			replies = append(replies, r)
		}
		waiting, _ := in.Peek(in.Buffered()) // what is buffered is there without a read
		if bytes.IndexByte(waiting, '\n') < 0 || len(replies) == mostReplies {
			if err := s.consume(replies); err != nil {
				return err
			}
			replies = replies[:0]
		}
		if errors.Is(readErr, io.EOF) {
			return nil
		} else if readErr != nil {
			return readErr
		}
	}
}

// setMembers takes the values of a JSON object. One with a reply, be it null, has no fault.
func (r *reply) setMembers(object tabular.Value) {
	for key, value := range object.Items() {
		if column := tabular.Find(replyColumns, string(key)); column >= 0 {
			r.set(column, value)
		}
		if strings.EqualFold(string(key), schema.Reply) {
			r.fault = ""
		}
	}
}
