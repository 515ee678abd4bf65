package table

import (
	"encoding/binary"
	"math"

	"github.com/parquet-go/parquet-go/deprecated"
	"github.com/parquet-go/parquet-go/encoding/thrift"
	"github.com/parquet-go/parquet-go/format"

	"github.com/boardmill/boardmill/solver"
)

// A list of int8 is encoded with a dictionary of all 256 values, so that its bytes are the page's indexes as they are.
// The bytes of a list of int32 are already its plain encoding.

// The names that Parquet's specification gives the two levels below a list's own.
const (
	listGroup   = "list"
	listElement = "element"
)

// An Element is the type of a list's values. Its own value is their number of bytes.
type Element int

// The elements of lists.
const (
	Int8  Element = 1
	Int32 Element = 4 // little-endian
)

func listSchema(name string, element Element) []format.SchemaElement {
	values := format.SchemaElement{Name: listElement, RepetitionType: thrift.New(format.Required), Type: thrift.New(format.Int32)}
	if element == Int8 {
		values.ConvertedType = thrift.New(deprecated.Int8)
		values.LogicalType = format.LogicalType{Value: &format.IntType{BitWidth: 8, IsSigned: true}}
	}
	return []format.SchemaElement{
		{
			Name: name, RepetitionType: thrift.New(format.Required), NumChildren: thrift.New(int32(1)),
			ConvertedType: thrift.New(deprecated.List), LogicalType: format.LogicalType{Value: new(format.ListType)},
		},
		{Name: listGroup, RepetitionType: thrift.New(format.Repeated), NumChildren: thrift.New(int32(1))},
		values,
	}
}

// describeList turns the metadata of a column of strings into that of lists.
func describeList(meta *format.ColumnMetaData, element Element, entries int) {
	meta.Type = format.Int32
	meta.Encoding = []format.Encoding{format.RLE, format.RLEDictionary}
	if element == Int32 {
		meta.Encoding[1] = format.Plain
	}
	meta.PathInSchema = append(meta.PathInSchema, listGroup, listElement)
	meta.NumValues = int64(entries)
}

func (p *pageEncoder) addInt8Dictionary(to *pages) {
	const count = math.MaxUint8 + 1
	p.values = p.values[:0]
	for i := range count {
		p.values = binary.LittleEndian.AppendUint32(p.values, uint32(int8(i)))
	}
	p.addDictionaryValues(to, count)
}

// addLists adds a page of lists, and returns its number of entries.
func (p *pageEncoder) addLists(to *pages, v *solver.Vector, element Element) (entries int) {
	var repetition, definition []byte
	p.values = p.values[:0]
	for row := range v.Len() {
		list := v.Bytes(row)
		p.values = append(p.values, list...)
		count := max(len(list)/int(element), 1)
		entries += count
		repetition = appendRun(appendRun(repetition, 0, 1), 1, count-1) // 0 starts a list, and 1 continues it
		definition = appendRun(definition, byte(min(len(list), 1)), count)
	}
	if entries == 0 {
		return 0
	}
	p.body = p.body[:0]
	for _, levels := range [][]byte{repetition, definition} {
		p.body = append(binary.LittleEndian.AppendUint32(p.body, uint32(len(levels))), levels...)
	}
	if element == Int32 {
		p.body = append(p.body, p.values...)
		p.addDataBody(to, p.body, entries, 0, format.Plain)
		return entries
	}
	// The indexes are one bit-packed run: its groups of eight, shifted past a flag that is 1, and the padded bytes.
	const width, groupSize = 8, 8
	groups := (len(p.values) + groupSize - 1) / groupSize
	p.body = binary.AppendUvarint(append(p.body, width), uint64(groups)<<1|1)
	p.body = append(p.body, p.values...)
	p.body = append(p.body, make([]byte, groups*groupSize-len(p.values))...)
	p.addDataBody(to, p.body, entries, 0, format.RLEDictionary)
	return entries
}

// appendRun appends so many equal levels in the run-length encoding.
func appendRun(dst []byte, level byte, count int) []byte {
	if count == 0 {
		return dst
	}
	return append(binary.AppendUvarint(dst, uint64(count)<<1), level)
}
