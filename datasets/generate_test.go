package datasets_test

import (
	"bytes"
	"os"
	"path/filepath"
	"testing"

	"github.com/boardmill/boardmill/datasets"
	"github.com/boardmill/boardmill/solver/all"
)

// The sample is the generators' output, so this also holds them the same on every machine and Go version.
func TestTheSampleIsWhatGenerateGives(t *testing.T) {
	for name, boards := range map[string]int64{"omok": 200, "tictactoe": 1000, "bishop": 300, "stones": 200, "coin": 100} {
		p, err := all.Puzzles().Find(name)
		if err != nil {
			t.Fatal(err)
		}
		var got bytes.Buffer
		if err := datasets.Generate(t.Context(), datasets.Corpus{Puzzle: p, Boards: boards, Seed: 1}, &got); err != nil {
			t.Fatal(err)
		}
		if want, err := os.ReadFile(filepath.Join("sample", name+".txt")); err != nil || !bytes.Equal(got.Bytes(), want) {
			t.Errorf("sample/%s.txt is not 'boardmill generate %[1]s -n %d': %v", name, boards, err)
		}
	}
}
