package renewal_test

import (
	"strings"
	"testing"
	"time"

	"github.com/wobump/wobump/internal/reason"
	"github.com/wobump/wobump/internal/record"
	"github.com/wobump/wobump/internal/record/recordtest"
	"github.com/wobump/wobump/internal/renewal"
	"github.com/wobump/wobump/internal/schedule"
)

const awaitsProducer = "pending awaiting_producer"

// neighbour binds smtp to db's counter.
func (s *scene) neighbour() *record.Binding { return s.Bind("smtp", "db_version") }

// renewHere gives a consumer a producer in its own workspace, and returns that one's renewal, which has a target.
func (s *scene) renewHere(consumer *record.Binding) *record.Rotation {
	_, name := consumer.Settings.Secret.Split()
	producer := s.Bind(name, "password_version")
	s.Produce(producer, schedule.Schedule{})
	consumer.ProducerID = producer.ID
	return s.Bump(producer, 20)
}

// produces makes db a producer after its rotation was opened.
func (s *scene) produces() {
	s.Produce(s.db, schedule.Schedule{})
	s.rotation.Settings = s.db.Settings
}

// Each row starts from a rotation of db that has no target, and says what happens to db's own secret.
func TestProducerDelay(t *testing.T) {
	for _, tt := range []struct {
		name       string
		prepare    func(*scene)
		want, says string
	}{
		{"a secret without a producer waits for nobody", func(*scene) {}, "go", ""},
		{"a renewal with a target holds its consumer", func(s *scene) { s.RenewElsewhere(s.db) }, awaitsProducer, "the secret (rotation id-002) has not landed"},
		{"the consumer follows a renewal that is moving", func(s *scene) { s.RenewElsewhere(s.db) }, awaitsProducer, "This rotation starts by itself when the renewal has landed."},
		{"a renewal without a target holds nobody", func(s *scene) { s.RenewElsewhere(s.db).Bump = nil }, "go", ""},
		{"a half applied renewal holds without a target", func(s *scene) { r := s.RenewElsewhere(s.db); r.Bump, r.HalfApplied = nil, true }, awaitsProducer, ""},
		{"a renewal holds until its version is listed", func(s *scene) { s.RenewElsewhere(s.db).Bump.Apply = &record.RenewalApply{} }, awaitsProducer, ""},
		{"a failed renewal holds, and its state is named", func(s *scene) { fail(s.RenewElsewhere(s.db)) }, awaitsProducer, "state is failed (run_errored)"},
		{"another producer's renewal does not hold", func(s *scene) { s.RenewElsewhere(s.db).BindingID = "another" }, "go", ""},
		{"a producer in the same workspace holds", func(s *scene) { s.renewHere(s.db) }, awaitsProducer, "(rotation id-002)"},
		{"its rows here outrank the copy from the store", func(s *scene) {
			r := s.renewHere(s.db)
			s.Renewals, r.State = append(s.Renewals, new(*r)), record.Applied
		}, "go", ""},
		{"a producer does not wait for its own renewal", func(s *scene) { s.produces(); s.Bump(s.db, 8) }, "go", ""},
		{"the latest of two renewals is named", func(s *scene) { fail(s.RenewElsewhere(s.db)); s.RenewElsewhere(s.db) }, awaitsProducer, "rotation id-003"},
		{"the latest is named in any order", func(s *scene) { s.RenewElsewhere(s.db).ID = "id-009"; s.RenewElsewhere(s.db) }, awaitsProducer, "rotation id-009"},
		{"a consumer with a target waits too, and warns of it", func(s *scene) { s.bumped(0); s.RenewElsewhere(s.db) }, awaitsProducer, "already raised to 8"},

		{"a person may rotate once the renewal has failed", func(s *scene) { fail(s.RenewElsewhere(s.db)); byHand(s.rotation, 0) }, "go", ""},
		{"a person may rotate once a freeze has stopped it", func(s *scene) { stop(s.RenewElsewhere(s.db), record.Pending, reason.Frozen); byHand(s.rotation, 0) }, "go", ""},
		{"a person waits for a renewal that is moving", func(s *scene) { s.RenewElsewhere(s.db); byHand(s.rotation, 0) }, awaitsProducer, ""},
		{"a request from before the failure does not count", func(s *scene) { fail(s.RenewElsewhere(s.db)); byHand(s.rotation, 2*time.Hour) }, awaitsProducer, "now: wobump rotate kv-prod/db --workspace db-prod --reason"},
		{"a request from the moment of the failure does not count", func(s *scene) { fail(s.RenewElsewhere(s.db)); byHand(s.rotation, time.Hour) }, awaitsProducer, ""},
		{"a retry does not count", func(s *scene) { fail(s.RenewElsewhere(s.db)); s.rotation.Request.At = now }, awaitsProducer, ""},
		{"the latest request counts", func(s *scene) { fail(s.RenewElsewhere(s.db)); byHand(s.rotation, 0); byHand(s.Open(s.db), 2*time.Hour) }, "go", ""},
		{"a request in another open rotation counts", func(s *scene) { fail(s.RenewElsewhere(s.db)); byHand(s.Open(s.db), 0) }, "go", ""},
		{"a request counts until its rotation lands", func(s *scene) { fail(s.RenewElsewhere(s.db)); fail(byHand(s.Bump(s.db, 8), 0)) }, "go", ""},
		{"a request does not pass a second renewal that is moving", func(s *scene) { s.RenewElsewhere(s.db); fail(s.RenewElsewhere(s.db)); byHand(s.rotation, 0) }, awaitsProducer, "rotation id-002"},

		{"half a renewal holds for as long as it takes", func(s *scene) { s.db.UnfinishedRenewalAt = now.Add(-999 * day) }, awaitsProducer, "now: wobump rotate kv-prod/db --workspace db-prod --reason"},
		{"it does not hold the next producer", func(s *scene) { s.produces(); s.db.UnfinishedRenewalAt = now }, "go", ""},
		{"a person need not wait for it", func(s *scene) { s.db.UnfinishedRenewalAt = now; byHand(s.rotation, 0) }, "go", ""},
		{"unless they asked before the producer's removal", func(s *scene) { s.db.UnfinishedRenewalAt = now; byHand(s.rotation, time.Second) }, awaitsProducer, "was removed at 2030-01-07T12:00:00Z"},
		{"a renewal is named before a removed producer", func(s *scene) { s.db.UnfinishedRenewalAt = now; s.RenewElsewhere(s.db) }, awaitsProducer, "has not landed"},
	} {
		t.Run(tt.name, func(t *testing.T) {
			s := newScene()
			s.rotation = s.Open(s.db)
			tt.prepare(s)
			wantDelay(t, renewal.ProducerDelay(s.ReadOnly(t), s.rotation), tt.want, tt.says)
		})
	}
}

