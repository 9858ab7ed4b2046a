package guard

import (
	"cmp"
	"slices"

	"github.com/wobump/wobump/internal/lists"
	"github.com/wobump/wobump/internal/phrase"
	"github.com/wobump/wobump/internal/plan"
	"github.com/wobump/wobump/internal/reason"
	"github.com/wobump/wobump/internal/record"
	"github.com/wobump/wobump/internal/remote"
	"github.com/wobump/wobump/internal/renewal"
)

// Harm returns a fault if a rotation's bump does harm in a plan. A hold would only leave such a bump
// for anybody's next apply, so it is taken back.
func Harm(r *record.Rotation, effect plan.Effect, targeted bool) *reason.Fault {
	switch {
	case len(effect.OwnSecret) > 0 && !r.Settings.Produces():
		return reason.Faultf(reason.WritesOwnSecret, "The counter also feeds %s, which writes the bound secret, so each rotation would start another. "+
			"Give that resource its own counter. Or, if this workspace makes the secret, add renew to the binding.", phrase.List(effect.OwnSecret, 3))
	case len(effect.OtherSecrets) > 0:
		return reason.Faultf(reason.WritesOtherSecret, "The counter also feeds %s, which writes another Key Vault secret. "+
			"Give that resource its own counter. Or, if it should write that secret, add it to the binding's allow_changes.", phrase.List(effect.OtherSecrets, 3))
	}
	return renewal.Harm(r, effect, targeted)
}

// harms returns the first harm of each counter. The code shows some even if the plan is unreadable.
func harms(ws *record.WorkspaceRows, counted []*record.Rotation, findings plan.Findings) (found []record.Harm) {
	isCounted, harmful := lists.Set(counted), map[string]bool{}
	for i, r := range ws.Undelivered() {
		var fault *reason.Fault
		if findings.Effects != nil {
			fault = Harm(r, findings.Effects[i], len(ws.Run.Targets) > 0)
		}
		if isCounted[r] {
			fault = cmp.Or(ws.WrongValueFault(r), fault)
		}
		if c := r.Settings.Counter; fault != nil && !harmful[c.String()] {
			found, harmful[c.String()] = append(found, record.Harm{Counter: c, Target: r.Bump.To, Fault: *fault}), true
		}
	}
	return found
}

// TakesBack reports whether our run has ended with a harmful bump that can still be taken back. Once
// the run has begun to apply, lowering the number would only do the harm again.
func TakesBack(ours *record.Run, run remote.Run) bool {
	return len(ours.Harms()) > 0 && !run.MayHaveChanged()
}

// DoubtsHarm reports whether our ended run's plan may have held only a part of a renewal because a
// run before it had sent the rest. The other runs must then be looked at before a bump is taken back.
func DoubtsHarm(ours *record.Run, run remote.Run) bool {
	halfRenewal := func(h record.Harm) bool { return h.Fault.Reason.HalfRenewal() }
	return TakesBack(ours, run) && ours.Waited && slices.ContainsFunc(ours.Harms(), halfRenewal)
}

// ConfirmedHarms returns our run's harms without those that another run's partial apply explains.
// Such a renewal needs a new target, not the old number.
func ConfirmedHarms(ws *record.WorkspaceRows) []record.Harm {
	partlyApplied := func(r *record.Rotation) bool { return r.Undelivered() && len(r.Bump.InDoubt) > 0 }
	return lists.Keep(ws.Run.Harms(), func(h record.Harm) bool {
		return !h.Fault.Reason.HalfRenewal() || !slices.ContainsFunc(ws.RotationsOn(h.Counter), partlyApplied)
	})
}
