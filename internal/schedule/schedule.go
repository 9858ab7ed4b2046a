// Package schedule says when a secret falls due for renewal, and when that may start. It reads no clock.
package schedule

import "time"

// A Schedule is a producer's renew setting. The zero Schedule is by hand only.
type Schedule struct {
	// Every and BeforeExpiry are zero where they are not set.
	Every        time.Duration `json:"every,omitempty"`
	BeforeExpiry time.Duration `json:"before_expiry,omitempty"`
	Windows      []Window      `json:"windows,omitempty"`
}

// Due returns when a version falls due, by whichever rule comes first, or false if it never does.
// expires is zero for a version without an expiry.
func (s Schedule) Due(created, expires time.Time) (time.Time, bool) {
	byAge := created.Add(s.Every)
	byExpiry, expiring := s.dueByExpiry(expires)
	if expiring && (s.Every == 0 || byExpiry.Before(byAge)) {
		return byExpiry, true
	}
	return byAge, s.Every > 0
}

func (s Schedule) dueByExpiry(expires time.Time) (time.Time, bool) {
	return expires.Add(-s.BeforeExpiry), s.BeforeExpiry > 0 && !expires.IsZero()
}

// writerSkew is how far the clock of whoever set a version's expiry may be ahead of the vault's clock.
const writerSkew = time.Minute

// DueWhenMade reports whether a version's expiry made it due as soon as it was created. Renewing it would probably
// make another such version, and so on for ever.
func (s Schedule) DueWhenMade(created, expires time.Time) bool {
	due, expiring := s.dueByExpiry(expires)
	return expiring && !due.After(created.Add(writerSkew))
}

// SameDates reports whether every version falls due at the same time under both schedules.
func (s Schedule) SameDates(other Schedule) bool {
	return s.Every == other.Every && s.BeforeExpiry == other.BeforeExpiry
}

// Opens returns the first moment from t on at which a renewal may start. Without windows, that is t.
func (s Schedule) Opens(t time.Time) time.Time {
	first := t
	for i, w := range s.Windows {
		if opens := w.opens(t); i == 0 || opens.Before(first) {
			first = opens
		}
	}
	return first
}
