package table

import (
	"bytes"
	"encoding/csv"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"math"
	"slices"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"
	"github.com/parquet-go/parquet-go"
	"github.com/parquet-go/parquet-go/encoding/thrift"
	"github.com/parquet-go/parquet-go/format"

	"github.com/boardmill/boardmill/solver"
)

var everyType = func() (columns []solver.Column) {
	for _, t := range []solver.Type{solver.Bool, solver.Enum, solver.Int32, solver.Int64, solver.String} {
		for _, nullable := range []bool{false, true} {
			column := solver.Column{Name: fmt.Sprint("c", len(columns)), Type: t, Nullable: nullable}
			if t == solver.Enum {
				column.Values = []string{"pear", "apple", "a \"fig\", dried", "quince", "banana"}
			}
			columns = append(columns, column)
		}
	}
	return append(columns, solver.Column{Name: "small", Type: solver.Int32, Small: true},
		solver.Column{Name: "small_or_null", Type: solver.Int32, Small: true, Nullable: true})
}()

const null = "<null>"

// randomChunk returns rows whose columns are, at random, constant, all null or varied.
func randomChunk(r *solver.Rand, rows int) Chunk {
	chunk := Chunk{Columns: Vectors(solver.NewBatch(everyType).Columns)}
	for left := rows; left > 0; {
		run := Run{fmt.Sprint("file ", r.Below(400)), min(left, r.Between(1, 30))}
		chunk.Sources, left = append(chunk.Sources, run), left-run.Rows
	}
	for _, v := range chunk.Columns {
		nulls, spread := []int{0, 30, 100}[r.Below(3)], []int{1, 4, math.MaxInt32}[r.Below(3)]
		for range rows {
			switch n := r.Below(spread); {
			case v.Nullable && r.Percent(nulls):
				v.AddNull()
			case v.Type == solver.Bool:
				v.AddBool(n%2 == 1)
			case v.Type == solver.Enum:
				v.AddCode(uint8(n % 5))
			case v.Small:
				v.AddInt32(int32(127-n%128) >> (rows % 8))
			case v.Type == solver.Int32:
				v.AddInt32(int32(n * (1 - n%2*2)))
			case v.Type == solver.Int64:
				v.AddInt64(int64(n) * int64(n) * int64(1-n%2*2))
			default:
				v.AddString([]byte(strings.Repeat("é\"\\,\n\x01", n%4)))
			}
		}
	}
	return chunk
}

// write returns a table of random chunks, and its cells as text.
func write(t *testing.T, format Format, r *solver.Rand, sizes ...int) ([]byte, [][]string) {
	var file bytes.Buffer
	var cells [][]string
	layout := Layout{Format: format, Sourced: true, Columns: everyType}
	w := layout.NewWriter(&file, map[string]string{"boardmill.puzzle": "toy"})
	for _, size := range sizes {
		chunk, row := randomChunk(r, size), 0
		for _, run := range chunk.Sources {
			for end := row + run.Rows; row < end; row++ {
				texts := []string{run.Source}
				for _, v := range chunk.Columns {
					if texts = append(texts, string(v.AppendText(nil, row))); v.IsNull(row) {
						texts[len(texts)-1] = null
					}
				}
				cells = append(cells, texts)
			}
		}
		block, err := layout.Encode(chunk)
		if err = errors.Join(err, w.Write(block)); err != nil {
			t.Fatal(err)
		}
	}
	if err := w.Close(); err != nil {
		t.Fatal(err)
	}
	return file.Bytes(), cells
}

// readParquet reads with parquet-go's own reader, and checks each column's statistics against its values.
func readParquet(t *testing.T, data []byte) (*parquet.File, [][]string) {
	file, err := parquet.OpenFile(bytes.NewReader(data), int64(len(data)))
	if err != nil {
		t.Fatal(err)
	}
	var cells [][]string
	for _, group := range file.RowGroups() {
		rows, reader := make([]parquet.Row, group.NumRows()), group.Rows()
		for i := range rows {
			if n, err := reader.ReadRows(rows[i : i+1]); n != 1 || err != nil && !errors.Is(err, io.EOF) {
				t.Fatalf("row %d: %v", i, err)
			}
			rows[i] = rows[i].Clone()
			var texts []string
			for _, v := range rows[i] {
				texts = append(texts, v.String())
			}
			cells = append(cells, texts)
		}
		for c, chunk := range group.ColumnChunks() {
			checkStatistics(t, chunk.(*parquet.FileColumnChunk), rows, c)
		}
	}
	return file, cells
}

func checkStatistics(t *testing.T, chunk *parquet.FileColumnChunk, rows []parquet.Row, c int) {
	var values []parquet.Value
	for _, row := range rows {
		if !row[c].IsNull() {
			values = append(values, row[c])
		}
	}
	low, high, bounded := chunk.Bounds()
	if int(chunk.NullCount()) != len(rows)-len(values) || bounded != (len(values) > 0 && (c == 0 || everyType[c-1].Type != solver.String)) {
		t.Fatalf("column %d: %d nulls, bounded %v, with %d values in %d rows", c, chunk.NullCount(), bounded, len(values), len(rows))
	}
	compare := chunk.Type().Compare
	if bounded && (compare(low, slices.MinFunc(values, compare)) != 0 || compare(high, slices.MaxFunc(values, compare)) != 0) {
		t.Fatalf("column %d has the wrong bounds %v and %v", c, low, high)
	}
}

