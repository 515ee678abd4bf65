package cluster

import (
	"time"

	"go.temporal.io/sdk/temporal"
	"go.temporal.io/sdk/workflow"

	"github.com/boardmill/boardmill/pipeline/internal/folder"
)

// The names that Temporal stores. A change that old histories cannot replay needs new ones.
const (
	workflowName  = "boardmill.solve.v1"
	activityName  = "boardmill.task.v1"
	progressQuery = "progress"
	orderMemo     = "order"
)

const (
	// window is the most activities that are pending; Temporal allows 2,000.
	window = 500
	// tasksPerRun is the most activities in one history. Each takes at most 6 events; Temporal allows 51,200.
	tasksPerRun = 4000

	heartbeatEvery = 2 * time.Second
	// A worker that is silent for this long is taken for dead, and its task is given to another.
	heartbeatTimeout = 15 * time.Second
	// With these waits a task is tried for about 6 minutes, which outlasts most outages of a store.
	maxAttempts     = 12
	firstRetryAfter = time.Second
	maxRetryAfter   = time.Minute
	// taskTimeout is long, since an archive of any size is one piece.
	taskTimeout = 7 * 24 * time.Hour
)

// A step is one task of an order, and so the input of an activity.
type step struct {
	Order folder.Order `json:"order"`
	Stage int          `json:"stage"`
	Task  int          `json:"task"`
}

// solveFolder does the tasks from one step on, given the bytes that are done.
func solveFolder(ctx workflow.Context, next step, done int64) error {
	if err := workflow.SetQueryHandler(ctx, progressQuery, func() (int64, error) { return done, nil }); err != nil {
		return err
	}
	activities := workflow.WithActivityOptions(ctx, workflow.ActivityOptions{
		StartToCloseTimeout: taskTimeout,
		HeartbeatTimeout:    heartbeatTimeout,
		RetryPolicy: &temporal.RetryPolicy{
			InitialInterval: firstRetryAfter, MaximumInterval: maxRetryAfter, MaximumAttempts: maxAttempts,
		},
	})
	var failure error
	results := workflow.NewSelector(ctx)
	pending := 0
	awaitFewerThan := func(limit int) {
		for ; pending >= limit && failure == nil; pending-- {
			results.Select(ctx)
		}
	}
	for started := 0; next.Stage < len(next.Order.Tasks) && failure == nil; {
		switch {
		case next.Task == next.Order.Tasks[next.Stage]:
			awaitFewerThan(1)
			next.Stage++
			next.Task = 0
		case started == tasksPerRun:
			awaitFewerThan(1)
			if failure == nil {
				return workflow.NewContinueAsNewError(ctx, workflowName, next, done)
			}
		default:
			results.AddFuture(workflow.ExecuteActivity(activities, activityName, next), func(result workflow.Future) {
				var bytes int64
				failure = result.Get(ctx, &bytes)
				done += bytes
			})
			next.Task++
			started++
			pending++
			awaitFewerThan(window)
		}
	}
	return failure
}
