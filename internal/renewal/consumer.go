package renewal

import (
	"fmt"
	"slices"
	"time"

	"github.com/wobump/wobump/internal/phrase"
	"github.com/wobump/wobump/internal/reason"
	"github.com/wobump/wobump/internal/record"
	"github.com/wobump/wobump/internal/schedule"
)

// sharedRecheck is how often a rotation looks again at the renewal of another secret on its counter.
// A listing wakes only the rotations of the listed secret.
const sharedRecheck = 30 * time.Second

// ProducerDelay returns why a rotation must wait for a renewal, or nil. Until a renewal has landed, the
// vault may hold a password that the server lacks. A bump sends the secret of every binding on its
// counter, so it waits for the producer of each.
func ProducerDelay(ws *record.WorkspaceRows, r *record.Rotation) *record.Delay {
	if cause, remedy := awaitsProducer(ws, ws.Bindings[r.BindingID]); cause != "" {
		return awaitBinding(ws, r, reason.AwaitingProducer, cause, remedy, time.Time{})
	}
	// Two renewals that are both under way could otherwise wait for each other for ever.
	if r.Settings.Produces() && r.UnderWay() {
		return nil
	}
	for _, b := range ws.SentBy(hasProducer, r) {
		if cause, remedy := awaitsProducer(ws, b); cause != "" {
			cause = fmt.Sprintf("The counter also sends %s, which must wait for its producer. %s", b.Settings.Secret, cause)
			return awaitBinding(ws, r, reason.AwaitingProducer, cause, remedy, ws.Now.Add(sharedRecheck))
		}
	}
	return nil
}

// hasProducer reports whether another binding produces the secret, or did and has left a renewal half done.
func hasProducer(b *record.Binding) bool {
	return b.Consumes() || b.HasUnfinishedRenewal() && !b.Settings.Produces()
}

// awaitsProducer says why no bump may send a consumer's secret yet, and what to do. Both are empty if one may.
func awaitsProducer(ws *record.WorkspaceRows, consumer *record.Binding) (cause, remedy string) {
	if !hasProducer(consumer) {
		return "", ""
	}
	const disagree = "so the vault may have a password that the server does not have."
	byHand := "If you know that the password in the vault works, send it now: " + consumer.Settings.RotateCommand("the password in the vault works")
	if renewal := awaited(ws, consumer); renewal != nil {
		cause = fmt.Sprintf("The renewal of the secret (rotation %s) has not landed, %s", renewal.ID, disagree)
		if renewal.Stopped() {
			return cause, fmt.Sprintf("The renewal's state is %s (%s), and its own message says what to do. %s", renewal.State, renewal.Reason, byHand)
		}
		return cause, "This rotation starts by itself when the renewal has landed."
	}
	if awaitsNextRenewal(ws, consumer) {
		return fmt.Sprintf("The secret's producer was removed at %s in the middle of a renewal, %s", phrase.Time(consumer.UnfinishedRenewalAt), disagree),
			"This rotation waits until a renewal lands, so rotate the secret's next producer by hand. " + byHand
	}
	return "", ""
}

// awaited returns the latest renewal of a consumer's secret that is under way, or nil. It leaves out
// one that had stopped when a person rotated the consumer, since that person is taken to know better.
func awaited(ws *record.WorkspaceRows, consumer *record.Binding) *record.Rotation {
	if !consumer.Consumes() {
		return nil
	}
	renewals := ws.Renewals
	if ws.Bindings[consumer.ProducerID] != nil {
		renewals = ws.LiveOf(consumer.ProducerID)
	}
	var latest *record.Rotation
	for _, renewal := range renewals {
		if renewal.BindingID != consumer.ProducerID || !renewal.UnderWay() {
			continue
		}
		overruled := renewal.Stopped() && rotatedByHandAt(ws, consumer).After(renewal.StoppedAt)
		if !overruled && (latest == nil || renewal.ID > latest.ID) {
			latest = renewal
		}
	}
	return latest
}

// awaitsNextRenewal reports whether a consumer's producer was removed with a renewal half done, and no
// person has rotated the consumer since.
func awaitsNextRenewal(ws *record.WorkspaceRows, consumer *record.Binding) bool {
	return rotatedByHandAt(ws, consumer).Before(consumer.UnfinishedRenewalAt)
}

// rotatedByHandAt returns when a person last rotated a binding, of the rotations that have not landed.
func rotatedByHandAt(ws *record.WorkspaceRows, b *record.Binding) (at time.Time) {
	for _, own := range ws.LiveOf(b.ID) {
		if own.Request.Urgent {
			at = schedule.Later(at, own.Request.At)
		}
	}
	return at
}

// Withheld says why, for a renewal's sake, our run must not deliver a bump now, or returns "".
// The text completes the sentence "The run includes a rotation that ...".
func Withheld(ws *record.WorkspaceRows, r *record.Rotation) string {
	needsSchedule := KeepsSchedule(r, ws.Now) || scheduled(r) && r.Stopped()
	if needsSchedule && ws.Binding(r.BindingID) != nil && offSchedule(ws, r) != nil {
		return "would renew " + string(r.Settings.Secret) + " outside its windows, or lock out a consumer"
	}
	for _, b := range ws.SentBy(hasProducer, r) {
		if sendsEarly(ws, b, r) {
			return "would send " + string(b.Settings.Secret) + " before its renewal has landed"
		}
	}
	return ""
}

// sendsEarly reports whether r's bump may send a consumer a password that the server lacks.
func sendsEarly(ws *record.WorkspaceRows, consumer *record.Binding, r *record.Rotation) bool {
	renewal := awaited(ws, consumer)
	if renewal == nil {
		isThatRenewal := r.Settings.Produces() && r.Settings.Secret == consumer.Settings.Secret
		return awaitsNextRenewal(ws, consumer) && !isThatRenewal
	}
	// A run that delivers the renewal too sends both sides the same password.
	leftOut := ws.Run != nil && ws.Run.Verdict != nil && !ws.Run.Verdict.MayDeliver(renewal)
	if slices.Contains(ws.Undelivered(), renewal) && !leftOut {
		return false
	}
	// A run that was made before the renewal began goes on, until the vault may have the new password.
	vaultMayBeAhead := renewal.HalfApplied || ws.UnbumpedOf(consumer.ID) != nil
	return vaultMayBeAhead || !ws.IsMember(r)
}

// Unfinished reports whether a producer has begun a renewal that has not landed.
func Unfinished(rows *record.Rows, producer *record.Binding) bool {
	return producer.Canceled != nil && producer.Canceled.HalfApplied || slices.ContainsFunc(rows.LiveOf(producer.ID), (*record.Rotation).UnderWay)
}
