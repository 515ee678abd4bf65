package tabular

import (
	"bytes"
	"encoding/csv"
	"encoding/json"
	"fmt"
	"io"
	"strings"
	"testing"
	"testing/iotest"

	"pgregory.net/rapid"
)

func allColumns(width int) []int {
	columns := make([]int, width)
	for i := range columns {
		columns[i] = i
	}
	return columns
}

// describe appends a batch's rows as "line:values" in JSON, or as "line:code" for a fault.
func describe(rows []string, b *Batch, linesBefore int) []string {
	for row := range b.Rows {
		var text []byte
		if len(b.Records) > 0 {
			text = fmt.Appendf(text, "%d:", linesBefore+b.Records[row].Line+1)
			if fault := b.Records[row].Fault; fault != nil {
				rows = append(rows, string(text)+fault.Code)
				continue
			}
		}
		for _, column := range b.Columns {
			text = append(column[row].AppendJSON(text), ',')
		}
		rows = append(rows, strings.TrimSuffix(string(text), ","))
	}
	return rows
}

// decodeAll decodes a text that arrives step bytes at a time.
func decodeAll(t testing.TB, d *Dialect, text []byte, step int) string {
	decoder := d.NewDecoder(allColumns(d.Width))
	var rows []string
	var b Batch
	for at, line, end := 0, 0, min(step, len(text)); at < len(text); {
		size, lineEnds := decoder.Decode(&b, text[at:end], int64(at), len(text), end == len(text))
		if size == 0 && end == len(text) {
			t.Fatalf("more text is needed after the end of %q", text)
		}
		if size == 0 {
			end = min(end+step, len(text))
		}
		rows = describe(rows, &b, line)
		at, line = at+size, line+lineEnds
	}
	return strings.Join(rows, " ")
}

