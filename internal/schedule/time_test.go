package schedule_test

import (
	"math"
	"testing"
	"time"

	"github.com/wobump/wobump/internal/schedule"
)

func TestSoonerAndLater(t *testing.T) {
	none, early, late := time.Time{}, time.Unix(1, 0), time.Unix(2, 0)
	for _, tt := range []struct {
		name                string
		a, b, sooner, later time.Time
	}{
		{"two times", early, late, early, late},
		{"a zero time stands for none", none, late, late, late},
		{"two zero times give none", none, none, none, none},
	} {
		for _, pair := range [][2]time.Time{{tt.a, tt.b}, {tt.b, tt.a}} {
			if sooner, later := schedule.Sooner(pair[0], pair[1]), schedule.Later(pair[0], pair[1]); !sooner.Equal(tt.sooner) || !later.Equal(tt.later) {
				t.Errorf("%s: %v gives %s and %s, want %s and %s", tt.name, pair, sooner, later, tt.sooner, tt.later)
			}
		}
	}
}

func TestReached(t *testing.T) {
	now := time.Unix(60, 0)
	for _, tt := range []struct {
		name string
		at   time.Time
		want bool
	}{
		{"the past has come", now.Add(-1), true},
		{"this moment has come", now, true},
		{"the future has not", now.Add(1), false},
		{"a zero time never comes", time.Time{}, false},
	} {
		if got := schedule.Reached(tt.at, now); got != tt.want {
			t.Errorf("%s: got %t, want %t", tt.name, got, tt.want)
		}
	}
}

func TestTimes(t *testing.T) {
	const year = 365 * 24 * time.Hour
	for _, tt := range []struct {
		name string
		d    time.Duration
		n    int
		want time.Duration
	}{
		{"it multiplies", 30 * time.Second, 4, 2 * time.Minute},
		{"it ends at ten years", 3 * year, 4, 10 * year},
		{"the longest duration does not overflow", math.MaxInt64, 10, 10 * year},
	} {
		if got := schedule.Times(tt.d, tt.n); got != tt.want {
			t.Errorf("%s: got %s, want %s", tt.name, got, tt.want)
		}
	}
}
