package preflight

import (
	"context"
	"time"

	"github.com/wobump/wobump/internal/guard"
	"github.com/wobump/wobump/internal/plan"
	"github.com/wobump/wobump/internal/proof"
	"github.com/wobump/wobump/internal/reason"
	"github.com/wobump/wobump/internal/remote"
)

const (
	// stopTimeout is how long stopping a run may take, even after an interrupt.
	stopTimeout = 30 * time.Second
	stopComment = "wobump no longer needs this run."
)

// A runResult is the outcome of a plan-only run. If it has no plan, its findings say why.
type runResult struct {
	url        string
	plan       *plan.Plan
	hasChanges bool
	// errored is set if Terraform itself failed.
	errored  bool
	findings Findings
}

// plan makes a plan-only run in its turn, and reads its plan. A run that does not end by itself is stopped.
func (o organization) plan(ctx context.Context, w *remote.Workspace, message string, values []remote.RunValue, read func(plan.Source) proof.Reading) runResult {
	turn := o.runs.wait(ctx, w.Pool)
	defer turn.end()
	// An interrupt does not cancel this call, because a run can be stopped only once its id is known. If a lost reply leads to a
	// second run, that one ends by itself.
	state, f := retry(ctx, o.service, func() (remote.PlanOnlyRun, error) {
		return o.api.CreatePlanOnlyRun(context.WithoutCancel(ctx), w.ID, message, values)
	})
	switch {
	case f != nil && (f.Kind == remote.Refused || f.Kind == remote.Conflict || f.Kind == remote.NotReady):
		return runResult{findings: findingf(Unchecked, reason.RunRefused, "HCP Terraform refused to create a plan-only run in %s (%s). To see why, start a plan-only run in that workspace yourself.", w.Name, f.Cause)}
	case f != nil:
		return runResult{findings: terraformFailed(f, "queue a run")}
	}
	run := runResult{url: runURL(w, state.ID)}
	if !state.PlanOnly {
		run.findings = findingf(Unchecked, reason.RunRefused, "wobump asked for a plan-only run, but HCP Terraform created an ordinary run, so wobump did not let it continue.")
		run.findings = append(run.findings, o.stop(ctx, state.ID, run.url, true)...)
		return run
	}
	if state, run.findings = o.follow(ctx, state, turn); run.findings == nil {
		o.readOutcome(ctx, state, &run, func(src plan.Source) proof.Reading {
			src.OwnKey = w.OwnKey
			return read(src)
		})
	}
	if !state.Phase.Final() {
		run.findings = append(run.findings, o.stop(ctx, state.ID, run.url, false)...)
	}
	return run
}

func runURL(w *remote.Workspace, id string) string { return w.URL + "/runs/" + id }

// follow polls a run until it has ended or waits for a person. It keeps polling through an outage, because the run goes on.
func (o organization) follow(ctx context.Context, state remote.PlanOnlyRun, turn *turn) (remote.PlanOnlyRun, Findings) {
	began := time.Now()
	runCtx, cancel := context.WithTimeout(ctx, o.limits.RunTimeout)
	defer cancel()
	var outage *remote.Failure
	for sleep(runCtx, min(max(time.Since(began)/4, o.limits.PollInterval), 5*o.limits.PollInterval)) {
		next, err := o.api.PlanOnlyRun(runCtx, state.ID)
		switch f := asFailure(err); {
		case f == nil:
			o.service.answered()
			turn.saw(next.Run)
			if state, outage = next, nil; state.Phase.Final() || state.Phase == remote.PhaseDecision {
				return state, nil
			}
		case !f.Temporary():
			return state, terraformFailed(f, "follow its run")
		case runCtx.Err() == nil:
			outage = f
		}
	}
	switch {
	case ctx.Err() != nil:
		return state, interrupted()
	case outage != nil:
		return state, terraformFailed(outage, "follow its run")
	}
	return state, findingf(Unchecked, RunTimedOut, "The plan-only run did not finish within %s. All of the organization's run slots may be in use. Try again, or raise --timeout.", o.limits.RunTimeout)
}

// readOutcome fills in the result of a run that has ended or waits for a person.
func (o organization) readOutcome(ctx context.Context, state remote.PlanOnlyRun, run *runResult, read func(plan.Source) proof.Reading) {
	switch {
	case state.Phase == remote.PhaseCanceled || state.Phase == remote.PhaseDiscarded:
		run.findings = findingf(Unchecked, reason.RunCanceled, "Somebody stopped the plan-only run. Try again.")
		return
	case state.Phase == remote.PhaseErrored && !state.Planned:
		run.errored = true
		run.findings = findingf(Fault, reason.RunErrored, "The plan failed, so a rotation would probably fail too. Read the run's log. "+
			"A common cause is a required variable that the workspace does not set, because people pass it with -var.")
		return
	case state.Phase == remote.PhaseErrored || state.Phase == remote.PhaseDecision:
		run.findings = findingf(Fault, reason.Policy, "A policy or a run task stopped the run, and wobump never overrides either. Open the run to see what failed.")
		if !state.Planned {
			return
		}
	}
	var problems Findings
	run.plan, problems = o.readPlan(ctx, state.Run, read)
	run.hasChanges, run.findings = state.HasChanges, append(run.findings, problems...)
}

func (o organization) readPlan(ctx context.Context, state remote.Run, read func(plan.Source) proof.Reading) (*plan.Plan, Findings) {
	for absences := 0; ; absences++ {
		reading, f := retry(ctx, o.service, func() (reading proof.Reading, err error) {
			err = o.api.Plan(ctx, state, func(src plan.Source) { reading = read(src) })
			return reading, err
		})
		if f != nil {
			return nil, terraformFailed(f, "read the plan")
		}
		switch {
		case reading.Plan != nil:
			return reading.Plan, nil
		case !reading.Absent || absences == guard.PlanPatience:
			return nil, findingf(Unchecked, reason.PlanUnreadable, "The plan %s, so wobump cannot tell what it does. wobump would hold a rotation with such a plan.%s", reading.Why, reading.Remedy)
		}
		sleep(ctx, o.limits.PollInterval)
	}
}

// stop cancels or discards a run. A plan-only run blocks nothing, so one try is enough. An ordinary run would block its
// workspace, so stop keeps trying until that has ended.
func (o organization) stop(ctx context.Context, id, url string, ordinary bool) Findings {
	ctx, cancel := context.WithTimeout(context.WithoutCancel(ctx), stopTimeout)
	defer cancel()
	for {
		state, err := o.api.PlanOnlyRun(ctx, id)
		switch {
		case err != nil:
		case state.Phase.Final():
			return nil
		case state.Phase == remote.PhasePlanning:
			err = o.api.Cancel(ctx, id, stopComment)
		default:
			err = o.api.Discard(ctx, id, stopComment)
		}
		switch {
		case !ordinary && err == nil:
			return nil
		case !ordinary:
			return findingf(Warning, RunNotCanceled, "wobump could not stop the plan-only run. You do not need to do anything: it blocks no other run, applies nothing, and ends by itself.")
		case !sleep(ctx, o.limits.PollInterval):
			return findingf(Unchecked, RunNotCanceled, "wobump could not stop that run, and it blocks the workspace. Do not confirm it. Discard it in HCP Terraform: %s", url)
		}
	}
}