var textCases = []struct{ name, text, names, rows string }{
	{"CSV", "id,name\n7,Ann\n,\"\"\n", "id name", `2:"7","Ann" 3:null,""`},
	{"titles", "sep=;\nMy people;\n;\nID;Name\n\"a;b\";Ann", "ID Name", `5:"a;b","Ann"`},
	{"a title as wide as the table", "Saved,today\nid,name\n7,Ann\n", "id name", `3:"7","Ann"`},
	{"tabs", "id\tnote\n\t\"one, two\"\n", "id note", `2:null,"one, two"`},
	{"blanks", "id  name \n 7  \"A B\" \n", "id name", `2:"7","A B"`},
	{"padding", "id, name\n 7 , \" Ann\" \n", "id name", `2:"7"," Ann"`},
	{"blanks under a header without any", "id,name\n 7 , \n\"8\", Bo\n", "id name", `2:" 7 "," " 3:"8"," Bo"`},
	{"quotes between blanks", "id name note\n\"7\"  \"A \"\"B\"\"\" x\n", "id name note", `2:"7","A \"B\"","x"`},
	{"carriage returns", "id,name\r7,Ann\r8,\"B\r\no\"\r\n", "id name", `2:"7","Ann" 3:"8","B\u000d\no"`},
	{"comments, empty rows and joined files", "\uFEFFid,name\n# note\n\n,\n#7,Ann\n\uFEFFid,name\n8,Bo\n", "id name", `5:"#7","Ann" 7:"8","Bo"`},
	{"a header that lacks a name", "name\tage\n1\tAnn\t30\n", " name age", `2:"1","Ann","30"`},
	{"no header", "7,Ann\n8,Bo\n", "", `1:"7","Ann" 2:"8","Bo"`},
	{"too many and too few fields", "id,name\n1,a,b\n2\n3,c,,\n4,d\n5,e\n", "id name", `2:bad_record 3:"2",null 4:"3","c" 5:"4","d" 6:"5","e"`},
	{"quotes within a field", "id,name\n1,5\" disk\n2,the \"Ace\"\n", "id name", `2:"1","5\" disk" 3:"2","the \"Ace\""`},
	{"lost quotes", "id,name\n1,\"a\n2,b\n3,\"c\"\n4,d\"\n5,e\n", "id name", `2:bad_record 3:"2","b" 4:"3","c" 5:bad_record 6:"5","e"`},
	{"a lost closing quote of several lines", "name,id\n\"a\nb\",1\n\"c\nd,2\n\"e\nf\",3\n", "name id", `2:"a\nb","1" 4:bad_record 6:"e\nf","3"`},
	{"a lost opening quote of several lines", "id,name\n1,\"a\nb\"\n2,c\nd\"\n3,e\n4,\"f\ng\"\n", "id name", `2:"1","a\nb" 4:bad_record 6:"3","e" 7:"4","f\ng"`},

	{"ARFF", "% notes\n@RELATION t\n@attribute 'the id' string\n@attribute kind{a,b}\n@data\n% more\n'a, \\'b\\'', a {2}\n?\t\"b\"\n{0 x}\n'c,a\n",
		"the id kind", `7:"a, 'b'","a" 8:null,"b" 9:bad_record 10:bad_record`},

	{"JSON Lines", `{"id": 1, "name": "A\n\u00e9"}` + "\n\n" + `{"x": {"a": [1, true]}, "id": null}`, "id name x", `1:1,"A\né",null 3:null,null,{"a":[1,true]}`},
	{"Python's numbers", `{"a": NaN, "b": -Infinity, "c": 1e5}`, "a b c", `1:"NaN","-Infinity",1e5`},
	{"damaged lines", "\"{\"id\": 1}\n{\"id\": 2}\n{\"id\": \n7\n{\"id\": 3}\n", "id", `1:bad_record 2:2 3:bad_record 4:bad_record 5:3`},
	{"a list of objects", "[\n  {\n    \"id\": 1\n  },\n  {\"id\": 2}\n]\n", "id", `2:1 5:2`},
	{"objects on several lines", "{\n\"id\": 1\n}\n{\n\"id\": 2\n}\n", "id", `1:1 4:2`},
	{"a damaged object costs no other", `[{"id":1,"m":[]},{"id":2 "m":[{"x":1},{"x":2}]},"id":3},{"id":4}]`, "id m", `1:1,[] 1:bad_record 1:4,null`},
	{"split", `{"columns":["id","name"],"data":[[7,"Ann"],[8,"Bo"]],"index":[0,1],"name":"x"}`, "id name", `1:7,"Ann" 1:8,"Bo"`},
	{"table", `{"schema":{"fields":[]},"data":[{"id":7},{"id":8}]}`, "id", `1:7 1:8`},
	{"a wrapped list", `{"tags":["a"],"people":[{"id":7},{"id":8}],"more":{"id":9}}`, "id", `1:7 1:8`},
	{"index", `{"0":{"id":7},"1":{"id":8}}`, "id", `1:7 1:8`},
}

func TestDialectsAndRecords(t *testing.T) {
	for _, c := range textCases {
		d := Dialects([]byte(c.text), true, Expect{Names: []string{"id"}})[0]
		if names := strings.Join(d.Names, " "); names != c.names {
			t.Errorf("%s: the names are %q; want %q", c.name, names, c.names)
		}
		for _, step := range []int{1, 7, len(c.text)} {
			if rows := decodeAll(t, &d, []byte(c.text), step); rows != c.rows {
				t.Errorf("%s, %d bytes at a time:\n got %s\nwant %s", c.name, step, rows, c.rows)
			}
		}
	}
}

func TestAmbiguousTextsHaveSeveralDialects(t *testing.T) {
	for text, want := range map[string]string{
		`{"0":{"0":1},"1":{"0":2}}`: "a JSON object of rows|a JSON object of columns",
		`[[1,"a"],[2,"b"]]`:         "JSON Lines|a JSON list|a JSON list of rows",
		"1;a,b\n2;c,d\n":            `CSV with ','|CSV with ';'`,
	} {
		var got []string
		for _, d := range Dialects([]byte(text), true, Expect{}) {
			got = append(got, d.String())
		}
		if !strings.HasPrefix(strings.Join(got, "|"), want) {
			t.Errorf("%s has the dialects %q; want %s first", text, got, want)
		}
	}
}

func TestASecondListBeyondTheHeadIsAFault(t *testing.T) {
	first := `{"train":[` + strings.Repeat(`{"id":7,"note":"`+strings.Repeat("x", 1<<20)+`"},`, 2)
	text := []byte(first + `{"id":8}],"tags":[{"name":"a"}],"test":[{"id":9}],"count":4}`)
	d := Dialects([]byte(first), false, Expect{Names: []string{"id"}})[0]
	if rows := decodeAll(t, &d, text, len(first)); !strings.HasSuffix(rows, " 1:8,null 1:bad_record") {
		t.Errorf("the rows end with %s; want a fault after the first list", rows[len(rows)-30:])
	}
}

