package tabular

import (
	"bytes"
	"encoding/base64"
	"encoding/json"
	"fmt"
	"maps"
	"slices"
	"strings"

	"github.com/apache/arrow-go/v18/arrow"
	"github.com/apache/arrow-go/v18/arrow/ipc"
	flatbuffers "github.com/google/flatbuffers/go"
)

// These labels hold what Parquet has no word for, such as a duration's unit, a time zone or a data frame's index.
// One that cannot be decoded, or that does not fit the file, is passed over.
const (
	arrowLabel  = "ARROW:schema"
	pandasLabel = "pandas"
)

// Labels returns pandas' and Arrow's labels for a file that has the schema's columns, and then more.
func (s *Schema) Labels(more []arrow.Field) (map[string]string, error) {
	labels := map[string]string{}
	if s.pandas != nil {
		text, err := json.Marshal(s.pandas.keys)
		if err != nil {
			return nil, err
		}
		labels[pandasLabel] = string(text)
	}
	if s.arrow == nil {
		return labels, nil
	}
	fields := s.arrow.Fields()
	if len(s.Fields) > len(fields) { // a RangeIndex
		fields = append(fields, arrow.Field{Name: s.Fields[len(fields)].Name, Type: arrow.PrimitiveTypes.Int64, Nullable: true})
	}
	inner := s.arrow.Metadata().ToMap()
	maps.Copy(inner, labels)
	metadata := arrow.MetadataFrom(inner)
	var stream bytes.Buffer
	err := ipc.NewWriter(&stream, ipc.WithSchema(arrow.NewSchema(append(fields, more...), &metadata))).Close()
	labels[arrowLabel] = base64.StdEncoding.EncodeToString(stream.Bytes())
	return labels, err
}

func decodeArrow(label string) *arrow.Schema {
	stream, err := base64.StdEncoding.DecodeString(label)
	if err != nil || !hasSoundLengths(stream) {
		return nil
	}
	size := int64(len(stream))
	reader, err := ipc.NewReader(bytes.NewReader(stream), ipc.WithMetadataSizeLimit(size), ipc.WithBodySizeLimit(size))
	if err != nil {
		return nil
	}
	defer reader.Release()
	return reader.Schema()
}

// hasSoundLengths reports whether an Arrow schema has no more fields and keys than fit its size.
// arrow-go allocates whatever a damaged length claims, and no program recovers from a lack of memory.
func hasSoundLengths(stream []byte) (sound bool) {
	// The size of what stands before the message, and the slots that Arrow's Message.fbs and Schema.fbs give.
	const framing, header, schemaFields, schemaKeys, fieldChildren, fieldKeys = 8, 8, 6, 8, 14, 16
	defer func() { _ = recover() }() // an offset that points outside the message
	message := stream[framing:]
	left := len(message) / flatbuffers.SizeUOffsetT
	var walk func(at flatbuffers.UOffsetT, children, keys flatbuffers.VOffsetT) bool
	walk = func(at flatbuffers.UOffsetT, children, keys flatbuffers.VOffsetT) bool {
		t := flatbuffers.Table{Bytes: message, Pos: at + flatbuffers.GetUOffsetT(message[at:])}
		for _, slot := range []flatbuffers.VOffsetT{keys, children} {
			vector := flatbuffers.UOffsetT(t.Offset(slot))
			for i := 0; vector != 0 && i != t.VectorLen(vector); i++ {
				element := t.Vector(vector) + flatbuffers.UOffsetT(i*flatbuffers.SizeUOffsetT)
				if left--; left < 0 || slot == children && !walk(element, fieldChildren, fieldKeys) {
					return false
				}
			}
		}
		return true
	}
	root := flatbuffers.Table{Bytes: message, Pos: flatbuffers.GetUOffsetT(message)}
	return root.Offset(header) != 0 && walk(root.Pos+flatbuffers.UOffsetT(root.Offset(header)), schemaFields, schemaKeys)
}

// An arrowNote is what Arrow's schema adds to the type of a leaf. It leaves out how Arrow holds
// values in memory, such as large_string against string, since writers choose that freely.
type arrowNote struct {
	durationUnit          string
	isCategory, isOrdered bool
	// remarks follow the name of the type, as " in Asia/Seoul" does.
	remarks string
}

// arrowNotes returns a note for each leaf of a schema, which may be nil.
func arrowNotes(schema *arrow.Schema) (notes []arrowNote) {
	if schema != nil {
		for _, field := range schema.Fields() {
			notes = appendArrowNotes(notes, field, arrowNote{})
		}
	}
	return notes
}

