package tabular

import (
	"encoding/hex"
	"math"
	"strconv"
)

// appendChecked appends as JSON a value whose text this package has made.
// Bytes become a string in hex, and a number that JSON lacks, such as NaN, a string.
func (v Value) appendChecked(dst []byte) []byte {
	switch {
	case v.Kind == Null:
		return append(dst, "null"...)
	case v.Kind == Bytes:
		return append(hex.AppendEncode(append(dst, '"'), v.Text), '"')
	case v.Kind == String || v.Kind == Number && v.Text[len(v.Text)-1] > '9':
		return AppendQuoted(dst, v.Text)
	}
	return append(dst, v.Text...)
}

// AppendQuoted appends UTF-8 text as a JSON string.
func AppendQuoted(dst, s []byte) []byte {
	const digits = "0123456789abcdef"
	dst = append(dst, '"')
	plain := 0 // where the text starts that is not yet appended and needs no escapes
	for i, c := range s {
		if c >= ' ' && c != '"' && c != '\\' {
			continue
		}
		dst = append(dst, s[plain:i]...)
		plain = i + 1
		switch c {
		case '"', '\\':
			dst = append(dst, '\\', c)
		case '\n':
			dst = append(dst, '\\', 'n')
		default:
			dst = append(dst, '\\', 'u', '0', '0', digits[c>>4], digits[c&15])
		}
	}
	return append(append(dst, s[plain:]...), '"')
}

// appendFloat appends the shortest text of a Number that gives the same float of so many bits again.
func appendFloat(dst []byte, f float64, bits int) []byte {
	switch size := math.Abs(f); {
	case size >= 1 && size <= 9 && f == math.Trunc(f): // as cells are, and much quicker
		return strconv.AppendInt(dst, int64(f), 10)
	case math.IsInf(f, 1):
		return append(dst, "Infinity"...)
	case math.IsInf(f, -1):
		return append(dst, "-Infinity"...)
	case size != 0 && size < 1e-6 || size >= 1e21:
		return strconv.AppendFloat(dst, f, 'e', -1, bits)
	}
	return strconv.AppendFloat(dst, f, 'f', -1, bits)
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
