package status_test

import (
	"reflect"
	"testing"
	"time"

	"github.com/wobump/wobump/internal/reason"
	"github.com/wobump/wobump/internal/record"
	"github.com/wobump/wobump/internal/record/recordtest"
	"github.com/wobump/wobump/internal/schedule"
	"github.com/wobump/wobump/internal/status"
)

const (
	sweep = 5 * time.Minute
	day   = 24 * time.Hour
)

var now = recordtest.Now

// A scene starts as a healthy binding of db that has never rotated. Its secret is a day old.
type scene struct {
	*recordtest.Workspace
	db *record.Binding
}

func newScene() *scene {
	s := &scene{Workspace: recordtest.NewWorkspace()}
	s.db = s.Bind("db", "db_version")
	return s
}

// fault returns one that has lasted for two hours.
func fault(code reason.Code) *reason.Fault {
	return &reason.Fault{Reason: code, Since: now.Add(-2 * time.Hour)}
}

func (s *scene) rotation(state record.State, code reason.Code) *record.Rotation {
	r := s.Open(s.db)
	r.State, r.Reason = state, code
	return r
}

func (s *scene) neverDelivered() {
	s.db.FirstDay = &record.FirstDay{Fault: fault(reason.NeverDelivered)}
}

func (s *scene) cancel() {
	s.db.Canceled = &record.CanceledChange{Fault: *fault(reason.WasCanceled), RotationID: "canceled", Trigger: record.ByEvent}
}

func (s *scene) lower()         { s.db.Lowered = fault(reason.CounterLowered) }
func (s *scene) breakCheck()    { s.db.Fault = fault(reason.VariableMissing) }
func (s *scene) land()          { s.db.Landed = true }
func (s *scene) terraformDown() { s.db.Outage = fault(reason.TerraformUnavailable) }
func (s *scene) byExpiry()      { s.Produce(s.db, schedule.Schedule{BeforeExpiry: day}) }

// due makes db a producer whose secret fell due four hours ago, and waits for a person.
func (s *scene) due() {
	s.Produce(s.db, schedule.Schedule{Every: 20 * time.Hour})
	s.db.Renewal.Fault = fault(reason.RenewalDue)
}

func (s *scene) disable() {
	s.EditSecret(s.db, func(v *record.SecretStatus) { v.Fault = fault(reason.SecretDisabled) })
}

func (s *scene) vaultDown() {
	s.EditSecret(s.db, func(v *record.SecretStatus) { v.Outage = fault(reason.VaultUnavailable) })
}

func (s *scene) listed(ago time.Duration) {
	s.EditSecret(s.db, func(v *record.SecretStatus) { v.ListedAt = now.Add(-ago) })
}

func (s *scene) event(ago time.Duration) {
	s.EditSecret(s.db, func(v *record.SecretStatus) { v.UnansweredSince = now.Add(-ago) })
}

