package pipeline_test

import (
	"archive/zip"
	"context"
	"strings"
	"testing"

	"github.com/boardmill/boardmill/internal/foldertest"
	"github.com/boardmill/boardmill/pipeline"
	"github.com/boardmill/boardmill/pipeline/internal/folder"
	"github.com/boardmill/boardmill/pipeline/internal/packtest"
	"github.com/boardmill/boardmill/solver/all"
)

// oneWorker is a cluster in this process. Its worker knows of the job only what the folder holds.
type oneWorker struct{}

func (oneWorker) Run(ctx context.Context, s folder.Submission) (folder.Order, error) {
	order, err := s.Prepare(ctx)
	worker := &folder.Worker{Puzzles: all.Puzzles()}
	for stage, tasks := range order.Tasks {
		for task := 0; task < tasks && err == nil; task++ {
			_, err = worker.Do(ctx, order, stage, task)
		}
	}
	return order, err
}

func TestPatternsChooseAlikeInS3AndOnAWorker(t *testing.T) {
	s := newFakeS3(t)
	board := []byte("XXXOO....\n")
	for _, key := range []string{"in/a.txt", "in/b.log", "in/old/c.txt"} {
		s.put(key, board)
	}
	s.put("in/new/z.zip", packtest.Zip(t, zip.Store,
		member{Name: "d.txt", Content: board}, member{Name: "e.txt", Content: board}, member{Name: "f.log", Content: board}))
	for _, path := range []string{"s3://boards/in", s.download("in/")} {
		for _, cluster := range []pipeline.Cluster{nil, oneWorker{}} {
			in := pipeline.Input{Puzzles: all.Puzzles(), Paths: []string{path}, Include: []string{"*.txt"}, Exclude: []string{"old", "new/z.zip/e.*"}}
			out := t.TempDir()
			summary, err := pipeline.Run(t.Context(), pipeline.Job{Input: in, Output: out, Cluster: cluster})
			must(t, err)
			rows := foldertest.Read(t, out)["tictactoe"]
			if len(rows) != 2 || !strings.Contains(rows[0], "/a.txt") || !strings.Contains(rows[1], "/new/z.zip/d.txt") || len(summary.Skipped) > 0 {
				t.Errorf("%s on %v: got %q, and skipped %q", path, cluster, rows, summary.Skipped)
			}
		}
	}
}

func TestADeltaTableInS3IsRefused(t *testing.T) {
	s := newFakeS3(t)
	s.put("in/t/_delta_log/0.json", []byte("{}"))
	s.put("in/t/part.txt", []byte("XXXOO....\n"))
	if _, err := s.solve("s3://boards/in", ""); err == nil || !strings.Contains(err.Error(), "s3://boards/in/t is a table of Delta Lake") {
		t.Errorf("got %v", err)
	}
}
