package main

import (
	"bytes"
	"crypto/rand"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"
	"sync"
	"testing"
	"time"

	"github.com/aws/aws-sdk-go-v2/aws"
	"github.com/aws/aws-sdk-go-v2/config"
	"github.com/aws/aws-sdk-go-v2/service/s3"
	"golang.org/x/sync/errgroup"

	"github.com/boardmill/boardmill/internal/foldertest"
	"github.com/boardmill/boardmill/internal/store"
	"github.com/boardmill/boardmill/pipeline"
	"github.com/boardmill/boardmill/solver/all"
)

const bucket = "boardmill"

func check(t *testing.T, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}

// servers skips a test unless scripts/check-cluster has started Temporal and an S3 server.
func servers(t *testing.T) {
	if os.Getenv("BOARDMILL_TEST_CLUSTER") == "" {
		t.Skip("it needs real servers; run scripts/check-cluster")
	}
	settings, err := config.LoadDefaultConfig(t.Context())
	check(t, err)
	endpoint := aws.ToString(s3.NewFromConfig(settings).Options().BaseEndpoint)
	if !strings.HasPrefix(endpoint, "http://127.0.0.1:") || !strings.HasPrefix(os.Getenv("TEMPORAL_ADDRESS"), "127.0.0.1:") ||
		os.Getenv("AWS_SECRET_ACCESS_KEY") == "" || os.Getenv("AWS_EC2_METADATA_DISABLED") != "true" {
		t.Fatal("no servers on 127.0.0.1; run scripts/check-cluster")
	}
	t.Parallel()
}

// A process is the program, running on a task queue of the test's own.
type process struct {
	*exec.Cmd
	mu     sync.Mutex
	stderr bytes.Buffer
}

func start(t *testing.T, queue string, args ...string) *process {
	return startProgram(t, "boardmill-cluster", "", queue, args...)
}

// startProgram is start for any build of the program, in a working directory unless that is "".
func startProgram(t *testing.T, program, dir, queue string, args ...string) *process {
	p := &process{Cmd: exec.CommandContext(t.Context(), program, slices.Concat(args, []string{"--task-queue", queue})...)}
	p.Dir = dir
	p.Stderr = p
	check(t, p.Start())
	t.Cleanup(func() { _ = p.Wait(); t.Logf("%s:\n%s", args[0], p.said()) })
	return p
}

func (p *process) Write(text []byte) (int, error) {
	p.mu.Lock()
	defer p.mu.Unlock()
	return p.stderr.Write(text)
}

func (p *process) said() string {
	p.mu.Lock()
	defer p.mu.Unlock()
	return p.stderr.String()
}

func (p *process) awaitSaying(t *testing.T, text string) {
	t.Helper()
	await(t, text, func() bool { return strings.Contains(p.said(), text) })
}

func (p *process) hasNotSaid(t *testing.T, text string) {
	t.Helper()
	if strings.Contains(p.said(), text) {
		t.Errorf("it said %q", text)
	}
}

func (p *process) exits(t *testing.T, code int, saying ...string) {
	t.Helper()
	_ = p.Wait()
	if p.ProcessState.ExitCode() != code {
		t.Fatalf("exit code %d, want %d", p.ProcessState.ExitCode(), code)
	}
	for _, text := range saying {
		if !strings.Contains(p.said(), text) {
			t.Errorf("it did not say %q", text)
		}
	}
}

func await(t *testing.T, what string, happened func() bool) {
	t.Helper()
	for deadline := time.Now().Add(5 * time.Minute); !happened(); time.Sleep(5 * time.Millisecond) {
		if time.Now().After(deadline) {
			t.Fatalf("still waiting for %q", what)
		}
	}
}

// corpus makes two large files and many small ones.
func corpus(t *testing.T, smallFiles int) string {
	in := t.TempDir()
	foldertest.Write(t, filepath.Join(in, "coin.txt"), foldertest.Text(t, "coin", 1, 2000))
	foldertest.Write(t, filepath.Join(in, "omok.txt"), foldertest.Text(t, "omok", 1, 2000))
	for i := range smallFiles {
		foldertest.Write(t, filepath.Join(in, "small", fmt.Sprint(i)), foldertest.Text(t, "bishop", uint64(i), 2))
	}
	return in
}

