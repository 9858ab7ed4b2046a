package rotation

import (
	"time"

	"github.com/wobump/wobump/internal/guard"
	"github.com/wobump/wobump/internal/record"
	"github.com/wobump/wobump/internal/remote"
	"github.com/wobump/wobump/internal/reread"
)

// Sighted takes what HCP Terraform shows of the workspace. Any news, apart from our own run, makes a closer look due.
func (u *WorkspaceUnit) Sighted(w *remote.Workspace) {
	sighting := record.SightingOf(w)
	if u.Run != nil && sighting.Run.ID == u.Run.ID {
		u.Sighting.Run = sighting.Run
	}
	if sighting.Run.ID != u.Sighting.Run.ID {
		u.outdateLastPlans()
	}
	if sighting != u.Sighting {
		u.Sighting, u.Code.CompareDue = sighting, true
	}
	u.URL, u.OwnKey = w.URL, w.OwnKey
	u.noteApplied(w.Current)
}

func (u *WorkspaceUnit) outdateLastPlans() {
	for _, b := range u.Bindings {
		b.LastPlan.Stale = len(b.LastPlan.Addresses) > 0
	}
}

func (u *WorkspaceUnit) noteApplied(run remote.Run) {
	if guard.AppliesCode(run) {
		u.Applied = record.AppliedCode{Configuration: run.Configuration}
	}
}

// NotListed takes the workspace's absence from the list of all. That does not prove it gone, so it is asked for by its id.
func (u *WorkspaceUnit) NotListed() { u.Code.CompareDue = true }

// Postpone has the reading of code and of past runs wait, after a call for either has failed.
func (u *WorkspaceUnit) Postpone(wait time.Duration) { u.PostponedUntil = u.Now.Add(wait) }

// Compare stores whether the reading still holds for the workspace, whose variables are in the snapshot.
func (u *WorkspaceUnit) Compare(w *remote.Workspace, s remote.WorkspaceSnapshot) {
	ws := &u.WorkspaceRows
	in := reread.Inputs(ws, w, s)
	if u.Code.CompareDue = reread.Outdated(ws, in); u.Code.CompareDue {
		return
	}
	u.Code.ComparedAt = u.Now
	if counters := reread.Counters(ws, u.Code.Counters); len(counters) > len(u.Code.Counters) {
		u.Code.Counters, u.Code.Inputs = counters, reread.Digest(u.Limits, in, counters)
	}
}

// ModulesCompared takes the registry's answer that it has no other version of the reading's modules.
func (u *WorkspaceUnit) ModulesCompared() { u.Code.ModulesAt = u.Now }
