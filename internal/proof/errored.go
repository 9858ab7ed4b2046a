package proof

import (
	"fmt"
	"slices"
	"strings"

	"github.com/wobump/wobump/internal/phrase"
	"github.com/wobump/wobump/internal/record"
	"github.com/wobump/wobump/internal/remote"
)

// A Log is what may be kept of an errored run's log.
type Log struct {
	Errors []remote.Diagnostic
	// Failure is why it could not be read.
	Failure *remote.Failure
}

// afterError decides on a member of our errored run.
func afterError(ws *record.WorkspaceRows, r *record.Rotation, ours Outcome) Conclusion {
	planErrored, targeted := ours.Run.ErroredIn == remote.StagePlan, len(ws.Run.Targets) > 0
	what, wait := describeError(ours.Run.ErroredIn, ours.Log), retryDelay(r)
	canTarget := Addresses(ws, r) != nil
	// An error with one of Terraform's own summaries is not a provider's.
	mayBeLogin := len(ours.Log.Errors) == 0 || slices.ContainsFunc(ours.Log.Errors, func(e remote.Diagnostic) bool { return e.Summary == "" })
	const elsewhere = " If the error is not in the rotated resources, for example because a provider logs in with this secret, "
	var shortcut string
	switch {
	case !planErrored || r.Settings.Produces() || targeted && (!mayBeLogin || len(ws.Run.Members) > 1):
	case targeted:
		what += " The run was targeted. If the rotated resource needs a provider that logs in with this secret, no run can send the secret. " +
			"In that case, give the provider another login, or set the new password on the server by hand."
	case canTarget && r.AllowsTargeting() && r.Errors < r.Settings.Retries:
		// A plan that fails because of the new secret would only fail again, and its users are locked out meanwhile.
		what, wait = what+" The next run targets only the rotation.", 0
	case canTarget:
		shortcut = elsewhere + "apply only the rotation: " + phrase.RetryTargeted(r.ID)
	default:
		shortcut = elsewhere + "list the rotated resources in the binding's resources. Then apply only the rotation: " + phrase.RetryTargeted(r.ID)
	}
	c := tryAgain(r, ws.Now.Add(wait), what, shortcut)
	c.Errored, c.PlanErrored = true, r.PlanErrored || planErrored && !targeted
	if planErrored && targeted && !mayBeLogin {
		// Targeting itself may be at fault, as when it leaves a move out.
		c.PlanErrored = false
	}
	return c
}

// describeError says where a run errored. It has no text from the log but addresses and the names of files.
func describeError(stage remote.Stage, log Log) string {
	what := "The run errored " + string(stage)
	switch {
	case stage == remote.StageOther:
		return what + ". A policy or a run task may have failed, or HCP Terraform could not fetch the code."
	case log.Failure != nil:
		return what + ", and wobump could not read its log (" + log.Failure.Cause + ")."
	}
	var places []string
	for _, e := range log.Errors {
		if place := describeDiagnostic(e); place != "" {
			places = append(places, place)
		}
	}
	if len(places) == 0 {
		return what + ", and wobump found no resource or file in its log."
	}
	return what + ": " + phrase.List(places, 3) + "."
}

func describeDiagnostic(e remote.Diagnostic) string {
	var parts []string
	if e.Summary != "" {
		parts = append(parts, phrase.Quote(e.Summary))
	}
	if e.Address != "" {
		parts = append(parts, "at "+e.Address)
	}
	if e.File != "" {
		parts = append(parts, fmt.Sprintf("in %s line %d", e.File, e.Line))
	}
	return strings.Join(parts, " ")
}
