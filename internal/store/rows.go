package store

import (
	"database/sql"
	"maps"
	"slices"
	"strings"

	"github.com/google/uuid"

	"github.com/wobump/wobump/internal/record"
	"github.com/wobump/wobump/internal/rotation"
	"github.com/wobump/wobump/internal/status"
)

// storedDocs are a transaction's documents as they were loaded, by id, so that unchanged ones need not be written.
type storedDocs struct {
	bindings, rotations map[string]string
}

func newID() string { return uuid.Must(uuid.NewV7()).String() }

func (t tx) begin() *rotation.Transaction { return rotation.NewTransaction(t.now, newID) }

// rotationScope says which live rotations are loaded with some bindings.
type rotationScope int

const (
	// ofBindings loads the rotations of the bindings that match.
	ofBindings rotationScope = iota
	// matching loads the rotations that match the filter themselves, even if their binding is gone.
	matching
)

// load returns a transaction with the bindings that match, their secrets' statuses and their live rotations.
func (t tx) load(match filter, scope rotationScope) (*rotation.Transaction, storedDocs, error) {
	txn, loaded := t.begin(), storedDocs{map[string]string{}, map[string]string{}}
	err := t.each(func(rows *sql.Rows) error {
		var doc, statusDoc string
		var b record.Binding
		var secret record.SecretStatus
		if err := rows.Scan(&doc, &statusDoc); err != nil {
			return err
		}
		if err := decode(doc, &b); err != nil {
			return err
		}
		if err := decode(statusDoc, &secret); err != nil {
			return err
		}
		txn.Bindings[b.ID], txn.Secrets[b.Settings.Secret], loaded.bindings[b.ID] = &b, secret, doc
		return nil
	}, `SELECT doc, standing FROM bindings JOIN secrets USING (secret) WHERE `+match.clause, match.args...)
	if err != nil {
		return nil, loaded, err
	}

	clause := match.clause
	if scope == ofBindings {
		clause = `binding_id IN (SELECT id FROM bindings WHERE ` + clause + `)`
	}
	docs, err := column[string](t, `SELECT doc FROM rotations WHERE live AND `+clause, match.args...)
	if err != nil {
		return nil, loaded, err
	}
	if txn.Rotations, err = decodeAll[record.Rotation](docs); err != nil {
		return nil, loaded, err
	}
	for i, r := range txn.Rotations {
		loaded.rotations[r.ID] = docs[i]
	}
	// The rotations are sorted here, because with ORDER BY the planner may scan the whole table.
	slices.SortFunc(txn.Rotations, func(a, b *record.Rotation) int { return strings.Compare(a.ID, b.ID) })
	return txn, loaded, nil
}

// save writes what has changed in a transaction. It wakes the workspaces of the changed rows, except the one with
// scheduledKey, whose next time is already stored.
func (t tx) save(txn *rotation.Transaction, loaded storedDocs, scheduledKey string) error {
	if err := t.saveNotices(txn.Notices); err != nil {
		return err
	}
	if err := t.saveBindings(txn, loaded); err != nil {
		return err
	}
	if err := t.saveRotations(txn, loaded); err != nil {
		return err
	}
	delete(txn.Wake, scheduledKey)
	if err := t.wakeWorkspaces(txn.Wake); err != nil {
		return err
	}
	if err := t.wakeSecrets(txn.Relist); err != nil {
		return err
	}
	rows := make([][]any, len(txn.Audit))
	for i, e := range txn.Audit {
		doc, err := encode(e)
		if err != nil {
			return err
		}
		rows[i] = []any{e.ID, micros(e.At), e.RotationID, e.Secret, doc}
	}
	return t.execAll(`INSERT INTO audit (id, at, rotation_id, secret, doc) VALUES %s`, rows)
}

func (t tx) saveBindings(txn *rotation.Transaction, loaded storedDocs) error {
	var rows [][]any
	// The rows are written in the order of their keys, so that thousands of them touch each page only once.
	for _, id := range slices.Sorted(maps.Keys(txn.Bindings)) {
		b := txn.Bindings[id]
		doc, err := encode(b)
		if err != nil {
			return err
		}
		if doc == loaded.bindings[id] {
			continue
		}
		txn.Wake[b.Workspace.Key] = true
		rows = append(rows, []any{id, b.Settings.Secret, b.Workspace.Key, strings.ToLower(b.Workspace.Name), b.ProducerID, status.Own(b), searchText(b), micros(b.RemovedAt), doc})
	}
	return t.execAll(`
		INSERT INTO bindings (id, secret, workspace_key, workspace_name, producer_id, own_status, search_text, removed_at, doc) VALUES %s
		ON CONFLICT (id) DO UPDATE SET workspace_key = excluded.workspace_key, workspace_name = excluded.workspace_name,
			producer_id = excluded.producer_id, own_status = excluded.own_status, search_text = excluded.search_text,
			removed_at = excluded.removed_at, doc = excluded.doc`, rows)
}

func (t tx) saveRotations(txn *rotation.Transaction, loaded storedDocs) error {
	var rows [][]any
	for _, r := range txn.Rotations {
		doc, err := encode(r)
		if err != nil {
			return err
		}
		if doc == loaded.rotations[r.ID] {
			continue
		}
		txn.Wake[r.Workspace.Key] = true
		rows = append(rows, []any{
			r.ID, r.BindingID, r.Settings.Secret, r.Workspace.Key, strings.ToLower(r.Workspace.Name), r.State, r.State.Live(),
			micros(r.CreatedAt).Int64, micros(r.FinishedAt), doc,
		})
	}
	return t.execAll(`
		INSERT INTO rotations (id, binding_id, secret, workspace_key, workspace_name, state, live, created_at, finished_at, doc) VALUES %s
		ON CONFLICT (id) DO UPDATE SET binding_id = excluded.binding_id, workspace_key = excluded.workspace_key,
			workspace_name = excluded.workspace_name, state = excluded.state, live = excluded.live,
			finished_at = excluded.finished_at, doc = excluded.doc`, rows)
}
