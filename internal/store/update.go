package store

import (
	"context"
	"database/sql"
	"errors"
	"slices"

	"github.com/wobump/wobump/internal/engine"
	"github.com/wobump/wobump/internal/ref"
	"github.com/wobump/wobump/internal/rotation"
)

// UpdateWorkspace implements engine.LeaderStore.
func (l *Leader) UpdateWorkspace(ctx context.Context, key string, fn func(*rotation.WorkspaceUnit)) error {
	return l.write(ctx, func(t tx) error {
		return t.updateWorkspace(key, func(u *rotation.WorkspaceUnit) error { fn(u); return nil })
	})
}

// UpdateRotation implements engine.Store.
func (s *Store) UpdateRotation(ctx context.Context, id string, fn func(*rotation.WorkspaceUnit, *rotation.Rotation) error) error {
	return s.write(ctx, func(t tx) error {
		r, err := t.rotation(id)
		if err != nil {
			return err
		}
		return t.updateWorkspace(r.Home.Key, func(u *rotation.WorkspaceUnit) error {
			// One that is not live is not in the ledger, and cannot change.
			if i := slices.IndexFunc(u.Rotations, func(live *rotation.Rotation) bool { return live.ID == id }); i >= 0 {
				r = u.Rotations[i]
			}
			return fn(u, r)
		})
	})
}

const waitedLonger = `(other.slot_since, other.workspace_key) < (own.slot_since, own.workspace_key)`

func (t tx) updateWorkspace(key string, fn func(*rotation.WorkspaceUnit) error) error {
	u := &rotation.WorkspaceUnit{Key: key}
	loaded, err := t.load(&u.Ledger, everything.and("workspace_key = ?", key), true)
	if err != nil {
		return err
	}
	if err := t.loadObstacles(u); err != nil {
		return err
	}
	var before string
	var nextAt sql.NullInt64
	var priority rotation.Priority
	err = t.row(`
		SELECT doc, next_at, priority, (
			SELECT COUNT(*) FROM workspaces AS other
			WHERE other.slot IN ('taken', 'wanted') AND other.workspace_key <> own.workspace_key
			AND (other.slot = 'taken' OR own.slot <> 'wanted' OR `+waitedLonger+`)
		), (
			SELECT COUNT(*) FROM workspaces AS other
			WHERE other.slot = 'yielding' AND (own.slot <> 'yielding' OR `+waitedLonger+`))
		FROM workspaces AS own WHERE workspace_key = $1`, key).Scan(&before, &nextAt, &priority, &u.SlotsAhead, &u.YieldingAhead)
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
	if next.Valid && nextAt.Valid && !u.NextAt.After(t.now) && !timeOf(nextAt).After(t.now) {
		next = nextAt
	}
	if after != before || next != nextAt || u.Priority != priority {
		err = t.exec(`UPDATE workspaces SET next_at = $2, priority = $3, slot = $4, slot_since = $5, doc = $6 WHERE workspace_key = $1`,
			key, next, u.Priority, u.Slot, micros(u.SlotSince), after)
		if err != nil {
			return err
		}
	}
	return t.save(&u.Ledger, loaded, key)
}

// loadObstacles adds what a workspace's rotations may have to wait for.
func (t tx) loadObstacles(u *rotation.WorkspaceUnit) (err error) {
	if len(u.Rotations) == 0 {
		return nil
	}
	if u.Freezes, err = t.freezes(); err != nil {
		return err
	}
	renewals, consumers := u.WantsPeers()
	if renewals {
		u.Peers.Renewals, err = documents[rotation.Rotation](t,
			`SELECT doc FROM rotations WHERE live AND binding_id IN (SELECT producer_id FROM bindings WHERE workspace_key = $1)`, u.Key)
	}
	if consumers && err == nil {
		_, err = t.load(&u.Peers.Consumers, everything.and("secret IN (SELECT secret FROM bindings WHERE workspace_key = ? AND producer_id = id)", u.Key), false)
	}
	return err
}

// UpdateAll implements engine.LeaderStore.
func (l *Leader) UpdateAll(ctx context.Context, fn func(*rotation.Ledger)) error {
	return l.write(ctx, func(t tx) error {
		return t.updateBindings(everything, func(ledger *rotation.Ledger) error { fn(ledger); return nil })
	})
}

// UpdateBindings implements engine.Store.
func (s *Store) UpdateBindings(ctx context.Context, secret ref.Secret, fn func(*rotation.Ledger) error) error {
	return s.write(ctx, func(t tx) error { return t.updateBindings(everything.and("secret = ?", string(secret)), fn) })
}

func (t tx) updateBindings(match filter, fn func(*rotation.Ledger) error) error {
	var l rotation.Ledger
	loaded, err := t.load(&l, match, true)
	if err != nil {
		return err
	}
	before := "{}"
	if err := t.row(`SELECT doc FROM defaults`).Scan(&before); err != nil && !errors.Is(err, sql.ErrNoRows) {
		return err
	}
	if err := decode(before, &l.Defaults); err != nil {
		return err
	}

	if err := fn(&l); err != nil {
		return err
	}

	after, err := encode(l.Defaults)
	if err == nil && after != before {
		err = t.exec(`INSERT INTO defaults (id, doc) VALUES (1, $1) ON CONFLICT (id) DO UPDATE SET doc = excluded.doc`, after)
	}
	if err != nil {
		return err
	}
	return t.save(&l, loaded, "")
}

// Record implements engine.Store.
func (s *Store) Record(ctx context.Context, fn func(*rotation.Ledger)) error {
	return s.write(ctx, func(t tx) error {
		l := t.newLedger()
		fn(&l)
		return t.save(&l, snapshot{}, "")
	})
}

// UpdateSelected implements engine.Store.
func (s *Store) UpdateSelected(
	ctx context.Context, sel engine.Selector, once engine.Once, fn func(*rotation.Ledger) ([]*rotation.Rotation, error),
) (rotations []*rotation.Rotation, err error) {
	err = s.write(ctx, func(t tx) error {
		if rotations, err = t.repeated(once); !errors.Is(err, sql.ErrNoRows) {
			return err
		}
		var l rotation.Ledger
		loaded, err := t.load(&l, selected(sel), false)
		if err != nil {
			return err
		}
		if l.Freezes, err = t.freezes(); err != nil {
			return err
		}
		if rotations, err = fn(&l); err != nil {
			return err
		}
		if err := t.remember(once, rotations); err != nil {
			return err
		}
		return t.save(&l, loaded, "")
	})
	return rotations, err
}
