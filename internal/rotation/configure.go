package rotation

import (
	"fmt"
	"reflect"
	"slices"
	"time"
)

// Configure makes the ledger's bindings those of the configuration. The ledger must hold every
// binding and every live rotation. A new binding takes the versions created up to adoptBefore as
// delivered, unless it inherits from a removed one.
func (l *Ledger) Configure(settings []Settings, adoptBefore time.Time) {
	wanted := make(map[string]bool, len(settings))
	for _, s := range settings {
		wanted[s.BindingID()] = true
	}
	for _, b := range l.configured() {
		if !wanted[b.ID] {
			l.remove(b)
		}
	}
	removed := map[SecretID][]*Binding{}
	for _, b := range l.Bindings {
		if b.Removed() {
			removed[b.Settings.Secret] = append(removed[b.Settings.Secret], b)
		}
	}
	var passedOn []*Binding
	for _, s := range settings {
		if b := l.Bindings[s.BindingID()]; b != nil && !b.Removed() {
			l.change(b, s)
			continue
		}
		ancestors := slices.DeleteFunc(slices.Clone(removed[s.Secret]), func(old *Binding) bool { return !old.passesOnTo(s) })
		l.add(s, adoptBefore, ancestors)
		passedOn = append(passedOn, ancestors...)
	}
	// What has been inherited must not be inherited again, by some binding added a year later.
	for _, old := range passedOn {
		if l.Bindings[old.ID] == old {
			delete(l.Bindings, old.ID)
		}
	}
}

// RefuseConfig records a reload that was refused.
func (l *Ledger) RefuseConfig(faults string) {
	l.record(Entry{Actor: ActorConfig, Action: ConfigRefused, Message: "The last good bindings stay in force. " + faults})
}

func (l *Ledger) add(s Settings, adoptBefore time.Time, ancestors []*Binding) {
	b := &Binding{
		ID: s.BindingID(), Settings: s, Home: Home{Key: s.Workspace.Key()},
		StoredAt: l.Now, Seen: Seen{AdoptBefore: adoptBefore},
	}
	if !s.Workspace.IsID() {
		b.Home.Name = string(s.Workspace)
	}
	if old := l.Bindings[b.ID]; old != nil {
		b.Home, b.Landed, b.Starts = old.Home, old.Landed, old.Starts
	}
	l.Bindings[b.ID], l.Relist = b, append(l.Relist, s.Secret)
	l.recordBinding(b, ActorConfig, BindingAdded, "", "Counter "+s.Counter.String()+".")
	for i, old := range ancestors {
		// Of several, the one that has seen least loses nothing.
		if i == 0 || old.Seen.Generation < b.Seen.Generation {
			b.Seen = old.Seen
			b.Seen.Doubtful = slices.Clone(old.Seen.Doubtful)
		}
		l.inherit(b, old)
	}
}

// passesOnTo reports whether s, a binding of the same secret, looks like b with a typo mended.
func (b *Binding) passesOnTo(s Settings) bool {
	sameWorkspace := slices.Contains([]string{b.Settings.Workspace.Key(), b.Home.Key, WorkspaceRef(b.Home.Name).Key()}, s.Workspace.Key())
	return sameWorkspace || b.Settings.Counter.Variable == s.Counter.Variable
}

// inherit gives a new binding the undelivered change of a removed one.
func (l *Ledger) inherit(b, old *Binding) {
	owed := cause{
		actor: ActorConfig, version: l.Standings[b.Settings.Secret].Newest,
		message: fmt.Sprintf("The removed binding %s had a change that was not delivered.", old.ID),
	}
	live := l.rotationsOf(old.ID)
	switch {
	case old.Dropped != nil && old.Dropped.Reason == BindingRemoved:
		owed.trigger = old.Dropped.Trigger
	case len(live) > 0 && old.ID != b.ID:
		owed.trigger = live[0].Trigger
	case old.Dropped != nil:
		// A person stopped this change, and an edit of the file does not start it again.
		b.Dropped = old.Dropped
		return
	default:
		return
	}
	l.open(b, owed)
}

func (l *Ledger) change(b *Binding, s Settings) {
	if !reflect.DeepEqual(b.Settings.comparable(), s.comparable()) {
		b.Settings, b.CheckedAt = s, time.Time{}
		l.recordBinding(b, ActorConfig, BindingChanged, "", "Its settings changed.")
	}
	// A restart or a reload often follows the mending of a fault.
	if b.Fault != nil {
		b.CheckedAt = time.Time{}
	}
}

// comparable makes an empty list nil, as storing the settings does.
func (s Settings) comparable() Settings {
	s.Counter.Key = slices.Concat(s.Counter.Key)
	s.Resources, s.AllowChanges, s.AllowReplace = slices.Concat(s.Resources), slices.Concat(s.AllowChanges), slices.Concat(s.AllowReplace)
	return s
}

func (l *Ledger) remove(b *Binding) {
	b.RemovedAt = l.Now
	l.recordBinding(b, ActorConfig, BindingDeleted, "", "Counter "+b.Settings.Counter.String()+".")
	for _, r := range l.rotationsOf(b.ID) {
		if r.unbumped() {
			l.cancelRemoved(r)
		}
	}
}

func (l *Ledger) cancelRemoved(r *Rotation) {
	l.cancel(r, ActorConfig, BindingRemoved, "Its binding was removed from the configuration.")
}
