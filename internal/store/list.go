package store

import (
	"context"
	"slices"
	"strings"
	"unicode/utf8"

	"github.com/wobump/wobump/internal/engine"
	"github.com/wobump/wobump/internal/lists"
	"github.com/wobump/wobump/internal/record"
	"github.com/wobump/wobump/internal/ref"
)

// list returns a page of the rows that match any of some filters, which no row matches twice.
func list[T any](t tx, h history, matches []filter, period Period, page Page, id func(*T) string) (List[T], error) {
	if len(matches) == 1 && period.IsOpen() {
		query, args := matches[0].beyond(page, "doc", h.table, newestFirst)
		items, err := documents[T](t, query, args...)
		return pageOf(items, page, id), err
	}
	var ids []string
	for _, match := range matches {
		nearest, err := t.nearest(h, match, period, page)
		if err != nil {
			return List[T]{}, err
		}
		ids = append(ids, nearest...)
	}
	nearestFirst := func(a, b string) int { return strings.Compare(b, a) }
	if page.Backward {
		nearestFirst = strings.Compare
	}
	slices.SortFunc(ids, nearestFirst)
	var items []*T
	t.queueAll(intoDocuments(&items), `SELECT doc FROM `+h.table+` WHERE id IN (%s)`, keyRows(ids[:min(len(ids), page.Limit+1)]))
	err := t.flush()
	slices.SortFunc(items, func(a, b *T) int { return nearestFirst(id(a), id(b)) })
	return pageOf(items, page, id), err
}

// nearest returns the ids of the matches that lie nearest beyond a page's cursor.
func (t tx) nearest(h history, match filter, period Period, page Page) (ids []string, err error) {
	if !period.IsOpen() {
		return t.newestIn(h, match, period, page)
	}
	query, args := match.beyond(page, "id", h.table, newestFirst)
	return column[string](t, query, args...)
}

// A RotationQuery picks rotations. An empty field matches all.
type RotationQuery struct {
	engine.Selector
	States []record.State
	// Period keeps those that were open at any time in it.
	Period Period
}

func (v View) rotationFilters(t tx, q RotationQuery) (matches []filter, err error) {
	match := v.visible().andSelected(q.Selector)
	switch staysFew := len(q.States) > 0 && lists.All(q.States, record.State.Live); {
	case q.Selector != (engine.Selector{}):
		matches = []filter{match}
	case staysFew, len(q.States) > 0 && v.scope.Unlimited():
		// The index gives the rows in the order of their ids only for one state at a time. With several, a planner may sort
		// all matches or scan the whole table.
		for _, state := range lists.Union(q.States) {
			matches = append(matches, match.and("state = ?", string(state)))
		}
		return matches, nil
	default:
		matches, err = v.inHistory(t, rotationHistory)
	}
	if len(q.States) > 0 {
		in, states := oneOf(q.States)
		for i := range matches {
			// The || keeps the planner from using the index on state, which is slow because nearly all rotations are "applied".
			matches[i] = matches[i].and("state || '' IN "+in, states...)
		}
	}
	return matches, err
}

// Rotations lists rotations, newest first.
func (v View) Rotations(ctx context.Context, q RotationQuery, page Page) (found List[record.Rotation], err error) {
	err = v.store.read(ctx, func(t tx) error {
		matches, err := v.rotationFilters(t, q)
		if err != nil {
			return err
		}
		found, err = list(t, rotationHistory, matches, q.Period, page, rotationCursor)
		if err == nil && page.Count {
			found.Count, err = t.count(rotationHistory.table, matches...)
		}
		return err
	})
	// A row that an earlier release has written says only in its document when it was created.
	found.Items = slices.DeleteFunc(found.Items, func(r *record.Rotation) bool { return q.Period.endsBy(r.CreatedAt) })
	return found, err
}

func rotationCursor(r *record.Rotation) string { return r.ID }

// Rotation returns a rotation with its history, oldest first, or record.ErrNotFound.
func (v View) Rotation(ctx context.Context, id string) (r *record.Rotation, history []*record.Entry, err error) {
	err = v.store.read(ctx, func(t tx) error {
		if r, err = t.rotation(id); err != nil {
			return err
		}
		if !v.scope.Covers(r.Workspace) {
			r = nil
			return record.ErrNotFound
		}
		history, err = documents[record.Entry](t, `SELECT doc FROM audit WHERE rotation_id = $1 ORDER BY id`, id)
		return err
	})
	return r, history, err
}

// isText guards the lookup of a caller's id, because PostgreSQL answers bytes that are not text with an error.
func isText(id string) bool { return utf8.ValidString(id) && !strings.ContainsRune(id, 0) }

func (t tx) rotation(id string) (*record.Rotation, error) {
	if !isText(id) {
		return nil, record.ErrNotFound
	}
	found, err := documents[record.Rotation](t, `SELECT doc FROM rotations WHERE id = $1`, id)
	if err != nil {
		return nil, err
	}
	if len(found) == 0 {
		return nil, record.ErrNotFound
	}
	return found[0], nil
}

// Audit lists audit entries, newest first. An empty secret matches all.
func (v View) Audit(ctx context.Context, secret ref.Secret, period Period, page Page) (found List[record.Entry], err error) {
	err = v.store.read(ctx, func(t tx) error {
		matches := []filter{v.visible().and("secret = ?", string(secret))}
		if secret == "" {
			if matches, err = v.inHistory(t, auditHistory); err != nil {
				return err
			}
		}
		found, err = list(t, auditHistory, matches, period, page, func(e *record.Entry) string { return e.ID })
		return err
	})
	return found, err
}
