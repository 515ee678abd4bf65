package detect

import (
	"bytes"
	"cmp"
	"fmt"
	"path"
	"slices"
	"strconv"
	"strings"
	"unicode"

	"github.com/boardmill/boardmill/internal/lines"
	"github.com/boardmill/boardmill/internal/schema"
	"github.com/boardmill/boardmill/internal/tabular"
	"github.com/boardmill/boardmill/solver"
)

// This file lists the ways in which a file is a table, and takes the first rows of each.

const (
	// sampleRows is how many rows are tried: enough that a few damaged ones decide nothing.
	sampleRows = 40
	// mostNulls is how many rows of a binary table are passed over while its board's column is null.
	mostNulls = 1 << 22
	// A column with more than heavyRow bytes a row, such as pictures, has huge pages. It is sampled only if it is named.
	heavyRow = 16 << 10
)

// A sampledTable is one way to see a file as a table.
type sampledTable struct {
	// It is either text in a dialect, or binary.
	dialect *tabular.Dialect
	binary  *tabular.Table
	text    *Text

	names  []string      // nil if the columns have none
	index  tabular.Index // of the names that are not unseen
	width  int
	unseen int // see tabular.Dialect
	// isDeclared tells that the file can be nothing but a table.
	isDeclared bool

	stems    []string
	likely   []place         // of boardsOf, which are the same for all puzzles
	whole    *sample         // of all
	byColumn map[int]*sample // of around
}

// A sample is the first rows of a table. Its batch has a place for each of the table's columns, and those that were not read are nil.
type sample struct {
	tabular.Batch
	// isParted tells that blank lines or titles stand between the rows.
	isParted bool
	// isQuoted tells that a record starts with a quote or a bracket.
	isQuoted bool
	// regular counts the records that have a field for each column.
	regular int
}

// tablesOf lists the tables that a file may be.
func (s *Settings) tablesOf(text *Text) (tables []*sampledTable) {
	addBinary := func(table *tabular.Table, err error) {
		if text.err = cmp.Or(text.err, err); err == nil {
			tables = append(tables, &sampledTable{binary: table, text: text, names: table.Names(), width: len(table.Columns), isDeclared: true})
		}
	}
	switch {
	case text.Table != nil:
		addBinary(text.Table, nil)
	case text.Array != nil:
		for _, shape := range s.shapesOf(text) {
			addBinary(text.Array.Table(schema.Board, shape))
		}
	default:
		expect := s.expect()
		dialects := tabular.Dialects(text.Head, text.Final, expect)
		for _, d := range dialects {
			text.isPartial = text.isPartial || d.Partial
			text.isTable = text.isTable || d.Declared
			if d.Syntax != tabular.JSONColumns {
				tables = append(tables, &sampledTable{dialect: &d, text: text, names: d.Names, width: d.Width, unseen: d.Unseen, isDeclared: d.Declared})
			} else if !d.Partial {
				// Most objects of objects are no columns at all. Only one that must be, or that has the board's, is damaged.
				if table, err := d.Table(text.Head); err == nil || len(dialects) == 1 || tabular.Find(d.Names, expect.Names[0]) >= 0 {
					addBinary(table, err)
				}
			}
		}
	}
	for _, t := range tables {
		t.index = tabular.NewIndex(t.names[:len(t.names)-t.unseen])
	}
	return tables
}

// arrayName returns the name by which --column chooses an array of an .npz.
func (t *Text) arrayName() string { return strings.TrimSuffix(path.Base(t.Name), ".npy") }

// shapesOf lists the shapes that a board of an array may have. The array is one board, or has one at each index of its first axis.
func (s *Settings) shapesOf(text *Text) [][]int {
	shape := slices.Clone(text.Array.Shape)
	axes := 2 // of a board
	if s.Columns.Planes != nil {
		axes++
	}
	for len(shape) > axes+1 && slices.Contains(shape[1:], 1) {
		i := 1 + slices.Index(shape[1:], 1) // such as the one channel of a stack of images
		shape = slices.Delete(shape, i, i+1)
	}
	isWanted := text.Named || text.arrayName() == cmp.Or(s.Columns.Board, schema.Board)
	switch {
	case len(shape) == 1 && !text.Array.HoldsText() && !isWanted:
		return nil // a single row of numbers is more often labels than a board
	case len(shape) == 0, len(shape) == 1 && !text.Array.HoldsText():
		return [][]int{shape}
	case len(shape) > axes, shape[0] <= 1:
		return [][]int{shape[1:]}
	}
	return [][]int{shape[1:], shape}
}

// expect returns what tells a header from titles and from boards.
func (s *Settings) expect() tabular.Expect {
	first, _, _ := strings.Cut(cmp.Or(s.Columns.Board, schema.Board), "..")
	e := tabular.Expect{Names: []string{first}, Usual: otherNames}
	if s.Columns.Board == "" {
		e.Names = append(e.Names, moves)
	}
	for _, name := range s.Columns.Keep {
		if _, err := strconv.Atoi(name); err != nil {
			e.Keys = append(e.Keys, name)
		}
	}
	var readers []solver.Reader
	for _, p := range s.candidates() {
		readers = append(readers, p.Format.NewReader(solver.Source{Options: s.Options, Cells: s.Cells}))
	}
	// A word may be spelt like a weak board, as r1c1 is, and a short one like a damaged board, as bbox is.
	const shortestDamaged = 8
	isNoLetter := func(r rune) bool { return !unicode.IsLetter(r) && !unicode.IsDigit(r) && r != '_' }
	e.IsValue = func(text []byte) bool {
		return len(text) > HeadSize || slices.ContainsFunc(readers, func(r solver.Reader) bool {
			item := r.Parse(text)
			if item.Kind == solver.Whole {
				return item.Evidence != solver.Weak || bytes.ContainsFunc(text, isNoLetter)
			}
			return item.Evidence != solver.Weak && len(text) >= shortestDamaged
		})
	}
	return e
}

