package store

import (
	"fmt"
	"slices"
	"time"

	"github.com/wobump/wobump/internal/engine"
	"github.com/wobump/wobump/internal/record"
	"github.com/wobump/wobump/internal/ref"
	"github.com/wobump/wobump/internal/rotation"
)

func minute(n int) time.Time { return time.Date(2030, 1, 1, 0, n, 0, 0, time.UTC) }

// unevenHistory stores a rotation and an entry for each minute of more than two strides, and returns them newest first. Some
// are from a clock that was far off, and some stay open for long.
func (f *fixture) unevenHistory() (rotations []*record.Rotation, entries []record.Entry) {
	const size = 2*stride + 200
	for i := range size {
		at, secret := i, []ref.Secret{"kv/a", "kv/a", "kv/b"}[i%3]
		if i%301 == 0 {
			at = size - i
		}
		r := &record.Rotation{ID: newID(), Settings: settingsOf(secret, "app"), State: record.Applied, CreatedAt: minute(at), FinishedAt: minute(at + 1)}
		switch i % 700 {
		case 5:
			r.State, r.FinishedAt = record.Held, time.Time{}
		case 6:
			r.State, r.FinishedAt = record.Canceled, minute(at+1500)
		}
		rotations, entries = append(rotations, r), append(entries, record.Entry{ID: r.ID, At: r.CreatedAt, Secret: secret})
	}
	check(f.t, f.updateAll(func(l *rotation.Transaction) { l.Rotations, l.Audit = rotations, entries }))
	slices.Reverse(rotations)
	slices.Reverse(entries)
	return rotations, entries
}

func periodsDropNothing(f *fixture) {
	rotations, entries := f.unevenHistory()
	f.exec(`UPDATE rotations SET created_at = 0 WHERE secret = 'kv/b'`) // As an earlier release leaves them.
	both := []record.State{record.Held, record.Canceled}
	for _, q := range []RotationQuery{
		{Period: Period{Since: minute(2100)}},
		{Period: Period{Until: minute(100)}, Selector: engine.Selector{Secret: "kv/a"}},
		{Period: Period{Since: minute(1000), Until: minute(1100)}, Selector: engine.Selector{Secret: "kv/a"}},
		{Period: Period{Since: minute(2150), Until: minute(2160)}},
		{Period: Period{Since: minute(10), Until: minute(1200)}, States: both},
		{Period: Period{Since: minute(1600)}, States: both, Selector: engine.Selector{Secret: "kv/a"}},
		{Period: Period{Since: minute(9000)}},
	} {
		touches := func(secret ref.Secret, from, to time.Time) bool {
			p := q.Period
			return (q.Secret == "" || q.Secret == secret) && (to.IsZero() || !to.Before(p.Since)) && (p.Until.IsZero() || from.Before(p.Until))
		}
		var wantRotations, wantEntries []string
		for i, r := range rotations {
			if touches(r.Settings.Secret, r.CreatedAt, r.FinishedAt) && (q.States == nil || slices.Contains(q.States, r.State)) {
				wantRotations = append(wantRotations, r.ID)
			}
			if e := entries[i]; touches(e.Secret, e.At, e.At) {
				wantEntries = append(wantEntries, e.ID)
			}
		}
		equal(f.t, fmt.Sprint("rotations of ", q), f.rotationsOf(q), wantRotations)
		equal(f.t, fmt.Sprint("entries of ", q), f.entries(q.Secret, q.Period), wantEntries)
	}
}
