package tabular

import (
	"bytes"
	"hash/maphash"
	"iter"
	"slices"
	"strconv"
	"strings"

	"github.com/boardmill/boardmill/internal/lines"
)

// Beside a record on each line and a list of records, a table may be one object, in these orients of pandas:
//
//	split    {"columns":["id","name"],"index":[0,1],"data":[[7,"Ann"],[8,"Bo"]]}
//	table    {"schema":{...},"data":[{"id":7,"name":"Ann"},{"id":8,"name":"Bo"}]}
//	index    {"0":{"id":7,"name":"Ann"},"1":{"id":8,"name":"Bo"}}
//	columns  {"id":{"0":7,"1":8},"name":{"0":"Ann","1":"Bo"}}
//
// The first three have their records one after another, and only their start needs finding.
// So has any other object that wraps a list of records, as {"version":1,"games":[{...},{...}]} does.

// jsonSpace is what may stand before a value.
const jsonSpace = " \t\r\n" + lines.BOM

// jsonDialects returns the ways in which a head is a table in JSON.
func jsonDialects(head []byte, whole bool, expect Expect) []Dialect {
	start, first := jsonStart(head)
	if first < 0 {
		return nil
	}
	end := scanValue(head, first, 0)
	// A damaged value is the only one if no later line starts like it.
	isOnly := end == cutShort || end > 0 && !hasMore(head[end:]) || end == invalid && !bytes.Contains(head[first:], []byte{'\n', head[first]})
	inner := skipSpace(head, first+1)
	records := Dialect{Syntax: JSONLines, Start: int64(start)}
	// A record on several lines has nothing but its brackets on the first.
	if length, _, _ := lines.Cut(head[first:]); end > first+length || len(bytes.Trim(head[first:first+length], "[{ \t")) == 0 {
		records.Syntax, records.Opening = JSONList, opening(head[first:])
	}
	dialects := []Dialect{records}
	switch {
	case head[first] == '{' && isOnly:
		dialects = frameDialects(head, first, whole, expect, records)
	case head[first] == '[' && opening(head[inner:]) == "{":
		dialects = []Dialect{{Syntax: JSONList, Start: int64(start), Opening: "{"}}
	case head[first] == '[' && isOnly && opening(head[inner:]) != "":
		items := Dialect{Syntax: JSONList, Start: int64(inner), Opening: opening(head[inner:])}
		dialects = append(dialects, items)
		if items.Rows = items.Opening[0] == '['; items.Rows {
			dialects = append(dialects, items)
		}
	}
	hasKeys := bytes.HasPrefix(bytes.TrimLeft(head[first:], jsonSpace+"[{"), []byte(`"`)) && (head[first] == '{' || opening(head[inner:]) == "{")
	for i := range dialects {
		d := &dialects[i]
		d.Declared = hasKeys
		if d.Syntax != JSONColumns && d.Width == 0 {
			d.findKeys(head, whole, expect)
		}
	}
	return dialects
}

// isJSON reports whether a head starts with a list that is all of its last line, and so is no field of CSV.
func isJSON(head []byte) bool {
	head = bytes.TrimLeft(head, jsonSpace)
	end := scanValue(head, 0, 0)
	if end < 0 {
		return end == cutShort
	}
	length, _, _ := lines.Cut(head[end:])
	return head[0] == '[' && len(bytes.Trim(head[end:end+length], " \t,")) == 0
}

// hasMore reports whether more than punctuation or a comment comes first in text.
func hasMore(text []byte) bool {
	text = bytes.TrimLeft(text, jsonSpace+",")
	return len(text) > 0 && !isJSONComment(text[:min(len(text), 3)])
}

