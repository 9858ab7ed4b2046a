package agenda_test

import (
	"testing"
	"time"

	"github.com/wobump/wobump/internal/agenda"
	"github.com/wobump/wobump/internal/record"
	"github.com/wobump/wobump/internal/record/recordtest"
)

func TestPace(t *testing.T) {
	for _, tt := range []struct {
		name            string
		unchanged, want time.Duration
	}{
		{"the wait is at least poll_interval", 0, 2 * time.Second},
		{"then a quarter of the time without a change", time.Minute, 15 * time.Second},
		{"and at most thirty times poll_interval", time.Hour, time.Minute},
	} {
		t.Run(tt.name, func(t *testing.T) {
			if got := agenda.Pace(record.Limits{PollInterval: 2 * time.Second}, tt.unchanged); got != tt.want {
				t.Errorf("got %s, want %s", got, tt.want)
			}
		})
	}
}

func TestPollWait(t *testing.T) {
	var (
		preparing = record.Place{Slot: record.SlotTaken, Stage: record.StagePreparing}
		working   = record.Place{Slot: record.SlotTaken, Stage: record.StageStarted}
		waited    = record.Place{Slot: record.SlotTaken, Stage: record.StageStarted, Queued: true}
		standing  = record.Place{Stage: record.StageStarted}
	)
	among := func(others record.Places) func(*scene) {
		return func(s *scene) { s.StartRun().Started, s.Others = true, others }
	}
	unstartedFor := func(d time.Duration, others record.Places) func(*scene) {
		return func(s *scene) { s.StartRun().PhaseSince, s.Others = s.Now.Add(-d), others }
	}
	standsStill := func(others record.Places) func(*scene) {
		return func(s *scene) { among(others)(s); s.Run.PhaseSince = s.Now.Add(-10 * time.Minute) }
	}
	wait := func(_ *scene, ws *record.WorkspaceRows) time.Duration {
		return agenda.PollWait(ws, *ws.Run).Round(time.Millisecond)
	}
	const second = time.Second
	recordtest.Answers(t, newScene, wait, []recordtest.Row[*scene, time.Duration]{
		{"the defaults leave room for poll_interval", among(record.Places{working: 9}), second},
		{"many runs share a part of the rate limit", among(record.Places{working: 111}), 10 * second},
		{"those that have lost their slot delay no other", among(record.Places{standing: 111}), second},
		{"one that stands still is followed as closely", standsStill(record.Places{working: 200}), second},
		{"and several take turns", standsStill(record.Places{standing: 9, {Stage: record.StageUnstarted, Queued: true}: 10}), 20 * second},
		{"a few starts delay no read", among(record.Places{preparing: 4}), second},
		{"more do", among(record.Places{preparing: 7}), 1500 * time.Millisecond},
		{"by two seconds at most", among(record.Places{preparing: 32}), 2 * second},
		{"which does not add to a longer poll_interval", func(s *scene) { among(record.Places{preparing: 32})(s); s.Limits.PollInterval = 2 * second }, 2 * second},
		{"a new run is read after poll_interval", unstartedFor(0, record.Places{working: 3}), second},
		{"and sooner in a crowded pool", unstartedFor(0, record.Places{waited: 3}), second / 4},
		{"until it has waited for a while", unstartedFor(time.Minute, record.Places{waited: 3}), second},
		{"or has started", among(record.Places{waited: 3}), second},
	})
}
