package suite

import (
	"bytes"
	"math/rand/v2"
	"regexp"
	"testing"
)

func shuffled(n int) []int { return rand.New(rand.NewPCG(1, 2)).Perm(n) }

func BenchmarkSum(b *testing.B) {
	values := shuffled(1000)
	for b.Loop() {
		Sum(values)
	}
}

func BenchmarkSort(b *testing.B) {
	values, scratch := shuffled(300), make([]int, 300)
	for b.Loop() {
		Sort(scratch, values)
	}
}

func BenchmarkLookup(b *testing.B) {
	keys, table := shuffled(1000), map[int]int{}
	for _, key := range keys[:500] {
		table[key] = key
	}
	for b.Loop() {
		Lookup(table, keys)
	}
}

func BenchmarkChase(b *testing.B) {
	order := shuffled(1 << 15)
	next := make([]int, len(order))
	for i, at := range order {
		next[at] = order[(i+1)%len(order)]
	}
	at := 0
	for b.Loop() {
		at = Chase(next, at)
	}
}

func BenchmarkHash(b *testing.B) {
	data := make([]byte, 1024)
	for b.Loop() {
		Hash(data)
	}
}

func BenchmarkMatch(b *testing.B) {
	pattern := regexp.MustCompile(`[a-o]\d+ (pass|resign)$`)
	text := append(bytes.Repeat([]byte("h8 i9 "), 20), "resign"...)
	for b.Loop() {
		Match(pattern, text)
	}
}

func BenchmarkFlush(b *testing.B) {
	values := shuffled(1000)
	for call := 0; b.Loop(); call++ {
		Flush(values, call)
	}
}

func BenchmarkEvict(b *testing.B) {
	data := make([]byte, 640)
	for call := 0; b.Loop(); call++ {
		Evict(data, call)
	}
}

// The last two use b.N, which sets up and times differently from b.Loop.

func BenchmarkFormat(b *testing.B) {
	values := shuffled(100)
	b.ResetTimer()
	for range b.N {
		Format(values)
	}
}

func BenchmarkDecode(b *testing.B) {
	text := []byte(`[{"Black":"first","White":"second","Moves":[112,113,97,127,98,96]}]`)
	for range b.N {
		if err := Decode(text); err != nil {
			b.Fatal(err)
		}
	}
}
