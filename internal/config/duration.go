package config

import (
	"time"

	"github.com/xhit/go-str2duration/v2"
)

// duration reads a time that may be zero.
func (l *loader) duration(n *node, fallback time.Duration) time.Duration {
	if !n.usable() {
		return fallback
	}
	switch d, err := str2duration.ParseDuration(n.text); {
	case err != nil:
		l.reject(n, "it is not a duration", "write a number and a unit (ms, s, m, h or d) with no space, such as 90s, 1.5h or 7d")
	case d < 0:
		l.reject(n, "it is negative", "remove the minus sign")
	default:
		return d
	}
	return fallback
}

// interval reads a time that must be above zero.
func (l *loader) interval(n *node, fallback time.Duration) time.Duration {
	d := l.duration(n, fallback)
	if d == 0 {
		l.reject(n, "it must be above zero", "write a longer time, or remove the key for its default")
	}
	return d
}
