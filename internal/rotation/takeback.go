package rotation

import (
	"fmt"
	"slices"

	"github.com/wobump/wobump/internal/lists"
	"github.com/wobump/wobump/internal/phrase"
	"github.com/wobump/wobump/internal/plan"
)

// A Harm is a bump that must not be left for anybody's next apply.
type Harm struct {
	Counter Counter `json:"counter"`
	Target  int64   `json:"target"`
	Fault   Fault   `json:"fault"`
}

func harms(carried []*Rotation, findings plan.Findings, targeted bool) []Harm {
	var found []Harm
	for i, effect := range findings.Effects {
		r := carried[i]
		if fault := harm(r, effect, targeted); fault != nil && !slices.ContainsFunc(found, func(h Harm) bool { return h.Counter.Is(r.Settings.Counter) }) {
			found = append(found, Harm{r.Settings.Counter, r.Bump.To, *fault})
		}
	}
	return found
}

func harm(r *Rotation, effect plan.Effect, targeted bool) *Fault {
	produces := r.Settings.Produces()
	switch missed := r.missed(effect.Delivered); {
	case len(effect.OwnSecret) > 0 && !produces:
		return faultf(WritesOwnSecret, "The counter also feeds %s, which writes the bound secret, so each rotation would start the next. "+
			"Give that resource a counter of its own or, if this workspace makes the secret, give the binding renew; then retry.", phrase.List(effect.OwnSecret, 3))
	case len(effect.OtherSecrets) > 0:
		return faultf(WritesOtherSecret, "The counter also feeds %s, which writes another Key Vault secret. "+
			"Give that resource a counter of its own or, if that is meant, name it in allow_changes; then retry.", phrase.List(effect.OtherSecrets, 3))
	case !produces || len(effect.Delivered) == 0 || targeted || r.Bump.Spent:
		// What such a plan lacks says nothing of how the counter is wired.
		return nil
	case len(effect.OwnSecret) == 0:
		return faultf(SecretNotWritten, "The counter feeds %s, but no azurerm_key_vault_secret that writes %s, so nobody would know the new password. "+
			"Feed it to that resource's value_wo_version, or remove renew; then retry.", phrase.List(effect.Delivered, 3), r.Settings.Secret)
	case len(missed) > 0:
		return faultf(ResourceNotWritten, "The counter writes the secret, but does not feed %s, which would keep the old password. "+
			"Wire it to %s, or correct the binding's resources; then retry.", phrase.List(missed, 3), r.Settings.Counter)
	}
	return nil
}

// SuspectsOtherRun reports whether our ended run's plan may have held only a part of a renewal
// because a run before it had sent the rest.
func (u *WorkspaceUnit) SuspectsOtherRun(st RunStatus) bool {
	return u.WantsRestore(st) && u.Run.Waited && slices.ContainsFunc(u.Run.Verdict.TakeBack, func(h Harm) bool { return h.Fault.Reason.HalfRenewal() })
}

// Acquit keeps the bumps of the renewals of which that is true. They need a new target, not the old number.
func (u *WorkspaceUnit) Acquit(h History) {
	u.spoil(u.outcomes(h))
	u.Run.Verdict.TakeBack = slices.DeleteFunc(u.Run.Verdict.TakeBack, func(h Harm) bool {
		return h.Fault.Reason.HalfRenewal() && slices.ContainsFunc(u.onCounter(h.Counter), func(r *Rotation) bool { return r.undelivered() && len(r.Bump.Owed) > 0 })
	})
}

func (run *Run) takesBack() bool {
	return run != nil && run.Verdict != nil && len(run.Verdict.TakeBack) > 0
}

// WantsRestore reports whether our run has ended with a harmful bump that can still be taken back.
// Once it has begun to apply, lowering the number would only do the harm again.
func (u *WorkspaceUnit) WantsRestore(st RunStatus) bool {
	return u.Run.takesBack() && st.Phase != PhaseApplied && !st.FailedApply()
}

// Restores returns the writes that take the harmful bumps back. A variable that no longer holds
// our target is left alone, so repeating this after a crash does no harm.
func (u *WorkspaceUnit) Restores(vs Variables) []Write {
	var writes []Write
	for _, h := range u.Run.Verdict.TakeBack {
		if value, ok := vs.Counter(h.Counter); ok && value == h.Target {
			writes = u.addWrite(writes, vs, h.Counter, u.tally(h.Counter).Base)
		}
	}
	return writes
}

// takeBack blocks the rotations of the harmful counters, which lose their target. The tally's
// Highest stays, so the next target lies above the withdrawn one.
func (u *WorkspaceUnit) takeBack() {
	for _, h := range u.Run.Verdict.TakeBack {
		t := u.tally(h.Counter)
		t.Floor = t.Base
		for _, r := range lists.Keep(u.onCounter(h.Counter), func(r *Rotation) bool { return !r.awaitsVersion() }) {
			if r.Bump != nil {
				u.recordRotation(r, ActorSelf, CounterRestored, fmt.Sprintf(
					"The target %d is withdrawn, and %s is back at %d unless somebody else has changed it.", h.Target, h.Counter, t.Base))
			}
			r.Bump, r.Asked, r.Override = nil, Asked{}, Override{}
			u.move(r, Blocked, h.Fault.Reason, h.Fault.Message+" The bump was taken back.")
		}
	}
}