// jsonStart returns where the records start, and where the first line that starts with a bracket does, or -1.
// The few lines before that are titles, up to one that is a damaged record.
func jsonStart(head []byte) (start, first int) {
	const mostTitles = 4
	start = -1
	rest := bytes.TrimLeft(head, jsonSpace)
	for titles := 0; len(rest) > 0 && titles <= mostTitles; titles++ {
		at := len(head) - len(rest)
		length, next, _ := lines.Cut(rest)
		line := bytes.TrimSpace(rest[:length])
		opens := rest[0] == '{' || rest[0] == '['
		if start < 0 && (opens || !isJSONComment(line) && bytes.Contains(line, []byte(`":`)) && bytes.HasSuffix(line, []byte("}"))) {
			start = at
		}
		if opens {
			return start, at
		}
		if bytes.ContainsAny(line, ",\t;") && start < 0 && !isJSONComment(line) {
			break // a row of CSV
		}
		rest = bytes.TrimLeft(rest[next:], jsonSpace)
	}
	return 0, -1
}

// opening returns what the value at the start of text opens with, as Dialect.Opening has it, or "" for a number or a word.
func opening(text []byte) string {
	depth, at := 0, 0
	for ; at < len(text) && text[at] == '[' && depth < maxDepth; at = skipSpace(text, at+1) {
		depth++
	}
	if depth == 0 && len(text) > 0 && (text[0] == '{' || text[0] == '"') {
		return string(text[:1])
	}
	return strings.Repeat("[", depth)
}

// A member is a key of an object, and where its value starts.
type member struct {
	name  string
	start int
}

// membersOf returns the members of the object at text[at], as far as the text goes and is valid, and at most MaxFields.
func membersOf(text []byte, at int) (members []member) {
	scanItems(text, at, func(key []byte, at int) int {
		if at == len(text) || len(members) == MaxFields {
			return cutShort
		}
		members = append(members, member{string(keyName(key)), at})
		return scanValue(text, at, 1)
	})
	return members
}

// frameDialects returns the dialects of a text that is the one object at head[at]. As a single record, it has the dialect one.
func frameDialects(head []byte, at int, whole bool, expect Expect, one Dialect) []Dialect {
	members := membersOf(head, at)
	if len(members) == 0 {
		return []Dialect{one}
	}
	first := members[0]
	find := func(name string, opens byte) int {
		return slices.IndexFunc(members, func(m member) bool { return m.name == name && head[m.start] == opens })
	}
	data, columnNames := find("data", '['), find("columns", '[')
	switch {
	case data >= 0 && find("schema", '{') >= 0:
		return []Dialect{listOf(members[data])}
	case data >= 0 && columnNames >= 0:
		d := Dialect{Syntax: JSONList, Start: int64(members[data].start + 1), Opening: "[", Rows: true}
		for _, name := range (Value{Text: head[members[columnNames].start:], Kind: Nested}).Items() {
			d.Names = append(d.Names, string(name.Text))
		}
		d.Width = len(d.Names)
		index := find("index", '[')
		d.Indexed = index >= 0 && !countsRows(head, members[index].start)
		return []Dialect{d}
	case slices.ContainsFunc(members, func(m member) bool { return head[m.start] != '{' }):
		return wrapperDialects(head, members, whole, expect, one)
	}
	// An object of objects has rows or columns. Only numbers on one side alone, or an expected name, tell which.
	keys := firstMembers(head, first.start)
	rows := Dialect{Syntax: JSONList, Start: int64(skipSpace(head, at+1)), Opening: "{", Keyed: true, Indexed: !countsRows(head, at)}
	columns := Dialect{Syntax: JSONColumns, Start: int64(at), Width: len(members), Partial: !whole, Indexed: !countsRows(head, first.start)}
	for _, m := range members {
		columns.Names = append(columns.Names, m.name)
	}
	switch {
	case !slices.ContainsFunc(members, func(m member) bool { return len(firstMembers(head, m.start)) > 0 }):
		return []Dialect{columns}
	case len(keys) == 0:
		return []Dialect{one}
	case slices.ContainsFunc(keys, expect.hasKey), isNumeral([]byte(first.name)) && !isNumeral([]byte(keys[0].name)):
		return []Dialect{rows}
	case isNumeral([]byte(keys[0].name)) && !isNumeral([]byte(first.name)):
		return []Dialect{columns}
	case isNumeral([]byte(first.name)):
		return []Dialect{rows, columns}
	}
	return []Dialect{one, rows, columns}
}

