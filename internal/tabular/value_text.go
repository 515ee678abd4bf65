package tabular

import (
	"encoding/binary"
	"encoding/hex"
	"math"
	"strconv"

	"github.com/x448/float16"
)

// appendScalar appends as JSON a value that is not Nested.
// Bytes become a string in hex, and a number that JSON lacks, such as NaN, a string.
func (v Value) appendScalar(dst []byte) []byte {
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

// appendFloat appends the shortest text of a Number that gives a little-endian float of 2, 4 or 8 bytes again.
func appendFloat(dst, stored []byte) []byte {
	f, bits := math.Float64frombits(unsignedOf(stored)), 32
	switch len(stored) {
	case 2:
		f = float64(float16.Frombits(uint16(unsignedOf(stored))).Float32())
	case 4:
		f = float64(math.Float32frombits(uint32(unsignedOf(stored))))
	default:
		bits = 64
	}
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

func appendSigned(dst, stored []byte) []byte { return strconv.AppendInt(dst, signedOf(stored), 10) }

func appendUnsigned(dst, stored []byte) []byte {
	return strconv.AppendUint(dst, unsignedOf(stored), 10)
}

func appendBool(dst, stored []byte) []byte { return strconv.AppendBool(dst, stored[0] != 0) }

// unsignedOf reads a little-endian integer of 1, 2, 4 or 8 bytes.
func unsignedOf(stored []byte) uint64 {
	switch len(stored) {
	case 1:
		return uint64(stored[0])
	case 2:
		return uint64(binary.LittleEndian.Uint16(stored))
	case 4:
		return uint64(binary.LittleEndian.Uint32(stored))
	}
	return binary.LittleEndian.Uint64(stored)
}

// signedOf is unsignedOf for an integer with a sign.
func signedOf(stored []byte) int64 {
	unused := 64 - 8*len(stored)
	return int64(unsignedOf(stored)<<unused) >> unused
}
