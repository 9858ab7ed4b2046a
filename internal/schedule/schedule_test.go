package schedule_test

import (
	"testing"
	"time"

	"github.com/wobump/wobump/internal/schedule"
)

const day = 24 * time.Hour

func TestDue(t *testing.T) {
	created := at(t, "2027-01-01T00:00:00Z")
	const never = -day * 1000
	for name, tt := range map[string]struct {
		every, beforeExpiry, lifetime, want time.Duration
		whenMade                            bool
	}{
		"by hand only":              {lifetime: day, want: never},
		"by age":                    {every: 90 * day, want: 90 * day},
		"by age, past the expiry":   {every: 90 * day, lifetime: day, want: 90 * day},
		"by expiry":                 {beforeExpiry: 14 * day, lifetime: 60 * day, want: 46 * day},
		"by expiry, and none":       {beforeExpiry: 14 * day, want: never},
		"both, and no expiry":       {every: 90 * day, beforeExpiry: 14 * day, want: 90 * day},
		"age comes first":           {every: 30 * day, beforeExpiry: 14 * day, lifetime: 60 * day, want: 30 * day},
		"expiry comes first":        {every: 90 * day, beforeExpiry: 14 * day, lifetime: 60 * day, want: 46 * day},
		"a copied expiry":           {every: 90 * day, beforeExpiry: 14 * day, lifetime: 10 * day, want: -4 * day, whenMade: true},
		"only a fast clock's lead":  {beforeExpiry: day, lifetime: day + time.Minute, want: time.Minute, whenMade: true},
		"more than a clock's lead":  {beforeExpiry: day, lifetime: day + 61*time.Second, want: 61 * time.Second},
		"a short age is no mistake": {every: time.Second, want: time.Second},
	} {
		s, expires := schedule.Schedule{Every: tt.every, BeforeExpiry: tt.beforeExpiry}, time.Time{}
		if tt.lifetime > 0 {
			expires = created.Add(tt.lifetime)
		}
		got := never
		if due, ok := s.Due(created, expires); ok {
			got = due.Sub(created)
		}
		if whenMade := s.DueWhenMade(created, expires); got != tt.want || whenMade != tt.whenMade {
			t.Errorf("%s: due after %s, when made: %t; want %s, %t", name, got, whenMade, tt.want, tt.whenMade)
		}
	}
}

func TestOnlyTheDurationsDecideTheDates(t *testing.T) {
	const text = "Mon-Fri 09:00-16:00 UTC"
	window, err := schedule.ParseWindow("  " + text)
	if err != nil || window.String() != text {
		t.Fatalf("ParseWindow = %q, %v", window, err)
	}
	s := schedule.Schedule{Every: 90 * day, BeforeExpiry: day}
	for name, tt := range map[string]struct {
		other schedule.Schedule
		want  bool
	}{
		"a window":       {schedule.Schedule{Every: 90 * day, BeforeExpiry: day, Windows: []schedule.Window{window}}, true},
		"another age":    {schedule.Schedule{Every: 30 * day, BeforeExpiry: day}, false},
		"another expiry": {schedule.Schedule{Every: 90 * day}, false},
	} {
		if got := s.SameDates(tt.other); got != tt.want {
			t.Errorf("%s: SameDates = %t, want %t", name, got, tt.want)
		}
	}
}

func at(t *testing.T, text string) time.Time {
	t.Helper()
	moment, err := time.Parse(time.RFC3339, text)
	if err != nil {
		t.Fatal(err)
	}
	return moment
}