// countsRows reports whether the keys of the object at head[at], or the items of the list there, are 0, 1, 2 and so on, up to an end within the head.
func countsRows(head []byte, at int) bool {
	row := 0
	return scanItems(head, at, func(key []byte, at int) int {
		end := scanValue(head, at, 1)
		if end < 0 {
			return end
		}
		label := head[at:end]
		if key != nil {
			label = keyName(key)
		}
		if string(label) != strconv.Itoa(row) {
			return invalid
		}
		row++
		return end
	}) > 0
}

// wrapperDialects returns the dialects of an object that is either one record or wraps the records in a list.
// An expected key tells which, if the object has it or else the first item of a list does.
func wrapperDialects(head []byte, members []member, whole bool, expect Expect, one Dialect) []Dialect {
	// An object that does not end within longRecord bytes is hardly the first of many.
	const mostLists, longRecord = 8, 1 << 20
	dialects := []Dialect{one}
	if slices.ContainsFunc(members, expect.hasKey) {
		return dialects
	}
	var expected []Dialect
	for _, m := range members {
		item := skipSpace(head, m.start+1)
		if head[m.start] != '[' || opening(head[item:]) != "{" || len(dialects) > mostLists {
			continue
		}
		dialects = append(dialects, listOf(m))
		keys := firstMembers(head, item)
		if i := slices.IndexFunc(keys, expect.hasKey); i >= 0 {
			list := listOf(m)
			if !whole {
				list.SoleKey = keys[i].name
			}
			expected = append(expected, list)
		}
	}
	if expected != nil && (whole || len(head) > longRecord) {
		return expected
	}
	return dialects
}

// listOf returns the dialect of a member that is a list of objects.
func listOf(m member) Dialect {
	return Dialect{Syntax: JSONList, Start: int64(m.start + 1), Opening: "{", Member: m.name}
}

// firstMembers is membersOf for as much of an object as shows its kind.
func firstMembers(text []byte, at int) []member {
	const reach = 64 << 10
	return membersOf(text[:min(len(text), at+reach)], at)
}

func (e Expect) hasKey(m member) bool { return Find(e.Names, m.name) >= 0 }

// findKeys takes the columns from the first records.
func (d *Dialect) findKeys(head []byte, whole bool, expect Expect) {
	d.Width = MaxFields
	decoder := d.NewDecoder(nil)
	decoder.keys.learns = true
	rows, cutShort := decoder.firstRows(head, whole)
	d.Partial = cutShort && len(rows) == 0 && d.Declared
	d.Names, d.Width = decoder.keys.names, 1
	if d.Names != nil {
		for _, path := range expect.Keys {
			if column, _ := NewIndex(d.Names).FindPath(path); column < 0 {
				d.Names = append(d.Names, path)
				d.Unseen++
			}
		}
		d.Width = len(d.Names)
	} else if d.Rows {
		d.Width = max(usualWidth(rows), 1)
	}
}

// A keyIndex finds the columns of keys.
type keyIndex struct {
	names   []string
	columns map[string]int // made when it is first needed
	// learns makes a new column of an unknown key. Otherwise that is noted in unknown.
	learns  bool
	unknown []byte
}

// find returns the column of a key with its quotes, or -1. Most objects have their keys in one order, which gives the likely column.
func (k *keyIndex) find(key []byte, likely int) int {
	if likely < len(k.names) && k.names[likely] == string(key[1:len(key)-1]) {
		return likely
	}
	if k.columns == nil {
		k.columns = make(map[string]int, len(k.names))
		for i, name := range k.names {
			k.columns[name] = i
		}
	}
	name := keyName(key)
	if column, ok := k.columns[string(name)]; ok {
		return column
	}
	if !k.learns || len(k.names) == MaxFields {
		k.unknown = name
		return -1
	}
	k.columns[string(name)] = len(k.names)
	k.names = append(k.names, string(name))
	return len(k.names) - 1
}

