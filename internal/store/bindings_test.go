package store

import (
	"errors"
	"time"

	"github.com/wobump/wobump/internal/binding"
	"github.com/wobump/wobump/internal/rotation"
)

func bindingFromTheAPITakesTheStoredDefaults(f *fixture) {
	configure := func(retries int) {
		c := rotation.Configuration{Bindings: []binding.Settings{settingsOf("kv/other", "app")}, Defaults: binding.Options{Retries: &retries}}
		check(f.t, f.UpdateAll(f.ctx, func(l *rotation.Ledger) { l.Configure(c) }))
	}
	configure(8)
	configure(9)
	check(f.t, f.reopen())
	s := settingsOf("kv/db", "app")
	check(f.t, f.UpdateBindings(f.ctx, s.Secret, func(l *rotation.Ledger) error { return l.Bind(s, "lead") }))
	found, err := f.Binding(f.ctx, s.BindingID(), time.Minute)
	check(f.t, err)
	equal(f.t, "retries", found.Settings.Retries, 9)

	check(f.t, f.UpdateBindings(f.ctx, s.Secret, func(l *rotation.Ledger) error { return l.Unbind(s.BindingID(), "lead") }))
	for _, id := range []string{s.BindingID(), "", "\x00", "\xff"} {
		_, err = f.Binding(f.ctx, id, time.Minute)
		equal(f.t, "not found", errors.Is(err, rotation.ErrNotFound), true)
	}
	_, err = f.Binding(f.ctx, settingsOf("kv/other", "app").BindingID(), time.Minute)
	check(f.t, err)
}
