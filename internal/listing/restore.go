package listing

import (
	"cmp"
	"maps"
	"time"

	"github.com/wobump/wobump/internal/record"
)

// NoticeRestore returns the listing with a known version that has become the newest again as a change.
// An older one, as after a restore from a backup, is in doubt until a listing a sweep later agrees,
// since one list may be incomplete. Versions that tie count as one.
func (l Listing) NoticeRestore(before record.SecretStatus, sweepInterval time.Duration) Listing {
	doubt := l.Known.Doubt
	l.Known.Doubt, l.Known.NewestCreated = record.Doubt{}, cmp.Or(l.Known.NewestCreated, before.Created)
	if len(l.Versions) == 0 {
		return l
	}
	newest := l.newest()
	switch order := newest.Created.Compare(l.Known.NewestCreated); {
	case order == 0, l.Known.FirstSeen[newest.ID] > l.knownBefore, l.Known.NewestCreated.IsZero():
	case order > 0:
		l.restore(newest.ID, l.Began)
	case !doubt.Created.Equal(newest.Created):
		l.Known.Doubt = record.Doubt{Created: newest.Created, Since: l.Began, Until: l.Began.Add(sweepInterval)}
		return l
	case l.Began.Before(doubt.Until):
		l.Known.Doubt = doubt
		return l
	default:
		l.restore(newest.ID, doubt.Since)
	}
	l.Known.NewestCreated = newest.Created
	return l
}

// restore numbers a version as if it were new, so that it is a change for a removed binding too, should that return.
func (l *Listing) restore(id string, noticed time.Time) {
	firstSeen, restoredAt := maps.Clone(l.Known.FirstSeen), map[string]time.Time{}
	maps.Copy(restoredAt, l.Known.RestoredAt)
	l.Known.Generation++
	firstSeen[id], restoredAt[id] = l.Known.Generation, noticed
	l.Known.FirstSeen, l.Known.RestoredAt, l.Restored = firstSeen, restoredAt, true
}

// InDoubt reports whether the vault lists an older version as the newest, and has yet to confirm that.
func (l Listing) InDoubt() bool { return !l.Known.Doubt.Until.IsZero() }