// scanRecord passes over a value and makes it the fields.
func (d *Decoder) scanRecord(text []byte, at int) int {
	d.fields, d.keys.unknown = d.fields[:0], nil
	isObject := at < len(text) && text[at] == '{'
	if !isObject && (!d.Rows || at == len(text) || text[at] != '[') {
		d.fields = append(d.fields, Value{})
		return d.batch.scanField(&d.fields[0], text, at)
	}
	if d.keys.learns {
		// The keys of a damaged record may be damaged too.
		if end := scanValue(text, at, 0); end < 0 {
			return end
		}
	}
	column := -1
	end := scanItems(text, at, func(key []byte, at int) int {
		if column++; isObject {
			column = d.keys.find(key, column)
		}
		if column < 0 || column > MaxFields {
			return scanValue(text, at, 1)
		}
		for len(d.fields) <= column {
			d.fields = append(d.fields, Value{})
		}
		return d.batch.scanField(&d.fields[column], text, at)
	})
	return end
}

// record returns the cut of text whose value scanRecord has taken.
func (d *Decoder) record(text []byte, lineEnds int) cut {
	c := cut{size: len(text), lines: lineEnds, isRecord: true}
	if len(d.fields) > MaxFields {
		c.fault = errManyFields
	}
	return c
}

func (d *Decoder) cutJSONLine(text []byte, final bool) cut {
	length, next, whole := lines.Cut(text)
	if !whole && !final {
		return cut{}
	}
	value := text[:length]
	if length == 0 || value[0] != '{' || value[length-1] != '}' {
		value = bytes.TrimSuffix(bytes.Trim(value, jsonSpace), []byte(","))
		if isJSONComment(value) {
			return passOver(text[:next])
		}
		if d.Names != nil && value[0] != '{' && string(value) != "null" {
			return broken(text[:next], errorf(BadRecord, "the text %s; expected an object", lines.Quote(value)))
		}
	}
	if d.scanRecord(value, 0) != len(value) {
		return broken(text[:next], invalidJSON(value))
	}
	return d.record(text[:next], min(next-length, 1))
}

func isJSONComment(line []byte) bool {
	return len(line) == 0 || line[0] == '#' || isFence(line) || bytes.HasPrefix(line, []byte("//"))
}

func invalidJSON(text []byte) *Error {
	return errorf(BadRecord, "the text %s; expected valid JSON", lines.Quote(text))
}

// cutJSONItem cuts an item of a list, or what stands between two items. A damaged item reaches up to the next sound one.
func (d *Decoder) cutJSONItem(text []byte, final bool) cut {
	size, rival := d.punctuation(text)
	switch {
	case (size == cutShort || size == len(text)) && !final:
		return cut{}
	case size > 0 && rival != nil:
		return broken(text[:size], errorf(BadRecord, "the list %s after the list %q, both with the key %q; expected one (see --column LIST.%[3]s)",
			lines.Quote(rival), d.Member, d.SoleKey))
	case size > 0:
		return passOver(text[:size])
	}
	end := d.scanItem(text, 0)
	switch {
	case (end == cutShort || end == len(text)) && !final:
		return cut{}
	case end > 0:
		return d.record(text[:end], lines.Count(text[:end]))
	case text[0] == '#' || text[0] == '/' || text[0] == '`':
		if _, next, whole := lines.Cut(text); whole || final {
			return passOver(text[:next])
		}
		return cut{}
	}
	next, sure := d.nextItem(text, 1, final)
	if !sure {
		return cut{}
	}
	return broken(text[:next], invalidJSON(text[:next]))
}

// scanItem passes over a record of a JSONList, with its key if it has one, and makes it the fields.
func (d *Decoder) scanItem(text []byte, at int) int {
	if d.Keyed {
		if _, at = scanKey(text, at); at < 0 {
			return at
		}
	}
	if at < len(text) && text[at] != d.Opening[0] && text[at] != 'n' {
		return invalid
	}
	return d.scanRecord(text, at)
}

