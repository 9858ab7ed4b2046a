// Package check answers whether a binding could rotate, and if not, what a person must mend. Only a
// definite "no" from HCP Terraform or the vault fails a check.
package check

import (
	"slices"
	"strings"

	"github.com/hashicorp/go-version"

	"github.com/wobump/wobump/internal/binding"
	"github.com/wobump/wobump/internal/phrase"
	"github.com/wobump/wobump/internal/reason"
	"github.com/wobump/wobump/internal/ref"
	"github.com/wobump/wobump/internal/remote"
)

const (
	tokenRefused = "HCP Terraform does not accept the token, which may have expired. Replace terraform.token (by default TFE_TOKEN), or the organization's own token in terraform.organizations." //nolint:gosec // A message.
	grantAccess  = "Use a team token, and grant the team \"read and write\" on the workspace's variables and \"apply\" on its runs."
)

// A Workspace checks the bindings of one workspace. It works out once what they have in common.
type Workspace struct {
	*remote.Workspace
	Counters
	snapshot remote.WorkspaceSnapshot
	tooOld   bool
}

// NewWorkspace takes a workspace, and the snapshot that has its variables.
func NewWorkspace(w *remote.Workspace, snapshot remote.WorkspaceSnapshot) *Workspace {
	return &Workspace{w, NewCounters(snapshot), snapshot, TooOld(w.TerraformVersion)}
}

// Binding returns every reason for which a binding could not rotate in the workspace, the most basic first.
func (w *Workspace) Binding(s binding.Settings) []*reason.Fault {
	var faults []*reason.Fault
	add := func(wrong bool, code reason.Code, format string) {
		if wrong {
			faults = append(faults, reason.Faultf(code, format, w.Name))
		}
	}
	add(w.MayNotEditVariables, reason.PermissionDenied, "wobump's token is not allowed to write the variables of %s. "+grantAccess)
	add(w.MayNotQueue, reason.PermissionDenied, "wobump's token is not allowed to queue runs in %s. "+grantAccess)
	add(w.MayNotApply && s.Apply != binding.ApplyManual, reason.PermissionDenied, "wobump's token is not allowed to apply runs in %s. "+grantAccess)
	add(w.Local, reason.LocalExecution, "The workspace %s uses local execution, so HCP Terraform cannot run it. Set its execution mode to remote or agent.")
	add(w.NoConfiguration, reason.NoConfiguration, "The workspace %s has no Terraform code. Upload a configuration, or connect a repository.")
	add(w.tooOld, reason.TerraformTooOld, "The workspace %s uses a Terraform version before 1.11, which has no write-only arguments. Set its Terraform version to 1.11 or later.")
	switch {
	case !w.snapshot.Checked:
	case w.snapshot.Refusal == nil:
		found := w.Counter(s.Counter)
		if w.own[s.Counter.Variable] == nil {
			found[0].Message += " For a binding from a configuration file, this command creates it: " + phrase.Seed(s.Workspace)
		}
		faults = append(faults, found...)
	case !w.MayNotEditVariables:
		faults = append(faults, Denial(w.snapshot.Refusal, "read the variables"))
	}
	return faults
}

// CanPlan reports whether a run in the workspace could show a write-only argument.
func CanPlan(w *remote.Workspace) bool {
	return !w.MayNotQueue && !w.Local && !w.NoConfiguration && !TooOld(w.TerraformVersion)
}

// NotFound returns the fault of a workspace that HCP Terraform would not show.
func NotFound(name ref.Workspace, f *remote.Failure) *reason.Fault {
	if f.Kind == remote.Denied {
		return reason.Faultf(reason.PermissionDenied, tokenRefused)
	}
	if name.Qualifier() != "" {
		return reason.Faultf(reason.WorkspaceNotFound,
			"The workspace %s was not found (%s). Correct the binding or terraform.organizations, or give the team of that organization's token access to the workspace.", name, f.Cause)
	}
	return reason.Faultf(reason.WorkspaceNotFound,
		"The workspace %s does not exist, or the token's team has no access to it. Correct the binding or terraform.organization, or give the team access.", name)
}

// Denial returns the fault of a call that HCP Terraform refused although the token needs to make it.
func Denial(f *remote.Failure, doing string) *reason.Fault {
	if f.Kind == remote.Denied {
		return reason.Faultf(reason.PermissionDenied, tokenRefused)
	}
	return reason.Faultf(reason.PermissionDenied, "HCP Terraform refused to let wobump %s (%s). "+grantAccess, doing, f.Cause)
}

// Unanswered returns why a check that is due could not be made.
func Unanswered(f *remote.Failure) *reason.Fault {
	return reason.Faultf(reason.TerraformUnavailable, "wobump could not check the workspace (%s), and keeps trying. If this continues, check terraform.address and the network.", f.Cause)
}

var (
	firstWriteOnly = version.Must(version.NewVersion("1.11.0"))
	farFuture      = version.Must(version.NewVersion("999.0.0"))
)

// TooOld reports whether a version, or a constraint on it, provably lies below Terraform 1.11.
func TooOld(setting string) bool {
	clauses, _ := version.NewConstraint(setting) // A setting such as "latest" is no constraint, and proves nothing.
	return slices.ContainsFunc(clauses, func(c *version.Constraint) bool {
		bound, err := version.NewVersion(strings.Trim(c.String(), "<>=!~ "))
		allowsNewer := c.Check(firstWriteOnly) || c.Check(farFuture)
		return err == nil && bound.LessThanOrEqual(firstWriteOnly) && !allowsNewer
	})
}
