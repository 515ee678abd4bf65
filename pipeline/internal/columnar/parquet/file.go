// Package parquet reads Parquet files by the column.
//
// It takes the Thrift types, the codecs and the rarer encodings from parquet-go, and walks the pages
// itself. So the pages of one row group are decoded in parallel, a huge page is handed on in small
// segments, and strings are not copied.
//
// file.go reads the footer, and schema.go its columns. column.go cuts a column into segments
// (segment.go), which page.go decodes, and batch.go takes the same rows from each column.
package parquet

import (
	"encoding/binary"
	"errors"
	"fmt"
	"io"
	"math"

	"github.com/parquet-go/parquet-go/encoding/thrift"
	"github.com/parquet-go/parquet-go/format"

	"github.com/boardmill/boardmill/pipeline/internal/columnar"
)

const (
	magic = "PAR1"
	// A file ends with the size of its footer and the magic.
	trailerSize = 4 + len(magic)
)

type file struct {
	at      io.ReaderAt
	size    int64
	footer  format.FileMetaData
	columns []columnar.Column
	types   []format.Type // of the columns
}

// Open reads the footer of a file.
func Open(at io.ReaderAt, size int64) (_ *columnar.Table, err error) {
	defer recoverDamage(&err)
	f := &file{at: at, size: size}
	if err := f.readFooter(); err != nil {
		return nil, err
	}
	if err := f.readSchema(); err != nil {
		return nil, err
	}
	groups, err := f.groups()
	if err != nil {
		return nil, err
	}
	return &columnar.Table{Format: "Parquet", Columns: f.columns, Groups: groups, Batches: f.batches}, nil
}

// recoverDamage turns a panic into an error, since parquet-go may panic on a damaged file.
func recoverDamage(err *error) {
	if cause := recover(); cause != nil {
		*err = fmt.Errorf("%v", cause)
	}
}

// read fills p from an offset.
func (f *file) read(p []byte, offset int64) error {
	if offset < 0 || offset > f.size-int64(len(p)) {
		return io.ErrUnexpectedEOF
	}
	n, err := f.at.ReadAt(p, offset)
	switch {
	case n == len(p):
		return nil
	case errors.Is(err, io.EOF):
		return io.ErrUnexpectedEOF
	}
	return err
}

func (f *file) readFooter() error {
	var trailer [trailerSize]byte
	end := f.size - int64(trailerSize)
	if err := f.read(trailer[:], end); err != nil {
		return err
	}
	size := int64(binary.LittleEndian.Uint32(trailer[:]))
	if string(trailer[4:]) != magic || size > min(end, math.MaxInt32) {
		return errors.New("no Parquet footer at the end")
	}
	footer := make([]byte, size)
	if err := f.read(footer, end-size); err != nil {
		return err
	}
	if err := thrift.NewDecoder(new(thrift.CompactProtocol).NewReaderFromBytes(footer)).Decode(&f.footer); err != nil {
		return errors.New("a Parquet footer that cannot be decoded")
	}
	return nil
}

// groups checks the row groups, and takes the sizes of the columns from the first.
func (f *file) groups() ([]columnar.Group, error) {
	var groups []columnar.Group
	var offset, rows int64
	for _, g := range f.footer.RowGroups {
		if len(g.Columns) != len(f.columns) || g.NumRows < 0 || g.NumRows > math.MaxInt64-rows {
			return nil, errors.New("a row group that does not fit the schema")
		}
		if rows == 0 && g.NumRows > 0 {
			for i := range f.columns {
				f.columns[i].RowBytes = g.Columns[i].MetaData.TotalUncompressedSize / g.NumRows
			}
		}
		rows += g.NumRows
		offset = max(offset, min(startOf(&g.Columns[0].MetaData), f.size-1))
		groups = append(groups, columnar.Group{Offset: offset, Rows: g.NumRows})
	}
	return groups, nil
}

// startOf returns the offset of a column's first page in a row group.
func startOf(meta *format.ColumnMetaData) int64 {
	if meta.DictionaryPageOffset > 0 && meta.DictionaryPageOffset < meta.DataPageOffset {
		return meta.DictionaryPageOffset
	}
	return meta.DataPageOffset
}
