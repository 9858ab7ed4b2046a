package manual

import (
	"slices"

	"github.com/wobump/wobump/internal/binding"
	"github.com/wobump/wobump/internal/phrase"
	"github.com/wobump/wobump/internal/record"
	"github.com/wobump/wobump/internal/ref"
)

const outside = " GET /v1/caller shows the token's roles and workspaces."

// MayChange returns a [record.ScopeError] unless the person may retry or cancel a rotation.
func MayChange(r *record.Rotation, req Request) error {
	if !req.Scope.Covers(r.Workspace) {
		return record.ScopeError("The token may not change this rotation's workspace." + outside)
	}
	return nil
}

// MayFreeze returns a [record.ScopeError] unless all that a freeze could hold lies within the person's scope.
func MayFreeze(workspace ref.Workspace, req Request) error {
	if !req.Scope.Includes(workspace) {
		return record.ScopeError("The freeze would reach beyond the token's workspaces, which are " + phrase.List(req.Scope, len(req.Scope)) +
			". Freeze one of these patterns, or a workspace that matches one.")
	}
	return nil
}

// MayEnd returns a [record.ScopeError] unless the person could have started a freeze.
func MayEnd(f *record.Freeze, req Request) error {
	switch {
	case !req.Scope.Includes(f.Workspace):
		return record.ScopeError("The freeze reaches beyond the token's workspaces. Ask somebody whose token covers all the frozen workspaces to end it.")
	case f.ByAdmin && !req.AdminOf.Includes(f.Workspace):
		return record.ScopeError("An admin or the server's --frozen flag started this freeze. Have an admin end it.")
	}
	return nil
}

// MayBind returns a [record.ScopeError] unless the person may add, change or remove a binding. The rows are those of its secret.
func MayBind(rows *record.Rows, s binding.Settings, req Request) error {
	present := rows.Binding(s.BindingID())
	isOutside := func(b *record.Binding) bool { return !req.Scope.Covers(b.Workspace) }
	switch becomesProducer := s.Produces() && (present == nil || !present.Settings.Produces()); {
	case present == nil && !req.Scope.Includes(s.Workspace), present != nil && isOutside(present):
		return record.ScopeError("The token is not an admin of this workspace. If you gave the workspace's id, give its name instead." + outside)
	// The other bindings would wait for this one, and a rotation of the secret would go to it alone.
	case becomesProducer && slices.ContainsFunc(rows.Configured(), isOutside):
		return record.ScopeError("The secret is also bound outside the token's workspaces, and a producer would decide when the secret rotates there. " +
			"Ask an admin of all the secret's workspaces to add renew.")
	}
	return nil
}
