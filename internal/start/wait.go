// Package start answers whether rotations may start a run now. [Wait] decides for one rotation, and
// [Admit] for all of a workspace's that are ready.
package start

import (
	"cmp"
	"fmt"
	"slices"
	"time"

	"github.com/wobump/wobump/internal/lists"
	"github.com/wobump/wobump/internal/phrase"
	"github.com/wobump/wobump/internal/proof"
	"github.com/wobump/wobump/internal/reason"
	"github.com/wobump/wobump/internal/record"
	"github.com/wobump/wobump/internal/ref"
	"github.com/wobump/wobump/internal/renewal"
	"github.com/wobump/wobump/internal/schedule"
)

// listingPatience is how long a rotation that a person asked for waits for the vault's answer.
// The wait lets a version that was written just before share the bump.
const listingPatience = 3 * time.Second

// orphanPatience is how long a removed producer's renewal waits for a vault that does not answer. The
// vault may have gone with the binding.
const orphanPatience = time.Hour

// Checking is the message of a rotation that waits only for its checks.
const Checking = "wobump is checking the secret and the workspace before it writes anything."

// Candidates returns the open rotations that our run was not made for.
func Candidates(ws *record.WorkspaceRows) []*record.Rotation {
	return ws.Here(func(r *record.Rotation) bool { return r.State.Open() && !ws.IsMember(r) })
}

// Wait returns why one of the [Candidates] cannot start now, or nil if it can. It goes by the first
// rule that fits. For a rotation that has lost its binding, the delay's state ends it.
func Wait(ws *record.WorkspaceRows, r *record.Rotation) *record.Delay {
	switch {
	case ws.Binding(r.BindingID) == nil:
		return &record.Delay{Progress: withoutBinding(ws, r)}
	case r.AwaitsVersion():
		return &record.Delay{Progress: renewal.AwaitingVersion(ws.Secrets[r.Settings.Secret])}
	case r.NeedsPerson():
		return &record.Delay{Progress: r.Progress()}
	case awaitsVault(r, ws.Now):
		return &record.Delay{Progress: r.Progress(), Until: r.Request.At.Add(listingPatience)}
	}
	return cmp.Or(
		failedCheck(ws, r),
		renewal.NeedsRequest(r),
		renewal.ProducerDelay(ws, r),
		FreezeDelay(ws.Rows, r),
		vaultOutage(ws, r),
		NotYetValid(ws, r),
		loopSuspected(ws, r),
		renewal.ScheduleDelay(ws, r),
		retryDelay(r, ws.Now),
	)
}

// Starters returns the rotations for which the next run is made.
func Starters(ws *record.WorkspaceRows) []*record.Rotation {
	var starters, replans []*record.Rotation
	for _, r := range Candidates(ws) {
		switch d := Wait(ws, r); {
		case d == nil && proof.Replan(ws, r) != nil:
			replans = append(replans, r)
		// The run would carry the bump of a rotation that waits for its retry in any case.
		case d == nil, d.Reason == reason.Retrying && r.AwaitsRetry(ws.Now):
			starters = append(starters, r)
		}
	}
	// A targeted plan has errored too. One rotation's provider may log in with another's secret, so they take turns.
	if alone := lists.Keep(replans, func(r *record.Rotation) bool { return r.PlanErrored && r.Errors > 1 }); len(alone) > 0 {
		return []*record.Rotation{slices.MinFunc(alone, func(a, b *record.Rotation) int { return cmp.Compare(a.Errors, b.Errors) })}
	}
	// Any other rotation would make the run untargeted again, so steady changes could keep it from ever landing.
	if len(replans) > 0 {
		return replans
	}
	return starters
}

// Orphaned is how a rotation ends whose binding is removed before it has a target.
var Orphaned = record.Progress{State: record.Canceled, Reason: reason.BindingRemoved, Message: "The rotation's binding was removed."}

func withoutBinding(ws *record.WorkspaceRows, r *record.Rotation) record.Progress {
	message := "The binding was removed after wobump raised the counter. The counter stays raised, so the next run in the workspace sends the secret."
	switch {
	case r.Bump == nil:
		return Orphaned
	case r.AwaitsVersion() && ws.Now.Sub(r.Bump.Apply.ProvenAt) < orphanPatience:
		return renewal.AwaitingVersion(ws.Secrets[r.Settings.Secret])
	case r.AwaitsVersion():
		message = "The run was applied, but the binding was removed before the vault listed the new version."
	}
	return record.Progress{State: record.Failed, Reason: reason.BindingRemoved, Message: message}
}

func awaitsVault(r *record.Rotation, now time.Time) bool {
	return r.AwaitsListing() && r.Request.At.Add(listingPatience).After(now)
}

// vaultFor returns what the vault last said of a secret, as far as that counts for a rotation. A manual
// rotation goes ahead if the vault is unreachable, so of its own secret only a fresh answer counts.
func vaultFor(ws *record.WorkspaceRows, r *record.Rotation, secret ref.Secret) record.SecretStatus {
	vault := ws.Secrets[secret]
	fresh := r.Request.Listed && vault.Failures == 0
	if r.Request.Urgent && secret == r.Settings.Secret && !fresh {
		return record.SecretStatus{}
	}
	return vault
}

