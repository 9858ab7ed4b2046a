package store

import (
	"database/sql"
	"maps"
	"slices"
	"strings"

	"github.com/google/uuid"

	"github.com/wobump/wobump/internal/ref"
	"github.com/wobump/wobump/internal/rotation"
)

// A snapshot is the documents of a ledger as they were loaded, by id.
type snapshot struct {
	bindings, rotations map[string]string
}

func newID() string { return uuid.Must(uuid.NewV7()).String() }

func (t tx) newLedger() rotation.Ledger {
	return rotation.Ledger{
		Now: t.now, NewID: newID,
		Bindings: map[string]*rotation.Binding{}, Standings: map[ref.Secret]rotation.Standing{},
	}
}

// load fills a ledger with the bindings that match, their secrets' standings and their live
// rotations. With orphans, the rotations themselves are matched, whether or not they have a binding.
func (t tx) load(l *rotation.Ledger, match filter, orphans bool) (snapshot, error) {
	*l = t.newLedger()
	loaded := snapshot{map[string]string{}, map[string]string{}}
	err := t.each(func(rows *sql.Rows) error {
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
	docs, err := column[string](t, `SELECT doc FROM rotations WHERE live AND `+clause, match.args...)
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
func (t tx) save(l *rotation.Ledger, loaded snapshot, settled string) error {
	// Without a channel nothing counts as told, so the first one hears of all that is amiss.
	if len(t.channels) > 0 {
		l.Announce()
	}
	if err := t.saveNotices(l.Notices); err != nil {
		return err
	}
	touched := map[string]bool{}
	if err := t.saveBindings(l, loaded, touched); err != nil {
		return err
	}
	if err := t.saveRotations(l, loaded, touched); err != nil {
		return err
	}
	delete(touched, settled)
	if err := t.wakeWorkspaces(touched); err != nil {
		return err
	}
	if err := t.wakeSecrets(l.Relist); err != nil {
		return err
	}
	rows := make([][]any, len(l.Audit))
	for i, e := range l.Audit {
		doc, err := encode(e)
		if err != nil {
			return err
		}
		rows[i] = []any{e.ID, micros(e.At), e.RotationID, e.Secret, doc}
	}
	return t.execAll(`INSERT INTO audit (id, at, rotation_id, secret, doc) VALUES %s`, rows)
}

func (t tx) saveBindings(l *rotation.Ledger, loaded snapshot, touched map[string]bool) error {
	var gone, rows [][]any
	for id := range loaded.bindings {
		if l.Bindings[id] == nil {
			gone = append(gone, []any{id})
		}
	}
	if err := t.execAll(`DELETE FROM bindings WHERE id IN (%s)`, gone); err != nil {
		return err
	}
	// In the order of the key, thousands of rows touch each page once.
	for _, id := range slices.Sorted(maps.Keys(l.Bindings)) {
		b := l.Bindings[id]
		doc, err := encode(b)
		if err != nil {
			return err
		}
		if doc == loaded.bindings[id] {
			continue
		}
		touched[b.Home.Key] = true
		rows = append(rows, []any{id, b.Settings.Secret, b.Home.Key, strings.ToLower(b.Home.Name), b.ProducerID, b.OwnStatus(), searchText(b), micros(b.RemovedAt), doc})
	}
	return t.execAll(`
		INSERT INTO bindings (id, secret, workspace_key, workspace_name, producer_id, own_status, search_text, removed_at, doc) VALUES %s
		ON CONFLICT (id) DO UPDATE SET workspace_key = excluded.workspace_key, workspace_name = excluded.workspace_name,
			producer_id = excluded.producer_id, own_status = excluded.own_status, search_text = excluded.search_text,
			removed_at = excluded.removed_at, doc = excluded.doc`, rows)
}

func (t tx) saveRotations(l *rotation.Ledger, loaded snapshot, touched map[string]bool) error {
	var rows [][]any
	for _, r := range l.Rotations {
		doc, err := encode(r)
		if err != nil {
			return err
		}
		if doc == loaded.rotations[r.ID] {
			continue
		}
		touched[r.Home.Key] = true
		rows = append(rows, []any{
			r.ID, r.BindingID, r.Settings.Secret, r.Home.Key, strings.ToLower(r.Home.Name), r.State, r.State.Live(), micros(r.FinishedAt), doc,
		})
	}
	return t.execAll(`
		INSERT INTO rotations (id, binding_id, secret, workspace_key, workspace_name, state, live, finished_at, doc) VALUES %s
		ON CONFLICT (id) DO UPDATE SET binding_id = excluded.binding_id, workspace_key = excluded.workspace_key,
			workspace_name = excluded.workspace_name, state = excluded.state, live = excluded.live,
			finished_at = excluded.finished_at, doc = excluded.doc`, rows)
}