func TestEmptyFieldsBeyondTheWidthAreNotHeld(t *testing.T) {
	d := (&Dialect{Comma: ',', Width: 2}).NewDecoder([]int{0})
	text := []byte("7" + strings.Repeat(",", 1000) + "x\n")
	var b Batch
	d.Decode(&b, text, 0, len(text), true)
	if fault := b.Records[0].Fault; fault == nil || !strings.Contains(fault.Message, "1001 fields") || len(d.fields) > 4 {
		t.Errorf("the fault is %v, with %d fields held; want all counted and few held", fault, len(d.fields))
	}
}

func TestSparksQuotesAreNamed(t *testing.T) {
	text := []byte("id,note\n1,\"say \\\"hi\\\"\"\n2,\"5\\\" disk\"\n3,\"plain\"\n")
	d := Dialects(text, true, Expect{})[0]
	var b Batch
	d.NewDecoder(nil).Decode(&b, text[d.Start:], d.Start, len(text), true)
	if b.Rows != 3 || b.Records[2].Fault != nil {
		t.Fatalf("the records are %v; want two faults and a sound one", b.Records)
	}
	for _, r := range b.Records[:2] {
		if r.Fault == nil || !strings.Contains(r.Fault.Message, "Spark") {
			t.Errorf("the fault is %v; want it to name Spark", r.Fault)
		}
	}
}

func TestRecordsBeyondTheLimitsAreFaults(t *testing.T) {
	texts := []string{
		"id,name\n1,a\n" + strings.Repeat(",", MaxFields) + "\n2,b\n",
		"id,name\n1,a\n\"x\"" + strings.Repeat(",", MaxFields) + "\n2,b\n",
	}
	if !testing.Short() {
		texts = append(texts, "id,name\n1,a\n"+strings.Repeat("x", MaxRecord+5<<20)+"\n2,b\n")
	}
	for _, text := range texts {
		d := Dialects([]byte(text[:12]), false, Expect{})[0]
		if rows := decodeAll(t, &d, []byte(text), 33<<20); rows != `2:"1","a" 3:too_large 4:"2","b"` {
			t.Errorf("%.20q gives %.100s; want one fault between two records", text, rows)
		}
	}
}

// TestWhatTheStandardLibraryWritesReadsBack also checks that each guess is a record's start, or is followed by one.
func TestWhatTheStandardLibraryWritesReadsBack(t *testing.T) {
	value := rapid.StringOfN(rapid.RuneFrom([]rune("ab ,\"\n\\é{}[]")), 1, 8, -1)
	rapid.Check(t, func(t *rapid.T) {
		records := rapid.SliceOfN(rapid.SliceOfN(value, 2, 2), 1, 8).Draw(t, "records")
		var asCSV bytes.Buffer
		if err := csv.NewWriter(&asCSV).WriteAll(append([][]string{{"id", "name"}}, records...)); err != nil {
			t.Fatal(err)
		}
		var objects []map[string]string
		for _, r := range records {
			objects = append(objects, map[string]string{"id": r[0], "name": r[1]})
		}
		asJSON, _ := json.MarshalIndent(objects, "", " ")
		for _, text := range [][]byte{asCSV.Bytes(), asJSON} {
			table, err := Open(bytes.NewReader(text), "id")
			if err != nil {
				t.Fatal(err)
			}
			var got [][]string
			for b, err := range table.Scan([]int{0, 1}) {
				for row := 0; err == nil && row < b.Rows; row++ {
					got = append(got, []string{string(b.Columns[0][row].Text), string(b.Columns[1][row].Text)})
				}
			}
			if fmt.Sprintf("%q", got) != fmt.Sprintf("%q", records) {
				t.Fatalf("%s gives %q; want %q", text, got, records)
			}
		}
	})
}

