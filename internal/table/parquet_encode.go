package table

import (
	"bytes"
	"encoding/binary"
	"math"
	"math/bits"
	"slices"

	"github.com/parquet-go/parquet-go/encoding"
	"github.com/parquet-go/parquet-go/encoding/rle"
	"github.com/parquet-go/parquet-go/format"

	"github.com/boardmill/boardmill/solver"
)

// Parquet is written page by page with parquet-go's encodings, because its row writer costs
// more than solving does. Each chunk becomes one page of each column (strings may take several).
// An enumeration's dictionary is always its whole list of values, so its codes are the page's indexes.
// Likewise, Small integers are their own indexes.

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

// encodingsOf returns all that the pages of a column may use.
func encodingsOf(c solver.Column) []format.Encoding {
	return slices.Compact([]format.Encoding{format.RLE, encodingOf(c, stats{}), encodingOf(c, stats{high: math.MaxInt64})})
}

// encodingOf returns the encoding of a page whose values have those statistics.
func encodingOf(c solver.Column, s stats) format.Encoding {
	switch t := c.Type; {
	case t == solver.Enum || isSmall(c):
		return format.RLEDictionary
	case (t == solver.Int32 || t == solver.Int64) && s.low <= s.high && uint64(s.high-s.low) <= deltaSpread:
		return format.DeltaBinaryPacked
	default:
		return format.Plain
	}
}

func isSmall(c solver.Column) bool { return c.Small && c.Type == solver.Int32 }

func (b *Block) encodeParquet(l *Layout, chunk Chunk) error {
	p := pageEncoders.Get().(*pageEncoder)
	b.encodeCarried(p, l.carriedLeaves(), chunk.Carried)
	for _, steps := range chunk.Steps {
		to := pages{data: b.data}
		s := p.encodeSteps(steps, b.rows)
		p.addData(&to, b.rows, 0, false, format.DeltaBinaryPacked)
		b.addColumn(to, s)
	}
	for _, v := range chunk.Columns {
		to := pages{data: b.data}
		s := noStats()
		if element, isList := l.Lists[v.Name]; isList {
			s.listEntries = p.addLists(&to, v, element)
		} else if v.Type == solver.String {
			s.nulls = p.addStrings(&to, v)
		} else if b.rows > 0 {
			s = p.encodeValues(v)
			p.addData(&to, b.rows, s.nulls, v.Nullable, encodingOf(v.Column, s))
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
		if v.Small {
			s = p.encodeSmall(v.Name, values)
		} else {
			s = encodeIntegers(p, v.Column, values, encoding.Encoding.EncodeInt32)
		}
		s.nulls = v.Len() - len(values)
	case solver.Int64:
		values := present(p, &p.int64s, v.Int64s, v.Nullable, solver.NullInt64)
		s = encodeIntegers(p, v.Column, values, encoding.Encoding.EncodeInt64)
		s.nulls = v.Len() - len(values)
	case solver.Bool:
		codes := present(p, &p.codes, v.Codes, v.Nullable, solver.NullCode)
		p.values = appendBits(p.values[:0], codes)
		s = codeBounds(codes, []string{"false", "true"})
		s.nulls = v.Len() - len(codes)
	default:
		codes := present(p, &p.codes, v.Codes, v.Nullable, solver.NullCode)
		p.encodeIndexes(codes, len(v.Values))
		s = codeBounds(codes, v.Values)
		s.nulls = v.Len() - len(codes)
	}
	return s
}

// encodeIndexes encodes indexes that are below a limit into p.values.
func (p *pageEncoder) encodeIndexes(indexes []uint8, limit int) {
	width := indexBits(limit)
	p.body = p.checked((&rle.Encoding{BitWidth: width}).EncodeLevels(p.body, indexes))
	p.values = append(append(p.values[:0], byte(width)), p.body...)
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
