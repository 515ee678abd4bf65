package pipeline_test

import (
	"bytes"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/boardmill/boardmill/pipeline"
	"github.com/boardmill/boardmill/pipeline/internal/packtest"
	"github.com/boardmill/boardmill/solver/all"
)

// withWrongChecksum returns a gzip file whose text is whole.
func withWrongChecksum(t *testing.T, text string) string {
	packed := packtest.Gzip(t, []byte(text))
	packed[len(packed)-8] ^= 1
	return string(packed)
}

// No row is published that the end of its file puts in doubt, unless the user asks for it.
func TestRowsCountOnceTheirSourceHasEndedSoundly(t *testing.T) {
	const board = "1 0 0 0 2\n0 1 0 0 0\n0 0 1 0 0\n0 0 0 1 0\n0 0 0 0 1\n"
	const few, many = 100, 100_000 // within one chunk, and in several
	member := packtest.Member{Name: "a", Content: []byte(board)}
	lostRow := func(boards int) string { return board + board[10:] + strings.Repeat(board, boards-2) }
	for _, c := range []struct {
		name, content string
		isFatal       bool
		salvaged      int64
	}{
		{"a lost row", lostRow(few), false, few - 1},
		{"a lost row in a long file", lostRow(many), true, many - 1},
		{"a wrong checksum", withWrongChecksum(t, strings.Repeat(board, few)), false, few},
		{"a wrong checksum of an archive", withWrongChecksum(t, string(packtest.Tar(t, member, member))), false, 2},
		{"a wrong checksum of a long file", withWrongChecksum(t, strings.Repeat(board, many)), true, many},
	} {
		dir := t.TempDir()
		job := pipeline.Job{Input: pipeline.Input{Puzzles: all.Puzzles(), Paths: []string{filepath.Join(dir, "f")}}, Output: filepath.Join(dir, "out.csv")}
		must(t, os.WriteFile(job.Paths[0], []byte(c.content), 0o666))
		summary, err := pipeline.Run(t.Context(), job)
		table, _ := os.ReadFile(job.Output)
		if bytes.Count(table, []byte("\n")) > 1 {
			t.Errorf("%s: rows are in place", c.name)
		}
		if c.isFatal && (err == nil || !strings.Contains(err.Error(), "--salvage")) || !c.isFatal && (err != nil || summary.Rejects != 1) {
			t.Errorf("%s: %d rejects and the error %v", c.name, summary.Rejects, err)
		}

		job.Salvage = true
		if summary, err = pipeline.Run(t.Context(), job); err != nil || summary.Solved() != c.salvaged || summary.Rejects != 1 {
			t.Errorf("%s, salvaged: %+v, %v", c.name, summary, err)
		}
	}
}
