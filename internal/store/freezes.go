package store

import (
	"context"
	"slices"

	"github.com/wobump/wobump/internal/engine"
	"github.com/wobump/wobump/internal/lists"
	"github.com/wobump/wobump/internal/record"
	"github.com/wobump/wobump/internal/ref"
)

// queueFreezes has the next flush append those in force, oldest first.
func (t tx) queueFreezes(freezes *[]*record.Freeze) {
	t.queue(intoDocuments(freezes), `SELECT doc FROM freezes WHERE ends_at IS NULL OR ends_at > $1 ORDER BY id`, t.now.UnixMicro())
}

// A CoveringFreeze is a freeze with the number of a view's bound workspaces that it covers.
type CoveringFreeze struct {
	*record.Freeze
	Workspaces int
}

// Freezes returns those in force that cover one of the view's bound workspaces or lie within its scope, oldest first.
func (v View) Freezes(ctx context.Context) (visible []CoveringFreeze, err error) {
	freezes, err := v.store.freezesInForce(ctx)
	// Usually there is no freeze, and the workspaces take a scan of all bindings.
	if err != nil || len(freezes) == 0 {
		return nil, err
	}
	bound, err := v.Workspaces(ctx)
	for _, f := range freezes {
		if covered := len(lists.Keep(bound, f.Workspace.Covers)); covered > 0 || v.scope.Includes(f.Workspace) {
			visible = append(visible, CoveringFreeze{f, covered})
		}
	}
	return visible, err
}

// FreezesOn returns a function that gives the ids of the freezes in force that cover one of the view's workspaces.
func (v View) FreezesOn(ctx context.Context) (func(ref.ResolvedWorkspace) []string, error) {
	freezes, err := v.store.freezesInForce(ctx)
	return func(workspace ref.ResolvedWorkspace) (ids []string) {
		for _, f := range freezes {
			if f.Workspace.Covers(workspace) {
				ids = append(ids, f.ID)
			}
		}
		return ids
	}, err
}

func (s *Store) freezesInForce(ctx context.Context) (freezes []*record.Freeze, err error) {
	err = s.read(ctx, func(t tx) error {
		t.queueFreezes(&freezes)
		return nil
	})
	return freezes, err
}

// Workspaces returns each workspace that has a configured binding.
func (v View) Workspaces(ctx context.Context) (workspaces []ref.ResolvedWorkspace, err error) {
	match := BindingQuery{}.filter(v.visible())
	err = v.store.read(ctx, func(t tx) error {
		return t.each(func(row scanner) error {
			var h ref.ResolvedWorkspace
			err := row.Scan(&h.Key, &h.Name)
			workspaces = append(workspaces, h)
			return err
		}, `SELECT workspace_key, MAX(workspace_name) FROM bindings WHERE `+match.clause+` GROUP BY workspace_key`, match.args...)
	})
	return workspaces, err
}

// UpdateFreezes implements engine.Store.
func (s *Store) UpdateFreezes(ctx context.Context, fn engine.Change) error {
	return s.write(ctx, func(t tx) error {
		var loaded []*record.Freeze
		t.queueFreezes(&loaded)
		// Other workspaces are woken too, because freezing a consumer also delays its producer's renewal.
		keys, err := column[string](t, `SELECT DISTINCT workspace_key FROM rotations WHERE live`)
		if err != nil {
			return err
		}
		txn := t.begin()
		txn.Freezes = slices.Clone(loaded)
		if err := fn(txn); err != nil {
			return err
		}
		if err := t.saveFreezes(txn.Freezes, loaded); err != nil {
			return err
		}
		for _, key := range keys {
			txn.Wake[key] = true
		}
		return t.save(txn, storedDocs{}, "")
	})
}

// saveFreezes only adds and deletes, since a freeze is never changed.
func (t tx) saveFreezes(freezes, loaded []*record.Freeze) error {
	var gone, rows [][]any
	for _, f := range loaded {
		if !slices.Contains(freezes, f) {
			gone = append(gone, []any{f.ID})
		}
	}
	for _, f := range freezes {
		if slices.Contains(loaded, f) {
			continue
		}
		doc, err := encode(f)
		if err != nil {
			return err
		}
		rows = append(rows, []any{f.ID, micros(f.Until), doc})
	}
	t.execAll(`DELETE FROM freezes WHERE id IN (%s)`, gone)
	t.execAll(`INSERT INTO freezes (id, ends_at, doc) VALUES %s`, rows)
	return nil
}
