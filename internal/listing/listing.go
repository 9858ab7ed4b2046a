// Package listing answers what a list of a secret's versions means: which versions are changes for a
// binding, which hints it answers, and when to list again. It also says when a list of the whole vault
// can take that list's place.
package listing

import (
	"cmp"
	"crypto/sha256"
	"encoding/binary"
	"maps"
	"slices"
	"time"

	"github.com/wobump/wobump/internal/check"
	"github.com/wobump/wobump/internal/reason"
	"github.com/wobump/wobump/internal/record"
	"github.com/wobump/wobump/internal/ref"
	"github.com/wobump/wobump/internal/remote"
	"github.com/wobump/wobump/internal/schedule"
)

// clockSkew is how far the vault's clock may lag ours.
const clockSkew = time.Minute

// A Listing is the vault's list of a secret's versions, compared with the earlier ones.
type Listing struct {
	// Versions are oldest first.
	Versions []remote.Version
	// Known has these versions and all earlier ones.
	Known record.Versions
	// Began is when the request was sent. A later hint or request is not answered by it.
	Began time.Time
	// Restored is set if this listing has made a known version the newest again.
	Restored bool
	// knownBefore is the generation before this listing.
	knownBefore int
}

// New compares the versions that the vault listed with those that were known.
func New(known record.Versions, listed []remote.Version, began time.Time) Listing {
	l := Listing{Known: known, Began: began, knownBefore: known.Generation}
	l.Known.Generation, l.Known.FirstSeen = max(known.Generation, 1), map[string]int{}
	maps.Copy(l.Known.FirstSeen, known.FirstSeen)
	next := l.Known.Generation + 1
	for _, v := range listed {
		if l.Known.FirstSeen[v.ID] == 0 {
			l.Known.Generation, l.Known.FirstSeen[v.ID] = next, next
		}
	}
	// Of versions that tie, the one that a later listing showed is the newer.
	l.Versions = slices.SortedFunc(slices.Values(listed), func(a, b remote.Version) int {
		return cmp.Or(a.Created.Compare(b.Created), cmp.Compare(l.Known.FirstSeen[a.ID], l.Known.FirstSeen[b.ID]), cmp.Compare(a.ID, b.ID))
	})
	return l
}

func (l Listing) newest() remote.Version { return l.Versions[len(l.Versions)-1] }

// changedAt returns when a version was made, or else when it was noticed to be the newest again.
func (l Listing) changedAt(v remote.Version) time.Time {
	return cmp.Or(l.Known.RestoredAt[v.ID], v.Created)
}

// Status returns the secret's status after this listing.
func (l Listing) Status(id ref.Secret, before record.SecretStatus, now time.Time) record.SecretStatus {
	status := record.SecretStatus{ListedAt: now, Fault: check.Secret(id, l.Versions).Replacing(before.Fault, now)}
	if len(l.Versions) == 0 {
		return status
	}
	// One incomplete list must not make the secret fall due, or hide somebody else's version.
	if l.InDoubt() {
		status.Newest, status.Created, status.Expires, status.NotBefore = before.Newest, before.Created, before.Expires, before.NotBefore
		return status
	}
	newest := l.newest()
	status.Newest, status.Created, status.Expires, status.NotBefore = newest.ID, newest.Created, newest.Expires, newest.NotBefore
	// Terraform may read any of the versions that tie, so the rotation waits only until the first is valid.
	for _, v := range l.Versions {
		if v.Created.Equal(newest.Created) && v.NotBefore.Before(status.NotBefore) {
			status.NotBefore = v.NotBefore
		}
	}
	if status.Fault == nil && l.settles() {
		status.Settled = record.Settled{Updated: newest.Updated, Versions: len(l.Versions)}
	}
	return status
}