func appendArrowNotes(notes []arrowNote, field arrow.Field, note arrowNote) []arrowNote {
	// Extension types, such as pandas' periods, and the values of Polars' Enum are in a field's metadata.
	metadata := field.Metadata.ToMap()
	for _, key := range slices.Sorted(maps.Keys(metadata)) {
		if strings.HasPrefix(key, "ARROW:extension:") || strings.HasPrefix(key, "_PL_ENUM") {
			note.remarks += " " + metadata[key]
		}
	}
	if dictionary, ok := field.Type.(*arrow.DictionaryType); ok {
		note.isCategory, note.isOrdered = true, dictionary.Ordered
		field.Type = dictionary.ValueType
		// pyarrow fails on a row group that has more categories than such narrow codes can count.
		if codes, ok := dictionary.IndexType.(arrow.FixedWidthDataType); ok && codes.BitWidth() < 32 {
			note.remarks += " with codes of " + codes.Name()
		}
	}
	switch t := field.Type.(type) {
	case *arrow.DurationType:
		note.durationUnit = t.Unit.String()
	case *arrow.TimestampType:
		if !slices.Contains([]string{"", "UTC", "Etc/UTC", "+00:00"}, t.TimeZone) {
			note.remarks += " in " + t.TimeZone
		}
	case *arrow.FixedSizeListType:
		note.remarks += fmt.Sprint(" × ", t.Len())
	}
	nested, isNested := field.Type.(arrow.NestedType)
	if !isNested {
		return append(notes, note)
	}
	for _, child := range nested.Fields() {
		notes = appendArrowNotes(notes, child, note)
	}
	return notes
}

// A pandasFrame is pandas' label. Its methods take nil for a file without one.
type pandasFrame struct {
	keys       map[string]json.RawMessage // all of the label, to write it again
	categories map[string]bool            // by a column's name, whether its categories are ordered
	durations  map[string]bool
}

// A rangeIndex is a RangeIndex of pandas.
type rangeIndex struct {
	Name              json.RawMessage
	Start, Stop, Step int64
	column            string
}

func decodePandas(label string) *pandasFrame {
	f := &pandasFrame{categories: map[string]bool{}, durations: map[string]bool{}}
	var columns []struct {
		Name     string `json:"field_name"`
		Type     string `json:"pandas_type"`
		Metadata struct{ Ordered bool }
	}
	if json.Unmarshal([]byte(label), &f.keys) != nil || f.keys == nil {
		return nil
	}
	_ = json.Unmarshal(f.keys["columns"], &columns) // which fills in all that has the expected type
	for _, column := range columns {
		if column.Type == "categorical" {
			f.categories[column.Name] = column.Metadata.Ordered
		}
		f.durations[column.Name] = strings.HasPrefix(column.Type, "timedelta")
	}
	// If the columns' names were numbers, dates or tuples, pandas would convert any added names too, and so fail.
	var levels []struct {
		Type string `json:"numpy_type"`
	}
	_ = json.Unmarshal(f.keys["column_indexes"], &levels)
	if len(levels) > 1 || len(levels) == 1 && !slices.Contains([]string{"object", "str", "string"}, levels[0].Type) {
		f.keys["column_indexes"] = json.RawMessage("[]")
	}
	return f
}

func (f *pandasFrame) category(column string) (isCategory, isOrdered bool) {
	if f != nil {
		isOrdered, isCategory = f.categories[column]
	}
	return isCategory, isOrdered
}

func (f *pandasFrame) isDuration(column string) bool { return f != nil && f.durations[column] }

// storeRangeIndex returns the frame's index if that is a named range of so many rows, and otherwise nil.
// The label then describes it as a stored column, whose name is none of the fields'.
func (f *pandasFrame) storeRangeIndex(rows int64, fields []Field) *rangeIndex {
	var indexes []rangeIndex
	var columns []json.RawMessage
	if f == nil || json.Unmarshal(f.keys["index_columns"], &indexes) != nil || len(indexes) != 1 ||
		json.Unmarshal(f.keys["columns"], &columns) != nil {
		return nil
	}
	index := &indexes[0]
	if len(index.Name) == 0 || string(index.Name) == "null" || index.len() != rows {
		return nil
	}
	isTaken := func(field Field) bool { return field.Name == index.column }
	if json.Unmarshal(index.Name, &index.column) != nil || slices.ContainsFunc(fields, isTaken) {
		index.column = "__index_level_0__" // as pandas calls it
	}
	quoted := AppendQuoted(nil, []byte(index.column))
	columns = append(columns, fmt.Appendf(nil,
		`{"name":%s,"field_name":%s,"pandas_type":"int64","numpy_type":"int64","metadata":null}`, index.Name, quoted))
	f.keys["columns"], _ = json.Marshal(columns) // each is valid JSON
	f.keys["index_columns"] = fmt.Appendf(nil, "[%s]", quoted)
	return index
}

func (r *rangeIndex) len() int64 {
	switch {
	case r.Step > 0 && r.Stop > r.Start:
		return (r.Stop-r.Start-1)/r.Step + 1
	case r.Step < 0 && r.Stop < r.Start:
		return (r.Stop-r.Start+1)/r.Step + 1
	}
	return 0
}
