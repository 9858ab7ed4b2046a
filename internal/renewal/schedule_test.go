package renewal_test

import (
	"strings"
	"testing"
	"time"

	"github.com/wobump/wobump/internal/reason"
	"github.com/wobump/wobump/internal/record"
	"github.com/wobump/wobump/internal/ref"
	"github.com/wobump/wobump/internal/renewal"
)

var missing = &reason.Fault{Reason: reason.VariableMissing}

// behind adds a consumer whose rotation is pending for some reason.
func (s *scene) behind(code reason.Code) {
	r := &record.Rotation{BindingID: s.consumer("app-prod").ID, State: record.Pending, Reason: code}
	s.Consumers.Rotations = append(s.Consumers.Rotations, r)
}

// frozen adds a consumer whose workspace is frozen. A zero until is no end.
func (s *scene) frozen(workspace ref.Workspace, until time.Time) *record.Binding {
	s.Freeze(until).Workspace = workspace
	return s.consumer(workspace)
}

func TestKeepsSchedule(t *testing.T) {
	for _, tt := range []struct {
		name    string
		prepare func(*scene)
		want    bool
	}{
		{"a scheduled renewal without a target does", func(*scene) {}, true},
		{"a manual renewal does not", func(s *scene) { s.rotation.Trigger = record.ByHand }, false},
		{"one whose binding has lost renew does not", func(s *scene) { s.rotation.Settings.Renew = nil }, false},
		{"a half applied one does not", func(s *scene) { s.rotation.HalfApplied = true }, false},
		{"a bump has a minute to get its run", func(s *scene) { s.bumped(time.Minute) }, false},
		{"after that minute it does again", func(s *scene) { s.bumped(time.Minute + 1) }, true},
		{"a retry does not", func(s *scene) { s.bumped(time.Hour).Ran = true }, false},
		{"one that a freeze stopped does again", func(s *scene) { b := s.bumped(0); b.Ran, b.StoppedByFreeze = true, true }, true},
		{"a half applied one does not after a freeze either", func(s *scene) { s.bumped(0).StoppedByFreeze, s.rotation.HalfApplied = true, true }, false},
	} {
		t.Run(tt.name, func(t *testing.T) {
			s := newRenewal()
			tt.prepare(s)
			if got := renewal.KeepsSchedule(s.rotation, s.ReadOnly(t).Now); got != tt.want {
				t.Errorf("got %t, want %t", got, tt.want)
			}
		})
	}
}

