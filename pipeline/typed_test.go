package pipeline_test

import (
	"bytes"
	"encoding/binary"
	"encoding/json"
	"fmt"
	"math/rand/v2"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"sync/atomic"
	"testing"

	"github.com/google/go-cmp/cmp"
	"github.com/parquet-go/parquet-go"
	"pgregory.net/rapid"

	"github.com/boardmill/boardmill/pipeline"
	"github.com/boardmill/boardmill/solver/all"
)

// printed returns the words that a job writes to standard output.
func printed(t *testing.T, job pipeline.Job) string {
	t.Helper()
	var out strings.Builder
	job.Puzzles = all.Puzzles()
	job.Stdout = &out
	_, err := pipeline.Run(t.Context(), job)
	must(t, err)
	return strings.Join(strings.Fields(out.String()), " ")
}

func TestTypedTablesOfOtherWriters(t *testing.T) {
	const omok, tictactoe = "2 5 2 1 7 2 1 7 3 1 3 2", "invalid valid valid valid"
	t.Chdir("testdata/typed")
	for _, c := range []struct {
		file string
		in   pipeline.Input
		want string
	}{
		{"boards.npy", pipeline.Input{}, omok},
		{"boards.npz", pipeline.Input{}, omok},
		{"flat.npy", pipeline.Input{}, tictactoe},
		{"two-lists.parquet", pipeline.Input{}, omok},
		{"struct.parquet", pipeline.Input{}, tictactoe},
		{"struct.parquet", pipeline.Input{Column: "meta.board"}, "valid valid valid valid"},
		{"signed.parquet", pipeline.Input{Column: "position"}, omok},
		{"signed.parquet", pipeline.Input{}, omok},
		{"bishop-bool.parquet", pipeline.Input{Puzzle: "bishop"}, "8 7 8"},
		{"null-list.parquet", pipeline.Input{Puzzle: "stones"}, "WHITE error BLACK"},
	} {
		c.in.Paths = []string{c.file}
		if got := printed(t, pipeline.Job{Input: c.in}); got != c.want {
			t.Errorf("%s: %q; expected %q", c.file, got, c.want)
		}
	}
}

func TestKeptValuesOfTypedTables(t *testing.T) {
	t.Chdir("testdata/typed")
	for _, c := range []struct {
		file string
		keep []string
		want string
	}{
		{"kept.parquet", []string{"label", "day", "time", "at", "tags"}, ` [-1] [1969-12-31] [01:02:03] [2020-01-02T03:04:05] [["a","b"]]`},
		{"struct.parquet", []string{"meta.board", "id"}, " [XO.OX...X] [3]"},
	} {
		got, _ := outcome(t, "", pipeline.Input{Paths: []string{c.file}, Keep: c.keep})
		if !strings.HasSuffix(got[0], c.want) {
			t.Errorf("%s: %q; expected it to end with %q", c.file, got[0], c.want)
		}
	}
}

func TestPartitionsAreColumns(t *testing.T) {
	dir := t.TempDir()
	must(t, os.CopyFS(dir, os.DirFS("testdata/typed/spark")))
	for name, text := range map[string]string{
		"_own/event=x%3Dy/a.txt":                       "XOXOXOXOX\n",
		"event=__HIVE_DEFAULT_PARTITION__/b.csv":       "id,board\n1,XOXOXOXOX\n",
		"event=c/own.csv":                              "event,board\nown,XOXOXOXOX\n",
		"event=d/_temporary/0/attempt_0/part-0000.txt": "XOXOXOXOX\n",
	} {
		path := filepath.Join(dir, name)
		must(t, os.MkdirAll(filepath.Dir(path), 0o777), os.WriteFile(path, []byte(text), 0o666))
	}
	var warnings []string
	warn := func(message string) { warnings = append(warnings, message) }
	lines, summary := outcome(t, dir, pipeline.Input{Paths: []string{dir}, Keep: []string{"event", "round"}, OnWarning: warn})
	var got []string
	for _, line := range lines[:summary.Solved()] {
		got = append(got, strings.Fields(line)[3])
	}
	if diff := cmp.Diff([]string{"[x=y]", "[]", "[a]", "[b]", "[own]"}, got); diff != "" {
		t.Error(diff)
	}
	if len(warnings) != 1 || !strings.Contains(warnings[0], `no input has a column "round"`) {
		t.Errorf("the warnings %q; expected one of round", warnings)
	}
}

