package guard

import (
	"time"

	"github.com/wobump/wobump/internal/reason"
	"github.com/wobump/wobump/internal/record"
	"github.com/wobump/wobump/internal/renewal"
	"github.com/wobump/wobump/internal/start"
)

// Hold returns why our run, whose plan has been judged, must not be confirmed now, or nil.
func Hold(ws *record.WorkspaceRows) *reason.Fault {
	switch v, why := ws.Run.Verdict, withheldInRun(ws); {
	case v.Hold != "" && why != "":
		return reason.Faultf(v.Hold, "%s The run also includes a rotation that %s.", v.Message, why)
	case v.Hold != "":
		return &reason.Fault{Reason: v.Hold, Message: v.Message}
	case why != "":
		return reason.Faultf(reason.ManualApply, "The run includes a rotation that %s. "+
			"wobump applies the run by itself when that is no longer true. You can also confirm or discard the run in HCP Terraform.", why)
	}
	return nil
}

func withheldInRun(ws *record.WorkspaceRows) string {
	for _, r := range countedInRun(ws) {
		if why := Withheld(ws, r); why != "" {
			return why
		}
	}
	return ""
}

// countedInRun returns only the members while our run has no verdict.
func countedInRun(ws *record.WorkspaceRows) []*record.Rotation {
	if ws.Run.Verdict == nil {
		return ws.Members()
	}
	return ws.Counted(ws.Run.Verdict.Deliveries)
}

// Withheld says why no run of ours may deliver a bump for now, or returns "". The text completes the
// sentence "The run includes a rotation that ...".
func Withheld(ws *record.WorkspaceRows, r *record.Rotation) string {
	switch {
	case ws.Frozen(r):
		return "is frozen"
	case start.NotYetValid(ws, r) != nil:
		return "would send a version that is not valid yet"
	}
	return renewal.Withheld(ws, r)
}

// HoldExpiry returns when a run that has been held since a time is discarded: after the longest
// hold_timeout that counts. It is zero if the run is not held, or may wait for ever.
func HoldExpiry(ws *record.WorkspaceRows, heldAt time.Time) time.Time {
	if heldAt.IsZero() {
		return time.Time{}
	}
	var longest time.Duration
	for _, s := range settingsOf(ws, countedInRun(ws)) {
		if s.HoldTimeout == nil {
			return time.Time{}
		}
		longest = max(longest, *s.HoldTimeout)
	}
	return heldAt.Add(longest)
}
