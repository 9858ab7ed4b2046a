package preflight

import (
	"fmt"
	"slices"

	"github.com/wobump/wobump/internal/check"
	"github.com/wobump/wobump/internal/reason"
	"github.com/wobump/wobump/internal/remote"
)

// A Finding is one problem with a binding or a variable. Its message includes the remedy.
type Finding struct {
	Severity Severity
	Reason   reason.Code
	Message  string
	// RunURL links to the plan-only run that showed the problem, if one did.
	RunURL string
}

// A Severity says what a finding means for the outcome.
type Severity string

// The severities.
const (
	Fault     Severity = "fault"     // A rotation would not land unattended.
	Unchecked Severity = "unchecked" // The check could not be made.
	Warning   Severity = "warning"   // The check passes all the same.
)

// The reasons that only a check has.
const (
	Interrupted       reason.Code = "interrupted"
	NoAzureCredential reason.Code = "no_azure_credential" //nolint:gosec // A name, not a credential.
	RunTimedOut       reason.Code = "run_timed_out"
	RunNotCanceled    reason.Code = "run_not_canceled"
)

// Findings are the problems of one binding or variable.
type Findings []Finding

// Has reports whether any finding has the severity.
func (fs Findings) Has(severity Severity) bool {
	return slices.ContainsFunc(fs, func(f Finding) bool { return f.Severity == severity })
}

// Pass reports whether there is nothing worse than a warning.
func (fs Findings) Pass() bool { return !fs.Has(Fault) && !fs.Has(Unchecked) }

// withRunURL returns a copy, because several bindings share the findings of one run.
func (fs Findings) withRunURL(runURL string) Findings {
	fs = slices.Clone(fs)
	for i := range fs {
		fs[i].RunURL = runURL
	}
	return fs
}

func findingf(severity Severity, reason reason.Code, format string, args ...any) Findings {
	return Findings{{Severity: severity, Reason: reason, Message: fmt.Sprintf(format, args...)}}
}

func findingsOf(severity Severity, faults ...*reason.Fault) Findings {
	var findings Findings
	for _, f := range faults {
		if f != nil {
			findings = append(findings, Finding{Severity: severity, Reason: f.Reason, Message: f.Message})
		}
	}
	return findings
}

// errInterrupted takes the place of any call that the user's interrupt has cut short or prevented.
var errInterrupted = &remote.Failure{Cause: "interrupted"}

func interrupted() Findings {
	return findingf(Unchecked, Interrupted, "The command was interrupted before this was checked. Run it again.")
}

// terraformFailed reports a temporary failure as unchecked, and any other as a permission that the token lacks.
func terraformFailed(f *remote.Failure, doing string) Findings {
	switch {
	case f == errInterrupted:
		return interrupted()
	case f.Temporary():
		return findingf(Unchecked, reason.TerraformUnavailable, "A call to HCP Terraform failed (%s). Run the command again. If it keeps failing, check terraform.address and the network.", f.Cause)
	}
	return findingsOf(Fault, check.Denial(f, doing))
}

// vaultFailed leaves the secret's name out, so that all of a vault's secrets get the same message.
func vaultFailed(f *remote.Failure, vault string) Findings {
	switch {
	case f == errInterrupted:
		return interrupted()
	case f.Temporary():
		return findingf(Unchecked, reason.VaultUnavailable, "A call to the vault %s failed (%s). Run the command again. If it keeps failing, check the vault's name, azure.cloud and the network.", vault, f.Cause)
	}
	return findingsOf(Fault, check.ListingRefused("a secret in "+vault, f))
}
