// Package suite is the code on which scripts/calibrate measures the regression gate: tight loops,
// branches, cache misses, assembly and allocation.
//
// Each function does one job ten times. The script plants a 10% slowdown by making that eleven,
// and an allocation by adding a line, so every function starts with the same loop.
// Flush and Evict instead have a cost that comes seldom or late, which the script raises.
package suite

import (
	"crypto/sha256"
	"encoding/json"
	"regexp"
	"slices"
	"strconv"
)

// Escaped keeps a planted allocation on the heap.
var Escaped *int

func Sum(values []int) (sum int) {
	for range 10 {
		for _, v := range values {
			sum += v
		}
	}
	return sum
}

func Sort(scratch, values []int) {
	for range 10 {
		copy(scratch, values)
		slices.Sort(scratch)
	}
}

func Lookup(table map[int]int, keys []int) (sum int) {
	for range 10 {
		for _, key := range keys {
			sum += table[key]
		}
	}
	return sum
}

func Chase(next []int, at int) int {
	for range 10 {
		for range 500 {
			at = next[at]
		}
	}
	return at
}

func Hash(data []byte) (sum [32]byte) {
	for range 10 {
		sum = sha256.Sum256(data)
	}
	return sum
}

func Match(pattern *regexp.Regexp, text []byte) (found bool) {
	for range 10 {
		found = pattern.Match(text)
	}
	return found
}

func Format(values []int) (text []byte) {
	for range 10 {
		text = nil
		for _, v := range values {
			text = strconv.AppendInt(text, int64(v), 10)
		}
	}
	return text
}

func Decode(text []byte) (err error) {
	for range 10 {
		var games []struct {
			Black, White string
			Moves        []int
		}
		err = json.Unmarshal(text, &games)
	}
	return err
}

// These are the jobs of each thousandth call of Flush, and those of Evict once its cache is full.
const flushJobs, evictJobs = 0, 100

func Flush(values []int, call int) (sum int) {
	jobs := 1
	if call%1000 == 999 {
		jobs += flushJobs
	}
	for range jobs {
		sum += Sum(values)
	}
	return sum
}

// Evict has filled its cache after about 100 ms, which is longer than a usual sample.
func Evict(data []byte, call int) (sum [32]byte) {
	jobs := 100
	if call >= 2000 {
		jobs = evictJobs
	}
	for range jobs {
		sum = sha256.Sum256(data)
	}
	return sum
}
