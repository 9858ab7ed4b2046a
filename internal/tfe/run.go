package tfe

import (
	"cmp"
	"context"
	"net/url"
	"slices"
	"time"

	gotfe "github.com/hashicorp/go-tfe"

	"github.com/wobump/wobump/internal/plan"
	"github.com/wobump/wobump/internal/remote"
)

// A run that starts later than maxStartDelay after its creation has waited in the workspace's queue.
// The delay allows for times that are given in whole seconds.
const maxStartDelay = 3 * time.Second

// beforePlan are the statuses of a run that has yet to get a run slot.
var beforePlan = []string{"pending", "fetching", "fetching_completed", "pre_plan_running", "pre_plan_awaiting_decision", "pre_plan_completed", "queuing", "plan_queued"}

type runObject struct {
	ID         string `json:"id"`
	Attributes struct {
		Status      string    `json:"status"`
		Message     string    `json:"message"`
		AutoApply   bool      `json:"auto-apply"`
		PlanOnly    bool      `json:"plan-only"`
		RefreshOnly bool      `json:"refresh-only"`
		Destroy     bool      `json:"is-destroy"`
		HasChanges  bool      `json:"has-changes"`
		Targets     []string  `json:"target-addrs"`
		CreatedAt   time.Time `json:"created-at"`
		Actions     struct {
			Confirmable bool `json:"is-confirmable"`
		} `json:"actions"`
		Times map[string]time.Time `json:"status-timestamps"`
		// The variables' values are not decoded, since people pass secrets that way.
		Variables []struct {
			Key string `json:"key"`
		} `json:"variables"`
	} `json:"attributes"`
	Relationships struct {
		Plan          relation `json:"plan"`
		Apply         relation `json:"apply"`
		CreatedBy     relation `json:"created-by"`
		ConfirmedBy   relation `json:"confirmed-by"`
		Configuration relation `json:"configuration-version"`
	} `json:"relationships"`
}

// A stageObject is a run's plan or its apply.
type stageObject struct {
	ID         string `json:"id"`
	Attributes struct {
		Status  string `json:"status"`
		Add     *int   `json:"resource-additions"`
		Change  *int   `json:"resource-changes"`
		Destroy *int   `json:"resource-destructions"`
		Import  *int   `json:"resource-imports"`
		Invoke  *int   `json:"action-invocations"`
		Times   struct {
			Finished time.Time `json:"finished-at"`
		} `json:"status-timestamps"`
	} `json:"attributes"`
}

// stageWith returns the included plan or apply with an id, or the zero value.
func stageWith(id string, included []stageObject) stageObject {
	if i := slices.IndexFunc(included, func(s stageObject) bool { return s.ID == id }); i >= 0 {
		return included[i]
	}
	return stageObject{}
}

// phase treats a status that it does not know as one that the run will leave without help.
func (r runObject) phase() remote.Phase {
	switch r.Attributes.Status {
	case "pending":
		return remote.PhaseWaiting
	case "policy_override", "tf_policy_override", "pre_plan_awaiting_decision", "post_plan_awaiting_decision", "pre_apply_awaiting_decision":
		return remote.PhaseDecision
	case "planned_and_saved":
		return remote.PhaseSaved
	case "confirmed", "pre_apply_running", "pre_apply_completed", "queuing_apply", "apply_queued", "applying", "post_apply_running", "post_apply_completed":
		return remote.PhaseApplying
	case "applied":
		return remote.PhaseApplied
	case "planned_and_finished":
		return remote.PhaseNoChanges
	case "errored", "policy_soft_failed":
		return remote.PhaseErrored
	case "discarded":
		return remote.PhaseDiscarded
	case "canceled", "force_canceled":
		return remote.PhaseCanceled
	}
	switch {
	case r.Attributes.Actions.Confirmable:
		return remote.PhaseConfirmable
	case !r.earliest("confirmed-at").IsZero():
		// A run can be fetching or queuing again on its way to the apply.
		return remote.PhaseApplying
	}
	return remote.PhasePlanning
}

// earliest returns the earliest of some of the run's times, or zero if it has none of them.
func (r runObject) earliest(names ...string) (first time.Time) {
	for _, name := range names {
		if t := r.Attributes.Times[name]; !t.IsZero() && (first.IsZero() || t.Before(first)) {
			first = t
		}
	}
	return first
}

// status returns the run, with what its plan and its apply add if they are included.
func (r runObject) status(included []stageObject) remote.Run {
	run := r.ownStatus()
	planned, applied := stageWith(run.PlanID, included).Attributes, stageWith(run.ApplyID, included).Attributes
	run.Planned = run.Planned || planned.Status == "finished"
	run.Counts = plan.Counts{Add: planned.Add, Change: planned.Change, Destroy: planned.Destroy, Import: planned.Import, Invoke: planned.Invoke}
	switch {
	case run.Phase == remote.PhaseCanceled && applied.Status == "finished":
		// Only its post-apply tasks were canceled.
		run.Phase, run.Confirmed, run.AppliedAt = remote.PhaseApplied, true, cmp.Or(applied.Times.Finished, r.earliest("post-apply-running-at", "canceled-at", "force-canceled-at"))
	case run.Phase != remote.PhaseErrored:
	case applied.Status == "errored":
		run.ErroredIn = remote.StageApply
	case planned.Status == "errored":
		run.ErroredIn = remote.StagePlan
	default:
		run.ErroredIn = remote.StageOther
	}
	return run
}

