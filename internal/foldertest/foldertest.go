// Package foldertest makes inputs for tests of folder output, and reads such folders back.
package foldertest

import (
	"bytes"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"maps"
	"os"
	"path"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/parquet-go/parquet-go"

	"github.com/boardmill/boardmill/internal/puzzletest"
	"github.com/boardmill/boardmill/solver/all"
)

// Text returns that many boards of a puzzle, with a bad cell in a few.
func Text(t testing.TB, puzzle string, seed uint64, boards int) []byte {
	t.Helper()
	p, err := all.Puzzles().Find(puzzle)
	if err != nil {
		t.Fatal(err)
	}
	text := puzzletest.Text(p, puzzletest.Generate(&p.Kinds[0], seed, 0, boards))
	if boards >= 20 {
		for _, at := range []int{len(text) / 3, len(text) * 4 / 5} {
			text[at+bytes.IndexByte(text[at:], '\n')-1] = '?'
		}
	}
	return text
}

// Write makes a file, and the folders above it.
func Write(t testing.TB, name string, content []byte) {
	t.Helper()
	if err := errors.Join(os.MkdirAll(filepath.Dir(name), 0o777), os.WriteFile(name, content, 0o666)); err != nil {
		t.Fatal(err)
	}
}

// Tables holds the rows of each table, as text.
type Tables map[string][]string

// Read returns the rows in a folder, parts in name order. It fails the test if
// a table's folder holds anything but whole Parquet files.
func Read(t testing.TB, folder string) Tables {
	t.Helper()
	tables := Tables{}
	names, err := fs.Glob(os.DirFS(folder), "*/*")
	if err != nil {
		t.Fatal(err)
	}
	for _, name := range names {
		if table := path.Dir(name); table != "_pieces" {
			if path.Ext(name) != ".parquet" {
				t.Fatalf("%s lies among the parts", name)
			}
			tables[table] = append(tables[table], Rows(t, filepath.Join(folder, name))...)
		}
	}
	return tables
}

// Rows returns the rows of one Parquet file.
func Rows(t testing.TB, name string) (lines []string) {
	t.Helper()
	content, err := os.ReadFile(name)
	if err != nil {
		t.Fatal(err)
	}
	file, err := parquet.OpenFile(bytes.NewReader(content), int64(len(content)))
	if err != nil {
		t.Fatalf("%s: %v", name, err)
	}
	reader, rows := parquet.NewReader(file), make([]parquet.Row, 256)
	for err == nil {
		var n int
		n, err = reader.ReadRows(rows)
		for _, row := range rows[:n] {
			var line strings.Builder
			for _, value := range row {
				line.WriteString(value.String() + " ")
			}
			lines = append(lines, line.String())
		}
	}
	if !errors.Is(err, io.EOF) {
		t.Fatalf("%s: %v", name, err)
	}
	return lines
}

// Diff returns the first difference from the wanted tables, or "".
func (got Tables) Diff(want Tables) string {
	names := slices.Sorted(maps.Keys(want))
	if others := slices.Sorted(maps.Keys(got)); !slices.Equal(names, others) {
		return fmt.Sprintf("the tables %v, want %v", others, names)
	}
	for _, name := range names {
		for i := range min(len(got[name]), len(want[name])) {
			if got[name][i] != want[name][i] {
				return fmt.Sprintf("row %d of %s is %q, want %q", i, name, got[name][i], want[name][i])
			}
		}
		if len(got[name]) != len(want[name]) {
			return fmt.Sprintf("%d rows in %s, want %d", len(got[name]), name, len(want[name]))
		}
	}
	return ""
}

// Same fails the test unless a folder is complete and holds the wanted rows.
func Same(t testing.TB, folder string, want Tables) {
	t.Helper()
	if diff := Read(t, folder).Diff(want); diff != "" {
		t.Fatal(diff)
	}
	if !IsComplete(folder) {
		t.Fatal("the manifest is not complete")
	}
}

// IsComplete reports whether a folder's manifest says so.
func IsComplete(folder string) bool {
	manifest, _ := os.ReadFile(filepath.Join(folder, "_manifest.json"))
	return bytes.Contains(manifest, []byte(`"complete":true`))
}
