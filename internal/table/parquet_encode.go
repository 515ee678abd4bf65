package table

import (
	"bytes"
	"encoding/binary"
	"math"
	"math/bits"
	"slices"

	"github.com/parquet-go/parquet-go"
	"github.com/parquet-go/parquet-go/encoding"
	"github.com/parquet-go/parquet-go/encoding/rle"
	"github.com/parquet-go/parquet-go/format"

	"github.com/boardmill/boardmill/solver"
)

// Parquet is written page by page with parquet-go's encodings, because its row writer costs
// more than solving does. Each chunk becomes one page of each column (strings may take several).
// An enumeration's dictionary is always its whole list of values, so its codes are the page's indexes.

// columnPages says which pages of a Block's data are one column's, and what they hold.
type columnPages struct {
	size, rawSize int
	stats
}

// stats are a column's statistics. It has no bounds if low > high.
type stats struct {
	nulls       int
	listEntries int   // the elements of lists, and one for each empty list
	low, high   int64 // the value, or for an enumeration its rank among the sorted values
}

func noStats() stats { return stats{low: math.MaxInt64, high: math.MinInt64} }

func (s *stats) merge(other stats) {
	s.nulls += other.nulls
	s.listEntries += other.listEntries
	s.low = min(s.low, other.low)
	s.high = max(s.high, other.high)
}

// deltaSpread is the most by which integers may differ if they are to be delta-encoded.
// Their deltas then take at most 24 bits. fastparquet reads wider ones as wrong numbers.
const deltaSpread = 1<<23 - 1

// encodingsOf returns all that the pages of a type may use.
func encodingsOf(t solver.Type) []format.Encoding {
	return slices.Compact([]format.Encoding{format.RLE, encodingOf(t, stats{}), encodingOf(t, stats{high: math.MaxInt64})})
}

// encodingOf returns the encoding of a page whose values have those statistics.
func encodingOf(t solver.Type, s stats) format.Encoding {
	switch {
	case t == solver.Enum:
		return format.RLEDictionary
	case (t == solver.Int32 || t == solver.Int64) && s.low <= s.high && uint64(s.high-s.low) <= deltaSpread:
		return format.DeltaBinaryPacked
	default:
		return format.Plain
	}
}

func (b *Block) encodeParquet(l *Layout, chunk Chunk) error {
	p := pageEncoders.Get().(*pageEncoder)
	b.encodeCarried(p, l.carriedLeaves(), chunk.Carried)
	for _, v := range chunk.Columns {
		to := pages{data: b.data}
		s := noStats()
		if element, isList := l.Lists[v.Name]; isList {
			s.listEntries = p.addLists(&to, v, element)
		} else if v.Type == solver.String {
			s.nulls = p.addStrings(&to, v)
		} else if b.rows > 0 {
			s = p.encodeValues(v)
			p.addData(&to, b.rows, s.nulls, v.Nullable, encodingOf(v.Type, s))
		}
		b.addColumn(to, s)
	}
	return p.release()
}

// addColumn takes the block's data with the pages of one more column.
func (b *Block) addColumn(grown pages, s stats) {
	b.columns = append(b.columns, columnPages{len(grown.data) - len(b.data), grown.rawSize, s})
	b.data = grown.data
}

// encodeValues encodes a column that is not of strings into p.values and p.levels.
func (p *pageEncoder) encodeValues(v *solver.Vector) stats {
	var s stats
	switch v.Type {
	case solver.Int32:
		values := present(p, &p.int32s, v.Int32s, v.Nullable, solver.NullInt32)
		s = encodeIntegers(p, v.Type, values, encoding.Encoding.EncodeInt32)
		s.nulls = v.Len() - len(values)
	case solver.Int64:
		values := present(p, &p.int64s, v.Int64s, v.Nullable, solver.NullInt64)
		s = encodeIntegers(p, v.Type, values, encoding.Encoding.EncodeInt64)
		s.nulls = v.Len() - len(values)
	case solver.Bool:
		codes := present(p, &p.codes, v.Codes, v.Nullable, solver.NullCode)
		p.values = appendBits(p.values[:0], codes)
		s = codeBounds(codes, []string{"false", "true"})
		s.nulls = v.Len() - len(codes)
	default:
		codes := present(p, &p.codes, v.Codes, v.Nullable, solver.NullCode)
		width := indexBits(len(v.Values))
		p.body = p.checked((&rle.Encoding{BitWidth: width}).EncodeLevels(p.body, codes))
		p.values = append(append(p.values[:0], byte(width)), p.body...)
		s = codeBounds(codes, v.Values)
		s.nulls = v.Len() - len(codes)
	}
	return s
}

// encodeIntegers encodes values into p.values, and returns their bounds.
func encodeIntegers[T int32 | int64](p *pageEncoder, t solver.Type, values []T, encode func(encoding.Encoding, []byte, []T) ([]byte, error)) stats {
	if step, ok := evenStep(values); ok {
		p.values = appendEvenDeltas(p.values[:0], int64(values[0]), int64(step), len(values))
		return stats{low: int64(values[0]), high: int64(values[len(values)-1])}
	}
	s := bounds(values)
	p.values = p.checked(encode(parquet.LookupEncoding(encodingOf(t, s)), p.values, values))
	return s
}

