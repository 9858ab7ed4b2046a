package schedule

import "time"

const day = 24 * time.Hour

// A Window is some hours on some days of the week, by the wall clock of a zone. It is open whenever
// that clock shows one of its times. So an hour that the clocks skip does not count, and one that
// they repeat counts twice.
type Window struct {
	// text is as it was written.
	text string
	// days are those on which it begins, by time.Weekday.
	days [7]bool
	// begins is the time after midnight at which it opens. begins plus length may lie in the next day.
	begins, length time.Duration
	zone           *time.Location
}

// opens returns the first moment from t on at which the window is open.
func (w Window) opens(t time.Time) time.Time {
	// A stored window that could not be parsed never opens. The caller asks again in a week.
	if w.zone == nil {
		return t.Add(7 * day)
	}
	// The wall clock runs evenly between two changes of the zone's offset.
	for {
		local := t.In(w.zone)
		opens := t.Add(w.wait(local))
		if _, change := local.ZoneBounds(); change.After(t) && !opens.Before(change) {
			t = change
			continue
		}
		return opens.UTC()
	}
}

// wait is how far a wall clock must advance until it shows a time of the window.
func (w Window) wait(local time.Time) time.Duration {
	_, offset := local.Zone()
	clock := local.UTC().Add(time.Duration(offset) * time.Second)
	// Start a day back, because a window that began yesterday may still be open.
	for midnight := clock.Truncate(day).Add(-day); ; midnight = midnight.Add(day) {
		if begins := midnight.Add(w.begins); w.days[midnight.Weekday()] && clock.Before(begins.Add(w.length)) {
			return max(0, begins.Sub(clock))
		}
	}
}

// String returns the window as it was written, less stray spaces.
func (w Window) String() string { return w.text }

// MarshalText is String.
func (w Window) MarshalText() ([]byte, error) { return []byte(w.text), nil }

// UnmarshalText reads a stored window, and never fails. The machine that stored it may have known a time zone that
// this one lacks, which must not make the whole binding unreadable. Such a window never opens.
func (w *Window) UnmarshalText(text []byte) error {
	*w = Window{text: string(text)}
	if parsed, err := ParseWindow(w.text); err == nil {
		*w = parsed
	}
	return nil
}
