package tabular

import (
	"bytes"
	"encoding/csv"
	"errors"
	"regexp"
	"slices"
	"strconv"
	"strings"

	"github.com/boardmill/boardmill/internal/lines"
)

const (
	// commas may stand between the fields of CSV.
	commas = ",\t;| "
	// topRows is how many rows may be titles and the header.
	topRows = 10
	// quoteReach is how far a closing quote is looked for whose opening one may be lost.
	quoteReach = 64 << 10
)

// csvDialects returns a dialect for each delimiter that most rows have, and one of a single column.
// If some of them have a header of words, it returns only those.
func csvDialects(head []byte, whole bool, expect Expect) []Dialect {
	var dialects, single []Dialect
	for _, comma := range []byte(commas) {
		if single != nil && bytes.IndexByte(head, comma) < 0 {
			continue
		}
		d := Dialect{Syntax: CSV, Comma: comma, Width: MaxFields}
		rows, cutShort := d.NewDecoder(nil).firstRows(head, whole)
		d.Width = max(usualWidth(rows), 1)
		records := d.findHeader(rows, expect)
		d.Partial = cutShort && len(records) == 0 && d.Header != nil
		d.Multiline = slices.ContainsFunc(records, func(r row) bool { return lines.Count(bytes.TrimSpace(head[r.start:r.end])) > 0 })
		// Prose and source code have delimiters too, but not as many in every line.
		full := 0
		for _, r := range records {
			if len(r.fields) >= d.Width || d.Header != nil && d.Comma != ' ' && len(r.fields) > 1 {
				full++
			}
		}
		if 2*full < len(records) && !slices.ContainsFunc(expect.Names, func(name string) bool { return Find(d.Names, name) >= 0 }) {
			continue
		}
		if d.Width > 1 {
			dialects = append(dialects, d)
		} else if single == nil && comma != ' ' {
			single = []Dialect{d}
		}
	}
	if slices.ContainsFunc(dialects, func(d Dialect) bool { return d.Declared }) {
		return slices.DeleteFunc(dialects, func(d Dialect) bool { return !d.Declared })
	}
	return append(dialects, single...)
}

// findHeader moves d.Start past the titles and the header, and returns the rows below them.
func (d *Dialect) findHeader(rows []row, expect Expect) []row {
	top := rows[:min(len(rows), topRows)]
	for i, r := range top {
		below := usualWidth(rows[i+1:])
		// Under blanks a title has fields too, as in "Board 1". And a single name above wider rows is a title.
		isFull := len(r.fields) == below || d.Comma != ' ' && (filled(r.fields) > 1 || below <= 1)
		if isFull && expect.hasName(r) && (d.Comma != ' ' || areNames(r.fields)) && !slices.ContainsFunc(top[:i], expect.hasValue) {
			d.setHeader(r, rows[i+1:])
			return rows[i+1:]
		}
	}
	for i, r := range top {
		// A header may lack a name, as R's does for the names of the rows.
		isFull := len(r.fields) == d.Width || len(r.fields) == d.Width-1 && d.Comma != ' ' && len(r.fields) > 1
		isHeader := isFull && i+1 < len(rows) && filled(r.fields) >= max(min(d.Width, 2), filled(rows[i+1].fields)-1) && areNames(r.fields)
		isSparse := filled(r.fields) == 1 || 2*filled(r.fields) <= d.Width && !slices.ContainsFunc(r.fields, isCharacter)
		isTitle := d.Width > 1 && isSparse && slices.ContainsFunc(r.fields, isWord)
		switch {
		case !isHeader && !isTitle, expect.hasValue(r):
			return rows[i:]
		case isHeader:
			d.setHeader(r, rows[i+1:])
			return rows[i+1:]
		}
		d.Start = int64(r.end)
	}
	return rows[len(top):]
}

func isCharacter(v Value) bool { return len(v.Text) == 1 && !isNumeral(v.Text) }

