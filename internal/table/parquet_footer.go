package table

import (
	"encoding/binary"
	"maps"
	"slices"

	"github.com/parquet-go/parquet-go/deprecated"
	"github.com/parquet-go/parquet-go/encoding/thrift"
	"github.com/parquet-go/parquet-go/format"

	"github.com/boardmill/boardmill/internal/schema"
	"github.com/boardmill/boardmill/internal/version"
	"github.com/boardmill/boardmill/solver"
)

// FormatVersion is the value of the label schema.FormatLabel.
const FormatVersion = "1"

// createdBy starts the name of the writer in a footer.
const createdBy = "boardmill version "

func newFooter(l *Layout, labels map[string]string) (format.FileMetaData, error) {
	columns := l.Columns
	if l.Sourced {
		columns = append([]solver.Column{{Name: schema.Source, Type: solver.Enum}}, columns...)
	}
	footer := format.FileMetaData{
		Version:   2,
		CreatedBy: createdBy + version.String() + " (build parquet-go)",
		Schema:    []format.SchemaElement{{Name: "schema", NumChildren: thrift.New(int32(len(columns)))}},
		RowGroups: []format.RowGroup{},
	}
	for _, column := range columns {
		if element, isList := l.Lists[column.Name]; isList {
			footer.Schema = append(footer.Schema, listSchema(column.Name, element)...)
		} else {
			footer.Schema = append(footer.Schema, schemaElement(column))
		}
		footer.ColumnOrders = append(footer.ColumnOrders, format.ColumnOrder{Value: new(format.TypeDefinedOrder)})
	}
	all := map[string]string{schema.FormatLabel: FormatVersion, schema.VersionLabel: version.String()}
	maps.Copy(all, labels)
	if l.Carried != nil {
		if err := l.carry(&footer, all); err != nil {
			return footer, err
		}
	}
	for _, key := range slices.Sorted(maps.Keys(all)) {
		footer.KeyValueMetadata = append(footer.KeyValueMetadata, format.KeyValue{Key: key, Value: all[key]})
	}
	return footer, nil
}

func schemaElement(column solver.Column) format.SchemaElement {
	element := format.SchemaElement{
		Name:           column.Name,
		Type:           thrift.New(physicalType(column.Type)),
		RepetitionType: thrift.New(format.Required),
	}
	if column.Nullable {
		element.RepetitionType = thrift.New(format.Optional)
	}
	if element.Type.V == format.ByteArray {
		element.ConvertedType = thrift.New(deprecated.UTF8)
		element.LogicalType = format.LogicalType{Value: new(format.StringType)}
	}
	return element
}

func physicalType(t solver.Type) format.Type {
	switch t {
	case solver.Bool:
		return format.Boolean
	case solver.Int32:
		return format.Int32
	case solver.Int64:
		return format.Int64
	default:
		return format.ByteArray
	}
}

func statistics(column solver.Column, s stats) format.Statistics {
	out := format.Statistics{NullCount: int64(s.nulls)}
	if s.low > s.high {
		return out
	}
	switch column.Type {
	case solver.Enum:
		sorted := slices.Sorted(slices.Values(column.Values))
		out.MinValue, out.MaxValue = []byte(sorted[s.low]), []byte(sorted[s.high])
	default:
		size := [...]int{solver.Bool: 1, solver.Int32: 4, solver.Int64: 8}[column.Type]
		out.MinValue = binary.LittleEndian.AppendUint64(nil, uint64(s.low))[:size]
		out.MaxValue = binary.LittleEndian.AppendUint64(nil, uint64(s.high))[:size]
	}
	return out
}
