package datasets

import (
	"fmt"
	"io"
	"os"
	"path/filepath"

	"github.com/boardmill/boardmill/internal/atomicfile"
	"github.com/boardmill/boardmill/internal/table"
	"github.com/boardmill/boardmill/solver"
)

const (
	// blockBytes is how many bytes of rows are gathered before they are encoded.
	blockBytes = 1 << 20
	// groupBytes bounds a row group. Every split of every puzzle holds one in memory,
	// and viewers of data sets fetch whole ones.
	groupBytes = 8 << 20
	partBytes  = 256 << 20
)

// parts writes one table as numbered Parquet files.
type parts struct {
	root, prefix string // a file is root/prefix-NUMBER.parquet
	layout       *table.Layout
	labels       map[string]string
	digest       io.Writer // gets every byte that is written

	pending      *solver.Batch
	pendingRuns  []table.Run
	pendingBytes int

	file    *atomicfile.File
	writer  table.Writer
	written int64    // to the open file
	names   []string // below root, with slashes
}

func newParts(root, prefix string, columns []solver.Column, labels map[string]string, digest io.Writer) *parts {
	return &parts{
		root: root, prefix: prefix, labels: labels, digest: digest, pending: solver.NewBatch(columns),
		layout: &table.Layout{Format: table.Parquet, Sourced: true, Columns: columns, GroupBytes: groupBytes},
	}
}

// added notes that a row of about that size has been added to the pending ones.
func (p *parts) added(source string, size int) error {
	if last := len(p.pendingRuns) - 1; last >= 0 && p.pendingRuns[last].Source == source {
		p.pendingRuns[last].Rows++
	} else {
		p.pendingRuns = append(p.pendingRuns, table.Run{Source: source, Rows: 1})
	}
	if p.pendingBytes += size; p.pendingBytes < blockBytes {
		return nil
	}
	if err := p.flush(); err != nil || p.written < partBytes {
		return err
	}
	return p.close()
}

func (p *parts) flush() error {
	if p.pending.Len() == 0 {
		return nil
	}
	if p.file == nil {
		name := fmt.Sprintf("%s-%05d.parquet", p.prefix, len(p.names))
		path := filepath.Join(p.root, name)
		if err := os.MkdirAll(filepath.Dir(path), 0o777); err != nil {
			return err
		}
		file, err := atomicfile.Create(path)
		if err != nil {
			return err
		}
		p.file, p.written, p.names = file, 0, append(p.names, name)
		p.writer = p.layout.NewWriter(p, p.labels)
	}
	block, err := p.layout.Encode(table.Chunk{Sources: p.pendingRuns, Columns: table.Vectors(p.pending.Columns)})
	if err != nil {
		return err
	}
	p.pending.Reset()
	p.pendingRuns, p.pendingBytes = p.pendingRuns[:0], 0
	return p.writer.Write(block)
}

// Write takes the open file's bytes.
func (p *parts) Write(data []byte) (int, error) {
	p.written += int64(len(data))
	return io.MultiWriter(p.file, p.digest).Write(data)
}

// close completes the open file. A table without rows gets none, since an empty split would not load.
func (p *parts) close() error {
	if err := p.flush(); err != nil || p.file == nil {
		return err
	}
	if err := p.writer.Close(); err != nil {
		return err
	}
	file := p.file
	p.file, p.written = nil, 0
	return file.Commit()
}

func (p *parts) abort() {
	if p.file != nil {
		p.file.Abort()
	}
}
