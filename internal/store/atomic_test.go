package store

import (
	"errors"
	"io"
	"os"
	"path/filepath"
	"testing"
)

func TestAFailedWriteLeavesTheEarlierFileAndNothingElse(t *testing.T) {
	dir := t.TempDir()
	path, failure := filepath.Join(dir, "out"), errors.New("failure")
	for _, step := range []struct {
		text string
		err  error
		want string
	}{{"first", nil, "first"}, {"second", failure, "first"}, {"third", nil, "third"}} {
		err := Write(t.Context(), path, func(w io.Writer) error {
			_, err := io.WriteString(w, step.text)
			return errors.Join(err, step.err)
		})
		got, _ := os.ReadFile(path)
		if entries, _ := os.ReadDir(dir); !errors.Is(err, step.err) || string(got) != step.want || len(entries) != 1 {
			t.Errorf("writing %q: %v; the file holds %q, the folder %v", step.text, err, got, entries)
		}
	}
}

func TestAFailedSyncInTheBackgroundFailsTheCommit(t *testing.T) {
	dir := t.TempDir()
	w, err := CreateLocal(filepath.Join(dir, "out"))
	if err != nil {
		t.Fatal(err)
	}
	failure := errors.New("failure")
	w.(*atomicFile).syncing.Go(func() error { return failure })
	for range 3 {
		if _, err := w.Write(make([]byte, syncEvery)); err != nil {
			t.Fatal(err)
		}
	}
	_, err = w.Commit()
	if entries, _ := os.ReadDir(dir); !errors.Is(err, failure) || len(entries) > 0 {
		t.Errorf("got %v, and the files %v", err, entries)
	}
}
