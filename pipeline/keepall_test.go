package pipeline_test

import (
	"bytes"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"
	"github.com/parquet-go/parquet-go"

	"github.com/boardmill/boardmill/internal/table"
	"github.com/boardmill/boardmill/internal/tabular"
	"github.com/boardmill/boardmill/pipeline"
	"github.com/boardmill/boardmill/solver/all"
)

type ownRow struct {
	Board *string   `parquet:"board,optional"`
	Size  int8      `parquet:"Size"`
	Tags  []string  `parquet:"tags,list"`
	Meta  *ownInner `parquet:"meta,optional"`
}

type ownInner struct {
	Seen bool `parquet:"seen"`
}

var ownRows = []ownRow{
	{new("2\n1 0\n0 1"), -1, []string{"a", "b"}, &ownInner{true}},
	{nil, 2, []string{}, nil},
	{new("1\n1"), 3, []string{"c"}, &ownInner{false}},
}

func TestKeepAllKeepsTypes(t *testing.T) {
	type resultRow struct {
		ownRow
		Record  int64   `parquet:"record"`
		OwnSize *int32  `parquet:"boardmill_size,optional"`
		Reject  *string `parquet:"reject,optional"`
	}
	want := []resultRow{{ownRows[0], 1, new(int32(2)), nil}, {ownRows[1], 2, nil, new("bad_record")}, {ownRows[2], 3, new(int32(1)), nil}}
	t.Chdir(t.TempDir())
	must(t, parquet.WriteFile("in.parquet", ownRows, parquet.MaxRowsPerRowGroup(2)))
	for output, table := range map[string]string{"out.parquet": "out.parquet", "folder": "folder/bishop/part-000000-000000.parquet"} {
		printed(t, pipeline.Job{Input: pipeline.Input{Paths: []string{"in.parquet"}, Puzzle: "bishop"}, Output: output, KeepAll: true})
		got, err := parquet.ReadFile[resultRow](table)
		must(t, err)
		if diff := cmp.Diff(want, got, cmp.AllowUnexported(resultRow{})); diff != "" {
			t.Errorf("%s: %s", output, diff)
		}
	}
}

func TestKeepAllAsText(t *testing.T) {
	var typed bytes.Buffer
	must(t, parquet.Write(&typed, ownRows[:2]))
	const results = "source,record,line,size,open_squares,bishops,reject "
	const rejected = `"size":null,"open_squares":null,"bishops":null,"reject":`
	for _, c := range []struct{ name, content, format, want string }{
		{"f", typed.String(), "csv", `board,Size,tags,meta.seen,source,record,line,boardmill_size,open_squares,bishops,reject ` +
			`"2 1 0 0 1",-1,"[""a"",""b""]",true,f,1,1,2,2,1, ,2,[],,f,2,2,,,,bad_record`},
		{"f", typed.String(), "jsonl", `{"board":"2\n1 0\n0 1","Size":-1,"tags":["a","b"],"meta.seen":true,"source":"f","record":1,"line":1,` +
			`"boardmill_size":2,"open_squares":2,"bishops":1,"reject":null} {"board":null,"Size":2,"tags":[],"meta.seen":null,` +
			`"source":"f","record":2,"line":2,"boardmill_size":null,"open_squares":null,"bishops":null,"reject":"bad_record"}`},
		{"f", array("|b1", "1, 2, 2", false, []byte{1, 0, 0, 1}), "csv", "board," + results + `"[[true,false],[false,true]]",f,1,1,2,2,1,`},
		{"k=v/f", "1\n1\n", "csv", "k," + results + "v,k=v/f,1,1,1,1,1,"},
		{"f", "id,board,id\n1,1/1,a\n2,1/7,\n\n3,1/0,\"\"\n", "csv", "id,board,id_," + results +
			`1,1/1,a,f,1,2,1,1,1, 2,1/7,,f,2,3,,,,bad_cell 3,1/0,"",f,3,5,1,0,0,`},
		{"f", `{"n":1.50,"board":"1/1","x":{"a":[1]}}` + "\n" + `{"n":"1","board":"1/7"}` + "\n{\"n\n", "jsonl",
			`{"n":1.50,"board":"1/1","x":{"a":[1]},"source":"f","record":1,"line":1,"size":1,"open_squares":1,"bishops":1,"reject":null} ` +
				`{"n":"1","board":"1/7","x":null,"source":"f","record":2,"line":2,` + rejected + `"bad_cell"} ` +
				`{"n":null,"board":null,"x":null,"source":"f","record":3,"line":3,` + rejected + `"bad_record"}`},
	} {
		t.Chdir(t.TempDir())
		must(t, os.MkdirAll(filepath.Dir(c.name), 0o777), os.WriteFile(c.name, []byte(c.content), 0o666))
		got := printed(t, pipeline.Job{Input: pipeline.Input{Paths: []string{c.name}, Puzzle: "bishop"}, Format: c.format, KeepAll: true})
		if got != c.want {
			t.Errorf("%.20q as %s:\n     got %s\nexpected %s", c.content, c.format, got, c.want)
		}
	}
}