func (e Expect) hasValue(r row) bool {
	return e.IsValue != nil && slices.ContainsFunc(r.fields, func(v Value) bool { return len(v.Text) > 1 && e.IsValue(v.Text) })
}

func (e Expect) hasName(r row) bool {
	return slices.ContainsFunc(r.fields, func(v Value) bool { return isWord(v) && Find(e.Names, string(v.Text)) >= 0 })
}

// isWord reports whether a field has two characters or more, a letter among them, and is no number.
func isWord(v Value) bool {
	isLetter := func(r rune) bool { return r > '~' || 'a' <= r|0x20 && r|0x20 <= 'z' }
	return bytes.ContainsFunc(v.Text, isLetter) && len(bytes.Runes(v.Text[:min(len(v.Text), 8)])) > 1 && !isNumeral(v.Text)
}

func isNumeral(text []byte) bool {
	_, err := strconv.ParseFloat(string(text), 64)
	return err == nil
}

// areNames reports whether fields can be the names of columns: they differ, are no sentences, have no line end or delimiter,
// and those that are numbers count up from 0 or 1, as a data frame's do.
func areNames(fields []Value) bool {
	const sentenceWords = 5
	seen := map[string]bool{}
	var numbers []string
	for _, v := range fields {
		name := string(v.Text)
		if seen[name] || strings.Count(name, " ") >= sentenceWords || strings.ContainsAny(name, "\r\n\t;|") || len(fields) == 1 && strings.Contains(name, ",") {
			return false
		}
		seen[name] = name != ""
		if isNumeral(v.Text) {
			numbers = append(numbers, name)
		}
	}
	for i, number := range numbers {
		if len(numbers) < 3 || number != strconv.Itoa(i) && (numbers[0] != "1" || number != strconv.Itoa(i+1)) {
			return false
		}
	}
	return true
}

// setHeader takes a row as the header of those below it. If it lacks one name, that is the first, unless the rows merely end with a delimiter.
func (d *Dialect) setHeader(r row, rows []row) {
	below := usualWidth(rows)
	fillsLast := func(r row) bool { return len(r.fields) == below && r.fields[below-1].Kind != Null }
	d.Start = int64(r.end)
	for _, v := range r.fields {
		d.Header = append(d.Header, strings.TrimSpace(string(v.Text)))
	}
	d.Names = d.Header
	if below == len(d.Header)+1 && slices.ContainsFunc(rows, fillsLast) {
		d.Names = append([]string{""}, d.Header...)
	}
	d.Width = len(d.Names)
	// Single letters or numbers may as well be the coordinates of a grid, and a single name may be a title.
	d.Declared = d.Width > 1 && below != 1 && d.Comma != ' ' && slices.ContainsFunc(r.fields, isWord)
}

// cutCSV cuts a record. A line without quotes is just split, and any other record is read by encoding/csv.
func (d *Decoder) cutCSV(text []byte, final bool) cut {
	length, next, whole := lines.Cut(text)
	if !whole && !final {
		return cut{}
	}
	c := cut{size: next, lines: min(next-length, 1), isRecord: true}
	line := bytes.TrimPrefix(text[:length], []byte(lines.BOM))
	switch {
	case d.isComment(line):
		return passOver(text[:next])
	case bytes.IndexByte(line, '"') >= 0:
		c = d.cutQuoted(text, final)
	default:
		c.fault = d.split(line)
	}
	switch {
	case c.size == 0 || c.fault != nil:
		return c
	case d.isEmpty() && !d.KeepEmpty || d.isHeader():
		c.isRecord = false
	case d.Multiline && !bytes.HasSuffix(bytes.TrimSpace(text[:c.size]), []byte(`"`)):
		return d.checkOpened(text, c, final)
	}
	return c
}

