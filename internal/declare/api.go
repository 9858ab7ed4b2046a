package declare

import (
	"fmt"
	"slices"

	"github.com/wobump/wobump/internal/binding"
	"github.com/wobump/wobump/internal/record"
	"github.com/wobump/wobump/internal/rotation"
)

// Bind adds a binding from the API, or returns a [record.StateError]. The transaction must hold the
// defaults, and the secret's bindings with their live rotations.
func Bind(tx *rotation.Transaction, s binding.Settings, actor string) error {
	switch b := tx.Binding(s.BindingID()); {
	case b == nil:
		return put(tx, s, actor)
	case b.Source == binding.FromFile:
		return record.StateError(fmt.Sprintf("The binding already exists as %s, and comes from a file. Remove it from the file first.", b.ID))
	default:
		return record.StateError(fmt.Sprintf("The binding already exists as %s. Change that binding, or delete it first.", b.ID))
	}
}

// Rebind is [Bind] for new settings of a binding from the API. The error may also be [record.ErrNotFound].
func Rebind(tx *rotation.Transaction, s binding.Settings, actor string) error {
	if err := editable(tx.Binding(s.BindingID())); err != nil {
		return err
	}
	return put(tx, s, actor)
}

// Unbind removes a binding from the API. Its transaction and its errors are those of [Rebind].
func Unbind(tx *rotation.Transaction, s binding.Settings, actor string) error {
	if err := editable(tx.Binding(s.BindingID())); err != nil {
		return err
	}
	edit{tx, actor}.store(fromFiles(tx), without(fromAPI(tx), s.BindingID()))
	return nil
}

func editable(b *record.Binding) error {
	switch {
	case b == nil:
		return record.ErrNotFound
	case b.Source == binding.FromFile:
		return record.StateError("The binding comes from a file, so the API cannot change it. Edit the file.")
	}
	return nil
}

func put(tx *rotation.Transaction, s binding.Settings, actor string) error {
	for _, b := range tx.Configured() {
		if s.Produces() && b.Settings.Produces() && b.ID != s.BindingID() {
			return record.StateError(fmt.Sprintf("The binding %s in %s already produces this secret. "+oneProducer, b.ID, b.Settings.Workspace))
		}
	}
	edit{tx, actor}.store(fromFiles(tx), append(without(fromAPI(tx), s.BindingID()), s))
	return nil
}

func without(settings []binding.Settings, id string) []binding.Settings {
	return slices.DeleteFunc(settings, func(s binding.Settings) bool { return s.BindingID() == id })
}

// fromFiles returns what the files said when they were last stored.
func fromFiles(tx *rotation.Transaction) (settings []binding.Settings) {
	for _, b := range tx.Configured() {
		if b.Overruled != nil {
			settings = append(settings, *b.Overruled)
		} else if b.Source == binding.FromFile {
			settings = append(settings, b.Settings)
		}
	}
	return settings
}

func fromAPI(tx *rotation.Transaction) (settings []binding.Settings) {
	for _, b := range tx.Sorted(func(b *record.Binding) bool { return !b.Removed() && b.Source == binding.FromAPI }) {
		settings = append(settings, b.Settings)
	}
	return settings
}
