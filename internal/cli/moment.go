package cli

import (
	"errors"
	"strings"
	"time"

	"github.com/xhit/go-str2duration/v2"
)

// A moment is a flag that takes a time, a day in UTC, or a distance from now. It is zero if left out.
type moment struct {
	time.Time
	// ahead says that a distance lies in the future, and ends that a day counts as a whole.
	ahead, ends bool
}

func (m *moment) Type() string { return "time" }

func (m *moment) String() string {
	if m.IsZero() {
		return ""
	}
	return stamp(m.Time)
}

func (m *moment) Set(text string) (err error) {
	text = strings.TrimSpace(text)
	if m.Time, err = time.Parse(time.RFC3339, strings.ToUpper(text)); err == nil {
		return nil
	}
	if m.Time, err = time.Parse(time.DateOnly, text); err == nil {
		if m.ends {
			m.Time = m.AddDate(0, 0, 1)
		}
		return nil
	}
	// Only lower case, since 3M would be minutes to us and months to its writer.
	distance, err := str2duration.ParseDuration(text)
	if err != nil || distance <= 0 {
		return errors.New("give a day (2026-03-31), a time with its offset (2026-03-31T18:00:00+02:00), or a distance from now (90d, 4h)")
	}
	if !m.ahead {
		distance = -distance
	}
	m.Time = time.Now().Add(distance)
	return nil
}
