package bench_test

import (
	"bytes"
	"os"
	"path/filepath"
	"testing"

	"github.com/boardmill/boardmill/pipeline"
	"github.com/boardmill/boardmill/solver/all"
)

// BenchmarkPipeline solves a file of about 8 MB into a Parquet file, synced, on all cores.
func BenchmarkPipeline(b *testing.B) {
	for _, p := range all.Puzzles() {
		b.Run("puzzle="+p.Name, func(b *testing.B) {
			boards := corpus(b, p, "", 0)
			var text []byte
			for _, board := range boards {
				text = append(p.Format.Append(text, board), '\n')
			}
			copies, dir := 8<<20/len(text), b.TempDir()
			job := pipeline.Job{
				Input:  pipeline.Input{Puzzles: all.Puzzles(), Puzzle: p.Name, Paths: []string{filepath.Join(dir, "boards.txt")}},
				Output: filepath.Join(dir, "out.parquet"),
			}
			if err := os.WriteFile(job.Paths[0], bytes.Repeat(text, copies), 0o666); err != nil {
				b.Fatal(err)
			}
			b.SetBytes(int64(copies * len(text)))
			measure(b, copies*len(boards), func() {
				if summary, err := pipeline.Run(b.Context(), job); err != nil || summary.Solved() != int64(copies*len(boards)) {
					b.Fatalf("solved %d boards: %v", summary.Solved(), err)
				}
			})
		})
	}
}
