package store

import (
	"fmt"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/wobump/wobump/internal/binding"
	"github.com/wobump/wobump/internal/engine"
	"github.com/wobump/wobump/internal/record"
	"github.com/wobump/wobump/internal/ref"
	"github.com/wobump/wobump/internal/rotation"
	"github.com/wobump/wobump/internal/status"
)

// pages reads a list to its end.
func pages[T any](t *testing.T, id func(*T) string, read func(Page) (List[T], error)) (ids []string) {
	t.Helper()
	for page := (Page{Limit: 70}); ; {
		found, err := read(page)
		check(t, err)
		for _, item := range found.Items {
			ids = append(ids, id(item))
		}
		if page.Cursor = found.Next; page.Cursor == "" {
			equal(t, "distinct items", len(slices.Compact(slices.Sorted(slices.Values(ids)))), len(ids))
			return ids
		}
	}
}

// fleet stores enough to need every size of batch: 3 secrets in 93 workspaces.
func (f *fixture) fleet() {
	var settings []binding.Settings
	for i := range 93 {
		for _, secret := range []ref.Secret{"kv/a-b", "kv/ab", "kv-2/a"} {
			settings = append(settings, settingsOf(secret, ref.Workspace(fmt.Sprint("App-", i))))
		}
	}
	f.configure(settings...)
	_, err := f.rotate(engine.Selector{}, engine.Idempotency{Key: "all"}, "")
	check(f.t, err)
}

func listsFilterAndPage(f *fixture) {
	f.fleet()
	for sel, want := range map[engine.Selector]int{{}: 279, {Secret: "kv/ab"}: 93, {Workspace: "app-7"}: 3, {Secret: "kv/ab", Workspace: "APP-7"}: 1} {
		bindings := f.bindings(BindingQuery{Selector: sel})
		equal(f.t, fmt.Sprint("bindings, rotations, pending and applied ones of ", sel),
			[]int{len(bindings), len(f.rotations(sel)), len(f.rotations(sel, record.Pending)), len(f.rotations(sel, record.Applied))}, []int{want, want, want, 0})
	}
	all := f.rotations(engine.Selector{})
	slices.Reverse(all)
	equal(f.t, "in order", slices.IsSorted(all), true)
	equal(f.t, "entries: added, opened and requested", len(f.entries("kv/ab", Period{})), 3*93)
}

func (f *fixture) entries(secret ref.Secret, period Period) []string {
	return pages(f.t, func(e *record.Entry) string { return e.ID }, func(p Page) (List[record.Entry], error) { return f.Audit(f.ctx, secret, period, p) })
}

func (f *fixture) rotations(sel engine.Selector, states ...record.State) []string {
	return f.rotationsOf(RotationQuery{Selector: sel, States: states})
}

func (f *fixture) rotationsOf(q RotationQuery) []string {
	read := func(p Page) (List[record.Rotation], error) { return f.Rotations(f.ctx, q, p) }
	if q.Period.IsOpen() {
		return bothWays(f.t, rotationCursor, read)
	}
	return pages(f.t, rotationCursor, read)
}

func rotationsAreListedBySeveralStates(f *fixture) {
	f.fleet()
	var all []*record.Rotation
	check(f.t, f.updateAll(func(l *rotation.Transaction) {
		for i, r := range l.Rotations {
			r.State = []record.State{record.Applied, record.Held, record.Applied, record.Failed, record.Pending}[i%5]
		}
		all = l.Rotations
	}))
	for _, states := range [][]record.State{
		{record.Held, record.Failed},
		{record.Pending, record.Blocked, record.Applied},
		{record.Held, record.Held},
		{record.Blocked, record.Canceled},
	} {
		for _, secret := range []ref.Secret{"", "kv/ab"} {
			var want []string
			for _, r := range slices.Backward(all) {
				if slices.Contains(states, r.State) && (secret == "" || r.Settings.Secret == secret) {
					want = append(want, r.ID)
				}
			}
			equal(f.t, fmt.Sprint(states, " of ", secret), f.rotations(engine.Selector{Secret: secret}, states...), want)
		}
	}
}

func (f *fixture) bindings(q BindingQuery) []string {
	return bothWays(f.t, viewCursor, func(p Page) (List[status.View], error) { return f.Bindings(f.ctx, q, time.Minute, p) })
}

func bindingsAreSearchedAndFilteredByStatus(f *fixture) {
	var settings []binding.Settings
	for i := range bindingsPage + 100 {
		settings = append(settings, settingsOf(ref.Secret(fmt.Sprintf("kv/s%03d", i)), ref.Workspace([]string{"Even_app", "odd-app"}[i%2])))
	}
	f.configure(settings...)
	_, err := f.rotate(engine.Selector{Workspace: "odd-app"}, engine.Idempotency{}, "")
	check(f.t, err)
	behind := []status.Status{status.Behind}
	equal(f.t, "behind", len(f.bindings(BindingQuery{Statuses: behind})), 300)
	equal(f.t, "behind, of a hundred", len(f.bindings(BindingQuery{Statuses: behind, Words: []string{"/s5"}})), 50)
	equal(f.t, "current", len(f.bindings(BindingQuery{Statuses: []status.Status{status.Current}})), 0)
	counts, err := f.Statuses(f.ctx, time.Minute)
	check(f.t, err)
	equal(f.t, "counts", counts, map[status.Status]int{status.Behind: 300, status.Unknown: 300})
	for words, want := range map[string]int{"EVEN s01": 5, "_app": 300, "%": 0, "!": 0, `\`: 0, "'": 0} {
		equal(f.t, words, len(f.bindings(BindingQuery{Words: strings.Fields(words)})), want)
	}
}

func anyTextIsStored(f *fixture) {
	const text = "'); DROP TABLE audit; -- \x00 %s $1 \\u0000 🔑"
	f.configure(settingsOf("kv/db", "a"))
	opened, err := f.rotate(engine.Selector{}, engine.Idempotency{}, text)
	check(f.t, err)
	_, history, err := f.Rotation(f.ctx, opened[0].ID)
	check(f.t, err)
	equal(f.t, "reason", history[len(history)-1].ManualReason, text)
	for _, id := range []string{text, "\xff", "\x00" + opened[0].ID + "\x00", newID()} {
		_, _, err = f.Rotation(f.ctx, id)
		equal(f.t, fmt.Sprintf("the error for %q", id), err, record.ErrNotFound)
	}
}
