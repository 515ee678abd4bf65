// Package results reads, writes and names benchmark results in Go's benchmark format.
package results

import (
	"cmp"
	"io"
	"slices"
	"strconv"
	"strings"

	"golang.org/x/perf/benchfmt"
)

// The units that every result has, as Go prints them.
const (
	Time        = "ns/op"
	Allocations = "allocs/op"
	Bytes       = "B/op"
)

// SideKey is the configuration key that tells the base from the head in a comparison's samples.
const SideKey = "side"

// Printed returns a value and its unit as the benchmark printed them, not scaled to seconds.
func Printed(v benchfmt.Value) (float64, string) {
	if v.OrigUnit != "" {
		return v.OrigValue, v.OrigUnit
	}
	return v.Value, v.Unit
}

// Value returns a result's value in a printed unit, or 0 if it has none.
func Value(r *benchfmt.Result, unit string) float64 {
	for _, v := range r.Values {
		if value, printed := Printed(v); printed == unit {
			return value
		}
	}
	return 0
}

// Values returns each result's value in a printed unit.
func Values(all []*benchfmt.Result, unit string) []float64 {
	values := make([]float64, len(all))
	for i, r := range all {
		values[i] = Value(r, unit)
	}
	return values
}

// Units returns a result's printed units.
func Units(r *benchfmt.Result) []string {
	units := make([]string, len(r.Values))
	for i, v := range r.Values {
		_, units[i] = Printed(v)
	}
	return units
}

// IsRate reports whether a unit, such as MB/s, is better when higher.
func IsRate(unit string) bool {
	return strings.HasSuffix(unit, "/s") || strings.HasSuffix(unit, "/sec")
}

// Retime gives a result another time, in nanoseconds, and scales its rates with it. They keep four digits, as Go prints them.
func Retime(r *benchfmt.Result, nanoseconds float64) {
	reported := Value(r, Time)
	if reported <= 0 || nanoseconds <= 0 {
		return
	}
	for i, v := range r.Values {
		value, unit := Printed(v)
		switch {
		case unit == Time:
			value = nanoseconds
		case IsRate(unit):
			value *= reported / nanoseconds
		default:
			continue
		}
		value, _ = strconv.ParseFloat(strconv.FormatFloat(value, 'g', 4, 64), 64)
		r.Values[i] = benchfmt.Value{Value: value, Unit: unit}
	}
}

// CopyMemory gives a result the allocations and bytes of another.
func CopyMemory(to, from *benchfmt.Result) {
	for i, unit := range Units(to) {
		at := slices.Index(Units(from), unit)
		if at >= 0 && (unit == Allocations || unit == Bytes) {
			to.Values[i] = from.Values[at]
		}
	}
}

// Typical returns the result with the median time.
func Typical(all []*benchfmt.Result) *benchfmt.Result {
	byTime := func(a, b *benchfmt.Result) int { return cmp.Compare(Value(a, Time), Value(b, Time)) }
	return slices.SortedFunc(slices.Values(all), byTime)[len(all)/2]
}

// Write prints results as text that benchstat reads.
func Write(w io.Writer, all []*benchfmt.Result) error {
	writer := benchfmt.NewWriter(w)
	for _, r := range all {
		if err := writer.Write(r); err != nil {
			return err
		}
	}
	return nil
}
