package store

import (
	"context"
	"slices"
	"strconv"
	"strings"
	"time"

	"github.com/wobump/wobump/internal/engine"
	"github.com/wobump/wobump/internal/record"
	"github.com/wobump/wobump/internal/ref"
	"github.com/wobump/wobump/internal/status"
)

// A BindingQuery picks configured bindings. An empty field matches all.
type BindingQuery struct {
	engine.Selector
	// Words must each occur, in any case, in the secret, the workspace or the counter.
	Words    []string
	Statuses []status.Status
	// Findings keeps those that have findings, or whose secret has a missed use, even outside the view.
	Findings bool
	// NeedsPerson keeps those that will stay broken or behind until somebody acts.
	NeedsPerson bool
	// Produced keeps the producers and their consumers.
	Produced bool
}

func searchText(b *record.Binding) string {
	return strings.ToLower(strings.Join([]string{string(b.Settings.Secret), b.Workspace.Name, b.Workspace.Key, b.Settings.Counter.String()}, " "))
}

func (q BindingQuery) filter(visible filter) filter {
	match := visible.andSelected(q.Selector).and("removed_at IS NULL")
	if q.Produced {
		match = match.and("producer_id <> ''")
	}
	return match.andHas("search_text", q.Words)
}

const (
	hasLiveRotation = `id IN (SELECT binding_id FROM rotations WHERE live)`
	// vaultInDoubt matches the bindings whose secret has a [soundAt] that is stale. Its argument is [tx.staleBefore].
	vaultInDoubt = `secret IN (SELECT secret FROM secrets WHERE sound_at <= ?)`
	// statusMayDiffer matches the bindings whose status may differ from their own_status column.
	statusMayDiffer = `(` + hasLiveRotation + ` OR ` + vaultInDoubt + `)`
)

// mayNeedPerson leaves out the bindings whose rotations are all pending, which in a storm are nearly all.
// Its argument is [tx.staleBefore].
var mayNeedPerson = `(id IN (SELECT binding_id FROM rotations WHERE live AND state || '' <> 'pending')
	OR NOT ` + hasLiveRotation + ` AND (own_status IN ('behind', 'broken') OR ` + vaultInDoubt + `))`

func (t tx) staleBefore(sweepInterval time.Duration) string {
	return strconv.FormatInt(max(status.StaleBefore(t.now, sweepInterval).UnixMicro(), 0), 10)
}

// candidates matches every binding that the query picks, and few others.
func (q BindingQuery) candidates(visible filter, staleBefore string) filter {
	match := q.filter(visible)
	if len(q.Statuses) > 0 {
		list, values := oneOf(q.Statuses)
		match = match.and(`(own_status IN `+list+` OR `+statusMayDiffer+`)`, append(values, staleBefore)...)
	}
	if q.Findings {
		match = match.and(`(`+mayHaveFindings+` OR secret IN (`+secretsMissed+`) OR `+statusMayDiffer+`)`, staleBefore)
	}
	if q.NeedsPerson {
		match = match.and(mayNeedPerson, staleBefore)
	}
	return match
}

func (q BindingQuery) hasStatus(s status.Status) bool {
	return len(q.Statuses) == 0 || slices.Contains(q.Statuses, s)
}

// picks decides on a candidate. missed are the secrets that have a missed use.
func (q BindingQuery) picks(v *status.View, missed []ref.Secret) bool {
	_, isMissed := slices.BinarySearch(missed, v.Settings.Secret)
	return q.hasStatus(v.Status) &&
		(!q.Findings || v.HasFindings() || isMissed) &&
		(!q.NeedsPerson || v.NeedsPerson())
}

// Bindings lists the configured bindings by secret.
func (v View) Bindings(ctx context.Context, q BindingQuery, sweepInterval time.Duration, page Page) (found List[status.View], err error) {
	err = v.store.read(ctx, func(t tx) error {
		views, err := v.picked(t, q, sweepInterval, page)
		found = pageOf(views, page, viewCursor)
		if err == nil && page.Count {
			found.Count, err = v.countPicked(t, q, sweepInterval)
		}
		return err
	})
	return found, err
}

// picked returns the bindings that a query picks beyond a page's cursor, up to one more than the page holds.
func (v View) picked(t tx, q BindingQuery, sweepInterval time.Duration, page Page) (views []*status.View, err error) {
	var missed []ref.Secret
	if q.Findings {
		if missed, err = column[ref.Secret](t, secretsMissed); err != nil {
			return nil, err
		}
		slices.Sort(missed)
	}
	batch := page
	batch.Limit = min(page.Limit, bindingsPage)
	err = t.eachView(q.candidates(v.visible(), t.staleBefore(sweepInterval)), sweepInterval, batch, func(b *status.View) bool {
		if q.picks(b, missed) {
			views = append(views, b)
		}
		return len(views) <= page.Limit
	})
	return views, err
}