func TestOf(t *testing.T) {
	for _, tt := range []struct {
		name    string
		prepare func(*scene)
		want    status.Status
		why     reason.Code
	}{
		{"nothing has changed", func(*scene) {}, status.Adopted, ""},
		{"its last rotation landed", func(s *scene) { s.land(); s.rotation(record.Applied, "") }, status.Current, ""},
		{"another binding is rotating", func(s *scene) { s.Open(s.Bind("api", "db_version")) }, status.Adopted, ""},
		{"its secret was never listed for it", func(s *scene) { s.db.Seen.Generation = 0 }, status.Unknown, ""},
		{"the listing is three sweeps old", func(s *scene) { s.listed(3 * sweep) }, status.Adopted, ""},
		{"the listing is older", func(s *scene) { s.listed(3*sweep + 1) }, status.Unknown, ""},
		{"an event waits to be looked up", func(s *scene) { s.event(time.Minute - 1) }, status.Adopted, ""},
		{"it has waited for a minute", func(s *scene) { s.event(time.Minute); s.land() }, status.Unknown, reason.VaultUnavailable},

		// Each of these rows has the cause of the next one too, and so pins their order.
		{"a rotation comes first", func(s *scene) { s.Open(s.db); s.cancel() }, status.Behind, reason.Debounce},
		{"then a canceled change", func(s *scene) { s.cancel(); s.lower() }, status.Behind, reason.WasCanceled},
		{"then a lowered counter", func(s *scene) { s.lower(); s.due() }, status.Behind, reason.CounterLowered},
		{"then a renewal that waits for a person", func(s *scene) { s.due(); s.neverDelivered() }, status.Behind, reason.RenewalDue},
		{"then a version that was never delivered", func(s *scene) { s.neverDelivered(); s.breakCheck() }, status.Behind, reason.NeverDelivered},
		{"then a fault of the workspace", func(s *scene) { s.breakCheck(); s.disable() }, status.Broken, reason.VariableMissing},
		{"then a fault of the secret", func(s *scene) { s.disable(); s.event(day) }, status.Broken, reason.SecretDisabled},
		{"then an event that waits", func(s *scene) { s.event(day); s.listed(day) }, status.Unknown, reason.VaultUnavailable},
		{"then a stale listing", func(s *scene) { s.listed(day); s.land() }, status.Unknown, ""},

		{"a failed rotation leaves it behind", func(s *scene) { s.land(); s.rotation(record.Failed, reason.NoEffect) }, status.Behind, reason.NoEffect},
		{"of two rotations the older shows", func(s *scene) { s.rotation(record.Running, reason.Planning); s.Open(s.db) }, status.Behind, reason.Planning},
		{"a failed one gives way to the newest", func(s *scene) { s.rotation(record.Failed, reason.NoEffect); s.Bump(s.db, 9); s.Open(s.db) }, status.Behind, reason.Debounce},
		{"a blocked one shows before an older", func(s *scene) { s.Bump(s.db, 8); s.rotation(record.Blocked, reason.LoopSuspected) }, status.Behind, reason.LoopSuspected},
		{"a held one shows before a newer", func(s *scene) {
			s.rotation(record.Failed, reason.NoEffect)
			s.rotation(record.Held, reason.Policy)
			s.Open(s.db)
		}, status.Behind, reason.Policy},
		{"of two that need a person the older shows", func(s *scene) {
			s.rotation(record.Held, reason.Policy)
			s.rotation(record.Blocked, reason.LoopSuspected)
		}, status.Behind, reason.Policy},

		{"a short outage of the vault does not show", (*scene).vaultDown, status.Adopted, ""},
		{"a long one shows before one of HCP Terraform", func(s *scene) { s.listed(day); s.vaultDown(); s.terraformDown() }, status.Unknown, reason.VaultUnavailable},
		{"an outage of HCP Terraform shows under unknown", func(s *scene) { s.listed(day); s.terraformDown() }, status.Unknown, reason.TerraformUnavailable},
		{"it shows under current, before a missing expiry", func(s *scene) { s.land(); s.terraformDown(); s.byExpiry() }, status.Current, reason.TerraformUnavailable},
		{"it shows under adopted, before a missing expiry", func(s *scene) { s.terraformDown(); s.byExpiry() }, status.Adopted, reason.TerraformUnavailable},

		{"before_expiry needs an expiry", (*scene).byExpiry, status.Adopted, reason.NoExpiry},
		{"it needs one after a renewal too", func(s *scene) { s.land(); s.byExpiry() }, status.Current, reason.NoExpiry},
		{"it needs none beside every", func(s *scene) { s.byExpiry(); s.db.Settings.Renew.Every = 90 * day }, status.Adopted, ""},
		{"a renewal by hand needs none", func(s *scene) { s.Produce(s.db, schedule.Schedule{}) }, status.Adopted, ""},
	} {
		t.Run(tt.name, func(t *testing.T) {
			s := newScene()
			tt.prepare(s)
			got, why := status.Of(s.ReadOnly(t).Rows, s.db, sweep)
			if got != tt.want || (why == nil) != (tt.why == "") || why != nil && why.Reason != tt.why {
				t.Errorf("got %s (%+v), want %s (%s)", got, why, tt.want, tt.why)
			}
		})
	}
}

