// Package declare stores the bindings that the files and the API declare: it adds, changes and
// removes them in a transaction. A removed one is kept, so that it goes on where it was if it returns.
package declare

import (
	"cmp"
	"time"

	"github.com/wobump/wobump/internal/binding"
	"github.com/wobump/wobump/internal/lists"
	"github.com/wobump/wobump/internal/manual"
	"github.com/wobump/wobump/internal/notice"
	"github.com/wobump/wobump/internal/reason"
	"github.com/wobump/wobump/internal/record"
	"github.com/wobump/wobump/internal/ref"
	"github.com/wobump/wobump/internal/rotation"
	"github.com/wobump/wobump/internal/schedule"
	"github.com/wobump/wobump/internal/start"
)

// Files stores what the files say. The bindings from the API stay, under the new defaults. The
// transaction must hold every binding and every live rotation.
func Files(tx *rotation.Transaction, c binding.Configuration) {
	tx.Defaults = c.Defaults
	edit{tx, ref.ActorConfig}.store(c.Bindings, fromAPI(tx))
}

// An edit is one actor's change of the bindings.
type edit struct {
	*rotation.Transaction
	actor string
}

// store makes the transaction's bindings those of the two sources.
func (e edit) store(fromFiles, fromAPI []binding.Settings) {
	declarations, producers := binding.Merge(fromFiles, fromAPI, e.Defaults)
	wanted := make(map[string]bool, len(declarations))
	for _, d := range declarations {
		wanted[d.ID] = true
	}
	before := e.Configured()
	for _, b := range before {
		if !wanted[b.ID] {
			e.remove(b)
		}
	}
	unfinished := e.unfinishedRenewals(before, producers)
	for _, d := range declarations {
		b := e.Binding(d.ID)
		if b == nil {
			b = e.add(d, unfinished[d.Settings.Secret])
		} else {
			e.change(b, d.Settings)
		}
		b.ProducerID = producers[d.Settings.Secret]
		e.setSource(b, d)
	}
}

// add stores a binding that is not configured. A new one takes the versions created up to now as delivered.
func (e edit) add(d binding.Declaration, unfinishedRenewalAt time.Time) *record.Binding {
	s := d.Settings
	b := cmp.Or(e.Bindings[d.ID], &record.Binding{ID: d.ID, Settings: s, Workspace: s.Workspace.Unresolved(), Seen: record.Seen{AdoptBefore: e.Now}})
	b.Source, b.StoredAt, b.UnfinishedRenewalAt = d.Source, e.Now, schedule.Later(b.UnfinishedRenewalAt, unfinishedRenewalAt)
	e.Bindings[b.ID] = b
	e.ListSoon(s.Secret, record.Routine, e.Now)
	message := "The binding's counter is " + s.Counter.String() + "."
	// A file has a history of its own, so only the API's settings are spelled out.
	if d.Source == binding.FromAPI {
		message += s.DescribeChanges(binding.Settings{}.Under(e.Defaults))
	}
	e.RecordBinding(b, e.actor, record.BindingAdded, "", message)
	if b.Removed() {
		e.resume(b, s)
	}
	e.reschedule(b, nil)
	return b
}

func (e edit) change(b *record.Binding, s binding.Settings) {
	if before := b.Settings; !before.Equal(s) {
		e.setSettings(b, s)
		e.RecordBinding(b, e.actor, record.BindingChanged, "", "The binding's settings changed."+s.DescribeChanges(before))
		e.reschedule(b, before.Renew)
	}
	// A restart or a reload often follows the mending of a fault.
	if b.Fault != nil {
		b.CheckedAt = time.Time{}
	}
}

// setSettings also makes a check due, and a new verdict on the code.
func (e edit) setSettings(b *record.Binding, s binding.Settings) {
	b.Settings, b.CheckedAt, b.Code.SettingsChanged = s, time.Time{}, true
	// Whoever sets apply: manual means the bumps that are on their way, too.
	for _, r := range e.LiveOf(b.ID) {
		r.Settings = s
	}
}

func (e edit) remove(b *record.Binding) {
	b.RemovedAt = e.Now
	e.RecordBinding(b, e.actor, record.BindingRemoved, "", "The binding's counter was "+b.Settings.Counter.String()+".")
	e.Tell(notice.OfRemoval(&e.Rows, b), &b.Notified)
	for _, r := range lists.Keep(e.LiveOf(b.ID), (*record.Rotation).Unbumped) {
		e.Drop(r, start.Orphaned, manual.Request{Actor: e.actor})
	}
}

// setSource stores where a binding is declared, and any clash between the two sources.
func (e edit) setSource(b *record.Binding, d binding.Declaration) {
	var clash *reason.Fault
	switch {
	case d.Source == binding.FromFile && d.Overruled != nil:
		clash = reason.Faultf(reason.SecondProducer, "This binding has renew in its file, but the binding %s, from the API, already produces this secret. "+oneProducer, b.ProducerID)
	case d.Overruled != nil && b.Overruled == nil:
		e.RecordBinding(b, e.actor, record.BindingOverruled, "", "A file also declares this binding. The settings from the API still apply. To use the file's settings, delete the binding through the API.")
	case b.Source == binding.FromAPI && d.Source == binding.FromFile:
		e.RecordBinding(b, e.actor, record.BindingChanged, "", "The binding was deleted through the API. A file also declares it, so it continues with the file's settings.")
	}
	e.RecordFault(b, b.Clash, clash)
	b.Source, b.Overruled, b.Clash = d.Source, d.Overruled, clash.Replacing(b.Clash, e.Now)
}
