package rotation

import (
	"cmp"
	"fmt"
	"time"

	"github.com/wobump/wobump/internal/agenda"
	"github.com/wobump/wobump/internal/bump"
	"github.com/wobump/wobump/internal/check"
	"github.com/wobump/wobump/internal/follow"
	"github.com/wobump/wobump/internal/guard"
	"github.com/wobump/wobump/internal/lists"
	"github.com/wobump/wobump/internal/manual"
	"github.com/wobump/wobump/internal/phrase"
	"github.com/wobump/wobump/internal/proof"
	"github.com/wobump/wobump/internal/reason"
	"github.com/wobump/wobump/internal/record"
	"github.com/wobump/wobump/internal/ref"
	"github.com/wobump/wobump/internal/remote"
	"github.com/wobump/wobump/internal/reread"
	"github.com/wobump/wobump/internal/start"
)

const (
	// keptMarkers is small, since a request that lands twice does so soon.
	keptMarkers = 8
	// keptUnanswered is large, since a request without an answer may land after many later runs.
	keptUnanswered = 100
)

// Prepare takes the workspace with its variables as read back after the writes, and stores the marker of the run to
// create. It returns no request if there is none to create, and a failure if the counters are not as
// they were written. The next start then writes them again.
func (u *WorkspaceUnit) Prepare(s remote.WorkspaceSnapshot, creator string) (*remote.RunRequest, *remote.Failure) {
	readBack := s.Variables.Feeding()
	wereIntact := lists.Keep(u.Configured(), func(b *record.Binding) bool { return b.Lowered == nil })
	u.observe(readBack)
	members := lists.Keep(start.Starters(&u.WorkspaceRows), func(r *record.Rotation) bool { return r.Bump != nil && !r.Bump.NeedsNewTarget })
	if members = u.blockContested(members, readBack); len(members) == 0 {
		return nil, nil
	}
	if f := bump.NotKept(members, readBack); f != nil {
		return nil, f
	}
	for _, b := range wereIntact {
		if b.Lowered != nil {
			return nil, &remote.Failure{Cause: fmt.Sprintf("%s was lowered while the run was being prepared", b.Settings.Counter)}
		}
	}
	if u.Compare(s.Workspace(u.Key), s); u.Code.CompareDue {
		return nil, nil
	}
	run, request := follow.NewRun(&u.WorkspaceRows, members, record.Marker{Text: u.Tx.NewID(), Creator: creator})
	u.Run, u.Markers = run, append(lists.Last(u.Markers, keptMarkers-1), run.Marker)
	return request, nil
}

// blockContested blocks the rotations whose counter somebody keeps setting back, and returns the others.
func (u *WorkspaceUnit) blockContested(rotations []*record.Rotation, readBack remote.Feeding) (others []*record.Rotation) {
	faults := map[string]*reason.Fault{}
	for _, r := range rotations {
		c := r.Settings.Counter
		fault, decided := faults[c.String()]
		if !decided {
			var history record.CounterHistory
			history, fault = bump.Contested(&u.WorkspaceRows, r, readBack)
			u.remember(c, history)
			faults[c.String()] = fault
		}
		if fault == nil {
			others = append(others, r)
		} else {
			u.Tx.move(r, record.Progress{State: record.Blocked, Reason: fault.Reason, Message: fault.Message + phrase.ThenRetry(r.ID)})
		}
	}
	return others
}

// Created takes the run that HCP Terraform made from the prepared request.
func (u *WorkspaceUnit) Created(created remote.Run) {
	*u.Run = follow.Created(&u.WorkspaceRows, created)
	for _, r := range u.Members() {
		r.RunID, r.RunURL = created.ID, u.RunURL(created.ID)
		r.Bump.Replan, r.Bump.StoppedByFreeze, r.Bump.Ran = nil, false, true
		u.Tx.recordRotation(r, record.RunCreated, r.RunURL)
	}
}

// NotCreated takes the failure of the prepared request.
func (u *WorkspaceUnit) NotCreated(f *remote.Failure) {
	if f.Kind == remote.Unclear {
		u.Run.PollAt, u.TwinsSince = u.Now.Add(follow.FindDelay), u.Now
		return
	}
	refused := follow.Refused(&u.WorkspaceRows, f)
	if refused {
		// A retry gets the same patience again.
		u.Outage = nil
	}
	for _, r := range u.Members() {
		switch {
		case f.Kind == remote.Denied || f.Kind == remote.Forbidden:
			u.block(r.Settings.Counter, check.Denial(f, "queue a run"))
		case refused:
			message := "HCP Terraform refused to create the run (" + f.Cause + "). Fix the cause." + phrase.ThenRetry(r.ID)
			u.Tx.move(r, record.Progress{State: record.Failed, Reason: reason.RunRefused, Message: message})
		}
	}
	u.Run = nil
}

