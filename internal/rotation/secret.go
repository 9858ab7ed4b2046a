package rotation

import (
	"fmt"
	"slices"
	"time"

	"github.com/wobump/wobump/internal/listing"
	"github.com/wobump/wobump/internal/lists"
	"github.com/wobump/wobump/internal/record"
	"github.com/wobump/wobump/internal/ref"
	"github.com/wobump/wobump/internal/remote"
	"github.com/wobump/wobump/internal/schedule"
)

// maxRoutineWait is the longest that a workspace may go without knowing of a first listing, and so delays the look at its past runs.
const maxRoutineWait = 30 * time.Second

// A SecretUnit is one secret in a transaction that has loaded its bindings and their live rotations.
type SecretUnit struct {
	Tx *Transaction
	record.Secret
	ID       ref.Secret
	Versions record.Versions
}

// NeedsFreezes reports whether the freezes must be loaded, since a renewal may pass its override on.
func (u *SecretUnit) NeedsFreezes() bool {
	return slices.ContainsFunc(u.Tx.Rotations, func(r *record.Rotation) bool { return r.Override != record.Override{} })
}

// TakeHints adds new hints to a secret's record, and makes a listing due.
func TakeHints(s *record.Secret, hints []remote.Hint, now time.Time) {
	var listAt time.Time
	s.Hints, listAt = listing.AddHints(s.Hints, hints, now)
	s.Status.Hinted, s.Status.UnansweredSince = true, schedule.Sooner(s.Status.UnansweredSince, now)
	listBy(s, listAt, record.Ready)
}

// listBy brings a secret's next listing forward, in time and in priority.
func listBy(s *record.Secret, at time.Time, priority record.Priority) {
	s.NextAt, s.Priority = schedule.Sooner(s.NextAt, at), min(s.Priority, priority)
}

// Listed takes a listing that began at a time. It opens a rotation for each binding that has not seen
// one of its versions, and for the producer if the newest has fallen due.
func (u *SecretUnit) Listed(versions []remote.Version, began time.Time, limits record.Limits) {
	tx, l := u.Tx, listing.New(u.Versions, versions, began).NoticeRestore(u.Status, limits.SweepInterval)
	u.Versions = l.Known
	if u.Status.ListedAt.IsZero() && !slices.ContainsFunc(tx.Configured(), func(b *record.Binding) bool { return b.Settings.Produces() }) {
		// A first start lists all of a workspace's secrets, and one decision serves many of them.
		tx.RoutineWakeAt = tx.Now.Add(min(limits.SweepInterval/10, maxRoutineWait))
	}
	u.setStatus(l.Status(u.ID, u.Status, tx.Now))
	u.NextAt, u.Priority = schedule.Sooner(listing.NextSweep(u.ID, tx.Now, limits.SweepInterval), l.Known.Doubt.Until), record.Routine
	for _, b := range tx.Configured() {
		changes, seen := l.Changes(b.Seen, u.Hints)
		if b.Seen.Generation == 0 && seen.Listed() {
			tx.RecordBinding(b, ref.ActorSelf, record.BindingAdopted, "", fmt.Sprintf("wobump starts no rotation for the versions that the secret already has (%d).", len(versions)-len(changes)))
		}
		switch b.Seen = seen; {
		case len(changes) == 0:
		case b.Settings.Produces():
			b.Renewal.ForeignVersionAt = tx.Now
		default:
			r := tx.Open(b, l.Cause(changes, u.Hints))
			r.NewVersionAt = schedule.Later(r.NewVersionAt, l.MadeBy(changes[len(changes)-1], tx.Now))
			if r.CausedAfter(r.Discard.At) {
				liftDiscard(r)
			}
		}
		if b.FirstDay == nil {
			b.FirstDay = l.FirstDay(&tx.Rows, b)
		}
	}
	u.renew(l)
	u.answerHints(l)
	u.answerRequests(began)
}

// ListingFailed takes the failure of a listing that began at a time. The hints stay.
func (u *SecretUnit) ListingFailed(f *remote.Failure, began time.Time, limits record.Limits) {
	status, retryAt := listing.Failed(u.ID, u.Secret, f, u.Tx.Now, limits.SweepInterval)
	u.setStatus(status)
	u.NextAt, u.Priority = retryAt, record.Routine
	if len(u.Hints) > 0 || slices.ContainsFunc(u.Tx.Rotations, (*record.Rotation).AwaitsVersion) {
		u.Priority = record.Ready
	}
	u.answerRequests(began)
}

func (u *SecretUnit) setStatus(status record.SecretStatus) {
	for _, b := range u.Tx.Configured() {
		u.Tx.RecordFault(b, u.Status.Fault, status.Fault)
	}
	u.Status, u.Tx.Secrets[u.ID] = status, status
}

func (u *SecretUnit) answerHints(l listing.Listing) {
	var waiting, dropped []remote.Hint
	for _, h := range u.Hints {
		switch l.Answer(h) {
		case listing.Answered:
		case listing.CameLater:
			waiting, u.Status.Hinted = append(waiting, h), true
			u.Status.UnansweredSince = schedule.Sooner(u.Status.UnansweredSince, h.TakenAt)
			listBy(&u.Secret, h.TakenAt, record.Ready)
		case listing.NotYetListed:
			waiting = append(waiting, h)
			u.Status.UnansweredSince = schedule.Sooner(u.Status.UnansweredSince, u.Tx.Now)
			listBy(&u.Secret, u.Tx.Now.Add(listing.Retry), record.Ready)
		case listing.NeverListed:
			dropped = append(dropped, h)
		}
	}
	u.Hints = waiting
	// One entry serves all, so that a flood of forged events is no flood of the audit trail.
	if len(dropped) > 0 {
		u.Tx.Record(record.Entry{
			Actor: ref.ActorSelf, Action: record.HintDropped, Secret: u.ID, SecretVersion: dropped[0].Version,
			Message: fmt.Sprintf("Events announced versions that the vault still did not list after two minutes, so wobump dropped those events (%d). "+
				"If such a version appears later, wobump finds it by itself.", len(dropped)),
		})
	}
}

// answerRequests lets the rotations go on that were waiting for this listing. A secret that is no
// longer bound is not listed again.
func (u *SecretUnit) answerRequests(began time.Time) {
	for _, r := range u.Tx.Rotations {
		if r.State.Open() {
			u.Tx.Wake[r.Workspace.Key] = true
		}
	}
	if len(u.Tx.Configured()) == 0 && !slices.ContainsFunc(u.Tx.Rotations, (*record.Rotation).AwaitsVersion) {
		u.NextAt, u.Hints, u.Status.Hinted, u.Status.UnansweredSince = time.Time{}, nil, false, time.Time{}
		return
	}
	for _, r := range lists.Keep(u.Tx.Rotations, (*record.Rotation).AwaitsListing) {
		if r.Request.At.After(began) {
			listBy(&u.Secret, r.Request.At, record.Urgent)
			continue
		}
		r.Request.Listed = true
		if r.Unbumped() {
			u.Tx.setVersion(r, u.Status.Newest)
		}
	}
}
