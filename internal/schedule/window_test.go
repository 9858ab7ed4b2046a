package schedule_test

import (
	"encoding/json"
	"fmt"
	"strings"
	"testing"
	"time"

	"pgregory.net/rapid"

	"github.com/wobump/wobump/internal/schedule"
)

// within also takes the windows through the form in which they are stored.
func within(t rapid.TB, windows ...string) (s schedule.Schedule) {
	t.Helper()
	for _, text := range windows {
		w, err := schedule.ParseWindow(text)
		if err != nil {
			t.Fatalf("%q: %v", text, err)
		}
		s.Windows = append(s.Windows, w)
	}
	stored, err := json.Marshal(s)
	var loaded schedule.Schedule
	if err != nil || json.Unmarshal(stored, &loaded) != nil {
		t.Fatalf("%q cannot be stored: %v", windows, err)
	}
	return loaded
}

func TestOpens(t *testing.T) {
	// 2027-01-01 is a Friday. Berlin's clocks skip 02:00-03:00 on 28 March, and repeat it on 31 October.
	const office, night = "Mon-Fri 09:00-16:00 Europe/Berlin", "Fri 22:00-02:00 UTC"
	for _, tt := range []struct{ name, windows, from, want string }{
		{"before", office, "2027-01-01T08:59:59+01:00", "2027-01-01T09:00:00+01:00"},
		{"its first moment", office, "2027-01-01T09:00:00+01:00", "2027-01-01T09:00:00+01:00"},
		{"its last moment", office, "2027-01-01T15:59:59.9+01:00", "2027-01-01T15:59:59.9+01:00"},
		{"its end", office, "2027-01-01T16:00:00+01:00", "2027-01-04T09:00:00+01:00"},
		{"over the spring weekend", office, "2027-03-26T17:00:00+01:00", "2027-03-29T09:00:00+02:00"},
		{"over the autumn weekend", office, "2027-10-29T17:00:00+02:00", "2027-11-01T09:00:00+01:00"},
		{"past midnight", night, "2027-01-02T01:59:00Z", "2027-01-02T01:59:00Z"},
		{"the early hours of its own day", night, "2027-01-01T01:00:00Z", "2027-01-01T22:00:00Z"},
		{"the evening after", night, "2027-01-02T23:00:00Z", "2027-01-08T22:00:00Z"},
		{"another day in its zone", "Sat 09:00-10:00 Pacific/Auckland", "2027-01-01T12:00:00Z", "2027-01-01T20:00:00Z"},
		{"a range over the weekend", "Sat-Mon 09:00-10:00 UTC", "2027-01-03T11:00:00Z", "2027-01-04T09:00:00Z"},
		{"until midnight", "Fri 23:00-24:00 UTC", "2027-01-02T00:00:00Z", "2027-01-08T23:00:00Z"},
		{"every day", "03:00-04:00 UTC", "2027-01-02T05:00:00Z", "2027-01-03T03:00:00Z"},
		{"its start is skipped", "Sun 02:30-04:00 Europe/Berlin", "2027-03-28T00:00:00+01:00", "2027-03-28T03:00:00+02:00"},
		{"all of it is skipped", "Sun 02:00-03:00 Europe/Berlin", "2027-03-28T00:00:00+01:00", "2027-04-04T02:00:00+02:00"},
		{"it is repeated", "Sun 02:15-02:30 Europe/Berlin", "2027-10-31T02:45:00+02:00", "2027-10-31T02:15:00+01:00"},
		{"a short night", "Sat 22:00-04:00 Europe/Berlin", "2027-03-28T04:30:00+02:00", "2027-04-03T22:00:00+02:00"},
		{"a long night", "Sat 22:00-04:00 Europe/Berlin", "2027-10-31T03:30:00+01:00", "2027-10-31T03:30:00+01:00"},
		{"the earlier of two", office + "|" + night, "2027-01-01T17:00:00Z", "2027-01-01T22:00:00Z"},
		{"as people type it", "  monday – FRIDAY,  sun\t9:00 - 16:00  utc ", "2027-01-01T17:00:00Z", "2027-01-03T09:00:00Z"},
		{"a zone with a sign", "Fri 11:00-14:00 Etc/GMT-3", "2027-01-01T00:00:00Z", "2027-01-01T08:00:00Z"},
	} {
		if got := within(t, strings.Split(tt.windows, "|")...).Opens(at(t, tt.from)); !got.Equal(at(t, tt.want)) {
			t.Errorf("%s: opens at %s, want %s", tt.name, got.Format(time.RFC3339), tt.want)
		}
	}
	if now := at(t, "2027-01-01T03:00:00Z"); !within(t).Opens(now).Equal(now) {
		t.Error("a schedule without windows is shut")
	}
}

