package store

import (
	"fmt"

	"github.com/wobump/wobump/internal/code"
	"github.com/wobump/wobump/internal/engine"
	"github.com/wobump/wobump/internal/record"
	"github.com/wobump/wobump/internal/ref"
)

func (f *fixture) addUse(id string, secret ref.Secret, workspace string, status code.UseStatus) {
	doc, err := encode(record.Use{ID: id, Use: code.Use{Secret: secret, Status: status}})
	check(f.t, err)
	f.exec(fmt.Sprintf(`INSERT INTO uses (id, secret, workspace_key, workspace_name, status, doc) VALUES ('%s', '%s', 'ws-%s', '%s', '%s', '%s')`,
		id, secret, workspace, workspace, status, doc))
}

func useIDs(uses []*record.Use) (ids []string) {
	for _, u := range uses {
		ids = append(ids, u.ID)
	}
	return ids
}

func usesAreFilteredAndCounted(f *fixture) {
	f.configure(settingsOf("kv/db", "a"), settingsOf("kv/once", "a"))
	f.configure(settingsOf("kv/db", "a"))
	for i, status := range code.UseStatuses() {
		f.addUse(fmt.Sprint("a", i), "kv/db", "a", status)
	}
	f.addUse("b0", "kv/never", "b", code.UseUnbound)
	f.addUse("b1", "kv/once", "b", code.UseUnbound)

	list := func(q UseQuery, page Page) ([]string, string) {
		found, err := f.Uses(f.ctx, q, page)
		check(f.t, err)
		return useIDs(found.Items), found.Next
	}
	for _, tt := range []struct {
		query UseQuery
		want  []string
	}{
		{UseQuery{Missed: true}, []string{"a1", "a2", "a3"}},
		{UseQuery{Statuses: []code.UseStatus{code.UseUnbound, code.UseBound}}, []string{"a0", "a1", "b0", "b1"}},
		{UseQuery{Selector: engine.Selector{Workspace: "B"}}, []string{"b0", "b1"}},
		{UseQuery{Selector: engine.Selector{Secret: "kv/once"}}, []string{"b1"}},
	} {
		got, _ := list(tt.query, Page{Limit: 10})
		equal(f.t, fmt.Sprintf("%+v", tt.query), got, tt.want)
		read := func(p Page) (List[record.Use], error) { return f.Uses(f.ctx, tt.query, p) }
		equal(f.t, "those that are counted", bothWays(f.t, func(u *record.Use) string { return u.ID }, read), tt.want)
	}
	_, next := list(UseQuery{}, Page{Limit: 6})
	rest, end := list(UseQuery{}, Page{Limit: 6, Cursor: next})
	equal(f.t, "the second page and its cursor", append(rest, end), []string{"b0", "b1", ""})

	counts, err := f.Store.CountUses(f.ctx)
	check(f.t, err)
	equal(f.t, "unbound and missed", []int{counts.ByStatus[code.UseUnbound], counts.Missed}, []int{3, 3})
}

func missedUsesAreBoundedForEachSecret(f *fixture) {
	f.configure(settingsOf("kv/many", "a"), settingsOf("kv/one", "a"), settingsOf("kv/none", "a"))
	var ids []string
	for i := range maxMissed + 2 {
		ids = append(ids, fmt.Sprintf("m%02d", i))
		f.addUse(ids[i], "kv/many", "b", code.UseInState)
	}
	f.addUse("n", "kv/none", "b", code.UseIgnored)
	f.addUse("o", "kv/one", "b", code.UseNoCounter)

	missed, err := f.Missed(f.ctx, "kv/one", "kv/many", "kv/none", "kv/one")
	check(f.t, err)
	equal(f.t, "counts", []int{missed["kv/many"].Count, missed["kv/one"].Count, missed["kv/none"].Count}, []int{maxMissed + 2, 1, 0})
	equal(f.t, "the first of many", useIDs(missed["kv/many"].First), ids[:maxMissed])
	equal(f.t, "the only one", useIDs(missed["kv/one"].First), []string{"o"})
}