func TestAColumnThatNoInputHasIsAWarning(t *testing.T) {
	const record = `{"board":"XOXOXOXOX"}` + "\n"
	typed, err := os.ReadFile("testdata/typed/kept.parquet")
	must(t, err)
	for content, want := range map[string]int{
		record: 1, "id,board\n1,XOXOXOXOX\n": 1, "XOXOXOXOX\n": 1, string(typed): 1,
		strings.Repeat(record, 5000) + `{"board":"XOXOXOXOX","round":1}`: 0,
	} {
		warnings := 0
		outcomeOfFile(t, []byte(content), pipeline.Input{Keep: []string{"round"}, OnWarning: func(string) { warnings++ }})
		if warnings != want {
			t.Errorf("%.30q: %d warnings; expected %d", content, warnings, want)
		}
	}
}

// array returns a .npy file. The elements are a slice of fixed-size values.
func array(descr, shape string, fortran bool, elements any) string {
	order := map[bool]string{false: "False", true: "True"}[fortran]
	dict := fmt.Sprintf("{'descr': '%s', 'fortran_order': %s, 'shape': (%s), }\n", descr, order, shape)
	content := append(binary.LittleEndian.AppendUint16([]byte("\x93NUMPY\x01\x00"), uint16(len(dict))), dict...)
	var byteOrder binary.ByteOrder = binary.LittleEndian
	if descr[0] == '>' {
		byteOrder = binary.BigEndian
	}
	content, _ = binary.Append(content, byteOrder, elements)
	return string(content)
}

func TestArrays(t *testing.T) {
	const a = " tictactoe XO..X.O.X"
	bishop := pipeline.Input{Puzzle: "bishop"}
	signed := []int16{1, -1, 0, 0, 1, 0, -1, 0, 1}
	x, o := []float32{1, 0, 0, 0, 1, 0, 0, 0, 1}, []float32{0, 1, 0, 0, 0, 0, 1, 0, 0}
	checkFiles(t, []fileCase{
		{"one board", array("<i2", "3, 3", false, signed), pipeline.Input{}, "1:1" + a},
		{"one flat board", array(">i2", "9,", false, signed), pipeline.Input{}, "1:1" + a},
		{"a flat row a board", array("<i2", "2, 9", false, slices.Repeat(signed, 2)), pipeline.Input{}, "1:1" + a + "|2:2" + a},
		{"a stack with a channel", array("|b1", "2, 1, 2, 2", false, []byte{1, 1, 0, 1, 0, 0, 1, 0}), bishop, "1:1 bishop 1101|2:2 bishop 0010"},
		{"Fortran's order", array("|u1", "2, 2, 2", true, []byte{1, 0, 0, 1, 1, 0, 1, 0}), bishop, "1:1 bishop 1101|2:2 bishop 0010"},
		{"floats", array(">f8", "2, 2, 2", false, []float64{1, 0, 0, 1, 1, 0.5, 0, 1}), bishop, "1:1 bishop 1001|2:2 bad_cell"},
		{"half floats", array("<f2", "2, 2", false, []uint16{0x3c00, 0, 0, 0x3c00}), bishop, "1:1 bishop 1001"},
		{"a rectangle", array("<i4", "2, 3", false, []int32{3, 9, 4, 1, 2, 1}), pipeline.Input{Puzzle: "coin"}, "1:1 coin 394121"},
		{"own cells", array("|u1", "2, 2, 2", false, []byte{255, 0, 0, 255, 0, 0, 0, 255}),
			pipeline.Input{Puzzle: "bishop", Cells: map[string]string{"255": "1"}}, "1:1 bishop 1001|2:2 bishop 0001"},
		{"strings", array("<U10", "1,", false, []rune("XO..X.O.X\x00")), pipeline.Input{}, "1:1" + a},
		{"characters", array("|S1", "3, 3", false, []byte("XO..X.O.X")), pipeline.Input{}, "1:1" + a},
		{"no boards", array("<i8", "0, 19, 19", false, []byte{}), pipeline.Input{}, ""},
		{"signed boards without a -1", array("<i2", "3, 9", false, append(slices.Clone(signed), 0, 0, 0, 0, 1, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0)),
			pipeline.Input{}, "1:1" + a + "|2:2 tictactoe ....X....|3:3 tictactoe ........."},
		{"a second array", strings.Repeat(array("<i2", "3, 3", false, signed), 2), pipeline.Input{}, "1:1" + a + "|0:2 damaged_file"},
		{"pickled", array("|O", "2,", false, []byte("\x80\x04N.")), pipeline.Input{}, "0:1 unsupported_file"},
		{"four axes", array("|u1", "2, 2, 2, 2", false, make([]byte, 16)), pipeline.Input{}, "0:1 no_boards"},
		{"more than the file has", array("<i8", "1000000000000, 19, 19", false, []byte{1}), pipeline.Input{}, "0:1 damaged_file"},
		{"more than any file has", array("<i8", "4000000000, 4000000000", false, []byte{1}), pipeline.Input{}, "0:1 damaged_file"},
		{"nine rows of nine", array("<i2", "9, 9", false, slices.Repeat(signed, 9)), pipeline.Input{}, "0:1 ambiguous_puzzle"},
		{"a stack of single rows", array("|u1", "2, 1, 3", false, []byte{1, 2, 3, 4, 5, 6}), pipeline.Input{Puzzle: "coin"}, "1:1 coin 123|2:2 coin 456"},
		{"planes", array("<f4", "2, 3, 9", false, slices.Concat(o, make([]float32, 9), x, x, x, x)), pipeline.Input{Planes: []int{2, 0}}, "1:1" + a + "|2:2 bad_cell"},
		{"a column that it lacks", array("<i2", "3, 3", false, signed), pipeline.Input{Column: "inputs"}, "0:1 no_column"},
	})
}