// isComment reports whether a line is blank or a comment. One whose first value merely starts with #, such as "#7,a", is neither.
func (d *Decoder) isComment(line []byte) bool {
	if len(line) > 0 && line[0] > '#' && line[0] != '`' {
		return false
	}
	line = bytes.Trim(line, " ")
	return len(line) == 0 || isFence(line) || line[0] == '#' && (len(line) == 1 || line[1] == ' ' || bytes.IndexByte(line, d.Comma) < 0)
}

func (d *Decoder) isEmpty() bool {
	return !slices.ContainsFunc(d.fields, func(v Value) bool { return v.Kind != Null })
}

func (d *Decoder) isHeader() bool {
	return slices.EqualFunc(d.fields, d.Header, func(v Value, name string) bool { return string(v.Text) == name })
}

// split makes the fields of a line without quotes.
func (d *Decoder) split(line []byte) *Error {
	if len(line) >= MaxFields && bytes.Count(line, []byte{d.Comma}) >= MaxFields {
		return errManyFields
	}
	start := 0
	for at, c := range line {
		if c == d.Comma {
			d.addUnquoted(line[start:at])
			start = at + 1
		}
	}
	d.addUnquoted(line[start:])
	return nil
}

// addUnquoted adds a field without the blanks around it. An empty one is null, or no field if blanks part the fields.
func (d *Decoder) addUnquoted(text []byte) {
	if len(text) > 0 && (text[0] == ' ' || text[len(text)-1] == ' ') {
		text = bytes.Trim(text, " ")
	}
	if len(text) > 0 {
		d.fields = append(d.fields, Value{Text: text, Kind: String})
	} else if d.Comma != ' ' {
		d.fields = append(d.fields, Value{})
	}
}

// cutQuoted cuts a record that has quotes. It ends with the first line that leaves none open.
func (d *Decoder) cutQuoted(text []byte, final bool) cut {
	firstLength, firstNext, _ := lines.Cut(text)
	end, next, found := recordEnd(text, final)
	if !found && !final {
		return cut{}
	}
	failed, err := d.readQuoted(text[:end], false)
	if errors.Is(err, csv.ErrBareQuote) && !d.closesLostQuote(text[:firstLength]) {
		// A quote within a field, as in 5" disk, stands for itself.
		end, next = firstLength, firstNext
		failed, err = d.readQuoted(text[:end], true)
	}
	if err == nil {
		return cut{size: next, lines: lines.Count(text[:next]), isRecord: true}
	}
	if fault, ok := errors.AsType[*Error](err); ok {
		return broken(text[:next], fault)
	}
	fault := errorf(BadRecord, "a quote that is not closed, or stands within a field; expected one at each end of the field")
	if bytes.Contains(text[:end], []byte(`\"`)) {
		fault = errorf(BadRecord, `a quote written as \", as Spark does; expected "" (in Spark, set the option escape to a quote)`)
	}
	// Where values take several lines, those before the one that failed are the rest of this value. That one starts the next record.
	switch {
	case d.Multiline && !found:
		return broken(text, fault)
	case d.Multiline && failed > 0:
		return broken(text[:failed], fault)
	}
	return broken(text[:firstNext], fault)
}

// recordEnd returns where the first line ends that leaves no quote open, and where the next one starts.
func recordEnd(text []byte, final bool) (end, next int, found bool) {
	for at := 0; ; {
		length, next, whole := lines.Cut(text[at:])
		if bytes.Count(text[at:at+length], []byte(`"`))%2 == 0 {
			return at + length, at + next, whole || final
		}
		closing := bytes.IndexByte(text[at+length:], '"')
		if closing < 0 {
			return len(text), len(text), false
		}
		at += length + closing + 1
	}
}

// closesLostQuote reports whether a line has a quote too many, which may be the end of a field that has lost its start.
func (d *Decoder) closesLostQuote(line []byte) bool {
	endsField := bytes.HasSuffix(bytes.TrimSpace(line), []byte(`"`)) || bytes.Contains(line, []byte{'"', d.Comma})
	return endsField && bytes.Count(line, []byte(`"`))%2 == 1 || bytes.Contains(line, []byte(`\"`))
}

