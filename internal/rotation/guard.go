package rotation

import (
	"errors"
	"fmt"
	"maps"
	"slices"
	"time"

	"github.com/wobump/wobump/internal/lists"
	"github.com/wobump/wobump/internal/plan"
)

const (
	// PlanPatience is how many more polls a plan gets to appear. A check waits as long, to foretell the guard.
	PlanPatience = 5
	// downloadPatience is how long the download of a plan may keep failing. A firewall that lets only
	// the API through fails it for ever, while the run holds up its workspace.
	downloadPatience = 10 * time.Minute
)

// A Verdict is the guard's decision on our run. It is kept; the plan is not.
// With neither Hold nor Discard, the run is applied.
type Verdict struct {
	Hold    Reason `json:"hold,omitempty"`
	Discard Reason `json:"discard,omitempty"`
	Message string `json:"message,omitempty"`
	// Elsewhere is set if targeting could keep an unrelated change out of the run.
	Elsewhere bool `json:"elsewhere,omitempty"`
	// TakeBack lists the counters whose bump does harm.
	TakeBack []Harm `json:"take_back,omitempty"`
	Deliveries
}

// Deliveries are what one plan does for the undelivered rotations.
type Deliveries struct {
	Unreadable bool `json:"unreadable,omitempty"`
	// To has the addresses delivered to, by rotation id.
	To map[string][]string `json:"to,omitempty"`
	// Renewed are the ids of the renewals whose secret is written.
	Renewed []string `json:"renewed,omitempty"`
}

// addressesDelivered returns every address that has a delivery, in order.
func (d Deliveries) addressesDelivered() []string {
	return lists.Union(slices.Collect(maps.Values(d.To))...)
}

// A Reading is a plan, or the reason for which it is unreadable.
type Reading struct {
	Plan *plan.Plan
	Err  error
}

// WantsPlan reports whether our run has a plan that the guard has not judged.
func (u *WorkspaceUnit) WantsPlan(st RunStatus) bool {
	return u.Run.Verdict == nil && st.Planned && st.Phase != PhasePlanning && st.Phase != PhaseNoChanges
}

// Read reads anybody's plan in this workspace. It changes nothing, so it needs no transaction.
func (u *WorkspaceUnit) Read(src plan.Source) Reading {
	var attributes []string
	for _, r := range u.undelivered() {
		attributes = append(attributes, r.Settings.Attribute)
	}
	p, err := plan.Read(src, attributes)
	return Reading{p, err}
}

// GivesUpOnPlans reports whether a step has been failing for so long that a plan which cannot be
// fetched counts as unreadable.
func (u *WorkspaceUnit) GivesUpOnPlans() bool {
	outage := u.Outage
	if u.Run != nil {
		outage = u.Run.Outage
	}
	return outage != nil && outage.At.Sub(outage.Since) >= downloadPatience
}