func TestKeepAllLosesNoColumn(t *testing.T) {
	const row = `{"board":"XOXOXOXOX"}` + "\n"
	for name, c := range map[string]struct {
		files []string
		want  string
	}{
		"tables that differ":  {[]string{"id,board\n1,XOXOXOXOX\n", "board,note\nXOXOXOXOX,a\n"}, `b:2: the columns "board, note, source`},
		"a late key":          {[]string{strings.Repeat(row, 5000) + `{"board":"XOXOXOXOX","late":1}`}, `the key "late"`},
		"an index in columns": {[]string{`{"board":{"0":"XOXOXOXOX","2":"XXXOO...."}}`}, "have an index"},
		"an index in split":   {[]string{`{"columns":["board"],"index":["g7"],"data":[["XOXOXOXOX"]]}`}, "have an index"},
		"an index as keys":    {[]string{`{"g7":` + row + "}"}, "have an index"},
	} {
		t.Chdir(t.TempDir())
		job := pipeline.Job{Input: pipeline.Input{Puzzles: all.Puzzles()}, Output: "out.csv", KeepAll: true}
		for i, content := range c.files {
			job.Paths = append(job.Paths, string(rune('a'+i)))
			must(t, os.WriteFile(job.Paths[i], []byte(content), 0o666))
		}
		if _, err := pipeline.Run(t.Context(), job); err == nil || !strings.Contains(err.Error(), c.want) {
			t.Errorf("%s: the error %v; expected %q", name, err, c.want)
		}
	}
}

func TestKeepAllTakesAnIndexThatOnlyCountsRows(t *testing.T) {
	for _, content := range []string{
		`{"board":{"0":"XOXOXOXOX","1":"XXXOO...."}}`,
		`{"columns":["board"],"index":[0,1],"data":[["XOXOXOXOX"],["XXXOO...."]]}`,
		`{"0":{"board":"XOXOXOXOX"},"1":{"board":"XXXOO...."}}`,
	} {
		var out strings.Builder
		job := pipeline.Job{Input: pipeline.Input{Puzzles: all.Puzzles(), Stdin: strings.NewReader(content)}, Stdout: &out, Format: "csv", KeepAll: true}
		if _, err := pipeline.Run(t.Context(), job); err != nil || !strings.Contains(out.String(), "\nXXXOO....,stdin,2,") {
			t.Errorf("%s: %q, %v", content, out.String(), err)
		}
	}
}

func TestKeepAllOfATableWithoutRows(t *testing.T) {
	t.Chdir(t.TempDir())
	must(t, parquet.WriteFile("none.parquet", []ownRow{}), os.WriteFile("none.csv", []byte("id,board\n"), 0o666),
		os.WriteFile("one.csv", []byte("board\n1/1\n"), 0o666))
	const results = "source,record,line,size,open_squares,bishops,reject"
	for _, c := range []struct{ paths, puzzle, want string }{
		{"none.parquet", "", "board,Size,tags,meta.seen,source,record,line,reject"},
		{"none.csv", "", "id,board,source,record,line,reject"},
		{"none.csv none.parquet", "bishop", "id,board," + results},
		{"none.csv one.csv none.parquet", "bishop", "board," + results + " 1/1,one.csv,1,2,1,1,1,"},
	} {
		job := pipeline.Job{Input: pipeline.Input{Paths: strings.Fields(c.paths), Puzzle: c.puzzle}, Format: "csv", KeepAll: true}
		if got := printed(t, job); got != c.want {
			t.Errorf("%s gives %s; expected %s", c.paths, got, c.want)
		}
	}
}

func TestKeepAllKeepsWhatPandasStoresOutsideTheValues(t *testing.T) {
	typedFolder, err := filepath.Abs("testdata/typed")
	must(t, err)
	t.Chdir(t.TempDir())
	// A frame with the index RangeIndex(10, 4, -2, name="game"), ordered categories and durations in seconds.
	frame := filepath.Join(typedFolder, "frame-s.parquet")
	printed(t, pipeline.Job{Input: pipeline.Input{Paths: []string{frame, frame}}, Output: "out.parquet", KeepAll: true})
	must(t, table.Read("out.parquet", func(out *tabular.Table) error {
		want := []tabular.Field{
			{Name: "board", Type: "string"},
			{Name: "level", Type: `category<string with codes of int8, ordered as ["easy" "mid" "hard" "expert"]>`},
			{Name: "took", Type: "duration[s]"},
			{Name: "game", Type: "int64"},
		}
		if diff := cmp.Diff(want, out.Schema.Fields[:len(want)]); diff != "" {
			t.Error(diff)
		}
		return nil
	}))
	got := printed(t, pipeline.Job{Input: pipeline.Input{Paths: []string{"out.parquet"}, Keep: []string{"level", "took", "game"}}, Format: "csv"})
	if !strings.Contains(got, ",hard,1s,10 ") || !strings.HasSuffix(got, ",mid,3s,6") {
		t.Errorf("the values have become %s", got)
	}

	paths := []string{frame, filepath.Join(typedFolder, "frame-ns.parquet")}
	_, err = pipeline.Run(t.Context(), pipeline.Job{Input: pipeline.Input{Puzzles: all.Puzzles(), Paths: paths}, Output: "two.parquet", KeepAll: true})
	if want := `the column "took" of type duration[ns]; expected duration[s]`; err == nil || !strings.Contains(err.Error(), want) {
		t.Errorf("the error %v; expected %s", err, want)
	}
}
