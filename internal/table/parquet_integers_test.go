package table

import (
	"math"
	"slices"
	"strings"
	"testing"

	"github.com/parquet-go/parquet-go"
	"github.com/parquet-go/parquet-go/encoding"

	"github.com/boardmill/boardmill/solver"
)

func TestEvenStepsDecodeWithTheirBounds(t *testing.T) {
	checkEvenSteps(t, solver.Int32, math.MaxInt32, encoding.Encoding.EncodeInt32, encoding.Encoding.DecodeInt32)
	checkEvenSteps(t, solver.Int64, math.MaxInt64, encoding.Encoding.EncodeInt64, encoding.Encoding.DecodeInt64)
}

// checkEvenSteps also tries values that only look even: they wrap around, or one is out of step.
func checkEvenSteps[T int32 | int64](t *testing.T, kind solver.Type, most T,
	encode func(encoding.Encoding, []byte, []T) ([]byte, error), decode func(encoding.Encoding, []T, []byte) ([]T, error),
) {
	var r solver.Rand
	even := 0
	for range 5000 {
		values := make([]T, []int{1, 2, 3, 128, 129, 130, 257, r.Between(1, 700)}[r.Below(8)])
		first := []T{0, -5, 1 << 30, most - 100, -most}[r.Below(5)]
		step := []T{0, 1, 19, -1, deltaSpread / 128, most/2 + 1}[r.Below(6)]
		for i := range values {
			values[i] = first + T(i)*step
		}
		values[r.Below(len(values))] += T(r.Below(2))
		if _, ok := StepsOf(values); ok {
			even++
		}
		var p pageEncoder
		s := encodeIntegers(&p, solver.Column{Type: kind}, values, encode)
		got, err := decode(parquet.LookupEncoding(encodingOf(solver.Column{Type: kind}, s)), nil, p.values)
		if err != nil || !slices.Equal(got, values) || s.low != int64(slices.Min(values)) || s.high != int64(slices.Max(values)) {
			t.Fatalf("%v come back as %v, from %d to %d: %v", values, got, s.low, s.high, err)
		}
	}
	if even < 500 {
		t.Errorf("only %d pages took the fast path", even)
	}
}

func TestASmallColumnRefusesOtherValues(t *testing.T) {
	layout := Layout{Format: Parquet, Columns: []solver.Column{{Name: "marks", Type: solver.Int32, Small: true}}}
	for at := range 11 {
		for _, wrong := range []int32{-1, 128, 256, 1 << 24} {
			v := solver.Vector{Column: layout.Columns[0], Int32s: make([]int32, 11)}
			v.Int32s[at] = wrong
			if _, err := layout.Encode(Chunk{Columns: []*solver.Vector{&v}}); err == nil || !strings.Contains(err.Error(), `"marks"`) {
				t.Errorf("%v gives the error %v", v.Int32s, err)
			}
		}
	}
}