// undisturbed returns the rows of a local run, with the inputs shown under another name.
func undisturbed(t *testing.T, in, shownAs string) foldertest.Tables {
	out := t.TempDir()
	_, err := pipeline.Run(t.Context(), pipeline.Job{Input: pipeline.Input{Puzzles: all.Puzzles(), Paths: []string{in}}, Output: out})
	check(t, err)
	tables := foldertest.Read(t, out)
	for _, rows := range tables {
		for i := range rows {
			rows[i] = strings.Replace(rows[i], in, shownAs, 1)
		}
	}
	return tables
}

func list(t *testing.T, folder store.Store, prefix string) []store.Entry {
	entries, err := folder.List(t.Context(), prefix)
	check(t, err)
	return entries
}

func s3Folder(t *testing.T, url string) store.Store {
	folder, err := store.Folder(t.Context(), url)
	check(t, err)
	return folder
}

// copyFiles copies a folder that is at most two deep.
func copyFiles(t *testing.T, to, from store.Store) {
	var group errgroup.Group
	group.SetLimit(16)
	for _, entry := range list(t, from, "") {
		group.Go(func() error {
			content, err := store.Get(t.Context(), from, entry.Name)
			return errors.Join(err, store.Put(t.Context(), to, entry.Name, content))
		})
	}
	check(t, group.Wait())
}

func download(t *testing.T, from store.Store) string {
	dir := t.TempDir()
	copyFiles(t, store.Local(dir), from)
	return dir
}

// disturb has a job done by two workers. It kills the submitter, and a worker that is amid its pieces.
func disturb(t *testing.T, in, out string, parts func() int) {
	queue, command := rand.Text(), []string{"solve", in, "-o", out, "--piece-size", "40KB"}
	first := start(t, queue, command...)
	first.awaitSaying(t, "Waiting for a worker")
	check(t, first.Process.Kill())
	start(t, queue, append(command, "--with-board")...).exits(t, 2, "with other inputs or options")
	second := start(t, queue, command...)
	second.awaitSaying(t, "Joined the running job")

	doomed := start(t, queue, "worker", "--slots", "8")
	start(t, queue, "worker")
	await(t, "the first parts", func() bool { return parts() >= 3 })
	check(t, doomed.Process.Kill())
	if parts() > 65 { // of 73
		t.Fatalf("the worker was killed only after %d parts", parts())
	}
	second.exits(t, 1, "Solved ", "with 4 rejects")
	start(t, queue, command...).exits(t, 1, "Nothing to solve", "4 rejects")
}

func TestAWorkerIsKilledOnS3(t *testing.T) {
	servers(t)
	prefix := rand.Text()
	url := "s3://" + bucket + "/" + prefix
	in := corpus(t, 1010) // more than one page of a listing
	copyFiles(t, s3Folder(t, url+"/in"), store.Local(in))
	out := s3Folder(t, url+"/out")
	disturb(t, url+"/in", url+"/out", func() int { return len(list(t, out, "coin/")) + len(list(t, out, "omok/")) })
	foldertest.Same(t, download(t, out), undisturbed(t, in, url+"/in"))

	settings, err := config.LoadDefaultConfig(t.Context())
	check(t, err)
	left, err := s3.NewFromConfig(settings).ListMultipartUploads(t.Context(), &s3.ListMultipartUploadsInput{Bucket: aws.String(bucket), Prefix: &prefix})
	if check(t, err); len(left.Uploads) > 0 {
		t.Errorf("left behind: %+v", left.Uploads)
	}
}

func TestAWorkerIsKilledOnASharedFileSystem(t *testing.T) {
	servers(t)
	in, out := corpus(t, 50), t.TempDir()
	disturb(t, in, out, func() int { parts, _ := fs.Glob(os.DirFS(out), "[co]*/*"); return len(parts) })
	foldertest.Same(t, out, undisturbed(t, in, in))
}

func TestAStrictJobFailsWithItsReject(t *testing.T) {
	servers(t)
	in, queue := filepath.Join(t.TempDir(), "boards.txt"), rand.Text()
	foldertest.Write(t, in, []byte("XXXOO.XXX\nXOXOXQXOX\nXOXOXOXOX\nXOXOXOXOX\nend\n"))
	start(t, queue, "worker")
	submitter := start(t, queue, "solve", in, "-o", t.TempDir(), "--strict")
	submitter.exits(t, 2, "boards.txt:2: ")
	submitter.hasNotSaid(t, "Retrying")
}