func failedCheck(ws *record.WorkspaceRows, r *record.Rotation) *record.Delay {
	b := ws.Bindings[r.BindingID]
	// The fault may have been mended, which the check that is due will show.
	recheckDue := b.Clash == nil && b.Fault != nil && b.CheckedAt.IsZero() && b.Outage == nil
	if recheckDue && r.State != record.Blocked {
		return r.Waiting(reason.Checking, Checking, time.Time{})
	}
	if fault := cmp.Or(b.CheckFault(), ws.WrongValueFault(r), vaultFor(ws, r, r.Settings.Secret).Fault); fault != nil {
		return blocked(fault)
	}
	return nil
}

func blocked(f *reason.Fault) *record.Delay {
	return &record.Delay{Progress: record.Progress{State: record.Blocked, Reason: f.Reason, Message: f.Message}}
}

// FreezeDelay returns the delay of a rotation that a freeze holds, or nil.
func FreezeDelay(rows *record.Rows, r *record.Rotation) *record.Delay {
	f := rows.FreezeOn(r.Workspace, r.Override)
	if f == nil {
		return nil
	}
	meaning := "The vault has a new version of the secret, and the workspace still has the old one."
	switch {
	case r.HalfApplied:
		meaning = "A run has sent only a part of the renewal, so the vault and the resources may have different passwords."
	case r.Settings.Produces():
		meaning = "The secret is not being renewed."
	case r.Trigger == record.ByHand:
		meaning = "Nothing has been sent. If the secret has changed, the workspace still has the old version."
	}
	cause := fmt.Sprintf("The workspace is frozen %s (%s: %s). %s", f.Lasts(), f.Actor, phrase.Quote(f.Reason), meaning)
	ways := "end the freeze (%s), or ask an admin to override it: %s"
	if f.ByAdmin {
		ways = "ask an admin to end the freeze (%s) or to override it: %s"
	}
	remedy := fmt.Sprintf("The rotation continues by itself after the freeze. If it cannot wait, "+ways,
		phrase.Unfreeze(f.ID), r.Settings.OverrideFreezeCommand())
	d := r.Postponed(reason.Frozen, cause, remedy, f.Until)
	d.FreezeID = f.ID
	return d
}

func vaultOutage(ws *record.WorkspaceRows, r *record.Rotation) *record.Delay {
	outage := vaultFor(ws, r, r.Settings.Secret).Outage
	if outage == nil || r.Bump != nil {
		return nil
	}
	return r.Waiting(reason.VaultUnavailable, outage.Message, time.Time{})
}

// NotYetValid returns a delay if a rotation's bump would send a version before its activation time.
// That may be the secret of any binding on the counter. A producer replaces its version, and sends none.
func NotYetValid(ws *record.WorkspaceRows, r *record.Rotation) *record.Delay {
	early := ws.SentBy(func(b *record.Binding) bool {
		return !b.Settings.Produces() && vaultFor(ws, r, b.Settings.Secret).NotBefore.After(ws.Now)
	}, r)
	if len(early) == 0 {
		return nil
	}
	id, secret := early[0].Settings.Secret, "the secret"
	if id != r.Settings.Secret {
		secret = string(id) + ", which the counter also sends,"
	}
	// Somebody may write a valid version sooner, and that wakes only the rotations of that secret.
	notBefore := ws.Secrets[id].NotBefore
	until := schedule.Sooner(notBefore, ws.Now.Add(ws.Limits.SweepInterval))
	return r.Waiting(reason.NotYetValid, fmt.Sprintf("The newest version of %s is not valid before %s. The rotation starts by itself at that time.", secret, phrase.Time(notBefore)), until)
}

func loopSuspected(ws *record.WorkspaceRows, r *record.Rotation) *record.Delay {
	limit := r.Settings.MaxRotationsPerDay
	if r.Bump != nil || r.Requested() || len(ws.Bindings[r.BindingID].StartsInADay(ws.Now)) < limit {
		return nil
	}
	return blocked(reason.Faultf(reason.LoopSuspected, "The binding has rotated %d times in 24 hours, so wobump stopped it. This may be a loop, in which each run writes the secret and so starts another rotation. "+
		"Fix the loop, or raise max_rotations_per_day.%s", limit, phrase.ThenRetry(r.ID)))
}

func retryDelay(r *record.Rotation, now time.Time) *record.Delay {
	if !r.AwaitsRetry(now) {
		return nil
	}
	// The message of the errored run says more, so it stays while it is shown.
	message := r.Message
	if r.Reason != reason.Retrying {
		message = "wobump tries again by itself at " + phrase.Time(r.Bump.RetryAt) + ", with a new number."
	}
	return r.Waiting(reason.Retrying, message, r.Bump.RetryAt)
}
