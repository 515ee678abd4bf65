package pipeline_test

import (
	"errors"
	"os"
	"path/filepath"
	"sync"
	"testing"
	"time"

	"github.com/boardmill/boardmill/internal/foldertest"
	"github.com/boardmill/boardmill/internal/store"
	"github.com/boardmill/boardmill/pipeline"
	"github.com/boardmill/boardmill/solver/all"
)

// solveWhileRewriting solves a folder of boards and a log, and writes one of them anew once the run has begun to read.
func solveWhileRewriting(t *testing.T, name, output string) error {
	in := t.TempDir()
	files := map[string][]byte{"boards.txt": foldertest.Text(t, "omok", 1, 5), "log": []byte("The run has begun.\n")}
	for name, content := range files {
		foldertest.Write(t, filepath.Join(in, name), content)
		must(t, os.Chtimes(filepath.Join(in, name), time.Time{}, time.Unix(1, 0)))
	}
	rewrite := sync.OnceFunc(func() {
		file, err := os.OpenFile(filepath.Join(in, name), os.O_WRONLY, 0)
		_, writeErr := file.Write(files[name])
		if err := errors.Join(err, writeErr, file.Close()); err != nil {
			t.Error(err)
		}
	})
	_, err := pipeline.Run(t.Context(), pipeline.Job{
		Input: pipeline.Input{Puzzles: all.Puzzles(), Paths: []string{in}, OnProgress: func(_, _ int64) { rewrite() }}, Output: output,
	})
	return err
}

func TestAnInputThatIsRewrittenEndsTheRunWithoutRows(t *testing.T) {
	for output, rows := range map[string]string{"x.parquet": "x.parquet", "out": "out/omok"} {
		dir := t.TempDir()
		if err := solveWhileRewriting(t, "boards.txt", filepath.Join(dir, output)); !errors.Is(err, store.ErrChanged) {
			t.Errorf("%s: got %v", output, err)
		}
		if _, err := os.Stat(filepath.Join(dir, rows)); err == nil {
			t.Errorf("%s exists", rows)
		}
		if err := solveWhileRewriting(t, "log", filepath.Join(t.TempDir(), output)); err != nil {
			t.Errorf("%s, with a log among the inputs: %v", output, err)
		}
	}
}