// Each row starts from a rotation of db that has no target, while smtp shares the counter and is being renewed.
func TestProducerDelayOnASharedCounter(t *testing.T) {
	const waits = awaitsProducer + " for 30s"
	type shared struct {
		*scene
		smtp    *record.Binding
		renewal *record.Rotation
	}
	for _, tt := range []struct {
		name       string
		prepare    func(shared)
		want, says string
	}{
		{"a bump waits for its neighbour's producer", func(shared) {}, waits, "The counter also sends kv-prod/smtp, which must wait for its producer. The renewal"},
		{"it waits with a target too", func(s shared) { s.bumped(0) }, waits, "already raised"},
		{"it waits for a failed renewal", func(s shared) { fail(s.renewal) }, waits, "now: wobump rotate kv-prod/smtp --workspace db-prod --reason"},
		{"it waits for a producer in the same workspace", func(s shared) { s.renewHere(s.smtp) }, waits, "(rotation id-003)"},
		{"it waits for a producer that was removed", func(s shared) { s.Renewals, s.smtp.UnfinishedRenewalAt = nil, now }, waits, "was removed"},
		{"it waits for a neighbour that has yet to be looked up", func(s shared) { delete(s.Bindings, s.smtp.ID); s.Unresolved = append(s.Unresolved, s.smtp) }, waits, ""},
		{"it waits for the last of several neighbours", func(s shared) { s.renewal.Bump = nil; s.RenewElsewhere(s.Bind("web", "db_version")) }, waits, "kv-prod/web"},
		{"its own producer is named first", func(s shared) { s.RenewElsewhere(s.db); s.RenewElsewhere(s.Bind("api", "db_version")) }, awaitsProducer, "rotation id-003"},
		{"a renewal without a target holds nobody", func(s shared) { s.renewal.Bump = nil }, "go", ""},
		{"a binding of another variable is no neighbour", func(s shared) { s.smtp.Settings.Counter.Variable = "smtp_version" }, "go", ""},
		{"a binding of another key is no neighbour", func(s shared) { s.smtp.Settings.Counter.Key = []string{"smtp"} }, "go", ""},
		{"a removed binding is no neighbour", func(s shared) { s.smtp.RemovedAt = now }, "go", ""},

		{"rotating db by hand does not vouch for smtp", func(s shared) { fail(s.renewal); byHand(s.rotation, 0) }, waits, ""},
		{"rotating smtp by hand releases the counter", func(s shared) { fail(s.renewal); byHand(s.Open(s.smtp), 0) }, "go", ""},
		{"rotating smtp does not pass a renewal that is moving", func(s shared) { byHand(s.Open(s.smtp), 0) }, waits, ""},
		{"a rotation of smtp that has failed still vouches", func(s shared) { fail(s.renewal); fail(byHand(s.Bump(s.smtp, 8), 0)) }, "go", ""},
		{"rotating smtp does not vouch for db", func(s shared) { fail(s.renewal); fail(s.RenewElsewhere(s.db)); byHand(s.Open(s.smtp), 0) }, awaitsProducer, "rotate kv-prod/db"},

		{"a renewal that has not begun waits like any bump", func(s shared) { s.produces() }, waits, ""},
		{"a renewal with a target goes on, so that two cannot wait for each other", func(s shared) { s.produces(); s.bumped(0) }, "go", ""},
		{"a half applied renewal goes on too", func(s shared) { s.produces(); s.rotation.HalfApplied = true }, "go", ""},
	} {
		t.Run(tt.name, func(t *testing.T) {
			s := shared{scene: newScene()}
			s.rotation, s.smtp = s.Open(s.db), s.neighbour()
			s.renewal = s.RenewElsewhere(s.smtp)
			tt.prepare(s)
			wantDelay(t, renewal.ProducerDelay(s.ReadOnly(t), s.rotation), tt.want, tt.says)
		})
	}
}

