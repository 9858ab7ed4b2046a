package rotation_test

import (
	"fmt"
	"testing"
	"time"

	"github.com/wobump/wobump/internal/listing"
	"github.com/wobump/wobump/internal/reason"
	"github.com/wobump/wobump/internal/record"
	"github.com/wobump/wobump/internal/remote"
	"github.com/wobump/wobump/internal/rotation"
)

// write adds a version to those that the vault lists.
func (s *scene) write(id string, created time.Time) {
	s.versions = append(s.versions, remote.Version{ID: id, Created: created, Enabled: true})
}

func (s *scene) hint(version string, taken time.Time) {
	rotation.TakeHints(&s.secret.Secret, []remote.Hint{{Version: version}}, taken)
}

func (s *scene) list() { s.secret.Listed(s.versions, s.began, s.Limits) }

// nextListing describes the secret's hints, and when it is listed again.
func (s *scene) nextListing() string {
	u := s.secret
	var hints []string
	for _, h := range u.Hints {
		hints = append(hints, h.Version)
	}
	next := words(at("next", u.NextAt), priorities[u.Priority])
	switch {
	case u.NextAt.IsZero():
		next = "no more listings"
	case u.NextAt.Equal(listing.NextSweep(u.ID, now, s.Limits.SweepInterval)):
		next = "next sweep " + priorities[u.Priority]
	}
	return words(named("hints", hints), when(u.Status.Hinted, "hinted"), next)
}

func TestTakeHints(t *testing.T) {
	table(t, asIs, func(s *scene) string { s.hint("v2", now); return s.nextListing() }, []row{
		{"a hint brings the listing forward", func(s *scene) { s.secret.NextAt = now.Add(time.Minute) }, "hints[v2] hinted next now ready"},
		{"it never puts one back", func(s *scene) { s.secret.NextAt, s.secret.Priority = minuteAgo, record.Urgent }, "hints[v2] hinted next -1m0s urgent"},
		{"it shares the next try of an unanswered one", func(s *scene) { s.secret.Hints = []remote.Hint{{Version: "v9"}} }, "hints[v9 v2] hinted next +5s ready"},
	})
}

func TestListed(t *testing.T) {
	const sweep = "next sweep routine"
	table(t, asIs, func(s *scene) string { s.list(); return clauses(s.stored(), s.nextListing()) }, []row{
		{"a known version is no change", func(s *scene) { s.hint("v1", now) }, sweep},
		{"the sweep finds a new one", func(s *scene) { s.write("v2", now) }, "db pending/debounce; rotation.opened; " + sweep},
		{"an event announces one", func(s *scene) { s.write("v2", now); s.hint("v2", now) }, "db pending/debounce; rotation.opened by eventgrid; " + sweep},
		{"it lifts the discard of the rotation that it joins", func(s *scene) {
			s.Open(s.db).Discarded = true
			s.write("v2", now)
		}, "db pending/debounce; rotation.joined; " + sweep},
		{"it is a change only once", func(s *scene) { s.write("v2", now); s.list() }, "db pending/debounce; " + sweep},
		{
			"it is one for each binding", func(s *scene) { s.write("v2", now); s.Bind("db", "app_version") },
			"db pending/debounce, db pending/debounce; rotation.opened, rotation.opened; " + sweep,
		},
		{"it is none for a removed binding", func(s *scene) { s.write("v2", now); s.Bind("db", "app_version").RemovedAt = now }, "db pending/debounce; rotation.opened; " + sweep},
		{"a new binding adopts what was there", func(s *scene) { s.db.Seen.Generation = 0 }, "binding.adopted; " + sweep},
		{"a new binding rotates for what came later", func(s *scene) { s.db.Seen.Generation = 0; s.write("v2", now) }, "db pending/debounce; binding.adopted, rotation.opened; " + sweep},
		{"a missing secret breaks the binding", func(s *scene) { s.versions = nil }, "binding.broken/secret_not_found; " + sweep},
		{"one that is back mends it", func(s *scene) { s.secret.Status.Fault = &reason.Fault{Reason: reason.SecretNotFound} }, "binding.mended/secret_not_found; " + sweep},
		{"a version that is not listed yet is looked for again", func(s *scene) { s.hint("v2", minuteAgo) }, "hints[v2] next +5s ready"},
		{"a hint that came during the listing needs another", func(s *scene) { s.began = minuteAgo; s.hint("v2", now) }, "hints[v2] hinted next now ready"},
		{"after two minutes, hints are dropped with one entry", func(s *scene) { s.hint("v2", hourAgo); s.hint("v3", hourAgo) }, "hint.dropped; " + sweep},
		{"a secret that is no longer bound rests", func(s *scene) { s.db.RemovedAt, s.began = now, minuteAgo; s.hint("v2", now) }, "no more listings"},
	})
}

