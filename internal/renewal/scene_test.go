package renewal_test

import (
	"fmt"
	"strings"
	"testing"
	"time"

	"github.com/wobump/wobump/internal/reason"
	"github.com/wobump/wobump/internal/record"
	"github.com/wobump/wobump/internal/record/recordtest"
	"github.com/wobump/wobump/internal/ref"
	"github.com/wobump/wobump/internal/schedule"
)

const day = 24 * time.Hour

var now = recordtest.Now

// A scene is a workspace with a binding of db, and the rotation that a question is about.
type scene struct {
	*recordtest.Workspace
	db       *record.Binding
	rotation *record.Rotation
}

// newScene returns db as a plain binding, with no rotation.
func newScene() *scene {
	s := &scene{Workspace: recordtest.NewWorkspace()}
	s.db = s.Bind("db", "db_version")
	return s
}

// newProducer returns db as a producer that was bound an hour ago, and whose secret falls due just now.
func newProducer() *scene {
	s := newScene()
	s.Produce(s.db, schedule.Schedule{Every: 90 * day, BeforeExpiry: 14 * day})
	s.dueIn(0)
	return s
}

// newRenewal is newProducer with a scheduled renewal that has no target yet.
func newRenewal() *scene {
	s := newProducer()
	s.rotation = s.Open(s.db)
	s.rotation.Trigger = record.ByRenewal
	return s
}

// dueIn dates the newest version so that it falls due by its age after some time.
func (s *scene) dueIn(d time.Duration) {
	s.EditSecret(s.db, func(v *record.SecretStatus) { v.Created = now.Add(d - 90*day) })
}

// lives gives the newest version an age, and an expiry that counts from its making.
func (s *scene) lives(age, lifetime time.Duration) {
	s.EditSecret(s.db, func(v *record.SecretStatus) { v.Created, v.Expires = now.Add(-age), now.Add(lifetime-age) })
}

// bumped gives the rotation a target that was written some time ago, and has had no run.
func (s *scene) bumped(ago time.Duration) *record.Bump {
	s.rotation.State, s.rotation.Reason = record.Running, reason.Queued
	s.rotation.Bump = &record.Bump{From: 7, To: 8, At: now.Add(-ago), Written: true}
	return s.rotation.Bump
}

// window gives db one window. It is noon on a Monday.
func (s *scene) window(text string) {
	w, err := schedule.ParseWindow(text)
	if err != nil {
		panic(err)
	}
	s.db.Settings.Renew.Windows = []schedule.Window{w}
}

// shut gives db a window that opens in an hour.
func (s *scene) shut() { s.window("13:00-14:00 UTC") }

// consumer adds a healthy consumer of db in another workspace.
func (s *scene) consumer(workspace ref.Workspace) *record.Binding {
	if s.Consumers.Bindings == nil {
		s.Consumers = record.Rows{Now: now, Bindings: map[string]*record.Binding{}, Secrets: s.Secrets}
	}
	b := recordtest.NewWorkspace().Bind("db", "app_version")
	b.Settings.Workspace, b.Workspace = workspace, workspace.Unresolved()
	b.ID, b.ProducerID = b.Settings.BindingID(), s.db.ID
	s.Consumers.Bindings[b.ID] = b
	return b
}

// stop leaves a renewal in a state since an hour ago.
func stop(r *record.Rotation, state record.State, code reason.Code) *record.Rotation {
	r.State, r.Reason, r.StoppedAt = state, code, now.Add(-time.Hour)
	return r
}

func fail(r *record.Rotation) *record.Rotation { return stop(r, record.Failed, reason.RunErrored) }

// byHand notes that a person asked for a rotation some time ago.
func byHand(r *record.Rotation, ago time.Duration) *record.Rotation {
	r.Request = record.ManualRequest{At: now.Add(-ago), Urgent: true}
	return r
}

// wantDelay compares a delay with "go", or with its state, its reason and how long it lasts.
func wantDelay(t *testing.T, d *record.Delay, want, says string) {
	t.Helper()
	got, message := "go", ""
	if d != nil {
		got, message = fmt.Sprint(d.State, " ", d.Reason), d.Message
		if !d.Until.IsZero() {
			got += " for " + d.Until.Sub(now).String()
		}
	}
	if got != want || !strings.Contains(message, says) {
		t.Errorf("got %s (%q), want %s saying %q", got, message, want, says)
	}
}
