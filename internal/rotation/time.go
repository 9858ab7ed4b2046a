package rotation

import "time"

func earliest(a, b time.Time) time.Time {
	if b.Before(a) {
		return b
	}
	return a
}

func latest(a, b time.Time) time.Time {
	if b.After(a) {
		return b
	}
	return a
}

// times multiplies a configured duration without overflowing.
func times(d time.Duration, n int) time.Duration {
	const decade = 10 * 365 * 24 * time.Hour
	return time.Duration(min(int64(d), int64(decade)/int64(n)) * int64(n))
}

// stamp writes a time for a message.
func stamp(t time.Time) string { return t.UTC().Format(time.RFC3339) }
