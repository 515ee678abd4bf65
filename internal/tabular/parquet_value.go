package tabular

import (
	"fmt"
	"math/big"
	"time"

	"github.com/google/uuid"
	"github.com/parquet-go/parquet-go/deprecated"
	"github.com/parquet-go/parquet-go/encoding/thrift"
	"github.com/parquet-go/parquet-go/format"
)

const (
	// maxDecimalDigits keeps a damaged schema from asking for a huge power of ten. Arrow's decimals have at most 76.
	maxDecimalDigits = 100
	secondsPerDay    = 24 * 60 * 60
	// julianEpoch is the Julian day of 1970-01-01.
	julianEpoch = 2440588

	clockLayout = "15:04:05.999999999"
	localLayout = time.DateOnly + "T" + clockLayout
)

var unitNames = map[time.Duration]string{time.Millisecond: "ms", time.Microsecond: "us", time.Nanosecond: "ns"}

// interpret sets how a leaf's values become text, and returns the name of their type.
// A logical type that does not fit the physical one is ignored.
func (t *LeafType) interpret(e *format.SchemaElement, logical format.LogicalTypeValue, note arrowNote) string {
	t.kind = String
	isInt := t.Physical == format.Int32 || t.Physical == format.Int64
	switch logical := logical.(type) {
	case *format.NullType:
		return "null"
	case *format.StringType, *format.EnumType, *format.JsonType:
		if t.Physical == format.ByteArray {
			return "string"
		}
	case *format.UUIDType:
		if t.Width == len(uuid.UUID{}) {
			t.appendText = func(dst, stored []byte) []byte { return append(dst, uuid.UUID(stored).String()...) }
			return "uuid"
		}
	case *format.Float16Type:
		if t.Width == 2 {
			return t.asFloat()
		}
	case *format.DecimalType:
		if 0 <= logical.Scale && logical.Scale <= logical.Precision && logical.Precision <= maxDecimalDigits {
			return t.asDecimal(e, logical, isInt)
		}
	case nil:
	default:
		if isInt {
			return t.asInteger(logical)
		}
	}
	switch {
	case isInt && note.durationUnit != "":
		t.appendText = func(dst, stored []byte) []byte { return append(appendSigned(dst, stored), note.durationUnit...) }
		return "duration[" + note.durationUnit + "]"
	case isInt:
		return t.asInteger(nil)
	case t.Physical == format.Float || t.Physical == format.Double:
		return t.asFloat()
	case t.Physical == format.Boolean:
		t.kind, t.appendText = Bool, appendBool
		return "bool"
	case t.Physical == format.Int96:
		t.appendText = appendInt96
		return "timestamp[int96]"
	case e.ConvertedType.Valid && e.ConvertedType.V == deprecated.Interval && t.Width == 12:
		t.appendText = appendInterval
		return "interval"
	}
	t.kind = Bytes
	if t.Width > 0 {
		return fmt.Sprintf("bytes[%d]", t.Width)
	}
	return "bytes"
}

// asInteger is for all that is stored as an integer and is no decimal. The logical type may be nil.
func (t *LeafType) asInteger(logical format.LogicalTypeValue) string {
	bits := 8 * t.Width
	switch logical := logical.(type) {
	case *format.DateType:
		t.appendText = func(dst, days []byte) []byte {
			return time.Unix(signedOf(days)*secondsPerDay, 0).UTC().AppendFormat(dst, time.DateOnly)
		}
		return "date"
	case *format.TimeType:
		return "time[" + t.asTime(logical.Unit, clockLayout) + "]"
	case *format.TimestampType:
		if logical.IsAdjustedToUTC {
			return "timestamp[" + t.asTime(logical.Unit, time.RFC3339Nano) + ", UTC]"
		}
		return "timestamp[" + t.asTime(logical.Unit, localLayout) + "]"
	case *format.IntType:
		if bits = int(logical.BitWidth); !logical.IsSigned {
			t.kind, t.appendText = Number, appendUnsigned
			return fmt.Sprint("uint", bits)
		}
	}
	t.kind, t.appendText = Number, appendSigned
	return fmt.Sprint("int", bits)
}

