package main

import (
	"flag"
	"math/rand/v2"
	"os/exec"
	"path/filepath"
	"testing"
	"time"

	"github.com/boardmill/boardmill/internal/foldertest"
)

var kills = flag.Int("kills", 10, "how often a run is killed in its course")

func TestARunThatIsKilledAgainAndAgainEndsTheSame(t *testing.T) {
	t.Parallel()
	if testing.Short() {
		t.Skip("it starts the program dozens of times")
	}
	wantedKills, maxRuns := *kills, 10**kills
	in, whole, out := t.TempDir(), t.TempDir(), t.TempDir()
	foldertest.Write(t, filepath.Join(in, "omok.txt"), foldertest.Text(t, "omok", 1, 300))
	foldertest.Write(t, filepath.Join(in, "stones.txt"), foldertest.Text(t, "stones", 1, 600))
	solve := func(args ...string) *exec.Cmd {
		return exec.CommandContext(t.Context(), "boardmill", append([]string{"solve", in, "-o"}, args...)...)
	}
	finish := func(cmd *exec.Cmd) {
		said, _ := cmd.CombinedOutput()
		if code := cmd.ProcessState.ExitCode(); code != 1 {
			t.Fatalf("exit code %d, want 1 for the rejects: %s", code, said)
		}
	}
	finish(solve(whole))
	want := foldertest.Read(t, whole)

	// A kill counts if the run had finished a piece of its own, and had not completed the folder.
	random := rand.New(rand.NewPCG(1, 2))
	landed := 0
	for run := 0; landed < wantedKills; run++ {
		if run == maxRuns {
			t.Fatalf("only %d of %d kills landed in mid-run", landed, run)
		}
		before := receipts(out)
		goal := before + 1 + random.IntN(4)
		killWhen(t, solve(out, "--piece-size", "5KB"), func() bool { return receipts(out) >= goal })
		foldertest.Read(t, out) // fails unless all parts are whole
		switch {
		case foldertest.IsComplete(out):
			foldertest.Same(t, out, want)
			out = t.TempDir()
		case receipts(out) > before:
			landed++
		}
	}
	finish(solve(out, "--piece-size", "5KB"))
	foldertest.Same(t, out, want)
}

func receipts(folder string) int {
	names, _ := filepath.Glob(filepath.Join(folder, "_pieces", "0*.json"))
	return len(names)
}

// killWhen runs a command until due reports true or the command ends, which must not be by a failure of its own.
func killWhen(t *testing.T, cmd *exec.Cmd, due func() bool) {
	if err := cmd.Start(); err != nil {
		t.Fatal(err)
	}
	ended := make(chan struct{}, 1)
	go func() {
		_ = cmd.Wait() // the exit code is checked below
		ended <- struct{}{}
	}()
	for poll := time.Tick(200 * time.Microsecond); !due() && len(ended) == 0; {
		<-poll
	}
	_ = cmd.Process.Kill() // it may have ended
	<-ended
	if code := cmd.ProcessState.ExitCode(); code > 1 {
		t.Fatalf("a resumed run failed with exit code %d", code)
	}
}
