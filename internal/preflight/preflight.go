// Package preflight finds out, without a server, whether rotations would land, and creates the variables that they need. It
// only orders the calls; packages check, verify, guard and proof decide, as they do for the server.
//
// Whatever could not be read is reported as [Unchecked], so that an outage never looks like a pass. Only code
// is exempt, since unread code blocks no rotation.
package preflight

import (
	"context"
	"time"

	"golang.org/x/sync/errgroup"

	"github.com/wobump/wobump/internal/code"
	"github.com/wobump/wobump/internal/plan"
	"github.com/wobump/wobump/internal/ref"
	"github.com/wobump/wobump/internal/remote"
)

// Terraform is HCP Terraform. Its errors are *remote.Failure. It has no way to apply a run, or to
// change a variable that exists.
type Terraform interface {
	Workspace(ctx context.Context, ref ref.Workspace) (*remote.Workspace, error)
	Workspaces(ctx context.Context, page int) (workspaces []*remote.Workspace, more bool, err error)
	Variables(ctx context.Context, workspaceID string) (remote.Variables, error)
	Sets(ctx context.Context, workspaceID string) (remote.Sets, error)

	CreatePlanOnlyRun(ctx context.Context, workspaceID, message string, values []remote.RunValue) (remote.PlanOnlyRun, error)
	PlanOnlyRun(ctx context.Context, runID string) (remote.PlanOnlyRun, error)
	Plan(ctx context.Context, run remote.Run, read func(plan.Source)) error
	Cancel(ctx context.Context, runID, comment string) error
	Discard(ctx context.Context, runID, comment string) error
}

// A Vault lists versions. Its errors are *remote.Failure.
type Vault interface {
	Versions(ctx context.Context, id ref.Secret) ([]remote.Version, error)
}

// A Reader reads a workspace's code. Its errors are *remote.Failure.
type Reader interface {
	Read(ctx context.Context, in code.Inputs, urgent bool) (*code.Reading, error)
}

// Limits bound the runs and the waiting.
type Limits struct {
	// PollInterval is the first wait between reads of a run. The first retry of a failed call waits half as long.
	PollInterval time.Duration
	MaxRuns      int
	// RunTimeout is how long one plan-only run may take, with its wait for a slot.
	RunTimeout time.Duration
}

// callsAtOnce is enough to use the whole rate limit even when replies are slow.
const callsAtOnce = 16

// Progress is called at the start of a stage. Any goroutine may then call step, once for each of total items, and done is
// called after the last.
type Progress func(stage string, total int) (step, done func())

func runStage[T any](progress Progress, stage string, items []T, atOnce int, do func(T)) {
	step, done := progress(stage, len(items))
	defer done()
	var group errgroup.Group
	group.SetLimit(atOnce)
	for _, item := range items {
		group.Go(func() error { do(item); step(); return nil })
	}
	_ = group.Wait() // No goroutine returns an error.
}

// groupBy keeps the groups in the order in which their keys first appear, so that the output is stable.
func groupBy[T any, K comparable](items []T, key func(T) K) [][]T {
	var groups [][]T
	index := map[K]int{}
	for _, item := range items {
		k := key(item)
		if _, seen := index[k]; !seen {
			index[k], groups = len(groups), append(groups, nil)
		}
		groups[index[k]] = append(groups[index[k]], item)
	}
	return groups
}

// sleep reports whether the time passed before the context ended.
func sleep(ctx context.Context, d time.Duration) bool {
	select {
	case <-time.After(d):
		return true
	case <-ctx.Done():
		return false
	}
}
