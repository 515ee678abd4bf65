package score

import (
	"bufio"
	"bytes"
	"cmp"
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"regexp"
	"slices"
	"strconv"
	"strings"

	"github.com/boardmill/boardmill/internal/human"
	"github.com/boardmill/boardmill/internal/schema"
	"github.com/boardmill/boardmill/internal/table"
	"github.com/boardmill/boardmill/internal/tabular"
	"github.com/boardmill/boardmill/pipeline"
)

// batchID is the key under which batch APIs give back the id of a request. Their "id" is their own.
const batchID = "custom_id"

// The indexes of the columns that a row is read from, among those that scorer.columns returns.
const (
	replyField = iota
	batchIDField
	idField
	puzzleField
	answerField
	modelField
	groupField
	levelField
	fieldCount
)

func (s *scorer) columns() []string {
	return []string{
		replyField: s.Replies, batchIDField: batchID, idField: schema.ID, puzzleField: schema.Puzzle, answerField: schema.Answer,
		modelField: schema.Model, groupField: schema.Group, levelField: schema.Level,
	}
}

// A layout says where the rows of a table have their values.
type layout struct {
	indexes [fieldCount]int // of the table's columns, or -1
	path    string          // from the replies' column to the replies
	untyped bool            // a list can only be written as a string, as in CSV
}

func (s *scorer) layoutOf(names []string) (l layout) {
	for field, name := range s.columns() {
		l.indexes[field] = tabular.Find(names, name)
	}
	l.indexes[replyField], l.path = tabular.NewIndex(names).FindPath(s.Replies)
	return l
}

// fill takes a row's values. It reports whether the row has a reply, be it null; one that has none gets an empty one.
func (l layout) fill(r *row, valueOf func(column int) tabular.Value) (hasReply bool) {
	text := func(field int) string {
		if l.indexes[field] < 0 {
			return ""
		}
		return string(tabular.UTF8(valueOf(l.indexes[field]).Text))
	}
	r.id, r.puzzle, r.answer = cmp.Or(text(batchIDField), text(idField)), text(puzzleField), text(answerField)
	r.model, r.group = cmp.Or(text(modelField), r.model), text(groupField)
	if level, err := strconv.ParseInt(text(levelField), 10, 32); err == nil && level > 0 {
		r.level = int32(level)
	}
	if column := l.indexes[replyField]; column >= 0 {
		value := valueOf(column)
		if l.untyped && (l.path != "" || isListOfStrings(value.Text)) {
			value.Kind = tabular.Nested
		}
		if l.untyped && value.Kind != tabular.Nested && printedList.Match(value.Text) {
			r.fault = errors.New("a list of replies that is not JSON; expected one as json.dumps writes it, or a row for each reply")
		}
		r.addReplies(value, l.path)
	}
	hasReply = len(r.replies) > 0 || r.fault != nil
	if len(r.replies) == 0 {
		r.replies = []string{""}
	}
	return hasReply
}

// isListOfStrings tells a list of replies from one reply such as omok's [1, 3, 4].
func isListOfStrings(text []byte) bool {
	return bytes.HasPrefix(text, []byte("[")) && json.Unmarshal(text, new([]string)) == nil
}

// printedList matches a list of strings as Python, NumPy and DuckDB print it. Taken for one reply, only its last would count.
var printedList = regexp.MustCompile(`(?s)^\[(['"].*['"],?\s+(['"]|None|NULL)|(None|NULL),?\s).*\]$`)

