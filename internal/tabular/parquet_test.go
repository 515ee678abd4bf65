package tabular

import (
	"bytes"
	"encoding/base64"
	"encoding/json"
	"errors"
	"io"
	"os"
	"slices"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"
	"github.com/parquet-go/parquet-go"
	"github.com/parquet-go/parquet-go/compress"
	"pgregory.net/rapid"
)

// parquetRows returns each row as a JSON array of all columns, up to the first error.
// It loads the parts of a group only when all are cut, so they must have kept their pages.
func parquetRows(content []byte, request Request) (rows []string, err error) {
	table, err := OpenParquet(bytes.NewReader(content), int64(len(content)))
	if err != nil {
		return nil, err
	}
	if request.Columns == nil {
		for i := range table.Columns {
			request.Columns = append(request.Columns, i)
		}
	}
	var b Batch
	for group := 0; group < len(table.Groups) && err == nil; group++ {
		var parts []Part
		for part, cutErr := range table.Parts(group, request) {
			if err = cutErr; err == nil {
				parts = append(parts, part)
			}
		}
		for _, part := range parts {
			if err := part.Load(&b); err != nil {
				return rows, err
			}
			for row := range b.Rows {
				var values []string
				for _, column := range b.Columns {
					values = append(values, string(column[row].AppendJSON(nil)))
				}
				rows = append(rows, "["+strings.Join(values, ",")+"]")
			}
			part.Release()
		}
	}
	return rows, err
}

func parquetFixture(t *testing.T, name string) ([]byte, *Table) {
	t.Helper()
	content, err := os.ReadFile("testdata/parquet/" + name + ".parquet")
	if err != nil {
		t.Fatal(err)
	}
	table, err := OpenParquet(bytes.NewReader(content), int64(len(content)))
	if err != nil {
		t.Fatal(err)
	}
	return content, table
}

func hasErrorCode(err error, code string) bool {
	fault, ok := errors.AsType[*Error](err)
	return ok && fault.Code == code
}

type parquetSample struct {
	Flag   *bool         `parquet:"flag,optional"`
	Small  int32         `parquet:"small,dict"`
	Delta  int64         `parquet:"delta,delta"`
	Wide   uint64        `parquet:"wide"`
	Split  float64       `parquet:"split,split"`
	Plain  *string       `parquet:"plain,optional,plain"`
	Word   string        `parquet:"word,dict"`
	Prefix string        `parquet:"prefix,delta"`
	Grid   [][]int32     `parquet:"grid,list"`
	Words  []string      `parquet:"words"`
	Moves  []parquetMove `parquet:"moves,list"`
}

type parquetMove struct {
	X     *int32   `parquet:"x,optional" json:"x"`
	Notes []string `parquet:"notes,list" json:"notes"`
}

func (r *parquetSample) String() string {
	text, _ := json.Marshal([]any{r.Flag, r.Small, r.Delta, r.Wide, r.Split, r.Plain, r.Word, r.Prefix, r.Grid, r.Words, r.Moves})
	return string(text)
}

var parquetSamples = rapid.Custom(func(t *rapid.T) parquetSample {
	word := rapid.StringMatching(`[a-c"\n]{0,6}`)
	move := rapid.Custom(func(t *rapid.T) parquetMove {
		return parquetMove{rapid.Ptr(rapid.Int32(), true).Draw(t, "x"), rapid.SliceOfN(word, 0, 2).Draw(t, "notes")}
	})
	return parquetSample{
		Flag: rapid.Ptr(rapid.Bool(), true).Draw(t, "flag"), Small: rapid.Int32Range(-3, 40).Draw(t, "small"),
		Delta: rapid.Int64().Draw(t, "delta"), Wide: rapid.Uint64().Draw(t, "wide"),
		Split: float64(rapid.Int16().Draw(t, "split")) / 4, Plain: rapid.Ptr(word, true).Draw(t, "plain"),
		Word: word.Draw(t, "word"), Prefix: word.Draw(t, "prefix"),
		Grid:  rapid.SliceOfN(rapid.SliceOfN(rapid.Int32(), 0, 5), 0, 4).Draw(t, "grid"),
		Words: rapid.SliceOfN(word, 0, 3).Draw(t, "words"), Moves: rapid.SliceOfN(move, 0, 3).Draw(t, "moves"),
	}
})