func TestOfCountsFromTheOldestChange(t *testing.T) {
	s := newScene()
	s.rotation(record.Failed, reason.NoEffect).ChangedAt = now.Add(-day)
	s.rotation(record.Held, reason.Policy).Message = "Decide."
	want := reason.Fault{Reason: reason.Policy, Message: "Decide.", Since: now.Add(-day)}
	if _, why := status.Of(s.ReadOnly(t).Rows, s.db, sweep); *why != want {
		t.Errorf("got %+v, want %+v", why, want)
	}
}

func TestWhatIsNotKnownIsExplained(t *testing.T) {
	of := func(s *scene, ws *record.WorkspaceRows) (string, string) {
		got, why := status.Of(ws.Rows, s.db, sweep)
		return string(got) + string(why.Reason), why.Message
	}
	recordtest.Decides(t, newScene, of, []recordtest.Decision[*scene]{
		{Name: "a restore that is in doubt", Prepare: func(s *scene) { s.db.Seen.AwaitsListing = true }, Want: "unknown", Says: "older version"},
		{Name: "a first-day look to come", Prepare: func(s *scene) { s.db.FirstDay = &record.FirstDay{RunsSince: now} }, Want: "adopted", Says: "not yet checked"},
		{Name: "one that could not tell", Prepare: func(s *scene) { s.db.FirstDay = &record.FirstDay{Inconclusive: true} }, Want: "adopted", Says: "do not show"},
	})
}

func TestStaleBefore(t *testing.T) {
	if got := now.Sub(status.StaleBefore(now, sweep)); got != 15*time.Minute {
		t.Errorf("a listing is stale after %s, want three sweeps", got)
	}
}

func TestOwn(t *testing.T) {
	for _, tt := range []struct {
		name    string
		prepare func(*scene)
		want    status.Status
	}{
		{"its rotations and its secret do not count", func(s *scene) { s.Open(s.db); s.disable(); s.listed(day) }, status.Adopted},
		{"a rotation has landed", (*scene).land, status.Current},
		{"it was never listed", func(s *scene) { s.db.Seen.Generation = 0 }, status.Unknown},
		{"its check fails", (*scene).breakCheck, status.Broken},
		{"its counter is lowered", (*scene).lower, status.Behind},
	} {
		t.Run(tt.name, func(t *testing.T) {
			s := newScene()
			tt.prepare(s)
			s.ReadOnly(t)
			if got := status.Own(s.db); got != tt.want {
				t.Errorf("got %s, want %s", got, tt.want)
			}
		})
	}
}

func TestViewOf(t *testing.T) {
	for _, tt := range []struct {
		name    string
		prepare func(*scene)
		want    status.View
	}{
		{"a healthy binding has no rotation to show", func(*scene) {}, status.View{Status: status.Adopted}},
		{"a producer says when it is due", (*scene).due, status.View{Status: status.Behind, Why: fault(reason.RenewalDue), DueAt: now.Add(-4 * time.Hour)}},
		{"a canceled change names its rotation", (*scene).cancel, status.View{Status: status.Behind, Why: fault(reason.WasCanceled), RotationID: "canceled", State: record.Canceled}},
		{
			"the rotation is the one that the reason speaks of",
			func(s *scene) { s.cancel(); s.Open(s.db); s.rotation(record.Held, reason.Policy) },
			status.View{Status: status.Behind, Why: &reason.Fault{Reason: reason.Policy, Since: now.Add(-time.Minute)}, RotationID: "id-002", State: record.Held},
		},
	} {
		t.Run(tt.name, func(t *testing.T) {
			s := newScene()
			tt.prepare(s)
			tt.want.Binding, tt.want.Vault = s.db, s.Secrets["kv-prod/db"]
			if got := status.ViewOf(s.ReadOnly(t).Rows, s.db, sweep); !reflect.DeepEqual(*got, tt.want) {
				t.Errorf("got %+v, want %+v", got, tt.want)
			}
		})
	}
}