// countPicked leaves the counting to the database, unless the query needs each candidate to be loaded.
func (v View) countPicked(t tx, q BindingQuery, sweepInterval time.Duration) (*Count, error) {
	if q.Findings || q.NeedsPerson {
		views, err := v.picked(t, q, sweepInterval, Page{Limit: MaxCount})
		return cappedCount(len(views)), err
	}
	counts, err := t.statuses(q.filter(v.visible()), sweepInterval)
	var count Count
	for each, n := range counts {
		if q.hasStatus(each) {
			count.N += n
		}
	}
	return &count, err
}

// Binding returns a configured binding, or record.ErrNotFound.
func (v View) Binding(ctx context.Context, id string, sweepInterval time.Duration) (view *status.View, err error) {
	if !isText(id) {
		return nil, record.ErrNotFound
	}
	err = v.store.read(ctx, func(t tx) error {
		txn := t.begin()
		if _, err := t.load(txn, ofBindings, BindingQuery{}.filter(v.visible()).and("id = ?", id)); err != nil {
			return err
		}
		if txn.Bindings[id] == nil {
			return record.ErrNotFound
		}
		view = status.ViewOf(&txn.Rows, txn.Bindings[id], sweepInterval)
		return nil
	})
	return view, err
}

// Statuses counts the configured bindings.
func (v View) Statuses(ctx context.Context, sweepInterval time.Duration) (counts map[status.Status]int, err error) {
	err = v.store.read(ctx, func(t tx) error {
		counts, err = t.statuses(BindingQuery{}.filter(v.visible()), sweepInterval)
		return err
	})
	return counts, err
}

// statuses counts the bindings that match, without loading them.
func (t tx) statuses(match filter, sweepInterval time.Duration) (map[status.Status]int, error) {
	counts, staleBefore := map[status.Status]int{}, t.staleBefore(sweepInterval)
	// A binding with a live rotation is behind, whatever else holds.
	plain := match.and("("+hasLiveRotation+" OR NOT "+vaultInDoubt+")", staleBefore)
	t.queue(func(row scanner) error {
		var each status.Status
		var n int
		err := row.Scan(&each, &n)
		counts[each] += n
		return err
	}, `SELECT CASE WHEN `+hasLiveRotation+` THEN 'behind' ELSE own_status END, COUNT(*) FROM bindings WHERE `+plain.clause+` GROUP BY 1`, plain.args...)
	inDoubt := match.and("NOT "+hasLiveRotation+" AND sound_at <= ?", staleBefore)
	// With CROSS, SQLite reads only the bindings of the secrets in doubt.
	return counts, t.each(func(row scanner) error {
		var own status.Status
		var doc string
		var secret record.SecretStatus
		if err := row.Scan(&own, &doc); err != nil {
			return err
		}
		err := decode(doc, &secret)
		counts[status.WithSecret(own, secret, t.now, sweepInterval)]++
		return err
	}, `SELECT own_status, standing FROM (SELECT secret AS name, standing, sound_at FROM secrets) AS vault CROSS JOIN bindings WHERE secret = name AND `+inDoubt.clause, inDoubt.args...)
}

// eachView calls take for each binding that matches, starting with batch, until take returns false.
func (t tx) eachView(match filter, sweepInterval time.Duration, batch Page, take func(*status.View) (more bool)) error {
	for {
		views, err := t.views(match, sweepInterval, batch)
		for _, v := range views {
			if !take(v) {
				return nil
			}
		}
		if err != nil || len(views) <= batch.Limit {
			return err
		}
		batch.Cursor, batch.Limit = viewCursor(views[len(views)-1]), bindingsPage
	}
}

func viewCursor(v *status.View) string { return string(v.Settings.Secret) + " " + v.ID }

// views returns the bindings that [filter.beyond] reads.
func (t tx) views(match filter, sweepInterval time.Duration, batch Page) ([]*status.View, error) {
	// With a join in place of the subquery, the planner could begin with the secrets.
	query, args := match.beyond(batch, "doc, (SELECT standing FROM secrets WHERE secrets.secret = bindings.secret)", "bindings", bySecret)
	txn := t.begin()
	var ids []string
	err := t.each(func(row scanner) error {
		id, _, err := scanBinding(row, txn)
		ids = append(ids, id)
		return err
	}, query, args...)
	if err != nil {
		return nil, err
	}
	t.queueAll(intoDocuments(&txn.Rotations), `SELECT doc FROM rotations WHERE live AND binding_id IN (%s)`, keyRows(ids))
	if err := t.flush(); err != nil {
		return nil, err
	}
	sortRotations(txn)
	views := make([]*status.View, len(ids))
	for i, id := range ids {
		views[i] = status.ViewOf(&txn.Rows, txn.Bindings[id], sweepInterval)
	}
	return views, nil
}
