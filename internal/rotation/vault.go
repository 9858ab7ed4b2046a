package rotation

import (
	"time"

	"github.com/wobump/wobump/internal/listing"
	"github.com/wobump/wobump/internal/record"
	"github.com/wobump/wobump/internal/ref"
	"github.com/wobump/wobump/internal/renewal"
	"github.com/wobump/wobump/internal/schedule"
)

// A VaultUnit is some secrets of one vault, in a transaction that has loaded their bindings and live rotations.
type VaultUnit struct {
	Tx      *Transaction
	Secrets map[ref.Secret]*record.Secret
}

// Listed takes the vault's list. A secret whose own listing would change nothing counts as listed, and is next due at a
// time, or when its renewal is. Any other secret keeps its turn, so a list that is short or has failed hides no change.
func (u *VaultUnit) Listed(l listing.VaultList, next time.Time) {
	for id, listAt := range u.idle() {
		s := u.Secrets[id]
		if entry, ok := l.Entries[id]; ok && listing.Unchanged(*s, entry) {
			s.Status.ListedAt, s.NextAt = schedule.Later(s.Status.ListedAt, l.Began), schedule.Sooner(next, listAt)
			u.Tx.Secrets[id] = s.Status
		}
	}
}

// idle returns the bound secrets for which no binding or rotation needs a listing now, with the time at which one will, if any.
func (u *VaultUnit) idle() map[ref.Secret]time.Time {
	idle, needed := map[ref.Secret]time.Time{}, []ref.Secret{}
	for _, r := range u.Tx.Rotations {
		needed = append(needed, r.Settings.Secret)
	}
	for _, b := range u.Tx.Configured() {
		id, at := b.Settings.Secret, u.listingNeededAt(b)
		if idle[id] = schedule.Sooner(idle[id], at); schedule.Reached(at, u.Tx.Now) {
			needed = append(needed, id)
		}
	}
	for _, id := range needed {
		delete(idle, id)
	}
	return idle
}

// listingNeededAt returns when a listing will change a binding even if the versions are the same, or zero if none will.
func (u *VaultUnit) listingNeededAt(b *record.Binding) time.Time {
	if !b.Seen.Listed() || b.FirstDay == nil {
		return u.Tx.Now
	}
	if !b.Settings.Produces() {
		return time.Time{}
	}
	d := renewal.Due(&u.Tx.Rows, b)
	if d.Open != nil || d.Fault != nil || b.Renewal.Fault != nil || d.SeenNotDue != b.Renewal.SeenNotDue {
		return u.Tx.Now
	}
	return d.ListAt
}
