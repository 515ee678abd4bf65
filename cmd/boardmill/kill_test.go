package main

import (
	"math/rand/v2"
	"os/exec"
	"path/filepath"
	"testing"
	"time"

	"github.com/boardmill/boardmill/internal/foldertest"
)

func TestARunThatIsKilledAgainAndAgainEndsTheSame(t *testing.T) {
	t.Parallel()
	in, whole, out := t.TempDir(), t.TempDir(), t.TempDir()
	foldertest.Write(t, filepath.Join(in, "omok.txt"), foldertest.Text(t, "omok", 1, 300))
	foldertest.Write(t, filepath.Join(in, "stones.txt"), foldertest.Text(t, "stones", 1, 600))
	solve := func(args ...string) *exec.Cmd {
		return exec.CommandContext(t.Context(), "boardmill", append([]string{"solve", in, "-o"}, args...)...)
	}
	finish := func(cmd *exec.Cmd) {
		if said, _ := cmd.CombinedOutput(); cmd.ProcessState.ExitCode() != 1 {
			t.Fatalf("exit code %d, want 1 for the rejects: %s", cmd.ProcessState.ExitCode(), said)
		}
	}
	finish(solve(whole))
	want := foldertest.Read(t, whole)

	// The moments follow the machine's speed: later after a run that got nowhere, sooner after one that did.
	random, latest, receipts := rand.New(rand.NewPCG(1, 2)), 5*time.Millisecond, 0
	for range 50 {
		cmd := solve(out, "--piece-size", "5KB")
		if err := cmd.Start(); err != nil {
			t.Fatal(err)
		}
		time.Sleep(time.Duration(random.Int64N(int64(latest))))
		_ = cmd.Process.Kill() // it may have ended
		_ = cmd.Wait()
		foldertest.Read(t, out)
		now, _ := filepath.Glob(filepath.Join(out, "_pieces", "0*.json"))
		switch {
		case foldertest.IsComplete(out):
			foldertest.Same(t, out, want)
			out, now, latest = t.TempDir(), nil, latest/2
		case len(now) == receipts:
			latest += latest / 3
		default:
			latest -= latest / 3
		}
		receipts = len(now)
	}
	finish(solve(out, "--piece-size", "5KB"))
	foldertest.Same(t, out, want)
}
