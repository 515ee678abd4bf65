// Package table writes columns to Parquet, CSV and JSON Lines. [Read] and [Scan] give such a table back in typed columns.
//
// Writing has two steps, so that nearly all of it can run in parallel: any goroutine encodes a
// [Chunk] of rows into a [Block], and a [Writer] joins the blocks in order.
package table

import (
	"io"
	"path/filepath"
	"strings"
	"sync"

	"github.com/boardmill/boardmill/internal/schema"
	"github.com/boardmill/boardmill/internal/tabular"
	"github.com/boardmill/boardmill/solver"
)

// A Format is a kind of file, by its extension.
type Format string

// The formats.
const (
	Parquet Format = "parquet"
	CSV     Format = "csv"
	JSONL   Format = "jsonl"
)

// FormatOf returns the format that a file's name asks for.
func FormatOf(name string) (Format, bool) {
	format := Format(strings.ToLower(strings.TrimPrefix(filepath.Ext(name), ".")))
	return format, format == Parquet || format == CSV || format == JSONL
}

// A Layout is the format and the columns of a table.
type Layout struct {
	Format Format
	// Sourced puts the string column "source" first. Its values come as runs.
	Sourced bool
	Columns []solver.Column
	// Lists names String columns without nulls that Parquet stores as lists, each with the type that its bytes hold.
	Lists map[string]Element
	// RawJSON is the number of String columns at the start whose values are JSON already. It is only for JSON Lines.
	RawJSON int
	// Carried, if not nil, has the columns that come first in a Parquet file, which is then not Sourced.
	Carried *tabular.Schema
	// GroupBytes, if not 0, replaces the usual size of a Parquet row group, which is held in memory.
	GroupBytes int
}

// A Run is consecutive rows from one source.
type Run struct {
	Source string
	Rows   int
}

// A Chunk is consecutive rows: one Vector, all of one length, for each of a Layout's Columns.
type Chunk struct {
	Sources []Run
	// Steps may stand for the first Vectors, but not for all. It is only for Parquet.
	Steps   []Steps
	Columns []*solver.Vector
	// Carried has a Leaf for each one of the Layout's Carried schema.
	Carried []tabular.Leaf
}

// Vectors returns the columns of a batch, for a Chunk.
func Vectors(columns []solver.Vector) []*solver.Vector {
	vectors := make([]*solver.Vector, len(columns))
	for i := range columns {
		vectors[i] = &columns[i]
	}
	return vectors
}

// A Block is an encoded Chunk. It shares no memory with it.
type Block struct {
	rows       int
	data       []byte
	sources    []Run
	columns    []columnPages  // of Parquet
	categories []categoryLeaf // the carried leaves that the Writer encodes
}

var blocks = sync.Pool{New: func() any { return new(Block) }}

// Encode encodes a chunk. It may be called from any goroutine.
func (l *Layout) Encode(chunk Chunk) (*Block, error) {
	b := blocks.Get().(*Block)
	*b = Block{
		rows:    chunk.Columns[0].Len(),
		data:    b.data[:0],
		sources: append(b.sources[:0], chunk.Sources...),
		columns: b.columns[:0],
	}
	switch l.Format {
	case Parquet:
		return b, b.encodeParquet(l, chunk)
	case CSV:
		b.encodeText(l, chunk, &csvStyle)
	default:
		b.encodeText(l, chunk, &jsonStyle)
	}
	return b, nil
}

// A Writer writes one table.
type Writer interface {
	// Write adds a Block of the same Layout, which must not be used again.
	Write(*Block) error
	// Close completes the table. It does not close what the Writer writes to.
	Close() error
}

// NewWriter starts a table. A Parquet file's metadata holds the format's and the program's
// versions, and the labels.
func (l *Layout) NewWriter(w io.Writer, labels map[string]string) Writer {
	if l.Format == Parquet {
		return newParquetWriter(l, w, labels)
	}
	return newTextWriter(l, w)
}

func (l *Layout) names() []string {
	var names []string
	if l.Sourced {
		names = append(names, schema.Source)
	}
	for _, column := range l.Columns {
		names = append(names, column.Name)
	}
	return names
}
