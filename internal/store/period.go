package store

import (
	"cmp"
	"fmt"
	"math"
	"slices"
	"strings"
	"time"
)

// A Period includes Since and excludes Until. A zero time leaves that end open.
type Period struct{ Since, Until time.Time }

// IsOpen reports whether both ends are open, so that the period keeps everything.
func (p Period) IsOpen() bool { return p.Since.IsZero() && p.Until.IsZero() }

func (p Period) endsBy(t time.Time) bool { return !p.Until.IsZero() && !t.Before(p.Until) }

func (p Period) micros() (since, until int64) {
	if p.Until.IsZero() {
		return micros(p.Since).Int64, math.MaxInt64
	}
	return micros(p.Since).Int64, micros(p.Until).Int64
}

// A history is a table that is listed by id, newest first, and has an index by time that also holds the ids.
type history struct {
	table string
	// time is the first column of that index.
	time string
	// ranges are the parts of that index that lie in a period, from :since to :until.
	ranges []string
}

var (
	auditHistory    = history{"audit", "at", []string{"at >= :since AND at < :until"}}
	rotationHistory = history{"rotations", "finished_at", []string{
		"finished_at IS NULL AND created_at < :until",
		"finished_at >= :since AND created_at < :until",
	}}
)

const (
	// stride is how many rows one query of [tx.newestIn] looks at. It is twice the largest page, so that one is usually enough.
	stride = 1000
	// afterEveryID sorts after any UUID, in every collation.
	afterEveryID = "g"
)

// newestIn returns the ids of the newest rows that match and lie in a period, up to one more than the page holds.
//
// An id says nothing certain about a row's time, since clocks are set and rotations stay open. So the next rows that
// match and the next rows of the period take turns, and each skips what the other would have to read through. Only
// the latter costs more than a stride, as it scans the period's part of the index.
func (t tx) newestIn(h history, match filter, period Period, page Page) (ids []string, err error) {
	since, until := period.micros()
	before, turns := cmp.Or(page.Cursor, afterEveryID), h.queries(match)
	for turn := 0; ; turn++ {
		seen := 0
		err := t.each(func(row scanner) error {
			var wanted bool
			err := row.Scan(&before, &wanted)
			if seen++; wanted && len(ids) <= page.Limit {
				ids = append(ids, before)
			}
			return err
		}, turns[turn%len(turns)], append(slices.Clone(match.args), since, until, before)...)
		if err != nil || len(ids) > page.Limit || seen < stride {
			return ids, err
		}
	}
}

// queries returns the two that take turns. They take the arguments of match, the period's ends, and the id to go on from.
func (h history) queries(match filter) [2]string {
	n := len(match.args)
	numbered := strings.NewReplacer(":since", fmt.Sprint("$", n+1), ":until", fmt.Sprint("$", n+2), ":before", fmt.Sprint("$", n+3))
	next := func(candidates string) string {
		return numbered.Replace(fmt.Sprintf(`
			SELECT id, CASE WHEN %s AND (%s) THEN TRUE ELSE FALSE END FROM %s
			WHERE id IN (%s ORDER BY id DESC LIMIT %d) ORDER BY id DESC`,
			match.clause, strings.Join(h.ranges, " OR "), h.table, candidates, stride))
	}
	var ranges []string
	for _, r := range h.ranges {
		// The order and the limit keep the planner on the index by time. The newest come first so that sorting discards the rest at once.
		ranges = append(ranges, fmt.Sprintf(`SELECT id FROM (SELECT id FROM %s WHERE %s AND id < :before ORDER BY %s DESC LIMIT %d) AS part`,
			h.table, r, h.time, math.MaxInt32))
	}
	return [2]string{
		next(`SELECT id FROM ` + h.table + ` WHERE ` + match.clause + ` AND id < :before`),
		next(`SELECT id FROM (` + strings.Join(ranges, " UNION ALL ") + `) AS parts`),
	}
}