func writeParquet[T any](t rapid.TB, rows []T, options ...parquet.WriterOption) []byte {
	var file bytes.Buffer
	w := parquet.NewGenericWriter[T](&file, options...)
	for i := range rows { // one at a time, so that a page can end after any
		if _, err := w.Write(rows[i : i+1]); err != nil {
			t.Fatal(err)
		}
	}
	if err := w.Close(); err != nil {
		t.Fatal(err)
	}
	return file.Bytes()
}

func TestParquetRowsAreThoseThatWereWritten(t *testing.T) {
	codecs := []compress.Codec{&parquet.Uncompressed, &parquet.Snappy, &parquet.Zstd, &parquet.Lz4Raw}
	rapid.Check(t, func(t *rapid.T) {
		rows := rapid.SliceOfN(parquetSamples, 1, 80).Draw(t, "rows")
		content := writeParquet(t, rows,
			parquet.DataPageVersion(rapid.IntRange(1, 2).Draw(t, "version")),
			parquet.PageBufferSize(rapid.IntRange(1, 600).Draw(t, "page")),
			parquet.MaxRowsPerRowGroup(rapid.Int64Range(10, 100).Draw(t, "group")),
			parquet.Compression(codecs[rapid.IntRange(0, len(codecs)-1).Draw(t, "codec")]))
		request := Request{Rows: rapid.IntRange(1, 50).Draw(t, "batch"), Bytes: rapid.IntRange(1, 2000).Draw(t, "bytes")}
		got, err := parquetRows(content, request)
		if err != nil {
			t.Fatal(err)
		}
		var want []string
		for i := range rows {
			want = append(want, rows[i].String())
		}
		if diff := cmp.Diff(want, got); diff != "" {
			t.Fatal(diff)
		}
	})
}

func TestParquetTypesAsText(t *testing.T) {
	content, table := parquetFixture(t, "types")
	want := [][3]string{
		{"small", `-1`, `null`},
		{"big", `18446744073709551615`, `0`},
		{"ratio", `"NaN"`, `-1e+300`},
		{"half", `0.5`, `5.9604645e-08`},
		{"price", `"-1.50"`, `null`},
		{"day", `"1969-12-31"`, `null`},
		{"clock", `"12:00:01.0005"`, `null`},
		{"at", `"2020-01-02T12:00:01.0005Z"`, `null`},
		{"took", `"1500ms"`, `null`},
		{"hash", `"8101"`, `""`},
		{"nothing", `null`, `null`},
		{"grid", `[[1,null],[],null]`, `null`},
		{"game.id", `7`, `null`},
		{"game.moves", `[{"x":1,"at":[2]},null]`, `null`},
		{"extra", `[{"key":"a","value":"ff"},{"key":"b","value":null}]`, `[]`},
	}
	var got [][3]string
	for i, name := range table.Names() {
		rows, err := parquetRows(content, Request{Columns: []int{i}, Rows: 10, Bytes: 1000})
		if err != nil {
			t.Fatalf("%s: %v", name, err)
		}
		got = append(got, [3]string{name, rows[0][1 : len(rows[0])-1], rows[1][1 : len(rows[1])-1]})
	}
	if diff := cmp.Diff(want, got); diff != "" {
		t.Error(diff)
	}
	for _, field := range []Field{{"took", "duration[ms]"}, {"at", "timestamp[us, UTC] in Asia/Seoul"}, {"grid", "list<list<int64>>"}} {
		if !slices.Contains(table.Schema.Fields, field) {
			t.Errorf("no field %v in %v", field, table.Schema.Fields)
		}
	}
}

