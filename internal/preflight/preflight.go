// Package preflight finds out, without a server, whether rotations would land, and creates the
// variables that they need. The rules are those of package rotation; here is only the order of the calls.
//
// Nothing passes for want of an answer. Whatever could not be looked at is [Unchecked].
package preflight

import (
	"context"
	"time"

	"golang.org/x/sync/errgroup"

	"github.com/wobump/wobump/internal/plan"
	"github.com/wobump/wobump/internal/ref"
	"github.com/wobump/wobump/internal/remote"
)

// Terraform is HCP Terraform. Its errors are *remote.Failure. It has no way to apply a run, or to
// change a variable that exists.
type Terraform interface {
	Workspace(ctx context.Context, ref ref.Workspace) (*remote.Workspace, error)
	Variables(ctx context.Context, workspaceID string) (remote.Variables, error)
	PrioritySets(ctx context.Context, workspaceID string) ([]remote.VariableSet, error)
	OrdinarySets(ctx context.Context, workspaceID string) ([]remote.VariableSet, error)

	CreatePlanOnlyRun(ctx context.Context, workspaceID, message string, values []remote.RunValue) (remote.PlanOnlyRun, error)
	PlanOnlyRun(ctx context.Context, runID string) (remote.PlanOnlyRun, error)
	Plan(ctx context.Context, run remote.Run) (plan.Source, error)
	Cancel(ctx context.Context, runID, comment string) error
	Discard(ctx context.Context, runID, comment string) error
}

// A Vault lists versions. Its errors are *remote.Failure.
type Vault interface {
	Versions(ctx context.Context, id ref.Secret) ([]remote.Version, error)
}

// Limits bound the runs and the waiting.
type Limits struct {
	// PollInterval is the first wait between reads of a run. The waits before a retry follow from it.
	PollInterval time.Duration
	MaxRuns      int
	// RunTimeout is how long one plan-only run may take, with its wait for a slot.
	RunTimeout time.Duration
}

// callsAtOnce is enough to fill the rate limit of a distant service.
const callsAtOnce = 16

// Progress begins a stage. Any goroutine calls step for each of total pieces of work, and done follows the last.
type Progress func(stage string, total int) (step, done func())

// each is a stage that does something for every item, a number of them at a time.
func each[T any](progress Progress, stage string, items []T, atOnce int, do func(T)) {
	step, done := progress(stage, len(items))
	defer done()
	var group errgroup.Group
	group.SetLimit(atOnce)
	for _, item := range items {
		group.Go(func() error { do(item); step(); return nil })
	}
	_ = group.Wait() // None fails.
}

// grouped returns the items that share a key together, in the order in which the keys first come.
func grouped[T any, K comparable](items []T, key func(T) K) [][]T {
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
