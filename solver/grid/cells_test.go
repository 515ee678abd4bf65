package grid

import (
	"bytes"
	"reflect"
	"testing"

	"github.com/boardmill/boardmill/solver"
)

func TestPlainRowsEqualTheirWords(t *testing.T) {
	format := &Format{Shape: Square, Symbols: "012", Spellings: []string{".BW", ".XO"}, Colours: "12", Empty: '0', Fold: 3}
	a := newAlphabet(format, nil)
	var r solver.Rand
	plain := 0
	for range 20_000 {
		letters, gap := []string{"012", ".bW", ".+"}[r.Below(3)], []string{"", " "}[r.Below(2)]
		var text []byte
		for range []int{1, 2, 3, 64, 65, 90}[r.Below(6)] {
			text = append(append(text, letters[r.Below(len(letters))]), gap...)
		}
		if r.Percent(60) {
			const others = " ,1X\t\xc3"
			text[r.Below(len(text))] = others[r.Below(len(others))]
		}
		allowed := []spellings{anySpelling, 1, 2}[r.Below(3)]
		got, gotRow := a.readPlainRow([]byte("above"), text, allowed)
		if !gotRow.isSound() {
			continue
		}
		plain++
		if want, wantRow := a.readWords([]byte("above"), text, allowed); !bytes.Equal(got, want) || !reflect.DeepEqual(gotRow, wantRow) {
			t.Fatalf("%q gives %q and %+v, want %q and %+v", text, got, gotRow, want, wantRow)
		}
	}
	if plain < 1000 {
		t.Errorf("only %d rows took the fast path", plain)
	}
}