// evenStep reports whether values rise by one step throughout, and by at most deltaSpread in all.
// Most pages of record, line and size do, and then need neither a search for bounds nor packing.
func evenStep[T int32 | int64](values []T) (step T, ok bool) {
	if len(values) < 2 {
		return 0, false
	}
	want, last := values[0], values[len(values)-1]
	step = values[1] - want
	if last < want || uint64(last-want) > deltaSpread || uint64(step) > deltaSpread || int64(last-want) != int64(step)*int64(len(values)-1) {
		return 0, false
	}
	var differs T
	for ; len(values) >= 4 && differs == 0; values = values[4:] {
		differs = (values[0] ^ want) | (values[1] ^ (want + step)) | (values[2] ^ (want + 2*step)) | (values[3] ^ (want + 3*step))
		want += 4 * step
	}
	for i, value := range values[:len(values)%4] {
		differs |= value ^ (want + T(i)*step)
	}
	return step, differs == 0
}

// appendEvenDeltas appends so many values with one step in the delta encoding. After its header,
// each block has the step as its least delta, and miniblocks of no bits.
func appendEvenDeltas(dst []byte, first, step int64, count int) []byte {
	const blockValues, miniblocks = 128, 4
	dst = append(binary.AppendUvarint(dst, blockValues), miniblocks)
	dst = binary.AppendVarint(binary.AppendUvarint(dst, uint64(count)), first)
	for deltas := count - 1; deltas > 0; deltas -= blockValues {
		dst = append(binary.AppendVarint(dst, step), make([]byte, miniblocks)...)
	}
	return dst
}

// indexBits returns how many bits an index into a dictionary of that many values takes.
func indexBits(values int) int { return max(1, bits.Len(uint(values-1))) }

// present returns the values that are not null, and fills p.levels. Its loop has no
// branch, because nulls come in no order that a processor could predict.
func present[T uint8 | int32 | int64](p *pageEncoder, scratch *[]T, values []T, nullable bool, null T) []T {
	if !nullable {
		return values
	}
	p.levels = slices.Grow(p.levels[:0], len(values))[:len(values)]
	*scratch = slices.Grow((*scratch)[:0], len(values))
	levels := p.levels[:len(values)]
	kept := (*scratch)[:len(values)]
	n := 0
	for i, value := range values {
		var level uint8
		if value != null {
			level = 1
		}
		levels[i] = level
		kept[n] = value
		n += int(level)
	}
	return kept[:n]
}

// bounds takes four values at a time, so that their comparisons can overlap.
func bounds[T int32 | int64](values []T) stats {
	if len(values) == 0 {
		return noStats()
	}
	low, high := values[0], values[0]
	for ; len(values) >= 4; values = values[4:] {
		low = min(low, min(min(values[0], values[1]), min(values[2], values[3])))
		high = max(high, max(max(values[0], values[1]), max(values[2], values[3])))
	}
	for _, value := range values {
		low, high = min(low, value), max(high, value)
	}
	return stats{low: int64(low), high: int64(high)}
}

// codeBounds returns the ranks, in sorted order, of the least and the greatest value that the codes stand for.
func codeBounds(codes []uint8, values []string) stats {
	s := noStats()
	for code, value := range values {
		if bytes.IndexByte(codes, uint8(code)) < 0 {
			continue
		}
		var rank int64
		for _, other := range values {
			if other < value {
				rank++
			}
		}
		s.merge(stats{low: rank, high: rank})
	}
	return s
}

// appendBits packs codes of 0 and 1 into bits, the first in the lowest.
func appendBits(dst []byte, codes []uint8) []byte {
	// Multiplying by collect moves the low bit of each of eight bytes into the top byte.
	const collect = 0x0102_0408_1020_4080
	for ; len(codes) >= 8; codes = codes[8:] {
		dst = append(dst, byte(binary.LittleEndian.Uint64(codes)*collect>>56))
	}
	if len(codes) == 0 {
		return dst
	}
	var last [8]uint8
	copy(last[:], codes)
	return appendBits(dst, last[:])
}

// addStrings adds the pages of a column of strings, and returns its number of nulls.
// Strings get no bounds, because readers refuse large ones.
func (p *pageEncoder) addStrings(to *pages, v *solver.Vector) (allNulls int) {
	const pageSize = 1 << 20 // the size that readers expect of a page
	for row, rows := 0, v.Len(); row < rows; {
		p.values = p.values[:0]
		p.levels = p.levels[:0]
		nulls := 0
		for ; row < rows && len(p.values) < pageSize; row++ {
			if v.IsNull(row) {
				p.levels = append(p.levels, 0)
				nulls++
				continue
			}
			value := v.Bytes(row)
			p.levels = append(p.levels, 1)
			p.values = append(binary.LittleEndian.AppendUint32(p.values, uint32(len(value))), value...)
		}
		p.addData(to, len(p.levels), nulls, v.Nullable, format.Plain)
		allNulls += nulls
	}
	return allNulls
}