// asTime returns the name of the unit.
func (t *LeafType) asTime(unit format.TimeUnit, layout string) string {
	tick := unit.Value.Duration()
	perSecond := int64(time.Second / tick)
	t.appendText = func(dst, stored []byte) []byte {
		n := signedOf(stored)
		return time.Unix(n/perSecond, n%perSecond*int64(tick)).UTC().AppendFormat(dst, layout)
	}
	return unitNames[tick]
}

func (t *LeafType) asFloat() string {
	t.kind, t.appendText = Number, appendFloat
	return fmt.Sprint("float", 8*t.Width)
}

// asDecimal is for decimals that are stored as integers, or else as big-endian bytes. That is up to the writer,
// so the element and a Leaf get one form for all: the fewest bytes that hold the precision.
func (t *LeafType) asDecimal(e *format.SchemaElement, logical *format.DecimalType, isInt bool) string {
	power := func(n int32) *big.Int { return new(big.Int).Exp(big.NewInt(10), big.NewInt(int64(n)), nil) }
	unscaled := func(stored []byte) *big.Int {
		if isInt {
			return big.NewInt(signedOf(stored))
		}
		n := new(big.Int).SetBytes(stored)
		if len(stored) > 0 && int8(stored[0]) < 0 {
			n.Sub(n, new(big.Int).Lsh(big.NewInt(1), uint(8*len(stored))))
		}
		return n
	}
	divisor := power(logical.Scale)
	t.appendText = func(dst, stored []byte) []byte {
		return append(dst, new(big.Rat).SetFrac(unscaled(stored), divisor).FloatString(int(logical.Scale))...)
	}
	t.Physical, t.Width = format.FixedLenByteArray, power(logical.Precision).BitLen()/8+1
	e.Type, e.TypeLength = thrift.New(t.Physical), thrift.New(int32(t.Width))
	modulus := new(big.Int).Lsh(big.NewInt(1), uint(8*t.Width))
	t.convert = func(stored []byte) []byte {
		n := unscaled(stored)
		return n.Mod(n, modulus).FillBytes(make([]byte, t.Width))
	}
	return fmt.Sprintf("decimal(%d, %d)", logical.Precision, logical.Scale)
}

// appendInt96 writes the timestamp of Spark and Impala: nanoseconds, and then a Julian day.
func appendInt96(dst, stored []byte) []byte {
	days := signedOf(stored[8:]) - julianEpoch
	return time.Unix(days*secondsPerDay, signedOf(stored[:8])).UTC().AppendFormat(dst, localLayout)
}

// appendInterval writes months, days and milliseconds in ISO form.
func appendInterval(dst, stored []byte) []byte {
	millis := unsignedOf(stored[8:])
	return fmt.Appendf(dst, "P%dM%dDT%d.%03dS", unsignedOf(stored[:4]), unsignedOf(stored[4:8]), millis/1000, millis%1000)
}

// appendNested appends the values of a list or a map, as JSON.
func (p *parquetPart) appendNested(values []Value, column *parquetNode, b *Batch) []Value {
	a := assembler{firstLeaf: column.firstLeaf}
	for leaf := column.firstLeaf; leaf < column.endLeaf; leaf++ {
		a.cursors = append(a.cursors, leafCursor{p.spans[leaf][0], p.spans[leaf][1:]})
	}
	for range p.rows {
		if a.cursors[0].definition() < column.present() {
			a.skip(column)
			values = append(values, Value{})
			continue
		}
		start := len(b.text)
		b.text = a.appendNode(b.text, column)
		values = append(values, b.valueFrom(start, Nested))
	}
	return values
}

