// Package notice answers what people must be told about a rotation or a binding. They hear of each
// trouble once, and then of its end. The answers go by how things stand at the end of a transaction,
// so a state that passed within it is no news.
package notice

import (
	"cmp"
	"fmt"
	"slices"
	"time"

	"github.com/wobump/wobump/internal/binding"
	"github.com/wobump/wobump/internal/phrase"
	"github.com/wobump/wobump/internal/reason"
	"github.com/wobump/wobump/internal/record"
	"github.com/wobump/wobump/internal/ref"
	"github.com/wobump/wobump/internal/schedule"
	"github.com/wobump/wobump/internal/status"
)

// patience is how long a change may be behind, for whatever reason, before people are told.
const patience = 15 * time.Minute

var (
	troubledStates = map[record.State]record.NoticeKind{record.Failed: record.NoticeFailed, record.Blocked: record.NoticeBlocked, record.Held: record.NoticeHeld}
	endedStates    = map[record.State]record.NoticeKind{
		record.Applied: record.NoticeRotationRecovered, record.Superseded: record.NoticeSuperseded, record.Canceled: record.NoticeCanceled,
	}
	renewalKinds = map[reason.Code]record.NoticeKind{
		reason.RenewalDue: record.NoticeDue, reason.ChangedOutside: record.NoticeChangedOutside, reason.ResourceRecreated: record.NoticeRecreated,
	}
)

// News is a notice to send.
type News struct {
	record.Notice
	// Trouble is what to remember as told. It is zero once the trouble has ended.
	Trouble record.Trouble
}

// OfRotation returns the news of a rotation, or nil. One that is moving again has not recovered until it lands.
func OfRotation(r *record.Rotation, now time.Time) *News {
	trouble := record.Trouble{Kind: troubledStates[r.State], Reason: r.Reason, RunID: r.RunID, FreezeID: r.FreezeID}
	message := r.Message
	switch {
	case r.Reason == reason.Frozen:
		trouble.Kind = record.NoticeFrozen
	case r.Stuck:
		trouble.Kind = record.NoticeStuck
	case schedule.Reached(overdueAt(r), now):
		trouble.Kind, message = record.NoticeStuck, "The rotation has not landed after "+phrase.Duration(patience)+". "+message
	}
	var news *News
	switch ending, ended := endedStates[r.State]; {
	case trouble.Kind != "" && trouble != r.Notified:
		news = newsOf(r.BindingID, r.Settings, r.Workspace, trouble.Kind, r.Reason, message)
		news.Trouble = trouble
	case ended && r.Notified != record.Trouble{}:
		news = newsOf(r.BindingID, r.Settings, r.Workspace, ending, r.Reason, r.Message)
	default:
		return nil
	}
	news.RotationID, news.RunURL = r.ID, r.RunURL
	return news
}

// overdueAt returns when people are told of a rotation that seems to need nobody, and still has not landed. It is
// zero for any other, and once they know that it is stuck.
func overdueAt(r *record.Rotation) time.Time {
	if !r.Moving() || r.Notified.Kind == record.NoticeStuck {
		return time.Time{}
	}
	return cmp.Or(r.SilentSince, r.CreatedAt).Add(patience)
}

// OfError returns the news that a rotation's run has errored, and that another follows.
func OfError(r *record.Rotation) *News {
	news := newsOf(r.BindingID, r.Settings, r.Workspace, record.NoticeErrored, reason.RunErrored, r.Message)
	news.RotationID, news.RunURL, news.Trouble = r.ID, r.RunURL, record.Trouble{Kind: record.NoticeErrored, Reason: reason.RunErrored, RunID: r.RunID}
	return news
}

// canceledOverdueAt returns when people are told that a binding is still behind after its rotation was canceled, or zero.
func canceledOverdueAt(b *record.Binding) time.Time {
	if b.Canceled == nil {
		return time.Time{}
	}
	return b.Canceled.Since.Add(patience)
}

// OfBinding returns the news of a configured binding's trouble, or nil if it has none or people know of it.
func OfBinding(rows *record.Rows, b *record.Binding) *News {
	kind, fault := troubleOf(rows, b)
	if fault == nil {
		return nil
	}
	news := newsOf(b.ID, b.Settings, b.Workspace, kind, fault.Reason, fault.Message)
	news.Trouble = record.Trouble{Kind: kind, Reason: fault.Reason}
	if news.Trouble == b.Notified {
		return nil
	}
	return news
}

