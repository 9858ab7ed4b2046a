package bump_test

import (
	"fmt"
	"slices"
	"testing"
	"time"

	"github.com/wobump/wobump/internal/bump"
	"github.com/wobump/wobump/internal/reason"
	"github.com/wobump/wobump/internal/record"
	"github.com/wobump/wobump/internal/record/recordtest"
)

func TestCounters(t *testing.T) {
	recordtest.Answers(t, newScene, func(s *scene, ws *record.WorkspaceRows) string { return fmt.Sprint(bump.Counters(ws, s.starters)) }, []row[string]{
		{"a counter without a rotation is left alone", asItIs, "[]"},
		{"so is one whose rotation is not ready", func(s *scene) { s.Open(s.db) }, "[]"},
		{"a starter's is written", (*scene).changed, "[db_version]"},
		{"once, however many bindings share it", func(s *scene) { s.changed(); s.start(s.Open(s.neighbour())) }, "[db_version]"},
		{"an earlier bump's follows the starters'", func(s *scene) { s.other(4); s.changed() }, "[db_version api_version]"},
		{"unless it is withheld", func(s *scene) { s.other(4); s.start(s.Open(s.db)).Override.UpTo = s.Freeze(time.Time{}).ID }, "[db_version]"},
		{"or contested", func(s *scene) {
			r := s.other(4)
			r.State, r.Reason = record.Blocked, reason.CounterContested
			s.changed()
		}, "[db_version]"},
		{"a removed binding's is never written", func(s *scene) { s.bumped(); s.db.RemovedAt = s.Now }, "[]"},
		{"nor one that has failed its check", func(s *scene) { s.changed(); s.db.Fault = &reason.Fault{Reason: reason.VariableShadowed} }, "[]"},
		{"nor a second producer's", func(s *scene) { s.changed(); s.db.Clash = &reason.Fault{Reason: reason.SecondProducer} }, "[]"},
		{"nor one whose check is due", func(s *scene) { s.changed(); s.db.CheckedAt = time.Time{} }, "[]"},
	})
}

func TestChoose(t *testing.T) {
	// A choice has the number, and how many rotations take it as a new target.
	type choice struct{ number, retargets int64 }
	choose := func(s *scene, ws *record.WorkspaceRows) choice {
		c := bump.NewChooser(ws, s.starters).Choose(dbVersion, s.value)
		return choice{c.Number, int64(len(c.Retarget))}
	}
	// Somebody has lowered the counter from 7 to 3, and a starter has a stored target.
	lowered := func(from, to int64) func(*scene) {
		return func(s *scene) {
			s.start(s.Open(s.db)).Bump, s.value = &record.Bump{From: from, To: to}, 3
			s.remember(record.CounterHistory{Highest: to, Floor: 7})
		}
	}
	recordtest.Answers(t, newScene, choose, []row[choice]{
		{"the target is one more than the variable", (*scene).changed, choice{8, 1}},
		{"also if that was raised", func(s *scene) { s.changed(); s.value = 20 }, choice{21, 1}},
		{"or than the highest value ever seen", func(s *scene) { s.changed(); s.remember(record.CounterHistory{Highest: 12, Floor: 7}) }, choice{13, 1}},
		{"it skips what other counters may deliver", func(s *scene) { s.changed(); s.other(8); s.Bump(s.Bind("smtp", "smtp_version"), 9) }, choice{10, 1}},
		{"even a number that one has left behind", func(s *scene) {
			s.changed()
			s.Counters["api_version"] = record.CounterHistory{InFlight: []int64{8, 12}}
		}, choice{9, 1}},
		{"but not one that has landed", func(s *scene) { s.changed(); s.Counters["api_version"] = record.CounterHistory{Highest: 8, Floor: 8} }, choice{8, 1}},
		{"a large number does not spread", func(s *scene) { s.changed(); s.other(20260101) }, choice{8, 1}},

		{"a shared counter is bumped once", func(s *scene) { s.changed(); s.start(s.Open(s.neighbour())) }, choice{8, 2}},
		{"a neighbour that is not ready takes no target", func(s *scene) { s.changed(); s.Open(s.neighbour()) }, choice{8, 1}},
		{"an undelivered bump moves with a new change", func(s *scene) { s.bumped(); s.start(s.Open(s.neighbour())) }, choice{9, 2}},

		{"a stored target is kept", func(s *scene) { s.start(s.bumped()) }, choice{8, 0}},
		{"a lost write sends the same number", func(s *scene) {
			s.start(s.bumped())
			s.value = 7
			s.remember(record.CounterHistory{Highest: 8, Floor: 7})
		}, choice{8, 0}},
		{"so does that of an earlier bump", func(s *scene) { s.bumped(); s.value = 7; s.remember(record.CounterHistory{Highest: 8, Floor: 7}) }, choice{8, 0}},
		{"a retry takes a new one", func(s *scene) { s.start(s.bumped()).Bump.NeedsNewTarget = true }, choice{9, 1}},
		{"so does an earlier bump after a failed apply", func(s *scene) { s.bumped().Bump.NeedsNewTarget = true }, choice{9, 1}},

		{"a lowered counter gets no number twice", lowered(6, 7), choice{8, 1}},
		{"nor a target from before the lowering", lowered(7, 8), choice{9, 1}},
		{"a target that was picked for it is written again", lowered(3, 8), choice{8, 0}},
		{"without a starter it stays lowered", func(s *scene) { s.bumped(); s.value = 3 }, choice{3, 0}},
		{"unless its target is spent", func(s *scene) { s.bumped().Bump.NeedsNewTarget, s.value = true, 3 }, choice{9, 1}},
	})
}