func TestScheduleDelay(t *testing.T) {
	const awaitsWindow, awaitsConsumer = "pending outside_window for 1h0m0s", "pending awaiting_consumer"
	for _, tt := range []struct {
		name       string
		prepare    func(*scene)
		want, says string
	}{
		{"without windows or consumers it starts", func(*scene) {}, "go", ""},
		{"it starts as its window opens", func(s *scene) { s.window("12:00-13:00 UTC") }, "go", ""},
		{"it waits for its window", (*scene).shut, awaitsWindow, "opens, at 2030-01-07T13:00:00Z."},
		{"a wait for a window names the expiry", func(s *scene) { s.shut(); s.lives(day, 2*day) }, awaitsWindow, "expires at 2030-01-08T12:00:00Z"},
		{"a bump without a run waits again, and warns of itself", func(s *scene) { s.shut(); s.bumped(time.Hour) }, awaitsWindow, "already raised to 8"},
		{"a manual renewal waits for nothing", func(s *scene) { s.shut(); s.behind(reason.Debounce); s.rotation.Trigger = record.ByHand }, "go", ""},

		{"a healthy consumer is ready", func(s *scene) { s.consumer("app-prod") }, "go", ""},
		{"an unknown consumer is ready", func(s *scene) { s.consumer("app-prod").Seen.Generation = 0 }, "go", ""},
		{"a broken consumer is not", func(s *scene) { s.consumer("app-prod").Fault = missing }, awaitsConsumer, "a consumer: app-prod is broken (variable_missing)."},
		{"a consumer that is behind is not", func(s *scene) { s.behind(reason.Debounce) }, awaitsConsumer, "app-prod is behind (debounce)"},
		{"a frozen consumer is not", func(s *scene) { s.frozen("app-prod", time.Time{}) }, awaitsConsumer, "app-prod is frozen until somebody ends the freeze"},
		{"a freeze of another workspace does not matter", func(s *scene) { s.consumer("app-prod"); s.Freeze(time.Time{}).Workspace = "web-prod" }, "go", ""},
		{"the renewal's own override does not free a consumer", func(s *scene) { s.frozen("app-prod", time.Time{}); s.rotation.Override.UpTo = s.NewID() }, awaitsConsumer, ""},
		{"it looks again when the first freeze ends", func(s *scene) {
			s.frozen("a", now.Add(time.Hour))
			s.frozen("b", now.Add(day))
			s.frozen("c", time.Time{})
		}, awaitsConsumer + " for 1h0m0s", ""},
		{"a freeze is named before a fault", func(s *scene) { s.frozen("app-prod", time.Time{}).Fault = missing }, awaitsConsumer, "is frozen"},
		{"all that are not ready are named", func(s *scene) { s.consumer("b").Fault, s.consumer("a").Fault = missing, missing }, awaitsConsumer, "a is broken (variable_missing), b is broken"},
		{"a consumer is named before the window", func(s *scene) { s.shut(); s.behind(reason.Debounce) }, awaitsConsumer, ""},
		{"a wait for a consumer names the expiry", func(s *scene) { s.behind(reason.Debounce); s.lives(day, 2*day) }, awaitsConsumer, "expires at 2030-01-08T12:00:00Z"},

		{"a removed binding is no consumer", func(s *scene) { s.frozen("app-prod", now).RemovedAt = now }, "go", ""},
		{"another producer's consumer does not count", func(s *scene) { s.frozen("app-prod", now).ProducerID = "another" }, "go", ""},
		{"the producer is not its own consumer", func(s *scene) { s.consumer("app-prod"); s.Consumers.Bindings[s.db.ID] = s.db }, "go", ""},
		{"a consumer here counts as this transaction has it", func(s *scene) { b := *s.consumer("db-prod"); b.Fault, s.Bindings[b.ID] = missing, &b }, awaitsConsumer, "db-prod is broken"},
		{"so do its rotations", func(s *scene) { b := s.consumer("db-prod"); s.Bindings[b.ID] = b; s.Open(b) }, awaitsConsumer, "db-prod is behind"},

		{"a consumer that awaits this very bump is ready", func(s *scene) { s.bumped(time.Hour); s.behind(reason.AwaitingProducer) }, "go", ""},
		{"one that is behind for another reason is not", func(s *scene) { s.bumped(time.Hour); s.behind(reason.Debounce) }, awaitsConsumer, ""},
		{"one that awaits some other renewal is not", func(s *scene) { s.behind(reason.AwaitingProducer) }, awaitsConsumer, ""},
	} {
		t.Run(tt.name, func(t *testing.T) {
			s := newRenewal()
			tt.prepare(s)
			wantDelay(t, renewal.ScheduleDelay(s.ReadOnly(t), s.rotation), tt.want, tt.says)
		})
	}
}

func TestScheduleDelaySaysWhenItIsStuck(t *testing.T) {
	for _, tt := range []struct {
		name    string
		prepare func(*scene)
		want    time.Time
	}{
		{"a wait for a consumer is stuck after stuck_after", func(s *scene) { s.behind(reason.Debounce) }, now.Add(15 * time.Minute)},
		{"a wait for a window never is", (*scene).shut, time.Time{}},
	} {
		t.Run(tt.name, func(t *testing.T) {
			s := newRenewal()
			tt.prepare(s)
			if d := renewal.ScheduleDelay(s.ReadOnly(t), s.rotation); !d.StuckAt.Equal(tt.want) || strings.Contains(d.Message, "expires") {
				t.Errorf("got %+v, want it stuck at %s, and no word of an expiry", d, tt.want)
			}
		})
	}
}
