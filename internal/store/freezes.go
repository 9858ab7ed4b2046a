package store

import (
	"context"
	"database/sql"
	"slices"

	"github.com/wobump/wobump/internal/ref"
	"github.com/wobump/wobump/internal/rotation"
)

// freezes returns those in force, oldest first.
func (t tx) freezes() ([]*rotation.Freeze, error) {
	return documents[rotation.Freeze](t, `SELECT doc FROM freezes WHERE ends_at IS NULL OR ends_at > $1 ORDER BY id`, t.now.UnixMicro())
}

// Freezes returns those in force, oldest first.
func (s *Store) Freezes(ctx context.Context) (freezes []*rotation.Freeze, err error) {
	err = s.read(ctx, func(t tx) error {
		freezes, err = t.freezes()
		return err
	})
	return freezes, err
}

// Homes returns each workspace that has a configured binding.
func (s *Store) Homes(ctx context.Context) (homes []ref.ResolvedWorkspace, err error) {
	err = s.read(ctx, func(t tx) error {
		return t.each(func(rows *sql.Rows) error {
			var h ref.ResolvedWorkspace
			err := rows.Scan(&h.Key, &h.Name)
			homes = append(homes, h)
			return err
		}, `SELECT workspace_key, MAX(workspace_name) FROM bindings WHERE removed_at IS NULL GROUP BY workspace_key`)
	})
	return homes, err
}

// UpdateFreezes implements engine.Store.
func (s *Store) UpdateFreezes(ctx context.Context, fn func(*rotation.Ledger) error) error {
	return s.write(ctx, func(t tx) error {
		loaded, err := t.freezes()
		if err != nil {
			return err
		}
		l := t.newLedger()
		l.Freezes = slices.Clone(loaded)
		if err := fn(&l); err != nil {
			return err
		}
		if err := t.saveFreezes(l.Freezes, loaded); err != nil {
			return err
		}
		// A freeze also holds up the renewals of secrets that are consumed in its workspaces.
		keys, err := column[string](t, `SELECT DISTINCT workspace_key FROM rotations WHERE live`)
		if err != nil {
			return err
		}
		waiting := map[string]bool{}
		for _, key := range keys {
			waiting[key] = true
		}
		if err := t.wakeWorkspaces(waiting); err != nil {
			return err
		}
		return t.save(&l, snapshot{}, "")
	})
}

// saveFreezes only adds and deletes, since a freeze is never changed.
func (t tx) saveFreezes(freezes, loaded []*rotation.Freeze) error {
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
	if err := t.execAll(`DELETE FROM freezes WHERE id IN (%s)`, gone); err != nil {
		return err
	}
	return t.execAll(`INSERT INTO freezes (id, ends_at, doc) VALUES %s`, rows)
}