func troubleOf(rows *record.Rows, b *record.Binding) (record.NoticeKind, *reason.Fault) {
	switch fault := cmp.Or(b.CheckFault(), rows.Secrets[b.Settings.Secret].Fault); {
	case fault != nil:
		return record.NoticeBroken, fault
	case b.Lowered != nil:
		return record.NoticeCounterLowered, b.Lowered
	case b.RenewalFault() != nil:
		return renewalKinds[b.RenewalFault().Reason], b.RenewalFault()
	case b.NeverDelivered() != nil && len(rows.LiveOf(b.ID)) == 0:
		return record.NoticeNeverDelivered, b.NeverDelivered()
	case schedule.Reached(canceledOverdueAt(b), rows.Now) && len(rows.LiveOf(b.ID)) == 0:
		return record.NoticeBehind, &b.Canceled.Fault
	}
	return "", nil
}

// OfRemoval returns the news that a binding is being removed, or nil if people were told of no trouble with it.
func OfRemoval(rows *record.Rows, b *record.Binding) *News {
	toldOfRotation := slices.ContainsFunc(rows.LiveOf(b.ID), func(r *record.Rotation) bool { return r.Notified != record.Trouble{} })
	if b.Notified == (record.Trouble{}) && !toldOfRotation {
		return nil
	}
	return newsOf(b.ID, b.Settings, b.Workspace, record.NoticeRemoved, "", "The binding was removed.")
}

// MayHaveRecovered reports whether people were told of a binding's trouble, and its own rows show
// none any more. Only [OfRecovery], which sees its whole workspace, can say that it has recovered.
func MayHaveRecovered(rows *record.Rows, b *record.Binding, sweepInterval time.Duration) bool {
	if b.Notified == (record.Trouble{}) || b.Removed() {
		return false
	}
	s, _ := status.Of(rows, b, sweepInterval)
	upToDate := s == status.Current || s == status.Adopted
	checked := !b.CheckedAt.IsZero() && b.Outage == nil && rows.Secrets[b.Settings.Secret].Outage == nil && !b.AwaitsFirstDayLook()
	return upToDate && checked
}

// OfRecovery returns the news that a binding has recovered, or nil.
func OfRecovery(ws *record.WorkspaceRows, b *record.Binding) *News {
	if !MayHaveRecovered(ws.Rows, b, ws.Limits.SweepInterval) {
		return nil
	}
	// A refused write passes every check, and shows again only when the rotation that it stopped writes once more.
	hasYetToRun := func(r *record.Rotation) bool {
		return slices.Contains([]record.NoticeKind{record.NoticeBlocked, record.NoticeFrozen, record.NoticeStuck}, r.Notified.Kind)
	}
	if b.Notified.Reason == reason.PermissionDenied && slices.ContainsFunc(ws.RotationsOn(b.Settings.Counter), hasYetToRun) {
		return nil
	}
	return newsOf(b.ID, b.Settings, b.Workspace, record.NoticeBindingRecovered, "", "Every check passes, and no change is waiting.")
}

// OfMissed returns the notice of a use that rotations of its secret do not reach.
func OfMissed(u *record.Use) record.Notice {
	return record.Notice{
		Kind: record.NoticeMissed, Secret: u.Secret, Workspace: ref.Workspace(u.Workspace.Name), Resolved: u.Workspace, Counter: u.Counter, Reason: reason.Code(u.Status),
		Message: fmt.Sprintf("%s (%s:%d) uses the secret, but rotations do not update it. %s", u.Address, u.File, u.Line, u.Message),
	}
}

func newsOf(bindingID string, s binding.Settings, w ref.ResolvedWorkspace, kind record.NoticeKind, code reason.Code, message string) *News {
	return &News{Notice: record.Notice{
		Kind: kind, BindingID: bindingID, Secret: s.Secret, Workspace: s.Workspace, Resolved: w, Counter: s.Counter, Reason: code, Message: message,
	}}
}

// NextAt returns when the passing of time alone next makes news in a workspace, or zero.
func NextAt(ws *record.WorkspaceRows) (next time.Time) {
	add := func(at time.Time) {
		if at.After(ws.Now) {
			next = schedule.Sooner(next, at)
		}
	}
	for _, r := range ws.Rotations {
		add(overdueAt(r))
	}
	for _, b := range ws.Bindings {
		add(canceledOverdueAt(b))
	}
	return next
}
