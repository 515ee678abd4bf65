package main

import (
	"cmp"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"testing"
	"time"

	"github.com/rogpeppe/go-internal/testscript"
)

// linkOnce stands in for the go command. It keeps a test binary that exists, unless RELINK is set. A new code layout
// for each round takes most of a comparison's time, and changes nothing for a benchmark that reports a fixed ns/op.
const linkOnce = `#!/bin/sh
if [ -z "$RELINK" ] && [ "$1 $2 $5" = "test -c -o" ] && [ -e "$6" ]; then exit 0; fi
exec "$REAL_GO" "$@"
`

// TestBenchScripts runs the scripts that need git and the go command. Their benchmarks report a
// fixed ns/op, so that no verdict depends on the machine.
func TestBenchScripts(t *testing.T) {
	if _, err := exec.LookPath("git"); err != nil {
		t.Skip("bench needs git")
	}
	cache, err := exec.Command("go", "env", "GOCACHE").Output()
	if err != nil {
		t.Fatal(err)
	}
	realGo, err := exec.LookPath("go")
	if err != nil {
		t.Fatal(err)
	}
	bin := t.TempDir() // Windows passes over the script in it
	if err := os.WriteFile(filepath.Join(bin, "go"), []byte(linkOnce), 0o777); err != nil {
		t.Fatal(err)
	}
	testscript.Run(t, testscript.Params{
		Dir:                 "testdata/bench",
		RequireExplicitExec: true,
		Cmds:                map[string]func(*testscript.TestScript, bool, []string){"exits": exits, "commit": commitAll, "await": awaitFile, "empty": emptyFolder},
		Setup: func(env *testscript.Env) error {
			env.Vars = append(env.Vars, "GOCACHE="+strings.TrimSpace(string(cache)), "GOPROXY=off", "GOTOOLCHAIN=local",
				"GIT_CONFIG_NOSYSTEM=1", "GIT_CEILING_DIRECTORIES="+env.WorkDir, "REAL_GO="+realGo)
			env.Setenv("PATH", bin+string(filepath.ListSeparator)+env.Getenv("PATH"))
			return nil
		},
	})
}

// commitAll commits the current folder, making it a repository first if need be. An argument is the subject.
func commitAll(ts *testscript.TestScript, _ bool, args []string) {
	subject := cmp.Or(strings.Join(args, " "), "Change")
	ts.Check(ts.Exec("git", "-c", "init.defaultBranch=main", "init", "-q"))
	ts.Check(ts.Exec("git", "add", "."))
	ts.Check(ts.Exec("git", "-c", "user.name=test", "-c", "user.email=test@example.com", "commit", "-q", "--allow-empty", "-m", subject))
}

// awaitFile waits until a file exists. The limit only ends a test that hangs, so it is far beyond what a busy machine needs.
func awaitFile(ts *testscript.TestScript, _ bool, args []string) {
	for deadline := time.Now().Add(8 * time.Minute); time.Now().Before(deadline); time.Sleep(10 * time.Millisecond) {
		if _, err := os.Stat(ts.MkAbs(args[0])); err == nil {
			return
		}
	}
	ts.Fatalf("%s did not appear", args[0])
}

// emptyFolder checks that a folder holds nothing.
func emptyFolder(ts *testscript.TestScript, _ bool, args []string) {
	entries, err := os.ReadDir(ts.MkAbs(args[0]))
	ts.Check(err)
	if len(entries) > 0 {
		ts.Fatalf("%s holds %v", args[0], entries)
	}
}
