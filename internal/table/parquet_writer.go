package table

import (
	"cmp"
	"encoding/binary"
	"errors"
	"io"
	"math"
	"slices"

	"github.com/parquet-go/parquet-go/encoding/thrift"
	"github.com/parquet-go/parquet-go/format"

	"github.com/boardmill/boardmill/internal/schema"
	"github.com/boardmill/boardmill/solver"
)

const (
	magic = "PAR1"
	// A row group ends with the block that takes it to either of these sizes.
	groupRows  = 1_000_000
	groupBytes = 32 << 20
	// It ends sooner once it has reached both of these, so that the disk works while boards are
	// solved rather than afterwards.
	earlyRows  = 1 << 17
	earlyBytes = 1 << 20
	// sourceWeight makes the names of sources count more towards a row group's size.
	// Their dictionary is a single page, which should stay small.
	sourceWeight = 4
)

type parquetWriter struct {
	layout *Layout
	out    io.Writer
	offset int64
	err    error
	footer format.FileMetaData

	// The open row group.
	rows, size int
	sources    []Run
	columns    []groupColumn
}

type groupColumn struct {
	pages
	stats
	dictionary dictionary // of a carried category
}

func newParquetWriter(l *Layout, out io.Writer, labels map[string]string) *parquetWriter {
	w := &parquetWriter{layout: l, out: out}
	w.footer, w.err = newFooter(l, labels)
	w.columns = make([]groupColumn, len(l.carriedLeaves())+len(l.Columns))
	w.startGroup()
	return w
}

func (w *parquetWriter) startGroup() {
	w.rows = 0
	w.size = 0
	w.sources = w.sources[:0]
	for i := range w.columns {
		w.columns[i] = groupColumn{pages: pages{data: w.columns[i].data[:0]}, stats: noStats()}
	}
}

func (w *parquetWriter) Write(b *Block) error {
	defer blocks.Put(b)
	w.addCategories(b)
	data := b.data
	for i, block := range b.columns {
		column := &w.columns[i]
		if block.size > cap(column.data)-len(column.data) {
			column.data = slices.Grow(column.data, len(column.data)+block.size) // doubling leaves less garbage than append does
		}
		column.data = append(column.data, data[:block.size]...)
		data = data[block.size:]
		column.rawSize += block.rawSize
		column.merge(block.stats)
	}
	for _, run := range b.sources {
		if last := len(w.sources) - 1; last >= 0 && w.sources[last].Source == run.Source {
			w.sources[last].Rows += run.Rows
		} else if run.Rows > 0 {
			w.sources = append(w.sources, run)
			w.size += sourceWeight * len(run.Source)
		}
	}
	w.rows += b.rows
	w.size += len(b.data)
	isFull := w.rows >= groupRows || w.size >= cmp.Or(w.layout.GroupBytes, groupBytes)
	endsEarly := w.rows >= earlyRows && w.size >= earlyBytes
	if isFull || endsEarly {
		w.writeGroup()
	}
	return w.err
}

func (w *parquetWriter) Close() error {
	w.writeGroup()
	footer, err := thrift.Marshal(new(thrift.CompactProtocol), &w.footer)
	if err != nil {
		return err
	}
	footer = binary.LittleEndian.AppendUint32(footer, uint32(len(footer)))
	w.emit(append(footer, magic...))
	return w.err
}

// emit writes to the file, unless an earlier write has failed.
func (w *parquetWriter) emit(data []byte) {
	if w.err == nil && len(data) > 0 {
		_, w.err = w.out.Write(data)
		w.offset += int64(len(data))
	}
}