// member returns the key of the list that the table is, if an object of JSON wraps it.
func (t *sampledTable) member() string {
	if t.dialect == nil {
		return ""
	}
	return t.dialect.Member
}

// rowsFor returns first rows that have all columns of a reading.
func (t *sampledTable) rowsFor(reading *Table, isNamed bool) *sample {
	columns := reading.Columns()
	if isNamed && len(reading.board) == 1 {
		return t.around(reading.board[0].column, columns)
	}
	if slices.ContainsFunc(columns, func(column int) bool { return t.all().Columns[column] == nil }) {
		return t.sample(columns, -1)
	}
	return t.all()
}

// all returns the first rows with all columns that are not heavy.
func (t *sampledTable) all() *sample {
	if t.whole == nil {
		isHeavy := func(column int) bool { return t.binary != nil && t.binary.Columns[column].RowBytes > heavyRow }
		columns := slices.DeleteFunc(span(0, t.width), isHeavy)
		if len(columns) == 0 {
			columns = span(0, t.width)
		}
		t.whole = t.sample(columns, -1)
	}
	return t.whole
}

// around returns the first rows in which a column is not null. Of a binary table, it reads only that column and the others given.
func (t *sampledTable) around(column int, others []int) *sample {
	known := t.byColumn[column]
	if known != nil && !slices.ContainsFunc(others, func(other int) bool { return known.Columns[other] == nil }) {
		return known
	}
	if t.byColumn == nil {
		t.byColumn = map[int]*sample{}
	}
	t.byColumn[column] = t.sample(others, column)
	return t.byColumn[column]
}

// sample reads those columns of the first rows. It passes over rows in which the column filled is null, unless that is -1.
func (t *sampledTable) sample(columns []int, filled int) *sample {
	s := &sample{Batch: tabular.Batch{Columns: make([][]tabular.Value, t.width)}}
	size := 0
	// add takes a row, and reports whether more are wanted.
	add := func(b *tabular.Batch, row int) bool {
		isBroken := len(b.Records) > 0 && b.Records[row].Fault != nil
		if i := slices.Index(columns, filled); i >= 0 && !isBroken && len(b.Columns[i][row].Text) == 0 {
			return true
		}
		for i, column := range columns {
			v := b.Columns[i][row]
			size += len(v.Text) + 1
			s.Columns[column] = append(s.Columns[column], tabular.Value{Text: bytes.Clone(v.Text), Kind: v.Kind})
		}
		if len(b.Records) > 0 {
			s.Records = append(s.Records, b.Records[row])
		}
		s.Rows++
		return s.Rows < sampleRows && size < 4*HeadSize
	}
	if t.binary != nil {
		t.sampleBinary(columns, add)
	} else {
		t.sampleText(s, columns, add)
	}
	return s
}

// sampleBinary goes on after a damaged group, and notes the error.
func (t *sampledTable) sampleBinary(columns []int, add func(*tabular.Batch, int) bool) {
	var b tabular.Batch
	seen := 0
	for group := range t.binary.Groups {
		for part, err := range t.binary.Parts(group, tabular.Request{Columns: columns, Rows: sampleRows, Bytes: HeadSize}) {
			more := seen < mostNulls
			if err == nil {
				err = part.Load(&b)
				for row := 0; err == nil && more && row < b.Rows; row++ {
					more = add(&b, row)
				}
				seen += part.Rows
				part.Release()
			}
			t.text.err = cmp.Or(t.text.err, err)
			if !more {
				return
			}
		}
	}
}

// sampleText decodes one record at a time. The places of the sample's records count from the start of the head.
func (t *sampledTable) sampleText(s *sample, columns []int, add func(*tabular.Batch, int) bool) {
	decoder := t.dialect.NewDecoder(columns)
	head := t.text.Head
	var b tabular.Batch
	hasGap := false
	for at, line, more := 0, 0, true; more && at < len(head); {
		size, lineEnds := decoder.Decode(&b, head[at:], int64(at), 1, t.text.Final)
		if size == 0 {
			return
		}
		if b.Rows == 0 {
			hasGap = s.Rows > 0
		} else {
			r := &b.Records[0]
			r.Start, r.End, r.Line = at, at+size, line
			isTitle := t.width >= fewestCells && r.Fault == nil && 2*r.Fields < t.width && bytes.ContainsFunc(head[at:at+size], unicode.IsLetter)
			s.isParted = s.isParted || s.Rows > 0 && (hasGap || isTitle)
			s.isQuoted = s.isQuoted || head[at] == '"' || head[at] == '['
			if r.Fault == nil && r.Fields >= t.width {
				s.regular++
			}
			more = add(&b, 0)
		}
		at, line = at+size, line+lineEnds
	}
}

// String tells a person what kind of table it is.
func (t *sampledTable) String() string {
	if t.binary != nil {
		return t.binary.Format
	}
	text := fmt.Sprintf("%v, %d %s", t.dialect, t.width-t.unseen, lines.Plural(t.width-t.unseen, "column"))
	if t.dialect.Header != nil {
		text += ", with a header"
	}
	return text
}
