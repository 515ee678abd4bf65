package cluster

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"strings"
	"sync"
	"time"

	"github.com/zeebo/xxh3"
	"go.temporal.io/api/enums/v1"
	"go.temporal.io/api/serviceerror"
	"go.temporal.io/sdk/client"
	"go.temporal.io/sdk/converter"
	"go.temporal.io/sdk/temporal"

	"github.com/boardmill/boardmill/pipeline"
	"github.com/boardmill/boardmill/pipeline/internal/folder"
)

// Options are a submitter's settings. Notify and Warn are called one at a time.
type Options struct {
	TaskQueue string
	// Notify, if not nil, is told what becomes of the job.
	Notify func(message string)
	// Warn is told what the user may have to act on, such as a queue without workers. If nil, Notify is.
	Warn func(message string)
	// ServerFlags are the flags, quoted for a shell, with which the temporal program reaches the
	// client's server and namespace. They end the commands that messages advise.
	ServerFlags string
}

// New returns the workers of a task queue as a Cluster. A job goes on when its submitter ends,
// and the same job submitted again joins it. notify, if not nil, is told what becomes of the job.
func New(c client.Client, taskQueue string, notify func(message string)) pipeline.Cluster {
	return NewWithOptions(c, Options{TaskQueue: taskQueue, Notify: notify})
}

// NewWithOptions is [New] with all settings.
func NewWithOptions(c client.Client, o Options) pipeline.Cluster {
	o.TaskQueue = cmp.Or(o.TaskQueue, DefaultTaskQueue)
	if o.Notify == nil {
		o.Notify = func(string) {}
	}
	if o.Warn == nil {
		o.Warn = o.Notify
	}
	var mu sync.Mutex
	inTurn := func(tell func(string)) func(string) {
		return func(message string) {
			mu.Lock()
			defer mu.Unlock()
			tell(message)
		}
	}
	o.Notify = inTurn(o.Notify)
	o.Warn = inTurn(o.Warn)
	return &submitter{o, c}
}

type submitter struct {
	Options
	client client.Client
}

// A job is the workflow of one folder, as one submission follows it.
type job struct {
	*submitter
	id string
	// queue is the task queue that the job was started on. For a joined job it need not be the submitter's.
	queue string
	order folder.Order
}

func (s *submitter) Run(ctx context.Context, submission folder.Submission) (folder.Order, error) {
	j := &job{
		submitter: s,
		id:        fmt.Sprintf("boardmill-%016x", xxh3.HashString(submission.Folder)),
	}
	joined, err := j.join(ctx, submission)
	if err == nil && !joined {
		err = j.start(ctx, submission)
	}
	if err == nil && len(j.order.Tasks) > 0 {
		err = j.follow(ctx, submission.Progress)
	}
	if err != nil && ctx.Err() != nil {
		j.adviseAfterInterrupt()
	}
	return j.order, err
}

// stopCommand returns the command that ends the job. It terminates, since a cancellation waits for
// a worker on the job's queue. A job has nothing to clean up: any piece can be dropped and redone.
func (j *job) stopCommand() string {
	return strings.TrimSpace("temporal workflow terminate --workflow-id " + j.id + " " + j.ServerFlags)
}

// start prepares the folder, and starts its workflow unless nothing is left to solve.
func (j *job) start(ctx context.Context, submission folder.Submission) error {
	order, err := submission.Prepare(ctx)
	j.order = order
	if err != nil {
		return err
	}
	if len(order.Tasks) == 0 {
		return nil
	}
	j.queue = j.TaskQueue
	_, err = j.client.ExecuteWorkflow(ctx, client.StartWorkflowOptions{
		ID:        j.id,
		TaskQueue: versionedQueue(j.queue),
		Memo:      map[string]any{orderMemo: order},

		WorkflowExecutionErrorWhenAlreadyStarted: true,
	}, workflowName, step{Order: order}, 0)
	if temporal.IsWorkflowExecutionAlreadyStartedError(err) { // by another submitter, just now
		_, err = j.join(ctx, submission)
	} else if err == nil {
		j.Notify("Started the job " + j.id)
	}
	return err
}

