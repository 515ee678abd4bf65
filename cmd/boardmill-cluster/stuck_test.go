package main

import (
	"crypto/rand"
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"slices"
	"testing"

	"github.com/boardmill/boardmill/internal/foldertest"
)

// fewBoards makes an input that is solved at once.
func fewBoards(t *testing.T) string {
	in := t.TempDir()
	foldertest.Write(t, filepath.Join(in, "bishop.txt"), foldertest.Text(t, "bishop", 1, 5))
	return in
}

// jobID returns the first job that a process has named.
func (p *process) jobID() string {
	return regexp.MustCompile(`boardmill-[0-9a-f]{16}`).FindString(p.said())
}

// followAdvice pastes the last command that a process has advised into a shell
// that has none of Temporal's variables, and another working directory.
func (p *process) followAdvice(t *testing.T) {
	t.Helper()
	commands := regexp.MustCompile(`temporal workflow .* --address 127\.0\.0\.1:.*`).FindAllString(p.said(), -1)
	if len(commands) == 0 {
		t.Fatal("it advised no command for this server")
	}
	shell := exec.CommandContext(t.Context(), "sh", "-c", commands[len(commands)-1])
	shell.Dir = t.TempDir()
	shell.Env = []string{"PATH=" + os.Getenv("PATH"), "HOME=" + shell.Dir, "TEMPORAL_VERSION_CHECK_DISABLED=1"}
	if output, err := shell.CombinedOutput(); err != nil {
		t.Fatalf("%v: %s", err, output)
	}
}

func TestTheAdviceFreesAFolderFromAMistypedQueue(t *testing.T) {
	servers(t)
	namespace := "it's $HOME; " + rand.Text()
	check(t, exec.CommandContext(t.Context(), "temporal", "operator", "namespace", "create", "--namespace", namespace).Run())
	await(t, "the namespace", func() bool {
		return exec.CommandContext(t.Context(), "temporal", "workflow", "count", "--namespace", namespace).Run() == nil
	})
	in, out := fewBoards(t), t.TempDir()
	command := []string{"solve", in, "-o", out, "--namespace", namespace}
	start(t, "right", "worker", "--namespace", namespace)
	mistyped := start(t, "rihgt", append(command, "--quiet")...)
	mistyped.awaitSaying(t, `no worker answers on the task queue "rihgt"`)

	corrected := start(t, "right", command...)
	corrected.exits(t, 2, `waits on the task queue "rihgt"`)
	corrected.followAdvice(t)
	mistyped.exits(t, 2, "was stopped")
	again := start(t, "right", command...)
	again.exits(t, 0, "Solved 5")
	foldertest.Same(t, out, undisturbed(t, in, in))
}

func TestTheAdviceAfterCtrlCStopsAJobWithoutWorkers(t *testing.T) {
	servers(t)
	command := []string{"solve", fewBoards(t), "-o", t.TempDir()}
	first := start(t, rand.Text(), append(command, "--quiet")...)
	first.awaitSaying(t, "Waiting for a worker")
	check(t, first.Process.Signal(os.Interrupt))
	first.exits(t, 130, "Run this command again to join it")
	first.followAdvice(t)
	start(t, rand.Text(), command...).awaitSaying(t, "Started the job")
}

// The server still lists a worker that was killed among the queue's pollers.
func TestAQueueWhoseWorkerHasDiedCountsAsEmpty(t *testing.T) {
	servers(t)
	queue, in := rand.Text(), fewBoards(t)
	worker := start(t, queue, "worker")
	start(t, queue, "solve", in, "-o", t.TempDir()).exits(t, 0)
	check(t, worker.Process.Kill())
	worker.exits(t, -1)

	command := []string{"solve", in, "-o", t.TempDir()}
	first := start(t, queue, command...)
	first.awaitSaying(t, "Started the job")
	start(t, rand.Text(), command...).exits(t, 2, "where no worker answers")
	first.awaitSaying(t, "Waiting for a worker")
	first.followAdvice(t)
	first.exits(t, 2, "was stopped")
}

