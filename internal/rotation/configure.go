package rotation

import (
	"reflect"
	"slices"
	"time"
)

// Configure makes the ledger's bindings those of the configuration. The ledger must hold every
// binding and every live rotation. A new binding takes the versions created up to now as delivered,
// unless it inherits from a removed one, or adoptBefore has an earlier moment for its id.
func (l *Ledger) Configure(settings []Settings, adoptBefore map[string]time.Time) {
	wanted, producers := make(map[string]bool, len(settings)), map[SecretID]string{}
	for _, s := range settings {
		if wanted[s.BindingID()] = true; s.Produces() {
			producers[s.Secret] = s.BindingID()
		}
	}
	kept, removed := map[SecretID][]*Binding{}, []*Binding{}
	for _, b := range l.configured() {
		if wanted[b.ID] {
			kept[b.Settings.Secret] = append(kept[b.Settings.Secret], b)
		} else {
			l.remove(b)
			removed = append(removed, b)
		}
	}
	estate := l.estate()
	for _, s := range settings {
		b := l.Bindings[s.BindingID()]
		if b == nil || b.Removed() {
			b = l.add(s)
			estate.passOn(b)
			l.reschedule(b, nil)
		} else {
			l.change(b, s)
		}
		b.ProducerID = producers[s.Secret]
		l.adoptBefore(b, adoptBefore[b.ID])
	}
	for _, old := range removed {
		estate.bequeath(old, kept[old.Settings.Secret])
	}
	estate.close()
}

// RefuseConfig records a reload that was refused.
func (l *Ledger) RefuseConfig(faults string) {
	l.record(Entry{Actor: ActorConfig, Action: ConfigRefused, Message: "The last good bindings and tokens stay in force. " + faults})
}

func (l *Ledger) add(s Settings) *Binding {
	b := &Binding{ID: s.BindingID(), Settings: s, Home: Home{Key: s.Workspace.Key()}, StoredAt: l.Now, Seen: Seen{AdoptBefore: l.Now}}
	if !s.Workspace.IsID() {
		b.Home.Name = string(s.Workspace)
	}
	l.Bindings[b.ID] = b
	l.relist(s.Secret, Turn{Routine, l.Now})
	l.recordBinding(b, ActorConfig, BindingAdded, "", "Counter "+s.Counter.String()+".")
	return b
}

// adoptBefore moves a binding's adoption back to a moment, if there is one. It does so for a
// stored binding too, since a server that has lost its database is often restarted before anybody
// notices. One that has rotated needs no more.
func (l *Ledger) adoptBefore(b *Binding, moment time.Time) {
	if !moment.IsZero() && moment.Before(b.Seen.AdoptBefore) && l.neverRotated(b) {
		b.Seen = Seen{AdoptBefore: moment.UTC()}
		if b.Renewal != nil {
			b.Renewal.Since = moment.UTC()
		}
		l.relist(b.Settings.Secret, Turn{Routine, l.Now})
	}
}

func (l *Ledger) change(b *Binding, s Settings) {
	if !reflect.DeepEqual(b.Settings.asStored(), s.asStored()) {
		before := b.Settings.Renew
		b.Settings, b.CheckedAt = s, time.Time{}
		// Whoever sets apply: manual means the bumps that are on their way, too.
		for _, r := range l.rotationsOf(b.ID) {
			r.Settings = s
		}
		l.recordBinding(b, ActorConfig, BindingChanged, "", "Its settings changed.")
		l.reschedule(b, before)
	}
	// A restart or a reload often follows the mending of a fault.
	if b.Fault != nil {
		b.CheckedAt = time.Time{}
	}
}

// asStored makes each empty list nil.
func (s Settings) asStored() Settings {
	s.Counter.Key = slices.Concat(s.Counter.Key)
	s.Resources, s.AllowChanges, s.AllowReplace = slices.Concat(s.Resources), slices.Concat(s.AllowChanges), slices.Concat(s.AllowReplace)
	return s
}

func (l *Ledger) remove(b *Binding) {
	b.RemovedAt = l.Now
	l.recordBinding(b, ActorConfig, BindingWasRemoved, "", "Counter "+b.Settings.Counter.String()+".")
	// It may have left the ledger, or been replaced, by the time that all else is announced.
	if b.Told != (Trouble{}) || slices.ContainsFunc(l.rotationsOf(b.ID), func(r *Rotation) bool { return r.Told != Trouble{} }) {
		l.announceBinding(b)
	}
	for _, r := range l.rotationsOf(b.ID) {
		if r.unbumped() {
			l.cancelRemoved(r)
		}
	}
}

func (l *Ledger) cancelRemoved(r *Rotation) {
	l.cancel(r, ActorConfig, BindingRemoved, "Its binding was removed from the configuration.")
}
