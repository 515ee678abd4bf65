package table

import (
	"bytes"
	"encoding/binary"
	"fmt"
	"math"
	"slices"

	"github.com/parquet-go/parquet-go"
	"github.com/parquet-go/parquet-go/encoding"

	"github.com/boardmill/boardmill/solver"
)

// deltaSpread is the most by which integers may differ if they are to be delta-encoded.
// Their deltas then take at most 24 bits. fastparquet reads wider ones as wrong numbers.
const deltaSpread = 1<<23 - 1

// Steps stands for integers that rise evenly, as those of record, line and size mostly do.
// They need neither a search for bounds nor packing.
type Steps struct{ First, Step int64 }

// StepsOf reports whether values rise by one step throughout, and by at most deltaSpread in all.
func StepsOf[T int32 | int64](values []T) (steps Steps, ok bool) {
	if len(values) < 2 {
		return Steps{}, false
	}
	want, last := values[0], values[len(values)-1]
	step := values[1] - want
	if last < want || uint64(last-want) > deltaSpread || uint64(step) > deltaSpread || int64(last-want) != int64(step)*int64(len(values)-1) {
		return Steps{}, false
	}
	steps = Steps{int64(want), int64(step)}
	var differs T
	for ; len(values) >= 4 && differs == 0; values = values[4:] {
		differs = (values[0] ^ want) | (values[1] ^ (want + step)) | (values[2] ^ (want + 2*step)) | (values[3] ^ (want + 3*step))
		want += 4 * step
	}
	for i, value := range values[:len(values)%4] {
		differs |= value ^ (want + T(i)*step)
	}
	return steps, differs == 0
}

// encodeSteps is encodeIntegers for so many values that rise evenly. After the delta encoding's header,
// each block has the step as its least delta, and miniblocks of no bits.
func (p *pageEncoder) encodeSteps(steps Steps, count int) stats {
	const blockValues, miniblocks = 128, 4
	page := append(binary.AppendUvarint(p.values[:0], blockValues), miniblocks)
	page = binary.AppendVarint(binary.AppendUvarint(page, uint64(count)), steps.First)
	for deltas := count - 1; deltas > 0; deltas -= blockValues {
		page = append(binary.AppendVarint(page, steps.Step), make([]byte, miniblocks)...)
	}
	p.values = page
	return stats{low: steps.First, high: steps.First + steps.Step*int64(count-1)}
}

// encodeIntegers encodes values into p.values, and returns their bounds.
func encodeIntegers[T int32 | int64](p *pageEncoder, c solver.Column, values []T, encode func(encoding.Encoding, []byte, []T) ([]byte, error)) stats {
	if steps, ok := StepsOf(values); ok {
		return p.encodeSteps(steps, len(values))
	}
	s := bounds(values)
	p.values = p.checked(encode(parquet.LookupEncoding(encodingOf(c, s)), p.values, values))
	return s
}

// encodeSmall is encodeIntegers for a Small column.
func (p *pageEncoder) encodeSmall(name string, values []int32) stats {
	p.codes = slices.Grow(p.codes[:0], len(values))[:len(values)]
	all := narrow(p.codes, values)
	if uint32(all) > math.MaxInt8 {
		p.checked(nil, fmt.Errorf("the column %q has a value beyond 0 to %d; expected none, since it is Small", name, math.MaxInt8))
		return noStats()
	}
	p.encodeIndexes(p.codes, int(all)+1)
	s := noStats()
	for value := range int64(all) + 1 {
		if bytes.IndexByte(p.codes, uint8(value)) >= 0 {
			s.merge(stats{low: value, high: value})
		}
	}
	return s
}

// narrow copies the low byte of each value, and returns all bits that any value has.
func narrow(low []uint8, values []int32) (all int32) {
	for ; len(values) >= 8 && len(low) >= 8; values, low = values[8:], low[8:] {
		pair := func(i int) uint64 { return uint64(uint32(values[i])) | uint64(uint32(values[i+4]))<<32 }
		a, b, c, d := pair(0), pair(1), pair(2), pair(3)
		binary.LittleEndian.PutUint64(low, a|b<<8|c<<16|d<<24)
		both := a | b | c | d
		all |= int32(both | both>>32)
	}
	for i, value := range values {
		low[i] = uint8(value)
		all |= value
	}
	return all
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
