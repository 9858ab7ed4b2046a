package sim

import (
	"context"
	"errors"
	"slices"
	"time"

	"github.com/wobump/wobump/internal/sim/terraform"
)

// RunStatus is a run's status as the API spells it.
type RunStatus string

// The statuses that a run can have here, in the order it can reach them.
const (
	RunPending            RunStatus = "pending"
	RunPlanQueued         RunStatus = "plan_queued"
	RunPlanning           RunStatus = "planning"
	RunPlanned            RunStatus = "planned"
	RunCostEstimating     RunStatus = "cost_estimating"
	RunCostEstimated      RunStatus = "cost_estimated"
	RunPolicyChecking     RunStatus = "policy_checking"
	RunPolicyOverride     RunStatus = "policy_override"
	RunPolicyChecked      RunStatus = "policy_checked"
	RunConfirmed          RunStatus = "confirmed"
	RunApplyQueued        RunStatus = "apply_queued"
	RunApplying           RunStatus = "applying"
	RunPostApplyRunning   RunStatus = "post_apply_running"
	RunApplied            RunStatus = "applied"
	RunPlannedAndFinished RunStatus = "planned_and_finished"
	RunPolicySoftFailed   RunStatus = "policy_soft_failed"
	RunErrored            RunStatus = "errored"
	RunDiscarded          RunStatus = "discarded"
	RunCanceled           RunStatus = "canceled"
)

var errPolicyFailed = errors.New("a mandatory policy failed")

type run struct {
	RunSpec
	id            string
	ws            *Workspace
	byServer      bool
	created       time.Time
	variables     []Variable     // fixed at creation
	configuration *configuration // likewise
	past          bool           // it stands for an apply before the test began

	status      RunStatus
	reached     map[RunStatus]time.Time
	confirmable bool
	accepted    bool   // an action has had its 202 and is yet to take effect
	actedOnBy   string // the user who last confirmed, overrode, discarded or canceled it
	plan        *savedPlan
	planLog     string
	applyLog    string
	awaitsAgent bool // it shows as planning, and no worker has it
	err         error

	// changes and output belong to the model. saved and interrupt belong to the real Terraform.
	changes   []change
	output    *outputChange
	saved     *terraform.Plan
	interrupt context.CancelFunc

	// next is the run's next step, due at that time; nil while it waits for
	// the queue or a person.
	next func()
	due  time.Time
}

func (ws *Workspace) queue(spec RunSpec, byServer bool) *run {
	w := ws.world
	r := &run{
		RunSpec: spec.clone(), id: w.newID("run"), ws: ws, byServer: byServer, created: w.now, variables: ws.effectiveVariables(spec.Variables),
		configuration: ws.current, status: RunPending, reached: map[RunStatus]time.Time{},
	}
	w.runs[r.id] = r
	w.unfinished = append(w.unfinished, r)
	ws.runs = append(ws.runs, r)
	return r
}

func (r *run) become(status RunStatus) {
	r.status, r.reached[status] = status, r.ws.world.now
	r.confirmable, r.accepted, r.next = false, false, nil
}

func (r *run) after(d time.Duration, next func()) {
	r.due, r.next = r.ws.world.now.Add(d), next
}

// passThrough stays in a status just long enough for a client to see it, and then calls next.
func (r *run) passThrough(status RunStatus, next func()) {
	r.become(status)
	r.after(r.ws.world.opts.StepDuration, next)
}

func (r *run) finish(status RunStatus) {
	r.become(status)
	w := r.ws.world
	w.unfinished = slices.DeleteFunc(w.unfinished, func(other *run) bool { return other == r })
}

func (r *run) fail(err error) {
	r.err = err
	r.finish(RunErrored)
}

func (r *run) finished() bool { return !slices.Contains(r.ws.world.unfinished, r) }

// working reports whether a worker has the run, which then takes a run slot.
func (r *run) working() bool {
	return r.status == RunPlanning && !r.awaitsAgent || r.status == RunApplying
}

func (r *run) cancelable() bool {
	return r.status == RunPlanning || r.status == RunApplying || r.status == RunPostApplyRunning
}

func (r *run) startPlan() {
	if !r.awaitsAgent {
		r.become(RunPlanning)
	}
	r.awaitsAgent = false
	r.ws.worker.plan(r)
}

func (r *run) planned(plan *savedPlan, err error) {
	if err != nil {
		r.fail(err)
		return
	}
	r.plan = plan
	// An empty plan is estimated and checked like any other.
	if r.ws.settings.CostEstimation && len(r.Targets) == 0 {
		r.passThrough(RunPlanned, r.estimateCost)
		return
	}
	r.checkPolicy(RunPlanned)
}

func (r *run) estimateCost() {
	r.passThrough(RunCostEstimating, func() { r.checkPolicy(RunCostEstimated) })
}

// checkPolicy goes on from the status in which the stage before it ended.
func (r *run) checkPolicy(from RunStatus) {
	if r.ws.settings.Policy == NoPolicy {
		r.awaitConfirmation(from)
		return
	}
	r.passThrough(from, func() { r.passThrough(RunPolicyChecking, r.endPolicyCheck) })
}

func (r *run) endPolicyCheck() {
	switch r.ws.settings.Policy {
	case PolicySoftFails:
		if r.PlanOnly {
			r.finish(RunPolicySoftFailed)
			return
		}
		r.become(RunPolicyOverride)
	case PolicyHardFails:
		r.fail(errPolicyFailed)
	default:
		r.awaitConfirmation(RunPolicyChecked)
	}
}

// awaitConfirmation waits for confirmation in the status of the run's last stage.
func (r *run) awaitConfirmation(status RunStatus) {
	if r.PlanOnly || !r.hasChanges() {
		r.finish(RunPlannedAndFinished)
		return
	}
	if r.AutoApply && (!r.byServer || r.ws.may(ApplyRuns)) {
		r.passThrough(status, r.confirm)
		return
	}
	r.become(status)
	r.confirmable = true
}

func (r *run) confirm() {
	r.passThrough(RunConfirmed, func() { r.become(RunApplyQueued) })
}

func (r *run) startApply() {
	r.become(RunApplying)
	r.ws.worker.apply(r)
}

func (r *run) applied(err error) {
	if err != nil {
		r.fail(err)
		return
	}
	if task := r.ws.settings.PostApplyTask; task > 0 {
		r.become(RunPostApplyRunning)
		r.after(task, func() { r.finish(RunApplied) })
		return
	}
	r.finish(RunApplied)
}

func (r *run) cancel() {
	if r.working() {
		r.ws.worker.cancel(r)
		return
	}
	r.finish(RunCanceled)
}

// An action is something that a person or the server can do to a run.
type action struct {
	name    string
	allowed func(*run) bool
	take    func(*run)
}

var (
	confirmAction = action{"confirm", func(r *run) bool { return r.confirmable }, (*run).confirm}
	cancelAction  = action{"cancel", (*run).cancelable, (*run).cancel}
	discardAction = action{
		"discard",
		func(r *run) bool { return r.confirmable || r.status == RunPending || r.status == RunPolicyOverride },
		func(r *run) { r.finish(RunDiscarded) },
	}
	overrideAction = action{
		"override",
		func(r *run) bool { return r.status == RunPolicyOverride },
		func(r *run) { r.awaitConfirmation(RunPolicyChecked) },
	}
)

func (a action) possible(r *run) bool { return a.allowed(r) && !r.accepted }
