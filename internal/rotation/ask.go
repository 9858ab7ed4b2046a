package rotation

import (
	"errors"
	"fmt"
	"slices"
	"time"
)

// ErrNotFound means that nothing matches what a person asked for.
var ErrNotFound = errors.New("not found")

// A StateError means that a rotation or a binding is not in a state for what a person asked. It says why.
type StateError string

func (e StateError) Error() string { return string(e) }

// A Request is a person's wish to rotate, retry or cancel.
type Request struct {
	Actor string
	// Reason is the person's own words, for the audit trail.
	Reason   string
	Targeted bool
	// WholeSecret marks a manual rotation that names a secret alone. OverrideFreeze is for an admin's.
	WholeSecret, OverrideFreeze bool
}

// Rotate opens a manual rotation of each binding in the ledger, whether or not its secret changed.
// A rotation that has no target yet is taken over, so that the two share a bump. Of a whole secret
// that has a producer, only that is rotated; the consumers follow its new version.
func (l *Ledger) Rotate(req Request) ([]*Rotation, error) {
	var rotations []*Rotation
	for _, b := range l.configured() {
		if producer := l.Bindings[b.ProducerID]; req.WholeSecret && b.consumes() && producer != nil && !producer.Removed() {
			continue
		}
		r := l.unbumpedOf(b.ID)
		if r == nil {
			r = l.open(b, cause{trigger: ByHand, actor: req.Actor, version: l.Standings[b.Settings.Secret].Newest, message: "A person asked for a rotation."})
		}
		l.beginOwing(r)
		r.Trigger, r.Actor, r.ManualReason = ByHand, req.Actor, req.Reason
		l.ask(r, RotationRequested, req)
		r.Asked.Urgent, r.Asked.WholeSecret = true, r.Asked.WholeSecret || req.WholeSecret && b.Settings.Produces()
		if req.OverrideFreeze && len(l.Freezes) > 0 {
			l.override(b, Override{Actor: req.Actor, Reason: req.Reason, UpTo: l.Freezes[len(l.Freezes)-1].ID, WholeSecret: req.WholeSecret})
		}
		// The answer says so at once, since the caller may be in a hurry.
		if freeze := l.freezeOf(r); freeze != nil {
			l.show(r, freeze.hold(r))
		}
		rotations = append(rotations, r)
	}
	if len(rotations) == 0 {
		return nil, ErrNotFound
	}
	return rotations, nil
}

// Retry tries a failed or blocked rotation again. With req.Targeted it also takes one that is held
// for unrelated changes.
func (u *WorkspaceUnit) Retry(r *Rotation, req Request) error {
	inRun := slices.Contains(u.members(), r)
	switch {
	case r.State == Held && r.Reason == UnrelatedChanges && req.Targeted:
		if !u.Run.targetingHelps() {
			return StateError("Targeting cannot help: the other changes lie on the rotated resources or on what those depend on, or one is a move. Confirm or discard the run in HCP Terraform.")
		}
		if u.freezeOver(r.Home, Override{}) != nil {
			return StateError("The workspace is frozen, and a retry does not inherit an override. Have an admin rotate with override_freeze and targeted.")
		}
	case r.State == Held:
		return StateError("A held run waits for a person: confirm or discard it in HCP Terraform. Only one held for unrelated_changes can be retried, and only as targeted.")
	case r.State != Failed && r.State != Blocked:
		return StateError(fmt.Sprintf("The rotation is %s. Only a failed or blocked one can be retried.", r.State))
	case u.bindingOf(r) == nil && !inRun:
		return StateError("The rotation's binding has been removed. Rotate the binding that replaced it.")
	}
	if inRun {
		r.Asked.Targeted = r.Asked.Targeted || req.Targeted
		// The cause may have been mended, which the poll will show.
		u.Run.PollAt, u.Run.Outage, u.Run.Blocked = u.Now, nil, ""
		u.record(r.entry(req, RotationRetried, ""))
		return nil
	}
	if r.State == Failed {
		r.Bump.Spent, r.Bump.Wrote, r.Errors = true, nil, 0
	}
	u.ask(r, RotationRetried, req)
	return nil
}

// ask releases a rotation from whatever waited for a person, and makes fresh checks due.
func (l *Ledger) ask(r *Rotation, action Action, req Request) {
	l.Bindings[r.BindingID].CheckedAt = time.Time{}
	l.relist(r.Settings.Secret, Turn{Urgent, l.Now})
	// A bump that is taken back can leave a binding with more than one such rotation.
	for _, other := range l.rotationsOf(r.BindingID) {
		if other != r && !other.needsPerson() {
			continue
		}
		other.Asked = Asked{At: l.Now, Targeted: req.Targeted, Urgent: other.Asked.Urgent && other.unbumped(), WholeSecret: other.Asked.WholeSecret}
		if !other.unbumped() {
			other.Override = Override{}
		}
		other.Declined = false
		state, reason := Pending, Checking
		if other.Bump != nil {
			state, reason, other.Bump.RetryAt = Running, Retrying, time.Time{}
		}
		l.moveFor(other, req, action, state, reason, checkingMessage)
	}
}

const checkingMessage = "wobump is checking the secret and the workspace before it writes anything."

// Cancel stops a rotation that has no target yet.
func (l *Ledger) Cancel(r *Rotation, req Request) error {
	switch {
	case !r.State.Open():
		return StateError(fmt.Sprintf("The rotation is already %s.", r.State))
	case r.Bump != nil:
		return StateError("The counter has been raised, and any later run would carry it. Discard or cancel the run in HCP Terraform.")
	case r.Torn && r.Settings.Produces():
		return StateError("A run has sent only a part of this renewal, so the vault and the server may disagree until one lands. Mend the cause, and retry.")
	}
	l.cancel(r, req, "", fmt.Sprintf("Canceled by %s. The change has not landed; rotate by hand to deliver it.", req.Actor))
	if b := l.Bindings[r.BindingID]; b != nil {
		b.Dropped.Reason = WasCanceled
	}
	return nil
}

func (l *Ledger) cancel(r *Rotation, req Request, reason Reason, message string) {
	l.moveFor(r, req, RotationCanceled, Canceled, reason, message)
	if b := l.Bindings[r.BindingID]; b != nil {
		since := r.ChangedAt
		if b.Dropped != nil {
			since = b.Dropped.Since
		}
		b.Dropped = &Dropped{Fault{Reason: reason, Message: message, Since: since}, r.ID, r.Trigger, r.Torn}
	}
}
