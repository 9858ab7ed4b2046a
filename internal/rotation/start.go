package rotation

import (
	"cmp"
	"fmt"
	"slices"
	"strings"
	"time"

	"github.com/wobump/wobump/internal/lists"
	"github.com/wobump/wobump/internal/phrase"
)

const (
	// findDelay gives an unanswered request time to land before a scarce run list is spent on it.
	findDelay = 5 * time.Second
	// quickStart is less than anybody's run takes to plan and apply. If starting ours took longer,
	// one may have come and gone since the bump.
	quickStart = 20 * time.Second
	// Any request may land twice, soon. One without an answer may land after many later runs.
	keptMarkers    = 8
	keptUnanswered = 100
)

// A Marker tells a run of ours from all others.
type Marker struct {
	// Text is random, and stands in the run's message.
	Text string `json:"text"`
	// Creator is the token's user, if known. Anybody can copy a message.
	Creator string `json:"creator,omitempty"`
}

// Marks reports whether a run was created with this marker.
func (m Marker) Marks(st RunStatus) bool {
	return strings.Contains(st.Message, m.Text) && (m.Creator == "" || st.Creator == "" || m.Creator == st.Creator)
}

// Prepare takes the variables as read back after the writes, and stores the marker of the run to
// create. It returns nil if there is none to create, and a failure if a write has not held
// or a counter has just been lowered. The next start raises either.
func (u *WorkspaceUnit) Prepare(readBack Variables, creator string) (*RunRequest, *Failure) {
	intact := lists.Keep(u.configured(), func(b *Binding) bool { return b.Lowered == nil })
	u.observe(readBack)
	members := lists.Keep(u.starters(), func(r *Rotation) bool { return r.Bump != nil && !r.Bump.Spent })
	if len(members) == 0 {
		return nil, nil
	}
	run := &Run{
		Marker: Marker{Text: u.NewID(), Creator: creator}, MarkedAt: u.Now, Targets: targets(members),
		PollAt: u.Now.Add(findDelay), Showing: Showing{Running, Queued, queuedMessage},
		Waited: u.Reviewed.Unfinished != "",
	}
	var secrets []string
	for _, r := range members {
		if value, ok := readBack.Counter(r.Settings.Counter); !ok || value != r.Bump.To {
			return nil, &Failure{Cause: fmt.Sprintf("%s did not keep the number written to it", r.Settings.Counter)}
		}
		run.Members, secrets = append(run.Members, r.ID), append(secrets, string(r.Settings.Secret))
	}
	for _, b := range intact {
		if b.Lowered != nil {
			return nil, &Failure{Cause: fmt.Sprintf("%s was lowered while the run was being prepared", b.Settings.Counter)}
		}
	}
	u.Run = run
	u.Markers = append(lists.Last(u.Markers, keptMarkers-1), run.Marker)
	return &RunRequest{Message: "wobump " + run.Marker.Text + ": rotate " + phrase.List(lists.Union(secrets), 3), Targets: run.Targets}, nil
}

// targets returns the addresses to which a run for these rotations is limited, if any. A renewal
// begins with a whole plan, since only that shows all who must get its password.
func targets(members []*Rotation) []string {
	var addresses []string
	for _, r := range members {
		switch {
		case r.replans():
			addresses = append(addresses, r.Bump.Replan...)
		case r.Settings.Targeted == TargetedAlways && !r.Settings.Produces():
			for _, p := range r.Settings.Resources {
				addresses = append(addresses, string(p))
			}
		default:
			return nil
		}
	}
	return lists.Union(addresses)
}

// Created takes the run that HCP Terraform made from the prepared request.
func (u *WorkspaceUnit) Created(st RunStatus) {
	run := u.Run
	run.ID, run.PhaseSince, run.PollAt = st.ID, u.Now, u.Now.Add(u.Limits.PollInterval)
	run.Waited = run.Waited || u.Now.Sub(u.LookedAt) > quickStart
	if st.AutoApply {
		run.Unwanted, run.PollAt = RunRefused, u.Now
	}
	for _, r := range u.members() {
		r.RunID, r.RunURL = st.ID, u.runURL(st.ID)
		r.Bump.Replan, r.Bump.Shelved, r.Bump.Ran = nil, false, true
		u.recordRotation(r, ActorSelf, RunCreated, r.RunURL)
	}
}

// NotCreated takes the failure of the prepared request.
func (u *WorkspaceUnit) NotCreated(f *Failure) {
	if f.Kind == Unclear {
		u.Run.PollAt, u.TwinsSince = u.Now.Add(findDelay), u.Now
		return
	}
	for _, r := range u.members() {
		switch f.Kind {
		case Denied, Forbidden:
			u.block(r.Settings.Counter, Denial(f, "queue a run"))
		case Refused, Conflict:
			u.move(r, Failed, RunRefused, "HCP Terraform refused to create the run ("+f.Cause+"). Mend that, then retry.")
		default:
		}
	}
	u.Run = nil
}

// Precedes reports whether a run is too old to be the one that is being searched for.
func (run *Run) Precedes(st RunStatus) bool {
	return st.CreatedAt.Before(run.MarkedAt.Add(-serverSkew))
}

// Searched takes the workspace's latest runs, newest first, after an unclear creation. If ours is
// not among them its rotations go through the start again, and it is a twin should it come late.
func (u *WorkspaceUnit) Searched(runs []RunStatus) {
	u.TwinsSince, u.Unanswered = u.Now, append(lists.Last(u.Unanswered, keptUnanswered-1), u.Run.Marker)
	for _, st := range slices.Backward(runs) {
		if u.Run.Marker.Marks(st) {
			u.Created(st)
			u.Run.Waited, u.Run.PollAt = true, u.Now
			return
		}
	}
	u.Run = nil
}

// MayHaveTwin reports whether the run that holds the workspace is worth reading.
func (u *WorkspaceUnit) MayHaveTwin(w *Workspace) bool {
	return u.Run == nil && w.LockedByRun != "" && len(u.Markers) > 0
}

// IsTwin reports whether a run is an unfinished second copy of one of ours.
func (u *WorkspaceUnit) IsTwin(st RunStatus) bool {
	return !st.Phase.Final() && (u.Run == nil || u.Run.ID != st.ID) &&
		slices.ContainsFunc(slices.Concat(u.Markers, u.Unanswered), func(m Marker) bool { return m.Marks(st) })
}

// SawTwin takes a twin, and reports whether it can be discarded now. One that is planning cannot.
func (u *WorkspaceUnit) SawTwin(st RunStatus) bool {
	if u.Now.Sub(u.TwinsSince) > twinWatch/2 {
		u.TwinsSince = u.Now
	}
	return st.Phase.Discardable()
}

// DiscardedTwin records that a twin was discarded.
func (u *WorkspaceUnit) DiscardedTwin(st RunStatus) {
	home := u.Home()
	u.record(Entry{
		Actor: ActorSelf, Action: TwinDiscarded, Workspace: WorkspaceRef(cmp.Or(home.Name, home.Key)), Home: home, RunID: st.ID,
		Message: "A request to create a run had landed twice, or late.",
	})
}
