package renewal

import (
	"fmt"
	"slices"
	"time"

	"github.com/wobump/wobump/internal/phrase"
	"github.com/wobump/wobump/internal/reason"
	"github.com/wobump/wobump/internal/record"
	"github.com/wobump/wobump/internal/schedule"
	"github.com/wobump/wobump/internal/status"
)

// startGrace is how long a renewal may take from its bump to its first run, so that a window which
// closes just then leaves no bump behind.
const startGrace = time.Minute

// scheduled reports whether a rotation is a renewal that nobody has asked for, and that is not half applied.
func scheduled(r *record.Rotation) bool {
	return r.Trigger == record.ByRenewal && r.Settings.Produces() && !r.HalfApplied
}

// KeepsSchedule reports whether a rotation's next run must wait for a window and for the consumers. A retry need not.
func KeepsSchedule(r *record.Rotation, now time.Time) bool {
	switch {
	case !scheduled(r):
		return false
	case r.Bump == nil || r.Bump.StoppedByFreeze:
		return true
	}
	return !r.Bump.Ran && now.Sub(r.Bump.At) > startGrace
}

// ScheduleDelay returns why a scheduled renewal may not start now, or nil.
func ScheduleDelay(ws *record.WorkspaceRows, r *record.Rotation) *record.Delay {
	if !KeepsSchedule(r, ws.Now) {
		return nil
	}
	return offSchedule(ws, r)
}

func offSchedule(ws *record.WorkspaceRows, r *record.Rotation) *record.Delay {
	var expiry string
	if expires := ws.Secrets[r.Settings.Secret].Expires; !expires.IsZero() {
		expiry = " The newest version expires at " + phrase.Time(expires) + "."
	}
	// Consumers are named before the window, so that people have until it opens to mend them.
	if unready, until := unreadyConsumers(ws, r); len(unready) > 0 {
		return awaitBinding(ws, r, reason.AwaitingConsumer,
			"The renewal waits, because a new password would lock out a consumer: "+phrase.List(unready, 5)+"."+expiry,
			"The renewal starts by itself when every consumer is ready. A manual rotation does not wait. To check the consumers: "+phrase.Status(r.Settings.Secret), until)
	}
	if opens := r.Settings.Renew.Opens(ws.Now); opens.After(ws.Now) {
		return r.Postponed(reason.OutsideWindow, "The secret is due for renewal."+expiry,
			"The renewal starts by itself when its next window opens, at "+phrase.Time(opens)+". To renew now: "+r.Settings.RotateCommand("cannot wait for the window"), opens)
	}
	return nil
}

// unreadyConsumers describes those that could not follow a new version at once, and returns when the first freeze of one ends.
func unreadyConsumers(ws *record.WorkspaceRows, renewal *record.Rotation) (unready []string, until time.Time) {
	consumes := func(b *record.Binding) bool { return !b.Removed() && b.Consumes() && b.ProducerID == renewal.BindingID }
	for _, b := range ws.Consumers.Sorted(consumes) {
		// This transaction may have changed a consumer in its own workspace.
		rows := &ws.Consumers
		if own := ws.Bindings[b.ID]; own != nil {
			b, rows = own, ws.Rows
		}
		awaitsProducer := func(r *record.Rotation) bool { return r.Reason == reason.AwaitingProducer }
		awaitsThisRenewal := renewal.Bump != nil && slices.ContainsFunc(rows.LiveOf(b.ID), awaitsProducer)
		s, why := status.Of(rows, b, ws.Limits.SweepInterval)
		switch freeze := ws.FreezeOn(b.Workspace, record.Override{}); {
		case freeze != nil:
			until = schedule.Sooner(until, freeze.Until)
			unready = append(unready, fmt.Sprintf("%s is frozen %s", b.Settings.Workspace, freeze.Lasts()))
		case s == status.Broken, s == status.Behind && !awaitsThisRenewal:
			unready = append(unready, fmt.Sprintf("%s is %s (%s)", b.Settings.Workspace, s, why.Reason))
		}
	}
	return unready, until
}

// awaitBinding returns the delay of a rotation that waits for another binding. People are told if that lasts.
func awaitBinding(ws *record.WorkspaceRows, r *record.Rotation, code reason.Code, cause, remedy string, until time.Time) *record.Delay {
	since := ws.Now
	if r.Reason == code {
		since = r.MovedAt
	}
	d := r.Postponed(code, cause, remedy, until)
	d.StuckAt = since.Add(ws.Limits.StuckAfter)
	return d
}