// punctuation passes over the white space, commas and brackets before the next item. After the end of the list,
// it also passes over the members of the object around it, and returns the name of one whose records have the SoleKey.
func (d *Decoder) punctuation(text []byte) (size int, rival []byte) {
	ended := false
	for at := 0; ; {
		at = skipSpace(text, at)
		switch {
		case at == len(text):
			return at, rival
		case text[at] == ',' || text[at] == ']' || text[at] == '}' || text[at] == '[' && d.Opening[0] != '[':
			ended = text[at] == ']' || ended && text[at] == ','
			at++
		case bytes.HasPrefix(text[at:], []byte(lines.BOM)):
			at += len(lines.BOM)
		case ended && text[at] == '"':
			key, end := scanKey(text, at)
			if end >= 0 {
				if d.hasSoleKey(text[end:]) {
					rival = keyName(key)
				}
				end = scanValue(text, end, 1)
			}
			if end == invalid {
				return at, rival
			}
			if at = end; end == cutShort {
				return end, nil
			}
		default:
			return at, rival
		}
	}
}

// hasSoleKey reports whether a text starts with a list whose first record has the SoleKey.
func (d *Decoder) hasSoleKey(text []byte) bool {
	if d.SoleKey == "" || !bytes.HasPrefix(text, []byte("[")) {
		return false
	}
	item := skipSpace(text, 1)
	return opening(text[item:]) == "{" && slices.ContainsFunc(firstMembers(text, item), func(m member) bool { return m.name == d.SoleKey })
}

// nextItem returns the first place from at on where a sound record starts, or len(text). So that no part of a record
// passes for one, it must open as records do, come after a comma or a line end, and have the table's columns.
func (d *Decoder) nextItem(text []byte, at int, final bool) (next int, sure bool) {
	first := d.Opening[0]
	if d.Keyed {
		first = '"'
	}
	if d.keys.learns && d.keys.names != nil {
		d.keys.learns = false
		defer func() { d.keys.learns = true }()
	}
	for ; ; at++ {
		i := bytes.IndexByte(text[at:], first)
		if i < 0 {
			return len(text), final
		}
		at += i
		before := bytes.TrimRight(text[:at], " \t")
		if len(before) > 0 && !strings.Contains(",\r\n", string(before[len(before)-1])) {
			continue
		}
		end := d.scanItem(text, at)
		if end == cutShort && !final {
			return 0, false
		}
		fits := d.keys.unknown == nil && len(d.fields) > 0
		if d.Rows {
			fits = len(d.fields) == d.Width || d.Width == MaxFields
		} else if first == '[' {
			fits = opening(text[at:]) == d.Opening
		}
		if end > 0 && fits {
			return at, true
		}
	}
}

// Table returns the table of a whole text in the syntax JSONColumns, whose rows lie all over it. Its columns must have the same keys.
func (d *Dialect) Table(text []byte) (*Table, error) {
	t := &Table{Format: d.String(), Indexed: d.Indexed}
	var starts [][]int32 // of each value, by column and row
	var keys maphash.Hash
	var firstKeys uint64
	for i, m := range membersOf(text, int(d.Start)) {
		var column []int32
		keys.Reset()
		end := scanItems(text, m.start, func(key []byte, at int) int {
			_, _ = keys.Write(key) // it never fails
			column = append(column, int32(at))
			return scanValue(text, at, 1)
		})
		if i == 0 {
			firstKeys = keys.Sum64()
		}
		if end < 0 || keys.Sum64() != firstKeys {
			return nil, errorf(Damaged, "the column %s is damaged, or has other rows than the first; expected a whole table", lines.Quote([]byte(m.name)))
		}
		starts = append(starts, column)
		t.Columns = append(t.Columns, Column{Name: m.name})
	}
	if len(starts) == 0 || scanValue(text, int(d.Start), 0) < 0 {
		return nil, errorf(Damaged, "an object of columns that is damaged; expected valid JSON")
	}
	rows := len(starts[0])
	t.Groups = []Group{{Rows: int64(rows)}}
	t.Parts = func(_ int, r Request) iter.Seq2[Part, error] {
		return cutRows(r, int64(rows), len(text)/max(rows, 1)+1, func(b *Batch, first int64) error {
			for i, column := range r.Columns {
				b.Columns[i] = slices.Grow(b.Columns[i], b.Rows)[:b.Rows]
				for row, start := range starts[column][first:][:b.Rows] {
					b.scanField(&b.Columns[i][row], text, int(start))
				}
			}
			return nil
		})
	}
	return t, nil
}
