package listing

import (
	"github.com/wobump/wobump/internal/record"
	"github.com/wobump/wobump/internal/remote"
	"github.com/wobump/wobump/internal/schedule"
)

// settles reports whether any later version will have other attributes than the newest. Times are in whole seconds, so that
// holds only once the second of the last change has surely passed. A listing that finds a change never says so, which
// covers a vault whose clock lags by more than clockSkew.
func (l Listing) settles() bool {
	newest := l.newest()
	foundChange := l.knownBefore != 0 && l.Known.Generation > l.knownBefore
	return !foundChange && !newest.Created.IsZero() && l.Began.Sub(schedule.Later(newest.Created, newest.Updated)) > clockSkew
}

// Unchanged reports whether a secret's entry in its vault's list makes a listing of its versions needless. The entry is
// compared with the last listing and not with an earlier entry, so a secret is listed for as long as the two disagree.
func Unchanged(s record.Secret, entry remote.Version) bool {
	was := s.Status
	onlySwept := s.Priority == record.Routine && len(s.Hints) == 0
	return onlySwept && was.Settled.Versions > 0 && entry.Enabled && entry.Created.Equal(was.Created) &&
		entry.Updated.Equal(was.Settled.Updated) && entry.NotBefore.Equal(was.NotBefore) && entry.Expires.Equal(was.Expires)
}
