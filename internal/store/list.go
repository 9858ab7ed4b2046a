package store

import (
	"context"
	"slices"
	"strings"
	"unicode/utf8"

	"github.com/wobump/wobump/internal/engine"
	"github.com/wobump/wobump/internal/record"
	"github.com/wobump/wobump/internal/ref"
)

// A Page asks for part of a list.
type Page struct {
	// Cursor is the Next of the page before, or empty.
	Cursor string
	Limit  int
}

// A List is one page of records.
type List[T any] struct {
	Items []*T
	// Next is empty on the last page.
	Next string
}

const newestFirst = "id DESC"

// list reads one record more than the page holds, to know whether another page follows.
func list[T any](t tx, table string, match filter, page Page, cursor func(*T) string) (List[T], error) {
	query, args := match.first("doc", table, newestFirst, page.Limit+1)
	items, err := documents[T](t, query, args...)
	return pageOf(items, page, cursor), err
}

func pageOf[T any](items []*T, page Page, cursor func(*T) string) List[T] {
	if len(items) <= page.Limit {
		return List[T]{Items: items}
	}
	return List[T]{Items: items[:page.Limit], Next: cursor(items[page.Limit-1])}
}

// Rotations lists the rotations in any of some states, or in all if none is given, newest first.
func (s *Store) Rotations(ctx context.Context, sel engine.Selector, states []record.State, page Page) (found List[record.Rotation], err error) {
	match := selected(sel).andIf("id < ?", page.Cursor)
	err = s.read(ctx, func(t tx) error {
		switch {
		case len(states) == 0:
		case sel != engine.Selector{}:
			// The || keeps the planner from using the index on state, which is slow because nearly all rotations are "applied".
			in, values := oneOf(states)
			match = match.and("state || '' IN "+in, values...)
		default:
			found, err = t.rotationsByState(match, states, page)
			return err
		}
		found, err = list(t, "rotations", match, page, rotationCursor)
		return err
	})
	return found, err
}

func rotationCursor(r *record.Rotation) string { return r.ID }

// rotationsByState queries one state at a time, because only then does the index give the rows in the order of their ids.
// With several states, a planner may sort all matches or scan the whole table.
func (t tx) rotationsByState(match filter, states []record.State, page Page) (List[record.Rotation], error) {
	var ids []string
	for _, state := range slices.Compact(slices.Sorted(slices.Values(states))) {
		query, args := match.and("state = ?", string(state)).first("id", "rotations", newestFirst, page.Limit+1)
		newest, err := column[string](t, query, args...)
		if err != nil {
			return List[record.Rotation]{}, err
		}
		ids = append(ids, newest...)
	}
	slices.Sort(ids)
	var items []*record.Rotation
	err := t.inBatches(`SELECT doc FROM rotations WHERE id IN (%s)`, keyRows(ids[max(0, len(ids)-page.Limit-1):]), func(query string, args ...any) error {
		batch, err := documents[record.Rotation](t, query, args...)
		items = append(items, batch...)
		return err
	})
	slices.SortFunc(items, func(a, b *record.Rotation) int { return strings.Compare(b.ID, a.ID) })
	return pageOf(items, page, rotationCursor), err
}

// Rotation returns a rotation with its history, oldest first, or record.ErrNotFound.
func (s *Store) Rotation(ctx context.Context, id string) (r *record.Rotation, history []*record.Entry, err error) {
	err = s.read(ctx, func(t tx) error {
		if r, err = t.rotation(id); err != nil {
			return err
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
func (s *Store) Audit(ctx context.Context, secret ref.Secret, page Page) (found List[record.Entry], err error) {
	match := everything.andIf("secret = ?", string(secret)).andIf("id < ?", page.Cursor)
	err = s.read(ctx, func(t tx) error {
		found, err = list(t, "audit", match, page, func(e *record.Entry) string { return e.ID })
		return err
	})
	return found, err
}