// Changes returns the versions that are news to a binding, oldest first, and what it has seen afterwards.
func (l Listing) Changes(seen record.Seen, hints []remote.Hint) (changes []remote.Version, after record.Seen) {
	adopting, doubtful := seen.Generation == 0, slices.Clone(seen.Doubtful)
	// A new binding adopts only once the doubt has ended, so that an earlier restore starts no run.
	if adopting && l.InDoubt() {
		return nil, seen
	}
	for _, v := range l.Versions {
		isChange := l.Known.FirstSeen[v.ID] > seen.Generation
		if adopting {
			isChange = v.Created.After(seen.AdoptBefore)
			if !isChange && !v.Created.Before(seen.AdoptBefore.Add(-clockSkew)) {
				doubtful = append(doubtful, v.ID)
			}
		}
		// The vault's clock dates the version before the adoption, but its event is dated after.
		announcedAfter := func(h remote.Hint) bool { return h.Version == v.ID && h.EventTime.After(seen.AdoptBefore) }
		if i := slices.Index(doubtful, v.ID); i >= 0 && slices.ContainsFunc(hints, announcedAfter) {
			isChange, doubtful = true, slices.Delete(doubtful, i, i+1)
		}
		if isChange {
			changes = append(changes, v)
		}
	}
	return changes, record.Seen{AdoptBefore: seen.AdoptBefore, Generation: l.Known.Generation, Doubtful: doubtful, AwaitsListing: l.InDoubt()}
}

// MadeBy returns the latest time, by our clock, at which a version that is listed now can have been made or restored.
func (l Listing) MadeBy(v remote.Version, now time.Time) time.Time {
	return cmp.Or(l.Known.RestoredAt[v.ID], schedule.Sooner(now, v.Created.Add(clockSkew)))
}

// Cause says whether an event or the sweep found some changes.
func (l Listing) Cause(changes []remote.Version, hints []remote.Hint) record.Cause {
	c := record.Cause{
		Trigger: record.BySweep, Actor: ref.ActorSelf, Message: "The vault lists a new version of the secret.",
		Version: changes[len(changes)-1].ID, At: l.changedAt(changes[0]),
	}
	if _, restored := l.Known.RestoredAt[c.Version]; restored {
		c.Message = "An older version of the secret is the newest again. This happens after a restore from a backup."
		return c
	}
	announces := func(h remote.Hint) bool {
		return h.Version == "" || slices.ContainsFunc(changes, func(v remote.Version) bool { return v.ID == h.Version })
	}
	if slices.ContainsFunc(hints, announces) {
		c.Trigger, c.Actor, c.Message = record.ByEvent, ref.ActorEventGrid, "An event announced a new version of the secret, and the vault lists it."
	}
	return c
}

// NextSweep returns when to list a secret or a vault again. It spreads them evenly over half of the
// interval, however many were listed at once. The first wait may be shorter than the interval, and
// each later one equals it.
func NextSweep[K ~string](id K, now time.Time, interval time.Duration) time.Time {
	digest := sha256.Sum256([]byte(id))
	grid := max(interval/2, 1)
	offset := time.Duration(binary.BigEndian.Uint64(digest[:])>>1) % grid
	return now.Add(interval).Add(-offset).Truncate(grid).Add(offset)
}

// Failed returns a secret's status after a listing that failed, and when to try again.
func Failed(id ref.Secret, s record.Secret, f *remote.Failure, now time.Time, sweepInterval time.Duration) (record.SecretStatus, time.Time) {
	status := s.Status
	status.Failures, status.Hinted, status.Settled = status.Failures+1, false, record.Settled{}
	retryAt := now.Add(min(sweepInterval, f.Backoff(status.Failures)))
	if !f.Temporary() {
		status.Outage, status.Fault = nil, check.ListingRefused(string(id), f).Replacing(status.Fault, now)
		if len(s.Hints) == 0 {
			retryAt = NextSweep(id, now, sweepInterval)
		}
		return status, retryAt
	}
	remedy := "wobump keeps trying."
	if status.ListedAt.IsZero() {
		remedy = "wobump has never been able to list this secret, so check the vault's name, azure.cloud and the network. " + remedy
	}
	status.Outage = reason.Faultf(reason.VaultUnavailable, "wobump could not list the versions of %s (%s). %s", id, f.Cause, remedy).Replacing(status.Outage, now)
	return status, retryAt
}
