package output

import (
	"fmt"
	"slices"
	"strings"

	"github.com/boardmill/boardmill/internal/lines"
	"github.com/boardmill/boardmill/internal/remedy"
	"github.com/boardmill/boardmill/internal/schema"
	"github.com/boardmill/boardmill/internal/table"
	"github.com/boardmill/boardmill/internal/tabular"
	"github.com/boardmill/boardmill/pipeline/internal/engine"
	"github.com/boardmill/boardmill/pipeline/internal/input"
	"github.com/boardmill/boardmill/solver"
)

var (
	sourceColumn = solver.Column{Name: schema.Source, Type: solver.String}
	rejectColumn = solver.Column{Name: schema.Reject, Type: solver.String, Nullable: true}
)

// KeepForm returns the form in which an output of that format needs all of the user's columns, if it keeps them.
func KeepForm(format table.Format, keepAll bool) engine.Form {
	switch {
	case !keepAll:
		return engine.KeepNothing
	case format == table.Parquet:
		return engine.KeepTypes
	case format == table.JSONL:
		return engine.KeepJSON
	case format == table.CSV:
		return engine.KeepText
	}
	return engine.KeepNothing
}

// A record is a row of the user's table: a solved board, or else a reject.
type record struct {
	row    int
	reject *engine.Reject
}

// recordsOf merges the boards and the rejects that have a record number.
func recordsOf(rows *engine.Rows) []record {
	records := make([]record, 0, rows.Len()+len(rows.Rejects))
	row := 0
	addUpTo := func(end int) {
		for ; row < end; row++ {
			records = append(records, record{row: row})
		}
	}
	for i := range rows.Rejects {
		if reject := &rows.Rejects[i]; reject.Record != 0 {
			addUpTo(reject.Before)
			records = append(records, record{reject: reject})
		}
	}
	addUpTo(rows.Len())
	return records
}

// encodeAll encodes a row for each record: the user's columns, the results, and the code of its reject.
// For a table without rows it returns only the layout.
func (t *Tables) encodeAll(rows *engine.Rows) (*Boards, error) {
	records := recordsOf(rows)
	original := engine.OriginalOf(rows)
	b := &Boards{Rows: len(records), Source: original.EmptySource}
	switch {
	case len(records) == 0 && original.EmptySource == "":
		return nil, nil
	case len(records) == 0:
	case records[0].reject != nil:
		b.Source, b.Line = records[0].reject.Source, records[0].reject.Line
	default:
		_, lines := rows.Numbers()
		b.Source, b.Line = rows.Sources[0].Source, lines[0]
	}
	if original.UnknownKey != "" {
		return nil, remedy.With(remedy.Keep, fmt.Errorf(
			"%s: the key %s, which its first records lack; expected it among the columns to keep, so that it is not lost",
			b.Source, original.UnknownKey))
	}
	if original.Indexed {
		return nil, fmt.Errorf(`%s: JSON whose rows may have an index of their own, which would be lost; expected it as a column, as from pandas' reset_index().to_json(orient="records")`, b.Source)
	}
	original.Truncate(len(records)) // a strict run ends at a reject
	columns := table.Vectors(original.Text)
	b.Layout = &table.Layout{Format: t.Format, Carried: original.Schema}
	if t.Format == table.JSONL {
		b.Layout.RawJSON = len(columns)
	}
	taken := nameOwnColumns(original.Schema, columns)
	for _, p := range input.Partitions(b.Source) {
		if taken.claim(p.Key) {
			columns = append(columns, repeated(engine.TextColumn(p.Key), p.Value, p.Null, len(records)))
		}
	}
	for _, column := range t.resultsOf(rows, records, b.Source) {
		for !taken.claim(column.Name) {
			column.Name = schema.TakenPrefix + column.Name
		}
		columns = append(columns, column)
	}
	for _, column := range columns {
		b.Layout.Columns = append(b.Layout.Columns, column.Column)
	}
	if len(records) == 0 {
		return b, nil
	}
	var err error
	b.Block, err = b.Layout.Encode(table.Chunk{Carried: original.Leaves, Columns: columns})
	return b, err
}

// takenNames is a set of names in any letter case, as DuckDB and Spark compare them.
type takenNames map[string]bool

// claim adds a name, and reports whether it was free.
func (t takenNames) claim(name string) bool {
	name = strings.ToLower(name)
	isFree := !t[name]
	t[name] = true
	return isFree
}