func TestAnEventIsUnansweredUntilAListingSucceeds(t *testing.T) {
	table(t, func(s *scene) { s.hint("v1", hourAgo) }, func(s *scene) string { return at("since", s.secret.Status.UnansweredSince) }, []row{
		{"the first event counts", func(s *scene) { s.hint("v1", now); s.hint("v2", now) }, "since -1h0m0s"},
		{"a failure answers nothing", func(s *scene) { s.secret.ListingFailed(&s.failure, now, s.Limits) }, "since -1h0m0s"},
		{"a listing does", (*scene).list, ""},
		{"but not an event that came during it", func(s *scene) { s.began = hourAgo; s.hint("v2", minuteAgo); s.list() }, "since -1m0s"},
		{"a version that is not listed yet waits for the next", func(s *scene) { s.hint("v2", minuteAgo); s.list() }, "since now"},
		{"nothing waits without a binding", func(s *scene) { s.db.RemovedAt = now; s.secret.ListingFailed(&s.failure, now, s.Limits) }, ""},
	})
}

func TestListedStoresWhatTheVaultSaid(t *testing.T) {
	s := newScene()
	s.db.Seen.Generation = 0
	s.write("v2", minuteAgo)
	s.hint("v9", hourAgo)
	s.list()
	status := record.SecretStatus{ListedAt: now, Newest: "v2", Created: minuteAgo}
	equal(t, "status", s.secret.Status, status)
	equal(t, "status for the rules", s.Secrets["kv-prod/db"], status)
	equal(t, "versions", s.secret.Versions, record.Versions{Generation: 3, FirstSeen: map[string]int{"v1": 2, "v2": 3}, NewestCreated: minuteAgo})
	equal(t, "seen", s.db.Seen, record.Seen{AdoptBefore: hourAgo, Generation: 3})
	adopted, dropped := s.tx.Audit[0], s.tx.Audit[2]
	equal(t, "adopted", adopted.Message, "wobump starts no rotation for the versions that the secret already has (1).")
	equal(t, "dropped", words(string(dropped.Secret), dropped.SecretVersion), "kv-prod/db v9")
}

// TestListedNoticesARestore starts with db at v2, and a vault that has listed only v1 since a sweep ago.
func TestListedNoticesARestore(t *testing.T) {
	const sweep = "; next sweep routine"
	restored := func(s *scene) {
		s.write("v2", hourAgo)
		s.db.Seen.Generation = 3
		s.list()
		s.versions, s.began = s.versions[:1], now.Add(-s.Limits.SweepInterval)
		s.list()
		s.began = now
	}
	table(t, restored, func(s *scene) string {
		s.list()
		return clauses(s.stored(), when(!s.db.Seen.Listed(), "unknown"), s.nextListing())
	}, []row{
		{"it is a change", asIs, "db pending/debounce; rotation.opened" + sweep},
		{"an earlier listing brings the one that confirms it forward", func(s *scene) { s.secret.Versions.Doubt.Until = now.Add(time.Second) }, "unknown; next +1s routine"},
		{"it lifts a discard", func(s *scene) { r := s.Open(s.db); r.Discarded, r.Discard.At, r.NewVersionAt = true, hourAgo, hourAgo }, "db pending/debounce; rotation.joined" + sweep},
		{"a producer waits for a person, even if it wrote that version", func(s *scene) { producing(s); s.db.Renewal.Written = "v1" }, "binding.changed_outside/changed_outside" + sweep},
		{"a binding that was stored meanwhile adopts it", func(s *scene) { s.db.Seen.Generation = 0 }, "binding.adopted" + sweep},
		{"but not before it is confirmed", func(s *scene) { s.db.Seen.Generation, s.secret.Versions.Doubt.Until = 0, now.Add(time.Second) }, "unknown; next +1s routine"},
	})
}

