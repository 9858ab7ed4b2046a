// Package proof answers what an ended run, ours or not, has done for the rotations that it carried:
// which have landed, whose target it has spoiled, and what becomes of the rest.
package proof

import (
	"errors"
	"fmt"
	"slices"

	"github.com/wobump/wobump/internal/lists"
	"github.com/wobump/wobump/internal/plan"
	"github.com/wobump/wobump/internal/record"
	"github.com/wobump/wobump/internal/ref"
	"github.com/wobump/wobump/internal/remote"
)

// A Reading is anybody's plan, or why it is unreadable.
type Reading struct {
	// Plan is nil if it is unreadable.
	Plan *plan.Plan
	// Why completes the sentence "The plan ...".
	Why string
	// Remedy is what a person can do about that, if anything, in whole sentences that each begin with a space.
	Remedy string
	// Absent is set if no plan was served. MayCome is set for that too, and if its download failed.
	Absent, MayCome bool
}

// NotFetched returns the reading of a plan whose download keeps failing.
func NotFetched(err error) Reading {
	return Reading{Why: fmt.Sprintf("could not be fetched (%v)", err), Remedy: " Check that wobump can reach the host that stores plans.", MayCome: true}
}

// Read reads a plan for the version attributes of some rotations.
func Read(src plan.Source, carried []*record.Rotation) Reading {
	var attributes []string
	for _, r := range carried {
		attributes = append(attributes, r.Settings.Attribute)
	}
	p, err := plan.Read(src, lists.Union(attributes))
	switch {
	case err == nil:
		return Reading{Plan: p}
	case !errors.Is(err, plan.ErrAbsent):
		return Reading{Why: err.Error()}
	}
	reading := Reading{Why: err.Error(), Absent: true, MayCome: true}
	switch {
	case src.OwnKey:
		// Such a workspace never serves the full plan.
	case src.AskedForFull:
		reading.Remedy = " For terraform.full_plans, the token must be an admin of the workspace."
	default:
		reading.Remedy = " If your Terraform server has no redacted plans (OTF has none), set terraform.full_plans and make the token an admin of the workspace."
	}
	return reading
}

// Inspect compares a plan with the bumps of some rotations. The findings' effects are in their order.
func Inspect(ws *record.WorkspaceRows, reading Reading, carried []*record.Rotation) (record.Deliveries, plan.Findings) {
	if reading.Plan == nil {
		return record.Deliveries{Unreadable: true}, plan.Findings{}
	}
	bumps := make([]plan.Bump, len(carried))
	for i, r := range carried {
		s := r.Settings
		bumps[i] = plan.Bump{
			Target: r.Bump.To, Secret: string(s.Secret), Attribute: s.Attribute, Earlier: !ws.IsMember(r),
			Resources: s.Resources, AllowChanges: s.AllowChanges, AllowReplace: s.AllowReplace, Renews: s.Produces(),
		}
	}
	findings := reading.Plan.Inspect(bumps)
	d := record.Deliveries{To: map[string][]string{}}
	for i, effect := range findings.Effects {
		if len(effect.Delivered) > 0 {
			d.To[carried[i].ID] = effect.Delivered
		}
		if bumps[i].Renews && len(effect.OwnSecret) > 0 {
			d.Renewed = append(d.Renewed, carried[i].ID)
		}
	}
	return d, findings
}

// Proves reports whether applying one plan lands a rotation.
func Proves(d record.Deliveries, r *record.Rotation, targeted bool) bool {
	delivered := d.To[r.ID]
	switch {
	case len(delivered) == 0 || len(r.Settings.Missed(delivered)) > 0:
		return false
	case r.Bump.Unprovable || !lists.ContainsAll(delivered, r.Bump.InDoubt):
		return false
	case targeted && !lists.ContainsAll(delivered, r.Bump.Planned):
		return false
	case !r.Settings.Produces():
		return true
	case targeted && len(r.Bump.Planned) == 0:
		// Only a whole plan shows all that must get a renewal's password.
		return false
	}
	return slices.Contains(d.Renewed, r.ID)
}

