package rotation

import (
	"slices"
	"time"
)

// A Configuration is what the files say of the bindings.
type Configuration struct {
	Bindings []Settings
	Defaults Options
}

// Configure stores a configuration. The bindings from the API stay, under its defaults. The ledger
// must hold every binding and every live rotation.
func (l *Ledger) Configure(c Configuration) {
	l.Defaults = c.Defaults
	l.declare(c.Bindings, l.fromAPI(), ActorConfig)
}

// declare makes the ledger's bindings those of the two sources. A new one takes the versions created
// up to now as delivered, unless it inherits from a removed one.
func (l *Ledger) declare(fromFiles, fromAPI []Settings, actor string) {
	declarations, producers := weigh(fromFiles, fromAPI, l.Defaults)
	wanted := make(map[string]bool, len(declarations))
	for _, d := range declarations {
		wanted[d.id] = true
	}
	kept, removed := map[SecretID][]*Binding{}, []*Binding{}
	for _, b := range l.configured() {
		if wanted[b.ID] {
			kept[b.Settings.Secret] = append(kept[b.Settings.Secret], b)
		} else {
			l.remove(b, actor)
			removed = append(removed, b)
		}
	}
	estate := l.estate(actor)
	for _, d := range declarations {
		b := l.Bindings[d.id]
		if b == nil || b.Removed() {
			b = l.add(d, actor)
			estate.passOn(b)
			l.reschedule(b, nil, actor)
		} else {
			l.change(b, d.settings, actor)
		}
		l.noteSource(b, d, producers[d.settings.Secret], actor)
	}
	for _, old := range removed {
		estate.bequeath(old, kept[old.Settings.Secret])
	}
	estate.close()
	l.noteProducers(producers)
}

// RefuseConfig records a reload that was refused.
func (l *Ledger) RefuseConfig(faults string) {
	l.record(Entry{Actor: ActorConfig, Action: ConfigRefused, Message: "The last good bindings and tokens stay in force. " + faults})
}

func (l *Ledger) add(d declaration, actor string) *Binding {
	s := d.settings
	b := &Binding{ID: d.id, Settings: s, Source: d.source, Home: s.Workspace.Unresolved(), StoredAt: l.Now, Seen: Seen{AdoptBefore: l.Now}}
	l.Bindings[b.ID] = b
	l.relist(s.Secret, Turn{Routine, l.Now})
	message := "Counter " + s.Counter.String() + "."
	// A file has a history of its own.
	if d.source == FromAPI {
		message += s.DescribeChanges(Settings{}.Under(l.Defaults))
	}
	l.recordBinding(b, actor, BindingAdded, "", message)
	return b
}

func (l *Ledger) change(b *Binding, s Settings, actor string) {
	if !b.Settings.Equal(s) {
		before := b.Settings
		b.Settings, b.CheckedAt = s, time.Time{}
		// Whoever sets apply: manual means the bumps that are on their way, too.
		for _, r := range l.rotationsOf(b.ID) {
			r.Settings = s
		}
		l.recordBinding(b, actor, BindingChanged, "", "Its settings changed."+s.DescribeChanges(before))
		l.reschedule(b, before.Renew, actor)
	}
	// A restart or a reload often follows the mending of a fault.
	if b.Fault != nil {
		b.CheckedAt = time.Time{}
	}
}

func (l *Ledger) remove(b *Binding, actor string) {
	b.RemovedAt = l.Now
	l.recordBinding(b, actor, BindingWasRemoved, "", "Counter "+b.Settings.Counter.String()+".")
	// It may have left the ledger, or been replaced, by the time that all else is announced.
	if b.Told != (Trouble{}) || slices.ContainsFunc(l.rotationsOf(b.ID), func(r *Rotation) bool { return r.Told != Trouble{} }) {
		l.announceBinding(b)
	}
	for _, r := range l.rotationsOf(b.ID) {
		if r.unbumped() {
			l.cancelRemoved(r, actor)
		}
	}
}

func (l *Ledger) cancelRemoved(r *Rotation, actor string) {
	l.cancel(r, Request{Actor: actor}, BindingRemoved, "Its binding was removed.")
}
