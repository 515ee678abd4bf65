package tabular

import (
	"bytes"
	"fmt"

	"github.com/boardmill/boardmill/internal/lines"
)

// The limits of a record. One that is beyond them is a fault, and nothing is allocated for its fields.
const (
	MaxRecord = 64 << 20 // bytes
	MaxFields = 1 << 20
)

// batchValues bounds the values of one call of Decode, so that a wide table has short batches.
const batchValues = 1 << 16

// A Syntax is a way to write a table as text.
type Syntax uint8

// The syntaxes.
const (
	CSV         Syntax = iota
	ARFF               // Weka's format
	JSONLines          // a value on each line
	JSONList           // the items of a list or the members of an object, laid out in any way
	JSONColumns        // pandas' default orient, which has no records: see [Dialect.Table]
)

// A Dialect is how one text writes its table.
type Dialect struct {
	Syntax Syntax
	// Start is the offset of the first record. Titles and the header come before it.
	Start int64
	// Width is the number of columns. Names has one for each, or is nil if the text gives none.
	Width int
	Names []string
	// Unseen is how many of the last Names are from Expect.Keys, and are in no record of the head.
	Unseen int

	// Comma stands between the fields of CSV. If it is a blank, any number of them counts as one.
	Comma byte
	// Header is CSV's header as it is written. A record that repeats it, as in joined files, is passed over.
	Header []string
	// Padded tells that the blanks around an unquoted field of CSV are layout. Otherwise they are part of its value.
	Padded bool
	// Multiline tells that quoted values of CSV take several lines, so that a line need not start a record.
	Multiline bool
	// KeepEmpty makes a record of a line with nothing but delimiters, which is otherwise passed over.
	KeepEmpty bool

	// Opening is what each record of a JSONList starts with, without white space: `{`, `"`, or one `[` or more.
	Opening string
	// Member, if not empty, is the key under which the text's one object holds the JSONList.
	Member string
	// SoleKey, if not empty, is the key for which Member was chosen before the rest of the object was seen.
	// A later list whose records have it too is a fault.
	SoleKey string
	// Keyed tells that the records of a JSONList are the members of an object, whose keys are passed over.
	Keyed bool
	// Indexed tells that the rows may have labels outside their columns, as pandas' index, other than 0, 1, 2 and so on.
	Indexed bool
	// Rows tells that a JSON record which is a list has a column for each item. Otherwise it is one value.
	Rows bool

	// Declared tells that the text can be nothing but a table: it has a header of words, or keys.
	Declared bool
	// Partial tells that the head ends too soon to show a record. The other fields may then be wrong.
	Partial bool
}

// String describes the dialect to a person.
func (d *Dialect) String() string {
	switch {
	case d.Syntax == CSV && d.Comma == ' ':
		return "a table with blanks between its fields"
	case d.Syntax == CSV:
		return fmt.Sprintf("CSV with %q", d.Comma)
	case d.Syntax == ARFF:
		return "ARFF"
	case d.Syntax == JSONLines:
		return "JSON Lines"
	case d.Syntax == JSONColumns:
		return "a JSON object of columns"
	case d.Member != "":
		return fmt.Sprintf("the JSON list %q", d.Member)
	case d.Keyed:
		return "a JSON object of rows"
	case d.Rows:
		return "a JSON list of rows"
	case d.Opening == "{":
		return "JSON objects"
	}
	return "a JSON list"
}

// Expect is what the caller knows of a table before it is read. It tells a header from titles and from records.
type Expect struct {
	// Names holds names that columns may have. A row with one of them is the header.
	Names []string
	// Usual holds the names of other columns that tables often have.
	Usual []string
	// Keys holds keys that a table of JSON objects is to have columns for, though its first records may lack them.
	Keys []string
	// IsValue, if not nil, reports whether a field is clearly data, and so neither a title nor a name.
	IsValue func(text []byte) bool
}

// Dialects lists the ways in which a text may be a table, from its head, which is all of it if whole is set.
// It does not choose among them, but if one is Declared then all are.
func Dialects(head []byte, whole bool, expect Expect) []Dialect {
	if d, ok := arffDialect(head, whole); ok {
		return []Dialect{d}
	}
	dialects := jsonDialects(head, whole, expect)
	if len(dialects) > 0 && (dialects[0].Declared || isJSON(head)) {
		return dialects
	}
	separated := csvDialects(head, whole, expect)
	if len(separated) > 0 && separated[0].Declared && len(dialects) == 0 {
		return separated
	}
	for _, d := range separated {
		d.Declared = false
		dialects = append(dialects, d)
	}
	return dialects
}

// A Decoder decodes the records of a text. It belongs to one goroutine, and several may read parts of one text.
type Decoder struct {
	*Dialect
	columns []int
	// fields holds those of the record that was cut last, and batch the text of those that had to be decoded.
	fields []Value
	batch  *Batch
	// surplus counts its empty fields beyond the table's width, which take no memory.
	surplus int
	// inLongLine tells that the last record is too large to hold, and that more of its line follows.
	inLongLine bool

	keys keyIndex
}

// NewDecoder returns a Decoder that gives those columns.
func (d *Dialect) NewDecoder(columns []int) *Decoder {
	return &Decoder{Dialect: d, columns: columns, batch: new(Batch), keys: keyIndex{names: d.Names}}
}

// A cut is a record, or what stands between two records.
type cut struct {
	size     int // 0 if more text is needed
	lines    int // line ends among them
	isRecord bool
	fault    *Error
}

// passOver returns the cut of text that is no record.
func passOver(text []byte) cut { return cut{size: len(text), lines: lines.Count(text)} }

// broken returns the cut of a record that breaks the syntax.
func broken(text []byte, fault *Error) cut {
	return cut{size: len(text), lines: lines.Count(text), isRecord: true, fault: fault}
}