func TestProducerDelaySaysWhenItIsStuck(t *testing.T) {
	for _, tt := range []struct {
		name  string
		since reason.Code
		want  time.Duration
	}{
		{"a wait that begins now has all of stuck_after", reason.Debounce, 15 * time.Minute},
		{"a wait that began a minute ago counts from then", reason.AwaitingProducer, 14 * time.Minute},
	} {
		t.Run(tt.name, func(t *testing.T) {
			s := newScene()
			r := s.Open(s.db)
			r.Reason = tt.since
			s.RenewElsewhere(s.db)
			if got := renewal.ProducerDelay(s.ReadOnly(t), r).StuckAt.Sub(now); got != tt.want {
				t.Errorf("stuck in %s, want %s", got, tt.want)
			}
		})
	}
}

// Each row starts from a bump of db that rides along with a run for another binding.
func TestWithheld(t *testing.T) {
	const sendsDB, sendsSMTP = "would send kv-prod/db before its renewal has landed", "would send kv-prod/smtp before its renewal has landed"
	member := func(s *scene) { s.StartRun(s.rotation) }
	for _, tt := range []struct {
		name    string
		prepare func(*scene)
		want    string
	}{
		{"a secret without a producer may be sent", func(*scene) {}, ""},
		{"a secret that is being renewed may not", func(s *scene) { s.RenewElsewhere(s.db) }, sendsDB},
		{"a neighbour's secret that is being renewed may not", func(s *scene) { s.RenewElsewhere(s.neighbour()) }, sendsSMTP},
		{"a renewal on another counter does not matter", func(s *scene) { s.RenewElsewhere(s.Bind("smtp", "smtp_version")) }, ""},
		{"a renewal without a target does not matter", func(s *scene) { s.RenewElsewhere(s.db).Bump = nil }, ""},
		{"a run that carries the renewal too may send it", func(s *scene) { s.StartRun(s.renewHere(s.db)) }, ""},
		{"unless its plan leaves the renewal out", func(s *scene) { s.StartRun(s.renewHere(s.db)).Verdict = &record.Verdict{} }, sendsDB},
		{"an unreadable plan may deliver it", func(s *scene) {
			s.StartRun(s.renewHere(s.db)).Verdict = &record.Verdict{Deliveries: record.Deliveries{Unreadable: true}}
		}, ""},
		{"a secret that is no longer bound may be sent", func(s *scene) { s.RenewElsewhere(s.db); s.db.RemovedAt = now }, ""},
		{"renaming the consumer does not release its bump", func(s *scene) { s.RenewElsewhere(s.Bind("db", "renamed")); s.db.RemovedAt = now }, sendsDB},
		{"nor does removing the producer", func(s *scene) { s.db.UnfinishedRenewalAt = now }, sendsDB},
		{"a removed producer's own renewal goes on", func(s *scene) {
			s.produces()
			s.db.RemovedAt, s.Bind("db", "app_version").UnfinishedRenewalAt = now, now
		}, ""},
		{"carrying one renewal does not cover a neighbour's", func(s *scene) { s.StartRun(s.renewHere(s.db)); s.RenewElsewhere(s.neighbour()) }, sendsSMTP},
		{"a renewal here that awaits its version is not carried", func(s *scene) { s.renewHere(s.db).Bump.Apply = &record.RenewalApply{} }, sendsDB},
		{"a person has vouched for the password", func(s *scene) { fail(s.RenewElsewhere(s.db)); byHand(s.rotation, 0) }, ""},
		{"that holds after the person's own rotation has failed", func(s *scene) { fail(s.RenewElsewhere(s.db)); fail(byHand(s.rotation, 0)) }, ""},
		{"the person has not vouched for a neighbour's", func(s *scene) { fail(s.RenewElsewhere(s.neighbour())); byHand(s.rotation, 0) }, sendsSMTP},

		{"its own run goes on when a renewal begins", func(s *scene) { member(s); s.RenewElsewhere(s.db) }, ""},
		{"its own run stops once the renewal is half applied", func(s *scene) { member(s); s.RenewElsewhere(s.db).HalfApplied = true }, sendsDB},
		{"its own run stops once the vault has a new version", func(s *scene) { member(s); s.RenewElsewhere(s.db); s.Open(s.db) }, sendsDB},
		{"its own run stops for a neighbour's new version", func(s *scene) { member(s); b := s.neighbour(); s.RenewElsewhere(b); s.Open(b) }, sendsSMTP},
		{"a new version of another secret does not stop it", func(s *scene) { member(s); s.RenewElsewhere(s.neighbour()); s.Open(s.db) }, ""},
	} {
		t.Run(tt.name, func(t *testing.T) {
			s := newScene()
			s.rotation = s.Bump(s.db, 8)
			s.StartRun(s.Bump(s.Bind("api", "api_version"), 4))
			tt.prepare(s)
			if got := renewal.Withheld(s.ReadOnly(t), s.rotation); got != tt.want {
				t.Errorf("got %q, want %q", got, tt.want)
			}
		})
	}
}

