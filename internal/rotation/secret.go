package rotation

import (
	"cmp"
	"crypto/sha256"
	"encoding/binary"
	"fmt"
	"slices"
	"time"

	"github.com/wobump/wobump/internal/lists"
)

// clockSkew is how far the vault's clock may lag ours without costing a change at adoption.
const clockSkew = time.Minute

// A Standing is what the vault last said of a secret.
type Standing struct {
	ListedAt time.Time `json:"listed_at,omitzero"`
	Newest   string    `json:"newest,omitempty"`
	// Created, Expires and NotBefore are the newest version's.
	Created   time.Time `json:"created,omitzero"`
	Expires   time.Time `json:"expires,omitzero"`
	NotBefore time.Time `json:"not_before,omitzero"`
	// Fault is a check that fails. It outlasts an outage.
	Fault *Fault `json:"fault,omitempty"`
	// Outage is set while the last listing has failed for a reason that should pass.
	Outage   *Fault `json:"outage,omitempty"`
	Failures int    `json:"failures,omitempty"`
	// Announced is set from an event until the listing that follows it.
	Announced bool `json:"announced,omitempty"`
}

// Versions numbers a secret's versions by the listing that first showed each. A binding then
// needs one number, not a set, to say which it has seen.
type Versions struct {
	Generation int            `json:"generation"`
	FirstSeen  map[string]int `json:"first_seen"`
}

// A SecretRecord is what a secret waits for, and what was last heard of it.
type SecretRecord struct {
	Standing Standing
	// Hints are those that the vault has not answered, oldest first.
	Hints []Hint
	// NextAt is when the secret should be listed again, or zero if it is no longer bound.
	NextAt   time.Time
	Priority Priority
}

// listBy brings the next listing forward, in time and in priority.
func (s *SecretRecord) listBy(at time.Time, priority Priority) {
	s.NextAt, s.Priority = earliest(cmp.Or(s.NextAt, at), at), min(s.Priority, priority)
}

// A SecretUnit is one secret with its hints, its bindings and their live rotations.
type SecretUnit struct {
	Ledger
	SecretRecord
	ID       SecretID
	Versions Versions
}

// Listed takes a listing that began at a time, and opens a rotation for each binding that has
// not seen one of its versions. A producer gets one only when the newest has fallen due.
func (u *SecretUnit) Listed(listed []Version, began time.Time, limits Limits) {
	u.noteVersions(listed)
	// Oldest first. Of versions that tie, the one that a later listing showed is the newer.
	listed = slices.SortedFunc(slices.Values(listed), func(a, b Version) int {
		return cmp.Or(a.Created.Compare(b.Created), cmp.Compare(u.Versions.FirstSeen[a.ID], u.Versions.FirstSeen[b.ID]), cmp.Compare(a.ID, b.ID))
	})
	u.noteStanding(listed)
	hints := map[string]Hint{}
	for _, h := range u.Hints {
		hints[h.Version] = h
	}
	var producer *Binding
	for _, b := range u.configured() {
		switch changes := u.changes(b, listed, hints); {
		case b.Settings.Produces():
			if producer = b; len(changes) > 0 {
				b.Renewal.UnclaimedAt = u.Now
			}
		case len(changes) > 0:
			u.open(b, causeOf(changes, hints))
		}
	}
	u.NextAt, u.Priority = nextSweep(u.ID, u.Now, limits.SweepInterval), Routine
	if producer != nil {
		u.claim(producer, listed, began)
		u.renew(producer)
	}
	u.settleRemovedProducers(listed, began)
	u.settleHints(began)
	u.settleWaiting(began)
}

// nextSweep spreads the listings of all secrets evenly over half of the interval, however many
// were listed at once. A secret's wait is never longer than the interval, and from then on is just that.
func nextSweep(id SecretID, now time.Time, interval time.Duration) time.Time {
	digest := sha256.Sum256([]byte(id))
	grid := max(interval/2, 1)
	offset := time.Duration(binary.BigEndian.Uint64(digest[:])>>1) % grid
	return now.Add(interval).Add(-offset).Truncate(grid).Add(offset)
}

// ListingFailed takes the failure of a listing that began at a time. The hints stay.
func (u *SecretUnit) ListingFailed(f *Failure, began time.Time, limits Limits) {
	u.Standing.Failures++
	u.Standing.Announced = false
	u.NextAt, u.Priority = u.Now.Add(min(limits.SweepInterval, f.Backoff(u.Standing.Failures))), Routine
	if len(u.Hints) > 0 || slices.ContainsFunc(u.Rotations, (*Rotation).awaitsVersion) {
		u.Priority = Ready
	}
	if f.Temporary() {
		remedy := "wobump keeps trying."
		if u.Standing.ListedAt.IsZero() {
			remedy = "It has never been listed, so check the vault's name, azure.cloud and the network. " + remedy
		}
		u.Standing.Outage = faultf(VaultUnavailable, "The versions of %s could not be listed (%s). %s", u.ID, f.Cause, remedy).Replacing(u.Standing.Outage, u.Now)
	} else {
		u.Standing.Outage = nil
		u.setFault(ListingFault(string(u.ID), f))
		if len(u.Hints) == 0 {
			u.NextAt = nextSweep(u.ID, u.Now, limits.SweepInterval)
		}
	}
	u.settleWaiting(began)
}

