package rotation

import (
	"cmp"
	"slices"
	"time"
)

// A Binding says: when this secret changes, raise this counter in this workspace.
type Binding struct {
	ID       string    `json:"id"`
	Settings Settings  `json:"settings"`
	Home     Home      `json:"home"`
	StoredAt time.Time `json:"stored_at"`
	// RemovedAt is set on a binding that is kept only so that a mended one can inherit from it.
	RemovedAt time.Time `json:"removed_at,omitzero"`
	// PassedOn is set once one has.
	PassedOn bool `json:"passed_on,omitempty"`
	Seen     Seen `json:"seen"`
	// ProducerID is that of the secret's producer, if it has one. Renewal is set on the producer itself.
	ProducerID string   `json:"producer_id,omitempty"`
	Renewal    *Renewal `json:"renewal,omitempty"`

	// CheckedAt is when the workspace was last checked for it. Zero makes a check due.
	CheckedAt time.Time `json:"checked_at,omitzero"`
	Fault     *Fault    `json:"fault,omitempty"`
	// Outage is set while a check is due and HCP Terraform does not answer.
	Outage  *Fault `json:"outage,omitempty"`
	Lowered *Fault `json:"lowered,omitempty"`
	// Dropped is a change whose rotation was canceled, and that no later one has made up for.
	Dropped *Dropped `json:"dropped,omitempty"`
	// Landed is set once any rotation of the binding has been applied.
	Landed bool `json:"landed,omitempty"`
	// Starts are the times of its rotations' first bumps in the last day, for the loop breaker.
	Starts []time.Time `json:"starts,omitempty"`
	Told   Trouble     `json:"told,omitzero"`
}

// A Home is the workspace to which a binding or a rotation belongs.
type Home struct {
	// Key is the ws- id, or the lower-case name until HCP Terraform has told us the id.
	Key string `json:"key"`
	// Name is empty while only the id is known.
	Name string `json:"name,omitempty"`
}

// WorkspaceID returns the ws- id, or "" while it is not known.
func (h Home) WorkspaceID() string {
	if WorkspaceRef(h.Key).IsID() {
		return h.Key
	}
	return ""
}

// Seen says which of its secret's versions a binding has accounted for.
type Seen struct {
	// AdoptBefore is the moment up to which versions are assumed to have been delivered.
	AdoptBefore time.Time `json:"adopt_before"`
	// Generation is the secret's generation at the binding's last listing, and 0 before its first.
	Generation int `json:"generation,omitempty"`
	// Doubtful are the adopted versions from the last minute before AdoptBefore.
	Doubtful []string `json:"doubtful,omitempty"`
}

// A Fault is something that is wrong, with its remedy.
type Fault struct {
	Reason  Reason    `json:"reason"`
	Message string    `json:"message"`
	Since   time.Time `json:"since,omitzero"`
}

// after returns the fault as the successor of old: it keeps old's time while the reason stays.
func (f *Fault) after(old *Fault, now time.Time) *Fault {
	if f == nil {
		return nil
	}
	next := Fault{Reason: f.Reason, Message: f.Message, Since: now}
	if old != nil && old.Reason == f.Reason {
		next.Since = old.Since
	}
	return &next
}

// Dropped is a change whose rotation was canceled.
type Dropped struct {
	Fault
	RotationID string  `json:"rotation_id"`
	Trigger    Trigger `json:"trigger"`
	Torn       bool    `json:"torn,omitempty"`
}

// Removed reports whether the binding is no longer configured.
func (b *Binding) Removed() bool { return !b.RemovedAt.IsZero() }

// startsInADay returns the starts of the 24 hours up to now.
func (b *Binding) startsInADay(now time.Time) []time.Time {
	return keep(b.Starts, func(start time.Time) bool { return now.Sub(start) < 24*time.Hour })
}

// A Status says whether a binding is up to date.
type Status string

// The statuses, of which a binding has the first that fits.
const (
	Behind  Status = "behind"  // A change has not landed.
	Broken  Status = "broken"  // A check fails, so the next change would be blocked.
	Unknown Status = "unknown" // Its secret was never listed, or not in the last three sweeps.
	Current Status = "current" // Its last rotation landed.
	Adopted Status = "adopted" // Assumed current; nothing has changed since it was bound.
)

// Status returns a binding's status and, where there is one to give, the reason for it.
func (l *Ledger) Status(b *Binding, sweepInterval time.Duration) (Status, *Fault) {
	vault := l.Standings[b.Settings.Secret]
	if live := l.rotationsOf(b.ID); len(live) > 0 {
		// A person needs to hear of the rotation that is stuck, not of one that waits behind it.
		shown := live[max(0, slices.IndexFunc(live, func(r *Rotation) bool { return r.State == Held || r.State == Blocked }))]
		if shown.State == Failed {
			shown = live[len(live)-1]
		}
		return Behind, &Fault{Reason: shown.Reason, Message: shown.Message, Since: live[0].OwedSince}
	}
	switch {
	case b.Dropped != nil:
		return Behind, &b.Dropped.Fault
	case b.Lowered != nil:
		return Behind, b.Lowered
	case b.renewalFault() != nil:
		return Behind, b.renewalFault()
	case b.Fault != nil:
		return Broken, b.Fault
	case vault.Fault != nil:
		return Broken, vault.Fault
	case b.Seen.Generation == 0 || l.Now.Sub(vault.ListedAt) > 3*sweepInterval:
		return Unknown, cmp.Or(vault.Outage, b.Outage)
	case b.Landed:
		return Current, cmp.Or(b.Outage, l.neverDue(b))
	}
	return Adopted, cmp.Or(b.Outage, l.neverDue(b))
}
