package rotation_test

import (
	"testing"
	"time"

	"github.com/wobump/wobump/internal/remote"
	"github.com/wobump/wobump/internal/reread"
)

func TestSighted(t *testing.T) {
	applied := remote.Run{ID: "run-2", Configuration: "cv-1", Ordinary: true, Phase: remote.PhaseApplied}
	table(t, func(s *scene) { s.read(sending("db")) }, func(s *scene) string {
		s.unit.Sighted(s.home())
		return words(when(!reread.Current(s.WorkspaceRows), "look"), s.Applied.Configuration)
	}, []row{
		{"no news", asIs, ""},
		{"an upload", func(s *scene) { s.home().Configuration = "cv-2" }, "look"},
		{"somebody's apply", func(s *scene) { s.home().CurrentRun, s.home().Current = applied.ID, applied }, "look cv-1"},
		{"our own run", func(s *scene) { running(s); s.home().CurrentRun = s.Run.ID }, ""},
		{"and its end", func(s *scene) {
			judged(s)
			s.seen.Configuration, s.seen.Ordinary = "cv-1", true
			s.finish(remote.PhaseApplied)
			s.home().CurrentRun, s.home().Current.Phase = s.seen.ID, remote.PhaseApplied
		}, "cv-1"},
		{"an upload during it", func(s *scene) { judged(s); s.Sighting.Configuration = "cv-2"; s.finish(remote.PhaseDiscarded) }, "look"},
		{"its absence from the list", func(s *scene) { s.unit.NotListed() }, "look"},
	})
}

func TestPostpone(t *testing.T) {
	s := newScene()
	s.unit.Postpone(5 * time.Minute)
	s.unit.Settle()
	equal(t, "next reading", s.unit.Background.ReadAt.Sub(now), 5*time.Minute)
}
