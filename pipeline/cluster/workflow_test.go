package cluster

import (
	"context"
	"errors"
	"log/slog"
	"os"
	"slices"
	"strings"
	"sync/atomic"
	"testing"
	"time"

	"go.temporal.io/sdk/converter"
	"go.temporal.io/sdk/interceptor"
	"go.temporal.io/sdk/log"
	"go.temporal.io/sdk/temporal"
	"go.temporal.io/sdk/testsuite"
	"go.temporal.io/sdk/worker"
	"go.temporal.io/sdk/workflow"

	"github.com/boardmill/boardmill/pipeline/internal/folder"
)

// patience replaces the few seconds after which the SDK takes a workflow for stuck, as a busy machine can exceed them.
const patience = 5 * time.Minute

func newEnvironment(do func(context.Context, step) (int64, error)) *testsuite.TestWorkflowEnvironment {
	var suite testsuite.WorkflowTestSuite
	suite.SetLogger(log.NewStructuredLogger(slog.New(slog.DiscardHandler)))
	env := suite.NewTestWorkflowEnvironment()
	env.SetTestTimeout(patience)
	env.SetWorkerOptions(worker.Options{DeadlockDetectionTimeout: patience})
	register(env, do)
	return env
}

// A meter counts the activities that one run of the workflow schedules, and how many are pending at most.
type meter struct {
	interceptor.WorkerInterceptorBase
	interceptor.WorkflowOutboundInterceptorBase
	scheduled, mostPending int
	pending                []workflow.Future
}

type metered struct {
	interceptor.WorkflowInboundInterceptorBase
	meter *meter
}

func (m *meter) InterceptWorkflow(_ workflow.Context, next interceptor.WorkflowInboundInterceptor) interceptor.WorkflowInboundInterceptor {
	return &metered{interceptor.WorkflowInboundInterceptorBase{Next: next}, m}
}

func (m *metered) Init(outbound interceptor.WorkflowOutboundInterceptor) error {
	m.meter.Next = outbound
	return m.Next.Init(m.meter)
}

func (m *meter) ExecuteActivity(ctx workflow.Context, name string, args ...any) workflow.Future {
	result := m.Next.ExecuteActivity(ctx, name, args...)
	m.pending = append(slices.DeleteFunc(m.pending, workflow.Future.IsReady), result)
	m.scheduled, m.mostPending = m.scheduled+1, max(m.mostPending, len(m.pending))
	return result
}

func TestManyPiecesStayWithinTemporalsLimits(t *testing.T) {
	if testing.Short() {
		t.Skip("it does thousands of tasks")
	}
	const (
		maxPending, maxEvents, maxBytes  = 2000, 51_200, 50 << 20
		eventsPerActivity, bytesPerEvent = 6, 300 // with a workflow task of its own; without payloads
	)
	pieces := 3 * tasksPerRun // every run after the second is like the second
	if os.Getenv("BOARDMILL_TEST_CLUSTER") == "" {
		pieces = tasksPerRun // the full size takes some seconds; scripts/check-cluster runs it
	}
	order := folder.Order{Folder: strings.Repeat("f", 1024), Dir: strings.Repeat("d", 1024), Tasks: []int{0, 1200, 1, pieces, 1}}
	var stages [5]atomic.Int64
	times := make([]atomic.Int32, pieces)
	do := func(_ context.Context, s step) (int64, error) {
		for stage := range s.Stage {
			if stages[stage].Load() != int64(order.Tasks[stage]) {
				t.Errorf("stage %d has begun before stage %d is done", s.Stage, stage)
			}
		}
		if stages[s.Stage].Add(1); s.Stage != 3 {
			return 0, nil
		}
		times[s.Task].Add(1)
		return 7, nil
	}
	next, done := step{Order: order}, int64(0)
	for runs := 1; ; runs++ {
		env, m := newEnvironment(do), new(meter)
		env.SetWorkerOptions(worker.Options{DeadlockDetectionTimeout: patience, Interceptors: []interceptor.WorkerInterceptor{m}})
		env.ExecuteWorkflow(workflowName, next, done)
		input, err := converter.GetDefaultDataConverter().ToPayload(next)
		if err != nil {
			t.Fatal(err)
		}
		events := 10 + eventsPerActivity*m.scheduled
		if size := events*bytesPerEvent + m.scheduled*input.Size(); m.scheduled == 0 || m.mostPending > maxPending || events > maxEvents || size > maxBytes {
			t.Fatalf("run %d: %d pending activities, up to %d events and %d bytes", runs, m.mostPending, events, size)
		}
		if again, continues := errors.AsType[*workflow.ContinueAsNewError](env.GetWorkflowError()); continues {
			if err := converter.GetDefaultDataConverter().FromPayloads(again.Input, &next, &done); err != nil {
				t.Fatal(err)
			}
			continue
		}
		answer, err := env.QueryWorkflow(progressQuery)
		if err = errors.Join(env.GetWorkflowError(), err); err != nil || answer.Get(&done) != nil || done != int64(7*pieces) || stages[4].Load() != 1 {
			t.Fatalf("ended with %v after %d bytes", err, done)
		}
		t.Logf("%d runs; the last had %d activities, %d of them pending at once", runs, m.scheduled, m.mostPending)
		break
	}
	for i := range times {
		if n := times[i].Load(); n != 1 {
			t.Fatalf("piece %d was done %d times", i, n)
		}
	}
}

func TestFailedTasks(t *testing.T) {
	for name, c := range map[string]struct {
		err                 error
		failures, wantTries int32
		completes           bool
	}{
		"passing":  {errors.New("the disk is full"), 3, 4, true},
		"unending": {errors.New("the disk is full"), 99, maxAttempts, false},
		"lasting":  {temporal.NewNonRetryableApplicationError("it has changed", "", nil), 99, 1, false},
	} {
		var tries atomic.Int32
		var completed atomic.Bool
		env := newEnvironment(func(_ context.Context, s step) (int64, error) {
			if completed.Store(s.Stage == 1); s.Task == 2 && tries.Add(1) <= c.failures {
				return 0, c.err
			}
			return 0, nil
		})
		env.ExecuteWorkflow(workflowName, step{Order: folder.Order{Tasks: []int{5, 1}}}, 0)
		if err := env.GetWorkflowError(); (err == nil) != c.completes || completed.Load() != c.completes || tries.Load() != c.wantTries {
			t.Errorf("%s: %d tries, and the error %v", name, tries.Load(), err)
		}
	}
}
