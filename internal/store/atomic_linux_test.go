package store

import (
	"errors"
	"io"
	"os"
	"path/filepath"
	"testing"
)

func TestAnUnnamedFileLeavesNothingUntilItIsCommitted(t *testing.T) {
	dir := t.TempDir()
	trial, err := openUnnamed(dir, 0o600)
	if err != nil {
		t.Skip("this file system has no unnamed files:", err)
	}
	path := filepath.Join(dir, "out")
	const mode = 0o660 // has a bit that the usual umask takes away
	if err := errors.Join(trial.Close(), os.WriteFile(path, []byte("old"), mode), os.Chmod(path, mode)); err != nil {
		t.Fatal(err)
	}
	expect := func(want string) {
		t.Helper()
		got, _ := os.ReadFile(path)
		entries, _ := os.ReadDir(dir)
		info, err := os.Stat(path)
		if err != nil || string(got) != want || len(entries) != 1 || info.Mode().Perm() != mode {
			t.Errorf("the file is %v and holds %q, the folder holds %v; want only %q", info, got, entries, want)
		}
	}
	f, err := CreateLocal(path)
	if err != nil {
		t.Fatal(err)
	}
	defer f.Abort()
	if _, err := io.WriteString(f, "new"); err != nil {
		t.Fatal(err)
	}
	expect("old")
	if _, err := f.Commit(); err != nil {
		t.Fatal(err)
	}
	expect("new")
}