func TestListedBeginsTheFirstDay(t *testing.T) {
	table(t, func(s *scene) { s.write("v2", hourAgo) }, func(s *scene) string { s.list(); return at("runs since", s.db.FirstDay.RunsSince) }, []row{
		{"for a binding that adopts the newest version", func(s *scene) { s.db.Seen.Generation = 0 }, "runs since -1h0m0s"},
		{"not for one that rotates for it", asIs, ""},
		{"only once", func(s *scene) { s.db.Seen.Generation, s.db.FirstDay = 3, &record.FirstDay{} }, ""},
	})
}

// TestListedAnswersRequests lists v1 for a rotation that so far has v0.
func TestListedAnswersRequests(t *testing.T) {
	asked := func(stage func(*scene), requested time.Time) func(*scene) {
		return func(s *scene) { stage(s); s.rotation.Request.At = requested }
	}
	table(t, asIs, func(s *scene) string {
		s.rotation.SecretVersion, s.began = "v0", minuteAgo
		s.list()
		return clauses(words(s.rotations(), s.rotation.SecretVersion), s.nextListing(), when(s.tx.Wake[s.Key], "wake"))
	}, []row{
		{"a request takes the newest version", asked(pending, minuteAgo), "db pending/debounce requested listed v1; next sweep routine; wake"},
		{"a request that has a target keeps its version", asked(bumped, minuteAgo), "db running/queued 7→8 requested listed v0; next sweep routine; wake"},
		{"one made during the listing needs another", asked(pending, now), "db pending/debounce requested v0; next now urgent; wake"},
		{"any open rotation is decided on again", pending, "db pending/debounce v0; next sweep routine; wake"},
		{"a failed rotation wakes nothing", failed, "db failed/run_errored 7→8 v0; next sweep routine"},
	})
}

func TestListingFailed(t *testing.T) {
	const outage = "outage vault_unavailable since now; "
	table(t, asIs, func(s *scene) string {
		s.secret.ListingFailed(&s.failure, now, s.Limits)
		return clauses(s.stored(), fault("outage", s.Secrets["kv-prod/db"].Outage), s.nextListing())
	}, []row{
		{"a temporary failure is tried again soon", func(s *scene) { s.secret.Priority = record.Urgent }, outage + "next +1s routine"},
		{"hints stay, and go before the sweep", func(s *scene) { s.hint("v2", hourAgo) }, outage + "hints[v2] next +1s ready"},
		{"a renewal that waits for its version goes before the sweep", renewalApplied, "db running/awaiting_version 7→8 proven; " + outage + "next +1s ready"},
		{"a request goes ahead", func(s *scene) { s.rotate() }, "db pending/checking requested urgent listed; " + outage + "next +1s routine"},
		{"a refusal breaks the binding", func(s *scene) { s.failure.Kind = remote.Forbidden }, "binding.broken/permission_denied; next sweep routine"},
	})
}

func TestNeedsFreezes(t *testing.T) {
	table(t, pending, func(s *scene) string { return fmt.Sprint(s.secret.NeedsFreezes()) }, []row{
		{"not for an ordinary rotation", asIs, "false"},
		{"for one with an override", func(s *scene) { s.rotation.Override.UpTo = "id-000" }, "true"},
	})
}
