// Package cluster solves the pieces of a folder on many machines, through Temporal.
//
// Each machine calls [Work]. A submitter gives [New] to a [pipeline.Job] as its Cluster.
// Inputs and output must be in S3, or have the same paths on every machine: Temporal carries
// only the numbers of tasks, never a board or a row.
package cluster

import (
	"cmp"
	"context"
	"time"

	"go.temporal.io/sdk/activity"
	"go.temporal.io/sdk/client"
	"go.temporal.io/sdk/temporal"
	"go.temporal.io/sdk/worker"
	"go.temporal.io/sdk/workflow"

	"github.com/boardmill/boardmill/internal/contract"
	"github.com/boardmill/boardmill/pipeline/internal/folder"
	"github.com/boardmill/boardmill/solver"
)

// DefaultTaskQueue is the task queue of workers and submitters that name none.
const DefaultTaskQueue = "boardmill"

// defaultSlots lets one piece be solved while another is stored.
const defaultSlots = 2

// A Worker is one machine's part in a cluster.
type Worker struct {
	TaskQueue string
	Puzzles   solver.Registry
	// Slots is how many pieces it takes at once; 2 if 0, so that one is solved while another is stored.
	Slots int
	// Workers is the number of cores for each piece; all if 0.
	Workers int
}

// Work takes tasks until the context ends. Those that it has not finished then go to other workers.
// It takes only the jobs of submitters of its own version.
func Work(ctx context.Context, c client.Client, w Worker) error {
	if _, err := contract.Readable(w.Puzzles, ""); err != nil {
		return err
	}
	failed := make(chan error, 1)
	poller := worker.New(c, versionedQueue(cmp.Or(w.TaskQueue, DefaultTaskQueue)), worker.Options{
		MaxConcurrentActivityExecutionSize: cmp.Or(w.Slots, defaultSlots),
		MaxHeartbeatThrottleInterval:       heartbeatEvery,
		BackgroundActivityContext:          ctx,
		WorkerStopTimeout:                  time.Second,
		OnFatalError:                       func(err error) { failed <- err },
	})
	tasks := &folder.Worker{Puzzles: w.Puzzles, Workers: w.Workers, Version: ownVersion()}
	register(poller, func(ctx context.Context, s step) (int64, error) {
		defer sendHeartbeats(ctx)()
		bytes, err := tasks.Do(ctx, s.Order, s.Stage, s.Task)
		if err != nil {
			options := temporal.ApplicationErrorOptions{NonRetryable: folder.IsLasting(err)}
			err = temporal.NewApplicationErrorWithOptions(err.Error(), "", options)
		}
		return bytes, err
	})
	if err := poller.Start(); err != nil {
		return err
	}
	defer poller.Stop()
	select {
	case err := <-failed:
		return err
	case <-ctx.Done():
		return nil
	}
}

// A registry is a worker, or the SDK's test environment.
type registry interface {
	RegisterWorkflowWithOptions(any, workflow.RegisterOptions)
	RegisterActivityWithOptions(any, activity.RegisterOptions)
}

func register(r registry, do func(context.Context, step) (int64, error)) {
	r.RegisterWorkflowWithOptions(solveFolder, workflow.RegisterOptions{Name: workflowName})
	r.RegisterActivityWithOptions(do, activity.RegisterOptions{Name: activityName})
}

// sendHeartbeats tells Temporal that an activity is alive, until stop is called.
func sendHeartbeats(ctx context.Context) (stop func()) {
	ctx, stop = context.WithCancel(ctx)
	go func() {
		for tick := time.Tick(heartbeatEvery); ; {
			select {
			case <-tick:
				activity.RecordHeartbeat(ctx)
			case <-ctx.Done():
				return
			}
		}
	}()
	return stop
}
