package table

import (
	"bytes"
	"cmp"
	"encoding/binary"
	"maps"
	"math/bits"
	"slices"

	"github.com/apache/arrow-go/v18/arrow"
	"github.com/parquet-go/parquet-go/encoding/rle"
	"github.com/parquet-go/parquet-go/format"

	"github.com/boardmill/boardmill/internal/tabular"
	"github.com/boardmill/boardmill/solver"
)

// The columns of another Parquet file are carried over with their own schema, levels and stored values, so nothing is converted.
//
// Only categories need more. pandas and Polars read their values and order from the dictionary, so they get the one that they
// came with. A row group has a single dictionary, and so their pages are made by the Writer and not in parallel.

func (l *Layout) carriedLeaves() []*tabular.LeafType {
	if l.Carried == nil {
		return nil
	}
	return l.Carried.Leaves
}

var arrowTypes = map[solver.Type]arrow.DataType{
	solver.Bool: arrow.FixedWidthTypes.Boolean, solver.Int32: arrow.PrimitiveTypes.Int32, solver.Int64: arrow.PrimitiveTypes.Int64,
	solver.Enum: arrow.BinaryTypes.String, solver.String: arrow.BinaryTypes.String,
}

// carry puts the carried columns before the others of a footer, and adds the labels that describe them.
func (l *Layout) carry(footer *format.FileMetaData, labels map[string]string) error {
	footer.Schema = slices.Insert(footer.Schema, 1, l.Carried.Elements...)
	footer.Schema[0].NumChildren.V += int32(len(l.Carried.Fields))
	for range l.Carried.Leaves {
		footer.ColumnOrders = append(footer.ColumnOrders, format.ColumnOrder{Value: new(format.TypeDefinedOrder)})
	}
	var own []arrow.Field
	for _, column := range l.Columns {
		own = append(own, arrow.Field{Name: column.Name, Type: arrowTypes[column.Type], Nullable: column.Nullable})
	}
	carried, err := l.Carried.Labels(own)
	maps.Copy(labels, carried)
	return err
}

func leafEncoding(t *tabular.LeafType) format.Encoding {
	if t.IsCategory {
		return format.RLEDictionary
	}
	return format.Plain
}

// encodeCarried adds a page of each carried leaf to a block. Of a category it keeps a copy for the Writer instead.
func (b *Block) encodeCarried(p *pageEncoder, types []*tabular.LeafType, leaves []tabular.Leaf) {
	for i, t := range types {
		to, s := pages{data: b.data}, noStats()
		if leaf := leaves[i]; t.IsCategory {
			leaf.Repetitions, leaf.Definitions, leaf.Values = bytes.Clone(leaf.Repetitions), bytes.Clone(leaf.Definitions), bytes.Clone(leaf.Values)
			b.categories = append(b.categories, categoryLeaf{i, leaf})
		} else {
			s = p.addLeaf(&to, t, leaf, b.rows)
		}
		b.addColumn(to, s)
	}
}

// addLeaf adds one page with that many rows.
func (p *pageEncoder) addLeaf(to *pages, t *tabular.LeafType, leaf tabular.Leaf, rows int) stats {
	s := noStats()
	s.listEntries = max(rows, len(leaf.Repetitions))
	s.nulls = len(leaf.Definitions) - bytes.Count(leaf.Definitions, []byte{t.Defined})
	p.body = p.body[:0]
	p.appendLeafLevels(leaf.Repetitions, t.Repeated)
	p.appendLeafLevels(leaf.Definitions, t.Defined)
	if t.Physical == format.Boolean {
		p.body = appendBits(p.body, leaf.Values)
	} else {
		p.body = append(p.body, leaf.Values...)
	}
	p.addDataBody(to, p.body, s.listEntries, s.nulls, leafEncoding(t))
	return s
}

func (p *pageEncoder) appendLeafLevels(levels []uint8, highest uint8) {
	if highest > 0 {
		p.compressed = p.checked((&rle.Encoding{BitWidth: bits.Len8(highest)}).EncodeLevels(p.compressed, levels))
		p.body = append(binary.LittleEndian.AppendUint32(p.body, uint32(len(p.compressed))), p.compressed...)
	}
}

func (w *parquetWriter) writeLeaf(p *pageEncoder, group *format.RowGroup, t *tabular.LeafType, values groupColumn) {
	var dictionary pages
	if t.IsCategory {
		p.values = append(p.values[:0], values.dictionary.values...)
		p.addDictionaryValues(&dictionary, len(values.dictionary.indexes))
	}
	w.writePages(group, format.ColumnMetaData{
		Type:         t.Physical,
		Encoding:     []format.Encoding{format.RLE, leafEncoding(t)},
		PathInSchema: t.Path,
		Codec:        format.Snappy,
		NumValues:    int64(values.listEntries),
		Statistics:   format.Statistics{NullCount: int64(values.nulls)},
	}, dictionary, values.pages)
}

// A categoryLeaf is a block's rows of the carried leaf with that index.
type categoryLeaf struct {
	index int
	tabular.Leaf
}

// A dictionary is that of a category in one row group. It starts with the given values, and takes any other when it occurs.
type dictionary struct {
	given, values []byte // in the plain encoding
	indexes       map[string]int32
}

// appendIndexes appends the index of each value.
func (d *dictionary) appendIndexes(dst []int32, t *tabular.LeafType, values []byte) []int32 {
	for len(values) > 0 {
		var value []byte
		value, values = t.CutPlain(values)
		index, known := d.indexes[string(value)]
		if !known {
			index = int32(len(d.indexes))
			d.indexes[string(value)] = index
			d.values = append(d.values, value...)
		}
		dst = append(dst, index)
	}
	return dst
}

// addCategories adds the pages of a block's categories to a row group. That is a new one if the block has other categories.
func (w *parquetWriter) addCategories(b *Block) {
	differs := func(leaf categoryLeaf) bool {
		return !bytes.Equal(leaf.Categories, w.columns[leaf.index].dictionary.given)
	}
	if slices.ContainsFunc(b.categories, differs) {
		w.writeGroup()
	}
	for _, leaf := range b.categories {
		p := pageEncoders.Get().(*pageEncoder)
		t, column := w.layout.Carried.Leaves[leaf.index], &w.columns[leaf.index]
		d := &column.dictionary
		if w.rows == 0 {
			*d = dictionary{given: leaf.Categories, indexes: map[string]int32{}}
			p.int32s = d.appendIndexes(p.int32s[:0], t, d.given)
		}
		w.size += len(leaf.Values) // which bounds what is added to the dictionary
		p.int32s = d.appendIndexes(p.int32s[:0], t, leaf.Values)
		width := indexBits(max(len(d.indexes), 1))
		p.body = p.checked((&rle.Encoding{BitWidth: width}).EncodeInt32(p.body, p.int32s))
		p.values = append(append(p.values[:0], byte(width)), p.body...)
		leaf.Values = p.values
		column.merge(p.addLeaf(&column.pages, t, leaf.Leaf, b.rows))
		w.err = cmp.Or(w.err, p.release())
	}
}
