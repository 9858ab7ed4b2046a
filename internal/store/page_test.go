package store

import (
	"fmt"
	"slices"
	"testing"
	"time"

	"github.com/wobump/wobump/internal/engine"
	"github.com/wobump/wobump/internal/record"
	"github.com/wobump/wobump/internal/ref"
	"github.com/wobump/wobump/internal/status"
)

// bothWays reads a list to its end, and from there back to its start. Both ways must give the same pages, and each page
// must count all the items.
func bothWays[T any](t *testing.T, id func(*T) string, read func(Page) (List[T], error)) []string {
	t.Helper()
	var forward []List[T]
	var ids []string
	for page := (Page{Limit: 70, Count: true}); len(forward) == 0 || page.Cursor != ""; {
		found, err := read(page)
		check(t, err)
		forward, page.Cursor = append(forward, found), found.Next
		ids = append(ids, idsOf(found, id)...)
	}
	equal(t, "the page before the first", forward[0].Previous, "")
	for i, want := range forward {
		equal(t, "count", want.Count, &Count{N: len(ids)})
		if i == len(forward)-1 {
			break
		}
		found, err := read(Page{Cursor: forward[i+1].Previous, Backward: true, Limit: 70})
		check(t, err)
		equal(t, "the previous page", idsOf(found, id), idsOf(want, id))
		equal(t, "its cursors", []string{found.Previous, found.Next}, []string{want.Previous, want.Next})
	}
	equal(t, "distinct items", len(slices.Compact(slices.Sorted(slices.Values(ids)))), len(ids))
	return ids
}

func idsOf[T any](found List[T], id func(*T) string) (ids []string) {
	for _, item := range found.Items {
		ids = append(ids, id(item))
	}
	return ids
}

func countsKeepToTheScope(f *fixture) {
	f.fleet()
	for _, tt := range []struct {
		scope ref.Scope
		want  int
	}{{ref.Scope{"app-1*"}, 33}, {ref.Scope{"app-*"}, 279}, {ref.Scope{"other"}, 0}} {
		view := f.Within(tt.scope)
		for _, q := range []BindingQuery{{}, {Statuses: []status.Status{status.Behind}}, {Findings: true}} {
			found := bothWays(f.t, viewCursor, func(p Page) (List[status.View], error) { return view.Bindings(f.ctx, q, time.Minute, p) })
			equal(f.t, fmt.Sprint("bindings of ", tt.scope, q), len(found), tt.want)
		}
		for _, q := range []RotationQuery{{}, {States: []record.State{record.Pending, record.Held}}, {States: []record.State{record.Pending, record.Applied}}} {
			found := bothWays(f.t, rotationCursor, func(p Page) (List[record.Rotation], error) { return view.Rotations(f.ctx, q, p) })
			equal(f.t, fmt.Sprint("rotations of ", tt.scope, q), len(found), tt.want)
		}
	}
}

func aLongHistoryIsNotCountedToItsEnd(f *fixture) {
	f.exec(fmt.Sprintf(`
		WITH RECURSIVE numbers (n) AS (SELECT 0 UNION ALL SELECT n + 1 FROM numbers WHERE n < %d)
		INSERT INTO rotations (id, binding_id, secret, workspace_key, workspace_name, state, live, doc)
		SELECT 'r' || n, 'b', CASE WHEN n = 0 THEN 'kv/rare' ELSE 'kv/db' END, 'app', 'app', 'applied', FALSE, '{}' FROM numbers`, MaxCount))
	for secret, want := range map[ref.Secret]Count{"": {MaxCount, true}, "kv/db": {MaxCount, false}, "kv/rare": {1, false}} {
		found, err := f.Rotations(f.ctx, RotationQuery{Selector: engine.Selector{Secret: secret}}, Page{Limit: 1, Count: true})
		check(f.t, err)
		equal(f.t, "the count of "+string(secret), *found.Count, want)
	}
}
