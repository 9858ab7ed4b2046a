package config

import (
	"time"

	"github.com/wobump/wobump/internal/schedule"
)

// renew returns nil for a binding that is no producer.
func (l *loader) renew(n *node) *schedule.Schedule {
	if !n.usable() {
		return nil
	}
	every, beforeExpiry, windows := n.get("every"), n.get("before_expiry"), n.get("windows")
	s := &schedule.Schedule{Every: l.period(every), BeforeExpiry: l.period(beforeExpiry)}
	for _, item := range windows.list() {
		if !item.usable() {
			continue
		}
		window, err := schedule.ParseWindow(item.text)
		if err != nil {
			l.rejectFor(item, err, "")
			continue
		}
		s.Windows = append(s.Windows, window)
	}
	if windows.usable() && every == nil && beforeExpiry == nil {
		l.reject(windows, "windows bind only a scheduled renewal, and there is no schedule", "add every or before_expiry, or remove windows")
	}
	return s
}

// period reads a time that is zero only where it is left out.
func (l *loader) period(n *node) time.Duration {
	d := l.duration(n, 0)
	if n.usable() && d == 0 {
		l.reject(n, "it must be above zero", "write a longer time, or remove the key")
	}
	return d
}
