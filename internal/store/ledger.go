package store

import (
	"context"
	"database/sql"
	"maps"
	"slices"
	"strings"

	"github.com/google/uuid"

	"github.com/wobump/wobump/internal/rotation"
)

// A snapshot is the documents of a ledger as they were loaded, by id.
type snapshot struct {
	bindings, rotations map[string]string
}

func newID() string { return uuid.Must(uuid.NewV7()).String() }

// load fills a ledger with the bindings that match, their secrets' standings and their live
// rotations. With orphans, the rotations themselves are matched, whether or not they have a binding.
func (t tx) load(ctx context.Context, l *rotation.Ledger, match filter, orphans bool) (snapshot, error) {
	*l = rotation.Ledger{
		Now: t.now, NewID: newID,
		Bindings: map[string]*rotation.Binding{}, Standings: map[rotation.SecretID]rotation.Standing{},
	}
	loaded := snapshot{map[string]string{}, map[string]string{}}
	err := t.each(ctx, func(rows *sql.Rows) error {
		var doc, standingDoc string
		var b rotation.Binding
		var standing rotation.Standing
		if err := rows.Scan(&doc, &standingDoc); err != nil {
			return err
		}
		if err := decode(doc, &b); err != nil {
			return err
		}
		if err := decode(standingDoc, &standing); err != nil {
			return err
		}
		l.Bindings[b.ID], l.Standings[b.Settings.Secret], loaded.bindings[b.ID] = &b, standing, doc
		return nil
	}, `SELECT doc, standing FROM bindings JOIN secrets USING (secret) WHERE `+match.clause, match.args...)
	if err != nil {
		return loaded, err
	}

	clause := match.clause
	if !orphans {
		clause = `binding_id IN (SELECT id FROM bindings WHERE ` + clause + `)`
	}
	docs, err := column[string](ctx, t, `SELECT doc FROM rotations WHERE live AND `+clause, match.args...)
	if err != nil {
		return loaded, err
	}
	if l.Rotations, err = decodeAll[rotation.Rotation](docs); err != nil {
		return loaded, err
	}
	for i, r := range l.Rotations {
		loaded.rotations[r.ID] = docs[i]
	}
	// Sorted here, since ORDER BY would tempt the planner to walk all of history.
	slices.SortFunc(l.Rotations, func(a, b *rotation.Rotation) int { return strings.Compare(a.ID, b.ID) })
	return loaded, nil
}

// save writes what has changed in a ledger. It wakes the workspaces of the changed rows, except
// the one that the transaction has settled itself.
func (t tx) save(ctx context.Context, l *rotation.Ledger, loaded snapshot, settled string) error {
	touched := map[string]bool{}
	if err := t.saveBindings(ctx, l, loaded, touched); err != nil {
		return err
	}
	if err := t.saveRotations(ctx, l, loaded, touched); err != nil {
		return err
	}
	delete(touched, settled)
	if err := t.wakeWorkspaces(ctx, slices.Sorted(maps.Keys(touched))); err != nil {
		return err
	}
	for _, id := range slices.Compact(slices.Sorted(slices.Values(l.Relist))) {
		if err := t.wakeSecret(ctx, id); err != nil {
			return err
		}
	}
	for _, e := range l.Audit {
		doc, err := encode(e)
		if err != nil {
			return err
		}
		err = t.exec(ctx, `INSERT INTO audit (id, at, rotation_id, secret, doc) VALUES ($1, $2, $3, $4, $5)`,
			e.ID, micros(e.At), e.RotationID, e.Secret, doc)
		if err != nil {
			return err
		}
	}
	return nil
}

func (t tx) saveBindings(ctx context.Context, l *rotation.Ledger, loaded snapshot, touched map[string]bool) error {
	for id := range loaded.bindings {
		if l.Bindings[id] != nil {
			continue
		}
		if err := t.exec(ctx, `DELETE FROM bindings WHERE id = $1`, id); err != nil {
			return err
		}
	}
	for id, b := range l.Bindings {
		doc, err := encode(b)
		if err != nil {
			return err
		}
		if doc == loaded.bindings[id] {
			continue
		}
		touched[b.Home.Key] = true
		err = t.exec(ctx, `
			INSERT INTO bindings (id, secret, workspace_key, workspace_name, removed_at, doc) VALUES ($1, $2, $3, $4, $5, $6)
			ON CONFLICT (id) DO UPDATE SET workspace_key = $3, workspace_name = $4, removed_at = $5, doc = $6`,
			id, b.Settings.Secret, b.Home.Key, strings.ToLower(b.Home.Name), micros(b.RemovedAt), doc)
		if err != nil {
			return err
		}
	}
	return nil
}

func (t tx) saveRotations(ctx context.Context, l *rotation.Ledger, loaded snapshot, touched map[string]bool) error {
	for _, r := range l.Rotations {
		doc, err := encode(r)
		if err != nil {
			return err
		}
		if doc == loaded.rotations[r.ID] {
			continue
		}
		touched[r.Home.Key] = true
		err = t.exec(ctx, `
			INSERT INTO rotations (id, binding_id, secret, workspace_key, workspace_name, state, live, finished_at, doc)
			VALUES ($1, $2, $3, $4, $5, $6, $7, $8, $9)
			ON CONFLICT (id) DO UPDATE SET binding_id = $2, workspace_key = $4, workspace_name = $5, state = $6, live = $7, finished_at = $8, doc = $9`,
			r.ID, r.BindingID, r.Settings.Secret, r.Home.Key, strings.ToLower(r.Home.Name), r.State, r.State.Live(), micros(r.FinishedAt), doc)
		if err != nil {
			return err
		}
	}
	return nil
}