func TestALongArrayIsReadFromAPipe(t *testing.T) {
	const boards = 40_000
	content := []byte(array("<i4", fmt.Sprint(boards, ", 9"), false, slices.Repeat([]int32{1, -1, 0, 0, 1, 0, -1, 0, 1}, boards)))
	got := outcomeOfPipe(t, content, pipeline.Input{})
	want := []string{"f:40000:40000 tictactoe XO..X.O.X"}
	if diff := cmp.Diff(want, got[boards-1:]); diff != "" {
		t.Error(diff)
	}
}

func TestTypedCellsAreReadAsTheirText(t *testing.T) {
	type row struct {
		Board [][]int32 `parquet:"board,list" json:"board"`
	}
	rapid.Check(t, func(r *rapid.T) {
		side := rapid.SampledFrom([]int{2, 3, 5}).Draw(r, "side")
		puzzle := map[int]string{2: "bishop", 3: "tictactoe", 5: "omok"}[side]
		cell := rapid.SampledFrom(rapid.SliceOfN(rapid.SampledFrom([]int32{-1, 0, 1, 0, 1, 2, 10}), 1, 3).Draw(r, "cells"))
		length := side + rapid.SampledFrom([]int{0, 0, 0, 1}).Draw(r, "ragged")
		boards := rapid.SliceOfN(rapid.SliceOfN(rapid.SliceOfN(cell, side, length), side, side), 1, 30).Draw(r, "boards")
		var typed, text bytes.Buffer
		var rows []row
		for _, board := range boards {
			rows = append(rows, row{board})
			must(t, json.NewEncoder(&text).Encode(row{board}))
		}
		must(t, parquet.Write(&typed, rows))
		in := pipeline.Input{Puzzle: puzzle, Column: "board"}
		want := outcomeOfPipe(t, text.Bytes(), in)
		if diff := cmp.Diff(want, outcomeOfPipe(t, typed.Bytes(), in)); diff != "" {
			r.Fatal("Parquet: ", diff)
		}
		if length > side {
			return
		}
		var cells []int8
		for _, cell := range slices.Concat(slices.Concat(boards...)...) {
			cells = append(cells, int8(cell))
		}
		stack := array("|i1", fmt.Sprintf("%d, %d, %d", len(boards), side, side), false, cells)
		if diff := cmp.Diff(want, outcomeOfPipe(t, []byte(stack), in)); diff != "" {
			r.Fatal("NumPy: ", diff)
		}
	})
}

