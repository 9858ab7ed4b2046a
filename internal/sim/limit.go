package sim

import "time"

// limit allows so many requests in any window.
type limit struct {
	allowed int
	window  time.Duration
	recent  []time.Time // oldest first
}

// admit counts a request against a limit, or says how long it is until there is room for one.
func (w *World) admit(l *limit) (wait time.Duration, ok bool) {
	if w.opts.Unlimited {
		return 0, true
	}
	for len(l.recent) > 0 && w.now.Sub(l.recent[0]) >= l.window {
		l.recent = l.recent[1:]
	}
	if len(l.recent) == l.allowed {
		return l.recent[0].Add(l.window).Sub(w.now), false
	}
	l.recent = append(l.recent, w.now)
	return 0, true
}
