package phrase_test

import (
	"testing"
	"time"

	"github.com/wobump/wobump/internal/phrase"
)

func TestList(t *testing.T) {
	for want, items := range map[string][]string{"": nil, "a": {"a"}, "a, b": {"a", "b"}, "a, b and 1 more": {"a", "b", "c"}} {
		if got := phrase.List(items, 2); got != want {
			t.Errorf("List(%q, 2) = %q, want %q", items, got, want)
		}
	}
}

func TestTime(t *testing.T) {
	at := time.Date(2030, time.January, 7, 13, 0, 0, 5, time.FixedZone("CET", 3600))
	if got, want := phrase.Time(at), "2030-01-07T12:00:00Z"; got != want {
		t.Errorf("got %s, want %s", got, want)
	}
}

func TestDuration(t *testing.T) {
	const day = 24 * time.Hour
	for d, want := range map[time.Duration]string{
		0:                          "0s",
		500 * time.Millisecond:     "500ms",
		90 * time.Second:           "1m30s",
		10 * time.Minute:           "10m",
		time.Hour:                  "1h",
		time.Hour + 30*time.Second: "1h30s",
		day - time.Minute:          "23h59m",
		day:                        "1d",
		day + 12*time.Hour:         "1d12h",
		90 * day:                   "90d",
	} {
		if got := phrase.Duration(d); got != want {
			t.Errorf("Duration(%s) = %s, want %s", d, got, want)
		}
	}
}
