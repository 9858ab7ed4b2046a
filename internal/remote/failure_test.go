package remote_test

import (
	"math"
	"testing"
	"time"

	"github.com/wobump/wobump/internal/remote"
)

func TestErrorIsTheCause(t *testing.T) {
	if got := (&remote.Failure{Cause: "HTTP 503"}).Error(); got != "HTTP 503" {
		t.Errorf("got %q, want the cause alone", got)
	}
}

func TestTemporary(t *testing.T) {
	for kind, want := range map[remote.FailureKind]bool{
		remote.Unclear: true, remote.Throttled: true,
		remote.Denied: false, remote.Forbidden: false, remote.Conflict: false, remote.Refused: false,
	} {
		if got := (&remote.Failure{Kind: kind}).Temporary(); got != want {
			t.Errorf("kind %d: got %t, want %t", kind, got, want)
		}
	}
}

func TestBackoff(t *testing.T) {
	for _, tt := range []struct {
		name        string
		failures    int
		asked, want time.Duration
	}{
		{"it starts at a second", 1, 0, time.Second},
		{"it doubles", 4, 0, 8 * time.Second},
		{"it ends at a minute", 7, 0, time.Minute},
		{"it does not overflow", math.MaxInt, 0, time.Minute},
		{"the service may ask for longer", 1, 20 * time.Second, 20 * time.Second},
		{"it may not ask for shorter", 4, time.Second, 8 * time.Second},
		{"it may not ask for more than a minute", 1, time.Hour, time.Minute},
	} {
		if got := (&remote.Failure{RetryAfter: tt.asked}).Backoff(tt.failures); got != tt.want {
			t.Errorf("%s: got %s, want %s", tt.name, got, tt.want)
		}
	}
}