// firstLeaves returns the stored form of a table's first rows.
func firstLeaves(t *testing.T, table *Table) []Leaf {
	var b Batch
	for part, err := range table.Parts(0, Request{Rows: 10, Bytes: 1000, Exact: true}) {
		if err != nil || part.Load(&b) != nil {
			t.Fatalf("the rows cannot be loaded: %v", err)
		}
		part.Release()
	}
	return b.Leaves
}

func TestParquetTypesDoNotDependOnTheWriter(t *testing.T) {
	_, ofArrow := parquetFixture(t, "pyarrow")
	_, ofDuckDB := parquetFixture(t, "duckdb")
	if diff := cmp.Diff(ofArrow.Schema.Fields, ofDuckDB.Schema.Fields) + cmp.Diff(firstLeaves(t, ofArrow), firstLeaves(t, ofDuckDB)); diff != "" {
		t.Error(diff)
	}
}

func TestParquetOfPandasHasItsIndexAndCategories(t *testing.T) {
	content, table := parquetFixture(t, "frame")
	rows, err := parquetRows(content, Request{Rows: 1, Bytes: 1000})
	if want := []string{`["hard",10]`, `["easy",8]`, `["hard",6]`}; err != nil || !slices.Equal(rows, want) {
		t.Errorf("%v, %v; expected %v", rows, err, want)
	}
	want := []Field{{"level", `category<string with codes of int8, ordered as ["easy" "mid" "hard" "expert"]>`}, {"game", "int64"}}
	if diff := cmp.Diff(want, table.Schema.Fields); diff != "" {
		t.Error(diff)
	}
	if got := firstLeaves(t, table)[0].Categories; !bytes.HasSuffix(got, []byte("hard\x06\x00\x00\x00expert")) {
		t.Errorf("the categories %q; expected the unused one last", got)
	}
	labels, err := table.Schema.Labels(nil)
	if err != nil || !strings.Contains(labels[pandasLabel], `"index_columns":["game"]`) || decodeArrow(labels[arrowLabel]).Field(1).Name != "game" {
		t.Errorf("the labels %v, %v; expected the index as a column in both", labels, err)
	}
}

func TestPandasIsToldThatNamesAreText(t *testing.T) {
	for levels, want := range map[string]string{
		`[{"numpy_type":"str"}]`:                            `[{"numpy_type":"str"}]`,
		`[{"numpy_type":"int64"}]`:                          `[]`,
		`[{"numpy_type":"object"},{"numpy_type":"object"}]`: `[]`,
	} {
		labels, err := (&Schema{pandas: decodePandas(`{"column_indexes":` + levels + `}`)}).Labels(nil)
		if err != nil || labels[pandasLabel] != `{"column_indexes":`+want+`}` {
			t.Errorf("%s gives %v, %v; expected %s", levels, labels, err, want)
		}
	}
}

func TestOnlyDuckDBsWideDeltasAreRefused(t *testing.T) {
	content, _ := parquetFixture(t, "deltas")
	if rows, err := parquetRows(content, Request{Columns: []int{0}, Rows: 100, Bytes: 1e4}); rows != nil || !hasErrorCode(err, Unsupported) {
		t.Errorf("the wide column gives %v, %v", rows, err)
	}
	if rows, err := parquetRows(content, Request{Columns: []int{1}, Rows: 100, Bytes: 1e4}); err != nil || rows[99] != "[9751]" {
		t.Errorf("the narrow column gives %v, %v", rows, err)
	}
}

func TestFastparquetsPaddingIsNoValue(t *testing.T) {
	content, _ := parquetFixture(t, "fastparquet")
	rows, err := parquetRows(content, Request{Rows: 10, Bytes: 1000})
	const noon = `,"2020-01-02T12:00:01.0005"]`
	if want := []string{`["a"` + noon, `[""` + noon, `[""` + noon}; err != nil || !slices.Equal(rows, want) {
		t.Errorf("%v, %v; expected %v", rows, err, want)
	}
}

