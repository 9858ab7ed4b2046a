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
	// stopPatience is how long stopping a run may take, also after an interrupt.
	stopPatience = 30 * time.Second
	stopComment  = "wobump no longer needs this run."
)

// A planned run is a plan-only run that is over. Without a plan, its findings say why.
type planned struct {
	url        string
	plan       *plan.Plan
	hasChanges bool
	// errored is set if Terraform itself failed.
	errored  bool
	findings Findings
}

// plan makes a plan-only run and reads its plan. It stops a run that has not ended by then.
func (o organization) plan(ctx context.Context, w *remote.Workspace, message string, values []remote.RunValue, read func(plan.Source) proof.Reading) planned {
	// An interrupt waits for the answer, since only a run whose id is known can be stopped. A second
	// copy, after an answer that was lost, ends by itself.
	st, f := ask(ctx, o.service, func() (remote.PlanOnlyRun, error) {
		return o.api.CreatePlanOnlyRun(context.WithoutCancel(ctx), w.ID, message, values)
	})
	switch {
	case f != nil && (f.Kind == remote.Refused || f.Kind == remote.Conflict):
		return planned{findings: findingf(Unchecked, reason.RunRefused, "HCP Terraform refused to create a plan-only run in %s (%s). Start one there to see why.", w.Name, f.Cause)}
	case f != nil:
		return planned{findings: terraformFailed(f, "queue a run")}
	}
	run := planned{url: runURL(w, st.ID)}
	if !st.PlanOnly {
		run.findings = findingf(Unchecked, reason.RunRefused, "The server made an ordinary run of a plan-only one, so wobump did not let it go on.")
		run.findings = append(run.findings, o.stop(ctx, st.ID, run.url, true)...)
		return run
	}
	if st, run.findings = o.follow(ctx, st); run.findings == nil {
		o.conclude(ctx, st, &run, read)
	}
	if !st.Phase.Final() {
		run.findings = append(run.findings, o.stop(ctx, st.ID, run.url, false)...)
	}
	return run
}

func runURL(w *remote.Workspace, id string) string { return w.URL + "/runs/" + id }

// follow polls a run until it has ended or waits for a person. It sits out an outage, since the run goes on.
func (o organization) follow(ctx context.Context, st remote.PlanOnlyRun) (remote.PlanOnlyRun, Findings) {
	began := time.Now()
	inTime, cancel := context.WithTimeout(ctx, o.limits.RunTimeout)
	defer cancel()
	var outage *remote.Failure
	for sleep(inTime, min(max(time.Since(began)/4, o.limits.PollInterval), 5*o.limits.PollInterval)) {
		next, err := o.api.PlanOnlyRun(inTime, st.ID)
		switch f := failure(err); {
		case f == nil:
			o.service.answered()
			if st, outage = next, nil; st.Phase.Final() || st.Phase == remote.PhaseDecision {
				return st, nil
			}
		case !f.Temporary():
			return st, terraformFailed(f, "follow its run")
		case inTime.Err() == nil:
			outage = f
		}
	}
	switch {
	case ctx.Err() != nil:
		return st, interrupted()
	case outage != nil:
		return st, terraformFailed(outage, "follow its run")
	}
	return st, findingf(Unchecked, RunTimedOut, "The plan-only run did not end within %s. The organization's run slots may be taken; try again, or raise --timeout.", o.limits.RunTimeout)
}

// conclude takes a run that will go no further by itself.
func (o organization) conclude(ctx context.Context, st remote.PlanOnlyRun, run *planned, read func(plan.Source) proof.Reading) {
	switch stopped := st.Phase == remote.PhaseErrored || st.Phase == remote.PhaseDecision; {
	case st.Phase == remote.PhaseCanceled || st.Phase == remote.PhaseDiscarded:
		run.findings = findingf(Unchecked, reason.RunCanceled, "Somebody stopped the plan-only run. Try again.")
		return
	case st.Phase == remote.PhaseErrored && !st.Planned:
		run.errored = true
		run.findings = findingf(Fault, reason.RunErrored, "The plan fails, so expect a rotation's to fail too. Read the run's log. "+
			"A common cause is a required input that no workspace variable supplies, such as one that people pass with -var.")
		return
	case stopped:
		run.findings = findingf(Fault, reason.Policy, "A policy or a run task stops the run, and wobump never overrides one. Read its result in the run.")
		if !st.Planned {
			return
		}
	}
	var trouble Findings
	run.plan, trouble = o.read(ctx, st.Run, read)
	run.hasChanges, run.findings = st.HasChanges, append(run.findings, trouble...)
}

func (o organization) read(ctx context.Context, st remote.Run, read func(plan.Source) proof.Reading) (*plan.Plan, Findings) {
	for absences := 0; ; absences++ {
		src, f := ask(ctx, o.service, func() (plan.Source, error) { return o.api.Plan(ctx, st) })
		if f != nil {
			return nil, terraformFailed(f, "read the plan")
		}
		switch reading := read(src); {
		case reading.Plan != nil:
			return reading.Plan, nil
		case !reading.Absent || absences == guard.PlanPatience:
			return nil, findingf(Unchecked, reason.PlanUnreadable, "The plan %s, so wobump cannot tell what it does. The guard would hold such a rotation.", reading.Why)
		}
		sleep(ctx, o.limits.PollInterval)
	}
}

// stop ends a run of ours. A plan-only one blocks nothing, and gets one try. An ordinary one would
// block its workspace, so it is followed to its end.
func (o organization) stop(ctx context.Context, id, url string, ordinary bool) Findings {
	ctx, cancel := context.WithTimeout(context.WithoutCancel(ctx), stopPatience)
	defer cancel()
	for {
		st, err := o.api.PlanOnlyRun(ctx, id)
		switch {
		case err != nil:
		case st.Phase.Final():
			return nil
		case st.Phase == remote.PhasePlanning:
			err = o.api.Cancel(ctx, id, stopComment)
		default:
			err = o.api.Discard(ctx, id, stopComment)
		}
		switch {
		case !ordinary && err == nil:
			return nil
		case !ordinary:
			return findingf(Warning, RunNotCanceled, "The plan-only run could not be stopped. It blocks no other run, and applies nothing.")
		case !sleep(ctx, o.limits.PollInterval):
			return findingf(Unchecked, RunNotCanceled, "That run could not be stopped, and blocks the workspace. Discard it, and do not confirm it: %s", url)
		}
	}
}