func (r runObject) ownStatus() remote.Run {
	phase := r.phase()
	// A run has its plan-queueable-at while it is still pending, so that is not among these.
	started := r.earliest("fetching-at", "pre-plan-running-at", "queuing-at", "plan-queued-at", "planning-at")
	confirmed := phase == remote.PhaseApplying || phase == remote.PhaseApplied || !r.earliest("confirmed-at", "apply-queued-at", "applying-at").IsZero()
	partial := r.Attributes.PlanOnly || r.Attributes.RefreshOnly || r.Attributes.Destroy || len(r.Attributes.Targets) > 0
	return remote.Run{
		ID: r.ID, Message: r.Attributes.Message, Creator: r.Relationships.CreatedBy.id, CreatedAt: r.Attributes.CreatedAt,
		Phase: phase, AutoApply: r.Attributes.AutoApply, Targeted: len(r.Attributes.Targets) > 0,
		Configuration: r.Relationships.Configuration.id, Ordinary: !partial, OwnVariables: len(r.Attributes.Variables) > 0,
		Delayed: started.Sub(r.Attributes.CreatedAt) > maxStartDelay,
		Started: confirmed || !slices.Contains(beforePlan, r.Attributes.Status), Queued: r.Attributes.Status == "plan_queued",
		QueuedAt: r.earliest("plan-queued-at"), PlanningAt: r.earliest("planning-at"),
		PlanID: r.Relationships.Plan.id, ApplyID: r.Relationships.Apply.id, Planned: confirmed || phase == remote.PhaseConfirmable, Confirmed: confirmed,
		Confirmer:  remote.User{ID: r.Relationships.ConfirmedBy.id},
		ApplyingAt: r.earliest("applying-at"), AppliedAt: r.earliest("applied-at"), DiscardedAt: r.earliest("discarded-at"),
	}
}

// Run implements engine.Terraform.
func (c *Client) Run(ctx context.Context, id string) (remote.Run, error) {
	run, err := c.PlanOnlyRun(ctx, id)
	return run.Run, err
}

// PlanOnlyRun is Run with the further fields that matter for a plan-only run.
func (c *Client) PlanOnlyRun(ctx context.Context, id string) (remote.PlanOnlyRun, error) {
	reply, err := get[struct {
		Data     runObject     `json:"data"`
		Included []stageObject `json:"included"`
	}](ctx, c, "reading the run", "runs/"+url.PathEscape(id), url.Values{"include": {"plan,apply"}})
	if err != nil {
		return remote.PlanOnlyRun{}, err
	}
	if reply.Data.ID != id {
		return remote.PlanOnlyRun{}, &remote.Failure{Cause: "reading the run: the reply contains no run"}
	}
	run := reply.Data.status(reply.Included)
	return remote.PlanOnlyRun{Run: run, PlanOnly: reply.Data.Attributes.PlanOnly, HasChanges: reply.Data.Attributes.HasChanges}, nil
}

// Runs implements engine.Terraform.
func (c *Client) Runs(ctx context.Context, workspaceID string, page int) ([]remote.Run, bool, error) {
	listed, err := getPage[runObject, stageObject](ctx, c, "listing the runs", workspacePath(workspaceID)+"/runs", url.Values{"include": {"apply"}}, page)
	if err != nil {
		return nil, false, err
	}
	runs := make([]remote.Run, len(listed.Data))
	for i, r := range listed.Data {
		runs[i] = r.status(listed.Included)
	}
	return runs, listed.more(), nil
}

// CreateRun implements engine.Terraform.
func (c *Client) CreateRun(ctx context.Context, workspaceID string, req remote.RunRequest) (remote.Run, error) {
	return call(ctx, "creating the run", func(ctx context.Context) (remote.Run, error) {
		run, err := c.api.Runs.Create(ctx, gotfe.RunCreateOptions{
			Workspace: &gotfe.Workspace{ID: bare(workspaceID)}, Message: &req.Message, TargetAddrs: req.Targets,
			AutoApply: new(false), // Left out, it would be the workspace's own setting.
		})
		if err != nil {
			return remote.Run{}, err
		}
		if run.ID == "" {
			return remote.Run{}, &remote.Failure{Cause: "the reply contains no run"}
		}
		return remote.Run{ID: run.ID, Phase: remote.PhaseWaiting, AutoApply: run.AutoApply}, nil
	})
}

// Apply implements engine.Terraform.
func (c *Client) Apply(ctx context.Context, runID, comment string) error {
	return do(ctx, "applying the run", func(ctx context.Context) error {
		return c.api.Runs.Apply(ctx, runID, gotfe.RunApplyOptions{Comment: &comment})
	})
}

// Discard implements engine.Terraform.
func (c *Client) Discard(ctx context.Context, runID, comment string) error {
	return do(ctx, "discarding the run", func(ctx context.Context) error {
		return c.api.Runs.Discard(ctx, runID, gotfe.RunDiscardOptions{Comment: &comment})
	})
}