type noteRow struct {
	Board string `parquet:"board,plain"`
	Note  []byte `parquet:"note,plain"`
}

// notedBoards writes a Parquet file of ten row groups, with a note of that size in each row.
func notedBoards(t *testing.T, rows, noteSize int) (path string) {
	random := rand.NewChaCha8([32]byte{})
	table := make([]noteRow, rows)
	for i := range table {
		table[i] = noteRow{[]string{"XO..X.O.X", "XOXOXOXOX", "XXX......"}[i%3], make([]byte, noteSize)}
		_, _ = random.Read(table[i].Note)
	}
	path = filepath.Join(t.TempDir(), "boards.parquet")
	must(t, parquet.WriteFile(path, table, parquet.MaxRowsPerRowGroup(int64(rows/10))))
	return path
}

func TestOtherColumnsAreNotRead(t *testing.T) {
	const rows, noteSize = 1000, 8 << 10
	var read atomic.Int64
	in := pipeline.Input{Paths: []string{notedBoards(t, rows, noteSize)}, OnProgress: func(done, _ int64) { read.Store(done) }}
	_, summary := outcome(t, "", in)
	if summary.Solved() != rows || read.Load() > rows*noteSize/20 {
		t.Errorf("%d boards from %d bytes; expected %d without the notes", summary.Solved(), read.Load(), rows)
	}
}

func TestHeavyColumnsAreNotSearchedFirst(t *testing.T) {
	type row struct {
		State   string `parquet:"state"`
		Picture []byte `parquet:"picture,plain"`
	}
	const rows, pictureSize = 20, 100 << 10
	path := filepath.Join(t.TempDir(), "f")
	must(t, parquet.WriteFile(path, slices.Repeat([]row{{"XOXOXOXOX", make([]byte, pictureSize)}}, rows)))
	var read atomic.Int64
	_, summary := outcome(t, "", pipeline.Input{Paths: []string{path}, OnProgress: func(done, _ int64) { read.Store(done) }})
	if summary.Solved() != rows || read.Load() > rows*pictureSize/4 { // the footer has two pictures, as bounds
		t.Errorf("%d boards from %d bytes; expected %d without the pictures", summary.Solved(), read.Load(), rows)
	}
}

func TestDamageCostsOnlyItsRowGroup(t *testing.T) {
	content, err := os.ReadFile(notedBoards(t, 30, 0))
	must(t, err)
	file, err := parquet.OpenFile(bytes.NewReader(content), int64(len(content)))
	must(t, err)
	column := file.Metadata().RowGroups[4].Columns[0].MetaData
	content[column.DataPageOffset+column.TotalCompressedSize-1] ^= 1
	got := outcomeOfFile(t, content, pipeline.Input{})
	want := []string{"f:12:12 tictactoe XXX......", "f:0:13 damaged_file", "f:16:16 tictactoe XO..X.O.X"}
	if diff := cmp.Diff(want, got[11:14]); diff != "" || len(got) != 28 {
		t.Errorf("%d lines: %s", len(got), diff)
	}
}

func TestRowGroupsAreCutIntoPieces(t *testing.T) {
	const rows, shards = 1000, 3
	job := pipeline.Job{
		Input:  pipeline.Input{Puzzles: all.Puzzles(), Paths: []string{notedBoards(t, rows, 100)}},
		Output: t.TempDir(), PieceSize: 8000,
	}
	for _, shard := range []pipeline.Shard{{Index: 2, Count: shards}, {Index: 0, Count: shards}, {}} {
		job.Shard = shard
		_, err := pipeline.Run(t.Context(), job)
		must(t, err)
	}
	parts, err := filepath.Glob(filepath.Join(job.Output, "tictactoe", "*.parquet"))
	must(t, err)
	type result struct {
		Record int64 `parquet:"record"`
		Marks  int32 `parquet:"x_marks"`
	}
	var got, want []result
	for _, part := range parts {
		results, err := parquet.ReadFile[result](part)
		must(t, err)
		got = append(got, results...)
	}
	for i := range rows {
		want = append(want, result{int64(i + 1), []int32{3, 5, 3}[i%3]})
	}
	if diff := cmp.Diff(want, got); diff != "" || len(parts) != 10 {
		t.Errorf("%d parts; expected one for each row group: %s", len(parts), diff)
	}
}
