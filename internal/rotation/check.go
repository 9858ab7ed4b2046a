package rotation

import (
	"errors"
	"fmt"
	"slices"
	"strings"

	"github.com/hashicorp/go-version"

	"github.com/wobump/wobump/internal/counter"
)

// Check takes a look at the workspace. It notes each binding's fault and each counter's value.
func (u *WorkspaceUnit) Check(s Sighting) {
	u.LookedAt = u.Now
	if w := u.Own(s); w != nil {
		u.URL = w.URL
	}
	for _, b := range u.configured() {
		found, asked := s.Lookups[b.Settings.Workspace.Key()]
		switch {
		case !asked:
			// It was stored during the look, and is due for the next.
		case found.Workspace == nil:
			u.setFault(b, NotFound(b.Settings.Workspace, found.Failure))
		default:
			u.rehome(b, found.Workspace)
			if !s.Checked || found.Workspace.ID != u.Key {
				continue
			}
			u.setFault(b, first(Faults(b.Settings, found.Workspace, s)))
		}
	}
	if s.Checked {
		u.observe(s.Variables)
	}
}

func (u *WorkspaceUnit) setFault(b *Binding, f *Fault) {
	u.recordFault(b, b.Fault, f)
	b.Fault, b.CheckedAt, b.Outage = f.Replacing(b.Fault, u.Now), u.Now, nil
}

func (l *Ledger) recordFault(b *Binding, old, f *Fault) {
	switch {
	case f != nil && (old == nil || old.Reason != f.Reason):
		l.recordBinding(b, ActorSelf, BindingBroken, f.Reason, f.Message)
	case f == nil && old != nil:
		l.recordBinding(b, ActorSelf, BindingMended, old.Reason, "The check passes again.")
	}
}

func faultf(reason Reason, format string, args ...any) *Fault {
	return &Fault{Reason: reason, Message: fmt.Sprintf(format, args...)}
}

const tokenRefused = "HCP Terraform does not accept the token. It may have expired; replace terraform.token." //nolint:gosec // A message.

// NotFound is the fault of a workspace that HCP Terraform would not show.
func NotFound(ref WorkspaceRef, f *Failure) *Fault {
	if f.Kind == Denied {
		return &Fault{Reason: PermissionDenied, Message: tokenRefused}
	}
	return faultf(WorkspaceNotFound, "The workspace %s does not exist, or the token's team has no access to it. Correct the binding or terraform.organization, or grant the access.", ref)
}

// Denial is the fault of a call that HCP Terraform turned down, where the token should be able to do something.
func Denial(f *Failure, doing string) *Fault {
	if f.Kind == Denied {
		return &Fault{Reason: PermissionDenied, Message: tokenRefused}
	}
	return faultf(PermissionDenied, "HCP Terraform refused to let wobump %s (%s). "+grant, doing, f.Cause)
}

const grant = "Use a team token, and grant the team \"read and write\" on the workspace's variables and \"apply\" on its runs."

// Faults returns every reason for which a binding could not rotate in a workspace, the most basic first.
func Faults(binding Settings, w *Workspace, s Sighting) []*Fault {
	var faults []*Fault
	add := func(wrong bool, reason Reason, format string) {
		if wrong {
			faults = append(faults, faultf(reason, format, w.Name))
		}
	}
	add(w.MayNotEditVariables, PermissionDenied, "The token may not write the variables of %s. "+grant)
	add(w.MayNotQueue, PermissionDenied, "The token may not queue runs in %s. "+grant)
	add(w.MayNotApply && binding.Apply != ApplyManual, PermissionDenied, "The token may not apply runs in %s. "+grant)
	add(w.Local, LocalExecution, "The workspace %s uses local execution, so HCP Terraform runs nothing for it. Set its execution mode to remote or agent.")
	add(w.NoConfiguration, NoConfiguration, "The workspace %s has no configuration. Upload one, or connect a repository.")
	add(tooOld(w.TerraformVersion), TerraformTooOld, "The workspace %s uses a Terraform before 1.11, which has no write-only arguments. Raise its Terraform version.")
	switch {
	case !s.Checked:
	case s.Refusal == nil:
		faults = append(faults, CounterFaults(binding.Counter, s)...)
	case !w.MayNotEditVariables:
		faults = append(faults, Denial(s.Refusal, "read the variables"))
	}
	return faults
}

func first(faults []*Fault) *Fault {
	if len(faults) == 0 {
		return nil
	}
	return faults[0]
}

// CounterFaults returns every reason for which a counter could not be raised.
func CounterFaults(c Counter, s Sighting) []*Fault {
	var faults []*Fault
	v := s.Variables.Feeding(c.Variable)
	switch {
	case v == nil:
		faults = append(faults, faultf(VariableMissing, "The workspace has no variable %s. Create it there with the value that the code has now, as wobump seed does, or correct the binding; the server creates no variables.", c.Variable))
	case v.Sensitive:
		faults = append(faults, faultf(VariableSensitive, "The variable %s is sensitive, so it cannot be read. Create it again without that mark; a counter is no secret.", v.Name))
	}
	for _, set := range s.PrioritySets {
		// A tfvars value beats the environment, whichever set that comes from.
		if rival := set.Variables.Feeding(c.Variable); rival != nil && (v != nil && v.Env || !rival.Env) {
			faults = append(faults, faultf(VariableShadowed, "The priority variable set %q overrides %s. Take the variable out of the set.", set.Name, c.Variable))
		}
	}
	if v != nil && !v.Sensitive {
		if _, err := counter.Read(v.Value, c.Key); err != nil {
			faults = append(faults, counterFault(c, err))
		}
	}
	return faults
}

func counterFault(c Counter, err error) *Fault {
	if errors.Is(err, counter.ErrMissing) {
		return faultf(VariableMissing, "The counter %s does not exist. Add the key to the variable, or correct the binding; wobump creates no keys.", c.String())
	}
	return faultf(VariableNotInteger, "The counter %s cannot be used: %v. Make it a whole number, or correct the binding's key.", c, err)
}

// ListingFault is that of a listing that the vault, or Entra, turned down for good.
func ListingFault(secret string, f *Failure) *Fault {
	remedy := "Give its Azure identity the Key Vault Reader role, and let it through the vault's firewall."
	if f.Kind == Denied {
		remedy = "Azure does not accept its credential: check AZURE_TENANT_ID, AZURE_CLIENT_ID and the secret, certificate or federation, which may have expired."
	}
	return faultf(PermissionDenied, "wobump may not list the versions of %s (%s). %s", secret, f.Cause, remedy)
}

// SecretFault returns what a listing of a secret's versions shows to be wrong with it, or nil.
func SecretFault(id SecretID, listed []Version) *Fault {
	u := SecretUnit{ID: id, Ledger: Ledger{Standings: map[SecretID]Standing{}}}
	u.Listed(listed, u.Now, Limits{})
	return u.Standing.Fault
}

var (
	firstWriteOnly = version.Must(version.NewVersion("1.11.0"))
	farFuture      = version.Must(version.NewVersion("999.0.0"))
)

// tooOld reports whether a version, or a constraint on it, provably lies below Terraform 1.11.
func tooOld(setting string) bool {
	clauses, _ := version.NewConstraint(setting) // Such as "latest", which proves nothing.
	return slices.ContainsFunc(clauses, func(c *version.Constraint) bool {
		bound, err := version.NewVersion(strings.Trim(c.String(), "<>=!~ "))
		return err == nil && bound.LessThanOrEqual(firstWriteOnly) && !c.Check(firstWriteOnly) && !c.Check(farFuture)
	})
}