// Each row starts from a scheduled renewal whose first run is on its way, after its window has closed.
func TestWithheldOffSchedule(t *testing.T) {
	for _, tt := range []struct {
		name     string
		prepare  func(*scene)
		withheld bool
	}{
		{"a run goes on past the window's end", func(*scene) {}, false},
		{"a renewal that failed is withheld", func(s *scene) { fail(s.rotation) }, true},
		{"a renewal that a freeze stopped is withheld", func(s *scene) { s.rotation.Bump.StoppedByFreeze = true }, true},
		{"a bump that never had a run is withheld", func(s *scene) { s.rotation.Bump.Ran = false }, true},
		{"inside a window it may ride along", func(s *scene) { fail(s.rotation); s.window("12:00-13:00 UTC") }, false},
		{"a consumer that is not ready withholds it there too", func(s *scene) { fail(s.rotation); s.window("12:00-13:00 UTC"); s.consumer("app-prod").Fault = missing }, true},
		{"a manual renewal has no schedule", func(s *scene) { fail(s.rotation).Trigger = record.ByHand }, false},
		{"a half applied renewal has no schedule", func(s *scene) { fail(s.rotation).HalfApplied = true }, false},
		{"a removed binding has no schedule", func(s *scene) { fail(s.rotation); s.db.RemovedAt = now }, false},
	} {
		t.Run(tt.name, func(t *testing.T) {
			s := newRenewal()
			s.shut()
			s.bumped(time.Hour).Ran = true
			tt.prepare(s)
			got := renewal.Withheld(s.ReadOnly(t), s.rotation)
			if (got != "") != tt.withheld || tt.withheld && !strings.HasPrefix(got, "would renew kv-prod/db outside its windows") {
				t.Errorf("got %q, want withheld: %t", got, tt.withheld)
			}
		})
	}
}

func TestUnfinished(t *testing.T) {
	recordtest.Answers(t, newRenewal, func(s *scene, ws *record.WorkspaceRows) bool { return renewal.Unfinished(ws.Rows, s.db) }, []recordtest.Row[*scene, bool]{
		{"a renewal without a target has written nothing", func(*scene) {}, false},
		{"one with a target may have", func(s *scene) { s.bumped(0) }, true},
		{"so may one that has failed", func(s *scene) { s.bumped(0); fail(s.rotation) }, true},
		{"one that has landed is finished", func(s *scene) { s.bumped(0); s.rotation.State = record.Applied }, false},
		{"the removal may have canceled half of one", func(s *scene) { s.db.Canceled = &record.CanceledChange{HalfApplied: true} }, true},
		{"or one that had not begun", func(s *scene) { s.db.Canceled = &record.CanceledChange{} }, false},
	})
}
