package store

import (
	"cmp"
	"context"
	"fmt"
	"slices"

	"github.com/wobump/wobump/internal/engine"
	"github.com/wobump/wobump/internal/record"
)

// selectPlaces counts the workspaces in each place, which the slot column holds, apart from the workspace $1. It goes from one
// place to the next through the index and counts none that wait, so its cost does not depend on how many do.
func selectPlaces(condition string) string {
	return fmt.Sprintf(`
		WITH RECURSIVE places (place) AS (
			SELECT CAST('' AS TEXT) WHERE %s
			UNION ALL SELECT (SELECT MIN(slot) FROM workspaces WHERE slot > place) FROM places WHERE place IS NOT NULL
		)
		SELECT place, CASE WHEN place LIKE '%s%%' OR place LIKE '%s%%' OR place = '%s' THEN 1 ELSE
			(SELECT COUNT(*) FROM workspaces WHERE slot = place) - (SELECT COUNT(*) FROM workspaces WHERE workspace_key = $1 AND slot = place) END
		FROM places WHERE place <> ''`, condition, record.SlotWanted, record.SlotYielding, record.SlotSlowWanted)
}

var (
	placesIfRotating = selectPlaces(`EXISTS (SELECT 1 FROM rotations WHERE live AND workspace_key = $1)`)
	placesIfAnyWaits = selectPlaces(`EXISTS (SELECT 1 FROM workspaces WHERE slot >= 'wanted') OR EXISTS (SELECT 1 FROM workspaces WHERE slot = 'slow_wanted')`)
)

const selectWaiters = `SELECT workspace_key, slot_since FROM workspaces WHERE slot = $1 ORDER BY slot_since, workspace_key LIMIT CAST($2 AS INTEGER)`

func intoPlaces(places record.Places) func(scanner) error {
	return func(row scanner) error {
		var place string
		var workspaces int
		err := row.Scan(&place, &workspaces)
		if workspaces > 0 {
			places[record.ParsePlace(place)] = workspaces
		}
		return err
	}
}

// queueSlots has the next flush add the places of the other workspaces, unless this one has no rotation.
func (t tx) queueSlots(ws *record.WorkspaceRows) {
	ws.Others = record.Places{}
	t.queue(intoPlaces(ws.Others), placesIfRotating, ws.Key)
}

// queuePlaces has the next flush add the places of all workspaces, unless none waits for a slot.
func (t tx) queuePlaces(places record.Places) { t.queue(intoPlaces(places), placesIfAnyWaits, "") }

// nextForSlots returns the workspaces that have waited longest among those that may start, as many as there is room for. It
// asks the database only if there are some.
func (s *Store) nextForSlots(ctx context.Context, places record.Places, limit, maxRuns int) (next []engine.Unit[string], err error) {
	type waiter struct {
		key   string
		since int64
		slow  bool
	}
	var waiters []waiter
	var queries []statement
	for place := range places {
		if room := min(limit, places.Room(place, maxRuns)); place.Slot.Awaited() && room > 0 {
			queries = append(queries, statement{selectWaiters, []any{place.String(), room}, func(row scanner) error {
				w := waiter{slow: place.Slot == record.SlotSlowWanted}
				err := row.Scan(&w.key, &w.since)
				waiters = append(waiters, w)
				return err
			}})
		}
	}
	if len(queries) == 0 {
		return nil, nil
	}
	err = s.read(ctx, func(t tx) error {
		for _, q := range queries {
			t.queue(q.scan, q.query, q.args...)
		}
		return nil
	})
	slices.SortFunc(waiters, func(a, b waiter) int { return cmp.Or(cmp.Compare(a.since, b.since), cmp.Compare(a.key, b.key)) })
	free := places.Free(maxRuns)
	for _, w := range waiters {
		if !w.slow {
			free--
		}
		if w.slow || free >= 0 {
			next = append(next, engine.Unit[string]{Key: w.key, Priority: record.Deciding})
		}
	}
	return next, err
}
