package store

import (
	"context"
	"database/sql"
	"errors"
	"slices"
	"time"

	"github.com/wobump/wobump/internal/engine"
	"github.com/wobump/wobump/internal/rotation"
)

// UpdateSecret implements engine.Store.
func (s *Store) UpdateSecret(ctx context.Context, id rotation.SecretID, fn func(*rotation.SecretUnit)) error {
	return s.write(ctx, func(t tx) error {
		u := &rotation.SecretUnit{ID: id}
		loaded, err := t.load(ctx, &u.Ledger, everything.and("secret = ?", string(id)), false)
		if err != nil {
			return err
		}
		var standing, versions string
		err = t.QueryRowContext(ctx, `SELECT standing, versions FROM secrets WHERE secret = $1`, id).Scan(&standing, &versions)
		if errors.Is(err, sql.ErrNoRows) {
			return nil // It was pruned during the listing.
		}
		if err := errors.Join(err, decode(standing, &u.Standing), decode(versions, &u.Versions)); err != nil {
			return err
		}
		hints, err := t.hints(ctx, id)
		if err != nil {
			return err
		}
		u.Hints = slices.Clone(hints)

		fn(u)

		if err := t.deleteHints(ctx, hints, u.Hints); err != nil {
			return err
		}
		if err := t.saveSecret(ctx, u); err != nil {
			return err
		}
		return t.save(ctx, &u.Ledger, loaded, "")
	})
}

func (t tx) saveSecret(ctx context.Context, u *rotation.SecretUnit) error {
	standing, err := encode(u.Standing)
	if err != nil {
		return err
	}
	versions, err := encode(u.Versions)
	if err != nil {
		return err
	}
	err = t.exec(ctx, `UPDATE secrets SET next_at = $2, standing = $3, versions = $4 WHERE secret = $1`, u.ID, micros(u.NextAt), standing, versions)
	if err != nil {
		return err
	}
	// An open rotation may have been waiting for the standing to change.
	var waiting []string
	for _, r := range u.Rotations {
		if r.State.Open() {
			waiting = append(waiting, r.Home.Key)
		}
	}
	return t.wakeWorkspaces(ctx, waiting)
}

// UpdateWorkspace implements engine.Store.
func (s *Store) UpdateWorkspace(ctx context.Context, key string, fn func(*rotation.WorkspaceUnit)) error {
	return s.write(ctx, func(t tx) error {
		return t.updateWorkspace(ctx, key, func(u *rotation.WorkspaceUnit) error { fn(u); return nil })
	})
}

// UpdateRotation implements engine.Store.
func (s *Store) UpdateRotation(ctx context.Context, id string, fn func(*rotation.WorkspaceUnit, *rotation.Rotation) error) error {
	return s.write(ctx, func(t tx) error {
		r, err := t.rotation(ctx, id)
		if err != nil {
			return err
		}
		return t.updateWorkspace(ctx, r.Home.Key, func(u *rotation.WorkspaceUnit) error {
			// One that is not live is not in the ledger, and cannot change.
			if i := slices.IndexFunc(u.Rotations, func(live *rotation.Rotation) bool { return live.ID == id }); i >= 0 {
				r = u.Rotations[i]
			}
			return fn(u, r)
		})
	})
}

func (t tx) updateWorkspace(ctx context.Context, key string, fn func(*rotation.WorkspaceUnit) error) error {
	u := &rotation.WorkspaceUnit{Key: key}
	loaded, err := t.load(ctx, &u.Ledger, everything.and("workspace_key = ?", key), true)
	if err != nil {
		return err
	}
	var before string
	var nextAt sql.NullInt64
	err = t.QueryRowContext(ctx, `
		SELECT doc, next_at, (
			SELECT COUNT(*) FROM workspaces AS other
			WHERE other.slot IN ('taken', 'wanted') AND other.workspace_key <> own.workspace_key
			AND (other.slot = 'taken' OR own.slot <> 'wanted' OR (other.slot_since, other.workspace_key) < (own.slot_since, own.workspace_key)))
		FROM workspaces AS own WHERE workspace_key = $1`, key).Scan(&before, &nextAt, &u.SlotsAhead)
	if err != nil {
		return err
	}
	if err := decode(before, &u.WorkspaceRecord); err != nil {
		return err
	}

	if err := fn(u); err != nil {
		return err
	}

	after, err := encode(u.WorkspaceRecord)
	if err != nil {
		return err
	}
	// A workspace that stays due keeps its place in line, and needs no write for it.
	next := micros(u.NextAt)
	if next.Valid && nextAt.Valid && !u.NextAt.After(t.now) && !time.UnixMicro(nextAt.Int64).After(t.now) {
		next = nextAt
	}
	if after != before || next != nextAt {
		err = t.exec(ctx, `UPDATE workspaces SET next_at = $2, slot = $3, slot_since = $4, doc = $5 WHERE workspace_key = $1`,
			key, next, u.Slot, micros(u.SlotSince), after)
		if err != nil {
			return err
		}
	}
	return t.save(ctx, &u.Ledger, loaded, key)
}

// UpdateAll implements engine.Store.
func (s *Store) UpdateAll(ctx context.Context, fn func(*rotation.Ledger)) error {
	return s.write(ctx, func(t tx) error {
		var l rotation.Ledger
		loaded, err := t.load(ctx, &l, everything, true)
		if err != nil {
			return err
		}
		fn(&l)
		return t.save(ctx, &l, loaded, "")
	})
}

// UpdateSelected implements engine.Store.
func (s *Store) UpdateSelected(
	ctx context.Context, sel engine.Selector, once engine.Once, fn func(*rotation.Ledger) ([]*rotation.Rotation, error),
) (rotations []*rotation.Rotation, err error) {
	err = s.write(ctx, func(t tx) error {
		if rotations, err = t.repeated(ctx, once); !errors.Is(err, sql.ErrNoRows) {
			return err
		}
		var l rotation.Ledger
		loaded, err := t.load(ctx, &l, selected(sel), false)
		if err != nil {
			return err
		}
		if rotations, err = fn(&l); err != nil {
			return err
		}
		if err := t.remember(ctx, once, rotations); err != nil {
			return err
		}
		return t.save(ctx, &l, loaded, "")
	})
	return rotations, err
}

// selected matches bindings or rotations. A workspace matches by its id or its name, however the binding spells it.
func selected(sel engine.Selector) filter {
	field := "workspace_name"
	if sel.Workspace.IsID() {
		field = "workspace_key"
	}
	return everything.andIf("secret = ?", string(sel.Secret)).andIf(field+" = ?", sel.Workspace.Key())
}
