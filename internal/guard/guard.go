// Package guard answers whether our run may be applied unattended. [Judge] decides from the plan and
// the settings, and its verdict is stored. [Hold] decides at the moment of confirming, from that
// verdict and from what may pass by itself, such as a freeze.
package guard

import (
	"fmt"
	"slices"
	"time"

	"github.com/wobump/wobump/internal/binding"
	"github.com/wobump/wobump/internal/proof"
	"github.com/wobump/wobump/internal/reason"
	"github.com/wobump/wobump/internal/record"
	"github.com/wobump/wobump/internal/remote"
	"github.com/wobump/wobump/internal/schedule"
)

const (
	// PlanPatience is how many more polls a plan gets to appear.
	PlanPatience = 5
	// downloadPatience is how long the download of a plan may keep failing. A firewall that lets only
	// the API through fails it for ever, while the run holds up its workspace.
	downloadPatience = 10 * time.Minute
)

const confirmOrDiscard = " Confirm or discard the run in HCP Terraform."

// WantsPlan reports whether our run must be judged. A plan that may be applied is judged again if the
// settings have changed, so a reload can add a hold, and never lifts one. Code that sends the wrong
// value has a held run judged again. So too one that ended without a plan, since its bump must be taken
// back, unless a run ahead of it may have applied that. A plan that did not come is asked for at each sweep, and
// once more after the apply, which it may yet prove.
func WantsPlan(ws *record.WorkspaceRows, run remote.Run) bool {
	v := ws.Run.Verdict
	wrong := func(r *record.Rotation) bool { return ws.WrongValueFault(r) != nil }
	if v == nil {
		leavesWrongBump := run.Phase.Final() && !ws.Run.Waited && !run.Delayed && slices.ContainsFunc(ws.Members(), wrong)
		return run.Phase != remote.PhasePlanning && run.Phase != remote.PhaseNoChanges && (run.Planned || leavesWrongBump)
	}
	if ws.Run.AwaitsPlan() && run.MayHaveChanged() {
		return true
	}
	if v.Discard != "" || ws.Run.DiscardReason != "" || !run.Phase.Discardable() {
		return false
	}
	wouldApply := run.Phase == remote.PhaseConfirmable && v.Hold == ""
	outdated := v.Settings != digest(ws) || v.ReadingID != ws.Code.ReadingID
	return wouldApply && outdated || schedule.Reached(v.RetryAt, ws.Now) || slices.ContainsFunc(countedInRun(ws), wrong)
}

// GivesUpOnPlans reports whether a step has been failing for so long that a plan which cannot be
// fetched counts as unreadable.
func GivesUpOnPlans(ws *record.WorkspaceRows) bool {
	outage := ws.Outage
	if ws.Run != nil {
		outage = ws.Run.Outage
	}
	return ws.Run.AwaitsPlan() || outage != nil && outage.At.Sub(outage.Since) >= downloadPatience
}

// Judge returns the verdict on our run's plan, or nil while an absent plan may still appear. It goes
// by the first rule that fits.
func Judge(ws *record.WorkspaceRows, reading proof.Reading) *record.Verdict {
	if reading.Absent && ws.Run.PlanMisses < PlanPatience && !ws.Run.AwaitsPlan() {
		return nil
	}
	// The run carries every undelivered bump, but only those that it was made for, or may deliver, are counted.
	carried, targeted := ws.Undelivered(), len(ws.Run.Targets) > 0
	deliveries, findings := proof.Inspect(ws, reading, carried)
	v := &record.Verdict{Deliveries: deliveries, Settings: digest(ws), ReadingID: ws.Code.ReadingID}
	if reading.MayCome {
		v.RetryAt = ws.Now.Add(ws.Limits.SweepInterval)
	}
	counted := ws.Counted(deliveries)
	v.TakeBack = harms(ws, counted, findings)
	strictest := strictestApply(ws, counted)
	halfApplies := func(r *record.Rotation) bool { return proof.HalfApplies(deliveries, r, targeted) }
	switch stopped := stoppedOn(ws, counted); {
	case len(v.TakeBack) > 0:
		v.Discard = v.TakeBack[0].Fault.Reason
	case v.Unreadable && strictest.Apply != binding.ApplyAlways:
		v.Hold, v.Message = reason.PlanUnreadable, unreadable(reading)
	case !slices.ContainsFunc(counted, deliveries.MayDeliver):
		v.Discard = reason.NoEffect
	case !v.Unreadable && slices.ContainsFunc(counted, halfApplies):
		v.Hold, v.Message = reason.ManualApply, "The run may send only a part of an earlier renewal, which would leave the vault and the resources with different passwords. "+
			"Discard the run in HCP Terraform, and rotate that renewal's producer by hand first."
	case repeatsDiscard(ws, reading, counted):
		v.Hold, v.Message = reason.ManualApply, "Somebody discarded an earlier run, and this run would send the same change, so wobump did not apply it."+confirmOrDiscard
	case len(stopped) > 0:
		v.Hold, v.Message = reason.ManualApply, fmt.Sprintf("The counter %s sends %s, and somebody canceled that secret's rotation, so wobump did not apply the plan.%s",
			stopped[0].Settings.Counter, stopped[0].Settings.Secret, confirmOrDiscard)
	case strictest.Apply == binding.ApplyManual:
		v.Hold, v.Message = reason.ManualApply, fmt.Sprintf("wobump did not apply the plan, because the binding of %s to %s had apply: manual when wobump checked the plan.%s",
			strictest.Secret, strictest.Counter, confirmOrDiscard)
	case strictest.Apply == binding.ApplyAlways:
		v.Message = "The binding has apply: always, so wobump applies the plan whatever else it changes."
	case len(findings.Unrelated) == 0 && HasUnappliedCode(ws):
		v.Hold, v.Message = reason.UnappliedCode, fmt.Sprintf("The run uses code that nobody has applied yet (configuration %s), so wobump did not apply it. "+
			"The plan shows only the rotation, but code can do things that a plan does not show. "+
			"If the code is right, confirm the run in HCP Terraform. If not, discard the run, upload and apply the right code, and retry the rotation.", ws.Run.Configuration)
	case len(findings.Unrelated) == 0:
		v.Message = "The plan contains only the rotation."
	default:
		holdUnrelated(ws, v, findings.Unrelated)
	}
	if held := ws.Run.Verdict; held != nil && held.Hold != "" && held.Settings != v.Settings {
		if v.Settings = held.Settings; v.Hold == "" && v.Discard == "" {
			v.Hold, v.Message = reason.ManualApply, "The settings changed after the run was held, but new settings never release a held run."+confirmOrDiscard
		}
	}
	return v
}

func unreadable(reading proof.Reading) string {
	message := "The plan " + reading.Why + ", so wobump cannot tell what it does. Read the plan in HCP Terraform, and confirm or discard the run there."
	if reading.MayCome {
		message += " wobump keeps asking for the plan, and checks it if it arrives."
	}
	return message + reading.Remedy
}
