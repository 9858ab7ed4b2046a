package schedule

import "time"

// Sooner returns the earlier of two times. A zero time stands for none, so the other one is returned.
func Sooner(a, b time.Time) time.Time {
	if a.IsZero() || !b.IsZero() && b.Before(a) {
		return b
	}
	return a
}

// Later returns the later of two times.
func Later(a, b time.Time) time.Time {
	if b.After(a) {
		return b
	}
	return a
}

// Reached reports whether a time has come. A zero time stands for none, and never comes.
func Reached(t, now time.Time) bool { return !t.IsZero() && !t.After(now) }

// Times multiplies a configured duration. The result is at most ten years, so that it cannot overflow.
func Times(d time.Duration, n int) time.Duration {
	const decade = 10 * 365 * 24 * time.Hour
	return time.Duration(min(int64(d), int64(decade)/int64(n)) * int64(n))
}