func TestFastparquetsDurationIsNoTimeOfDay(t *testing.T) {
	content, _ := parquetFixture(t, "timedelta")
	rows, err := parquetRows(content, Request{Rows: 10, Bytes: 1000})
	if want := []string{`["108000000000us"]`, `["-1500000us"]`}; err != nil || !slices.Equal(rows, want) {
		t.Errorf("%v, %v; expected %v", rows, err, want)
	}
}

func TestAParquetPartHasAboutTheBytesThatWereAskedFor(t *testing.T) {
	type row struct {
		Plain string  `parquet:"plain,plain"`
		Word  string  `parquet:"word,dict"`
		List  []int64 `parquet:"list,list"`
	}
	const rowBytes, partBytes = 1 << 10, 16 << 10
	long := strings.Repeat("x", rowBytes)
	content := writeParquet(t, slices.Repeat([]row{{long, long, make([]int64, rowBytes/8)}}, 200), parquet.PageBufferSize(1<<20))
	table, err := OpenParquet(bytes.NewReader(content), int64(len(content)))
	if err != nil {
		t.Fatal(err)
	}
	for column, name := range table.Names() {
		for part, err := range table.Parts(0, Request{Columns: []int{column}, Rows: 1000, Bytes: partBytes}) {
			if err != nil || part.Rows > 2*partBytes/rowBytes {
				t.Fatalf("%s: a part that is too large, or %v", name, err)
			}
			part.Release()
		}
	}
}

func TestDamageInParquetIsAFaultAfterRightRows(t *testing.T) {
	whole := writeParquet(t, rapid.SliceOfN(parquetSamples, 20, 20).Example(1), parquet.PageBufferSize(64))
	request := Request{Rows: 7, Bytes: 100, Exact: true}
	right, _ := parquetRows(whole, request)
	// Only the content of pages has checksums, so other damage may go unnoticed.
	faults, withRows := 0, 0
	const step = 11 // every byte would take seconds
	for at := 0; at < len(whole); at += step {
		content := bytes.Clone(whole)
		content[at] ^= 0x55
		rows, err := parquetRows(content, request)
		if err == nil {
			continue
		}
		faults++
		withRows += min(len(rows), 1)
		if !hasErrorCode(err, Damaged) || strings.Contains(err.Error(), "checksum") && !slices.Equal(rows, right[:len(rows)]) {
			t.Fatalf("damage at %d: %v after the rows %v", at, err, rows)
		}
	}
	if faults < len(whole)/step/4 || withRows == 0 {
		t.Errorf("%d of %d damaged bytes were noticed, %d after some rows", faults, len(whole)/step, withRows)
	}
}

func TestDamageInArrowsSchemaTakesNoMemory(t *testing.T) {
	_, table := parquetFixture(t, "types")
	whole, _ := base64.StdEncoding.DecodeString(table.Labels[arrowLabel])
	refused := 0
	for at := range whole {
		stream := bytes.Clone(whole)
		stream[at] ^= 0xf0
		if decodeArrow(base64.StdEncoding.EncodeToString(stream)) == nil {
			refused++
		}
	}
	if refused == 0 || decodeArrow(table.Labels[arrowLabel]) == nil {
		t.Errorf("%d damaged schemas were refused; expected some, and not the whole one", refused)
	}
}

type closedFile struct{}

func (closedFile) ReadAt([]byte, int64) (int, error) { return 0, io.ErrClosedPipe }

func TestAFailureToReadParquetIsNoDamage(t *testing.T) {
	if _, err := OpenParquet(closedFile{}, 100); !errors.Is(err, io.ErrClosedPipe) {
		t.Errorf("%v; expected the file's own error", err)
	}
}
