// Package tabular reads tables: CSV, ARFF, JSON, workbooks, NumPy's arrays and Parquet. It knows nothing of boards.
//
// Every format gives a [Batch]: consecutive rows as a slice of values for each column that was asked for.
// A [Value] has a kind and a text, so its users are written once for all formats.
//
// The plain way to read a table is [Open] and [Table.Scan]. The two ways to read in parallel follow how tables are stored:
//
//   - A binary table knows where its rows are. [Table.Parts] cuts it in order, which costs little,
//     and any goroutine then loads a [Part].
//   - A table that is text has a [Dialect], a few plain fields that [Dialects] takes from the text's head. A [Decoder]
//     keeps nothing from one record to the next, so it can start wherever a record does, and it can guess at such a place.
package tabular

import (
	"fmt"
	"iter"
)

// A Kind says how the text of a Value is meant.
type Kind uint8

// The kinds of value.
const (
	Null   Kind = iota // no text
	String             // also any field of CSV, and a date in ISO form
	Number             // as JSON writes it, or NaN, Infinity or -Infinity
	Bool               // true or false
	Nested             // a list or an object, as JSON
	Bytes              // as they are stored, which need not be text; they are shown in hex
)

// A Value is one column of one row.
type Value struct {
	Text []byte
	Kind Kind
}

// A Batch is consecutive rows. It can be filled again and again, and its values are valid until then.
// They may share memory with the text that they were decoded from, or with their [Part].
type Batch struct {
	Rows int
	// Columns holds Rows values for each column that was asked for, in the order of the request.
	Columns [][]Value
	// Records tells where each row of a table that is text lies. It is empty for a binary table.
	Records []Record
	// Leaves has a Leaf for each of the Schema's, if the request was Exact. They share no memory with their Part.
	Leaves []Leaf
	// UnknownKey, if not empty, is a key of a record in JSON that is none of the table's columns.
	UnknownKey string

	// text holds the values that are stored nowhere else. When it grows, earlier values keep the old array.
	text []byte
}

// reset empties b for that many columns, and keeps its memory.
func (b *Batch) reset(columns int) {
	for len(b.Columns) < columns {
		b.Columns = append(b.Columns, nil)
	}
	b.Columns = b.Columns[:columns]
	for i := range b.Columns {
		b.Columns[i] = b.Columns[i][:0]
	}
	b.Rows, b.Records, b.text = 0, b.Records[:0], b.text[:0]
	b.UnknownKey = ""
}

// valueFrom returns what has been appended to b.text since it had that length.
func (b *Batch) valueFrom(start int, kind Kind) Value {
	return Value{Text: b.text[start:len(b.text):len(b.text)], Kind: kind}
}

// A Record is the place of a row in the text that was decoded.
type Record struct {
	Start, End int
	// Line is the number of line ends before Start.
	Line int
	// Fields is how many fields it has. The columns after them are null.
	Fields int
	// Fault, if not nil, says how the record breaks the syntax. Its values are then null.
	Fault *Error
}

// An Error says why a table or a record cannot be read.
type Error struct {
	Code    string // a stable word to group by
	Message string // "what was found; what was expected"
}

// The codes of errors.
const (
	BadRecord   = "bad_record"
	Damaged     = "damaged_file"
	TooLarge    = "too_large"
	Unsupported = "unsupported_file"
)

func errorf(code, format string, args ...any) *Error {
	return &Error{Code: code, Message: fmt.Sprintf(format, args...)}
}

// Error returns the message.
func (e *Error) Error() string { return e.Message }

// A Table is an opened table.
type Table struct {
	// Format tells a person what kind of table it is.
	Format  string
	Columns []Column
	// Untyped tells that the format has nothing but strings, as CSV does.
	Untyped bool
	// Indexed is as in a Dialect.
	Indexed bool
	// Labels is the file's metadata. Only Parquet has any.
	Labels map[string]string
	// Writer is the program that a Parquet file names as its own.
	Writer string
	// Schema has the exact types of the columns. It is nil for any format but Parquet.
	Schema *Schema
	Groups []Group
	// Parts cuts a group into parts. Nothing follows an error.
	Parts func(group int, r Request) iter.Seq2[Part, error]
}

// A Column is named by its path: each field of a struct is a column of its own, such as "meta.id".
// A list is one column, whatever it holds.
type Column struct {
	Name string
	// RowBytes is about the size of a value, or 0 if that is not known.
	RowBytes int64
	// Unseen tells that this is a key of JSON that the caller expects, and that none of the first records has.
	Unseen bool
}

// A Group is consecutive rows that can be read without those before them.
type Group struct {
	// Offset is about where the group starts in its file. It lies within the file, and never falls from one
	// group to the next. Stored plans say by it which groups a range of the file has, so it must not change.
	Offset int64
	// Rows is -1 for a table that is text.
	Rows int64
}

// A Request says what to read of a group.
type Request struct {
	// Columns holds distinct indexes, in any order.
	Columns []int
	// A part has at most Rows rows. A column of it takes about Bytes, unless a single row takes more.
	Rows, Bytes int
	// Exact also asks for all columns as they are stored, if the table has a Schema.
	Exact bool
}

// A Part is consecutive rows. Any goroutine may use it, while its table's file is open.
type Part struct {
	Rows int

	load    func(*Batch) error
	release func() // or nil
}

// Load replaces the rows of b. They are valid until Release.
func (p Part) Load(b *Batch) error { return p.load(b) }

// Release gives up the part's memory. It is called once.
func (p Part) Release() {
	if p.release != nil {
		p.release()
	}
}

// cutRows cuts a table whose rows can be read in any order, and take about rowBytes each.
// fill gets a batch that has its Rows and empty columns, and the index of its first row.
func cutRows(r Request, rows int64, rowBytes int, fill func(b *Batch, first int64) error) iter.Seq2[Part, error] {
	return func(yield func(Part, error) bool) {
		step := int64(min(r.Rows, r.Bytes/rowBytes+1))
		for first := int64(0); first < rows; first += step {
			part := Part{Rows: int(min(step, rows-first))}
			part.load = func(b *Batch) error {
				b.reset(len(r.Columns))
				b.Rows = part.Rows
				return fill(b, first)
			}
			if !yield(part, nil) {
				return
			}
		}
	}
}

// Names returns the names of the columns.
func (t *Table) Names() []string {
	names := make([]string, len(t.Columns))
	for i, column := range t.Columns {
		names[i] = column.Name
	}
	return names
}

// Scan yields all rows in order, with those columns. A batch is valid until the next, and nothing follows an error.
// A damaged record of a text is no error: see [Record.Fault].
func (t *Table) Scan(columns []int) iter.Seq2[*Batch, error] {
	request := Request{Columns: columns, Rows: 4096, Bytes: 1 << 20}
	return func(yield func(*Batch, error) bool) {
		var batch Batch
		for group := range t.Groups {
			for part, err := range t.Parts(group, request) {
				if err != nil {
					yield(nil, err)
					return
				}
				err = part.Load(&batch)
				more := yield(&batch, err)
				part.Release()
				if !more || err != nil {
					return
				}
			}
		}
	}
}
