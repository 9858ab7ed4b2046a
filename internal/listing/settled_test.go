package listing_test

import (
	"testing"
	"time"

	"github.com/wobump/wobump/internal/listing"
	"github.com/wobump/wobump/internal/record"
	"github.com/wobump/wobump/internal/remote"
)

func TestWhichListingSettlesASecret(t *testing.T) {
	old := version("a", -3600)
	updated := func(second int) remote.Version { v := old; v.Updated = at(second); return v }
	for _, tt := range []struct {
		name   string
		known  record.Versions
		listed versions
		want   record.Settled
	}{
		{"one long after the last change", known("a", "b"), versions{version("b", -7200), updated(-61)}, record.Settled{Updated: at(-61), Versions: 2}},
		{"a first one too", known(), versions{old}, record.Settled{Versions: 1}},
		{"not one within a minute of a version", known("a"), versions{version("a", -60)}, record.Settled{}},
		{"nor within a minute of an update", known("a"), versions{updated(-60)}, record.Settled{}},
		{"nor one that the vault's clock puts before the version", known("a"), versions{version("a", 3600)}, record.Settled{}},
		{"nor one that finds a version, however old it seems", known("a"), versions{old, version("b", -600)}, record.Settled{}},
		{"nor one of a version without a time", known("a"), versions{{ID: "a", Enabled: true}}, record.Settled{}},
		{"nor one of a disabled version", known("a"), versions{{ID: "a", Created: at(-3600)}}, record.Settled{}},
		{"nor one of no version", known("a"), nil, record.Settled{}},
		{"nor one that may show a restore", record.Versions{Generation: 3, FirstSeen: known("a", "b").FirstSeen, NewestCreated: at(-600)}, versions{old}, record.Settled{}},
	} {
		t.Run(tt.name, func(t *testing.T) {
			before := record.SecretStatus{Settled: record.Settled{Versions: 9}}
			if got := listing.New(tt.known, tt.listed, now).NoticeRestore(before, sweep).Status("kv-prod/db", before, now).Settled; got != tt.want {
				t.Errorf("got %+v, want %+v", got, tt.want)
			}
		})
	}
}

func TestUnchanged(t *testing.T) {
	type secret = record.Secret
	type entry = remote.Version
	failed := func(kind remote.FailureKind) func(*secret, *entry) {
		return func(s *secret, _ *entry) {
			s.Status, _ = listing.Failed("kv-prod/db", *s, &remote.Failure{Kind: kind}, now, sweep)
		}
	}
	for _, tt := range []struct {
		name   string
		change func(*secret, *entry)
		want   bool
	}{
		{"the same attributes", func(*secret, *entry) {}, true},
		{"a later version", func(_ *secret, e *entry) { e.Created = e.Created.Add(time.Second) }, false},
		{"an earlier one", func(_ *secret, e *entry) { e.Created = e.Created.Add(-time.Second) }, false},
		{"an update", func(_ *secret, e *entry) { e.Updated = now }, false},
		{"disabled", func(_ *secret, e *entry) { e.Enabled = false }, false},
		{"another expiry", func(_ *secret, e *entry) { e.Expires = time.Time{} }, false},
		{"another activation time", func(_ *secret, e *entry) { e.NotBefore = now }, false},
		{"a listing that did not settle it", func(s *secret, e *entry) { s.Status.Settled, e.Updated = record.Settled{}, time.Time{} }, false},
		{"an outage since", failed(remote.Unclear), false},
		{"a refusal since", failed(remote.Forbidden), false},
		{"an event that waits", func(s *secret, _ *entry) { s.Hints = []remote.Hint{{}} }, false},
		{"a listing that something waits for", func(s *secret, _ *entry) { s.Priority = record.Begun }, false},
	} {
		t.Run(tt.name, func(t *testing.T) {
			e := entry{ID: "a", Created: at(-900), Updated: at(-600), NotBefore: at(-300), Expires: at(900), Enabled: true}
			s := secret{Status: listing.New(known("a"), versions{e}, now).Status("kv-prod/db", record.SecretStatus{}, now), Priority: record.Routine}
			e.ID = ""
			tt.change(&s, &e)
			if got := listing.Unchanged(s, e); got != tt.want {
				t.Errorf("got %v, want %v", got, tt.want)
			}
		})
	}
}
