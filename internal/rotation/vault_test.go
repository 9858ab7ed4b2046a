package rotation_test

import (
	"testing"
	"time"

	"github.com/wobump/wobump/internal/listing"
	"github.com/wobump/wobump/internal/reason"
	"github.com/wobump/wobump/internal/record"
	"github.com/wobump/wobump/internal/ref"
	"github.com/wobump/wobump/internal/remote"
	"github.com/wobump/wobump/internal/rotation"
	"github.com/wobump/wobump/internal/schedule"
)

func TestVaultListed(t *testing.T) {
	// A listing an hour ago has settled the secret, and it is due.
	settled := func(s *scene) {
		s.list()
		s.secret.Status.ListedAt, s.secret.NextAt = hourAgo, now
	}
	renewsIn := func(d time.Duration) func(*scene) {
		return func(s *scene) {
			s.Produce(s.db, schedule.Schedule{Every: 24*time.Hour + d})
			s.db.Renewal.SeenNotDue = "v1"
		}
	}
	step := func(s *scene) string {
		u := s.secret
		list := listing.VaultList{Began: minuteAgo, Entries: remote.VaultPage{}}
		for _, v := range s.versions {
			list.Entries[u.ID] = v
		}
		(&rotation.VaultUnit{Tx: s.tx, Secrets: map[ref.Secret]*record.Secret{u.ID: &u.Secret}}).Listed(list, now.Add(4*time.Minute))
		return words(at("listed", u.Status.ListedAt), at("next", u.NextAt))
	}
	const putOff, stillDue = "listed -1m0s next +4m0s", "listed -1h0m0s next now"
	table(t, settled, step, []row{
		{"an unchanged secret counts as listed", asIs, putOff},
		{"a later listing keeps its time", func(s *scene) { s.secret.Status.ListedAt = now }, "listed now next +4m0s"},
		{"a changed one stays due", func(s *scene) { s.write("v2", now) }, stillDue},
		{"so does one that the list lacks", func(s *scene) { s.versions = nil }, stillDue},
		{"one with a live rotation", failed, stillDue},
		{"one with a new binding", func(s *scene) { s.Bind("db", "app_version").Seen.Generation = 0 }, stillDue},
		{"one whose binding has returned", func(s *scene) { s.db.Seen.AwaitsListing = true }, stillDue},
		{"one whose binding's first day is open", func(s *scene) { s.db.FirstDay = nil }, stillDue},
		{"one that is no longer bound", func(s *scene) { s.db.RemovedAt = now }, stillDue},
		{"a renewal that is far off needs no listing", renewsIn(time.Hour), putOff},
		{"one before the next sweep is listed on time", renewsIn(time.Minute), "listed -1m0s next +1m0s"},
		{"one that is due is listed", renewsIn(0), stillDue},
		{"so is one whose schedule is new", func(s *scene) { renewsIn(time.Hour)(s); s.db.Renewal.SeenNotDue = "" }, stillDue},
		{"one that has to wait for a person", func(s *scene) { renewsIn(time.Hour)(s); s.db.Renewal.ForeignVersionAt = now }, stillDue},
		{"one that no longer has to", func(s *scene) { renewsIn(time.Hour)(s); s.db.Renewal.Fault = &reason.Fault{} }, stillDue},
	})
}