// A leafCursor is at the first entry of a span, which is empty after the last.
type leafCursor struct {
	pageSpan
	rest []pageSpan
}

func (c *leafCursor) definition() uint8 { return c.definitions[c.from] }

// continues reports whether the entry is a further element of the list with that repetition level.
func (c *leafCursor) continues(level uint8) bool {
	return c.from < c.to && c.repetitions[c.from] == level
}

func (c *leafCursor) advance() {
	if c.definition() == c.Defined {
		c.nextValue++
	}
	if c.from++; c.from == c.to && len(c.rest) > 0 {
		c.pageSpan, c.rest = c.rest[0], c.rest[1:]
	}
}

// An assembler puts the rows of a nested column together from its leaves. The first leaf below a node tells the node's shape.
type assembler struct {
	firstLeaf int
	cursors   []leafCursor
	scratch   []byte
}

// skip passes a null or an empty list, for which each leaf below has one entry.
func (a *assembler) skip(n *parquetNode) {
	for leaf := n.firstLeaf; leaf < n.endLeaf; leaf++ {
		a.cursors[leaf-a.firstLeaf].advance()
	}
}

func (a *assembler) appendNode(dst []byte, n *parquetNode) []byte {
	first := &a.cursors[n.firstLeaf-a.firstLeaf]
	switch isAbsent := first.definition() < n.defined; {
	case isAbsent && n.repetition == format.Repeated:
		a.skip(n)
		return append(dst, "[]"...)
	case isAbsent:
		a.skip(n)
		return append(dst, "null"...)
	case n.repetition != format.Repeated:
		return a.appendPresent(dst, n, first)
	}
	dst = a.appendPresent(append(dst, '['), n, first)
	holdsCells := n.holdsIntegers()
	for first.continues(n.repeated) {
		if holdsCells {
			dst = first.appendIntegers(dst)
		}
		dst = a.appendPresent(append(dst, ','), n, first)
	}
	return append(dst, ']')
}

// holdsIntegers reports whether the elements of a node that repeats are integers.
func (n *parquetNode) holdsIntegers() bool {
	if n.isWrapper && n.children[0].repetition != format.Repeated {
		n = n.children[0]
	}
	return n.leaf != nil && n.leaf.kind == Number && (n.leaf.Physical == format.Int32 || n.leaf.Physical == format.Int64)
}

// appendIntegers is a shortcut for most of a list of cells. It appends the further elements
// as long as they are not null and another follows in the span.
func (c *leafCursor) appendIntegers(dst []byte) []byte {
	page, entry, next := c.parquetPage, c.from, c.nextValue
	repetitions, definitions := page.repetitions[:c.to], page.definitions[:c.to]
	for ; entry+1 < len(repetitions) && repetitions[entry+1] == page.Repeated && definitions[entry] == page.Defined; entry++ {
		if stored := page.value(next); unsignedOf(stored) < 10 {
			dst = append(dst, ',', '0'+stored[0])
		} else {
			dst = page.appendText(append(dst, ','), stored)
		}
		next++
	}
	c.from, c.nextValue = entry, next
	return dst
}

// appendPresent appends one instance of a node.
func (a *assembler) appendPresent(dst []byte, n *parquetNode, first *leafCursor) []byte {
	switch {
	case n.leaf != nil:
		text := first.value(first.nextValue)
		first.advance()
		if n.leaf.appendText != nil {
			a.scratch = n.leaf.appendText(a.scratch[:0], text)
			text = a.scratch
		}
		return Value{Text: text, Kind: n.leaf.kind}.appendScalar(dst)
	case n.isWrapper:
		return a.appendNode(dst, n.children[0])
	}
	separator := byte('{')
	for _, child := range n.children {
		dst = AppendQuoted(append(dst, separator), []byte(child.name))
		dst = a.appendNode(append(dst, ':'), child)
		separator = ','
	}
	return append(dst, '}')
}