// inspect compares a plan with the bumps of some rotations.
func (u *WorkspaceUnit) inspect(reading Reading, carried []*Rotation) (Deliveries, plan.Findings) {
	if reading.Err != nil {
		return Deliveries{Unreadable: true}, plan.Findings{}
	}
	members := u.members()
	bumps := make([]plan.Bump, len(carried))
	for i, r := range carried {
		s := r.Settings
		bumps[i] = plan.Bump{
			Target: r.Bump.To, Secret: string(s.Secret), Attribute: s.Attribute, Earlier: !slices.Contains(members, r),
			Resources: s.Resources, AllowChanges: s.AllowChanges, AllowReplace: s.AllowReplace, Renews: s.Produces(),
		}
	}
	findings := reading.Plan.Inspect(bumps)
	d := Deliveries{To: map[string][]string{}}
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

// Guard judges our run's plan, once. It goes by the first rule that fits.
func (u *WorkspaceUnit) Guard(reading Reading) {
	if errors.Is(reading.Err, plan.ErrAbsent) && u.Run.Absences < PlanPatience {
		u.Run.Absences++
		return
	}
	carried := u.undelivered()
	deliveries, findings := u.inspect(reading, carried)
	targeted := len(u.Run.Targets) > 0
	v := &Verdict{Deliveries: deliveries, TakeBack: harms(carried, findings, targeted)}
	u.Run.Verdict = v
	for _, r := range carried {
		if !targeted || !r.Settings.Produces() {
			r.Bump.Reach = lists.Union(r.Bump.Reach, v.To[r.ID])
		}
	}
	tears := func(r *Rotation) bool { return r.tornBy(RunStatus{Targeted: targeted}, deliveries) }
	counted := u.counted()
	applies := func(mode ApplyMode) bool {
		return slices.ContainsFunc(counted, func(r *Rotation) bool { return r.Settings.Apply == mode })
	}
	always := !applies(ApplyManual) && !applies(ApplyGuarded)
	switch {
	case v.Unreadable && !always:
		v.Hold, v.Message = PlanUnreadable, fmt.Sprintf("The plan %s, so wobump cannot tell what it does. Read it in HCP Terraform, and confirm or discard it there.", reading.Err)
	case len(v.TakeBack) > 0:
		v.Discard = v.TakeBack[0].Fault.Reason
	case !v.Unreadable && len(v.To) == 0, len(counted) == 0:
		v.Discard = NoEffect
	case !v.Unreadable && slices.ContainsFunc(counted, tears):
		v.Hold, v.Message = ManualApply, "The run may send only a part of an earlier renewal, and leave the vault and the server with different passwords. "+
			"Discard it in HCP Terraform, and rotate the producer first."
	case slices.ContainsFunc(counted, func(r *Rotation) bool { return r.Declined }):
		v.Hold, v.Message = ManualApply, "The run carries an earlier bump whose run a person discarded. Confirm or discard it in HCP Terraform."
	case applies(ApplyManual):
		v.Hold, v.Message = ManualApply, "A binding in this run had apply: manual when the plan was judged. Confirm or discard the run in HCP Terraform."
	case always:
		v.Message = "Applied under apply: always, whatever else the plan holds."
	case len(findings.Unrelated) == 0:
		v.Message = "The plan holds only the rotation."
	case reading.Plan.Moves():
		v.Hold, v.Message = UnrelatedChanges, unrelatedMessage(findings.Unrelated)+" Targeting cannot leave a move out."
	default:
		v.Elsewhere = slices.ContainsFunc(findings.Unrelated, func(c plan.Unrelated) bool { return !c.OnDelivered })
		v.Hold, v.Message = UnrelatedChanges, unrelatedMessage(findings.Unrelated)+remedies(findings.Unrelated, u.Run.targetingHelps())
	}
}

// counted returns the rotations whose settings bind our run: its members, and the earlier bumps
// that its plan delivers or may deliver.
func (u *WorkspaceUnit) counted() []*Rotation {
	members, v := u.members(), u.Run.Verdict
	return lists.Keep(u.undelivered(), func(r *Rotation) bool {
		return slices.Contains(members, r) || v != nil && (v.Unreadable || len(v.To[r.ID]) > 0)
	})
}

func unrelatedMessage(changes []plan.Unrelated) string {
	return "The plan changes more than the rotation: " + describe(changes) + ". Confirm or discard the run in HCP Terraform."
}

// remedies says how to keep such changes from holding every rotation.
func remedies(changes []plan.Unrelated, targetingHelps bool) (text string) {
	if slices.ContainsFunc(changes, func(c plan.Unrelated) bool { return c.OnDelivered }) {
		text += " If the rotated resource differs like this on every plan, add the attribute to its ignore_changes."
	}
	if targetingHelps {
		text += " To leave the other resources out, set targeted: on_drift, or give each rotation of this run a targeted retry."
	}
	return text
}
