package renewal_test

import (
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/wobump/wobump/internal/listing"
	"github.com/wobump/wobump/internal/reason"
	"github.com/wobump/wobump/internal/record"
	"github.com/wobump/wobump/internal/remote"
	"github.com/wobump/wobump/internal/renewal"
)

// The apply lasts from second 0 to second 10. A row lists new versions by the second of their making.
// The vault also has a version from second 5 that was known before the bump, and must never be found.
func TestMatch(t *testing.T) {
	at := func(second int) time.Time { return now.Add(time.Duration(second) * time.Second) }
	for _, tt := range []struct {
		name             string
		listed           []int
		waited           time.Duration
		exact, overtaken bool
		want             renewal.Finding
		found            []int
	}{
		{name: "a version from the apply is found at once", listed: []int{4}, want: renewal.Found, found: []int{4}},
		{name: "a listing from before the proof says nothing", listed: []int{4}, waited: -1, want: renewal.ListedTooEarly},
		{name: "two seconds early is the same moment", listed: []int{-2}, want: renewal.Found, found: []int{-2}},
		{name: "two seconds late is the same moment", listed: []int{12}, want: renewal.Found, found: []int{12}},
		{name: "three seconds early waits for a closer one", listed: []int{-3}, want: renewal.NotYetFound},
		{name: "three seconds late waits for a closer one", listed: []int{13}, waited: 30*time.Second - 1, want: renewal.NotYetFound},
		{name: "after 30 s the clocks are taken to differ", listed: []int{13}, waited: 30 * time.Second, want: renewal.Found, found: []int{13}},
		{name: "they may differ by five minutes", listed: []int{-300}, waited: time.Minute, want: renewal.Found, found: []int{-300}},
		{name: "they may not differ by more", listed: []int{-301, 311}, waited: time.Minute, want: renewal.NotYetFound},
		{name: "the closest version wins", listed: []int{-1, 4, 11}, want: renewal.Found, found: []int{4}},
		{name: "two from the apply are both candidates", listed: []int{1, 6}, want: renewal.Found, found: []int{1, 6}},
		{name: "the vault has two minutes", waited: 2*time.Minute - 1, want: renewal.NotYetFound},
		{name: "after two minutes there is no version", waited: 2 * time.Minute, want: renewal.NeverFound},
		{name: "a version that is listed late still counts", listed: []int{4}, waited: time.Hour, want: renewal.Found, found: []int{4}},

		{name: "beside a later renewal the same moment counts", listed: []int{12}, overtaken: true, want: renewal.Found, found: []int{12}},
		{name: "a version further off might be the later one's", listed: []int{13}, waited: time.Minute, overtaken: true, want: renewal.Overtaken},
		{name: "without a version the later one takes over", waited: time.Hour, overtaken: true, want: renewal.Overtaken},
		{name: "an early listing does not let it take over", waited: -1, overtaken: true, want: renewal.ListedTooEarly},
		{name: "the later one takes a version from its own moment", listed: []int{12}, exact: true, want: renewal.Found, found: []int{12}},
		{name: "the later one takes no version further off", listed: []int{13}, waited: 2 * time.Minute, exact: true, want: renewal.NeverFound},
	} {
		t.Run(tt.name, func(t *testing.T) {
			s := newRenewal()
			bump, latest := s.bumped(0), s.rotation
			bump.NeedsExactTime, bump.Apply = tt.exact, &record.RenewalApply{Began: at(0), Ended: at(10), ProvenAt: at(20), Generation: 2}
			if tt.overtaken {
				latest = s.Bump(s.db, 9)
			}
			versions := []remote.Version{{ID: "old", Created: at(5)}}
			for _, second := range tt.listed {
				versions = append(versions, remote.Version{ID: at(second).String(), Created: at(second)})
			}
			l := listing.New(record.Versions{Generation: 2, FirstSeen: map[string]int{"old": 2}}, versions, at(20).Add(tt.waited))
			s.ReadOnly(t)
			got, found := renewal.Match(s.rotation, latest, l)
			if got != tt.want || !slices.EqualFunc(found, tt.found, func(v remote.Version, second int) bool { return v.Created.Equal(at(second)) }) {
				t.Errorf("got finding %d with %v, want %d with those of the seconds %v", got, found, tt.want, tt.found)
			}
		})
	}
}

func TestNoVersion(t *testing.T) {
	if got := renewal.NoVersion(&record.Rotation{}); got.State != record.Failed || got.Reason != reason.NoNewVersion {
		t.Errorf("got %+v, want failed no_new_version", got)
	}
}

func TestAwaitingVersion(t *testing.T) {
	fault := &reason.Fault{Reason: reason.PermissionDenied, Message: "Grant the role."}
	outage := &reason.Fault{Reason: reason.VaultUnavailable, Message: "wobump keeps trying."}
	for _, tt := range []struct {
		name       string
		vault      record.SecretStatus
		want, ends string
	}{
		{"the vault answers", record.SecretStatus{}, "running awaiting_version", "for the vault to list the new version."},
		{"the vault is down", record.SecretStatus{Outage: outage}, "running vault_unavailable", outage.Message},
		{"the vault refuses", record.SecretStatus{Fault: fault}, "blocked permission_denied", fault.Message},
		{"a fault is named before an outage", record.SecretStatus{Fault: fault, Outage: outage}, "blocked permission_denied", fault.Message},
	} {
		t.Run(tt.name, func(t *testing.T) {
			got := renewal.AwaitingVersion(tt.vault)
			if string(got.State)+" "+string(got.Reason) != tt.want || !strings.HasSuffix(got.Message, tt.ends) {
				t.Errorf("got %+v, want %s ending in %q", got, tt.want, tt.ends)
			}
		})
	}
}
