package columnar

import (
	"encoding/binary"
	"math"
	"strconv"

	"github.com/boardmill/boardmill/internal/tabular"
)

// A Style is a way to write a row as text. In each, a list is a JSON array.
type Style uint8

// The styles.
const (
	// Plain writes a value outside a list without quotes, and a null as nothing.
	Plain Style = iota
	// JSON writes valid JSON, if the strings are UTF-8.
	JSON
	// Cells is JSON with 1 and 0 for true and false.
	Cells
)

// AppendText appends a single row.
func (v *Vector) AppendText(dst []byte, style Style) []byte {
	switch {
	case v.IsNull() && style == Plain:
		return dst
	case v.IsNull():
		return append(dst, "null"...)
	case len(v.Lists) == 0:
		return v.appendValue(dst, v.value(0), style)
	}
	return v.appendList(dst, max(style, JSON))
}

func (v *Vector) appendList(dst []byte, style Style) []byte {
	open, values := 0, 0
	for i, repetition := range v.Repetitions {
		for ; open > int(repetition); open-- {
			dst = append(dst, ']')
		}
		if i > 0 {
			dst = append(dst, ',')
		}
		definition := v.Defined
		if definition > 0 {
			definition = v.Definitions[i]
		}
		for ; open < len(v.Lists) && definition >= v.Lists[open]; open++ {
			dst = append(dst, '[')
		}
		switch {
		case definition == v.Defined:
			dst = v.appendValue(dst, v.value(values), style)
			values++
		case open < len(v.Lists) && definition+1 == v.Lists[open]:
			dst = append(dst, "[]"...)
		default:
			dst = append(dst, "null"...)
		}
	}
	for range open {
		dst = append(dst, ']')
	}
	return dst
}

func (c *Column) appendValue(dst, value []byte, style Style) []byte {
	switch {
	case c.Format != nil && style == Plain:
		return c.Format(dst, value)
	case c.Format != nil:
		return append(c.Format(append(dst, '"'), value), '"')
	case c.Kind == Bytes && style == Plain:
		return append(dst, value...)
	case c.Kind == Bytes:
		return tabular.AppendQuoted(dst, value)
	case c.Kind == Bool && style != Cells:
		return strconv.AppendBool(dst, value[0] != 0)
	case c.Kind == Int:
		return strconv.AppendInt(dst, IntOf(value), 10)
	case c.Kind == Float:
		return appendFloat(dst, value, style)
	}
	return strconv.AppendUint(dst, uintOf(value), 10)
}

func appendFloat(dst, value []byte, style Style) []byte {
	f := floatOf(value)
	switch {
	case style != Plain && (math.IsNaN(f) || math.IsInf(f, 0)): // JSON has no such numbers
		return strconv.AppendQuote(dst, strconv.FormatFloat(f, 'g', -1, 64))
	case len(value) == 8:
		return strconv.AppendFloat(dst, f, 'f', -1, 64)
	}
	return strconv.AppendFloat(dst, f, 'g', -1, 32)
}

func uintOf(value []byte) uint64 {
	switch len(value) {
	case 1:
		return uint64(value[0])
	case 2:
		return uint64(binary.LittleEndian.Uint16(value))
	case 4:
		return uint64(binary.LittleEndian.Uint32(value))
	}
	return binary.LittleEndian.Uint64(value)
}

// IntOf reads a signed integer of 1, 2, 4 or 8 bytes.
func IntOf(value []byte) int64 {
	unused := 64 - 8*len(value)
	return int64(uintOf(value)<<unused) >> unused
}

func floatOf(value []byte) float64 {
	switch len(value) {
	case 2:
		return halfOf(binary.LittleEndian.Uint16(value))
	case 4:
		return float64(math.Float32frombits(binary.LittleEndian.Uint32(value)))
	}
	return math.Float64frombits(binary.LittleEndian.Uint64(value))
}

// halfOf reads a float of 16 bits: a sign, 5 bits of exponent and 10 of fraction.
func halfOf(bits uint16) float64 {
	exponent, fraction := int(bits>>10&31), float64(bits&1023)
	var f float64
	switch {
	case exponent == 0:
		f = math.Ldexp(fraction, -24)
	case exponent < 31:
		f = math.Ldexp(1024+fraction, exponent-25)
	case fraction == 0:
		f = math.Inf(1)
	default:
		return math.NaN()
	}
	if bits>>15 != 0 {
		return -f
	}
	return f
}