// join takes up the folder's running job, and reports whether there is one.
// It refuses a job that would not do what the submission asks.
func (j *job) join(ctx context.Context, submission folder.Submission) (running bool, err error) {
	description, err := j.client.DescribeWorkflow(ctx, j.id, "")
	if _, never := errors.AsType[*serviceerror.NotFound](err); never {
		return false, nil
	} else if err != nil {
		return false, err
	}
	info := description.RawResponse.GetWorkflowExecutionInfo()
	if info.GetStatus() != enums.WORKFLOW_EXECUTION_STATUS_RUNNING {
		return false, nil
	}
	queue, version, _ := strings.Cut(description.RawResponse.GetExecutionConfig().GetTaskQueue().GetName(), versionMark)
	if version != ownVersion() {
		return true, fmt.Errorf("the job %s for %s belongs to another version of boardmill (%s; this is %s). "+
			"Run this command again, which keeps its finished pieces, after you stop that job with: %s",
			j.id, submission.Folder, cmp.Or(version, "an earlier one"), ownVersion(), j.stopCommand())
	}
	j.queue = queue
	err = converter.GetDefaultDataConverter().FromPayload(info.GetMemo().GetFields()[orderMemo], &j.order)
	if err != nil {
		return true, fmt.Errorf("the job %s cannot be read (%w); stop it with: %s", j.id, err, j.stopCommand())
	}
	difference, err := submission.Compare(ctx, j.order)
	if err != nil {
		return true, err
	}
	if difference != "" {
		return true, fmt.Errorf("the job %s is writing to %s with other inputs or options: %s. "+
			"Join it with the command that started it, or stop it with: %s", j.id, submission.Folder, difference, j.stopCommand())
	}
	if j.queue != j.TaskQueue {
		if _, err := j.askWorkers(ctx); errors.Is(err, errNoWorker) {
			return true, fmt.Errorf("the job %s for %s waits on the task queue %q, where no worker answers, and cannot move to %q. "+
				"Run this command again after you stop that job with: %s", j.id, submission.Folder, j.queue, j.TaskQueue, j.stopCommand())
		}
		j.Warn(fmt.Sprintf("the job %s stays on the task queue %q. To move it to %q, run this command again after you stop it with: %s",
			j.id, j.queue, j.TaskQueue, j.stopCommand()))
	}
	j.Notify("Joined the running job " + j.id)
	return true, nil
}

// follow reports on the job until it ends, and returns its failure.
func (j *job) follow(ctx context.Context, progress func(done, total int64)) error {
	watch, stop := context.WithCancel(ctx)
	var watching sync.WaitGroup
	watching.Go(func() { j.watchWorkers(watch, progress) })
	watching.Go(func() { j.watchTasks(watch) })
	err := j.await(ctx)
	stop()
	watching.Wait()
	return err
}

// await waits for the job's end, also through an outage of the server.
func (j *job) await(ctx context.Context) error {
	for {
		err := j.client.GetWorkflow(ctx, j.id, "").Get(ctx, nil)
		_, unavailable := errors.AsType[*serviceerror.Unavailable](err)
		_, late := errors.AsType[*serviceerror.DeadlineExceeded](err)
		failure, failed := errors.AsType[*temporal.ApplicationError](err)
		switch {
		case ctx.Err() != nil:
			return ctx.Err()
		case failed:
			return errors.New(failure.Message()) // the task's own, without Temporal's wrapping
		case temporal.IsCanceledError(err), temporal.IsTerminatedError(err):
			return fmt.Errorf("the job %s was stopped; the same command resumes it", j.id)
		case !unavailable && !late:
			return err
		}
		j.Notify("Waiting for the Temporal server: " + err.Error())
		time.Sleep(watchEvery)
	}
}

// adviseAfterInterrupt says how to go on with a job that the submitter leaves behind.
func (j *job) adviseAfterInterrupt() {
	if j.queue == "" { // none was started or found
		return
	}
	j.Warn(fmt.Sprintf("the job %s goes on whenever the task queue %q has workers. "+
		"Run this command again to join it, or stop it with: %s", j.id, j.queue, j.stopCommand()))
}
