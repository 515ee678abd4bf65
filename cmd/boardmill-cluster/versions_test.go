package main

import (
	"crypto/rand"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"testing"

	"github.com/boardmill/boardmill/internal/foldertest"
)

func TestAWorkerTakesOnlyJobsOfItsOwnVersion(t *testing.T) {
	servers(t)
	// A build from source is told by its bytes. Another process writes the copy,
	// since a file that this one has open for writing while it forks cannot be run.
	other := filepath.Join(t.TempDir(), "boardmill-cluster")
	check(t, exec.Command("sh", "-c", `cp "$(command -v boardmill-cluster)" "$0" && echo >>"$0"`, other).Run())
	queue, in, out := rand.Text(), fewBoards(t), t.TempDir()
	command := []string{"solve", in, "-o", out}
	start(t, queue, "worker")
	start(t, queue, "solve", in, "-o", t.TempDir()).exits(t, 0)

	stranger := startProgram(t, other, "", queue, command...)
	stranger.awaitSaying(t, "Waiting for a worker of this version")
	refused := start(t, queue, command...)
	refused.exits(t, 2, "belongs to another version of boardmill (devel.")
	refused.followAdvice(t)
	stranger.exits(t, 2, "was stopped")

	start(t, queue, command...).exits(t, 0, "Solved 5")
	foldertest.Same(t, out, undisturbed(t, in, in))
	receipt, err := os.ReadFile(filepath.Join(out, "_pieces", "000000-000000.json"))
	if check(t, err); !strings.Contains(string(receipt), `"boardmill_version":"devel.`) {
		t.Errorf("the receipt names no exact version: %s", receipt)
	}
}