func (u *SecretUnit) noteVersions(listed []Version) {
	if u.Versions.FirstSeen == nil {
		u.Versions = Versions{Generation: 1, FirstSeen: map[string]int{}}
	}
	next := u.Versions.Generation + 1
	for _, v := range listed {
		if u.Versions.FirstSeen[v.ID] == 0 {
			u.Versions.Generation, u.Versions.FirstSeen[v.ID] = next, next
		}
	}
}

func (u *SecretUnit) noteStanding(listed []Version) {
	u.Standing = Standing{ListedAt: u.Now, Fault: u.Standing.Fault}
	if len(listed) == 0 {
		u.setFault(faultf(SecretNotFound, "The vault has no secret %s. Create or recover it, or correct the binding's secret.", u.ID))
		return
	}
	newest := listed[len(listed)-1]
	u.Standing.Newest, u.Standing.NotBefore = newest.ID, newest.NotBefore
	u.Standing.Created, u.Standing.Expires = newest.Created, newest.Expires
	// Any of the versions that tie may be the one that Terraform reads, so only all of them together say no.
	fault := faultf(SecretDisabled, "The newest version of %s is disabled, so Terraform cannot read it. Enable it, or write another.", u.ID)
	for _, v := range listed {
		if v.Created.Equal(newest.Created) {
			u.Standing.NotBefore = earliest(u.Standing.NotBefore, v.NotBefore)
			if v.Enabled {
				fault = nil
			}
		}
	}
	u.setFault(fault)
}

func (u *SecretUnit) setFault(f *Fault) {
	for _, b := range u.configured() {
		u.recordFault(b, u.Standing.Fault, f)
	}
	u.Standing.Fault = f.Replacing(u.Standing.Fault, u.Now)
	u.Standings[u.ID] = u.Standing
}

// changes returns the versions that are news to a binding, oldest first, and marks them seen.
func (u *SecretUnit) changes(b *Binding, listed []Version, hints map[string]Hint) []Version {
	var changes []Version
	adopting := b.Seen.Generation == 0
	for _, v := range listed {
		isChange := u.Versions.FirstSeen[v.ID] > b.Seen.Generation
		if adopting {
			isChange = v.Created.After(b.Seen.AdoptBefore)
			if !isChange && !v.Created.Before(b.Seen.AdoptBefore.Add(-clockSkew)) {
				b.Seen.Doubtful = append(b.Seen.Doubtful, v.ID)
			}
		}
		if i := slices.Index(b.Seen.Doubtful, v.ID); i >= 0 && hints[v.ID].EventTime.After(b.Seen.AdoptBefore) {
			isChange, b.Seen.Doubtful = true, slices.Delete(b.Seen.Doubtful, i, i+1)
		}
		if isChange {
			changes = append(changes, v)
		}
	}
	if adopting {
		u.recordBinding(b, ActorSelf, BindingAdopted, "", fmt.Sprintf("Versions taken as delivered: %d.", len(listed)-len(changes)))
	}
	b.Seen.Generation, b.Seen.Inherited = u.Versions.Generation, false
	return changes
}

func causeOf(changes []Version, hints map[string]Hint) cause {
	version, at := changes[len(changes)-1].ID, changes[0].Created
	hinted := func(v Version) bool { _, ok := hints[v.ID]; return ok }
	if hinted(Version{}) || slices.ContainsFunc(changes, hinted) {
		return cause{ByEvent, ActorEventGrid, version, "An event announced a new version of the secret, and the vault lists it.", at}
	}
	return cause{BySweep, ActorSelf, version, "The vault lists a new version of the secret.", at}
}

// settleWaiting releases the rotations that were waiting for this listing, and lets a secret that is
// no longer bound come to rest.
func (u *SecretUnit) settleWaiting(began time.Time) {
	if len(u.configured()) == 0 && !slices.ContainsFunc(u.Rotations, (*Rotation).awaitsVersion) {
		u.NextAt, u.Hints, u.Standing.Announced = time.Time{}, nil, false
		return
	}
	for _, r := range lists.Keep(u.Rotations, func(r *Rotation) bool { return r.State.Open() && r.Asked.awaitsListing() }) {
		if r.Asked.At.After(began) {
			u.listBy(r.Asked.At, Urgent)
			continue
		}
		r.Asked.Listed = true
		if r.unbumped() {
			r.SecretVersion = u.Standing.Newest
		}
	}
}