func TestParquetReadsBack(t *testing.T) {
	var r solver.Rand
	for round := range 60 {
		var sizes []int
		for range round % 5 {
			sizes = append(sizes, r.Below(1<<r.Below(11)))
		}
		data, want := write(t, Parquet, &r, sizes...)
		file, got := readParquet(t, data)
		if !slices.EqualFunc(want, got, slices.Equal) {
			t.Fatalf("chunks of %v rows: %s", sizes, cmp.Diff(want, got))
		}
		format, _ := file.Lookup("boardmill.format")
		if puzzle, _ := file.Lookup("boardmill.puzzle"); format != "1" || puzzle != "toy" {
			t.Fatalf("the metadata is %v", file.Metadata().KeyValueMetadata)
		}
	}
}

func TestRowGroupsAreBounded(t *testing.T) {
	layout := Layout{Format: Parquet, Columns: []solver.Column{{Name: "n", Type: solver.Int32}}}
	var file bytes.Buffer
	w := layout.NewWriter(&file, nil)
	for range 25 {
		block, err := layout.Encode(Chunk{Columns: []*solver.Vector{{Column: layout.Columns[0], Int32s: make([]int32, groupRows/10)}}})
		if err = errors.Join(err, w.Write(block)); err != nil {
			t.Fatal(err)
		}
	}
	err := w.Close()
	opened, openErr := parquet.OpenFile(bytes.NewReader(file.Bytes()), int64(file.Len()))
	if err != nil || openErr != nil || len(opened.RowGroups()) != 3 || opened.NumRows() != 25*groupRows/10 {
		t.Fatalf("%v, %v, %+v", err, openErr, opened.Metadata().RowGroups)
	}
}

func TestCSVReadsBack(t *testing.T) {
	data, want := write(t, CSV, new(solver.Rand), 100, 0, 50, 80)
	got, err := csv.NewReader(bytes.NewReader(data)).ReadAll()
	if err != nil {
		t.Fatal(err)
	}
	nullIsEmpty := cmp.Transformer("null", func(s string) []byte { return []byte(strings.TrimSuffix(s, null)) })
	if diff := cmp.Diff(want, got[1:], nullIsEmpty); diff != "" || got[0][0] != "source" {
		t.Fatal(got[0], diff)
	}
}

func TestJSONLinesReadBack(t *testing.T) {
	data, want := write(t, JSONL, new(solver.Rand), 100, 0, 50, 80)
	lines := bytes.Split(bytes.TrimSuffix(data, []byte("\n")), []byte("\n"))
	if len(lines) != len(want) {
		t.Fatalf("%d lines, want %d", len(lines), len(want))
	}
	for row, line := range lines {
		var values map[string]json.RawMessage
		if err := json.Unmarshal(line, &values); err != nil {
			t.Fatal(err)
		}
		for c, name := range (&Layout{Sourced: true, Columns: everyType}).names() {
			got := strings.Replace(string(values[name]), "null", null, 1)
			if got[0] == '"' && json.Unmarshal(values[name], &got) != nil || got != want[row][c] {
				t.Fatalf("%s: %s is not %q", line, name, want[row][c])
			}
		}
	}
}

func TestFormulasStayText(t *testing.T) {
	for text, want := range map[string]string{
		"=1+1": `"'=1+1"`, "@SUM(A1)": `"'@SUM(A1)"`, " +x": `"' +x"`, "-2+3": `"'-2+3"`, "\t=1": "\"'\t=1\"",
		"a;=1": `"a;=1"`, "-2.5": "-2.5", "a=b": "a=b", "": `""`,
		"-1.5e-3": "-1.5e-3", "+7": "+7", "-.5E+10": "-.5E+10", "-1,5": `"-1,5"`, "-12%": "-12%", "-Infinity": "-Infinity", "-": "-",
		"-1500ms": "-1500ms", "-e1": `"'-e1"`, "-1e3+A1": `"'-1e3+A1"`, "-1\n=2": "\"'-1\n=2\"", "+1 555": `"'+1 555"`, "=1": `"'=1"`,
	} {
		if got := string(appendCSV(nil, []byte(text))); got != want {
			t.Errorf("%q gives %s, want %s", text, got, want)
		}
	}
}

func TestOnlyNarrowDeltasAreWritten(t *testing.T) {
	for _, test := range []struct {
		values []int64
		want   format.Encoding
	}{
		{[]int64{1 << 40, 1<<40 + deltaSpread, 1 << 40}, format.DeltaBinaryPacked},
		{[]int64{-1, deltaSpread, -1}, format.Plain},
		{[]int64{math.MaxInt64, -math.MaxInt64, 0}, format.Plain},
	} {
		layout := Layout{Format: Parquet, Columns: []solver.Column{{Name: "n", Type: solver.Int64}}}
		block, err := layout.Encode(Chunk{Columns: []*solver.Vector{{Column: layout.Columns[0], Int64s: test.values}}})
		if err != nil {
			t.Fatal(err)
		}
		var header format.PageHeader
		err = thrift.NewDecoder(new(thrift.CompactProtocol).NewReaderFromBytes(block.data)).Decode(&header)
		if got := header.DataPageHeader.V.Encoding; err != nil || got != test.want {
			t.Errorf("%d are written as %s (%v); expected %s", test.values, got, err, test.want)
		}
	}
}
