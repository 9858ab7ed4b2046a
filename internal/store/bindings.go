package store

import (
	"context"
	"database/sql"
	"slices"
	"strings"
	"time"

	"github.com/wobump/wobump/internal/engine"
	"github.com/wobump/wobump/internal/rotation"
)

// A BindingQuery picks configured bindings. An empty field matches all.
type BindingQuery struct {
	engine.Selector
	// Words must each occur, in any case, in the secret, the workspace or the counter.
	Words    []string
	Statuses []rotation.Status
}

// searchText is what the words of a query are looked for in.
func searchText(b *rotation.Binding) string {
	return strings.ToLower(strings.Join([]string{string(b.Settings.Secret), b.Home.Name, b.Home.Key, b.Settings.Counter.String()}, " "))
}

var likeEscaper = strings.NewReplacer("!", "!!", "%", "!%", "_", "!_")

func (q BindingQuery) filter() filter {
	match := selected(q.Selector).and("removed_at IS NULL")
	for _, word := range q.Words {
		match = match.and("search_text LIKE ? ESCAPE '!'", "%"+likeEscaper.Replace(strings.ToLower(word))+"%")
	}
	return match
}

// Bindings lists the configured bindings by secret. A status is not stored, so to fill a page
// with some statuses it may read them all.
func (s *Store) Bindings(ctx context.Context, q BindingQuery, sweepInterval time.Duration, page Page) (List[rotation.View], error) {
	batch := Page{Cursor: page.Cursor, Limit: page.Limit + 1}
	if len(q.Statuses) > 0 {
		batch.Limit = censusPage
	}
	var views []*rotation.View
	err := s.read(ctx, func(t tx) error {
		for len(views) <= page.Limit {
			read, err := t.views(q.filter(), sweepInterval, batch)
			if err != nil || len(read) == 0 {
				return err
			}
			batch.Cursor = viewCursor(read[len(read)-1])
			views = append(views, slices.DeleteFunc(read, func(v *rotation.View) bool {
				return len(q.Statuses) > 0 && !slices.Contains(q.Statuses, v.Status)
			})...)
		}
		return nil
	})
	return pageOf(views, page, viewCursor), err
}

func viewCursor(v *rotation.View) string { return string(v.Settings.Secret) + " " + v.ID }

// views returns the next bindings that match, in the database's order.
func (t tx) views(match filter, sweepInterval time.Duration, batch Page) ([]*rotation.View, error) {
	if batch.Cursor != "" {
		secret, id, _ := strings.Cut(batch.Cursor, " ")
		match = match.and("(secret, id) > (?, ?)", secret, id)
	}
	var ids []string
	var lastSecret string
	query, args := match.first("secret, id", "bindings", "secret, id", batch.Limit)
	err := t.each(func(rows *sql.Rows) error {
		ids = append(ids, "")
		return rows.Scan(&lastSecret, &ids[len(ids)-1])
	}, query, args...)
	if err != nil || len(ids) == 0 {
		return nil, err
	}
	var l rotation.Ledger
	if _, err := t.load(&l, match.and("(secret, id) <= (?, ?)", lastSecret, ids[len(ids)-1]), false); err != nil {
		return nil, err
	}
	views := make([]*rotation.View, len(ids))
	for i, id := range ids {
		views[i] = l.View(l.Bindings[id], sweepInterval)
	}
	return views, nil
}
