package store

import (
	"errors"
	"time"

	"github.com/wobump/wobump/internal/binding"
	"github.com/wobump/wobump/internal/declare"
	"github.com/wobump/wobump/internal/record"
	"github.com/wobump/wobump/internal/rotation"
)

func bindingFromTheAPITakesTheStoredDefaults(f *fixture) {
	configure := func(retries int) {
		c := binding.Configuration{Bindings: []binding.Settings{settingsOf("kv/other", "app")}, Defaults: binding.Options{Retries: &retries}}
		check(f.t, f.updateAll(func(l *rotation.Transaction) { declare.Files(l, c) }))
	}
	configure(8)
	configure(9)
	check(f.t, f.reopen())
	s := settingsOf("kv/db", "app")
	check(f.t, f.UpdateBindings(f.ctx, s.Secret, func(l *rotation.Transaction) error { return declare.Bind(l, s, "lead") }))
	found, err := f.Binding(f.ctx, s.BindingID(), time.Minute)
	check(f.t, err)
	equal(f.t, "retries", found.Settings.Retries, 9)

	check(f.t, f.UpdateBindings(f.ctx, s.Secret, func(l *rotation.Transaction) error { return declare.Unbind(l, s, "lead") }))
	for _, id := range []string{s.BindingID(), "", "\x00", "\xff"} {
		_, err = f.Binding(f.ctx, id, time.Minute)
		equal(f.t, "not found", errors.Is(err, record.ErrNotFound), true)
	}
	_, err = f.Binding(f.ctx, settingsOf("kv/other", "app").BindingID(), time.Minute)
	check(f.t, err)
}
