package store

import (
	"errors"
	"strings"
	"time"

	"github.com/wobump/wobump/internal/binding"
	"github.com/wobump/wobump/internal/code"
	"github.com/wobump/wobump/internal/declare"
	"github.com/wobump/wobump/internal/engine"
	"github.com/wobump/wobump/internal/reason"
	"github.com/wobump/wobump/internal/record"
	"github.com/wobump/wobump/internal/ref"
	"github.com/wobump/wobump/internal/rotation"
	"github.com/wobump/wobump/internal/schedule"
	"github.com/wobump/wobump/internal/status"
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

func findingsLeaveOutOnlyWhatIsInOrder(f *fixture) {
	secrets := []ref.Secret{"kv/fine", "kv/missed", "kv/outage", "kv/produced", "kv/rotating", "kv/stale", "kv/unread"}
	var settings []binding.Settings
	for _, secret := range secrets {
		settings = append(settings, settingsOf(secret, "app"))
	}
	// Without the secret's dates this schedule looks as if it never fell due.
	settings[3].Renew = &schedule.Schedule{BeforeExpiry: time.Hour}
	f.configure(append(settings, settingsOf("kv/produced", "consumer"))...)
	for _, secret := range secrets {
		listed := record.SecretStatus{ListedAt: time.Now(), Newest: "v1", Created: time.Now(), Expires: time.Now().AddDate(1, 0, 0)}
		if secret == "kv/stale" {
			listed.ListedAt = listed.ListedAt.Add(-time.Hour)
		}
		check(f.t, f.UpdateSecret(f.ctx, secret, func(u *rotation.SecretUnit) { u.Status = listed }))
	}
	check(f.t, f.updateAll(func(l *rotation.Transaction) {
		for _, b := range l.Bindings {
			b.Seen.Generation, b.Landed, b.Code.Result = 1, true, code.Matches
		}
		l.Bindings[settings[2].BindingID()].Outage = &reason.Fault{}
		l.Bindings[settings[6].BindingID()].Code.Result = code.Unread
	}))
	f.addUse("a", "kv/missed", "elsewhere", code.UseUnbound)
	_, err := f.rotate(engine.Selector{Secret: "kv/rotating"}, engine.Idempotency{}, "")
	check(f.t, err)

	for words, want := range map[string]int{"MISSED elsewhere": 1, "missed app": 0, "%": 0} {
		uses, err := f.Uses(f.ctx, UseQuery{Words: strings.Fields(words)}, Page{Limit: 10})
		check(f.t, err)
		equal(f.t, "uses with "+words, len(uses.Items), want)
	}

	want := []string{"kv/missed", "kv/outage", "kv/rotating", "kv/stale", "kv/unread"}
	equal(f.t, "with findings", f.secretsOf(BindingQuery{Findings: true}), want)
	equal(f.t, "produced", f.secretsOf(BindingQuery{Produced: true}), []string{"kv/produced", "kv/produced"})

	// An earlier release rewrites a binding from the fields that it knows.
	fine, err := f.Binding(f.ctx, settings[0].BindingID(), time.Minute)
	check(f.t, err)
	rewrite := func(result code.Result) {
		fine.Code.Result = result
		doc, err := encode(fine.Binding)
		check(f.t, err)
		f.exec(`UPDATE bindings SET doc = '` + doc + `' WHERE secret = 'kv/fine'`)
	}
	isCandidate := func() (is bool) {
		check(f.t, f.read(f.ctx, func(t tx) error {
			return t.row(`SELECT ` + mayHaveFindings + ` FROM bindings WHERE secret = 'kv/fine'`).Scan(&is)
		}))
		return is
	}
	rewrite(code.Differs)
	equal(f.t, "once its code differs", f.secretsOf(BindingQuery{Findings: true}), append([]string{"kv/fine"}, want...))
	rewrite(code.Matches)
	equal(f.t, "once it matches again", f.secretsOf(BindingQuery{Findings: true}), want)
	equal(f.t, "is loaded to be sure", isCandidate(), true)
	check(f.t, f.updateAll(func(*rotation.Transaction) {}))
	equal(f.t, "is loaded after a term has begun", isCandidate(), false)
}

func onlyWhatDoesNotGoOnNeedsAPerson(f *fixture) {
	states := map[ref.Secret][]record.State{
		"kv/failed": {record.Failed}, "kv/held": {record.Pending, record.Held}, "kv/pending": {record.Pending}, "kv/retried": {record.Failed, record.Running},
		"kv/locked": {record.Running}, "kv/broken": nil, "kv/forbidden": nil, "kv/unknown": nil,
	}
	var settings []binding.Settings
	for secret := range states {
		settings = append(settings, settingsOf(secret, "app"))
	}
	f.configure(settings...)
	check(f.t, f.UpdateSecret(f.ctx, "kv/forbidden", func(u *rotation.SecretUnit) { u.Status.Fault = &reason.Fault{} }))
	check(f.t, f.updateAll(func(l *rotation.Transaction) {
		l.Bindings[settingsOf("kv/broken", "app").BindingID()].Fault = &reason.Fault{}
		for _, b := range l.Bindings {
			for _, state := range states[b.Settings.Secret] {
				r := &record.Rotation{ID: newID(), BindingID: b.ID, Settings: b.Settings, Workspace: b.Workspace, State: state}
				if b.Settings.Secret == "kv/locked" {
					r.Reason, r.Obstructed = reason.WorkspaceLocked, true
				}
				l.Rotations = append(l.Rotations, r)
			}
		}
	}))
	equal(f.t, "in need of a person", f.secretsOf(BindingQuery{NeedsPerson: true}), []string{"kv/broken", "kv/failed", "kv/forbidden", "kv/held", "kv/locked"})
	counts, err := f.Statuses(f.ctx, time.Minute)
	check(f.t, err)
	equal(f.t, "counts", counts, map[status.Status]int{status.Behind: 5, status.Broken: 2, status.Unknown: 1})
}

func (f *fixture) secretsOf(q BindingQuery) (found []string) {
	for _, cursor := range f.bindings(q) {
		found = append(found, strings.Fields(cursor)[0])
	}
	return found
}