func TestOneRunsTargetsDiffer(t *testing.T) {
	s := newScene()
	s.other(9)
	values := []int64{7, 7, 3, 8, 7, 3}
	for i := range values {
		s.start(s.Open(s.Bind(fmt.Sprint("secret-", i), fmt.Sprint("version_", i))))
	}
	var got []int64
	chooser := bump.NewChooser(s.ReadOnly(t), s.starters)
	for i, r := range s.starters {
		got = append(got, chooser.Choose(r.Settings.Counter, values[i]).Number)
	}
	if want := []int64{8, 10, 4, 11, 12, 5}; !slices.Equal(got, want) {
		t.Errorf("got %v, want %v", got, want)
	}
}

func TestChooseKeepsTheCountersHistory(t *testing.T) {
	history := func(s *scene, ws *record.WorkspaceRows) string {
		return brief(bump.NewChooser(ws, s.starters).Choose(dbVersion, s.value).History)
	}
	var hundred []int64
	for n := range int64(100) {
		hundred = append(hundred, n+1)
	}
	recordtest.Answers(t, newScene, history, []row[string]{
		{"the first bump notes the number to go back to", (*scene).changed, "highest 8, base 7, in flight [8]"},
		{"a second keeps that, and the older target", func(s *scene) { s.bumped(); s.changed() }, "highest 9, base 7, in flight [8 9]"},
		{"a kept target changes nothing", func(s *scene) { s.start(s.bumped()) }, "highest 8, base 7, in flight [8]"},
		{"nor does a lowering", func(s *scene) { s.bumped(); s.value = 3 }, "highest 8, base 7, in flight [8]"},
		{"the last hundred targets are remembered", func(s *scene) {
			s.changed()
			s.remember(record.CounterHistory{Highest: 100, InFlight: hundred})
		}, fmt.Sprint("highest 101, base 7, in flight ", slices.Concat(hundred[1:], []int64{101}))},
	})
}

// In these rows, the scene's first rotation is the one that may be taken over.
func TestSuccessor(t *testing.T) {
	successor := func(s *scene, ws *record.WorkspaceRows) string {
		if later := bump.NewChooser(ws, s.starters).Successor(ws.Rotations[0]); later != nil {
			return later.ID
		}
		return "none"
	}
	failed := func(s *scene) *record.Rotation { r := s.bumped(); r.State = record.Failed; return r }
	recordtest.Answers(t, newScene, successor, []row[string]{
		{"a later rotation takes over from a failed one", func(s *scene) { failed(s); s.changed() }, "id-002"},
		{"not from one that goes on", func(s *scene) { s.bumped(); s.changed() }, "none"},
		{"a neighbour's does not", func(s *scene) { failed(s); s.start(s.Open(s.neighbour())) }, "none"},
		{"nor does an older one", func(s *scene) { failed(s); s.start(s.Open(s.db)).ID = "id-000" }, "none"},
		{"nor the rotation itself", func(s *scene) { s.start(failed(s)) }, "none"},
	})
}

func TestLanded(t *testing.T) {
	landed := func(s *scene) { s.bumped().State = record.Applied }
	recordtest.Answers(t, newScene, func(s *scene, ws *record.WorkspaceRows) string {
		return brief(bump.Landed(ws, ws.Rotations[0], s.targeted))
	}, []row[string]{
		{"the number is free for other counters", landed, "highest 8, base 8, in flight []"},
		{"whatever else waits", func(s *scene) { landed(s); s.other(4); s.Open(s.db) }, "highest 8, base 8, in flight []"},
		{"not after a targeted run", func(s *scene) { landed(s); s.targeted = true }, "highest 8, base 8, in flight [8]"},
		{"not while a neighbour is undelivered", func(s *scene) { landed(s); s.Bump(s.neighbour(), 8) }, "highest 8, base 8, in flight [8]"},
	})
}