// HalfApplies reports whether applying a plan may send a renewal's password to only some of those that need it.
func HalfApplies(d record.Deliveries, r *record.Rotation, targeted bool) bool {
	maySendPart := len(d.To[r.ID]) > 0 || d.Unreadable && targeted
	return r.Settings.Produces() && maySendPart && !Proves(d, r, targeted)
}

// An Outcome is one ended run, and what its plan did for the rotations that it carried.
type Outcome struct {
	Run     remote.Run
	Ours    bool
	Carried []*record.Rotation
	// Unverified are those that it may have delivered with other code than their bindings are shown to match.
	Unverified []*record.Rotation
	// Bypassed are those whose resources it may have left out, being targeted.
	Bypassed []*record.Rotation
	// Log is set for our run, if that has errored.
	Log Log
	record.Deliveries
}

// Ours returns the outcome of our ended run. One that ended without a plan to judge has no deliveries.
func Ours(ws *record.WorkspaceRows, run remote.Run) Outcome {
	run.Confirmed = run.Confirmed || ws.Run.Approved
	o := Outcome{Run: run, Ours: true, Carried: ws.Undelivered()}
	if ws.Run.Verdict != nil {
		o.Deliveries = ws.Run.Verdict.Deliveries
	} else {
		o.Unreadable = run.Confirmed && run.Phase != remote.PhaseNoChanges
	}
	o.Bypassed = bypassed(ws, o)
	return o
}

// Lands reports whether the run proves a rotation that is still undelivered.
func (o Outcome) Lands(r *record.Rotation) bool {
	return o.Run.Phase == remote.PhaseApplied && r.Undelivered() && !slices.Contains(o.Bypassed, r) && Proves(o.Deliveries, r, o.Run.Targeted)
}

// Spoils reports whether our next run must take a new target for a rotation. A failed apply may have
// saved the number without sending the secret, unverified code may have sent another, and a half-applied
// renewal needs another password.
func (o Outcome) Spoils(r *record.Rotation) bool {
	return o.Run.FailedApply() || slices.Contains(o.Unverified, r) || o.Run.Phase == remote.PhaseApplied && HalfApplies(o.Deliveries, r, o.Run.Targeted)
}

// SendsPart reports whether the run was targeted, and sent a rotation's number without landing it. A later plan would
// show that number only at the other resources, or at none.
func (o Outcome) SendsPart(r *record.Rotation) bool {
	return o.Run.Targeted && o.Run.Phase == remote.PhaseApplied && len(o.To[r.ID]) > 0 && !o.Lands(r)
}

// confirmedByUs reports whether wobump has applied a run. A person may have been quicker.
func confirmedByUs(ours *record.Run, run remote.Run) bool {
	if ours == nil || ours.ID != run.ID || !ours.Approved {
		return false
	}
	return run.Confirmer.ID == "" || ours.Marker.Creator == "" || run.Confirmer.ID == ours.Marker.Creator
}

// NewlyConfirmedByOther reports whether somebody else has confirmed our run, and the audit trail does not say so yet.
// HCP Terraform is only known to name the user once the run is applied, so an entry without a name waits for the run's end.
func NewlyConfirmedByOther(ours *record.Run, run remote.Run) bool {
	if ours == nil || ours.ID != run.ID || ours.ConfirmedByOther {
		return false
	}
	awaitsName := run.Confirmer.ID == "" && !run.Phase.Final()
	return run.Confirmed && !awaitsName && !confirmedByUs(ours, run)
}

// WantsConfirmer reports whether the audit trail needs the name of whoever confirmed a run.
func WantsConfirmer(ours *record.Run, run remote.Run) bool {
	lacksName := run.Confirmer.ID != "" && run.Confirmer.Name == ""
	mayLand := run.Phase == remote.PhaseApplied && !confirmedByUs(ours, run)
	return lacksName && (mayLand || NewlyConfirmedByOther(ours, run))
}

// Confirmer returns who confirmed a run, as an actor, or "" if that is not known.
func Confirmer(ours *record.Run, run remote.Run) string {
	switch by := run.Confirmer; {
	case confirmedByUs(ours, run):
		return ref.ActorSelf
	case by.Name != "":
		return fmt.Sprintf("terraform:%s (%s)", by.Name, by.ID)
	case by.ID != "":
		return "terraform:" + by.ID
	case run.AutoApply:
		return ref.ActorAutoApply
	}
	return ""
}
