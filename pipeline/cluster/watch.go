package cluster

import (
	"context"
	"errors"
	"fmt"
	"time"

	"go.temporal.io/api/enums/v1"
	"go.temporal.io/api/serviceerror"
)

const (
	watchEvery = time.Second
	// answerTimeout is how long workers have to answer, and the most that the SDK gives a call. After a worker's
	// death the server spends 5 seconds of it waiting for the worker that last ran the workflow.
	answerTimeout = 10 * time.Second
	// shownFailures is how many different failures that will be retried are reported.
	shownFailures = 10
)

var errNoWorker = errors.New("no worker answers")

// everyTick calls look at intervals until the context ends.
func everyTick(ctx context.Context, look func()) {
	for tick := time.Tick(watchEvery); ; {
		select {
		case <-ctx.Done():
			return
		case <-tick:
			look()
		}
	}
}

// watchWorkers reports progress, and warns each time that the job is left without workers.
func (j *job) watchWorkers(ctx context.Context, progress func(done, total int64)) {
	warned := false
	everyTick(ctx, func() {
		done, err := j.askWorkers(ctx)
		switch {
		case err == nil:
			warned = false
			progress(done, j.order.Bytes)
		case errors.Is(err, errNoWorker) && !warned:
			warned = true
			j.Warn(fmt.Sprintf("no worker answers on the task queue %q. Waiting for a worker of this version, %s; "+
				"if that is the wrong queue or version, stop the job with: %s", j.queue, ownVersion(), j.stopCommand()))
		}
	})
}

// askWorkers returns the bytes that are done, or errNoWorker.
//
// The server's list of pollers tells at once of a queue that nobody uses. But it keeps a dead worker
// for minutes, so only an answer shows that one is alive. The pollers are those for workflow tasks,
// as a worker whose slots are full does not poll for activities.
func (j *job) askWorkers(ctx context.Context) (done int64, err error) {
	ask, cancel := context.WithTimeout(ctx, answerTimeout)
	defer cancel()
	queue, err := j.client.DescribeTaskQueue(ask, versionedQueue(j.queue), enums.TASK_QUEUE_TYPE_WORKFLOW)
	if err != nil {
		return 0, err
	}
	if len(queue.GetPollers()) == 0 {
		return 0, errNoWorker
	}
	answer, err := j.client.QueryWorkflow(ask, j.id, "", progressQuery)
	_, late := errors.AsType[*serviceerror.DeadlineExceeded](err)
	_, unpolled := errors.AsType[*serviceerror.FailedPrecondition](err)
	switch {
	case err == nil:
		err = answer.Get(&done)
	case ctx.Err() == nil && (late || unpolled || ask.Err() != nil):
		err = errNoWorker
	}
	return done, err
}

// watchTasks reports tasks that are being retried.
func (j *job) watchTasks(ctx context.Context) {
	said := map[string]bool{}
	sayOnce := func(message string) {
		if !said[message] && len(said) < shownFailures {
			said[message] = true
			j.Notify(message)
		}
	}
	everyTick(ctx, func() {
		description, err := j.client.DescribeWorkflow(ctx, j.id, "")
		if err != nil {
			return // await reports an outage
		}
		for _, pending := range description.RawResponse.GetPendingActivities() {
			if failure := pending.GetLastFailure(); failure.GetTimeoutFailureInfo() != nil {
				sayOnce("A worker has gone silent; its pieces go to others")
			} else if failure != nil {
				sayOnce("Retrying: " + failure.GetMessage())
			}
		}
	})
}
