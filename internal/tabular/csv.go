package tabular

import (
	"bytes"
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
		d := Dialect{Syntax: CSV, Comma: comma, Width: MaxFields, Padded: true}
		rows, cutShort := d.NewDecoder(nil).firstRows(head, whole)
		if !whole && len(rows) < 2 && len(head) < MaxRecord && startsWideHeader(head, comma) {
			return []Dialect{{Syntax: CSV, Comma: comma, Width: 1, Partial: true}}
		}
		d.Width = max(usualWidth(rows), 1)
		records := d.findHeader(rows, expect)
		d.Partial = cutShort && len(records) == 0 && d.Header != nil
		d.Multiline = slices.ContainsFunc(records, func(r row) bool { return lines.Count(bytes.TrimSpace(head[r.start:r.end])) > 0 })
		// The header shows whether blanks are only layout, and without one all rows must.
		shown := records
		if d.Header != nil {
			shown = rows[len(rows)-len(records)-1:][:1]
		}
		d.Padded = comma == ' ' || !slices.ContainsFunc(shown, func(r row) bool { return !hasPadding(head[r.start:r.end], comma) })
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

// startsWideHeader reports whether a text starts with so many names that its header and first row may be longer than a head.
func startsWideHeader(head []byte, comma byte) bool {
	const shown = 32
	var fields []Value
	for field := range bytes.SplitSeq(head, []byte{comma}) {
		if fields = append(fields, Value{Text: field, Kind: String}); len(fields) == shown {
			return areNames(fields)
		}
	}
	return false
}

// hasPadding reports whether a line has a blank beside a delimiter, or at either end.
func hasPadding(line []byte, comma byte) bool {
	line = bytes.TrimRight(line, "\r\n")
	return bytes.Contains(line, []byte{comma, ' '}) || bytes.Contains(line, []byte{' ', comma}) || len(bytes.Trim(line, " ")) < len(line)
}

// findHeader moves d.Start past the titles and the header, and returns the rows below them.
func (d *Dialect) findHeader(rows []row, expect Expect) []row {
	top := rows[:min(len(rows), topRows)]
	for i, r := range top {
		below := usualWidth(rows[i+1:])
		// Under blanks a title has fields too, as in "Board 1". And a single name above wider rows is a title.
		isFull := filled(r.fields) > 1 || below <= 1 || len(r.fields) == below
		if d.Comma == ' ' {
			isFull = areNames(r.fields) && (len(r.fields) == below || len(r.fields) == below-1 && below > 2 || expect.isUsual(r))
		}
		if isFull && expect.hasName(r) && !slices.ContainsFunc(top[:i], expect.hasValue) {
			d.setHeader(r, rows[i+1:])
			d.Declared = d.Declared || d.Comma == ' ' && expect.isUsual(r)
			return rows[i+1:]
		}
	}
	for i, r := range top {
		// A header may lack a name, as R's does for the names of the rows.
		isFull := len(r.fields) == d.Width || len(r.fields) == d.Width-1 && d.Comma != ' ' && len(r.fields) > 1
		isHeader := isFull && i+1 < len(rows) && filled(r.fields) >= max(min(d.Width, 2), filled(rows[i+1].fields)-1) && areNames(r.fields) && !areCodes(r, rows[i+1])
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

// code matches a field that starts with a letter and a small number.
var code = regexp.MustCompile(`^[a-zA-Z](\d\d?)\b`)

// areCodes reports whether a row and the one below it both start with codes, as "h8,i9" and "g7,h7" do, and so are both records.
// Codes that count up from 0 or 1, as "m1,m2" and "b1,w1" do, are names all the same.
func areCodes(r, below row) bool {
	var numbers []int
	for _, fields := range [][]Value{r.fields, below.fields} {
		for _, v := range fields[:min(len(fields), 2)] {
			if match := code.FindSubmatch(v.Text); match != nil {
				number, _ := strconv.Atoi(string(match[1])) // it has only digits
				numbers = append(numbers, number)
			}
		}
	}
	return len(numbers) == 4 && (numbers[0] > 1 || numbers[1] > numbers[0]+1)
}

func isCharacter(v Value) bool { return len(v.Text) == 1 && !isNumeral(v.Text) }

func (e Expect) hasValue(r row) bool {
	return e.IsValue != nil && slices.ContainsFunc(r.fields, func(v Value) bool { return len(v.Text) > 1 && e.IsValue(v.Text) })
}

func (e Expect) hasName(r row) bool {
	return slices.ContainsFunc(r.fields, func(v Value) bool { return isWord(v) && Find(e.Names, string(v.Text)) >= 0 })
}

// isUsual reports whether a row is several names that tables commonly have, as "id moves" is and "Board one" is not.
func (e Expect) isUsual(r row) bool {
	isOther := func(v Value) bool { return Find(e.Names, string(v.Text)) < 0 && Find(e.Usual, string(v.Text)) < 0 }
	return len(r.fields) > 1 && !slices.ContainsFunc(r.fields, isOther)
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
// and those that are numbers count up from 0 or 1, as a data frame's do. It takes three such, or an index without a name.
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
		if len(numbers) < 3 && (fields[0].Kind != Null || numbers[0] != "0") || number != strconv.Itoa(i) && (numbers[0] != "1" || number != strconv.Itoa(i+1)) {
			return false
		}
	}
	return true
}

// setHeader takes a row as the header of those below it. If it lacks one of several names, that is the first,
// unless the rows merely end with a delimiter.
func (d *Dialect) setHeader(r row, rows []row) {
	below := usualWidth(rows)
	fillsLast := func(r row) bool { return len(r.fields) == below && r.fields[below-1].Kind != Null }
	d.Start = int64(r.end)
	for _, v := range r.fields {
		d.Header = append(d.Header, strings.TrimSpace(string(v.Text)))
	}
	d.Names = d.Header
	if len(d.Header) > 1 && below == len(d.Header)+1 && slices.ContainsFunc(rows, fillsLast) {
		d.Names = append([]string{""}, d.Header...)
	}
	d.Width = len(d.Names)
	// Single letters or numbers may as well be the coordinates of a grid, and a single name may be a title.
	d.Declared = d.Width > 1 && below != 1 && d.Comma != ' ' && slices.ContainsFunc(r.fields, isWord)
}

// cutCSV cuts a record. It does the work of encoding/csv, which copies each record twice and is too slow: see docs/input-tables.md.
func (d *Decoder) cutCSV(text []byte, final bool) cut {
	length, next, whole := lines.Cut(text)
	if !whole && !final {
		return cut{}
	}
	line := bytes.TrimPrefix(text[:length], []byte(lines.BOM))
	if d.isComment(line) {
		return passOver(text[:next])
	}
	c := cut{size: next, lines: min(next-length, 1), isRecord: true}
	if bytes.IndexByte(line, '"') < 0 {
		c.fault = d.split(line)
	} else {
		c = d.cutQuoted(text, length-len(line), final)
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

// isComment reports whether a line is blank, a comment, or the rule that Markdown and psql draw under a header.
// One whose first value merely starts with #, such as "#7,a", is none of these, nor is one with a field for each name of a header.
func (d *Decoder) isComment(line []byte) bool {
	if d.Comma == '|' && bytes.Contains(line, []byte("--")) && len(bytes.Trim(line, "-+|: ")) == 0 {
		return true
	}
	if len(line) > 0 && line[0] > '#' && line[0] != '`' {
		return false
	}
	if len(d.Header) > 1 && d.Comma != ' ' && bytes.Count(line, []byte{d.Comma}) >= d.Width-1 {
		return false
	}
	line = bytes.Trim(line, " ")
	return len(line) == 0 || isFence(line) || line[0] == '#' && (len(line) == 1 || line[1] == ' ' || bytes.IndexByte(line, d.Comma) < 0)
}

func (d *Decoder) isEmpty() bool {
	return !slices.ContainsFunc(d.fields, func(v Value) bool { return v.Kind != Null })
}

func (d *Decoder) isHeader() bool {
	return slices.EqualFunc(d.fields, d.Header, func(v Value, name string) bool { return string(bytes.TrimSpace(v.Text)) == name })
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

// addUnquoted adds a field. An empty one is null, or no field if blanks part the fields.
func (d *Decoder) addUnquoted(text []byte) {
	if d.Padded {
		text = bytes.Trim(text, " ")
	}
	switch {
	case len(text) > 0:
		d.fields = append(d.fields, Value{Text: text, Kind: String})
	case d.Comma == ' ':
	case len(d.fields) > d.Width:
		d.surplus++
	default:
		d.fields = append(d.fields, Value{})
	}
}

// cutQuoted cuts a record that has quotes, whose first field starts at text[at].
func (d *Decoder) cutQuoted(text []byte, at int, final bool) cut {
	var end, next int // of the line that holds text[at], and of the one after it
	for ; len(d.fields)+d.surplus < MaxFields; at++ {
		start := at
		at = skipBlanks(text, at)
		isQuoted := at < len(text) && text[at] == '"'
		if isQuoted {
			at = skipBlanks(text, d.addQuoted(text, at))
		}
		if at >= end {
			length, size, whole := lines.Cut(text[min(at, len(text)):])
			if end, next = at+length, at+size; !whole && !final {
				return cut{}
			}
		}
		switch {
		case at > len(text):
			return d.lostQuote(text, len(text))
		case !isQuoted:
			field, _, _ := bytes.Cut(text[at:end], []byte{d.Comma})
			at += len(field)
			// A quote within a field, as in 5" disk, stands for itself. A single one at its end has lost its opening one.
			if bytes.HasSuffix(bytes.TrimRight(field, " "), []byte(`"`)) && bytes.Count(field, []byte(`"`))%2 == 1 {
				return broken(text[:next], quoteFault(text[:next]))
			}
			d.addUnquoted(text[start:at])
		case d.Comma == ' ' && at < end && text[at-1] == ' ':
			at-- // the last of the blanks is the delimiter
		}
		switch {
		case at == end:
			return cut{size: next, lines: lines.Count(text[:next]), isRecord: true}
		case text[at] != d.Comma:
			return d.lostQuote(text, bytes.LastIndexAny(text[:at], "\r\n")+1)
		}
	}
	return broken(text[:next], errManyFields)
}

func skipBlanks(text []byte, at int) int {
	for at < len(text) && text[at] == ' ' {
		at++
	}
	return at
}

// addQuoted adds the field that opens with the quote at text[at]. It returns the place after
// the closing quote, which is beyond the text's end if there is none.
func (d *Decoder) addQuoted(text []byte, at int) int {
	for end := at + 1; ; end++ {
		length := bytes.IndexByte(text[end:], '"')
		if length < 0 {
			return len(text) + 1
		}
		hasPairs := end > at+1
		if end += length + 1; end < len(text) && text[end] == '"' {
			continue
		}
		value := text[at+1 : end-1]
		if hasPairs {
			value = bytes.ReplaceAll(value, []byte(`""`), []byte(`"`))
		}
		d.fields = append(d.fields, Value{Text: value, Kind: String})
		return end
	}
}

// lostQuote returns the cut of a record with a quote that is not closed, as the line that starts at text[failed] shows.
// Where values take several lines, those before that one are the rest of the value. Otherwise only the first line is lost.
func (d *Decoder) lostQuote(text []byte, failed int) cut {
	if !d.Multiline || failed == 0 {
		_, failed, _ = lines.Cut(text)
	}
	return broken(text[:failed], quoteFault(text[:failed]))
}

func quoteFault(record []byte) *Error {
	if bytes.Contains(record, []byte(`\"`)) {
		return errorf(BadRecord, `a quote written as \", as Spark does; expected "" (in Spark, set the option escape to a quote)`)
	}
	return errorf(BadRecord, "a quote that is not closed, or stands within a field; expected one at each end of the field")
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
