package clean

import (
	"strings"
	"testing"
)

func checkPack(t *testing.T, text []byte, side int) (size int) {
	var fast, portable [32]uint64
	size, ones, twos := Pack(text, side, &fast)
	wantSize, wantOnes, wantTwos := PackPortable(text, side, &portable)
	if size != wantSize || size != 0 && (ones != wantOnes || twos != wantTwos || fast != portable) {
		t.Fatalf("side %d of %q: %d %d %d %x, and in plain Go %d %d %d %x", side, text, size, ones, twos, fast, wantSize, wantOnes, wantTwos, portable)
	}
	return size
}

func board(side int, lineEnd string) []byte {
	return []byte(strings.Repeat(strings.Repeat("1 0 2 ", 11)[:2*side-1]+lineEnd, side) + strings.Repeat("\n", rowWindow))
}

func TestPackChecksEveryByte(t *testing.T) {
	step := 1
	if testing.Short() {
		step = 9
	}
	for side := 1; side <= 32; side += step {
		for at := range 2*side - 1 {
			for c := range 256 {
				text := board(side, "\n")
				text[at] = byte(c)
				sound := at%2 == 0 && '0' <= c && c <= '2' || at%2 == 1 && c == ' '
				if size := checkPack(t, text, side); (size == 2*side*side) != sound {
					t.Fatalf("side %d, byte %d at %d: the size is %d", side, c, at, size)
				}
			}
		}
	}
}

func FuzzPack(f *testing.F) {
	for _, lineEnd := range []string{"\n", "\r\n", " \t\r\n", "\r", " x\n"} {
		f.Add(board(19, lineEnd), uint8(18))
		f.Add(board(3, lineEnd)[:80], uint8(2))
	}
	f.Fuzz(func(t *testing.T, text []byte, side uint8) { checkPack(t, text, 1+int(side%32)) })
}