// Searched takes the workspace's latest runs, newest first, after a request that had no clear answer.
// If our run is not among them, its rotations start again, and it is a twin should it come late.
func (u *WorkspaceUnit) Searched(runs []remote.Run) {
	u.TwinsSince, u.Unanswered = u.Now, append(lists.Last(u.Unanswered, keptUnanswered-1), u.Run.Marker)
	ours, found := follow.Find(u.Run, runs)
	if !found {
		u.Run = nil
		return
	}
	u.Created(ours)
	u.Run.Waited, u.Run.PollAt = true, u.Now
}

// SawTwin keeps the watch for twins going, since one that is planning cannot be discarded yet.
func (u *WorkspaceUnit) SawTwin() {
	if u.Now.Sub(u.TwinsSince) > agenda.TwinWatch/2 {
		u.TwinsSince = u.Now
	}
}

// DiscardedTwin records that a twin was discarded.
func (u *WorkspaceUnit) DiscardedTwin(id string) {
	w := u.Resolved()
	u.Tx.Record(record.Entry{
		Actor: ref.ActorSelf, Action: record.TwinDiscarded, Workspace: ref.Workspace(cmp.Or(w.Name, w.Key)), Resolved: w, RunID: id,
		Message: "wobump discarded an extra run of its own. Its request to create a run had reached HCP Terraform twice, or late.",
	})
}

// Polled takes what HCP Terraform says of our run's configuration.
func (u *WorkspaceUnit) Polled(seen remote.Run) { u.Run.Configuration = seen.Configuration }

// Judge stores the guard's verdict on our run's plan, unless more must first be known of the run's code.
func (u *WorkspaceUnit) Judge(seen remote.Run, reading proof.Reading) {
	if reread.ForRun(&u.WorkspaceRows, seen.Configuration) || guard.WantsRuns(&u.WorkspaceRows, seen) {
		return
	}
	v := guard.Judge(&u.WorkspaceRows, reading)
	if v == nil {
		u.Run.PlanMisses++
		return
	}
	if u.Run.Verdict = v; seen.Phase.Final() {
		v.RetryAt = time.Time{}
	}
	if len(v.Dependencies) > 0 {
		u.Dependencies = record.Dependencies{Configuration: u.Run.Configuration, Of: v.Addresses(), On: v.Dependencies}
	}
	if guard.HasUnappliedCode(&u.WorkspaceRows) {
		u.Applied.NeverUpTo = u.Run.ID
	}
	for _, r := range u.Undelivered() {
		u.notePlanned(r, v.To[r.ID])
	}
}

// notePlanned takes the addresses at which our run's plan delivers a rotation.
func (u *WorkspaceUnit) notePlanned(r *record.Rotation, addresses []string) {
	whole := len(u.Run.Targets) == 0
	// A targeted plan does not show all that must get a renewal's password.
	if whole || !r.Settings.Produces() {
		r.Bump.Planned = lists.Union(r.Bump.Planned, addresses)
	}
	if b := u.Binding(r.BindingID); whole && b != nil && len(addresses) > 0 {
		b.LastPlan, r.PlanErrored = record.LastPlan{Target: r.Bump.To, Addresses: addresses, Resources: r.Settings.Resources, Stale: u.Run.Waited}, false
	}
}

// Follow takes what HCP Terraform says of our run, and returns what to do with it. Commit before doing that.
func (u *WorkspaceUnit) Follow(seen remote.Run, ahead follow.Queue) follow.Act {
	act, run := follow.Decide(&u.WorkspaceRows, seen, ahead)
	if run.Approved && !u.Run.Approved {
		for _, r := range u.Members() {
			u.Tx.recordRotation(r, record.RunConfirmed, run.Verdict.Message)
		}
	}
	if proof.NewlyConfirmedByOther(u.Run, seen) {
		run.ConfirmedByOther = true
		by := manual.Request{Actor: cmp.Or(proof.Confirmer(u.Run, seen), ref.ActorUnnamedUser)}
		for _, r := range u.Members() {
			u.Tx.Record(entryOf(r, by, record.RunConfirmedByPerson, "The run was confirmed in HCP Terraform."))
		}
	}
	*u.Run = run
	return act
}