func TestGuessFindsTheNextRecord(t *testing.T) {
	for _, c := range []struct{ text, from, next string }{
		{"name,id\n\"a\nb\nc\",1\n\"d\ne\",2\n", "b\n", "\"d"},
		{"id,name\n1,\"a\nb\nc\"\n2,\"d\ne\"\n", "b\n", "2,"},
		{"name\n\"a\nb\nc\"\n\"d\ne\"\n", "b\n", "\"d"},
		{"[{\"id\":1,\"m\":[\n{\"x\":1}]},\n{\"id\":2}]", "{\"x", "{\"id\":2"},
	} {
		d := Dialects([]byte(c.text), true, Expect{Names: []string{"name"}})[0]
		rest := c.text[strings.Index(c.text, c.from):]
		if at := d.NewDecoder(nil).Guess([]byte(rest)); !strings.HasPrefix(rest[at:], c.next) {
			t.Errorf("in %q the guess is %q; want %q", rest, rest[at:], c.next)
		}
	}
}

func scanAll(t *testing.T, table *Table) string {
	t.Helper()
	var rows []string
	for b, err := range table.Scan(allColumns(len(table.Columns))) {
		if err != nil {
			return strings.Join(append(rows, err.Error()), " ")
		}
		rows = describe(rows, b, 0)
	}
	return strings.Join(rows, " ")
}

func TestOpenReadsTextInOrder(t *testing.T) {
	for text, want := range map[string]string{
		"Title\nid,name\n7,\"A\nnn\"\n8,Bo":                `3:"7","A\nnn" 5:"8","Bo"`,
		"{\"id\":7}\n{\"name\":\"Bo\"}\n":                  `1:7,null 2:null,"Bo"`,
		`{"id":{"0":7,"1":8},"name":{"0":"Ann","1":null}}`: `7,"Ann" 8,null`,
		"": "",
	} {
		table, err := Open(iotest.OneByteReader(strings.NewReader(text)), "id", "name")
		if err != nil {
			t.Fatal(text, err)
		}
		if got := scanAll(t, table); got != want {
			t.Errorf("%q gives %s; want %s", text, got, want)
		}
	}
	for _, text := range []string{"1,2\n3,4\n", `{"id":{"0":7,"1":8},"name":{"0":"Ann"}}`} {
		if _, err := Open(strings.NewReader(text)); err == nil {
			t.Errorf("%q opens; want an error", text)
		}
	}
}

func TestOpenGivesALineAsSoonAsItHasArrived(t *testing.T) {
	table, err := Open(io.MultiReader(strings.NewReader("{\"id\":7}\n"), iotest.ErrReader(io.ErrClosedPipe)))
	if err != nil {
		t.Fatal(err)
	}
	if got := scanAll(t, table); got != "1:7 "+io.ErrClosedPipe.Error() {
		t.Errorf("got %s; want the record before the error", got)
	}
}

func TestPaths(t *testing.T) {
	v := Value{Text: []byte(`{"game": {"Size": 15, "moves": [{"at": "h8"}, {"at": "i9"}, {}]}}`), Kind: Nested}
	for path, want := range map[string]string{"game.size": "15", "game.moves.at": `["h8","i9",null]`, "game.size.x": "null", "other": "null"} {
		if got := v.At(path).AppendJSON(nil); string(got) != want {
			t.Errorf("%s is %s; want %s", path, got, want)
		}
	}
	if column, rest := NewIndex([]string{"a", "A.b"}).FindPath("a.b.c"); column != 1 || rest != "c" {
		t.Errorf("a.b.c is %q in column %d; want c in column 1", rest, column)
	}
}

// FuzzDecoder checks that every text is read to its end, and to the same records wherever it is cut.
func FuzzDecoder(f *testing.F) {
	for _, c := range textCases {
		f.Add([]byte(c.text))
	}
	f.Fuzz(func(t *testing.T, text []byte) {
		for _, d := range Dialects(text, true, Expect{Names: []string{"id"}}) {
			if d.Syntax == JSONColumns {
				if table, err := d.Table(text); err == nil {
					scanAll(t, table)
				}
				continue
			}
			d.NewDecoder(nil).Guess(text)
			if whole, cut := decodeAll(t, &d, text, len(text)), decodeAll(t, &d, text, 3); whole != cut {
				t.Errorf("as %v, %q gives\n%s\nbut in pieces\n%s", &d, text, whole, cut)
			}
		}
	})
}