func TestAJobWithWorkersIsJoinedFromAnotherQueue(t *testing.T) {
	servers(t)
	queue, in := rand.Text(), fewBoards(t)
	command := []string{"solve", in, "-o", t.TempDir()}
	first := start(t, queue, command...)
	first.awaitSaying(t, "Started the job")
	// While its tasks are held back, the job runs and its worker answers.
	limitTasks := func(perSecond string) {
		job, err := exec.CommandContext(t.Context(), "temporal", "workflow", "describe", "--workflow-id", first.jobID(), "-o", "json").Output()
		check(t, err)
		versioned := regexp.MustCompile(queue + `@[^"]+`).Find(job)
		output, err := exec.CommandContext(t.Context(), "temporal", "task-queue", "config", "set", "--task-queue", string(versioned),
			"--task-queue-type", "activity", "--queue-rps-limit", perSecond).CombinedOutput()
		if err != nil {
			t.Fatalf("%v: %s", err, output)
		}
	}
	limitTasks("0")
	start(t, queue, "worker")
	await(t, "the worker", func() bool {
		return exec.CommandContext(t.Context(), "temporal", "workflow", "query", "--workflow-id", first.jobID(), "--name", "progress").Run() == nil
	})
	second := start(t, rand.Text(), command...)
	second.awaitSaying(t, "Joined the running job")
	second.followAdvice(t)
	second.exits(t, 2, `stays on the task queue "`+queue, "was stopped")
	second.hasNotSaid(t, "Waiting for a worker")
}

func TestAJobWithOtherOptionsIsNotJoined(t *testing.T) {
	servers(t)
	queue, in, out := rand.Text(), fewBoards(t), t.TempDir()
	solve := func(dir string, more ...string) *process {
		return startProgram(t, "boardmill-cluster", dir, queue, slices.Concat([]string{"solve", "bishop.txt", "-o", out}, more)...)
	}
	solve(in).awaitSaying(t, "Started the job")
	solve(in, "--strict").exits(t, 2, "is strict")
	solve(in, fewBoards(t)).exits(t, 2, "it names other inputs")
	solve(fewBoards(t)).exits(t, 2, "its inputs are relative to")
	solve(in, "--piece-size", "1MB", "--force").exits(t, 2, "it has pieces of")
	resized := solve(in, "--piece-size", "1MB")
	resized.awaitSaying(t, "Joined the running job")

	other := solve(in, "--with-board", "--force")
	other.exits(t, 2, "it has no options, and this run has the options [with-board]")
	other.followAdvice(t)
	resized.exits(t, 2, "keeps its pieces", "was stopped")
	start(t, queue, "worker")
	solve(in, "--with-board", "--force").exits(t, 0, "Solved 5")
}

func TestTheSameInputsAreJoinedFromAnotherDirectory(t *testing.T) {
	servers(t)
	queue, in, out := rand.Text(), fewBoards(t), t.TempDir()
	command := []string{"solve", "../" + filepath.Base(in), "-o", out}
	startProgram(t, "boardmill-cluster", in, queue, command...).awaitSaying(t, "Started the job")
	sibling := t.TempDir()
	joiner := startProgram(t, "boardmill-cluster", sibling, queue, command...)
	joiner.awaitSaying(t, "Joined the running job")
	start(t, queue, "worker")
	joiner.exits(t, 0, "Solved 5")
	joiner.hasNotSaid(t, "began without")
}

func TestAJoinerIsToldOfInputsThatTheJobLacks(t *testing.T) {
	servers(t)
	queue, in := rand.Text(), fewBoards(t)
	command := []string{"solve", in, "-o", t.TempDir()}
	start(t, queue, command...).awaitSaying(t, "Started the job")
	foldertest.Write(t, filepath.Join(in, "late.txt"), foldertest.Text(t, "bishop", 2, 3))
	joiner := start(t, queue, command...)
	joiner.awaitSaying(t, "Joined the running job")
	start(t, queue, "worker")
	joiner.exits(t, 0, "began without 1 input", "late.txt", "Solved 5")
	start(t, queue, command...).exits(t, 0, "Solved 8")
}
