package rotation

import (
	"cmp"
	"fmt"
	"slices"
	"time"
)

const (
	// hintPatience is how long a hint's version may be missing from the vault's list.
	hintPatience = 2 * time.Minute
	// hintRetry is the wait between listings meanwhile.
	hintRetry = 5 * time.Second
	// clockSkew is how far the vault's clock may lag ours without costing a change at adoption.
	clockSkew = time.Minute
)

// A Version is one version of a secret, without its value.
type Version struct {
	ID string
	// Created is in whole seconds, so versions can tie.
	Created   time.Time
	NotBefore time.Time
	Enabled   bool
}

// A Standing is what the vault last said of a secret.
type Standing struct {
	ListedAt time.Time `json:"listed_at,omitzero"`
	Newest   string    `json:"newest,omitempty"`
	// NotBefore is the newest version's nbf.
	NotBefore time.Time `json:"not_before,omitzero"`
	// Fault is a check that fails. It outlasts an outage.
	Fault *Fault `json:"fault,omitempty"`
	// Outage is set while the last listing has failed for a reason that should pass.
	Outage   *Fault `json:"outage,omitempty"`
	Failures int    `json:"failures,omitempty"`
}

// Versions numbers a secret's versions by the listing that first showed each. A binding then
// needs one number, not a set, to say which it has seen.
type Versions struct {
	Generation int            `json:"generation"`
	FirstSeen  map[string]int `json:"first_seen"`
}

// A SecretUnit is one secret with its hints, its bindings and their live rotations.
type SecretUnit struct {
	Ledger
	ID       SecretID
	Standing Standing
	Versions Versions
	// Hints are the stored ones. The store deletes those that are taken out.
	Hints []Hint
	// NextAt is when the secret should be listed again, or zero if it is no longer bound.
	NextAt time.Time
}

// Notice takes a listing that began at a time, and opens a rotation for each binding that has
// not seen one of its versions.
func (u *SecretUnit) Notice(listed []Version, began time.Time, limits Limits) {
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
	for _, b := range u.configured() {
		if changes := u.changes(b, listed, hints); len(changes) > 0 {
			u.open(b, causeOf(changes, hints))
		}
	}
	u.NextAt = u.Now.Add(limits.SweepInterval)
	u.settleHints(began)
	u.settleWaiting(began)
}

// ListingFailed takes the failure of a listing that began at a time. The hints stay.
func (u *SecretUnit) ListingFailed(f *Failure, began time.Time, limits Limits) {
	u.Standing.Failures++
	u.NextAt = u.Now.Add(min(limits.SweepInterval, backoff(u.Standing.Failures, f)))
	if f.Temporary() {
		remedy := "wobump keeps trying."
		if u.Standing.ListedAt.IsZero() {
			remedy = "It has never been listed, so check the vault's name, azure.cloud and the network. " + remedy
		}
		u.Standing.Outage = faultf(VaultUnavailable, "The versions of %s could not be listed (%s). %s", u.ID, f.Cause, remedy).after(u.Standing.Outage, u.Now)
	} else {
		remedy := "Give its Azure identity the Key Vault Reader role, and let it through the vault's firewall."
		if f.Kind == Denied {
			remedy = "Azure does not accept its credential: check AZURE_TENANT_ID, AZURE_CLIENT_ID and the secret, certificate or federation, which may have expired."
		}
		u.Standing.Outage = nil
		u.setFault(faultf(PermissionDenied, "wobump may not list the versions of %s (%s). %s", u.ID, f.Cause, remedy))
		if len(u.Hints) == 0 {
			u.NextAt = u.Now.Add(limits.SweepInterval)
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
	u.Standing.Fault = f.after(u.Standing.Fault, u.Now)
}

// changes returns the versions that are news to a binding, oldest first, and marks them seen.
func (u *SecretUnit) changes(b *Binding, listed []Version, hints map[string]Hint) []string {
	var changes []string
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
			changes = append(changes, v.ID)
		}
	}
	if adopting {
		u.recordBinding(b, ActorSelf, BindingAdopted, "", fmt.Sprintf("Versions taken as delivered: %d.", len(listed)-len(changes)))
	}
	b.Seen.Generation = u.Versions.Generation
	return changes
}

func causeOf(changes []string, hints map[string]Hint) cause {
	version := changes[len(changes)-1]
	hinted := func(version string) bool { _, ok := hints[version]; return ok }
	if hinted("") || slices.ContainsFunc(changes, hinted) {
		return cause{ByEvent, ActorEventGrid, version, "An event announced a new version of the secret, and the vault lists it."}
	}
	return cause{BySweep, ActorSelf, version, "The vault lists a new version of the secret."}
}

// settleHints takes out the hints that the listing has answered, and those past their patience.
func (u *SecretUnit) settleHints(began time.Time) {
	var dropped []Hint
	u.Hints = slices.DeleteFunc(u.Hints, func(h Hint) bool {
		switch {
		case u.Versions.FirstSeen[h.Version] > 0:
		case h.ReceivedAt.After(began):
			u.NextAt = earliest(u.NextAt, h.ReceivedAt)
			return false
		case h.Version == "":
		case began.Sub(h.ReceivedAt) >= hintPatience:
			dropped = append(dropped, h)
		default:
			u.NextAt = earliest(u.NextAt, u.Now.Add(hintRetry))
			return false
		}
		return true
	})
	// One entry serves all, so that a flood of forged events is no flood of the audit trail.
	if len(dropped) > 0 {
		u.record(Entry{
			Actor: ActorSelf, Action: HintDropped, Secret: u.ID, SecretVersion: dropped[0].Version,
			Message: fmt.Sprintf("Versions that events announced and the vault did not list within two minutes: %d.", len(dropped)),
		})
	}
}

// settleWaiting releases the rotations that were waiting for this listing, and lets a secret that is
// no longer bound come to rest.
func (u *SecretUnit) settleWaiting(began time.Time) {
	if len(u.configured()) == 0 {
		u.NextAt, u.Hints = time.Time{}, nil
		return
	}
	for _, r := range keep(u.Rotations, func(r *Rotation) bool { return r.State.Open() && r.Asked.awaitsListing() }) {
		if r.Asked.At.After(began) {
			u.NextAt = earliest(u.NextAt, r.Asked.At)
			continue
		}
		r.Asked.Listed = true
		if r.unbumped() {
			r.SecretVersion = u.Standing.Newest
		}
	}
}
