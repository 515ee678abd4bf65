// Package human formats numbers for people to read, in messages, tables and pages.
package human

import (
	"fmt"
	"math"
	"strconv"
	"strings"
	"time"

	"github.com/boardmill/boardmill/internal/lines"
)

// Number formats n with thousands separators.
func Number[T int | int64](n T) string {
	s := strconv.FormatInt(int64(n), 10)
	for at := len(s) - 3; at > 0 && s[at-1] != '-'; at -= 3 {
		s = s[:at] + "," + s[at:]
	}
	return s
}

// Count formats n with a noun that takes a plain "s" in the plural.
func Count[T int | int64](n T, noun string) string {
	return Number(n) + " " + lines.Plural(n, noun)
}

// Fixed formats x with a fixed number of decimals.
func Fixed(x float64, decimals int) string { return strconv.FormatFloat(x, 'f', decimals, 64) }

// Digits formats x with at least three significant digits and no exponent.
func Digits(x float64) string {
	if x == 0 {
		return "0"
	}
	// 9.999 rounds to 10.0, so it needs the decimals of the next power of ten.
	const roundingUp = 1.0005
	decimals := 2 - int(math.Floor(math.Log10(math.Abs(x)*roundingUp)))
	return Fixed(x, max(decimals, 0))
}

// SI formats x with at most four significant digits and an SI prefix: 950, 12k, 2.5M.
func SI(x float64) string {
	prefixes := []string{"", "k", "M", "G", "T"}
	for math.Abs(x) >= 1000 && len(prefixes) > 1 {
		x /= 1000
		prefixes = prefixes[1:]
	}
	return strconv.FormatFloat(x, 'g', 4, 64) + prefixes[0]
}

// Compact formats n as [Number] does, or as [SI] does if it has more than seven digits.
func Compact(n int64) string {
	const shortenFrom = 1e7
	if math.Abs(float64(n)) >= shortenFrom {
		return SI(float64(n))
	}
	return Number(n)
}

// Share formats part as a percentage of whole. Only none is 0.0%, and only all is 100.0%.
func Share(part, whole int64) string {
	// One in this many is half of the last decimal, so anything less would be rounded away.
	const resolution = 2000
	switch {
	case part > 0 && part*resolution < whole:
		return "<0.1%"
	case part < whole && (whole-part)*resolution < whole:
		return ">99.9%"
	}
	return Fixed(100*float64(part)/float64(whole), 1) + "%"
}

// Change formats a change in percent, with its sign.
func Change(percent float64) string { return fmt.Sprintf("%+.1f%%", percent) }

// Nanoseconds formats a measured time with three digits and a unit that fits: 25.8 ms.
func Nanoseconds(ns float64) string {
	const roundsToThousand = 999.5
	units := []string{"ns", "µs", "ms", "s"}
	for ns >= roundsToThousand && len(units) > 1 {
		ns /= 1000
		units = units[1:]
	}
	return Digits(ns) + " " + units[0]
}

// Seconds formats how long a step took, to a tenth of a second.
func Seconds(seconds float64) string { return Fixed(seconds, 1) + " s" }

// Throughput formats how long n things took, and their rate: "1.25s, 800,000 boards/s".
func Throughput(n int64, things string, elapsed time.Duration) string {
	elapsed = max(elapsed, time.Microsecond) // a coarse clock can give 0
	shown := max(elapsed.Round(time.Millisecond), time.Millisecond)
	return fmt.Sprintf("%s, %s %s/s", shown, Number(int64(float64(n)/elapsed.Seconds())), things)
}

// List joins words as a sentence does, with a conjunction before the last: "a, b or c".
func List(words []string, conjunction string) string {
	last := len(words) - 1
	if last < 1 {
		return strings.Join(words, "")
	}
	return strings.Join(words[:last], ", ") + " " + conjunction + " " + words[last]
}
