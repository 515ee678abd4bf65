package datasets

import (
	"fmt"
	"io"
	"path/filepath"

	"github.com/boardmill/boardmill/internal/schema"
	"github.com/boardmill/boardmill/internal/store"
	"github.com/boardmill/boardmill/internal/table"
	"github.com/boardmill/boardmill/solver"
)

const (
	// blockBytes is how many bytes of rows are gathered before they are encoded.
	blockBytes = 1 << 20
	// groupBytes bounds a row group. Every split of every puzzle holds one in memory,
	// and viewers of data sets fetch whole ones.
	groupBytes = 8 << 20
	// partBytes is the size at which a part is closed and the next begun.
	partBytes = 256 << 20
)

// A partWriter writes one table as numbered Parquet files.
type partWriter struct {
	root, prefix string // a file is root/PREFIX00000.parquet
	layout       *table.Layout
	labels       map[string]string
	digest       io.Writer // gets every byte that is written

	pending      *solver.Batch
	pendingRuns  []table.Run
	pendingBytes int

	file    store.Writer
	writer  table.Writer
	written int64    // to the open file
	names   []string // below root, with slashes
}

func newPartWriter(root, prefix string, columns []solver.Column, labels map[string]string, digest io.Writer) *partWriter {
	return &partWriter{
		root:    root,
		prefix:  prefix,
		labels:  labels,
		digest:  digest,
		pending: solver.NewBatch(columns),
		layout:  &table.Layout{Format: table.Parquet, Sourced: true, Columns: columns, GroupBytes: groupBytes},
	}
}

// added notes that a row of about that size has been added to the pending ones.
func (w *partWriter) added(source string, size int) error {
	if last := len(w.pendingRuns) - 1; last >= 0 && w.pendingRuns[last].Source == source {
		w.pendingRuns[last].Rows++
	} else {
		w.pendingRuns = append(w.pendingRuns, table.Run{Source: source, Rows: 1})
	}
	w.pendingBytes += size
	if w.pendingBytes < blockBytes {
		return nil
	}
	return w.flush()
}

// flush encodes and writes the pending rows.
func (w *partWriter) flush() error {
	if w.pending.Len() == 0 {
		return nil
	}
	block, err := w.layout.Encode(table.Chunk{Sources: w.pendingRuns, Columns: table.Vectors(w.pending.Columns)})
	if err != nil {
		return err
	}
	w.pending.Reset()
	w.pendingRuns = w.pendingRuns[:0]
	w.pendingBytes = 0
	return w.writeBlock(block)
}

// writeBlock adds rows to the open part, or starts one for them, and closes the part if it is then full.
func (w *partWriter) writeBlock(block *table.Block) error {
	if w.file == nil {
		if err := w.startPart(); err != nil {
			return err
		}
	}
	if err := w.writer.Write(block); err != nil || w.written < partBytes {
		return err
	}
	return w.close()
}

func (w *partWriter) startPart() error {
	name := fmt.Sprintf("%s%05d%s", w.prefix, len(w.names), schema.PartExtension)
	path := filepath.Join(w.root, name)
	file, err := store.CreateLocal(path)
	if err != nil {
		return err
	}
	w.file = file
	w.names = append(w.names, name)
	w.writer = w.layout.NewWriter(w, w.labels)
	return nil
}

// Write takes the open file's bytes.
func (w *partWriter) Write(data []byte) (int, error) {
	w.written += int64(len(data))
	return io.MultiWriter(w.file, w.digest).Write(data)
}

// close completes the open file. A table without rows gets none, since an empty split would not load.
func (w *partWriter) close() error {
	if err := w.flush(); err != nil || w.file == nil {
		return err
	}
	if err := w.writer.Close(); err != nil {
		return err
	}
	file := w.file
	w.file = nil
	w.written = 0
	_, err := file.Commit()
	return err
}

func (w *partWriter) abort() {
	if w.file != nil {
		w.file.Abort()
	}
}
