// Package manual answers whether wobump can do what a person asks: rotate, retry or cancel.
package manual

import (
	"fmt"
	"slices"

	"github.com/wobump/wobump/internal/lists"
	"github.com/wobump/wobump/internal/phrase"
	"github.com/wobump/wobump/internal/proof"
	"github.com/wobump/wobump/internal/reason"
	"github.com/wobump/wobump/internal/record"
	"github.com/wobump/wobump/internal/ref"
)

// A Request is a person's wish to rotate, retry, cancel, freeze or bind.
type Request struct {
	Actor string
	// Scope has the workspaces in which the person may do what is asked, and AdminOf those in which they are an admin.
	Scope, AdminOf ref.Scope
	// Reason is the person's own words, for the audit trail.
	Reason   string
	Targeted bool
	// WholeSecret marks a manual rotation that names a secret and no workspace.
	WholeSecret    bool
	OverrideFreeze bool
}

// Reach returns which consumers take the request over, if it renews their secret.
func (req Request) Reach() record.Reach {
	if !req.WholeSecret {
		return record.Reach{}
	}
	return record.ReachOf(req.Scope)
}

// Bindings returns those of the matching bindings that a manual rotation goes to. For a whole secret
// with a producer that is the producer alone, since the consumers follow its new version. It also
// counts those that it leaves out because they lie outside the person's scope.
func Bindings(matching *record.Rows, req Request) (_ []*record.Binding, leftOut int) {
	meant := slices.DeleteFunc(matching.Configured(), func(b *record.Binding) bool {
		return req.WholeSecret && b.Consumes() && matching.Binding(b.ProducerID) != nil
	})
	within := lists.Keep(meant, func(b *record.Binding) bool { return req.Scope.Covers(b.Workspace) })
	return within, len(meant) - len(within)
}

// CanRetry returns a [record.StateError] unless the rotation can be tried again.
func CanRetry(ws *record.WorkspaceRows, r *record.Rotation, req Request) error {
	afterErroredPlan := req.Targeted && r.PlanErrored && !ws.IsMember(r)
	switch {
	case r.State == record.Held && r.Reason == reason.UnrelatedChanges && req.Targeted:
		return canReplan(ws, r)
	case r.State == record.Held:
		return heldRefusal(ws, r)
	// Nobody should have to wait for the retries of a plan that can only error again.
	case r.State != record.Failed && r.State != record.Blocked && (!afterErroredPlan || !r.AwaitsRetry(ws.Now)):
		return record.StateError(fmt.Sprintf("The rotation is %s. Only a failed or blocked rotation can be retried.", r.State))
	case ws.Binding(r.BindingID) == nil && !ws.IsMember(r):
		return record.StateError("The rotation's binding has been removed, so it cannot be retried. Add the binding again, or rotate another binding of the secret.")
	case afterErroredPlan && r.Settings.Produces():
		return record.StateError("A renewal needs a whole plan, because only a whole plan shows every resource that must get the new value. " +
			"Fix the error in the plan, then retry without targeting: " + phrase.Retry(r.ID))
	case afterErroredPlan && proof.Addresses(ws, r) == nil:
		return record.StateError("wobump does not know which addresses to target, because the plan failed and the code does not show them. " +
			"List them under resources in the binding, without wildcards. Then run: " + phrase.RetryTargeted(r.ID))
	}
	return nil
}

// heldRefusal offers a targeted retry only if that would be accepted.
func heldRefusal(ws *record.WorkspaceRows, r *record.Rotation) error {
	const held = "The rotation's run is held, so it cannot simply be retried. Confirm or discard the run in HCP Terraform"
	if r.Reason == reason.UnrelatedChanges && canReplan(ws, r) == nil {
		return record.StateError(held + ", or apply only the rotation: " + phrase.RetryTargeted(r.ID))
	}
	return record.StateError(held + ".")
}

func canReplan(ws *record.WorkspaceRows, r *record.Rotation) error {
	if !ws.Run.TargetingHelps() {
		return record.StateError("Targeting cannot help: the other changes are on the rotated resources or their dependencies, or the plan moves a resource. " +
			"Confirm or discard the run in HCP Terraform.")
	}
	if ws.FreezeOn(r.Workspace, record.Override{}) != nil {
		return record.StateError("The workspace is frozen, and an earlier override does not apply to a retry. Wait until the freeze ends, or ask an admin to run: " +
			r.Settings.OverrideFreezeCommand() + " --targeted")
	}
	return nil
}

// CanCancel returns a [record.StateError] unless the rotation has changed nothing so far.
func CanCancel(r *record.Rotation) error {
	switch {
	case !r.State.Open():
		return record.StateError(fmt.Sprintf("The rotation is already %s, so it cannot be canceled.", r.State))
	case r.Bump != nil:
		return record.StateError("The counter has been raised, so the rotation cannot be canceled: any later run would send the secret. " +
			"To stop its run, discard or cancel the run in HCP Terraform.")
	case r.HalfApplied && r.Settings.Produces():
		return record.StateError("A run has applied only a part of this renewal, so the vault and the resources may have different passwords. " +
			"The renewal must finish, and cannot be canceled. If it is blocked, fix the cause and run: " + phrase.Retry(r.ID))
	}
	return nil
}
