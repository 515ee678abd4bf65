// Package history keeps benchmark samples in a folder of Parquet files.
//
// A run is one file, named after what it holds and put in place whole. So there is nothing to lock:
// recordings cannot collide, and two histories are merged by copying files.
package history

import (
	"bytes"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"os"
	"path/filepath"
	"strings"
	"time"

	"github.com/parquet-go/parquet-go"

	"github.com/boardmill/boardmill/internal/store"
	"github.com/boardmill/boardmill/internal/version"
)

const (
	formatKey = "boardmill.format"
	format    = "1"
	extension = ".parquet"
)

// A Row is one sample. Its columns are a stored format.
type Row struct {
	RunID        string            `parquet:"run_id,dict"`
	Revision     string            `parquet:"revision,dict"`
	RevisionTime time.Time         `parquet:"revision_time,timestamp(microsecond)"`
	Branch       *string           `parquet:"branch,dict"`
	Dirty        bool              `parquet:"dirty"`
	RecordedAt   time.Time         `parquet:"recorded_at,timestamp(microsecond)"`
	Machine      string            `parquet:"machine,dict"`
	CPU          string            `parquet:"cpu,dict"`
	GoVersion    string            `parquet:"go_version,dict"`
	Package      string            `parquet:"package,dict"`
	Benchmark    string            `parquet:"benchmark,dict"`
	Labels       map[string]string `parquet:"labels" parquet-key:",dict" parquet-value:",dict"`
	Unit         string            `parquet:"unit,dict"`
	Sample       float64           `parquet:"sample"`
}

// Has reports whether the folder holds a run whose id starts with prefix.
func Has(folder, prefix string) (bool, error) {
	entries, err := os.ReadDir(folder)
	if errors.Is(err, fs.ErrNotExist) {
		return false, nil
	}
	for _, entry := range entries {
		if strings.HasPrefix(entry.Name(), prefix) && strings.HasSuffix(entry.Name(), extension) {
			return true, nil
		}
	}
	return false, err
}

// Add stores the rows of one run.
func Add(folder string, rows []Row) error {
	var encoded bytes.Buffer
	writer := parquet.NewGenericWriter[Row](&encoded,
		parquet.Compression(&parquet.Snappy), parquet.MaxRowsPerRowGroup(1<<20),
		parquet.KeyValueMetadata(formatKey, format), parquet.KeyValueMetadata("boardmill.version", version.String()))
	if _, err := writer.Write(rows); err != nil {
		return err
	}
	if err := writer.Close(); err != nil {
		return err
	}
	file, err := store.CreateLocal(filepath.Join(folder, rows[0].RunID+extension))
	if err != nil {
		return err
	}
	defer file.Abort()
	if _, err := file.Write(encoded.Bytes()); err != nil {
		return err
	}
	_, err = file.Commit()
	return err
}

// Walk calls visit with the rows of each file in and below folder. A file that cannot be read is
// left out whole and described in skipped.
func Walk(folder string, visit func([]Row) error) (skipped []string, err error) {
	if info, err := os.Stat(folder); err != nil || !info.IsDir() {
		return nil, fmt.Errorf("%s: no such folder; expected a history from 'boardmill bench record'", folder)
	}
	// The separator makes the walk follow a folder that is a symbolic link.
	err = filepath.WalkDir(folder+string(filepath.Separator), func(path string, entry fs.DirEntry, err error) error {
		if err != nil || entry.IsDir() || !strings.HasSuffix(path, extension) {
			return err
		}
		rows, err := read(path)
		if err != nil {
			skipped = append(skipped, fmt.Sprintf("%s: %v", path, err))
			return nil
		}
		return visit(rows)
	})
	return skipped, err
}

func read(path string) (rows []Row, err error) {
	defer func() {
		if recover() != nil { // the library can panic on a damaged file
			rows, err = nil, errors.New("a damaged file; expected Parquet")
		}
	}()
	content, err := os.ReadFile(path)
	if err != nil {
		return nil, err
	}
	file, err := parquet.OpenFile(bytes.NewReader(content), int64(len(content)))
	if err != nil {
		return nil, fmt.Errorf("%w; expected Parquet", err)
	}
	// A file that another tool has rewritten has no format key, so only its columns are checked.
	if found, ok := file.Lookup(formatKey); ok && found != format {
		return nil, fmt.Errorf("format %s; expected %s, the only one that this boardmill reads", found, format)
	}
	for _, column := range []string{"run_id", "revision", "revision_time", "machine", "benchmark", "unit", "sample"} {
		if _, ok := file.Schema().Lookup(column); !ok {
			return nil, fmt.Errorf("no column %q; expected a benchmark history", column)
		}
	}
	reader := parquet.NewGenericReader[Row](file)
	defer func() { _ = reader.Close() }()
	for {
		batch := make([]Row, 512)
		n, err := reader.Read(batch)
		rows = append(rows, batch[:n]...)
		if errors.Is(err, io.EOF) {
			return rows, nil
		} else if err != nil {
			return nil, err
		}
	}
}