// nameOwnColumns puts "_" after a name that the user's columns repeat, and returns all their names. The schema may be nil.
func nameOwnColumns(carried *tabular.Schema, text []*solver.Vector) takenNames {
	taken, exact := takenNames{}, map[string]bool{}
	if carried != nil {
		for _, field := range carried.Fields {
			taken.claim(field.Name)
		}
	}
	for _, column := range text {
		for exact[column.Name] {
			column.Name += "_"
		}
		exact[column.Name] = true
		taken.claim(column.Name)
	}
	return taken
}

func repeated(column solver.Vector, value string, null bool, rows int) *solver.Vector {
	text := []byte(value)
	for range rows {
		if null {
			column.AddNull()
		} else {
			column.AddString(text)
		}
	}
	return &column
}

// resultsOf returns new columns with a value for each record.
func (t *Tables) resultsOf(rows *engine.Rows, records []record, source string) []*solver.Vector {
	numbers := &solver.Vector{Column: recordColumn}
	lineNumbers := &solver.Vector{Column: lineColumn}
	codes := &solver.Vector{Column: rejectColumn}
	boardNumbers, boardLines := rows.Numbers()
	for _, r := range records {
		if r.reject == nil {
			numbers.AddInt64(boardNumbers[r.row])
			lineNumbers.AddInt64(boardLines[r.row])
			codes.AddNull()
		} else {
			numbers.AddInt64(r.reject.Record)
			lineNumbers.AddInt64(r.reject.Line)
			codes.AddString([]byte(r.reject.Code))
		}
	}
	columns := []*solver.Vector{repeated(solver.Vector{Column: sourceColumn}, source, false, len(records)), numbers, lineNumbers}
	for _, result := range t.results(rows) {
		columns = append(columns, spread(result, records))
	}
	return append(columns, codes)
}

// spread copies a column of the solved boards, with a null for each reject.
func spread(from *solver.Vector, records []record) *solver.Vector {
	to := &solver.Vector{Column: from.Column}
	to.Nullable = true
	for _, r := range records {
		switch {
		case r.reject != nil || from.IsNull(r.row):
			to.AddNull()
		case from.Type == solver.String:
			to.AddString(from.Bytes(r.row))
		case from.Type == solver.Int64:
			to.AddInt64(from.Int64s[r.row])
		case from.Type == solver.Int32:
			to.AddInt32(from.Int32s[r.row])
		default:
			to.AddCode(from.Codes[r.row])
		}
	}
	return to
}

// Fits returns an error unless the boards have the columns of a table of their puzzle that has that layout.
func (b *Boards) Fits(layout *table.Layout) error {
	sameName := func(a, b solver.Column) bool { return a.Name == b.Name }
	if b.Layout.Carried == layout.Carried && slices.EqualFunc(b.Layout.Columns, layout.Columns, sameName) {
		return nil
	}
	found, expected := fieldsOf(b.Layout), fieldsOf(layout)
	for i := range min(len(found), len(expected)) {
		if found[i].Name != expected[i].Name {
			break
		}
		if found[i].Type != expected[i].Type {
			return fmt.Errorf("%s: the column %q of type %s; expected %s as in the tables before it, since all are kept in one",
				b.Source, found[i].Name, shorten(found[i].Type), shorten(expected[i].Type))
		}
	}
	if slices.Equal(found, expected) {
		return nil
	}
	return fmt.Errorf("%s:%d: the columns %q after a table with %q; expected the same names in the same order, as all are kept in one table",
		b.Source, b.Line, namesOf(found), namesOf(expected))
}

// fieldsOf returns all columns of a layout. The types of those that are not carried follow from their names.
func fieldsOf(l *table.Layout) (fields []tabular.Field) {
	if l.Carried != nil {
		fields = slices.Clone(l.Carried.Fields)
	}
	for _, column := range l.Columns {
		fields = append(fields, tabular.Field{Name: column.Name, Type: "text that is not from Parquet"})
	}
	return fields
}

func namesOf(fields []tabular.Field) string {
	var names []string
	for _, field := range fields {
		names = append(names, field.Name)
	}
	return shorten(strings.Join(names, ", "))
}

func shorten(text string) string {
	const longest = 200
	return lines.Valid([]byte(text), longest)
}