// addReplies adds what a value holds at a path, through any lists. Unlike Value.At it tells a null, which is
// an empty reply, from an item without the key, such as a block of thinking beside the block of text.
func (r *row) addReplies(v tabular.Value, path string) {
	if path == "" && v.Kind != tabular.Nested {
		r.replies = append(r.replies, string(tabular.UTF8(v.Text)))
		return
	}
	name, rest, _ := strings.Cut(path, ".")
	var keys []string // of an object at the end of the path
	for key, item := range v.Items() {
		switch {
		case key == nil:
			r.addReplies(item, path)
		case path == "":
			keys = append(keys, string(key))
		case strings.EqualFold(string(key), name):
			r.addReplies(item, rest)
		}
	}
	if len(keys) > 0 {
		r.fault = fmt.Errorf("an object with the keys %.200q; expected a reply's text, to which --column can give the path", strings.Join(keys, ", "))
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
	found := false
	err := pipeline.Files(ctx, s.Input, func(file pipeline.File) error {
		isTable, err := s.readFile(ctx, file)
		if err != nil {
			return fmt.Errorf("%s: %w", file.Name, err)
		}
		found = found || isTable
		return nil
	})
	if err == nil && !found {
		return errors.New("no replies; expected a table with " + s.wantedColumns())
	}
	return err
}

func (s *scorer) wantedColumns() string {
	if s.key != nil {
		return "the columns id and " + s.Replies + " (--column names the replies')"
	}
	return "the columns puzzle, answer and " + s.Replies + " (--column names the replies'), or else --dataset"
}

// readFile grades a table. In a folder or an archive, a file that has no column of replies is passed over.
func (s *scorer) readFile(ctx context.Context, file pipeline.File) (isTable bool, err error) {
	expected := s.columns()
	expected[replyField], _, _ = strings.Cut(s.Replies, ".")
	t, err := tabular.Open(file.Content, expected...)
	if fault, ok := errors.AsType[*tabular.Error](err); ok && fault.Code == tabular.Unsupported {
		t, err = new(tabular.Table), nil
	}
	if err != nil {
		return false, err
	}
	l := s.layoutOf(t.Names())
	l.untyped = t.Untyped
	has := func(field int) bool { return l.indexes[field] >= 0 && !t.Columns[l.indexes[field]].Unseen }
	switch {
	case !has(replyField) && !file.Named:
		if s.OnWarning != nil {
			s.OnWarning(file.Name + " has no column " + s.Replies + ", and is skipped")
		}
		return false, nil
	case !has(replyField), s.key != nil && !has(idField) && !has(batchIDField), s.key == nil && !has(puzzleField):
		return false, fmt.Errorf("%s; expected %s", describeColumns(t), s.wantedColumns())
	}
	start := row{source: file.Name}
	if len(s.Paths) > 1 || !file.Named {
		start.model = s.names.Of(file.Name)
	}
	return true, s.readTable(ctx, t, l, start)
}

func describeColumns(t *tabular.Table) string {
	const most = 20
	var names []string
	for _, column := range t.Columns {
		if !column.Unseen {
			names = append(names, fmt.Sprintf("%.60q", column.Name))
		}
	}
	switch {
	case len(names) == 0:
		return "no replies"
	case len(names) > most:
		names = append(names[:most], human.Number(len(names)-most)+" more")
	}
	return "the columns " + human.List(names, "and")
}

// readTable grades the rows of a table, each of which begins as a copy of start.
func (s *scorer) readTable(ctx context.Context, t *tabular.Table, l layout, start row) error {
	columns := slices.Compact(slices.Sorted(slices.Values(l.indexes[:])))
	columns = slices.DeleteFunc(columns, func(column int) bool { return column < 0 })
	hasReplies := false
	for batch, err := range t.Scan(columns) {
		if err != nil {
			return err
		}
		rows := make([]row, batch.Rows)
		for i := range rows {
			start.line++
			rows[i] = start
			if l.fill(&rows[i], func(column int) tabular.Value { return batch.Columns[slices.Index(columns, column)][i] }) {
				hasReplies = true
			}
		}
		for i, record := range batch.Records {
			rows[i].line = int64(record.Line) + 1
			if record.Fault != nil {
				rows[i].fault = record.Fault
			}
		}
		if err := errors.Join(ctx.Err(), s.consume(rows)); err != nil {
			return err
		}
	}
	if !hasReplies {
		return fmt.Errorf("%s, and no row with %s; expected replies there, by a path of keys alone, as in choices.message.content", describeColumns(t), s.Replies)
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
	const mostRows = 1024 // that are answered in one write
	decoder := (&tabular.Dialect{Syntax: tabular.JSONLines, Width: 1}).NewDecoder(nil)
	var batch tabular.Batch
	var rows []row
	for number := int64(1); ; number++ {
		line, readErr := in.ReadBytes('\n')
		if line = bytes.TrimSpace(line); len(line) > 0 {
			if decoder.Decode(&batch, line, 0, len(line), true); batch.Rows != 1 || batch.Records[0].Fault != nil {
				line = nil
			}
			rows = append(rows, s.rowOfLine(line, number))
		}
		waiting, _ := in.Peek(in.Buffered()) // what is buffered is there without a read
		if bytes.IndexByte(waiting, '\n') < 0 || len(rows) == mostRows {
			if err := s.consume(rows); err != nil {
				return err
			}
			rows = rows[:0]
		}
		if errors.Is(readErr, io.EOF) {
			return nil
		} else if readErr != nil {
			return readErr
		}
	}
}

// rowOfLine reads a JSON object as a table of one row.
func (s *scorer) rowOfLine(line []byte, number int64) row {
	var keys []string
	var values []tabular.Value
	for key, value := range (tabular.Value{Text: line, Kind: tabular.Nested}).Items() {
		keys, values = append(keys, string(key)), append(values, value)
	}
	r := row{source: "stdin", line: number}
	if !s.layoutOf(keys).fill(&r, func(column int) tabular.Value { return values[column] }) {
		r.fault = fmt.Errorf("a line without a reply; expected a JSON object with the key %q", s.Replies)
	}
	return r
}
