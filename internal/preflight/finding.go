package preflight

import (
	"fmt"
	"slices"

	"github.com/wobump/wobump/internal/check"
	"github.com/wobump/wobump/internal/reason"
	"github.com/wobump/wobump/internal/remote"
)

// A Finding is one thing to say of a binding or a variable, with its remedy.
type Finding struct {
	Severity Severity
	Reason   reason.Code
	Message  string
	// RunURL is that of the plan-only run that showed it, if one did.
	RunURL string
}

// A Severity says what a finding means for the outcome.
type Severity string

// The severities.
const (
	Fault     Severity = "fault"     // A rotation would not land unattended.
	Unchecked Severity = "unchecked" // There is no telling.
	Warning   Severity = "warning"   // It passes all the same.
)

// The reasons that only a check has.
const (
	Interrupted    reason.Code = "interrupted"
	RunTimedOut    reason.Code = "run_timed_out"
	RunNotCanceled reason.Code = "run_not_canceled"
)

// Findings are all that there is to say of one thing.
type Findings []Finding

// Has reports whether one of them has a severity.
func (fs Findings) Has(severity Severity) bool {
	return slices.ContainsFunc(fs, func(f Finding) bool { return f.Severity == severity })
}

// Pass reports whether all are warnings.
func (fs Findings) Pass() bool { return !fs.Has(Fault) && !fs.Has(Unchecked) }

// shownBy returns a copy of the findings, with the run that showed them.
func (fs Findings) shownBy(runURL string) Findings {
	fs = slices.Clone(fs)
	for i := range fs {
		fs[i].RunURL = runURL
	}
	return fs
}

func findingf(severity Severity, reason reason.Code, format string, args ...any) Findings {
	return Findings{{Severity: severity, Reason: reason, Message: fmt.Sprintf(format, args...)}}
}

// found turns the rules' faults into findings.
func found(severity Severity, faults ...*reason.Fault) Findings {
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
	return findingf(Unchecked, Interrupted, "The command was interrupted before this was checked.")
}

// terraformFailed takes a failed call, which the token should have been able to make.
func terraformFailed(f *remote.Failure, doing string) Findings {
	switch {
	case f == errInterrupted:
		return interrupted()
	case f.Temporary():
		return findingf(Unchecked, reason.TerraformUnavailable, "A call to HCP Terraform failed (%s). If this lasts, check terraform.address and the network.", f.Cause)
	}
	return found(Fault, check.Denial(f, doing))
}

// vaultFailed names no secret, so that one fault of a vault reads as one.
func vaultFailed(f *remote.Failure, vault string) Findings {
	switch {
	case f == errInterrupted:
		return interrupted()
	case f.Temporary():
		return findingf(Unchecked, reason.VaultUnavailable, "A call to the vault %s failed (%s). If this lasts, check its name, azure.cloud and the network.", vault, f.Cause)
	}
	return found(Fault, check.ListingRefused("a secret in "+vault, f))
}
