package main

import (
	"crypto/rand"
	"os/exec"
	"path/filepath"
	"strings"
	"testing"
)

const otherVersion = "another version of boardmill"

func TestTwoBuildsFromSourceNoticeEachOther(t *testing.T) {
	servers(t)
	// Another process writes the copy: a file that this one has open for writing while it forks cannot be run.
	other := filepath.Join(t.TempDir(), "boardmill-cluster")
	check(t, exec.Command("sh", "-c", `cp "$(command -v boardmill-cluster)" "$0" && echo >>"$0"`, other).Run())
	queue := rand.Text()
	worker := startProgram(t, other, "", queue, "worker")
	startProgram(t, other, "", queue, "solve", fewBoards(t), "-o", t.TempDir()).exits(t, 0)
	worker.hasNotSaid(t, otherVersion)
	submitter := start(t, queue, "solve", fewBoards(t), "-o", t.TempDir(), "--quiet")
	submitter.exits(t, 0, otherVersion+" (devel.")
	worker.awaitSaying(t, otherVersion+" (devel.")
	for _, p := range []*process{submitter, worker} {
		if n := strings.Count(p.said(), otherVersion); n != 1 {
			t.Errorf("%s warned %d times", p.Args[1], n)
		}
	}
}