// checkOpened returns c, unless a closing quote follows it before any delimiter does. Then the last field of c is
// only the first line of a value that has lost its opening quote, and all lines of that value are one broken record.
func (d *Decoder) checkOpened(text []byte, c cut, final bool) cut {
	rest := text[c.size:]
	value, _, hasComma := bytes.Cut(rest[:min(len(rest), quoteReach)], []byte{d.Comma})
	quote := bytes.IndexByte(value, '"')
	if quote < 0 && !hasComma && !final && len(value) < quoteReach {
		return cut{}
	}
	if quote < 0 || len(bytes.TrimSpace(value[:quote])) == 0 {
		return c
	}
	length, next, whole := lines.Cut(rest[quote+1:])
	if !whole && !final {
		return cut{}
	}
	isLast := len(d.fields) >= d.Width
	if isLast && length > 0 || !isLast && (length == 0 || rest[quote+1] != d.Comma) {
		return c
	}
	return broken(text[:c.size+quote+1+next], errorf(BadRecord, "a quote that is not opened in field %d; expected one at its start", len(d.fields)))
}

// A quotedReader is a csv.Reader that is given one record at a time.
type quotedReader struct {
	*csv.Reader
	input bytes.Buffer
}

// readQuoted makes the fields of a record. After a syntax error, it returns the start of the line that has it.
func (d *Decoder) readQuoted(record []byte, lazy bool) (failed int, err error) {
	if len(record) >= MaxFields && countUnquoted(record, d.Comma) >= MaxFields {
		return 0, errManyFields
	}
	if d.quoted == nil {
		d.quoted = new(quotedReader)
		d.quoted.Reader = csv.NewReader(&d.quoted.input)
		d.quoted.Comma, d.quoted.FieldsPerRecord, d.quoted.ReuseRecord = rune(d.Comma), -1, true
		d.quoted.TrimLeadingSpace = d.Comma != '\t'
	}
	r := d.quoted
	r.LazyQuotes = lazy
	text := bytes.Trim(bytes.TrimPrefix(record, []byte(lines.BOM)), " ")
	if bytes.IndexByte(text, '\r') >= 0 {
		text = bytes.ReplaceAll(text, []byte("\r\n"), []byte("\r\r\n")) // the reader drops one
	}
	r.input.Write(text)
	r.input.WriteByte('\n')
	fields, err := r.Read()
	if err != nil {
		d.quoted = nil // it still holds the rest of the record
		if syntax, ok := errors.AsType[*csv.ParseError](err); ok && syntax.Line > syntax.StartLine {
			failed = lineStart(record, syntax.Line-syntax.StartLine)
		}
		return failed, err
	}
	d.fields = d.fields[:0]
	current, _ := r.FieldPos(0)
	for i, field := range fields {
		start := len(d.batch.text)
		d.batch.text = append(d.batch.text, field...)
		value := d.batch.valueFrom(start, String)
		// Quotes matter only around nothing, which is then no null, and around blanks, which then stay.
		if field == "" || field[0] == ' ' || field[len(field)-1] == ' ' {
			line, column := r.FieldPos(i)
			text, current = text[lineStart(text, line-current):], line
			if column > len(text) || text[column-1] != '"' {
				d.addUnquoted(value.Text)
				continue
			}
		}
		d.fields = append(d.fields, value)
	}
	return 0, nil
}

// lineStart returns the place after that many line feeds.
func lineStart(text []byte, feeds int) (at int) {
	for range feeds {
		at += bytes.IndexByte(text[at:], '\n') + 1
	}
	return at
}

