package rotation

import (
	"cmp"
	"fmt"
	"slices"
	"time"

	"github.com/wobump/wobump/internal/lists"
	"github.com/wobump/wobump/internal/phrase"
	"github.com/wobump/wobump/internal/schedule"
)

// Peers are the rows of other workspaces that a workspace's rotations wait for. They are only read,
// and a change in them is noticed at the secret's next listing.
type Peers struct {
	// Renewals are the live rotations of the producers of the secrets that are consumed here.
	Renewals []*Rotation
	// Consumers has the bindings of the secrets that are produced here.
	Consumers Ledger
}

// WantsPeers says which of them the unit needs. Most need none.
func (u *WorkspaceUnit) WantsPeers() (renewals, consumers bool) {
	for _, b := range u.Bindings {
		renewals = renewals || b.consumes()
	}
	return renewals, slices.ContainsFunc(u.Rotations, func(r *Rotation) bool { return r.Trigger == ByRenewal })
}

// consumes reports whether another binding produces the secret.
func (b *Binding) consumes() bool { return b.ProducerID != "" && b.ProducerID != b.ID }

// holdsConsumers reports whether a removed producer has a renewal under way that may yet land, by its
// own run or through a binding that replaces it in the same edit.
func (l *Ledger) holdsConsumers(old *Binding) bool {
	return old.Removed() && slices.ContainsFunc(l.rotationsOf(old.ID), func(r *Rotation) bool {
		return r.Settings.Produces() && r.underWay() && (r.State.Open() || l.justRemoved(old))
	})
}

// noteProducers tells each binding whom it waits for: the secret's producer, or else a removed one
// whose renewal is half done. One that had no target was canceled, so only a time is left of it.
func (l *Ledger) noteProducers(producers map[SecretID]string) {
	until := map[SecretID]time.Time{}
	for _, old := range l.sorted(func(b *Binding) bool {
		return b.Removed() && b.Settings.Produces() && producers[b.Settings.Secret] == ""
	}) {
		if secret := old.Settings.Secret; l.holdsConsumers(old) {
			producers[secret] = old.ID
		} else if l.justRemoved(old) && old.Dropped != nil && old.Dropped.Torn {
			until[secret] = schedule.Later(until[secret], old.RemovedAt.Add(editSpan))
		}
	}
	for _, b := range l.Bindings {
		if !b.Removed() {
			b.ProducerID, b.AwaitsProducerUntil = producers[b.Settings.Secret], until[b.Settings.Secret]
		}
	}
}

// awaitedRenewal returns the producer's rotation for which a consumer's must wait, or nil. Until that
// has landed, the vault's newest version may be one that the server never got. A person who asks
// once it has stopped is taken to know better.
func (u *WorkspaceUnit) awaitedRenewal(r *Rotation, b *Binding) *Rotation {
	if !b.consumes() {
		return nil
	}
	renewals := u.Peers.Renewals
	if u.Bindings[b.ProducerID] != nil {
		renewals = u.rotationsOf(b.ProducerID)
	}
	awaited := lists.Keep(renewals, func(renewal *Rotation) bool {
		overruled := renewal.stopped() && r.Asked.Urgent && r.Asked.At.After(renewal.StoppedAt)
		return renewal.BindingID == b.ProducerID && renewal.underWay() && !overruled
	})
	if len(awaited) == 0 {
		return nil
	}
	return slices.MaxFunc(awaited, func(x, y *Rotation) int { return cmp.Compare(x.ID, y.ID) })
}

// stopped reports whether a rotation is not about to go on.
func (r *Rotation) stopped() bool {
	return r.State == Failed || r.State == Blocked || r.Reason == Frozen || r.Reason == AwaitingConsumer || r.Reason == OutsideWindow
}

func awaitingProducerMessage(renewal *Rotation) string {
	message := fmt.Sprintf("The renewal of the secret in %s (rotation %s) has not landed, so the vault may hold a password that the server lacks.", renewal.Settings.Workspace, renewal.ID)
	if renewal.stopped() {
		return fmt.Sprintf("%s It is %s (%s), and its message says what to do. If the vault's password is known to work, rotate this binding by hand.", message, renewal.State, renewal.Reason)
	}
	return message + " This rotation follows it."
}

// offSchedule says why a scheduled renewal may not start now, or returns nil.
func (u *WorkspaceUnit) offSchedule(r *Rotation, next *alarm) *Showing {
	var expiry string
	if expires := u.Standings[r.Settings.Secret].Expires; !expires.IsZero() {
		expiry = " The newest version expires at " + phrase.Time(expires) + "."
	}
	// Consumers come first, so that people have until the window to mend them.
	if unready := u.unreadyConsumers(r, next); len(unready) > 0 {
		return deferred(r, AwaitingConsumer, "Renewing now would lock a consumer out: "+phrase.List(unready, 5)+". The renewal follows once that has passed; a manual rotation does not wait."+expiry)
	}
	if opens := r.Settings.Renew.Opens(u.Now); opens.After(u.Now) {
		next.set(opens)
		return deferred(r, OutsideWindow, "The secret is due. The renewal starts when its next window opens, at "+phrase.Time(opens)+"."+expiry)
	}
	return nil
}

// unreadyConsumers describes those that could not follow a new version at once.
func (u *WorkspaceUnit) unreadyConsumers(r *Rotation, next *alarm) (unready []string) {
	for _, b := range u.Peers.Consumers.sorted(func(b *Binding) bool { return !b.Removed() && b.consumes() && b.ProducerID == r.BindingID }) {
		ledger := &u.Peers.Consumers
		if own := u.Bindings[b.ID]; own != nil {
			b, ledger = own, &u.Ledger
		}
		status, why := ledger.Status(b, u.Limits.SweepInterval)
		switch freeze := u.freezeOver(b.Home, Override{}); {
		case freeze != nil:
			freeze.alarm(next)
			unready = append(unready, fmt.Sprintf("%s is frozen %s", b.Settings.Workspace, freeze.until()))
		case status == Broken, status == Behind && (r.Bump == nil || !ledger.awaitsProducer(b)):
			unready = append(unready, fmt.Sprintf("%s is %s (%s)", b.Settings.Workspace, status, why.Reason))
		}
	}
	return unready
}

// awaitsProducer reports whether a consumer cannot catch up before a renewal with a target has landed.
func (l *Ledger) awaitsProducer(b *Binding) bool {
	return slices.ContainsFunc(l.rotationsOf(b.ID), func(r *Rotation) bool { return r.Reason == AwaitingProducer })
}
