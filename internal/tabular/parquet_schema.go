package tabular

import (
	"encoding/binary"
	"errors"
	"fmt"
	"slices"
	"strings"

	"github.com/apache/arrow-go/v18/arrow"
	"github.com/parquet-go/parquet-go"
	"github.com/parquet-go/parquet-go/encoding/thrift"
	"github.com/parquet-go/parquet-go/format"
)

// A Schema has the exact types of a Parquet file's columns, so that another file can hold the same.
// A named RangeIndex of pandas, which the file only describes, is its last column.
type Schema struct {
	// Elements is Parquet's tree of columns in depth-first order, without its root.
	Elements []format.SchemaElement
	// Fields are the outermost columns.
	Fields []Field
	Leaves []*LeafType

	arrow  *arrow.Schema // or nil
	pandas *pandasFrame  // or nil
}

// A Field is a column with all that is below it.
type Field struct {
	Name string
	// Type is for people, as in "list<timestamp[us, UTC]>". It leaves out what depends only on the writer,
	// and is equal for two fields only if the leaves of one can be stored as those of the other.
	Type string
}

// A LeafType describes a column that has no children.
type LeafType struct {
	Path     []string
	Physical format.Type
	// Width is the size of a value, or 0 if that varies.
	Width int
	// Repeated and Defined are the highest levels.
	Repeated, Defined uint8
	// IsCategory says that the dictionary is part of the type, as pandas and Polars keep their categories there.
	IsCategory bool

	name string // of its Column
	kind Kind
	// storedWidth is the Width in the file that is read. convert, if not nil, gives a stored value the type of a Leaf.
	storedWidth int
	convert     func(stored []byte) []byte
	// appendText appends the text of a stored value. It is nil if that is the value itself.
	appendText func(dst, stored []byte) []byte
	index      *rangeIndex // nil for a leaf that the file stores
}

// appendPlain appends a stored value in the encoding of a Leaf.
func (t *LeafType) appendPlain(dst, stored []byte) []byte {
	if t.convert != nil {
		stored = t.convert(stored)
	}
	if t.Width == 0 {
		dst = binary.LittleEndian.AppendUint32(dst, uint32(len(stored)))
	}
	return append(dst, stored...)
}

// CutPlain returns the first value of a Leaf's Values or Categories, in their encoding, and the others.
func (t *LeafType) CutPlain(values []byte) (first, rest []byte) {
	size := t.Width
	if size == 0 {
		size = 4 + int(binary.LittleEndian.Uint32(values))
	}
	return values[:size], values[size:]
}

// A parquetNode is an element of the tree of columns.
type parquetNode struct {
	name    string
	logical format.LogicalTypeValue // or nil
	// path leaves out the names that only spell a list or a map, such as "list" and "element".
	path       string
	repetition format.FieldRepetitionType
	// repeated and defined are the levels of an entry for which the node is there.
	repeated, defined uint8
	// isList marks a list or a map, whose child repeats. isWrapper marks a node that stands for its only child.
	isList, isWrapper bool
	children          []*parquetNode
	leaf              *LeafType // or nil
	// The leaves at and below the node are those from firstLeaf up to endLeaf.
	firstLeaf, endLeaf int
	typeName           string
}

// present returns the definition level from which the node is not null. A node that repeats is then an empty list.
func (n *parquetNode) present() uint8 {
	if n.repetition == format.Repeated {
		return n.defined - 1
	}
	return n.defined
}

// A schemaReader builds the tree of columns. parquet-go has checked that the elements are one, and that its levels fit a byte.
type schemaReader struct {
	file  *parquetFile
	next  int         // the index of the next element
	notes []arrowNote // by leaf; empty unless Arrow's schema fits the file's
}

func (f *parquetFile) readSchema(labels map[string]string) error {
	footer := f.Metadata()
	s := &Schema{Elements: slices.Clone(footer.Schema[1:])}
	s.arrow, s.pandas = decodeArrow(labels[arrowLabel]), decodePandas(labels[pandasLabel])
	f.schema = s
	r := &schemaReader{file: f, notes: arrowNotes(s.arrow)}
	fields := int(footer.Schema[0].NumChildren.V)
	if s.arrow != nil && (s.arrow.NumFields() != fields || len(r.notes) != len(f.Schema().Columns())) {
		s.arrow, r.notes = nil, nil
	}
	for _, column := range f.Root().Columns() {
		r.readField(column)
	}
	if r.next != len(s.Elements) || len(s.Leaves) == 0 {
		return errors.New("a schema that is no tree of columns")
	}
	if index := s.pandas.storeRangeIndex(footer.NumRows, s.Fields); index != nil {
		s.Elements = append(s.Elements, format.SchemaElement{
			Name: index.column, Type: thrift.New(format.Int64), RepetitionType: thrift.New(format.Optional),
		})
		r.readField(nil)
		s.Leaves[len(s.Leaves)-1].index = index
	}
	return nil
}

// readField reads the next outermost element. Its column is nil if the file does not store it.
func (r *schemaReader) readField(column *parquet.Column) {
	node := r.readNode(column, &parquetNode{}, nil)
	r.file.schema.Fields = append(r.file.schema.Fields, Field{node.name, node.typeName})
	r.addColumns(node)
}