// countUnquoted counts the delimiters outside quotes.
func countUnquoted(record []byte, comma byte) (n int) {
	isQuoted := false
	for part := range bytes.SplitSeq(record, []byte(`"`)) {
		if !isQuoted {
			n += bytes.Count(part, []byte{comma})
		}
		isQuoted = !isQuoted
	}
	return n
}

// ARFF's values stand between commas or white space, in either kind of quotes, and with a backslash as their escape.
var (
	arffAttribute = regexp.MustCompile(`(?i)^@attribute\s+('(?:[^'\\]|\\.)*'|"(?:[^"\\]|\\.)*"|[^\s{]+)`)
	arffQuoted    = regexp.MustCompile(`^(?:'(?:[^'\\]|\\.)*'|"(?:[^"\\]|\\.)*")`)
	arffWeight    = regexp.MustCompile(`,?\s*\{[\d.eE+\s-]+\}$`)
	arffEscapes   = strings.NewReplacer(`\\`, `\`, `\'`, `'`, `\"`, `"`, `\n`, "\n", `\r`, "\r", `\t`, "\t", `\%`, `%`)
)

// arffDialect returns the dialect of a text that starts with the header of ARFF.
func arffDialect(head []byte, whole bool) (Dialect, bool) {
	d := Dialect{Syntax: ARFF, Declared: true, Partial: !whole}
	for rest := head; len(rest) > 0; {
		length, next, _ := lines.Cut(rest)
		line := bytes.TrimSpace(bytes.TrimPrefix(rest[:length], []byte(lines.BOM)))
		rest = rest[next:]
		d.Start += int64(next)
		if len(line) > 0 && line[0] != '@' && line[0] != '%' && line[0] != '#' && d.Names == nil {
			break
		}
		if name := arffAttribute.FindSubmatch(line); name != nil {
			d.Names = append(d.Names, string(arffValue(name[1]).Text))
		}
		if bytes.EqualFold(line[:min(len(line), len("@data"))], []byte("@data")) {
			d.Partial = false
			break
		}
	}
	d.Width = len(d.Names)
	return d, d.Width > 0
}

func (d *Decoder) cutARFF(text []byte, final bool) cut {
	length, next, whole := lines.Cut(text)
	if !whole && !final {
		return cut{}
	}
	line := bytes.TrimSpace(bytes.TrimPrefix(text[:length], []byte(lines.BOM)))
	switch {
	case len(line) == 0 || line[0] == '%' || line[0] == '@' || isFence(line) || bytes.HasPrefix(line, []byte("# ")):
		return passOver(text[:next])
	case line[0] == '{':
		return broken(text[:next], errorf(BadRecord, "a sparse row; expected a value for each attribute"))
	case line[len(line)-1] == '}':
		line = arffWeight.ReplaceAll(line, nil)
	}
	for len(line) > 0 {
		end := slices.IndexFunc(line, func(c byte) bool { return c == ',' || c == ' ' || c == '\t' })
		if end < 0 {
			end = len(line)
		}
		if line[0] == '\'' || line[0] == '"' {
			if end = len(arffQuoted.Find(line)); end == 0 {
				return broken(text[:next], errorf(BadRecord, "a quote that is not closed in field %d; expected one at its end", len(d.fields)+1))
			}
		}
		if len(d.fields) == MaxFields {
			return broken(text[:next], errManyFields)
		}
		d.fields = append(d.fields, arffValue(line[:end]))
		line = bytes.TrimSpace(bytes.TrimPrefix(bytes.TrimSpace(line[end:]), []byte(",")))
	}
	return cut{size: next, lines: min(next-length, 1), isRecord: true}
}

// arffValue returns what a value stands for.
func arffValue(text []byte) Value {
	switch {
	case len(text) == 0 || string(text) == "?":
		return Value{}
	case len(text) > 1 && (text[0] == '\'' || text[0] == '"'):
		text = []byte(arffEscapes.Replace(string(text[1 : len(text)-1])))
	}
	return Value{Text: text, Kind: String}
}
