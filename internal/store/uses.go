package store

import (
	"context"

	"github.com/wobump/wobump/internal/code"
	"github.com/wobump/wobump/internal/engine"
	"github.com/wobump/wobump/internal/lists"
	"github.com/wobump/wobump/internal/record"
	"github.com/wobump/wobump/internal/ref"
	"github.com/wobump/wobump/internal/status"
)

// A UseQuery picks uses. An empty field matches all.
type UseQuery struct {
	engine.Selector
	// Words must each occur, in any case, in the secret or the workspace.
	Words    []string
	Statuses []code.UseStatus
	// Missed keeps only the uses of bound secrets that a rotation does not reach.
	Missed bool
}

// isMissed matches the uses of bound secrets that a rotation does not reach.
var isMissed = `status IN ` + literals(code.MissedStatuses()) + `
	AND EXISTS (SELECT 1 FROM bindings WHERE bindings.secret = uses.secret AND removed_at IS NULL)`

var secretsMissed = `SELECT DISTINCT secret FROM uses WHERE ` + isMissed

// visibleUses also matches the use that stands for an organization's unlisted workspaces, since the scope's may be among them.
func (v View) visibleUses() filter {
	var unlisted []string
	for _, pattern := range v.scope {
		unlisted = append(unlisted, pattern.Qualifier().UnlistedKey())
	}
	return v.visible(unlisted...)
}

// Uses lists uses by workspace.
func (v View) Uses(ctx context.Context, q UseQuery, page Page) (found List[record.Use], err error) {
	match := v.visibleUses().andSelected(q.Selector).andHas("LOWER(secret || ' ' || workspace_name)", q.Words)
	if len(q.Statuses) > 0 {
		in, values := oneOf(q.Statuses)
		match = match.and("status IN "+in, values...)
	}
	if q.Missed {
		match = match.and(isMissed)
	}
	err = v.store.read(ctx, func(t tx) error {
		query, args := match.beyond(page, "doc", "uses", byID)
		items, err := documents[record.Use](t, query, args...)
		found = pageOf(items, page, func(u *record.Use) string { return u.ID })
		if err == nil && page.Count {
			found.Count, err = t.count("uses", match)
		}
		return err
	})
	return found, err
}

// LackingBindings returns the ids of those among some uses that need a new binding. A use can also be unbound because the
// binding of its secret and counter leaves it out, and then a second binding would be refused.
func (v View) LackingBindings(ctx context.Context, uses []*record.Use) (map[string]bool, error) {
	lacking := map[string]bool{}
	return lacking, v.store.read(ctx, func(t tx) error {
		for _, use := range uses {
			if use.Status != code.UseUnbound {
				continue
			}
			lacking[use.ID] = true
			match := BindingQuery{}.filter(v.visible()).and("secret = ? AND workspace_key = ?", string(use.Secret), use.Workspace.Key)
			t.queue(func(row scanner) error {
				var doc string
				var b record.Binding
				if err := row.Scan(&doc); err != nil {
					return err
				}
				err := decode(doc, &b)
				if b.Settings.Counter.Is(use.Counter) {
					delete(lacking, use.ID)
				}
				return err
			}, `SELECT doc FROM bindings WHERE `+match.clause, match.args...)
		}
		return nil
	})
}

// MissedUses are the uses of one secret that a rotation does not reach.
type MissedUses struct {
	// First has at most [maxMissed] of them, in the order of [View.Uses].
	First []*record.Use
	Count int
}

// maxMissed bounds a reply, since one secret may have hundreds of missed uses and a page has 500 secrets.
const maxMissed = 10

// Missed returns the missed uses of some secrets. A secret that has none is left out.
func (v View) Missed(ctx context.Context, secrets ...ref.Secret) (map[ref.Secret]MissedUses, error) {
	missed := map[ref.Secret]MissedUses{}
	return missed, v.store.read(ctx, func(t tx) error {
		var first []string
		t.queueAll(func(row scanner) error {
			var secret ref.Secret
			var id string
			var w ref.ResolvedWorkspace
			err := row.Scan(&secret, &id, &w.Key, &w.Name)
			if !v.scope.Covers(w) {
				return err
			}
			if missed[secret] = (MissedUses{Count: missed[secret].Count + 1}); missed[secret].Count <= maxMissed {
				first = append(first, id)
			}
			return err
		}, `SELECT secret, id, workspace_key, workspace_name FROM uses WHERE secret IN (%s) AND `+isMissed+` ORDER BY id`, keyRows(lists.Union(secrets)))
		if err := t.flush(); err != nil {
			return err
		}
		var uses []*record.Use
		t.queueAll(intoDocuments(&uses), `SELECT doc FROM uses WHERE id IN (%s) ORDER BY id`, keyRows(first))
		err := t.flush()
		for _, use := range uses {
			missed[use.Secret] = MissedUses{First: append(missed[use.Secret].First, use), Count: missed[use.Secret].Count}
		}
		return err
	})
}

// CountUses counts the uses.
func (v View) CountUses(ctx context.Context) (counts status.UseCounts, err error) {
	match := v.visibleUses()
	counts.ByStatus = map[code.UseStatus]int{}
	err = v.store.read(ctx, func(t tx) error {
		if err := t.row(`SELECT COUNT(*) FROM uses WHERE `+match.clause+` AND `+isMissed, match.args...).Scan(&counts.Missed); err != nil {
			return err
		}
		return t.each(func(row scanner) error {
			var each code.UseStatus
			var n int
			err := row.Scan(&each, &n)
			counts.ByStatus[each] = n
			return err
		}, `SELECT status, COUNT(*) FROM uses WHERE `+match.clause+` GROUP BY status`, match.args...)
	})
	return counts, err
}