// addColumns makes a Column of a node, or of each field if it is a struct.
func (r *schemaReader) addColumns(n *parquetNode) {
	if n.leaf != nil || n.isList || n.repeated > 0 {
		r.file.columns = append(r.file.columns, n)
		return
	}
	for _, child := range n.children {
		r.addColumns(child)
	}
}

func (r *schemaReader) readNode(column *parquet.Column, parent *parquetNode, path []string) *parquetNode {
	s := r.file.schema
	e := &s.Elements[r.next]
	r.next++
	path = append(slices.Clip(path), e.Name)
	n := &parquetNode{
		name: strings.ToValidUTF8(e.Name, "\uFFFD"), path: parent.path, repetition: e.RepetitionType.V,
		repeated: parent.repeated, defined: parent.defined, firstLeaf: len(s.Leaves), logical: logicalType(e, column),
	}
	if len(path) == 1 {
		n.path = n.name
	} else if !parent.isWrapper {
		n.path += "." + n.name
	}
	if n.repetition != format.Required {
		n.defined++
	}
	if n.repetition == format.Repeated {
		n.repeated++
	}
	if e.Type.Valid {
		r.readLeaf(n, e, path)
	} else {
		r.readGroup(n, column.Columns(), parent, path)
	}
	n.endLeaf = len(s.Leaves)
	switch {
	case n.repetition == format.Repeated && n.isWrapper:
		n.typeName = "list<" + n.typeName + ">"
	case n.repetition == format.Repeated:
		n.typeName = "list<" + n.typeName + " not null>"
	case n.repetition == format.Required:
		n.typeName += " not null"
	}
	return n
}

func (r *schemaReader) readGroup(n *parquetNode, children []*parquet.Column, parent *parquetNode, path []string) {
	switch n.logical.(type) {
	case *format.ListType, *format.MapType:
		n.isList = len(children) == 1 && children[0].Repeated()
	}
	// Under these names, old writers repeat the element itself.
	isElement := n.name == "array" || strings.HasSuffix(n.name, "_tuple")
	n.isWrapper = n.isList || parent.isList && len(children) == 1 && !isElement
	var fields []string
	for _, column := range children {
		child := r.readNode(column, n, path)
		n.children = append(n.children, child)
		fields = append(fields, child.name+": "+child.typeName)
	}
	if n.isWrapper {
		n.typeName = n.children[0].typeName
	} else {
		n.typeName = "struct<" + strings.Join(fields, ", ") + ">"
	}
}

// physicalWidths holds the size of each type's values, unless that varies or the schema gives it.
var physicalWidths = map[format.Type]int{
	format.Boolean: 1, format.Int32: 4, format.Int64: 8, format.Int96: 12, format.Float: 4, format.Double: 8,
}

func (r *schemaReader) readLeaf(n *parquetNode, e *format.SchemaElement, path []string) {
	s := r.file.schema
	t := &LeafType{Path: path, Physical: e.Type.V, Width: physicalWidths[e.Type.V], Repeated: n.repeated, Defined: n.defined, name: n.path}
	if t.Physical == format.FixedLenByteArray {
		t.Width = int(e.TypeLength.V)
	}
	t.storedWidth = t.Width
	var note arrowNote
	if n.firstLeaf < len(r.notes) {
		note = r.notes[n.firstLeaf]
	}
	// fastparquet stores a duration as a time of day, which would lose its sign and its days.
	logical := n.logical
	if clock, ok := logical.(*format.TimeType); ok && s.pandas.isDuration(path[0]) {
		logical, note.durationUnit = nil, unitNames[clock.Unit.Value.Duration()]
	}
	n.leaf = t
	n.typeName = t.interpret(e, logical, note) + note.remarks
	s.Leaves = append(s.Leaves, t)

	isCategory, isOrdered := s.pandas.category(path[0])
	t.IsCategory = (isCategory || note.isCategory) && t.Physical != format.Boolean
	switch {
	case t.IsCategory && (isOrdered || note.isOrdered):
		n.typeName = fmt.Sprintf("category<%s, ordered as %q>", n.typeName, r.file.categories(n.firstLeaf))
	case t.IsCategory:
		n.typeName = "category<" + n.typeName + ">"
	}
}

// categories returns the texts in a leaf's first dictionary. A failure is left for the reading of the rows to report.
func (f *parquetFile) categories(leaf int) (texts []string) {
	t := f.schema.Leaves[leaf]
	q := &pageQueue{file: f, leaf: leaf}
	defer q.close()
	if len(f.RowGroups()) == 0 || q.add() != nil {
		return nil
	}
	for rest, i := q.dictionary.categories, 0; len(rest) > 0; i++ {
		_, rest = t.CutPlain(rest)
		text := q.dictionary.values.at(i)
		if t.appendText != nil {
			text = t.appendText(nil, text)
		}
		texts = append(texts, string(text))
	}
	return texts
}

// logicalType returns the type of an element and its column, also if it is given in the older way. It may be nil.
func logicalType(e *format.SchemaElement, column *parquet.Column) format.LogicalTypeValue {
	if e.LogicalType.Value == nil && e.ConvertedType.Valid {
		if converted := column.Type().LogicalType(); converted != nil {
			return converted.Value
		}
	}
	return e.LogicalType.Value
}