// TestOpensAsAWallClockShows looks at the clock every quarter of an hour, around its changes. Among
// them are one at midnight, one of half an hour, and one that skipped a whole day.
func TestOpensAsAWallClockShows(t *testing.T) {
	const quarter = 15 * time.Minute
	rapid.Check(t, func(t *rapid.T) {
		zone, err := time.LoadLocation(rapid.SampledFrom([]string{
			"Europe/Berlin", "America/New_York", "America/Santiago", "Australia/Lord_Howe", "Pacific/Apia", "Africa/Casablanca",
		}).Draw(t, "zone"))
		if err != nil {
			t.Fatal(err)
		}
		year, month := rapid.SampledFrom([]int{2011, 2027, 2040}).Draw(t, "year"), rapid.IntRange(1, 12).Draw(t, "month")
		from := time.Date(year, time.Month(month), 1, 0, 0, 0, 0, time.UTC)
		if _, change := from.In(zone).ZoneBounds(); !change.IsZero() {
			from = change.Truncate(quarter)
		}
		from = from.Add(time.Duration(rapid.IntRange(-8*96, 96).Draw(t, "quarters from the change")) * quarter)
		weekday := time.Weekday(rapid.IntRange(0, 6).Draw(t, "day"))
		begins := rapid.IntRange(0, 95).Draw(t, "begins") * 15
		ends := (begins + rapid.IntRange(1, 95).Draw(t, "quarters")*15) % (24 * 60)

		want := from
		for ; ; want = want.Add(quarter) {
			local := want.In(zone)
			minute := local.Hour()*60 + local.Minute()
			if local.Weekday() == weekday && minute >= begins && (minute < ends || ends < begins) ||
				local.Weekday() == (weekday+1)%7 && ends < begins && minute < ends {
				break
			}
		}
		window := fmt.Sprintf("%s %02d:%02d-%02d:%02d %s", weekday, begins/60, begins%60, ends/60, ends%60, zone)
		if got := within(t, window).Opens(from); !got.Equal(want) {
			t.Fatalf("from %s, %s opens at %s, want %s", from.In(zone), window, got.In(zone), want.In(zone))
		}
	})
}

func TestAStoredWindowOfAnUnknownZoneStaysShut(t *testing.T) {
	const stored = `{"windows":["00:00-24:00 Europe/Atlantis"]}`
	var s schedule.Schedule
	if err := json.Unmarshal([]byte(stored), &s); err != nil {
		t.Fatal(err)
	}
	again, err := json.Marshal(s)
	if now := at(t, "2027-01-01T03:00:00Z"); err != nil || string(again) != stored || !s.Opens(now).After(now) {
		t.Errorf("it is stored again as %s (%v), and opens at %s", again, err, s.Opens(now))
	}
}

func TestBadWindowSaysWhy(t *testing.T) {
	for text, want := range map[string]string{
		"":                                   "not a window",
		"Mon-Fri":                            "not a window",
		"0 9 * * 1-5":                        "not a window",
		"Mon-Fri 09:00 UTC":                  "not a window",
		"Mo-Fr 09:00-16:00 UTC":              "its days",
		"Mon-Wed-Fri 09:00-16:00 UTC":        "its days",
		"Mon, 09:00-16:00 UTC":               "not a window",
		"Mon Tue 09:00-16:00 UTC":            "its days",
		"Mon 9-16 UTC":                       "its times",
		"Mon 9am-4pm UTC":                    "its times",
		"Mon 09:00-25:00 UTC":                "its times",
		"Mon 24:00-02:00 UTC":                "its times",
		"Mon 09:60-16:00 UTC":                "its times",
		"Mon 09:00-09:00 UTC":                "ends when it begins",
		"Mon 09:00-16:00":                    "names no time zone",
		"Mon 09:00-16:00 Local":              "names no time zone",
		"Mon 09:00-16:00 Europe/Atlantis":    "zone is not known",
		"Mon 09:00-16:00 UTC+2":              "zone is not known",
		"Mon 09:00-16:00 ../../etc/hostname": "zone is not known",
	} {
		if _, err := schedule.ParseWindow(text); err == nil || !strings.Contains(err.Error(), want) || !strings.Contains(err.Error(), "; ") {
			t.Errorf("%q: got %v, want %q with a remedy", text, err, want)
		}
	}
}