func (w *parquetWriter) writeGroup() {
	if w.offset == 0 {
		w.emit([]byte(magic))
	}
	if w.rows == 0 {
		return
	}
	if len(w.footer.RowGroups) == math.MaxInt16 { // A row group's ordinal is an int16.
		w.err = errors.New("the table is too large for one Parquet file; write to a folder")
		return
	}
	p := pageEncoders.Get().(*pageEncoder)
	group := format.RowGroup{NumRows: int64(w.rows), FileOffset: w.offset, Ordinal: int16(len(w.footer.RowGroups))}
	if w.layout.Sourced {
		column, values := w.encodeSources(p)
		w.writeColumn(p, &group, column, values)
	}
	carried := w.layout.carriedLeaves()
	for i, leaf := range carried {
		w.writeLeaf(p, &group, leaf, w.columns[i])
	}
	for i, column := range w.layout.Columns {
		w.writeColumn(p, &group, column, w.columns[len(carried)+i])
	}
	if err := p.release(); err != nil {
		w.err = err
	}
	w.footer.RowGroups = append(w.footer.RowGroups, group)
	w.footer.NumRows += group.NumRows
	w.startGroup()
}

// encodeSources encodes the row group's sources as an enumeration. It returns the column,
// whose values are the distinct sources, and one page of their run-length encoded indexes.
func (w *parquetWriter) encodeSources(p *pageEncoder) (solver.Column, groupColumn) {
	column := solver.Column{Name: schema.Source, Type: solver.Enum}
	indexes := make(map[string]uint32, len(w.sources))
	for _, run := range w.sources {
		if _, ok := indexes[run.Source]; !ok {
			indexes[run.Source] = uint32(len(column.Values))
			column.Values = append(column.Values, run.Source)
		}
	}
	width := indexBits(len(column.Values))
	p.values = append(p.values[:0], byte(width))
	for _, run := range w.sources {
		// A run is its length, shifted past a flag that is 0, and its index in as few bytes as hold the width.
		p.values = binary.AppendUvarint(p.values, uint64(run.Rows)<<1)
		end := len(p.values) + (width+7)/8
		p.values = binary.LittleEndian.AppendUint32(p.values, indexes[run.Source])[:end]
	}
	values := groupColumn{stats: stats{high: int64(len(column.Values) - 1)}}
	p.addData(&values.pages, w.rows, 0, false, format.RLEDictionary)
	return column, values
}

func (w *parquetWriter) writeColumn(p *pageEncoder, group *format.RowGroup, column solver.Column, values groupColumn) {
	meta := format.ColumnMetaData{
		Type:         physicalType(column.Type),
		Encoding:     encodingsOf(column),
		PathInSchema: []string{column.Name},
		Codec:        format.Snappy,
		NumValues:    group.NumRows,
		Statistics:   statistics(column, values.stats),
	}
	var dictionary pages
	if element, isList := w.layout.Lists[column.Name]; isList {
		describeList(&meta, element, values.listEntries)
		if element == Int8 {
			p.addInt8Dictionary(&dictionary)
		}
	} else if column.Type == solver.Enum {
		p.addDictionary(&dictionary, column.Values)
	} else if isSmall(column) {
		p.addInt8Dictionary(&dictionary)
	}
	w.writePages(group, meta, dictionary, values.pages)
}

// writePages writes a column of a row group. Its dictionary may be empty.
func (w *parquetWriter) writePages(group *format.RowGroup, meta format.ColumnMetaData, dictionary, values pages) {
	if len(dictionary.data) > 0 {
		meta.Encoding = slices.Insert(meta.Encoding, 0, format.Plain)
		meta.DictionaryPageOffset = w.offset
		w.emit(dictionary.data)
	}
	meta.DataPageOffset = w.offset
	w.emit(values.data)
	meta.TotalCompressedSize = int64(len(dictionary.data) + len(values.data))
	meta.TotalUncompressedSize = int64(dictionary.rawSize + values.rawSize)
	group.TotalCompressedSize += meta.TotalCompressedSize
	group.TotalByteSize += meta.TotalUncompressedSize
	group.Columns = append(group.Columns, format.ColumnChunk{MetaData: meta})
}