// Decode replaces the rows of b by records from the start of text, which lies at offset in its source, and ends with it
// if final is set. It returns how many bytes it has read, and the line ends among them.
//
// It reads only records that start before limit, and may stop sooner. It returns 0 if it needs more text, which it
// never does for final text or for MaxRecord bytes. The records do not depend on where the text is cut.
func (d *Decoder) Decode(b *Batch, text []byte, offset int64, limit int, final bool) (size, lineEnds int) {
	b.reset(len(d.columns))
	d.batch = b
	if offset < d.Start {
		if d.Start-offset > int64(len(text)) {
			return 0, 0
		}
		c := passOver(text[:d.Start-offset])
		return c.size, c.lines
	}
	for limit = min(limit, len(text)); size < limit && b.Rows*len(d.columns) < batchValues; {
		c := d.next(text[size:], final)
		if c.size == 0 {
			break
		}
		if c.isRecord {
			d.add(Record{Start: size, End: size + c.size, Line: lineEnds, Fields: len(d.fields), Fault: c.fault})
		}
		size += c.size
		lineEnds += c.lines
	}
	return size, lineEnds
}

// Continues reports whether the last record was too large to hold. The same Decoder must then be given the rest of it.
func (d *Decoder) Continues() bool { return d.inLongLine }

// add appends the record whose fields have just been cut.
func (d *Decoder) add(r Record) {
	b := d.batch
	if r.Fault != nil {
		d.fields = d.fields[:0]
	} else if b.UnknownKey == "" && d.keys.unknown != nil {
		b.UnknownKey = string(d.keys.unknown)
	}
	for i, column := range d.columns {
		var value Value
		if column < len(d.fields) {
			value = d.fields[column]
		}
		if r.Fault == nil && string(value.Text) == unsavedFormula {
			r.Fault = errorf(BadRecord, "a formula without a saved value in column %d; expected a workbook that a spreadsheet has saved", column+1)
			value = Value{}
		}
		b.Columns[i] = append(b.Columns[i], value)
	}
	b.Records = append(b.Records, r)
	b.Rows++
}

// next cuts the start of text, and holds it to the limits.
func (d *Decoder) next(text []byte, final bool) cut {
	if d.inLongLine {
		return passOver(d.longLine(text, final))
	}
	held := text[:min(len(text), MaxRecord)]
	d.fields, d.surplus = d.fields[:0], 0
	var c cut
	switch ends := final && len(held) == len(text); d.Syntax {
	case CSV:
		c = d.cutCSV(held, ends)
	case ARFF:
		c = d.cutARFF(held, ends)
	case JSONLines:
		c = d.cutJSONLine(held, ends)
	default:
		c = d.cutJSONItem(held, ends)
	}
	if c.size == 0 && len(held) == MaxRecord {
		return broken(d.longLine(text, final), errorf(TooLarge, "a record that does not end within %d MiB; expected a smaller one", MaxRecord>>20))
	}
	if len(d.fields) > d.Width && c.isRecord && c.fault == nil && filled(d.fields[d.Width:]) > 0 {
		c.fault = errorf(BadRecord, "a record of %d fields; expected %d", len(d.fields)+d.surplus, d.Width)
	}
	return c
}

// longLine returns as much of the first line as text has, and notes whether more of it follows.
func (d *Decoder) longLine(text []byte, final bool) []byte {
	length, next, whole := lines.Cut(text)
	d.inLongLine = !whole && !final
	if d.inLongLine {
		return text[:length]
	}
	return text[:next]
}

var errManyFields = errorf(TooLarge, "a record of more than %d fields; expected fewer", MaxFields)

// filled returns the number of values that are not empty.
func filled(values []Value) (n int) {
	for i := range values {
		if len(values[i].Text) > 0 {
			n++
		}
	}
	return n
}

// Guess returns where a record probably starts in text, which begins at some line's start, or len(text) if none does.
func (d *Decoder) Guess(text []byte) int {
	switch {
	case d.Syntax == JSONList:
		at, _ := d.nextItem(text, 0, true)
		return at
	case !d.Multiline:
		return 0
	}
	for at := 0; at < len(text); {
		d.batch = new(Batch)
		c := d.next(text[at:], true)
		if c.size == 0 {
			break
		}
		if c.isRecord && c.fault == nil && len(d.fields) == d.Width {
			return at
		}
		at += c.size
	}
	d.inLongLine = false
	return len(text)
}

// A row is a record of a head, with all its fields.
type row struct {
	start, end int
	fields     []Value
}

// headRows is how many records of a head show its dialect.
const headRows = 40

// firstRows returns the first sound records from d.Start on. It is partial if the head ends within a record before it has them.
func (d *Decoder) firstRows(head []byte, whole bool) (rows []row, partial bool) {
	const mostCuts = 100 * headRows // among comments and damaged records
	for at, cuts := int(d.Start), 0; at < len(head) && len(rows) < headRows && cuts < mostCuts; cuts++ {
		c := d.next(head[at:], whole)
		if c.size == 0 {
			return rows, true
		}
		if c.isRecord && c.fault == nil {
			rows = append(rows, row{at, at + c.size, append([]Value(nil), d.fields...)})
		}
		at += c.size
	}
	return rows, false
}

// usualWidth returns the number of fields that most rows have; of two as common, the larger.
func usualWidth(rows []row) (width int) {
	counts := map[int]int{}
	for _, r := range rows {
		n := len(r.fields)
		counts[n]++
		if counts[n] > counts[width] || counts[n] == counts[width] && n > width {
			width = n
		}
	}
	return width
}

// isFence reports whether a line is the edge of a code block, as around text that was pasted.
func isFence(line []byte) bool { return bytes.HasPrefix(line, []byte("```")) }
