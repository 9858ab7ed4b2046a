package rotation

import (
	"fmt"
	"slices"
)

// A binding comes from a file or from the API. A clash is refused where somebody is there to hear
// it, which is in the API. A file cannot be refused, since a start or a takeover must go on, so
// there the API's binding stays, and the file's comes into force once the clash has ended.

// A Source is where a binding is declared.
type Source string

// The sources.
const (
	FromFile Source = "file"
	FromAPI  Source = "api"
)

// Bind adds a binding from the API. The ledger must hold the defaults, and its secret's bindings with
// their live rotations; so too for [Ledger.Rebind] and [Ledger.Unbind]. The error is a StateError.
func (l *Ledger) Bind(s Settings, actor string) error {
	switch b := l.Bindings[s.BindingID()]; {
	case b == nil || b.Removed():
		return l.put(s, actor)
	case b.Source == FromFile:
		return StateError(fmt.Sprintf("The binding exists, as %s, and comes from a file. Remove it there first.", b.ID))
	default:
		return StateError(fmt.Sprintf("The binding exists, as %s. Change that one, or delete it first.", b.ID))
	}
}

// Rebind replaces the settings of a binding from the API. The error is ErrNotFound or a StateError.
func (l *Ledger) Rebind(s Settings, actor string) error {
	if err := l.editable(s.BindingID()); err != nil {
		return err
	}
	return l.put(s, actor)
}

// Unbind removes a binding from the API. The error is ErrNotFound or a StateError.
func (l *Ledger) Unbind(id, actor string) error {
	if err := l.editable(id); err != nil {
		return err
	}
	l.declare(l.fromFiles(), without(l.fromAPI(), id), actor)
	return nil
}

func (l *Ledger) editable(id string) error {
	switch b := l.Bindings[id]; {
	case b == nil || b.Removed():
		return ErrNotFound
	case b.Source == FromFile:
		return StateError("The binding comes from a file, and is read-only here. Edit the file.")
	}
	return nil
}

func (l *Ledger) put(s Settings, actor string) error {
	for _, b := range l.configured() {
		if s.Produces() && b.Settings.Produces() && b.ID != s.BindingID() {
			return StateError(fmt.Sprintf("The binding %s in %s already produces this secret. Keep renew only on the binding whose workspace writes the secret.", b.ID, b.Settings.Workspace))
		}
	}
	l.declare(l.fromFiles(), append(without(l.fromAPI(), s.BindingID()), s), actor)
	return nil
}

func without(settings []Settings, id string) []Settings {
	return slices.DeleteFunc(settings, func(s Settings) bool { return s.BindingID() == id })
}

// fromFiles returns what the files said when they were last stored.
func (l *Ledger) fromFiles() (settings []Settings) {
	for _, b := range l.configured() {
		if b.Overruled != nil {
			settings = append(settings, *b.Overruled)
		} else if b.Source == FromFile {
			settings = append(settings, b.Settings)
		}
	}
	return settings
}

func (l *Ledger) fromAPI() (settings []Settings) {
	for _, b := range l.sorted(func(b *Binding) bool { return !b.Removed() && b.Source == FromAPI }) {
		settings = append(settings, b.Settings)
	}
	return settings
}

// A declaration is what one binding is to be, once the two sources have been weighed.
type declaration struct {
	id       string
	settings Settings
	source   Source
	// overruled are a file's settings that are not in force.
	overruled *Settings
}

// weigh returns one declaration for each binding, and the id of each secret's producer.
func weigh(fromFiles, fromAPI []Settings, defaults Options) (all []declaration, producers map[SecretID]string) {
	index, producers := make(map[string]int, len(fromAPI)), map[SecretID]string{}
	add := func(d declaration) {
		if all = append(all, d); d.settings.Produces() {
			producers[d.settings.Secret] = d.id
		}
	}
	for i, s := range fromAPI {
		add(declaration{id: s.BindingID(), settings: s.Under(defaults), source: FromAPI})
		index[all[i].id] = i
	}
	for _, s := range fromFiles {
		d := declaration{id: s.BindingID(), settings: s, source: FromFile}
		if i, taken := index[d.id]; taken {
			all[i].overruled = new(s)
			continue
		}
		if s.Produces() && producers[s.Secret] != "" {
			d.settings.Renew, d.overruled = nil, new(s)
		}
		add(d)
	}
	return all, producers
}

// noteSource takes all of a declaration but its settings.
func (l *Ledger) noteSource(b *Binding, d declaration, producerID, actor string) {
	var clash *Fault
	switch {
	case d.source == FromFile && d.overruled != nil:
		clash = faultf(SecondProducer, "Its file gives it renew, but the binding %s, from the API, already produces this secret. Keep renew only on the binding whose workspace writes the secret.", producerID)
	case d.overruled != nil && b.Overruled == nil:
		l.recordBinding(b, actor, BindingOverruled, "", "A file declares it too. The API's settings stay in force; once it is deleted there, the file's are.")
	case b.Source == FromAPI && d.source == FromFile:
		l.recordBinding(b, actor, BindingChanged, "", "It was deleted from the API, and goes on as a file declares it.")
	}
	l.recordFault(b, b.Clash, clash)
	b.Source, b.Overruled, b.Clash = d.source, d.overruled, clash.Replacing(b.Clash, l.Now)
}
